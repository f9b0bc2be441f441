//! Trees and grids over boxes. They know no shape, and can be used on their own.

pub(crate) mod broad;
mod probe;
mod search;
pub(crate) mod tree;

pub use probe::{Cast, Reach, Visits};
pub(crate) use probe::{Probe, Radius, Visit};
pub use search::Search;
pub use tree::{Tree, TreeBuilder};

pub use crate::simd::{allow_simd, simd_path};
pub use broad::{Arena, BoxIndex, BroadPhase, FixedArena, FixedBoxIndex, PointGrid};
#[cfg(feature = "alloc")]
pub use broad::{HeapArena, HeapBoxIndex};
