//! Up to four points that stand for the whole area where two pieces touch.
//!
//! Seen along the normal, that area is where the two pieces' nearest faces overlap. Its corners are
//! the corners of one face inside the other, and the crossings of their edges. Each is named by the
//! corners that made it, so a solver finds it again on the next tick.
//!
//! The faces are put on a lattice whose Z is the normal, with a unit that keeps every point shorter
//! than 2^30. Areas then fit `i64`.

use heapless::Vec;

use super::difference::shift_for;
use super::face::{Face, MAX_CORNERS, face_toward};
use super::outline::{Outline, area, crossing, set_bits, transposed};
use super::{Gap, Obstacle, Piece, Wanted};
use crate::Dir;
use crate::math::basis::Basis;
use crate::math::exact::{self, FINE, I3, L3, STEP};
use crate::math::root;

/// Two convex polygons overlap in at most this many corners, and the closest point may be one more.
const MAX_CANDIDATES: usize = 2 * MAX_CORNERS + 1;
/// In place of a corner's name: the contact is not at a corner or an edge of that face.
const NONE: u32 = u32::MAX;

/// One point of contact.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// On the piece that was asked for.
    pub(crate) point: L3,
    pub(crate) distance: i64,
    pub(crate) name: u32,
}

/// Which points of a manifold are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// The gap's normal, or one that replaces it.
    pub(crate) normal: Dir,
    /// The largest gap of a point.
    pub(crate) margin: i64,
    /// Whether the points lie on `a` and not on `b`.
    pub(crate) is_on_a: bool,
}

/// Visits one to four points, in order of name.
#[inline(always)]
pub(crate) fn each_touch(
    a: &Piece,
    obstacle: &Obstacle,
    gap: &mut Gap,
    patch: &Patch,
    mut visit: impl FnMut(&Touch),
) {
    let mut corners = Vec::new();
    if obstacle.touches_at_a_point(a) || clip(a, obstacle, gap, patch, &mut corners) {
        if !gap.has_points {
            obstacle.gap(a, Wanted::ALL, gap);
        }
        let point = if patch.is_on_a { gap.on_a } else { gap.on_b };
        visit(&Touch { point, distance: gap.distance, name: 0 });
    }
    corners.iter().for_each(visit);
}

/// Finds the corners of the area. True if the closest point must be added, for which it leaves room.
#[inline(never)]
fn clip(
    a: &Piece,
    obstacle: &Obstacle,
    gap: &Gap,
    &Patch { normal, margin, is_on_a }: &Patch,
    corners: &mut Vec<Touch, 4, u8>,
) -> bool {
    let (mut face_a, mut face_b, mut radius_b) = (Face::new(), Face::new(), 0);
    face_toward(a, (-normal).to_bits(), &mut face_a);
    if let Obstacle::Piece(b) = obstacle {
        face_toward(b, normal.to_bits(), &mut face_b);
        radius_b = b.radius;
    }
    // Each face counts from its own origin, one above the other, so that a wide gap costs no bits.
    let origin_a = face_a.first().map_or([0; 3], |corner| corner.point);
    let rise = normal
        .measure(exact::sub_long(origin_a, face_b.first().map_or([0; 3], |corner| corner.point)));
    let origin_b = exact::sub_long(origin_a, exact::stretch(normal.to_bits(), rise));
    let span = |face: &Face, origin: L3| {
        face.iter()
            .map(|corner| root::length_bound(exact::sub_long(corner.point, origin)))
            .fold(0, i64::max)
    };
    let frame = Frame::new(normal, span(&face_a, origin_a).max(span(&face_b, origin_b)));
    let base = rise - a.radius - radius_b;
    let mut area = Area {
        step: STEP >> frame.shift,
        near: ((2 * STEP) >> frame.shift).max(1) as u32,
        most: (margin + STEP / 2 - 1 - base) >> frame.shift,
        spots: Vec::new(),
    };
    let outline_a = frame.outline(&face_a, origin_a);
    if face_b.is_empty() {
        (0..face_a.len())
            .map(|corner| outline_a.corner(corner))
            .for_each(|(at, name)| area.offer(at, [at[0], at[1], 0], [name, NONE, NONE, NONE]));
    } else {
        // Round shapes side by side touch along a line even if their cores are not quite in line.
        let leeway = ((STEP + (a.radius + radius_b) / 64) >> frame.shift).min(1 << 30);
        area.overlap(&outline_a, &frame.outline(&face_b, origin_b), leeway);
    }
    let distance = |spot: &Spot| base + (spot.gap() << frame.shift);
    // A curve, or a face that was thinned out, may have its closest point between corners.
    let least = area.spots.iter().map(distance).min();
    let lacks_closest = least.is_none_or(|least| {
        normal == gap.normal && least > gap.distance + STEP + (2 << frame.shift)
    });

    let (origin, lift) = if is_on_a { (origin_a, -a.radius) } else { (origin_b, radius_b) };
    let origin = exact::add_long(origin, exact::stretch(normal.to_bits(), lift));
    area.keep_widest(4 - usize::from(lacks_closest));
    for spot in &area.spots {
        let point = frame.point(if is_on_a { spot.on_a } else { spot.on_b }, origin);
        _ = corners.push(Touch { point, distance: distance(spot), name: spot.name });
    }
    lacks_closest
}

/// The lattice whose Z is the normal.
struct Frame {
    axes: Basis,
    /// Its unit is this power of two of a fine length.
    shift: u32,
}

