//! One convex shape against a surface, where a sieve can spare nearly every exact test. No answer
//! depends on it, and a compact build does without it.

use heapless::Vec;

use super::cull::{CULL_MARGIN, radius_from_core};
use super::frame::{Frame, Pieces};
use crate::math::root;
use crate::narrow::{Obstacle, Piece, Sieve};
use crate::shape::Surface;
use crate::small::{IS_COMPACT, Trail};
use crate::spatial::Radius;
use crate::{Real, Vec3};

/// Of two triangles whose rough distances differ by more, the nearer is so by more than the step
/// that answers are rounded to.
const TIE: u32 = 2 * Sieve::DISTANCE_ERROR + 2;

impl<'a> Frame<'_, 'a> {
    #[inline(always)]
    fn surface_and_piece(&self) -> Option<(Surface<'a>, Piece<'a>)> {
        let surface = self.target.shape.surface().filter(|_| !IS_COMPACT)?;
        self.query.shape.convex()?;
        Some((surface, self.query_piece(0)?))
    }

    /// Whether the two touch, if they are such a pair.
    #[inline(always)]
    pub(super) fn touches_surface(&self) -> Option<bool> {
        let (surface, query) = &self.surface_and_piece()?;
        let (sieve, mut touches) = (Sieve::around(Some(query)), false);
        surface.overlap(&query.bounds().grown(CULL_MARGIN), Trail::NONE, |corners, slot| {
            let exactly = || self.with_target(slot, Some(corners), |target| target.touches(query));
            touches = sieve.touches(corners).unwrap_or_else(exactly);
            (!touches).then_some(())
        });
        Some(touches)
    }

    /// [`each_near`](Self::each_near) for a visitor that wants only the nearest, if the query is a
    /// sphere or a capsule. The walk goes by rough distances, and the few that may be least wait until its end.
    #[inline(always)]
    pub(super) fn each_nearest_triangle(
        &self,
        reach: Real,
        visit: &mut dyn FnMut(&Pieces<'_>) -> Real,
    ) -> Option<()> {
        let (surface, query) = &self.surface_and_piece()?;
        let sieve = Some(Sieve::around(Some(query))).filter(Sieve::measures)?;
        let mut exactly = |corners: &[Vec3; 3], target_slot| {
            let visit =
                |target: &Obstacle| visit(&Pieces { query, query_slot: 0, target, target_slot });
            radius_from_core(self.with_target(target_slot, Some(corners), visit), query.radius)
        };
        let (mut radius, mut waiting) =
            (radius_from_core(reach, query.radius), Vec::<_, 12>::new());
        surface.nearest(&query.core_bounds(), radius, |corners, slot| {
            let square = sieve.squared_distance(corners, radius.0);
            if square.is_some_and(|square| square > radius.squared()) {
                return Some(radius);
            }
            if let Some(square) = square {
                radius = radius.min(Radius(root::root_above(square) + TIE));
                waiting.retain(|&(square, _, _)| square <= radius.squared());
            }
            if square.is_none_or(|square| waiting.push((square, *corners, slot)).is_err()) {
                radius = radius.min(exactly(corners, slot));
            }
            Some(radius)
        });
        waiting.iter().for_each(|(_, corners, slot)| _ = exactly(corners, *slot));
        Some(())
    }
}
