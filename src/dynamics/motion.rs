//! A body as the solver sees it, for one tick.
//!
//! An impulse is held as the speed that it gives the lighter of two bodies, and the other takes a
//! *share* of that. So no mass or inverse mass must fit the solver's numbers. A distance is held as
//! the speed that covers it in a substep.

use super::body::BodyRecord;
use super::inertia::Gyration;
use super::numbers::{FINE_BITS, SPEED_BITS, SPEED_ONE, TOP_SPEED, Triple, quotient, small_turn};
use super::settings::Settings;
use super::survey::Standing;
use crate::math::basis::Basis;
use crate::math::exact;
use crate::small::Sure;

pub(super) const SHARE_BITS: u32 = 40;
pub(super) const WHOLE_SHARE: i64 = 1 << SHARE_BITS;

/// A velocity and a [swirl](super::inertia), or a sum of those, or a change in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Screw {
    pub(super) linear: Triple,
    pub(super) angular: Triple,
}

impl Screw {
    pub(super) const ZERO: Self = Self { linear: Triple::ZERO, angular: Triple::ZERO };
}

/// What the constraints read and write.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moving {
    pub(super) speed: Screw,
    /// How far it has gone in this tick.
    pub(super) moved: Screw,
    /// The axes that it cannot move along.
    pub(super) locks: u8,
}

impl Moving {
    /// The ground.
    pub(super) const STILL: Self = Self { speed: Screw::ZERO, moved: Screw::ZERO, locks: 0 };

    #[inline(always)]
    pub(super) fn push(&mut self, mut linear: Triple, mut angular: Triple, share: i64) {
        if share != WHOLE_SHARE {
            (linear, angular) =
                (linear.scaled(share, SHARE_BITS), angular.scaled(share, SHARE_BITS));
        }
        self.speed.linear += linear.without(self.locks);
        self.speed.angular += angular;
    }
}

/// What stays the same through the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bulk {
    pub(super) gyration: Gyration,
    /// What gravity and forces add in a substep.
    pub(super) gain: Screw,
    /// The share of its speed and swirl that damping leaves in a substep, with [`SPEED_BITS`] and six more.
    kept: [i32; 2],
    /// It moves in this tick, and constraints can move it.
    pub(super) is_moving: bool,
    pub(super) is_yielding: bool,
}

const KEPT_BITS: u32 = SPEED_BITS + 6;

/// Sets a body up. Until the contacts are prepared, `moved` is how far it is from its contact pose.
pub(super) fn prepare(
    body: &BodyRecord,
    standing: &Standing,
    settings: &Settings,
) -> (Moving, Bulk) {
    let is_moving = !(body.is_asleep || standing.is_held || standing.is_disabled);
    let (pose, rate) = (standing.pose, settings.rate());
    let basis = Basis::new(pose.rotation);
    let mut bulk = Bulk { gyration: body.gyration(&basis), is_moving, ..Bulk::default() };
    let mut moving = Moving { locks: body.locks.travel, ..Moving::STILL };

    let turn = small_turn(pose.rotation * body.contact_pose.rotation.inverse());
    let center = Triple::of(body.center_of_mass, FINE_BITS);
    let was = if center == Triple::ZERO {
        center
    } else {
        center.turned(&Basis::new(body.contact_pose.rotation))
    };
    let drift = Triple::of(pose.position - body.contact_pose.position, FINE_BITS)
        + body.center_offset(&basis)
        - was;
    moving.moved = Screw {
        linear: drift.times(rate).down(FINE_BITS - SPEED_BITS),
        angular: bulk.gyration.swirl(turn.times(rate)),
    };
    if is_moving {
        moving.speed = Screw {
            linear: body.velocity,
            angular: bulk.gyration.bounded_swirl(body.angular_velocity),
        };
    }
    if is_moving && body.is_dynamic() {
        let [force, torque] = body.acceleration.map(|it| Triple::of(it, FINE_BITS));
        let pull =
            Triple::widen(settings.gravity.to_bits()).times(body.gravity_scale.to_bits().into());
        bulk.gain = Screw {
            linear: (pull + force)
                .over(rate)
                .down(FINE_BITS - SPEED_BITS)
                .without(body.locks.travel),
            angular: bulk.gyration.swirl(torque.over(rate)),
        };
        bulk.kept = body.damping.map(|damping| match i64::from(damping.to_bits()) {
            0 => 1 << KEPT_BITS,
            damping => {
                exact::saturate((rate << (16 + KEPT_BITS)) / ((rate << 16) + damping).max(1))
            }
        });
        bulk.is_yielding = true;
    }
    (moving, bulk)
}

