//! The memory of a box index: one run of words, cut into records, nodes and a table.
//!
//! Words rather than three typed arrays, because a fixed arena has `N / 3` nodes and an array's
//! length cannot be computed from a const parameter. All zeros is the empty state.

use super::tree::{DynamicNode, NODE_WORDS};
use crate::small::Sure;
use crate::{Aabb, Vec3};

/// The most items an index can hold. It bounds the tree's height, and so every walk's stack.
pub(crate) const MAX_CAPACITY: usize = 1 << 24;

const RECORD_WORDS: usize = 8;
/// A tree over `n > 8` items has at most `(n + 1) / 3` nodes, and fits in this many words each.
/// Guarded by `half_full_nodes_fit_the_arena`.
const TREE_WORDS: usize = 20;
/// The heads of a grid's cells, or the sort keys of a tree while it is rebuilt.
const TABLE_WORDS: usize = 4;
pub(crate) const ITEM_WORDS: usize = RECORD_WORDS + TREE_WORDS + TABLE_WORDS;

/// Where a [`BoxIndex`](super::BoxIndex) keeps its data: [`FixedArena`], or `HeapArena` with the
/// `alloc` feature.
pub trait Arena: sealed::Words {}

pub(super) mod sealed {
    pub trait Words {
        fn words(&self) -> &[i32];
        fn words_mut(&mut self) -> &mut [i32];
    }
}

/// Room for `N` boxes, held inline: 128 bytes each.
#[derive(Clone, Debug)]
pub struct FixedArena<const N: usize>([[i32; ITEM_WORDS]; N]);

impl<const N: usize> FixedArena<N> {
    pub(super) const fn new() -> Self {
        const { assert!(N as u64 <= MAX_CAPACITY as u64, "the capacity limit is 16,777,216") };
        Self([[0; ITEM_WORDS]; N])
    }
}

impl<const N: usize> Arena for FixedArena<N> {}

impl<const N: usize> sealed::Words for FixedArena<N> {
    fn words(&self) -> &[i32] {
        self.0.as_flattened()
    }

    fn words_mut(&mut self) -> &mut [i32] {
        self.0.as_flattened_mut()
    }
}

/// The room of a [`BufferScene`](crate::BufferScene)'s boxes.
#[derive(Debug)]
pub struct BufferArena<'m>(pub(crate) &'m mut [[i32; ITEM_WORDS]]);

impl Arena for BufferArena<'_> {}

impl sealed::Words for BufferArena<'_> {
    fn words(&self) -> &[i32] {
        self.0.as_flattened()
    }

    fn words_mut(&mut self) -> &mut [i32] {
        self.0.as_flattened_mut()
    }
}

/// Room for a number of boxes chosen at run time: 128 bytes each.
#[cfg(feature = "alloc")]
#[derive(Debug)]
pub struct HeapArena(alloc::vec::Vec<i32>);

#[cfg(feature = "alloc")]
impl HeapArena {
    pub(super) const fn new() -> Self {
        Self(alloc::vec::Vec::new())
    }

    /// Keeps the records. The nodes and the table move, so the caller rebuilds them.
    pub(super) fn grow(&mut self, capacity: usize) -> Result<(), crate::SceneError> {
        let refused = crate::SceneError::OutOfMemory { capacity: capacity as u32 };
        let words = capacity.checked_mul(ITEM_WORDS).ok_or(refused)?;
        self.0.try_reserve_exact(words - self.0.len()).map_err(|_| refused)?;
        self.0.truncate(capacity_of(&self.0) * RECORD_WORDS);
        self.0.resize(words, 0);
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl Clone for HeapArena {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

#[cfg(feature = "alloc")]
impl Arena for HeapArena {}

#[cfg(feature = "alloc")]
impl sealed::Words for HeapArena {
    fn words(&self) -> &[i32] {
        &self.0
    }

    fn words_mut(&mut self) -> &mut [i32] {
        &mut self.0
    }
}

pub(super) fn capacity_of(words: &[i32]) -> usize {
    words.len() / ITEM_WORDS
}

/// The regions of an arena, for reading.
#[derive(Clone, Copy)]
pub(super) struct Regions<'a> {
    pub records: &'a [ItemRecord],
    pub nodes: &'a [DynamicNode],
    pub table: &'a [i32],
}

impl<'a> Regions<'a> {
    #[inline]
    pub fn of(words: &'a [i32]) -> Self {
        let capacity = capacity_of(words);
        let (records, rest) = words.split_at_checked(capacity * RECORD_WORDS).unwrap_or_default();
        let (table, nodes) = rest.split_at_checked(capacity * TABLE_WORDS).unwrap_or_default();
        Self { records: records.as_chunks().0, nodes: nodes.as_chunks::<NODE_WORDS>().0, table }
    }

    #[inline(always)]
    pub fn record(&self, item: u32) -> &'a ItemRecord {
        self.records.sure(item as usize).unwrap_or(&[0; _])
    }
}

/// The regions of an arena, for writing.
pub(super) struct RegionsMut<'a> {
    pub records: &'a mut [ItemRecord],
    pub nodes: &'a mut [DynamicNode],
    pub table: &'a mut [i32],
}

