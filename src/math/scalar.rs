//! Scalars whose operators saturate and round toward zero, in every build profile.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, Sub, SubAssign};

use fixed::types::{I2F30, I16F16, I32F32};

use super::exact::{self, UNIT_BITS, saturate, saturate_wide};
use crate::{Digest, Digestible};

/// Defines a signed scalar that wraps `$fixed`, whose bits are `$bits` and whose products are `$double`.
macro_rules! scalar {
    ($(#[$doc:meta])* $name:ident($fixed:ty), $bits:ty, $double:ty, $saturate:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name($fixed);

        impl $name {
            /// Zero.
            pub const ZERO: Self = Self::from_bits(0);
            /// One.
            pub const ONE: Self = Self(<$fixed>::ONE);
            /// One half.
            pub const HALF: Self = Self::from_bits(Self::ONE.to_bits() / 2);
            /// The least value above zero.
            pub const STEP: Self = Self::from_bits(1);
            /// The least value.
            pub const MIN: Self = Self(<$fixed>::MIN);
            /// The greatest value.
            pub const MAX: Self = Self(<$fixed>::MAX);

            /// The value that is `bits` times [`STEP`](Self::STEP).
            pub const fn from_bits(bits: $bits) -> Self {
                Self(<$fixed>::from_bits(bits))
            }

            /// The value as a count of [`STEP`](Self::STEP)s.
            pub const fn to_bits(self) -> $bits {
                self.0.to_bits()
            }

            /// A whole number, saturating.
            pub const fn from_int(value: i32) -> Self {
                Self::from_bits($saturate((value as $double) << <$fixed>::FRAC_NBITS))
            }

            /// `numerator / denominator`, toward zero, saturating.
            pub const fn ratio(numerator: i32, denominator: i32) -> Self {
                Self::scaled_quotient(numerator as $double, denominator as $double)
            }



            /// The magnitude, saturating.
            pub const fn abs(self) -> Self {
                Self::from_bits(self.to_bits().saturating_abs())
            }

            /// -1, 0 or 1.
            pub const fn signum(self) -> Self {
                Self::from_int(self.to_bits().signum() as i32)
            }

            /// The value a fraction `t` of the way to `other`, rounded toward `self`.
            pub const fn lerp(self, other: Self, t: Unit) -> Self {
                let span = other.to_bits() as $double - self.to_bits() as $double;
                Self::from_bits($saturate(self.to_bits() as $double + span * t.to_bits() as $double / (1 << UNIT_BITS)))
            }

            /// The quotient of two numbers of one scale.
            const fn scaled_quotient(numerator: $double, denominator: $double) -> Self {
                Self::quotient(numerator << <$fixed>::FRAC_NBITS, denominator)
            }

            /// Division by zero saturates by the numerator's sign, and zero over zero is zero.
            const fn quotient(numerator: $double, denominator: $double) -> Self {
                Self::from_bits($saturate(match numerator.checked_div(denominator) {
                    Some(quotient) => quotient,
                    None => numerator.signum() * <$double>::MAX,
                }))
            }
        }

        impl Neg for $name {
            type Output = Self;
            fn neg(self) -> Self {
                Self::from_bits(self.to_bits().saturating_neg())
            }
        }

        operator!($name, Add::add, AddAssign::add_assign, $name, |a, b| Self::from_bits(a.to_bits().saturating_add(b.to_bits())));
        operator!($name, Sub::sub, SubAssign::sub_assign, $name, |a, b| Self::from_bits(a.to_bits().saturating_sub(b.to_bits())));
        operator!($name, Mul::mul, MulAssign::mul_assign, i32, |a, b| Self::from_bits(a.to_bits().saturating_mul(b.into())));
        operator!($name, Div::div, DivAssign::div_assign, i32, |a, b| Self::quotient(a.to_bits().into(), b.into()));
        operator!($name, Div::div, DivAssign::div_assign, $name, |a, b| {
            Self::scaled_quotient(a.to_bits() as $double, b.to_bits() as $double)
        });
        product!($name, $name, $double, $saturate);

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
                values.fold(Self::ZERO, Add::add)
            }
        }

        impl From<$fixed> for $name {
            fn from(value: $fixed) -> Self {
                Self(value)
            }
        }

        impl From<$name> for $fixed {
            fn from(value: $name) -> Self {
                value.0
            }
        }


        /// The shortest decimal that reads back to the same bits, unless a precision is given.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        /// Six decimal places, toward zero, by integer arithmetic.
        #[cfg(feature = "defmt")]
        impl defmt::Format for $name {
            fn format(&self, f: defmt::Formatter<'_>) {
                let size = u64::from(self.to_bits().unsigned_abs());
                let whole = (size >> <$fixed>::FRAC_NBITS) as u32;
                let millionths = (((size % (1 << <$fixed>::FRAC_NBITS)) * 1_000_000) >> <$fixed>::FRAC_NBITS) as u32;
                if self.to_bits() < 0 {
                    defmt::write!(f, "-{=u32}.{=u32:06}", whole, millionths);
                } else {
                    defmt::write!(f, "{=u32}.{=u32:06}", whole, millionths);
                }
            }
        }

        impl Digestible for $name {
            fn digest_into(&self, digest: &mut Digest) {
                digest.add(&self.to_bits());
            }
        }
    };
}

