//! A piece that moves in a straight line against an obstacle.
//!
//! Whether it hits is decided on the whole volume that it sweeps, so a mover that only brushes a
//! piece passes. Where it hits is then found by advancing from one separating plane to the next.

use super::difference::Difference;
use super::gjk::{self, Ending, Search};
use super::portal::{self, NoHit};
use super::{Gap, Obstacle, Piece};
use crate::convex::Core;
use crate::math::exact::{self, L3, STEP, UNIT_BITS};
use crate::math::root;
use crate::math::time::Time;
use crate::stack::in_own_frame;
use crate::{Dir, Real, Status};

/// The gap is convex in time, so each advance is a Newton step. A graze halves the error each time.
const MAX_ADVANCES: u32 = 64;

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
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn least_width(self) -> i64 {
        if self == Self::Tight { 16 * STEP } else { 64 * STEP }
    }

    #[inline]
    pub(super) fn is_thin(self, mover: &Piece) -> bool {
        let missing = self.least_width() - 2 * mover.radius;
        missing > 0 && i64::from(mover.core.least_width()) * STEP < missing
    }
}

/// A straight motion in the working frame.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub(crate) motion: L3,
    pub(crate) length: i64,
    pub(crate) tolerance: Tolerance,
}

impl Stroke {
    /// A plane that parts two pieces by this much shows that no search would stop the mover there.
    pub(super) const CLEAR: i64 = 24 * STEP;

    /// A motion of up to 64 units leaves the lattice fine enough wherever along it the pieces are.
    pub(super) const SHORT: i64 = 64 << 32;

    /// When a point that starts at `start` passes nearest the origin.
    pub(super) fn time_nearest(&self, start: L3) -> Time {
        // Bits: all factors are below 2^48.
        Time::of(
            -exact::dot_long(start, self.motion) >> UNIT_BITS,
            exact::mul_long(self.length, self.length) >> UNIT_BITS,
        )
    }
}

/// Where a moving piece stops.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub(crate) time: Time,
    /// The gap at that time.
    pub(crate) gap: Gap,
    /// How much of that gap is certain, and may be given up to reach a lattice point.
    pub(crate) spare: i64,
    pub(crate) status: Status,
}

impl Landing {
    pub(crate) const BLANK: Self =
        Self { time: Time::START, gap: Gap::BLANK, spare: 0, status: Status::Plain };

    /// How deep it started, if it started inside.
    pub(crate) fn depth(&self) -> Real {
        Real::from_fine(if self.status.started_inside() { -self.gap.distance } else { 0 })
    }
}

/// Finds where `a` stops against `obstacle`. It may be `None` if that is after `limit`, and is
/// otherwise the same whatever `limit` is.
#[inline(always)]
pub(crate) fn sweep(
    a: &Piece,
    obstacle: &Obstacle,
    stroke: &Stroke,
    limit: Time,
    landing: &mut Landing,
) -> Option<()> {
    let thin = stroke.tolerance.is_thin(a);
    landing.time = Time::START;
    match obstacle {
        Obstacle::Piece(b) if lands_at_once(a, b, stroke, thin, limit, landing)? => Some(()),
        _ => advance(a, obstacle, stroke, thin, limit, landing),
    }
}

/// Decides whether `a` hits `b`. True if that also found the landing, and otherwise it sets the
/// landing's time to one before which nothing touches.
#[cfg_attr(not(target_os = "none"), inline)]
#[cfg_attr(target_os = "none", inline(never))]
fn lands_at_once(
    a: &Piece,
    b: &Piece,
    stroke: &Stroke,
    thin: bool,
    limit: Time,
    landing: &mut Landing,
) -> Option<bool> {
    let (height, closing) = over_triangle(a, b, stroke);
    if height - limit.length(closing.max(0)) > Stroke::CLEAR {
        return None;
    }
    let (mut difference, slop) = (Difference::new(a, b), stroke.tolerance.slop());
    if !thin && difference.radius() == 0 && !difference.is_curved() {
        match portal::land(&difference, stroke, slop, limit, &mut landing.gap) {
            Ok((time, noise)) => {
                let doubt = doubt(a, &Obstacle::Piece(b), landing.gap.normal, noise);
                (landing.time, landing.spare, landing.status) =
                    (time, landing.gap.distance - doubt, Status::Plain);
                return Some(true);
            }
            Err(NoHit::Misses) => return None,
            Err(NoHit::Undecided) => {}
        }
    }
    let head_start = height - 2 * difference.noise() - if thin { STEP } else { 0 };
    draw_out(&mut difference, stroke)?;
    if closing > 0 {
        landing.time = Time::of(head_start.into(), closing.into());
    }
    (if thin { in_own_frame(|| brushes(&difference)) } else { enters(&mut difference, slop) })
        .then_some(false)
}

