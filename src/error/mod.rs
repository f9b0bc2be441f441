//! Everything that can go wrong. Only construction and changes fail; a query on valid values cannot.

mod edit;
mod hull;
mod mesh;
mod robot;
mod scale;
mod scene;

use core::fmt;

pub use edit::EditError;
pub use hull::HullError;
pub use mesh::MeshError;
pub use robot::RobotError;
pub use scale::ScaleError;
pub use scene::SceneError;

use crate::Real;

/// Why a value was refused. Whatever returns one has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// Text that is not a decimal number.
    NotANumber,
    /// A number that its new type cannot hold, or an infinite or NaN float.
    OutOfRange,
    /// A quaternion of four zeros.
    ZeroQuaternion,
    /// A vector of three zeros where a direction is needed.
    ZeroDirection,
    /// A radius below zero.
    NegativeRadius(Real),
    /// A half extent or half height below zero.
    NegativeExtent(Real),
    /// A shape that reaches farther than [`WORLD_RADIUS`](crate::WORLD_RADIUS) from its own origin.
    ShapeTooLarge,
    /// A position, or a point of a placed shape, farther than
    /// [`WORLD_RADIUS`](crate::WORLD_RADIUS) from the world's origin.
    OutsideWorld,
    /// A plane where a bounded shape is needed.
    Unbounded,
    /// A moving shape that is neither convex, a compound nor a set of points.
    NotAMover,
    /// A spin of more than 1,024 turns in one flight.
    TooManyTurns,
    /// A compound's part, given by its index, that is not a bounded convex shape.
    PartNotConvex(u32),
    /// A compound with no parts, or with more than 65,535.
    PartCount(u32),
    /// An output buffer that is too short.
    BufferTooSmall {
        /// The length that is enough.
        needed: usize,
    },
    /// A scratch buffer that is too short.
    ScratchTooSmall {
        /// The length that is enough.
        needed: usize,
    },
    /// A shape or tree that this build leaves out.
    FeatureOff(Feature),
    /// Stored bytes that cannot be opened.
    Cooked(CookedError),
    /// A mesh, heightfield or tree that cannot be built.
    Mesh(MeshError),
    /// Points or a budget that give no hull.
    Hull(HullError),
    /// A change that a scene or a broad phase refuses.
    Scene(SceneError),
    /// A robot, or a state of one, that is refused.
    Robot(RobotError),
    /// A character that is locked to a plane which is neither upright nor level.
    SlantedLock,
    /// A scale that a shape cannot take.
    Scale(ScaleError),
    /// Voxels or a terrain that cannot be built, or an edit of them that is refused.
    Edit(EditError),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotANumber => f.write_str("not a decimal number; write it like -12.5"),
            Self::OutOfRange => f.write_str("the number is not finite or does not fit its fixed-point type"),
            Self::ZeroQuaternion => f.write_str("the quaternion is zero; no rotation is [0, 0, 0, 1]"),
            Self::ZeroDirection => f.write_str("the direction is the zero vector"),
            Self::NegativeRadius(radius) => write!(f, "the radius is {radius}; it must not be negative"),
            Self::NegativeExtent(extent) => write!(f, "a half extent or half height is {extent}; it must not be negative"),
            Self::ShapeTooLarge => f.write_str("the shape reaches more than 16,000 units from its own origin; use a larger unit"),
            Self::OutsideWorld => f.write_str("the position or the placed shape lies outside the world, the ball of radius 16,000 units; move it in or use a larger unit"),
            Self::Unbounded => f.write_str("a plane is unbounded and can only be the target of a query; use a box"),
            Self::NotAMover => f.write_str("a mesh or heightfield cannot be the moving shape; use its hull or a compound"),
            Self::TooManyTurns => f.write_str("the spin is more than 1,024 turns; split the flight"),
            Self::PartNotConvex(part) => write!(f, "part {part} of the compound is not a bounded convex shape"),
            Self::PartCount(count) => write!(f, "the compound has {count} parts; it needs 1 to 65,535"),
            Self::BufferTooSmall { needed } => write!(f, "the output buffer is too short; it needs a length of {needed}"),
            Self::ScratchTooSmall { needed } => write!(f, "the scratch buffer is too short; it needs a length of {needed}"),
            Self::FeatureOff(feature) => write!(f, "this build of samehit lacks the Cargo feature `{}`; turn it on", feature.name()),
            Self::Cooked(error) => error.fmt(f),
            Self::Mesh(error) => error.fmt(f),
            Self::Hull(error) => error.fmt(f),
            Self::Scene(error) => error.fmt(f),
            Self::Robot(error) => error.fmt(f),
            Self::Scale(error) => error.fmt(f),
            Self::Edit(error) => error.fmt(f),
            Self::SlantedLock => f.write_str("the character is locked to a slanted plane; give a normal that is along its up direction or at a right angle to it"),
        }
    }
}

