//! Closed forms for a point against a core.

use super::{Piece, Separation};
use crate::convex::{Core, Curved};
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, L3, STEP, next};
use crate::small::{below, in_own_frame, per_axis};
use crate::{Dir, Hull};

/// Whether one core is a point and the other is no hull.
#[cfg_attr(not(compact), inline(always))]
pub(super) fn has_closed_form(a: &Piece, b: &Piece) -> bool {
    let is_hull = |piece: &Piece| matches!(piece.core, Core::Hull(_));
    (a.is_ball() && !is_hull(b)) || (b.is_ball() && !is_hull(a))
}

/// Finds the gap between two such cores, with `a` moved by `offset`. It may be `None` if that is
/// more than `reach`.
#[inline(always)]
pub(super) fn closed_form(
    a: &Piece,
    b: &Piece,
    offset: &Fine,
    reach: i64,
    gap: &mut Separation,
) -> Option<()> {
    in_either_order(a, b, offset, gap, |piece, gap| gap_to_point(piece, reach, gap))
}

/// Whether that gap is at most `reach`.
#[inline(never)]
pub(super) fn is_near(a: &Piece, b: &Piece, reach: i64) -> bool {
    let (point, piece) = if a.is_ball() { (a, b) } else { (b, a) };
    let mut gap = Separation::BLANK;
    gap.on_a = point.placement.origin;
    gap_to_point(piece, reach, &mut gap).is_some() && gap.distance <= reach
}

/// Finds the gap between a hull and a point that is in it, with `a` moved by `offset`.
#[inline(never)]
pub(super) fn inside_hull(a: &Piece, b: &Piece, offset: &Fine, gap: &mut Separation) -> Option<()> {
    in_either_order(a, b, offset, gap, |piece, gap| {
        let Core::Hull(hull) = &piece.core else { return None };
        let own = piece.placement.own_point(gap.on_a);
        on_hull(&own, hull, gap);
        place(piece, gap);
        Some(())
    })
}

/// Lets `find` treat whichever of the two is the point as `a`, at the gap's `on_a`.
#[inline(always)]
fn in_either_order(
    a: &Piece,
    b: &Piece,
    offset: &Fine,
    gap: &mut Separation,
    find: impl FnOnce(&Piece, &mut Separation) -> Option<()>,
) -> Option<()> {
    let is_flipped = !a.is_ball();
    for axis in 0..3 {
        gap.on_a[axis] = match is_flipped {
            true => b.placement.origin[axis] - offset[axis],
            false => a.placement.origin[axis] + offset[axis],
        };
    }
    find(if is_flipped { a } else { b }, gap)?;
    if is_flipped {
        for axis in 0..3 {
            let offset = offset[axis];
            (gap.on_a[axis], gap.on_b[axis]) = (gap.on_b[axis] + offset, gap.on_a[axis] + offset);
        }
        (gap.normal, gap.is_on_face) = (-gap.normal, false);
    }
    Some(())
}

/// Finds the signed gap from `piece`'s core, which is no hull, to the point in the gap's `on_a`.
/// It may be `None` if that is more than `reach`.
#[inline(never)]
pub(super) fn gap_to_point(piece: &Piece, reach: i64, gap: &mut Separation) -> Option<()> {
    let own = piece.placement.own_point(gap.on_a);
    gap.is_on_face = false;
    match &piece.core {
        Core::Triangle(corners) => on_triangle(&own, corners, reach + 8 * STEP, gap)?,
        Core::Curved(curved) => on_curved(&own, curved, gap),
        Core::Point | Core::Segment(_) | Core::Cuboid(_) => {
            on_cuboid(&own, &piece.core.bounds().max.fine(), gap)
        }
        // It has no closed form, and its callers search.
        Core::Hull(_) => return None,
    }
    place(piece, gap);
    Some(())
}

/// Finishes a gap whose normal and `on_b` are in the piece's own frame.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn place(piece: &Piece, gap: &mut Separation) {
    gap.normal = piece.placement.dir(gap.normal);
    gap.on_b = piece.placement.fine_point(gap.on_b);
    gap.distance = gap.normal.measure(gap.on_a - gap.on_b);
    (gap.has_points, gap.marked) = (true, false);
}

