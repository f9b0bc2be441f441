//! A piece that moves in a straight line against an obstacle.
//!
//! Whether it hits is decided on the whole volume that it sweeps, so a mover that only brushes a
//! piece passes. Where it hits is then found by advancing from one separating plane to the next.

use super::gjk::{self, Ending, Gjk};
use super::minkowski::MinkowskiDifference;
use super::portal::{self, NoHit};
use super::{CastResult, Obstacle, Piece, Separation, Translation, distance};
use crate::convex::Core;
use crate::math::Fine;
use crate::math::exact::{self, STEP};
use crate::math::time::Time;
use crate::small::{IS_COMPACT, in_own_frame};
use crate::{Dir, Status};

/// The gap is convex in time, so each advance is a Newton step. A graze halves the error each time.
const MAX_ADVANCES: u32 = 64;

/// Finds where `a` stops against `obstacle`. It may be `None` if that is after `limit`, and is
/// otherwise the same whatever `limit` is.
#[inline(always)]
pub(crate) fn sweep(
    a: &Piece,
    obstacle: &Obstacle,
    translation: &Translation,
    limit: Time,
    result: &mut CastResult,
) -> Option<()> {
    let thin = translation.tolerance.is_thin(a);
    result.time = Time::START;
    match obstacle {
        Obstacle::Piece(b @ Piece { core: Core::Triangle(_), .. })
            if !IS_COMPACT && a.radius >= 64 * STEP =>
        {
            round_on_triangle(a, b, translation, limit, result)
        }
        Obstacle::Piece(b) if stops_at_once(a, b, translation, thin, limit, result)? => Some(()),
        _ => advance(a, obstacle, translation, thin, limit, result),
    }
}

/// The same two steps in the other order, for a mover that is neither thin nor sharp. A sieve has
/// turned most misses away, and the landing of a hit nearly always shows that it is one.
#[inline]
fn round_on_triangle(
    a: &Piece,
    b: &Piece,
    translation: &Translation,
    limit: Time,
    result: &mut CastResult,
) -> Option<()> {
    let (height, closing) = over_triangle(a, b, translation);
    if height - limit.length(closing.max(0)) > Translation::CLEAR {
        return None;
    }
    let (mut difference, slop) = (MinkowskiDifference::new(a, b), translation.tolerance.slop());
    if closing > 0 {
        result.time = Time::of((height - 2 * difference.rounding_error()).into(), closing.into());
    }
    let mut moved = difference;
    advance_by(a, &Obstacle::Piece(b), translation, false, limit, result, |offset, guess, gap| {
        moved.move_to(offset);
        distance::across(&moved, true, guess, gap).map(|()| moved.rounding_error())
    })?;

    // From the point of `b`'s core to that of `a`'s, and the same where those two pass closest.
    let (gap, radius) = (&result.gap, difference.radius());
    let across = gap.on_a - gap.on_b + Fine::stretch(gap.normal.to_bits(), radius);
    let closest = across
        + translation.time_nearest(across).min(result.time.rest()).vector(translation.motion);
    let sunk = radius - slop - 16 * STEP;
    let is_clear_hit =
        !difference.is_curved() && closest.dot(closest) < exact::mul_long(sunk, sunk);
    (is_clear_hit
        || sweep_out(&mut difference, translation).is_some() && enters(&mut difference, slop))
    .then_some(())
}

/// Decides whether `a` hits `b`. True if that also found the landing, and otherwise it sets the
/// landing's time to one before which nothing touches.
#[cfg_attr(not(compact), inline)]
#[cfg_attr(compact, inline(never))]
fn stops_at_once(
    a: &Piece,
    b: &Piece,
    translation: &Translation,
    thin: bool,
    limit: Time,
    result: &mut CastResult,
) -> Option<bool> {
    let (height, closing) = over_triangle(a, b, translation);
    if height - limit.length(closing.max(0)) > Translation::CLEAR {
        return None;
    }
    let (mut difference, slop) = (MinkowskiDifference::new(a, b), translation.tolerance.slop());
    if !thin && difference.radius() == 0 && !difference.is_curved() {
        match portal::cast(&difference, translation, slop, limit, &mut result.gap) {
            Ok((time, rounding_error)) => {
                let gap_error =
                    gap_error(a, &Obstacle::Piece(b), result.gap.normal, rounding_error);
                (result.time, result.spare, result.status) =
                    (time, result.gap.distance - gap_error, Status::Plain);
                return Some(true);
            }
            Err(NoHit::Misses) => return None,
            Err(NoHit::Undecided) => {}
        }
    }
    let head_start = height - 2 * difference.rounding_error() - if thin { STEP } else { 0 };
    sweep_out(&mut difference, translation)?;
    if closing > 0 {
        result.time = Time::of(head_start.into(), closing.into());
    }
    (if thin { in_own_frame(|| brushes(&difference)) } else { enters(&mut difference, slop) })
        .then_some(false)
}

