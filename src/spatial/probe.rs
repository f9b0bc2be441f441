//! What a walk through a structure carries.

use crate::math::time::Time;
use crate::volume::SlabEntry;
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

    /// The last time that it holds.
    pub(crate) const fn time(self) -> Time {
        Time((self.0 as i64) << (Time::BITS - 31))
    }
}

/// How far from a box still matters, in steps. It may pass what a [`Real`](crate::Real) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Radius(pub(crate) u32);

impl Radius {
    pub(crate) const fn squared(self) -> u64 {
        self.0 as u64 * self.0 as u64
    }

    /// Whether the gap between two boxes is at most this.
    pub(crate) fn spans(self, a: &Aabb, b: &Aabb) -> bool {
        a.gap_squared(b) <= self.squared()
    }

    /// `None` for a negative distance, within which nothing lies.
    pub(crate) fn of(distance: crate::Real) -> Option<Self> {
        u32::try_from(distance.to_bits()).ok().map(Self)
    }
}

/// What a walk tests the nodes with.
pub(crate) trait Probe {
    /// What a visitor answers with: a [`Reach`] for a cast, a [`Radius`] for a search of the nearest,
    /// and `()` for an overlap.
    type Limit: Copy + Ord;

    /// Lowers the limit, if that is lower. `None` if nothing is left to find.
    fn shrink(&mut self, limit: Self::Limit) -> Option<()>;
}

/// Takes an item that a walk found. It gives the limit from then on, or `None` to stop the walk.
pub(crate) type Visit<'v, L> = &'v mut dyn FnMut(u32) -> Option<L>;

impl Cast {
    /// The segment between two points.
    pub const fn segment(from: Vec3, to: Vec3) -> Self {
        Self { from, to, extent: Vec3::ZERO }
    }

    /// How far the cast gets before it first touches a box, rounded up. The test itself is exact.
    pub fn entry(&self, bounds: &Aabb) -> Option<Reach> {
        let SlabEntry { part, whole, .. } = self.exact_entry(bounds)?;
        Some(Reach((u64::from(part) << 31).div_ceil(whole.max(1).into()) as u32))
    }

    /// Whether the cast touches a box within `reach`, exactly.
    pub(crate) fn touches(&self, bounds: &Aabb, reach: Reach) -> bool {
        self.exact_entry(bounds).is_some_and(|entry| {
            u64::from(entry.part) << 31 <= u64::from(reach.0) * u64::from(entry.whole)
        })
    }

    fn exact_entry(&self, bounds: &Aabb) -> Option<SlabEntry> {
        let entry = bounds.entry(&self.from.to_bits(), &self.to.to_bits(), &self.extent.to_bits());
        entry.filter(|_| !self.is_empty() && !bounds.is_empty())
    }

    /// Whether a negative extent leaves the box without a point.
    pub(crate) fn is_empty(&self) -> bool {
        self.extent.to_bits().iter().any(|&extent| extent < 0)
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
