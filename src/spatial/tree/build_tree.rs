//! The top-down builder: a binary tree down to single primitives, in the caller's scratch bytes.
//! Each kind of tree is an encoding of this one.

use heapless::Vec;

use super::item::{self, Item, Primitives, number, words};
use super::lattice::{self, Insets, Lattice};
use super::node_ref::NodeRef;
use super::{Heuristic, MAX_DEPTH, split};

/// A subtree of the build tree. With more than one slot it has a node, the first of `count - 1`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Branch {
    pub node: u32,
    pub first: u32,
    pub count: u32,
}

impl Branch {
    pub fn as_leaf(self) -> NodeRef {
        NodeRef::tagged(self.first, self.count)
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

pub(super) struct BuildTree<'s> {
    /// The primitives, by slot.
    pub items: &'s [Item],
    /// The nodes, depth first.
    nodes: &'s [Item],
    pub lattice: Lattice,
    sums: [u16; 3],
}

impl<'s> BuildTree<'s> {
    /// Puts `items` in slot order. `nodes` is at least as long.
    #[inline(never)]
    pub fn build(
        primitives: &dyn Primitives,
        lattice: Lattice,
        heuristic: Heuristic,
        items: &'s mut [Item],
        nodes: &'s mut [Item],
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
            nodes[branch.node as usize] = item::new(&united, left);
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
    pub fn children(&self, branch: Branch) -> [Branch; 2] {
        branch.split(number(&self.nodes[branch.node as usize]))
    }

    pub fn insets(&self, branch: Branch) -> Insets {
        let [insets @ .., _, _] = words(match branch.count {
            1 => &self.items[branch.first as usize],
            _ => &self.nodes[branch.node as usize],
        });
        insets
    }

    pub fn area(&self, branch: Branch) -> u64 {
        lattice::area(self.sums, &self.insets(branch))
    }
}