/// Finds the face of a hull that is nearest a point in it, and the point's foot there.
#[cfg_attr(compact, inline(never))]
fn on_hull(point: &Fine, hull: &Hull, gap: &mut Separation) {
    let mut greatest = None;
    for face in 0..hull.face_count() {
        let (normal, corner) =
            (hull.face_normal(face), hull.fine_vertex(hull.face_vertex(face, 0)));
        let height = Some((*point - corner).along(normal.to_bits()));
        if height >= greatest {
            (greatest, gap.normal) = (height, normal);
        }
    }
    if greatest.is_none() {
        // It is a point or a segment, and any direction across it leads out.
        let end = |vertex| hull.unscaled().vertex(vertex);
        let span = end(hull.vertex_count() - 1).steps_from(end(0));
        let span = hull.scale().map_or(span, |scale| exact::fit(scale.fine(span).0));
        gap.normal = Dir::from_lattice(span).map_or(Dir::Y, Dir::perpendicular);
    }
    gap.on_b = *point - Fine::stretch(gap.normal.to_bits(), greatest.unwrap_or(0));
    gap.is_on_face = false;
}

/// Where the nearest point of a triangle lies.
#[derive(Clone, Copy)]
enum Region {
    Face,
    /// From this corner toward the next, by this many 2^31sts of the way.
    Edge(usize, u32),
    Corner(usize),
}

/// Finds the nearest point of a triangle and the direction from it, unless that is clearly farther
/// than `reach`.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn on_triangle(point: &Fine, corners: &[I3; 3], reach: i64, gap: &mut Separation) -> Option<()> {
    let front =
        exact::cross(exact::sub(corners[1], corners[0]), exact::sub(corners[2], corners[0]));
    let region = region_of(point, corners, &exact::fit(front));
    gap.on_b = match region {
        Region::Face => return on_face(point, &corners[0], &front, gap),
        Region::Corner(corner) => Fine::of(corners[below(corner, 3)]),
        Region::Edge(from, share) => in_own_frame(|| {
            Fine::of(corners[below(from, 3)]).blend(Fine::of(corners[next(from)]), share.into())
        }),
    };
    in_own_frame(|| {
        let away = *point - gap.on_b;
        if away.dot(away) > exact::mul_long(reach, reach) {
            return None;
        }
        let away = if let Region::Edge(from, _) = region {
            away_from_edge(point, corners, from)
        } else {
            away.0
        };
        gap.normal = Dir::from_long(away).unwrap_or_else(|| across_triangle(corners, &front));
        Some(())
    })
}

/// `up` is the triangle's normal, fitted.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn region_of(point: &Fine, corners: &[I3; 3], up: &I3) -> Region {
    let (mut region, mut least) = (Region::Face, i128::MAX);
    for from in 0..3 {
        let edge = exact::sub(corners[next(from)], corners[from]);
        let offset = *point - Fine::of(corners[from]);
        // With no area, every edge counts as facing the point.
        if in_own_frame(|| exact::dot_long(exact::cross(edge, *up), offset.0) < 0) {
            continue;
        }
        let along = exact::dot_wide(offset.0, edge);
        let length = i128::from(exact::dot(edge, edge)) << exact::FINE;
        if 0 < along && along < length {
            return Region::Edge(from, exact::rough_share(along as u128, length as u128) as u32);
        }
        let corner = if along <= 0 { from } else { next(from) };
        let square = in_own_frame(|| {
            let away = *point - Fine::of(corners[below(corner, 3)]);
            away.dot(away)
        });
        if square < least {
            (region, least) = (Region::Corner(corner), square);
        }
    }
    region
}

#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn on_face(point: &Fine, &corner: &I3, front: &L3, gap: &mut Separation) -> Option<()> {
    let front = Dir::from_long(*front)?;
    let height = front.measure(*point - Fine::of(corner));
    gap.on_b = *point - Fine::stretch(front.to_bits(), height);
    (gap.normal, gap.is_on_face) = (if height < 0 { -front } else { front }, true);
    Some(())
}

