//! Collision queries that give the same bits on every machine, with no heap and no floats.
//!
//! ```
//! use samehit::{Body, Collider, Cuboid, Filter, FixedScene, Id, Sphere, Sweep, real, vec3};
//!
//! let mut scene = FixedScene::<16>::new();
//! scene.insert(Id(0), Collider::new(Cuboid::new(vec3!(50, 1, 50))?).at(vec3!(0, -1, 0)))?;
//!
//! let ball = Body::new(Sphere::new(real!(0.5))?, vec3!(3, 10, 0))?;
//! let hit = scene.sweep(Sweep::new(ball, vec3!(0, -20, 0))?, Filter::ALL);
//! assert_eq!(hit.map(|hit| hit.position), Some(vec3!(3, 0.5, 0)));
//! # Ok::<(), samehit::Error>(())
//! ```
//!
//! # Where things are
//!
//! - **Numbers**: [`Real`], [`Unit`], [`Wide`], [`Angle`], [`Vec3`], [`Dir`], [`Rotation`] and
//!   [`Pose`], with [`real!`] and [`vec3!`] for literals. One *step* is 2^-16 units.
//! - **Shapes**: [`Shape`] lists them. A [`Mesh`], [`Hull`], [`Heightfield`] or [`Compound`] is a
//!   view of *cooked* bytes that its builder wrote, read in place.
//! - **Queries**: make a [`Ray`], [`Body`], [`Sweep`] or [`Flight`], and give it to one [`Placed`]
//!   shape or to a [`Scene`] of colliders. Values are checked when they are made, so a query
//!   cannot fail. One with many answers fills your buffer and returns [`Found`].
//! - **Structures**: [`spatial`] has the trees and grids, for use over your own boxes.
//!
//! # Features
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `alloc` | `HeapScene`, `SharedShape`, and builders that return a `Vec` | yes |
//! | `wide`, `aabb`, `compressed`, `boxtree`, `sphere`, `obb`, `kdop`, `kd`, `bsp`, or `all-trees` | that [`TreeKind`] | yes |
//! | `hull`, `curved`, `heightfield`, `compound`, `points`, or `all-shapes` | that family of shapes; `curved` is cylinders and cones | yes |
//! | `scale`, `voxels`, `terrain` | [`Scaled`] instances, [`Voxels`], and the [`Terrain`] that can be edited | yes |
//! | `grid` | the grid and hash broad phases | yes |
//! | `character`, `dynamics`, `robot`, `conformance` | the module of that name | |
//! | `float` | conversions from and to `f32` and `f64` | |
//! | `defmt`, `serde`, `mint` | those crates' traits | |
//! | `arbitrary`, `proptest` | valid values for your own fuzzers and property tests, and `SceneChange`. They need `std` | |
//! | `portable` | never use SIMD | |
//! | `small` | run the code for small processors, which bare metal always does | |
//!
//! No feature changes an answer. `usize` must have at least 32 bits.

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
#[cfg(feature = "dynamics")]
pub mod dynamics;
mod error;
mod feature;
mod interop;
mod math;
mod names;
mod narrow;
mod query;
#[cfg(feature = "robot")]
pub mod robot;
mod scene;
mod shape;
mod simd;
mod small;
pub mod spatial;
mod volume;

pub use convex::{Capsule, Cone, Cuboid, Cylinder, Hull, HullBuilder, Plane, Sphere, Triangle};
pub use error::{
    CookedError, DynamicsError, EditError, Error, Feature, HullError, MeshError, RobotError,
    ScaleError, SceneError,
};
#[cfg(any(feature = "arbitrary", feature = "proptest"))]
pub use interop::generate::SceneChange;
pub use math::{
    Angle, Digest, Digestible, Dir, MAX_ERROR, Pose, Real, Rotation, Turns, Unit, Vec3,
    WORLD_RADIUS, Wide,
};
pub use names::{Id, Key};
pub use narrow::Status;
pub use query::{
    Contact, Flight, Found, Impact, Manifold, Proximity, Ray, RayHit, Sweep, SweepHit,
};
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use scene::HeapLevelScene;
pub use scene::{BufferLevelScene, BufferScene, BufferStorage, Memory};
pub use scene::{
    Collider, Difference, Event, Field, Filter, FixedScene, FixedStorage, Pair, Phase,
    PlanarContact, Scene, Snapshot, Storage, Touches,
};
pub use scene::{FixedLevelScene, LevelStorage};
#[cfg(feature = "alloc")]
pub use scene::{HeapScene, HeapStorage};
pub use shape::MassProperties;
#[cfg(feature = "alloc")]
pub use shape::SharedShape;
pub use shape::{
    Body, Compound, CompoundBuilder, Edit, EditWord, Facet, Geometry, Heightfield,
    HeightfieldBuilder, Mesh, MeshBuilder, PieceId, Placed, Points, Scaled, Shape, Terrain,
    TerrainBuilder, Voxels, VoxelsBuilder,
};
pub use small::has_faulted;
pub use spatial::BroadPhase;
pub use spatial::tree::{Heuristic, TreeKind};
pub use volume::Aabb;

const _: () = assert!(usize::BITS >= 32, "samehit needs a `usize` of at least 32 bits");

/// Names the answers that this release gives. It changes whenever an answer or a cooked byte of an
/// earlier release does, so peers with the same number can play together.
pub const RESULTS_VERSION: u32 = 2;

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    #[doc = include_str!("../docs/numbers.md")]
    #[doc = include_str!("../docs/queries.md")]
    struct WithAnyFeatures;

    #[cfg(feature = "alloc")]
    #[doc = include_str!("../docs/scenes.md")]
    #[doc = include_str!("../docs/lockstep.md")]
    #[doc = include_str!("../docs/hulls.md")]
    #[doc = include_str!("../docs/structures.md")]
    struct WithAlloc;

    #[cfg(all(feature = "alloc", feature = "scale", feature = "voxels", feature = "terrain"))]
    #[doc = include_str!("../docs/worlds.md")]
    struct WithWorlds;

    #[cfg(all(feature = "arbitrary", feature = "proptest"))]
    #[doc = include_str!("../docs/desyncs.md")]
    struct WithGenerators;

    #[cfg(feature = "character")]
    #[doc = include_str!("../docs/characters.md")]
    struct WithCharacter;

    #[cfg(feature = "dynamics")]
    #[doc = include_str!("../docs/dynamics.md")]
    struct WithDynamics;

    #[cfg(feature = "conformance")]
    #[doc = include_str!("../docs/robotics.md")]
    #[doc = include_str!("../docs/platforms.md")]
    struct WithConformance;
}
