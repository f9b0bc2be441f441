//! A mobile base driving along an arc.

use super::pace::{END, TIME_BITS};
use crate::math::exact::{self, UNIT_BITS};
use crate::math::{Fine, digest_fields};
use crate::{
    Body, Dir, Error, MAX_ERROR, Placed, Pose, Real, RobotError, Rotation, Status, Turns, Vec3,
    Wide,
};

/// The steps of a gap that are never used up: a distance's own error, and the rounding of two poses.
const RESERVE: u64 = MAX_ERROR.to_bits() as u64 + 4;
/// The least travel worth a step. It bounds how many steps a drive can take.
const LEAST_TRAVEL: u64 = 12;

/// A drive at constant speed and turn rate. As in ROS, the base heads along its own +X and turns
/// about its own +Z.
///
/// ```
/// use samehit::robot::Drive;
/// use samehit::{Body, Cuboid, Placed, Points, Pose, Real, real, vec3};
///
/// let footprint = Body::new(Cuboid::new(vec3!(0.25, 0.2, 0.1))?, Pose::IDENTITY)?;
/// let scan = [vec3!(1.25, 0.1, 0), vec3!(0.5, 2, 0)];
/// let scan = Placed::new(Points::new(&scan, Real::ZERO)?, Pose::IDENTITY)?;
/// let ahead = Drive::new(real!(0.5), Real::ZERO, real!(3))?;
/// let stop = ahead.time_to_collision(&footprint, &scan)?.unwrap();
/// assert!(real!(1.99) < stop.time && stop.time <= real!(2));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Drive {
    start: Pose,
    speed: Real,
    turn_rate: Real,
    horizon: Real,
    margin: Real,
    budget: u32,
}

/// Where a drive has to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Stop {
    /// How long the drive is free. It is never later than the first collision.
    pub time: Real,
    /// The obstacle's point that is nearest the footprint at about that time.
    pub point: Vec3,
    /// [`Status::StartedInside`] if the footprint starts within the margin, and
    /// [`Status::Marked`] if the budget ran out, so that the way may be free for longer.
    pub status: Status,
}

digest_fields!(Stop: time, point, status);

impl Drive {
    /// A drive from the origin for `horizon` seconds, at `speed` units and `turn_rate` radians a
    /// second. Either may be negative or zero.
    ///
    /// # Errors
    /// [`RobotError::Negative`] for a negative horizon.
    pub fn new(speed: Real, turn_rate: Real, horizon: Real) -> Result<Self, Error> {
        if horizon < Real::ZERO {
            return Err(RobotError::Negative.into());
        }
        let (start, margin) = (Pose::IDENTITY, Real::ZERO);
        Ok(Self { start, speed, turn_rate, horizon, margin, budget: 256 })
    }

    /// Starts the base at `start`.
    #[must_use]
    pub fn starting_at(self, start: impl Into<Pose>) -> Self {
        Self { start: start.into(), ..self }
    }

    /// Sets the gap that counts as a collision.
    ///
    /// # Errors
    /// [`RobotError::Negative`].
    pub fn with_margin(self, margin: Real) -> Result<Self, Error> {
        if margin < Real::ZERO {
            return Err(RobotError::Negative.into());
        }
        Ok(Self { margin, ..self })
    }

    /// Allows this many distance queries in place of 256, and at least one.
    #[must_use]
    pub fn with_budget(self, budget: u32) -> Self {
        Self { budget: budget.max(1), ..self }
    }

    /// The pose of the base after `time` seconds. The position saturates.
    pub fn pose_at(&self, time: Real) -> Pose {
        self.pose_after(self.speed.mul_wide(time), self.turn_rate.mul_wide(time))
    }

    fn pose_after(&self, distance: Wide, turn: Wide) -> Pose {
        // The chord of an arc points half way round the turn, and is shorter by sin(x) / x.
        let half = Wide::from_bits(turn.to_bits() / 2);
        let (sin, cos) = Turns::from_radians(half).wrap().sin_cos();
        let shortening = if half.abs() < Wide::ratio(1, 16) {
            // The quotient would lose its digits here. The series is within 2^-36.
            let square = half * half;
            Wide::ONE - square * (Wide::ratio(1, 6) - square * Wide::ratio(1, 120))
        } else {
            Wide::from_bits(i64::from(sin.to_bits()) << (32 - UNIT_BITS)) / half
        };
        let chord = (distance * shortening).to_bits();
        let position = Vec3::from_fine(Fine::stretch([cos.to_bits(), sin.to_bits(), 0], chord));
        let heading = Rotation::from_axis_angle(Dir::Z, Turns::from_radians(turn).wrap());
        self.start * Pose::new(position, heading)
    }

