//! The signed distance between two pieces, with its direction and closest points.

use super::difference::Difference;
use super::expand::Certainty;
use super::gjk::{self, Ending, Trail};
use super::simplex::Simplex;
use super::{Piece, axes, expand, point};
use crate::Dir;
use crate::convex::Core;
use crate::math::exact::{self, L3};

/// How two pieces lie to each other.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// The separation along `normal`. It is minus the depth when they overlap.
    pub(crate) distance: i64,
    /// From `b` toward `a`.
    pub(crate) normal: Dir,
    pub(crate) on_a: L3,
    pub(crate) on_b: L3,
    /// A search reached its cap, so the true distance may be larger.
    pub(crate) marked: bool,
}

impl Gap {
    /// One whose points are not known yet.
    fn along(normal: Dir, distance: i64, marked: bool) -> Self {
        Self { distance, normal, on_a: [0; 3], on_b: [0; 3], marked }
    }

    /// The same with `a` and `b` exchanged.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn flipped(self) -> Self {
        Self { normal: -self.normal, on_a: self.on_b, on_b: self.on_a, ..self }
    }

    /// From the gap between two cores to that between their pieces.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn with_radii(mut self, a: i64, b: i64) -> Self {
        self.distance -= a + b;
        if a != 0 {
            self.on_a = exact::sub_long(self.on_a, exact::stretch(self.normal.to_bits(), a));
        }
        if b != 0 {
            self.on_b = exact::add_long(self.on_b, exact::stretch(self.normal.to_bits(), b));
        }
        self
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

/// The gap between two pieces. A search starts from `guess` if there is one.
#[inline]
pub(super) fn gap(a: &Piece, b: &Piece, wanted: Wanted, guess: Option<Dir>) -> Option<Gap> {
    let wanted = Wanted { reach: wanted.reach + a.radius + b.radius, ..wanted };
    let cores = match point::closed_form(a, b) {
        Some((point, other, is_flipped)) => {
            let gap = point::gap_to_point(point, other, wanted.reach)?;
            if is_flipped { gap.flipped() } else { gap }
        }
        None => searched(&Difference::new(a, b), wanted, guess)?,
    };
    Some(cores.with_radii(a.radius, b.radius))
}

/// Whether two pieces touch, or come within rounding of it.
#[inline]
pub(super) fn touches(a: &Piece, b: &Piece) -> bool {
    let difference = Difference::new(a, b);
    let reach = difference.radius() + difference.noise();
    match point::closed_form(a, b) {
        Some((point, other, _)) => point::is_near(point, other, reach),
        None => gjk::within(&difference, reach),
    }
}

/// The gap between two cores.
#[inline(never)]
fn searched(difference: &Difference, wanted: Wanted, guess: Option<Dir>) -> Option<Gap> {
    let far = wanted.reach + 4 * difference.noise();
    let guess = guess.map_or(difference.guess(), |guess| exact::widen(guess.to_bits()));
    let (mut simplex, mut trail) = (Simplex::new([0; 3]), Trail::default());
    let ending = gjk::search(difference, guess, [0, far.max(0)], &mut simplex, Some(&mut trail))?;
    let (mut gap, pull) = match Dir::from_long(simplex.direction) {
        Some(normal) => {
            let distance = normal.measure(exact::sub_long(trail.lowest[0], trail.lowest[1]));
            (Gap::along(normal, distance, ending == Ending::Capped), None)
        }
        None => {
            let (a, b) = (difference.a, difference.b);
            if let Some(gap) =
                point::inside_hull(a, b).or_else(|| point::inside_hull(b, a).map(Gap::flipped))
            {
                return Some(gap);
            }
            let gap = depth(difference, &simplex, far)?;
            (gap, Some(exact::stretch(gap.normal.to_bits(), 4 * difference.noise() - gap.distance)))
        }
    };
    if gap.distance > far {
        return None;
    }
    if wanted.points {
        // The closest points of cores that overlap are those that they have once pulled just apart.
        if let Some(pull) = pull {
            gjk::search(
                &difference.pulled(pull),
                exact::widen(gap.normal.to_bits()),
                [0, i64::MAX],
                &mut simplex,
                Some(&mut trail),
            )?;
        }
        let [on_a, on_b] = simplex.witnesses(&trail.vertices);
        (gap.on_a, gap.on_b) = (exact::sub_long(on_a, pull.unwrap_or_default()), on_b);
    }
    Some(gap)
}

/// The gap without its points between two cores that overlap. It may be `None` if it is more than `far`.
#[inline(never)]
fn depth(difference: &Difference, simplex: &Simplex, far: i64) -> Option<Gap> {
    let (a, b) = (difference.a, difference.b);
    let has_many_axes = [a, b].iter().any(|piece| matches!(piece.core, Core::Hull(_)))
        && !a.is_ball()
        && !b.is_ball();
    let curved = difference.is_curved();
    let (axis, marked) =
        match (curved || has_many_axes).then(|| expand::least_depth(difference, simplex)) {
            Some((axis, certainty)) if curved || certainty == Certainty::Exact => {
                (axis, certainty == Certainty::Unknown)
            }
            _ => (axes::least_depth(difference, far)?, false),
        };
    Some(Gap::along(axis.normal, axis.gap, marked))
}
