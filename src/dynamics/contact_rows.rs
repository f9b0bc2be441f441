//! One contact in the solver: a row for each spot, two for sliding at their middle, and one for twisting.

use core::array::from_fn;

use super::contact::{ContactRecord, STORED_SHIFT};
use super::inertia::Gyration;
use super::motion::{Bulk, Moving, Pass, SHARE_BITS, Screw, Sides, Softness};
use super::numbers::{
    REAL_BITS, SPEED_BITS, SPEED_ONE, Triple, UNIT_BITS, geometric_mean, product, rounded,
    short_product,
};
use super::settings::Material;
use crate::math::{exact, root};
use crate::small::{Sure, below};
use crate::{Real, Vec3, real};

/// At a period of four substeps, a box under 20 times its mass is near the edge of stability.
const SOFTNESS: Softness = Softness::new(60, 10);
/// Overlap is never pushed out faster than this.
const MAX_RECOVERY: i64 = 3 * SPEED_ONE;
/// A slower impact does not bounce.
const LEAST_BOUNCE: i64 = SPEED_ONE / 2;
/// The most that a stored impulse holds. It is 50,000 times a body's weight.
const MAX_IMPULSE: i64 = (i32::MAX as i64) << STORED_SHIFT;
/// A spot takes no part in friction once it is this much farther off than the nearest.
const LIFTED: Real = real!(0.004);
/// A row that locked axes leave less mobility than this counts as having it, and so acts gently.
const LEAST_MOBILITY: i64 = SPEED_ONE / 4;

/// The swirl of each side for an impulse of one, before its share.
type Levers = [[i32; 3]; 2];

