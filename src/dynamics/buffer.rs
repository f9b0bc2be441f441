//! Lists in memory that the caller lends, with capacities that are chosen at run time.

use core::fmt::Debug;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::room::Room;
use super::room::sealed::{List, Lists};
use crate::Memory;

/// Lists that a [`Memory`] lends for `'m`. Make the dynamics and its workspace with `new_in`.
// It is not `Clone`, and so neither is a `BufferDynamics`, whose copy would have no memory.
#[derive(Debug)]
pub struct BufferRoom<'m>(PhantomData<&'m ()>);

/// The room of a `BufferDynamics`, as the parameters of a [`FixedRoom`](super::FixedRoom) give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Capacities {
    /// The most bodies.
    pub bodies: usize,
    /// The most contacts. A pile takes about three for each body.
    pub contacts: usize,
    /// The most joints.
    pub joints: usize,
    /// The most pieces of the ground or of another body that one body can be near.
    pub pieces: usize,
}

impl Capacities {
    /// These capacities, and 32 pieces.
    pub const fn new(bodies: usize, contacts: usize, joints: usize) -> Self {
        Self { bodies, contacts, joints, pieces: 32 }
    }

    /// Sets the [`pieces`](Self::pieces).
    #[must_use]
    pub const fn with_pieces(self, pieces: usize) -> Self {
        Self { pieces, ..self }
    }
}

impl Room for BufferRoom<'_> {}

impl<'m> Lists for BufferRoom<'m> {
    type PerBody<T: Copy + Debug + 'static> = BufferList<'m, T>;
    type PerContact<T: Copy + Debug + 'static> = BufferList<'m, T>;
    type PerJoint<T: Copy + Debug + 'static> = BufferList<'m, T>;
    type PerPiece<T: Copy + Debug + 'static> = BufferList<'m, T>;
}

#[derive(Debug)]
pub struct BufferList<'m, T> {
    room: &'m mut [T],
    len: usize,
}

impl<'m, T: Copy> BufferList<'m, T> {
    const fn without_room() -> Self {
        Self { room: &mut [], len: 0 }
    }

    pub(super) fn new_in(capacity: usize, blank: T, memory: &mut impl Memory<'m>) -> Option<Self> {
        let room = memory.lend(capacity, blank).filter(|it| it.len() == capacity)?;
        Some(Self { room, len: 0 })
    }
}

impl<T> Deref for BufferList<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.room.get(..self.len).unwrap_or_default()
    }
}

impl<T> DerefMut for BufferList<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.room.get_mut(..self.len).unwrap_or_default()
    }
}

impl<T: Copy + Debug> List<T> for BufferList<'_, T> {
    const EMPTY: Self = Self::without_room();

    fn room(&self) -> usize {
        self.room.len()
    }

    fn add(&mut self, item: T) -> bool {
        let Some(place) = self.room.get_mut(self.len) else { return false };
        (*place, self.len) = (item, self.len + 1);
        true
    }

    fn cut(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    fn refill(&mut self, items: &[T]) {
        self.room.iter_mut().zip(items).for_each(|(to, from)| *to = *from);
        self.len = items.len().min(self.room.len());
    }
}
