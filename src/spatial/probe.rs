//! What a walk through a structure carries.

use crate::{Aabb, Vec3};

/// A box whose centre moves along a segment. With no extent it is the segment itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cast {
    /// Where the centre starts.
    pub from: Vec3,
    /// Where the centre ends, less than 32,768 units from the start.
    pub to: Vec3,
    /// The box's half extents.
    pub extent: Vec3,
}

/// How far along a [`Cast`] still matters, as a fraction in 2^31sts. What lies exactly there is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Reach(pub(crate) u32);

impl Reach {
    /// The whole cast.
    pub const ALL: Self = Self(1 << 31);

    /// The first `2^-31 * bits` of a cast, or all of it if that is more.
    pub const fn from_bits(bits: u32) -> Self {
        if bits < Self::ALL.0 { Self(bits) } else { Self::ALL }
    }

    /// The fraction in 2^31sts.
    pub const fn to_bits(self) -> u32 {
        self.0
    }
}

impl Cast {
    /// The segment between two points.
    pub const fn segment(from: Vec3, to: Vec3) -> Self {
        Self { from, to, extent: Vec3::ZERO }
    }

    /// How far the cast gets before it first touches a box, rounded up. The test itself is exact.
    pub fn entry(&self, bounds: &Aabb) -> Option<Reach> {
        let (distance, length) = self.exact_entry(bounds)?;
        Some(Reach((distance << 31).div_ceil(length) as u32))
    }

    /// Whether the cast touches a box within `reach`, exactly.
    #[inline]
    pub(crate) fn touches(&self, bounds: &Aabb, reach: Reach) -> bool {
        let is_within = |(distance, length)| distance << 31 <= u64::from(reach.0) * length;
        self.exact_entry(bounds).is_some_and(is_within)
    }

    /// Whether a negative extent leaves the box without a point.
    pub(crate) fn is_empty(&self) -> bool {
        self.extent.to_bits().iter().any(|&extent| extent < 0)
    }

    /// The share of the motion at the first touch, as a fraction of two numbers below 2^32.
    #[inline]
    fn exact_entry(&self, bounds: &Aabb) -> Option<(u64, u64)> {
        let (mut entry, mut exit) = ((0, 1), (1, 1));
        for axis in 0..3 {
            let of = |vector: &Vec3| i64::from(vector.to_bits()[axis]);
            let (from, extent) = (of(&self.from), of(&self.extent));
            let (low, high) = (of(&bounds.min) - extent - from, of(&bounds.max) + extent - from);
            let motion = of(&self.to) - from;
            let (near, far, length) =
                if motion < 0 { (-high, -low, -motion) } else { (low, high, motion) };
            if near > length || far < 0 {
                return None;
            }
            let (near, far, length) = (near.max(0) as u64, far.min(length) as u64, length as u64);
            if near * entry.1 > entry.0 * length {
                entry = (near, length);
            }
            if far * exit.1 < exit.0 * length {
                exit = (far, length);
            }
        }
        (entry.0 * exit.1 <= exit.0 * entry.1 && !self.is_empty() && !bounds.is_empty())
            .then_some(entry)
    }
}

/// The work of one walk through a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Visits {
    /// The nodes whose children were tested.
    pub nodes: u32,
    /// The triangles in the leaves that were reached.
    pub triangles: u32,
}
