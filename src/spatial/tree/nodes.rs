//! The bytes of a static tree: this header, then the nodes depth first.
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 2 | kind |
//! | 2 | 2 | the lattice's shift |
//! | 4 | 4 | number of nodes |
//! | 8 | 4 | link to the root |
//! | 12 | 4 | `aabb` only: its cost when it was built |
//! | 16 | 24 | bounds |

use super::TreeKind;
use super::lattice::{Insets, Lattice};
use super::node_ref::NodeRef;
use crate::cooked;
use crate::volume::{Aabb, Volume};

/// The most primitives in a tree. Twice as many nodes still fit the 24 bits of an index.
pub(crate) const MAX_PRIMITIVES: u32 = 1 << 23;

/// The most forks between the root and a leaf, and so the length of a walk's stack.
pub(super) const MAX_DEPTH: usize = 32;

pub(super) const KIND: usize = 0;
pub(super) const SHIFT: usize = 2;
pub(super) const NODE_COUNT: usize = 4;
pub(super) const ROOT: usize = 8;
pub(super) const BUILT_COST: usize = 12;
pub(super) const BOUNDS: usize = 16;
pub(crate) const HEADER: usize = 40;

/// The bytes of a tree. Whatever follows its last node is ignored.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a> {
    pub(super) header: &'a [u8; HEADER],
    pub(super) body: &'a [u8],
}

impl<'a> Nodes<'a> {
    /// For bytes that a builder wrote or that passed [`check`](Self::check).
    pub fn trusted(bytes: &'a [u8]) -> Self {
        let (header, body) = bytes.split_first_chunk().unwrap_or((&[0; HEADER], &[]));
        Self { header, body }
    }

    pub fn kind(&self) -> TreeKind {
        TreeKind::from_code(self.header[KIND]).unwrap_or_default()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::read(&self.header[BOUNDS..])
    }

    pub(super) fn root(&self) -> NodeRef {
        NodeRef(cooked::u32_at(self.header, ROOT))
    }

    pub(super) fn node_count(&self) -> u32 {
        cooked::u32_at(self.header, NODE_COUNT)
    }

    pub fn lattice(&self) -> Lattice {
        let Aabb { min, max } = self.bounds();
        Lattice { min: min.to_bits(), max: max.to_bits(), shift: self.header[SHIFT].into() }
    }

    /// The insets of the bounds, and the lattice's [`sums`](Lattice::sums).
    #[cfg_attr(compact, inline(never))]
    pub(super) fn extent(&self) -> (Insets, [u16; 3]) {
        let lattice = self.lattice();
        (lattice.whole(), lattice.sums())
    }

    pub fn is(&self, kind: TreeKind) -> bool {
        kind.is_on() && self.header[KIND] == kind.code()
    }

    pub(super) fn nodes<const N: usize>(&self) -> &'a [[u8; N]] {
        self.body.as_chunks().0
    }
}
