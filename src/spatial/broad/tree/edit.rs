//! Changing the tree one item at a time.

use super::node::{Child, LANES, LaneRef, NodeFields};
use super::{DynamicNode, DynamicTree, INSERTION_WEAR, MIN_FILL};
use crate::Aabb;
use crate::small::{Occupied, below, sure};
use crate::spatial::broad::arena::{Home, ItemRecord, RecordFields, RegionsMut};
use crate::spatial::broad::measure::{area, log_area};
use core::array::from_fn;

/// The records and the nodes of an arena that has room for a tree.
pub(super) struct TreeMut<'a> {
    records: Occupied<'a, ItemRecord>,
    pub nodes: Occupied<'a, DynamicNode>,
}

impl<'a> TreeMut<'a> {
    #[inline(always)]
    pub fn new(records: &'a mut [ItemRecord], nodes: &'a mut [DynamicNode]) -> Option<Self> {
        sure(Occupied::new(records).zip(Occupied::new(nodes)))
            .map(|(records, nodes)| Self { records, nodes })
    }

    #[inline(always)]
    fn of(arena: &'a mut RegionsMut) -> Option<Self> {
        Self::new(arena.records, arena.nodes)
    }
}

impl DynamicTree {
    /// Adds an item whose record already has its box.
    pub fn insert(&mut self, arena: &mut RegionsMut, item: u32) {
        let Some(arena) = &mut TreeMut::of(arena) else { return };
        let mut entry = leaf_entry(arena, item);
        self.wear = self.wear.saturating_add(INSERTION_WEAR);
        if self.height == 0 {
            (self.root, self.height) = (self.allocate(&mut arena.nodes), 1);
        }
        let mut node = self.descend_growing(&mut arena.nodes, &entry);
        for level in 0..self.height {
            if arena.nodes[node].count() < LANES {
                return attach(arena, node, level, &entry);
            }
            let sibling = self.allocate(&mut arena.nodes);
            split(arena, [node, sibling], level, &entry);
            entry = entry_for(&arena.nodes, sibling);
            if node != self.root {
                node = tighten(&mut arena.nodes, node);
            }
        }
        let old_root = entry_for(&arena.nodes, self.root);
        self.root = self.allocate(&mut arena.nodes);
        attach(arena, self.root, self.height, &old_root);
        attach(arena, self.root, self.height, &entry);
        self.height += 1;
    }

    pub fn remove(&mut self, arena: &mut RegionsMut, item: u32) {
        let Some(arena) = &mut TreeMut::of(arena) else { return };
        let place = LaneRef(arena.records[item].back());
        detach(arena, place, 0);
        let mut node = place.node();
        for level in 0..self.height - 1 {
            node = if arena.nodes[node].count() < MIN_FILL {
                self.refill(arena, node, level)
            } else {
                tighten(&mut arena.nodes, node)
            };
        }
        let root = &arena.nodes[self.root];
        self.bounds = root.union();
        if root.count() == 0 {
            *self = Self::EMPTY;
        } else if root.count() == 1 && self.height > 1 {
            let only_child = root.child(0);
            self.release(&mut arena.nodes, self.root);
            (self.root, self.height) = (only_child, self.height - 1);
        }
    }

    /// Follows a change of the box in the item's record. If the tree `is_tended` by rebuilds, a
    /// short move only stretches the boxes above the item.
    pub fn update(&mut self, regions: &mut RegionsMut, item: u32, is_tended: bool) {
        let Some(arena) = &mut TreeMut::of(regions) else { return };
        let record = &arena.records[item];
        let (bounds, mut node) = (record.bounds(), LaneRef(record.back()).node());
        let above = arena.nodes[node].parent();
        let room = match self.height {
            1 => self.bounds,
            _ => arena.nodes[above.node()].lane(above.lane()),
        };
        if room.contains(&bounds) {
            return stage(arena, item);
        }
        let stretch = is_tended.then(|| log_area(&room.union(&bounds)) - log_area(&room));
        let Some(stretch) = stretch.filter(|&stretch| stretch <= 4 * INSERTION_WEAR) else {
            self.remove(regions, item);
            return self.insert(regions, item);
        };
        stage(arena, item);
        (self.bounds, self.wear) = (self.bounds.union(&bounds), self.wear.saturating_add(stretch));
        for _ in 1..self.height {
            let place = arena.nodes[node].parent();
            let parent = &mut arena.nodes[place.node()];
            if parent.lane(place.lane()).contains(&bounds) {
                break;
            }
            parent.set_lane(place.lane(), &parent.lane(place.lane()).union(&bounds));
            node = place.node();
        }
    }

    /// Copies the box in the item's record to its leaf, and leaves the nodes above as they are.
    #[cfg_attr(not(compact), inline(always))]
    pub fn stage(arena: &mut RegionsMut, item: u32) {
        if let Some(arena) = &mut TreeMut::of(arena) {
            stage(arena, item);
        }
    }

    /// The leaf that suits an item best. The lanes on the way to it grow to hold the item.
    fn descend_growing(&mut self, nodes: &mut Occupied<DynamicNode>, item: &Child) -> u32 {
        let bounds = &item.bounds;
        self.bounds = self.bounds.union(bounds);
        (1..self.height).fold(self.root, |index, _| {
            let node = &mut nodes[index];
            let lane = cheapest_lane(node, None, |lane| growth(lane, bounds));
            node.set_lane(lane, &node.lane(lane).union(bounds));
            if !item.is_static {
                node.set_static(lane, false);
            }
            node.child(lane)
        })
    }

