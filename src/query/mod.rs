//! The queries between two placed shapes: their inputs, their answers, and one file for each.

mod balls;
mod cells;
mod contacts;
mod cover;
mod cull;
mod exit;
mod flight;
mod found;
mod frame;
mod hit;
mod local_ray;
mod merge;
mod mesh_ray;
mod overlap;
mod path;
mod proximity;
mod quick;
mod ray;
mod raycast;
mod seam;
mod sunk;
mod sweep;
mod touch;

pub use contacts::{Contact, Manifold};
pub(crate) use cull::{CULL_MARGIN, radius_within};
pub use flight::Flight;
pub use found::Found;
pub(crate) use found::{Collector, Ranked};
pub use hit::{Impact, Proximity, RayHit, SweepHit};
pub(crate) use merge::Merger;
pub use ray::Ray;
pub(crate) use seam::Colliders;
pub use sweep::Sweep;
