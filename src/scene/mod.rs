//! Scenes: colliders by id, a broad phase over them, and the queries on all of them at once.

mod buffer;
mod bulk;
mod change;
mod collider;
mod edit;
mod events;
mod level;
mod merged;
mod pairs;
mod planar;
mod query;
mod slots;
mod snapshot;
mod storage;
mod walks;

pub use buffer::{BufferLevelScene, BufferScene, BufferStorage, Memory};
pub use collider::{Collider, Filter};
pub use events::{Event, Phase, Touches};
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use level::HeapLevelScene;
pub use level::{FixedLevelScene, LevelStorage};
pub use pairs::Pair;
pub use planar::PlanarContact;
pub use snapshot::{Difference, Field, Snapshot};
#[cfg(feature = "alloc")]
pub use storage::HeapStorage;
pub use storage::{FixedStorage, Storage};

use crate::small::Sure;
use crate::{BroadPhase, Id, Placed, SceneError};
use slots::{LEVEL_SLOTS, SlotsById};
use storage::sealed::Listing;

/// A set of colliders that can be queried as one. Make a [`FixedScene`], a [`BufferScene`] or a
/// `HeapScene`.
///
/// An answer depends on the colliders and the query alone: never on the order of insertion, past
/// moves, the capacity or the broad phase. Queries see every change made before them, and a change
/// that returns an error has changed nothing.
///
/// To keep what stands still out of clones and snapshots, see [`LevelStorage`].
///
/// ```
/// use samehit::{Collider, Filter, FixedScene, Id, Ray, Sphere, real, vec3};
///
/// let mut scene = FixedScene::<64>::new();
/// scene.insert(Id(7), Collider::new(Sphere::new(real!(1))?).at(vec3!(0, 0, 5)))?;
/// let hit = scene.raycast(Ray::between(vec3!(0, 0, 0), vec3!(0, 0, 8)), Filter::ALL).unwrap();
/// assert_eq!((hit.id, hit.distance), (Id(7), real!(4)));
/// # Ok::<(), samehit::Error>(())
/// ```
pub struct Scene<S> {
    storage: S,
    /// How many colliders are its own, and not a level's.
    len: u32,
    /// Slots from here on have never been used.
    fresh: u32,
    /// No shape reaches more steps than this from its origin. It does not shrink on removal.
    largest: u32,
}

/// A scene of at most `N` colliders that needs no allocator. It borrows its cooked geometry, and
/// can be built in a `static`.
pub type FixedScene<'a, const N: usize> = Scene<FixedStorage<'a, N>>;

/// A scene that is sized at run time and shares its geometry. It is `'static`, `Send` and `Sync`,
/// and allocates only in [`with_capacity`](Self::with_capacity), [`reserve`](Self::reserve) and
/// `clone`. `clone_from` a scene of the same capacity does not allocate.
#[cfg(feature = "alloc")]
pub type HeapScene = Scene<HeapStorage>;

impl<const N: usize> FixedScene<'_, N> {
    /// An empty scene.
    pub const fn new() -> Self {
        Self { storage: FixedStorage::EMPTY, len: 0, fresh: 0, largest: 0 }
    }
}

impl<const N: usize> Default for FixedScene<'_, N> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "alloc")]
impl HeapScene {
    /// An empty scene with room for `capacity` colliders.
    ///
    /// # Errors
    /// As for [`reserve`](Self::reserve).
    pub fn with_capacity(capacity: usize) -> Result<Self, crate::Error> {
        let mut scene = Self::default();
        scene.storage.grow(capacity)?;
        Ok(scene)
    }

    /// Makes room for at least `additional` more colliders. When it must grow it at least doubles,
    /// so calling it before each insertion is cheap.
    ///
    /// # Errors
    /// If the capacity would pass 2^24, or the allocator refuses.
    pub fn reserve(&mut self, additional: usize) -> Result<(), crate::Error> {
        self.storage.make_room(self.len().saturating_add(additional))
    }
}

/// An empty scene with no room yet.
#[cfg(feature = "alloc")]
impl Default for HeapScene {
    fn default() -> Self {
        Self { storage: HeapStorage::EMPTY, len: 0, fresh: 0, largest: 0 }
    }
}

impl<S: Storage> Scene<S> {
    /// The number of colliders, disabled ones and those of a level included.
    pub fn len(&self) -> usize {
        self.len as usize + self.level_listings().len()
    }

    /// Whether there is no collider.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of colliders there is room for, those of a level included.
    pub fn capacity(&self) -> usize {
        self.storage.slots().len() + self.level_listings().len()
    }

