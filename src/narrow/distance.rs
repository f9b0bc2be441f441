//! The signed distance between two pieces, by whichever method suits them.

use super::epa::Certainty;
use super::gjk::{self, Ending, Gjk, Witnesses};
use super::minkowski::MinkowskiDifference;
use super::simplex::Simplex;
use super::triangle::{self, Finding};
use super::{Piece, Separation, Wanted, epa, point, sat};
use crate::Dir;
use crate::convex::Core;
use crate::math::Fine;
use crate::math::exact::{self, I3};
use crate::small::in_own_frame;

/// Finds the gap between two pieces.
#[inline(always)]
pub(super) fn between(a: &Piece, b: &Piece, wanted: Wanted, gap: &mut Separation) -> Option<()> {
    let reach = wanted.reach + a.radius + b.radius;
    if point::has_closed_form(a, b) {
        point::closed_form(a, b, &Fine::ZERO, reach, gap)?;
    } else {
        searched(&MinkowskiDifference::new(a, b), reach, wanted.points, None, gap)?;
    }
    gap.add_radii(a.radius, b.radius);
    Some(())
}

/// Finds the gap between the pieces of a difference, however large. A search starts from `guess`
/// if there is one.
#[inline(always)]
pub(super) fn across(
    difference: &MinkowskiDifference,
    points: bool,
    guess: Option<&Dir>,
    gap: &mut Separation,
) -> Option<()> {
    let MinkowskiDifference { a, b, offset, .. } = difference;
    if point::has_closed_form(a, b) {
        in_own_frame(|| point::closed_form(a, b, offset, Wanted::ALL.reach, gap))?;
    } else {
        searched(difference, Wanted::ALL.reach, points, guess, gap)?;
    }
    gap.add_radii(a.radius, b.radius);
    Some(())
}

/// [`across`] without the points, where `a` is a point. Only a hull then needs a search, so rays link none without one.
#[inline(always)]
pub(super) fn across_from_point(
    difference: &MinkowskiDifference,
    guess: Option<&Dir>,
    gap: &mut Separation,
) -> Option<()> {
    let MinkowskiDifference { a, b, offset, .. } = difference;
    if matches!(b.core, Core::Hull(_)) {
        searched(difference, Wanted::ALL.reach, false, guess, gap)?;
    } else {
        in_own_frame(|| point::closed_form(a, b, offset, Wanted::ALL.reach, gap))?;
    }
    gap.add_radii(a.radius, b.radius);
    Some(())
}

/// Whether two pieces touch, or come within rounding of it.
#[inline]
pub(super) fn touches(a: &Piece, b: &Piece) -> bool {
    let difference = MinkowskiDifference::new(a, b);
    let reach = difference.radius() + difference.rounding_error();
    if point::has_closed_form(a, b) {
        point::is_near(a, b, reach)
    } else {
        in_own_frame(|| gjk::within(&difference, reach))
    }
}

/// Finds the gap between two cores. It may be `None` if that is more than `reach`.
#[inline(never)]
fn searched(
    difference: &MinkowskiDifference,
    reach: i64,
    points: bool,
    guess: Option<&Dir>,
    gap: &mut Separation,
) -> Option<()> {
    let far = reach + 4 * difference.rounding_error();
    let mut search = Gjk::toward([0; 3]);
    let is_known = in_own_frame(|| {
        search.direction = match triangle::closed_form(difference, far, gap)? {
            Finding::Separation => return Some(true),
            Finding::Hint(direction) => direction,
            Finding::Nothing => guess.map_or_else(|| difference.guess(), fitted),
        };
        Some(false)
    })?;
    if !is_known {
        let search = &mut search;
        let is_apart = if points {
            apart_with_points(difference, far, search, gap)?
        } else {
            apart(difference, far, search, None, gap)?
        };
        if !is_apart {
            depth(difference, &search.simplex, far, gap)?;
        }
    }
    if gap.distance > far {
        return None;
    }
    if points && !gap.has_points {
        points_of_overlap(difference, gap)?;
    }
    Some(())
}

fn fitted(direction: &Dir) -> I3 {
    exact::fit(exact::widen(direction.to_bits()))
}

/// Finds the gap without its points if the cores are apart, and tells whether they are.
#[inline(always)]
fn apart(
    difference: &MinkowskiDifference,
    far: i64,
    search: &mut Gjk,
    witnesses: Option<&mut Witnesses>,
    gap: &mut Separation,
) -> Option<bool> {
    let ending = search.run(difference, 0, far.max(0), witnesses)?;
    Some(read_gap(search, ending, gap))
}

#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn read_gap(search: &Gjk, ending: Ending, gap: &mut Separation) -> bool {
    let Some(normal) = Dir::from_long(search.simplex.direction) else { return false };
    gap.set(normal, normal.measure(search.support[0] - search.support[1]));
    gap.marked = ending == Ending::Capped;
    true
}

#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn apart_with_points(
    difference: &MinkowskiDifference,
    far: i64,
    search: &mut Gjk,
    gap: &mut Separation,
) -> Option<bool> {
    let mut witnesses = Witnesses::default();
    let is_apart = apart(difference, far, search, Some(&mut witnesses), gap)?;
    if is_apart && gap.distance <= far {
        ([gap.on_a, gap.on_b], gap.has_points) = (search.simplex.witnesses(&witnesses), true);
    }
    Some(is_apart)
}

/// The closest points of cores that overlap are those that they have once pulled just apart.
#[inline(never)]
fn points_of_overlap(difference: &MinkowskiDifference, gap: &mut Separation) -> Option<()> {
    let pull = Fine::stretch(gap.normal.to_bits(), 4 * difference.rounding_error() - gap.distance);
    let (mut pulled, mut witnesses) = (*difference, Witnesses::default());
    pulled.pull(&pull);
    let search = &mut Gjk::toward(fitted(&gap.normal));
    search.run(&pulled, 0, i64::MAX, Some(&mut witnesses))?;
    let [on_a, on_b] = search.simplex.witnesses(&witnesses);
    (gap.on_a, gap.on_b, gap.has_points) = (on_a - pull, on_b, true);
    Some(())
}

/// Finds the gap between two cores that overlap. It may be `None` if that is more than `far`.
#[inline(never)]
fn depth(
    difference: &MinkowskiDifference,
    simplex: &Simplex,
    far: i64,
    gap: &mut Separation,
) -> Option<()> {
    let (a, b) = (difference.a, difference.b);
    if a.is_ball() || b.is_ball() {
        return point::inside_hull(a, b, &difference.offset, gap);
    }
    let curved = difference.is_curved();
    if curved || matches!(a.core, Core::Hull(_)) || matches!(b.core, Core::Hull(_)) {
        let certainty = epa::least_depth(difference, simplex, gap);
        if curved || certainty == Certainty::Exact {
            gap.marked = certainty == Certainty::Unknown;
            return Some(());
        }
    }
    sat::least_depth(difference, far, gap)
}
