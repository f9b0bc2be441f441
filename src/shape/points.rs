//! A borrowed set of points with a radius.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::ConvexPart;
use super::point_tree::{self, PointTree};
use crate::convex::{Convex, Core, check_size};
use crate::feature::PointsOn;
use crate::math::exact;
use crate::{Aabb, Digest, Error, Key, Pose, Real, Vec3};

/// The bit beside a reach, which is below 2^30, that marks a set with an index.
const INDEXED: u32 = 1 << 31;

/// A ball of one radius around each of some points, such as a range scan. A hit's `part` is the
/// point's place in the list.
///
/// Made with [`new`](Self::new), a query takes time linear in the number of points. Made with
/// [`indexed`](Self::indexed), it looks only at those nearby. The two are equal, and have the same
/// key and the same answers.
#[derive(Clone, Copy)]
pub struct Points<'a> {
    /// The centres, or the buffer of a [`PointTree`]. One slice keeps every shape's handle small.
    stored: &'a [Vec3],
    radius: Real,
    /// The steps from the origin to the farthest centre, rounded up, and the bit [`INDEXED`].
    farthest: u32,
    on: PointsOn,
}

impl<'a> Points<'a> {
    /// The most points that an index holds: 16,777,216.
    pub const MAX_INDEXED: usize = point_tree::MAX_POINTS;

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
        Ok(Self { stored: points, radius, farthest: farthest.reach(), on })
    }

    /// The same with an index, which is built in `buffer` in `n log n` time. The points are copied
    /// there too, so their own memory is free for the next scan.
    ///
    /// ```
    /// use samehit::{Placed, Points, Pose, Real, Vec3, real, vec3};
    ///
    /// let scan = [vec3!(0, 0, 3), vec3!(0, 2, 0), vec3!(5, 0, 0)];
    /// let mut buffer = [Vec3::ZERO; Points::buffer_len(1000)];
    /// let cloud = Placed::new(Points::indexed(&scan, real!(0.5), &mut buffer)?, Pose::IDENTITY)?;
    /// let nearest = cloud.project(Vec3::ZERO, Real::MAX).unwrap();
    /// assert_eq!((nearest.part, nearest.distance), (Some(1), real!(1.5)));
    /// # Ok::<(), samehit::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if there are more than [`MAX_INDEXED`](Self::MAX_INDEXED) points
    /// or `buffer` is shorter than [`buffer_len`](Self::buffer_len).
    pub fn indexed(points: &[Vec3], radius: Real, buffer: &'a mut [Vec3]) -> Result<Self, Error> {
        if points.len() > Self::MAX_INDEXED {
            return Err(crate::SceneError::CapacityLimit.into());
        }
        let needed = Self::buffer_len(points.len());
        let buffer = buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        let plain = Points::new(points, radius)?;
        PointTree::build(points, plain.key(), buffer);
        Ok(Self { stored: buffer, radius, farthest: plain.farthest | INDEXED, on: plain.on })
    }

    /// The length of a buffer that can index up to `points` points. It takes 19 to 22 bytes for each.
    pub const fn buffer_len(points: usize) -> usize {
        PointTree::buffer_len(points)
    }

    /// Whether it was made with [`indexed`](Self::indexed).
    pub const fn is_indexed(&self) -> bool {
        self.farthest & INDEXED != 0
    }

    /// The centres.
    pub const fn points(&self) -> &'a [Vec3] {
        if self.is_indexed() { PointTree::points_in(self.stored) } else { self.stored }
    }

    /// The radius.
    pub const fn radius(&self) -> Real {
        self.radius
    }

    /// A hash of the centres. Without an index it takes linear time.
    pub fn key(&self) -> Key {
        self.tree().map_or_else(|| Key(Digest::of(self.stored)), |tree| tree.key())
    }

    pub(super) fn tree(&self) -> Option<PointTree<'a>> {
        self.is_indexed().then(|| PointTree::over(self.stored))
    }

    /// The ball around one point.
    pub(super) fn ball(&self, number: u32) -> ConvexPart<'a> {
        ConvexPart {
            convex: Convex { core: Core::Point, radius: self.radius.to_bits() },
            // The centres come first in what is stored, with an index or without.
            pose: Pose::at(self.stored.get(number as usize).copied().unwrap_or_default()),
        }
    }

    pub(super) fn reach(&self) -> u32 {
        (self.farthest & !INDEXED) + self.radius.to_bits() as u32
    }

    /// With no points it is a box about the origin.
    pub(super) fn bounds(&self) -> Aabb {
        let centres = match self.tree() {
            _ if self.points().is_empty() => Aabb::new(Vec3::ZERO, Vec3::ZERO),
            Some(tree) => tree.bounds(PointTree::ROOT),
            None => Aabb::from_points(self.stored.iter().copied()),
        };
        centres.grown(self.radius)
    }

    /// The same points and index with another radius.
    pub(super) fn with_radius(self, radius: Real) -> Result<Self, Error> {
        check_size(Vec3::from_bits([(self.farthest & !INDEXED) as i32, 0, 0]), radius)?;
        Ok(Self { radius, ..self })
    }

    /// All that it borrows.
    #[cfg(feature = "alloc")]
    pub(super) fn stored(&self) -> &'a [Vec3] {
        self.stored
    }

    /// The same view of a copy of what is [`stored`](Self::stored).
    #[cfg(feature = "alloc")]
    pub(super) fn over<'b>(&self, stored: &'b [Vec3]) -> Points<'b> {
        Points { stored, radius: self.radius, farthest: self.farthest, on: self.on }
    }
}

/// An index does not count.
impl PartialEq for Points<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.radius, self.points()) == (other.radius, other.points())
    }
}

impl Eq for Points<'_> {}

impl Hash for Points<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.points(), self.radius).hash(state);
    }
}

impl fmt::Debug for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Points")
            .field("points", &self.points())
            .field("radius", &self.radius)
            .field("is_indexed", &self.is_indexed())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Points<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        let fields = (self.points(), self.radius, self.is_indexed());
        defmt::write!(f, "Points(points, radius, is_indexed) = {}", fields);
    }
}
