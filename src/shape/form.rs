//! How queries see a shape: as one of four forms.
//!
//! Every `match` on a shape or a form names each case, so a new shape does not compile until each
//! query handles it. A *slot* is a piece's place in its shape, and is 0 in a shape of one piece.

use super::{Composite, ConvexPart, Parts, PieceId, Shape, Surface};
use crate::convex::{Convex, Core, Curved};
use crate::{Aabb, Dir, Real};

pub(crate) enum Form<'a> {
    Convex(Convex<'a>),
    /// All that is behind the plane through the origin with this normal.
    Plane(Dir),
    Surface(Surface<'a>),
    Parts(Parts<'a>),
}

/// What is in one slot of a shape.
pub(crate) enum Element<'a> {
    Convex(ConvexPart<'a>),
    Plane(Dir),
}

impl<'a> Shape<'a> {
    /// It is always inlined, so that a caller pays only for what it reads of the form.
    #[inline(always)]
    pub(crate) fn form(&self) -> Form<'a> {
        let curved = |half_height: Real, radius: Real, pointed, _on| {
            let (half_height, radius) = (half_height.to_bits(), radius.to_bits());
            Core::Curved(Curved { half_height, radius, pointed, _on })
        };
        let (core, radius) = match self {
            Self::Sphere(sphere) => (Core::Point, sphere.radius()),
            Self::Capsule(capsule) => {
                (Core::segment(capsule.half_height().to_bits()), capsule.radius())
            }
            Self::Cuboid(cuboid) => {
                (Core::Cuboid(cuboid.half_extents().to_bits()), cuboid.rounding())
            }
            Self::Triangle(triangle) => (Core::triangle(triangle.points()), triangle.rounding()),
            Self::Cylinder(it) => {
                (curved(it.half_height(), it.radius(), false, it.on), it.rounding())
            }
            Self::Cone(it) => (curved(it.half_height(), it.radius(), true, it.on), it.rounding()),
            Self::Hull(hull) => (Core::Hull(*hull), hull.rounding()),
            Self::Plane(plane) => return Form::Plane(plane.normal()),
            Self::Mesh(mesh) => return Form::Surface(Surface::Mesh(*mesh)),
            Self::Heightfield(field) => return Form::Surface(Surface::Heightfield(*field)),
            Self::Compound(compound) => return Form::Parts(Parts::Compound(*compound)),
            Self::Points(points) => return Form::Parts(Parts::Points(*points)),
        };
        Form::Convex(Convex { core, radius: radius.to_bits() })
    }

    /// The shape as a core and a radius, if it is one bounded convex piece.
    #[cfg_attr(small, inline(never))]
    pub(crate) fn convex(&self) -> Option<Convex<'a>> {
        match self.form() {
            Form::Convex(convex) => Some(convex),
            Form::Plane(_) | Form::Surface(_) | Form::Parts(_) => None,
        }
    }

    /// The shape as its pieces, if it has many.
    pub(crate) fn composite(&self) -> Option<Composite<'a>> {
        match self.form() {
            Form::Surface(surface) => Some(Composite::Surface(surface)),
            Form::Parts(parts) => Some(Composite::Parts(parts)),
            Form::Convex(_) | Form::Plane(_) => None,
        }
    }

    /// The shape as its triangles, if it is a surface.
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn surface(&self) -> Option<Surface<'a>> {
        match self.form() {
            Form::Surface(surface) => Some(surface),
            Form::Convex(_) | Form::Plane(_) | Form::Parts(_) => None,
        }
    }

    pub(crate) fn has_parts(&self) -> bool {
        self.composite().is_some()
    }

    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    pub(crate) fn element(&self, slot: u32) -> Element<'a> {
        Element::Convex(match self.form() {
            Form::Convex(convex) => ConvexPart::centered(convex),
            Form::Plane(normal) => return Element::Plane(normal),
            Form::Surface(surface) => ConvexPart::triangle(&surface.corners(slot)),
            Form::Parts(parts) => parts.part(slot),
        })
    }

    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn piece_id(&self, slot: u32) -> PieceId {
        match self.form() {
            Form::Convex(_) | Form::Plane(_) => PieceId::WHOLE,
            Form::Surface(surface) => surface.piece_id(slot),
            Form::Parts(_) => PieceId { part: Some(slot), ..PieceId::WHOLE },
        }
    }

    /// The slot of the piece after this one, or of the first.
    #[inline(never)]
    fn next_slot(&self, after: Option<u32>) -> Option<u32> {
        let next = after.map_or(0, |slot| slot + 1);
        let count = match self.form() {
            Form::Convex(_) | Form::Plane(_) => 1,
            Form::Surface(Surface::Mesh(mesh)) => return mesh.slot_after(after),
            Form::Surface(Surface::Heightfield(field)) => return field.solid_slot_from(next),
            Form::Parts(Parts::Compound(compound)) => compound.len(),
            Form::Parts(Parts::Points(points)) => points.points().len() as u32,
        };
        (next < count).then_some(next)
    }

    /// The slot of each piece.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> {
        core::iter::successors(self.next_slot(None), |&slot| self.next_slot(Some(slot)))
    }

    /// The box around the shape in its own frame. `None` for a plane.
    #[inline]
    pub fn bounds(&self) -> Option<Aabb> {
        Some(match self.form() {
            Form::Convex(convex) => convex.core.bounds().grown(Real::from_bits(convex.radius)),
            Form::Plane(_) => return None,
            Form::Surface(Surface::Mesh(mesh)) => mesh.bounds(),
            Form::Surface(Surface::Heightfield(field)) => field.bounds(),
            Form::Parts(Parts::Compound(compound)) => compound.bounds(),
            Form::Parts(Parts::Points(points)) => points.bounds(),
        })
    }

    /// The radius around the sharp core: a sphere's or capsule's own, or another shape's rounding.
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn rounding(&self) -> Real {
        match self.form() {
            Form::Convex(convex) => Real::from_bits(convex.radius),
            Form::Parts(Parts::Points(points)) => points.radius(),
            Form::Plane(_) | Form::Surface(_) | Form::Parts(Parts::Compound(_)) => Real::ZERO,
        }
    }

    /// The steps from the origin to the farthest point, rounded up. Zero for a plane.
    #[inline]
    pub(crate) fn reach(&self) -> u32 {
        match self.form() {
            Form::Convex(convex) => convex.reach(),
            Form::Plane(_) => 0,
            Form::Surface(Surface::Mesh(mesh)) => mesh.reach(),
            Form::Surface(Surface::Heightfield(field)) => field.reach(),
            Form::Parts(Parts::Compound(compound)) => compound.reach(),
            Form::Parts(Parts::Points(points)) => points.reach(),
        }
    }

    /// Whether every point lies within `steps` of the origin. Never for a plane.
    #[inline]
    pub(crate) fn is_within(&self, steps: u32) -> bool {
        match self.form() {
            Form::Convex(convex) => convex.is_within(steps),
            Form::Plane(_) => false,
            Form::Surface(_) | Form::Parts(_) => self.reach() <= steps,
        }
    }
}
