//! The search of Gilbert, Johnson and Keerthi for a difference's nearest point to the origin.

use super::difference::Difference;
use super::simplex::Simplex;
use crate::math::exact::{self, L3, dot, mul_long};

/// Every round strictly shortens the distance, so polytopes end long before this.
const MAX_ROUNDS: u32 = 128;

/// Why the search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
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

/// Searches from the direction `guess` until the distance is known or known to be at most `near`,
/// and gives the outcome to `finish`. `None` if a plane shows that it is more than `far`. Both are
/// fine lengths, not negative.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn search<T>(
    difference: &Difference,
    guess: L3,
    [near, far]: [i64; 2],
    finish: impl FnOnce(&Search) -> T,
) -> Option<T> {
    let (near, far) = (difference.units(near), difference.units(far) + 1);
    let direction = exact::fit(guess);
    let first = difference.lowest(direction);
    if exceeds(dot(direction, first.point), far, exact::square(direction)) {
        return None;
    }
    let mut found = Search { ending: Ending::Capped, simplex: Simplex::new(first), lowest: [0; 3] };
    found.descend(difference, near, far).then(|| finish(&found))
}

impl Search {
    /// False if the distance is more than `far`.
    #[inline(never)]
    fn descend(&mut self, difference: &Difference, near: i64, far: i64) -> bool {
        for round in 1..=MAX_ROUNDS {
            let direction = exact::fit(self.simplex.direction);
            let (scale, first) = (exact::square(direction), self.simplex.first());
            if self.simplex.holds_origin()
                || (near > 0 && !exceeds(dot(direction, first), near, scale))
            {
                self.ending = Ending::Near;
                break;
            }
            let vertex = difference.lowest(direction);
            self.lowest = exact::sub_long(vertex.on_a, vertex.on_b);
            if exceeds(dot(direction, vertex.point), far, scale) {
                return false;
            }
            if !difference.gains(direction, first, vertex.point) {
                self.ending = Ending::Nearest;
                break;
            }
            if round < MAX_ROUNDS {
                self.simplex.add(&vertex);
            }
        }
        true
    }
}

/// Whether `height`, a product with a direction of squared length `scale`, is more than `length`.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn exceeds(height: i64, length: i64, scale: u64) -> bool {
    height > 0 && mul_long(height, height) > mul_long(length * length, scale as i64)
}

/// Whether the cores may be within `reach` of each other: false only if a plane shows that they are not.
#[inline(never)]
pub(super) fn within(difference: &Difference, reach: i64) -> bool {
    search(difference, difference.guess(), [reach; 2], |_| ()).is_some()
}
