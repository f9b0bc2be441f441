//! The mid phase: shapes of many pieces, and the queries between any two placed shapes.

mod balls;
mod compound;
mod contacts;
mod cull;
mod flight;
mod found;
mod frame;
mod geometry;
mod heightfield;
mod hit;
mod local_ray;
mod mesh;
mod overlap;

mod path;
mod pieces;
mod placed;
mod points;
mod proximity;
mod ray;
mod raycast;
pub(crate) mod record;
mod shape;
#[cfg(feature = "alloc")]
mod shared;
mod sweep;

pub use compound::{Compound, CompoundBuilder};
pub use contacts::{Contact, Manifold};
pub(crate) use cull::{CULL_MARGIN, steps_within};
pub use flight::Flight;
pub use found::Found;
pub(crate) use found::{Collector, Ranked};
pub use geometry::Geometry;
#[cfg(all(feature = "serde", feature = "alloc"))]
pub(crate) use geometry::sealed::Sealed as Handle;
pub use heightfield::{Heightfield, HeightfieldBuilder};
pub use hit::{Id, Impact, Proximity, RayHit, SweepHit};
pub use mesh::{Facet, Mesh, MeshBuilder};
pub use pieces::PieceId;
pub use placed::{Body, Placed};
pub use points::Points;
pub use ray::Ray;
pub use shape::Shape;
#[cfg(feature = "alloc")]
pub use shared::SharedShape;
pub use sweep::Sweep;
