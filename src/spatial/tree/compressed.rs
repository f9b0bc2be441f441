//! `compressed`: two children's boxes in six bytes, after Gomez, "Compressed axis-aligned bounding
//! box trees".
//!
//! Each face of a parent touches one child, so only the other child needs a number: how far inside
//! that face it lies, in 256ths of the parent's size. A node is those six bytes, six bits that say
//! which child each is for, and a [`ChildRefs`] of links. The walk carries the decoded box.

use core::convert::identity;

use super::Nodes;
use super::binary::{self, Descent, Encoder};
use super::build_tree::{Branch, BuildTree};
use super::lattice::{Insets, width};
use super::node_ref::{ChildRefs, NodeRef, VisitLeaf};
use super::node_test::NodeTest;
use crate::small::Trail;

pub(super) const NODE_BYTES: usize = 11;
type CompressedNode = [u8; NODE_BYTES];

const OWNERS: usize = 6;
const LINKS: usize = 7;
const _: () = assert!(LINKS + size_of::<ChildRefs>() == NODE_BYTES);

/// Leaves of three or four keep the nodes near 4 bytes a primitive.
const MAX_LEAF: u32 = 4;

pub(super) fn max_nodes(count: u32) -> u32 {
    count.saturating_sub(MAX_LEAF - 1)
}

pub(super) fn children(node: &CompressedNode, link: NodeRef) -> [NodeRef; 2] {
    let [.., a, b, c, d] = *node;
    ChildRefs(u32::from_le_bytes([a, b, c, d])).links(link)
}

fn decode(parent: u16, width: u16, byte: u8) -> u16 {
    parent.wrapping_add(((u32::from(width) * u32::from(byte)) >> 8) as u16)
}

pub(super) fn encode(tree: &BuildTree, nodes: &mut [CompressedNode]) -> (NodeRef, u32) {
    binary::encode(&mut CompressedWriter(tree), (tree.root(), tree.lattice.whole()), nodes)
}

struct CompressedWriter<'d>(&'d BuildTree<'d>);

impl Encoder<NODE_BYTES> for CompressedWriter<'_> {
    /// The box as the walk will decode it, so that rounding errors do not add up.
    type Known = Insets;

    fn is_leaf(&self, branch: Branch, _: &Insets) -> bool {
        // A full leaf is still split if that halves the primitives that a ray must test.
        let cost = |branch: Branch| self.0.area(branch) * u64::from(branch.count);
        let gains_little =
            || 2 * self.0.children(branch).map(cost).iter().sum::<u64>() > cost(branch);
        branch.count < MAX_LEAF || (branch.count == MAX_LEAF && gains_little())
    }

    fn write(
        &mut self,
        branch: Branch,
        parent: &Insets,
        node: &mut CompressedNode,
    ) -> [(Branch, Insets); 2] {
        let branches = self.0.children(branch);
        let exact = branches.map(|child| self.0.insets(child));
        let mut decoded = [*parent; 2];
        for face in 0..6 {
            let owner = usize::from(exact[1][face] > exact[0][face]);
            let width = width(self.0.sums(), parent, face / 2);
            // The greatest byte that decodes to no more than the exact inset.
            let room = u32::from(exact[owner][face] - parent[face]);
            node[face] = (room << 8 | 0xff).checked_div(width.into()).unwrap_or(0).min(0xff) as u8;
            node[OWNERS] |= (owner as u8) << face;
            decoded[owner][face] = decode(parent[face], width, node[face]);
        }
        [(branches[0], decoded[0]), (branches[1], decoded[1])]
    }

    fn set_links(node: &mut CompressedNode, links: [NodeRef; 2]) {
        node[LINKS..].copy_from_slice(&ChildRefs::new(links).0.to_le_bytes());
    }
}

#[inline(never)]
pub(super) fn walk<G: NodeTest>(
    tree: &Nodes,
    test: &mut G,
    trail: Trail,
    visit: VisitLeaf<G::Limit>,
) -> u32 {
    let (whole, sums) = tree.extent();
    let root = (tree.root(), (whole, test.read(&whole)));
    binary::walk(CompressedReader { nodes: tree.nodes(), sums }, test, root, trail, visit)
}

type State<G> = (Insets, <G as NodeTest>::Reading);

struct CompressedReader<'a> {
    nodes: &'a [CompressedNode],
    sums: [u16; 3],
}

impl<G: NodeTest> Descent<G> for CompressedReader<'_> {
    type State = State<G>;
    type Rank = G::Rank;

    fn open(
        &self,
        test: &G,
        link: NodeRef,
        left: &mut State<G>,
    ) -> Option<([NodeRef; 2], State<G>)> {
        let node = link.follow(self.nodes)?;
        let (mut right, mut owners) = (*left, node[OWNERS]);
        for axis in 0..3 {
            let width = width(self.sums, &left.0, axis);
            let mut cut = identity(
                #[inline(always)]
                |face: usize| {
                    let (insets, reading) = if owners & 1 == 0 { &mut *left } else { &mut right };
                    insets[face] = decode(insets[face], width, node[face]);
                    test.cut(reading, face, insets[face]);
                    owners >>= 1;
                },
            );
            cut(2 * axis);
            cut(2 * axis + 1);
        }
        Some((children(node, link), right))
    }

    fn rank(test: &G, state: &Self::State) -> Option<G::Rank> {
        test.rank(state.1)
    }
}
