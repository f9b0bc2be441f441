//! Closed forms for a point against a core.

use super::{Gap, Piece};
use crate::Dir;
use crate::convex::{Core, Curved};
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, L3, STEP};

/// If one core is a point and the other has a closed form: that point, the other piece, and
/// whether the point is `b`.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn closed_form<'p, 'a>(
    a: &'p Piece<'a>,
    b: &'p Piece<'a>,
) -> Option<(L3, &'p Piece<'a>, bool)> {
    let (point, other, is_flipped) = if a.is_ball() { (a, b, false) } else { (b, a, true) };
    (point.is_ball() && !matches!(other.core, Core::Hull(_))).then_some((
        point.placement.origin,
        other,
        is_flipped,
    ))
}

/// The signed gap from `piece`'s core, which is no hull, to `point`. It may be `None` if it is more than `reach`.
#[inline(never)]
pub(super) fn gap_to_point(point: L3, piece: &Piece, reach: i64) -> Option<Gap> {
    let own = piece.placement.own_point(point);
    let (normal, surface) = match &piece.core {
        Core::Triangle(corners) => on_triangle(own, *corners, reach + 8 * STEP)?,
        Core::Curved(curved) => on_curved(own, curved),
        core => on_cuboid(own, core.bounds().max.fine()),
    };
    Some(placed(point, piece, normal, surface))
}

/// Whether that gap is at most `reach`.
#[inline(never)]
pub(super) fn is_near(point: L3, piece: &Piece, reach: i64) -> bool {
    gap_to_point(point, piece, reach).is_some_and(|gap| gap.distance <= reach)
}

/// The gap from a hull with faces to a point that is in it, if `a` and `b` are those.
pub(super) fn inside_hull(a: &Piece, b: &Piece) -> Option<Gap> {
    let (Core::Point, Core::Hull(hull)) = (&a.core, &b.core) else { return None };
    let own = b.placement.own_point(a.placement.origin);
    let above = |face: u32| {
        let normal = hull.face_normal(face);
        (
            exact::along(
                exact::sub_long(own, hull.vertex(hull.face_vertex(face, 0)).fine()),
                normal.to_bits(),
            ),
            normal,
        )
    };
    let (height, normal) = (0..hull.face_count()).map(above).max_by_key(|&(height, _)| height)?;
    Some(placed(
        a.placement.origin,
        b,
        normal,
        exact::sub_long(own, exact::stretch(normal.to_bits(), height)),
    ))
}

/// From a normal and a point of the surface in the piece's own frame.
#[inline]
fn placed(point: L3, piece: &Piece, normal: Dir, surface: L3) -> Gap {
    let (normal, on_b) = (piece.placement.dir(normal), piece.placement.fine_point(surface));
    Gap {
        distance: normal.measure(exact::sub_long(point, on_b)),
        normal,
        on_a: point,
        on_b,
        marked: false,
    }
}

/// The nearest point of a triangle and the direction from it, unless that is clearly farther than `reach`.
#[cfg_attr(target_os = "none", inline(never))]
fn on_triangle(point: L3, corners: [I3; 3], reach: i64) -> Option<(Dir, L3)> {
    let front =
        exact::cross(exact::sub(corners[1], corners[0]), exact::sub(corners[2], corners[0]));
    let up = exact::fit(front);
    let mut nearest = None;
    for (from, to) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])]
    {
        let (edge, offset) = (exact::sub(to, from), exact::sub_long(point, exact::to_fine(from)));
        // With no area, every edge counts as facing the point.
        if exact::dot_long(exact::cross(edge, up), offset) < 0 {
            continue;
        }
        let (along, length) =
            (exact::dot_wide(offset, edge), i128::from(exact::dot(edge, edge)) << exact::FINE);
        if 0 < along && along < length {
            let surface = exact::blend(
                exact::to_fine(from),
                exact::to_fine(to),
                exact::rough_share(along as u128, length as u128),
            );
            nearest = Some((surface, Some((edge, offset))));
            break;
        }
        let corner = exact::to_fine(if along <= 0 { from } else { to });
        let square = |surface: L3| {
            exact::dot_long(exact::sub_long(point, surface), exact::sub_long(point, surface))
        };
        if nearest.is_none_or(|(other, _)| square(corner) < square(other)) {
            nearest = Some((corner, None));
        }
    }
    let Some((surface, beside)) = nearest else {
        let front = Dir::from_long(front)?;
        let height = front.measure(exact::sub_long(point, exact::to_fine(corners[0])));
        return Some((
            if height < 0 { -front } else { front },
            exact::sub_long(point, exact::stretch(front.to_bits(), height)),
        ));
    };
    let away = exact::sub_long(point, surface);
    if exact::dot_long(away, away) > exact::mul_long(reach, reach) {
        return None;
    }
    // Beside an edge, the rounding of the foot must not tilt the direction along that edge.
    let away = beside.map_or(away, |(edge, offset)| {
        exact::cross(edge, exact::fit(exact::narrow(exact::cross_wide(offset, edge))))
    });
    let across = || {
        corners
            .iter()
            .find_map(|&corner| Dir::from_lattice(exact::sub(corner, corners[0])))
            .map_or(Dir::Y, Dir::perpendicular)
    };
    Some((Dir::from_long(away).or_else(|| Dir::from_long(front)).unwrap_or_else(across), surface))
}

