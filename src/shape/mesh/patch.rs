//! Culling a *patch*: up to eight triangles on eight vertices.
//!
//! The scalar forms here are the definitions that those [in lanes](super::patch_lanes) must match.

use super::layout::{PATCH_VERTEX_BYTES, Width};
use crate::math::exact::{self, I3};
use crate::simd::Bytes;
use crate::small::Sure;
use crate::spatial::tree::WideBoxes;

/// Both arrays may run on into other data, which no result depends on.
#[derive(Clone, Copy)]
pub(super) struct Patch<'a> {
    /// For each triangle, the numbers of its three vertices in the lowest nine bits.
    pub corners: &'a Bytes,
    /// For each vertex, three unsigned little-endian coordinates below 2^31.
    pub vertices: &'a [u8; PATCH_VERTEX_BYTES],
    /// Of a coordinate.
    pub width: Width,
    pub triangles: u8,
    /// On no axis do two vertices lie `2^size` apart.
    pub size: u8,
}

impl Patch<'_> {
    pub fn numbers(&self, lane: usize) -> [usize; 3] {
        let word = usize::from(u16::from_le_bytes(self.corners.as_chunks().0[lane % 8]));
        [word & 7, word >> 3 & 7, word >> 6 & 7]
    }

    pub fn vertex(&self, number: usize) -> [u32; 3] {
        let row = self.vertices.tail(number % 8 * (3 * self.width.bytes()));
        self.width.triple(row.first_chunk().unwrap_or(&[0; 12]))
    }

    /// A bit for each triangle.
    pub fn all(&self) -> u8 {
        !(u32::MAX << (self.triangles & 15)) as u8
    }

    /// How far a place in the plane of a [`RayShear`] is shifted up, before its top 16 bits are kept.
    ///
    /// Bits: if the line meets a triangle, each corner lies in the plane at under `2 * 2^size *
    /// span[axis]`, and under 2^62 as a cross product does. So what is kept is at most 2^14 in
    /// magnitude. If the line misses, it may wrap, and then any verdict is safe.
    pub fn shift(&self, room: u32) -> u32 {
        room.saturating_sub(self.size.into())
    }

    /// How an edge's area can err if the line is `margin` steps thick each way: by a factor of the sum
    /// of its coordinates' magnitudes, and by a term. `None` if the patch is too small to cull then.
    ///
    /// Bits: the margin moves a place by under `2 * margin * span[axis]`. It is at most a sixteenth
    /// of the patch, so what is kept still fits, and the factor is at most 1,026.
    #[inline(always)]
    pub fn area_error(&self, margin: i32) -> Option<(u16, i32)> {
        if margin == 0 {
            return Some((1, 0));
        }
        let moved = (i64::from(margin) << 14) >> (self.size & 31);
        (moved <= 1024).then(|| (moved as u16 + 2, 2 * (moved as i32 + 2).pow(2)))
    }
}

/// The shear that takes a ray's endless line to the origin of a plane.
///
/// A point that is `p` from the line lies in the plane at `p[i] * span[axis] -
/// p[axis] * span[i]` for each of the two other axes `i`. That is exact, and zero on the line.
#[derive(Clone, Copy, Debug)]
pub(super) struct RayShear {
    pub from: I3,
    pub span: I3,
    /// The axis along which the line runs most.
    pub axis: usize,
    /// 61 less the bits of `span[axis]`.
    pub room: u32,
}

impl RayShear {
    /// Bits: `span` is shorter than 2^31, and so is the way from `from` to any vertex.
    #[cfg_attr(not(compact), inline(always))]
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
pub(super) fn cull_by_line(patch: &Patch, shear: &RayShear, margin: i32) -> u8 {
    let Some((factor, term)) = patch.area_error(margin) else { return patch.all() };
    let turned = |vector: I3| [0, 1, 2].map(|turn| vector[(shear.axis + turn) % 3]);
    let [depth, slopes @ ..] = turned(shear.span);
    let project = |point: I3| {
        let [along, across @ ..] = turned(point);
        [0, 1].map(|i| exact::mul(across[i], depth).wrapping_sub(exact::mul(along, slopes[i])))
    };
    let (moments, shift) = (project(shear.from), patch.shift(shear.room));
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
        let sum: i32 = [a, b, c].as_flattened().iter().map(|c| i32::from(c.wrapping_abs())).sum();
        let error = sum * i32::from(factor) + term;
        let is_missed =
            areas.iter().any(|&area| area > error) & areas.iter().any(|&area| area < -error);
        met &= !(u8::from(is_missed) << lane);
    }
    met
}

/// The triangles' boxes in cells of `2^shift`, which are under 2^16. For each axis there is a row of
/// `lows[axis]` plus the least cell, and one of 65,534 less the greatest. Other lanes hold 65,535.
pub(super) fn boxes(patch: &Patch, shift: u32, lows: [u16; 3]) -> WideBoxes {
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
