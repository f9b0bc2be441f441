//! Fractions of a motion, fine enough for the longest one.

use super::Fine;
use super::exact::{self, I3, L3, UNIT_BITS};
use crate::Unit;
use crate::small::HAS_NARROW_WORDS;

/// A fraction from zero to one with 40 bits: 1/512 of a step along a ray across the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Time(pub(crate) i64);

impl Time {
    pub(crate) const BITS: u32 = 40;
    pub(crate) const START: Self = Self(0);
    pub(crate) const END: Self = Self(1 << Self::BITS);

    /// `part / whole`, rounded down and held between the start and the end. `whole` is not negative.
    pub(crate) const fn of(part: i128, whole: i128) -> Self {
        if part <= 0 {
            Self::START
        } else if part >= whole {
            Self::END
        } else {
            Self(exact::share(part as u128, whole as u128, Self::BITS) as i64)
        }
    }

    /// This fraction of a length, to the nearest.
    pub(crate) const fn length(self, whole: i64) -> i64 {
        exact::scale(whole, self.0, Self::BITS)
    }

    /// This fraction of a vector, to the nearest.
    pub(crate) const fn vector(self, whole: Fine) -> Fine {
        Fine(self.steps(whole.0))
    }

    /// The same for a lattice vector. The time is not negative.
    #[inline]
    pub(crate) const fn along(self, [x, y, z]: I3) -> Fine {
        if !HAS_NARROW_WORDS {
            return self.vector(Fine::of([x, y, z]));
        }
        Fine([self.of_steps(x), self.of_steps(y), self.of_steps(z)])
    }

    const fn of_steps(self, steps: i32) -> i64 {
        const LOW_BITS: u32 = Time::BITS - exact::FINE;
        let (high, low) = ((self.0 >> LOW_BITS) as i32, self.0 as i32 & ((1 << LOW_BITS) - 1));
        exact::mul(steps, high) + exact::round_shift(exact::mul(steps, low), LOW_BITS)
    }

    /// The same for a vector in any unit.
    pub(crate) const fn steps(self, whole: L3) -> L3 {
        exact::scale_long(whole, self.0, Self::BITS)
    }

    /// What is left until the end.
    pub(crate) const fn rest(self) -> Self {
        Self(Self::END.0 - self.0)
    }

    pub(crate) const fn to_unit(self) -> Unit {
        Unit::from_bits(exact::round_shift(self.0, Self::BITS - UNIT_BITS) as i32)
    }
}
