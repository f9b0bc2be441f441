//! The signed distance between two pieces, with its direction and closest points.
//!
//! A gap is filled in where it lies, since each copy of one costs firmware stack and flash.

use super::difference::Difference;
use super::expand::Certainty;
use super::gjk::{self, Ending, Search, Trail};
use super::simplex::Simplex;
use super::triangle::{self, Finding};
use super::{Piece, axes, expand, point};
use crate::Dir;
use crate::convex::Core;
use crate::math::exact::{self, I3, L3};
use crate::stack::in_own_frame;

/// How two pieces lie to each other.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// The separation along `normal`. It is minus the depth when they overlap.
    pub(crate) distance: i64,
    /// From `b` toward `a`.
    pub(crate) normal: Dir,
    pub(crate) on_a: L3,
    pub(crate) on_b: L3,
    /// Whether those two are known. They are if they were wanted.
    pub(super) has_points: bool,
    /// `b` is a triangle, and the normal is known to be its own.
    pub(super) is_on_face: bool,
    /// A search reached its cap, so the true distance may be larger.
    pub(crate) marked: bool,
}

impl Gap {
    pub(crate) const BLANK: Self = Self {
        distance: 0,
        normal: Dir::Y,
        on_a: [0; 3],
        on_b: [0; 3],
        has_points: false,
        is_on_face: false,
        marked: false,
    };

    /// Sets all but the points, which are then not known.
    #[inline(always)]
    pub(super) fn set(&mut self, normal: Dir, distance: i64) {
        (self.normal, self.distance) = (normal, distance);
        (self.has_points, self.is_on_face, self.marked) = (false, false, false);
    }

    /// From the gap between two cores to that between their pieces.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn add_radii(&mut self, a: i64, b: i64) {
        self.distance -= a + b;
        if a != 0 && self.has_points {
            self.on_a = exact::sub_long(self.on_a, exact::stretch(self.normal.to_bits(), a));
        }
        if b != 0 && self.has_points {
            self.on_b = exact::add_long(self.on_b, exact::stretch(self.normal.to_bits(), b));
        }
    }
}

/// What a caller needs of a gap.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// A gap of more than this may be left out. Any other is the same whatever this is.
    pub(crate) reach: i64,
    /// Whether the closest points are needed even where they take a second search.
    pub(crate) points: bool,
}

impl Wanted {
    pub(crate) const ALL: Self = Self { reach: i64::MAX / 2, points: true };
}

/// Finds the gap between two pieces.
#[inline(always)]
pub(super) fn between(a: &Piece, b: &Piece, wanted: Wanted, gap: &mut Gap) -> Option<()> {
    let reach = wanted.reach + a.radius + b.radius;
    if point::has_closed_form(a, b) {
        point::closed_form(a, b, &[0; 3], reach, gap)?;
    } else {
        searched(&Difference::new(a, b), reach, wanted.points, None, gap)?;
    }
    gap.add_radii(a.radius, b.radius);
    Some(())
}

/// Finds the gap between the pieces of a difference, however large. A search starts from `guess`
/// if there is one.
#[inline(always)]
pub(super) fn across(
    difference: &Difference,
    points: bool,
    guess: Option<&Dir>,
    gap: &mut Gap,
) -> Option<()> {
    let Difference { a, b, offset, .. } = difference;
    if point::has_closed_form(a, b) {
        point::closed_form(a, b, offset, Wanted::ALL.reach, gap)?;
    } else {
        searched(difference, Wanted::ALL.reach, points, guess, gap)?;
    }
    gap.add_radii(a.radius, b.radius);
    Some(())
}

/// Whether two pieces touch, or come within rounding of it.
#[inline]
pub(super) fn touches(a: &Piece, b: &Piece) -> bool {
    let difference = Difference::new(a, b);
    let reach = difference.radius() + difference.noise();
    if point::has_closed_form(a, b) {
        point::is_near(a, b, reach)
    } else {
        in_own_frame(|| gjk::within(&difference, reach))
    }
}

/// Finds the gap between two cores. It may be `None` if that is more than `reach`.
#[inline(never)]
fn searched(
    difference: &Difference,
    reach: i64,
    points: bool,
    guess: Option<&Dir>,
    gap: &mut Gap,
) -> Option<()> {
    let far = reach + 4 * difference.noise();
    let mut search = Search::toward([0; 3]);
    let is_known = in_own_frame(|| {
        search.direction = match triangle::closed_form(difference, far, gap)? {
            Finding::Gap => return Some(true),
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

#[inline]
fn fitted(direction: &Dir) -> I3 {
    exact::fit(exact::widen(direction.to_bits()))
}

/// Finds the gap without its points if the cores are apart, and tells whether they are.
#[inline(always)]
fn apart(
    difference: &Difference,
    far: i64,
    search: &mut Search,
    trail: Option<&mut Trail>,
    gap: &mut Gap,
) -> Option<bool> {
    let ending = search.run(difference, 0, far.max(0), trail)?;
    Some(read_gap(search, ending, gap))
}

#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn read_gap(search: &Search, ending: Ending, gap: &mut Gap) -> bool {
    let Some(normal) = Dir::from_long(search.simplex.direction) else { return false };
    gap.set(normal, normal.measure(exact::sub_long(search.lowest[0], search.lowest[1])));
    gap.marked = ending == Ending::Capped;
    true
}

#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn apart_with_points(
    difference: &Difference,
    far: i64,
    search: &mut Search,
    gap: &mut Gap,
) -> Option<bool> {
    let mut trail = Trail::default();
    let is_apart = apart(difference, far, search, Some(&mut trail), gap)?;
    if is_apart && gap.distance <= far {
        ([gap.on_a, gap.on_b], gap.has_points) = (search.simplex.witnesses(&trail), true);
    }
    Some(is_apart)
}

/// The closest points of cores that overlap are those that they have once pulled just apart.
#[inline(never)]
fn points_of_overlap(difference: &Difference, gap: &mut Gap) -> Option<()> {
    let pull = exact::stretch(gap.normal.to_bits(), 4 * difference.noise() - gap.distance);
    let (mut pulled, mut trail) = (*difference, Trail::default());
    pulled.pull(&pull);
    let search = &mut Search::toward(fitted(&gap.normal));
    search.run(&pulled, 0, i64::MAX, Some(&mut trail))?;
    let [on_a, on_b] = search.simplex.witnesses(&trail);
    (gap.on_a, gap.on_b, gap.has_points) = (exact::sub_long(on_a, pull), on_b, true);
    Some(())
}

/// Finds the gap between two cores that overlap. It may be `None` if that is more than `far`.
#[inline(never)]
fn depth(difference: &Difference, simplex: &Simplex, far: i64, gap: &mut Gap) -> Option<()> {
    let (a, b) = (difference.a, difference.b);
    if a.is_ball() || b.is_ball() {
        return point::inside_hull(a, b, &difference.offset, gap);
    }
    let curved = difference.is_curved();
    if curved || matches!(a.core, Core::Hull(_)) || matches!(b.core, Core::Hull(_)) {
        let certainty = expand::least_depth(difference, simplex, gap);
        if curved || certainty == Certainty::Exact {
            gap.marked = certainty == Certainty::Unknown;
            return Some(());
        }
    }
    axes::least_depth(difference, far, gap)
}