impl Frame {
    fn new(normal: Dir, span: i64) -> Self {
        let (z, x) = (normal.to_bits(), normal.perpendicular().to_bits());
        let y = exact::cross(z, x).map(|part| exact::round_shift(part, exact::UNIT_BITS) as i32);
        Self { axes: Basis { rows: [x, y, z] }, shift: shift_for(0, span, i64::MAX) }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn outline<'f>(&self, face: &'f Face, origin: L3) -> Outline<'f> {
        let place =
            |point: L3| self.axes.turn(exact::to_units(exact::sub_long(point, origin), self.shift));
        Outline::new(face, place)
    }

    fn point(&self, point: I3, origin: L3) -> L3 {
        let [x, y, z] = self.axes.inverse().turn_to_fine(point);
        let fine = |value: i64| {
            if self.shift < FINE {
                value >> (FINE - self.shift)
            } else {
                value << (self.shift - FINE)
            }
        };
        exact::add_long(origin, [fine(x), fine(y), fine(z)])
    }
}

/// A point of each face, one over the other.
#[derive(Clone, Copy)]
struct Spot {
    on_a: I3,
    on_b: I3,
    name: u32,
}

impl Spot {
    fn gap(&self) -> i64 {
        i64::from(self.on_a[2]) - i64::from(self.on_b[2])
    }

    fn point(&self) -> I3 {
        [self.on_b[0], self.on_b[1], 0]
    }
}

struct Area {
    /// One step, and the distance below which two spots are one.
    step: i64,
    near: u32,
    /// The largest gap of a spot that is kept.
    most: i64,
    spots: Vec<Spot, MAX_CANDIDATES, u8>,
}

impl Area {
    fn overlap(&mut self, a: &Outline, b: &Outline, leeway: i64) {
        let ((within_a, across_a), (within_b, across_b)) = (a.sides(b), b.sides(a));
        for corner in set_bits(within_b) {
            let (at, name) = a.corner(corner);
            if let Some(on_b) = b.point_at(at, leeway) {
                self.offer(at, on_b, [name, NONE, NONE, NONE]);
            }
        }
        for corner in set_bits(within_a) {
            let (at, name) = b.corner(corner);
            if let Some(on_a) = a.point_at(at, leeway) {
                self.offer(on_a, at, [NONE, NONE, name, NONE]);
            }
        }
        for pair in set_bits(across_a & transposed(across_b)) {
            let ((edge_a, [a0, a1]), (edge_b, [b0, b1])) = (a.edge(pair / 8), b.edge(pair % 8));
            let (on_a, on_b) = (crossing(edge_b, edge_a), crossing(edge_a, edge_b));
            self.offer(on_a, on_b, [a0.min(a1), a0.max(a1), b0.min(b1), b0.max(b1)]);
        }
    }

    /// Keeps a spot if it is near enough and new.
    fn offer(&mut self, on_a: I3, on_b: I3, names: [u32; 4]) {
        let is_here = |spot: &Spot| {
            spot.on_b[0].abs_diff(on_b[0]).max(spot.on_b[1].abs_diff(on_b[1])) < self.near
        };
        let spot = Spot { on_a, on_b, name: 0 };
        if spot.gap() <= self.most && !self.spots.iter().any(is_here) {
            let mix = |name: u32, part: u32| {
                (name ^ part).wrapping_add(1).wrapping_mul(0x9E37_79B1).rotate_left(15)
            };
            _ = self.spots.push(Spot { name: names.into_iter().fold(0, mix).max(1), ..spot });
        }
    }

    /// Keeps up to `room` spots, in order of name.
    fn keep_widest(&mut self, room: usize) {
        if self.spots.len() > room {
            let kept = self.widest(room);
            self.spots.clear();
            kept.iter().for_each(|&spot| _ = self.spots.push(spot));
        }
        for sorted in 1..self.spots.len() {
            for index in (0..sorted).rev() {
                if self.spots[index].name > self.spots[index + 1].name {
                    self.spots.swap(index, index + 1);
                }
            }
        }
    }

    /// Up to `room` spots that span much of the area, one of them within a step of the deepest.
    /// Depth has no other say, so a body that rocks changes at most one of its points.
    fn widest(&self, room: usize) -> Vec<Spot, 4, u8> {
        let best = |score: &dyn Fn(&Spot) -> i64| self.spots.iter().min_by_key(|spot| -score(spot));
        let apart = |a: &Spot, b: &Spot| exact::square(exact::sub(a.point(), b.point())) as i64;
        let mut kept = Vec::<Spot, 4, u8>::new();
        let Some(first) = self.spots.first() else { return kept };
        let second = best(&|spot| apart(spot, first)).unwrap_or(first);
        let aside = |spot: &Spot| area([first.point(), second.point()], spot.point());
        for spot in [Some(first), Some(second), best(&aside), best(&|spot| -aside(spot))]
            .into_iter()
            .flatten()
        {
            if kept.len() < room && kept.iter().all(|kept| kept.name != spot.name) {
                _ = kept.push(*spot);
            }
        }
        let deepest = best(&|spot| -spot.gap()).unwrap_or(first);
        if kept.iter().all(|kept| kept.gap() > deepest.gap() + self.step)
            && let Some(nearest) = kept.iter_mut().min_by_key(|kept| apart(kept, deepest))
        {
            *nearest = *deepest;
        }
        kept
    }
}
