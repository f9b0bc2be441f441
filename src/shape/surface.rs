//! The shapes that are a surface of triangles, at any scale.

use super::sheet::Sheet;
use super::triangles::{if_near, if_touching};
use super::{Mesh, PieceId, unscale};
use crate::math::Scale;
use crate::math::exact::{self, I3};
use crate::small::Trail;
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, Dir, Real, Vec3};

/// A surface of triangles. Its walks hand a visitor the corners and the slot of each.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub(super) sheet: Sheet<'a>,
    pub(super) scale: Option<Scale>,
}

impl<'a> From<Mesh<'a>> for Surface<'a> {
    fn from(mesh: Mesh<'a>) -> Self {
        Self { sheet: Sheet::Mesh(mesh), scale: None }
    }
}

type VisitCorners<'v, L> = &'v mut dyn FnMut(&[Vec3; 3], u32) -> Option<L>;

impl Surface<'_> {
    /// Visits each triangle that the cast may meet, nearer first.
    #[inline(always)]
    pub(crate) fn cast(
        &self,
        cast: &Cast,
        reach: Reach,
        trail: Trail,
        mut visit: impl FnMut(&[Vec3; 3], u32) -> Option<Reach>,
    ) {
        match &self.scale {
            None => self.sheet.cast(cast, reach, trail, visit),
            Some(scale) => self.scaled_cast(scale, cast, reach, trail, &mut visit),
        }
    }

    /// Visits at least each triangle whose box overlaps `query`.
    #[inline(always)]
    pub(crate) fn overlap(
        &self,
        query: &Aabb,
        trail: Trail,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<()>,
    ) {
        match &self.scale {
            None => self.sheet.overlap(query, trail, visit),
            Some(scale) => self.scaled_overlap(scale, query, trail, &mut if_touching(query, visit)),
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
        match &self.scale {
            None => self.sheet.nearest(query, radius, visit),
            Some(scale) => {
                self.scaled_nearest(scale, query, radius, &mut if_near(query, radius, visit))
            }
        }
    }

    #[inline(never)]
    fn scaled_cast(
        &self,
        scale: &Scale,
        cast: &Cast,
        reach: Reach,
        trail: Trail,
        visit: VisitCorners<Reach>,
    ) {
        let mut visit = |corners: &[Vec3; 3], slot| visit(&scale.triangle(corners), slot);
        if let Sheet::Mesh(mesh) = self.sheet
            && mesh.culls_patches()
            && let Some((ends, margin)) = unscale::segment(scale, cast)
        {
            return mesh.thick_raycast(ends, margin, reach, visit);
        }
        if let Some((cast, portion)) = unscale::cast(scale, cast, || self.bounds()) {
            let visit =
                |corners: &[Vec3; 3], slot| visit(corners, slot).map(|reach| portion.reach(reach));
            self.sheet.cast(&cast, portion.reach(reach), trail, visit);
        }
    }

    #[inline(never)]
    fn scaled_overlap(&self, scale: &Scale, query: &Aabb, trail: Trail, visit: VisitCorners<()>) {
        self.sheet.overlap(&unscale::bounds(scale, query), trail, |corners, slot| {
            visit(&scale.triangle(corners), slot)
        });
    }

    #[inline(never)]
    fn scaled_nearest(
        &self,
        scale: &Scale,
        query: &Aabb,
        radius: Radius,
        visit: VisitCorners<Radius>,
    ) {
        self.sheet.nearest(
            &unscale::bounds(scale, query),
            unscale::radius(scale, radius),
            |corners, slot| {
                visit(&scale.triangle(corners), slot).map(|radius| unscale::radius(scale, radius))
            },
        );
    }

    pub(crate) fn corners(&self, slot: u32) -> [Vec3; 3] {
        let corners = self.sheet.corners(slot);
        self.scale.map_or(corners, |scale| scale.triangle(&corners))
    }

    #[inline]
    pub(super) fn bounds(&self) -> Aabb {
        let bounds = self.sheet.bounds();
        self.scale.map_or(bounds, |scale| bounds.scaled(&scale))
    }

    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn piece_id(&self, slot: u32) -> PieceId {
        let (triangle, material) = self.sheet.label(slot);
        PieceId { part: None, triangle: Some(triangle), material }
    }

    /// Bit `i`: the edge from corner `i` to the next is flat or concave seen from the front, where
    /// the corners run counter-clockwise. Bit `3 + i`: the same seen from the back.
    pub(crate) fn inner_edges(&self, slot: u32) -> u8 {
        let inner = self.sheet.inner_edges(slot);
        // A mirror exchanges the last two corners, and so the first edge and the last.
        let mirrored = inner & 0o22 | (inner & 0o11) << 2 | (inner & 0o44) >> 2;
        if self.scale.is_some_and(|scale| scale.is_mirror()) { mirrored } else { inner }
    }

    /// The way down, if it holds all that is under it and not only what it winds around.
    pub(crate) fn down(&self) -> Option<Dir> {
        match self.sheet {
            Sheet::Mesh(_) => None,
            Sheet::Heightfield(_) | Sheet::Terrain(_) => {
                Some(if self.scale.is_some_and(|scale| scale.bits()[1] < 0) {
                    Dir::Y
                } else {
                    Dir::NEG_Y
                })
            }
        }
    }

    /// Whether the triangles straight above a point do not cancel.
    #[cfg_attr(compact, inline(always))]
    pub(crate) fn winds_around(&self, point: Vec3) -> bool {
        // An open mesh would otherwise hold all that is under it, as the ground does.
        if self.down().is_none() && !self.bounds().contains_point(point) {
            return false;
        }
        let (up, end) = if self.down() == Some(Dir::Y) { (-1, Real::MIN) } else { (1, Real::MAX) };
        let mut winding = 0i32;
        self.overlap(
            &Aabb::from_points([point, Vec3 { y: end, ..point }]),
            Trail::NONE,
            |corners, _| {
                winding += crossing_above(corners.map(|corner| {
                    let [x, y, z] = corner.steps_from(point);
                    [x, up * y, z]
                }));
                Some(())
            },
        );
        winding != 0
    }
}

/// 1 or -1 by the triangle's facing if it passes above the origin, and otherwise 0.
///
/// The origin counts as moved a hair along X and far less along Z, so that it is under no edge:
/// of two triangles that share one, exactly one is above it.
fn crossing_above([a, b, c]: [I3; 3]) -> i32 {
    let side = |from: I3, to: I3| {
        let signs = [
            exact::cross(from, to)[1],
            i64::from(to[2]) - i64::from(from[2]),
            i64::from(from[0]) - i64::from(to[0]),
        ];
        signs.into_iter().find(|&sign| sign != 0).unwrap_or(0).signum() as i32
    };
    let facing = side(a, b);
    let is_above = exact::dot_wide(exact::cross(a, b), c).signum() as i32 == facing;
    if side(b, c) == facing && side(c, a) == facing && is_above { facing } else { 0 }
}
