//! The search of Gilbert, Johnson and Keerthi for a difference's nearest point to the origin.

use super::difference::Difference;
use super::simplex::{Origins, Simplex};
use crate::math::exact::{self, I3, L3, dot, mul_long};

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

/// Where a search keeps the origins of its points, if it needs them.
#[derive(Default)]
pub(super) struct Trail {
    /// By the slots of the simplex's vertices.
    pub(super) vertices: [Origins; 4],
    /// Of the lowest point along the simplex's direction, unless the ending is `Near`.
    pub(super) lowest: Origins,
}

/// Searches from the direction `guess` until the distance is known or known to be at most `near`.
/// `None` if a plane shows that it is more than `far`. Both are fine lengths, not negative.
#[inline(never)]
pub(super) fn search(
    difference: &Difference,
    guess: L3,
    [near, far]: [i64; 2],
    simplex: &mut Simplex,
    mut trail: Option<&mut Trail>,
) -> Option<Ending> {
    let (near, far) = (difference.units(near), difference.units(far) + 1);
    let (mut direction, mut origins) = (exact::fit(guess), Origins::default());
    for round in 0..=MAX_ROUNDS {
        let point = difference.lowest(direction, &mut origins);
        if exceeds(direction, point, far) {
            return None;
        }
        let slot = if round == 0 {
            *simplex = Simplex::new(point);
            0
        } else if round < MAX_ROUNDS && difference.gains(direction, simplex.first(), point) {
            simplex.add(point)
        } else {
            if let Some(trail) = trail {
                trail.lowest = origins;
            }
            return Some(if round < MAX_ROUNDS { Ending::Nearest } else { Ending::Capped });
        };
        if let Some(trail) = &mut trail {
            trail.vertices[slot % 4] = origins;
        }
        direction = exact::fit(simplex.direction);
        if simplex.holds_origin() || (near > 0 && !exceeds(direction, simplex.first(), near)) {
            break;
        }
    }
    Some(Ending::Near)
}

/// Whether `point` lies more than `length` along a fitted direction.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn exceeds(direction: I3, point: I3, length: i64) -> bool {
    let height = dot(direction, point);
    height > 0
        && mul_long(height, height) > mul_long(length * length, exact::square(direction) as i64)
}

/// Whether the cores may be within `reach` of each other: false only if a plane shows that they are not.
#[inline]
pub(super) fn within(difference: &Difference, reach: i64) -> bool {
    search(difference, difference.guess(), [reach; 2], &mut Simplex::new([0; 3]), None).is_some()
}
