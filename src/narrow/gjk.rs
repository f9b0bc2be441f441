//! The search of Gilbert, Johnson and Keerthi for a difference's nearest point to the origin.

use super::difference::Difference;
use super::simplex::Simplex;
use crate::math::exact::{self, L3, dot, mul_long};

/// Every round strictly shortens the distance, so polytopes end long before this.
const MAX_ROUNDS: u32 = 128;

/// Why the search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// A plane shows that the cores are farther apart than `far`.
    Far,
    /// The simplex is within `near` of the origin, or holds it.
    Near,
    /// The simplex has the nearest point.
    Nearest,
    /// The rounds ran out.
    Capped,
}

pub(super) struct Search {
    pub(super) ending: Ending,
    pub(super) simplex: Simplex,
    /// The difference's lowest fine point along the simplex's direction, unless the ending is `Near`.
    pub(super) lowest: L3,
}

/// Searches from the direction `guess` until the distance is known, or known to be at most `near`
/// or more than `far`. Both are fine lengths, not negative.
pub(super) fn search(difference: &Difference, guess: L3, near: i64, far: i64) -> Search {
    let (near, far) = (difference.to_units(near), difference.to_units(far) + 1);
    let tolerance = difference.tolerance();
    let direction = exact::fit(guess);
    let first = difference.lowest(direction);
    let mut found = Search { ending: Ending::Capped, simplex: Simplex::new(first), lowest: [0; 3] };
    if exceeds(dot(direction, first.point), far, exact::square(direction)) {
        found.ending = Ending::Far;
        return found;
    }
    for round in 1..=MAX_ROUNDS {
        let direction = exact::fit(found.simplex.direction);
        let scale = exact::square(direction);
        let height = dot(direction, found.simplex.first());
        if found.simplex.holds_origin() || (near > 0 && !exceeds(height, near, scale)) {
            found.ending = Ending::Near;
            break;
        }
        let vertex = difference.lowest(direction);
        found.lowest = exact::sub_long(vertex.on_a, vertex.on_b);
        let lowest = dot(direction, vertex.point);
        if exceeds(lowest, far, scale) {
            found.ending = Ending::Far;
            break;
        }
        // Fitting moved each component of the direction by at most a half. A gain above what that
        // could fake is a gain along the exact direction too, which `Simplex::add` relies on.
        let [x, y, z] = exact::widen(exact::sub(found.simplex.first(), vertex.point));
        let faked = (x.abs() + y.abs() + z.abs()) / 2 + 1;
        if height - lowest <= faked + (tolerance << 29) {
            found.ending = Ending::Nearest;
            break;
        }
        if round < MAX_ROUNDS {
            found.simplex.add(&vertex);
        }
    }
    found
}

/// Whether `height`, a product with a direction of squared length `scale`, is more than `length`.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn exceeds(height: i64, length: i64, scale: u64) -> bool {
    height > 0 && mul_long(height, height) > mul_long(length * length, scale as i64)
}

/// Whether the cores may be within `reach` of each other: false only if a plane shows that they are not.
#[inline]
pub(super) fn within(difference: &Difference, reach: i64) -> bool {
    search(difference, difference.guess(), reach, reach).ending != Ending::Far
}
