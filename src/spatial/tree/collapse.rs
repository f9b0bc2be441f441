//! Chooses which nodes of the binary draft become nodes of a `wide` tree.
//!
//! The choice has the least surface-area cost among those that fill every lane they can, by
//! dynamic programming as in Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs
//! through compressed wide BVHs".

use heapless::Vec;

use super::MAX_DEPTH;
use super::draft::{Branch, Draft};
use super::link::Link;

/// Scratch bytes for each primitive.
pub(super) const SCRATCH: usize = 4;

/// A branch this small is never worth a node.
pub(super) const MAX_FORCED_LEAF: u32 = 3;

/// The cost of entering a node, of entering a leaf, and of testing each primitive in it.
const NODE_COST: u64 = 4;
const LEAF_COST: u64 = 1;
const PRIMITIVE_COST: u64 = 3;

const IS_LEAF: u32 = 1;

/// Entry `k` is the least cost of a branch that takes `k + 1` lanes of its parent.
/// Bits: an area is below 2^34, and at most 2^23 primitives lie under at most 32 nodes each.
type Costs = [u64; 8];

/// For each node of the draft: [`IS_LEAF`], and in bits `3 * (k - 1)..`, how many of `k` lanes go
/// to its left child.
pub(super) struct Plan<'s>(&'s [[u8; SCRATCH]]);

impl<'s> Plan<'s> {
    pub fn new(draft: &Draft, scratch: &'s mut [u8]) -> Self {
        let choices = scratch.as_chunks_mut().0;
        // The branches above the current one, each with its left child's costs once known.
        let mut path = Vec::<(Branch, Option<Costs>), MAX_DEPTH>::new();
        let mut branch = draft.root();
        while branch.count > 0 {
            while branch.count > 1 {
                let _ = path.push((branch, None));
                branch = draft.children(branch)[0];
            }
            let mut costs = [draft.area(branch) * (LEAF_COST + PRIMITIVE_COST); 8];
            while let Some((parent, Some(left))) = path.last() {
                let choice;
                (costs, choice) = combine(draft, *parent, left, &costs);
                choices[parent.node as usize] = choice.to_le_bytes();
                path.pop();
            }
            let Some((parent, left)) = path.last_mut() else { break };
            *left = Some(costs);
            branch = draft.children(*parent)[1];
        }
        Self(choices)
    }

    fn choice(&self, branch: Branch) -> u32 {
        u32::from_le_bytes(self.0[branch.node as usize])
    }

    /// Whether a branch that gets one lane is a leaf there.
    pub fn is_leaf(&self, branch: Branch) -> bool {
        branch.count <= MAX_FORCED_LEAF || self.choice(branch) & IS_LEAF != 0
    }

    /// The children of a branch that is a node, in slot order.
    pub fn children(&self, draft: &Draft, branch: Branch) -> Vec<Branch, 8> {
        let (mut children, mut pending) = (Vec::new(), Vec::<(Branch, u32), 8>::new());
        // Whatever waits or is done holds a lane of its own, so neither list overflows.
        let _ = pending.push((branch, branch.count.min(8)));
        while let Some((mut branch, mut lanes)) = pending.pop() {
            while lanes > 1 {
                let [left, right] = draft.children(branch);
                let left_lanes = self.choice(branch) >> (3 * (lanes - 1)) & 7;
                let _ = pending.push((right, lanes - left_lanes));
                (branch, lanes) = (left, left_lanes);
            }
            let _ = children.push(branch);
        }
        children
    }
}

fn combine(draft: &Draft, branch: Branch, left: &Costs, right: &Costs) -> (Costs, u32) {
    let [most_left, most_right] = draft.children(branch).map(|child| child.count.min(7) as usize);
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
    let area = draft.area(branch);
    let as_node = area * NODE_COST + costs[most - 1];
    let as_leaf = area * (LEAF_COST + PRIMITIVE_COST * u64::from(branch.count));
    let is_leaf =
        branch.count <= MAX_FORCED_LEAF || (branch.count <= Link::MAX_LEAF && as_leaf <= as_node);
    costs[0] = if is_leaf { as_leaf } else { as_node };
    (costs, choice | if is_leaf { IS_LEAF } else { 0 })
}