    /// The structure that finds nearby colliders. A level has its own.
    pub fn broad_phase(&self) -> BroadPhase {
        self.storage.index().broad_phase()
    }

    /// The collider with this id.
    pub fn get(&self, id: Id) -> Option<&Collider<S::Geometry>> {
        let slot = self.slot_of(id).or_else(|| self.level_slot_of(id))?;
        self.slot(slot).map(|(_, collider)| collider)
    }

    /// The shape of the collider with this id at its pose, for queries on it alone.
    pub fn placed(&self, id: Id) -> Option<Placed<'_>> {
        self.get(id).map(Collider::placed)
    }

    /// All colliders, by ascending id.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id, &Collider<S::Geometry>)> + Clone {
        let slots = SlotsById { own: self.listings(), level: self.level_listings() };
        slots.filter_map(|slot| self.slot(slot))
    }

    /// The colliders that are not those of a level, by ascending id.
    pub fn iter_own(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Id, &Collider<S::Geometry>)> + Clone {
        self.listings().iter().filter_map(|listing| self.slot(listing.slot))
    }

    fn listings(&self) -> &[Listing] {
        self.storage.directory().head(self.len as usize)
    }

    #[inline(always)]
    fn level_listings(&self) -> &[Listing] {
        self.storage.level().map_or(&[], |level| level.listings)
    }

    fn slot(&self, slot: u32) -> Option<(Id, &Collider<S::Geometry>)> {
        let content = match self.storage.level() {
            Some(level) if slot >= LEVEL_SLOTS => level.slots.get((slot - LEVEL_SLOTS) as usize),
            _ => self.storage.slots().get(slot as usize),
        };
        content?.as_ref().map(|(id, collider)| (*id, collider))
    }

    /// The slot of one of the scene's own colliders.
    fn slot_of(&self, id: Id) -> Option<u32> {
        Some(self.listings().sure(self.line_of(id, 0).ok()?)?.slot)
    }

    #[inline(always)]
    fn level_slot_of(&self, id: Id) -> Option<u32> {
        let listings = self.storage.level()?.listings;
        let line = listings.binary_search_by_key(&id.0, |listing| listing.id.0).ok()?;
        Some(LEVEL_SLOTS + listings.sure(line)?.slot)
    }

    /// Why a change cannot find `id` among the scene's own colliders.
    #[inline(always)]
    fn missing(&self, id: Id) -> SceneError {
        self.level_slot_of(id).map_or(SceneError::UnknownId(id), |_| SceneError::InLevel(id))
    }

    /// The directory's line for `id`, or the line where it would go. It is found at once if the
    /// ids from line `near` to it are consecutive.
    fn line_of(&self, id: Id, near: usize) -> Result<usize, usize> {
        let listings = self.listings();
        let guess =
            listings.get(near).map(|at| (near as u32).wrapping_add(id.0.wrapping_sub(at.id.0)));
        match guess.map(|line| line as usize) {
            Some(line) if listings.get(line).is_some_and(|at| at.id == id) => Ok(line),
            _ => listings.binary_search_by_key(&id.0, |listing| listing.id.0),
        }
    }
}

impl<S: Clone> Clone for Scene<S> {
    fn clone(&self) -> Self {
        Self { storage: self.storage.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.storage.clone_from(&source.storage);
        (self.len, self.fresh, self.largest) = (source.len, source.fresh, source.largest);
    }
}

/// Two scenes are equal if they hold equal colliders under the same ids. Their capacity, broad phase
/// and past do not count.
impl<S: Storage<Geometry: PartialEq>> PartialEq for Scene<S> {
    fn eq(&self, other: &Self) -> bool {
        if core::ptr::eq(self.level_listings(), other.level_listings()) {
            return self.len == other.len && self.iter_own().eq(other.iter_own());
        }
        self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl<S: Storage<Geometry: Eq>> Eq for Scene<S> {}

/// Hashes the [`checksum`](Self::checksum), so it does not read the bytes of cooked geometry.
impl<S: Storage> core::hash::Hash for Scene<S> {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.checksum());
    }
}

/// Lists the colliders by id.
impl<S: Storage<Geometry: core::fmt::Debug>> core::fmt::Debug for Scene<S> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(feature = "defmt")]
impl<S: Storage<Geometry: defmt::Format>> defmt::Format for Scene<S> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Scene of {}:", self.len());
        self.iter().for_each(|(id, collider)| defmt::write!(f, " {}: {};", id, collider));
    }
}
