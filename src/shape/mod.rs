//! Shapes of one piece or many: their bytes, their handles, and the walks that find their pieces.

mod any;
mod composite;
mod compound;
mod edit;
mod editing;
mod form;
mod geometry;
mod heightfield;
mod mass;
mod mass_moments;
mod mesh;
mod outline;
#[cfg(feature = "alloc")]
mod pages;
mod parts;
mod pieces;
mod placed;
mod point_sieve;
mod point_tree;
mod point_walks;
mod points;
pub(crate) mod record;
mod scaled;
mod scaling;
#[cfg(feature = "alloc")]
mod shared;
mod sheet;
mod store;
mod surface;
mod triangles;
mod unscale;
mod voxels;

pub use any::Shape;
pub(crate) use composite::{Composite, VisitPiece};
pub use compound::{Compound, CompoundBuilder};
pub use edit::Edit;
pub(crate) use form::{Element, Form};
pub use geometry::Geometry;
#[cfg(all(feature = "serde", feature = "alloc"))]
pub(crate) use geometry::sealed::Sealed as Handle;
pub use heightfield::{Heightfield, HeightfieldBuilder, Terrain, TerrainBuilder};
pub use mass::MassProperties;
pub use mesh::{Mesh, MeshBuilder};
pub(crate) use parts::Parts;
pub(crate) use pieces::ConvexPart;
pub use pieces::PieceId;
pub use placed::{Body, Placed};
pub use points::Points;
pub use scaled::Scaled;
#[cfg(feature = "alloc")]
pub use shared::SharedShape;
pub use store::EditWord;
pub(crate) use surface::Surface;
pub use triangles::Facet;
pub(crate) use voxels::{Cells, Side};
pub use voxels::{Voxels, VoxelsBuilder};
