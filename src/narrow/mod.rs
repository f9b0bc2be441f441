//! The narrow phase: tests on one pair of convex pieces, or on one ray and one piece.
//!
//! Both pieces are in one *working frame*, and lengths and points are fine: they have 16 bits
//! below the step. Of a pair, `a` is the query's piece and `b` the target's, and normals run from
//! `b` toward `a`.

mod cast;
mod distance;
mod epa;
mod face;
mod gjk;
mod impact;
mod inner_edge;
mod manifold;
mod minkowski;
mod obstacle;
#[cfg(feature = "robot")]
mod parting;
mod piece;
mod point;
mod polygon;
mod portal;
mod ray_hull;
mod ray_solid;
mod ray_triangle;
mod reduce;
mod rough;
mod sat;
mod separation;
mod sieve;
mod silhouette;
mod simplex;
mod status;
mod sweep;
mod triangle;

pub(crate) use cast::{CastResult, RayEntry, Tolerance, Translation};
pub(crate) use impact::{MovingPiece, Spin, impact};
pub(crate) use inner_edge::{cast_normal, depth_along, surface_normal};
pub(crate) use manifold::{ContactFrame, ManifoldRequest, each_contact_point};
pub(crate) use obstacle::Obstacle;
#[cfg(feature = "robot")]
pub(crate) use parting::{are_within, parting};
pub(crate) use piece::{Piece, Placement};
pub(crate) use ray_solid::{nears_origin, ray_enters, ray_enters_plane, time_at_ball};
pub(crate) use ray_triangle::{Crossing, ray_crosses};
pub(crate) use reduce::{gives_way, widest};
pub(crate) use separation::{Separation, Wanted};
pub(crate) use sieve::Sieve;
pub use status::Status;
pub(crate) use sweep::sweep;
