//! What a piece can run into: another piece, or a half-space.

use super::difference::Difference;
use super::{Gap, Piece, Wanted, gap};
use crate::Dir;
use crate::convex::Core;
use crate::math::exact::{self, L3, STEP};

/// The target's side of a pair.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle<'p> {
    Piece(&'p Piece<'p>),
    /// All that is behind the plane through the working frame's origin with this normal.
    Plane(Dir),
}

impl Obstacle<'_> {
    /// How far a plane's normal can be off, as a length across the world.
    const PLANE_NOISE: i64 = 5 * STEP;

    /// The gap to `a`.
    #[inline]
    pub(crate) fn gap(self, a: &Piece, wanted: Wanted) -> Option<Gap> {
        self.gap_from(a, wanted, None)
    }

    /// The same, by a search that starts from `guess` if there is one.
    #[inline(never)]
    pub(super) fn gap_from(self, a: &Piece, wanted: Wanted, guess: Option<Dir>) -> Option<Gap> {
        match self {
            Self::Piece(b) => gap::gap(a, b, wanted, guess),
            Self::Plane(normal) => Some(above_plane(a, normal)),
        }
    }

    /// `gap` again, with its closest points.
    pub(super) fn with_points(self, a: &Piece, gap: &Gap) -> Gap {
        self.gap(a, Wanted::ALL).unwrap_or(*gap)
    }

    /// Whether it or `a` is a ball, so that they can only touch at one point.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn touches_at_a_point(self, a: &Piece) -> bool {
        a.is_ball() || matches!(self, Self::Piece(b) if b.is_ball())
    }

    /// Whether it touches `a`, or comes within rounding of it.
    #[inline]
    pub(crate) fn touches(self, a: &Piece) -> bool {
        match self {
            Self::Piece(b) => gap::touches(a, b),
            Self::Plane(normal) => above_plane(a, normal).distance <= self.noise(a),
        }
    }

    /// Whether it is a bare triangle whose front looks the way that `motion` goes.
    pub(crate) fn faces_along(self, motion: L3) -> bool {
        let Self::Piece(Piece { core: Core::Triangle([a, b, c]), radius: 0, placement, .. }) = self
        else {
            return false;
        };
        exact::dot_long(
            exact::cross(exact::sub(*b, *a), exact::sub(*c, *a)),
            placement.own_offset(motion),
        ) > 0
    }

    /// The most that rounding can change the gap to `a`.
    pub(super) fn noise(self, a: &Piece) -> i64 {
        match self {
            Self::Piece(b) => Difference::new(a, b).noise(),
            Self::Plane(normal) => {
                let ball = a.ball();
                let lever =
                    if normal.is_axis() { 0 } else { crate::math::root::length_bound(ball.center) };
                (16 + ((3 * (ball.radius + ball.lever + lever)) >> 30)).min(Self::PLANE_NOISE)
            }
        }
    }
}

fn above_plane(a: &Piece, normal: Dir) -> Gap {
    let on_a = a.support((-normal).to_bits());
    let distance = normal.measure(on_a);
    let on_b = exact::sub_long(on_a, exact::stretch(normal.to_bits(), distance));
    Gap { distance, normal, on_a, on_b, marked: false }.with_radii(a.radius, 0)
}
