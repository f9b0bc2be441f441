//! Chooses which nodes of the build tree become nodes of a `wide` tree.
//!
//! The choice has the least surface-area cost among those that fill every lane they can, by
//! dynamic programming as in Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs
//! through compressed wide BVHs".

use heapless::Vec;

use super::MAX_DEPTH;
use super::build_tree::{Branch, BuildTree};
use super::item::{Primitives, number};
use super::node_ref::MAX_LEAF;

/// Scratch bytes for each primitive.
pub(super) const SCRATCH: usize = 4;

/// The cost of entering a node, of entering a leaf, and of each primitive in it. All are below 16.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    node: u8,
    leaf: u8,
    primitive: u8,
    /// A branch this small is never worth a node.
    pub(super) forced_leaf: u32,
}

impl Prices {
    /// For primitives that are tested one by one.
    pub const SINGLY: Self = Self { node: 4, leaf: 1, primitive: 3, forced_leaf: 3 };
    /// For those of which a leaf is tested at once. Any two can share a leaf.
    pub const TOGETHER: Self = Self { node: 12, leaf: 12, primitive: 1, forced_leaf: 2 };

    fn of_leaf(&self, count: u32) -> u64 {
        u64::from(self.leaf) + u64::from(self.primitive) * u64::from(count)
    }
}

impl Default for Prices {
    fn default() -> Self {
        Self::SINGLY
    }
}

const IS_LEAF: u32 = 1;

/// Entry `k` is the least cost of a branch that takes `k + 1` lanes of its parent.
/// Bits: an area is below 2^33.3, and each of at most 2^23 primitives adds at most 18 times that: its
/// own price, a leaf's and 8/21 of a node's. So three more bits fit.
type Costs = [u64; 8];

/// For each node of the build tree: [`IS_LEAF`], and in bits `3 * (k - 1)..`, how many of `k` lanes go
/// to its left child.
pub(super) struct Plan<'s>(&'s [[u8; SCRATCH]]);

impl<'s> Plan<'s> {
    pub fn new(
        tree: &BuildTree,
        primitives: &dyn Primitives,
        prices: &Prices,
        scratch: &'s mut [u8],
    ) -> Self {
        let choices = scratch.as_chunks_mut().0;
        // The branches above the current one, each with its left child's costs once known.
        let mut path = Vec::<(Branch, Option<Costs>), MAX_DEPTH>::new();
        let mut branch = tree.root();
        while branch.count > 0 {
            while branch.count > 1 {
                let _ = path.push((branch, None));
                branch = tree.children(branch)[0];
            }
            let mut costs = [tree.area(branch) * prices.of_leaf(1); 8];
            while let Some((parent, Some(left))) = path.last() {
                let choice;
                (costs, choice) = combine(tree, primitives, prices, *parent, left, &costs);
                choices[parent.node as usize] = choice.to_le_bytes();
                path.pop();
            }
            let Some((parent, left)) = path.last_mut() else { break };
            *left = Some(costs);
            branch = tree.children(*parent)[1];
        }
        Self(choices)
    }

    fn choice(&self, branch: Branch) -> u32 {
        u32::from_le_bytes(self.0[branch.node as usize])
    }

    /// Whether a branch that gets one lane is a leaf there.
    pub fn is_leaf(&self, branch: Branch) -> bool {
        branch.count <= 1 || self.choice(branch) & IS_LEAF != 0
    }

    /// The children of a branch that is a node, in slot order.
    pub fn children(&self, tree: &BuildTree, branch: Branch) -> Vec<Branch, 8> {
        let (mut children, mut pending) = (Vec::new(), Vec::<(Branch, u32), 8>::new());
        // Whatever waits or is done holds a lane of its own, so neither list overflows.
        let _ = pending.push((branch, branch.count.min(8)));
        while let Some((mut branch, mut lanes)) = pending.pop() {
            while lanes > 1 {
                let [left, right] = tree.children(branch);
                let left_lanes = self.choice(branch) >> (3 * (lanes - 1)) & 7;
                let _ = pending.push((right, lanes - left_lanes));
                (branch, lanes) = (left, left_lanes);
            }
            let _ = children.push(branch);
        }
        children
    }
}

fn combine(
    tree: &BuildTree,
    primitives: &dyn Primitives,
    prices: &Prices,
    branch: Branch,
    left: &Costs,
    right: &Costs,
) -> (Costs, u32) {
    let [most_left, most_right] = tree.children(branch).map(|child| child.count.min(7) as usize);
    let most = branch.count.min(8) as usize;
    // The left child's lanes ride in the low bits of the cost, so one minimum finds both.
    let mut costs = [u64::MAX; 8];
    for left_lanes in 1..=most_left {
        for right_lanes in 1..=most_right.min(8 - left_lanes) {
            let cost = (left[left_lanes - 1] + right[right_lanes - 1]) << 3 | left_lanes as u64;
            let best = &mut costs[left_lanes + right_lanes - 1];
            *best = cost.min(*best);
        }
    }
    let mut choice = 0;
    for (index, cost) in costs.iter_mut().enumerate().skip(1) {
        choice |= (*cost as u32 & 7) << (3 * index);
        *cost >>= 3;
    }
    let area = tree.area(branch);
    let as_node = area * u64::from(prices.node) + costs[most - 1];
    let as_leaf = area * prices.of_leaf(branch.count.min(MAX_LEAF));
    let can_share = || {
        let items = &tree.items[branch.first as usize..][..branch.count as usize];
        primitives.can_share_leaf(&Vec::<u32, 8>::from_iter(items.iter().map(number)))
    };
    let is_leaf = branch.count <= prices.forced_leaf
        || (branch.count <= MAX_LEAF && as_leaf <= as_node && can_share());
    costs[0] = if is_leaf { as_leaf } else { as_node };
    (costs, choice | if is_leaf { IS_LEAF } else { 0 })
}
