//! Probes in exact steps, for the trees that are not on a lattice.

use crate::spatial::{Cast, Reach};
use crate::volume::{Aabb, Stroke};

/// A cast that gets shorter as the visitor finds hits.
#[derive(Clone, Copy)]
pub(super) struct Moving {
    pub whole: Stroke,
    pub reach: u32,
    /// Covers the part within `reach`.
    pub stroke: Stroke,
    /// The greatest progress that still matters.
    pub horizon: i64,
}

impl Moving {
    pub fn new(cast: &Cast, reach: Reach) -> Self {
        let whole = Stroke::new(cast.from.to_bits(), cast.to.to_bits(), cast.extent.to_bits());
        let mut moving = Self { whole, reach: Reach::ALL.0, stroke: whole, horizon: i64::MAX };
        moving.shorten(reach.0);
        moving
    }

    pub fn shorten(&mut self, reach: u32) {
        if reach < self.reach {
            (self.reach, self.stroke) = (reach, self.whole.shortened(reach));
            // Progress that was measured on an earlier stroke may be a step ahead on each axis.
            self.horizon = self.stroke.progress(self.stroke.motion.map(|m| m + m.signum()));
        }
    }
}

/// A box, and how many steps from it still matter.
#[derive(Clone, Copy)]
pub(super) struct Around {
    pub query: Aabb,
    pub reach: u32,
}
