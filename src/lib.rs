//! Collision queries that give the same bits on every machine, with no heap and no floats.

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(test)]
extern crate std;

#[cfg(feature = "character")]
pub mod character;
#[cfg(feature = "conformance")]
pub mod conformance;
mod convex;
mod cooked;
mod error;
mod feature;
mod interop;
mod math;
mod mid;
mod narrow;
#[cfg(feature = "robot")]
pub mod robot;
mod scene;
pub mod spatial;
mod volume;

pub use convex::{Capsule, Cone, Cuboid, Cylinder, Hull, HullBuilder, Plane, Sphere, Triangle};
pub use cooked::Key;
pub use error::*;
pub use math::{
    Angle, Digest, Digestible, Dir, MAX_ERROR, Pose, Real, Rotation, Turns, Unit, Vec3,
    WORLD_RADIUS, Wide,
};
pub use mid::*;
pub use narrow::Status;
pub use scene::{
    Collider, Difference, Event, Field, Filter, FixedScene, FixedStorage, Pair, Phase,
    PlanarContact, Scene, Snapshot, Storage, Touches,
};
#[cfg(feature = "alloc")]
pub use scene::{HeapScene, HeapStorage};
pub use spatial::BroadPhase;
pub use spatial::tree::{Heuristic, TreeKind};
pub use volume::Aabb;

/// Names the answers that this release gives. It changes whenever an answer or a cooked byte of an
/// earlier release does, so peers with the same number can play together.
pub const RESULTS_VERSION: u32 = 1;
