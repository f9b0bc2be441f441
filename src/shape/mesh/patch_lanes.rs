//! The tests of a [`patch`](super::patch) in lanes. Vertices `n` and `n + 4` share a pair of rows.

use bytemuck::cast_ref;

use super::layout::{PATCH_VERTEX_BYTES, Width};
use super::patch::{Patch, RayShear};
use crate::simd::{Bytes, Lanes, Vector};
use crate::spatial::tree::WideBoxes;

// A row is loaded from the start of the eighth vertex, which has up to 12 bytes as the others do.
const _: () = assert!(7 * 12 + size_of::<Bytes>() <= PATCH_VERTEX_BYTES);

/// For each width and first axis, the shuffle that widens a vertex's coordinates to 32 bits. The
/// `turns` say how many axes after the first each of its four words is.
const fn widening(turns: [usize; 4]) -> [[Bytes; 4]; 4] {
    let mut table = [[[0x80; 16]; 4]; 4];
    let mut index = 0;
    while index < 256 {
        let (width, axis, word, byte) = (index / 64 + 1, index / 16 % 4, index / 4 % 4, index % 4);
        if byte < width {
            table[width - 1][axis][index % 16] = ((axis + turns[word]) % 3 * width + byte) as u8;
        }
        index += 1;
    }
    table
}

const IN_ORDER: &[[Bytes; 4]; 4] = &widening([0, 1, 2, 0]);
const ALONG: &[[Bytes; 4]; 4] = &widening([0; 4]);
const ACROSS: &[[Bytes; 4]; 4] = &widening([1, 1, 2, 2]);

#[inline(always)]
fn constant<L: Lanes>(lanes: L, row: &Bytes) -> L::Pair {
    lanes.twice(lanes.row(row))
}

#[inline(always)]
fn splat<L: Lanes>(lanes: L, value: u16) -> L::Pair {
    lanes.twice(lanes.splat_16(value))
}

#[inline(always)]
fn vertex_pair<L: Lanes>(lanes: L, patch: &Patch, number: usize) -> L::Pair {
    let bytes = |number: usize| {
        patch.vertices[number * 3 * patch.width.bytes()..].first_chunk().unwrap_or(&[0; 16])
    };
    lanes.join(lanes.row(bytes(number)), lanes.row(bytes(number + 4)))
}

/// A [`RayShear`] with the plane's two axes in the 64-bit lanes of each row.
pub(super) struct LaneShear<L: Lanes> {
    lanes: L,
    /// The shuffles that fetch a vertex's coordinate on the shear's axis, and on the others.
    along: L::Pair,
    across: L::Pair,
    depth: L::Pair,
    slopes: L::Pair,
    moments: L::Pair,
    room: u32,
}

impl<L: Lanes> LaneShear<L> {
    /// For patches whose coordinates have this `width`.
    #[inline(always)]
    pub fn new(lanes: L, shear: &RayShear, width: Width) -> Self {
        let (axis, [x, y, z], [dx, dy, dz]) = (shear.axis % 4, shear.from, shear.span);
        let from = lanes.twice(lanes.row_32([x, y, z, 0]));
        let span = lanes.twice(lanes.row_32([dx, dy, dz, 0]));
        let (along, across) = (constant(lanes, &ALONG[3][axis]), constant(lanes, &ACROSS[3][axis]));
        let (depth, slopes) = (span.shuffle_8(along), span.shuffle_8(across));
        let side = from.shuffle_8(across).mul_even_i32(depth);
        Self {
            lanes,
            along: constant(lanes, &ALONG[width.bytes() - 1][axis]),
            across: constant(lanes, &ACROSS[width.bytes() - 1][axis]),
            depth,
            slopes,
            moments: side.sub_64(from.shuffle_8(along).mul_even_i32(slopes)),
            room: shear.room,
        }
    }

    /// Where vertices `number` and `number + 4` lie in the plane, in the top bits of 64-bit lanes.
    #[inline(always)]
    fn project(&self, patch: &Patch, number: usize) -> L::Pair {
        let vertices = vertex_pair(self.lanes, patch, number);
        let side = vertices.shuffle_8(self.across).mul_even_i32(self.depth);
        let drift = vertices.shuffle_8(self.along).mul_even_i32(self.slopes);
        side.sub_64(self.moments).sub_64(drift).shl_64(patch.shift(self.room))
    }

