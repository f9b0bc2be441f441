//! Any shape.

use super::store::Store;
use super::{Compound, Heightfield, Mesh, Points, Scaled, Terrain, Voxels};
use crate::cooked::{self, Kind};
use crate::feature::{CompoundOn, HeightfieldOn, HullOn, MeshOn, TerrainOn, VoxelsOn};
use crate::math::Scale;
use crate::{
    Capsule, Cone, CookedError, Cuboid, Cylinder, Error, Hull, Key, Plane, Real, Sphere, Triangle,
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
    /// Filled cells of a grid.
    Voxels(Voxels<'a>),
    /// A heightfield that can be edited.
    Terrain(Terrain<'a>),
    /// Cooked geometry at a scale.
    Scaled(Scaled<'a>),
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
    Points<'a>,
    Voxels<'a>,
    Terrain<'a>,
    Scaled<'a>
);

impl<'a> Shape<'a> {
    /// Checks cooked bytes that hold a mesh, a hull, a heightfield, a compound, voxels or a terrain.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them, and [`Error::FeatureOff`] what they need.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        match cooked::kind(bytes)? {
            Kind::Mesh => Mesh::from_bytes(bytes).map(Self::Mesh),
            Kind::Hull => Hull::from_bytes(bytes).map(Self::Hull),
            Kind::Heightfield => Heightfield::from_bytes(bytes).map(Self::Heightfield),
            Kind::Compound => Compound::from_bytes(bytes).map(Self::Compound),
            Kind::Voxels => Voxels::from_bytes(bytes).map(Self::Voxels),
            Kind::Terrain => Terrain::from_bytes(bytes).map(Self::Terrain),
            Kind::Tree | Kind::Robot | Kind::Snapshot | Kind::Dynamics => {
                Err(CookedError::WrongKind.into())
            }
        }
    }

    /// The view of geometry that has been checked before.
    #[inline(always)]
    pub(super) fn trusted(store: Store<'a>, rounding: Real) -> Result<Self, Error> {
        let bytes = store.as_bytes().unwrap_or_default();
        Ok(match store.kind().ok_or(CookedError::Newer)? {
            Kind::Mesh => Mesh::trusted(bytes, MeshOn::check()?).into(),
            Kind::Hull => Hull::trusted(bytes, rounding, HullOn::check()?).into(),
            Kind::Heightfield => Heightfield::trusted(bytes, HeightfieldOn::check()?).into(),
            Kind::Compound => Compound::trusted(bytes, CompoundOn::check()?).into(),
            Kind::Voxels => Voxels::trusted(store, VoxelsOn::check()?).into(),
            Kind::Terrain => Terrain::trusted(store, TerrainOn::check()?).into(),
            Kind::Tree | Kind::Robot | Kind::Snapshot | Kind::Dynamics => {
                return Err(CookedError::WrongKind.into());
            }
        })
    }

    /// The cooked bytes, for the kinds that have them. They hold no rounding and no scale. A copy that
    /// was made for editing has none, and is stored with [`cook_into`](Self::cook_into).
    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        self.store()?.as_bytes()
    }

    #[inline]
    pub(super) fn store(&self) -> Option<Store<'a>> {
        Some(match self {
            Self::Mesh(mesh) => Store::Bytes(mesh.as_bytes()),
            Self::Hull(hull) => Store::Bytes(hull.as_bytes()),
            Self::Heightfield(field) => Store::Bytes(field.as_bytes()),
            Self::Compound(compound) => Store::Bytes(compound.as_bytes()),
            Self::Voxels(voxels) => voxels.store(),
            Self::Terrain(terrain) => terrain.store(),
            Self::Scaled(scaled) => scaled.store(),
            Self::Sphere(_)
            | Self::Capsule(_)
            | Self::Cuboid(_)
            | Self::Triangle(_)
            | Self::Cylinder(_)
            | Self::Cone(_)
            | Self::Plane(_)
            | Self::Points(_) => return None,
        })
    }

    /// The key, for the kinds that are more than a few numbers. A scale does not change it.
    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Points(points) => Some(points.key()),
            _ => self.store().map(|store| store.key()),
        }
    }

    /// Whether it is voxels or a terrain, at any scale.
    pub(crate) fn is_editable_kind(&self) -> bool {
        matches!(self.split().0, Self::Voxels(_) | Self::Terrain(_))
    }

    /// The shape without its scale, and that scale.
    #[inline(always)]
    pub(super) fn split(&self) -> (Self, Option<Scale>) {
        match self {
            Self::Scaled(scaled) => (scaled.unscaled(), Some(scaled.stretch().scale)),
            _ => (*self, None),
        }
    }
}

impl<'a> Scaled<'a> {
    /// The geometry as it was cooked.
    #[inline]
    pub fn unscaled(&self) -> Shape<'a> {
        Shape::trusted(self.store(), self.stretch().rounding)
            .unwrap_or(Shape::Sphere(Sphere::POINT))
    }
}
