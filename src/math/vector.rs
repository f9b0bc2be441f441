//! Points and displacements on the lattice of steps.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::Fine;
use super::exact::{self, I3, L3, saturate};
use super::scalar::operator;
use super::{WORLD_RADIUS, digest_fields, root};
use crate::{Real, Unit, Wide};

/// A point or a displacement. Its operators saturate and round toward zero, as [`Real`]'s do.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Vec3 {
    /// The first component.
    pub x: Real,
    /// The second component.
    pub y: Real,
    /// The third component.
    pub z: Real,
}

/// The [`Vec3`] nearest three decimal literals, made at compile time.
#[macro_export]
macro_rules! vec3 {
    ($x:literal, $y:literal, $z:literal $(,)?) => {
        $crate::Vec3::new($crate::real!($x), $crate::real!($y), $crate::real!($z))
    };
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::splat(Real::ZERO);
    /// One unit along X.
    pub const X: Self = Self::from_ints(1, 0, 0);
    /// One unit along Y.
    pub const Y: Self = Self::from_ints(0, 1, 0);
    /// One unit along Z.
    pub const Z: Self = Self::from_ints(0, 0, 1);

    /// The vector with these components.
    pub const fn new(x: Real, y: Real, z: Real) -> Self {
        Self { x, y, z }
    }

    /// The vector with `value` for every component.
    pub const fn splat(value: Real) -> Self {
        Self::new(value, value, value)
    }

    /// The vector of so many whole units, saturating.
    pub const fn from_ints(x: i32, y: i32, z: i32) -> Self {
        Self::new(Real::from_int(x), Real::from_int(y), Real::from_int(z))
    }

    /// The vector of so many steps.
    pub const fn from_bits([x, y, z]: [i32; 3]) -> Self {
        Self::new(Real::from_bits(x), Real::from_bits(y), Real::from_bits(z))
    }

    /// The components in steps.
    pub const fn to_bits(self) -> [i32; 3] {
        [self.x.to_bits(), self.y.to_bits(), self.z.to_bits()]
    }

    /// The components in order.
    pub const fn to_array(self) -> [Real; 3] {
        [self.x, self.y, self.z]
    }

    /// Whether the point lies within [`WORLD_RADIUS`] of the origin.
    pub const fn is_in_world(self) -> bool {
        self.is_within(WORLD_RADIUS.to_bits() as i64)
    }

    /// The dot product. Exact for differences of points in the world; saturating beyond.
    pub const fn dot(self, other: Self) -> Wide {
        Wide::from_bits(exact::saturate_wide(exact::dot_wide(
            exact::widen(self.to_bits()),
            other.to_bits(),
        )))
    }

    /// The cross product, rounded to steps. For its direction use [`Dir::normal`](crate::Dir::normal), which rounds nothing first.
    pub const fn cross(self, other: Self) -> Self {
        Self::shortened(exact::cross(self.to_bits(), other.to_bits()), exact::FINE)
    }

    /// The squared length.
    #[inline]
    pub const fn length_squared(self) -> Wide {
        self.dot(self)
    }

    /// The length, rounded down, saturating.
    #[inline]
    pub const fn length(self) -> Real {
        self.length_squared().sqrt()
    }

    /// The distance to `other`, rounded down.
    #[inline]
    pub fn distance(self, other: Self) -> Real {
        (other - self).length()
    }

    /// The vector itself, or a shorter one in its direction if it is longer than `limit`.
    pub fn clamp_length(self, limit: Real) -> Self {
        let limit = limit.max(Real::ZERO);
        if self.is_within(limit.to_bits().into()) {
            return self;
        }
        // Each component over the root of its square's share, rounded down: never longer than `limit`.
        let (whole, wanted) = (exact::square(self.to_bits()), limit.mul_wide(limit).to_bits());
        Self::from_bits(self.to_bits().map(|value| {
            let square =
                exact::mul_long(exact::mul(value, value), wanted) / i128::from(whole.max(1));
            (square as u64).isqrt() as i32 * value.signum()
        }))
    }

    /// The point a fraction `t` of the way to `other`, rounded toward `self`.
    pub fn lerp(self, other: Self, t: Unit) -> Self {
        self.zip(other, |a, b| a.lerp(b, t))
    }

    /// The lesser of each component.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, Ord::min)
    }

    /// The greater of each component.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, Ord::max)
    }

    /// Each component held between those of `low` and `high`. Where they cross, `high` wins.
    #[inline]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    /// The magnitude of each component.
    pub const fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// Whether the length is at most `steps`, exactly.
    pub(crate) const fn is_within(self, steps: i64) -> bool {
        steps >= 0 && exact::square(self.to_bits()) <= (steps as u64).saturating_mul(steps as u64)
    }

    /// The length in steps, rounded up.
    pub(crate) const fn reach(self) -> u32 {
        root::length_above(self.to_bits())
    }

    /// The vector as a fine one.
    pub(crate) const fn fine(self) -> Fine {
        Fine::of(self.to_bits())
    }

    /// The lattice vector nearest a fine one.
    pub(crate) const fn from_fine(vector: Fine) -> Self {
        Self::from_bits(vector.to_lattice())
    }

    /// The steps from `origin` to here. Both lie in the world.
    pub(crate) const fn steps_from(self, origin: Self) -> I3 {
        exact::sub(self.to_bits(), origin.to_bits())
    }

    pub(super) const fn shortened([x, y, z]: L3, shift: u32) -> Self {
        Self::from_bits([
            saturate(exact::shorten(x, shift)),
            saturate(exact::shorten(y, shift)),
            saturate(exact::shorten(z, shift)),
        ])
    }

    fn map(self, change: impl Fn(Real) -> Real) -> Self {
        Self::new(change(self.x), change(self.y), change(self.z))
    }

    fn zip(self, other: Self, join: impl Fn(Real, Real) -> Real) -> Self {
        Self::new(join(self.x, other.x), join(self.y, other.y), join(self.z, other.z))
    }
}

operator!(Vec3, Add::add, AddAssign::add_assign, Vec3, |a, b| a.zip(b, Add::add));
operator!(Vec3, Sub::sub, SubAssign::sub_assign, Vec3, |a, b| a.zip(b, Sub::sub));
operator!(Vec3, Mul::mul, MulAssign::mul_assign, Real, |a, b| a.map(|value| value * b));
operator!(Vec3, Mul::mul, MulAssign::mul_assign, Unit, |a, b| a.map(|value| value * b));
operator!(Vec3, Mul::mul, MulAssign::mul_assign, i32, |a, b| a.map(|value| value * b));
operator!(Vec3, Div::div, DivAssign::div_assign, Real, |a, b| a.map(|value| value / b));
operator!(Vec3, Div::div, DivAssign::div_assign, i32, |a, b| a.map(|value| value / b));

impl Neg for Vec3 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl Sum for Vec3 {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::ZERO, Add::add)
    }
}

impl From<[Real; 3]> for Vec3 {
    fn from([x, y, z]: [Real; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for [Real; 3] {
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

impl fmt::Display for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(&self.to_array(), f)
    }
}

impl fmt::Debug for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Writes `[a, b, c]` on one line, each value with the formatter's precision.
pub(super) fn write_list(values: &[impl fmt::Display], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (index, value) in values.iter().enumerate() {
        f.write_str(if index == 0 { "[" } else { ", " })?;
        value.fmt(f)?;
    }
    f.write_str("]")
}

digest_fields!(Vec3: x, y, z);