/// The direction from an edge to a point beside it. The rounding of the point's foot would tilt
/// it along that edge.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn away_from_edge(point: &Fine, corners: &[I3; 3], first: usize) -> L3 {
    let (from, to) = (corners[below(first, 3)], corners[next(first)]);
    let (edge, offset) = (exact::sub(to, from), *point - Fine::of(from));
    exact::cross(edge, exact::fit(exact::narrow(exact::cross_wide(offset.0, edge))))
}

/// A way out for a point that lies on the rim.
#[cold]
fn across_triangle(corners: &[I3; 3], front: &L3) -> Dir {
    let edge =
        || corners.iter().find_map(|&corner| Dir::from_lattice(exact::sub(corner, corners[0])));
    Dir::from_long(*front).unwrap_or_else(|| edge().map_or(Dir::Y, Dir::perpendicular))
}

/// Finds the nearest point of a box's surface, and the outward normal there.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn on_cuboid(point: &Fine, extents: &Fine, gap: &mut Separation) {
    let held = |axis: usize| point[axis].min(extents[axis]).max(-extents[axis]);
    gap.on_b = Fine([held(0), held(1), held(2)]);
    if let Some(normal) = Dir::from_fine(*point - gap.on_b) {
        gap.normal = normal;
        return;
    }
    // Y comes first, so that a tie leads upward.
    let [x, y, z] = per_axis(|axis| extents[axis] - point[axis].abs());
    let axis = if z < x.min(y) { 2 } else { usize::from(x >= y) };
    let normal = Dir::trusted(Basis::IDENTITY.rows[axis]);
    gap.on_b[axis] = if point[axis] < 0 { -extents[axis] } else { extents[axis] };
    gap.normal = if point[axis] < 0 { -normal } else { normal };
}

/// Finds the same for a cylinder or cone, in the half-plane through its axis and the point.
#[inline(never)]
fn on_curved(point: &Fine, curved: &Curved, gap: &mut Separation) {
    let radial = Curved::radial(*point);
    let flat = Fine([Dir::trusted(radial).measure(*point), point[1], 0]);
    let (radius, half_height) =
        (i64::from(curved.radius) * STEP, i64::from(curved.half_height) * STEP);
    if curved.pointed && curved.half_height > 0 {
        in_own_frame(|| {
            (gap.normal, gap.on_b) =
                on_cone_profile(flat, radius, half_height, curved.side_normal())
        });
    } else {
        // The depth of the box is never the least.
        on_cuboid(&flat, &Fine([radius, half_height, i64::MAX / 2]), gap);
    }
    in_own_frame(|| {
        let [normal_out, normal_up, _] = exact::widen(gap.normal.to_bits());
        let [x, _, z] = exact::widen(radial);
        gap.normal =
            Dir::from_long([x * normal_out, normal_up << exact::UNIT_BITS, z * normal_out])
                .unwrap_or(gap.normal);
        [gap.on_b[0], _, gap.on_b[2]] = Fine::stretch(radial, gap.on_b[0]).0;
    });
}

/// The same for the triangle that is a cone's profile, and a point with `x >= 0`.
fn on_cone_profile(point: Fine, radius: i64, half_height: i64, [out, up]: [i32; 2]) -> (Dir, Fine) {
    let (rim, tip) = (Fine([radius, -half_height, 0]), Fine([0, half_height, 0]));
    let (side, uphill) = (Dir::trusted([out, up, 0]), [-up, out, 0]);
    let from = |corner: Fine| point - corner;
    let (past_side, past_base) = (side.measure(from(rim)), -half_height - point[1]);
    let corner =
        if point[0] <= radius && (past_base >= 0 || (past_side <= 0 && past_base >= past_side)) {
            return (Dir::NEG_Y, Fine([point[0], -half_height, 0]));
        } else if point[1] >= half_height && from(tip).along(uphill) >= 0 {
            tip
        } else if from(rim).along(uphill) <= 0 && point[0] > radius {
            rim
        } else {
            return (side, point - Fine::stretch(side.to_bits(), past_side));
        };
    (Dir::from_fine(from(corner)).unwrap_or(side), corner)
}
