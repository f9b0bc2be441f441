//! The dynamic tree: an R-tree (Guttman, 1984) with four to eight boxes a node.
//!
//! As in a B-tree, it grows and shrinks only at the root, so all leaves are at one depth and that
//! depth is logarithmic whatever the boxes and the order of changes.

mod build;
mod edit;
mod node;
#[cfg(test)]
mod tests;
mod walk;

use crate::Aabb;
pub(super) use node::{DynamicNode, NODE_WORDS};

/// Every node but the root has at least this many children.
const MIN_FILL: usize = 4;

/// A tree of height `h` holds at least `2 * 4^(h - 1)` items, and an index at most `2^24`.
pub(super) const MAX_HEIGHT: usize = 12;

/// An insertion wears the tree as much as a leaf whose `log_area` grows by this.
const INSERTION_WEAR: u32 = 32;

/// The part of the tree that is not in the arena.
#[derive(Clone, Copy, Debug)]
pub(super) struct DynamicTree {
    root: u32,
    /// Levels of nodes: 0 when empty, 1 when the root is a leaf.
    height: u32,
    /// Holds every item; not always tightly.
    bounds: Aabb,
    /// Nodes from here on have never been used.
    fresh: u32,
    /// The first free node plus one, or zero.
    free: u32,
    /// The mean logarithm of the nodes' areas after the last rebuild.
    built_area: u32,
    refits: u32,
    built_items: u32,
    /// How much single changes have made the tree worse since it was built.
    wear: u32,
}

impl DynamicTree {
    pub const EMPTY: Self = Self {
        root: 0,
        height: 0,
        bounds: Aabb::EMPTY,
        fresh: 0,
        free: 0,
        built_area: 0,
        refits: 0,
        built_items: 0,
        wear: 0,
    };
}
