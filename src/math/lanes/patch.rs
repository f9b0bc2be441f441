//! Culling a *patch*: up to eight triangles on eight vertices, in one lane each.
//!
//! The functions here are the definition that the back ends must match.

use super::{Packed, Rows};
use crate::math::exact::{self, I3};

/// The vertices of a patch at the greatest width, and room to load 16 bytes for the last.
pub(crate) const VERTEX_BYTES: usize = 100;

/// The bytes in a stored number, from 1 to 4. Knowing that lets the compiler drop bounds checks.
#[derive(Clone, Copy)]
pub(crate) struct Width(u8);

impl Width {
    #[inline(always)]
    pub fn new(bytes: u8) -> Self {
        Self(bytes.wrapping_sub(1))
    }

    #[inline(always)]
    pub fn bytes(self) -> usize {
        usize::from(self.0 & 3) + 1
    }

    /// The first three numbers of a row.
    #[inline(always)]
    pub fn triple(self, row: &[u8; 12]) -> [u32; 3] {
        let number = |at: usize| {
            let bytes = row[at..].first_chunk().unwrap_or(&[0; 4]);
            u32::from_le_bytes(*bytes) & u32::MAX >> (32 - 8 * self.bytes())
        };
        [number(0), number(self.bytes()), number(2 * self.bytes())]
    }
}

/// Both arrays may run on into other data, which no result depends on.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    /// For each triangle, the numbers of its three vertices in the lowest nine bits.
    pub corners: &'a Packed,
    /// For each vertex, three unsigned little-endian coordinates below 2^31.
    pub vertices: &'a [u8; VERTEX_BYTES],
    /// Of a coordinate.
    pub width: Width,
    pub triangles: u8,
    /// On no axis do two vertices lie `2^size` apart.
    pub size: u8,
}

impl Patch<'_> {
    #[inline(always)]
    pub fn numbers(&self, lane: usize) -> [usize; 3] {
        let word = usize::from(u16::from_le_bytes(self.corners.as_chunks().0[lane % 8]));
        [word & 7, word >> 3 & 7, word >> 6 & 7]
    }

    #[inline(always)]
    pub fn vertex(&self, number: usize) -> [u32; 3] {
        let row = &self.vertices[number % 8 * (3 * self.width.bytes())..];
        self.width.triple(row.first_chunk().unwrap_or(&[0; 12]))
    }

    /// A bit for each triangle.
    #[inline(always)]
    pub fn all(&self) -> u8 {
        !(u32::MAX << (self.triangles & 15)) as u8
    }

    /// How far a place in the plane of a [`Sight`] is shifted up, before its top 16 bits are kept.
    ///
    /// Bits: if the line meets a triangle, each corner lies in the plane at under `2 * 2^size *
    /// span[axis]`, and under 2^62 as a cross product does. So what is kept is at most 2^14 in
    /// magnitude. If the line misses, it may wrap, and then any verdict is safe.
    #[inline(always)]
    pub(super) fn shift(&self, room: u32) -> u32 {
        room.saturating_sub(self.size.into())
    }
}

/// An endless line, as the plane that is seen by looking along it.
///
/// A point that is `p` from the line lies in the plane at `p[i] * span[axis] -
/// p[axis] * span[i]` for each of the two other axes `i`. That is exact, and zero on the line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    pub(super) from: I3,
    pub(super) span: I3,
    /// The axis along which the line runs most.
    pub(super) axis: usize,
    /// 61 less the bits of `span[axis]`.
    pub(super) room: u32,
}

impl Sight {
    /// Bits: `span` is shorter than 2^31, and so is the way from `from` to any vertex.
    #[inline(always)]
    pub fn new(from: I3, span: I3) -> Self {
        let [x, y, z] = [span[0].unsigned_abs(), span[1].unsigned_abs(), span[2].unsigned_abs()];
        let most = x.max(y).max(z);
        let axis = usize::from(x < most) << usize::from(y < most);
        Self { from, span, axis, room: 29 + most.leading_zeros() }
    }
}

/// A bit for each triangle that the line may meet.
///
/// One is left out if the line passes two of its edges on opposite sides. Each coordinate was rounded
/// down by under 1, so an edge's area errs by less than 1 more than the sum of their magnitudes.
#[inline]
pub(super) fn pierce(patch: &Patch, sight: &Sight) -> u8 {
    let turned = |vector: I3| [0, 1, 2].map(|turn| vector[(sight.axis + turn) % 3]);
    let [depth, slopes @ ..] = turned(sight.span);
    let project = |point: I3| {
        let [along, across @ ..] = turned(point);
        [0, 1].map(|i| exact::mul(across[i], depth).wrapping_sub(exact::mul(along, slopes[i])))
    };
    let (moments, shift) = (project(sight.from), patch.shift(sight.room));
    let places: [[i16; 2]; 8] = core::array::from_fn(|number| {
        let place = project(patch.vertex(number).map(u32::cast_signed));
        [0, 1].map(|i| (place[i].wrapping_sub(moments[i]) << shift >> 48) as i16)
    });
    let area = |[u, v]: [i16; 2], [other_u, other_v]: [i16; 2]| {
        (i32::from(u) * i32::from(other_v))
            .wrapping_add(i32::from(v) * i32::from(other_u.wrapping_neg()))
    };
    let mut met = patch.all();
    for lane in 0..usize::from(patch.triangles).min(8) {
        let [a, b, c] = patch.numbers(lane).map(|number| places[number]);
        let areas = [area(a, b), area(b, c), area(a, c).wrapping_neg()];
        let error: i32 = [a, b, c].as_flattened().iter().map(|c| i32::from(c.wrapping_abs())).sum();
        let is_missed =
            areas.iter().any(|&area| area > error) & areas.iter().any(|&area| area < -error);
        met &= !(u8::from(is_missed) << lane);
    }
    met
}

/// The triangles' boxes in cells of `2^shift`, which are under 2^16. For each axis there is a row of
/// `lows[axis]` plus the least cell, and one of 65,534 less the greatest. Other lanes hold 65,535.
#[inline]
pub(super) fn enclose(patch: &Patch, shift: u32, lows: [u16; 3]) -> Rows {
    let cells: [[u16; 3]; 8] =
        core::array::from_fn(|number| patch.vertex(number).map(|steps| (steps >> shift) as u16));
    let mut rows = [[[u8::MAX; 16]; 2]; 3];
    for lane in 0..usize::from(patch.triangles).min(8) {
        let [a, b, c] = patch.numbers(lane).map(|number| cells[number]);
        for axis in 0..3 {
            let low = lows[axis].wrapping_add(a[axis].min(b[axis]).min(c[axis]));
            let high = 0xfffe_u16.wrapping_sub(a[axis].max(b[axis]).max(c[axis]));
            rows[axis][0].as_chunks_mut().0[lane] = low.to_le_bytes();
            rows[axis][1].as_chunks_mut().0[lane] = high.to_le_bytes();
        }
    }
    rows
}
