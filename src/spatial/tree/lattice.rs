//! The 16-bit lattice that `wide`, `compressed`, `boxtree` and heightfields keep their planes on.
//!
//! A box is six *insets*: how many whole cells each face lies inside a wall. Face `2 * axis` is the
//! low one and `2 * axis + 1` the high one. So all six faces obey one rule: a larger inset is a
//! tighter box, and a union is a minimum.
//!
//! Each wall stands 65,535 cells from the *opposite* side of the tree's bounds. That spends the
//! spare range on a margin, in which a probe from just outside the bounds needs no clipping.

use crate::small::{Sure, below};
use crate::volume::Aabb;

pub(crate) type Insets = [u16; 6];

/// Cubic cells, a power of two steps wide. Coordinates of the bounds are under 2^30 in magnitude.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub min: [i32; 3],
    pub max: [i32; 3],
    pub shift: u32,
}

impl Lattice {
    /// The finest one that leaves a margin of an eighth.
    pub fn new(bounds: &Aabb) -> Self {
        let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
        let side = |axis: usize| max[axis].abs_diff(min[axis]);
        let longest = side(0).max(side(1)).max(side(2));
        Self { min, max, shift: 32 - (longest.saturating_add(longest / 8) >> 16).leading_zeros() }
    }

    /// For each axis, what the two insets of a box and its width add up to, modulo 2^16.
    pub fn sums(&self) -> [u16; 3] {
        let sum =
            |axis: usize| !((self.max[axis].abs_diff(self.min[axis]) >> self.shift) + 1) as u16;
        [sum(0), sum(1), sum(2)]
    }

    /// The insets of a box that lies within the bounds.
    pub fn insets(&self, inner: &Aabb) -> Insets {
        let (min, max) = (inner.min.to_bits(), inner.max.to_bits());
        let (x, y, z) = (
            self.pair(0, min[0], max[0]),
            self.pair(1, min[1], max[1]),
            self.pair(2, min[2], max[2]),
        );
        [x[0], x[1], y[0], y[1], z[0], z[1]]
    }

    /// The insets of the bounds themselves.
    pub fn whole(&self) -> Insets {
        let inset = |axis: usize| self.pair(axis, self.min[axis], self.max[axis])[0];
        let (x, y, z) = (inset(0), inset(1), inset(2));
        [x, x, y, y, z, z]
    }

    /// The insets of a low and a high face that lie within the bounds.
    pub fn pair(&self, axis: usize, low: i32, high: i32) -> [u16; 2] {
        let axis = below(axis, 3);
        let inset = |steps: i32| (steps.wrapping_neg() >> self.shift).wrapping_sub(1) as u16;
        [inset(self.max[axis].wrapping_sub(low)), inset(high.wrapping_sub(self.min[axis]))]
    }

    /// A query meets no box whose low face is above its `max`, or whose high face is below its
    /// `min`. These are the steps from each of the two to the far side of the bounds.
    pub fn remainders(&self, axis: usize, min: i64, max: i64) -> [i64; 2] {
        [i64::from(self.max[axis]) - max, min - i64::from(self.min[axis])]
    }
}

/// Half the surface area of a box, in cells: how likely a random ray is to meet it. Below 2^34.
pub(super) fn area(sums: [u16; 3], insets: &[u16]) -> u64 {
    let side = |axis: usize| u64::from(width(sums, insets, axis)) + 1;
    side(0) * (side(1) + side(2)) + side(1) * side(2)
}

/// The cells between a box's faces on one axis.
#[inline(always)]
pub(super) fn width(sums: [u16; 3], insets: &[u16], axis: usize) -> u16 {
    let [low, high] = insets.as_chunks().0.sure(axis).copied().unwrap_or_default();
    sums[below(axis, 3)].wrapping_sub(low).wrapping_sub(high)
}
