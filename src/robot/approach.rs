//! Bounds on how fast a pair can close during a motion.
//!
//! Along a fixed direction a gap shrinks by at most `rate * t + swerve * t² / 2`, where the rate
//! comes from the links' present velocities and the swerve bounds every point's acceleration. Joint
//! `j` with rate `w`, lever `L` and speed `V` below it adds `w L` to the speed and `w (w L + 2 V)`
//! to the swerve.

use super::checker::Checker;
use super::extent::OrientedBox;
use super::kinematics::LinkFrame;
use super::layout::LinkRecord;
use super::model::{Robot, value};
use super::pace::{END, Pace, SPIN_BITS, TIME_BITS};
use super::stance::{RigidPart, Stance};
use crate::math::exact::{self, FINE, I3, L3, UNIT_BITS};
use crate::math::root;
use crate::small::Sure;
use crate::{Dir, Vec3, Wide};

/// The most steps that any pair closes from one tick to the next.
pub(super) const TICK_TRAVEL: u32 = 8;

/// Creep is at most this many steps, and at most 2^-12 of a motion's travel.
const MOST_CREEP: u64 = 4;
const CREEP_BITS: u32 = 12;

/// A *span* is a time in beats with this many fraction bits. None is longer than one beat.
const SPAN_BITS: u32 = 32;
/// In one beat no point travels over 2^24 steps, and all joints together turn at most 2^5 radians.
const TRAVEL_BITS: u32 = 24;
const TURN_BITS: u32 = 5;

/// The scales of one motion, which are the same for its reverse.
pub(super) struct Timing {
    /// The spacing of the times at which pairs are judged. It is a power of two.
    pub tick: u64,
    /// There are 2 to this power of beats.
    beat_bits: u32,
    /// How far rounding can misplace a link, in steps, beyond the rounding of its position.
    pub drift: i32,
    /// A pair that would lose no more than this over the whole motion counts as keeping its distance.
    /// It shrinks with the motion, so that many short ones do not add up to a way through.
    pub creep: Wide,
    /// The span in which all joints together turn about a radian. Bounds seldom last much longer.
    pub stride: u64,
    /// How wrong rounding can make a rate, in steps for each beat.
    slop: u64,
}

impl Timing {
    /// Also gives each frame the fixed part of its pace.
    pub fn new(checker: &Checker<'_>, ends: [&[Wide]; 2], frames: &mut [LinkFrame]) -> Self {
        let robot = checker.robot;
        let change = |link: LinkRecord<'_>| (value(link, ends[1]) - value(link, ends[0])).to_bits();
        for (link, frame) in robot.links().zip(&mut *frames) {
            let record = robot.record(link);
            let slid = value(record, ends[0]).abs().max(value(record, ends[1]).abs()).to_bits();
            let slid = if record.turns() { 0 } else { (slid >> FINE) as u32 };
            let length = (Vec3::from_fine(record.offset()).reach() + 2).saturating_add(slid);
            let (parent, turns, lever) = (record.parent(), record.turns(), record.extent().reach);
            frame.pace = Pace { parent, turns, length, lever, ..Pace::STILL };
        }
        for object in checker.held.iter().chain(checker.attachments) {
            lengthen(frames, object.link, object.extent.reach);
        }
        // Bits: a change is below 2^48 and a lever below 2^32, so each sum is below 2^56.
        let (mut travel, mut turn, mut levers) = (0, 0, 0);
        for (link, record) in robot.links().skip(1).rev().map(|link| (link, robot.record(link))) {
            let Some(frame) = frames.sure(link.into()) else { continue };
            let Pace { length, lever, .. } = frame.pace;
            lengthen(frames, record.parent(), lever.saturating_add(length));
            let change = change(record).unsigned_abs();
            let arm = if record.turns() { lever } else { 1 << FINE };
            travel += (u128::from(change) * u128::from(arm)).div_ceil(1 << 32) as u64;
            turn += if record.turns() { change } else { 0 };
            levers += u64::from(lever) + u64::from(length);
        }
        let beat_bits = bits(travel >> TRAVEL_BITS).max(bits(turn >> (32 + TURN_BITS)));
        for (link, frame) in robot.links().zip(&mut *frames) {
            let record = robot.record(link);
            let (change, dropped) =
                (change(record), if record.turns() { 32 - SPIN_BITS } else { FINE });
            let speed = (change.abs() + (1 << (dropped + beat_bits)) - 1) >> (dropped + beat_bits);
            frame.pace.rate = (speed * change.signum()) as i32;
        }
        Self {
            tick: END >> bits(travel.saturating_sub(1) / u64::from(TICK_TRAVEL)),
            beat_bits,
            // A joint's rotation is out by less than 2^-27 radians, and two rounded positions leave
            // a quarter of their two steps.
            drift: ((levers + (3 << 25)) >> 27) as i32,
            creep: Wide::from_bits(
                (travel.min(MOST_CREEP << CREEP_BITS) << (FINE - CREEP_BITS)) as i64,
            ),
            stride: (1 << 48) / ((turn >> (16 + beat_bits)) + 1),
            slop: 4 * frames.len() as u64
                + (levers >> (SPIN_BITS - 2))
                + (turn >> (30 + beat_bits))
                + 4,
        }
    }

