//! Probes in exact steps, for the trees that are not on a lattice.

use crate::spatial::{Cast, Reach};
use crate::volume::{Aabb, Stroke};

/// A cast that gets shorter as the visitor finds hits.
pub(super) struct Moving<'c> {
    cast: &'c Cast,
    pub reach: u32,
    /// The whole cast, until it is [shortened](Self::shorten).
    pub stroke: Stroke,
    /// The greatest progress that still matters.
    pub horizon: i64,
}

impl<'c> Moving<'c> {
    /// A progress past every horizon.
    pub const BEYOND: i64 = i64::MAX;

    pub fn new(cast: &'c Cast, Reach(reach): Reach) -> Self {
        Self { cast, reach, stroke: stroke_of(cast), horizon: Self::BEYOND - 1 }
    }

    /// Makes the stroke cover only the part within the reach.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn shorten(&mut self) {
        if self.reach < Reach::ALL.0 {
            self.stroke = stroke_of(self.cast).shortened(self.reach);
            // Progress that was measured on an earlier stroke may be a step ahead on each axis.
            self.horizon = self.stroke.progress(self.stroke.motion.map(|m| m + m.signum()));
        }
    }
}

fn stroke_of(cast: &Cast) -> Stroke {
    Stroke::new(cast.from.to_bits(), cast.to.to_bits(), cast.extent.to_bits())
}

/// A box, and how many steps from it still matter.
#[derive(Clone, Copy)]
pub(super) struct Around {
    pub query: Aabb,
    pub reach: u32,
}
