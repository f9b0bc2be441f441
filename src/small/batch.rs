//! Leaving a walk every few items, and taking it up again where it was.
//!
//! A walk says where it is on a [`Trail`]: at a leaf, say, named by the way down to it. When a
//! [`Batch`] is full the walk is stopped, and the next one goes straight back to that place.

use core::cell::Cell;
#[cfg(not(small))]
use core::marker::PhantomData;

use super::{IS_COMPACT, IS_SMALL};

/// Where a walk has got to.
struct TrailMark {
    /// What it means is up to the walk. In two halves, so that it needs no padding.
    place: Cell<[u32; 2]>,
    /// How many items have been found there.
    found: Cell<u32>,
    has_place: Cell<bool>,
    /// Which of several walks in a row the place is in.
    stage: Cell<u8>,
}

/// What a walk tells where it is. It has no size, and does nothing, unless the processor is small.
///
/// From a place on, a walk must find the items that it has not found before, under any lower limit too.
/// One that marks no place is run from its start each time, which takes quadratic time.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'t>(
    #[cfg(small)] Option<&'t TrailMark>,
    #[cfg(not(small))] PhantomData<&'t TrailMark>,
);

impl<'t> Trail<'t> {
    /// For a walk that runs to its end.
    pub(crate) const NONE: Self = Self::to(None);

    /// How many levels [`finished`](Self::finished) counts on, in four bits each.
    const LEVELS: usize = 16;

    const fn to(_bookmark: Option<&'t TrailMark>) -> Self {
        #[cfg(small)]
        return Self(_bookmark);
        #[cfg(not(small))]
        Self(PhantomData)
    }

    #[inline(always)]
    fn bookmark(self) -> Option<&'t TrailMark> {
        #[cfg(small)]
        return self.0;
        #[cfg(not(small))]
        None
    }

    /// The place that was marked last.
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn place(self) -> Option<[u32; 2]> {
        self.bookmark().filter(|it| it.has_place.get()).map(|it| it.place.get())
    }

    /// Says that the items which follow are at this place.
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn mark(self, place: [u32; 2]) {
        if let Some(bookmark) = self.bookmark() {
            bookmark.place.set(place);
            bookmark.has_place.set(true);
            bookmark.found.set(0);
        }
    }

    /// Whether the walk with this number, of several in a row, is still to be run.
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn enters(self, stage: u8) -> bool {
        let Some(bookmark) = self.bookmark() else { return true };
        if bookmark.stage.get() < stage {
            bookmark.stage.set(stage);
            bookmark.has_place.set(false);
            bookmark.found.set(0);
        }
        bookmark.stage.get() == stage
    }

    /// How many children of the node at `depth` are [`finished`](Self::finished).
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn finished_at(self, depth: usize) -> u32 {
        let half = self.place().and_then(|place| place.get(depth / 8).copied());
        half.map_or(0, |half| half >> (depth % 8 * 4) & 15)
    }

    /// Marks the place after a child of the node at `depth`, in a tree of up to eight children a node.
    /// A lower limit may take away only a node's last children.
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn finished(self, depth: usize) {
        if self.bookmark().is_some() && depth < Self::LEVELS {
            let [upper, lower] = self.place().unwrap_or_default();
            let one = 1 << (depth % 8 * 4);
            let counted = |half: u32| (half & (u32::MAX >> (28 - depth % 8 * 4))) + one;
            self.mark(if depth < 8 { [counted(upper), 0] } else { [upper, counted(lower)] });
        }
    }
}

/// Visits what `walk` finds within a limit, which the visitor lowers. `None` from it stops the walk.
///
/// On a small processor the visitor does not run inside the walk, so the two take the greater of
/// their stacks and not the sum.
#[inline(always)]
pub(crate) fn each_found<L: Copy + Ord>(
    mut limit: L,
    walk: impl Fn(L, Trail, &mut dyn FnMut(u32) -> Option<L>),
    mut visit: impl FnMut(u32) -> Option<L>,
) {
    if !IS_SMALL {
        return walk(limit, Trail::NONE, &mut visit);
    }
    let (mut batch, mut least) = (Batch::UNFILLED, limit);
    loop {
        if batch.taken == batch.len {
            // Items are skipped by their count, so then the walk must find the same ones again.
            if batch.bookmark.found.get() == 0 {
                limit = least;
            }
            let walk = |trail: Trail, found: &mut dyn FnMut(u32) -> bool| {
                walk(limit, trail, &mut |item| found(item).then_some(limit));
            };
            batch.refill(&walk, size_of::<L>() > 0);
        }
        let Some(item) = batch.take() else { return };
        let Some(answer) = visit(item) else { return };
        least = least.min(answer);
    }
}

