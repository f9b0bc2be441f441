//! One joint in the solver.
//!
//! Its rows are made anew in each substep, from where the bodies are then. Each is made orthogonal
//! to the equalities before it, so that one pass solves the whole joint exactly, and a row that
//! locked axes make redundant drops out.

use super::body::BodyRecord;
use super::joint::{JointRecord, Linkage};
use super::motion::{Bulk, Moving, Pass, SHARE_BITS, Sides, Softness};
use super::numbers::{
    FINE_BITS, REAL_BITS, SPEED_BITS, SPEED_ONE, Triple, UNIT_BITS, product, quotient, rotation_by,
    small_turn,
};
use super::survey::Standing;
use crate::math::basis::Basis;
use crate::math::exact;
use crate::small::{Sure, per_axis};
use crate::{Dir, Pose, Real, Rotation};

const SOFTNESS: Softness = Softness::new(40, 2);
/// An error is never closed faster than this, in units or radians a second.
const MAX_RECOVERY: i64 = 20 * SPEED_ONE;
const MAX_IMPULSE: i64 = 1 << 48;
/// The places of the rows that follow the equalities.
const MOTOR: usize = 5;
const LIMIT: usize = 6;

/// Its coefficients have [`FINE_BITS`].
#[derive(Clone, Copy, Debug, Default)]
struct JointRow {
    axis: Triple,
    levers: [Triple; 2],
    /// The impulse that changes its speed by one. Zero if the row is not in use.
    mass: i64,
    /// The speed that it is to lose while errors are corrected.
    bias: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JointRows {
    sides: Sides,
    /// Its place among the state's joints.
    pub(super) index: u32,
    rows: [JointRow; 7],
    /// The most impulse of the motor.
    strength: i64,
    /// Whether the limit is yet to be reached.
    is_slack: bool,
    /// Whether the limit is an equality.
    is_pinned: bool,
}

/// What joints read of the bodies.
#[derive(Clone, Copy)]
pub(super) struct JointSetting<'s> {
    pub(super) bodies: &'s [BodyRecord],
    pub(super) standings: &'s [Standing],
    pub(super) bulks: &'s [Bulk],
    pub(super) rate: i64,
}

/// One side of a joint in a substep.
struct JointEnd<'b> {
    bulk: Option<&'b Bulk>,
    /// From the body's position when the tick began to the anchor, and from the centre of mass to it.
    anchor: Triple,
    arm: Triple,
    frame: Rotation,
    /// Takes a moment back to the axes in which the body's inertia was found.
    unturn: Basis,
}

impl<'b> JointEnd<'b> {
    fn new(
        index: usize,
        frame: &Pose,
        origin: crate::Vec3,
        setting: &JointSetting<'b>,
        movings: &[Moving],
    ) -> Self {
        let found = (setting.standings.get(index), setting.bulks.get(index), movings.get(index));
        let (Some(body), (Some(&Standing { pose, .. }), Some(bulk), Some(&Moving { moved, .. }))) =
            (setting.bodies.get(index), found)
        else {
            let anchor = Triple::of(frame.position - origin, FINE_BITS);
            return Self {
                bulk: None,
                anchor,
                arm: Triple::ZERO,
                frame: frame.rotation,
                unturn: Basis::IDENTITY,
            };
        };
        let turn = rotation_by(bulk.gyration.spin(moved.angular).over(setting.rate));
        let rotation = turn * pose.rotation;
        let arm = Triple::of(frame.position - body.center_of_mass, FINE_BITS)
            .turned(&Basis::new(rotation));
        let center = Triple::of(pose.position - origin, FINE_BITS)
            + body.center_offset(&Basis::new(pose.rotation))
            + moved.linear.up(FINE_BITS - SPEED_BITS).over(setting.rate);
        let unturn = Basis::new(turn.inverse());
        Self {
            bulk: Some(bulk),
            anchor: center + arm,
            arm,
            frame: rotation * frame.rotation,
            unturn,
        }
    }

    fn lever(&self, moment: Triple) -> Triple {
        self.bulk
            .map_or(Triple::ZERO, |bulk| bulk.gyration.response(moment.turned(&self.unturn), 0))
    }
}