    /// Merges a node that is one short into its nearest sibling, or takes an entry from that
    /// sibling if they would not fit. Returns the parent.
    fn refill(&mut self, arena: &mut TreeMut, node: u32, level: u32) -> u32 {
        let place = arena.nodes[node].parent();
        let bounds = arena.nodes[node].union();
        let parent = &arena.nodes[place.node()];
        let nearest = cheapest_lane(parent, Some(place.lane()), |lane| growth(lane, &bounds));
        let sibling = parent.child(nearest);
        let lender = &arena.nodes[sibling];
        if lender.count() + MIN_FILL - 1 > LANES {
            let lane = cheapest_lane(lender, None, |lane| growth(&bounds, lane));
            let entry = lender.entry(lane);
            detach(arena, LaneRef::new(sibling, lane), level);
            attach(arena, node, level, &entry);
            tighten(&mut arena.nodes, node);
        } else {
            for _ in 1..MIN_FILL {
                let entry = arena.nodes[node].pop();
                attach(arena, sibling, level, &entry);
            }
            detach(arena, place, level + 1);
            self.release(&mut arena.nodes, node);
        }
        tighten(&mut arena.nodes, sibling)
    }

    pub(super) fn allocate(&mut self, nodes: &mut Occupied<DynamicNode>) -> u32 {
        let node = self.free.checked_sub(1).unwrap_or(self.fresh);
        if self.free == 0 {
            self.fresh += 1;
        } else {
            self.free = nodes[node].parent().0;
        }
        nodes[node].reset();
        node
    }

    fn release(&mut self, nodes: &mut Occupied<DynamicNode>, node: u32) {
        nodes[node].set_parent(LaneRef(self.free));
        self.free = node + 1;
    }
}

#[cfg_attr(not(compact), inline(always))]
fn stage(arena: &mut TreeMut, item: u32) {
    let record = &arena.records[item];
    let place = LaneRef(record.back());
    arena.nodes[place.node()].set_lane(place.lane(), &record.bounds());
}

pub(super) fn leaf_entry(arena: &TreeMut, item: u32) -> Child {
    let record = &arena.records[item];
    Child { child: item, bounds: record.bounds(), is_static: record.is_static() }
}

fn entry_for(nodes: &Occupied<DynamicNode>, child: u32) -> Child {
    let node = &nodes[child];
    Child { child, bounds: node.union(), is_static: node.is_static() }
}

/// Sets a node's lane in its parent from its own lanes. Returns the parent.
fn tighten(nodes: &mut Occupied<DynamicNode>, node: u32) -> u32 {
    let (place, entry) = (nodes[node].parent(), entry_for(nodes, node));
    nodes[place.node()].set_entry(place.lane(), &entry);
    place.node()
}

/// Tells a child of a node at `level` (0 for a leaf) where it now is.
fn adopt(arena: &mut TreeMut, child: u32, level: u32, place: LaneRef) {
    match level {
        0 => arena.records[child].set_home(Home::Tree, place.0),
        _ => arena.nodes[child].set_parent(place),
    }
}

pub(super) fn attach(arena: &mut TreeMut, node: u32, level: u32, entry: &Child) {
    let lane = arena.nodes[node].push(entry);
    adopt(arena, entry.child, level, LaneRef::new(node, lane));
}

/// Frees a lane by moving the node's last entry into it.
fn detach(arena: &mut TreeMut, place: LaneRef, level: u32) {
    let node = &mut arena.nodes[place.node()];
    let last = node.pop();
    if place.lane() < node.count() {
        node.set_entry(place.lane(), &last);
        adopt(arena, last.child, level, place);
    }
}

/// The area that `host` gains by taking in `guest`; between equals, the smaller host wins.
fn growth(host: &Aabb, guest: &Aabb) -> (u64, u64) {
    (area(&host.union(guest)) - area(host), area(host))
}

fn cheapest_lane(
    node: &DynamicNode,
    except: Option<usize>,
    cost: impl Fn(&Aabb) -> (u64, u64),
) -> usize {
    let lanes = (0..node.count()).filter(|&lane| Some(lane) != except);
    lanes.min_by_key(|&lane| cost(&node.lane(lane))).unwrap_or(0)
}

/// Shares a full node's entries and one more between it and an empty sibling, along the axis that
/// leaves the least area.
fn split(arena: &mut TreeMut, halves: [u32; 2], level: u32, extra: &Child) {
    let full = &mut arena.nodes[halves[0]];
    let entries: [Child; LANES + 1] = from_fn(|i| if i < LANES { full.entry(i) } else { *extra });
    full.reset();
    let (mut least, mut best) = (u64::MAX, 0);
    for axis in 0..3 {
        let center = |index| entries[below(index, LANES + 1)].bounds.center().to_bits();
        let key = |index: usize| (center(index)[below(axis, 3)], index);
        let (mut sides, mut upper) = ([Aabb::EMPTY; 2], 0);
        for (index, entry) in entries.iter().enumerate() {
            let rank = (0..entries.len()).filter(|&other| key(other) < key(index)).count();
            let side = usize::from(rank > MIN_FILL);
            sides[side] = sides[side].union(&entry.bounds);
            upper |= side << index;
        }
        (least, best) = (least, best).min((area(&sides[0]) + area(&sides[1]), upper));
    }
    for (index, entry) in entries.iter().enumerate() {
        attach(arena, halves[best >> index & 1], level, entry);
    }
}
