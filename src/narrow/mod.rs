//! The narrow phase: tests on one pair of convex pieces, or on one ray and one piece.
//!
//! Both pieces are in one *working frame*, and lengths and points are fine: they have 16 bits
//! below the step. Of a pair, `a` is the query's piece and `b` the target's, and normals run from
//! `b` toward `a`.

mod axes;
mod difference;
mod expand;
mod face;
mod gap;
mod gjk;
mod impact;
mod inner_edge;
mod manifold;
mod obstacle;
mod outline;
mod piece;
mod point;
mod portal;
mod ray_hull;
mod ray_solid;
mod ray_triangle;
mod sieve;
mod simplex;
mod status;
mod sweep;
mod triangle;

pub(crate) use gap::{Gap, Wanted};
pub(crate) use impact::{Moving, Spin, impact};
pub(crate) use inner_edge::{landing_normal, surface_normal};
pub(crate) use manifold::{Patch, each_touch};
pub(crate) use obstacle::Obstacle;
pub(crate) use piece::{Piece, Placement};
pub(crate) use ray_solid::{Entry, nears_origin, ray_enters, ray_enters_plane, time_at_ball};
pub(crate) use ray_triangle::{Crossing, ray_crosses};
pub(crate) use sieve::Sieve;
pub use status::Status;
pub(crate) use sweep::{Landing, Stroke, Tolerance, sweep};