#[derive(Clone, Copy, Debug, Default)]
struct SpotRow {
    levers: Levers,
    /// The impulse that changes its speed by one.
    mass: i32,
    /// How much of an impulse at each spot that takes over.
    coupling: [i32; 4],
    /// The speed at which it is to leave, with [`REAL_BITS`], if it is struck.
    rebound: i32,
    /// When the tick began, and since the bodies last moved.
    first_gap: i64,
    gap: i64,
    impulse: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactRows {
    sides: Sides,
    /// Its place among the state's contacts.
    pub(super) index: u32,
    len: u8,
    /// A bit for each spot that has pushed.
    struck: u8,
    material: Material,
    /// The normal and two tangents.
    axes: [[i32; 3]; 3],
    spots: [SpotRow; 4],
    /// Along each tangent, and about the normal at the distance of the spots from their middle.
    friction_levers: [Levers; 3],
    friction: [i64; 3],
    /// The inverse of the tangents' mobility as `xx`, `xy`, `yy`, a mass that is safe in any
    /// direction, and the mass of twisting.
    friction_masses: [i32; 5],
    /// The normal impulses of the substeps so far.
    pub(super) total: i64,
}

/// What a contact needs of its two sides.
pub(super) struct ContactSetting<'s> {
    pub(super) sides: Sides,
    pub(super) gyrations: [Option<&'s Gyration>; 2],
    /// From the other's centre of mass to the body's.
    pub(super) span: Vec3,
    pub(super) material: Material,
    /// How much faster gravity makes them close in each substep.
    pub(super) closing: i64,
    pub(super) rate: i64,
}

impl ContactRows {
    pub(super) fn prepare(
        &mut self,
        contact: &ContactRecord,
        setting: &ContactSetting,
        movings: &[Moving],
    ) {
        let (normal, tangent) =
            (contact.normal.to_bits(), contact.normal.perpendicular().to_bits());
        let third = Triple(exact::cross(normal, tangent)).down(UNIT_BITS);
        let axes = [Triple::widen(normal), Triple::widen(tangent), third]
            .map(|it| it.down(UNIT_BITS - SPEED_BITS).narrow());
        (self.sides, self.axes, self.material) = (setting.sides, axes, setting.material);
        (self.len, self.struck, self.total) = (contact.spots.len() as u8, 0, 0);
        let [body, other] = self.sides.of(movings);

        // Bits: an arm has 16 and an axis 24, so a moment is 16 above a lever.
        let lever = |side: usize, moment: Triple| {
            setting.gyrations[side].map_or([0; 3], |it| it.response(moment, REAL_BITS).narrow())
        };
        let levers = |arms: [Vec3; 2], axis: [i32; 3]| {
            let moment = |side: usize| Triple(exact::cross(arms[side].to_bits(), axis));
            [lever(0, moment(0)), lever(1, -moment(1))]
        };
        let arms =
            |arm: Vec3, gap: Real| [arm + contact.normal * gap, arm + contact.lead + setting.span];
        let shares = self.sides.shares.map(|share| share >> (SHARE_BITS - SPEED_BITS));
        let along = |i: usize, j: usize| {
            let free = |locks: u8| match locks {
                0 => {
                    if i == j {
                        SPEED_ONE
                    } else {
                        0
                    }
                }
                _ => {
                    Triple::widen(axes[below(i, 3)]).without(locks).short_dot(axes[below(j, 3)])
                        >> SPEED_BITS
                }
            };
            (shares[0] * free(body.locks) + shares[1] * free(other.locks)) >> SPEED_BITS
        };
        let about = |a: &Levers, b: &Levers| {
            let side = |side: usize| {
                (Triple::widen(a[side]).short_dot(b[side]) >> SPEED_BITS).wrapping_mul(shares[side])
                    >> SPEED_BITS
            };
            side(0) + side(1)
        };
        let mass = |mobility: i64| ((1 << (2 * SPEED_BITS)) / mobility.max(LEAST_MOBILITY)) as i32;

        let (ahead, straight) = (contact.lead.along(contact.normal), along(0, 0));
        for (index, spot) in (0..4).zip(contact.spots.iter()) {
            let levers = levers(arms(spot.arm, spot.gap), axes[0]);
            let found = (i64::from((spot.gap - ahead).to_bits()) * setting.rate)
                << (SPEED_BITS - REAL_BITS);
            let gap = found + rate_of([&body.moved, &other.moved], axes[0], &levers);
            self.spots[index % 4] = SpotRow {
                levers,
                mass: mass(straight + about(&levers, &levers)),
                coupling: [SPEED_ONE as i32; 4],
                rebound: 0,
                first_gap: gap,
                gap,
                impulse: i64::from(spot.impulse.max(0)) << STORED_SHIFT,
            };
            for earlier in 0..index {
                let mobility = straight + about(&levers, &self.spots[earlier % 4].levers);
                for (row, column) in [(index, earlier), (earlier, index)] {
                    let row = &mut self.spots[row % 4];
                    row.coupling[column % 4] =
                        exact::saturate(short_product(mobility, row.mass.into()));
                }
            }
        }
        if setting.material.restitution() > Real::ZERO {
            for row in self.spots.head_mut(contact.spots.len()) {
                row.rebound = rebound(
                    -rate_of([&body.speed, &other.speed], axes[0], &row.levers),
                    row.gap,
                    setting,
                );
            }
        }

        let (middle, gap, spread) = middle_of(contact);
        let (arms, twist) =
            (arms(middle, gap), Triple::widen(axes[0]).times(spread.to_bits().into()));
        self.friction_levers =
            [levers(arms, axes[1]), levers(arms, axes[2]), [lever(0, twist), lever(1, -twist)]];
        let [first, second, twist] = &self.friction_levers;
        let [xx, yy] = [along(1, 1) + about(first, first), along(2, 2) + about(second, second)]
            .map(|it| it.max(0) + SPEED_ONE / 64);
        let xy = along(1, 2) + about(first, second);
        let determinant = product(xx, yy, SPEED_BITS) - product(xy, xy, SPEED_BITS);
        let scale = (1 << 56) / determinant.max(SPEED_ONE / 16);
        let inverse = |entry: i64| exact::saturate(product(entry, scale, 32));
        self.friction_masses = [
            inverse(yy),
            inverse(-xy),
            inverse(xx),
            mass(xx.max(yy) + xy.abs()),
            mass(about(twist, twist)),
        ];
        let stored = Triple::widen(contact.friction);
        let along = |axis: [i32; 3]| rounded(stored.short_dot(axis), SPEED_BITS - STORED_SHIFT);
        let twist = if spread > Real::ZERO { i64::from(contact.twist) << STORED_SHIFT } else { 0 };
        self.friction = [along(axes[1]), along(axes[2]), twist];
    }

