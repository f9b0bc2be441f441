//! The kinds of memory that bodies, contacts and joints can live in.

use crate::small::Sure;
use core::fmt::Debug;
use core::ops::DerefMut;

/// Where a [`Dynamics`](super::Dynamics) and its [`Workspace`](super::Workspace) keep their lists:
/// [`FixedRoom`], [`BufferRoom`](super::BufferRoom), or `HeapRoom` with the `alloc` feature. Name it
/// to write code for any of them.
pub trait Room: sealed::Lists {}

pub(super) mod sealed {
    use super::*;

    pub trait List<T>: DerefMut<Target = [T]> + Debug {
        const EMPTY: Self;
        /// The most items that it can hold.
        fn room(&self) -> usize;
        /// False if there is no room.
        fn add(&mut self, item: T) -> bool;
        fn cut(&mut self, len: usize);
        /// Replaces its items with these, for which it has room.
        fn refill(&mut self, items: &[T]);

        /// Gives it this length, or as much as there is room for.
        fn fit(&mut self, len: usize, blank: T)
        where
            T: Copy,
        {
            self.cut(len);
            while self.len() < len && self.add(blank) {}
        }

        /// False if there is no room.
        fn add_at(&mut self, index: usize, item: T) -> bool {
            let has_room = self.add(item);
            if has_room {
                self.tail_mut(index).rotate_up();
            }
            has_room
        }

        fn keep(&mut self, mut is_kept: impl FnMut(&T) -> bool)
        where
            T: Copy,
        {
            let mut kept = 0;
            for index in 0..self.len() {
                if let Some(item) = self.sure(index)
                    && is_kept(item)
                {
                    if kept < index {
                        let item = *item;
                        self.put(kept, item);
                    }
                    kept += 1;
                }
            }
            self.cut(kept);
        }
    }

    pub trait Lists {
        type PerBody<T: Copy + Debug + 'static>: List<T>;
        type PerContact<T: Copy + Debug + 'static>: List<T>;
        type PerJoint<T: Copy + Debug + 'static>: List<T>;
        type PerPiece<T: Copy + Debug + 'static>: List<T>;
    }
}

use sealed::{List, Lists};

/// Room for so many bodies, contacts and joints, and for one body to be near so many pieces of
/// the ground or of another body.
#[derive(Clone, Copy, Debug)]
pub struct FixedRoom<
    const BODIES: usize,
    const CONTACTS: usize,
    const JOINTS: usize,
    const PIECES: usize,
>;

impl<const B: usize, const C: usize, const J: usize, const P: usize> Room
    for FixedRoom<B, C, J, P>
{
}

impl<const B: usize, const C: usize, const J: usize, const P: usize> Lists
    for FixedRoom<B, C, J, P>
{
    type PerBody<T: Copy + Debug + 'static> = heapless::Vec<T, B>;
    type PerContact<T: Copy + Debug + 'static> = heapless::Vec<T, C>;
    type PerJoint<T: Copy + Debug + 'static> = heapless::Vec<T, J>;
    type PerPiece<T: Copy + Debug + 'static> = heapless::Vec<T, P>;
}

impl<T: Copy + Debug, const N: usize> List<T> for heapless::Vec<T, N> {
    const EMPTY: Self = Self::new();

    fn room(&self) -> usize {
        N
    }

    fn refill(&mut self, items: &[T]) {
        self.clear();
        _ = self.extend_from_slice(items);
    }

    fn add(&mut self, item: T) -> bool {
        self.push(item).is_ok()
    }

    fn cut(&mut self, len: usize) {
        self.truncate(len);
    }
}

/// Lists that grow as they must, and are never full.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug)]
pub struct HeapRoom;

#[cfg(feature = "alloc")]
mod heap {
    use super::{Debug, HeapRoom, List, Lists, Room};
    use alloc::vec::Vec;

    impl Room for HeapRoom {}

    impl Lists for HeapRoom {
        type PerBody<T: Copy + Debug + 'static> = Vec<T>;
        type PerContact<T: Copy + Debug + 'static> = Vec<T>;
        type PerJoint<T: Copy + Debug + 'static> = Vec<T>;
        type PerPiece<T: Copy + Debug + 'static> = Vec<T>;
    }

    impl<T: Copy + Debug> List<T> for Vec<T> {
        const EMPTY: Self = Self::new();

        fn room(&self) -> usize {
            usize::MAX
        }

        fn refill(&mut self, items: &[T]) {
            self.clear();
            self.extend_from_slice(items);
        }

        fn add(&mut self, item: T) -> bool {
            self.push(item);
            true
        }

        fn cut(&mut self, len: usize) {
            self.truncate(len);
        }
    }
}
