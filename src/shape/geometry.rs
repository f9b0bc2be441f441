//! How a collider holds its shape.

use super::store::{Store, StoreMut};
use super::{Edit, Shape, editing};
use crate::math::Scale;
use crate::{Error, Real, Vec3};

/// A handle to a shape: a [`Shape`], which borrows its bytes, or a `SharedShape`, which owns them.
pub trait Geometry: Clone + sealed::Sealed {
    /// The shape.
    fn shape(&self) -> Shape<'_>;

    /// Changes voxels or a terrain by all the edits in order, or by none, in time that grows with
    /// their number. The shape then has the key and the answers of one that was built that way.
    ///
    /// A `SharedShape` copies the few pages that it writes, so its clones stay as they were. A
    /// [`Shape`] is written in place, and must come from [`Shape::editable_in`] or a builder's `build_in`.
    ///
    /// # Errors
    /// [`Error::Edit`] says why an edit, or the shape, is refused.
    fn edit(&mut self, edits: &[Edit]) -> Result<(), Error> {
        self.apply(edits, &mut |_| {})
    }

    /// The same, and writes as many edits to the start of `undo`, which take these back. Undoing
    /// the latest first never fails.
    ///
    /// # Errors
    /// As [`edit`](Self::edit), and [`Error::BufferTooSmall`].
    fn edit_with_undo<'u>(
        &mut self,
        edits: &[Edit],
        undo: &'u mut [Edit],
    ) -> Result<&'u [Edit], Error> {
        let undo =
            undo.get_mut(..edits.len()).ok_or(Error::BufferTooSmall { needed: edits.len() })?;
        let mut places = undo.iter_mut().rev();
        self.apply(edits, &mut |edit| places.next().into_iter().for_each(|place| *place = edit))?;
        Ok(undo)
    }
}

pub(crate) mod sealed {
    use crate::{Edit, Error, Real, Shape, Vec3};

    /// What the crate needs of a handle. Only its own types can be handles.
    pub trait Sealed: Sized {
        /// The handle to a shape that borrows nothing.
        fn from_static(shape: Shape<'static>) -> Self;

        /// The same geometry with another scale or none, and with another rounding if it is a hull or points.
        fn restyled(self, rounding: Real, scale: Option<Vec3>) -> Result<Self, Error>;

        /// Makes all the edits or none, and visits the one that undoes each.
        fn apply(&mut self, edits: &[Edit], undo: &mut dyn FnMut(Edit)) -> Result<(), Error>;
    }
}

impl Geometry for Shape<'_> {
    #[cfg_attr(not(compact), inline(always))]
    fn shape(&self) -> Shape<'_> {
        *self
    }
}

impl sealed::Sealed for Shape<'_> {
    fn from_static(shape: Shape<'static>) -> Self {
        shape
    }

    fn restyled(self, rounding: Real, scale: Option<Vec3>) -> Result<Self, Error> {
        let shape = match self.split().0 {
            Self::Hull(hull) => Self::Hull(hull.rounded(rounding)?),
            Self::Points(points) => Self::Points(points.with_radius(rounding)?),
            other => other,
        };
        scale.map_or(Ok(shape), |factors| shape.at_scale(Scale::new(factors)?))
    }

    fn apply(&mut self, edits: &[Edit], undo: &mut dyn FnMut(Edit)) -> Result<(), Error> {
        match self.store() {
            Some(Store::Words(words)) => editing::edit(&mut StoreMut::Words(words), edits, undo),
            _ => Err(self.why_not_editable()),
        }
    }
}
