//! The signed distance between two pieces, with its direction and closest points.

use super::difference::Difference;
use super::expand::Certainty;
use super::gjk::{self, Ending, Search};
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

/// The gap between two pieces. It may be `None` if it is more than `reach`, and is otherwise the
/// same whatever `reach` is.
#[inline]
pub(super) fn gap(a: &Piece, b: &Piece, reach: i64) -> Option<Gap> {
    let cores = match closed_form(a, b) {
        Some(cores) => cores,
        None => {
            let difference = Difference::new(a, b);
            let far = (reach + difference.radius()).max(0) + 4 * difference.noise();
            searched(&difference, difference.guess(), far)?
        }
    };
    Some(cores.with_radii(a.radius, b.radius))
}

/// Whether two pieces touch, or come within rounding of it.
#[inline]
pub(super) fn touches(a: &Piece, b: &Piece) -> bool {
    let difference = Difference::new(a, b);
    let reach = difference.radius() + difference.noise();
    match closed_form(a, b) {
        Some(cores) => cores.distance <= reach,
        None => gjk::within(&difference, reach),
    }
}

/// The gap between two cores, where one is a point and the other is simple.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn closed_form(a: &Piece, b: &Piece) -> Option<Gap> {
    match (&a.core, &b.core) {
        (Core::Point, _) => point::gap_to_point(a.placement.origin, b),
        (_, Core::Point) => point::gap_to_point(b.placement.origin, a).map(Gap::flipped),
        _ => None,
    }
}

/// The gap between two cores, unless a plane shows that it is more than `far`.
pub(super) fn searched(difference: &Difference, guess: L3, far: i64) -> Option<Gap> {
    let found = gjk::search(difference, guess, 0, far);
    if found.ending == Ending::Far {
        return None;
    }
    let Some(normal) = Dir::from_long(found.simplex.direction) else {
        return Some(depth(difference, &found));
    };
    let (on_a, on_b) = found.simplex.witnesses();
    Some(Gap {
        distance: normal.measure(found.lowest),
        normal,
        on_a,
        on_b,
        marked: found.ending == Ending::Capped,
    })
}

/// The gap between two cores that overlap.
#[inline(never)]
fn depth(difference: &Difference, found: &Search) -> Gap {
    let cores = [&difference.a.core, &difference.b.core];
    let has_point = cores.iter().any(|core| matches!(core, Core::Point));
    let has_many_axes = cores.iter().any(|core| matches!(core, Core::Hull(_))) && !has_point;
    let curved = difference.is_curved();
    let (axis, marked) =
        match (curved || has_many_axes).then(|| expand::least_depth(difference, &found.simplex)) {
            Some((axis, certainty)) if curved || certainty == Certainty::Exact => {
                (axis, certainty == Certainty::Unknown)
            }
            _ => (axes::least_depth(difference), false),
        };
    // The closest points are those of the two cores once they are pulled just apart.
    let pull = exact::stretch(axis.normal.to_bits(), 4 * difference.noise() - axis.gap);
    let apart =
        gjk::search(&difference.pulled(pull), exact::widen(axis.normal.to_bits()), 0, i64::MAX);
    let (on_a, on_b) = apart.simplex.witnesses();
    Gap { distance: axis.gap, normal: axis.normal, on_a: exact::sub_long(on_a, pull), on_b, marked }
}
