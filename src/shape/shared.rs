//! Shapes that own their bytes, for scenes on the heap.

#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Arc;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::geometry::sealed::Sealed;
use super::pages::Pages;
use super::scaled::Stretch;
use super::store::{Store, StoreMut};
use super::{Edit, Geometry, Points, Scaled, Shape, editing, record};
use crate::feature::ScaleOn;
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
    Cooked(Arc<[u8]>, Style),
    /// Voxels or a terrain that can be edited.
    Pages(Arc<Pages>, Style),
    /// The view is of no points, and keeps what was worked out about them.
    Points(Arc<[Vec3]>, Points<'static>),
}

/// What a shape adds to its geometry.
#[derive(Clone, Copy)]
enum Style {
    Rounding(Real),
    Stretch(Stretch),
}

impl Style {
    fn of(shape: &Shape) -> Self {
        match shape {
            Shape::Scaled(scaled) => Self::Stretch(*scaled.stretch()),
            _ => Self::Rounding(shape.rounding()),
        }
    }

    #[inline(always)]
    fn on<'a>(&self, store: Store<'a>) -> Shape<'a> {
        let shape = match *self {
            Self::Rounding(rounding) => Shape::trusted(store, rounding),
            Self::Stretch(stretch) => {
                ScaleOn::check().map(|on| Scaled::trusted(store, stretch, on).into())
            }
        };
        shape.unwrap_or(Shape::Sphere(Sphere::POINT))
    }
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
        Ok(Self(Ownership::Cooked(bytes, Style::Rounding(Real::ZERO))))
    }

    /// A copy of any shape, with whatever it borrows.
    pub fn copy_of<'a>(shape: impl Into<Shape<'a>>) -> Self {
        let shape = shape.into();
        Self(match (shape, shape.as_bytes()) {
            (Shape::Points(points), _) => {
                Ownership::Points(points.stored().into(), points.over(&[]))
            }
            (_, Some(bytes)) => Ownership::Cooked(bytes.into(), Style::of(&shape)),
            (_, None) => match Self::editable(shape) {
                Ok(copy) => return copy,
                Err(_) => Ownership::Static(record::trusted(&record::encode(&shape), &[])),
            },
        })
    }

    /// A copy of voxels or a terrain that is ready for [edits](Geometry::edit), the first of which
    /// would otherwise make it. A heightfield becomes a terrain. It keeps its scale.
    ///
    /// # Errors
    /// [`Error::Edit`] for another kind of shape.
    pub fn editable<'a>(shape: impl Into<Shape<'a>>) -> Result<Self, Error> {
        let (shape, mut pages) = (shape.into(), Pages::default());
        match shape.store() {
            Some(Store::Pages(own)) => pages.clone_from(own),
            _ => shape.copy_to(&mut StoreMut::Pages(&mut pages))?,
        }
        let style = Style::of(&shape.moved_to(Store::Pages(&pages))?);
        Ok(Self(Ownership::Pages(Arc::new(pages), style)))
    }

    /// [`Shape::scaled`], sharing this one's geometry.
    ///
    /// # Errors
    /// As for that.
    pub fn scaled(&self, factors: Vec3) -> Result<Self, Error> {
        self.changed(|shape| shape.scaled(factors))
    }

    /// The same geometry as a shape that `change` makes of this one.
    fn changed(&self, change: impl Fn(Shape) -> Result<Shape, Error>) -> Result<Self, Error> {
        Ok(Self(match &self.0 {
            Ownership::Static(shape) => Ownership::Static(change(*shape)?),
            Ownership::Cooked(bytes, _) => {
                Ownership::Cooked(bytes.clone(), Style::of(&change(self.shape())?))
            }
            Ownership::Pages(pages, _) => {
                Ownership::Pages(pages.clone(), Style::of(&change(self.shape())?))
            }
            Ownership::Points(points, own) => match change(self.shape())? {
                Shape::Points(view) => Ownership::Points(points.clone(), view.over(&[])),
                _ => Ownership::Points(points.clone(), *own),
            },
        }))
    }
}

impl Geometry for SharedShape {
    #[cfg_attr(not(compact), inline(always))]
    fn shape(&self) -> Shape<'_> {
        match &self.0 {
            Ownership::Static(shape) => *shape,
            Ownership::Cooked(bytes, style) => style.on(Store::Bytes(bytes)),
            Ownership::Pages(pages, style) => style.on(Store::Pages(pages)),
            Ownership::Points(points, view) => Shape::Points(view.over(points)),
        }
    }
}

impl Sealed for SharedShape {
    fn from_static(shape: Shape<'static>) -> Self {
        Self(Ownership::Static(shape))
    }

    fn restyled(self, rounding: Real, scale: Option<Vec3>) -> Result<Self, Error> {
        self.changed(|shape| shape.restyled(rounding, scale))
    }

    fn apply(&mut self, edits: &[Edit], undo: &mut dyn FnMut(Edit)) -> Result<(), Error> {
        if !self.shape().is_editable_kind() {
            return Err(self.shape().why_not_editable());
        }
        if !matches!(self.0, Ownership::Pages(..)) {
            *self = Self::editable(self.shape())?;
        }
        match &mut self.0 {
            Ownership::Pages(pages, _) => {
                editing::edit(&mut StoreMut::Pages(Arc::make_mut(pages)), edits, undo)
            }
            Ownership::Static(_) | Ownership::Cooked(..) | Ownership::Points(..) => Ok(()),
        }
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
