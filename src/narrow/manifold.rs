//! Up to four points that stand for the whole area where two pieces touch.
//!
//! Seen along the normal, that area is where the two pieces' nearest faces overlap. Its corners are
//! the corners of one face inside the other, and the crossings of their edges. Each is named by the
//! corners that made it, so a solver finds it again on the next tick.

use heapless::Vec;

use super::face::{Face, MAX_CORNERS, face_toward};
use super::{Gap, Obstacle, Piece};
use crate::Dir;
use crate::math::exact::{self, I3, L3, STEP, mul_long};

/// Two convex polygons overlap in at most this many corners, and the closest point may be one more.
const MAX_CANDIDATES: usize = 2 * MAX_CORNERS + 1;

/// A point seen along the normal, in fine lengths.
type Flat = [i64; 2];

/// One point of contact.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub(crate) on_a: L3,
    pub(crate) on_b: L3,
    pub(crate) distance: i64,
    pub(crate) name: u32,
    flat: Flat,
}

/// One to four points of contact, in order of name.
pub(crate) type Patch = Vec<Touch, 4, u8>;

/// The points within `margin` along `normal`, which is the gap's own or one that replaces it.
#[inline]
pub(crate) fn patch(a: &Piece, obstacle: Obstacle, gap: &Gap, normal: Dir, margin: i64) -> Patch {
    let closest =
        Touch { on_a: gap.on_a, on_b: gap.on_b, distance: gap.distance, name: 0, flat: [0; 2] };
    if a.is_ball() || matches!(obstacle, Obstacle::Piece(b) if b.is_ball()) {
        return Patch::from_iter([closest]);
    }
    clipped(a, obstacle, closest, normal == gap.normal, normal, margin)
}

#[inline(never)]
fn clipped(
    a: &Piece,
    obstacle: Obstacle,
    closest: Touch,
    is_own_normal: bool,
    normal: Dir,
    margin: i64,
) -> Patch {
    let across = normal.perpendicular();
    let mut area = Area {
        normal,
        axes: [across.to_bits(), normal.cross(across).unwrap_or(across).to_bits()],
        origin: closest.on_b,
        radii: [a.radius, if let Obstacle::Piece(b) = obstacle { b.radius } else { 0 }],
        margin: margin + STEP / 2,
        touches: Vec::new(),
    };
    let face_a = face_toward(a, (-normal).to_bits());
    match obstacle {
        Obstacle::Piece(b) => area.overlap(&face_a, &face_toward(b, normal.to_bits())),
        Obstacle::Plane(_) => {
            for corner in &face_a {
                let foot = exact::sub_long(
                    corner.point,
                    exact::stretch(normal.to_bits(), normal.measure(corner.point)),
                );
                area.offer(corner.point, foot, [corner.name, NONE, NONE, NONE]);
            }
        }
    }
    // A curve, or a face that was thinned out, may have its closest point between corners.
    let least = area.touches.iter().map(|touch| touch.distance).min();
    if least.is_none_or(|least| is_own_normal && least > closest.distance + STEP) {
        _ = area.touches.push(closest);
    }
    widest_four(&area.touches)
}

/// In place of a corner's name: the contact is not at a corner or an edge of that face.
const NONE: u32 = u32::MAX;

struct Area {
    normal: Dir,
    axes: [I3; 2],
    origin: L3,
    radii: [i64; 2],
    margin: i64,
    touches: Vec<Touch, MAX_CANDIDATES, u8>,
}

/// A face with its corners seen along the normal.
struct Outline<'f> {
    face: &'f Face,
    flat: Vec<Flat, MAX_CORNERS, u8>,
}

impl Area {
    fn flatten(&self, point: L3) -> Flat {
        let offset = exact::sub_long(point, self.origin);
        [exact::along(offset, self.axes[0]), exact::along(offset, self.axes[1])]
    }

    fn overlap(&mut self, a: &Face, b: &Face) {
        let outline = |face| Outline {
            face,
            flat: Face::as_slice(face).iter().map(|corner| self.flatten(corner.point)).collect(),
        };
        let (a, b) = (outline(a), outline(b));
        // Round shapes side by side touch along a line even if their cores are not quite in line.
        let leeway = STEP + (self.radii[0] + self.radii[1]) / 64;
        for (corner, &flat) in a.face.iter().zip(&a.flat) {
            if let Some(on_b) = b.point_at(flat, leeway) {
                self.offer(corner.point, on_b, [corner.name, NONE, NONE, NONE]);
            }
        }
        for (corner, &flat) in b.face.iter().zip(&b.flat) {
            if let Some(on_a) = a.point_at(flat, leeway) {
                self.offer(on_a, corner.point, [NONE, NONE, corner.name, NONE]);
            }
        }
        for (a0, a1) in a.edges() {
            for (b0, b1) in b.edges() {
                let Some(share_b) = crossing([a.flat[a0], a.flat[a1]], [b.flat[b0], b.flat[b1]])
                else {
                    continue;
                };
                let Some(share_a) = crossing([b.flat[b0], b.flat[b1]], [a.flat[a0], a.flat[a1]])
                else {
                    continue;
                };
                let (a0, a1, b0, b1) = (a.face[a0], a.face[a1], b.face[b0], b.face[b1]);
                let names = [
                    a0.name.min(a1.name),
                    a0.name.max(a1.name),
                    b0.name.min(b1.name),
                    b0.name.max(b1.name),
                ];
                self.offer(
                    exact::blend(a0.point, a1.point, share_a),
                    exact::blend(b0.point, b1.point, share_b),
                    names,
                );
            }
        }
    }

