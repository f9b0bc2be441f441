//! Rotations as quaternions.

use core::fmt;
use core::ops::{Mul, MulAssign};

use super::angle::sin_cos;
use super::dir::is_unit;
use super::exact::{self, UNIT_BITS, mul, round_shift};
use super::root::{self, Root};
use super::scalar::operator;
use super::vector::write_list;
use crate::{Angle, Digest, Digestible, Dir, Error, Unit};

/// A rotation: a quaternion `q` of four [`Unit`]s that stands for `q / |q|`.
///
/// The 24 rotations that take axes to axes are exact, and so are their products. `a * b` turns by
/// `b` first. `q` and `-q` turn alike but are not equal.
///
/// ```
/// use samehit::{Angle, Dir, Rotation, vec3};
/// let left = Rotation::from_axis_angle(Dir::Y, Angle::QUARTER);
/// assert_eq!(left * vec3!(0, 0, -15000), vec3!(-15000, 0, 0));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rotation([i32; 4]);

impl Rotation {
    /// No rotation.
    pub const IDENTITY: Self = Self([0, 0, 0, 1 << UNIT_BITS]);

    /// The rotation of the quaternion `x, y, z, w`, in integers of any scale. One whose squared
    /// norm in Q2.30 is within 2^-28 of one is kept bit for bit; any other is normalised.
    ///
    /// # Errors
    /// [`Error::ZeroQuaternion`] for four zeros.
    pub const fn from_bits([x, y, z, w]: [i32; 4]) -> Result<Self, Error> {
        match exact::square([x, y, z]).checked_add(mul(w, w) as u64) {
            Some(0) => Err(Error::ZeroQuaternion),
            Some(square) if is_unit(square) => Ok(Self([x, y, z, w])),
            _ => Ok(Self::from_long([x as i64, y as i64, z as i64, w as i64])),
        }
    }

    /// [`from_bits`](Self::from_bits) for four [`Unit`]s.
    ///
    /// # Errors
    /// [`Error::ZeroQuaternion`] for four zeros.
    pub const fn from_xyzw([x, y, z, w]: [Unit; 4]) -> Result<Self, Error> {
        Self::from_bits([x.to_bits(), y.to_bits(), z.to_bits(), w.to_bits()])
    }

    /// The right-handed rotation by `angle` about `axis`.
    pub const fn from_axis_angle(axis: Dir, angle: Angle) -> Self {
        let (sin, cos) = sin_cos((angle.signed().to_bits() << 31) as u64);
        let [x, y, z] = exact::scale_long(exact::widen(axis.to_bits()), sin, 32);
        Self::from_q60([x, y, z, cos >> 2])
    }

    /// The shortest rotation that takes `from` to `to`.
    pub const fn between(from: Dir, to: Dir) -> Self {
        let axis = match from.cross(to) {
            Some(axis) => axis,
            None => from.perpendicular(),
        };
        Self::from_axis_angle(axis, from.angle_to(to))
    }

    /// The rotation that takes -Z to `forward`, and +Y as near to `up` as that allows. When the two
    /// are parallel it picks some roll.
    pub const fn look_at(forward: Dir, up: Dir) -> Self {
        let right = match forward.cross(up) {
            Some(right) => right,
            None => forward.perpendicular(),
        };
        let top = match right.cross(forward) {
            Some(top) => top,
            None => up,
        };
        let [xx, xy, xz] = exact::widen(right.to_bits());
        let [yx, yy, yz] = exact::widen(top.to_bits());
        let [zx, zy, zz] = exact::widen(exact::neg(forward.to_bits()));
        // Each row is the quaternion times four times one of its components. Take one that is far from zero.
        let one = 1 << UNIT_BITS;
        Self::from_long(match (zz >= 0, xx + yy >= 0, xx >= yy) {
            (true, true, _) => [yz - zy, zx - xz, xy - yx, one + xx + yy + zz],
            (true, false, _) => [zx + xz, yz + zy, one - xx - yy + zz, xy - yx],
            (false, _, true) => [one + xx - yy - zz, xy + yx, zx + xz, yz - zy],
            (false, _, false) => [xy + yx, one - xx + yy - zz, yz + zy, zx - xz],
        })
    }

