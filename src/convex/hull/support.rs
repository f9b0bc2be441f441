//! The vertex that lies farthest in a direction.
//!
//! A table gives a start for each of 48 sectors of directions, and the search climbs the edges
//! from there. On a convex polytope, with exact products, a vertex with no higher neighbour is
//! the highest. Each move is strictly upward, so the climb ends on any graph.

use super::layout::{HullLayout, SCANNED, coordinates, index};
use crate::math::exact::{self, I3, L3, dot};
use crate::small::Sure;

fn sector([x, y, z]: [i32; 3]) -> usize {
    let (a, b, c) = (x.unsigned_abs(), y.unsigned_abs(), z.unsigned_abs());
    let bit = |is_set: bool, place: u32| usize::from(is_set) << place;
    bit(x < 0, 0) | bit(y < 0, 1) | bit(z < 0, 2) | bit(a < b, 3) | bit(b < c, 4) | bit(c < a, 5)
}

/// A direction in the middle of a sector.
pub(super) fn middle_of(sector: usize) -> [i64; 3] {
    let bit = |place: usize| sector >> place & 1;
    [0, 1, 2].map(|axis| {
        let smaller_axes = (1 - bit(3 + axis)) + bit(3 + (axis + 2) % 3);
        [2, 5, 9][smaller_axes] * [1, -1][bit(axis)]
    })
}

#[inline]
pub(super) fn support(bytes: &[u8], direction: I3) -> u32 {
    // Bits: a vertex is shorter than 2^30 and the direction than 2^32.
    highest(
        bytes,
        direction,
        #[inline(always)]
        |vertex: &I3, direction: &I3| dot(*vertex, *direction),
    )
}

/// The same for a longer direction. Bits: its product with each vertex is below 2^63.
pub(super) fn long_support(bytes: &[u8], [x, y, z]: L3) -> u32 {
    let height =
        move |&[a, b, c]: &I3, _: &I3| x * i64::from(a) + y * i64::from(b) + z * i64::from(c);
    highest(bytes, exact::fit([x, y, z]), height)
}

#[inline(always)]
fn highest(bytes: &[u8], direction: I3, height: impl Fn(&I3, &I3) -> i64) -> u32 {
    let layout = HullLayout::read(bytes);
    match (layout.short_coordinates, layout.index_size()) {
        (true, 1) => search::<6, 1>(bytes, layout, direction, height),
        (false, 1) => search::<12, 1>(bytes, layout, direction, height),
        (true, _) => search::<6, 2>(bytes, layout, direction, height),
        (false, _) => search::<12, 2>(bytes, layout, direction, height),
    }
    .unwrap_or(0)
}

/// For vertices of `POINT` bytes and vertex numbers of `INDEX` bytes.
fn search<const POINT: usize, const INDEX: usize>(
    bytes: &[u8],
    layout: HullLayout,
    direction: I3,
    height: impl Fn(&I3, &I3) -> i64,
) -> Option<u32> {
    let vertices = bytes.get(layout.vertices())?.as_chunks::<POINT>().0;
    let height = |vertex: &[u8; POINT]| height(&coordinates(vertex), &direction);

    if INDEX == 1 && vertices.len() <= SCANNED {
        let mut best = (0, height(vertices.first()?));
        for (number, vertex) in (1..).zip(vertices.tail(1)) {
            let candidate = (number, height(vertex));
            best = if candidate.1 > best.1 { candidate } else { best };
        }
        return Some(best.0);
    }

    let starts = bytes.get(layout.starts())?.as_chunks::<INDEX>().0;
    let fans = bytes.get(layout.fans())?.as_chunks::<2>().0;
    let neighbours = bytes.get(layout.neighbours())?.as_chunks::<INDEX>().0;
    let mut top = index(starts.get(sector(direction))?);
    let mut greatest = height(vertices.get(top)?);
    loop {
        let from = top;
        for neighbour in neighbours.get(index(fans.get(from)?)..index(fans.get(from + 1)?))? {
            let neighbour = index(neighbour);
            let height = height(vertices.get(neighbour)?);
            (top, greatest) = if height > greatest { (neighbour, height) } else { (top, greatest) };
        }
        if top == from {
            return Some(top as u32);
        }
    }
}
