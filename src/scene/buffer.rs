//! A scene in memory that its caller lends, with a capacity that is chosen at run time.

use super::level::join;
use super::storage::Slot;
use super::storage::sealed::{Arrays, Listing, PartsMut};
use super::{LevelStorage, Scene, Storage};
use crate::spatial::BoxIndex;
use crate::spatial::broad::{BufferArena, ITEM_WORDS, MAX_CAPACITY};
use crate::{Error, SceneError, Shape};

/// Lends the arrays of a [`BufferScene`] or a `BufferDynamics`. Implement it on any arena.
///
/// A constructor asks for all its arrays even after one was refused, so a `Memory` that only adds
/// up what is asked of it finds the size that is needed.
pub trait Memory<'m> {
    /// `len` copies of `blank`, or `None` if there is no room.
    fn lend<T: Copy + 'm>(&mut self, len: usize, blank: T) -> Option<&'m mut [T]>;
}

/// The storage of a [`BufferScene`].
#[derive(Debug)]
pub struct BufferStorage<'m, 'a> {
    slots: &'m mut [Slot<Shape<'a>>],
    directory: &'m mut [Listing],
    index: BoxIndex<BufferArena<'m>>,
}

/// A scene that is sized at run time and needs no allocator. It borrows its memory for `'m`, and
/// its cooked geometry for `'a`.
///
/// ```
/// use samehit::{BufferScene, Collider, Dir, Id, Memory, Plane};
///
/// struct Leak;
///
/// impl Memory<'static> for Leak {
///     fn lend<T: Copy + 'static>(&mut self, len: usize, blank: T) -> Option<&'static mut [T]> {
///         Some(vec![blank; len].leak())
///     }
/// }
///
/// let mut scene = BufferScene::new_in(100, &mut Leak)?;
/// scene.insert(Id(0), Collider::new(Plane::new(Dir::Y)))?;
/// # Ok::<(), samehit::Error>(())
/// ```
pub type BufferScene<'m, 'a> = Scene<BufferStorage<'m, 'a>>;

/// A [`BufferScene`] on a borrowed level.
pub type BufferLevelScene<'m, 'a> =
    Scene<LevelStorage<BufferStorage<'m, 'a>, &'m BufferScene<'m, 'a>>>;

impl<'m, 'a> BufferScene<'m, 'a> {
    /// An empty scene with room for `capacity` colliders.
    ///
    /// # Errors
    /// If the capacity is above 2^24, or `memory` refuses.
    pub fn new_in(capacity: usize, memory: &mut impl Memory<'m>) -> Result<Self, Error> {
        if capacity > MAX_CAPACITY {
            return Err(SceneError::CapacityLimit.into());
        }
        let slots = memory.lend(capacity, None).filter(|it| it.len() == capacity);
        let directory = memory.lend(capacity, Listing::BLANK).filter(|it| it.len() == capacity);
        let words = memory.lend(capacity, [0; ITEM_WORDS]).filter(|it| it.len() == capacity);
        let (Some(slots), Some(directory), Some(words)) = (slots, directory, words) else {
            return Err(SceneError::OutOfMemory { capacity: capacity as u32 }.into());
        };
        let storage = BufferStorage { slots, directory, index: BoxIndex::over(BufferArena(words)) };
        Ok(Self { storage, len: 0, fresh: 0, largest: 0 })
    }

    /// This scene on a [level](LevelStorage), which it reads once.
    ///
    /// # Errors
    /// If a collider of the level is not static, or has the id of one of this scene.
    pub fn with_level(self, level: &'m Self) -> Result<BufferLevelScene<'m, 'a>, Error> {
        join(self, level)
    }

    /// Makes this a copy of `source`, in place of `clone_from`.
    ///
    /// # Errors
    /// [`SceneError::OtherCapacity`] unless the two have one capacity.
    pub fn copy_from(&mut self, source: &BufferScene<'_, 'a>) -> Result<(), Error> {
        self.storage.copy_from(&source.storage)?;
        (self.len, self.fresh, self.largest) = (source.len, source.fresh, source.largest);
        Ok(())
    }
}

impl BufferLevelScene<'_, '_> {
    /// Makes this a copy of `source`, which stands on an equal level.
    ///
    /// # Errors
    /// [`SceneError::WrongLevel`], and [`SceneError::OtherCapacity`].
    pub fn copy_from(&mut self, source: &Self) -> Result<(), Error> {
        if self.storage.checksum != source.storage.checksum {
            return Err(SceneError::WrongLevel { checksum: source.storage.checksum }.into());
        }
        self.storage.own.copy_from(&source.storage.own)?;
        (self.len, self.fresh, self.largest) = (source.len, source.fresh, source.largest);
        Ok(())
    }
}

impl<'a> BufferStorage<'_, 'a> {
    fn copy_from(&mut self, source: &BufferStorage<'_, 'a>) -> Result<(), Error> {
        if self.slots.len() != source.slots.len() {
            return Err(SceneError::OtherCapacity.into());
        }
        self.slots.iter_mut().zip(&*source.slots).for_each(|(to, from)| *to = *from);
        self.directory.iter_mut().zip(&*source.directory).for_each(|(to, from)| *to = *from);
        self.index.copy_from(&source.index);
        Ok(())
    }
}

impl<'a> Storage for BufferStorage<'_, 'a> {
    type Geometry = Shape<'a>;
}

impl<'m, 'a> Arrays<Shape<'a>> for BufferStorage<'m, 'a> {
    type Arena = BufferArena<'m>;
    type LevelArena = BufferArena<'m>;

    fn slots(&self) -> &[Slot<Shape<'a>>] {
        self.slots
    }

    fn directory(&self) -> &[Listing] {
        self.directory
    }

    fn index(&self) -> &BoxIndex<Self::Arena> {
        &self.index
    }

    fn parts_mut(&mut self) -> PartsMut<'_, Shape<'a>, Self::Arena> {
        PartsMut { slots: self.slots, directory: self.directory, index: &mut self.index }
    }
}
