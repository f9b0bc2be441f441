//! The one walk and the one writer that serve every binary tree.

use heapless::Vec;

use super::MAX_DEPTH;
use super::build_tree::Branch;
use super::node_ref::{NodeRef, VisitLeaf};
use crate::small::Trail;
use crate::spatial::Probe;

/// How a probe of type `P` reads the nodes of one kind of binary tree.
pub(super) trait Descent<P: Probe> {
    /// What the walk knows about a child, and keeps on its stack.
    type State: Copy;
    type Rank: Copy + Ord;

    /// Turns the `state` of a node into its left child's. Gives the links to both children and the
    /// right one's state, or `None` for a leaf.
    fn open(
        &self,
        probe: &P,
        link: NodeRef,
        state: &mut Self::State,
    ) -> Option<([NodeRef; 2], Self::State)>;

    /// Orders children, nearer first, or gives `None` for one that cannot matter.
    fn rank(probe: &P, state: &Self::State) -> Option<Self::Rank>;
}

/// How many waiting children a walk keeps. Firmware pays for each in stack.
const KEPT: usize = 8;

/// Visits the leaves that may matter, nearer first. Gives the number of nodes visited.
///
/// Only the last few waiting children are kept. Two bits for each fork on the way down say which
/// side was taken and whether the other waits, so an older one is found again by retracing the way
/// from the root (after Laine, "Restart trail for stackless BVH traversal").
///
/// Each tree calls it from a function that is never inlined, so that a query's stack frame holds
/// the children of one tree and not of all.
#[inline(always)]
pub(super) fn walk<P: Probe, D: Descent<P>>(
    descent: D,
    probe: &mut P,
    root: (NodeRef, D::State),
    trail: Trail,
    visit: VisitLeaf<P::Limit>,
) -> u32 {
    let (mut ring, mut top, mut kept) = ([root; KEPT], 0usize, 0);
    // `fork` is the bit of the next fork. A path has at most `MAX_DEPTH`, and a `u32` as many bits.
    let (mut fork, mut went_right, mut waiting, mut retraced) = (1u32, 0, 0, 0);
    if let Some(place) = trail.place() {
        ([went_right, waiting], retraced) = (place, u32::MAX);
    }
    let ((mut link, mut state), mut visited) = (root, 0);
    loop {
        if let Some(([left, mut other_link], mut other)) = descent.open(probe, link, &mut state) {
            (link, visited) = (left, visited + 1);
            let mut rank = D::rank(probe, &state);
            if !other_link.is_empty() {
                let right_rank = D::rank(probe, &other);
                if retraced & fork == 0 {
                    went_right &= !fork;
                    if let Some(right_rank) = right_rank {
                        waiting |= if rank.is_some() { fork } else { 0 };
                        went_right |=
                            if rank.is_none_or(|rank| right_rank < rank) { fork } else { 0 };
                    }
                }
                if went_right & fork != 0 {
                    (link, state, rank, other_link, other) =
                        (other_link, other, right_rank, link, state);
                }
                if waiting & fork != 0 {
                    (top, kept) = ((top + 1) % KEPT, KEPT.min(kept + 1));
                    ring[top] = (other_link, other);
                }
                fork <<= 1;
            }
            if rank.is_some() {
                continue;
            }
        } else {
            trail.mark([went_right, waiting]);
            if visit(link.slots()).and_then(|limit| probe.shrink(limit)).is_none() {
                return visited;
            }
        }
        waiting &= fork.wrapping_sub(1);
        loop {
            let Some(deepest) = waiting.checked_ilog2().map(|level| 1 << level) else {
                return visited;
            };
            (waiting, went_right) = (waiting ^ deepest, went_right ^ deepest);
            if kept == 0 {
                ((link, state), fork, retraced) = (root, 1, deepest | (deepest - 1));
                break;
            }
            ((link, state), fork, retraced) = (ring[top % KEPT], deepest << 1, 0);
            (top, kept) = ((top + KEPT - 1) % KEPT, kept - 1);
            if D::rank(probe, &state).is_some() {
                break;
            }
        }
    }
}

/// Turns branches of the build tree into the nodes of one kind of binary tree.
pub(super) trait Encoder<const N: usize> {
    /// What a walk will know on reaching a branch.
    type Known: Copy;

    fn is_leaf(&self, branch: Branch, known: &Self::Known) -> bool;

    /// Writes all of a node but its links, and gives its children. The right one may be empty.
    fn write(
        &mut self,
        branch: Branch,
        known: &Self::Known,
        node: &mut [u8; N],
    ) -> [(Branch, Self::Known); 2];

    fn set_links(node: &mut [u8; N], links: [NodeRef; 2]);
}

/// Writes the nodes depth first. Gives the root and their number.
pub(super) fn encode<const N: usize, E: Encoder<N>>(
    encoder: &mut E,
    root: (Branch, E::Known),
    nodes: &mut [[u8; N]],
) -> (NodeRef, u32) {
    if root.0.count == 0 || encoder.is_leaf(root.0, &root.1) {
        return (root.0.as_leaf(), 0);
    }
    // Right children that wait for the number of their node, each with its parent.
    let mut pending = Vec::<(u32, (Branch, E::Known)), MAX_DEPTH>::new();
    let (mut current, mut index) = (root, 0);
    loop {
        let node = &mut nodes[index as usize];
        *node = [0; N];
        let children = encoder.write(current.0, &current.1, node);
        let [left, right] = children.map(|(branch, known)| {
            let is_leaf = branch.count == 0 || encoder.is_leaf(branch, &known);
            if is_leaf { branch.as_leaf() } else { NodeRef::node(index + 1) }
        });
        if left.is_node() && right.is_node() {
            // The build tree has at most `MAX_DEPTH` levels.
            let _ = pending.push((index, children[1]));
        } else {
            E::set_links(node, [left, right]);
        }
        index += 1;
        current = if left.is_node() || right.is_node() {
            children[usize::from(!left.is_node())]
        } else if let Some((parent, child)) = pending.pop() {
            E::set_links(
                &mut nodes[parent as usize],
                [NodeRef::node(parent + 1), NodeRef::node(index)],
            );
            child
        } else {
            return (NodeRef::node(0), index);
        };
    }
}
