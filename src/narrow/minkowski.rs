//! The Minkowski difference of two cores, on a lattice that just holds it.
//!
//! The lattice's unit is a power of two chosen for the pair, so that every point is shorter than
//! 2^30 units. Edges then fit `i32`, their cross products `i64`, and degree four `i128`, so every
//! decision about those points is exact. Metre-sized shapes get about 12 bits below the step;
//! only pairs that span half the world get a unit of 2 steps.

use super::simplex::WitnessPair;
use super::{Piece, Separation};
use crate::Dir;
use crate::math::Fine;
use crate::math::exact::{self, I3, STEP};
use crate::small::HAS_NARROW_WORDS;

/// No two points of the world are this far apart.
const WORLD_SPAN: i64 = (1 << (31 + exact::FINE)) - 1;

/// All points `p - q` with `p` in `a`'s core and `q` in `b`'s.
#[derive(Clone, Copy)]
pub(super) struct MinkowskiDifference<'p> {
    pub(super) a: &'p Piece<'p>,
    pub(super) b: &'p Piece<'p>,
    /// `a` is moved by this.
    pub(super) offset: Fine,
    /// `a` is then drawn out by this, into the volume that it sweeps.
    translation: Fine,
    is_swept: bool,
    /// The middle of the difference before the offset.
    middle: Fine,
    /// How far the difference reaches from its middle, without the stroke.
    pub(super) size: i64,
    /// The most that turning the two shapes has moved their points.
    rotation_error: i32,
    /// A lattice unit is this power of two of a fine length.
    shift: u8,
}

impl<'p> MinkowskiDifference<'p> {
    #[cfg_attr(compact, inline(never))]
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn new(a: &'p Piece<'p>, b: &'p Piece<'p>) -> Self {
        let (ball_a, ball_b) = (a.ball(), b.ball());
        let middle = ball_a.center - ball_b.center;
        let size = ball_a.radius + ball_b.radius;
        let shift = shift_for(middle.length_bound(), size, WORLD_SPAN) as u8;
        let rotation_error =
            ((3 * (size + ball_a.lever + ball_b.lever).min(WORLD_SPAN)) >> 30) as i32;
        Self {
            a,
            b,
            offset: Fine::ZERO,
            translation: Fine::ZERO,
            is_swept: false,
            middle,
            size,
            rotation_error,
            shift,
        }
    }

    /// Moves `a` by `offset` more, to where it is still in the world.
    pub(super) fn move_by(&mut self, offset: &Fine) {
        self.move_within(offset, WORLD_SPAN);
    }

    /// Undoes every move and stroke, and moves `a` by `offset`.
    pub(super) fn move_to(&mut self, offset: &Fine) {
        (self.offset, self.translation, self.is_swept) = (Fine::ZERO, Fine::ZERO, false);
        self.move_by(offset);
    }

    /// Moves `a` by `pull` more, which may take it out of the world.
    pub(super) fn pull(&mut self, pull: &Fine) {
        self.move_within(pull, i64::MAX);
    }

    /// Replaces `a` by all that it passes through as it moves from `from` more to `to` more.
    pub(super) fn sweep_out(&mut self, from: Fine, to: Fine) {
        let away = |offset: Fine| (self.center() + offset).length_bound();
        // The 16 steps are room for a nudge.
        self.shift = shift_for(away(from).max(away(to)) + 16 * STEP, self.size, WORLD_SPAN) as u8;
        self.offset += from;
        (self.translation, self.is_swept) = (to - from, true);
    }

    #[cfg_attr(compact, inline(never))]
    fn move_within(&mut self, offset: &Fine, most: i64) {
        self.offset += *offset;
        self.shift = shift_for(self.center().length_bound(), self.size, most) as u8;
    }

    /// About the middle of the difference, at the stroke's start.
    pub(super) fn center(&self) -> Fine {
        self.middle + self.offset
    }