    /// The quaternion `x, y, z, w` times 2^30.
    pub const fn to_bits(self) -> [i32; 4] {
        self.0
    }

    /// The quaternion `x, y, z, w`.
    pub fn to_xyzw(self) -> [Unit; 4] {
        self.0.map(Unit::from_bits)
    }

    /// An axis, and the angle about it from zero to half a turn.
    pub const fn to_axis_angle(self) -> (Dir, Angle) {
        let [x, y, z, w] = self.0;
        let vector = if w < 0 { [-x, -y, -z] } else { [x, y, z] };
        let Some(axis) = Dir::from_lattice(vector) else {
            return (Dir::Y, Angle::ZERO);
        };
        // The double-angle formulas keep the bit that doubling the half angle would lose.
        let sin = exact::scale(root::fine_length(vector), w.abs() as i64, exact::FINE - 1);
        (axis, Angle::atan2_long(sin, mul(w, w) - exact::dot(vector, vector)))
    }

    /// The rotation that undoes this one.
    pub const fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// The rotation a fraction `t` of the shorter way to `other`, at constant speed.
    pub fn slerp(self, other: Self, t: Unit) -> Self {
        if t == Unit::ONE {
            return other;
        }
        let (axis, angle) = (other * self.inverse()).to_axis_angle();
        let turned = crate::Turns::from_bits(angle.to_bits().into()) * t;
        Self::from_axis_angle(axis, turned.wrap()) * self
    }

    /// Whether this is no rotation at all.
    pub(crate) const fn is_identity(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    /// Normalises a quaternion of any scale. Zero becomes the identity.
    pub(crate) const fn from_long([x, y, z, w]: [i64; 4]) -> Self {
        let all = x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs() | w.unsigned_abs();
        let down = 33u32.saturating_sub(all.leading_zeros());
        let vector = [
            exact::shorten_to_word(x, down),
            exact::shorten_to_word(y, down),
            exact::shorten_to_word(z, down),
        ];
        let w = exact::shorten_to_word(w, down);
        match Root::of(exact::square(vector) + mul(w, w) as u64) {
            Some(norm) => Self([
                norm.unit(vector[0]),
                norm.unit(vector[1]),
                norm.unit(vector[2]),
                norm.unit(w),
            ]),
            None => Self::IDENTITY,
        }
    }

    /// Rounds a nearly unit quaternion in Q60, and normalises it only if its norm has drifted.
    const fn from_q60(long: [i64; 4]) -> Self {
        let [x, y, z, w] = long;
        let vector = [
            round_shift(x, UNIT_BITS) as i32,
            round_shift(y, UNIT_BITS) as i32,
            round_shift(z, UNIT_BITS) as i32,
        ];
        let w = round_shift(w, UNIT_BITS) as i32;
        if is_unit(exact::square(vector) + mul(w, w) as u64) {
            Self([vector[0], vector[1], vector[2], w])
        } else {
            Self::from_long(long)
        }
    }
}

operator!(Rotation, Mul::mul, MulAssign::mul_assign, Rotation, |a, b| {
    let ([ax, ay, az, aw], [bx, by, bz, bw]) = (a.0, b.0);
    Self::from_q60([
        mul(aw, bx) + mul(ax, bw) + mul(ay, bz) - mul(az, by),
        mul(aw, by) + mul(ay, bw) + mul(az, bx) - mul(ax, bz),
        mul(aw, bz) + mul(az, bw) + mul(ax, by) - mul(ay, bx),
        mul(aw, bw) - mul(ax, bx) - mul(ay, by) - mul(az, bz),
    ])
});

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl fmt::Debug for Rotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(&self.to_xyzw(), f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Rotation {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.to_xyzw().format(f);
    }
}

impl Digestible for Rotation {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.0);
    }
}
