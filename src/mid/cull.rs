//! The pairs of two shapes' pieces that may matter to a query.

use super::frame::{Frame, Pieces};
use crate::math::exact::{self, L3};
use crate::narrow::{Obstacle, Piece};
use crate::spatial::{Cast, Reach};
use crate::stack::{self, IS_SCARCE, in_own_frame};
use crate::{Aabb, Real, Vec3};

/// What culling adds to a box: the largest error of an answer, and that of placing a piece.
pub(crate) const CULL_MARGIN: Real = Real::from_bits(crate::MAX_ERROR.to_bits() + 8);

/// How far apart the boxes of two pieces may be if their signed distance is at most `reach`. Any
/// two whose boxes overlap may be deeper than the deepest so far.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(crate) fn steps_within(reach: Real) -> u32 {
    steps_from_core(reach, 0)
}

/// The same from the core of a piece with a fine `radius`.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn steps_from_core(reach: Real, radius: i64) -> u32 {
    (i64::from(reach.to_bits()) + (radius >> exact::FINE)).max(0) as u32
        + CULL_MARGIN.to_bits() as u32
}

/// The cast that meets the box of anything that a shape within `bounds` hits as it moves.
#[inline]
pub(super) fn cast(bounds: &Aabb, motion: Vec3) -> Cast {
    let from = bounds.center();
    Cast { from, to: from + motion, extent: bounds.half_extents() + Vec3::splat(CULL_MARGIN) }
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
            let walk = |found: &mut dyn FnMut(u32) -> bool| {
                if !self.target.shape.has_parts() {
                    found(0);
                    return;
                }
                let around =
                    in_own_frame(|| query.bounds().grown(margin.max(Real::ZERO) + CULL_MARGIN));
                let near = (query, steps_from_core(margin, query.radius));
                self.target.shape.overlap_slots(&around, Some(near), found);
            };
            let all = stack::all_found(walk, |target_slot| {
                in_own_frame(|| {
                    self.with_target(target_slot, |target| {
                        visit(&Pieces { query, query_slot, target, target_slot })
                    })
                })
            });
            all.then_some(margin)
        })
    }

    /// Visits the pairs of pieces whose signed distance may be at most `reach`, nearer first. The
    /// visitor gives the reach from then on.
    #[inline(always)]
    pub(super) fn each_near(&self, mut reach: Real, mut visit: impl FnMut(&Pieces<'_>) -> Real) {
        self.all_query_pieces(Some(reach), |query, query_slot| {
            let steps = steps_from_core(reach, query.radius);
            let visit: &mut dyn FnMut(u32) -> Option<u32> = &mut |target_slot| {
                reach = self.with_target(target_slot, |target| {
                    visit(&Pieces { query, query_slot, target, target_slot })
                });
                Some(steps_from_core(reach, query.radius))
            };
            if self.target.shape.has_parts() {
                // The core's box with the radius added to the reach is rounder than the piece's box.
                self.target.shape.nearest_slots(&query.core_bounds(), Some(query), steps, visit);
            } else {
                visit(0);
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
        motion: &L3,
        reach: Reach,
        mut visit: impl FnMut(&Obstacle<'_>, u32) -> Option<Reach>,
    ) -> bool {
        let mut all = true;
        let visit: &mut dyn FnMut(u32) -> Option<u32> = &mut |slot| {
            let reach = self.with_target(slot, |target| visit(target, slot));
            all = reach.is_some();
            reach.map(|reach| reach.0)
        };
        if self.target.shape.has_parts() {
            let cast = in_own_frame(|| cast(&query.bounds(), Vec3::from_fine(*motion)));
            self.target.shape.cast_slots(&cast, Some(query), reach, visit);
        } else {
            visit(0);
        }
        all
    }

    /// Visits the query's pieces, at least those within `reach` of the target if that is given.
    /// The visitor gives the reach from then on, or `None` to stop. True if it never did.
    ///
    /// Firmware tests each piece's box, since one tree's walk inside another's takes twice the stack.
    #[inline(always)]
    pub(super) fn all_query_pieces(
        &self,
        reach: Option<Real>,
        mut visit: impl FnMut(&Piece<'_>, u32) -> Option<Real>,
    ) -> bool {
        let shape = &self.query.shape;
        let target =
            if shape.has_parts() && reach.is_some() { self.target_seen_from_query() } else { None };
        let mut steps = steps_within(reach.unwrap_or(Real::MAX));
        if let Some(target) = target.as_ref().filter(|_| !IS_SCARCE) {
            let mut all = true;
            shape.nearest_slots(target, None, steps, &mut |slot| {
                let reach = visit(&self.query_piece(slot), slot);
                all = reach.is_some();
                reach.map(steps_within)
            });
            return all;
        }
        for slot in shape.slots() {
            if !shape.has_parts() || shape.has_part_near(slot, target.as_ref(), steps) {
                let Some(reach) = visit(&self.query_piece(slot), slot) else { return false };
                steps = steps_within(reach);
            }
        }
        true
    }
}
