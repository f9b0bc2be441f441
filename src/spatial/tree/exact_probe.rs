//! Probes in exact steps, for the trees of volumes and of planes.

use crate::spatial::{Cast, Probe, Radius, Reach};
use crate::volume::{Aabb, Slab, SweptBox, Volume, Window, axis_normal};

/// A probe that can be tested against volumes, or follow a partition.
pub(super) trait ExactProbe: Probe {
    /// How near a volume is.
    type Rank: Copy + Ord;
    /// What the planes so far say of a cell.
    type Cell: Copy;

    /// A rank that always matters.
    const NEAREST: Self::Rank;
    const EVERYWHERE: Self::Cell;

    /// Called once, before any volume is met.
    fn prepare_for_volumes(&mut self) {}

    /// A rank that never matters if the probe cannot meet the volume.
    fn meet<V: Volume>(&self, volume: &V) -> Self::Rank;

    fn matters(&self, rank: Self::Rank) -> bool;

    fn cut(&self, cell: Self::Cell, slab: &Slab) -> Option<Self::Cell>;

    /// Orders cells, nearer first, or gives `None` for one that cannot matter.
    fn rank(&self, cell: Self::Cell) -> Option<u64>;
}

/// A cast that gets shorter as the visitor finds hits.
pub(super) struct CastProbe<'c> {
    cast: &'c Cast,
    reach: Reach,
    /// The whole cast for planes, and the part within the reach for volumes.
    swept: SweptBox,
    /// The greatest progress that still matters.
    max_progress: i64,
    is_for_volumes: bool,
}

impl<'c> CastProbe<'c> {
    /// A progress that never matters.
    const BEYOND: i64 = i64::MAX;

    pub fn new(cast: &'c Cast, reach: Reach) -> Self {
        let max_progress = Self::BEYOND - 1;
        Self { cast, reach, swept: swept_box(cast), max_progress, is_for_volumes: false }
    }

    #[cfg_attr(compact, inline(never))]
    fn shorten(&mut self) {
        if self.is_for_volumes && self.reach < Reach::ALL {
            self.swept = swept_box(self.cast).shortened(self.reach.0);
            // Progress that was measured on a longer one may be a step ahead on each axis.
            self.max_progress = self.swept.progress(self.swept.motion.map(|m| m + m.signum()));
        }
    }
}

fn swept_box(cast: &Cast) -> SweptBox {
    SweptBox::new(cast.from.to_bits(), cast.to.to_bits(), cast.extent.to_bits())
}

impl Probe for CastProbe<'_> {
    type Limit = Reach;

    fn shrink(&mut self, reach: Reach) -> Option<()> {
        if reach < self.reach {
            self.reach = reach;
            self.shorten();
        }
        Some(())
    }
}

impl ExactProbe for CastProbe<'_> {
    type Rank = i64;
    type Cell = Window;

    const NEAREST: i64 = i64::MIN;
    const EVERYWHERE: Window = Window::ALL;

    fn prepare_for_volumes(&mut self) {
        self.is_for_volumes = true;
        self.shorten();
    }

    fn meet<V: Volume>(&self, volume: &V) -> i64 {
        volume.approach(&self.swept).unwrap_or(Self::BEYOND)
    }

    fn matters(&self, progress: i64) -> bool {
        progress <= self.max_progress
    }

    fn cut(&self, window: Window, slab: &Slab) -> Option<Window> {
        self.swept.clip(window, slab)
    }

    fn rank(&self, window: Window) -> Option<u64> {
        (window.entry <= self.reach.0).then_some(window.entry.into())
    }
}

/// A box, and how far from it still matters.
#[derive(Clone, Copy)]
pub(super) struct NearProbe {
    pub query: Aabb,
    pub radius: Radius,
}

impl Probe for NearProbe {
    type Limit = Radius;

    fn shrink(&mut self, radius: Radius) -> Option<()> {
        self.radius = self.radius.min(radius);
        Some(())
    }
}

impl ExactProbe for NearProbe {
    type Rank = u64;
    /// The greatest squared gap along each axis, and along any other normal.
    type Cell = [u64; 4];

    const NEAREST: u64 = 0;
    const EVERYWHERE: [u64; 4] = [0; 4];

    fn meet<V: Volume>(&self, volume: &V) -> u64 {
        volume.least_gap_squared(&self.query)
    }

    fn matters(&self, gap_squared: u64) -> bool {
        gap_squared <= self.radius.squared()
    }

    fn cut(&self, mut gaps: [u64; 4], slab: &Slab) -> Option<[u64; 4]> {
        let kind = (0..3).find(|&axis| slab.normal == axis_normal(axis)).unwrap_or(3);
        gaps[kind] = gaps[kind].max(slab.gap_squared(&self.query));
        Some(gaps)
    }

    fn rank(&self, [x, y, z, oblique]: [u64; 4]) -> Option<u64> {
        let squared = x.saturating_add(y).saturating_add(z).max(oblique);
        self.matters(squared).then_some(squared)
    }
}
