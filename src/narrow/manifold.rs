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
use super::{Gap, Obstacle, Piece};
use crate::Dir;
use crate::math::basis::Basis;
use crate::math::exact::{self, FINE, I3, L3, STEP, mul};
use crate::math::root;

/// Two convex polygons overlap in at most this many corners, and the closest point may be one more.
const MAX_CANDIDATES: usize = 2 * MAX_CORNERS + 1;
/// In place of a corner's name: the contact is not at a corner or an edge of that face.
const NONE: u32 = u32::MAX;

/// One point of contact.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub(crate) on_a: L3,
    pub(crate) on_b: L3,
    pub(crate) distance: i64,
    pub(crate) name: u32,
}

impl Touch {
    fn closest(gap: &Gap) -> Self {
        Self { on_a: gap.on_a, on_b: gap.on_b, distance: gap.distance, name: 0 }
    }
}

/// Visits one to four points within `margin`, in order of name. `normal` is the gap's own or one
/// that replaces it. The gap needs its points only if the two touch at one point.
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn each_touch(
    a: &Piece,
    obstacle: Obstacle,
    gap: &Gap,
    normal: Dir,
    margin: i64,
    visit: &mut dyn FnMut(&Touch),
) {
    if obstacle.touches_at_a_point(a) {
        visit(&Touch::closest(gap));
        return;
    }
    let mut patch = Vec::new();
    if clip(a, obstacle, gap, normal, margin, &mut patch) {
        visit(&Touch::closest(&obstacle.with_points(a, gap)));
    }
    patch.iter().for_each(visit);
}

/// Finds the corners of the area. True if the closest point must be added, for which it leaves room.
#[inline(never)]
fn clip(
    a: &Piece,
    obstacle: Obstacle,
    gap: &Gap,
    normal: Dir,
    margin: i64,
    patch: &mut Vec<Touch, 4, u8>,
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
        frame: &frame,
        most: (margin + STEP / 2 - 1 - base) >> frame.shift,
        spots: Vec::new(),
    };
    let outline_a = frame.outline(&face_a, origin_a);
    if face_b.is_empty() {
        outline_a
            .corners()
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

    let lift = |height: i64| exact::stretch(normal.to_bits(), height);
    let (origin_a, origin_b) =
        (exact::sub_long(origin_a, lift(a.radius)), exact::add_long(origin_b, lift(radius_b)));
    for spot in area.widest(4 - usize::from(lacks_closest)) {
        let (on_a, on_b) = (frame.point(spot.on_a, origin_a), frame.point(spot.on_b, origin_b));
        _ = patch.push(Touch { on_a, on_b, distance: distance(&spot), name: spot.name });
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

    fn outline<'f>(&self, face: &'f Face, origin: L3) -> Outline<'f> {
        let place =
            |point: L3| self.axes.turn(exact::to_units(exact::sub_long(point, origin), self.shift));
        Outline { face, points: face.iter().map(|corner| place(corner.point)).collect() }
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

struct Area<'f> {
    frame: &'f Frame,
    /// The largest gap of a spot that is kept.
    most: i64,
    spots: Vec<Spot, MAX_CANDIDATES, u8>,
}

