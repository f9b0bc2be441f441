//! How a collider holds its shape.

use super::Shape;
use crate::{Error, Real};

/// A handle to a shape: a [`Shape`], which borrows its bytes, or a `SharedShape`, which owns them.
pub trait Geometry: Clone + sealed::Sealed {
    /// The shape.
    fn shape(&self) -> Shape<'_>;
}

pub(crate) mod sealed {
    use crate::{Error, Real, Shape};

    /// What the crate needs of a handle. Only its own types can be handles.
    pub trait Sealed: Sized {
        /// The handle to a shape that borrows nothing.
        fn from_static(shape: Shape<'static>) -> Self;

        /// The same geometry with another rounding, if it is a hull or points. Others stay as they are.
        fn with_rounding(self, rounding: Real) -> Result<Self, Error>;
    }
}

impl Geometry for Shape<'_> {
    #[cfg_attr(not(small), inline(always))]
    fn shape(&self) -> Shape<'_> {
        *self
    }
}

impl sealed::Sealed for Shape<'_> {
    fn from_static(shape: Shape<'static>) -> Self {
        shape
    }

    fn with_rounding(self, rounding: Real) -> Result<Self, Error> {
        match self {
            Self::Hull(hull) => hull.rounded(rounding).map(Self::Hull),
            Self::Points(points) => points.with_radius(rounding).map(Self::Points),
            Self::Sphere(_)
            | Self::Capsule(_)
            | Self::Cuboid(_)
            | Self::Triangle(_)
            | Self::Cylinder(_)
            | Self::Cone(_)
            | Self::Plane(_)
            | Self::Mesh(_)
            | Self::Heightfield(_)
            | Self::Compound(_) => Ok(self),
        }
    }
}