/// If `b` is a triangle: the gap between `a` and its plane, and how fast that closes. Else zeros.
#[cfg_attr(compact, inline(never))]
fn over_triangle(a: &Piece, b: &Piece, translation: &Translation) -> (i64, i64) {
    let (Some(front), Core::Triangle([corner, ..])) = (b.front(), &b.core) else { return (0, 0) };
    let ([low, high], rising) =
        (a.interval(front, b.placement.point(*corner)), translation.motion.along(front.to_bits()));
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
    translation: &Translation,
    thin: bool,
    limit: Time,
    result: &mut CastResult,
) -> Option<()> {
    advance_by(a, obstacle, translation, thin, limit, result, |offset, guess, gap| {
        obstacle.gap_after(a, offset, guess, gap)
    })
}

/// The same with the caller's own [`Obstacle::gap_after`].
#[inline(always)]
fn advance_by(
    a: &Piece,
    obstacle: &Obstacle,
    translation: &Translation,
    thin: bool,
    limit: Time,
    result: &mut CastResult,
    mut gap_after: impl FnMut(&Fine, Option<&Dir>, &mut Separation) -> Option<i64>,
) -> Option<()> {
    let (slop, mut guess) = (translation.tolerance.slop(), None);
    let CastResult { time, gap, .. } = result;
    for round in 1..=MAX_ADVANCES {
        let rounding_error = gap_after(&time.vector(translation.motion), guess.as_ref(), gap)?;
        let closing = -gap.normal.measure(translation.motion);
        // A thin mover keeps clear, so that its next sweep does not start by touching.
        let clearance = if thin { rounding_error + STEP / 4 } else { 0 };
        let excess = gap.distance - clearance.max(rounding_error);
        let at_end = gap.distance - time.rest().length(closing);
        result.status = if *time == Time::START && gap.distance < -slop {
            Status::inside(gap.marked)
        } else if gap.distance.min(at_end) > if thin { rounding_error } else { -slop }
            || (!thin && closing <= 0)
        {
            return None;
        } else if excess <= (STEP / 16).max(rounding_error >> 2) || closing <= 0 {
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
        result.spare =
            gap.distance - clearance.max(gap_error(a, obstacle, gap.normal, rounding_error));
        return Some(());
    }
    None
}

/// How much of a gap along `normal` may be rounding: none if that is an axis of both pieces.
#[cfg_attr(compact, inline(never))]
fn gap_error(a: &Piece, obstacle: &Obstacle, normal: Dir, rounding_error: i64) -> i64 {
    let is_own_axis = |piece: &Piece| {
        piece.is_ball() || Dir::trusted(piece.placement.own_vector(normal.to_bits())).is_axis()
    };
    let is_square_on = normal.is_axis()
        && is_own_axis(a)
        && if let Obstacle::Piece(b) = obstacle { is_own_axis(b) } else { true };
    if is_square_on { 0 } else { rounding_error >> 1 }
}

/// Replaces `a` by the volume that it sweeps, cut to the stretch where the two can meet so that a
/// long motion costs no precision. `None` if there is no such stretch.
#[cfg_attr(not(compact), inline)]
#[cfg_attr(compact, inline(never))]
pub(super) fn sweep_out(
    difference: &mut MinkowskiDifference,
    translation: &Translation,
) -> Option<()> {
    let reach = difference.size + difference.radius() + 32 * STEP;
    let [from, to] = if translation.length <= Translation::SHORT.max(2 * reach) {
        [Fine::ZERO, translation.motion]
    } else {
        let (middle, spread) = (
            translation.time_nearest(difference.center()),
            Time::of(reach.into(), translation.length.into()),
        );
        [Time(middle.0 - spread.0).max(Time::START), Time(middle.0 + spread.0).min(Time::END)]
            .map(|time| time.vector(translation.motion))
    };
    let is_near =
        (difference.center() + from).length_bound() <= 2 * (reach + (to - from).length_bound());
    is_near.then(|| difference.sweep_out(from, to))
}

/// Whether a swept volume touches the other piece.
#[inline(always)]
pub(super) fn brushes(swept: &MinkowskiDifference) -> bool {
    gjk::within(swept, swept.radius() + swept.rounding_error())
}

/// Whether a swept volume enters the other piece: always if by more than `slop`, and never if by
/// less than 0.57 of it.
#[cfg_attr(compact, inline(never))]
fn enters(swept: &mut MinkowskiDifference, slop: i64) -> bool {
    let depth = slop - swept.radius();
    if depth < 0 {
        return in_own_frame(|| gjk::within(swept, -depth));
    }
    // The difference must hold the octahedron that reaches `depth` from the origin along each axis.
    let search = &mut Gjk::toward(swept.guess());
    match search.run(swept, 0, 0, None) {
        Some(ending) if ending != Ending::Nearest || depth <= swept.rounding_error() => {}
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
