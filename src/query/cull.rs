//! The pairs of two shapes' pieces that may matter to a query.

use super::frame::{Frame, Pieces};
use crate::math::Fine;
use crate::math::exact;
use crate::narrow::{Obstacle, Piece};
use crate::shape::{Element, VisitPiece};
use crate::small::{self, IS_SMALL, Trail, in_own_frame};
use crate::spatial::{Cast, Radius, Reach, Visit};
use crate::{Aabb, Real, Shape, Vec3};

/// What culling adds to a box: the largest error of an answer, and that of placing a piece.
pub(crate) const CULL_MARGIN: Real = Real::from_bits(crate::MAX_ERROR.to_bits() + 8);

/// How far apart the boxes of two pieces may be if their signed distance is at most `reach`. Any
/// two whose boxes overlap may be deeper than the deepest so far.
pub(crate) fn radius_within(reach: Real) -> Radius {
    radius_from_core(reach, 0)
}

/// The same from the core of a piece with a fine `radius`.
pub(super) fn radius_from_core(reach: Real, radius: i64) -> Radius {
    Radius(
        (i64::from(reach.to_bits()) + (radius >> exact::FINE)).max(0) as u32
            + CULL_MARGIN.to_bits() as u32,
    )
}

/// The cast that meets the box of anything that a shape within `bounds` hits as it moves.
pub(super) fn cast(bounds: &Aabb, motion: Vec3) -> Cast {
    let from = bounds.center();
    Cast { from, to: from + motion, extent: bounds.half_extents() + Vec3::splat(CULL_MARGIN) }
}

/// [`small::each_found`] for the pieces of a shape. A small processor keeps only their slots.
#[inline(always)]
pub(super) fn each_piece<L: Copy + Ord>(
    limit: L,
    walk: impl Fn(L, Trail, VisitPiece<L>),
    mut visit: impl FnMut(u32, Option<&[Vec3; 3]>) -> Option<L>,
) {
    if IS_SMALL {
        let slots =
            |limit, trail: Trail, found: Visit<L>| walk(limit, trail, &mut |slot, _| found(slot));
        small::each_found(limit, slots, |slot| visit(slot, None));
    } else {
        walk(limit, Trail::NONE, &mut visit);
    }
}

