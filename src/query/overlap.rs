//! Whether two shapes touch, and whether a shape holds a point.

use core::borrow::Borrow;

use super::balls::Balls;
use super::frame::{Frame, Pieces};
use crate::math::exact::{self, I3};
use crate::{Aabb, Body, Placed, Pose, Real, Sphere, Vec3};

impl Placed<'_> {
    /// Whether the two touch or overlap. It is false if the gap is more than the promised error.
    /// A mesh or a heightfield is only its surface.
    pub fn overlaps<'q>(&self, body: impl Borrow<Body<'q>>) -> bool {
        let body = body.borrow();
        Balls::new(self, body).map_or_else(|| self.any_piece_touches(body), |balls| balls.touch())
    }

    #[cfg_attr(small, inline(never))]
    fn any_piece_touches(&self, body: &Body<'_>) -> bool {
        let frame = Frame::new(self, body);
        let touches = |pieces: &Pieces| pieces.target.touches(pieces.query);
        frame
            .with_sole_pieces(touches)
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
    #[cfg_attr(small, inline(never))]
    fn winds_around(&self, point: Vec3) -> bool {
        let Some(surface) = self.shape.surface() else { return false };
        let point = self.pose.inverse_transform_point(point);
        // An open mesh would otherwise hold all that is under it, as the ground does.
        if !surface.is_ground()
            && self.shape.bounds().is_some_and(|bounds| !bounds.contains_point(point))
        {
            return false;
        }
        let mut winding = 0i32;
        surface.overlap(&Aabb::new(point, Vec3 { y: Real::MAX, ..point }), |corners, _| {
            winding += crossing_above(corners.map(|corner| corner.steps_from(point)));
            Some(())
        });
        winding != 0
    }
}

/// 1 or -1 by the triangle's facing if it passes above the origin, and otherwise 0.
///
/// The origin counts as moved a hair along X and far less along Z, so that it is under no edge:
/// of two triangles that share one, exactly one is above it.
fn crossing_above([a, b, c]: [I3; 3]) -> i32 {
    let side = |from: I3, to: I3| {
        let signs = [
            exact::cross(from, to)[1],
            i64::from(to[2]) - i64::from(from[2]),
            i64::from(from[0]) - i64::from(to[0]),
        ];
        signs.into_iter().find(|&sign| sign != 0).unwrap_or(0).signum() as i32
    };
    let facing = side(a, b);
    let is_above = exact::dot_wide(exact::cross(a, b), c).signum() as i32 == facing;
    if side(b, c) == facing && side(c, a) == facing && is_above { facing } else { 0 }
}
