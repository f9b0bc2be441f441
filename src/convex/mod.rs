//! Convex shapes.

mod hull;

pub use hull::{Hull, HullBuilder};
