//! Unit vectors.

use core::fmt;
use core::ops::{Mul, Neg};

use super::Fine;
use super::exact::{self, I3, L3, UNIT_BITS, saturate};
use super::root::{self, Root};
use super::vector::write_list;
use crate::small::HAS_NARROW_WORDS;
use crate::{Angle, Digest, Digestible, Error, Real, Unit, Vec3};

const ONE: i32 = 1 << UNIT_BITS;

/// A direction: a vector of three [`Unit`]s whose length is within 2^-28 of one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dir(I3);

impl Dir {
    /// Along +X.
    pub const X: Self = Self([ONE, 0, 0]);
    /// Along +Y.
    pub const Y: Self = Self([0, ONE, 0]);
    /// Along +Z.
    pub const Z: Self = Self([0, 0, ONE]);
    /// Along -X.
    pub const NEG_X: Self = Self([-ONE, 0, 0]);
    /// Along -Y.
    pub const NEG_Y: Self = Self([0, -ONE, 0]);
    /// Along -Z.
    pub const NEG_Z: Self = Self([0, 0, -ONE]);

    /// The direction of `vector`.
    ///
    /// # Errors
    /// [`Error::ZeroDirection`] for the zero vector.
    pub const fn new(vector: Vec3) -> Result<Self, Error> {
        Self::from_bits(vector.to_bits())
    }

    /// The direction of three integers of any scale. What [`to_bits`](Self::to_bits) gave is kept bit for bit.
    ///
    /// # Errors
    /// [`Error::ZeroDirection`] for three zeros.
    pub const fn from_bits(bits: [i32; 3]) -> Result<Self, Error> {
        if is_unit(exact::square(bits)) {
            return Ok(Self(bits));
        }
        match Self::from_lattice(bits) {
            Some(direction) => Ok(direction),
            None => Err(Error::ZeroDirection),
        }
    }

    /// The direction of `a × b`, from the exact product. `None` when they are parallel.
    pub const fn normal(a: Vec3, b: Vec3) -> Option<Self> {
        Self::from_long(exact::cross(a.to_bits(), b.to_bits()))
    }

    /// The components times 2^30.
    pub const fn to_bits(self) -> [i32; 3] {
        self.0
    }

    /// The components in order.
    pub const fn to_array(self) -> [Unit; 3] {
        [self.x(), self.y(), self.z()]
    }

    /// The first component.
    pub const fn x(self) -> Unit {
        Unit::from_bits(self.0[0])
    }

    /// The second component.
    pub const fn y(self) -> Unit {
        Unit::from_bits(self.0[1])
    }

    /// The third component.
    pub const fn z(self) -> Unit {
        Unit::from_bits(self.0[2])
    }

    /// The cosine of the angle to `other`, toward zero.
    pub const fn dot(self, other: Self) -> Unit {
        Unit::from_bits(exact::shorten(exact::dot(self.0, other.0), UNIT_BITS) as i32)
    }

    /// The direction of the cross product. `None` when the two are parallel.
    pub const fn cross(self, other: Self) -> Option<Self> {
        Self::from_long(exact::cross(self.0, other.0))
    }

    /// The angle to `other`, from zero to half a turn.
    pub const fn angle_to(self, other: Self) -> Angle {
        Angle::atan2_long(
            root::long_length(exact::cross(self.0, other.0)),
            exact::dot(self.0, other.0),
        )
    }

    /// Some direction at a right angle to this one.
    pub const fn perpendicular(self) -> Self {
        let [x, y, z] = self.0;
        let across = if x.abs() > y.abs() { [-z, 0, x] } else { [0, z, -y] };
        match Self::from_lattice(across) {
            Some(direction) => direction,
            None => Self::X,
        }
    }

