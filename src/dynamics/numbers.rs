//! The solver's arithmetic.
//!
//! Products round to the nearest, so that no push has a bias. Sums wrap: the limits on speed and
//! impulse keep them far from that, and a forged state then gives nonsense but no panic.

use core::array::from_fn;
use core::ops::{Add, AddAssign, Neg, Sub};

use crate::math::basis::Basis;
use crate::math::{exact, root};
use crate::{Dir, Rotation, Vec3, Wide};

/// The fraction bits of a speed, an impulse and a constraint's coefficients. A speed is below 2^10
/// and an impulse below 2^11, so their products with a coefficient below 2^4 fit 64 bits.
pub(super) const SPEED_BITS: u32 = 24;
pub(super) const SPEED_ONE: i64 = 1 << SPEED_BITS;
/// No component of a body's motion passes this within a tick.
pub(super) const TOP_SPEED: i64 = 1024 << SPEED_BITS;
/// The fraction bits of a fine length, a spin in radians, a mass and an inertia.
pub(super) const FINE_BITS: u32 = 32;
pub(super) const FINE_ONE: i64 = 1 << FINE_BITS;
/// The fraction bits of a [`Real`](crate::Real) and of a [`Unit`](crate::Unit).
pub(super) const REAL_BITS: u32 = 16;
pub(super) const UNIT_BITS: u32 = exact::UNIT_BITS;

pub(super) use exact::scale as product;

/// `value / 2^shift`, to the nearest.
#[inline(always)]
pub(super) const fn rounded(value: i64, shift: u32) -> i64 {
    value.wrapping_add(1 << (shift - 1)) >> shift
}

/// The product of two numbers with [`SPEED_BITS`], where it is below 2^15.
#[inline(always)]
pub(super) const fn short_product(a: i64, b: i64) -> i64 {
    rounded(a.wrapping_mul(b), SPEED_BITS)
}

/// `a * 2^shift / b` toward zero, saturating. Zero if `b` is.
pub(super) fn quotient(a: i64, b: i64, shift: u32) -> i64 {
    exact::saturate_wide((i128::from(a) << shift).checked_div(b.into()).unwrap_or(0))
}

/// The root of `a * b`, to the scale of the two.
pub(super) fn geometric_mean(a: i64, b: i64) -> i64 {
    root::wide_root(exact::mul_long(a.max(0), b.max(0)) as u128)
}

/// Three numbers with the same fraction bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Triple(pub(super) [i64; 3]);

impl Triple {
    pub(super) const ZERO: Self = Self([0; 3]);

    #[inline(always)]
    pub(super) const fn widen(bits: [i32; 3]) -> Self {
        Self(exact::widen(bits))
    }

    /// A vector with `bits` fraction bits, at least 16.
    #[inline(always)]
    pub(super) fn of(vector: Vec3, bits: u32) -> Self {
        Self::widen(vector.to_bits()).up(bits - REAL_BITS)
    }

    /// A direction with [`UNIT_BITS`].
    #[inline(always)]
    pub(super) const fn unit(direction: Dir) -> Self {
        Self::widen(direction.to_bits())
    }

    /// The nearest vector to one with `bits` fraction bits, more than 16.
    pub(super) fn to_vec3(self, bits: u32) -> Vec3 {
        Vec3::from_bits(self.down(bits - REAL_BITS).narrow())
    }

    #[inline(always)]
    pub(super) fn narrow(self) -> [i32; 3] {
        let [x, y, z] = self.0;
        [exact::saturate(x), exact::saturate(y), exact::saturate(z)]
    }

    #[inline(always)]
    pub(super) fn map(self, change: impl Fn(i64) -> i64) -> Self {
        Self([change(self.0[0]), change(self.0[1]), change(self.0[2])])
    }

    #[inline(always)]
    pub(super) fn up(self, shift: u32) -> Self {
        self.map(|it| it << shift)
    }

    #[inline(always)]
    pub(super) fn down(self, shift: u32) -> Self {
        self.map(|it| rounded(it, shift))
    }

    #[inline(always)]
    pub(super) fn times(self, factor: i64) -> Self {
        self.map(|it| it.wrapping_mul(factor))
    }

    /// Toward zero. The divisor is positive.
    pub(super) fn over(self, divisor: i64) -> Self {
        self.map(|it| it / divisor.max(1))
    }

    /// Times `factor / 2^shift`.
    #[inline(always)]
    pub(super) fn scaled(self, factor: i64, shift: u32) -> Self {
        self.map(|it| product(it, factor, shift))
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self, shift: u32) -> i64 {
        let term = |axis: usize| exact::mul_long(self.0[axis], other.0[axis]);
        rounded_wide(term(0).wrapping_add(term(1)).wrapping_add(term(2)), shift)
    }

