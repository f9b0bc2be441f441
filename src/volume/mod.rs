//! Bounding volumes.

mod aabb;
mod ball;
mod bounding;
mod boxed;
mod dop;
mod obb;

pub use aabb::Aabb;
pub(crate) use ball::Ball;
pub(crate) use bounding::{Cloud, Slab, Stroke, Volume, Window, coarsen};
pub(crate) use dop::Dop;
pub(crate) use obb::Obb;
