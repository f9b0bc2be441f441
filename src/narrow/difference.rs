//! The Minkowski difference of two cores, on a lattice that just holds it.
//!
//! The lattice's unit is a power of two chosen for the pair, so that every point is shorter than
//! 2^30 units. Edges then fit `i32`, their cross products `i64`, and degree four `i128`, so every
//! decision about those points is exact. Metre-sized shapes get about 12 bits below the step;
//! only pairs that span half the world get a unit of 2 steps.

use super::Piece;
use super::simplex::Origins;
use crate::math::exact::{self, I3, L3, STEP};
use crate::math::root;

/// No two points of the world are this far apart.
const WORLD_SPAN: i64 = (1 << (31 + exact::FINE)) - 1;

/// All points `p - q` with `p` in `a`'s core and `q` in `b`'s.
#[derive(Clone, Copy)]
pub(super) struct Difference<'p> {
    pub(super) a: &'p Piece<'p>,
    pub(super) b: &'p Piece<'p>,
    /// `a` is moved by this.
    offset: L3,
    /// `a` is then drawn out by this, into the volume that it sweeps.
    stroke: Option<L3>,
    /// The middle of the difference before the offset.
    middle: L3,
    /// How far the difference reaches from its middle, without the stroke.
    pub(super) size: i64,
    /// The most that turning the two shapes has moved their points.
    blur: i32,
    /// A lattice unit is this power of two of a fine length.
    shift: u32,
}

impl<'p> Difference<'p> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn new(a: &'p Piece<'p>, b: &'p Piece<'p>) -> Self {
        let (ball_a, ball_b) = (a.ball(), b.ball());
        let middle = exact::sub_long(ball_a.center, ball_b.center);
        let size = ball_a.radius + ball_b.radius;
        let shift = shift_for(root::length_bound(middle), size, WORLD_SPAN);
        let blur = ((3 * (size + ball_a.lever + ball_b.lever).min(WORLD_SPAN)) >> 30) as i32;
        Self { a, b, offset: [0; 3], stroke: None, middle, size, blur, shift }
    }

    /// With `a` moved by `offset` more, and still in the world.
    #[inline]
    pub(super) fn moved(&self, offset: L3) -> Self {
        self.moved_within(offset, WORLD_SPAN)
    }

    /// With `a` moved by `pull` more, which may take it out of the world.
    pub(super) fn pulled(&self, pull: L3) -> Self {
        self.moved_within(pull, i64::MAX)
    }

    /// With `a` replaced by all that it passes through from offset `from` to offset `to`.
    #[inline]
    pub(super) fn swept(&self, from: L3, to: L3) -> Self {
        let away = |offset: L3| root::length_bound(exact::add_long(self.middle, offset));
        // The 16 steps are room for a nudge.
        let shift = shift_for(away(from).max(away(to)) + 16 * STEP, self.size, WORLD_SPAN);
        Self { offset: from, stroke: Some(exact::sub_long(to, from)), shift, ..*self }
    }

    /// Moved by a few steps more, on the same lattice.
    #[inline]
    pub(super) fn nudged(&self, nudge: L3) -> Self {
        Self { offset: exact::add_long(self.offset, nudge), ..*self }
    }

    #[inline]
    fn moved_within(&self, offset: L3, most: i64) -> Self {
        let away = root::length_bound(exact::add_long(self.center(), offset));
        Self { shift: shift_for(away, self.size, most), ..self.nudged(offset) }
    }

    /// About the middle of the difference, at the stroke's start.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn center(&self) -> L3 {
        exact::add_long(self.middle, self.offset)
    }

    /// A first direction from `b` toward `a`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn guess(&self) -> L3 {
        let center = match self.stroke {
            Some([x, y, z]) => exact::add_long(self.center(), [x / 2, y / 2, z / 2]),
            None => self.center(),
        };
        if center == [0; 3] { [0, 1, 0] } else { center }
    }

    /// The point that lies farthest *against* `direction`: the one that tells how well it separates.
    #[inline]
    pub(super) fn lowest(&self, direction: I3, [on_a, on_b]: &mut Origins) -> I3 {
        *on_a = exact::add_long(self.a.support(exact::neg(direction)), self.offset);
        if let Some(stroke) = self.stroke
            && exact::dot_wide(stroke, direction) < 0
        {
            *on_a = exact::add_long(*on_a, stroke);
        }
        *on_b = self.b.support(direction);
        exact::to_units(exact::sub_long(*on_a, *on_b), self.shift)
    }

    /// Whether `new` lies lower than `old` along a fitted direction, by enough to go on searching.
    ///
    /// Fitting moved each component of the direction by at most a half. A gain above what that could
    /// fake is a gain along the exact direction too.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn gains(&self, direction: I3, old: I3, new: I3) -> bool {
        let step = exact::sub(old, new);
        let [x, y, z] = exact::widen(step);
        exact::dot(direction, step)
            > (x.abs() + y.abs() + z.abs()) / 2 + 1 + (self.tolerance() << 29)
    }

    /// A fine length in lattice units, rounded down.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn long_units(&self, length: i64) -> i64 {
        length >> self.shift
    }

    /// A fine length in lattice units, rounded down and held to what a point can reach.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn units(&self, length: i64) -> i64 {
        self.long_units(length).clamp(-1 << 31, (1 << 31) - 1)
    }

    /// The most that rounding moves a point: the lattice's own, and that of turning the shapes.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn noise(&self) -> i64 {
        (1 << self.shift) + i64::from(self.blur)
    }

    /// The gain, in lattice units, below which a search stops.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn tolerance(&self) -> i64 {
        // On a curve the lattice's own roughness would pass for progress.
        self.units(STEP / 128) + i64::from(self.is_curved())
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn is_curved(&self) -> bool {
        self.a.is_curved() || self.b.is_curved()
    }

    /// Both radii.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn radius(&self) -> i64 {
        self.a.radius + self.b.radius
    }
}

/// The least unit at which a ball of radius `size`, `away` from the origin, is within 2^30 units of
/// it. No point is known to be farther than `most`.
#[inline]
pub(super) fn shift_for(away: i64, size: i64, most: i64) -> u32 {
    let span = (away + size + (size >> 20) + 64).min(most);
    (64 - span.leading_zeros()).saturating_sub(30).max(4)
}
