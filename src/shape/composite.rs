//! The walks that find the pieces of a shape that has many.

use super::triangles::culling;
use super::{Parts, Surface};
use crate::math::exact;
use crate::narrow::{Piece, Sieve};
use crate::small::Trail;
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, Vec3};

/// The two forms that have many pieces.
#[derive(Clone, Copy)]
pub(crate) enum Composite<'a> {
    Surface(Surface<'a>),
    Parts(Parts<'a>),
}

/// Takes a piece's slot, and its corners if it is a triangle. It gives the limit from then on, or
/// `None` to stop the walk.
pub(crate) type VisitPiece<'v, L> = &'v mut dyn FnMut(u32, Option<&[Vec3; 3]>) -> Option<L>;

/// Each walk visits, once each, at least the pieces whose boxes meet its probe, which is in the shape's
/// own frame. Given the piece that the probe is the box of, it may leave out what that cannot reach.
impl Composite<'_> {
    /// `mover` is the piece whose box is cast.
    #[inline(never)]
    pub(crate) fn cast(
        &self,
        cast: &Cast,
        mover: Option<&Piece>,
        reach: Reach,
        trail: Trail,
        visit: VisitPiece<Reach>,
    ) {
        match self {
            Self::Surface(surface) => {
                let sieve = Sieve::along(mover, exact::sub(cast.to.to_bits(), cast.from.to_bits()));
                let matters =
                    |corners: &_, reach: Reach| sieve.is_in_the_way(corners, reach.to_bits());
                surface.cast(
                    cast,
                    reach,
                    trail,
                    culling(reach, matters, |corners, slot| visit(slot, Some(corners))),
                );
            }
            Self::Parts(Parts::Points(points)) => {
                points.cast(cast, mover, reach, trail, &mut |part| visit(part, None))
            }
            Self::Parts(parts) => parts.cast(cast, reach, trail, &mut |part| visit(part, None)),
        }
    }

    /// What lies farther than `radius` from the core of `piece` does not matter.
    #[inline(never)]
    pub(crate) fn overlap(
        &self,
        query: &Aabb,
        piece: &Piece,
        radius: Radius,
        trail: Trail,
        visit: VisitPiece<()>,
    ) {
        match self {
            Self::Surface(surface) => {
                let sieve = Sieve::around(Some(piece));
                let matters = |corners: &_, ()| sieve.is_near(corners, radius.0);
                surface.overlap(
                    query,
                    trail,
                    culling((), matters, |corners, slot| visit(slot, Some(corners))),
                );
            }
            Self::Parts(parts) => {
                parts.overlap(query, piece, radius, trail, &mut |part| visit(part, None))
            }
        }
    }

    /// The radius counts from `query`, or from the core that it holds.
    #[inline(never)]
    pub(crate) fn nearest(
        &self,
        query: &Aabb,
        core: Option<&Piece>,
        radius: Radius,
        visit: VisitPiece<Radius>,
    ) {
        match self {
            Self::Surface(surface) => {
                let sieve = Sieve::around(core);
                let matters = |corners: &_, radius: Radius| sieve.is_near(corners, radius.0);
                surface.nearest(
                    query,
                    radius,
                    culling(radius, matters, |corners, slot| visit(slot, Some(corners))),
                );
            }
            Self::Parts(parts) => parts.nearest(query, radius, &mut |part| visit(part, None)),
        }
    }
}