impl core::error::Error for Error {}

/// A Cargo feature that adds a shape or a tree. Each variant is the feature of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Feature {
    /// Convex hulls.
    Hull,
    /// Cylinders and cones.
    Curved,
    /// Heightfields.
    Heightfield,
    /// Compounds.
    Compound,
    /// Sets of points.
    Points,
    /// The tree with eight children a node.
    Wide,
    /// The binary tree of full boxes.
    Aabb,
    /// The binary tree of byte-sized insets.
    Compressed,
    /// The tree of two planes a node.
    BoxTree,
    /// The tree of spheres.
    Sphere,
    /// The tree of oriented boxes.
    Obb,
    /// The tree of discrete oriented polytopes.
    Kdop,
    /// The partition by axis-aligned planes.
    Kd,
    /// The partition by arbitrary planes.
    Bsp,
    /// The uniform grid and the spatial hash as broad phases.
    Grid,
    /// Scaled instances.
    Scale,
    /// Grids of filled cells.
    Voxels,
    /// Heightfields that can be edited.
    Terrain,
}

impl Feature {
    /// The name to list under `features` in `Cargo.toml`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hull => "hull",
            Self::Curved => "curved",
            Self::Heightfield => "heightfield",
            Self::Compound => "compound",
            Self::Points => "points",
            Self::Wide => "wide",
            Self::Aabb => "aabb",
            Self::Compressed => "compressed",
            Self::BoxTree => "boxtree",
            Self::Sphere => "sphere",
            Self::Obb => "obb",
            Self::Kdop => "kdop",
            Self::Kd => "kd",
            Self::Bsp => "bsp",
            Self::Grid => "grid",
            Self::Scale => "scale",
            Self::Voxels => "voxels",
            Self::Terrain => "terrain",
        }
    }
}

/// Why stored bytes cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum CookedError {
    /// They do not begin as this library's formats do.
    NotCooked,
    /// They end early.
    Truncated {
        /// How many bytes there are.
        found: u32,
        /// How many there should be at least.
        needed: u32,
    },
    /// They do not match their checksum.
    Corrupt,
    /// They match their checksum but break a rule of the format.
    Malformed,
    /// A later release wrote them.
    Newer,
    /// They hold something else, such as a hull where a mesh is wanted.
    WrongKind,
}

impl fmt::Display for CookedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotCooked => f.write_str("the bytes are not samehit data; make them with `samehit cook` or a builder"),
            Self::Truncated { found, needed } => write!(f, "the bytes are truncated: {found} of {needed}"),
            Self::Corrupt => f.write_str("the bytes are corrupt: they do not match their checksum"),
            Self::Malformed => f.write_str("the bytes are corrupt: they match their checksum but break the format's rules"),
            Self::Newer => f.write_str("the bytes are in a newer format; update samehit or cook them again with this version"),
            Self::WrongKind => f.write_str("the bytes hold another kind of thing; `samehit info` tells which"),
        }
    }
}

impl core::error::Error for CookedError {}

impl From<CookedError> for Error {
    fn from(error: CookedError) -> Self {
        Self::Cooked(error)
    }
}

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        Self::Edit(error)
    }
}

impl From<ScaleError> for Error {
    fn from(error: ScaleError) -> Self {
        Self::Scale(error)
    }
}

impl From<HullError> for Error {
    fn from(error: HullError) -> Self {
        Self::Hull(error)
    }
}

impl From<MeshError> for Error {
    fn from(error: MeshError) -> Self {
        Self::Mesh(error)
    }
}

impl From<RobotError> for Error {
    fn from(error: RobotError) -> Self {
        Self::Robot(error)
    }
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}
