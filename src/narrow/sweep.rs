//! A piece that moves in a straight line against an obstacle.
//!
//! Whether it hits is decided on the whole volume that it sweeps, so a mover that only brushes a
//! piece passes. Where it hits is then found by advancing from one separating plane to the next.

use super::difference::Difference;
use super::gjk::{self, Ending};
use super::{Gap, Obstacle, Piece, gap};
use crate::convex::Core;
use crate::math::exact::{self, L3, STEP, UNIT_BITS};
use crate::math::root;
use crate::math::time::Time;
use crate::{Dir, Real, Status};

/// The gap is convex in time, so each advance is a Newton step. A graze halves the error each time.
const MAX_ADVANCES: u32 = 64;

/// The promised error E for a pair of shapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tolerance {
    /// 4 steps.
    Tight,
    /// 16 steps.
    Loose,
}

impl Tolerance {
    /// The farthest, in steps, that both shapes may reach from their origins to get the tight one.
    pub(crate) const TIGHT_REACH: u32 = 1000 << exact::FINE;

    /// The depth above which a mover is inside. The rest of E is left for rounding.
    pub(super) fn slop(self) -> i64 {
        match self {
            Self::Tight => 11 * STEP / 4,
            Self::Loose => 10 * STEP,
        }
    }

    /// Whether a mover is narrower than 4E, so that it could slip through a seam if touching did not stop it.
    #[inline]
    pub(super) fn is_thin(self, mover: &Piece) -> bool {
        let enough = if self == Self::Tight { 16 * STEP } else { 64 * STEP };
        2 * mover.radius < enough
            && i64::from(mover.core.least_width()) * STEP + 2 * mover.radius < enough
    }
}

/// A straight motion in the working frame.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub(crate) motion: L3,
    pub(crate) length: i64,
    pub(crate) tolerance: Tolerance,
}

/// Where a moving piece stops.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub(crate) time: Time,
    /// The gap at that time.
    pub(crate) gap: Gap,
    /// How much of that gap is certain, and may be given up to reach a lattice point.
    pub(crate) spare: i64,
    pub(crate) status: Status,
}

impl Landing {
    /// How deep it started, if it started inside.
    pub(crate) fn depth(&self) -> Real {
        Real::from_fine(if self.status.started_inside() { -self.gap.distance } else { 0 })
    }
}

/// Where `a` stops against `obstacle`. It may be `None` if that is after `limit`, and is otherwise
/// the same whatever `limit` is.
#[inline]
pub(crate) fn sweep(
    a: &Piece,
    obstacle: Obstacle,
    stroke: &Stroke,
    limit: Time,
) -> Option<Landing> {
    let thin = stroke.tolerance.is_thin(a);
    let slop = stroke.tolerance.slop();
    if let Obstacle::Piece(b) = obstacle {
        let swept = swept(a, b, stroke)?;
        if !(if thin { brushes(&swept) } else { enters(&swept, slop) }) {
            return None;
        }
    }
    let mut time = Time::START;
    for round in 1..=MAX_ADVANCES {
        let moved = a.shifted(time.vector(stroke.motion));
        let (gap, noise) = gap_and_noise(&moved, obstacle)?;
        let closing = -gap.normal.measure(stroke.motion);
        // A thin mover keeps clear, so that its next sweep does not start by touching.
        let clearance = if thin { noise + STEP / 4 } else { 0 };
        let exact = gap.normal.is_axis() && is_square_on(&moved, obstacle, gap.normal);
        let spare = gap.distance - clearance.max(if exact { 0 } else { noise / 2 });
        let landing = |status| Some(Landing { time, gap, spare, status });
        if round == 1 && gap.distance < -slop {
            return landing(Status::inside(gap.marked));
        }
        let floor = if thin { noise } else { -slop };
        let at_end = gap.distance - time.rest().length(closing);
        if gap.distance.min(at_end) > floor || (!thin && closing <= 0) {
            return None;
        }
        let excess = gap.distance - clearance.max(noise);
        if excess <= (STEP / 16).max(noise / 4) || closing <= 0 {
            return landing(Status::marked_if(gap.marked));
        }
        if round == MAX_ADVANCES {
            return landing(Status::Marked);
        }
        time = Time(time.0 + Time::of(excess.into(), closing.into()).0.max(1)).min(Time::END);
        if time > limit {
            return None;
        }
    }
    None
}

