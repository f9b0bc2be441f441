//! Collision checks for arms and mobile bases: is this state free, by how much, and is the whole
//! move free? This is not a certified safety function.
//!
//! ```
//! use samehit::robot::{Checker, Joint, Link, LinkFrame, Motion, RobotBuilder, Verdict};
//! use samehit::{Cuboid, Dir, Id, Placed, Pose, Wide, vec3};
//!
//! let boom = [(Cuboid::new(vec3!(0.5, 0.02, 0.02))?.into(), Pose::at(vec3!(0.5, 0, 0)))];
//! let links = [
//!     Link::root("base", &[]),
//!     Link::new("boom", 0, Joint::continuous("swing", Dir::Z), &boom),
//! ];
//! let mut bytes = [0; 512];
//! let robot = RobotBuilder::new(&links).build_into(&mut bytes)?;
//!
//! let plate = Placed::new(Cuboid::new(vec3!(0.001, 0.2, 0.2))?, vec3!(0, 0.8, 0))?;
//! let obstacles = [(Id(1), plate)];
//! let checker = Checker::new(robot).with_obstacles(&obstacles);
//! let mut frames = [LinkFrame::EMPTY; 2];
//!
//! // Both ends are free, but the way between them is not.
//! let (from, to) = ([Wide::ZERO], [Wide::from_int(3)]);
//! assert!(!checker.posture(&from, &mut frames)?.collides());
//! assert!(!checker.posture(&to, &mut frames)?.collides());
//! let verdict = checker.advance(&mut Motion::new(&from, &to), 100, &mut frames)?;
//! assert!(matches!(verdict, Verdict::Blocked(..)));
//! # Ok::<(), samehit::Error>(())
//! ```

mod approach;
mod ball_block;
mod build;
mod cell;
mod checker;
mod clearance;
mod drive;
mod extent;
mod gradient;
mod joint;
mod kinematics;
mod layout;
mod lookout;
mod model;
mod motion;
mod pace;
mod posed;
mod posture;
mod stance;
mod surroundings;

pub use build::{Link, RobotBuilder};
pub use cell::CellBuilder;
pub use checker::{Attachment, Checker, Part};
pub use clearance::Clearance;
pub use drive::{Drive, Stop};
pub use gradient::Twist;
pub use joint::{Joint, JointKind, Mimic};
pub use kinematics::LinkFrame;
pub use model::Robot;
pub use motion::{Motion, Verdict};
pub use posture::Posture;
