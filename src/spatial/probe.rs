//! What a walk through a structure carries.

use crate::Vec3;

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
}
