//! The 16-bit lattice that `wide`, `compressed`, `boxtree` and heightfields keep their planes on.
//!
//! A box is six *insets*: how many cells each face lies inside the same face of the whole tree's
//! bounds, rounded down. Face `2 * axis` is the low one and `2 * axis + 1` the high one. So all
//! six faces obey one rule: a larger inset is a tighter box, and a union is a minimum.

use crate::volume::Aabb;

pub(crate) type Insets = [u16; 6];

/// Cubic cells, a power of two steps wide, that span the bounds in under 2^16 cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub min: [i32; 3],
    pub max: [i32; 3],
    pub shift: u32,
}

impl Lattice {
    #[inline]
    pub fn new(bounds: &Aabb) -> Self {
        let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
        let sizes = max[0].abs_diff(min[0]) | max[1].abs_diff(min[1]) | max[2].abs_diff(min[2]);
        Self { min, max, shift: 32 - (sizes >> 16).leading_zeros() }
    }

    /// The whole cells along each axis. Opposite insets never add up to more.
    #[inline]
    pub fn size(&self) -> [u16; 3] {
        [0, 1, 2].map(|axis| self.cells(self.max[axis], self.min[axis]))
    }

    /// The insets of a box that lies within the bounds.
    #[inline]
    pub fn insets(&self, inner: &Aabb) -> Insets {
        let (min, max) = (inner.min.to_bits(), inner.max.to_bits());
        let [x, y, z] =
            [0, 1, 2].map(|a| [self.cells(min[a], self.min[a]), self.cells(self.max[a], max[a])]);
        [x[0], x[1], y[0], y[1], z[0], z[1]]
    }

    /// The whole cells from `low` up to `high`.
    #[inline]
    pub fn cells(&self, high: i32, low: i32) -> u16 {
        (high.wrapping_sub(low) as u32 >> self.shift) as u16
    }

    /// The cells that cover `steps`.
    #[inline]
    pub fn cells_over(&self, steps: i64) -> i64 {
        (steps + (1 << self.shift) - 1) >> self.shift
    }

    /// How many steps a box gets past the low and the high wall of an axis, seen from outside.
    #[inline]
    pub fn depths(&self, axis: usize, min: i64, max: i64) -> [i64; 2] {
        [max - i64::from(self.min[axis]), i64::from(self.max[axis]) - min]
    }
}

/// Half the surface area of a box, in cells: how likely a random ray is to meet it. Below 2^34.
#[inline]
pub(super) fn area(size: [u16; 3], insets: &[u16]) -> u64 {
    let side = |a: usize| {
        u64::from(size[a].wrapping_sub(insets[2 * a]).wrapping_sub(insets[2 * a + 1])) + 1
    };
    side(0) * (side(1) + side(2)) + side(1) * side(2)
}
