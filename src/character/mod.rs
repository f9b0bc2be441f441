//! A kinematic character mover: collide and slide, slopes, stairs and moving platforms.
//!
//! [`Character::step`] is a pure function of the scene, a [`CharacterState`] and a wish, so a game
//! rolls a character back by keeping the state. Gravity and jumping are the game's: add them to
//! the wish.
//!
//! ```
//! use samehit::character::{Character, CharacterState};
//! use samehit::{Capsule, Collider, Dir, Filter, FixedScene, Id, Plane, real, vec3};
//!
//! let mut scene = FixedScene::<4>::new();
//! scene.insert(Id(0), Collider::new(Plane::new(Dir::Y)))?;
//! let walker = Character::new(Capsule::new(real!(0.5), real!(0.25))?).with_step_height(real!(0.3));
//! let mut state = CharacterState::at(vec3!(0, 1, 0));
//! for _ in 0..8 {
//!     state = walker.step(&scene, state, vec3!(0.125, -0.25, 0), Filter::ALL)?.state;
//! }
//! assert_eq!(state.position.x, real!(1));
//! assert!(state.ground.is_some());
//! # Ok::<(), samehit::Error>(())
//! ```

mod calls;
mod crowd;
mod escape;
mod fall;
mod ground;
mod mover;
mod obstacles;
mod planes;
mod settings;
mod state;
mod step;
mod walk;

pub use crowd::{Member, step_together};
pub use obstacles::{Obstacles, Solidity};
pub use settings::{Character, SKIN};
pub use state::{CharacterState, Ground, Hit, Step};
