//! One shape in the world, with the matrix that all tests on it share.

use super::extent::{Envelope, OrientedBox};
use crate::math::basis::Basis;
use crate::math::exact::I3;
use crate::narrow::{self, Piece, Placement, Tolerance};
use crate::shape::Form;
use crate::{Aabb, Body, MAX_ERROR, Placed, Real, Vec3};

/// A query's error between shapes that are within 1,000 units of their own origins.
pub(super) const TIGHT_ERROR: Real = Real::from_bits(4);

/// A shape of a link, or an obstacle.
pub(super) struct Posed<'a> {
    pub placed: Placed<'a>,
    pub basis: Basis,
}

impl<'a> Posed<'a> {
    #[inline]
    pub fn new(placed: Placed<'a>) -> Self {
        Self { placed, basis: Basis::new(placed.pose().rotation) }
    }

    /// For a shape that is not a plane.
    pub fn body(&self) -> Body<'a> {
        Body::trusted(self.placed.shape(), self.placed.pose())
    }

    /// `None` for a shape that has no point.
    #[inline]
    pub fn envelope(&self) -> Option<Envelope<'_>> {
        let (shape, position) = (self.placed.shape(), self.placed.pose().position);
        if let Form::Plane(normal) = shape.form() {
            return Some(Envelope::HalfSpace(position, self.basis.turn_dir(normal)));
        }
        let bounds = shape.bounds().unwrap_or(Aabb::EMPTY);
        (!bounds.is_empty()).then(|| {
            let center = match bounds.center().to_bits() {
                [0, 0, 0] => position,
                center => position + Vec3::from_fine(self.basis.turn_to_fine(center)),
            };
            let half = bounds.half_extents().to_bits();
            Envelope::Box(OrientedBox { center, basis: &self.basis, half })
        })
    }

    /// The shape in the frame of the world, if it is one convex piece.
    #[inline]
    pub fn piece(&self) -> Option<Piece<'a>> {
        let pose = self.placed.pose();
        let basis = (!pose.rotation.is_identity()).then_some(self.basis);
        Some(Piece::new(
            self.placed.shape().convex()?,
            Placement { basis, origin: pose.position.fine() },
        ))
    }

    /// True whenever the gap from a bounded shape to another is at most `gap`. `guess` runs from
    /// the other toward it.
    pub fn is_within(&self, other: &Posed<'_>, gap: Real, guess: I3) -> bool {
        match (&self.piece(), &other.piece()) {
            (Some(own), Some(theirs)) => narrow::are_within(own, theirs, gap.fine(), guess),
            _ => self.is_within_any(other, gap),
        }
    }

    #[inline(never)]
    fn is_within_any(&self, other: &Posed<'_>, gap: Real) -> bool {
        // An overlap test stops at the first piece and never works out a depth.
        if other.placed.overlaps(self.body()) {
            return true;
        }
        let is_small = |posed: &Posed<'_>| posed.placed.shape().reach() <= Tolerance::TIGHT_REACH;
        let error = if is_small(self) && is_small(other) { TIGHT_ERROR } else { MAX_ERROR };
        gap > Real::ZERO && other.placed.nearest(self.body(), gap + error).is_some()
    }
}
