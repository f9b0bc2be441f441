//! Searches for a plane between two pieces, for a caller that has a good guess of its normal.

use super::gjk::Gjk;
use super::minkowski::MinkowskiDifference;
use super::simplex::Simplex;
use super::{Piece, point};
use crate::Dir;
use crate::math::Fine;
use crate::math::exact::{self, I3};

/// Any plane is a valid answer, so the search may stop at any round.
const MOST_ROUNDS: u32 = 32;

/// Whether two pieces are at most a fine length apart, or within rounding of that. `guess` runs
/// from `b` toward `a`, and is not zero.
pub(crate) fn are_within(a: &Piece, b: &Piece, gap: i64, guess: I3) -> bool {
    let difference = MinkowskiDifference::new(a, b);
    let reach = difference.radius() + difference.rounding_error() + gap;
    if point::has_closed_form(a, b) {
        return point::is_near(a, b, reach);
    }
    Gjk::toward(exact::fit(exact::widen(guess))).run(&difference, reach, reach, None).is_some()
}

/// A direction from `b` toward `a` along which they are more than `least` apart, and that gap.
///
/// The search ends at the first gap that `is_enough`, or that has 3/4 of the room above `least`
/// that any has. `None` if it finds none.
pub(crate) fn parting(
    a: &Piece,
    b: &Piece,
    least: i64,
    mut normal: Dir,
    is_enough: &mut dyn FnMut(Dir, i64) -> bool,
) -> Option<(Dir, i64)> {
    let difference = MinkowskiDifference::new(a, b);
    let (mut simplex, mut support) = (Simplex::BLANK, [Fine::ZERO; 2]);
    for round in 0..MOST_ROUNDS {
        let direction = normal.to_bits();
        let point = difference.support_against(direction, &mut support);
        let gap = normal.measure(support[0] - support[1]) - difference.radius();
        let found = (gap > least).then_some((normal, gap));
        if found.is_some() && is_enough(normal, gap) {
            return found;
        }
        if round == 0 {
            simplex.restart(point);
        } else {
            let height = exact::dot(direction, *simplex.first()) >> exact::UNIT_BITS;
            let most = difference.fine(height) - difference.radius();
            if most <= least
                || 4 * (most - gap) <= most - least
                || !difference.gains(&direction, simplex.first(), &point)
            {
                return found;
            }
            simplex.add(point);
        }
        normal = Dir::from_long(simplex.direction)?;
    }
    None
}
