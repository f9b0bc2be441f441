//! Editing the voxels or the terrain of a collider.

use super::{Scene, Storage};
use crate::{Edit, Error, Geometry, Id};

/// No edit changes a shape's bounds, so the broad phase stays as it is.
impl<S: Storage> Scene<S> {
    /// [`Geometry::edit`] on a collider's shape.
    ///
    /// # Errors
    /// As for that, and if there is no collider with this id.
    pub fn edit(&mut self, id: Id, edits: &[Edit]) -> Result<(), Error> {
        self.find_mut(id)?.1.shape.edit(edits)
    }

    /// [`Geometry::edit_with_undo`] on a collider's shape.
    ///
    /// # Errors
    /// As for that, and if there is no collider with this id.
    pub fn edit_with_undo<'u>(
        &mut self,
        id: Id,
        edits: &[Edit],
        undo: &'u mut [Edit],
    ) -> Result<&'u [Edit], Error> {
        self.find_mut(id)?.1.shape.edit_with_undo(edits, undo)
    }
}
