//! The time of impact of two pieces that travel and spin, by conservative advancement.
//!
//! Along a fixed normal `n`, no point of a core at most `arm` from its spin axis moves faster than
//! its travel along `n` plus `arm * |spin × n|`. So the gap along `n` bounds a time before which
//! nothing can touch. A shape that spins flat on a floor has no such speed, and costs one round.

use super::cast::{CastResult, Tolerance};
use super::{Obstacle, Piece, Placement, Separation};
use crate::convex::Core;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, STEP, UNIT_BITS};
use crate::math::time::Time;
use crate::math::{Fine, root};
use crate::{Dir, Rotation, Status, Turns, Vec3};

/// Each round closes the gap by the true speed's share of the bound. This many reach a step from
/// across the world when that share is a twentieth.
const MAX_ROUNDS: u32 = 512;

/// A constant spin about a fixed direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Spin {
    pub(crate) axis: Dir,
    /// Over the whole motion. At most 1,024.
    pub(crate) turns: Turns,
}

impl Spin {
    pub(crate) const NONE: Self = Self { axis: Dir::Y, turns: Turns::ZERO };

    pub(crate) fn at(&self, time: Time) -> Rotation {
        Rotation::from_axis_angle(
            self.axis,
            Turns::from_bits(time.length(self.turns.to_bits())).wrap(),
        )
    }

    /// How far, on each axis, it can take a point that is within `arm` of the axis. Rounded up.
    pub(crate) fn sway(&self, arm: i64) -> Vec3 {
        let chord = self.arc(arm).min(2 * arm);
        let on = |axis: usize| {
            exact::scale(chord, self.sine(Basis::IDENTITY.rows[axis]), UNIT_BITS) + STEP
        };
        Vec3::from_fine(Fine([on(0), on(1), on(2)]))
    }

    /// How far a piece's core reaches from the axis through `pivot`, at most.
    pub(crate) fn arm(&self, piece: &Piece, pivot: Fine) -> i64 {
        let ball = piece.ball();
        let own_origin = (piece.placement.origin - pivot).length();
        let own_reach = root::fine_root(piece.core.reach_squared());
        (self.aside(ball.center - pivot) + ball.radius).min(own_origin + own_reach)
    }

    /// Bits: the arm is below 2^48 and the angle below 2^13 radians.
    fn arc(&self, arm: i64) -> i64 {
        exact::scale(arm, self.turns.abs().to_radians().to_bits(), 32)
    }

    /// How far an offset lies from the axis.
    fn aside(&self, offset: Fine) -> i64 {
        (offset - Fine::stretch(self.axis.to_bits(), offset.along(self.axis.to_bits()))).length()
    }

    /// The sine of the angle from the axis to a unit vector, rounded up.
    fn sine(&self, unit: I3) -> i64 {
        (root::long_length(exact::cross(self.axis.to_bits(), unit)) >> UNIT_BITS) + 2
    }

    /// For a piece that is round about its own Y: how far from the spin's axis its own reaches, and
    /// how fast its rim tilts for each radian.
    fn arms(&self, piece: &Piece, pivot: Fine, half_height: i32, radius: i32) -> (i64, i64) {
        let end = |height| self.aside(piece.placement.point([0, height, 0]) - pivot);
        let tilt = self.sine(piece.placement.axis(1));
        (
            end(half_height).max(end(-half_height)),
            exact::scale(i64::from(radius) * STEP, tilt, UNIT_BITS),
        )
    }
}

/// A piece with the motion of the body that it is part of, all in the working frame.
#[derive(Clone, Copy)]
pub(crate) struct MovingPiece<'p> {
    pub(crate) piece: &'p Piece<'p>,
    pivot: Fine,
    travel: Fine,
    spin: Spin,
    /// The longest arc that a point of the core runs.
    arc: i64,
    /// For a core that is round about its own Y: the longest arc of a point on that axis, and how
    /// far the axis's tilting can move the rim. Spin about the axis itself moves no surface.
    axial_arc: i64,
    wobble: i64,
}