/// If `b` is a triangle: the gap between `a` and its plane, and how fast that closes. Else zeros.
#[cfg_attr(target_os = "none", inline(never))]
fn over_triangle(a: &Piece, b: &Piece, stroke: &Stroke) -> (i64, i64) {
    let (Some(front), Core::Triangle([corner, ..])) = (b.front(), &b.core) else { return (0, 0) };
    let ([low, high], rising) = (
        a.interval(front, b.placement.point(*corner)),
        exact::along(stroke.motion, front.to_bits()),
    );
    if low > -high {
        (low - a.radius - b.radius, -rising)
    } else {
        (-high - a.radius - b.radius, rising)
    }
}

/// Moves on from the landing's time, before which nothing touches, from one separating plane to
/// the next.
#[inline(never)]
fn advance(
    a: &Piece,
    obstacle: &Obstacle,
    stroke: &Stroke,
    thin: bool,
    limit: Time,
    landing: &mut Landing,
) -> Option<()> {
    let (slop, mut guess) = (stroke.tolerance.slop(), None);
    let Landing { time, gap, .. } = landing;
    for round in 1..=MAX_ADVANCES {
        let noise = obstacle.gap_after(a, &time.vector(stroke.motion), guess.as_ref(), gap)?;
        let closing = -gap.normal.measure(stroke.motion);
        // A thin mover keeps clear, so that its next sweep does not start by touching.
        let clearance = if thin { noise + STEP / 4 } else { 0 };
        let excess = gap.distance - clearance.max(noise);
        let at_end = gap.distance - time.rest().length(closing);
        landing.status = if *time == Time::START && gap.distance < -slop {
            Status::inside(gap.marked)
        } else if gap.distance.min(at_end) > if thin { noise } else { -slop }
            || (!thin && closing <= 0)
        {
            return None;
        } else if excess <= (STEP / 16).max(noise / 4) || closing <= 0 {
            Status::marked_if(gap.marked)
        } else if round == MAX_ADVANCES {
            Status::Marked
        } else {
            *time = Time(time.0 + Time::of(excess.into(), closing.into()).0.max(1)).min(Time::END);
            guess = Some(gap.normal);
            if *time > limit {
                return None;
            }
            continue;
        };
        landing.spare = gap.distance - clearance.max(doubt(a, obstacle, gap.normal, noise));
        return Some(());
    }
    None
}

/// How much of a gap along `normal` may be rounding: none if that is an axis of both pieces.
#[cfg_attr(target_os = "none", inline(never))]
fn doubt(a: &Piece, obstacle: &Obstacle, normal: Dir, noise: i64) -> i64 {
    let is_own_axis = |piece: &Piece| {
        piece.is_ball() || Dir::trusted(piece.placement.own_vector(normal.to_bits())).is_axis()
    };
    let is_square_on = normal.is_axis()
        && is_own_axis(a)
        && if let Obstacle::Piece(b) = obstacle { is_own_axis(b) } else { true };
    if is_square_on { 0 } else { noise / 2 }
}

/// Replaces `a` by the volume that it sweeps, cut to the stretch where the two can meet so that a
/// long motion costs no precision. `None` if there is no such stretch.
#[cfg_attr(not(target_os = "none"), inline)]
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn draw_out(difference: &mut Difference, stroke: &Stroke) -> Option<()> {
    let reach = difference.size + difference.radius() + 32 * STEP;
    let [from, to] = if stroke.length <= Stroke::SHORT.max(2 * reach) {
        [[0; 3], stroke.motion]
    } else {
        let (middle, spread) = (
            stroke.time_nearest(difference.center()),
            Time::of(reach.into(), stroke.length.into()),
        );
        [Time(middle.0 - spread.0).max(Time::START), Time(middle.0 + spread.0).min(Time::END)]
            .map(|time| time.vector(stroke.motion))
    };
    let is_near = root::length_bound(exact::add_long(difference.center(), from))
        <= 2 * (reach + root::length_bound(exact::sub_long(to, from)));
    is_near.then(|| difference.draw_out(from, to))
}

/// Whether a swept volume touches the other piece.
#[inline(always)]
pub(super) fn brushes(swept: &Difference) -> bool {
    gjk::within(swept, swept.radius() + swept.noise())
}

/// Whether a swept volume enters the other piece: always if by more than `slop`, and never if by
/// less than 0.57 of it.
#[cfg_attr(target_os = "none", inline(never))]
fn enters(swept: &mut Difference, slop: i64) -> bool {
    let depth = slop - swept.radius();
    if depth < 0 {
        return in_own_frame(|| gjk::within(swept, -depth));
    }
    // The difference must hold the octahedron that reaches `depth` from the origin along each axis.
    let search = &mut Search::toward(swept.guess());
    match search.run(swept, 0, 0, None) {
        Some(ending) if ending != Ending::Nearest || depth <= swept.noise() => {}
        _ => return false,
    }
    let held = search.simplex.holds_around(swept.units(depth));
    (0..6).filter(|corner| held & (1 << corner) == 0).all(|corner| {
        let nudge = if corner % 2 == 0 { -depth } else { depth };
        swept.offset[corner / 2] += nudge;
        let holds = gjk::within(swept, 0);
        swept.offset[corner / 2] -= nudge;
        holds
    })
}
