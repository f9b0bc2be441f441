//! Static trees as bytes read in place: one builder, nine encodings, three walks.
//!
//! A tree knows its primitives only by slot.

mod binary;
mod boxtree;
mod build_tree;
mod collapse;
mod compressed;
mod exact_probe;
mod item;
mod kind;
pub(crate) mod lattice;
mod links;
mod node_ref;
pub(crate) mod node_test;
mod nodes;
mod partition;
mod planes;
mod settings;
mod split;
mod standalone;
mod volumes;
mod walk;
mod wide;
mod wide_test;
mod wide_walk;

pub(crate) use collapse::Prices;
pub(crate) use item::Primitives;
pub use kind::{Heuristic, TreeKind};
pub(crate) use node_ref::{MAX_LEAF, Slots, VisitLeaf};
use nodes::MAX_DEPTH;
pub(crate) use nodes::{HEADER, MAX_PRIMITIVES, Nodes};
#[cfg(feature = "alloc")]
pub(crate) use settings::build_on_heap;
pub(crate) use settings::{BuildSettings, refit, relink};
pub use standalone::{Tree, TreeBuilder};
pub(crate) use wide_test::{WideBoxes, WideNodeTest};
pub(crate) use wide_walk::Leaves;
