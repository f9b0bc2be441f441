//! Quick tests that rule out most of the triangles whose boxes a tree finds near a piece.
//!
//! The triangle is put in the piece's own frame, to within 6 steps, where the core is a box about
//! the origin. Any axis that parts the two there is a proof, however it was rounded. A sieve decides
//! only what the exact test is sure to agree with, so a compact build does without it.
//!
//! Bits: corners, edges and motions are shorter than 2^31, and so are the axes and the box.

use super::{Piece, rough};
use crate::convex::Core;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, L3, UNIT_BITS, cross, dot, mul, sub};
use crate::small::IS_COMPACT;
use crate::{Dir, Vec3};

/// A gap of more than this is one whatever the errors: the largest of an answer, and the sieve's own.
const MARGIN: i32 = crate::MAX_ERROR.to_bits() + 16;
/// An overlap of this much is one whatever the sieve's errors.
const SUNK: i32 = 12;

/// The tests for one piece. It passes every triangle if there are none, and takes no room in a compact build.
pub(crate) struct Sieve([Option<LocalBox>; !IS_COMPACT as usize]);

impl Sieve {
    /// In steps. A triangle that it measures is near, and so placed within 3.
    pub(crate) const DISTANCE_ERROR: u32 = rough::ERROR + 3;

    /// For the core of a piece.
    #[inline(always)]
    pub(crate) fn around(piece: Option<&Piece>) -> Self {
        Self([piece.and_then(LocalBox::around); _])
    }

    /// For all of a piece as it moves by `motion`.
    #[inline(always)]
    pub(crate) fn along(piece: Option<&Piece>, motion: I3) -> Self {
        Self([piece.and_then(|piece| Some(LocalBox::around(piece)?.moving(motion))); _])
    }

    #[inline(always)]
    fn local(&self) -> Option<&LocalBox> {
        self.0.first()?.as_ref()
    }

    /// False only if the core is more than `steps - 6` from the triangle.
    #[inline(always)]
    pub(crate) fn is_near(&self, corners: &[Vec3; 3], steps: u32) -> bool {
        self.local().is_none_or(|local| local.is_near(&local.seen(corners), steps))
    }

    /// False only if the piece stays clear of the triangle for `reach` 2^31sts of its motion.
    #[inline(always)]
    pub(crate) fn is_in_the_way(&self, corners: &[Vec3; 3], reach: u32) -> bool {
        self.local().is_none_or(|local| local.is_in_the_way(&local.seen(corners), reach))
    }

    /// Whether the piece touches the triangle, unless that is too close to call.
    #[inline(always)]
    pub(crate) fn touches(&self, corners: &[Vec3; 3]) -> Option<bool> {
        let local = self.local()?;
        let (seen, apart) = (local.seen(corners), local.radius + MARGIN as u32);
        let Some(square) = local.squared_distance(&seen, apart) else {
            return local.box_touches(&seen);
        };
        let sunk = u64::from(local.radius.saturating_sub(SUNK as u32)).pow(2);
        (square < sunk || square > u64::from(apart).pow(2)).then_some(square < sunk)
    }

    /// Whether it has a [`squared_distance`](Self::squared_distance) to any triangle.
    pub(crate) fn measures(&self) -> bool {
        self.local().is_some_and(LocalBox::is_round)
    }

    /// The square of the core's distance to within [`DISTANCE_ERROR`](Self::DISTANCE_ERROR), or
    /// of a lesser one that is still more than `most`.
    #[inline(always)]
    pub(crate) fn squared_distance(&self, corners: &[Vec3; 3], most: u32) -> Option<u64> {
        self.local().and_then(|local| local.squared_distance(&local.seen(corners), most))
    }
}

/// A point, a segment along Y or a box, with a radius. It may move.
#[derive(Clone, Copy)]
struct LocalBox {
    center: I3,
    /// From the working frame to the own frame.
    turn: Option<Basis>,
    half: I3,
    radius: u32,
    motion: I3,
}