    /// The dot product, unshifted, where that fits 64 bits.
    #[inline(always)]
    pub(super) fn short_dot(self, other: [i32; 3]) -> i64 {
        let term = |axis: usize| self.0[axis].wrapping_mul(other[axis].into());
        term(0).wrapping_add(term(1)).wrapping_add(term(2))
    }

    #[inline(always)]
    pub(super) fn cross(self, other: Self, shift: u32) -> Self {
        let term = |i: usize, j: usize| exact::mul_long(self.0[i], other.0[j]);
        let part = |i, j| rounded_wide(term(i, j).wrapping_sub(term(j, i)), shift);
        Self([part(1, 2), part(2, 0), part(0, 1)])
    }

    pub(super) fn length(self) -> i64 {
        root::long_length(self.clamped(1 << 61).0)
    }

    /// At least the length and at most 1.23 times it, with no root taken.
    pub(super) fn length_bound(self) -> i64 {
        root::length_bound(self.clamped(1 << 60).0)
    }

    pub(super) fn is_within(self, length: i64) -> bool {
        self.length_bound() <= length || self.length() <= length
    }

    /// With each component within `limit` of zero.
    #[inline(always)]
    pub(super) fn clamped(self, limit: i64) -> Self {
        self.map(|it| exact::within(it, -limit, limit))
    }

    /// Shortened to `length` if it is longer.
    pub(super) fn shortened(self, length: i64) -> Self {
        if self.is_within(length) {
            return self;
        }
        self.clamped(1 << 61).scaled(quotient(length, self.length(), FINE_BITS), FINE_BITS)
    }

    /// Without the components whose bits are set in `axes`.
    #[inline(always)]
    pub(super) fn without(self, axes: u8) -> Self {
        if axes == 0 {
            return self;
        }
        Self(from_fn(|axis| if axes >> axis & 1 == 0 { self.0[axis] } else { 0 }))
    }

    pub(super) fn turned(self, basis: &Basis) -> Self {
        if self == Self::ZERO {
            return self;
        }
        Self(basis.rows.map(|row| self.dot(Self::widen(row), UNIT_BITS)))
    }
}

#[inline(always)]
const fn rounded_wide(value: i128, shift: u32) -> i64 {
    (value.wrapping_add(1 << (shift - 1)) >> shift) as i64
}

impl Add for Triple {
    type Output = Self;
    #[inline(always)]
    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0].wrapping_add(x), self.0[1].wrapping_add(y), self.0[2].wrapping_add(z)])
    }
}

impl AddAssign for Triple {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Triple {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.map(i64::wrapping_neg)
    }
}

impl Sub for Triple {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// The rotation with this vector of twice the tangent of half its angle, in fine radians.
pub(super) fn cayley(Triple([x, y, z]): Triple) -> Rotation {
    Rotation::from_long([x, y, z, 2 * FINE_ONE])
}

/// The rotation by a vector of fine radians.
pub(super) fn rotation_by(turn: Triple) -> Rotation {
    if turn.length_bound() <= FINE_ONE / 2 {
        return cayley(turn.scaled(tangent_ratio(turn), FINE_BITS));
    }
    let angle = crate::Turns::from_radians(Wide::from_bits(turn.length())).wrap();
    Dir::from_long(turn.clamped(1 << 61).0)
        .map_or(Rotation::IDENTITY, |axis| Rotation::from_axis_angle(axis, angle))
}

/// `tan(a / 2) / (a / 2)` for a turn whose angle `a` is at most half a radian, within 2^-16.
pub(super) fn tangent_ratio(turn: Triple) -> i64 {
    let square = exact::within(turn.dot(turn, FINE_BITS), 0, FINE_ONE);
    FINE_ONE + square / 12 + product(square, square, FINE_BITS) / 120
}

/// The vector of twice the sine of half a rotation's angle, in fine radians.
pub(super) fn small_turn(rotation: Rotation) -> Triple {
    let [x, y, z, w] = rotation.to_bits();
    Triple::widen([x, y, z]).times(if w < 0 { -8 } else { 8 })
}

/// A force, torque or impulse. Those on the heaviest and lightest bodies do not fit a [`Vec3`], which
/// converts into one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct WideVec3(pub [Wide; 3]);

impl From<Vec3> for WideVec3 {
    fn from(vector: Vec3) -> Self {
        Self(vector.to_array().map(Wide::from))
    }
}

impl From<WideVec3> for Triple {
    fn from(vector: WideVec3) -> Self {
        Self(vector.0.map(Wide::to_bits))
    }
}
