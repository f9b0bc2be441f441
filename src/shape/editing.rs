//! Copies of voxels and terrains that can be edited, and the ways back to bytes and to a list of edits.

use super::edit::{Edit, VisitEdit, WRONG_SHAPE};
use super::store::{self, EditWord, Store, StoreMut};
use super::{Shape, TerrainBuilder, heightfield, voxels};
use crate::cooked::Kind;
use crate::feature::{TerrainOn, VoxelsOn};
use crate::{EditError, Error, Real};

impl Shape<'_> {
    /// The words that [`editable_in`](Self::editable_in) needs for the shape as it is, or 0 if it takes no edits.
    ///
    /// Voxels need 130 more, or 1,154 with materials, for each block that edits add: one for each
    /// cube of 16 cells a side that holds a filled cell, one for each of 64, and so on.
    pub fn words_needed(&self) -> usize {
        match self.split().0 {
            Self::Voxels(voxels) => voxels.words(),
            Self::Terrain(terrain) => terrain.words(),
            Self::Heightfield(field) => TerrainBuilder::new(field).words_needed(),
            _ => 0,
        }
    }

    /// A copy of voxels or a terrain in `words`, which can be [edited](crate::Geometry::edit) while
    /// a scene borrows it. A heightfield becomes a terrain. It keeps its scale.
    ///
    /// Every copy of the result sees each edit, so edit it from one thread, and not during a query.
    ///
    /// # Errors
    /// [`Error::Edit`] for another kind of shape, and [`Error::BufferTooSmall`].
    pub fn editable_in<'b>(&self, words: &'b mut [EditWord]) -> Result<Shape<'b>, Error> {
        self.copy_to(&mut StoreMut::Words(words))?;
        self.moved_to(Store::Words(words))
    }

    /// The length of what [`cook_into`](Self::cook_into) writes, or 0 for a shape that has no cooked form.
    pub fn cooked_len(&self) -> usize {
        self.as_bytes().map_or_else(|| 4 * self.words_needed(), <[u8]>::len)
    }

    /// Writes the cooked bytes of the geometry as it is now, whatever edits led to it, at the start of `out`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`], and [`Error::Edit`] for a shape that has no cooked form.
    pub fn cook_into<'b>(&self, out: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let needed = self.cooked_len();
        let out = out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        if let Some(bytes) = self.as_bytes() {
            out.copy_from_slice(bytes);
            return Ok(out);
        }
        self.copy_to(&mut StoreMut::Bytes(out))?;
        match self.split().0 {
            Self::Voxels(_) => store::seal(out, Kind::Voxels, voxels::VERSION),
            _ => store::seal(out, Kind::Terrain, heightfield::TERRAIN_VERSION),
        }
        Ok(out)
    }

    /// The edits that turn `shipped` into this shape, for one who joins late. They are as few as can
    /// be, and depend on the two shapes alone. It takes linear time.
    ///
    /// # Errors
    /// [`Error::Edit`] unless the two are voxels or terrains of one grid, and [`Error::BufferTooSmall`].
    pub fn edits_since<'b>(
        &self,
        shipped: &Shape,
        out: &'b mut [Edit],
    ) -> Result<&'b [Edit], Error> {
        let mut needed = 0;
        let count: VisitEdit = &mut |_| needed += 1;
        self.each_edit_since(shipped, count)?;
        let out = out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        let mut places = out.iter_mut();
        self.each_edit_since(shipped, &mut |edit| {
            places.next().into_iter().for_each(|place| *place = edit)
        })?;
        Ok(out)
    }

    fn each_edit_since(&self, shipped: &Shape, visit: VisitEdit) -> Result<(), EditError> {
        match (shipped.split().0, self.split().0) {
            (Shape::Voxels(from), Shape::Voxels(to)) => {
                voxels::differences(from.store(), to.store(), visit)
            }
            (Shape::Terrain(from), Shape::Terrain(to)) => {
                heightfield::differences(from.store(), to.store(), visit)
            }
            (Shape::Heightfield(_), Shape::Terrain(_)) => Err(EditError::NotEditable),
            _ => Err(EditError::Unrelated),
        }
    }

    /// Writes the words of a copy that can be edited.
    pub(super) fn copy_to(&self, to: &mut StoreMut) -> Result<(), Error> {
        let needed = self.words_needed();
        match self.split().0 {
            _ if needed > to.room() as usize => return Err(Error::BufferTooSmall { needed }),
            Self::Voxels(voxels) => voxels::copy(voxels.store(), to)?,
            Self::Terrain(terrain) => {
                to.set_all(0, (0..needed as u32).map(|at| terrain.store().word(at)))
            }
            Self::Heightfield(field) => TerrainBuilder::new(field).write(to)?,
            _ => return Err(WRONG_SHAPE),
        }
        Ok(())
    }

    /// The view of such a copy, at the same scale.
    pub(super) fn moved_to<'b>(&self, store: Store<'b>) -> Result<Shape<'b>, Error> {
        let copy = Shape::trusted(store, Real::ZERO)?;
        self.split().1.map_or(Ok(copy), |scale| copy.at_scale(scale))
    }

    /// Why a shape that is not such a copy takes no edits.
    pub(super) fn why_not_editable(&self) -> Error {
        if self.words_needed() > 0 { EditError::NotEditable.into() } else { WRONG_SHAPE }
    }
}

/// Makes all the edits or none.
pub(super) fn edit(store: &mut StoreMut, edits: &[Edit], undo: VisitEdit) -> Result<(), Error> {
    match store.view().kind() {
        Some(Kind::Voxels) if VoxelsOn::check().is_ok() => voxels::edit(store, edits, undo),
        Some(Kind::Terrain) if TerrainOn::check().is_ok() => heightfield::edit(store, edits, undo),
        _ => Err(WRONG_SHAPE),
    }
}
