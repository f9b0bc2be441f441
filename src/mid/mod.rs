//! Shapes made of many pieces.

mod heightfield;
mod mesh;

pub use heightfield::{Heightfield, HeightfieldBuilder};
pub use mesh::{Facet, Mesh, MeshBuilder};
