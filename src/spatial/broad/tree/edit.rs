//! Changing the tree one item at a time.

use super::node::{Child, LANES, LaneRef, NodeFields};
use super::{DynamicNode, DynamicTree, INSERTION_WEAR, MIN_FILL};
use crate::Aabb;
use crate::spatial::broad::arena::{Home, RecordFields, RegionsMut};
use crate::spatial::broad::measure::{area, log_area};
use core::array::from_fn;

impl DynamicTree {
    /// Adds an item whose record already has its box.
    pub fn insert(&mut self, arena: &mut RegionsMut, item: u32) {
        let mut entry = leaf_entry(arena, item);
        self.wear = self.wear.saturating_add(INSERTION_WEAR);
        if self.height == 0 {
            (self.root, self.height) = (self.allocate(arena.nodes), 1);
        }
        let mut node = self.descend_growing(arena.nodes, &entry);
        for level in 0..self.height {
            if arena.nodes[node as usize].count() < LANES {
                return attach(arena, node, level, &entry);
            }
            let sibling = self.allocate(arena.nodes);
            split(arena, [node, sibling], level, &entry);
            entry = entry_for(arena.nodes, sibling);
            if node != self.root {
                node = tighten(arena.nodes, node);
            }
        }
        let old_root = entry_for(arena.nodes, self.root);
        self.root = self.allocate(arena.nodes);
        attach(arena, self.root, self.height, &old_root);
        attach(arena, self.root, self.height, &entry);
        self.height += 1;
    }

    pub fn remove(&mut self, arena: &mut RegionsMut, item: u32) {
        let place = LaneRef(arena.records[item as usize].back());
        detach(arena, place, 0);
        let mut node = place.node();
        for level in 0..self.height - 1 {
            node = if arena.nodes[node as usize].count() < MIN_FILL {
                self.refill(arena, node, level)
            } else {
                tighten(arena.nodes, node)
            };
        }
        let root = &arena.nodes[self.root as usize];
        self.bounds = root.union();
        if root.count() == 0 {
            *self = Self::EMPTY;
        } else if root.count() == 1 && self.height > 1 {
            let only_child = root.child(0);
            self.release(arena.nodes, self.root);
            (self.root, self.height) = (only_child, self.height - 1);
        }
    }

    /// Follows a change of the box in the item's record. If the tree `is_tended` by rebuilds, a
    /// short move only stretches the boxes above the item.
    pub fn update(&mut self, arena: &mut RegionsMut, item: u32, is_tended: bool) {
        let record = &arena.records[item as usize];
        let (bounds, mut node) = (record.bounds(), LaneRef(record.back()).node());
        let above = arena.nodes[node as usize].parent();
        let room = match self.height {
            1 => self.bounds,
            _ => arena.nodes[above.node() as usize].lane(above.lane()),
        };
        if room.contains(&bounds) {
            return Self::stage(arena, item);
        }
        let stretch = is_tended.then(|| log_area(&room.union(&bounds)) - log_area(&room));
        let Some(stretch) = stretch.filter(|&stretch| stretch <= 4 * INSERTION_WEAR) else {
            self.remove(arena, item);
            return self.insert(arena, item);
        };
        Self::stage(arena, item);
        (self.bounds, self.wear) = (self.bounds.union(&bounds), self.wear.saturating_add(stretch));
        for _ in 1..self.height {
            let place = arena.nodes[node as usize].parent();
            let parent = &mut arena.nodes[place.node() as usize];
            if parent.lane(place.lane()).contains(&bounds) {
                break;
            }
            parent.set_lane(place.lane(), &parent.lane(place.lane()).union(&bounds));
            node = place.node();
        }
    }

    /// Copies the box in the item's record to its leaf, and leaves the nodes above as they are.
    #[cfg_attr(not(small), inline(always))]
    pub fn stage(arena: &mut RegionsMut, item: u32) {
        let record = &arena.records[item as usize];
        let place = LaneRef(record.back());
        arena.nodes[place.node() as usize].set_lane(place.lane(), &record.bounds());
    }