    /// Applies the impulses of the last substep again.
    pub(super) fn warm_start(&self, movings: &mut [Moving]) {
        let mut kick = Kick::default();
        let mut load = 0;
        for row in self.spots.head(self.len.into()) {
            kick.turn(&row.levers, row.impulse);
            load += row.impulse;
        }
        if load != 0 || self.friction != [0; 3] {
            kick.linear = Triple::widen(self.axes[0]).times(load);
            self.add_friction(&mut kick, self.friction);
            kick.apply(&self.sides, movings);
        }
    }

    #[inline(always)]
    pub(super) fn solve(&mut self, movings: &mut [Moving], pass: Pass) {
        let load = match self.len {
            1 => self.press::<1>(movings, pass),
            2 => self.press::<2>(movings, pass),
            3 => self.press::<3>(movings, pass),
            _ => self.press::<4>(movings, pass),
        };
        // Friction that answers the speed of a correction would keep a pile shaking.
        if pass == Pass::Relax {
            if load != 0 || self.friction != [0; 3] {
                self.rub(movings, load);
            }
            self.total += load;
        }
    }

    /// Solves the spots together, and returns the sum of their impulses.
    #[cfg_attr(not(compact), inline(always))]
    fn press<const N: usize>(&mut self, movings: &mut [Moving], pass: Pass) -> i64 {
        let [body, other] = self.sides.of(movings);
        let straight = |a: &Screw, b: &Screw| (a.linear - b.linear).short_dot(self.axes[0]);
        let (speed, moved) =
            (straight(&body.speed, &other.speed), straight(&body.moved, &other.moved));
        let (mut needs, mut firmness) = ([0; N], [SPEED_ONE; N]);
        for index in 0..N {
            let row = &mut self.spots[index];
            if pass == Pass::Relax {
                let moves = [&body.moved, &other.moved];
                row.gap = row.first_gap + with_turning(moved, moves, &row.levers);
            }
            let gap = row.gap;
            let allowed = match pass {
                // A spot that has not arrived must not be slowed for the next tick, which may bounce it.
                Pass::Relax if gap > 0 && row.impulse == 0 => 2 * MAX_IMPULSE,
                _ if gap > 0 => gap.min(2 * MAX_IMPULSE),
                Pass::Relax => 0,
                Pass::Correct => {
                    firmness[index] = SOFTNESS.firmness;
                    short_product(gap.max(-2 * MAX_IMPULSE), SOFTNESS.recovery).max(-MAX_RECOVERY)
                }
            };
            let speed = with_turning(speed, [&body.speed, &other.speed], &row.levers);
            needs[index] = -short_product(speed + allowed, row.mass.into());
        }
        let is_idle = self.spots.iter().zip(needs).all(|(row, need)| row.impulse == 0 && need <= 0);
        if is_idle { 0 } else { self.settle(movings, needs, firmness, 2) }
    }

    /// Gauss-Seidel on the impulses that the spots still need, before any is applied.
    #[inline(always)]
    fn settle<const N: usize>(
        &mut self,
        movings: &mut [Moving],
        mut needs: [i64; N],
        firmness: [i64; N],
        rounds: u32,
    ) -> i64 {
        let before: [i64; N] = from_fn(|index| self.spots[index].impulse);
        let mut impulses = before;
        for _ in 0..if N == 1 { 1 } else { rounds } {
            for index in 0..N {
                let wanted = short_product(impulses[index] + needs[index], firmness[index]);
                let change = exact::within(wanted, 0, MAX_IMPULSE) - impulses[index];
                impulses[index] += change;
                for (need, row) in needs.iter_mut().zip(&self.spots) {
                    *need -= short_product(change, row.coupling[index].into());
                }
            }
        }
        let (mut kick, mut sum, mut load) = (Kick::default(), 0, 0);
        for index in 0..N {
            let row = &mut self.spots[index];
            row.impulse = impulses[index];
            kick.turn(&row.levers, row.impulse - before[index]);
            (sum, load) = (sum + row.impulse - before[index], load + row.impulse);
            self.struck |= u8::from(row.impulse > 0) << index;
        }
        if impulses != before {
            kick.linear = Triple::widen(self.axes[0]).times(sum);
            kick.apply(&self.sides, movings);
        }
        load
    }

