//! Rigid bodies that roll back: contacts, friction, joints and sleep, with no heap and no floats.
//!
//! A [`Dynamics`] gives bodies to some colliders of a [`Scene`](crate::Scene), and moves them. The
//! others are ground. The two together are the whole state, so a game rolls back by keeping both.
//! Units are metres, kilograms and seconds.
//!
//! ```
//! use samehit::dynamics::{FixedDynamics, RigidBody, Workspace};
//! use samehit::{Collider, Cuboid, Dir, FixedScene, Id, Plane, real, vec3};
//!
//! let (mut scene, mut dynamics) = (FixedScene::<2>::new(), FixedDynamics::<1, 4, 0>::new());
//! scene.insert(Id(0), Collider::new(Plane::new(Dir::Y)))?;
//! scene.insert(Id(1), Collider::new(Cuboid::new(vec3!(0.5, 0.5, 0.5))?).at(vec3!(0, 3, 0)))?;
//! dynamics.insert(&scene, Id(1), RigidBody::of_mass(real!(20)))?;
//!
//! let mut workspace = Workspace::new();
//! while dynamics.step(&mut scene, &mut workspace).awake > 0 {}
//! let height = scene.get(Id(1)).unwrap().pose.position.y;
//! assert!((height - real!(0.5)).abs() < real!(0.001));
//! # Ok::<(), samehit::Error>(())
//! ```

mod advance;
mod approach;
mod blanks;
mod body;
mod buffer;
mod collide;
mod contact;
mod contact_rows;
mod events;
mod forces;
mod guard;
mod inertia;
mod islands;
mod joint;
mod joint_rows;
mod motion;
mod numbers;
mod packed;
#[cfg(feature = "character")]
mod pushing;
mod room;
mod settings;
mod snapshot;
mod solver;
mod state;
mod step;
mod survey;

pub use body::{Locks, RigidBody};
pub use buffer::{BufferRoom, Capacities};
pub use events::{ContactEvent, Hooks, StepReport};
pub use joint::BodyJoint;
pub use numbers::WideVec3;
#[cfg(feature = "character")]
pub use pushing::Pusher;
#[cfg(feature = "alloc")]
pub use room::HeapRoom;
pub use room::{FixedRoom, Room};
pub use settings::{Material, Settings};
pub use snapshot::{Divergence, DynamicsSnapshot};
#[cfg(feature = "alloc")]
pub use state::HeapDynamics;
pub use state::{BodyState, BufferDynamics, Dynamics, FixedDynamics};
pub use step::Workspace;