    /// Keeps two points of the cores that lie over each other, if they are near enough and new.
    fn offer(&mut self, on_a: L3, on_b: L3, names: [u32; 4]) {
        let distance =
            self.normal.measure(exact::sub_long(on_a, on_b)) - self.radii[0] - self.radii[1];
        if distance >= self.margin {
            return;
        }
        let flat = self.flatten(on_b);
        let is_here = |touch: &Touch| {
            (touch.flat[0] - flat[0]).abs().max((touch.flat[1] - flat[1]).abs()) < 2 * STEP
        };
        if !self.touches.iter().any(is_here) && self.touches.len() + 1 < MAX_CANDIDATES {
            let name = names.into_iter().fold(0u32, |name, part| {
                (name ^ part).wrapping_add(1).wrapping_mul(0x9E37_79B1).rotate_left(15)
            });
            let on_b = exact::add_long(on_b, exact::stretch(self.normal.to_bits(), self.radii[1]));
            let on_a = exact::sub_long(on_a, exact::stretch(self.normal.to_bits(), self.radii[0]));
            _ = self.touches.push(Touch { on_a, on_b, distance, name: name.max(1), flat });
        }
    }
}

impl Outline<'_> {
    fn edges(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let len = self.flat.len();
        (0..if len < 3 { len.saturating_sub(1) } else { len })
            .map(move |from| (from, if from + 1 == len { 0 } else { from + 1 }))
    }

    /// The face's point that is seen at `flat`, if any. A segment counts as `leeway` wide each way.
    fn point_at(&self, flat: Flat, leeway: i64) -> Option<L3> {
        let point = |index: usize| self.face[index].point;
        if let [from, to] = *self.flat {
            let (edge, offset) = (minus(to, from), minus(flat, from));
            let (along, length) = (inner(edge, offset), inner(edge, edge));
            let is_near =
                area(from, to, flat).abs() <= mul_long(leeway, edge[0].abs().max(edge[1].abs()));
            let is_on = is_near && length > 0 && (0..=length).contains(&along);
            return is_on.then(|| {
                exact::blend(point(0), point(1), exact::rough_share(along as u128, length as u128))
            });
        }
        (2..self.flat.len()).find_map(|last| {
            let [p, q, r] = [self.flat[0], self.flat[last - 1], self.flat[last]];
            let weights = [area(q, r, flat), area(r, p, flat), area(p, q, flat)];
            let (any_above, any_below) = (
                weights.iter().any(|&weight| weight > 0),
                weights.iter().any(|&weight| weight < 0),
            );
            (any_above != any_below).then(|| {
                let [p, q, r] = weights.map(i128::unsigned_abs);
                let on_edge = exact::blend(point(0), point(last - 1), exact::rough_share(q, p + q));
                exact::blend(on_edge, point(last), exact::rough_share(r, p + q + r))
            })
        })
    }
}

/// How far along `edge`, in 2^31sts, it properly crosses the line through `line`.
fn crossing(line: [Flat; 2], edge: [Flat; 2]) -> Option<i64> {
    let (start, end) = (area(line[0], line[1], edge[0]), area(line[0], line[1], edge[1]));
    (start.signum() * end.signum() < 0)
        .then(|| exact::rough_share(start.unsigned_abs(), start.abs_diff(end)))
}

/// Up to four points that span much of the area, one of them within a step of the deepest.
///
/// Depth has no other say, so a body that rocks changes at most one of its points.
fn widest_four(touches: &[Touch]) -> Patch {
    let best = |score: &dyn Fn(&Touch) -> i128| touches.iter().min_by_key(|touch| -score(touch));
    let apart = |a: &Touch, b: &Touch| inner(minus(a.flat, b.flat), minus(a.flat, b.flat));
    let mut patch = Patch::new();
    if touches.len() <= 4 {
        patch.extend(touches.iter().copied());
    } else if let Some(first) = touches.first() {
        let second = best(&|touch| apart(touch, first)).unwrap_or(first);
        let aside = |touch: &Touch| area(first.flat, second.flat, touch.flat);
        for touch in [Some(first), Some(second), best(&aside), best(&|touch| -aside(touch))]
            .into_iter()
            .flatten()
        {
            if patch.iter().all(|kept| kept.name != touch.name) {
                _ = patch.push(*touch);
            }
        }
        let deepest = best(&|touch| (-touch.distance).into()).unwrap_or(first);
        if patch.iter().all(|kept| kept.distance > deepest.distance + STEP)
            && let Err(deepest) = patch.push(*deepest)
            && let Some(nearest) = patch.iter_mut().min_by_key(|kept| apart(kept, &deepest))
        {
            *nearest = deepest;
        }
    }
    for sorted in 1..patch.len() {
        let place = patch[..sorted].partition_point(|touch| touch.name < patch[sorted].name);
        (place..sorted).for_each(|index| patch.swap(index, sorted));
    }
    patch
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn minus(a: Flat, b: Flat) -> Flat {
    [a[0] - b[0], a[1] - b[1]]
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn inner(a: Flat, b: Flat) -> i128 {
    mul_long(a[0], b[0]) + mul_long(a[1], b[1])
}

/// Twice the signed area of a triangle. Bits: sides are below 2^48.
#[inline]
fn area(p: Flat, q: Flat, r: Flat) -> i128 {
    let (first, second) = (minus(q, p), minus(r, p));
    mul_long(first[0], second[1]) - mul_long(first[1], second[0])
}
