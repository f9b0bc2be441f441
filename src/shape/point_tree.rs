//! The index of a set of points: a balanced k-d tree with a box at each node.
//!
//! Every node halves its points, so the tree needs no links. The root is node 1, the children of
//! node `i` are `2 i` and `2 i + 1`, and the points of a node are a run of the sorted order that its
//! number gives. The index is never stored or sent, and its order reaches no answer.
//!
//! | `Vec3`s of the buffer | Hold |
//! |---|---|
//! | `n` | the points, as they were given |
//! | `n / 3` | their numbers in sorted order, three to each |
//! | 2 a node | the corners of its box |
//! | 1 | `n`, and the key |

use core::array::from_fn;
use core::ops::Range;

use crate::small::{IS_SMALL, Sure, below, heapsort, sure};
use crate::{Aabb, Key, Vec3};

/// A point's number takes three bytes while the tree is built.
pub(super) const MAX_POINTS: usize = 1 << 24;

/// No leaf has more points than this, and none but a root has fewer than half.
const LEAF_POINTS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct PointTree<'a> {
    buffer: &'a [Vec3],
    layout: TreeLayout,
}

/// What follows from the number of points.
#[derive(Clone, Copy)]
struct TreeLayout {
    count: usize,
    /// This is also the number of the first leaf.
    leaves: u32,
}

impl TreeLayout {
    const fn of(count: usize) -> Self {
        Self { count, leaves: count.div_ceil(LEAF_POINTS).next_power_of_two() as u32 }
    }

    /// Where a node's box is in the buffer.
    const fn corners(self, node: u32) -> usize {
        self.count + self.count.div_ceil(3) + 2 * (node as usize - 1)
    }

    /// The places of a node's points in the sorted order.
    fn ranks(self, node: u32) -> Range<usize> {
        let depth = node.checked_ilog2().unwrap_or(0);
        // Bits: at most 2^20 nodes at one depth, and 2^24 points.
        let start = |place: u32| ((u64::from(place) * self.count as u64) >> depth) as usize;
        start(node - (1 << depth))..start(node - (1 << depth) + 1)
    }
}

impl<'a> PointTree<'a> {
    pub(super) const ROOT: u32 = 1;

    pub(super) const fn buffer_len(points: usize) -> usize {
        let layout = TreeLayout::of(if points < MAX_POINTS { points } else { MAX_POINTS });
        layout.corners(2 * layout.leaves) + 1
    }

    /// Fills a buffer of exactly [`buffer_len`](Self::buffer_len).
    pub(super) fn build(points: &[Vec3], key: Key, buffer: &mut [Vec3]) {
        let layout = TreeLayout::of(points.len());
        // The room for the copy of the points serves for sorting first.
        let (front, rest) = buffer.divide_mut(points.len());
        sort(points, layout, front);
        for (numbers, row) in rest.iter_mut().zip(0..points.len().div_ceil(3)) {
            *numbers = Vec3::from_bits(from_fn(|at| front.get(3 * row + at).map_or(0, number_in)));
        }
        front.start_with(points);
        for node in (Self::ROOT..2 * layout.leaves).rev() {
            let tree = PointTree { buffer, layout };
            let bounds = if tree.is_leaf(node) {
                Aabb::from_points(tree.members(node).map(|(_, point)| point))
            } else {
                tree.bounds(2 * node).union(&tree.bounds(2 * node + 1))
            };
            buffer.put(layout.corners(node), bounds.min);
            buffer.put(layout.corners(node) + 1, bounds.max);
        }
        let last = [points.len() as i32, key.0 as i32, (key.0 >> 32) as i32];
        buffer.put(buffer.len() - 1, Vec3::from_bits(last));
    }

    /// The view of a buffer that [`build`](Self::build) filled.
    pub(super) fn over(buffer: &'a [Vec3]) -> Self {
        Self { buffer, layout: TreeLayout::of(Self::points_in(buffer).len()) }
    }

    pub(super) const fn points_in(buffer: &'a [Vec3]) -> &'a [Vec3] {
        let [rest @ .., last] = buffer else { return buffer };
        let count = last.x.to_bits() as usize;
        debug_assert!(count <= rest.len(), "`build` stores the number of points last");
        match rest.split_at_checked(count) {
            Some((points, _)) => points,
            None => rest,
        }
    }

    #[inline(always)]
    fn entry(&self, index: usize) -> Vec3 {
        self.buffer.sure(index).copied().unwrap_or_default()
    }

    pub(super) fn key(&self) -> Key {
        let [_, low, high] = self.entry(self.buffer.len() - 1).to_bits().map(i32::cast_unsigned);
        Key(u64::from(high) << 32 | u64::from(low))
    }

    pub(super) fn is_leaf(&self, node: u32) -> bool {
        node >= self.layout.leaves
    }

    /// The least box around the points below a node.
    #[inline]
    pub(super) fn bounds(&self, node: u32) -> Aabb {
        let at = self.layout.corners(node);
        Aabb { min: self.entry(at), max: self.entry(at + 1) }
    }

    /// The points below a node, with their numbers.
    #[inline]
    pub(super) fn members(&self, node: u32) -> impl Iterator<Item = (u32, Vec3)> {
        self.layout.ranks(node).map(|rank| {
            let number = self.entry(self.layout.count + rank / 3).to_bits()[rank % 3] as u32;
            (number, self.entry(number as usize))
        })
    }
}

/// Makes an entry for each point, and puts the entries in the tree's order.
///
/// Each word of an entry has the upper 24 bits of a coordinate, as a share of the cloud's size,
/// above one byte of the point's number. So a split reads nothing but the entries that it moves.
fn sort(points: &[Vec3], layout: TreeLayout, entries: &mut [Vec3]) {
    let bounds = Aabb::from_points(points.iter().copied());
    let (min, (_, size)) = (bounds.min.to_bits(), longest_side(&bounds));
    let shift = size.max(1).leading_zeros().saturating_sub(1);
    for ((entry, point), number) in entries.iter_mut().zip(points).zip(0u32..) {
        let word = |axis: usize| {
            let share = point.to_bits()[axis].abs_diff(min[axis]) << shift;
            (share & !0xff | number >> (8 * axis) & 0xff) as i32
        };
        *entry = Vec3::from_bits(from_fn(word));
    }
    for node in PointTree::ROOT..layout.leaves {
        let Some(run) = sure(entries.get_mut(layout.ranks(node))) else { continue };
        // A sample is enough, since a near tie may go either way.
        let sample = run.iter().copied().step_by((run.len() / 16).max(1));
        let (axis, _) = longest_side(&Aabb::from_points(sample));
        let rank = |entry: &Vec3| entry.to_bits()[below(axis, 3)];
        if IS_SMALL {
            // The standard selection recurses.
            heapsort(run, rank);
        } else {
            run.select_nth_unstable_by_key(layout.ranks(2 * node).len(), rank);
        }
    }
}

fn number_in(entry: &Vec3) -> i32 {
    let [x, y, z] = entry.to_bits();
    x & 0xff | (y & 0xff) << 8 | (z & 0xff) << 16
}

/// Its axis, and its length in steps.
fn longest_side(bounds: &Aabb) -> (usize, u32) {
    let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
    let sides = (0..3).map(|axis| (axis, max[axis].abs_diff(min[axis])));
    sides.max_by_key(|&(_, length)| length).unwrap_or_default()
}