impl LocalBox {
    #[inline(always)]
    fn around(piece: &Piece) -> Option<Self> {
        let half = match piece.core {
            _ if IS_COMPACT => return None,
            Core::Point => [0; 3],
            Core::Segment(half_height) => [0, half_height, 0],
            Core::Cuboid(half_extents) => half_extents,
            Core::Triangle(_) | Core::Curved(_) | Core::Hull(_) => return None,
        };
        let turn = piece.placement.basis.as_ref().map(Basis::inverse);
        let (center, radius) =
            (piece.placement.origin.to_lattice(), exact::to_steps(piece.radius) as u32);
        Some(Self { center, turn, half, radius, motion: [0; 3] })
    }

    /// A ball is turned so that it moves along Y. What it sweeps is then a capsule.
    #[inline(always)]
    fn moving(mut self, motion: I3) -> Self {
        self.radius += MARGIN as u32;
        if self.half != [0; 3] {
            self.motion = self.turned(motion);
        } else if let Some(ahead) = Dir::from_lattice(motion) {
            let (y, x) = (ahead.to_bits(), ahead.perpendicular().to_bits());
            self.turn = Some(Basis { rows: [x, y, exact::to_units(cross(x, y), UNIT_BITS)] });
            self.motion = [0, exact::saturate((dot(y, motion) >> UNIT_BITS) + 10), 0];
        }
        self
    }

    /// Whether the core is a point or a segment.
    fn is_round(&self) -> bool {
        self.half[0] | self.half[2] == 0
    }

    #[inline(always)]
    fn squared_distance(&self, seen: &[I3; 3], most: u32) -> Option<u64> {
        (self.is_round() && rough::suits(seen)).then(
            #[inline(always)]
            || match self.half[1] {
                0 => exact::square(rough::from_origin(seen)),
                half => exact::square(rough::from_axis(seen, [-half, half], most)),
            },
        )
    }

    #[inline(always)]
    fn is_near(&self, seen: &[I3; 3], steps: u32) -> bool {
        let most = steps.saturating_add(rough::ERROR);
        if let Some(square) = self.squared_distance(seen, most) {
            return square <= u64::from(most).pow(2);
        }
        let gap = |axis: usize| {
            let [low, high] = self.clearances_on(seen, axis);
            (low.max(-high).max(0) as u64).pow(2)
        };
        gap(0) + gap(1) + gap(2) <= u64::from(steps).pow(2)
            && !self.is_parted(seen, normal(seen), [0; 3], steps)
    }

    /// The 13 axes that can part a box and a triangle, for the box grown and for it shrunk.
    #[inline(always)]
    fn box_touches(&self, seen: &[I3; 3]) -> Option<bool> {
        let mut is_sunk = self.half.iter().all(|&half| half >= SUNK);
        let mut parts = core::convert::identity(
            #[inline(always)]
            |axis: I3| {
                let [low, high] = self.clearances(seen, axis);
                let (gap, length) =
                    (low.max(-high), axis.iter().map(|&part| i64::from(part).abs()).sum::<i64>());
                is_sunk &= gap <= -i64::from(SUNK) * length;
                gap > (i64::from(self.radius) + i64::from(MARGIN)) * length
            },
        );
        if parts([1, 0, 0]) | parts([0, 1, 0]) | parts([0, 0, 1]) || parts(normal(seen)) {
            return Some(false);
        }
        for [x, y, z] in edges(seen) {
            if parts([0, -z, y]) | parts([z, 0, -x]) | parts([-y, x, 0]) {
                return Some(false);
            }
        }
        is_sunk.then_some(true)
    }

