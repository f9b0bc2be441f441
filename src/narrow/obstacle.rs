//! What a piece can run into: another piece, or a half-space.

use super::minkowski::MinkowskiDifference;
use super::{Piece, Separation, Wanted, distance};
use crate::Dir;
use crate::convex::Core;
use crate::math::Fine;
use crate::math::exact::{self, STEP};

/// How far a plane's normal can be off, as a length across the world.
const PLANE_ERROR: i64 = 5 * STEP;

/// The target's side of a pair.
pub(crate) enum Obstacle<'p> {
    Piece(&'p Piece<'p>),
    /// All that is behind the plane through the working frame's origin with this normal.
    Plane(Dir),
}

impl Obstacle<'_> {
    /// Finds the gap to `a`.
    #[inline(never)]
    pub(crate) fn gap(&self, a: &Piece, wanted: Wanted, gap: &mut Separation) -> Option<()> {
        match self {
            Self::Piece(b) => distance::between(a, b, wanted, gap),
            Self::Plane(normal) => {
                above_plane(a, &Fine::ZERO, normal, gap);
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
        offset: &Fine,
        guess: Option<&Dir>,
        gap: &mut Separation,
    ) -> Option<i64> {
        match self {
            Self::Piece(b) => {
                let mut difference = MinkowskiDifference::new(a, b);
                difference.move_by(offset);
                distance::across(&difference, true, guess, gap)
                    .map(|()| difference.rounding_error())
            }
            Self::Plane(normal) => {
                above_plane(a, offset, normal, gap);
                Some(plane_error(a, offset, normal))
            }
        }
    }

    /// The gap to `a` along `direction`. `None` if a half-space has no end that way.
    pub(crate) fn separation(&self, a: &Piece, direction: Dir) -> Option<i64> {
        match self {
            Self::Piece(b) => {
                let origin = a.placement.origin;
                let ([low, _], [_, high]) =
                    (a.interval(direction, origin), b.interval(direction, origin));
                Some(low - high - a.radius - b.radius)
            }
            Self::Plane(normal) => {
                let is_normal = (0..3).all(|axis| {
                    normal.to_bits()[axis].abs_diff(direction.to_bits()[axis]) < 1 << 10
                });
                is_normal.then(|| a.interval(*normal, Fine::ZERO)[0] - a.radius)
            }
        }
    }

    /// Whether it or `a` is a ball, so that they can only touch at one point.
    pub(crate) fn touches_at_a_point(&self, a: &Piece) -> bool {
        a.is_ball() || matches!(self, Self::Piece(b) if b.is_ball())
    }

    /// Whether it touches `a`, or comes within rounding of it.
    #[inline]
    pub(crate) fn touches(&self, a: &Piece) -> bool {
        match self {
            Self::Piece(b) => distance::touches(a, b),
            Self::Plane(normal) => touches_plane(a, normal),
        }
    }

    /// Whether it is a bare triangle whose front looks the way that `motion` goes.
    #[cfg_attr(compact, inline(never))]
    pub(crate) fn faces_along(&self, motion: Fine) -> bool {
        let Self::Piece(Piece { core: Core::Triangle([a, b, c]), radius: 0, placement, .. }) = self
        else {
            return false;
        };
        exact::dot_long(
            exact::cross(exact::sub(*b, *a), exact::sub(*c, *a)),
            placement.own_offset(motion).0,
        ) > 0
    }
}

#[inline(never)]
fn touches_plane(a: &Piece, normal: &Dir) -> bool {
    let mut gap = Separation::BLANK;
    above_plane(a, &Fine::ZERO, normal, &mut gap);
    gap.distance <= plane_error(a, &Fine::ZERO, normal)
}

#[cfg_attr(compact, inline(never))]
fn above_plane(a: &Piece, offset: &Fine, &normal: &Dir, gap: &mut Separation) {
    gap.on_a = a.support((-normal).to_bits()) + *offset;
    gap.set(normal, normal.measure(gap.on_a));
    gap.on_b = gap.on_a - Fine::stretch(normal.to_bits(), gap.distance);
    gap.has_points = true;
    gap.add_radii(a.radius, 0);
}

/// The most that rounding can change that gap.
#[cfg_attr(compact, inline(never))]
fn plane_error(a: &Piece, offset: &Fine, normal: &Dir) -> i64 {
    let ball = a.ball();
    let lever = if normal.is_axis() { 0 } else { (ball.center + *offset).length_bound() };
    (16 + ((3 * (ball.radius + ball.lever + lever)) >> 30)).min(PLANE_ERROR)
}
