//! Closed forms for a point against a core.

use super::{Gap, Piece};
use crate::Dir;
use crate::convex::{Core, Curved};
use crate::math::basis::Basis;
use crate::math::exact::{self, L3, STEP};

/// The signed gap from `piece`'s core to `point`, if that core has a closed form.
#[inline]
pub(super) fn gap_to_point(point: L3, piece: &Piece) -> Option<Gap> {
    let placement = &piece.placement;
    let (normal, on_b) = match &piece.core {
        Core::Point => (
            Dir::from_long(exact::sub_long(point, placement.origin)).unwrap_or(Dir::Y),
            placement.origin,
        ),
        Core::Triangle(_) | Core::Hull(_) => return None,
        core => {
            let own = placement.own_point(point);
            let (normal, surface) = match core {
                Core::Curved(curved) => on_curved(own, curved),
                Core::Segment(half_height) => on_cuboid(own, exact::to_fine([0, *half_height, 0])),
                _ => on_cuboid(own, core.bounds().max.fine()),
            };
            (placement.dir(normal), placement.fine_point(surface))
        }
    };
    Some(Gap {
        distance: normal.measure(exact::sub_long(point, on_b)),
        normal,
        on_a: point,
        on_b,
        marked: false,
    })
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
    } else if exact::along(from(tip), uphill) >= 0 {
        corner(tip)
    } else if exact::along(from(rim), uphill) <= 0 && point[0] > radius {
        corner(rim)
    } else {
        (side, exact::sub_long(point, exact::stretch(side.to_bits(), past_side)))
    }
}
