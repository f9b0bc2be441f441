//! The ways to make a scalar that can fail.

use core::str::FromStr;

use fixed::types::{I32F32, I48F16};

use super::decimal;
use crate::{Error, Real, Turns, Unit, Wide};

macro_rules! from_decimals {
    ($($name:ident: $bits:ty),+) => {$(
        impl $name {
            /// The value nearest a decimal such as `"-1.25"`, ties to even. For constants.
            ///
            /// # Panics
            /// If the text is no number or out of range; in a constant that stops the build. Use
            /// [`str::parse`] for text that is only known at run time.
            pub const fn lit(decimal: &str) -> Self {
                match Self::read(decimal) {
                    Ok(value) => value,
                    Err(_) => panic!("not a decimal number that fits the type"),
                }
            }

            const fn read(decimal: &str) -> Result<Self, Error> {
                match decimal::read(decimal, Self::ONE.to_bits().ilog2()) {
                    Ok(bits) if bits as $bits as i64 == bits => Ok(Self::from_bits(bits as $bits)),
                    Ok(_) => Err(Error::OutOfRange),
                    Err(error) => Err(error),
                }
            }
        }

        /// Reads a decimal to the nearest value, ties to even.
        impl FromStr for $name {
            type Err = Error;
            fn from_str(decimal: &str) -> Result<Self, Error> {
                Self::read(decimal)
            }
        }
    )+};
}

from_decimals!(Real: i32, Unit: i32, Wide: i64, Turns: i64);

/// Rounds toward zero.
impl TryFrom<I32F32> for Real {
    type Error = Error;
    fn try_from(value: I32F32) -> Result<Self, Error> {
        Self::try_from(I48F16::from_bits(value.to_bits() / (1 << 16)))
    }
}

impl TryFrom<I48F16> for Real {
    type Error = Error;
    fn try_from(value: I48F16) -> Result<Self, Error> {
        i32::try_from(value.to_bits()).map(Self::from_bits).map_err(|_| Error::OutOfRange)
    }
}

impl TryFrom<Real> for Unit {
    type Error = Error;
    fn try_from(value: Real) -> Result<Self, Error> {
        value.to_bits().checked_mul(1 << 14).map(Self::from_bits).ok_or(Error::OutOfRange)
    }
}
