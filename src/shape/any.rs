//! Any shape.

use super::{Compound, Heightfield, Mesh, Points};
use crate::cooked::{self, Kind};
use crate::{
    Capsule, Cone, CookedError, Cuboid, Cylinder, Error, Hull, Key, Plane, Sphere, Triangle,
};

/// Any shape, in its own frame. Each kind converts with `into()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Shape<'a> {
    /// A ball or a point.
    Sphere(Sphere),
    /// A segment with a radius.
    Capsule(Capsule),
    /// A box.
    Cuboid(Cuboid),
    /// One triangle.
    Triangle(Triangle),
    /// A cylinder.
    Cylinder(Cylinder),
    /// A cone.
    Cone(Cone),
    /// A convex hull.
    Hull(Hull<'a>),
    /// A half-space.
    Plane(Plane),
    /// A surface of triangles.
    Mesh(Mesh<'a>),
    /// A surface of heights on a grid.
    Heightfield(Heightfield<'a>),
    /// Several convex parts.
    Compound(Compound<'a>),
    /// Balls of one radius, such as a range scan.
    Points(Points<'a>),
}

macro_rules! from_kinds {
    ($($kind:ident$(<$life:lifetime>)?),+) => {$(
        impl<'a> From<$kind$(<$life>)?> for Shape<'a> {
            fn from(shape: $kind$(<$life>)?) -> Self {
                Self::$kind(shape)
            }
        }
    )+};
}

from_kinds!(
    Sphere,
    Capsule,
    Cuboid,
    Triangle,
    Cylinder,
    Cone,
    Hull<'a>,
    Plane,
    Mesh<'a>,
    Heightfield<'a>,
    Compound<'a>,
    Points<'a>
);

impl<'a> Shape<'a> {
    /// Checks cooked bytes that hold a mesh, a hull, a heightfield or a compound.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them, and [`Error::FeatureOff`] what they need.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        match cooked::kind(bytes)? {
            Kind::Mesh => Mesh::from_bytes(bytes).map(Self::Mesh),
            Kind::Hull => Hull::from_bytes(bytes).map(Self::Hull),
            Kind::Heightfield => Heightfield::from_bytes(bytes).map(Self::Heightfield),
            Kind::Compound => Compound::from_bytes(bytes).map(Self::Compound),
            Kind::Tree | Kind::Robot | Kind::Snapshot | Kind::Dynamics => Err(CookedError::WrongKind.into()),
        }
    }

    /// The cooked bytes, for the kinds that have them.
    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        match self {
            Self::Mesh(mesh) => Some(mesh.as_bytes()),
            Self::Hull(hull) => Some(hull.as_bytes()),
            Self::Heightfield(field) => Some(field.as_bytes()),
            Self::Compound(compound) => Some(compound.as_bytes()),
            Self::Sphere(_)
            | Self::Capsule(_)
            | Self::Cuboid(_)
            | Self::Triangle(_)
            | Self::Cylinder(_)
            | Self::Cone(_)
            | Self::Plane(_)
            | Self::Points(_) => None,
        }
    }

    /// The key, for the kinds that are more than a few numbers.
    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Hull(_) | Self::Mesh(_) | Self::Heightfield(_) | Self::Compound(_) => {
                self.as_bytes().map(cooked::key)
            }
            Self::Points(points) => Some(points.key()),
            Self::Sphere(_)
            | Self::Capsule(_)
            | Self::Cuboid(_)
            | Self::Triangle(_)
            | Self::Cylinder(_)
            | Self::Cone(_)
            | Self::Plane(_) => None,
        }
    }
}
