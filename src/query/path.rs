//! The part of a segment that lies in the world.

use crate::math::exact::{self, I3, L3, STEP};
use crate::math::time::Time;
use crate::math::{WORLD_RADIUS, root};
use crate::spatial::Reach;
use crate::{Real, Unit, Vec3};

/// A segment between two lattice points, and where it lies on the one that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Path {
    pub(super) from: Vec3,
    pub(super) to: Vec3,
    /// The fine length from `from` to `to`.
    pub(super) length: i64,
    /// The fine length that was cut off before `from`.
    lead: i64,
    /// The shares of the whole that lie before `from`, and between `from` and `to`.
    start: Time,
    pub(super) share: Time,
}

impl Path {
    /// Both ends are in the world.
    #[inline]
    pub(super) fn whole(from: Vec3, to: Vec3) -> Self {
        Self {
            from,
            to,
            length: root::fine_length(to.steps_from(from)),
            lead: 0,
            start: Time::START,
            share: Time::END,
        }
    }

    /// The part between two times of the segment from `from` by `span`, which is in the world.
    pub(super) fn part(from: L3, span: L3, [start, end]: [Time; 2]) -> Self {
        let point = |time: Time| {
            let mut point = [0; 3];
            for ((point, from), span) in point.iter_mut().zip(&from).zip(&span) {
                *point = exact::saturate(from + time.length(*span));
            }
            Vec3::from_bits(point)
        };
        let lead = start.length(root::long_length(span.map(|steps| steps * STEP)));
        Self { lead, start, share: Time(end.0 - start.0), ..Self::whole(point(start), point(end)) }
    }

    /// A part of the segment that holds all of it that is in the world, if any is. Either order of
    /// the ends gives the same two points. Components are below 2^32.
    #[cold]
    pub(super) fn clipped(from: L3, to: L3) -> Option<Self> {
        // Eighths of the coordinates keep degree four within `i128`. The ball is wider than the
        // world by more than that loses, and still leaves every difference below 2^31.
        const RADIUS: i64 = (WORLD_RADIUS.to_bits() as i64 + 256) >> 3;
        let (first, second) = if from < to { (from, to) } else { (to, from) };
        let coarse = |point: L3| point.map(|steps| (steps >> 3) as i32);
        let (origin, span) = (coarse(first), exact::sub(coarse(second), coarse(first)));
        let (length, moment) = (exact::dot(span, span), exact::cross(origin, span));
        let half_chord = exact::mul_long(RADIUS * RADIUS, length) - exact::dot_long(moment, moment);
        let (middle, half_chord) =
            (-exact::dot(origin, span), root::wide_root(half_chord.try_into().ok()?));
        let is_inside = |point: L3| exact::square(coarse(point)) <= (RADIUS * RADIUS) as u64;
        if !(is_inside(first) || is_inside(second) || (1..length).contains(&middle)) {
            return None;
        }
        let time = |part: i64| Time::of(part.into(), length.into());
        let start = if is_inside(first) { Time::START } else { time(middle - half_chord) };
        let end = if is_inside(second) { Time::END } else { time(middle + half_chord).max(start) };
        let span = exact::sub_long(second, first);
        let forward = Self::part(first, span, [start, end]);
        let backward = Self::part(second, exact::neg_long(span), [end.rest(), start.rest()]);
        Some(if from == first {
            forward
        } else {
            Self { from: forward.to, to: forward.from, length: forward.length, ..backward }
        })
    }

    pub(super) fn span(&self) -> I3 {
        self.to.steps_from(self.from)
    }

    /// From the start that was asked for.
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn distance(&self, time: Time) -> Real {
        Real::from_fine(self.lead + time.length(self.length))
    }

    /// Of the segment that was asked for.
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn fraction(&self, time: Time) -> Unit {
        if self.share == Time::END { time } else { Time(self.start.0 + time.length(self.share.0)) }
            .to_unit()
    }

    /// A reach that holds every time whose distance is at most `distance`.
    #[inline]
    pub(super) fn reach_at(&self, distance: Real) -> Reach {
        let within = (distance.fine() - self.lead + STEP).max(0);
        if within >= self.length || distance == Real::MAX {
            return Reach::ALL;
        }
        Reach::from_bits(exact::rough_share(within as u128, self.length as u128) as u32 + 4)
    }

    /// The same for the distance of a known time, with no division: it is 2 to 4 steps past that.
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn reach_past(&self, time: Time, distance: Real) -> Reach {
        let slack = ((2 * STEP) << 31) >> (63 - (self.length | 1).leading_zeros());
        let bits = ((time.0 >> (Time::BITS - 31)) + slack + 1).min(Reach::ALL.0.into());
        if distance == Real::MAX { Reach::ALL } else { Reach(bits as u32) }
    }
}
