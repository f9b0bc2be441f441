//! Points and displacements with 16 bits below the step.

use core::ops::{Add, AddAssign, Index, IndexMut, Neg, Sub};

use super::exact::{self, FINE, I3, L3};
use super::root;

/// A *fine* point or displacement: in [`STEP`](exact::STEP)ths of a step. Its lengths are fine too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Fine(pub(crate) L3);

impl Fine {
    pub(crate) const ZERO: Self = Self([0; 3]);

    /// A lattice vector.
    pub(crate) const fn of([x, y, z]: I3) -> Self {
        Self([(x as i64) << FINE, (y as i64) << FINE, (z as i64) << FINE])
    }

    /// A unit direction times a fine length.
    pub(crate) const fn stretch(unit: I3, length: i64) -> Self {
        Self(exact::stretch(unit, length))
    }

    /// The nearest lattice vector.
    pub(crate) const fn to_lattice(self) -> I3 {
        [exact::to_steps(self.0[0]), exact::to_steps(self.0[1]), exact::to_steps(self.0[2])]
    }

    /// The length along a unit direction.
    pub(crate) const fn along(self, unit: I3) -> i64 {
        exact::along(self.0, unit)
    }

    /// Exact, in squared fine lengths.
    #[inline(always)]
    pub(crate) const fn dot(self, other: Self) -> i128 {
        exact::dot_long(self.0, other.0)
    }

    #[inline(always)]
    pub(crate) const fn length(self) -> i64 {
        root::long_length(self.0)
    }

    /// At least the length and at most 1.23 times it, with no root taken.
    #[inline(always)]
    pub(crate) fn length_bound(self) -> i64 {
        root::length_bound(self.0)
    }

    /// The point `share / 2^31` of the way to another.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn blend(self, to: Self, share: i64) -> Self {
        self + Self(exact::scale_long((to - self).0, share, 31))
    }
}

impl Add for Fine {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(exact::add_long(self.0, other.0))
    }
}

impl AddAssign for Fine {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Fine {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(exact::sub_long(self.0, other.0))
    }
}

impl Neg for Fine {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(exact::neg_long(self.0))
    }
}

impl Index<usize> for Fine {
    type Output = i64;
    #[inline(always)]
    fn index(&self, axis: usize) -> &i64 {
        &self.0[axis]
    }
}

impl IndexMut<usize> for Fine {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut i64 {
        &mut self.0[axis]
    }
}