impl Frame<'_, '_> {
    /// Visits the pairs of pieces that may be within `margin`, until the visitor says no. True if it never did.
    #[inline(always)]
    pub(super) fn all_close(
        &self,
        margin: Real,
        mut visit: impl FnMut(&Pieces<'_>) -> bool,
    ) -> bool {
        self.all_query_pieces(Some(margin), |query, query_slot| {
            self.all_close_to(query, query_slot, margin, &mut visit).then_some(margin)
        })
    }

    /// The same for one piece of the query.
    #[inline(always)]
    pub(super) fn all_close_to(
        &self,
        query: &Piece<'_>,
        query_slot: u32,
        margin: Real,
        mut visit: impl FnMut(&Pieces<'_>) -> bool,
    ) -> bool {
        let walk = |(), trail: Trail, found: VisitPiece<()>| match self.target.shape.composite() {
            Some(target) => {
                let around =
                    in_own_frame(|| query.bounds().grown(margin.max(Real::ZERO) + CULL_MARGIN));
                target.overlap(
                    &around,
                    query,
                    radius_from_core(margin, query.radius),
                    trail,
                    found,
                );
            }
            None => _ = found(0, None),
        };
        let mut all = true;
        each_piece((), walk, |target_slot, corners| {
            all = in_own_frame(|| {
                self.with_target(target_slot, corners, |target| {
                    visit(&Pieces { query, query_slot, target, target_slot })
                })
            });
            all.then_some(())
        });
        all
    }

    /// Visits the pairs of pieces whose signed distance may be at most `reach`, nearer first. The
    /// visitor gives the reach from then on.
    #[inline(always)]
    pub(super) fn each_near(&self, mut reach: Real, mut visit: impl FnMut(&Pieces<'_>) -> Real) {
        self.all_query_pieces(Some(reach), |query, query_slot| {
            if !IS_SMALL && let Shape::Points(points) = &self.target.shape {
                let gap = |reach: Real| i64::from(reach.to_bits()) + (query.radius >> exact::FINE);
                points.nearest_signed(
                    query,
                    gap(reach),
                    CULL_MARGIN.to_bits() as u32,
                    &mut |target_slot| {
                        reach = self.with_target(target_slot, None, |target| {
                            visit(&Pieces { query, query_slot, target, target_slot })
                        });
                        Some(gap(reach))
                    },
                );
                return Some(reach);
            }
            let radius = radius_from_core(reach, query.radius);
            let visit: VisitPiece<Radius> = &mut |target_slot, corners| {
                reach = self.with_target(target_slot, corners, |target| {
                    visit(&Pieces { query, query_slot, target, target_slot })
                });
                Some(radius_from_core(reach, query.radius))
            };
            match self.target.shape.composite() {
                // The core's box with the radius added to the reach is rounder than the piece's box.
                Some(target) => target.nearest(&query.core_bounds(), Some(query), radius, visit),
                None => _ = visit(0, None),
            }
            Some(reach)
        });
    }

    /// Visits the target's pieces that `query` may meet as it moves by `motion`, nearer first.
    /// False if the visitor stopped the walk.
    #[inline(always)]
    pub(super) fn all_along(
        &self,
        query: &Piece<'_>,
        motion: &Fine,
        reach: Reach,
        mut visit: impl FnMut(&Obstacle<'_>, u32) -> Option<Reach>,
    ) -> bool {
        let mut all = true;
        let visit: VisitPiece<Reach> = &mut |slot, corners| {
            let reach = self.with_target(slot, corners, |target| visit(target, slot));
            all = reach.is_some();
            reach
        };
        match self.target.shape.composite() {
            Some(target) => {
                let cast = in_own_frame(|| cast(&query.bounds(), Vec3::from_fine(*motion)));
                target.cast(&cast, Some(query), reach, Trail::NONE, visit);
            }
            None => _ = visit(0, None),
        }
        all
    }

    /// Visits the query's pieces, at least those within `reach` of the target if that is given.
    /// The visitor gives the reach from then on, or `None` to stop. True if it never did.
    ///
    /// A small processor tests each piece's box, since one tree's walk inside another's takes twice the stack.
    #[inline(always)]
    pub(super) fn all_query_pieces(
        &self,
        reach: Option<Real>,
        mut visit: impl FnMut(&Piece<'_>, u32) -> Option<Real>,
    ) -> bool {
        let shape = &self.query.shape;
        let target =
            if shape.has_parts() && reach.is_some() { self.target_seen_from_query() } else { None };
        let mut radius = radius_within(reach.unwrap_or(Real::MAX));
        if !IS_SMALL && let (Some(target), Some(query)) = (&target, shape.composite()) {
            let mut all = true;
            query.nearest(target, None, radius, &mut |slot, _| {
                let reach = visit(&self.query_piece(slot)?, slot);
                all = reach.is_some();
                reach.map(radius_within)
            });
            return all;
        }
        for slot in shape.slots() {
            if target.as_ref().is_none_or(|target| is_near(shape, slot, target, radius))
                && let Some(piece) = &self.query_piece(slot)
            {
                let Some(reach) = visit(piece, slot) else { return false };
                radius = radius_within(reach);
            }
        }
        true
    }
}

/// Whether the box of a shape's piece is within `radius` of `bounds`.
#[inline(never)]
fn is_near(shape: &Shape, slot: u32, bounds: &Aabb, radius: Radius) -> bool {
    match shape.element(slot) {
        Element::Convex(part) => radius.spans(&part.piece().bounds(), bounds),
        Element::Plane(_) => true,
    }
}
