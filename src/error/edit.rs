//! Why voxels or a terrain cannot be built or edited.

use core::fmt;

use crate::Real;

/// Why voxels or a terrain cannot be built, or why an edit of them is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum EditError {
    /// A voxel that is less than 4 steps wide.
    CellSize,
    /// Bounds of no cells, of more than 65,536 along a side, or of 2^32 or more in all.
    GridSize,
    /// A cell that is outside the bounds of the voxels.
    CellOutside([i32; 3]),
    /// A material other than 0, for voxels that were built without materials.
    NoMaterials,
    /// A sample or a cell, as column and row, that is outside the terrain.
    PlaceOutside([u32; 2]),
    /// A height that is outside the terrain's range.
    HeightOutside {
        /// The height.
        height: Real,
        /// The least and the greatest that it may be.
        range: [Real; 2],
    },
    /// An edit of another kind of shape, or a shape that takes no edits.
    WrongShape,
    /// A shape that is a view of cooked bytes, or a heightfield that is not yet a terrain.
    NotEditable,
    /// Too few words for the cells that an edit fills.
    Full,
    /// Two shapes that no edits turn into each other.
    Unrelated,
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CellSize => f.write_str("a voxel's cell must be at least 4 steps wide"),
            Self::GridSize => f.write_str("a grid of voxels needs 1 to 65,536 cells along each side, and fewer than 2^32 in all; give bounds, use larger cells, or split it"),
            Self::CellOutside([i, j, k]) => write!(f, "cell [{i}, {j}, {k}] is outside the grid; build the voxels with wider bounds"),
            Self::NoMaterials => f.write_str("these voxels keep no materials; build them with materials, or fill with material 0"),
            Self::PlaceOutside([x, z]) => write!(f, "column {x}, row {z} is outside the heightfield"),
            Self::HeightOutside { height, range: [low, high] } => write!(f, "the height {height} is outside the field's range, {low} to {high}; build it with a wider range"),
            Self::WrongShape => f.write_str("the edit does not fit the shape: cells are filled and cleared in voxels, and heights and holes are set in a heightfield"),
            Self::NotEditable => f.write_str("the shape is read-only; make a copy with `Shape::editable_in` or `SharedShape::editable`"),
            Self::Full => f.write_str("the voxels have no room for another block of cells; give `editable_in` more words"),
            Self::Unrelated => f.write_str("no edits turn the one shape into the other: their kinds, grids or materials differ"),
        }
    }
}

impl core::error::Error for EditError {}
