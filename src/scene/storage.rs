//! The kinds of memory that a scene can live in.

use super::Collider;
use crate::spatial::{Arena, BoxIndex, FixedArena, FixedBoxIndex};
use crate::{Geometry, Id, Shape};

/// Where a [`Scene`](super::Scene) keeps its colliders: [`FixedStorage`],
/// [`BufferStorage`](crate::BufferStorage), `HeapStorage` with the `alloc` feature, or
/// [`LevelStorage`](crate::LevelStorage) over one of those. Name it to write code for any kind of scene.
pub trait Storage: sealed::Arrays<Self::Geometry> {
    /// The handle by which a collider holds its shape.
    type Geometry: Geometry;
}

/// A collider stays in one slot for life; the slot's number is its item in the broad phase.
pub(super) type Slot<G> = Option<(Id, Collider<G>)>;

pub(super) mod sealed {
    use super::*;

    /// A line of the directory. The first `len` lines are sorted by id; those after them name the
    /// slots that were used and are free again.
    #[derive(Clone, Copy, Debug)]
    pub struct Listing {
        pub id: Id,
        pub slot: u32,
    }

    impl Listing {
        pub const BLANK: Self = Self { id: Id(0), slot: 0 };
    }

    #[derive(Debug)]
    pub struct PartsMut<'s, G, A> {
        pub slots: &'s mut [Slot<G>],
        pub directory: &'s mut [Listing],
        pub index: &'s mut BoxIndex<A>,
    }

    /// What a scene sees of its level.
    #[derive(Debug)]
    pub struct LevelParts<'s, G, A> {
        pub slots: &'s [Slot<G>],
        /// The lines in use.
        pub listings: &'s [Listing],
        pub index: &'s BoxIndex<A>,
        pub checksum: u64,
    }

    /// A scene, as the level of another.
    pub trait Level<G> {
        type Arena: Arena;
        fn parts(&self, checksum: u64) -> LevelParts<'_, G, Self::Arena>;
    }

    /// Slots, directory and index are the scene's own, and all three have its own capacity.
    pub trait Arrays<G> {
        type Arena: Arena;
        type LevelArena: Arena;
        fn slots(&self) -> &[Slot<G>];
        fn directory(&self) -> &[Listing];
        fn index(&self) -> &BoxIndex<Self::Arena>;
        fn parts_mut(&mut self) -> PartsMut<'_, G, Self::Arena>;

        /// The compiler sees when there is never one, and drops all code for it.
        #[inline(always)]
        fn level(&self) -> Option<LevelParts<'_, G, Self::LevelArena>> {
            None
        }
    }
}

use sealed::{Arrays, Listing, PartsMut};

macro_rules! arrays_from_fields {
    ($geometry:ty, $arena:ty) => {
        type Arena = $arena;
        type LevelArena = $arena;

        fn slots(&self) -> &[Slot<$geometry>] {
            &self.slots
        }

        fn directory(&self) -> &[Listing] {
            &self.directory
        }

        fn index(&self) -> &BoxIndex<$arena> {
            &self.index
        }

        fn parts_mut(&mut self) -> PartsMut<'_, $geometry, $arena> {
            let Self { slots, directory, index } = self;
            PartsMut { slots, directory, index }
        }
    };
}

/// The storage of a [`FixedScene`](super::FixedScene).
#[derive(Clone, Debug)]
pub struct FixedStorage<'a, const N: usize> {
    slots: [Slot<Shape<'a>>; N],
    directory: [Listing; N],
    index: FixedBoxIndex<N>,
}

impl<const N: usize> FixedStorage<'_, N> {
    pub(super) const EMPTY: Self =
        Self { slots: [None; N], directory: [Listing::BLANK; N], index: FixedBoxIndex::new() };
}

impl<'a, const N: usize> Storage for FixedStorage<'a, N> {
    type Geometry = Shape<'a>;
}

impl<'a, const N: usize> Arrays<Shape<'a>> for FixedStorage<'a, N> {
    arrays_from_fields!(Shape<'a>, FixedArena<N>);
}

#[cfg(feature = "alloc")]
pub use heap::HeapStorage;

#[cfg(feature = "alloc")]
mod heap {
    use super::{Arrays, BoxIndex, Listing, PartsMut, Slot, Storage};
    use crate::spatial::broad::MAX_CAPACITY;
    use crate::spatial::{HeapArena, HeapBoxIndex};
    use crate::{Error, SceneError, SharedShape};
    use alloc::vec::Vec;

    /// The storage of a [`HeapScene`](crate::HeapScene).
    #[derive(Debug)]
    pub struct HeapStorage {
        slots: Vec<Slot<SharedShape>>,
        directory: Vec<Listing>,
        index: HeapBoxIndex,
    }

    impl HeapStorage {
        pub(in crate::scene) const EMPTY: Self =
            Self { slots: Vec::new(), directory: Vec::new(), index: HeapBoxIndex::EMPTY };

        /// When it must grow to hold `wanted` colliders, it at least doubles.
        pub(in crate::scene) fn make_room(&mut self, wanted: usize) -> Result<(), Error> {
            let doubled = (2 * self.slots.len()).min(MAX_CAPACITY);
            if wanted > self.slots.len() { self.grow(wanted.max(doubled)) } else { Ok(()) }
        }

        pub(in crate::scene) fn grow(&mut self, capacity: usize) -> Result<(), Error> {
            if capacity > MAX_CAPACITY {
                return Err(SceneError::CapacityLimit.into());
            }
            let more = capacity.saturating_sub(self.slots.len());
            let refused = |_| SceneError::OutOfMemory { capacity: capacity as u32 };
            self.slots.try_reserve_exact(more).map_err(refused)?;
            self.directory.try_reserve_exact(more).map_err(refused)?;
            self.index.grow(capacity)?;
            self.slots.resize(self.index.capacity(), None);
            self.directory.resize(self.index.capacity(), Listing::BLANK);
            Ok(())
        }
    }

    impl Clone for HeapStorage {
        fn clone(&self) -> Self {
            let mut copy = Self::EMPTY;
            copy.clone_from(self);
            copy
        }

        fn clone_from(&mut self, source: &Self) {
            self.slots.clone_from(&source.slots);
            self.directory.clone_from(&source.directory);
            self.index.clone_from(&source.index);
        }
    }

    impl Storage for HeapStorage {
        type Geometry = SharedShape;
    }

    impl Arrays<SharedShape> for HeapStorage {
        arrays_from_fields!(SharedShape, HeapArena);
    }
}
