//! Many results in a caller's buffer, in canonical order.

use core::ops::Deref;

use crate::{Digest, Digestible};

/// The results of a query that gives many: the start of the caller's buffer, in canonical order.
///
/// A buffer that is too short gets the first results in that order, and the rest are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Found<'b, T> {
    items: &'b [T],
    overflowed: bool,
}

impl<'b, T> Found<'b, T> {
    /// Whether there were more results than the buffer holds.
    pub const fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// The results, for as long as the buffer is borrowed.
    pub const fn as_slice(&self) -> &'b [T] {
        self.items
    }
}

impl<T> Deref for Found<'_, T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        self.items
    }
}

impl<'b, T> IntoIterator for Found<'b, T> {
    type Item = &'b T;
    type IntoIter = core::slice::Iter<'b, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<'b, T> IntoIterator for &Found<'b, T> {
    type Item = &'b T;
    type IntoIter = core::slice::Iter<'b, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<T: Digestible> Digestible for Found<'_, T> {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(self.items).add(&self.overflowed);
    }
}

/// A result with a place in the canonical order. No two results of one query have the same.
pub(crate) trait Ranked: Copy {
    type Rank: Ord;
    fn rank(&self) -> Self::Rank;

    /// Puts `self` in `best` if it comes first.
    #[inline]
    fn compete(self, best: &mut Option<Self>) {
        if best.as_ref().is_none_or(|best| self.rank() < best.rank()) {
            *best = Some(self);
        }
    }
}

/// Gathers results in any order and keeps the first that fit.
pub(crate) struct Collector<'b, T> {
    /// Once it is full, a heap with the last in order on top.
    buffer: &'b mut [T],
    len: usize,
    overflowed: bool,
}

impl<'b, T: Ranked> Collector<'b, T> {
    pub(crate) fn new(buffer: &'b mut [T]) -> Self {
        Self { buffer, len: 0, overflowed: false }
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        if let Some(free) = self.buffer.get_mut(self.len) {
            *free = item;
            self.len += 1;
            if self.len == self.buffer.len() {
                make_heap(self.buffer);
            }
            return;
        }
        self.overflowed = true;
        if self.buffer.first().is_some_and(|last| item.rank() < last.rank()) {
            sink(self.buffer, 0, item);
        }
    }

    /// The result that a new one must come before, once the buffer is full.
    pub(crate) fn last_kept(&self) -> Option<&T> {
        self.buffer.first().filter(|_| self.len == self.buffer.len())
    }

    /// Sorts by heapsort, which needs no stack and little code.
    pub(crate) fn finish(self) -> Found<'b, T> {
        let items = &mut self.buffer[..self.len];
        if !items.is_sorted_by_key(T::rank) {
            make_heap(items);
            for end in (1..items.len()).rev() {
                let moved = items[end];
                items[end] = items[0];
                sink(&mut items[..end], 0, moved);
            }
        }
        Found { items, overflowed: self.overflowed }
    }
}

fn make_heap<T: Ranked>(items: &mut [T]) {
    for index in (0..items.len() / 2).rev() {
        sink(items, index, items[index]);
    }
}

/// Puts `item` at `hole` or below it, so that `heap` is a heap again from there down.
fn sink<T: Ranked>(heap: &mut [T], mut hole: usize, item: T) {
    let rank = item.rank();
    while let Some(left) = heap.get(2 * hole + 1) {
        let child = 2 * hole
            + 1
            + usize::from(heap.get(2 * hole + 2).is_some_and(|right| right.rank() > left.rank()));
        if heap[child].rank() <= rank {
            break;
        }
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = item;
}
