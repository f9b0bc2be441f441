//! Evenly spread values. The library's generator aims at edge cases, which would skew an average,
//! and its feature would pull every shape into the image.

use samehit::{Angle, Digest, Dir, Real, Rotation, Unit, Vec3};

#[derive(Default)]
pub struct Random(Digest);

impl Random {
    fn bits(&mut self) -> u32 {
        self.0.add(&0_u8).finish() as u32
    }

    /// From 0 to 1.
    pub fn fraction(&mut self) -> Unit {
        Unit::from_bits((self.bits() >> 2) as i32)
    }

    /// In the box of these half extents.
    pub fn within(&mut self, half_extents: Vec3) -> Vec3 {
        half_extents.to_array().map(|limit| (-limit).lerp(limit, self.fraction())).into()
    }

    pub fn dir(&mut self) -> Dir {
        self.within(Vec3::splat(Real::ONE)).normalize().unwrap_or(Dir::Y)
    }

    pub fn rotation(&mut self) -> Rotation {
        Rotation::from_axis_angle(self.dir(), Angle::from_bits(self.bits()))
    }
}
