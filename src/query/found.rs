//! Many results in a caller's buffer, in canonical order.

use core::ops::Deref;

use crate::small::{IS_SMALL, Sure, heapsort, make_heap, sink};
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
    #[cfg(feature = "character")]
    pub(crate) const fn new(items: &'b [T], overflowed: bool) -> Self {
        Self { items, overflowed }
    }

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
    type Rank: Copy + Ord;
    fn rank(&self) -> Self::Rank;

    /// Puts `self` in `best` if it comes first.
    // Inlined, the copy is a `memmove`, which nothing else links.
    #[cfg_attr(compact, inline(never))]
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

    /// One that is only to be finished, of the first `len` items.
    pub(super) fn of(buffer: &'b mut [T], len: usize, overflowed: bool) -> Self {
        Self { buffer, len, overflowed }
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        if let Some(free) = self.buffer.get_mut(self.len) {
            *free = item;
            self.len += 1;
            if self.len == self.buffer.len() {
                make_heap(self.buffer, T::rank);
            }
            return;
        }
        self.overflowed = true;
        if self.buffer.first().is_some_and(|last| item.rank() < last.rank()) {
            sink(self.buffer, 0, item, T::rank);
        }
    }

    /// The result that a new one must come before, once the buffer is full.
    pub(crate) fn last_kept(&self) -> Option<&T> {
        self.buffer.first().filter(|_| self.len == self.buffer.len())
    }

    pub(crate) fn finish(self) -> Found<'b, T> {
        let items = self.buffer.head_mut(self.len);
        if !items.is_sorted_by_key(T::rank) {
            heapsort(items, T::rank);
        }
        Found { items, overflowed: self.overflowed }
    }

    /// [`finish`](Self::finish) for thousands of results: several times quicker, for more code
    /// and stack than firmware has to spare.
    pub(crate) fn finish_many(self) -> Found<'b, T> {
        if IS_SMALL {
            return self.finish();
        }
        let items = &mut self.buffer[..self.len];
        if size_of::<T>() > 2 * size_of::<Keyed<T::Rank>>() {
            quicksort::<T, KEYED_RUN>(items, sort_by_keys);
        } else {
            quicksort::<T, SHORT_RUN>(items, insertion_sort);
        }
        Found { items, overflowed: self.overflowed }
    }
}

/// The longest runs that are sorted by insertion, and by their keys.
const SHORT_RUN: usize = 12;
const KEYED_RUN: usize = 256;

/// Stands in for a large result while it is sorted.
#[derive(Clone, Copy)]
struct Keyed<R> {
    rank: R,
    place: u16,
}

impl<R: Copy + Ord> Ranked for Keyed<R> {
    type Rank = R;

    #[inline(always)]
    fn rank(&self) -> R {
        self.rank
    }
}

/// Sorts at most [`KEYED_RUN`] items, and moves each only once.
fn sort_by_keys<T: Ranked>(items: &mut [T]) {
    let mut keys = heapless::Vec::<_, KEYED_RUN>::new();
    for (item, place) in items.iter().zip(0..) {
        _ = keys.push(Keyed { rank: item.rank(), place });
    }
    quicksort::<_, SHORT_RUN>(&mut keys, insertion_sort);
    for start in 0..keys.len() {
        if usize::from(keys[start].place) == start {
            continue;
        }
        // Each place of a cycle takes the item that its key came from.
        let (first, mut hole) = (items[start], start);
        loop {
            let from = usize::from(core::mem::replace(&mut keys[hole].place, hole as u16));
            if from == start {
                break;
            }
            items.copy_within(from..=from, hole);
            hole = from;
        }
        items[hole] = first;
    }
}

/// A run that is still long after too many partitions goes to heapsort, so that the time is
/// `n log n` and the stack fixed for any input.
fn quicksort<T: Ranked, const RUN: usize>(items: &mut [T], sort_run: impl Fn(&mut [T])) {
    // The end of each pending run, and how many partitions have led to it.
    let (mut runs, mut pending, mut start) = ([(items.len(), 0u8); 33], 1, 0);
    while pending > 0 {
        let (end, depth) = runs[pending - 1];
        let run = &mut items[start..end];
        if run.len() > RUN && usize::from(depth) + 1 < runs.len() {
            runs[pending] = (start + partition(run), depth + 1);
            runs[pending - 1].1 = depth + 1;
            pending += 1;
        } else {
            if run.len() > RUN {
                heapsort(run, T::rank)
            } else {
                sort_run(run)
            }
            (start, pending) = (end, pending - 1);
        }
    }
}

/// Moves the items before the median of three to the front, and counts them. No branch depends on
/// the order, which would be mispredicted half the time.
fn partition<T: Ranked>(items: &mut [T]) -> usize {
    let [a, b, c] = [1, 2, 3].map(|quarter| items[items.len() / 4 * quarter].rank());
    let pivot = if a < b { b.min(a.max(c)) } else { a.min(b.max(c)) };
    let mut before = 0;
    for index in 0..items.len() {
        let is_before = items[index].rank() < pivot;
        items.swap(index, before);
        before += usize::from(is_before);
    }
    before
}

fn insertion_sort<T: Ranked>(items: &mut [T]) {
    for end in 1..items.len() {
        let (item, mut hole) = (items[end], end);
        while hole > 0 && item.rank() < items[hole - 1].rank() {
            items[hole] = items[hole - 1];
            hole -= 1;
        }
        items[hole] = item;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Id;

    #[test]
    fn many_results_sort_whatever_their_pattern() {
        let patterns: [fn(u32) -> u32; 4] = [|i| i, |i| !i, |i| i % 3, |i| Digest::of(&i) as u32];
        for (pattern, len) in patterns.into_iter().flat_map(|it| [0, 12, 13, 5000].map(|n| (it, n)))
        {
            let mut ids: std::vec::Vec<_> = (0..len).map(pattern).map(Id).collect();
            let mut expected = ids.clone();
            expected.sort();
            let mut by_keys = ids.clone();
            quicksort::<_, SHORT_RUN>(&mut ids, insertion_sort);
            quicksort::<_, KEYED_RUN>(&mut by_keys, sort_by_keys);
            assert_eq!((&ids, &by_keys), (&expected, &expected));
        }
    }
}