    /// The leaf that suits an item best. The lanes on the way to it grow to hold the item.
    fn descend_growing(&mut self, nodes: &mut [DynamicNode], item: &Child) -> u32 {
        let bounds = &item.bounds;
        self.bounds = self.bounds.union(bounds);
        (1..self.height).fold(self.root, |index, _| {
            let node = &mut nodes[index as usize];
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
    fn refill(&mut self, arena: &mut RegionsMut, node: u32, level: u32) -> u32 {
        let place = arena.nodes[node as usize].parent();
        let bounds = arena.nodes[node as usize].union();
        let parent = &arena.nodes[place.node() as usize];
        let nearest = cheapest_lane(parent, Some(place.lane()), |lane| growth(lane, &bounds));
        let sibling = parent.child(nearest);
        let lender = &arena.nodes[sibling as usize];
        if lender.count() + MIN_FILL - 1 > LANES {
            let lane = cheapest_lane(lender, None, |lane| growth(&bounds, lane));
            let entry = lender.entry(lane);
            detach(arena, LaneRef::new(sibling, lane), level);
            attach(arena, node, level, &entry);
            tighten(arena.nodes, node);
        } else {
            for _ in 1..MIN_FILL {
                let entry = arena.nodes[node as usize].pop();
                attach(arena, sibling, level, &entry);
            }
            detach(arena, place, level + 1);
            self.release(arena.nodes, node);
        }
        tighten(arena.nodes, sibling)
    }

    pub(super) fn allocate(&mut self, nodes: &mut [DynamicNode]) -> u32 {
        let node = self.free.checked_sub(1).unwrap_or(self.fresh);
        if self.free == 0 {
            self.fresh += 1;
        } else {
            self.free = nodes[node as usize].parent().0;
        }
        nodes[node as usize].reset();
        node
    }

    fn release(&mut self, nodes: &mut [DynamicNode], node: u32) {
        nodes[node as usize].set_parent(LaneRef(self.free));
        self.free = node + 1;
    }
}

pub(super) fn leaf_entry(arena: &RegionsMut, item: u32) -> Child {
    let record = &arena.records[item as usize];
    Child { child: item, bounds: record.bounds(), is_static: record.is_static() }
}

fn entry_for(nodes: &[DynamicNode], child: u32) -> Child {
    let node = &nodes[child as usize];
    Child { child, bounds: node.union(), is_static: node.is_static() }
}

/// Sets a node's lane in its parent from its own lanes. Returns the parent.
fn tighten(nodes: &mut [DynamicNode], node: u32) -> u32 {
    let (place, entry) = (nodes[node as usize].parent(), entry_for(nodes, node));
    nodes[place.node() as usize].set_entry(place.lane(), &entry);
    place.node()
}

/// Tells a child of a node at `level` (0 for a leaf) where it now is.
fn adopt(arena: &mut RegionsMut, child: u32, level: u32, place: LaneRef) {
    match level {
        0 => arena.records[child as usize].set_home(Home::Tree, place.0),
        _ => arena.nodes[child as usize].set_parent(place),
    }
}

pub(super) fn attach(arena: &mut RegionsMut, node: u32, level: u32, entry: &Child) {
    let lane = arena.nodes[node as usize].push(entry);
    adopt(arena, entry.child, level, LaneRef::new(node, lane));
}

/// Frees a lane by moving the node's last entry into it.
fn detach(arena: &mut RegionsMut, place: LaneRef, level: u32) {
    let node = &mut arena.nodes[place.node() as usize];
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
fn split(arena: &mut RegionsMut, halves: [u32; 2], level: u32, extra: &Child) {
    let full = &mut arena.nodes[halves[0] as usize];
    let entries: [Child; LANES + 1] = from_fn(|i| if i < LANES { full.entry(i) } else { *extra });
    full.reset();
    let (mut least, mut best) = (u64::MAX, 0);
    for axis in 0..3 {
        let key = |index: usize| (entries[index].bounds.center().to_bits()[axis], index);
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
