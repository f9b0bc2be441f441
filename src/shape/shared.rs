//! Shapes that own their bytes, for scenes on the heap.

// A processor that cannot count atomically, such as the Cortex-M0, has no `Arc`.
#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Arc;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::geometry::sealed::Sealed;
use super::{Geometry, Points, Shape, record};
use crate::{Error, Real, Sphere, Vec3};

/// A shape that shares its cooked bytes or points through an `Arc`, so a clone is cheap and the
/// last one frees them. Any shape that borrows nothing, or only for `'static`, converts with `into()`.
///
/// A target without atomic operations has no `Arc`. There it is an `Rc`, and stays on one thread.
#[derive(Clone)]
pub struct SharedShape(Ownership);

#[derive(Clone)]
enum Ownership {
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
        Ok(Self(Ownership::Cooked { bytes, rounding: Real::ZERO }))
    }

    /// A copy of any shape, with whatever it borrows.
    pub fn copy_of<'a>(shape: impl Into<Shape<'a>>) -> Self {
        let shape = shape.into();
        Self(match (shape, shape.as_bytes()) {
            (Shape::Points(points), _) => {
                Ownership::Points(points.stored().into(), points.over(&[]))
            }
            (_, Some(bytes)) => {
                Ownership::Cooked { bytes: bytes.into(), rounding: shape.rounding() }
            }
            (_, None) => Ownership::Static(record::trusted(&record::encode(&shape), &[])),
        })
    }
}

impl Geometry for SharedShape {
    #[cfg_attr(not(small), inline(always))]
    fn shape(&self) -> Shape<'_> {
        match &self.0 {
            Ownership::Static(shape) => *shape,
            Ownership::Cooked { bytes, rounding } => {
                record::cooked_shape(bytes, *rounding).unwrap_or(Shape::Sphere(Sphere::POINT))
            }
            Ownership::Points(points, view) => Shape::Points(view.over(points)),
        }
    }
}

impl Sealed for SharedShape {
    fn from_static(shape: Shape<'static>) -> Self {
        Self(Ownership::Static(shape))
    }

    fn with_rounding(self, rounding: Real) -> Result<Self, Error> {
        Ok(Self(match (&self.0, self.shape().with_rounding(rounding)?) {
            (Ownership::Points(points, _), Shape::Points(view)) => {
                Ownership::Points(points.clone(), view.over(&[]))
            }
            (Ownership::Cooked { bytes, .. }, shape) => {
                Ownership::Cooked { bytes: bytes.clone(), rounding: shape.rounding() }
            }
            (Ownership::Static(shape), _) => Ownership::Static(shape.with_rounding(rounding)?),
            (held, _) => held.clone(),
        }))
    }
}

impl<T: Into<Shape<'static>>> From<T> for SharedShape {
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
