//! The signed distance between two shapes.

use super::balls::Balls;
use super::found::Ranked;
use super::pair::{Pair, Pieces};
use super::{Body, PieceId, Placed, Proximity};
use crate::narrow::Wanted;
use crate::{Pose, Real, Sphere, Status, Vec3};

impl Placed<'_> {
    /// The signed distance to `body` with the closest points, if it is at most `reach`.
    ///
    /// Where they overlap it is minus the depth of the deepest pair of pieces.
    #[inline]
    pub fn proximity(&self, body: &Body<'_>, reach: Real) -> Option<Proximity<()>> {
        match Balls::new(self, body) {
            Some(balls) => balls.proximity(reach),
            None => self.nearest_piece(body, reach),
        }
    }

    fn nearest_piece(&self, body: &Body<'_>, mut reach: Real) -> Option<Proximity<()>> {
        let pair = Pair::new(self, body);
        pair.with_sole_pieces(|pieces| measure(&pair, pieces, reach)).unwrap_or_else(|| {
            let mut best = None;
            pair.each_near(reach, &mut |pieces| {
                if let Some(near) = measure(&pair, pieces, reach) {
                    reach = near.distance;
                    near.compete(&mut best);
                }
                reach
            });
            best
        })
    }

    /// The nearest point of the surface, with a negative distance from inside a solid. `None` if
    /// the point is outside the world or the shape has no pieces.
    pub fn project(&self, point: Vec3) -> Option<Proximity<()>> {
        self.proximity(&Body::new(Sphere::POINT, Pose::at(point)).ok()?, Real::MAX)
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn measure(pair: &Pair, pieces: &Pieces, reach: Real) -> Option<Proximity<()>> {
    let gap = pieces
        .target
        .gap(pieces.query, Wanted { reach: (reach + Real::STEP).fine(), points: true })?;
    let distance = Some(Real::from_fine(gap.distance)).filter(|&distance| distance <= reach)?;
    let world = pair.world();
    let PieceId { part, triangle, material } = pair.target.shape.piece_id(pieces.target_slot);
    Some(Proximity {
        id: (),
        distance,
        query_point: world.point(gap.on_a),
        query_part: pair.query.shape.piece_id(pieces.query_slot).number(),
        point: world.point(gap.on_b),
        normal: world.dir(gap.normal),
        part,
        triangle,
        material,
        status: Status::marked_if(gap.marked),
    })
}