    /// When the footprint first comes within the margin of the obstacle, or `None` if it stays
    /// clear to the horizon. The footprint's pose is on the base; the obstacle's is in the world.
    ///
    /// # Errors
    /// [`Error::OutsideWorld`] if the footprint leaves the world before that.
    pub fn time_to_collision(
        &self,
        footprint: &Body<'_>,
        obstacle: &Placed<'_>,
    ) -> Result<Option<Stop>, Error> {
        let [distance, turn] = [self.speed, self.turn_rate].map(|rate| rate.mul_wide(self.horizon));
        let closing = self.closing(footprint, distance, turn);
        let (mut time, mut last) = (0, None);
        for _ in 0..self.budget {
            let share = |whole: Wide| {
                let part = exact::mul_long(whole.to_bits(), time as i64);
                Wide::from_bits(exact::round_shift_wide(part, TIME_BITS))
            };
            let pose = self.pose_after(share(distance), share(turn)) * footprint.pose();
            let reach = closing.reach(END - time) + self.margin;
            let Some(found) = obstacle.nearest(Body::new(footprint.shape(), pose)?, reach) else {
                return Ok(None);
            };
            let gap = found.distance - self.margin;
            match closing.safe_time(gap) {
                Some(safe) if closing.travel == 0 || safe >= END - time => return Ok(None),
                Some(safe) => time += safe,
                None if gap <= Real::ZERO && time == 0 => {
                    return Ok(Some(self.stop(0, found.point, Status::StartedInside)));
                }
                None => return Ok(Some(self.stop(time, found.point, found.status))),
            }
            last = Some(found.point);
        }
        Ok(last.map(|point| self.stop(time, point, Status::Marked)))
    }

    fn closing(&self, footprint: &Body<'_>, distance: Wide, turn: Wide) -> Closing {
        // Only the distance from the turning axis counts, so a tall base is no faster than a flat one.
        let lever = footprint.bounds().map_or(0, |bounds| {
            let corner = bounds.min.abs().max(bounds.max.abs());
            Vec3::new(corner.x, corner.y, Real::ZERO).reach()
        });
        // Bits: both are below 2^62 and the lever below 2^31, so the travel is below 2^62.
        let [distance, turn] = [distance, turn].map(|total| total.to_bits().unsigned_abs());
        let straight = distance.div_ceil(exact::STEP as u64);
        let turning = (u128::from(turn) * u128::from(lever)).div_ceil(1 << 32) as u64;
        // The chord is out by less than 2^-24 of the distance, and the pose is rounded twice more.
        let drift = ((straight + u64::from(lever)) >> 24) + 2;
        Closing { travel: straight + turning, drift }
    }

    fn stop(&self, time: u64, point: Vec3, status: Status) -> Stop {
        let time = exact::mul_long(self.horizon.to_bits().into(), time as i64) >> TIME_BITS;
        Stop { time: Real::from_bits(time as i32), point, status }
    }
}

/// Bounds on how a footprint moves over a whole drive.
#[derive(Clone, Copy)]
struct Closing {
    /// How far its gap can shrink, in steps.
    travel: u64,
    /// How far the rounding of angles can misplace it, in steps.
    drift: u64,
}

impl Closing {
    /// The gap beyond which it is sure to stay apart for `time`.
    fn reach(self, time: u64) -> Real {
        let travel = (u128::from(self.travel) * u128::from(time)) >> TIME_BITS;
        let steps = travel as u64 + 1 + RESERVE + LEAST_TRAVEL + self.drift;
        Real::from_bits(i32::try_from(steps).unwrap_or(i32::MAX))
    }

    /// How long a footprint with this gap is sure to stay apart, or `None` if it is too close to go on.
    fn safe_time(self, gap: Real) -> Option<u64> {
        let room = u64::try_from(gap.to_bits()).ok()?.checked_sub(RESERVE + self.drift)?;
        let time = exact::share(room.min(self.travel).into(), self.travel.into(), TIME_BITS);
        (room >= LEAST_TRAVEL).then_some(time.max(1))
    }
}
