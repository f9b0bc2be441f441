//! Up to four points that stand for the whole area where two pieces touch.
//!
//! Seen along the normal, that area is where the two pieces' nearest faces overlap. Its corners are
//! the corners of one face inside the other, and the crossings of their edges. Each is named by the
//! corners that made it, so a solver finds it again on the next tick.
//!
//! The faces are put on a lattice whose Z is the normal, with a unit that keeps every point shorter
//! than 2^30. Areas then fit `i64`.

use heapless::Vec;

use super::face::{Face, MAX_CORNERS, face_toward};
use super::minkowski::shift_for;
use super::polygon::{Polygon, crossing, set_bits, transposed};
use super::reduce::{gives_way, widest};
use super::{Obstacle, Piece, Separation, Wanted};
use crate::Dir;
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::math::exact::{self, FINE, I3, STEP};
use crate::small::{insertion_sort, sure};

/// Two convex polygons overlap in at most this many corners, and the closest point may be one more.
const MAX_CANDIDATES: usize = 2 * MAX_CORNERS + 1;
/// In place of a corner's name: the contact is not at a corner or an edge of that face.
const NONE: u32 = u32::MAX;

/// One point of contact.
#[derive(Clone, Copy)]
pub(crate) struct ContactPoint {
    /// On the piece that was asked for.
    pub(crate) point: Fine,
    pub(crate) distance: i64,
    pub(crate) feature: u32,
}

/// Which points of a manifold are wanted.
#[derive(Clone, Copy)]
pub(crate) struct ManifoldRequest {
    /// The gap's normal, or one that replaces it.
    pub(crate) normal: Dir,
    /// The largest gap of a point.
    pub(crate) margin: i64,
    /// Whether the points lie on `a` and not on `b`.
    pub(crate) is_on_a: bool,
}

/// Visits one to four points, in order of feature.
#[inline(always)]
pub(crate) fn each_contact_point(
    a: &Piece,
    obstacle: &Obstacle,
    gap: &mut Separation,
    request: &ManifoldRequest,
    visit: impl FnMut(&ContactPoint),
) {
    let mut corners = Vec::new();
    if obstacle.touches_at_a_point(a) || clip(a, obstacle, gap, request, &mut corners) {
        if !gap.has_points {
            obstacle.gap(a, Wanted::ALL, gap);
        }
        let point = if request.is_on_a { gap.on_a } else { gap.on_b };
        add_closest(
            &mut corners,
            ContactPoint { point, distance: gap.distance, feature: 0 },
            request.normal,
        );
    }
    insertion_sort(&mut corners, |corner| corner.feature);
    corners.iter().for_each(visit);
}

/// If there is no room, the point moves one of the corners, which keeps its feature.
#[inline(never)]
fn add_closest(corners: &mut Vec<ContactPoint, 4, u8>, closest: ContactPoint, normal: Dir) {
    if corners.push(closest).is_ok() {
        return;
    }
    let Some(corners) = sure(corners.first_chunk_mut()) else { return };
    let offset = |corner: &ContactPoint| corner.point - closest.point;
    let span = corners.iter().map(|corner| offset(corner).length_bound()).fold(0, i64::max);
    let frame = ContactFrame::new(normal, span);
    let corner = gives_way(corners, |corner| frame.place(offset(corner)), [0; 3]);
    *corner = ContactPoint { feature: corner.feature, ..closest };
}