    #[inline(always)]
    fn is_in_the_way(&self, seen: &[I3; 3], reach: u32) -> bool {
        let share = |length: i32| ((i64::from(length) * i64::from(reach)) >> 31) as i32;
        let motion @ [x, y, z] = self.motion.map(share);
        if self.half == [0; 3] && rough::suits(seen) {
            return exact::square(rough::from_axis(seen, [0, y], self.radius))
                <= u64::from(self.radius).pow(2);
        }
        // The radius counts as part of the box on the axes that cost least.
        let grown = Self { half: exact::add(self.half, [self.radius as i32; 3]), ..*self };
        let stays_clear =
            |[low, high]: [i64; 2], travel: i64| (low > travel.max(0)) | (high < travel.min(0));
        let on = |axis: usize| stays_clear(grown.clearances_on(seen, axis), motion[axis].into());
        let along = core::convert::identity(
            #[inline(always)]
            |axis: I3| stays_clear(grown.clearances(seen, axis), dot(axis, motion)),
        );
        let beside = core::convert::identity(
            #[inline(always)]
            |axis: I3| stays_clear(grown.clearances(seen, axis), 0),
        );
        let parts = core::convert::identity(
            #[inline(always)]
            |axis: I3| self.is_parted(seen, axis, motion, self.radius),
        );
        if on(0) | on(1) | on(2)
            || beside([0, -z, y]) | beside([z, 0, -x]) | beside([-y, x, 0])
            || parts(normal(seen))
        {
            return false;
        }
        if edges(seen).into_iter().any(|edge| parts(shortened(cross(edge, motion)))) {
            return false;
        }
        if !self.is_round() {
            return !edges(seen)
                .into_iter()
                .any(|[x, y, z]| along([0, -z, y]) | along([z, 0, -x]) | along([-y, x, 0]));
        }
        // A capsule that only just fails to arrive is parted by the way from its last place.
        let from_end =
            seen.map(|corner| [0, 1, 2].map(|axis| corner[axis].saturating_sub(motion[axis])));
        let ends = [-self.half[1], self.half[1]];
        !(parts([z, 0, -x])
            || rough::suits(&from_end) && parts(rough::from_axis(&from_end, ends, u32::MAX)))
    }

    /// Whether the core stays more than `steps` from the triangle along `axis`, as it moves by `motion`.
    #[inline(always)]
    fn is_parted(&self, seen: &[I3; 3], axis: I3, motion: I3, steps: u32) -> bool {
        let ([low, high], travel) = (self.clearances(seen, axis), dot(axis, motion));
        let gap = (low - travel.max(0)).max(travel.min(0) - high);
        gap > 0
            && (gap as u128).pow(2)
                > u128::from(u64::from(steps).pow(2)) * u128::from(exact::square(axis))
    }

    #[inline(always)]
    fn turned(&self, vector: I3) -> I3 {
        let Some(turn) = &self.turn else { return vector };
        let [x, y, z] = turn.products(vector);
        [(x >> UNIT_BITS) as i32, (y >> UNIT_BITS) as i32, (z >> UNIT_BITS) as i32]
    }

    #[inline(always)]
    fn seen(&self, [a, b, c]: &[Vec3; 3]) -> [I3; 3] {
        [
            self.turned(sub(a.to_bits(), self.center)),
            self.turned(sub(b.to_bits(), self.center)),
            self.turned(sub(c.to_bits(), self.center)),
        ]
    }

    /// Where along `axis` the box first and last touches the triangle's shadow, times its length.
    #[inline(always)]
    fn clearances(&self, &[a, b, c]: &[I3; 3], axis: I3) -> [i64; 2] {
        let (a, b, c) = (dot(a, axis), dot(b, axis), dot(c, axis));
        let reach = |index: usize| mul(self.half[index], axis[index].abs());
        let reach = reach(0) + reach(1) + reach(2);
        [a.min(b).min(c) - reach, a.max(b).max(c) + reach]
    }

    /// The same for one of the box's own axes.
    #[inline(always)]
    fn clearances_on(&self, [a, b, c]: &[I3; 3], axis: usize) -> [i64; 2] {
        let (a, b, c, reach) = (a[axis], b[axis], c[axis], i64::from(self.half[axis]));
        [i64::from(a.min(b).min(c)) - reach, i64::from(a.max(b).max(c)) + reach]
    }
}

#[inline(always)]
fn edges(&[a, b, c]: &[I3; 3]) -> [I3; 3] {
    [sub(b, a), sub(c, b), sub(a, c)]
}

#[inline(always)]
fn normal(&[a, b, c]: &[I3; 3]) -> I3 {
    shortened(cross(sub(b, a), sub(c, a)))
}

/// About the same direction, with components of at most 2^30.
#[inline(always)]
fn shortened([x, y, z]: L3) -> I3 {
    let down = exact::bit_length([x, y, z]).saturating_sub(UNIT_BITS);
    [(x >> down) as i32, (y >> down) as i32, (z >> down) as i32]
}
