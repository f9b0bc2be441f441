//! One change to voxels or to a terrain.

use crate::{Digest, Digestible, EditError, Error, Real};

/// One change to [`Voxels`](crate::Voxels) or to a [`Terrain`](crate::Terrain), in its own frame and
/// before any scale. See [`Geometry::edit`](crate::Geometry::edit).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Edit {
    /// Fills a cell, and gives it a material.
    Fill([i32; 3], u8),
    /// Empties a cell.
    Clear([i32; 3]),
    /// Sets the height of the sample at a column and a row, to the nearest of the terrain's levels.
    Height([u32; 2], Real),
    /// Makes the cell at a column and a row a hole, or ground again.
    Hole([u32; 2], bool),
}

impl Edit {
    /// A blank to fill a buffer with.
    pub const EMPTY: Self = Self::Clear([0; 3]);

    /// As four numbers, to store or send.
    pub const fn to_bits(self) -> [i32; 4] {
        match self {
            Self::Fill([i, j, k], material) => [material as i32, i, j, k],
            Self::Clear([i, j, k]) => [-1, i, j, k],
            Self::Height([x, z], height) => [-2, x as i32, z as i32, height.to_bits()],
            Self::Hole([x, z], is_hole) => [-3, x as i32, z as i32, is_hole as i32],
        }
    }

    /// The edit that [`to_bits`](Self::to_bits) gave these for.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if there is none.
    pub const fn from_bits(bits: [i32; 4]) -> Result<Self, Error> {
        Ok(match bits {
            [material @ 0..=255, i, j, k] => Self::Fill([i, j, k], material as u8),
            [-1, i, j, k] => Self::Clear([i, j, k]),
            [-2, x, z, height] => Self::Height([x as u32, z as u32], Real::from_bits(height)),
            [-3, x, z, is_hole @ (0 | 1)] => Self::Hole([x as u32, z as u32], is_hole == 1),
            _ => return Err(Error::OutOfRange),
        })
    }
}

impl Digestible for Edit {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.to_bits());
    }
}

/// Takes each edit that undoes one, in the order that those were made.
pub(crate) type VisitEdit<'v> = &'v mut dyn FnMut(Edit);

pub(super) const WRONG_SHAPE: Error = Error::Edit(EditError::WrongShape);
