//! One step of a motion check: judging the pairs that are close, and bounding the rest.
//!
//! A pair is judged only at the ticks of a motion, by its gap there and nothing else. Bounds only
//! pass over ticks at which it is sure to be clear, so they never reach an answer.

use super::approach::{Approach, TICK_TRAVEL, Timing};
use super::ball_block::LANES;
use super::checker::Part;
use super::extent::Envelope;
use super::model::value;
use super::pace::END;
use super::posed::{Posed, TIGHT_ERROR};
use super::stance::{Other, OtherShapes, RigidPart, Stance};
use crate::math::exact::{self, FINE};
use crate::narrow::{self, Obstacle, Tolerance};
use crate::{Dir, MAX_ERROR, Real, Vec3, Wide};

/// Gaps above the margin, in steps, for a pair whose measured gap can be wrong by some error.
#[derive(Clone, Copy)]
struct Thresholds {
    error: i32,
}

impl Thresholds {
    const BETWEEN_TICKS: i32 = TICK_TRAVEL as i32 / 2;

    /// A pair that is never this close at a tick does not collide in any state between them.
    fn blocked(self) -> i32 {
        2 * self.error + Self::BETWEEN_TICKS
    }

    /// A pair that is not this close at a tick is not blocked, by any other motion on the same path,
    /// before its next. So what is reported free ends here at the latest.
    fn doubtful(self) -> i32 {
        self.blocked() + 2 * self.error + TICK_TRAVEL as i32
    }

    /// What is reported free ends here for a pair that closes, which leaves it room to go back.
    fn near(self) -> i32 {
        self.doubtful() + 2
    }
}

/// What a step has found: the least pair of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Sightings {
    pub blocked: Option<(Part, Part)>,
    pub near: Option<(Part, Part)>,
}

fn keep_least(least: &mut Option<(Part, Part)>, parts: (Part, Part)) {
    *least = Some(least.map_or(parts, |least| least.min(parts)));
}

/// A motion at one tick.
pub(super) struct Lookout<'a> {
    pub stance: Stance<'a>,
    pub timing: &'a Timing,
    pub ends: [&'a [Wide]; 2],
    pub time: u64,
    /// Whether no pair has been near yet.
    pub wants_near: bool,
    pub sightings: &'a mut Sightings,
}