    /// The span from `time` to the end rounded down, or a little over one beat if that is less.
    pub fn span_left(&self, time: u64) -> u64 {
        let left = (END - time).min((END >> self.beat_bits) + (1 << 30));
        (left << self.beat_bits) >> (TIME_BITS - SPAN_BITS)
    }

    /// The longest span worth knowing about at `time`.
    pub fn longest_span(&self, time: u64) -> u64 {
        (self.span_left(time) + 1).min(1 << SPAN_BITS)
    }

    /// The span from a pair's last own tick to `time`, and that between two of them less one. A slow
    /// pair has only some of the motion's ticks, so that it costs no more for the speed of others.
    pub fn own_ticks(&self, time: u64, approach: &Approach<'_>) -> (u64, u64) {
        let mask = u64::from(u32::MAX)
            >> bits(approach.top_speed.saturating_sub(1) / u64::from(TICK_TRAVEL));
        (((time << self.beat_bits) >> (TIME_BITS - SPAN_BITS)) & mask, mask)
    }

    /// The first tick that is more than `span` after the tick at `time`.
    pub fn tick_after(&self, time: u64, span: u64) -> u64 {
        time + (((span << (TIME_BITS - SPAN_BITS)) >> self.beat_bits) | (self.tick - 1)) + 1
    }
}

fn bits(count: u64) -> u32 {
    u64::BITS - count.leading_zeros()
}

fn lengthen(frames: &mut [LinkFrame], link: u8, lever: u32) {
    if let Some(frame) = frames.get_mut(usize::from(link)) {
        frame.pace.lever = frame.pace.lever.max(lever);
    }
}

/// Works out the velocities of links that have been placed.
pub(super) fn set_velocities(robot: Robot<'_>, frames: &mut [LinkFrame]) {
    for link in robot.links().skip(1) {
        let record = robot.record(link);
        let Some((above, [frame, ..])) = frames.split_at_mut_checked(link.into()) else { break };
        let Some(parent) = above.get(usize::from(record.parent())) else { break };
        let (mut spin, mut velocity) = (parent.pace.spin, velocity_at(parent, frame.center));
        if frame.pace.rate != 0 {
            let along = |axis: i32| (exact::mul(axis, frame.pace.rate) >> UNIT_BITS) as i32;
            let [x, y, z] = frame.axis(record);
            let mut own = [along(x), along(y), along(z)];
            if record.turns() {
                spin = exact::add(spin, own);
                own = swing(own, frame.center - Vec3::from_fine(frame.position));
            }
            velocity = held(exact::widen(exact::add(velocity, own)));
        }
        (frame.pace.spin, frame.pace.velocity) = (spin, velocity);
    }
}

/// The velocity of the point of a link that is at `point`.
#[inline]
fn velocity_at(frame: &LinkFrame, point: Vec3) -> I3 {
    if point == frame.center || frame.pace.spin == [0; 3] {
        return frame.pace.velocity;
    }
    held(exact::widen(exact::add(
        frame.pace.velocity,
        swing(frame.pace.spin, point - frame.center),
    )))
}

fn swing(spin: I3, lever: Vec3) -> I3 {
    let [x, y, z] = exact::cross(spin, lever.to_bits());
    held([x >> SPIN_BITS, y >> SPIN_BITS, z >> SPIN_BITS])
}

/// Keeps a velocity in range. Only forged bytes, with a centre beyond a link's lever, need it.
fn held([x, y, z]: L3) -> I3 {
    let held = |along: i64| exact::within(along, -1 << 28, 1 << 28) as i32;
    [held(x), held(y), held(z)]
}

/// One side of a pair, as seen from the link that carries both.
struct MovingBox<'a> {
    bounds: OrientedBox<'a>,
    radius: u32,
    spin: I3,
    velocity: I3,
}

impl MovingBox<'_> {
    /// The fastest that any of its points now moves along `direction`.
    fn rate_along(&self, direction: I3) -> i64 {
        let lever = exact::to_units(exact::cross(direction, self.spin), UNIT_BITS);
        (exact::dot(direction, self.velocity) >> UNIT_BITS)
            + (self.bounds.reach_along(lever) >> SPIN_BITS)
    }

    fn speed(&self) -> u64 {
        let length = |vector: I3| root::length_bound(exact::widen(vector)) as u64;
        length(self.velocity) + ((length(self.spin) * u64::from(self.radius)) >> SPIN_BITS)
    }
}

