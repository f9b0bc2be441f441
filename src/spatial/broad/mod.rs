//! Broad phases: structures over boxes and points that move.

mod arena;
mod cells;
mod grid;
mod index;
mod measure;
mod node_test;
mod points;
mod slabs;
#[cfg(test)]
mod tests;
mod tree;

pub use arena::{Arena, FixedArena};
pub(crate) use index::STAGES;
pub use index::{BoxIndex, FixedBoxIndex};
pub use points::PointGrid;
#[cfg(feature = "alloc")]
pub use {arena::HeapArena, index::HeapBoxIndex};

pub(crate) use arena::{BufferArena, ITEM_WORDS, MAX_CAPACITY};
pub(crate) use measure::EVERYTHING;

use crate::{Aabb, Error, Feature, Real};
use cells::CellChoice;

/// The structure that finds nearby boxes. The choice changes speed, and never an answer.
///
/// Under a grid or a hash, boxes that are larger than a cell or outside the bounds go to a tree
/// beside it, so a few of them cost little.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct BroadPhase(Option<CellChoice>);

impl BroadPhase {
    /// A balanced tree of boxes. It needs no tuning and suits any mix of sizes. The default.
    pub const TREE: Self = Self(None);

    /// A uniform grid over `bounds`, stored in Z-order. Make a cell a little larger than the common
    /// box. There is room for two to four cells an item of capacity; if `bounds` needs more, the
    /// cells are made up to twice as wide, and past that they share the table as in a hash.
    ///
    /// # Errors
    /// If `cell_size` is not positive, `bounds` is inside out, or the `grid` feature is off.
    pub const fn grid(bounds: Aabb, cell_size: Real) -> Result<Self, Error> {
        Self::with_cells(Some(bounds), cell_size)
    }

    /// A spatial hash: a grid with no bounds, whose cells share a fixed table.
    ///
    /// # Errors
    /// If `cell_size` is not positive, or the `grid` feature is off.
    pub const fn hash(cell_size: Real) -> Result<Self, Error> {
        Self::with_cells(None, cell_size)
    }

    const fn with_cells(bounds: Option<Aabb>, cell_size: Real) -> Result<Self, Error> {
        if !cfg!(feature = "grid") {
            return Err(Error::FeatureOff(Feature::Grid));
        }
        match CellChoice::new(bounds, cell_size) {
            Ok(choice) => Ok(Self(Some(choice))),
            Err(error) => Err(Error::Scene(error)),
        }
    }
}