impl Area<'_> {
    fn overlap(&mut self, a: &Outline, b: &Outline, leeway: i64) {
        for (at, name) in a.corners() {
            if let Some(on_b) = b.point_at(at, leeway) {
                self.offer(at, on_b, [name, NONE, NONE, NONE]);
            }
        }
        for (at, name) in b.corners() {
            if let Some(on_a) = a.point_at(at, leeway) {
                self.offer(on_a, at, [NONE, NONE, name, NONE]);
            }
        }
        for (edge_a, [a0, a1]) in a.edges() {
            for (edge_b, [b0, b1]) in b.edges() {
                if let Some((along_b, along_a)) = crossing(edge_a, edge_b)
                    .and_then(|along_b| Some((along_b, crossing(edge_b, edge_a)?)))
                {
                    let (on_a, on_b) = (between(edge_a, along_a), between(edge_b, along_b));
                    self.offer(on_a, on_b, [a0.min(a1), a0.max(a1), b0.min(b1), b0.max(b1)]);
                }
            }
        }
    }

    /// Keeps a spot if it is near enough and new.
    fn offer(&mut self, on_a: I3, on_b: I3, names: [u32; 4]) {
        let near = ((2 * STEP) >> self.frame.shift) as u32;
        let is_here = |spot: &Spot| {
            spot.on_b[0].abs_diff(on_b[0]).max(spot.on_b[1].abs_diff(on_b[1])) < near.max(1)
        };
        let spot = Spot { on_a, on_b, name: 0 };
        if spot.gap() <= self.most && !self.spots.iter().any(is_here) {
            let mix = |name: u32, part: u32| {
                (name ^ part).wrapping_add(1).wrapping_mul(0x9E37_79B1).rotate_left(15)
            };
            _ = self.spots.push(Spot { name: names.into_iter().fold(0, mix).max(1), ..spot });
        }
    }

    /// Up to `room` spots that span much of the area, one of them within a step of the deepest, in
    /// order of name. Depth has no other say, so a body that rocks changes at most one of its points.
    fn widest(&self, room: usize) -> Vec<Spot, 4, u8> {
        let best = |score: &dyn Fn(&Spot) -> i64| self.spots.iter().min_by_key(|spot| -score(spot));
        let apart = |a: &Spot, b: &Spot| exact::square(exact::sub(a.point(), b.point())) as i64;
        let mut kept = Vec::<Spot, 4, u8>::new();
        if self.spots.len() <= room {
            kept.extend(self.spots.iter().copied());
        } else if let Some(first) = self.spots.first() {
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
            if kept.iter().all(|kept| kept.gap() > deepest.gap() + (STEP >> self.frame.shift))
                && let Some(nearest) = kept.iter_mut().min_by_key(|kept| apart(kept, deepest))
            {
                *nearest = *deepest;
            }
        }
        for sorted in 1..kept.len() {
            for index in (0..sorted).rev() {
                if kept[index].name > kept[index + 1].name {
                    kept.swap(index, index + 1);
                }
            }
        }
        kept
    }
}

/// A face with its corners on the lattice.
struct Outline<'f> {
    face: &'f Face,
    points: Vec<I3, MAX_CORNERS, u8>,
}

impl Outline<'_> {
    fn corners(&self) -> impl Iterator<Item = (I3, u32)> {
        self.points.iter().zip(self.face).map(|(&point, corner)| (point, corner.name))
    }

    /// The ends of each edge, and their names.
    fn edges(&self) -> impl Iterator<Item = ([I3; 2], [u32; 2])> {
        let len = self.points.len();
        (0..if len < 3 { len.saturating_sub(1) } else { len }).map(move |from| {
            let to = if from + 1 == len { 0 } else { from + 1 };
            ([self.points[from], self.points[to]], [self.face[from].name, self.face[to].name])
        })
    }

    /// The face's point that is seen at `at`, if any. A segment counts as `leeway` wide each way.
    fn point_at(&self, at: I3, leeway: i64) -> Option<I3> {
        if let [from, to] = *self.points {
            let flat = |point: I3| [point[0] - from[0], point[1] - from[1], 0];
            let (edge, offset) = (flat(to), flat(at));
            let (along, length) = (exact::dot(edge, offset), exact::dot(edge, edge));
            let is_near =
                area([from, to], at).abs() <= leeway * i64::from(edge[0].abs().max(edge[1].abs()));
            return (is_near && length > 0 && (0..=length).contains(&along))
                .then(|| between([from, to], [along, length]));
        }
        (2..self.points.len()).find_map(|last| {
            let [p, q, r] = [self.points[0], self.points[last - 1], self.points[last]];
            let (at_p, at_q, at_r) = (area([q, r], at), area([r, p], at), area([p, q], at));
            ((at_p.max(at_q).max(at_r) > 0) != (at_p.min(at_q).min(at_r) < 0)).then(|| {
                let on_edge = between([p, q], [at_q.abs(), (at_p + at_q).abs()]);
                between([on_edge, r], [at_r.abs(), (at_p + at_q + at_r).abs()])
            })
        })
    }
}

/// How far along `edge`, as a part and a whole, it properly crosses the line through `line`.
#[inline]
fn crossing(line: [I3; 2], edge: [I3; 2]) -> Option<[i64; 2]> {
    let (start, end) = (area(line, edge[0]), area(line, edge[1]));
    (start.signum() * end.signum() < 0).then(|| [start.abs(), (start - end).abs()])
}

#[inline]
fn between([from, to]: [I3; 2], [part, whole]: [i64; 2]) -> I3 {
    let share = exact::rough_share(part as u128, whole as u128);
    let component = |axis: usize| {
        from[axis] + exact::round_shift(i64::from(to[axis] - from[axis]) * share, 31) as i32
    };
    [component(0), component(1), component(2)]
}

/// Twice the signed area of a triangle seen along Z.
#[inline]
fn area([p, q]: [I3; 2], r: I3) -> i64 {
    mul(q[0] - p[0], r[1] - p[1]) - mul(q[1] - p[1], r[0] - p[0])
}
