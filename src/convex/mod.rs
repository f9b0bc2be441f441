//! Convex shapes and their support points.

mod core;
mod hull;
mod primitive;

pub(crate) use self::core::{Convex, Core, Curved, Support};
pub use hull::{Hull, HullBuilder};
pub(crate) use primitive::check_size;
pub use primitive::{Capsule, Cone, Cuboid, Cylinder, Plane, Sphere, Triangle};
