//! The shapes that are a set of convex parts.

use super::{Compound, ConvexPart, Points};
use crate::small::in_own_frame;
use crate::spatial::{Cast, Radius, Reach, Search, Visit};
use crate::{Aabb, Vec3};

/// A set of convex parts. Its walks hand a visitor the number of each.
#[derive(Clone, Copy)]
pub(crate) enum Parts<'a> {
    Compound(Compound<'a>),
    Points(Points<'a>),
}

impl<'a> Parts<'a> {
    /// Visits each part whose box the cast meets, roughly nearer first.
    #[inline(always)]
    pub(crate) fn cast(&self, cast: &Cast, reach: Reach, visit: Visit<Reach>) {
        match self {
            Self::Compound(compound) => in_own_frame(|| compound.tree().cast(cast, reach, visit)),
            Self::Points(points) => {
                scan(points, &|bounds, reach| cast.touches(bounds, reach), reach, visit)
            }
        }
    }

    /// Visits each part whose box overlaps `query`.
    #[inline(always)]
    pub(super) fn overlap(&self, query: &Aabb, visit: Visit<()>) {
        match self {
            Self::Compound(compound) => {
                in_own_frame(|| compound.tree().overlap(query, |part| visit(part).is_some()));
            }
            Self::Points(points) => scan(points, &|bounds, ()| query.overlaps(bounds), (), visit),
        }
    }

    /// Visits each part whose box is within `radius` of `query`, roughly nearer first.
    #[inline(always)]
    pub(super) fn nearest(&self, query: &Aabb, radius: Radius, visit: Visit<Radius>) {
        match self {
            Self::Compound(compound) => {
                in_own_frame(|| compound.tree().nearest_within(query, radius, visit))
            }
            Self::Points(points) => {
                scan(points, &|bounds, radius: Radius| radius.spans(query, bounds), radius, visit)
            }
        }
    }

    pub(super) fn part(&self, number: u32) -> ConvexPart<'a> {
        match self {
            Self::Compound(compound) => compound.convex_part(number),
            Self::Points(points) => points.ball(number),
        }
    }
}

/// The walk of a set of points, which has no tree.
#[cfg_attr(small, inline(never))]
fn scan<L: Copy + Ord>(
    points: &Points,
    meets: &dyn Fn(&Aabb, L) -> bool,
    mut limit: L,
    visit: Visit<L>,
) {
    for (&point, number) in points.points().iter().zip(0..) {
        if meets(&Aabb::around(point, Vec3::splat(points.radius())), limit) {
            let Some(next) = visit(number) else { return };
            limit = limit.min(next);
        }
    }
}
