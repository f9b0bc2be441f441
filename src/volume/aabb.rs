//! Axis-aligned boxes.

use crate::math::{Scale, digest_fields, exact};
use crate::{Real, Vec3};

/// A closed axis-aligned box. It holds nothing if `min` passes `max` on some axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing, and that adds nothing to a [`union`](Self::union).
    pub const EMPTY: Self = Self::new(Vec3::splat(Real::MAX), Vec3::splat(Real::MIN));

    /// The box between these corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The box that reaches `half_extents` each way from `center`.
    #[inline]
    pub fn around(center: Vec3, half_extents: Vec3) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The least box that holds all `points`.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        !ordered(self.min, self.max)
    }

    /// The middle, rounded down.
    #[inline]
    pub fn center(&self) -> Vec3 {
        let (min, max) = (self.min.to_bits(), self.max.to_bits());
        Vec3::from_bits(core::array::from_fn(|axis| {
            ((i64::from(min[axis]) + i64::from(max[axis])) >> 1) as i32
        }))
    }

    /// How far the box reaches from its [`center`](Self::center), rounded up.
    #[inline]
    pub fn half_extents(&self) -> Vec3 {
        self.max - self.center()
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The box with every face moved out by `margin`, saturating.
    #[inline]
    pub fn grown(&self, margin: Real) -> Self {
        Self::new(self.min - Vec3::splat(margin), self.max + Vec3::splat(margin))
    }

    /// The box moved by `offset`, saturating.
    #[inline]
    pub fn shifted(&self, offset: Vec3) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// Whether the two share a point. Touching counts.
    pub fn overlaps(&self, other: &Self) -> bool {
        ordered(self.min, other.max) & ordered(other.min, self.max)
    }

    /// Whether all of `other` lies in this box.
    pub fn contains(&self, other: &Self) -> bool {
        ordered(self.min, other.min) & ordered(other.max, self.max)
    }

    /// Whether `point` lies in the box or on it.
    pub fn contains_point(&self, point: Vec3) -> bool {
        self.contains(&Self::new(point, point))
    }

    /// The box of the same points at a scale, each to the nearest step, saturating.
    pub(crate) fn scaled(&self, scale: &Scale) -> Self {
        let (a, b) = (scale.point(self.min), scale.point(self.max));
        Self::new(a.min(b), a.max(b))
    }

    /// The corner that is farthest from the origin, with no signs.
    pub(crate) fn far_corner(&self) -> Vec3 {
        self.min.abs().max(self.max.abs())
    }

    /// At least the steps to the farthest point of a scaled shape that has this box, and had `reach`.
    pub(crate) fn reach_at_scale(&self, reach: u32, scale: &Scale) -> u32 {
        // Rounding moves a part of a compound by less than 4 steps.
        let stretched = ((u64::from(reach) * scale.greatest() as u64) >> exact::FINE) + 4;
        stretched.min(self.far_corner().reach().into()) as u32
    }

    /// The squared distance in steps between the two boxes, saturating. Zero if they overlap.
    pub(crate) fn gap_squared(&self, other: &Self) -> u64 {
        let (low, high) = (self.min.max(other.min).to_bits(), self.max.min(other.max).to_bits());
        (0..3).fold(0u64, |sum, axis| {
            let gap = u64::from(low[axis].max(high[axis]).abs_diff(high[axis]));
            sum.saturating_add(gap * gap)
        })
    }
}

fn ordered(low: Vec3, high: Vec3) -> bool {
    let (low, high) = (low.to_bits(), high.to_bits());
    (low[0] <= high[0]) & (low[1] <= high[1]) & (low[2] <= high[2])
}

digest_fields!(Aabb: min, max);
