//! Quick tests that rule out most of the triangles whose boxes a tree finds near a piece.
//!
//! The triangle is put in the piece's own frame, to within 6 steps, where the core is a box about
//! the origin. Any axis that parts the two there is a proof, however it was rounded. So a sieve
//! only culls, as a tree does, and firmware does without it.
//!
//! Bits: corners, edges and motions are shorter than 2^31, and so are the axes and the box.

use super::Piece;
use crate::Vec3;
use crate::convex::Core;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, UNIT_BITS, cross, dot, mul, sub};
use crate::small::IS_SMALL;

/// What a moving box grows by: the largest error of an answer, and the rounding of its two ends.
const MOVING_MARGIN: i32 = crate::MAX_ERROR.to_bits() + 16;

/// The tests for one piece. It passes every triangle if there are none, and takes no room in firmware.
pub(crate) struct Sieve([Option<LocalBox>; !IS_SMALL as usize]);

impl Sieve {
    /// For the core of a piece.
    #[inline(always)]
    pub(crate) fn around(piece: Option<&Piece>) -> Self {
        Self([piece.and_then(LocalBox::around); _])
    }

    /// For all of a piece as it moves by `motion`.
    #[inline(always)]
    pub(crate) fn along(piece: Option<&Piece>, motion: I3) -> Self {
        let moving = |piece: &Piece| {
            let local = LocalBox::around(piece)?;
            let half = exact::add(local.half, [exact::to_steps(piece.radius) + MOVING_MARGIN; 3]);
            Some(LocalBox { half, motion: local.turned(motion), ..local })
        };
        Self([piece.and_then(moving); _])
    }

    /// False only if the core is more than `steps - 6` from the triangle.
    #[inline(always)]
    pub(crate) fn is_near(&self, corners: &[Vec3; 3], steps: u32) -> bool {
        match self.0.as_slice() {
            [Some(local)] => local.is_near(corners, steps),
            _ => true,
        }
    }

    /// False only if the piece stays clear of the triangle for `reach` 2^31sts of its motion.
    #[inline(always)]
    pub(crate) fn is_in_the_way(&self, corners: &[Vec3; 3], reach: u32) -> bool {
        match self.0.as_slice() {
            [Some(local)] => local.is_in_the_way(corners, reach),
            _ => true,
        }
    }
}

/// A point, a segment or a box, which may move.
#[derive(Clone, Copy)]
struct LocalBox {
    center: I3,
    /// From the working frame to the own frame.
    turn: Option<Basis>,
    half: I3,
    motion: I3,
}

impl LocalBox {
    #[inline(always)]
    fn around(piece: &Piece) -> Option<Self> {
        let half = match piece.core {
            _ if IS_SMALL => return None,
            Core::Point => [0; 3],
            Core::Segment(half_height) => [0, half_height, 0],
            Core::Cuboid(half_extents) => half_extents,
            Core::Triangle(_) | Core::Curved(_) | Core::Hull(_) => return None,
        };
        let turn = piece.placement.basis.as_ref().map(Basis::inverse);
        Some(Self { center: piece.placement.origin.to_lattice(), turn, half, motion: [0; 3] })
    }

    #[inline(always)]
    fn is_near(&self, corners: &[Vec3; 3], steps: u32) -> bool {
        let (seen, limit) = (self.seen(corners), u64::from(steps).pow(2));
        let parts = core::convert::identity(
            #[inline(always)]
            |axis: I3| {
                let [low, high] = self.clearances(&seen, axis);
                let gap = low.max(-high).max(0) as u128;
                gap * gap > u128::from(limit) * u128::from(exact::square(axis))
            },
        );
        let is_far = if self.half[0] | self.half[1] | self.half[2] == 0 {
            // The tree has tested the box of a point already.
            let [a, b, c] = seen;
            let nearer =
                |p: I3, q: I3| core::hint::select_unpredictable(dot(p, p) <= dot(q, q), p, q);
            parts(nearer(nearer(a, b), c))
        } else {
            let gap = |axis: usize| {
                let [low, high] = self.clearances_on(&seen, axis);
                (low.max(-high).max(0) as u64).pow(2)
            };
            gap(0) + gap(1) + gap(2) > limit
        };
        !is_far && !parts(normal(&seen))
    }

    #[inline(always)]
    fn is_in_the_way(&self, corners: &[Vec3; 3], reach: u32) -> bool {
        let (seen, [x, y, z]) = (self.seen(corners), self.motion);
        let share = |length: i32| ((i64::from(length) * i64::from(reach)) >> 31) as i32;
        let motion = [share(x), share(y), share(z)];
        let stays_clear =
            |[low, high]: [i64; 2], travel: i64| (low > travel.max(0)) | (high < travel.min(0));
        let on = |axis: usize| stays_clear(self.clearances_on(&seen, axis), motion[axis].into());
        let beside = core::convert::identity(
            #[inline(always)]
            |axis: I3| stays_clear(self.clearances(&seen, axis), 0),
        );
        if on(0) | on(1) | on(2) | beside([0, -z, y]) | beside([z, 0, -x]) | beside([-y, x, 0]) {
            return false;
        }
        let axis = normal(&seen);
        !stays_clear(self.clearances(&seen, axis), dot(axis, motion))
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

/// About the triangle's normal, with components of at most 2^30.
#[inline(always)]
fn normal(&[a, b, c]: &[I3; 3]) -> I3 {
    let [x, y, z] = cross(sub(b, a), sub(c, a));
    let down = exact::bit_length([x, y, z]).saturating_sub(UNIT_BITS);
    [(x >> down) as i32, (y >> down) as i32, (z >> down) as i32]
}