/// Gives each item that it finds to a visitor, until that says no.
type ResumedWalk<'w> = &'w dyn Fn(Trail, &mut dyn FnMut(u32) -> bool);

/// The next few items of a walk.
struct Batch {
    items: [u32; Self::LEN],
    /// Its count is of the items at its place that have been in a batch.
    bookmark: TrailMark,
    /// How many items there are, and how many have been handed out.
    len: u8,
    taken: u8,
    is_last: bool,
}

impl Batch {
    const LEN: usize = if IS_COMPACT { 6 } else { 8 };
    #[expect(clippy::declare_interior_mutable_const, reason = "each use is a new batch")]
    const UNFILLED: Self = Self {
        items: [0; Self::LEN],
        bookmark: TrailMark {
            place: Cell::new([0; 2]),
            found: Cell::new(0),
            has_place: Cell::new(false),
            stage: Cell::new(0),
        },
        len: 0,
        taken: 0,
        is_last: false,
    };

    #[inline(never)]
    fn take(&mut self) -> Option<u32> {
        let item = self.items.get(usize::from(self.taken)).filter(|_| self.taken < self.len)?;
        self.taken += 1;
        Some(*item)
    }

    /// If the walk `has_limit`, the batch ends with a whole place where it can, so that the next
    /// walk may have a lower one.
    #[inline(never)]
    fn refill(&mut self, walk: ResumedWalk, has_limit: bool) {
        if core::mem::replace(&mut self.is_last, true) {
            return;
        }
        let Self { items, bookmark, len, taken, is_last } = self;
        let (mut to_skip, bookmark) = (bookmark.found.take(), &*bookmark);
        (*len, *taken) = (0, 0);
        walk(Trail::to(Some(bookmark)), &mut |item| {
            if to_skip > 0 {
                to_skip -= 1;
            } else if let Some(free) = items.get_mut(usize::from(*len)) {
                (*free, *len) = (item, *len + 1);
            } else {
                *is_last = false;
                return false;
            }
            bookmark.found.set(bookmark.found.get() + 1);
            true
        });
        if has_limit && !*is_last && bookmark.found.get() < u32::from(*len) {
            *len -= bookmark.found.take() as u8;
        }
    }
}

#[cfg(all(test, small))]
mod tests {
    use std::vec::Vec;

    use super::*;

    /// What is visited of `0..count` in leaves of `leaf`, and how many items the walks pass.
    fn walked(count: u32, leaf: u32, marks: bool, limit_after: fn(u32) -> u32) -> (Vec<u32>, u32) {
        let (mut seen, work) = (Vec::new(), Cell::new(0));
        let walk = |limit, trail: Trail, visit: &mut dyn FnMut(u32) -> Option<u32>| {
            // Within a leaf the farthest comes first, so a lower limit changes what a count means.
            (trail.place().map_or(0, |place| place[0])..count.div_ceil(leaf)).all(|number| {
                marks.then(|| trail.mark([number, 0]));
                let items = (number * leaf..count.min((number + 1) * leaf)).rev();
                let mut items = items.filter(|&item| item <= limit);
                items.all(|item| visit(item).inspect(|_| work.set(work.get() + 1)).is_some())
            });
        };
        each_found(u32::MAX, walk, |item| {
            seen.push(item);
            Some(limit_after(item))
        });
        seen.sort();
        (seen, work.get())
    }

    #[test]
    fn every_item_is_handed_out_once_and_in_linear_time() {
        for (count, leaf) in (0..70).chain([1000]).flat_map(|n| [1, 3, 8, 9, 20].map(|it| (n, it)))
        {
            for marks in [false, true] {
                let (seen, work) = walked(count, leaf, marks, |_| u32::MAX);
                assert_eq!(seen, (0..count).collect::<Vec<_>>());
                assert!(!marks || work <= 3 * count, "{work} for {count} in leaves of {leaf}");
            }
        }
    }

    #[test]
    fn a_lower_limit_shortens_the_walk_and_loses_nothing_within_it() {
        for leaf in [1, 3, 8, 9, 20] {
            let (seen, _) = walked(1000, leaf, true, |_| 30);
            assert_eq!(seen[..31], (0..31).collect::<Vec<_>>());
            assert!(seen.is_sorted_by(|a, b| a < b) && seen.len() <= 40, "{seen:?}");
        }
    }
}