    /// Sets a gap to the separation along `normal`.
    #[cfg_attr(not(compact), inline)]
    #[cfg_attr(compact, inline(never))]
    pub(super) fn measure(&self, normal: Dir, gap: &mut Separation) {
        let mut support = [Fine::ZERO; 2];
        self.support_against(normal.to_bits(), &mut support);
        gap.set(normal, normal.measure(support[0] - support[1]));
    }

    /// A first direction from `b` toward `a`, fitted.
    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    pub(super) fn guess(&self) -> I3 {
        let Fine([x, y, z]) = self.translation;
        let center = self.center() + Fine([x / 2, y / 2, z / 2]);
        if exact::bit_length(center.0) == 0 { [0, 1 << 29, 0] } else { exact::fit(center.0) }
    }

    /// The point that lies farthest *against* `direction`: the one that tells how well it separates.
    #[inline]
    pub(super) fn support_against(&self, direction: I3, origins: &mut WitnessPair) -> I3 {
        origins[0] = self.a.support(exact::neg(direction));
        origins[1] = self.b.support(direction);
        self.point_between(&direction, origins)
    }

    #[cfg_attr(compact, inline(never))]
    fn point_between(&self, direction: &I3, [on_a, on_b]: &mut WitnessPair) -> I3 {
        *on_a += self.offset;
        if self.is_swept && exact::dot_wide(self.translation.0, *direction) < 0 {
            *on_a += self.translation;
        }
        self.on_lattice(*on_a - *on_b)
    }

    /// Saying that it is below 32 spares a small processor half of each shift.
    #[inline(always)]
    fn shift(&self) -> u32 {
        debug_assert!(self.shift < 32);
        u32::from(self.shift) % if HAS_NARROW_WORDS { 32 } else { 64 }
    }

    /// The lattice point nearest a fine one.
    #[inline(always)]
    pub(super) fn on_lattice(&self, point: Fine) -> I3 {
        exact::to_units(point.0, self.shift())
    }

    /// A length in lattice units as a fine one.
    pub(super) fn fine(&self, units: i64) -> i64 {
        units << self.shift()
    }

    /// Whether `new` lies lower than `old` along a fitted direction, by enough to go on searching.
    ///
    /// Fitting moved each component of the direction by at most a half. A gain above what that could
    /// fake is a gain along the exact direction too.
    #[cfg_attr(compact, inline(never))]
    pub(super) fn gains(&self, &direction: &I3, &old: &I3, &new: &I3) -> bool {
        let step = exact::sub(old, new);
        let size = |steps: i32| i64::from(steps.unsigned_abs());
        let fake = (size(step[0]) + size(step[1]) + size(step[2])) >> 1;
        exact::dot(direction, step) > fake + 1 + (self.tolerance() << 29)
    }

    /// A fine length in lattice units, rounded down.
    pub(super) fn long_units(&self, length: i64) -> i64 {
        length >> self.shift()
    }

    /// A fine length in lattice units, rounded down and held to what a point can reach.
    pub(super) fn units(&self, length: i64) -> i64 {
        exact::within(self.long_units(length), -1 << 31, (1 << 31) - 1)
    }

    /// The most that rounding moves a point: the lattice's own, and that of turning the shapes.
    pub(super) fn rounding_error(&self) -> i64 {
        (1 << self.shift()) + i64::from(self.rotation_error)
    }

    /// The gain, in lattice units, below which a search stops.
    pub(super) fn tolerance(&self) -> i64 {
        // On a curve the lattice's own roughness would pass for progress.
        self.units(STEP / 128) + i64::from(self.is_curved())
    }

    pub(super) fn is_curved(&self) -> bool {
        self.a.is_curved() || self.b.is_curved()
    }

    /// Both radii.
    pub(super) fn radius(&self) -> i64 {
        self.a.radius + self.b.radius
    }
}

/// The least unit at which a ball of radius `size`, `away` from the origin, is within 2^30 units of
/// it. No point is known to be farther than `most`.
pub(super) fn shift_for(away: i64, size: i64, most: i64) -> u32 {
    let span = (away + size + (size >> 20) + 64).min(most);
    (64 - span.leading_zeros()).saturating_sub(30).max(4)
}
