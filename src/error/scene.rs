//! Why a scene or a broad phase refuses a change.

use core::fmt;

use crate::{Id, Key, Real};

/// Why a scene or a broad phase refuses a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SceneError {
    /// An id that another collider has.
    DuplicateId(Id),
    /// An id that no collider has.
    UnknownId(Id),
    /// A scene with no room for another collider.
    Full {
        /// The scene's capacity.
        capacity: u32,
    },
    /// A shift of the origin that would put this collider outside the world.
    LeavesWorld(Id),
    /// A snapshot with more colliders than the scene has room for.
    TooManyColliders {
        /// The snapshot's colliders.
        needed: u32,
        /// The scene's capacity.
        capacity: u32,
    },
    /// A snapshot's collider for which no geometry was given, or other geometry than it had.
    WrongGeometry {
        /// The collider.
        id: Id,
        /// The key of the geometry that it needs.
        key: Key,
    },
    /// More touching pairs than a [`Touches`](crate::Touches) holds.
    TooManyTouches {
        /// How many it holds.
        capacity: u32,
    },
    /// More than 2^24 colliders, boxes or points.
    CapacityLimit,
    /// The allocator, or a [`Memory`](crate::Memory), refused the room for this many items.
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
    /// A change to a collider of the level, which is shared.
    InLevel(Id),
    /// A collider of a level that is not static.
    NotStatic(Id),
    /// A snapshot of a scene on another level, or on none.
    WrongLevel {
        /// The checksum of the level that it needs, which is zero for none.
        checksum: u64,
    },
    /// A copy between two [`BufferScene`](crate::BufferScene)s of different capacities.
    OtherCapacity,
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DuplicateId(Id(id)) => {
                write!(f, "the id {id} is taken; remove that collider or choose another id")
            }
            Self::UnknownId(Id(id)) => write!(f, "no collider has the id {id}"),
            Self::Full { capacity } => write!(
                f,
                "the scene is full at {capacity} colliders; raise its capacity or reserve more"
            ),
            Self::LeavesWorld(Id(id)) => write!(
                f,
                "collider {id} would be more than 16,000 units from the new origin; remove it first"
            ),
            Self::TooManyColliders { needed, capacity } => write!(
                f,
                "the snapshot has {needed} colliders and the scene has room for {capacity}; raise its capacity"
            ),
            Self::WrongGeometry { id: Id(id), key: Key(key) } => write!(
                f,
                "collider {id} needs the geometry with the key {key:016x}, which was not given; load the same level"
            ),
            Self::TooManyTouches { capacity } => {
                write!(f, "more than {capacity} pairs touch; raise the capacity of `Touches`")
            }
            Self::CapacityLimit => f.write_str("the limit is 16,777,216 items; split them up"),
            Self::OtherCapacity => {
                f.write_str("the scenes differ in capacity; make them alike, or restore a snapshot")
            }
            Self::OutOfMemory { capacity } => {
                write!(f, "there is no memory for a capacity of {capacity}")
            }
            Self::ItemOutOfRange { item, capacity } => {
                write!(f, "item {item} is not below the capacity, {capacity}; use a larger index")
            }
            Self::InsideOutBox => f.write_str("the box's min passes its max; swap them"),
            Self::CellSize(size) => write!(f, "the cell size is {size}; it must be above zero"),
            Self::InLevel(Id(id)) => write!(
                f,
                "collider {id} is in the level, which cannot change; keep it in the scene instead"
            ),
            Self::NotStatic(Id(id)) => write!(
                f,
                "collider {id} of the level is not static; make it so, or keep it in the scene"
            ),
            Self::WrongLevel { checksum: 0 } => {
                f.write_str("the snapshot is of a scene with no level; restore it into one")
            }
            Self::WrongLevel { checksum } => write!(
                f,
                "the snapshot needs the level with the checksum {checksum:016x}; load the same level"
            ),
        }
    }
}

impl core::error::Error for SceneError {}
