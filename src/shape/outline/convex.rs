//! The outline of one convex piece.
//!
//! A rounded polytope is drawn by the borders between its flat faces, its round edges and its
//! round corners.

use super::pen::{Circle, Pen};
use crate::convex::{Convex, Core, Curved};
use crate::math::Fine;
use crate::math::exact::{self, I3};
use crate::{Angle, Dir, Hull, Real, Vec3};

const DOWN: Angle = Angle::from_bits(3 << 30);

pub(super) fn draw(convex: &Convex, pen: &mut Pen) {
    let mut tracer = Tracer { pen, radius: Real::from_bits(convex.radius) };
    let inside = match convex.core {
        Core::Point => tracer.capsule(Fine::ZERO, Fine::ZERO),
        Core::Segment(half) => tracer.capsule(Fine::of([0, -half, 0]), Fine::of([0, half, 0])),
        Core::Cuboid(half_extents) => tracer.cuboid(half_extents),
        Core::Triangle(corners) => tracer.triangle(corners),
        Core::Curved(curved) => tracer.curved(&curved),
        Core::Hull(hull) => tracer.hull(&hull),
    };
    pen.dot_if_blank(inside);
}

/// Each method for a whole core gives a point of it.
struct Tracer<'t, 'p> {
    pen: &'t mut Pen<'p>,
    /// The rounding.
    radius: Real,
}

impl Tracer<'_, '_> {
    fn around(&self, center: Fine, across: [Dir; 2]) -> Circle {
        Circle { center, across, radius: self.radius }
    }

    fn is_sharp(&self) -> bool {
        self.radius == Real::ZERO
    }

    fn capsule(&mut self, a: Fine, b: Fine) -> Fine {
        if self.is_sharp() {
            self.pen.line(a, b);
            return a;
        }
        let axis = Dir::from_fine(b - a).unwrap_or(Dir::Y);
        let first = axis.perpendicular();
        let second = cross(axis, first);
        self.pen.circle(&self.around(a, [first, second]));
        if a != b {
            self.pen.circle(&self.around(b, [first, second]));
        }
        for side in [first, second] {
            let caps = [self.around(a, [side, -axis]), self.around(b, [side, axis])];
            for cap in &caps {
                self.pen.arc(cap, Angle::ZERO, Angle::HALF);
            }
            for angle in [Angle::ZERO, Angle::HALF] {
                self.pen.line(caps[0].at(angle), caps[1].at(angle));
            }
        }
        a
    }

    /// The edge of a solid. Its faces' normals are `across[0]` and that turned by `bend`.
    fn edge(&mut self, [a, b]: [Fine; 2], across: [Dir; 2], bend: Angle) {
        if self.is_sharp() {
            return self.pen.line(a, b);
        }
        let ends = [self.around(a, across), self.around(b, across)];
        for angle in [Angle::ZERO, bend] {
            self.pen.line(ends[0].at(angle), ends[1].at(angle));
        }
        for end in &ends {
            self.pen.arc(end, Angle::ZERO, bend);
        }
    }

    fn cuboid(&mut self, [x, y, z]: I3) -> Fine {
        let toward = |axis: Dir, sign: i32| if sign < 0 { -axis } else { axis };
        for [s, t] in [[-1, -1], [-1, 1], [1, -1], [1, 1]] {
            for (from, to, first, second) in [
                ([-x, s * y, t * z], [x, s * y, t * z], Dir::Y, Dir::Z),
                ([s * x, -y, t * z], [s * x, y, t * z], Dir::X, Dir::Z),
                ([s * x, t * y, -z], [s * x, t * y, z], Dir::X, Dir::Y),
            ] {
                let across = [toward(first, s), toward(second, t)];
                self.edge([Fine::of(from), Fine::of(to)], across, Angle::QUARTER);
            }
        }
        Fine::ZERO
    }

    fn triangle(&mut self, corners: [I3; 3]) -> Fine {
        let [a, b, c] = corners;
        let side = |to| Vec3::from_bits(exact::sub(to, a));
        let Some(normal) = Dir::normal(side(b), side(c)) else {
            // On a line, the order of the coordinates is the order along it.
            return self.capsule(Fine::of(a.min(b).min(c)), Fine::of(a.max(b).max(c)));
        };
        for turned in [[a, b, c], [b, c, a], [c, a, b]] {
            self.rim(turned.map(Fine::of), normal);
        }
        Fine::of(a)
    }

    /// The edge from `a` to `b` of a flat polygon, and its corner at `b`, after which comes `c`.
    fn rim(&mut self, [a, b, c]: [Fine; 3], normal: Dir) {
        let outward = |edge| cross(Dir::from_fine(edge).unwrap_or(normal), normal);
        let out = outward(b - a);
        self.edge([a, b], [normal, out], Angle::HALF);
        if !self.is_sharp() {
            let [start, end] = [a, b].map(|center| self.around(center, [out, cross(normal, out)]));
            self.pen.line(start.at(Angle::ZERO), end.at(Angle::ZERO));
            self.pen.arc(&end, Angle::ZERO, out.angle_to(outward(c - b)));
        }
    }

    fn hull(&mut self, hull: &Hull) -> Fine {
        let vertex = |vertex| hull.fine_vertex(vertex);
        let is_mirrored = hull.scale().is_some_and(|scale| scale.is_mirror());
        match hull.face_count() {
            0 => return self.capsule(vertex(0), vertex(hull.vertex_count().saturating_sub(1))),
            2 => {
                let (count, front) = (hull.face_len(0).max(1), hull.face_normal(0));
                for first in 0..count {
                    let corner = |later| vertex(hull.face_vertex(0, (first + later) % count));
                    self.rim([0, 1, 2].map(corner), if is_mirrored { -front } else { front });
                }
            }
            _ => {
                for edge in 0..hull.edge_count() {
                    let (ends, faces) = hull.edge(edge);
                    let ([a, b], [left, right]) =
                        (ends.map(vertex), faces.map(|face| hull.face_normal(face)));
                    let along = Dir::from_fine(if is_mirrored { a - b } else { b - a });
                    let outward = cross(along.unwrap_or(left), left);
                    self.edge([a, b], [left, outward], left.angle_to(right));
                }
            }
        }
        vertex(0)
    }

    /// Four profiles, and a ring at each place where a profile passes from straight to round.
    fn curved(&mut self, curved: &Curved) -> Fine {
        let [outward, upward] = curved.side_normal();
        let slant = Angle::atan2_long(upward.into(), outward.into());
        let corners = |tracer: &Self, radial: Dir| {
            [false, true]
                .map(|top| tracer.around(curved.rim(radial.to_bits(), top), [radial, Dir::Y]))
        };
        for radial in [Dir::X, Dir::Z, Dir::NEG_X, Dir::NEG_Z] {
            let [low, high] = corners(self, radial);
            self.pen.arc(&low, DOWN, slant);
            self.pen.line(low.at(slant), high.at(slant));
            self.pen.arc(&high, slant, Angle::QUARTER);
        }
        let [low, high] = corners(self, Dir::X);
        let rings = [low.at(slant), high.at(slant), low.at(DOWN), high.at(Angle::QUARTER)];
        for Fine([radius, height, _]) in rings.into_iter().take(if self.is_sharp() { 2 } else { 4 })
        {
            let (center, radius) = (Fine([0, height, 0]), Real::from_fine(radius));
            self.pen.circle(&Circle { center, across: [Dir::X, Dir::Z], radius });
        }
        Fine::ZERO
    }
}

/// For two directions at a right angle.
fn cross(a: Dir, b: Dir) -> Dir {
    a.cross(b).unwrap_or(b.perpendicular())
}
