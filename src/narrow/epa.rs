//! The depth of two overlapping cores, by the expanding polytope algorithm with exact visibility.
//!
//! The polytope has a fixed size. Its nearest face is a lower bound on the depth and the best axis
//! tried is an upper bound, so the caller learns how far off an early end can be.

use heapless::Vec;

use super::Separation;
use super::minkowski::MinkowskiDifference;
use super::simplex::Simplex;
use crate::Dir;
use crate::math::Fine;
use crate::math::exact::{self, I3, L3, UNIT_BITS, cross, dot, dot_wide, sub};

const MAX_POINTS: usize = 72;
/// Euler's formula for a closed surface of triangles.
const MAX_FACES: usize = 2 * MAX_POINTS - 4;

/// How sure the axis is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    /// Within rounding of the least depth.
    Exact,
    /// Within 0.1% of it.
    Close,
    Unknown,
}

struct Polytope<'d> {
    difference: &'d MinkowskiDifference<'d>,
    points: Vec<I3, MAX_POINTS, u8>,
    /// The corners of each face, and the lattice units from the origin to its plane.
    faces: Vec<[u8; 3], MAX_FACES, u8>,
    distances: Vec<i32, MAX_FACES, u8>,
    /// The least depth so far in lattice units times 2^30, and its outward direction.
    best: (i64, Dir),
}

/// Finds the gap along the axis of least depth, from a simplex that holds the origin.
#[inline(never)]
pub(super) fn least_depth(
    difference: &MinkowskiDifference,
    simplex: &Simplex,
    gap: &mut Separation,
) -> Certainty {
    let mut polytope = Polytope {
        difference,
        points: Vec::new(),
        faces: Vec::new(),
        distances: Vec::new(),
        best: (i64::MAX, Dir::NEG_Y),
    };
    simplex.points().for_each(|point| _ = polytope.points.push(point));
    let certainty = polytope.expand();
    difference.measure(-polytope.best.1, gap);
    certainty
}

impl Polytope<'_> {
    fn expand(&mut self) -> Certainty {
        // Rounding a normal and a face's distance costs up to a unit each.
        let tolerance = (self.difference.tolerance() + 2) << UNIT_BITS;
        if !self.make_tetrahedron(tolerance) {
            return Certainty::Exact;
        }
        while let Some((nearest, distance)) = self.nearest_face() {
            let floor = i64::from(distance) << UNIT_BITS;
            let point = self.probe(self.outward(nearest).unwrap_or(Dir::Y));
            let depth_error = self.best.0 - floor;
            if depth_error <= tolerance || !self.sees(nearest, point) {
                return Certainty::Exact;
            }
            if self.add(point).is_none() {
                return if depth_error <= tolerance + floor / 1024 {
                    Certainty::Close
                } else {
                    Certainty::Unknown
                };
            }
        }
        Certainty::Unknown
    }

    #[cfg_attr(compact, inline(never))]
    fn nearest_face(&self) -> Option<([u8; 3], i32)> {
        self.faces.iter().copied().zip(self.distances.iter().copied()).min_by_key(|face| face.1)
    }

    /// The farthest point along `outward`, which is also tried as the answer.
    fn probe(&mut self, outward: Dir) -> I3 {
        let point = self.difference.support_against((-outward).to_bits(), &mut [Fine::ZERO; 2]);
        let depth = dot(outward.to_bits(), point);
        if depth < self.best.0 {
            self.best = (depth, outward);
        }
        point
    }

    /// Grows the simplex to a tetrahedron. False if a direction with no depth turns up first.
    #[cfg_attr(compact, inline(never))]
    fn make_tetrahedron(&mut self, tolerance: i64) -> bool {
        while self.points.len() < 4 {
            let outward = match *self.points {
                [a, b] => Dir::from_lattice(sub(b, a)).map(Dir::perpendicular),
                [_, _, _] => self.outward([0, 1, 2]),
                _ => None,
            };
            // The simplex holds the origin, so a point with any depth along `outward` is off its span.
            let point = self.probe(outward.unwrap_or(Dir::NEG_Y));
            if self.best.0 <= tolerance || self.points.push(point).is_err() {
                return false;
            }
        }
        if self.sees([0, 1, 2], self.points[3]) {
            self.points.swap(0, 1);
        }
        [[0, 1, 2], [3, 1, 0], [3, 2, 1], [3, 0, 2]]
            .into_iter()
            .all(|corners| self.add_face(corners).is_some())
    }

    /// Replaces the faces that see `point` by a fan from it. `None` when there is no room.
    #[cfg_attr(compact, inline(never))]
    fn add(&mut self, point: I3) -> Option<()> {
        let apex = self.points.len() as u8;
        self.points.push(point).ok()?;
        // An edge between two removed faces comes up once each way, and cancels.
        let mut horizon = Vec::<[u8; 2], MAX_POINTS, u8>::new();
        let mut index = 0;
        while let Some(&corners) = self.faces.get(index) {
            if !self.sees(corners, point) {
                index += 1;
                continue;
            }
            swap_remove(&mut self.faces, index);
            swap_remove(&mut self.distances, index);
            let [a, b, c] = corners;
            for [from, to] in [[a, b], [b, c], [c, a]] {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(twin) => swap_remove(&mut horizon, twin),
                    None => horizon.push([from, to]).ok()?,
                }
            }
        }
        horizon.iter().try_for_each(|&[from, to]| self.add_face([from, to, apex]))
    }

    fn add_face(&mut self, corners: [u8; 3]) -> Option<()> {
        let normal = self.outward(corners)?;
        let distance = (dot(normal.to_bits(), self.point(corners[0])) >> UNIT_BITS) as i32;
        self.faces.push(corners).ok()?;
        self.distances.push(distance).ok()
    }

    #[cfg_attr(compact, inline(never))]
    fn outward(&self, corners: [u8; 3]) -> Option<Dir> {
        Dir::from_long(self.normal(corners))
    }

    fn point(&self, index: u8) -> I3 {
        self.points.get(usize::from(index)).copied().unwrap_or_default()
    }

    fn normal(&self, [a, b, c]: [u8; 3]) -> L3 {
        let a = self.point(a);
        cross(sub(self.point(b), a), sub(self.point(c), a))
    }

    fn sees(&self, corners: [u8; 3], point: I3) -> bool {
        dot_wide(self.normal(corners), exact::sub(point, self.point(corners[0]))) > 0
    }
}

fn swap_remove<T, const N: usize>(items: &mut Vec<T, N, u8>, index: usize) {
    if let (Some(last), Some(place)) = (items.pop(), items.get_mut(index)) {
        *place = last;
    }
}
