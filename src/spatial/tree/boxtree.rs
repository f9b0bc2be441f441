//! `boxtree`: an axis and two planes a node, after Zachmann, "Minimal hierarchical collision
//! detection".
//!
//! A fork holds the high face of its left child and the low face of its right one. A *trim* has
//! only a left child and holds both of its faces, which cuts off the empty slabs that forks on
//! other axes leave. A node is the low and the high inset, then the axis above a [`ChildRefs`] of links.

use super::binary::{self, Descent, Encoder};
use super::build_tree::{Branch, BuildTree};
use super::lattice::{Insets, area};
use super::node_ref::{ChildRefs, NodeRef, VisitLeaf};
use super::node_test::NodeTest;
use super::{MAX_DEPTH, Nodes};
use crate::small::Trail;

pub(super) const NODE_BYTES: usize = 8;
type BoxTreeNode = [u8; NODE_BYTES];
const _: () = assert!(2 * size_of::<u16>() + size_of::<ChildRefs>() == NODE_BYTES);

/// With the trims, leaves of three keep the nodes near 6 bytes a primitive.
const MAX_LEAF: u32 = 3;

/// One fork and one trim for each primitive, and the trims promised when that budget ran out: one
/// to each branch that waits.
pub(super) fn max_nodes(count: u32) -> u32 {
    2 * count + count.min(MAX_DEPTH as u32 + 2)
}

fn word(node: &BoxTreeNode) -> u32 {
    u32::from_le_bytes([node[4], node[5], node[6], node[7]])
}

pub(super) fn children(node: &BoxTreeNode, link: NodeRef) -> [NodeRef; 2] {
    ChildRefs(word(node) & ((1 << ChildRefs::BITS) - 1)).links(link)
}

pub(super) fn encode(tree: &BuildTree, nodes: &mut [BoxTreeNode]) -> (NodeRef, u32) {
    let mut writer = BoxTreeWriter { tree, trims: 0 };
    binary::encode(
        &mut writer,
        (tree.root(), Known { insets: tree.lattice.whole(), may_trim: true }),
        nodes,
    )
}

#[derive(Clone, Copy)]
struct Known {
    /// The box that the planes above have cut out.
    insets: Insets,
    may_trim: bool,
}

struct BoxTreeWriter<'d> {
    tree: &'d BuildTree<'d>,
    trims: u32,
}

impl BoxTreeWriter<'_> {
    fn area(&self, insets: &Insets) -> u64 {
        area(self.tree.sums(), insets)
    }

    /// The axis on which a trim saves most, if it saves more than it costs.
    fn best_trim(&self, branch: Branch, known: &Known) -> Option<usize> {
        let exact = self.tree.insets(branch);
        let trimmed_area = |axis: usize| self.area(&with_faces(known.insets, &exact, axis, [0, 1]));
        let axis = (0..3).min_by_key(|&axis| trimmed_area(axis))?;
        // A trim costs every walk that gets here, and saves the rest for those that it turns away.
        let (before, after) = (self.area(&known.insets), trimmed_area(axis));
        // The rest counts as 7/8 of a node for each primitive below, up to five.
        let rest = u64::from(branch.count.min(5));
        (known.may_trim && 7 * (before - after) * rest > 8 * before).then_some(axis)
    }
}

/// `known` with some sides of one axis taken from `exact`.
fn with_faces<const N: usize>(
    mut known: Insets,
    exact: &Insets,
    axis: usize,
    sides: [usize; N],
) -> Insets {
    for side in sides {
        known[2 * axis + side] = exact[2 * axis + side];
    }
    known
}

impl Encoder<NODE_BYTES> for BoxTreeWriter<'_> {
    type Known = Known;

    fn is_leaf(&self, branch: Branch, known: &Known) -> bool {
        branch.count <= MAX_LEAF && self.best_trim(branch, known).is_none()
    }

    fn write(
        &mut self,
        branch: Branch,
        known: &Known,
        node: &mut BoxTreeNode,
    ) -> [(Branch, Known); 2] {
        let trim = self.best_trim(branch, known);
        let (axis, branches, insets) = if let Some(axis) = trim {
            self.trims += 1;
            let insets = with_faces(known.insets, &self.tree.insets(branch), axis, [0, 1]);
            (axis, [branch, Branch::default()], [insets; 2])
        } else {
            let [left, right] = self.tree.children(branch);
            let cut = |axis: usize| {
                [
                    with_faces(known.insets, &self.tree.insets(left), axis, [1]),
                    with_faces(known.insets, &self.tree.insets(right), axis, [0]),
                ]
            };
            let cost = |[a, b]: [Insets; 2]| {
                self.area(&a) * u64::from(left.count) + self.area(&b) * u64::from(right.count)
            };
            let axis = (0..3).min_by_key(|&axis| cost(cut(axis))).unwrap_or(0);
            (axis, [left, right], cut(axis))
        };
        node[..2].copy_from_slice(&insets[1][2 * axis].to_le_bytes());
        node[2..4].copy_from_slice(&insets[0][2 * axis + 1].to_le_bytes());
        node[4..].copy_from_slice(&((axis as u32) << ChildRefs::BITS).to_le_bytes());
        let may_trim = self.trims < self.tree.root().count;
        [0, 1].map(|side| (branches[side], Known { insets: insets[side], may_trim }))
    }

    fn set_links(node: &mut BoxTreeNode, links: [NodeRef; 2]) {
        let word = word(node) | ChildRefs::new(links).0;
        node[4..].copy_from_slice(&word.to_le_bytes());
    }
}

#[inline(never)]
pub(super) fn walk<G: NodeTest>(
    tree: &Nodes,
    test: &mut G,
    trail: Trail,
    visit: VisitLeaf<G::Limit>,
) -> u32 {
    let root = (tree.root(), test.read(&tree.extent().0));
    binary::walk(BoxTreeReader { nodes: tree.nodes() }, test, root, trail, visit)
}

struct BoxTreeReader<'a> {
    nodes: &'a [BoxTreeNode],
}

impl<G: NodeTest> Descent<G> for BoxTreeReader<'_> {
    type State = G::Reading;
    type Rank = G::Rank;

    fn open(
        &self,
        test: &G,
        link: NodeRef,
        left: &mut G::Reading,
    ) -> Option<([NodeRef; 2], G::Reading)> {
        let node = link.follow(self.nodes)?;
        let (face, links) =
            (2 * (word(node) >> ChildRefs::BITS).min(2) as usize, children(node, link));
        let mut right = *left;
        test.cut(&mut right, face, u16::from_le_bytes([node[0], node[1]]));
        if links[1].is_empty() {
            *left = right;
        }
        test.cut(left, face + 1, u16::from_le_bytes([node[2], node[3]]));
        Some((links, right))
    }

    fn rank(test: &G, &reading: &G::Reading) -> Option<G::Rank> {
        test.rank(reading)
    }
}