impl<'p> MovingPiece<'p> {
    #[cfg_attr(compact, inline(never))]
    pub(crate) fn new(piece: &'p Piece<'p>, pivot: Fine, travel: Fine, spin: Spin) -> Self {
        let (arm, arc) = (spin.arm(piece, pivot), |arm| spin.arc(arm));
        let (axial_arm, wobble) = match piece.core {
            Core::Segment(half_height) => spin.arms(piece, pivot, half_height, 0),
            Core::Curved(curved) => spin.arms(piece, pivot, curved.half_height, curved.radius),
            Core::Point | Core::Cuboid(_) | Core::Triangle(_) | Core::Hull(_) => (arm, 0),
        };
        Self {
            piece,
            pivot,
            travel,
            spin,
            arc: arc(arm),
            axial_arc: arc(axial_arm),
            wobble: arc(wobble),
        }
    }

    #[inline(never)]
    fn at(&self, time: Time) -> Piece<'p> {
        if self.arc == 0 || time == Time::START {
            return self.piece.shifted(time.vector(self.travel));
        }
        let (turn, start) = (Basis::new(self.spin.at(time)), &self.piece.placement);
        let basis = Basis { rows: [0, 1, 2].map(|axis| turn.turn(start.axis(axis))) }.inverse();
        let origin = self.pivot + turn.turn_fine(start.origin - self.pivot);
        Piece { placement: Placement { basis: Some(basis), origin }, ..*self.piece }
            .shifted(time.vector(self.travel))
    }

    /// The most that any point advances along `direction` over the whole motion.
    #[cfg_attr(compact, inline(never))]
    fn speed_along(&self, direction: Dir) -> i64 {
        let sine = self.spin.sine(direction.to_bits());
        let across = |arc| exact::scale(arc, sine, UNIT_BITS);
        direction.measure(self.travel) + across(self.arc).min(across(self.axial_arc) + self.wobble)
    }
}

/// Finds the gap at a time, and gives the most that rounding can have changed it.
#[inline(always)]
fn gap_at(
    a: &MovingPiece,
    b: Result<&MovingPiece, &Dir>,
    time: Time,
    guess: Option<&Dir>,
    gap: &mut Separation,
) -> Option<i64> {
    let piece;
    let obstacle = match b {
        Ok(b) => {
            piece = b.at(time);
            Obstacle::Piece(&piece)
        }
        Err(&normal) => Obstacle::Plane(normal),
    };
    obstacle.gap_after(&a.at(time), &Fine::ZERO, guess, gap)
}

/// Finds when `a` first runs into `b`, or else into the half-space behind a plane. It may be
/// `None` if that is after `limit`, and is otherwise the same whatever `limit` is.
#[inline(never)]
pub(crate) fn impact(
    a: &MovingPiece,
    b: Result<&MovingPiece, &Dir>,
    tolerance: Tolerance,
    limit: Time,
    result: &mut CastResult,
) -> Option<()> {
    let (thin, slop) = (tolerance.is_thin(a.piece), tolerance.slop());
    let (mut time, mut gap, mut guess, mut is_touching) =
        (Time::START, Separation::BLANK, None, false);
    for round in 1..=MAX_ROUNDS {
        let rounding_error = gap_at(a, b, time, guess.as_ref(), &mut gap)?;
        guess = Some(gap.normal);
        // A touch is a hit only if the mover then goes on into the other piece, not if it brushes
        // past. Until that is known the landing stays where the touch began.
        let was_touching =
            core::mem::replace(&mut is_touching, gap.distance <= rounding_error + STEP);
        if !(was_touching && is_touching) {
            (result.time, result.spare) = (time, gap.distance - rounding_error);
            result.gap = gap;
            result.status = Status::marked_if(gap.marked);
        }
        if round == 1 && gap.distance < -slop {
            result.status = Status::inside(gap.marked);
            return Some(());
        }
        if is_touching && (thin || gap.distance < -slop / 2 && round > 1) {
            return Some(());
        }
        if round == MAX_ROUNDS {
            result.status = Status::Marked;
            return Some(());
        }
        let speed = a.speed_along(-gap.normal) + b.map_or(0, |b| b.speed_along(gap.normal));
        let floor = if thin { rounding_error } else { -slop };
        if gap.distance - time.rest().length(speed.max(0)) >= floor {
            return None;
        }
        let room = gap.distance - if is_touching { floor } else { rounding_error + STEP / 4 };
        time = Time(time.0 + Time::of(room.into(), speed.max(0).into()).0).min(Time::END);
        if !is_touching && time > limit {
            return None;
        }
    }
    None
}
