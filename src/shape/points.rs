//! A borrowed set of points with a radius.

use super::ConvexPart;
use crate::convex::{Convex, Core, check_size};
use crate::feature::PointsOn;
use crate::math::exact;
use crate::{Aabb, Digest, Error, Key, Pose, Real, Vec3};

/// A ball of one radius around each of some points, such as a range scan. Nothing is cooked, so a
/// query takes time linear in the number of points. A hit's `part` is the point's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Points<'a> {
    points: &'a [Vec3],
    radius: Real,
    reach: u32,
    on: PointsOn,
}

impl<'a> Points<'a> {
    /// The balls of `radius` around `points`, of which there may be none.
    ///
    /// # Errors
    /// If the radius is negative, a ball is not within the world's radius of the origin, there are
    /// 2^32 points or more, or the feature `points` is off.
    pub fn new(points: &'a [Vec3], radius: Real) -> Result<Self, Error> {
        let on = PointsOn::check()?;
        u32::try_from(points.len()).map_err(|_| Error::OutOfRange)?;
        let farthest = points
            .iter()
            .copied()
            .max_by_key(|point| exact::square(point.to_bits()))
            .unwrap_or_default();
        check_size(farthest, radius)?;
        Ok(Self { points, radius, reach: farthest.reach() + radius.to_bits() as u32, on })
    }

    /// The centres.
    pub const fn points(&self) -> &'a [Vec3] {
        self.points
    }

    /// The radius.
    pub const fn radius(&self) -> Real {
        self.radius
    }

    /// A hash of the centres. It takes linear time.
    pub fn key(&self) -> Key {
        Key(Digest::of(self.points))
    }

    /// The ball around one point.
    pub(super) fn ball(&self, number: u32) -> ConvexPart<'a> {
        ConvexPart {
            convex: Convex { core: Core::Point, radius: self.radius.to_bits() },
            pose: Pose::at(self.points.get(number as usize).copied().unwrap_or_default()),
        }
    }

    pub(super) fn reach(&self) -> u32 {
        self.reach
    }

    /// With no points it is a box about the origin.
    pub(super) fn bounds(&self) -> Aabb {
        let none = self.points.is_empty().then_some(Vec3::ZERO);
        Aabb::from_points(self.points.iter().copied().chain(none)).grown(self.radius)
    }

    /// The same view of a copy of its points.
    #[cfg(feature = "alloc")]
    pub(super) fn over<'b>(&self, points: &'b [Vec3]) -> Points<'b> {
        Points { points, radius: self.radius, reach: self.reach, on: self.on }
    }
}
