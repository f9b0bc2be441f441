//! The shapes that are a surface of triangles.

use super::{Heightfield, Mesh, PieceId};
use crate::small::in_own_frame;
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, Vec3};

/// A surface of triangles. Its walks hand a visitor the corners and the slot of each.
#[derive(Clone, Copy)]
pub(crate) enum Surface<'a> {
    Mesh(Mesh<'a>),
    Heightfield(Heightfield<'a>),
}

impl Surface<'_> {
    /// Visits each triangle that the cast may meet, nearer first.
    #[inline(always)]
    pub(crate) fn cast(
        &self,
        cast: &Cast,
        reach: Reach,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<Reach>,
    ) {
        match self {
            Self::Mesh(mesh) => in_own_frame(|| mesh.cast(cast, reach, visit)),
            Self::Heightfield(field) => in_own_frame(|| field.cast(cast, reach, visit)),
        }
    }

    /// Visits at least each triangle whose box overlaps `query`.
    #[inline(always)]
    pub(crate) fn overlap(&self, query: &Aabb, visit: impl FnMut(&[Vec3; 3], u32) -> Option<()>) {
        match self {
            Self::Mesh(mesh) => in_own_frame(|| mesh.overlap(query, visit)),
            Self::Heightfield(field) => in_own_frame(|| field.overlap(query, visit)),
        }
    }

    /// Visits at least each triangle whose box is within `radius` of `query`, nearer first.
    #[inline(always)]
    pub(crate) fn nearest(
        &self,
        query: &Aabb,
        radius: Radius,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<Radius>,
    ) {
        match self {
            Self::Mesh(mesh) => in_own_frame(|| mesh.nearest(query, radius, visit)),
            Self::Heightfield(field) => in_own_frame(|| field.nearest(query, radius, visit)),
        }
    }

    pub(crate) fn corners(&self, slot: u32) -> [Vec3; 3] {
        match self {
            Self::Mesh(mesh) => mesh.corners(slot),
            Self::Heightfield(field) => field.corners(slot),
        }
    }

    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn piece_id(&self, slot: u32) -> PieceId {
        let (triangle, material) = match self {
            Self::Mesh(mesh) => mesh.label(slot),
            Self::Heightfield(field) => field.label(slot),
        };
        PieceId { part: None, triangle: Some(triangle), material }
    }

    /// Bit `i`: the edge from corner `i` to the next is flat or concave seen from the front, where
    /// the corners run counter-clockwise. Bit `3 + i`: the same seen from the back.
    pub(crate) fn inner_edges(&self, slot: u32) -> u8 {
        match self {
            Self::Mesh(mesh) => mesh.inner_edges(slot),
            Self::Heightfield(field) => field.inner_edges(slot),
        }
    }

    /// Whether it holds all that is under it, and not only what it winds around.
    pub(crate) fn is_ground(&self) -> bool {
        match self {
            Self::Mesh(_) => false,
            Self::Heightfield(_) => true,
        }
    }
}
