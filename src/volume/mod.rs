//! Bounding volumes.

mod aabb;
mod ball;
mod bounding;
mod boxed;
mod dop;
mod obb;
mod slab_test;

pub use aabb::Aabb;
pub(crate) use ball::Ball;
pub(crate) use bounding::{Cloud, Slab, SweptBox, Volume, Window, axis_normal, coarsen};
pub(crate) use dop::Dop;
pub(crate) use obb::Obb;
pub(crate) use slab_test::SlabEntry;
