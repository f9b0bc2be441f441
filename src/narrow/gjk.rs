//! The search of Gilbert, Johnson and Keerthi for a difference's nearest point to the origin.

use super::minkowski::MinkowskiDifference;
use super::simplex::{Simplex, WitnessPair};
use crate::math::Fine;
use crate::math::exact::{self, I3, dot, mul_long};
use crate::small::{HAS_NARROW_WORDS, IS_COMPACT};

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

/// The origins of a simplex's vertices, by their slots.
pub(super) type Witnesses = [WitnessPair; 4];

/// What a search leaves behind.
pub(super) struct Gjk {
    pub(super) simplex: Simplex,
    /// The origins of the lowest point along the simplex's direction, unless the ending is `Near`.
    pub(super) support: WitnessPair,
    /// The fitted direction to look in next.
    pub(super) direction: I3,
}

impl Gjk {
    /// One that starts from a fitted direction.
    #[inline(always)]
    pub(super) fn toward(direction: I3) -> Self {
        Self { simplex: Simplex::BLANK, support: [Fine::ZERO; 2], direction }
    }

    /// Searches until the distance is known or known to be at most `near`. `None` if a plane shows
    /// that it is more than `far`. Both are fine lengths, not negative.
    #[inline(never)]
    pub(super) fn run(
        &mut self,
        difference: &MinkowskiDifference,
        near: i64,
        far: i64,
        mut witnesses: Option<&mut Witnesses>,
    ) -> Option<Ending> {
        let (near, far) = (difference.units(near) as u32, difference.units(far) as u32 + 1);
        for round in 0..=MAX_ROUNDS {
            let point = difference.support_against(self.direction, &mut self.support);
            if exceeds(&self.direction, &point, far) {
                return None;
            }
            let slot = if round == 0 {
                self.simplex.restart(point);
                0
            } else if round == MAX_ROUNDS {
                return Some(Ending::Capped);
            } else if difference.gains(&self.direction, self.simplex.first(), &point) {
                self.simplex.add(point)
            } else {
                return Some(Ending::Nearest);
            };
            if let Some(witnesses) = &mut witnesses {
                witnesses[slot % 4] = self.support;
            }
            if self.turn_and_is_near(near) {
                break;
            }
        }
        Some(Ending::Near)
    }

    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    fn turn_and_is_near(&mut self, near: u32) -> bool {
        self.direction = exact::fit(self.simplex.direction);
        self.simplex.holds_origin()
            || (near > 0 && !exceeds(&self.direction, self.simplex.first(), near))
    }
}

/// Whether `point` lies more than `length` along a fitted direction. The length is at most 2^31.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn exceeds(direction: &I3, point: &I3, length: u32) -> bool {
    let height = dot(*direction, *point);
    // The direction is no shorter than any of its components, which settles a far limit in 32 bits.
    let least = if HAS_NARROW_WORDS && !IS_COMPACT {
        let [x, y, z] = direction.map(i32::unsigned_abs);
        (u64::from(x.max(y).max(z)) * u64::from(length)) as i64
    } else {
        0
    };
    height > least
        && mul_long(height, height)
            > mul_long(i64::from(length).pow(2), exact::square(*direction) as i64)
}

/// Whether the cores may be within `reach` of each other: false only if a plane shows that they are not.
#[inline(always)]
pub(super) fn within(difference: &MinkowskiDifference, reach: i64) -> bool {
    Gjk::toward(difference.guess()).run(difference, reach, reach, None).is_some()
}
