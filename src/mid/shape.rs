//! Any shape.

use super::{Compound, Heightfield, Mesh, Points};
use crate::convex::{Convex, Core, Curved};
use crate::cooked::{self, Kind};
use crate::{
    Aabb, Capsule, Cone, CookedError, Cuboid, Cylinder, Digest, Digestible, Error, Hull, Key,
    Plane, Real, Sphere, Triangle,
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
            #[inline]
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
            _ => Err(CookedError::WrongKind.into()),
        }
    }

    /// The cooked bytes, for the kinds that have them.
    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        match self {
            Self::Mesh(mesh) => Some(mesh.as_bytes()),
            Self::Hull(hull) => Some(hull.as_bytes()),
            Self::Heightfield(field) => Some(field.as_bytes()),
            Self::Compound(compound) => Some(compound.as_bytes()),
            _ => None,
        }
    }

    /// The key, for the kinds that are more than a few numbers.
    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Points(points) => Some(points.key()),
            _ => self.as_bytes().map(cooked::key),
        }
    }

    /// The box around the shape in its own frame. `None` for a plane.
    #[inline]
    pub fn bounds(&self) -> Option<Aabb> {
        match self {
            Self::Mesh(mesh) => Some(mesh.bounds()),
            Self::Heightfield(field) => Some(field.bounds()),
            Self::Compound(compound) => Some(compound.bounds()),
            Self::Points(points) => Some(points.bounds()),
            _ => self
                .convex()
                .map(|convex| convex.core.bounds().grown(Real::from_bits(convex.radius))),
        }
    }

    /// The shape as a core and a radius, if it is one bounded convex piece.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn convex(&self) -> Option<Convex<'a>> {
        let curved = |half_height: Real, radius: Real, pointed, _on| {
            Core::Curved(Curved {
                half_height: half_height.to_bits(),
                radius: radius.to_bits(),
                pointed,
                _on,
            })
        };
        let core = match self {
            Self::Sphere(_) => Core::Point,
            Self::Capsule(capsule) if capsule.half_height() == Real::ZERO => Core::Point,
            Self::Capsule(capsule) => Core::Segment(capsule.half_height().to_bits()),
            Self::Cuboid(cuboid) => Core::Cuboid(cuboid.half_extents().to_bits()),
            Self::Triangle(triangle) => Core::triangle(triangle.points()),
            Self::Cylinder(shape) => curved(shape.half_height(), shape.radius(), false, shape.on),
            Self::Cone(shape) => curved(shape.half_height(), shape.radius(), true, shape.on),
            Self::Hull(hull) => Core::Hull(*hull),
            _ => return None,
        };
        Some(Convex { core, radius: self.rounding().to_bits() })
    }

    /// Whether the shape is made of many pieces.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn has_parts(&self) -> bool {
        matches!(self, Self::Mesh(_) | Self::Heightfield(_) | Self::Compound(_) | Self::Points(_))
    }

    /// The radius around the sharp core: a sphere's or capsule's own, or another shape's rounding.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn rounding(&self) -> Real {
        match self {
            Self::Sphere(sphere) => sphere.radius(),
            Self::Capsule(capsule) => capsule.radius(),
            Self::Cuboid(cuboid) => cuboid.rounding(),
            Self::Triangle(triangle) => triangle.rounding(),
            Self::Cylinder(cylinder) => cylinder.rounding(),
            Self::Cone(cone) => cone.rounding(),
            Self::Hull(hull) => hull.rounding(),
            Self::Points(points) => points.radius(),
            _ => Real::ZERO,
        }
    }

    /// The steps from the origin to the farthest point, rounded up. Zero for a plane.
    #[inline]
    pub(crate) fn reach(&self) -> u32 {
        match self {
            Self::Mesh(mesh) => mesh.reach(),
            Self::Heightfield(field) => field.reach(),
            Self::Compound(compound) => compound.reach(),
            Self::Points(points) => points.reach(),
            _ => self.convex().map_or(0, |convex| convex.reach()),
        }
    }

    /// Whether every point lies within `steps` of the origin. Never for a plane.
    #[inline]
    pub(crate) fn is_within(&self, steps: u32) -> bool {
        match self.convex() {
            Some(convex) => convex.is_within(steps),
            None => !matches!(self, Self::Plane(_)) && self.reach() <= steps,
        }
    }
}

/// The kind and the dimensions, or the key.
impl Digestible for Shape<'_> {
    fn digest_into(&self, digest: &mut Digest) {
        let record = super::record::encode(self);
        digest.add_bytes(&record[..super::record::len(&record)]);
    }
}
