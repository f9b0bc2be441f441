//! Why a shape cannot take a scale.

use core::fmt;

/// Why a shape cannot take a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ScaleError {
    /// A factor that is zero, or rounds to zero with the scale that the shape already has.
    Zero,
    /// The scaled shape would reach farther than [`WORLD_RADIUS`](crate::WORLD_RADIUS) from its origin.
    TooLarge,
    /// Factors of different sizes, on a round or rounded shape.
    UnevenOnRound,
    /// Factors of different sizes, on a compound with this round or rounded part.
    UnevenOnRoundPart(u32),
    /// Factors of different sizes, on a compound with this turned part.
    UnevenOnTurnedPart(u32),
    /// A negative factor along the axis of a cone that is no part of a compound.
    MirroredCone,
    /// A scale that makes a voxel less than 4 steps wide.
    CellsTooSmall,
    /// A set of points.
    Points,
}

impl fmt::Display for ScaleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zero => f.write_str("a factor of the scale is zero; each needs a size of at least 1/65,536"),
            Self::TooLarge => f.write_str("at this scale the shape reaches more than 16,000 units from its origin, which is out of the world; use a smaller scale"),
            Self::UnevenOnRound => f.write_str("the scale is uneven, and the shape is round or rounded; give one factor for all axes, or use a sharp hull"),
            Self::UnevenOnRoundPart(part) => write!(f, "the scale is uneven, and part {part} is round or rounded; give one factor for all axes, or make the part a sharp hull"),
            Self::UnevenOnTurnedPart(part) => write!(f, "the scale is uneven, and part {part} is turned; give one factor for all axes, or make the part a hull of the turned points"),
            Self::MirroredCone => f.write_str("a negative scale along Y would point the cone down; turn it instead"),
            Self::CellsTooSmall => f.write_str("at this scale a voxel is less than 4 steps wide; use a larger scale"),
            Self::Points => f.write_str("a set of points takes no scale; scale the points themselves"),
        }
    }
}

impl core::error::Error for ScaleError {}
