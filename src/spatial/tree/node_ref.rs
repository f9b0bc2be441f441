//! What a node points at: another node, or a run of slots.

use core::ops::Range;

/// Primitives are stored in the order of the tree's leaves. A *slot* is a place in that order.
pub(crate) type Slots = Range<u32>;

/// Takes the slots of a leaf. Returns the probe's new limit, or `None` to stop. It is behind a
/// pointer, so that one copy of a walk serves every query.
pub(crate) type VisitLeaf<'v, L> = &'v mut dyn FnMut(Slots) -> Option<L>;

/// The most slots in one leaf.
pub(crate) const MAX_LEAF: u32 = 6;

/// An index above a 3-bit tag. Tag 7 is a node; any other is that many slots, from the index on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeRef(pub u32);

impl NodeRef {
    pub const EMPTY: Self = Self(0);
    const NODE: u32 = 7;

    pub const fn tagged(index: u32, tag: u32) -> Self {
        Self(index << 3 | tag)
    }

    pub const fn node(index: u32) -> Self {
        Self::tagged(index, Self::NODE)
    }

    pub const fn tag(self) -> u32 {
        self.0 & 7
    }

    pub const fn index(self) -> u32 {
        self.0 >> 3
    }

    pub const fn is_node(self) -> bool {
        self.tag() == Self::NODE
    }

    pub const fn is_empty(self) -> bool {
        self.tag() == 0
    }

    /// Whether it names at least one slot.
    pub const fn is_leaf(self) -> bool {
        !self.is_node() && !self.is_empty()
    }

    pub const fn slots(self) -> Slots {
        self.index()..self.index() + self.tag()
    }

    /// The node that this points at, if it is one.
    pub fn follow<const N: usize>(self, nodes: &[[u8; N]]) -> Option<&[u8; N]> {
        if self.is_node() { nodes.get(self.index() as usize) } else { None }
    }
}

/// Both children of a binary node in 30 bits: two tags and one index.
///
/// Nodes lie in depth-first order, so the first child that is a node follows its parent, and the
/// slots of two sibling leaves follow each other. The index names what that leaves open.
#[derive(Clone, Copy)]
pub(super) struct ChildRefs(pub u32);

impl ChildRefs {
    pub const BITS: u32 = 30;

    pub fn new([left, right]: [NodeRef; 2]) -> Self {
        let index = if left.is_node() { right.index() } else { left.index() };
        Self(index << 6 | right.tag() << 3 | left.tag())
    }

    /// The children of node `parent`.
    pub fn links(self, parent: NodeRef) -> [NodeRef; 2] {
        let (left_tag, right_tag, index) = (self.0 & 7, self.0 >> 3 & 7, self.0 >> 6);
        let next = NodeRef(parent.0 + 8);
        if left_tag == NodeRef::NODE {
            [next, NodeRef::tagged(index, right_tag)]
        } else if right_tag == NodeRef::NODE {
            [NodeRef::tagged(index, left_tag), next]
        } else {
            [NodeRef::tagged(index, left_tag), NodeRef::tagged(index + left_tag, right_tag)]
        }
    }
}
