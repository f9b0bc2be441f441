//! The discrete oriented polytope with 18 faces: a box with its twelve edges cut off.

use super::{Aabb, Cloud, Slab, SweptBox, Volume, Window};
use crate::cooked;
use crate::math::exact::I3;
use crate::small::below;

const NORMALS: [I3; 9] = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [1, 1, 0],
    [1, -1, 0],
    [1, 0, 1],
    [1, 0, -1],
    [0, 1, 1],
    [0, 1, -1],
];

/// The least and greatest height along each normal. Two coordinates under 2^30 add up in an `i32`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dop([[i32; 2]; 9]);

impl Dop {
    fn slab(&self, index: usize) -> Slab {
        let index = below(index, NORMALS.len());
        let [low, high] = self.0[index].map(i64::from);
        Slab { normal: NORMALS[index], low, high }
    }
}

impl Volume for Dop {
    const BYTES: usize = 72;

    fn fit(cloud: Cloud) -> Self {
        let mut slabs = NORMALS.map(|normal| Slab::fit(normal, &|_| {}));
        cloud(&mut |point| slabs.iter_mut().for_each(|slab| slab.include(point)));
        Self(slabs.map(|slab| [slab.low as i32, slab.high as i32]))
    }

    fn read(bytes: &[u8]) -> Self {
        Self(core::array::from_fn(|i| [0, 4].map(|end| cooked::i32_at(bytes, 8 * i + end))))
    }

    fn write(&self, bytes: &mut [u8]) {
        cooked::write_i32s(bytes, 0, self.0.as_flattened());
    }

    fn approach(&self, swept: &SweptBox) -> Option<i64> {
        let window = (0..9).try_fold(Window::ALL, |window, i| swept.clip(window, &self.slab(i)))?;
        Some(swept.progress_at(window))
    }

    fn least_gap_squared(&self, query: &Aabb) -> u64 {
        let gap = |index: usize| self.slab(index).gap_squared(query);
        // Gaps add up along normals at right angles: the three axes, or two diagonals and an axis.
        let frames = [[0, 1, 2], [3, 4, 2], [5, 6, 1], [7, 8, 0]];
        let sum = |frame: [usize; 3]| frame.map(gap).into_iter().fold(0, u64::saturating_add);
        frames.map(sum).into_iter().fold(0, u64::max)
    }
}