    /// Coulomb friction under this load.
    fn rub(&mut self, movings: &mut [Moving], load: i64) {
        let [body, other] = self.sides.of(movings);
        let speeds = [&body.speed, &other.speed];
        let x = rate_of(speeds, self.axes[1], &self.friction_levers[0]);
        let y = rate_of(speeds, self.axes[2], &self.friction_levers[1]);
        let limit =
            ((load * i64::from(self.material.friction().to_bits())) >> REAL_BITS).min(MAX_IMPULSE);
        let [xx, xy, yy, any, twisting] = self.friction_masses.map(i64::from);
        let (old, needed) = (self.friction, |a: i64, b: i64| {
            rounded(a.wrapping_mul(x).wrapping_add(b.wrapping_mul(y)), SPEED_BITS)
        });
        let mut grip = Triple([old[0] - needed(xx, xy), old[1] - needed(xy, yy), 0]);
        let [a, b, _] = grip.0;
        if a.abs() + b.abs() > limit
            && exact::mul_long(a, a) + exact::mul_long(b, b) > exact::mul_long(limit, limit)
        {
            // With one mass for both tangents, friction ends up against the sliding.
            grip = Triple([old[0] - needed(any, 0), old[1] - needed(0, any), 0]).shortened(limit);
        }
        let twist =
            old[2] - short_product(with_turning(0, speeds, &self.friction_levers[2]), twisting);
        self.friction = [grip.0[0], grip.0[1], exact::within(twist, -limit, limit)];
        let mut kick = Kick::default();
        self.add_friction(&mut kick, from_fn(|axis| self.friction[axis] - old[axis]));
        kick.apply(&self.sides, movings);
    }

    #[inline(always)]
    fn add_friction(&self, kick: &mut Kick, impulses: [i64; 3]) {
        kick.linear += Triple::widen(self.axes[1]).times(impulses[0])
            + Triple::widen(self.axes[2]).times(impulses[1]);
        for (levers, impulse) in self.friction_levers.iter().zip(impulses) {
            kick.turn(levers, impulse);
        }
    }

    /// Gives the spots that were struck their rebound, at the end of the tick.
    pub(super) fn bounce(&mut self, movings: &mut [Moving]) {
        let [body, other] = self.sides.of(movings);
        let bounces =
            |index: usize| self.struck >> index & 1 == 1 && self.spots[index % 4].rebound > 0;
        if !(0..4).any(bounces) {
            return;
        }
        let needs = from_fn(|index| {
            let row = &self.spots[index];
            let speed = rate_of([&body.speed, &other.speed], self.axes[0], &row.levers);
            short_product(
                (i64::from(row.rebound) << (SPEED_BITS - REAL_BITS)) - speed,
                row.mass.into(),
            )
        });
        let firmness = from_fn(|index| if bounces(index) { SPEED_ONE } else { 0 });
        // The impulses of an impact are no guess for the next tick.
        self.spots.iter_mut().for_each(|row| row.impulse = 0);
        self.total += self.settle::<4>(movings, needs, firmness, 8);
        self.spots.iter_mut().for_each(|row| row.impulse = 0);
        self.friction = [0; 3];
    }