impl Bulk {
    /// Gravity, forces and damping for one substep.
    #[inline]
    pub(super) fn accelerate(&self, moving: &mut Moving) {
        // Toward zero, so that damping ends in rest.
        let damped = |speed: Triple, kept: i32| match kept == 1 << KEPT_BITS {
            true => speed,
            false => speed.map(|it| (exact::mul_long(it, kept.into()) / (1 << KEPT_BITS)) as i64),
        };
        if self.is_yielding {
            moving.speed.linear = damped(moving.speed.linear + self.gain.linear, self.kept[0]);
            moving.speed.angular = damped(moving.speed.angular + self.gain.angular, self.kept[1]);
        }
    }
}

impl Moving {
    /// Goes on for one substep.
    #[inline]
    pub(super) fn advance(&mut self) {
        let Screw { linear, angular } = self.speed;
        self.speed =
            Screw { linear: linear.clamped(TOP_SPEED), angular: angular.clamped(TOP_SPEED) };
        self.moved.linear += self.speed.linear;
        self.moved.angular += self.speed.angular;
    }
}

/// The two sides of a constraint. The ground's index is past the last body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sides {
    pub(super) indices: [u32; 2],
    /// Zero for a side that does not yield.
    pub(super) shares: [i64; 2],
}

impl Sides {
    /// Also gives the mass that impulses count in. `None` if neither side yields.
    pub(super) fn new(
        indices: [Option<usize>; 2],
        bodies: &[BodyRecord],
        bulks: &[Bulk],
    ) -> Option<(Self, i64)> {
        let masses = indices
            .map(|index| index.and_then(|index| bodies.sure(index)).map_or(0, |body| body.mass));
        let lighter = masses.into_iter().filter(|&mass| mass > 0).min()?;
        let bulk = |side: usize| indices[side].and_then(|index| bulks.sure(index));
        let share = |side: usize| match bulk(side).is_some_and(|bulk| bulk.is_yielding) {
            true if masses[side] == lighter => WHOLE_SHARE,
            true => quotient(lighter, masses[side], SHARE_BITS),
            false => 0,
        };
        let indices_or_ground = indices.map(|index| index.map_or(u32::MAX, |index| index as u32));
        let sides = Self { indices: indices_or_ground, shares: [share(0), share(1)] };
        (sides.shares != [0; 2]).then_some((sides, lighter))
    }

    #[inline(always)]
    pub(super) fn of<'m>(&self, movings: &'m [Moving]) -> [&'m Moving; 2] {
        let side = |side: usize| movings.get(self.indices[side] as usize).unwrap_or(&Moving::STILL);
        [side(0), side(1)]
    }

    /// The first side gets `linear` and the second its opposite. Each gets its own `angular`.
    #[inline(always)]
    pub(super) fn push(&self, movings: &mut [Moving], linear: Triple, angular: [Triple; 2]) {
        if self.shares[0] != 0
            && let Some(moving) = movings.sure_mut(self.indices[0] as usize)
        {
            moving.push(linear, angular[0], self.shares[0]);
        }
        if self.shares[1] != 0
            && let Some(moving) = movings.sure_mut(self.indices[1] as usize)
        {
            moving.push(-linear, angular[1], self.shares[1]);
        }
    }
}

/// A constraint as a stiff, heavily damped spring, which is stable at any mass.
#[derive(Clone, Copy)]
pub(super) struct Softness {
    /// The share of an error that is asked back in a substep.
    pub(super) recovery: i64,
    /// The share of a correction that is made. The rest of one is taken off the impulse so far.
    pub(super) firmness: i64,
}

impl Softness {
    /// With a period of so many tenths of a substep, and a damping ratio.
    pub(super) const fn new(period: i64, damping: i64) -> Self {
        // The angle of a substep: two pi over the period.
        let angle = 10 * 105_414_357 / period;
        let resistance = 2 * damping * SPEED_ONE + angle;
        let stiffness = (angle * resistance) >> SPEED_BITS;
        Self {
            recovery: (angle << SPEED_BITS) / resistance,
            firmness: (stiffness << SPEED_BITS) / (SPEED_ONE + stiffness),
        }
    }
}

/// The two kinds of pass over the constraints in a substep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// Before the bodies move: errors are pushed out.
    Correct,
    /// After it: the speed that this added is taken away again.
    Relax,
}
