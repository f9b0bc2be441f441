//! A node of the dynamic tree: up to eight boxes, stored by coordinate so that they test at once.

use crate::simd::Lanes;
use crate::small::below;
use crate::spatial::broad::node_test::{Planes, apart};
use crate::{Aabb, Vec3};
use core::array::from_fn;

pub(super) const LANES: usize = 8;

/// Rows 0 to 2 are the lower corners and 3 to 5 the upper ones.
const CHILD_ROW: usize = 6;
const PARENT: usize = 7 * LANES;
/// The low byte is the count. The next has a bit for each lane with only static items below it.
const COUNT: usize = PARENT + 1;
const STATIC_SHIFT: usize = 8;
pub const NODE_WORDS: usize = COUNT + 1;
const _: () = assert!(size_of::<DynamicNode>() == 232, "an arena's size counts on it");

/// Lanes `0..count` are in use; the others hold [`Aabb::EMPTY`].
pub type DynamicNode = [i32; NODE_WORDS];

/// A lane of a node, as one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LaneRef(pub u32);

impl LaneRef {
    pub fn new(node: u32, lane: usize) -> Self {
        Self(node * LANES as u32 + lane as u32)
    }

    pub fn node(self) -> u32 {
        self.0 / LANES as u32
    }

    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// The contents of a lane. The child is an item in a leaf, and a node elsewhere.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub child: u32,
    pub bounds: Aabb,
    /// Whether every item below it is.
    pub is_static: bool,
}

pub(super) trait NodeFields {
    fn reset(&mut self);
    fn count(&self) -> usize;
    /// A bit for each lane in use.
    fn used(&self) -> u8;
    /// A bit for each lane in use that has only static items below it.
    fn statics(&self) -> u8;
    fn set_static(&mut self, lane: usize, is_static: bool);
    /// Whether every item below the node is static.
    fn is_static(&self) -> bool;
    /// Where the node's own box is. A free node keeps the next free one here.
    fn parent(&self) -> LaneRef;
    fn set_parent(&mut self, parent: LaneRef);
    fn child(&self, lane: usize) -> u32;
    fn lane(&self, lane: usize) -> Aabb;
    fn set_lane(&mut self, lane: usize, bounds: &Aabb);
    fn entry(&self, lane: usize) -> Child;
    fn set_entry(&mut self, lane: usize, entry: &Child);
    /// Returns the lane that was taken.
    fn push(&mut self, entry: &Child) -> usize;
    fn pop(&mut self) -> Child;
    fn union(&self) -> Aabb;
    /// A bit for each lane that touches `bounds`.
    fn overlapping(&self, lanes: impl Lanes, bounds: &Aabb) -> u8;
    fn planes(&self) -> &[Planes; 6];
}

#[cfg_attr(not(compact), inline(always))]
fn row(node: &DynamicNode, row: usize) -> &[i32; LANES] {
    &node.as_chunks().0[below(row, NODE_WORDS / LANES)]
}

impl NodeFields for DynamicNode {
    fn reset(&mut self) {
        self[..3 * LANES].fill(i32::MAX);
        self[3 * LANES..6 * LANES].fill(i32::MIN);
        self[COUNT] = 0;
    }

    fn count(&self) -> usize {
        usize::from(self[COUNT] as u8)
    }

    fn used(&self) -> u8 {
        ((1u32 << self.count()) - 1) as u8
    }

    fn statics(&self) -> u8 {
        (self[COUNT] >> STATIC_SHIFT) as u8
    }

    fn set_static(&mut self, lane: usize, is_static: bool) {
        let bit = STATIC_SHIFT + lane % LANES;
        self[COUNT] = self[COUNT] & !(1 << bit) | i32::from(is_static) << bit;
    }

    fn is_static(&self) -> bool {
        self.statics() == self.used()
    }

    fn parent(&self) -> LaneRef {
        LaneRef(self[PARENT] as u32)
    }

    fn set_parent(&mut self, parent: LaneRef) {
        self[PARENT] = parent.0 as i32;
    }

    #[inline]
    fn child(&self, lane: usize) -> u32 {
        row(self, CHILD_ROW)[lane % LANES] as u32
    }

    fn lane(&self, lane: usize) -> Aabb {
        let corner = |first: usize| from_fn(|axis| row(self, first + axis)[lane % LANES]);
        Aabb { min: Vec3::from_bits(corner(0)), max: Vec3::from_bits(corner(3)) }
    }

    fn set_lane(&mut self, lane: usize, bounds: &Aabb) {
        let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
        for axis in 0..3 {
            self[axis * LANES + lane % LANES] = min[axis];
            self[(3 + axis) * LANES + lane % LANES] = max[axis];
        }
    }

    fn entry(&self, lane: usize) -> Child {
        let is_static = self.statics() >> (lane % LANES) & 1 != 0;
        Child { child: self.child(lane), bounds: self.lane(lane), is_static }
    }

    fn set_entry(&mut self, lane: usize, entry: &Child) {
        self.set_lane(lane, &entry.bounds);
        self.set_static(lane, entry.is_static);
        self[CHILD_ROW * LANES + lane % LANES] = entry.child as i32;
    }

    fn push(&mut self, entry: &Child) -> usize {
        let lane = self.count();
        self.set_entry(lane, entry);
        self[COUNT] += 1;
        lane
    }

    fn pop(&mut self) -> Child {
        self[COUNT] -= 1;
        let last = self.entry(self.count());
        self.set_lane(self.count(), &Aabb::EMPTY);
        self.set_static(self.count(), false);
        last
    }

    #[inline]
    fn union(&self) -> Aabb {
        let min = from_fn(|axis| row(self, axis).iter().fold(i32::MAX, |a, &b| a.min(b)));
        let max = from_fn(|axis| row(self, 3 + axis).iter().fold(i32::MIN, |a, &b| a.max(b)));
        Aabb { min: Vec3::from_bits(min), max: Vec3::from_bits(max) }
    }

    #[cfg_attr(compact, inline(never))]
    fn overlapping(&self, lanes: impl Lanes, bounds: &Aabb) -> u8 {
        // A box as large as `i32` touches even the unused lanes.
        !apart(lanes, self.planes(), bounds.min.to_bits(), bounds.max.to_bits()) & self.used()
    }

    #[cfg_attr(not(compact), inline(always))]
    fn planes(&self) -> &[Planes; 6] {
        self.as_chunks().0.first_chunk().unwrap_or(&[[0; LANES]; 6])
    }
}
