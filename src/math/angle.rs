//! Angles as fractions of a turn, and their trigonometry.

use core::fmt;
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use fixed::types::U0F32;

use super::exact::{self, UNIT_BITS, mul_long};
pub use super::scalar::Turns;
use super::scalar::operator;
use crate::{Digest, Digestible, Real, Unit, Wide};

/// Trigonometry works in Q62.
const BITS: u32 = 62;
/// A quarter turn in radians, in Q62.
const HALF_PI: i64 = 0x6487_ED51_10B4_611A;
/// A radian in turns, in Q64.
const RADIAN: i64 = 0x28BE_60DB_9391_054A;

/// A direction of turning as a fraction of a full turn. It wraps, and a quarter turn is exact.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Angle(U0F32);

impl Angle {
    /// No turn.
    pub const ZERO: Self = Self::from_bits(0);
    /// 90 degrees.
    pub const QUARTER: Self = Self::from_bits(1 << 30);
    /// 180 degrees.
    pub const HALF: Self = Self::from_bits(1 << 31);

    /// `bits / 2^32` of a turn.
    pub const fn from_bits(bits: u32) -> Self {
        Self(U0F32::from_bits(bits))
    }

    /// The angle in 2^32nds of a turn.
    pub const fn to_bits(self) -> u32 {
        self.0.to_bits()
    }

    /// `numerator / denominator` of a turn.
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        Turns::ratio(numerator, denominator).wrap()
    }

    /// The angle of so many degrees.
    pub const fn from_degrees(degrees: Real) -> Self {
        Turns::from_degrees(degrees).wrap()
    }

    /// The angle of so many radians.
    pub const fn from_radians(radians: Real) -> Self {
        Turns::from_radians(radians.mul_wide(Real::ONE)).wrap()
    }

    /// The angle in degrees, from -180 to 180.
    pub const fn to_degrees(self) -> Real {
        Real::from_fine(self.signed().to_bits() * 360)
    }

    /// The angle in radians, from -π to π.
    pub const fn to_radians(self) -> Real {
        Real::from_fine(self.signed().to_radians().to_bits())
    }

    /// The shorter way round: from minus half a turn to just under half a turn.
    pub const fn signed(self) -> Turns {
        Turns::from_bits(self.to_bits() as i32 as i64)
    }

    /// The angle a fraction `t` of the shorter way to `other`.
    pub fn lerp(self, other: Self, t: Unit) -> Self {
        self + ((other - self).signed() * t).wrap()
    }

    /// The sine and cosine, each within 0.51 of a [`Unit::STEP`].
    pub const fn sin_cos(self) -> (Unit, Unit) {
        let (sin, cos) = sin_cos((self.to_bits() as u64) << 32);
        (to_unit(sin), to_unit(cos))
    }

    /// The sine.
    pub const fn sin(self) -> Unit {
        self.sin_cos().0
    }

    /// The cosine.
    pub const fn cos(self) -> Unit {
        self.sin_cos().1
    }

    /// The angle from +X to `(x, y)`, within 2^-32 of a turn. Zero for the origin.
    pub const fn atan2(y: Real, x: Real) -> Self {
        Self::atan2_long(y.to_bits() as i64, x.to_bits() as i64)
    }

    pub(crate) const fn atan2_long(y: i64, x: i64) -> Self {
        let (across, up) = (x.unsigned_abs(), y.unsigned_abs());
        let first_quadrant = if up <= across {
            first_octant(up, across)
        } else {
            (1 << 30) - first_octant(across, up)
        };
        let upper = if x < 0 { (1 << 31) - first_quadrant } else { first_quadrant };
        Self::from_bits(if y < 0 { upper.wrapping_neg() } else { upper })
    }
}

impl Turns {
    /// So many degrees, toward zero.
    pub const fn from_degrees(degrees: Real) -> Self {
        Self::from_bits(degrees.fine() / 360)
    }