impl<'a> RegionsMut<'a> {
    #[inline]
    pub fn of(words: &'a mut [i32]) -> Self {
        let capacity = capacity_of(words);
        let (records, rest) = words.divide_mut(capacity * RECORD_WORDS);
        let (table, nodes) = rest.divide_mut(capacity * TABLE_WORDS);
        Self { records: records.as_chunks_mut().0, nodes: nodes.as_chunks_mut().0, table }
    }

    #[inline(always)]
    pub fn bounds(&self, item: u32) -> Aabb {
        self.records.sure(item as usize).unwrap_or(&[0; _]).bounds()
    }

    #[inline(always)]
    pub fn change(&mut self, item: u32, change: impl FnOnce(&mut ItemRecord)) {
        if let Some(record) = self.records.sure_mut(item as usize) {
            change(record);
        }
    }
}

/// The structure that holds an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Absent = 0,
    Tree = 1,
    /// The list that every walk scans: unbounded boxes, and all boxes of a tiny index.
    List = 2,
    Grid = 3,
}

/// One item: its box, its [`Home`] with a link back into it and whether it is static, and the next
/// item of its chain.
pub(super) type ItemRecord = [i32; RECORD_WORDS];

const HOME: usize = 6;
const NEXT: usize = 7;
/// The bit of the word at [`HOME`] that marks a static item.
const STATIC: i32 = i32::MIN;

pub(super) trait RecordFields {
    fn bounds(&self) -> Aabb;
    fn set_bounds(&mut self, bounds: &Aabb);
    fn home(&self) -> Home;
    /// The item's place in the tree, or the link to the item before it in its chain.
    fn back(&self) -> u32;
    fn set_home(&mut self, home: Home, back: u32);
    /// Two static items are never a pair.
    fn is_static(&self) -> bool;
    fn set_static(&mut self, is_static: bool);
}

impl RecordFields for ItemRecord {
    fn bounds(&self) -> Aabb {
        let [a, b, c, x, y, z, ..] = *self;
        Aabb { min: Vec3::from_bits([a, b, c]), max: Vec3::from_bits([x, y, z]) }
    }

    #[inline]
    fn set_bounds(&mut self, bounds: &Aabb) {
        let ([a, b, c], [x, y, z]) = (bounds.min.to_bits(), bounds.max.to_bits());
        *self = [a, b, c, x, y, z, self[HOME], self[NEXT]];
    }

    fn home(&self) -> Home {
        match self[HOME] & 3 {
            0 => Home::Absent,
            1 => Home::Tree,
            2 => Home::List,
            _ => Home::Grid,
        }
    }

    fn back(&self) -> u32 {
        (self[HOME] & !STATIC) as u32 >> 2
    }

    fn set_home(&mut self, home: Home, back: u32) {
        // Bits: a place is below 2^26, a link at most 2^24.
        self[HOME] = self[HOME] & STATIC | (back << 2 | home as u32) as i32;
    }

    fn is_static(&self) -> bool {
        self[HOME] & STATIC != 0
    }

    fn set_static(&mut self, is_static: bool) {
        self[HOME] = self[HOME] & !STATIC | if is_static { STATIC } else { 0 };
    }
}

/// Doubly linked chains of records. A link is the item plus one, so that zero ends a chain.
pub(super) mod chain {
    use super::{Home, ItemRecord, NEXT, RecordFields};
    use crate::small::{Occupied, Sure, sure};

    pub fn push(records: &mut [ItemRecord], head: &mut i32, item: u32, home: Home) {
        let Some(mut records) = sure(Occupied::new(records)) else { return };
        if *head != 0 {
            records[*head as usize - 1].set_home(home, item + 1);
        }
        records[item].set_home(home, 0);
        records[item][NEXT] = core::mem::replace(head, item as i32 + 1);
    }

    /// [`push`] for a chain that keeps its static items last, so that a walk can stop at the first.
    pub fn push_sorted(records: &mut [ItemRecord], head: &mut i32, item: u32, home: Home) {
        let is_static = records.sure(item as usize).is_some_and(RecordFields::is_static);
        let ahead = items(records, *head).take_while(|(_, it)| is_static && !it.is_static());
        let Some((before, mut rest)) = ahead.last().map(|(item, record)| (item, record[NEXT]))
        else {
            return push(records, head, item, home);
        };
        push(records, &mut rest, item, home);
        let Some(mut records) = sure(Occupied::new(records)) else { return };
        records[before][NEXT] = rest;
        records[item].set_home(home, before + 1);
    }

    pub fn unlink(records: &mut [ItemRecord], head: &mut i32, item: u32) {
        let Some(mut records) = sure(Occupied::new(records)) else { return };
        let record = records[item];
        match record.back() {
            0 => *head = record[NEXT],
            before => records[before as usize - 1][NEXT] = record[NEXT],
        }
        if record[NEXT] != 0 {
            records[record[NEXT] as usize - 1].set_home(record.home(), record.back());
        }
    }

    pub fn items(
        records: &[ItemRecord],
        mut link: i32,
    ) -> impl Iterator<Item = (u32, &ItemRecord)> {
        core::iter::from_fn(move || {
            let item = (link as u32).checked_sub(1)?;
            let record = records.get(item as usize)?;
            link = record[NEXT];
            Some((item, record))
        })
    }
}