/// Finds the corners of the area, in order around it if there are four. True if the closest point must be added.
#[inline(never)]
fn clip(
    a: &Piece,
    obstacle: &Obstacle,
    gap: &Separation,
    &ManifoldRequest { normal, margin, is_on_a }: &ManifoldRequest,
    corners: &mut Vec<ContactPoint, 4, u8>,
) -> bool {
    let (mut face_a, mut face_b, mut radius_b) = (Face::new(), Face::new(), 0);
    face_toward(a, (-normal).to_bits(), &mut face_a);
    if let Obstacle::Piece(b) = obstacle {
        face_toward(b, normal.to_bits(), &mut face_b);
        radius_b = b.radius;
    }
    // Each face counts from its own origin, one above the other, so that a wide gap costs no bits.
    let origin_a = face_a.first().map_or(Fine::ZERO, |corner| corner.point);
    let rise = normal.measure(origin_a - face_b.first().map_or(Fine::ZERO, |corner| corner.point));
    let origin_b = origin_a - Fine::stretch(normal.to_bits(), rise);
    let span = |face: &Face, origin: Fine| {
        face.iter().map(|corner| (corner.point - origin).length_bound()).fold(0, i64::max)
    };
    let frame = ContactFrame::new(normal, span(&face_a, origin_a).max(span(&face_b, origin_b)));
    let base = rise - a.radius - radius_b;
    let mut area = Candidates {
        step: STEP >> frame.shift,
        near: ((2 * STEP) >> frame.shift).max(1) as u32,
        most: (margin + STEP / 2 - 1 - base) >> frame.shift,
        candidates: Vec::new(),
    };
    let polygon_a = frame.polygon(&face_a, origin_a);
    if face_b.is_empty() {
        (0..face_a.len()).map(|corner| polygon_a.corner(corner)).for_each(|(at, feature)| {
            area.offer(at, [at[0], at[1], 0], [feature, NONE, NONE, NONE])
        });
    } else {
        // Round shapes side by side touch along a line even if their cores are not quite in line.
        let leeway = ((STEP + (a.radius + radius_b) / 64) >> frame.shift).min(1 << 30);
        let polygon_b = frame.polygon(&face_b, origin_b);
        area.overlap(&polygon_a, &polygon_b, leeway);
        // The gap does not know a rim's lowest point along another normal.
        if normal != gap.normal && a.is_curved() {
            let lowest = frame.place(a.support((-normal).to_bits()) - origin_a);
            if let Some(on_b) = polygon_b.point_at(lowest, leeway) {
                area.offer(lowest, on_b, [NONE; 4]);
            }
        }
    }
    let distance = |candidate: &Candidate| base + (candidate.gap() << frame.shift);
    // A curve, or a face that was thinned out, may have its closest point between corners.
    let least = area.candidates.iter().map(distance).min();
    let lacks_closest = least.is_none_or(|least| {
        (normal == gap.normal || gap.distance < 0 && a.radius == 0)
            && least > gap.distance + STEP + (2 << frame.shift)
    });

    let (origin, lift) = if is_on_a { (origin_a, -a.radius) } else { (origin_b, radius_b) };
    let origin = origin + Fine::stretch(normal.to_bits(), lift);
    area.keep_widest(lacks_closest);
    for candidate in &area.candidates {
        let point = frame.point(if is_on_a { candidate.on_a } else { candidate.on_b }, origin);
        _ = corners.push(ContactPoint {
            point,
            distance: distance(candidate),
            feature: candidate.feature,
        });
    }
    lacks_closest
}

/// The lattice whose Z is the normal.
pub(crate) struct ContactFrame {
    axes: Basis,
    /// Its unit is this power of two of a fine length.
    shift: u32,
}

impl ContactFrame {
    /// For offsets that are no longer than `span`.
    pub(crate) fn new(normal: Dir, span: i64) -> Self {
        let (z, x) = (normal.to_bits(), normal.perpendicular().to_bits());
        let y = exact::cross(z, x).map(|part| exact::round_shift(part, exact::UNIT_BITS) as i32);
        Self { axes: Basis { rows: [x, y, z] }, shift: shift_for(0, span, i64::MAX) }
    }

    #[cfg_attr(not(compact), inline(always))]
    fn polygon<'f>(&self, face: &'f Face, origin: Fine) -> Polygon<'f> {
        Polygon::new(face, |point| self.place(point - origin))
    }

    #[inline]
    pub(crate) fn place(&self, offset: Fine) -> I3 {
        self.axes.turn(exact::to_units(offset.0, self.shift))
    }

    fn point(&self, point: I3, origin: Fine) -> Fine {
        let Fine([x, y, z]) = self.axes.inverse().turn_to_fine(point);
        let fine = |value: i64| {
            if self.shift < FINE {
                value >> (FINE - self.shift)
            } else {
                value << (self.shift - FINE)
            }
        };
        origin + Fine([fine(x), fine(y), fine(z)])
    }
}

