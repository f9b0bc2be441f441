//! The quick way to sweep one sharp polytope against another, by portal refinement.
//!
//! The mover first touches where the line of its motion leaves the difference. Support points give
//! a triangle around that line, and then move it outward until it lies in a face. Only clear cases
//! are decided here; grazes, seams and starts in contact are left to the general search.

use super::minkowski::MinkowskiDifference;
use super::simplex::{WitnessPair, blend};
use super::{Separation, Translation};
use crate::Dir;
use crate::math::exact::{I3, STEP, cross, dot, dot_wide, fit, mul_long, sub};
use crate::math::root;
use crate::math::time::Time;

/// Each phase needs about log2 of the number of vertices.
const MAX_ROUNDS: u32 = 24;

/// Three points of the difference, and a fourth place for the next one.
#[derive(Default)]
struct Portal {
    points: [I3; 4],
    origins: [WitnessPair; 4],
}

impl Portal {
    #[inline]
    fn probe(&mut self, difference: &MinkowskiDifference, direction: I3) -> I3 {
        self.points[3] = difference.support_against(direction, &mut self.origins[3]);
        self.points[3]
    }

    /// Makes the last point that was probed the corner `place`.
    fn keep(&mut self, place: usize) {
        (self.points[place], self.origins[place]) = (self.points[3], self.origins[3]);
    }
}

/// Why a portal search ends without a hit.
pub(super) enum NoHit {
    Misses,
    /// It starts inside, grazes, or is degenerate.
    Undecided,
}

/// Finds the gap where the mover stops, unless it enters by at most `slop` or only after `limit`.
/// Gives the time, and the most that rounding can have changed the gap.
#[inline(never)]
pub(super) fn cast(
    at_start: &MinkowskiDifference,
    translation: &Translation,
    slop: i64,
    limit: Time,
    gap: &mut Separation,
) -> Result<(Time, i64), NoHit> {
    // The lattice is finest where the two pass closest.
    let passing = if translation.length <= Translation::SHORT {
        Time::START
    } else {
        translation.time_nearest(at_start.center())
    };
    let mut difference = *at_start;
    difference.move_by(&passing.vector(translation.motion));
    let (line, rounding_error) = (fit(translation.motion.0), difference.rounding_error());
    let mut portal = Portal::default();
    surround_line(&difference, line, &mut portal)?;
    let to_limit = Time(limit.0 - passing.0)
        .vector(translation.motion)
        .0
        .map(|length| difference.long_units(length));
    let clear = i128::from(difference.units(Translation::CLEAR) + 2) << 31;
    for _ in 0..MAX_ROUNDS {
        let [a, b, c, _] = portal.points;
        let normal = cross(sub(c, a), sub(b, a));
        let direction = fit(normal);
        let point = portal.probe(&difference, direction);
        if i128::from(dot(direction, point)) + dot_wide(to_limit, direction) > clear {
            return Err(NoHit::Misses);
        }
        if difference.gains(&direction, &a, &point) {
            portal.keep(corner_to_replace(line, [a, b, c], point));
            continue;
        }
        let normal = Dir::from_long(normal).ok_or(NoHit::Undecided)?;
        let closing = -normal.measure(translation.motion);
        let gap_at_start =
            normal.measure(portal.origins[3][0] - portal.origins[3][1]) + passing.length(closing);
        if closing > 0 && gap_at_start - closing > -slop {
            return Err(NoHit::Misses);
        }
        // The prism that the triangle sweeps must hold a ball of radius `slop` about the contact,
        // and stopping short by the noise must not take the mover off this face.
        let room = difference.units(slop);
        let weight = |from: I3, to: I3| {
            let side = cross(line, sub(to, from));
            Some(-dot_wide(side, from))
                .filter(|&weight| weight > mul_long(room, root::length_bound(side)))
        };
        let is_steep =
            mul_long(2 * rounding_error + STEP / 64, translation.length) <= mul_long(closing, STEP);
        if !is_steep || gap_at_start <= slop {
            break;
        }
        let (Some(a), Some(b), Some(c)) = (weight(b, c), weight(c, a), weight(a, b)) else { break };
        let time = Time::of((gap_at_start - rounding_error).into(), closing.into());
        let [on_a, on_b] = blend(&[a, b, c], &|index| portal.origins[index % 4]);
        gap.set(normal, gap_at_start - time.length(closing));
        gap.on_a = on_a + Time(time.0 - passing.0).vector(translation.motion);
        (gap.on_b, gap.has_points) = (on_b, true);
        return Ok((time, rounding_error));
    }
    Err(NoHit::Undecided)
}

/// Of the three triangles that a new point makes with a portal's edges, one is around the line.
/// This is the corner that it lacks.
#[cfg_attr(compact, inline(never))]
pub(super) fn corner_to_replace(line: I3, [a, b, c]: [I3; 3], point: I3) -> usize {
    let moment = cross(line, point);
    let (to_a, to_b, to_c) = (dot_wide(moment, a), dot_wide(moment, b), dot_wide(moment, c));
    if to_a >= 0 && to_b <= 0 { 2 } else { usize::from(to_b < 0 || to_c > 0) }
}

/// Finds three points that turn counter-clockwise about the line through the origin.
#[cfg_attr(compact, inline(never))]
fn surround_line(
    difference: &MinkowskiDifference,
    line: I3,
    portal: &mut Portal,
) -> Result<(), NoHit> {
    let turns_back = |a: I3, b: I3| dot_wide(cross(line, a), b) < 0;
    // The lowest point along a direction at a right angle to the line and to `across`.
    let support = |portal: &mut Portal, across: I3| match fit(cross(across, line)) {
        [0, 0, 0] => Err(NoHit::Undecided),
        direction => Some(portal.probe(difference, direction))
            .filter(|&point| dot(direction, point) <= 0)
            .ok_or(NoHit::Misses),
    };
    let across = |point: I3| match fit(cross(line, point)) {
        [0, 0, 0] => [line[1], -line[2], line[0]],
        across => across,
    };
    let first = support(portal, across(fit(difference.center().0)))?;
    portal.keep(0);
    portal.keep(1);
    let second = support(portal, across(first))?;
    portal.keep(usize::from(!turns_back(first, second)));
    for _ in 0..MAX_ROUNDS {
        let [first, second, ..] = portal.points;
        let third = support(portal, sub(second, first))?;
        if turns_back(second, third) {
            portal.keep(0);
        } else if turns_back(third, first) {
            portal.keep(1);
        } else {
            portal.keep(2);
            return Ok(());
        }
    }
    Err(NoHit::Undecided)
}
