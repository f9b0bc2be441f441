//! The signed distance between two shapes.

use core::borrow::Borrow;

use super::Proximity;
use super::balls::Balls;
use super::found::Ranked;
use super::frame::{Frame, Pieces};
use crate::narrow::{Separation, Wanted};
use crate::small::in_own_frame;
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

    #[cfg_attr(small, inline(never))]
    fn nearest_piece(&self, body: &Body<'_>, mut reach: Real) -> Option<Proximity<()>> {
        let (frame, mut gap) = (Frame::new(self, body), Separation::BLANK);
        let sole = |pieces: &Pieces| {
            measure(pieces, reach, &mut gap).then(|| report(&frame, pieces, &gap))
        };
        frame.with_sole_pieces(sole).unwrap_or_else(|| {
            let mut best = None;
            frame.each_near(reach, |pieces| {
                if measure(pieces, reach, &mut gap) {
                    reach = Real::from_fine(gap.distance);
                    in_own_frame(|| report(&frame, pieces, &gap).compete(&mut best));
                }
                reach
            });
            best
        })
    }

    /// The nearest point of the surface within `reach`, with a negative distance from inside a
    /// solid. `None` for a point outside the world.
    pub fn project(&self, point: Vec3, reach: Real) -> Option<Proximity<()>> {
        self.nearest(Body::new(Sphere::POINT, Pose::at(point)).ok()?, reach)
    }
}

/// Finds the gap with its points, and tells whether it is at most `reach`.
#[inline(always)]
fn measure(pieces: &Pieces, reach: Real, gap: &mut Separation) -> bool {
    let wanted = Wanted { reach: (reach + Real::STEP).fine(), points: true };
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
