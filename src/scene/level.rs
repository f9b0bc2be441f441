//! A scene on a level: static colliders that many scenes share, and none copies.

use core::fmt;
use core::ops::Deref;

use super::storage::Slot;
use super::storage::sealed::{Arrays, Level, LevelParts, Listing, PartsMut};
use super::{FixedScene, FixedStorage, Scene, Storage};
use crate::spatial::BoxIndex;
use crate::{Error, SceneError};

/// The storage of a scene that stands on a level: its own colliders in `S`, and a handle `L` to
/// another scene, whose colliders are all static. Make one with `with_level`.
///
/// Every query, and the checksum, answers as one scene with the colliders of both would. But
/// `clone`, the checksum, snapshots and pairs take no time for the level's colliders. Those cannot
/// be changed or removed, which is [`SceneError::InLevel`]. A door or a lift belongs in the scene.
///
/// ```
/// use samehit::{Collider, Dir, Filter, FixedScene, Id, Plane, Ray, Sphere, real, vec3};
///
/// let mut level = FixedScene::<100>::new();
/// level.insert(Id(0), Collider::new(Plane::new(Dir::Y)).with_static(true))?;
///
/// let mut scene = FixedScene::<8>::new().with_level(&level)?;
/// scene.insert(Id(1), Collider::new(Sphere::new(real!(1))?).at(vec3!(0, 1, 0)))?;
/// let saved = scene.clone(); // Copies one ball, and no level.
/// let hit = saved.raycast(Ray::between(vec3!(5, 5, 0), vec3!(5, -5, 0)), Filter::ALL).unwrap();
/// assert_eq!((hit.id, saved.len()), (Id(0), 2));
/// # Ok::<(), samehit::Error>(())
/// ```
pub struct LevelStorage<S, L> {
    pub(super) own: S,
    level: L,
    /// The level's, which cannot change while the handle is held.
    pub(super) checksum: u64,
}

/// A [`FixedScene`] of at most `N` colliders on a borrowed level of at most `LEVEL`.
pub type FixedLevelScene<'a, const N: usize, const LEVEL: usize> =
    Scene<LevelStorage<FixedStorage<'a, N>, &'a FixedScene<'a, LEVEL>>>;

impl<'a, const N: usize> FixedScene<'a, N> {
    /// This scene on a [level](LevelStorage). It reads the whole level once, so for a second
    /// scene on it, a clone is quicker.
    ///
    /// # Errors
    /// If a collider of the level is not static, or has the id of one of this scene.
    pub fn with_level<const LEVEL: usize>(
        self,
        level: &'a FixedScene<'a, LEVEL>,
    ) -> Result<FixedLevelScene<'a, N, LEVEL>, Error> {
        join(self, level)
    }
}

impl<S, L> Scene<LevelStorage<S, L>> {
    /// The level.
    pub fn level(&self) -> &L {
        &self.storage.level
    }

    /// The scene's own colliders, and the level: to go on to another level, or to shift the origin.
    pub fn into_parts(self) -> (Scene<S>, L) {
        let Self { storage: LevelStorage { own, level, .. }, len, fresh, largest } = self;
        (Scene { storage: own, len, fresh, largest }, level)
    }
}

pub(super) fn join<S: Storage, T: Storage, L: Deref<Target = Scene<T>>>(
    scene: Scene<S>,
    level: L,
) -> Result<Scene<LevelStorage<S, L>>, Error> {
    if let Some((id, _)) = level.iter().find(|(_, collider)| !collider.is_static) {
        return Err(SceneError::NotStatic(id).into());
    }
    scene.iter().try_for_each(|(id, _)| level.free_line(id).map(|_| ()))?;
    let (Scene { storage: own, len, fresh, largest }, checksum) = (scene, level.checksum());
    Ok(Scene { storage: LevelStorage { own, level, checksum }, len, fresh, largest })
}

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use heap::HeapLevelScene;

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
mod heap {
    use alloc::sync::Arc;

    use super::{LevelStorage, Scene, join};
    use crate::{Error, HeapScene, HeapStorage};

    /// A [`HeapScene`] on a level that it shares through an `Arc`. It is `'static`, `Send` and `Sync`.
    pub type HeapLevelScene = Scene<LevelStorage<HeapStorage, Arc<HeapScene>>>;

    impl HeapScene {
        /// This scene on a [level](LevelStorage). It reads the whole level once, so for a second
        /// scene on it, a clone is quicker.
        ///
        /// # Errors
        /// If a collider of the level is not static, or has the id of one of this scene.
        pub fn with_level(self, level: impl Into<Arc<Self>>) -> Result<HeapLevelScene, Error> {
            join(self, level.into())
        }
    }

    impl HeapLevelScene {
        /// Makes room for at least `additional` more colliders, as a [`HeapScene`] does.
        ///
        /// # Errors
        /// If the scene's own capacity would pass 2^24, or the allocator refuses.
        pub fn reserve(&mut self, additional: usize) -> Result<(), Error> {
            self.storage.own.make_room((self.len as usize).saturating_add(additional))
        }
    }
}

impl<S: Storage> Level<S::Geometry> for Scene<S> {
    type Arena = S::Arena;

    #[inline(always)]
    fn parts(&self, checksum: u64) -> LevelParts<'_, S::Geometry, S::Arena> {
        let (slots, index) = (self.storage.slots(), self.storage.index());
        LevelParts { slots, listings: self.listings(), index, checksum }
    }
}

impl<S: Storage, L> Storage for LevelStorage<S, L>
where
    L: Deref<Target: Level<S::Geometry>>,
{
    type Geometry = S::Geometry;
}

impl<S: Storage, L> Arrays<S::Geometry> for LevelStorage<S, L>
where
    L: Deref<Target: Level<S::Geometry>>,
{
    type Arena = S::Arena;
    type LevelArena = <L::Target as Level<S::Geometry>>::Arena;

    fn slots(&self) -> &[Slot<S::Geometry>] {
        self.own.slots()
    }

    fn directory(&self) -> &[Listing] {
        self.own.directory()
    }

    fn index(&self) -> &BoxIndex<S::Arena> {
        self.own.index()
    }

    fn parts_mut(&mut self) -> PartsMut<'_, S::Geometry, S::Arena> {
        self.own.parts_mut()
    }

    #[inline(always)]
    fn level(&self) -> Option<LevelParts<'_, S::Geometry, Self::LevelArena>> {
        Some(self.level.parts(self.checksum))
    }
}

impl<S: Clone, L: Clone> Clone for LevelStorage<S, L> {
    fn clone(&self) -> Self {
        Self { own: self.own.clone(), level: self.level.clone(), checksum: self.checksum }
    }

    fn clone_from(&mut self, source: &Self) {
        self.own.clone_from(&source.own);
        self.level.clone_from(&source.level);
        self.checksum = source.checksum;
    }
}

/// Names the level by its checksum.
impl<S: fmt::Debug, L> fmt::Debug for LevelStorage<S, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LevelStorage")
            .field("own", &self.own)
            .field("level", &self.checksum)
            .finish()
    }
}
