//! The shapes that are a surface of triangles, as they are stored.

use super::{Heightfield, Mesh, Terrain};
use crate::small::{Trail, in_own_frame};
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, Vec3};

/// A [`Surface`](super::Surface) before any scale.
#[derive(Clone, Copy)]
pub(crate) enum Sheet<'a> {
    Mesh(Mesh<'a>),
    Heightfield(Heightfield<'a>),
    Terrain(Terrain<'a>),
}

/// Does the same with whichever kind it is. The three have methods of the same names.
macro_rules! with_any {
    ($sheet:expr, |$it:ident| $work:expr) => {
        match $sheet {
            Sheet::Mesh($it) => $work,
            Sheet::Heightfield(field) => {
                let $it = field.heights();
                $work
            }
            Sheet::Terrain(terrain) => {
                let $it = terrain.heights();
                $work
            }
        }
    };
}

impl Sheet<'_> {
    #[inline(always)]
    pub(super) fn cast(
        &self,
        cast: &Cast,
        reach: Reach,
        trail: Trail,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<Reach>,
    ) {
        with_any!(self, |it| in_own_frame(|| it.cast(cast, reach, trail, visit)));
    }

    #[inline(always)]
    pub(super) fn overlap(
        &self,
        query: &Aabb,
        trail: Trail,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<()>,
    ) {
        with_any!(self, |it| in_own_frame(|| it.overlap(query, trail, visit)));
    }

    #[inline(always)]
    pub(super) fn nearest(
        &self,
        query: &Aabb,
        radius: Radius,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<Radius>,
    ) {
        with_any!(self, |it| in_own_frame(|| it.nearest(query, radius, visit)));
    }

    #[inline(always)]
    pub(super) fn corners(&self, slot: u32) -> [Vec3; 3] {
        with_any!(self, |it| it.corners(slot))
    }

    /// A triangle's number and material.
    #[inline(always)]
    pub(super) fn label(&self, slot: u32) -> (u32, u16) {
        with_any!(self, |it| it.label(slot))
    }

    #[inline(always)]
    pub(super) fn inner_edges(&self, slot: u32) -> u8 {
        with_any!(self, |it| it.inner_edges(slot))
    }

    /// The slot of the triangle after this one, or of the first.
    #[inline(always)]
    pub(super) fn slot_after(&self, slot: Option<u32>) -> Option<u32> {
        with_any!(self, |it| it.slot_after(slot))
    }

    #[inline]
    pub(super) fn bounds(&self) -> Aabb {
        match self {
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Heightfield(field) => field.bounds(),
            Self::Terrain(terrain) => terrain.bounds(),
        }
    }
}
