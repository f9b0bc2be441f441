//! Checking a whole motion.
//!
//! A motion is cut into *ticks* so short that no pair can close by more than a few steps in one,
//! and it is blocked if some pair is close at some tick. The ticks of its reverse are the same
//! states, so the verdict is the same. Nearly all ticks are passed over: each link has a lease on
//! the time for which its pairs are sure to be clear, and is looked at again when that runs out.

use super::approach::{Timing, set_velocities};
use super::ball_block::LANES;
use super::checker::{Checker, Part};
use super::kinematics::LinkFrame;
use super::layout::LinkRecord;
use super::lookout::{Lookout, Sightings};
use super::model::value;
use super::pace::{END, TIME_BITS};
use super::stance::Stance;
use crate::math::exact::{self, UNIT_BITS, mul_long};
use crate::small::Sure;
use crate::{Digest, Digestible, Error, Unit, Wide};

/// A straight line in joint space, and how much of it has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Motion<'a> {
    from: &'a [Wide],
    to: &'a [Wide],
    /// No tick before this one is blocked.
    time: u64,
    verified: u64,
    /// The first pair that came near. `verified` waits there until the motion is known to be free.
    near: Option<(Part, Part)>,
}

impl<'a> Motion<'a> {
    /// The motion between two states. A continuous joint turns by `to - from`, not the short way.
    pub const fn new(from: &'a [Wide], to: &'a [Wide]) -> Self {
        Self { from, to, time: 0, verified: 0, near: None }
    }

    /// The fraction of the motion that is known to be free, rounded down. Unless it is zero, that
    /// stretch is free when it is checked as a motion of its own, in either direction.
    pub const fn verified(&self) -> Unit {
        Unit::from_bits((self.verified >> (TIME_BITS - UNIT_BITS)) as i32)
    }

    /// The reverse motion has the same sum at the same tick, and so the same value.
    fn value(&self, link: LinkRecord<'_>) -> Wide {
        let share = |end: &[Wide], time: u64| mul_long(value(link, end).to_bits(), time as i64);
        let sum = share(self.from, END - self.time) + share(self.to, self.time);
        Wide::from_bits(exact::round_shift_wide(sum, TIME_BITS))
    }
}

/// What a motion check has found so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing collides anywhere along the motion.
    Free,
    /// At [`Motion::verified`] these parts collide, or are within about 45 steps of doing so.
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

impl Checker<'_> {
    /// Checks more of a motion, in at most `budget` steps. A step costs at most about one
    /// [`clearance`](super::Posture::clearance), and goes further the more room there is.
    ///
    /// The outcome does not depend on how the steps are split over calls, though the first step of
    /// a call costs the most. A motion and its reverse are both free or both blocked, unless the
    /// check is [`leaving`](Self::leaving).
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
        if budget > 0 && ahead.time <= END {
            let frames = self.robot.own_frames(frames)?;
            let timing = Timing::new(self, [ahead.from, ahead.to], frames);
            // An earlier call may have had other rules, and other ticks.
            ahead.time &= !(timing.tick - 1);
            for _ in 0..budget {
                let (sightings, next) = self.step(&ahead, &timing, frames)?;
                ahead.near = ahead.near.or(sightings.blocked).or(sightings.near);
                if let (Some(_), Some((a, b))) = (sightings.blocked, ahead.near) {
                    verdict = Verdict::Blocked(a, b);
                    break;
                }
                ahead.time = next;
                if next > END {
                    ahead.verified = END;
                    break;
                } else if ahead.near.is_none() {
                    ahead.verified = next - timing.tick;
                }
            }
        }
        *motion = ahead;
        Ok(if ahead.time > END { Verdict::Free } else { verdict })
    }

    /// Looks at the pairs whose leases are due. Returns what it saw, and the next tick to look at.
    fn step(
        &self,
        motion: &Motion<'_>,
        timing: &Timing,
        frames: &mut [LinkFrame],
    ) -> Result<(Sightings, u64), Error> {
        let (time, mut sightings) = (motion.time, Sightings::default());
        let end = Stance::new(self, &|link| motion.value(link), frames)?.end();
        set_velocities(self.robot, frames);
        frames
            .iter_mut()
            .flat_map(|frame| &mut frame.pace.leases)
            .for_each(|lease| lease.open_if_due(time));

        for first in (0..end.div_ceil(LANES)).map(|block| block * LANES) {
            let stance = Stance { checker: self, frames };
            let (ends, wants_near) = ([motion.from, motion.to], motion.near.is_none());
            let mut lookout =
                Lookout { stance, timing, ends, time, wants_near, sightings: &mut sightings };
            let among_obstacles = match self.surroundings.is_empty() {
                true => [None; LANES],
                false => lookout.among_obstacles(first),
            };
            let mut expiries = [(0, [u64::MAX; 2]); LANES];
            for (lane, (link, expiries)) in expiries.iter_mut().enumerate() {
                let Some(member) = stance.member(first + lane) else { continue };
                let is_open = member.frame.pace.leases[0].is_open();
                let among_parts = is_open.then(|| lookout.among_parts(first + lane)).flatten();
                let expiry =
                    |span: Option<u64>| span.map_or(u64::MAX, |span| timing.tick_after(time, span));
                (*link, *expiries) =
                    (member.link, [expiry(among_parts), expiry(among_obstacles[lane % LANES])]);
            }
            for (link, expiries) in expiries {
                let Some(frame) = frames.sure_mut(link.into()) else { continue };
                for (lease, expiry) in frame.pace.leases.iter_mut().zip(expiries) {
                    lease.expiry = lease.expiry.min(expiry);
                }
            }
        }
        let mut next = END + timing.tick;
        for lease in frames.iter_mut().flat_map(|frame| &mut frame.pace.leases) {
            lease.close(time);
            next = next.min(lease.expiry);
        }
        Ok((sightings, next))
    }
}
