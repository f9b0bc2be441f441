//! Time along a motion, and what a motion check keeps for each link.

use crate::math::exact::I3;

/// The fraction bits of a time. The fastest motion travels under 2^62 steps, so it always advances.
pub(super) const TIME_BITS: u32 = 62;
/// The time at which a motion ends.
pub(super) const END: u64 = 1 << TIME_BITS;

/// The fraction bits of a rate of turning.
pub(super) const SPIN_BITS: u32 = 24;

/// How a link moves. Rates are for each *beat*, the part of a motion that keeps them in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pace {
    /// Copies from its record, which every pair would otherwise read at every step.
    pub parent: u8,
    pub turns: bool,
    /// Its joint's rate in steps, or in radians with [`SPIN_BITS`], rounded away from zero.
    pub rate: i32,
    /// The most steps from its parent's origin to its own.
    pub length: u32,
    /// The most steps from its origin to anything that it carries.
    pub lever: u32,
    /// Its angular velocity now.
    pub spin: I3,
    /// The velocity of its centre now.
    pub velocity: I3,
    /// For its pairs with earlier parts of the robot, and for those with obstacles.
    pub leases: [Lease; 2],
}

impl Pace {
    pub const STILL: Self = Self {
        parent: 0,
        turns: false,
        rate: 0,
        length: 0,
        lever: 0,
        spin: [0; 3],
        velocity: [0; 3],
        leases: [Lease { renewal: 0, expiry: 0 }; 2],
    };
}

/// How long some pairs are known to stay apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lease {
    /// From this time on, they are looked at again whenever the links are placed. It is zero while
    /// they are being looked at.
    pub renewal: u64,
    /// The first time at which they must be.
    pub expiry: u64,
}

impl Lease {
    pub fn open_if_due(&mut self, time: u64) {
        if self.renewal <= time {
            *self = Self { renewal: 0, expiry: u64::MAX };
        }
    }

    pub fn is_open(&self) -> bool {
        self.renewal == 0
    }

    /// Renewing at half time lets most pairs share the placings that the nearest pair needs.
    pub fn close(&mut self, time: u64) {
        if self.is_open() {
            self.renewal = time + (self.expiry - time).div_ceil(2);
        }
    }
}
