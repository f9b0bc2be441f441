//! The working frame of two shapes, and their pieces in it.
//!
//! The frame's origin is the target's position, so no place in the world is special. It has the
//! world's axes if the target is one piece, and otherwise the target's own, so that its many pieces
//! need no turning.

use crate::math::basis::Basis;
use crate::math::exact::{self, I3};
use crate::math::{Fine, root};
use crate::narrow::{Obstacle, Piece, Placement, Tolerance};
use crate::shape::{ConvexPart, Element, Form};
use crate::small::IS_COMPACT;
use crate::{Aabb, Dir, Placed, Rotation, Shape, Vec3};

pub(super) struct Frame<'p, 'a> {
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
    pub(super) target: &'p Obstacle<'p>,
    pub(super) target_slot: u32,
}

impl<'p, 'a> Frame<'p, 'a> {
    /// The query is not a plane.
    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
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
    #[cfg_attr(not(compact), inline)]
    #[cfg_attr(compact, inline(never))]
    pub(super) fn tolerance(&self) -> Tolerance {
        let is_small = |placed: &Placed| placed.shape.is_within(Tolerance::TIGHT_REACH);
        if is_small(self.target) && is_small(self.query) {
            Tolerance::Tight
        } else {
            Tolerance::Loose
        }
    }

    /// Where the query's origin is.
    pub(super) fn query_origin(&self) -> Fine {
        self.placement.origin
    }

    /// A displacement of the world in the frame.
    pub(super) fn frame_offset(&self, offset: I3) -> Fine {
        Basis::turn_precisely(self.turn.inverse(), offset)
    }

    pub(super) fn frame_dir(&self, direction: Dir) -> Dir {
        if self.turn.is_identity() { direction } else { self.turn.inverse() * direction }
    }

    /// One direction of the frame in the world.
    pub(super) fn world_dir(&self, direction: Dir) -> Dir {
        if self.turn.is_identity() { direction } else { self.turn * direction }
    }

    /// The way back to the world.
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn world(&self) -> World {
        World { origin: self.target.pose.position, turn: Placement::new(Fine::ZERO, self.turn) }
    }

    /// Calls `visit` with what is in a slot of the target. A triangle's `corners` spare decoding it.
    #[inline(always)]
    pub(super) fn with_target<T>(
        &self,
        slot: u32,
        corners: Option<&[Vec3; 3]>,
        visit: impl FnOnce(&Obstacle<'_>) -> T,
    ) -> T {
        let target = self.target_piece(slot, corners);
        visit(&match &target {
            Ok(piece) => Obstacle::Piece(piece),
            Err(normal) => Obstacle::Plane(*normal),
        })
    }

    /// Calls `visit` if neither shape has parts. A compact build leaves them to the code for any shapes.
    #[inline(always)]
    pub(super) fn with_sole_pieces<T>(&self, visit: impl FnOnce(&Pieces<'_>) -> T) -> Option<T> {
        if IS_COMPACT || self.target.shape.has_parts() {
            return None;
        }
        let query = &Piece::new(self.query.shape.convex()?, self.placement);
        Some(self.with_target(0, None, |target| {
            visit(&Pieces { query, query_slot: 0, target, target_slot: 0 })
        }))
    }

    /// The target's piece in a slot, or else the normal of the plane that it is.
    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    fn target_piece(&self, slot: u32, corners: Option<&[Vec3; 3]>) -> Result<Piece<'a>, Dir> {
        if let Some(corners) = corners {
            return Ok(ConvexPart::triangle(corners).piece());
        }
        let Placed { shape, pose } = self.target;
        match shape.element(slot) {
            Element::Convex(mut part) => {
                if !shape.has_parts() && !matches!(shape, Shape::Sphere(_)) {
                    part.pose.rotation = pose.rotation;
                }
                Ok(part.piece())
            }
            Element::Plane(normal) => Err(pose.rotation * normal),
        }
    }

    /// The query's piece in a slot. `None` for a plane, which is never the query.
    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    pub(super) fn query_piece(&self, slot: u32) -> Option<Piece<'a>> {
        match self.query.shape.convex() {
            Some(convex) => Some(Piece::new(convex, self.placement)),
            None => self.query_part(slot),
        }
    }

    fn query_part(&self, slot: u32) -> Option<Piece<'a>> {
        let ConvexPart { convex, pose } = match self.query.shape.element(slot) {
            Element::Convex(part) => part,
            Element::Plane(_) => return None,
        };
        let origin = self.placement.point(pose.position.to_bits());
        let placement = if pose.rotation.is_identity() {
            Placement { origin, ..self.placement }
        } else {
            Placement::new(origin, self.rotation * pose.rotation)
        };
        let lever = if self.placement.basis.is_some() {
            root::length_bound(exact::widen(pose.position.to_bits())) as u32
        } else {
            0
        };
        Some(Piece { lever, ..Piece::new(convex, placement) })
    }

    /// The target's box in the query's own frame. `None` for a plane.
    #[inline(never)]
    pub(super) fn target_seen_from_query(&self) -> Option<Aabb> {
        let bounds = match self.target.shape.form() {
            Form::Convex(_) | Form::Plane(_) => self.target_piece(0, None).ok()?.bounds(),
            Form::Surface(_) | Form::Parts(_) => self.target.shape.bounds()?,
        };
        Some(self.placement.inverse().bounds(&bounds))
    }
}

/// Takes answers from a working frame to the world.
pub(super) struct World {
    origin: Vec3,
    turn: Placement,
}

impl World {
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn point(&self, point: Fine) -> Vec3 {
        self.origin + Vec3::from_fine(self.turn.fine_point(point))
    }

    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn dir(&self, direction: Dir) -> Dir {
        self.turn.dir(direction)
    }
}
