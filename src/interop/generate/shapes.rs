//! Shapes, and the queries that are made of them.

use alloc::vec::Vec;

use super::choices::{Choices, Generate};
use crate::{
    Body, Capsule, CompoundBuilder, Cone, Cuboid, Cylinder, Edit, Error, Flight,
    HeightfieldBuilder, HullBuilder, MeshBuilder, Placed, Plane, Points, Pose, Ray, Real, Shape,
    SharedShape, Sphere, Sweep, Terrain, TerrainBuilder, Triangle, Turns, Vec3, VoxelsBuilder,
    real,
};

/// The cells along a side of voxels and of a heightfield.
const SIDE: u32 = 4;
const HEIGHTS: [Real; 4] = [Real::ZERO, real!(0.5), real!(-0.5), real!(1)];

/// Each shape here reaches less than 16 units, from within 4,000 of the origin.
fn valid<T>(value: Result<T, Error>) -> T {
    value.expect("a generated value is far inside every limit")
}

impl Choices<'_> {
    fn rounding(&mut self) -> Real {
        if self.one_in(8) { real!(0.25) } else { Real::ZERO }
    }

    /// A kind whose feature is off gives a ball.
    fn convex(&mut self) -> Shape<'static> {
        let (sizes @ [first, second, _], rounding) = (self.sizes(), self.rounding());
        let ball = valid(Sphere::new(first)).into();
        let shape = match self.below(9) {
            0 | 1 => Ok(ball),
            2..=4 => valid(Cuboid::new(sizes.into())).rounded(rounding).map(Shape::from),
            5 => Capsule::new(first, second).map(Shape::from),
            6 => Cylinder::new(first, second).and_then(|it| it.rounded(rounding)).map(Shape::from),
            7 => Cone::new(first, second).and_then(|it| it.rounded(rounding)).map(Shape::from),
            _ => Ok(self.any::<Triangle>().into()),
        };
        shape.unwrap_or(ball)
    }

    fn cell(&mut self) -> [i32; 3] {
        [(); 3].map(|()| self.pick(&[0, -1, 1, -2]))
    }

    fn cooked(&mut self, kind: u32) -> Result<SharedShape, Error> {
        let bytes = match kind {
            0 => HullBuilder::new(&self.list(8, Self::near)).build()?,
            1 => {
                let corners = self.list(4, |it| [(); 3].map(|()| it.near()));
                let triangles: Vec<_> =
                    (0..corners.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
                MeshBuilder::new(corners.as_flattened(), &triangles).build()?
            }
            2 => {
                let parts = self.list(3, |it| (Pose::new(it.near(), it.any()), it.convex()));
                let parts: Vec<_> = parts.into_iter().map(|(pose, shape)| (shape, pose)).collect();
                CompoundBuilder::new(&parts).build()?
            }
            3 => {
                let ([radius], points) = (self.sizes(), self.list(6, Self::near));
                return Ok(SharedShape::copy_of(Points::new(&points, radius)?));
            }
            4 => {
                let cells = self.list(16, Self::cell);
                VoxelsBuilder::new(Real::ONE, &cells).bounds([-2; 3], [1; 3]).build()?
            }
            _ => {
                const SAMPLES: usize = SIDE as usize + 1;
                let heights = [(); SAMPLES * SAMPLES].map(|()| self.pick(&HEIGHTS));
                let builder = HeightfieldBuilder::from_heights(&heights, SAMPLES, [Real::ONE; 2]);
                let field = builder.build()?;
                if kind == 5 {
                    field
                } else {
                    let builder = TerrainBuilder::new(crate::Heightfield::from_bytes(&field)?);
                    let bytes = builder.range(-Real::ONE, Real::ONE).build()?;
                    return Ok(SharedShape::copy_of(Terrain::from_bytes(&bytes)?));
                }
            }
        };
        SharedShape::from_bytes(bytes)
    }
}

impl Generate for Sphere {
    fn generate(choices: &mut Choices) -> Self {
        valid(Self::new(choices.sizes::<1>()[0]))
    }
}

impl Generate for Capsule {
    fn generate(choices: &mut Choices) -> Self {
        let [half_height, radius] = choices.sizes();
        valid(Self::new(half_height, radius))
    }
}

