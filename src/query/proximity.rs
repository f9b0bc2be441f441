//! The signed distance between two shapes.

use core::borrow::Borrow;

use super::Proximity;
use super::balls::Balls;
use super::frame::{Frame, Pieces};
use crate::math::exact::STEP;
use crate::narrow::{Separation, Wanted};
use crate::small::{IS_SMALL, in_own_frame};
use crate::{Body, PieceId, Placed, Pose, Real, Sphere, Status, Vec3};

impl Placed<'_> {
    /// The signed distance to `body` with the closest points, if it is at most `reach`.
    ///
    /// Where they overlap it is minus the depth of the deepest pair of pieces.
    pub fn nearest<'q>(&self, body: impl Borrow<Body<'q>>, reach: Real) -> Option<Proximity<()>> {
        let body = body.borrow();
        match Balls::new(self, body) {
            Some(balls) => balls.proximity(reach),
            None => self.nearest_piece(body, reach),
        }
    }

    #[cfg_attr(compact, inline(never))]
    fn nearest_piece(&self, body: &Body<'_>, mut reach: Real) -> Option<Proximity<()>> {
        let (frame, mut gap) = (Frame::new(self, body), Separation::BLANK);
        let sole = |pieces: &Pieces| {
            measure(pieces, reach, false, &mut gap).then(|| report(&frame, pieces, &gap))
        };
        frame.with_sole_pieces(sole).unwrap_or_else(|| {
            let mut best = None;
            let (start, has_parts) = (reach, !IS_SMALL && body.shape.has_parts());
            let mut visit = |pieces: &Pieces| {
                let is_later = |best: &Option<_>| {
                    best.as_ref().is_some_and(|best| comes_after(&frame, pieces, best))
                };
                // Between two parallel surfaces nearly every pair ties.
                let loses_ties = has_parts && is_later(&best);
                if measure(pieces, reach, loses_ties, &mut gap)
                    && (Real::from_fine(gap.distance) < reach || !is_later(&best))
                {
                    reach = Real::from_fine(gap.distance);
                    in_own_frame(|| best = Some(report(&frame, pieces, &gap)));
                }
                reach
            };
            if frame.each_nearest_triangle(start, &mut visit).is_none() {
                frame.each_near(start, visit);
            }
            best
        })
    }

    /// The nearest point of the surface within `reach`, with a negative distance from inside a
    /// solid. `None` for a point outside the world.
    pub fn project(&self, point: Vec3, reach: Real) -> Option<Proximity<()>> {
        self.nearest(Body::new(Sphere::POINT, Pose::at(point)).ok()?, reach)
    }
}

/// Whether two pieces would lose to `best` at the same distance.
#[inline(never)]
fn comes_after(frame: &Frame, pieces: &Pieces, best: &Proximity<()>) -> bool {
    let PieceId { part, triangle, .. } = frame.target.shape.piece_id(pieces.target_slot);
    let query_part = || frame.query.shape.piece_id(pieces.query_slot).number();
    (part, triangle)
        .cmp(&(best.part, best.triangle))
        .then_with(|| query_part().cmp(&best.query_part))
        .is_gt()
}

/// Finds the gap with its points, and tells whether it is at most `reach`. A pair that
/// `loses_ties` may be left out unless its gap rounds to less.
#[inline(always)]
fn measure(pieces: &Pieces, reach: Real, loses_ties: bool, gap: &mut Separation) -> bool {
    let most = if loses_ties { reach.fine() - STEP / 4 } else { (reach + Real::STEP).fine() };
    let wanted = Wanted { reach: most, points: true };
    pieces.target.gap(pieces.query, wanted, gap).is_some() && Real::from_fine(gap.distance) <= reach
}

#[inline(always)]
fn report(frame: &Frame, pieces: &Pieces, gap: &Separation) -> Proximity<()> {
    let world = frame.world();
    let PieceId { part, triangle, material } = frame.target.shape.piece_id(pieces.target_slot);
    Proximity {
        id: (),
        distance: Real::from_fine(gap.distance),
        query_point: world.point(gap.on_a),
        query_part: frame.query.shape.piece_id(pieces.query_slot).number(),
        point: world.point(gap.on_b),
        normal: world.dir(gap.normal),
        part,
        triangle,
        material,
        status: Status::marked_if(gap.marked),
    }
}