    /// So many radians, to the nearest.
    pub const fn from_radians(radians: Wide) -> Self {
        Self::from_bits(exact::round_shift_wide(mul_long(radians.to_bits(), RADIAN), 64))
    }

    /// The angle in radians, to the nearest, saturating.
    pub const fn to_radians(self) -> Wide {
        let product = mul_long(self.to_bits(), HALF_PI);
        Wide::from_bits(exact::saturate_wide((product + (1 << 59) + (product >> 127)) >> 60))
    }

    /// The angle without its whole turns.
    pub const fn wrap(self) -> Angle {
        Angle::from_bits(self.to_bits() as u32)
    }
}

const fn times(a: i64, b: i64) -> i64 {
    (mul_long(a, b) >> BITS) as i64
}

const fn to_unit(value: i64) -> Unit {
    Unit::from_bits(exact::round_shift(value, BITS - UNIT_BITS) as i32)
}

/// The sine and cosine in Q62, within 2^-40, of `phase / 2^64` of a turn.
pub(super) const fn sin_cos(phase: u64) -> (i64, i64) {
    const ONE: i64 = 1 << BITS;
    const INVERSE_FACTORIALS: [i64; 14] = {
        let mut table = [ONE; 14];
        let mut n = 2;
        while n < table.len() {
            table[n] = table[n - 1] / n as i64;
            n += 1;
        }
        table
    };
    // Folding into the first eighth of a turn makes every symmetry exact.
    let in_quarter = (phase % (1 << BITS)) as i64;
    let folded = in_quarter > ONE / 2;
    let x = times(if folded { ONE - in_quarter } else { in_quarter }, HALF_PI);
    let square = times(x, x);
    let (mut sin, mut cos) = (INVERSE_FACTORIALS[13], INVERSE_FACTORIALS[12]);
    let mut n = 12;
    while n > 0 {
        n -= 2;
        sin = INVERSE_FACTORIALS[n + 1] - times(sin, square);
        cos = INVERSE_FACTORIALS[n] - times(cos, square);
    }
    let (sin, cos) = if folded { (cos, times(sin, x)) } else { (times(sin, x), cos) };
    match phase >> BITS {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// The arctangent of `rise / run` in 2^32nds of a turn, for `rise <= run`.
const fn first_octant(rise: u64, run: u64) -> u32 {
    let slope = exact::share(rise as u128, run as u128, BITS) as i64;
    // A straight line is within 0.072 radians. Adding the tangent of what is left cubes that error.
    let mut phase = slope / 2;
    let mut round = 0;
    while round < 2 {
        let (sin, cos) = sin_cos(phase as u64);
        let left = (times(slope, cos) - sin) as i128;
        let tangent = match (left << BITS).checked_div((cos + times(slope, sin)) as i128) {
            Some(tangent) => tangent,
            None => 0,
        };
        phase += times(tangent as i64, RADIAN);
        round += 1;
    }
    exact::round_shift(phase, 32) as u32
}

operator!(Angle, Add::add, AddAssign::add_assign, Angle, |a, b| Self::from_bits(
    a.to_bits().wrapping_add(b.to_bits())
));
operator!(Angle, Sub::sub, SubAssign::sub_assign, Angle, |a, b| Self::from_bits(
    a.to_bits().wrapping_sub(b.to_bits())
));
operator!(Angle, Mul::mul, MulAssign::mul_assign, i32, |a, b| Self::from_bits(
    a.to_bits().wrapping_mul(b as u32)
));

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl From<U0F32> for Angle {
    fn from(turn: U0F32) -> Self {
        Self(turn)
    }
}

impl From<Angle> for U0F32 {
    fn from(angle: Angle) -> Self {
        angle.0
    }
}

impl fmt::Debug for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} turn", self.0)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Angle {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{} turn", Turns::from_bits(self.to_bits().into()));
    }
}

impl Digestible for Angle {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.to_bits());
    }
}