/// The nearest point of a box's surface, and the outward normal there.
#[inline]
fn on_cuboid(point: L3, extents: L3) -> (Dir, L3) {
    let held = |axis: usize| point[axis].min(extents[axis]).max(-extents[axis]);
    let mut surface = [held(0), held(1), held(2)];
    if let Some(normal) = Dir::from_long(exact::sub_long(point, surface)) {
        return (normal, surface);
    }
    // Y comes first, so that a tie leads upward.
    let room = |axis: usize| extents[axis] - point[axis].abs();
    let axis =
        [0, 2].into_iter().fold(1, |best, axis| if room(axis) < room(best) { axis } else { best });
    let normal = Dir::trusted(Basis::IDENTITY.rows[axis]);
    surface[axis] = if point[axis] < 0 { -extents[axis] } else { extents[axis] };
    (if point[axis] < 0 { -normal } else { normal }, surface)
}

/// The same for a cylinder or cone, in the half-plane through its axis and the point.
#[inline(never)]
fn on_curved(point: L3, curved: &Curved) -> (Dir, L3) {
    let radial = Curved::radial(point);
    let flat = [Dir::trusted(radial).measure(point), point[1], 0];
    let (radius, half_height) =
        (i64::from(curved.radius) * STEP, i64::from(curved.half_height) * STEP);
    let (normal, [out, up, _]) = if curved.pointed && curved.half_height > 0 {
        on_cone_profile(flat, radius, half_height, curved.side_normal())
    } else {
        // The depth of the box is never the least.
        on_cuboid(flat, [radius, half_height, i64::MAX / 2])
    };
    let [normal_out, normal_up, _] = exact::widen(normal.to_bits());
    let [x, _, z] = exact::widen(radial);
    let normal = Dir::from_long([x * normal_out, normal_up << exact::UNIT_BITS, z * normal_out])
        .unwrap_or(normal);
    let [x, _, z] = exact::stretch(radial, out);
    (normal, [x, up, z])
}

/// The same for the triangle that is a cone's profile, and a point with `x >= 0`.
fn on_cone_profile(point: L3, radius: i64, half_height: i64, [out, up]: [i32; 2]) -> (Dir, L3) {
    let (rim, tip) = ([radius, -half_height, 0], [0, half_height, 0]);
    let (side, uphill) = (Dir::trusted([out, up, 0]), [-up, out, 0]);
    let from = |corner: L3| exact::sub_long(point, corner);
    let (past_side, past_base) = (side.measure(from(rim)), -half_height - point[1]);
    let corner = |corner: L3| (Dir::from_long(from(corner)).unwrap_or(side), corner);
    if point[0] <= radius && (past_base >= 0 || (past_side <= 0 && past_base >= past_side)) {
        (Dir::NEG_Y, [point[0], -half_height, 0])
    } else if point[1] >= half_height && exact::along(from(tip), uphill) >= 0 {
        corner(tip)
    } else if exact::along(from(rim), uphill) <= 0 && point[0] > radius {
        corner(rim)
    } else {
        (side, exact::sub_long(point, exact::stretch(side.to_bits(), past_side)))
    }
}
