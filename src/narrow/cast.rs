//! What goes into a cast of one piece, and what comes out.

use super::{Piece, Separation};
use crate::math::Fine;
use crate::math::exact::{self, STEP, UNIT_BITS};
use crate::math::time::Time;
use crate::{Dir, Real, Status};

/// The promised error E for a pair of shapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tolerance {
    /// 4 steps.
    Tight,
    /// 16 steps.
    Loose,
}

impl Tolerance {
    /// The farthest, in steps, that both shapes may reach from their origins to get the tight one.
    pub(crate) const TIGHT_REACH: u32 = 1000 << exact::FINE;

    /// The depth above which a mover is inside. The rest of E is left for rounding.
    pub(super) fn slop(self) -> i64 {
        match self {
            Self::Tight => 11 * STEP / 4,
            Self::Loose => 10 * STEP,
        }
    }

    /// 4E. A narrower mover could slip through a seam if touching did not stop it.
    pub(crate) fn least_width(self) -> i64 {
        if self == Self::Tight { 16 * STEP } else { 64 * STEP }
    }

    pub(super) fn is_thin(self, mover: &Piece) -> bool {
        let missing = self.least_width() - 2 * mover.radius;
        missing > 0 && i64::from(mover.core.least_width((missing / STEP) as u32)) * STEP < missing
    }
}

/// A straight motion in the working frame.
#[derive(Clone, Copy)]
pub(crate) struct Translation {
    pub(crate) motion: Fine,
    pub(crate) length: i64,
    pub(crate) tolerance: Tolerance,
}

impl Translation {
    /// A plane that parts two pieces by this much shows that no search would stop the mover there.
    pub(super) const CLEAR: i64 = 24 * STEP;

    /// A motion of up to 64 units leaves the lattice fine enough wherever along it the pieces are.
    pub(super) const SHORT: i64 = 64 << 32;

    /// When a point that starts at `start` passes nearest the origin.
    pub(super) fn time_nearest(&self, start: Fine) -> Time {
        // Bits: all factors are below 2^48.
        Time::of(
            -start.dot(self.motion) >> UNIT_BITS,
            exact::mul_long(self.length, self.length) >> UNIT_BITS,
        )
    }
}

/// Where a moving piece stops.
#[derive(Clone, Copy)]
pub(crate) struct CastResult {
    pub(crate) time: Time,
    /// The gap at that time.
    pub(crate) gap: Separation,
    /// How much of that gap is certain, and may be given up to reach a lattice point.
    pub(crate) spare: i64,
    pub(crate) status: Status,
}

impl CastResult {
    pub(crate) const BLANK: Self =
        Self { time: Time::START, gap: Separation::BLANK, spare: 0, status: Status::Plain };

    /// How deep it started, if it started inside.
    pub(crate) fn depth(&self) -> Real {
        Real::from_fine(if self.status.started_inside() { -self.gap.distance } else { 0 })
    }
}

/// Where a ray first meets a solid.
#[derive(Clone, Copy)]
pub(crate) struct RayEntry {
    pub(crate) time: Time,
    /// Outward. From inside, it is the shortest way out.
    pub(crate) normal: Dir,
    pub(crate) status: Status,
}

impl RayEntry {
    pub(crate) const BLANK: Self =
        Self { time: Time::START, normal: Dir::Y, status: Status::Plain };
}