    /// A fine vector's length along this direction. It allows for the direction being a hair off
    /// unit length, which would cost 2 steps across the world.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) const fn measure(self, vector: Fine) -> i64 {
        let length = vector.along(self.0);
        let excess = (exact::square(self.0) as i64 - (1 << 60)) >> 2;
        length - (exact::mul((length >> 20) as i32, excess as i32) >> 39)
    }

    /// Whether the direction is exactly along an axis.
    pub(crate) const fn is_axis(self) -> bool {
        (self.0[0] != 0) as u8 + (self.0[1] != 0) as u8 + (self.0[2] != 0) as u8 == 1
    }

    /// Components that are known to be of unit length.
    pub(crate) const fn trusted(bits: I3) -> Self {
        Self(bits)
    }

    /// A vector over its own length.
    pub(crate) const fn over([x, y, z]: I3, length: Root) -> Self {
        Self([length.unit(x), length.unit(y), length.unit(z)])
    }

    /// The direction of a fine vector that is about `steps` long, which is 1 to 2^31. It takes no
    /// root if that is nearly exact.
    pub(crate) fn of_length(Fine([x, y, z]): Fine, steps: i32) -> Option<Self> {
        let steps = steps.max(1);
        let reciprocal = if HAS_NARROW_WORDS {
            exact::share(1, steps as u128, 62) as i64
        } else {
            (1 << 62) / i64::from(steps)
        };
        let unit = |fine: i64| exact::scale(fine, reciprocal, 62 + exact::FINE - UNIT_BITS) as i32;
        let scaled = [unit(x), unit(y), unit(z)];
        if is_unit(exact::square(scaled)) { Some(Self(scaled)) } else { Self::from_long([x, y, z]) }
    }

    /// The lattice vector nearest `length` along this direction.
    pub(crate) const fn times(self, length: Real) -> Vec3 {
        let ([x, y, z], length) = (self.0, length.to_bits());
        Vec3::from_bits(exact::to_units(
            [exact::mul(x, length), exact::mul(y, length), exact::mul(z, length)],
            UNIT_BITS,
        ))
    }

    #[cfg_attr(not(compact), inline(always))]
    pub(crate) const fn from_lattice(vector: I3) -> Option<Self> {
        match Root::of(exact::square(vector)) {
            Some(length) => Some(Self::over(vector, length)),
            None => None,
        }
    }

    #[inline(always)]
    pub(crate) const fn from_fine(vector: Fine) -> Option<Self> {
        Self::from_long(vector.0)
    }

    #[cfg_attr(not(compact), inline(always))]
    pub(crate) const fn from_long(vector: L3) -> Option<Self> {
        let down = exact::bit_length(vector).saturating_sub(31);
        let [x, y, z] = vector;
        Self::from_lattice([
            exact::shorten_to_word(x, down),
            exact::shorten_to_word(y, down),
            exact::shorten_to_word(z, down),
        ])
    }
}

/// Whether a squared length in Q60 is within 2^-28 of one.
pub(super) const fn is_unit(square: u64) -> bool {
    square.abs_diff(1 << 60) <= 1 << 32
}

impl Neg for Dir {
    type Output = Self;
    fn neg(self) -> Self {
        Self(exact::neg(self.0))
    }
}

impl Mul<Real> for Dir {
    type Output = Vec3;
    fn mul(self, length: Real) -> Vec3 {
        Vec3::new(length * self.x(), length * self.y(), length * self.z())
    }
}

impl fmt::Display for Dir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(&self.to_array(), f)
    }
}

impl fmt::Debug for Dir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Dir {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.to_array().format(f);
    }
}

impl Digestible for Dir {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.0);
    }
}

impl Vec3 {
    /// The direction, unless the vector is zero.
    pub const fn normalize(self) -> Option<Dir> {
        Dir::from_lattice(self.to_bits())
    }

    /// The signed length along `direction`, toward zero.
    pub const fn along(self, direction: Dir) -> Real {
        Real::from_bits(saturate(exact::shorten(
            exact::dot(self.to_bits(), direction.to_bits()),
            UNIT_BITS,
        )))
    }

    /// The part that lies along `direction`.
    pub const fn project_onto(self, direction: Dir) -> Self {
        let length = exact::dot(self.to_bits(), direction.to_bits());
        Self::shortened(
            exact::scale_long(exact::widen(direction.to_bits()), length, UNIT_BITS + exact::FINE),
            UNIT_BITS - exact::FINE,
        )
    }

    /// The part that lies in the plane with this normal: what is left to slide along a wall.
    pub fn reject_from(self, normal: Dir) -> Self {
        self - self.project_onto(normal)
    }

    /// The mirror image in the plane with this normal: a bounce.
    pub fn reflect(self, normal: Dir) -> Self {
        let part = self.project_onto(normal);
        self - part - part
    }
}
