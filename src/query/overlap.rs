//! Whether two shapes touch, and whether a shape holds a point.

use core::borrow::Borrow;

use super::balls::Balls;
use super::frame::{Frame, Pieces};
use crate::{Body, Placed, Pose, Real, Sphere, Vec3};

impl Placed<'_> {
    /// Whether the two touch or overlap. It is false if the gap is more than the promised error.
    /// A mesh or a heightfield is only its surface.
    pub fn overlaps<'q>(&self, body: impl Borrow<Body<'q>>) -> bool {
        let body = body.borrow();
        Balls::new(self, body).map_or_else(|| self.any_piece_touches(body), |balls| balls.touch())
    }

    #[cfg_attr(compact, inline(never))]
    fn any_piece_touches(&self, body: &Body<'_>) -> bool {
        let frame = Frame::new(self, body);
        let touches = |pieces: &Pieces| pieces.target.touches(pieces.query);
        frame
            .with_sole_pieces(touches)
            .or_else(|| frame.touches_surface())
            .unwrap_or_else(|| !frame.all_close(Real::ZERO, |pieces| !touches(pieces)))
    }

    /// The same for any other shape. Two planes never count as touching.
    pub(crate) fn touches(&self, other: &Placed<'_>) -> bool {
        match (Body::try_from(*self), Body::try_from(*other)) {
            (_, Ok(body)) => self.overlaps(body),
            (Ok(body), _) => other.overlaps(body),
            _ => false,
        }
    }

    /// Whether the point lies in the shape or on it.
    ///
    /// A mesh holds the points that it winds around, so it should be closed, with each shell's
    /// triangles all facing out or all facing in. A heightfield holds what is under it.
    pub fn contains(&self, point: Vec3) -> bool {
        point.is_in_world()
            && (self.overlaps(Body::trusted(Sphere::POINT.into(), Pose::at(point)))
                || self.winds_around(point))
    }

    /// Whether this is a surface whose triangles straight above the point, in its own frame, do not cancel.
    #[cfg_attr(compact, inline(never))]
    fn winds_around(&self, point: Vec3) -> bool {
        let Some(surface) = self.shape.surface() else { return false };
        surface.winds_around(self.pose.inverse_transform_point(point))
    }
}
