//! Conversions from and to floats, for authoring and rendering.
//!
//! They use only exactly rounded operations and `libm`, so they too give the same bits everywhere.

use core::f64::consts::TAU;

use crate::{Angle, Dir, Error, Real, Rotation, Turns, Unit, Vec3, Wide};

/// The nearest integer, ties to even.
#[inline]
fn nearest(value: f64) -> Result<i64, Error> {
    // Near this, floats are the integers. So the sum rounds with no call, and no branch on the sign.
    const SHIFT: f64 = (3u64 << 51) as f64;
    const LIMIT: f64 = (1u64 << 63) as f64;
    if value.abs() < SHIFT / 4.0 {
        return Ok((value + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64);
    }
    let rounded = libm::roundeven(value);
    if (-LIMIT..LIMIT).contains(&rounded) { Ok(rounded as i64) } else { Err(Error::OutOfRange) }
}

macro_rules! conversions {
    ($($name:ident),+) => {$(
        impl $name {
            /// The nearest value, ties to even.
            ///
            /// # Errors
            /// [`Error::OutOfRange`] if it is NaN or does not fit.
            #[inline]
            pub fn from_f64(value: f64) -> Result<Self, Error> {
                let bits = nearest(value * Self::ONE.to_bits() as f64)?;
                bits.try_into().map(Self::from_bits).map_err(|_| Error::OutOfRange)
            }

            /// As [`from_f64`](Self::from_f64).
            ///
            /// # Errors
            /// [`Error::OutOfRange`] if it is NaN or does not fit.
            pub fn from_f32(value: f32) -> Result<Self, Error> {
                Self::from_f64(value.into())
            }

            /// The nearest `f64`.
            pub fn to_f64(self) -> f64 {
                self.to_bits() as f64 / Self::ONE.to_bits() as f64
            }

            /// The nearest `f32`.
            pub fn to_f32(self) -> f32 {
                self.to_bits() as f32 / Self::ONE.to_bits() as f32
            }
        }
    )+};
}

conversions!(Real, Unit, Wide, Turns);

impl Angle {
    /// The angle nearest so many radians.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if it is not finite.
    pub fn from_radians_f64(radians: f64) -> Result<Self, Error> {
        Turns::from_f64(libm::fmod(radians / TAU, 1.0)).map(Turns::wrap)
    }

    /// The angle in radians, from -π to π.
    pub fn to_radians_f64(self) -> f64 {
        self.signed().to_f64() * TAU
    }
}

impl Vec3 {
    /// The nearest lattice point, ties to even.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if a component is NaN or does not fit.
    #[inline]
    pub fn from_f64([x, y, z]: [f64; 3]) -> Result<Self, Error> {
        Ok(Self::new(Real::from_f64(x)?, Real::from_f64(y)?, Real::from_f64(z)?))
    }

    /// As [`from_f64`](Self::from_f64).
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if a component is NaN or does not fit.
    pub fn from_f32(components: [f32; 3]) -> Result<Self, Error> {
        Self::from_f64(components.map(f64::from))
    }

    /// The components, exactly.
    #[inline]
    pub fn to_f64(self) -> [f64; 3] {
        self.to_array().map(Real::to_f64)
    }

    /// The nearest `f32` components.
    pub fn to_f32(self) -> [f32; 3] {
        self.to_array().map(Real::to_f32)
    }
}

/// Components of any scale as a unit vector in Q30. Those that already round to one are only rounded.
fn unit_bits<const N: usize>(components: [f64; N]) -> Result<[i32; N], Error> {
    if !components.iter().all(|value| value.is_finite()) {
        return Err(Error::OutOfRange);
    }
    let round = |components: [f64; N]| {
        components.map(|value| Unit::from_f64(value).unwrap_or(Unit::MAX).to_bits())
    };
    let rounded = round(components);
    let square = rounded
        .iter()
        .fold(0u64, |sum, &bits| sum.saturating_add(u64::from(bits.unsigned_abs()).pow(2)));
    let largest = components.iter().fold(0.0, |largest, value| value.abs().max(largest));
    if super::dir::is_unit(square) || largest == 0.0 {
        return Ok(rounded);
    }
    let scaled = components.map(|value| value / largest);
    let length = libm::sqrt(scaled.iter().map(|value| value * value).sum());
    Ok(round(scaled.map(|value| value / length)))
}

impl Dir {
    /// The direction of a vector of any length. What [`to_f64`](Self::to_f64) gave is kept bit for bit.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if a component is not finite, and [`Error::ZeroDirection`].
    pub fn from_f64(components: [f64; 3]) -> Result<Self, Error> {
        Self::from_bits(unit_bits(components)?)
    }

    /// The components, exactly.
    #[inline]
    pub fn to_f64(self) -> [f64; 3] {
        self.to_array().map(Unit::to_f64)
    }

    /// The nearest `f32` components.
    pub fn to_f32(self) -> [f32; 3] {
        self.to_array().map(Unit::to_f32)
    }
}

impl Rotation {
    /// The rotation of the quaternion `x, y, z, w` of any norm. What [`to_f64`](Self::to_f64) gave
    /// is kept bit for bit.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if a component is not finite, and [`Error::ZeroQuaternion`].
    pub fn from_f64(xyzw: [f64; 4]) -> Result<Self, Error> {
        Self::from_bits(unit_bits(xyzw)?)
    }

    /// The quaternion `x, y, z, w`, exactly.
    pub fn to_f64(self) -> [f64; 4] {
        self.to_xyzw().map(Unit::to_f64)
    }

    /// The quaternion `x, y, z, w` in the nearest `f32`s.
    pub fn to_f32(self) -> [f32; 4] {
        self.to_xyzw().map(Unit::to_f32)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_short_way_rounds_as_the_long_way_does() {
        for power in 0..62 {
            for quarters in -9..=9 {
                let tie = (1u64 << power) as f64 + f64::from(quarters) / 4.0;
                for value in
                    [tie, tie.next_up(), tie.next_down()].into_iter().flat_map(|it| [it, -it])
                {
                    assert_eq!(super::nearest(value), Ok(libm::roundeven(value) as i64), "{value}");
                }
            }
        }
    }
}
