//! Why a scene or a broad phase refuses a change.

use core::fmt;

use crate::{Error, Real};

/// Why a scene or a broad phase refuses a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SceneError {
    /// More than 2^24 colliders, boxes or points.
    CapacityLimit,
    /// The allocator refused the room for this many items.
    OutOfMemory {
        /// The capacity that was asked for.
        capacity: u32,
    },
    /// An item of a box index that is not below its capacity.
    ItemOutOfRange {
        /// The item.
        item: u32,
        /// The index's capacity.
        capacity: u32,
    },
    /// A box whose `min` passes its `max`.
    InsideOutBox,
    /// A cell size that is zero or less.
    CellSize(Real),
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CapacityLimit => f.write_str("the limit is 16,777,216 items; split them up"),
            Self::OutOfMemory { capacity } => {
                write!(f, "there is no memory for a capacity of {capacity}")
            }
            Self::ItemOutOfRange { item, capacity } => {
                write!(f, "item {item} is not below the capacity, {capacity}; use a larger index")
            }
            Self::InsideOutBox => f.write_str("the box's min passes its max; swap them"),
            Self::CellSize(size) => write!(f, "the cell size is {size}; it must be above zero"),
        }
    }
}

impl core::error::Error for SceneError {}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}
