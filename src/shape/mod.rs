//! Shapes of one piece or many: their bytes, their handles, and the walks that find their pieces.

mod any;
mod composite;
mod compound;
mod form;
mod geometry;
mod heightfield;
mod mass;
mod mass_moments;
mod mesh;
mod parts;
mod pieces;
mod placed;
mod points;
pub(crate) mod record;
#[cfg(feature = "alloc")]
mod shared;
mod surface;
mod triangles;

pub use any::Shape;
pub(crate) use composite::{Composite, VisitPiece};
pub use compound::{Compound, CompoundBuilder};
pub(crate) use form::{Element, Form};
pub use geometry::Geometry;
#[cfg(all(feature = "serde", feature = "alloc"))]
pub(crate) use geometry::sealed::Sealed as Handle;
pub use heightfield::{Heightfield, HeightfieldBuilder};
pub use mass::MassProperties;
pub use mesh::{Mesh, MeshBuilder};
pub(crate) use parts::Parts;
pub(crate) use pieces::ConvexPart;
pub use pieces::PieceId;
pub use placed::{Body, Placed};
pub use points::Points;
#[cfg(feature = "alloc")]
pub use shared::SharedShape;
pub(crate) use surface::Surface;
pub use triangles::Facet;