impl Generate for Cuboid {
    fn generate(choices: &mut Choices) -> Self {
        valid(valid(Self::new(choices.sizes().into())).rounded(choices.rounding()))
    }
}

impl Generate for Triangle {
    fn generate(choices: &mut Choices) -> Self {
        let corners = [Vec3::ZERO, Vec3::Z, Vec3::X].map(|corner| corner + choices.near());
        valid(valid(Self::new(corners)).rounded(choices.rounding()))
    }
}

#[cfg(feature = "curved")]
macro_rules! generate_curved {
    ($($name:ident),+) => {$(
        impl Generate for $name {
            fn generate(choices: &mut Choices) -> Self {
                let [half_height, radius] = choices.sizes();
                valid(valid(Self::new(half_height, radius)).rounded(choices.rounding()))
            }
        }
    )+};
}

#[cfg(feature = "curved")]
generate_curved!(Cylinder, Cone);

impl Generate for Plane {
    fn generate(choices: &mut Choices) -> Self {
        Self::new(choices.any())
    }
}

/// Those that borrow nothing.
impl Generate for Shape<'static> {
    fn generate(choices: &mut Choices) -> Self {
        if choices.one_in(16) { choices.any::<Plane>().into() } else { choices.convex() }
    }
}

/// Every kind. A kind whose feature is off gives a point, and a scale that is refused is left out.
impl Generate for SharedShape {
    fn generate(choices: &mut Choices) -> Self {
        let Some(kind) = choices.below(21).checked_sub(14) else {
            return choices.any::<Shape>().into();
        };
        let scale = choices.pick(&[[2; 3], [2; 3], [2; 3], [2; 3], [1; 3], [-2, 2, 2], [2, 1, 3]]);
        let shape = choices.cooked(kind).unwrap_or(Sphere::POINT.into());
        shape.scaled(scale.map(|halves| Real::HALF * halves).into()).unwrap_or(shape)
    }
}

impl Generate for Placed<'static> {
    fn generate(choices: &mut Choices) -> Self {
        let pose: Pose = choices.any();
        valid(Self::new(choices.any::<Shape>(), pose))
    }
}

impl Generate for Body<'static> {
    fn generate(choices: &mut Choices) -> Self {
        let pose: Pose = choices.any();
        valid(Self::new(choices.convex(), pose))
    }
}

impl Choices<'_> {
    /// From `start` along an axis, through a point near the origin, or by any offset.
    fn motion(&mut self) -> impl Fn(Vec3) -> Vec3 + use<> {
        let (kind, axis, offset) = (self.below(3), self.any::<crate::Dir>(), self.near());
        move |start| [offset, axis * real!(8), (offset / 2 - start) * 2][kind as usize]
    }
}

impl Generate for Ray {
    fn generate(choices: &mut Choices) -> Self {
        let (motion, start) = (choices.motion(), choices.any());
        let ray = Self::between(start, start + motion(start));
        if choices.one_in(8) { ray.skip_back_faces() } else { ray }
    }
}

impl Generate for Sweep<'static> {
    fn generate(choices: &mut Choices) -> Self {
        let (motion, option, body) = (choices.motion(), choices.below(8), choices.any::<Body>());
        let sweep = valid(Self::new(body, motion(body.pose().position)));
        match option {
            6 => sweep.skip_started_inside(),
            7 => sweep.skip_back_faces(),
            _ => sweep,
        }
    }
}

impl Generate for Flight<'static> {
    fn generate(choices: &mut Choices) -> Self {
        let (motion, axis) = (choices.motion(), choices.any());
        let spin = Turns::ratio(choices.pick(&[0, 2, -2, 1, 4, 8, -8, 21]), 8);
        let body = choices.any::<Body>();
        valid(Self::new(body, motion(body.pose().position), axis, spin))
    }
}

/// Within the voxels and the terrains that are generated.
impl Generate for Edit {
    fn generate(choices: &mut Choices) -> Self {
        let (cell, height) = (choices.cell(), choices.pick(&HEIGHTS));
        let place = [cell[0], cell[2]].map(|along| along.cast_unsigned() % SIDE);
        choices.pick(&[
            Self::Clear(cell),
            Self::Fill(cell, 0),
            Self::Height(place, height),
            Self::Hole(place, true),
            Self::Hole(place, false),
        ])
    }
}
