//! Why a hull cannot be built.

use core::fmt;

use crate::Vec3;

/// Why a [`HullBuilder`](crate::HullBuilder) refuses its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum HullError {
    /// There are no points.
    NoPoints,
    /// There are more than [`HullBuilder::MAX_POINTS`](crate::HullBuilder::MAX_POINTS) points.
    TooManyPoints,
    /// A point is farther than [`WORLD_RADIUS`](crate::WORLD_RADIUS) from the origin.
    PointOutsideWorld {
        /// Its place in the input.
        index: u32,
        /// Where it is.
        point: Vec3,
    },
    /// The hull has this many vertices, more than [`Hull::MAX_VERTICES`](crate::Hull::MAX_VERTICES).
    TooManyVertices(u32),
    /// This vertex budget is under 4 or over [`Hull::MAX_VERTICES`](crate::Hull::MAX_VERTICES).
    Budget(u32),
    /// The hull that keeps to the budget would reach outside the world.
    SimplifiedTooLarge,
}

impl fmt::Display for HullError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPoints => f.write_str("a hull needs at least one point"),
            Self::TooManyPoints => f.write_str("a hull takes at most 16,777,216 points; build the hulls of batches, then the hull of their vertices"),
            Self::PointOutsideWorld { index, point } => write!(f, "point {index} of the hull, at {point}, is more than 16,000 units from the origin; use a larger unit"),
            Self::TooManyVertices(count) => write!(f, "the hull has {count} vertices; the limit is 10,000; set a vertex budget"),
            Self::Budget(budget) => write!(f, "the hull's vertex budget is {budget}; it must be 4 to 10,000"),
            Self::SimplifiedTooLarge => f.write_str("the simplified hull would reach more than 16,000 units from the origin; raise the vertex budget or use a larger unit"),
        }
    }
}

impl core::error::Error for HullError {}
