//! Any bounded shape as convex pieces, and walks that find those near a probe.

use super::Shape;
use crate::convex::{Convex, Core};
use crate::math::digest_fields;
use crate::spatial::{Cast, Reach, Search};
use crate::{Aabb, Pose, Real, Vec3};

/// Which piece of a shape something is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct PieceId {
    /// The part or point, for a compound or a set of points.
    pub part: Option<u32>,
    /// The triangle, for a mesh or a heightfield.
    pub triangle: Option<u32>,
    /// That triangle's material, or zero.
    pub material: u16,
}

impl PieceId {
    /// That of a shape that is one piece.
    pub(super) const WHOLE: Self = Self { part: None, triangle: None, material: 0 };

    /// The part's or the triangle's number.
    pub(super) fn number(&self) -> Option<u32> {
        self.part.or(self.triangle)
    }
}

digest_fields!(PieceId: part, triangle, material);

/// One convex piece of a shape, in the shape's own frame.
pub(super) struct Part<'a> {
    pub(super) convex: Convex<'a>,
    pub(super) pose: Pose,
    /// What [`Shape::piece_id`] needs to name it.
    pub(super) slot: u32,
}

/// Where to look, in the shape's own frame. A walk's *limit* only ever shrinks.
#[derive(Clone, Copy)]
enum Probe<'p> {
    /// The limit is a [`Reach`].
    Cast(&'p Cast),
    /// The limit means nothing.
    Overlap(&'p Aabb),
    /// The limit is a distance in steps.
    Nearest(&'p Aabb),
}

impl Probe<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn meets(self, bounds: &Aabb, limit: u32) -> bool {
        match self {
            Self::Cast(cast) => cast.touches(bounds, Reach(limit)),
            Self::Overlap(query) => query.overlaps(bounds),
            Self::Nearest(query) => query.gap_squared(bounds) <= u64::from(limit).pow(2),
        }
    }
}

/// A walk's visitor gives the limit from now on, or `None` to stop.
pub(super) type Visitor<'v, 'a> = &'v mut dyn FnMut(&Part<'a>) -> Option<u32>;

/// Meshes and heightfields have the same three walks.
macro_rules! walk_triangles {
    ($surface:expr, $probe:expr, $limit:expr, $visit:expr) => {{
        let mut visit = |(corners, slot)| {
            let convex = Convex { core: Core::triangle(corners), radius: 0 };
            $visit(&Part { convex, pose: Pose::IDENTITY, slot })
        };
        match $probe {
            Probe::Cast(cast) => $surface.cast(cast, Reach($limit), |item| visit(item).map(Reach)),
            Probe::Overlap(query) => $surface.overlap(query, |item| visit(item).is_some()),
            Probe::Nearest(query) => $surface.nearest(query, $limit, visit),
        }
    }};
}

impl<'a> Shape<'a> {
    /// Visits, once each, at least the pieces whose boxes meet the probe within the limit.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn walk(&self, probe: Probe<'_>, mut limit: u32, visit: Visitor<'_, 'a>) {
        match self {
            Self::Mesh(mesh) => walk_triangles!(mesh, probe, limit, visit),
            Self::Heightfield(field) => walk_triangles!(field, probe, limit, visit),
            Self::Compound(compound) => {
                let mut visit = |slot| {
                    let (shape, pose) = compound.part(slot);
                    visit(&Part { convex: shape.convex()?, pose, slot })
                };
                match probe {
                    Probe::Cast(cast) => {
                        compound.tree().cast(cast, Reach(limit), |slot| visit(slot).map(Reach))
                    }
                    Probe::Overlap(query) => {
                        compound.tree().overlap(query, |slot| visit(slot).is_some())
                    }
                    Probe::Nearest(query) => compound.tree().nearest_in_steps(query, limit, visit),
                }
            }
            Self::Points(points) => {
                let convex = Convex { core: Core::Point, radius: points.radius().to_bits() };
                for (&point, slot) in points.points().iter().zip(0..) {
                    if probe.meets(&Aabb::around(point, Vec3::splat(points.radius())), limit) {
                        let Some(next) = visit(&Part { convex, pose: Pose::at(point), slot })
                        else {
                            return;
                        };
                        limit = limit.min(next);
                    }
                }
            }
            _ => {
                _ = self
                    .convex()
                    .map(|convex| visit(&Part { convex, pose: Pose::IDENTITY, slot: 0 }))
            }
        }
    }

    /// Visits the pieces whose boxes overlap `query`, until the visitor says no. True if it never did.
    #[inline(never)]
    pub(super) fn all_overlapping(
        &self,
        query: &Aabb,
        visit: &mut dyn FnMut(&Part<'a>) -> bool,
    ) -> bool {
        let mut all = true;
        self.walk(Probe::Overlap(query), 0, &mut |part| {
            all = visit(part);
            all.then_some(0)
        });
        all
    }

    /// The same for every piece.
    pub(super) fn all_parts(&self, visit: &mut dyn FnMut(&Part<'a>) -> bool) -> bool {
        const EVERYWHERE: Aabb = Aabb::new(Vec3::splat(Real::MIN), Vec3::splat(Real::MAX));
        self.all_overlapping(&EVERYWHERE, visit)
    }

    /// Visits the pieces that the cast may meet. The limit is a [`Reach`].
    #[inline(never)]
    pub(super) fn walk_cast(&self, cast: &Cast, reach: Reach, visit: Visitor<'_, 'a>) {
        self.walk(Probe::Cast(cast), reach.0, visit);
    }

    /// Visits the pieces that may lie within `steps` of `query`.
    #[inline(never)]
    pub(super) fn walk_nearest(&self, query: &Aabb, steps: u32, visit: Visitor<'_, 'a>) {
        self.walk(Probe::Nearest(query), steps, visit);
    }

    #[inline]
    pub(super) fn piece_id(&self, slot: u32) -> PieceId {
        let (source, material) = match self {
            Self::Mesh(mesh) => mesh.label(slot),
            Self::Heightfield(field) => field.label(slot),
            Self::Compound(_) | Self::Points(_) => {
                return PieceId { part: Some(slot), ..PieceId::WHOLE };
            }
            _ => return PieceId::WHOLE,
        };
        PieceId { part: None, triangle: Some(source), material }
    }

    /// Which of a triangle's edges are flat or concave.
    #[inline]
    pub(super) fn inner_edges(&self, slot: u32) -> u8 {
        match self {
            Self::Mesh(mesh) => mesh.details(slot).inner,
            Self::Heightfield(field) => field.details(slot).inner,
            _ => 0,
        }
    }
}