impl JointRows {
    pub(super) fn new(
        index: usize,
        joint: &JointRecord,
        sides: Sides,
        lighter: i64,
        rate: i64,
    ) -> Self {
        let strength = joint
            .motor
            .map_or(0, |motor| quotient(motor.strength / rate.max(1), lighter, SPEED_BITS));
        Self { sides, index: index as u32, strength: strength.min(MAX_IMPULSE), ..Self::default() }
    }

    /// Makes the rows for where the bodies are now.
    pub(super) fn aim(
        &mut self,
        joint: &mut JointRecord,
        setting: &JointSetting,
        movings: &[Moving],
    ) {
        let Some(standing) = setting.standings.sure(self.sides.indices[0] as usize) else { return };
        let origin = standing.pose.position;
        let [own, base] = [0, 1].map(|side| {
            JointEnd::new(
                self.sides.indices[side % 2] as usize,
                &joint.frames[side % 2],
                origin,
                setting,
                movings,
            )
        });
        let (apart, basis) = (own.anchor - base.anchor, Basis::new(base.frame));
        let axes = per_axis(|axis| Triple::widen(basis.column(axis)).up(FINE_BITS - UNIT_BITS));
        let speed_of = |error: i64| product(error, setting.rate, FINE_BITS - SPEED_BITS);
        let recovery = |error: i64| {
            let speed = product(speed_of(error), SOFTNESS.recovery, SPEED_BITS);
            exact::within(speed, -MAX_RECOVERY, MAX_RECOVERY)
        };
        let turning = |axis: Triple, error: i64| JointRow {
            axis: Triple::ZERO,
            levers: [own.lever(axis), base.lever(-axis)],
            mass: 0,
            bias: recovery(error),
        };
        // Both sides are pushed at the body's anchor, which keeps the angular momentum.
        let travel = |axis: Triple| JointRow {
            axis,
            levers: [
                own.lever(own.arm.cross(axis, FINE_BITS)),
                base.lever(axis.cross(base.arm + apart, FINE_BITS)),
            ],
            mass: 0,
            bias: recovery(apart.dot(axis, FINE_BITS)),
        };

        let twist = small_turn(base.frame.inverse() * own.frame);
        let tilt = axes[0].cross(Triple::unit(own.frame * Dir::X), UNIT_BITS);
        let (turns, travels) = match joint.kind {
            Linkage::Ball => (3..3, 0..3),
            Linkage::Hinge => (1..3, 0..3),
            Linkage::Slider => (0..3, 1..3),
            Linkage::Fixed => (0..3, 0..3),
            Linkage::Distance => (3..3, 3..3),
        };
        let error = |axis: usize| {
            if joint.kind == Linkage::Hinge {
                tilt.dot(axes[axis], FINE_BITS)
            } else {
                twist.0[axis]
            }
        };
        let equalities = turns
            .map(|axis| turning(axes[axis], error(axis)))
            .chain(travels.map(|axis| travel(axes[axis])));
        let mut count = 0;
        for row in equalities {
            let row = self.orthogonal(row, count, movings);
            self.rows.put(count, row);
            count += 1;
        }

        if joint.motor.is_some() || joint.limits.is_some() {
            let free = match joint.kind {
                Linkage::Hinge => turning(axes[0], 0),
                Linkage::Distance => {
                    let toward = Dir::from_long(apart.clamped(1 << 61).0).unwrap_or(Dir::Y);
                    travel(Triple::unit(toward).up(FINE_BITS - UNIT_BITS))
                }
                Linkage::Slider | Linkage::Ball | Linkage::Fixed => travel(axes[0]),
            };
            let free = self.orthogonal(free, count, movings);
            if let Some(motor) = joint.motor {
                let speed = i64::from(motor.speed.to_bits()) << (SPEED_BITS - REAL_BITS);
                self.rows[MOTOR] = JointRow { bias: -speed, ..free };
            }
            if let Some(limits) = joint.limits {
                let position = joint.position(apart, [own.frame, base.frame]);
                let [least, most] = limits.map(Real::fine);
                // The nearer limit acts. It pushes along the row if it is the lower, and else against it.
                let sign =
                    if position - least <= most - position || least == most { 1 } else { -1 };
                let gap = if sign > 0 { position - least } else { most - position };
                (self.is_pinned, self.is_slack) = (least == most, gap > 0 && least < most);
                self.rows[LIMIT] = JointRow {
                    axis: free.axis.times(sign),
                    levers: free.levers.map(|lever| lever.times(sign)),
                    mass: free.mass,
                    bias: if self.is_slack { speed_of(gap) } else { recovery(gap) },
                };
            }
        }
        for (row, impulse) in self.rows.iter().zip(&mut joint.impulses) {
            *impulse =
                if row.mass == 0 { 0 } else { exact::within(*impulse, -MAX_IMPULSE, MAX_IMPULSE) };
        }
    }

