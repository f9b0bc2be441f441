//! Closed forms for a segment or a box against a triangle, the pairs that meshes are made of.
//!
//! They serve only pairs whose lattice has at least 16 units to the step, which is up to about 200
//! units across. The triangle is put on that lattice in the other core's own frame, within 2 units.
//! There it only chooses a normal, and the gap is then measured between the true cores.

use super::minkowski::MinkowskiDifference;
use super::point;
use super::{Separation, sat};
use crate::Dir;
use crate::convex::Core;
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, STEP, dot, mul, mul_long, next, sub};
use crate::small::{IS_COMPACT, below};

/// Two gaps that differ by no more lattice units than this may be equal.
const AXIS_ERROR: i64 = 8;

/// What a closed form tells.
pub(super) enum Finding {
    /// The gap has been filled in.
    Separation,
    /// A fitted direction that a search should start from.
    Hint(I3),
    Nothing,
}

/// It may be `None` if the gap is more than `far`.
#[inline(always)]
pub(super) fn closed_form(
    difference: &MinkowskiDifference,
    far: i64,
    gap: &mut Separation,
) -> Option<Finding> {
    match (&difference.a.core, &difference.b.core) {
        _ if difference.rounding_error() > STEP / 16 => Some(Finding::Nothing),
        (Core::Segment(half_height), Core::Triangle(corners)) => {
            segment(difference, *half_height, corners, far, gap)
        }
        (Core::Cuboid(half_extents), Core::Triangle(corners)) => {
            Some(cuboid(difference, half_extents, corners, gap))
        }
        (Core::Triangle(_), Core::Triangle(corners)) if !IS_COMPACT => {
            (!are_parted(difference, corners, far)).then_some(Finding::Nothing)
        }
        _ => Some(Finding::Nothing),
    }
}

/// Whether two triangles are more than `far` apart, by the height of `a` over `b` and by how far it
/// lies beyond one of `b`'s edges. A search takes several rounds to see that.
#[inline(never)]
fn are_parted(difference: &MinkowskiDifference, corners: &[I3; 3], far: i64) -> bool {
    let (Core::Triangle(others), a, b) =
        (&difference.a.core, &difference.a.placement, &difference.b.placement)
    else {
        return false;
    };
    let origin = b.point(corners[0]) - difference.offset;
    let seen =
        |corner: usize| b.own_vector(difference.on_lattice(a.point(others[corner]) - origin));
    let (seen, sides) =
        ([seen(0), seen(1), seen(2)], corners.map(|corner| sub(corner, corners[0])));
    let Some(front) = Dir::from_long(exact::cross(sides[1], sides[2])).map(Dir::to_bits) else {
        return false;
    };
    let least = |axis: I3| dot(seen[0], axis).min(dot(seen[1], axis)).min(dot(seen[2], axis));
    let height = (least(front).max(least(exact::neg(front))) >> exact::UNIT_BITS) - AXIS_ERROR;
    // What is left of the square of `far`, for the gap within the plane.
    let spare = difference.units(far.max(0)).pow(2) - height.max(0).pow(2);
    spare < 0
        || (0..3).any(|first| {
            let outward = exact::fit(exact::cross(sub(sides[next(first)], sides[first]), front));
            let edge = dot(difference.on_lattice(Fine::of(sides[first])), outward);
            let beyond = least(outward) - edge - (AXIS_ERROR << 31);
            beyond > 0 && mul_long(beyond, beyond) > mul_long(spare, exact::square(outward) as i64)
        })
}

/// Bits: the corners are points of the difference, so they are shorter than 2^30.
#[cfg_attr(not(compact), inline(always))]
fn seen_from_a(difference: &MinkowskiDifference, corners: &[I3; 3]) -> [I3; 3] {
    let (a, b) = (&difference.a.placement, &difference.b.placement);
    let origin = a.origin + difference.offset;
    let mut seen = *corners;
    for corner in &mut seen {
        *corner = a.own_vector(difference.on_lattice(b.point(*corner) - origin));
    }
    seen
}

/// The distance from the triangle is convex along the segment's endless line. So the nearest point
/// of the segment is that of the line, or the end on that side. Seen along the line, finding it is
/// a question in the plane.
#[inline(never)]
fn segment(
    difference: &MinkowskiDifference,
    half_height: i32,
    corners: &[I3; 3],
    far: i64,
    gap: &mut Separation,
) -> Option<Finding> {
    let (seen, top) =
        (seen_from_a(difference, corners), difference.units(i64::from(half_height) * STEP));
    let area = |from: &I3, to: &I3| mul(from[0], to[2]) - mul(from[2], to[0]);
    // Each edge's area with the line, which is the weight of the opposite corner.
    let areas = [area(&seen[0], &seen[1]), area(&seen[1], &seen[2]), area(&seen[2], &seen[0])];
    let whole = areas[0] + areas[1] + areas[2];
    let faces_line = |edge: usize| whole == 0 || areas[edge] * whole.signum() < 0;
    if !(faces_line(0) | faces_line(1) | faces_line(2)) {
        let height = exact::dot_wide(areas, [seen[2][1], seen[0][1], seen[1][1]]);
        if height.abs() <= mul_long(top, whole.abs()) {
            return sat::least_depth(difference, far, gap).map(|()| Finding::Separation);
        }
        return end(
            difference,
            if (height > 0) == (whole > 0) { half_height } else { -half_height },
            far,
            gap,
        );
    }

    // The nearest corner, or the edge from it and the share of that. And the way from there to the line.
    let (mut first, mut share, mut away, mut least) = (0, 0, [0; 3], i64::MAX);
    for (edge, &[x, _, z]) in seen.iter().enumerate() {
        let (from, [dx, _, dz]) = ([x, 0, z], sub(seen[next(edge)], seen[edge]));
        let (along, length) = (-dot(from, [dx, 0, dz]), dot([dx, 0, dz], [dx, 0, dz]));
        if faces_line(edge) & (0 < along) & (along < length) {
            let side = areas[edge].signum() as i32;
            (first, away) = (edge, [-side * dz, 0, side * dx]);
            share = exact::rough_share(along as u128, length as u128);
            break;
        }
        if dot(from, from) < least {
            (first, away, least) = (edge, exact::neg(from), dot(from, from));
        }
    }
    let (low, high) = (i64::from(seen[first][1]), i64::from(seen[next(first)][1]));
    let height = low + (((high - low) * share) >> 31);
    if height.abs() > top {
        return end(difference, if height > 0 { half_height } else { -half_height }, far, gap);
    }
    let Some(normal) = Dir::from_lattice(away) else { return Some(Finding::Nothing) };
    let (a, b) = (&difference.a.placement, &difference.b.placement);
    difference.measure(a.dir(normal), gap);
    gap.on_a = a.fine_point(Fine([0, difference.fine(height), 0])) + difference.offset;
    gap.on_b = b.point(corners[first]).blend(b.point(corners[next(first)]), share);
    gap.has_points = true;
    Some(Finding::Separation)
}