/// Implements a binary operator and its assigning form.
macro_rules! operator {
    ($name:ty, $op:ident::$method:ident, $assign:ident::$assign_method:ident, $other:ty, |$a:ident, $b:ident| $body:expr) => {
        impl $op<$other> for $name {
            type Output = Self;
            #[inline]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                $body
            }
        }

        impl $assign<$other> for $name {
            #[inline]
            fn $assign_method(&mut self, other: $other) {
                *self = $op::$method(*self, other);
            }
        }
    };
}

/// Implements `$name * $other`, giving `$name`.
macro_rules! product {
    ($name:ty, $other:ty, $double:ty, $saturate:ident) => {
        operator!($name, Mul::mul, MulAssign::mul_assign, $other, |a, b| {
            let product = <$double>::from(a.to_bits()) * <$double>::from(b.to_bits());
            Self::from_bits($saturate(product / <$double>::from(<$other>::ONE.to_bits())))
        });
    };
}

pub(super) use operator;

scalar! {
    /// A position or a length: 16 whole bits and 16 fraction bits. One *step* is 2^-16 units.
    ///
    /// Operators saturate, division by zero too, and round toward zero, so that mirrored inputs
    /// give mirrored results. For products that may pass 32,767 use [`mul_wide`](Self::mul_wide).
    ///
    /// ```
    /// use samehit::{Real, real};
    /// assert_eq!(real!(1.5) * real!(-2), real!(-3));
    /// assert_eq!(real!(200) * real!(200), Real::MAX);
    /// assert_eq!(real!(200).mul_wide(real!(200)).sqrt(), real!(200));
    /// ```
    Real(I16F16), i32, i64, saturate
}

scalar! {
    /// A component of a direction or a fraction of a motion: from -2 to just under 2, with 30 fraction bits.
    Unit(I2F30), i32, i64, saturate
}

scalar! {
    /// The exact product of two [`Real`]s, such as a dot product or a squared length: 32 whole bits
    /// and 32 fraction bits.
    Wide(I32F32), i64, i128, saturate_wide
}

scalar! {
    /// A signed angle that counts whole turns too, for spins and multi-turn joints. One is a full turn.
    Turns(I32F32), i64, i128, saturate_wide
}

product!(Real, Unit, i64, saturate);
product!(Wide, Unit, i128, saturate_wide);
product!(Wide, Real, i128, saturate_wide);
product!(Turns, Unit, i128, saturate_wide);
product!(Turns, Real, i128, saturate_wide);

/// The [`Real`] nearest a decimal literal, made at compile time.
#[macro_export]
macro_rules! real {
    ($value:literal) => {
        const { $crate::Real::lit(::core::stringify!($value)) }
    };
}

impl Real {
    /// The whole part, toward zero.
    pub const fn to_int(self) -> i32 {
        self.to_bits() / Self::ONE.to_bits()
    }

    /// The greatest whole number that is not above the value.
    pub const fn floor(self) -> Self {
        Self(self.0.saturating_floor())
    }

    /// The least whole number that is not below the value, saturating.
    #[inline]
    pub const fn ceil(self) -> Self {
        Self(self.0.saturating_ceil())
    }

    /// The nearest whole number, halves away from zero, saturating.
    #[inline]
    pub const fn round(self) -> Self {
        Self(self.0.saturating_round())
    }

    /// The exact product.
    pub const fn mul_wide(self, other: Self) -> Wide {
        Wide::from_bits(exact::mul(self.to_bits(), other.to_bits()))
    }

    /// The square root, rounded down. Zero for a negative value.
    #[inline]
    pub const fn sqrt(self) -> Self {
        self.mul_wide(Self::ONE).sqrt()
    }

    /// `self / whole` with 30 fraction bits, toward zero, saturating.
    pub const fn fraction_of(self, whole: Self) -> Unit {
        Unit::ratio(self.to_bits(), whole.to_bits())
    }

    /// The value as a fine length.
    pub(crate) const fn fine(self) -> i64 {
        (self.to_bits() as i64) << exact::FINE
    }

    /// The value nearest a fine length.
    pub(crate) const fn from_fine(length: i64) -> Self {
        Self::from_bits(exact::to_steps(length))
    }
}

impl Unit {
    /// The value with 16 fraction bits, toward zero.
    pub const fn to_real(self) -> Real {
        Real::from_bits(self.to_bits() / (1 << 14))
    }
}

impl Wide {
    /// The value with 16 fraction bits, toward zero, saturating.
    pub const fn to_real(self) -> Real {
        Real::from_bits(saturate(self.to_bits() / (1 << 16)))
    }

    /// The square root, rounded down, saturating. Zero for a negative value.
    #[inline]
    pub const fn sqrt(self) -> Real {
        match self.to_bits().checked_isqrt() {
            Some(root) => Real::from_bits(saturate(root)),
            None => Real::ZERO,
        }
    }
}

/// The remainder has the sign of the dividend. By zero it is zero.
impl Rem for Real {
    type Output = Self;
    fn rem(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().checked_rem(other.to_bits()).unwrap_or(0))
    }
}

impl Mul<Real> for Unit {
    type Output = Real;
    fn mul(self, other: Real) -> Real {
        other * self
    }
}

impl From<i16> for Real {
    fn from(value: i16) -> Self {
        Self::from_int(value.into())
    }
}

impl From<Real> for Wide {
    fn from(value: Real) -> Self {
        value.mul_wide(Real::ONE)
    }
}