    /// The row less what the first `count` rows do already, with its mass.
    fn orthogonal(&self, mut row: JointRow, count: usize, movings: &[Moving]) -> JointRow {
        let moving = self.sides.of(movings);
        let mobility = |a: &JointRow, b: &JointRow| {
            let side = |side: usize| {
                let straight = a.axis.without(moving[side].locks).dot(b.axis, FINE_BITS);
                product(
                    straight.wrapping_add(a.levers[side].dot(b.levers[side], FINE_BITS)),
                    self.sides.shares[side],
                    SHARE_BITS,
                )
            };
            side(0).wrapping_add(side(1))
        };
        let whole = mobility(&row, &row);
        for earlier in self.rows.head(count) {
            let part = product(mobility(&row, earlier), earlier.mass, MASS_BITS);
            row.axis = row.axis - earlier.axis.scaled(part, FINE_BITS);
            row.levers = [0, 1].map(|side| {
                row.levers[side % 2] - earlier.levers[side % 2].scaled(part, FINE_BITS)
            });
            row.bias = row.bias.wrapping_sub(product(earlier.bias, part, FINE_BITS));
        }
        let left = mobility(&row, &row);
        let is_needed = left > (whole >> 28).max(1 << 12);
        JointRow {
            mass: if is_needed { quotient(1 << FINE_BITS, left, MASS_BITS) } else { 0 },
            ..row
        }
    }

    /// Applies the impulses of the last substep again.
    pub(super) fn warm_start(&self, joint: &JointRecord, movings: &mut [Moving]) {
        for (row, &impulse) in self.rows.iter().zip(&joint.impulses) {
            self.apply(row, impulse, movings);
        }
    }

    pub(super) fn solve(&self, joint: &mut JointRecord, movings: &mut [Moving], pass: Pass) {
        for (index, (row, impulse)) in self.rows.iter().zip(&mut joint.impulses).enumerate() {
            if row.mass == 0 {
                continue;
            }
            let is_motor = index == MOTOR && joint.motor.is_some();
            let (bias, firmness) = match pass {
                _ if is_motor || (index == LIMIT && self.is_slack) => (row.bias, SPEED_ONE),
                Pass::Correct => (row.bias, SOFTNESS.firmness),
                Pass::Relax => (0, SPEED_ONE),
            };
            let [own, base] = self.sides.of(movings).map(|moving| moving.speed);
            let speed = (own.linear - base.linear)
                .dot(row.axis, FINE_BITS)
                .wrapping_add(own.angular.dot(row.levers[0], FINE_BITS))
                .wrapping_add(base.angular.dot(row.levers[1], FINE_BITS));
            let wanted =
                impulse.wrapping_sub(product(speed.wrapping_add(bias), row.mass, MASS_BITS));
            let most = if is_motor { self.strength } else { MAX_IMPULSE };
            let least = if index == LIMIT && !self.is_pinned { 0 } else { -most };
            let next = exact::within(product(wanted, firmness, SPEED_BITS), least, most);
            self.apply(row, next - core::mem::replace(impulse, next), movings);
        }
    }

    fn apply(&self, row: &JointRow, impulse: i64, movings: &mut [Moving]) {
        if impulse != 0 {
            let angular = row.levers.map(|lever| lever.scaled(impulse, FINE_BITS));
            self.sides.push(movings, row.axis.scaled(impulse, FINE_BITS), angular);
        }
    }
}

/// The fraction bits of a row's mass, which is from 2^-24 to 2^20.
const MASS_BITS: u32 = 42;
