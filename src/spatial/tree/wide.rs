//! `wide`: the boxes of eight children in one node, tested at once.
//!
//! A node is eight rows of 16 bytes: the children's insets, one row a face, then their links.

use heapless::Vec;

use super::MAX_DEPTH;
use super::build_tree::{Branch, BuildTree};
use super::collapse::{Plan, Prices};
use super::item::Primitives;
use super::node_ref::{NodeRef, Slots};
use super::wide_test::WideBoxes;

pub(super) const NODE_BYTES: usize = 128;
pub(super) type WideNode = [u8; NODE_BYTES];

const LINKS: usize = size_of::<WideBoxes>();
const _: () = assert!(LINKS + 8 * size_of::<NodeRef>() == NODE_BYTES);

/// A node above another is full, and one at the bottom holds more than a forced leaf would.
pub(super) fn max_nodes(count: u32, prices: &Prices) -> u32 {
    count * 8 / (7 * (prices.forced_leaf + 1))
}

pub(super) fn child(node: &WideNode, lane: usize) -> NodeRef {
    NodeRef(u32::from_le_bytes(node[LINKS..].as_chunks().0[lane % 8]))
}

fn set_child(node: &mut WideNode, lane: usize, link: NodeRef) {
    node[LINKS..].as_chunks_mut().0[lane] = link.0.to_le_bytes();
}

/// The children's insets, one row a face.
pub(super) fn boxes(node: &WideNode) -> &WideBoxes {
    node.as_chunks().0.as_chunks().0.first_chunk().unwrap_or(&[[[0; 16]; 2]; 3])
}

/// The leaves that are not empty, node by node and lane by lane.
pub(super) fn leaves(nodes: &[WideNode], root: NodeRef) -> impl Iterator<Item = Slots> {
    let children = nodes.iter().flat_map(|node| (0..8).map(|lane| child(node, lane)));
    [root].into_iter().chain(children).filter(|link| link.is_leaf()).map(NodeRef::slots)
}

/// Gives each of the [`leaves`] of the nodes the index that `place` returns for it.
pub(super) fn relink(nodes: &mut [WideNode], place: &mut dyn FnMut(Slots) -> u32) {
    for node in nodes {
        for lane in 0..8 {
            let link = child(node, lane);
            if link.is_leaf() {
                set_child(node, lane, NodeRef::tagged(place(link.slots()), link.tag()));
            }
        }
    }
}

/// Writes the nodes depth first. Gives the root and their number.
#[inline(never)]
pub(super) fn encode(
    tree: &BuildTree,
    primitives: &dyn Primitives,
    prices: &Prices,
    scratch: &mut [u8],
    nodes: &mut [WideNode],
) -> (NodeRef, u32) {
    let plan = Plan::new(tree, primitives, prices, scratch);
    if plan.is_leaf(tree.root()) {
        return (tree.root().as_leaf(), 0);
    }
    // Each branch that waits, with the node and lane that will point at it. Seven wait on a level.
    let mut pending = Vec::<(Branch, u32, u8), { 7 * MAX_DEPTH + 1 }>::new();
    let _ = pending.push((tree.root(), 0, 0));
    let mut count = 0;
    while let Some((branch, parent, lane)) = pending.pop() {
        set_child(&mut nodes[parent as usize], lane.into(), NodeRef::node(count));
        let node = &mut nodes[count as usize];
        // An unused lane is an empty leaf in a box that is inside out.
        node[..LINKS].fill(u8::MAX);
        node[LINKS..].fill(0);
        for (lane, &child) in plan.children(tree, branch).iter().enumerate().rev() {
            for (face, inset) in tree.insets(child).into_iter().enumerate() {
                node.as_chunks_mut().0[8 * face + lane] = inset.to_le_bytes();
            }
            if plan.is_leaf(child) {
                set_child(node, lane, child.as_leaf());
            } else {
                let _ = pending.push((child, count, lane as u8));
            }
        }
        count += 1;
    }
    (NodeRef::node(0), count)
}
