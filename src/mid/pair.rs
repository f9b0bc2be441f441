//! The working frame of two shapes, and the pairs of their pieces that are near each other.
//!
//! The frame's origin is the target's position, so no place in the world is special. It has the
//! world's axes if the target is one piece, and otherwise the target's own, so that its many pieces
//! need no turning.

use super::pieces::Part;
use super::{Placed, Shape};
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, L3};
use crate::math::root;
use crate::narrow::{Obstacle, Piece, Placement, Tolerance};
use crate::spatial::{Cast, Reach};
use crate::{Aabb, Dir, Real, Rotation, Vec3};

/// What culling adds to a box: the largest error of an answer, and that of placing a piece.
pub(crate) const CULL_MARGIN: Real = Real::from_bits(crate::MAX_ERROR.to_bits() + 8);

pub(super) struct Pair<'p, 'a> {
    pub(super) target: &'p Placed<'a>,
    pub(super) query: &'p Placed<'a>,
    /// From the frame's axes to the world's.
    turn: Rotation,
    /// The query's rotation and placement in the frame.
    rotation: Rotation,
    placement: Placement,
}

/// One piece of each shape, with the slots that name them.
pub(super) struct Pieces<'p> {
    pub(super) query: &'p Piece<'p>,
    pub(super) query_slot: u32,
    pub(super) target: Obstacle<'p>,
    pub(super) target_slot: u32,
}

