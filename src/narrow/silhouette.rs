//! The axes on which one edge can meet the edges of a hull, without trying each of those.
//!
//! Seen along the edge, the hull is a convex polygon. The edge's own two faces mark a stretch of its
//! outline, and each side on that stretch gives one axis. The sides are found as Quickhull finds
//! them in the plane, by support points alone, so it takes constant memory.

use super::Piece;
use crate::Dir;
use crate::math::exact::{self, I3, cross, dot};

/// A stretch with more searches than this is quicker done edge by edge.
const MAX_SEARCHES: u32 = 512;

/// Visits each outward normal of `hull` that is across `edge` and one of its own edges, and
/// opposite to a direction between `faces`, which are the unit normals beside `edge`. Points that
/// are `error` apart may be the same. False if it gave up.
pub(super) fn each_axis(
    hull: &Piece,
    edge: I3,
    faces: [I3; 2],
    error: i64,
    visit: &mut dyn FnMut(Dir),
) -> bool {
    let Some(edge) = Dir::from_lattice(edge).map(Dir::to_bits) else { return false };
    let turn = exact::dot_wide(cross(faces[0], faces[1]), edge);
    // Between the two faces of a flat hull, rounding hides which way round the edge's normals run.
    let is_unclear = turn.abs() < 1 << 70 && dot(faces[0], faces[1]) < 0;
    let mut trace = |edge| trace(hull, edge, faces, error, visit);
    ((turn < 0 && !is_unclear) || trace(edge))
        && ((turn >= 0 && !is_unclear) || trace(exact::neg(edge)))
}

/// The same where the normals run counter-clockwise about the unit vector `edge`.
fn trace(hull: &Piece, edge: I3, faces: [I3; 2], error: i64, visit: &mut dyn FnMut(Dir)) -> bool {
    let (mut from, end) = (hull.support(exact::neg(faces[0])), hull.support(exact::neg(faces[1])));
    let mut to = end;
    for _ in 0..MAX_SEARCHES {
        let chord = to - from;
        if let Some(outward) = Dir::from_long(exact::narrow(exact::cross_wide(chord.0, edge))) {
            let width =
                chord.along(exact::to_units(cross(edge, outward.to_bits()), exact::UNIT_BITS));
            // A chord along the edge has no direction across it.
            if width.abs() > error {
                let beyond = hull.support(outward.to_bits());
                if (beyond - from).along(outward.to_bits()) > error {
                    to = beyond;
                    continue;
                }
                visit(outward);
            }
        }
        if to == end {
            return true;
        }
        (from, to) = (to, end);
    }
    false
}
