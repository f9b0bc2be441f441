//! Changing the whole tree at once: refitting its boxes, and building it anew.

use super::edit::{TreeMut, attach, leaf_entry};
use super::node::{Child, LANES, NodeFields};
use super::{DynamicNode, DynamicTree, INSERTION_WEAR};
use crate::Aabb;
use crate::small::{Occupied, Sure, below};
use crate::spatial::broad::arena::{Home, RecordFields, RegionsMut};
use crate::spatial::broad::measure::log_area;
use core::array::from_fn;

/// A tree is rebuilt after this many refits even if its area has not grown, because in a scene
/// that contracts the area falls while the tree gets worse.
const MAX_REFITS: u32 = 255;

/// A tree is rebuilt when the [`log_area`] of its nodes has grown by this much: by about a quarter.
const MAX_GROWTH: u32 = 82;

/// A built tree has at most 8 levels, and each halves its items three times.
const MAX_TASKS: usize = 8 * 3 + 1;

/// An item's centre, then the item.
type SortKey = [i32; 4];

/// A run of keys that is to fill `lanes` lanes of `node`, or all of it if that is a leaf.
#[derive(Clone, Copy)]
struct BuildTask {
    start: u32,
    end: u32,
    node: u32,
    level: u8,
    lanes: u8,
}

impl BuildTask {
    /// Uses as few lanes as can hold the run. Shared evenly, each is then at least half full.
    fn filling(node: u32, level: u8, start: u32, end: u32) -> Self {
        let lanes = (end - start).div_ceil((LANES as u32).pow(level.into()).max(1)) as u8;
        Self { start, end, node, level, lanes }
    }
}

impl DynamicTree {
    /// Refits the nodes after [`stage`](Self::stage). Returns whether the tree is still good.
    pub fn refit(&mut self, nodes: &mut [DynamicNode]) -> bool {
        let Some(nodes) = &mut Occupied::new(nodes) else { return true };
        self.refits += 1;
        self.fit(nodes) <= self.built_area + MAX_GROWTH && self.refits <= MAX_REFITS
    }

    /// Whether so many single changes were made that a rebuild pays for itself. A rebuild
    /// passes over the whole `capacity`.
    pub fn is_worn(&self, capacity: usize) -> bool {
        (self.wear / INSERTION_WEAR) as usize > self.built_items as usize / 2 + capacity / 16
    }

    /// Builds the tree of all items whose home it is, by median splits. Overwrites the table.
    pub fn rebuild(&mut self, arena: &mut RegionsMut) {
        *self = Self::EMPTY;
        let keys: &mut [SortKey] = arena.table.as_chunks_mut().0;
        let members = arena.records.iter().zip(0..).filter(|(r, _)| r.home() == Home::Tree);
        let mut count = 0u32;
        for (key, (record, item)) in keys.iter_mut().zip(members) {
            let [x, y, z] = record.bounds().center().to_bits();
            *key = [x, y, z, item];
            count += 1;
        }
        let arena = (count > 0).then(|| TreeMut::new(arena.records, arena.nodes));
        let Some(arena) = &mut arena.flatten() else { return };
        self.built_items = count;
        self.height = (count - 1).checked_ilog2().unwrap_or(0) / const { LANES.ilog2() } + 1;
        self.root = self.allocate(&mut arena.nodes);
        let mut tasks = [BuildTask::filling(self.root, self.height as u8 - 1, 0, count); MAX_TASKS];
        let mut pending = 1;
        while pending > 0 {
            let task = tasks[below(pending - 1, MAX_TASKS)];
            let run = keys.head_mut(task.end as usize).tail_mut(task.start as usize);
            if task.level == 0 {
                for &[.., item] in &*run {
                    attach(arena, task.node, 0, &leaf_entry(arena, item as u32));
                }
                pending -= 1;
            } else if task.lanes == 1 {
                let child = self.allocate(&mut arena.nodes);
                let unfitted = Child { child, bounds: Aabb::EMPTY, is_static: false };
                attach(arena, task.node, task.level.into(), &unfitted);
                tasks[below(pending - 1, MAX_TASKS)] =
                    BuildTask::filling(child, task.level - 1, task.start, task.end);
            } else {
                let lanes = task.lanes / 2;
                let lower = run.len() * usize::from(lanes) / usize::from(task.lanes).max(1);
                select(run, lower, widest_axis(run));
                let middle = task.start + lower as u32;
                tasks[below(pending - 1, MAX_TASKS)] =
                    BuildTask { start: middle, lanes: task.lanes - lanes, ..task };
                tasks[below(pending, MAX_TASKS)] = BuildTask { end: middle, lanes, ..task };
                pending += 1;
            }
        }
        self.built_area = self.fit(&mut arena.nodes);
    }

    /// Makes every box the union of those below it. Returns the mean [`log_area`] of the nodes.
    fn fit(&mut self, nodes: &mut Occupied<DynamicNode>) -> u32 {
        let (mut node, mut lane, mut level, mut total) = (self.root, 0, self.height, 0);
        let mut count = 0;
        while level > 0 {
            let here = &nodes[node];
            if level > 1 && lane < here.count() {
                (node, lane, level) = (here.child(lane), 0, level - 1);
            } else if node == self.root {
                self.bounds = here.union();
                break;
            } else {
                let (place, bounds, is_static) = (here.parent(), here.union(), here.is_static());
                (total, count) = (total + u64::from(log_area(&bounds)), count + 1);
                (node, lane, level) = (place.node(), place.lane() + 1, level + 1);
                nodes[node].set_lane(place.lane(), &bounds);
                nodes[node].set_static(place.lane(), is_static);
            }
        }
        total.checked_div(count).unwrap_or(0) as u32
    }
}

/// Judged from a sample of the keys, since a near tie may go either way.
fn widest_axis(keys: &[SortKey]) -> usize {
    let (mut min, mut max) = ([i32::MAX; 3], [i32::MIN; 3]);
    for key in keys.iter().step_by(keys.len() / 32 + 1) {
        min = from_fn(|axis| min[axis].min(key[axis]));
        max = from_fn(|axis| max[axis].max(key[axis]));
    }
    (0..3).max_by_key(|&axis| max[axis].abs_diff(min[axis])).unwrap_or(0)
}

/// Moves the `lower` least keys along `axis` to the front, by quickselect.
///
/// It gives up after a fixed number of rounds. Any order makes a correct tree, so input that
/// defeats the pivots costs some quality and no time.
fn select(mut keys: &mut [SortKey], mut lower: usize, axis: usize) {
    // The item breaks ties, so that equal centres still divide.
    let rank = |key: &SortKey| i64::from(key[axis % 4]) << 32 | i64::from(key[3]);
    for _ in 0..48 {
        if lower == 0 || lower >= keys.len() {
            return;
        }
        let [a, b, c] =
            [1, 2, 3].map(|quarter| keys.sure(keys.len() * quarter / 4).map_or(0, rank));
        let pivot = a.max(b).min(a.min(b).max(c));
        // The pivot is above some key and not above itself, so both sides shrink.
        let pivot = if keys.len() == 2 { a.max(b) } else { pivot };
        let mut before = 0;
        for index in 0..keys.len() {
            let is_before = keys.sure(index).is_some_and(|key| rank(key) < pivot);
            keys.exchange(before, index);
            before += usize::from(is_before);
        }
        if lower < before {
            keys = keys.head_mut(before);
        } else {
            (keys, lower) = (keys.tail_mut(before), lower - before);
        }
    }
}
