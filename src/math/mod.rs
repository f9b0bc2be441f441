//! Fixed-point scalars, vectors and rotations, and the integer arithmetic under them.

mod angle;
pub(crate) mod basis;
mod convert;
mod decimal;
mod digest;
mod dir;
pub(crate) mod exact;
mod fine;
#[cfg(feature = "float")]
mod float;
mod halves;
mod pose;
pub(crate) mod root;
mod rotation;
mod scalar;
mod scale;
pub(crate) mod time;
mod vector;

pub use angle::{Angle, Turns};
pub(crate) use digest::digest_fields;
pub use digest::{Digest, Digestible};
pub use dir::Dir;
pub(crate) use fine::Fine;
pub use pose::Pose;
pub use rotation::Rotation;
pub use scalar::{Real, Unit, Wide};
pub(crate) use scale::Scale;
pub use vector::Vec3;

/// The world is the ball of this radius, 16,000 units. It holds every position and every point of a
/// placed shape, so that any difference of two points fits a [`Vec3`].
pub const WORLD_RADIUS: Real = Real::from_int(16_000);

/// The largest error of any gap or depth: 16 steps. It is 4 steps when both shapes lie within
/// 1,000 units of their own origins.
pub const MAX_ERROR: Real = Real::from_bits(16);
