//! Numbers and poses. Most lie on a grid of half units, so that shapes touch and distances tie.

use super::choices::{Choices, Generate};
use crate::{Aabb, Angle, Dir, Id, Pose, Real, Rotation, Unit, Vec3};

const AXES: [Dir; 6] = [Dir::Y, Dir::X, Dir::Z, Dir::NEG_Y, Dir::NEG_X, Dir::NEG_Z];

/// What a far value is multiplied by. A far point is then within 4,000 units of the origin.
const FAR: i32 = 500;

impl Choices<'_> {
    fn on_grid(&mut self) -> Real {
        Real::HALF * self.pick(&[0, 0, 0, 0, 0, 2, 2, 2, -2, -2, -2, 1, -1, 3, 4, -4])
    }

    /// Mostly zeros. Otherwise a few steps, or any length within a half unit.
    fn offsets<const N: usize>(&mut self) -> [Real; N] {
        let most = self.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 5, 32_767, 32_767]);
        [(); N].map(|()| {
            let choice = (self.below(65_535) as i32) % (2 * most + 1);
            Real::from_bits(if choice % 2 == 1 { choice / 2 + 1 } else { -choice / 2 })
        })
    }

    /// Within 2.5 units of the origin on each axis, and often on an axis, in a row with others.
    pub(super) fn near(&mut self) -> Vec3 {
        let any @ [x, y, z] = [(); 3].map(|()| self.on_grid());
        let (row, column) = ([x, Real::ZERO, Real::ZERO], [Real::ZERO, y, Real::ZERO]);
        let point = self.pick(&[any, any, any, [x, Real::ZERO, z], row, row, column, column]);
        Vec3::from(point) + Vec3::from(self.offsets())
    }

    /// Half extents and radii, from zero to 2.5 units.
    pub(super) fn sizes<const N: usize>(&mut self) -> [Real; N] {
        let quarters =
            [(); N].map(|()| self.pick(&[2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 4, 4, 4, 1, 8, 0]));
        let offsets = self.offsets::<N>();
        core::array::from_fn(|at| (Real::ratio(quarters[at], 4) + offsets[at]).abs())
    }
}

impl Generate for Real {
    fn generate(choices: &mut Choices) -> Self {
        let near = choices.on_grid() + choices.offsets::<1>()[0];
        match choices.below(32) {
            0..29 => near,
            29 | 30 => near * FAR,
            _ if near < Self::ZERO => Self::MIN,
            _ => Self::MAX,
        }
    }
}

/// A fraction from zero to one.
impl Generate for Unit {
    fn generate(choices: &mut Choices) -> Self {
        let (kind, any) = (choices.below(8), choices.below((1 << 30) + 1) as i32);
        Self::from_bits([0, 1 << 30, 1 << 29, 1, (1 << 30) - 1, any, any, any][kind as usize])
    }
}

impl Generate for Angle {
    fn generate(choices: &mut Choices) -> Self {
        let eighths = choices.pick(&[0, 2, 4, 6, 2, 6, 1, 3]);
        let shift = choices.pick(&[31, 31, 31, 31, 31, 19, 0, 0]);
        Self::from_bits(eighths << 29) + Self::from_bits(choices.below(1 << 31) >> shift)
    }
}

impl Generate for Vec3 {
    fn generate(choices: &mut Choices) -> Self {
        choices.near() * if choices.one_in(32) { FAR } else { 1 }
    }
}

impl Generate for Dir {
    fn generate(choices: &mut Choices) -> Self {
        let (axis, is_slanted, slanted) = (choices.pick(&AXES), choices.one_in(3), choices.near());
        slanted.normalize().filter(|_| is_slanted).unwrap_or(axis)
    }
}

impl Generate for Rotation {
    fn generate(choices: &mut Choices) -> Self {
        let is_turned = choices.one_in(2);
        let turned = Self::from_axis_angle(choices.any(), choices.any());
        if is_turned { turned } else { Self::IDENTITY }
    }
}

impl Generate for Pose {
    fn generate(choices: &mut Choices) -> Self {
        Self::new(choices.any(), choices.any())
    }
}

impl Generate for Aabb {
    fn generate(choices: &mut Choices) -> Self {
        Self::around(choices.any(), choices.sizes().into())
    }
}

/// One of few, so that changes meet the same collider.
impl Generate for Id {
    fn generate(choices: &mut Choices) -> Self {
        Self(choices.below(8))
    }
}
