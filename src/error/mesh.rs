//! Why a mesh, a heightfield or a tree cannot be built.

use core::fmt;

/// Why a mesh, a heightfield or a tree over boxes cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum MeshError {
    /// A mesh with no triangles.
    NoTriangles,
    /// More than 8,388,608 triangles or boxes, or more than three times as many vertices.
    TooLarge,
    /// A triangle that names a vertex which does not exist.
    IndexOutOfRange {
        /// The triangle.
        triangle: u32,
        /// The index that it holds.
        index: u32,
        /// How many vertices there are.
        vertices: u32,
    },
    /// A vertex farther than [`WORLD_RADIUS`](crate::WORLD_RADIUS) from the origin.
    VertexTooFar {
        /// The vertex.
        vertex: u32,
        /// Its distance in whole units, rounded up.
        units: u32,
    },
    /// A list that needs one entry for each triangle, sample or cell, and has another length.
    WrongLength {
        /// Its length.
        found: u32,
        /// The right length.
        needed: u32,
    },
    /// A refit of a mesh whose tree is not `aabb`.
    NotRefittable,
    /// A refit with other numbers of triangles, vertices or materials than the mesh has.
    RefitMismatch,
    /// A heightfield with fewer than 2 or more than 8,193 samples along a side.
    GridSize,
    /// A heightfield whose spacing is not above zero.
    SpacingNotPositive,
    /// A heightfield whose range has its low height above its high one.
    InvertedRange,
    /// A box, given by its index, that is empty or has a coordinate of 16,384 units or more.
    BadBox(u32),
}

impl fmt::Display for MeshError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoTriangles => f.write_str("the mesh has no triangles; it needs at least one"),
            Self::TooLarge => f.write_str("there are more than 8,388,608 triangles or boxes, or 25,165,824 vertices; split them over several"),
            Self::IndexOutOfRange { triangle, index, vertices } => write!(f, "triangle {triangle} has vertex index {index}, out of range for {vertices} vertices; indices count from 0"),
            Self::VertexTooFar { vertex, units } => write!(f, "vertex {vertex} is {units} units from the origin; the limit is 16,000; scale the mesh down or move it in"),
            Self::WrongLength { found, needed } => write!(f, "a list of heights, holes or materials has {found} entries; it needs {needed}"),
            Self::NotRefittable => f.write_str("only a mesh with the `aabb` tree can be refitted; build it with that tree"),
            Self::RefitMismatch => f.write_str("a refit needs as many triangles, vertices and materials as the mesh has; build it again"),
            Self::GridSize => f.write_str("a heightfield needs 2 to 8,193 samples along each side; split a larger one into tiles"),
            Self::SpacingNotPositive => f.write_str("a heightfield's spacing must be above zero along both X and Z"),
            Self::InvertedRange => f.write_str("a heightfield's range has its low height above its high one; swap them"),
            Self::BadBox(index) => write!(f, "box {index} is empty or reaches 16,384 units from the origin along an axis; order its corners or move it in"),
        }
    }
}

impl core::error::Error for MeshError {}
