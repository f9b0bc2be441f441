//! What a piece can run into: another piece, or a half-space.

use super::difference::Difference;
use super::{Gap, Piece, Wanted, gap};
use crate::Dir;
use crate::convex::Core;
use crate::math::exact::{self, L3, STEP};
use crate::math::root;

/// How far a plane's normal can be off, as a length across the world.
const PLANE_NOISE: i64 = 5 * STEP;

/// The target's side of a pair.
pub(crate) enum Obstacle<'p> {
    Piece(&'p Piece<'p>),
    /// All that is behind the plane through the working frame's origin with this normal.
    Plane(Dir),
}

impl Obstacle<'_> {
    /// Finds the gap to `a`.
    #[inline(never)]
    pub(crate) fn gap(&self, a: &Piece, wanted: Wanted, gap: &mut Gap) -> Option<()> {
        match self {
            Self::Piece(b) => gap::between(a, b, wanted, gap),
            Self::Plane(normal) => {
                above_plane(a, &[0; 3], normal, gap);
                Some(())
            }
        }
    }

    /// Finds the gap to `a` moved by `offset`, however large, by a search that starts from `guess`
    /// if there is one. Gives the most that rounding can have changed it.
    #[inline(never)]
    pub(super) fn gap_after(
        &self,
        a: &Piece,
        offset: &L3,
        guess: Option<&Dir>,
        gap: &mut Gap,
    ) -> Option<i64> {
        match self {
            Self::Piece(b) => {
                let mut difference = Difference::new(a, b);
                difference.move_by(offset);
                gap::across(&difference, true, guess, gap).map(|()| difference.noise())
            }
            Self::Plane(normal) => {
                above_plane(a, offset, normal, gap);
                Some(plane_noise(a, offset, normal))
            }
        }
    }

    /// Whether it or `a` is a ball, so that they can only touch at one point.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn touches_at_a_point(&self, a: &Piece) -> bool {
        a.is_ball() || matches!(self, Self::Piece(b) if b.is_ball())
    }

    /// Whether it touches `a`, or comes within rounding of it.
    #[inline]
    pub(crate) fn touches(&self, a: &Piece) -> bool {
        match self {
            Self::Piece(b) => gap::touches(a, b),
            Self::Plane(normal) => touches_plane(a, normal),
        }
    }

    /// Whether it is a bare triangle whose front looks the way that `motion` goes.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn faces_along(&self, motion: L3) -> bool {
        let Self::Piece(Piece { core: Core::Triangle([a, b, c]), radius: 0, placement, .. }) = self
        else {
            return false;
        };
        exact::dot_long(
            exact::cross(exact::sub(*b, *a), exact::sub(*c, *a)),
            placement.own_offset(motion),
        ) > 0
    }
}

#[inline(never)]
fn touches_plane(a: &Piece, normal: &Dir) -> bool {
    let mut gap = Gap::BLANK;
    above_plane(a, &[0; 3], normal, &mut gap);
    gap.distance <= plane_noise(a, &[0; 3], normal)
}

#[cfg_attr(target_os = "none", inline(never))]
fn above_plane(a: &Piece, offset: &L3, &normal: &Dir, gap: &mut Gap) {
    gap.on_a = exact::add_long(a.support((-normal).to_bits()), *offset);
    gap.set(normal, normal.measure(gap.on_a));
    gap.on_b = exact::sub_long(gap.on_a, exact::stretch(normal.to_bits(), gap.distance));
    gap.has_points = true;
    gap.add_radii(a.radius, 0);
}

/// The most that rounding can change that gap.
#[cfg_attr(target_os = "none", inline(never))]
fn plane_noise(a: &Piece, offset: &L3, normal: &Dir) -> i64 {
    let ball = a.ball();
    let lever = if normal.is_axis() {
        0
    } else {
        root::length_bound(exact::add_long(ball.center, *offset))
    };
    (16 + ((3 * (ball.radius + ball.lever + lever)) >> 30)).min(PLANE_NOISE)
}
