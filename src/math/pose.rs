//! A position with a rotation.

use core::ops::{Mul, MulAssign};

use super::digest_fields;
use super::scalar::operator;
use crate::{Rotation, Unit, Vec3};

/// Where a shape is: turned by `rotation` about its own origin, which is then put at `position`.
///
/// `a * b` is `b` as seen from outside `a`, such as a hand's pose from a body's pose and the hand's
/// pose on that body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Pose {
    /// Where the shape's origin is.
    pub position: Vec3,
    /// How the shape is turned.
    pub rotation: Rotation,
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// The pose with this position and rotation.
    pub const fn new(position: Vec3, rotation: Rotation) -> Self {
        Self { position, rotation }
    }

    /// The pose at `position`, not turned.
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Rotation::IDENTITY)
    }

    /// Where a point of the shape's own frame lies outside it, to the nearest step.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// Where an outside point lies in the shape's own frame, to the nearest step.
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// The pose that undoes this one.
    pub fn inverse(&self) -> Self {
        Self::new(self.inverse_transform_point(Vec3::ZERO), self.rotation.inverse())
    }

    /// The pose a fraction `t` of the way to `other`: straight travel and constant spin.
    pub fn lerp(&self, other: &Self, t: Unit) -> Self {
        Self::new(self.position.lerp(other.position, t), self.rotation.slerp(other.rotation, t))
    }
}

operator!(Pose, Mul::mul, MulAssign::mul_assign, Pose, |a, b| Self::new(
    a.transform_point(b.position),
    a.rotation * b.rotation
));

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl From<Rotation> for Pose {
    fn from(rotation: Rotation) -> Self {
        Self::new(Vec3::ZERO, rotation)
    }
}

digest_fields!(Pose: position, rotation);
