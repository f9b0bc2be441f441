//! Which edges are *inner*: shared with a neighbour that lies flat or bends towards the viewer.
//!
//! Nothing can touch such an edge without touching a face first, so a contact there takes the
//! face's normal. That is what keeps a sliding body from catching on the seams of a floor.

use super::weld::{NONE, Numbers};
use crate::Vec3;
use crate::math::exact::{self, I3, L3};

/// A triangle is compared with this many earlier ones on the same edge. Past that an inner edge
/// may go unmarked, but a heap of coincident triangles cannot make building quadratic.
const MAX_NEIGHBOURS: usize = 8;

const FRONT: u8 = 1;
const BACK: u8 = 1 << 3;

/// The sides from which the edge `a`-`b` of the triangle `a, b, own` is inner, given the far corner
/// of its neighbour: bit 0 for the front and bit 3 for the back.
#[inline]
pub(crate) fn inner_sides([a, b, own]: [I3; 3], far: I3) -> u8 {
    let edge = exact::sub(b, a);
    let normal = exact::cross(edge, exact::sub(own, a));
    let far_normal = exact::cross(edge, exact::sub(far, a));
    // Bits: each normal is shorter than 2^62.
    let volume = exact::dot_wide(normal, exact::sub(far, a));
    if normal == [0; 3] || far_normal == [0; 3] {
        0
    } else if !is_within_rounding(volume.unsigned_abs(), [normal, far_normal]) {
        if volume > 0 { FRONT } else { BACK }
    } else if exact::dot_long(normal, far_normal) < 0 {
        FRONT | BACK
    } else {
        // The neighbour folds back over the triangle, as the two sides of a sheet do.
        0
    }
}

/// Whether four corners may have been coplanar before each was rounded to the lattice. Moving all
/// by a step changes their volume by up to twice the lengths of the two normals.
fn is_within_rounding(volume: u128, normals: [L3; 2]) -> bool {
    let allowance = |length: fn(L3) -> u128| 2 * (length(normals[0]) + length(normals[1]));
    // Two cheap bounds on the length settle nearly all cases without a root.
    volume <= allowance(|n| n.iter().map(|c| u128::from(c.unsigned_abs())).sum())
        && (volume <= allowance(|n| n.iter().fold(0, |most, c| c.unsigned_abs().max(most)).into())
            || volume <= allowance(|n| (exact::dot_long(n, n) as u128).isqrt()))
}

/// The scratch bytes that [`find_inner`] uses while it runs, besides its result.
pub(super) fn scratch_bytes(vertices: usize, triangles: usize) -> usize {
    8 * vertices + 16 * triangles
}

/// Each triangle's inner edges. `firsts` welds the vertices. The result is taken off `scratch`.
pub(super) fn find_inner<'s>(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    firsts: &Numbers,
    scratch: &mut &'s mut [u8],
) -> &'s [u8] {
    let inner = scratch.split_off_mut(..triangles.len()).unwrap_or_default();
    inner.fill(0);
    // A half-edge is `4 * triangle + corner`. Its corners, from its start round the triangle:
    let corners = |half: u32| {
        let [a, b, c] = triangles[half as usize / 4];
        let (ring, start) = ([a, b, c, a, b, c], half as usize % 4);
        [ring[start], ring[start + 1], ring[start + 2]]
    };
    let ends = |half: u32| (firsts.get(corners(half)[0]), firsts.get(corners(half)[1]));
    let points = |half: u32| corners(half).map(|index| vertices[index as usize].to_bits());

    // List the half-edges at their lesser end.
    let working = &mut &mut **scratch;
    let mut heads = Numbers::take(working, vertices.len());
    let mut links = Numbers::take(working, 4 * triangles.len());
    for (triangle, indices) in (0..).zip(triangles) {
        let [a, b, c] = indices.map(|index| firsts.get(index));
        for (corner, lesser) in (0..).zip([a.min(b), b.min(c), c.min(a)]) {
            links.set(4 * triangle + corner, heads.set(lesser, 4 * triangle + corner));
        }
    }

    // Going down one vertex's list, `latest` holds the last half-edge seen for each other end, and
    // the links that are passed become chains of the half-edges on one edge.
    let mut latest = Numbers::take(working, vertices.len());
    for vertex in 0..vertices.len() as u32 {
        let mut half = heads.get(vertex);
        while half != NONE {
            let (start, end) = ends(half);
            let earlier = latest.set(start.max(end), half);
            let is_twin = earlier != NONE && [(start, end), (end, start)].contains(&ends(earlier));
            let mut twin = if is_twin { earlier } else { NONE };
            let next = links.set(half, twin);
            for _ in 0..MAX_NEIGHBOURS {
                if twin == NONE {
                    break;
                }
                let sides = inner_sides(points(half), points(twin)[2]);
                // Neighbours that wind alike run along their edge in opposite directions.
                let winds_alike = ends(twin).0 == end;
                let twin_sides =
                    if winds_alike { sides } else { (sides << 3 | sides >> 3) & (FRONT | BACK) };
                inner[half as usize / 4] |= sides << (half % 4);
                inner[twin as usize / 4] |= twin_sides << (twin % 4);
                twin = links.get(twin);
            }
            half = next;
        }
    }
    inner
}

#[cfg(test)]
mod tests {
    use std::vec;

    use super::*;
    use crate::shape::mesh::weld::weld;

    const BOTH: u8 = FRONT | BACK;

    /// The flags of a floor triangle that faces up, and of an unwelded neighbour on its first edge.
    fn flags(far: I3, neighbour: [u32; 3]) -> [u8; 2] {
        let (a, b) = ([0, 0, 0], [0, 0, 60_000]);
        let vertices = [a, b, [60_000, 0, 0], a, b, far].map(Vec3::from_bits);
        let mut scratch = &mut vec![0; 400][..];
        let firsts = weld(&vertices, &mut scratch);
        find_inner(&vertices, &[[0, 1, 2], neighbour], &firsts, &mut scratch).try_into().unwrap()
    }

    #[test]
    fn an_edge_is_inner_from_the_side_that_its_neighbour_bends_to() {
        let alike = |height: i32| flags([-60_000, height, 0], [4, 3, 5]);
        assert_eq!([0, 2, -2].map(alike), [[BOTH; 2]; 3], "flat within rounding");
        assert_eq!([9, 60_000].map(alike), [[FRONT; 2]; 2], "a valley");
        assert_eq!([-9, -60_000].map(alike), [[BACK; 2]; 2], "a ridge");
    }

    #[test]
    fn each_triangle_gets_the_bit_of_its_own_edge_and_winding() {
        let valley = [-60_000, 9_000, 0];
        assert_eq!(flags(valley, [5, 4, 3]), [FRONT, FRONT << 1]);
        assert_eq!(flags(valley, [4, 5, 3]), [FRONT, BACK << 2]);
    }

    #[test]
    fn a_fold_or_a_degenerate_triangle_hides_no_edge() {
        assert_eq!(flags([60_000, 0, 0], [4, 3, 5]), [0; 2]);
        assert_eq!(flags([0, 0, 30_000], [4, 3, 5]), [0; 2]);
    }
}
