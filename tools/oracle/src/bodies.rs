//! Bodies of a game's sizes, for tests that drive them as a game does. Lengths here are in units.

use samehit::{
    Angle, Capsule, Cuboid, Cylinder, Dir, Placed, Pose, Real, Rotation, Shape, Sphere, Vec3,
};

use crate::Source;
use crate::solid::Solid;

const STEPS: f64 = 65536.0;

/// The nearest length to `units`.
pub fn length(units: f64) -> Real {
    Real::from_bits((units * STEPS).round() as i32)
}

/// The nearest point.
pub fn point([x, y, z]: [f64; 3]) -> Vec3 {
    Vec3::new(length(x), length(y), length(z))
}

/// A turn about an axis.
pub fn turn(axis: Dir, degrees: f64) -> Rotation {
    Rotation::from_axis_angle(
        axis,
        Angle::from_bits((degrees / 360.0 * 2f64.powi(32)) as i64 as u32),
    )
}

/// How far a turned shape reaches below its origin.
pub fn reach_down(shape: Shape<'_>, rotation: Rotation) -> f64 {
    let placed = Placed::new(shape, Pose::new(Vec3::ZERO, rotation)).expect("a small shape");
    let reach = |solid: &Solid| solid.extent([0.0; 3])(&[0.0, -1.0, 0.0]) + solid.radius;
    Solid::all(&placed).iter().map(reach).fold(f64::MIN, f64::max) / STEPS
}

impl Source<'_> {
    /// A number from `least` to `most`.
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * f64::from(self.below(1 << 20)) / f64::from(1 << 20)
    }

    /// A box, ball, capsule or cylinder whose sizes are from half of `size` to all of it.
    pub fn prop(&mut self, size: f64) -> Shape<'static> {
        let [x, y, z] = [(); 3].map(|()| length(self.between(size / 2.0, size)));
        let shape = match self.below(5) {
            0 => Sphere::new(x).map(Shape::from),
            1 => Capsule::new(y, x).map(Shape::from),
            2 => Cylinder::new(y, x).map(Shape::from),
            _ => Cuboid::new(Vec3::new(x, y, z)).map(Shape::from),
        };
        shape.expect("a small shape")
    }

    /// Any heading, or none, with a tilt of one of these angles in degrees in any direction.
    pub fn stance(&mut self, tilts: &[f64]) -> Rotation {
        let mut heading = || turn(Dir::Y, self.between(0.0, 360.0) * self.pick(&[0.0, 1.0, 1.0]));
        let (first, second) = (heading(), heading());
        second * turn(Dir::X, self.pick(tilts)) * first
    }
}