/// Bounds on the points of a member, as seen from a link above it.
#[derive(Default)]
struct Chain {
    link: u8,
    lever: u32,
    speed: u64,
    swerve: u64,
}

impl Chain {
    fn from(member: &RigidPart<'_>) -> Self {
        Self { link: member.link, lever: member.extent().reach, speed: 0, swerve: 0 }
    }

    /// Moves up to the parent of the link that has this pace.
    #[inline]
    fn climb(&mut self, pace: &Pace) {
        let mut own = u64::from(pace.rate.unsigned_abs());
        if pace.turns {
            let turned = |length: u64| (own * length + (1 << SPIN_BITS) - 1) >> SPIN_BITS;
            let swung = turned(self.lever.into());
            (self.swerve, own) = (self.swerve + turned(swung + 2 * self.speed), swung);
        }
        (self.link, self.lever) = (pace.parent, self.lever.saturating_add(pace.length));
        self.speed += own;
    }
}

/// How a pair moves. Rates are in steps for each beat.
pub(super) struct Approach<'a> {
    /// `None` for one that stands still.
    sides: [Option<MovingBox<'a>>; 2],
    /// The most that the pair ever closes at.
    top_speed: u64,
    /// The most that it closes at now, in any direction.
    pub speed: i64,
    swerve: u64,
    slop: i64,
}

impl<'a> Approach<'a> {
    /// Of a member toward another, or toward what stands still.
    pub fn new(
        stance: &Stance<'_>,
        timing: &Timing,
        a: &RigidPart<'a>,
        b: Option<&RigidPart<'a>>,
    ) -> Self {
        let frame = |link: u8| stance.frames.get(usize::from(link)).unwrap_or(&LinkFrame::EMPTY);
        let (mut own, mut other) = (Chain::from(a), b.map_or(Chain::default(), Chain::from));
        // A parent's index is below its child's, so the higher index is never the common ancestor.
        while own.link != other.link {
            while own.link > other.link {
                own.climb(&frame(own.link).pace);
            }
            while other.link > own.link {
                other.climb(&frame(other.link).pace);
            }
        }
        let carrier = frame(own.link);
        let side = |member: &RigidPart<'a>| {
            let bounds = member.bounds();
            let (own, carried) =
                (velocity_at(member.frame, bounds.center), velocity_at(carrier, bounds.center));
            let spin = exact::sub(member.frame.pace.spin, carrier.pace.spin);
            MovingBox {
                bounds,
                radius: member.extent().radius,
                spin,
                velocity: exact::sub(own, carried),
            }
        };
        let sides = [(own.speed > 0).then(|| side(a)), b.filter(|_| other.speed > 0).map(side)];
        let (top_speed, swerve, slop) =
            (own.speed + other.speed, own.swerve + other.swerve, 2 * timing.slop);
        let speed = sides.iter().flatten().map(MovingBox::speed).sum::<u64>() + slop;
        Self { sides, top_speed, speed: speed.min(top_speed) as i64, swerve, slop: slop as i64 }
    }

    pub fn is_still(&self) -> bool {
        self.top_speed == 0
    }

    /// The most that the gap along a normal, which runs toward the first side, now closes at.
    pub fn rate(&self, normal: Dir) -> i64 {
        let [a, b] = &self.sides;
        let rate = |side: &Option<MovingBox<'_>>, toward: Dir| {
            side.as_ref().map_or(0, |side| side.rate_along(toward.to_bits()))
        };
        exact::within(rate(a, -normal) + rate(b, normal) + self.slop, -self.speed, self.speed)
    }

    /// The most steps that a gap which now closes at `rate` loses within a span.
    pub fn loss(&self, rate: i64, span: u64) -> i64 {
        let during = |rate: i64| ((rate * (span >> 1) as i64) >> (SPAN_BITS - 1)) + 2;
        let mean = rate + during((self.swerve / 2) as i64 + 1);
        during(exact::within(mean, 0, self.top_speed as i64))
    }

    /// How long a gap which now closes at `rate` takes to lose `room`, up to the `longest` span.
    pub fn span(&self, room: i64, rate: i64, longest: u64) -> u64 {
        if room <= 0 {
            return 0;
        } else if room >= self.loss(rate, longest) {
            return longest;
        }
        // Bits: the room is below the loss, so below 2^26, and the swerve is below 2^32.
        let room = room as u64;
        let last_rate = root::root_above(rate.unsigned_abs().pow(2) + 2 * self.swerve * room);
        let twice_mean = ((rate + i64::from(last_rate)) as u64).min(2 * self.top_speed);
        ((2 * room) << SPAN_BITS).checked_div(twice_mean).map_or(longest, |span| span.min(longest))
    }
}