    /// [`cull_by_line`](super::patch::cull_by_line).
    #[inline(always)]
    pub fn cull(&self, patch: &Patch, margin: i32) -> u8 {
        const EXCHANGE: &Bytes = &[2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13];
        let Some((factor, term)) = patch.area_error(margin) else { return patch.all() };
        let lanes = self.lanes;
        let front = self.project(patch, 0).odd_32(self.project(patch, 1)).shr_i32(16);
        let back = self.project(patch, 2).odd_32(self.project(patch, 3)).shr_i32(16);
        // Each 32-bit lane holds one vertex as (u, v), and then as (v, -u).
        let places = front.narrow_to_i16(back);
        let second = lanes.twice(lanes.splat_32(-1 << 16));
        let turned = places.shuffle_8(constant(lanes, EXCHANGE)).xor(second).sub_16(second);
        let sizes = lanes.abs_i16(places).dot_i16(splat(lanes, factor));

        let (words, zero) = (lanes.row(patch.corners), lanes.splat_16(0));
        let a = lanes.join(words.interleave_low_16(zero), words.interleave_high_16(zero));
        let (b, c, zero) = (a.shr_u32(3), a.shr_u32(6), lanes.twice(zero));
        let (place_a, turned_c) = (lanes.pick_32(places, a), lanes.pick_32(turned, c));
        let ab = place_a.dot_i16(lanes.pick_32(turned, b));
        let bc = lanes.pick_32(places, b).dot_i16(turned_c);
        let ca = zero.sub_32(place_a.dot_i16(turned_c));
        let error =
            lanes.pick_32(sizes, a).add_32(lanes.pick_32(sizes, b)).add_32(lanes.pick_32(sizes, c));
        let error = error.add_32(lanes.twice(lanes.splat_32(term)));
        let (most, least) = (ab.max_i32(bc).max_i32(ca), ab.min_i32(bc).min_i32(ca));
        let missed = most.greater_i32(error).and(zero.sub_32(error).greater_i32(least));
        patch.all() & !lanes.mask_32(missed)
    }
}

/// The shuffle that fetches the 16-bit lanes which the lowest three bits of these lanes name.
#[inline(always)]
fn fetcher<L: Lanes>(lanes: L, numbers: L::Pair) -> L::Pair {
    numbers.and(splat(lanes, 7)).mul_16(splat(lanes, 0x0202)).or(splat(lanes, 0x0100))
}

/// [`boxes`](super::patch::boxes).
#[inline(always)]
pub(super) fn boxes<L: Lanes>(lanes: L, patch: &Patch, shift: u32, lows: [u16; 3]) -> WideBoxes {
    /// For each axis, the 32-bit lanes that hold its cells of all eight vertices, twice.
    const CELLS: &[[i32; 8]; 2] = &[[0, 1, 4, 5, 0, 1, 4, 5], [2, 3, 6, 7, 2, 3, 6, 7]];
    let widen = constant(lanes, &IN_ORDER[patch.width.bytes() - 1][0]);
    let cells = core::convert::identity(
        #[inline(always)]
        |number: usize| vertex_pair(lanes, patch, number).shuffle_8(widen).shr_u32(shift),
    );
    let (front, back) = (cells(0).narrow_to_u16(cells(1)), cells(2).narrow_to_u16(cells(3)));
    let (even, odd) = (front.interleave_low_16(back), front.interleave_high_16(back));
    let (xy, z) = (even.interleave_low_16(odd), even.interleave_high_16(odd));
    let (first, second) = (lanes.pair(cast_ref(&CELLS[0])), lanes.pair(cast_ref(&CELLS[1])));
    let axes = [lanes.pick_32(xy, first), lanes.pick_32(xy, second), lanes.pick_32(z, first)];

    let words = constant(lanes, patch.corners);
    let (a, b) = (fetcher(lanes, words), fetcher(lanes, words.shr_u16(3)));
    let c = fetcher(lanes, words.shr_u16(6));
    let numbers = constant(lanes, cast_ref(&[1u16, 2, 3, 4, 5, 6, 7, 8]));
    let unused = numbers.greater_i16(splat(lanes, patch.triangles.into()));
    // Complementing the second row turns its greatest cell into its least.
    let flip = lanes.join(lanes.splat_16(0), lanes.splat_16(u16::MAX));
    let mut boxes = [[[0; 16]; 2]; 3];
    for axis in 0..3 {
        let cells = axes[axis].xor(flip);
        let least = cells.shuffle_8(a).min_u16(cells.shuffle_8(b)).min_u16(cells.shuffle_8(c));
        boxes[axis] = lanes.pair_bytes(least.add_16(splat(lanes, lows[axis]).or(flip)).or(unused));
    }
    boxes
}