    /// Keeps the impulses for the next tick.
    pub(super) fn store(&self, contact: &mut ContactRecord) {
        for (spot, row) in contact.spots.iter_mut().zip(&self.spots) {
            spot.impulse = exact::saturate(rounded(row.impulse, STORED_SHIFT));
        }
        let [x, y, twist] = self.friction;
        let across = Triple::widen(self.axes[1]).times(x) + Triple::widen(self.axes[2]).times(y);
        contact.friction = across.down(SPEED_BITS + STORED_SHIFT).narrow();
        contact.twist = exact::saturate(rounded(twist, STORED_SHIFT));
    }
}

/// What gravity and forces add to the speed at which a contact closes, in a substep. A body that
/// something bears does not fall.
pub(super) fn closing(contact: &ContactRecord, falling: [Option<&Bulk>; 2]) -> i64 {
    let [body, other] = falling.map(|bulk| bulk.map_or(Triple::ZERO, |bulk| bulk.gain.linear));
    (other - body).dot(Triple::unit(contact.normal), UNIT_BITS)
}

/// The speed that a spot leaves with, if it closes in at `speed` from a gap.
fn rebound(speed: i64, gap: i64, setting: &ContactSetting) -> i32 {
    if speed < LEAST_BOUNCE {
        return 0;
    }
    // Substeps run half a substep's gain ahead of the true speed, on the way in and on the way out.
    let (speed, lag) = (speed + setting.closing / 2, setting.closing / 2);
    let square = product(speed, speed, SPEED_BITS).saturating_add(product(
        2 * setting.closing,
        gap.max(0),
        SPEED_BITS,
    ));
    let leaving = product(
        geometric_mean(square, SPEED_ONE),
        setting.material.restitution().to_bits().into(),
        REAL_BITS,
    );
    exact::saturate(rounded(leaving + lag, SPEED_BITS - REAL_BITS))
}

/// The arm and the gap in the middle of the spots that touch, and their root mean square distance from there.
fn middle_of(contact: &ContactRecord) -> (Vec3, Real, Real) {
    if let [only] = *contact.spots {
        return (only.arm, only.gap, Real::ZERO);
    }
    let least = contact.spots.iter().fold(Real::MAX, |least, spot| least.min(spot.gap));
    let weighed = || {
        contact.spots.iter().map(|spot| {
            (
                Triple::widen(spot.arm.to_bits()),
                i64::from((LIFTED - (spot.gap - least)).to_bits().max(0)),
            )
        })
    };
    let total: i64 = weighed().map(|(_, weight)| weight).sum();
    let middle =
        weighed().fold(Triple::ZERO, |sum, (arm, weight)| sum + arm.times(weight)).over(total);
    // Bits: an offset is held to 24 and a weight has 9.
    let square = |arm: Triple| exact::square((arm - middle).clamped(1 << 24).narrow()) as i64;
    let spread = weighed().map(|(arm, weight)| square(arm) * weight).sum::<i64>() / total.max(1);
    let spread = root::root_above(spread as u64).into();
    (Vec3::from_bits(middle.narrow()), least, Real::from_bits(exact::saturate(spread)))
}

/// How fast, or how far, the two sides part along a row.
#[inline(always)]
fn rate_of(screws: [&Screw; 2], axis: [i32; 3], levers: &Levers) -> i64 {
    with_turning((screws[0].linear - screws[1].linear).short_dot(axis), screws, levers)
}

/// The same, given the unshifted part that is not from turning.
#[inline(always)]
fn with_turning(straight: i64, [body, other]: [&Screw; 2], levers: &Levers) -> i64 {
    let turning =
        body.angular.short_dot(levers[0]).wrapping_add(other.angular.short_dot(levers[1]));
    rounded(straight.wrapping_add(turning), SPEED_BITS)
}

/// The unshifted sum of several rows' impulses.
#[derive(Default)]
struct Kick {
    linear: Triple,
    angular: [Triple; 2],
}

impl Kick {
    #[inline(always)]
    fn turn(&mut self, levers: &Levers, impulse: i64) {
        self.angular[0] += Triple::widen(levers[0]).times(impulse);
        self.angular[1] += Triple::widen(levers[1]).times(impulse);
    }

    #[inline(always)]
    fn apply(&self, sides: &Sides, movings: &mut [Moving]) {
        let [body, other] = self.angular;
        sides.push(
            movings,
            self.linear.down(SPEED_BITS),
            [body.down(SPEED_BITS), other.down(SPEED_BITS)],
        );
    }
}