impl Lookout<'_> {
    /// How long a member is sure to be clear of the earlier ones. `None` if it has no such pair.
    pub fn among_parts(&mut self, index: usize) -> Option<u64> {
        let (stance, mut span) = (self.stance, None);
        stance.each_partner(index, &mut |a, other| {
            span = Some(self.look(a, other, span.unwrap_or(self.timing.longest_span(self.time))));
        });
        span
    }

    /// How long each of the 16 members from `first` whose lease is open is sure to be clear of obstacles.
    pub fn among_obstacles(&mut self, first: usize) -> [Option<u64>; LANES] {
        let (stance, mut spans) = (self.stance, [None; LANES]);
        let band = self.band(self.thresholds(false)) + i64::from(stance.checker.margin.to_bits());
        let block = stance.block(first, |lane, member| {
            member.frame.pace.leases[1].is_open().then(|| {
                // Looking far ahead would take in the whole scene, for little gain.
                let approach = Approach::new(&stance, self.timing, member, None);
                let ahead = (2 * i64::from(member.extent().radius)).max(approach.speed / 8) + 64;
                let span =
                    approach.span(ahead, approach.speed, self.timing.longest_span(self.time));
                spans[lane % LANES] = Some(span);
                ahead.min(approach.loss(approach.speed, span)) + band
            })
        });
        if let Some(block) = &block {
            // Obstacles come in any order, so none is bounded by what another has found.
            let horizons = spans.map(Option::unwrap_or_default);
            stance.all_near_block(first, block, &mut |lane, a, other| {
                if let Some(span) = &mut spans[lane % LANES] {
                    *span = self.look(a, other, horizons[lane % LANES]).min(*span);
                }
                true
            });
        }
        spans
    }

    fn thresholds(&self, is_tight: bool) -> Thresholds {
        // Two steps are for the rounding of the two positions.
        let error = if is_tight { TIGHT_ERROR } else { MAX_ERROR }.to_bits() + 2;
        Thresholds { error: error + self.timing.drift }
    }

    fn is_tight(&self, a: &RigidPart<'_>, other: &Other<'_>) -> bool {
        let reach = match (&other.shapes, &other.envelope) {
            (OtherShapes::Robot(b), _) => b.extent().reach,
            (_, Envelope::HalfSpace(point, _)) => {
                (*point - self.stance.checker.base.position).reach()
            }
            (OtherShapes::Obstacle(posed), _) => {
                if posed.placed.shape().is_within(Tolerance::TIGHT_REACH) { 0 } else { u32::MAX }
            }
        };
        reach.max(a.extent().reach) <= Tolerance::TIGHT_REACH
    }

    /// The steps above the margin beyond which a bound shows that a judgement would find nothing.
    fn band(&self, thresholds: Thresholds) -> i64 {
        let sought = if self.wants_near { thresholds.near() } else { thresholds.blocked() };
        (sought + 2 * thresholds.error).into()
    }

    /// How long a pair is sure to be clear, up to the `longest` span. It is judged if it may not be now.
    fn look(&mut self, a: &RigidPart<'_>, other: &Other<'_>, longest: u64) -> u64 {
        let stance = self.stance;
        let approach = &Approach::new(&stance, self.timing, a, other.member());
        let thresholds = self.thresholds(self.is_tight(a, other));
        if approach.is_still() {
            return self.look_at_still(a, other, thresholds).min(longest);
        }
        let (phase, mask) = self.timing.own_ticks(self.time, approach);
        if phase > 0 && phase + longest <= mask {
            return longest;
        }
        let allowance = stance.checker.margin + stance.paddings(a, other);
        let least = self.band(thresholds) + i64::from(allowance.to_bits());
        let span = self.clear_for(a, other, approach, least, longest);
        if span.is_none() && phase == 0 {
            self.judge(a, other, thresholds);
        }
        (((phase + span.unwrap_or(0)) | mask) - phase).min(longest)
    }

    /// How long a pair is sure to stay more than `least` steps apart, up to the `longest` span.
    /// `None` if it may not be now.
    fn clear_for(
        &self,
        a: &RigidPart<'_>,
        other: &Other<'_>,
        approach: &Approach<'_>,
        least: i64,
        longest: u64,
    ) -> Option<u64> {
        let bounds = a.bounds();
        let normal = Dir::from_lattice(other.envelope.toward(bounds.center)).unwrap_or(Dir::Z);
        let room = other.envelope.gap_along(normal, &bounds) - least;
        let by_boxes = (room > 0).then(|| approach.span(room, approach.rate(normal), longest));
        // Where boxes are far apart for their size, or last a while, the shapes in them would add little.
        if room > i64::from(a.extent().radius / 2)
            || by_boxes >= Some(longest.min(self.timing.stride / 2))
        {
            return by_boxes;
        }
        let reach =
            Real::from_bits(exact::saturate(least + approach.loss(approach.speed, longest)));
        let mut span = Some(longest);
        self.stance.all_shape_pairs(a, other, reach, &mut |own, theirs| {
            span = span.and_then(|span| {
                span_of_shapes(
                    [own, theirs],
                    approach,
                    normal,
                    least,
                    [span.min(self.timing.stride), span],
                )
            });
            span.is_some()
        });
        span.max(by_boxes)
    }

    /// A pair that does not move is judged as in a state. Rounding can make the two ends differ, so
    /// both count.
    fn look_at_still(
        &mut self,
        a: &RigidPart<'_>,
        other: &Other<'_>,
        thresholds: Thresholds,
    ) -> u64 {
        let (stance, margin) = (self.stance, self.stance.checker.margin);
        let doubt = Real::from_bits(4 * thresholds.error);
        if stance.checker.leaving.is_some() || !stance.is_within(a, other, margin + doubt) {
            return u64::MAX;
        }
        if (self.time == 0 || self.time == END) && stance.is_within(a, other, margin) {
            keep_least(&mut self.sightings.blocked, (a.part, other.part));
        }
        self.timing.span_left(self.time).saturating_sub(1)
    }

    #[inline(never)]
    fn judge(&mut self, a: &RigidPart<'_>, other: &Other<'_>, thresholds: Thresholds) {
        let (stance, parts) = (self.stance, (a.part, other.part));
        let gap = |steps: i32| stance.checker.margin + Real::from_bits(steps);
        let is_within = |steps: i32| stance.is_within(a, other, gap(steps));
        let is_leaving = stance.checker.leaving.is_some();
        let is_blocking = is_within(thresholds.blocked());
        if is_blocking && !is_leaving {
            return keep_least(&mut self.sightings.blocked, parts);
        }
        if !(is_blocking || (self.wants_near && is_within(thresholds.near()))) {
            return;
        }
        let closing = self.closing(a, other, gap(thresholds.near() + thresholds.error));
        let creep = self.timing.creep;
        if is_blocking && closing > creep {
            keep_least(&mut self.sightings.blocked, parts);
        } else if closing + closing > creep || (!is_leaving && is_within(thresholds.doubtful())) {
            keep_least(&mut self.sightings.near, parts);
        }
    }

    /// What a pair within `reach` would lose of its gap over the whole motion, at its present rate.
    fn closing(&self, a: &RigidPart<'_>, other: &Other<'_>, reach: Real) -> Wide {
        let (stance, [from, to]) = (self.stance, self.ends);
        let links = [a.link, other.member().map_or(0, |b| b.link)];
        let closing_at = |point: Vec3, normal: Dir| {
            let mut closing = Wide::ZERO;
            stance.each_slope(links, point, normal, &mut |joint, slope| {
                closing += slope * (value(joint, from) - value(joint, to));
            });
            closing
        };
        let Some(closest) = stance.measure(a, other, reach) else { return Wide::ZERO };
        let mut closing = closing_at(closest.points.0, closest.normal);
        // While the deepest piece comes out, another could go in, and through.
        if let Some(each_manifold) = stance.checker.leaving
            && closest.distance + stance.paddings(a, other) <= MAX_ERROR
        {
            stance.all_shape_pairs(a, other, MAX_ERROR, &mut |own, theirs| {
                each_manifold(&theirs.placed, &own.placed, MAX_ERROR, &mut |manifold| {
                    if let Some(deepest) = manifold.points().iter().min_by_key(|it| it.distance) {
                        closing = closing.max(closing_at(deepest.point, manifold.normal));
                    }
                });
                true
            });
        }
        closing
    }
}