/// A point of each face, one over the other.
#[derive(Clone, Copy)]
struct Candidate {
    on_a: I3,
    on_b: I3,
    feature: u32,
}

impl Candidate {
    fn gap(&self) -> i64 {
        i64::from(self.on_a[2]) - i64::from(self.on_b[2])
    }

    fn point(&self) -> I3 {
        [self.on_b[0], self.on_b[1], 0]
    }
}

struct Candidates {
    /// One step, and the distance below which two spots are one.
    step: i64,
    near: u32,
    /// The largest gap of a spot that is kept.
    most: i64,
    candidates: Vec<Candidate, MAX_CANDIDATES, u8>,
}

impl Candidates {
    fn overlap(&mut self, a: &Polygon, b: &Polygon, leeway: i64) {
        let ((within_a, across_a), (within_b, across_b)) = (a.sides(b), b.sides(a));
        for corner in set_bits(within_b) {
            let (at, feature) = a.corner(corner);
            if let Some(on_b) = b.point_at(at, leeway) {
                self.offer(at, on_b, [feature, NONE, NONE, NONE]);
            }
        }
        for corner in set_bits(within_a) {
            let (at, feature) = b.corner(corner);
            if let Some(on_a) = a.point_at(at, leeway) {
                self.offer(on_a, at, [NONE, NONE, feature, NONE]);
            }
        }
        for pair in set_bits(across_a & transposed(across_b)) {
            let ((edge_a, [a0, a1]), (edge_b, [b0, b1])) = (a.edge(pair / 8), b.edge(pair % 8));
            let (on_a, on_b) = (crossing(edge_b, edge_a), crossing(edge_a, edge_b));
            self.offer(on_a, on_b, [a0.min(a1), a0.max(a1), b0.min(b1), b0.max(b1)]);
        }
    }

    /// Keeps a spot if it is near enough and new.
    fn offer(&mut self, on_a: I3, on_b: I3, features: [u32; 4]) {
        let is_here = |candidate: &Candidate| {
            candidate.on_b[0].abs_diff(on_b[0]).max(candidate.on_b[1].abs_diff(on_b[1])) < self.near
        };
        let candidate = Candidate { on_a, on_b, feature: 0 };
        if candidate.gap() <= self.most && !self.candidates.iter().any(is_here) {
            let mix = |feature: u32, part: u32| {
                (feature ^ part).wrapping_add(1).wrapping_mul(0x9E37_79B1).rotate_left(15)
            };
            _ = self
                .candidates
                .push(Candidate { feature: features.into_iter().fold(0, mix).max(1), ..candidate });
        }
    }

    /// Keeps up to four spots that span much of the area. One is within a step of the deepest,
    /// unless a closer point is to follow.
    fn keep_widest(&mut self, lacks_closest: bool) {
        if self.candidates.len() + usize::from(lacks_closest) <= 4 {
            return;
        }
        let all = &self.candidates;
        let mut kept = Vec::<Candidate, 4, u8>::new();
        widest(all.iter(), Candidate::point).iter().for_each(|&&it| _ = kept.push(it));
        if let Some(deepest) = all.iter().min_by_key(|candidate| candidate.gap())
            && !lacks_closest
            && kept.iter().all(|kept| kept.gap() > deepest.gap() + self.step)
            && kept.push(*deepest).is_err()
            && let Some(kept) = kept.first_chunk_mut()
        {
            let corner = gives_way(kept, Candidate::point, deepest.point());
            *corner = Candidate { feature: corner.feature, ..*deepest };
        }
        self.candidates.clear();
        kept.iter().for_each(|&it| _ = self.candidates.push(it));
    }
}
