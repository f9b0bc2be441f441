//! Culling a *patch*: up to eight triangles on eight vertices, in one lane each.
//!
//! The functions here are the definition that the back ends must match.

use super::Packed;
use crate::math::exact::I3;

/// The vertices of a patch at the greatest width, and room to load 16 bytes for the last.
pub(crate) const VERTEX_BYTES: usize = 100;

/// Both arrays may run on into other data, which no result depends on.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    /// For each triangle, the numbers of its three vertices in the lowest nine bits.
    pub corners: &'a Packed,
    /// For each vertex, three unsigned little-endian coordinates below 2^31.
    pub vertices: &'a [u8; VERTEX_BYTES],
    /// The bytes in a coordinate, less one. Only two bits count.
    pub extra: u8,
    pub triangles: u8,
    /// On no axis do two vertices lie `2^size` apart.
    pub size: u8,
}

impl Patch<'_> {
    #[inline(always)]
    pub fn width(&self) -> usize {
        usize::from(self.extra & 3) + 1
    }

    #[inline(always)]
    pub fn numbers(&self, lane: usize) -> [usize; 3] {
        let word = usize::from(u16::from_le_bytes(self.corners.as_chunks().0[lane % 8]));
        [word & 7, word >> 3 & 7, word >> 6 & 7]
    }

    #[inline(always)]
    pub fn vertex(&self, number: usize) -> [u32; 3] {
        let (start, width) = (number % 8 * 3 * self.width(), self.width());
        let coordinate = |at: usize| {
            let bytes = self.vertices[at..].first_chunk().unwrap_or(&[0; 4]);
            u32::from_le_bytes(*bytes) & u32::MAX >> (32 - 8 * width)
        };
        [coordinate(start), coordinate(start + width), coordinate(start + 2 * width)]
    }

    /// A bit for each triangle.
    #[inline(always)]
    pub fn all(&self) -> u8 {
        !(u32::MAX << (self.triangles & 15)) as u8
    }
}

/// An endless line, as the plane that is seen by looking along it.
///
/// A point `p` lies there at `p[i] * depth - p[axis] * slopes[i] - moments[i]`, for each of the two
/// other axes `i`. That is exact, and zero on the line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    /// The axis along which the line runs most.
    pub axis: usize,
    pub depth: i64,
    pub slopes: [i64; 2],
    pub moments: [i64; 2],
    /// 61 less the bits of `depth`.
    room: u32,
}

impl Sight {
    /// The line from a point by a span that is shorter than 2^31.
    #[inline(always)]
    pub fn new([x, y, z]: [i64; 3], span: I3) -> Self {
        let [dx, dy, dz] = span.map(i64::from);
        let most = dx.abs().max(dy.abs()).max(dz.abs());
        let axis = usize::from(dx.abs() < most) << usize::from(dy.abs() < most);
        // Reading at an offset turns the axes with no branch.
        let (from, span) = ([x, y, z, x, y], [dx, dy, dz, dx, dy]);
        let moment = |other: usize| {
            from[other].wrapping_mul(span[axis]).wrapping_sub(from[axis].wrapping_mul(span[other]))
        };
        Self {
            axis,
            depth: span[axis],
            slopes: [span[axis + 1], span[axis + 2]],
            moments: [moment(axis + 1), moment(axis + 2)],
            room: most.leading_zeros() - 3,
        }
    }

    /// How far a place in the plane is shifted up, before its top 16 bits are kept.
    ///
    /// Bits: if the line meets a triangle, each corner lies in the plane at under `2 * 2^size *
    /// depth`, and under 2^62 as a cross product does. So what is kept is at most 2^14 in magnitude.
    /// If the line misses, it may wrap, and then any verdict is safe.
    #[inline(always)]
    pub fn shift(&self, patch: &Patch) -> u32 {
        self.room.saturating_sub(patch.size.into())
    }
}

/// A bit for each triangle that the line may meet.
///
/// One is left out if the line passes two of its edges on opposite sides. Each coordinate was rounded
/// down by under 1, so an edge's area errs by less than 1 more than the sum of their magnitudes.
#[inline]
pub(super) fn pierce(patch: &Patch, sight: &Sight) -> u8 {
    let mut places = [[0i16; 2]; 8];
    for (number, place) in places.iter_mut().enumerate() {
        let vertex = patch.vertex(number);
        let along = |turn: usize| i64::from(vertex[(sight.axis + turn) % 3].cast_signed());
        *place = [0, 1].map(|i| {
            let exact = (along(i + 1) * sight.depth).wrapping_sub(along(0) * sight.slopes[i]);
            (exact.wrapping_sub(sight.moments[i]) << sight.shift(patch) >> 48) as i16
        });
    }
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
pub(super) fn enclose(patch: &Patch, shift: u32, lows: [u16; 3]) -> [Packed; 6] {
    let cells: [[u16; 3]; 8] =
        core::array::from_fn(|number| patch.vertex(number).map(|steps| (steps >> shift) as u16));
    let mut rows = [[u8::MAX; 16]; 6];
    for lane in 0..usize::from(patch.triangles).min(8) {
        let [a, b, c] = patch.numbers(lane).map(|number| cells[number]);
        for axis in 0..3 {
            let low = lows[axis].wrapping_add(a[axis].min(b[axis]).min(c[axis]));
            let high = 0xfffe_u16.wrapping_sub(a[axis].max(b[axis]).max(c[axis]));
            rows[2 * axis].as_chunks_mut().0[lane] = low.to_le_bytes();
            rows[2 * axis + 1].as_chunks_mut().0[lane] = high.to_le_bytes();
        }
    }
    rows
}