/// The gap to the segment's end at `height`, if the other end is no nearer along its normal.
#[inline]
fn end(
    difference: &MinkowskiDifference,
    height: i32,
    far: i64,
    gap: &mut Separation,
) -> Option<Finding> {
    let a = &difference.a.placement;
    let end = a.point([0, height, 0]);
    gap.on_a = end + difference.offset;
    point::gap_to_point(difference.b, far, gap)?;
    let rise = 2 * gap.normal.measure(a.origin - end);
    gap.distance += rise.min(0);
    Some(if rise >= -difference.fine(AXIS_ERROR) { Finding::Separation } else { Finding::Nothing })
}

/// Tries the 13 axes that can part a box and a triangle. If none does, the shallowest is the way
/// out. Only one that is the shallowest so far is normalised.
#[inline(never)]
fn cuboid(
    difference: &MinkowskiDifference,
    half_extents: &I3,
    corners: &[I3; 3],
    gap: &mut Separation,
) -> Finding {
    let (a, b) = (&difference.a.placement, difference.b);
    let (seen, half) =
        (seen_from_a(difference, corners), difference.on_lattice(Fine::of(*half_extents)));
    // The depth times the axis's length, which is below 2^62, and whether the way out is against it.
    let depth_along = core::convert::identity(
        #[cfg_attr(not(compact), inline(always))]
        |axis: I3| {
            let (p, q, r) = (dot(seen[0], axis), dot(seen[1], axis), dot(seen[2], axis));
            let (low, high) = (p.min(q).min(r), p.max(q).max(r));
            (dot(half, [axis[0].abs(), axis[1].abs(), axis[2].abs()]) + high.min(-low), high > -low)
        },
    );
    let hint = |axis: I3, is_against: bool| {
        let axis = a.vector(if is_against { exact::neg(axis) } else { axis });
        Finding::Hint(exact::fit(exact::widen(axis)))
    };

    let (mut least, mut normal, mut is_against, mut is_on_face) = (i64::MAX, Dir::Y, false, false);
    for axis in [1, 0, 2] {
        let axis = below(axis, 3);
        let (depth, against) = depth_along(Basis::IDENTITY.rows[axis]);
        if depth < AXIS_ERROR << exact::UNIT_BITS {
            return hint(Basis::IDENTITY.rows[axis], against);
        }
        if (depth >> exact::UNIT_BITS) + AXIS_ERROR < least {
            (least, normal, is_against) =
                (depth >> exact::UNIT_BITS, Dir::trusted(a.axis(axis)), against);
        }
    }
    // The triangle's face wins its ties with the box's, and both win theirs with edges.
    if let Some(front) = b.front() {
        let axis = a.own_vector(front.to_bits());
        let (depth, against) = depth_along(axis);
        if depth < AXIS_ERROR << exact::UNIT_BITS {
            return hint(axis, against);
        }
        if depth >> exact::UNIT_BITS <= least + AXIS_ERROR {
            (least, normal, is_against, is_on_face) =
                (depth >> exact::UNIT_BITS, front, against, true);
        }
    }
    for first in 0..3 {
        let edge = exact::fit(exact::widen(sub(corners[next(first)], corners[first])));
        let [x, y, z] = a.own_vector(b.placement.vector(edge));
        for axis in [[0, -z, y], [z, 0, -x], [-y, x, 0]] {
            let (depth, against) = depth_along(axis);
            let to_beat = mul_long((least - AXIS_ERROR).pow(2), exact::square(axis) as i64);
            if mul_long(depth, depth.abs()) < to_beat
                && let Some(unit) = Dir::from_lattice(axis)
            {
                least = depth_along(unit.to_bits()).0 >> exact::UNIT_BITS;
                if least < AXIS_ERROR {
                    return hint(unit.to_bits(), against);
                }
                (normal, is_against, is_on_face) = (a.dir(unit), against, false);
            }
        }
    }
    difference.measure(if is_against { -normal } else { normal }, gap);
    gap.is_on_face = is_on_face;
    Finding::Separation
}