/// How long two shapes are sure to stay more than `least` steps apart, up to the `longest` span.
/// The search ends at a span that is `enough`. `None` if they may not be apart now.
fn span_of_shapes(
    [own, theirs]: [&Posed<'_>; 2],
    approach: &Approach<'_>,
    guess: Dir,
    least: i64,
    [enough, longest]: [u64; 2],
) -> Option<u64> {
    let (gap, rate) = match (&own.piece(), &theirs.piece(), theirs.envelope()) {
        (Some(own), Some(theirs), _) => {
            let mut is_enough = |normal, gap: i64| {
                (gap >> FINE) - least >= approach.loss(approach.rate(normal), enough)
            };
            let (normal, gap) = narrow::parting(own, theirs, least << FINE, guess, &mut is_enough)?;
            (gap >> FINE, approach.rate(normal))
        }
        (Some(own), _, Some(Envelope::HalfSpace(point, normal))) => {
            let gap = Obstacle::Plane(normal).separation(&own.shifted(-point.fine()), normal)?;
            (gap >> FINE, approach.rate(normal))
        }
        _ => (
            gap_of_any([own, theirs], least + approach.loss(approach.speed, longest))?,
            approach.speed,
        ),
    };
    (gap > least).then(|| approach.span(gap - least, rate, longest))
}

/// The steps between two shapes, or a little over `reach` if that is less. `None` if they touch.
#[inline(never)]
fn gap_of_any([own, theirs]: [&Posed<'_>; 2], reach: i64) -> Option<i64> {
    // An overlap test spares working out a depth.
    if theirs.placed.overlaps(own.body()) {
        return None;
    }
    let found = theirs.placed.nearest(own.body(), Real::from_bits(exact::saturate(reach)));
    Some(found.map_or(reach + 1, |found| found.distance.to_bits().into()))
}