/// The gap, however large, and the most that rounding can have changed it.
#[inline]
pub(super) fn gap_and_noise(a: &Piece, obstacle: Obstacle) -> Option<(Gap, i64)> {
    let Obstacle::Piece(b) = obstacle else {
        return Some((obstacle.gap(a, 0)?, obstacle.noise(a)));
    };
    let difference = Difference::new(a, b);
    let cores = gap::closed_form(a, b)
        .or_else(|| gap::searched(&difference, difference.guess(), i64::MAX))?;
    Some((cores.with_radii(a.radius, b.radius), difference.noise()))
}

/// Whether `normal` is an axis of both pieces' own frames too, so that a gap along it has no error.
fn is_square_on(a: &Piece, obstacle: Obstacle, normal: Dir) -> bool {
    let is_own_axis = |piece: &Piece| {
        matches!(piece.core, Core::Point)
            || Dir::trusted(piece.placement.own_vector(normal.to_bits())).is_axis()
    };
    is_own_axis(a) && if let Obstacle::Piece(b) = obstacle { is_own_axis(b) } else { true }
}

/// The difference of `b` and the volume that `a` sweeps, cut to the stretch where they can meet so
/// that a long motion costs no precision. `None` if there is no such stretch.
#[inline]
pub(super) fn swept<'p>(a: &'p Piece, b: &'p Piece, stroke: &Stroke) -> Option<Difference<'p>> {
    let difference = Difference::new(a, b);
    let reach = difference.size + difference.radius() + 32 * STEP;
    if stroke.length <= 2 * reach {
        let is_near = root::length_bound(difference.center()) <= 2 * (reach + stroke.length);
        return is_near.then(|| difference.swept([0; 3], stroke.motion));
    }
    // Bits: both factors are below 2^48.
    let middle = -exact::dot_long(difference.center(), stroke.motion);
    let (spread, whole) =
        (exact::mul_long(reach, stroke.length), exact::mul_long(stroke.length, stroke.length));
    if middle + spread < 0 || middle - spread > whole {
        return None;
    }
    let offset = |part: i128| Time::of(part >> UNIT_BITS, whole >> UNIT_BITS).vector(stroke.motion);
    Some(difference.swept(offset(middle - spread), offset(middle + spread)))
}

/// Whether a swept volume touches the other piece.
#[inline]
pub(super) fn brushes(swept: &Difference) -> bool {
    gjk::within(swept, swept.radius() + swept.noise())
}

/// Whether a swept volume enters the other piece: always if by more than `slop`, and never if by
/// less than 0.57 of it.
#[inline]
fn enters(swept: &Difference, slop: i64) -> bool {
    let depth = slop - swept.radius();
    if depth < 0 {
        return gjk::within(swept, -depth);
    }
    // The difference must hold the octahedron that reaches `depth` from the origin along each axis.
    let found = gjk::search(swept, swept.guess(), 0, 0);
    if !matches!(found.ending, Ending::Near | Ending::Capped) {
        return found.ending == Ending::Nearest && depth <= swept.noise();
    }
    let held = found.simplex.holds_around(swept.to_units(depth));
    (0..6).filter(|corner| held & (1 << corner) == 0).all(|corner| {
        let mut nudge = [0; 3];
        nudge[corner / 2] = if corner % 2 == 0 { -depth } else { depth };
        gjk::within(&swept.nudged(nudge), 0)
    })
}
