//! The shapes that are a set of convex parts.

use super::{Compound, ConvexPart, Points};
use crate::Aabb;
use crate::narrow::Piece;
use crate::small::in_own_frame;
use crate::spatial::{Cast, Radius, Reach, Search, Visit};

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
            Self::Points(points) => points.cast(cast, None, reach, visit),
        }
    }

    /// Visits each part whose box overlaps `query`, or at least those within `radius` of the
    /// core of `piece`.
    #[inline(always)]
    pub(super) fn overlap(&self, query: &Aabb, piece: &Piece, radius: Radius, visit: Visit<()>) {
        match self {
            Self::Compound(compound) => {
                in_own_frame(|| compound.tree().overlap(query, |part| visit(part).is_some()));
            }
            Self::Points(points) => points.overlap(query, piece, radius, visit),
        }
    }

    /// Visits each part whose box is within `radius` of `query`, roughly nearer first.
    #[inline(always)]
    pub(super) fn nearest(&self, query: &Aabb, radius: Radius, visit: Visit<Radius>) {
        match self {
            Self::Compound(compound) => {
                in_own_frame(|| compound.tree().nearest_within(query, radius, visit))
            }
            Self::Points(points) => points.nearest(query, radius, visit),
        }
    }

    pub(super) fn part(&self, number: u32) -> ConvexPart<'a> {
        match self {
            Self::Compound(compound) => compound.convex_part(number),
            Self::Points(points) => points.ball(number),
        }
    }
}
