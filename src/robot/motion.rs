//! Checking a whole motion by conservative advancement.
//!
//! No point of a link moves faster than the sum, over the joints above it, of each joint's speed
//! times its longest possible lever. A pair with gap `g` that closes at no more than `v` cannot
//! meet within `g / v`, so that stretch needs no look.

use super::joint::JointKind;
use super::layout::LinkRecord;
use super::model::value;
use super::posture::MemberPair;
use super::{Checker, LinkFrame, Part, Posture};
use crate::math::exact::{self, UNIT_BITS};
use crate::{Digest, Digestible, Error, MAX_ERROR, Real, Unit, Vec3, Wide};

/// The fraction bits of a time. The fastest motion travels under 2^62 steps, so it always advances.
pub(super) const TIME_BITS: u32 = 62;
/// The time at which a motion ends.
pub(super) const END: u64 = 1 << TIME_BITS;

/// The steps of a gap that are never used up: a distance's own error, and the rounding of two poses.
const RESERVE: u64 = MAX_ERROR.to_bits() as u64 + 4;
/// The least travel worth a step. It bounds how many steps a motion can take.
const LEAST_TRAVEL: u64 = 12;

/// A straight line in joint space, and how much of it has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Motion<'a> {
    from: &'a [Wide],
    to: &'a [Wide],
    time: u64,
}

impl<'a> Motion<'a> {
    /// The motion between two states. A continuous joint turns by `to - from`, not the short way.
    pub const fn new(from: &'a [Wide], to: &'a [Wide]) -> Self {
        Self { from, to, time: 0 }
    }

    /// The fraction of the motion that is known to be free, rounded down.
    pub const fn verified(&self) -> Unit {
        Unit::from_bits((self.time >> (TIME_BITS - UNIT_BITS)) as i32)
    }

    fn value(&self, link: LinkRecord<'_>) -> Wide {
        let (from, to) = (value(link, self.from), value(link, self.to));
        let change = exact::mul_long((to - from).to_bits(), self.time as i64);
        from + Wide::from_bits(exact::round_shift_wide(change, TIME_BITS))
    }
}

/// What a motion check has found so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing collides anywhere along the motion.
    Free,
    /// At [`Motion::verified`] these parts collide, or are within about 33 steps of doing so.
    Blocked(Part, Part),
    /// The budget ran out. Call again to go on.
    Unfinished,
}

impl Digestible for Verdict {
    fn digest_into(&self, digest: &mut Digest) {
        match self {
            Self::Free => digest.add(&0u32),
            Self::Blocked(a, b) => digest.add(&1u32).add(a).add(b),
            Self::Unfinished => digest.add(&2u32),
        };
    }
}

/// Bounds on how a pair, or a footprint, moves over a whole motion.
#[derive(Clone, Copy)]
pub(super) struct Closing {
    /// How far its gap can shrink, in steps.
    pub travel: u64,
    /// How far the rounding of angles can misplace it, in steps.
    pub drift: u64,
}

impl Closing {
    /// The gap beyond which the pair is sure to stay apart for `time`.
    pub fn reach(self, time: u64) -> Real {
        let travel = (u128::from(self.travel) * u128::from(time)) >> TIME_BITS;
        let steps = travel as u64 + 1 + RESERVE + LEAST_TRAVEL + self.drift;
        Real::from_bits(i32::try_from(steps).unwrap_or(i32::MAX))
    }

    /// How long a pair with this gap is sure to stay apart, or `None` if it is too close to go on.
    pub fn safe_time(self, gap: Real) -> Option<u64> {
        let room = u64::try_from(gap.to_bits()).ok()?.checked_sub(RESERVE + self.drift)?;
        let time = exact::share(room.min(self.travel).into(), self.travel.into(), TIME_BITS);
        (room >= LEAST_TRAVEL).then_some(time.max(1))
    }
}

impl Checker<'_> {
    /// Checks more of a motion, in at most `budget` steps. A step costs about one
    /// [`clearance`](Posture::clearance), and goes further the more room there is.
    ///
    /// The outcome does not depend on how the steps are split over calls.
    ///
    /// # Errors
    /// As for [`Robot::link_frames`](super::Robot::link_frames). `motion` is then unchanged.
    pub fn advance(
        &self,
        motion: &mut Motion<'_>,
        budget: u32,
        frames: &mut [LinkFrame],
    ) -> Result<Verdict, Error> {
        self.robot.check_state(motion.from)?;
        self.robot.check_state(motion.to)?;
        let (mut ahead, mut verdict) = (*motion, Verdict::Unfinished);
        for _ in 0..budget {
            if ahead.time == END {
                break;
            }
            let posture = Posture::new(self, &|link| ahead.value(link), frames)?;
            match self.safe_time(&posture, &ahead) {
                Ok(time) => ahead.time += time,
                Err((a, b)) => {
                    verdict = Verdict::Blocked(a, b);
                    break;
                }
            }
        }
        *motion = ahead;
        Ok(if ahead.time == END { Verdict::Free } else { verdict })
    }

    /// How much further the motion is sure to be free, or the pair that stops it.
    fn safe_time(&self, posture: &Posture<'_>, motion: &Motion<'_>) -> Result<u64, (Part, Part)> {
        // Later states are known to be free, so no step pays for working out a depth.
        if motion.time == 0
            && let Some(parts) = posture.colliding().next()
        {
            return Err(parts);
        }
        let mut time = END - motion.time;
        for pair in posture.pairs() {
            let closing = self.closing(posture, pair, motion);
            // A pair that does not move was cleared at the start.
            let mut closest = None;
            if closing.travel > 0 {
                posture.narrow(pair, closing.reach(time) + self.margin, &mut closest);
            }
            if let Some(found) = closest {
                let safe = closing.safe_time(found.distance - self.margin).ok_or(found.parts)?;
                time = time.min(safe);
            }
        }
        Ok(time)
    }

    /// Sums over the joints between the two members. Those above both move them together.
    fn closing(&self, posture: &Posture<'_>, (a, b): MemberPair, motion: &Motion<'_>) -> Closing {
        let start = |member| (u64::from(posture.extent(member).reach), member.link);
        let mut ends = [start(a), b.map_or((0, 0), start)];
        let mut closing = Closing { travel: 0, drift: 0 };
        // A parent's index is below its child's, so the higher index is never the common ancestor.
        while ends[0].1 != ends[1].1 {
            let (lever, link) = &mut ends[usize::from(ends[1].1 > ends[0].1)];
            let record = self.robot.record(*link);
            let (from, to) = (value(record, motion.from), value(record, motion.to));
            // Bits: a change is below 2^48 and a lever below 2^40, so the sum is below 2^62 with
            // the cap, which no lever within the world reaches.
            let change = (to - from).abs().to_bits() as u64;
            if record.kind() == Some(JointKind::Prismatic) {
                closing.travel += change.div_ceil(exact::STEP as u64);
                *lever += (from.abs().max(to.abs()).to_bits() >> exact::FINE) as u64 + 1;
            } else {
                let arm = u128::from((*lever).min(1 << 32));
                closing.travel += (u128::from(change) * arm).div_ceil(1 << 32) as u64;
            }
            *lever += u64::from(Vec3::from_fine(record.offset()).reach()) + 1;
            // A joint's rotation is out by less than 2^-27 radians.
            closing.drift += *lever;
            *link = record.parent();
        }
        closing.drift = closing.drift.div_ceil(1 << 27);
        closing
    }
}
