//! Shapes that own their bytes, for scenes on the heap.

use alloc::sync::Arc;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::geometry::sealed::Sealed;
use super::{Geometry, Points, Shape, record};
use crate::{Error, Real, Sphere, Vec3};

/// A shape that shares its cooked bytes or points through an `Arc`, so a clone is cheap and the
/// last one frees them. Any shape that borrows nothing, or only for `'static`, converts with `into()`.
#[derive(Clone)]
pub struct SharedShape(Held);

#[derive(Clone)]
enum Held {
    Static(Shape<'static>),
    Cooked {
        bytes: Arc<[u8]>,
        rounding: Real,
    },
    /// The view is of no points, and keeps what was worked out about them.
    Points(Arc<[Vec3]>, Points<'static>),
}

impl SharedShape {
    /// Checks cooked bytes as [`Shape::from_bytes`] does, and keeps them.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them, and [`Error::FeatureOff`] what they need.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let shape = Shape::from_bytes(&bytes)?;
        if record::geometry(&shape).len() < bytes.len() {
            return Ok(Self::copy_of(shape));
        }
        Ok(Self(Held::Cooked { bytes, rounding: Real::ZERO }))
    }

    /// A copy of any shape, with whatever it borrows.
    pub fn copy_of<'a>(shape: impl Into<Shape<'a>>) -> Self {
        let shape = shape.into();
        Self(match (shape, shape.as_bytes()) {
            (Shape::Points(points), _) => Held::Points(points.points().into(), points.over(&[])),
            (_, Some(bytes)) => Held::Cooked { bytes: bytes.into(), rounding: shape.rounding() },
            (_, None) => Held::Static(record::trusted(&record::encode(&shape), &[])),
        })
    }
}

impl Geometry for SharedShape {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn shape(&self) -> Shape<'_> {
        match &self.0 {
            Held::Static(shape) => *shape,
            Held::Cooked { bytes, rounding } => {
                record::cooked_shape(bytes, *rounding).unwrap_or(Shape::Sphere(Sphere::POINT))
            }
            Held::Points(points, view) => Shape::Points(view.over(points)),
        }
    }
}

impl Sealed for SharedShape {
    fn from_static(shape: Shape<'static>) -> Self {
        Self(Held::Static(shape))
    }

    fn with_rounding(self, rounding: Real) -> Result<Self, Error> {
        Ok(Self(match (&self.0, self.shape().with_rounding(rounding)?) {
            (Held::Points(points, _), Shape::Points(view)) => {
                Held::Points(points.clone(), view.over(&[]))
            }
            (Held::Cooked { bytes, .. }, shape) => {
                Held::Cooked { bytes: bytes.clone(), rounding: shape.rounding() }
            }
            (Held::Static(shape), _) => Held::Static(shape.with_rounding(rounding)?),
            (held, _) => held.clone(),
        }))
    }
}

impl<T: Into<Shape<'static>>> From<T> for SharedShape {
    #[inline]
    fn from(shape: T) -> Self {
        Self::from_static(shape.into())
    }
}

impl PartialEq for SharedShape {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }
}

impl Eq for SharedShape {}

impl Hash for SharedShape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape().hash(state);
    }
}

impl fmt::Debug for SharedShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shape().fmt(f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for SharedShape {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.shape().format(f);
    }
}
