//! The top-down builder: a binary tree down to single primitives, in the caller's scratch bytes.
//! Each kind of tree is an encoding of this draft.

use heapless::Vec;

use super::lattice::{self, Insets, Lattice};
use super::link::Link;
use super::{Heuristic, MAX_DEPTH, split};
use crate::volume::Aabb;

/// What a tree is built over. The tree sees bounds and points, and never a shape.
pub(crate) trait Primitives {
    fn count(&self) -> u32;

    fn bounds(&self, index: u32) -> Aabb;

    /// Points whose convex hull holds the primitive.
    fn each_point(&self, index: u32, visit: &mut dyn FnMut([i32; 3]));

    /// Whether these few primitives fit one leaf of a `wide` tree.
    fn can_share_leaf(&self, _indices: &[u32]) -> bool {
        true
    }
}

/// A box on the lattice and a number: a primitive's index, or how many a node's left child holds.
pub(crate) type Record = [u8; 16];

/// A record as eight words, so that the compiler unites two boxes in one vector instruction.
pub(super) type Words = [u16; 8];

pub(super) const NO_BOX: Words = [u16::MAX; 8];

#[inline(always)]
pub(super) fn words(record: &Record) -> Words {
    core::array::from_fn(|i| u16::from_le_bytes([record[2 * i], record[2 * i + 1]]))
}

#[inline(always)]
pub(super) fn unite(a: Words, b: Words) -> Words {
    core::array::from_fn(|i| a[i].min(b[i]))
}

#[inline(always)]
pub(crate) fn number(record: &Record) -> u32 {
    u32::from_le_bytes([record[12], record[13], record[14], record[15]])
}

#[inline(always)]
pub(super) fn record(insets: &[u16], number: u32) -> Record {
    let mut record = [0; 16];
    for (bytes, inset) in record[..12].as_chunks_mut().0.iter_mut().zip(insets) {
        *bytes = inset.to_le_bytes();
    }
    record[12..].copy_from_slice(&number.to_le_bytes());
    record
}

/// A subtree of the draft. With more than one slot it has a node, the first of `count - 1`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Branch {
    pub node: u32,
    pub first: u32,
    pub count: u32,
}

impl Branch {
    pub fn as_leaf(self) -> Link {
        Link::tagged(self.first, self.count)
    }

    fn split(self, left: u32) -> [Self; 2] {
        [
            Self { node: self.node + 1, first: self.first, count: left },
            Self { node: self.node + left, first: self.first + left, count: self.count - left },
        ]
    }
}

/// Whether halving is the only way for `count` primitives to finish in the levels that are left.
pub(super) fn must_halve(count: u32, depth: u32) -> bool {
    count > 1 << (MAX_DEPTH as u32 - depth - 1)
}

/// Calls `visit` with every point of the primitives in `items`.
pub(super) fn each_point(
    primitives: &dyn Primitives,
    items: &[Record],
    visit: &mut dyn FnMut([i32; 3]),
) {
    items.iter().for_each(|item| primitives.each_point(number(item), visit));
}

pub(super) struct Draft<'s> {
    /// The primitives, by slot.
    pub items: &'s [Record],
    /// The nodes, depth first.
    nodes: &'s [Record],
    pub lattice: Lattice,
    sums: [u16; 3],
}

impl<'s> Draft<'s> {
    /// Puts `items` in slot order. `nodes` is at least as long.
    #[inline(never)]
    pub fn build(
        primitives: &dyn Primitives,
        lattice: Lattice,
        heuristic: Heuristic,
        items: &'s mut [Record],
        nodes: &'s mut [Record],
    ) -> Self {
        let sums = lattice.sums();
        let mut pending = Vec::<(Branch, u32), { MAX_DEPTH + 1 }>::new();
        let mut next = Some((Branch { node: 0, first: 0, count: items.len() as u32 }, 0));
        while let Some((branch, depth)) = next.take().or_else(|| pending.pop()) {
            if branch.count < 2 {
                continue;
            }
            let items = &mut items[branch.first as usize..][..branch.count as usize];
            let heuristic =
                if must_halve(branch.count, depth) { Heuristic::Median } else { heuristic };
            let (united, left) = split::split(items, heuristic, sums, primitives);
            nodes[branch.node as usize] = record(&united, left);
            let [left, right] = branch.split(left);
            // One branch waits on each level at most.
            let _ = pending.push((right, depth + 1));
            next = Some((left, depth + 1));
        }
        Self { items, nodes, lattice, sums }
    }

    pub fn root(&self) -> Branch {
        Branch { node: 0, first: 0, count: self.items.len() as u32 }
    }

    pub fn sums(&self) -> [u16; 3] {
        self.sums
    }

    /// The halves of a branch of two slots or more.
    #[inline]
    pub fn children(&self, branch: Branch) -> [Branch; 2] {
        branch.split(number(&self.nodes[branch.node as usize]))
    }

    #[inline]
    pub fn insets(&self, branch: Branch) -> Insets {
        let [insets @ .., _, _] = words(match branch.count {
            1 => &self.items[branch.first as usize],
            _ => &self.nodes[branch.node as usize],
        });
        insets
    }

    #[inline]
    pub fn area(&self, branch: Branch) -> u64 {
        lattice::area(self.sums, &self.insets(branch))
    }
}
