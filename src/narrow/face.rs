//! The flat part of a core that looks most nearly in a direction, as a small polygon.

use heapless::Vec;

use super::Piece;
use crate::Hull;
use crate::convex::{Core, Curved};
use crate::math::Fine;
use crate::math::exact::{self, I3, dot};
use crate::small::per_axis;

/// A larger face is stood in for by this many of its corners, and a disc by an octagon.
pub(super) const MAX_CORNERS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) point: Fine,
    /// The same for this point of the shape wherever the shape is.
    pub(super) feature: u32,
}

/// A point, a segment or a convex polygon, in order.
pub(super) type Face = Vec<Corner, MAX_CORNERS, u8>;

/// Fills an empty `face`.
pub(super) fn face_toward(piece: &Piece, direction: I3, face: &mut Face) {
    let placement = &piece.placement;
    let direction = placement.own_vector(direction);

    let mut push = |point: Fine, feature: u32| _ = face.push(Corner { point, feature });
    let mut corner = |point: I3, feature: u32| push(placement.point(point), feature);
    match &piece.core {
        Core::Point => corner([0; 3], 0),
        Core::Segment(half_height) => {
            corner([0, -half_height, 0], 0);
            corner([0, *half_height, 0], 1);
        }
        Core::Triangle(points) => {
            points.iter().zip(0..).for_each(|(&point, feature)| corner(point, feature))
        }
        Core::Cuboid(half_extents) => {
            let [x, y, z] = direction.map(i32::abs);
            let axis = if z > x.max(y) { 2 } else { usize::from(x <= y) };
            for (first, second) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                // Bit `i` of a corner's name is set when it is on the negative side of axis `i`.
                let feature = u32::from(direction[axis] < 0) << axis
                    | first << (exact::next(axis))
                    | second << (exact::next(exact::next(axis)));
                corner(
                    per_axis(|i| {
                        if feature & (1 << i) == 0 { half_extents[i] } else { -half_extents[i] }
                    }),
                    feature,
                );
            }
        }
        Core::Hull(hull) if hull.scale().is_some() => hull_face(hull, direction, |vertex| {
            push(placement.fine_point(hull.fine_vertex(vertex)), vertex)
        }),
        Core::Hull(hull) => {
            hull_face(hull, direction, |vertex| corner(hull.vertex(vertex).to_bits(), vertex))
        }
        Core::Curved(curved) => curved_face(curved, direction, |point, feature| {
            push(placement.fine_point(point), feature)
        }),
    }
}

fn hull_face(hull: &Hull, direction: I3, mut vertex: impl FnMut(u32)) {
    let face = match hull.scale() {
        Some(scale) => hull.scaled_face_toward(scale, exact::fit(exact::widen(direction))),
        None => (0..hull.face_count())
            .max_by_key(|&face| dot(hull.face_normal(face).to_bits(), direction)),
    };
    let Some(face) = face else {
        return (0..hull.vertex_count().min(2)).for_each(vertex);
    };
    let len = u64::from(hull.face_len(face));
    let kept = len.min(MAX_CORNERS as u64);
    (0..kept).for_each(|index| vertex(hull.face_vertex(face, (index * len / kept) as u32)));
}

fn curved_face(curved: &Curved, direction: I3, mut corner: impl FnMut(Fine, u32)) {
    const ONE: i32 = 1 << exact::UNIT_BITS;
    const DIAGONAL: i32 = (1u64 << 59).isqrt() as i32;
    const COSINES: [i32; 8] = [ONE, DIAGONAL, 0, -DIAGONAL, -ONE, -DIAGONAL, 0, DIAGONAL];
    let radial = Curved::radial(Fine(exact::widen(direction)));
    let [out, up] = curved.side_normal();
    let toward_side = (dot(direction, radial) >> exact::UNIT_BITS) * i64::from(out)
        + exact::mul(direction[1], up);
    let top = direction[1] > 0;
    if (top && curved.pointed) || toward_side >= exact::mul(direction[1].abs(), ONE) {
        corner(curved.rim(radial, false), 16);
        corner(curved.rim(radial, true), 17);
    } else {
        for (index, feature) in (0..8).zip(8 * u32::from(top)..) {
            corner(curved.rim([COSINES[index], 0, COSINES[(index + 6) % 8]], top), feature);
        }
    }
}