impl<'p, 'a> Pair<'p, 'a> {
    /// The query is not a plane.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn new(target: &'p Placed<'a>, query: &'p Placed<'a>) -> Self {
        let turn = if target.shape.has_parts() { target.pose.rotation } else { Rotation::IDENTITY };
        let rotation = match query.shape {
            Shape::Sphere(_) => Rotation::IDENTITY,
            _ if turn.is_identity() => query.pose.rotation,
            _ => turn.inverse() * query.pose.rotation,
        };
        let origin = Basis::turn_precisely(
            turn.inverse(),
            query.pose.position.steps_from(target.pose.position),
        );
        Self { target, query, turn, rotation, placement: Placement::new(origin, rotation) }
    }

    /// The promised error for the two shapes.
    #[inline]
    pub(super) fn tolerance(&self) -> Tolerance {
        let is_small = |placed: &Placed| placed.shape.is_within(Tolerance::TIGHT_REACH);
        if is_small(self.target) && is_small(self.query) {
            Tolerance::Tight
        } else {
            Tolerance::Loose
        }
    }

    /// Where the query's origin is.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn query_origin(&self) -> L3 {
        self.placement.origin
    }

    /// A displacement of the world in the frame.
    #[inline]
    pub(super) fn frame_offset(&self, offset: I3) -> L3 {
        Basis::turn_precisely(self.turn.inverse(), offset)
    }

    #[inline]
    pub(super) fn frame_dir(&self, direction: Dir) -> Dir {
        if self.turn.is_identity() { direction } else { self.turn.inverse() * direction }
    }

    /// The way back to the world.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn world(&self) -> World {
        World { origin: self.target.pose.position, turn: Placement::new([0; 3], self.turn) }
    }

    /// Calls `visit` if the target is one piece or a plane.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn with_sole_target<T>(&self, visit: impl FnOnce(Obstacle<'_>) -> T) -> Option<T> {
        let Placed { shape, pose } = self.target;
        let piece;
        let obstacle = if let Shape::Plane(plane) = shape {
            Obstacle::Plane(pose.rotation * plane.normal())
        } else {
            let rotation =
                if let Shape::Sphere(_) = shape { Rotation::IDENTITY } else { pose.rotation };
            piece = Piece::new(shape.convex()?, Placement::new([0; 3], rotation));
            Obstacle::Piece(&piece)
        };
        Some(visit(obstacle))
    }

    /// Calls `visit` if each shape is one piece.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn with_sole_pieces<T>(&self, visit: impl FnOnce(&Pieces<'_>) -> T) -> Option<T> {
        let query = Piece::new(self.query.shape.convex()?, self.placement);
        self.with_sole_target(|target| {
            visit(&Pieces { query: &query, query_slot: 0, target, target_slot: 0 })
        })
    }

    /// Visits every piece of the query, until the visitor says no. True if it never did.
    #[inline]
    pub(super) fn all_query_pieces(&self, visit: &mut dyn FnMut(&Piece<'_>, u32) -> bool) -> bool {
        match self.query.shape.convex() {
            Some(convex) => visit(&Piece::new(convex, self.placement), 0),
            None => {
                self.query.shape.all_parts(&mut |part| visit(&self.query_piece(part), part.slot))
            }
        }
    }

    /// Visits the pairs of pieces that may be within `margin`, until the visitor says no. True if it never did.
    pub(super) fn all_close(
        &self,
        margin: Real,
        visit: &mut dyn FnMut(&Pieces<'_>) -> bool,
    ) -> bool {
        let margin = margin.max(Real::ZERO) + CULL_MARGIN;
        let mut against_target = |query: &Piece<'_>, query_slot: u32| {
            let mut visit = |target: Obstacle<'_>, target_slot| {
                visit(&Pieces { query, query_slot, target, target_slot })
            };
            self.with_sole_target(|target| visit(target, 0)).unwrap_or_else(|| {
                let around = query.bounds().grown(margin);
                self.target.shape.all_overlapping(&around, &mut |part| {
                    visit(Obstacle::Piece(&target_piece(part)), part.slot)
                })
            })
        };
        match self.target_seen_from_query() {
            Some(bounds) => self.query.shape.all_overlapping(&bounds.grown(margin), &mut |part| {
                against_target(&self.query_piece(part), part.slot)
            }),
            None => self.all_query_pieces(&mut against_target),
        }
    }

    /// Visits the pairs of pieces whose signed distance may be at most `reach`, nearer first. The
    /// visitor gives the reach from then on.
    pub(super) fn each_near(&self, reach: Real, visit: &mut dyn FnMut(&Pieces<'_>) -> Real) {
        // Any two pieces whose boxes overlap may be deeper than the deepest so far.
        let steps = |reach: Real| reach.to_bits().max(0) as u32 + CULL_MARGIN.to_bits() as u32;
        let mut limit = steps(reach);
        let mut against_target = |query: &Piece<'_>, query_slot: u32| {
            let start = limit;
            let mut visit = |target: Obstacle<'_>, target_slot| {
                limit = steps(visit(&Pieces { query, query_slot, target, target_slot }));
                limit
            };
            if self.with_sole_target(|target| visit(target, 0)).is_none() {
                // The core's box with the radius added to the reach is rounder than the piece's box.
                let (core, radius) =
                    (Piece { radius: 0, ..*query }.bounds(), exact::to_steps(query.radius) as u32);
                self.target.shape.walk_nearest(&core, start + radius, &mut |part| {
                    Some(visit(Obstacle::Piece(&target_piece(part)), part.slot) + radius)
                });
            }
            limit
        };
        match self.target_seen_from_query() {
            Some(bounds) => self.query.shape.walk_nearest(&bounds, steps(reach), &mut |part| {
                Some(against_target(&self.query_piece(part), part.slot))
            }),
            None => {
                self.all_query_pieces(&mut |piece, slot| {
                    against_target(piece, slot);
                    true
                });
            }
        }
    }

    /// Visits the target's pieces that `bounds` may meet as it moves by `motion`, nearer first.
    /// False if the visitor stopped the walk.
    #[inline]
    pub(super) fn all_along(
        &self,
        bounds: &dyn Fn() -> Aabb,
        motion: L3,
        reach: Reach,
        visit: &mut dyn FnMut(Obstacle<'_>, u32) -> Option<Reach>,
    ) -> bool {
        self.with_sole_target(|target| visit(target, 0).is_some()).unwrap_or_else(|| {
            let mut all = true;
            self.target.shape.walk_cast(
                &cast(&bounds(), Vec3::from_fine(motion)),
                reach,
                &mut |part| {
                    let reach = visit(Obstacle::Piece(&target_piece(part)), part.slot);
                    all = reach.is_some();
                    reach.map(|reach| reach.0)
                },
            );
            all
        })
    }

    fn query_piece<'q>(&self, part: &Part<'q>) -> Piece<'q> {
        let origin = self.placement.point(part.pose.position.to_bits());
        let placement = if part.pose.rotation.is_identity() {
            Placement { origin, ..self.placement }
        } else {
            Placement::new(origin, self.rotation * part.pose.rotation)
        };
        let lever = if self.placement.basis.is_some() {
            root::length_bound(exact::widen(part.pose.position.to_bits())) as u32
        } else {
            0
        };
        Piece { lever, ..Piece::new(part.convex, placement) }
    }

    /// The target's box in the query's own frame, if the query has parts and the target has a box.
    #[cfg_attr(target_os = "none", inline(never))]
    fn target_seen_from_query(&self) -> Option<Aabb> {
        if !self.query.shape.has_parts() {
            return None;
        }
        let bounds = self.with_sole_target(|target| match target {
            Obstacle::Piece(piece) => Some(piece.bounds()),
            Obstacle::Plane(_) => None,
        });
        Some(
            self.placement.inverse().bounds(&bounds.unwrap_or_else(|| self.target.shape.bounds())?),
        )
    }
}

/// The cast that meets the box of anything that a shape within `bounds` hits as it moves.
#[inline]
pub(super) fn cast(bounds: &Aabb, motion: Vec3) -> Cast {
    let from = bounds.center();
    Cast { from, to: from + motion, extent: bounds.half_extents() + Vec3::splat(CULL_MARGIN) }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn target_piece<'a>(part: &Part<'a>) -> Piece<'a> {
    Piece::new(part.convex, Placement::new(part.pose.position.fine(), part.pose.rotation))
}

/// Takes answers from a working frame to the world.
pub(super) struct World {
    origin: Vec3,
    turn: Placement,
}

impl World {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn point(&self, point: L3) -> Vec3 {
        self.origin + Vec3::from_fine(self.turn.fine_point(point))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn dir(&self, direction: Dir) -> Dir {
        self.turn.dir(direction)
    }
}
