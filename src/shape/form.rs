//! How queries see a shape: as one of four forms.
//!
//! Every `match` on a shape or a form names each case, so a new shape does not compile until each
//! query handles it. A *slot* is a piece's place in its shape, and is 0 in a shape of one piece.

use super::sheet::Sheet;
use super::{Cells, Composite, ConvexPart, Parts, PieceId, Scaled, Shape, Surface};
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
        match self {
            Self::Scaled(scaled) => scaled_form(scaled),
            _ => self.unscaled_form(),
        }
    }

    #[inline(always)]
    fn unscaled_form(&self) -> Form<'a> {
        let surface = |sheet| Form::Surface(Surface { sheet, scale: None });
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
            Self::Mesh(mesh) => return surface(Sheet::Mesh(*mesh)),
            Self::Heightfield(field) => return surface(Sheet::Heightfield(*field)),
            Self::Terrain(terrain) => return surface(Sheet::Terrain(*terrain)),
            Self::Compound(compound) => return Form::Parts(Parts::Compound(*compound, None)),
            Self::Voxels(voxels) => return Form::Parts(Parts::Voxels(*voxels, None)),
            // The geometry of an instance is never an instance.
            Self::Scaled(_) => (Core::Point, Real::ZERO),
            Self::Points(points) => return Form::Parts(Parts::Points(*points)),
        };
        Form::Convex(Convex { core, radius: radius.to_bits() })
    }

    /// The shape as a core and a radius, if it is one bounded convex piece.
    #[cfg_attr(compact, inline(never))]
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
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn surface(&self) -> Option<Surface<'a>> {
        match self.form() {
            Form::Surface(surface) => Some(surface),
            Form::Convex(_) | Form::Plane(_) | Form::Parts(_) => None,
        }
    }

    /// The shape as its cells, if it is voxels.
    #[inline(always)]
    pub(crate) fn cells(&self) -> Option<Cells<'a>> {
        match self {
            Self::Voxels(voxels) => Some(voxels.cells(None)),
            Self::Scaled(scaled) => match scaled.unscaled() {
                Self::Voxels(voxels) => Some(voxels.cells(Some(scaled.stretch().scale))),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it knows where its own pieces run on into each other.
    #[inline]
    pub(crate) fn knows_seams(&self) -> bool {
        match self.form() {
            Form::Surface(_) | Form::Parts(Parts::Voxels(..)) => true,
            Form::Convex(_)
            | Form::Plane(_)
            | Form::Parts(Parts::Compound(..) | Parts::Points(_)) => false,
        }
    }

    /// Whether it is a surface that holds all that is under it.
    #[cfg(feature = "character")]
    pub(crate) fn is_ground(&self) -> bool {
        self.surface().is_some_and(|surface| surface.down().is_some())
    }

    pub(crate) fn has_parts(&self) -> bool {
        self.composite().is_some()
    }

    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    pub(crate) fn element(&self, slot: u32) -> Element<'a> {
        Element::Convex(match self.form() {
            Form::Convex(convex) => ConvexPart::centered(convex),
            Form::Plane(normal) => return Element::Plane(normal),
            Form::Surface(surface) => ConvexPart::triangle(&surface.corners(slot)),
            Form::Parts(parts) => parts.part(slot),
        })
    }

    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn piece_id(&self, slot: u32) -> PieceId {
        match self.form() {
            Form::Convex(_) | Form::Plane(_) => PieceId::WHOLE,
            Form::Surface(surface) => surface.piece_id(slot),
            Form::Parts(parts) => parts.piece_id(slot),
        }
    }

    /// The slot of the piece after this one, or of the first.
    #[inline(never)]
    fn next_slot(&self, after: Option<u32>) -> Option<u32> {
        match self.form() {
            Form::Convex(_) | Form::Plane(_) => after.is_none().then_some(0),
            Form::Surface(surface) => surface.sheet.slot_after(after),
            Form::Parts(parts) => parts.slot_after(after),
        }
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
            Form::Surface(surface) => surface.bounds(),
            Form::Parts(parts) => parts.bounds(),
        })
    }

    /// The radius around the sharp core: a sphere's or capsule's own, or another shape's rounding.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn rounding(&self) -> Real {
        match self.form() {
            Form::Convex(convex) => Real::from_bits(convex.radius),
            Form::Parts(Parts::Points(points)) => points.radius(),
            Form::Plane(_)
            | Form::Surface(_)
            | Form::Parts(Parts::Compound(..) | Parts::Voxels(..)) => Real::ZERO,
        }
    }

    /// The steps from the origin to the farthest point, rounded up. Zero for a plane. Edits do not change it.
    #[inline]
    pub(crate) fn reach(&self) -> u32 {
        if let Self::Scaled(scaled) = self {
            return scaled.stretch().reach;
        }
        match self.unscaled_form() {
            Form::Convex(convex) => convex.reach(),
            Form::Plane(_) => 0,
            Form::Surface(Surface { sheet: Sheet::Mesh(mesh), .. }) => mesh.reach(),
            Form::Surface(Surface { sheet: Sheet::Heightfield(field), .. }) => field.reach(),
            Form::Surface(Surface { sheet: Sheet::Terrain(terrain), .. }) => terrain.reach(),
            Form::Parts(Parts::Compound(compound, _)) => compound.reach(),
            Form::Parts(Parts::Points(points)) => points.reach(),
            Form::Parts(Parts::Voxels(voxels, _)) => voxels.bounds().far_corner().reach(),
        }
    }

    /// Whether every point lies within `steps` of the origin. Never for a plane.
    #[inline]
    pub(crate) fn is_within(&self, steps: u32) -> bool {
        if let Self::Scaled(scaled) = self {
            return scaled.stretch().reach <= steps;
        }
        match self.unscaled_form() {
            Form::Convex(convex) => convex.is_within(steps),
            Form::Plane(_) => false,
            Form::Surface(_) | Form::Parts(_) => self.reach() <= steps,
        }
    }
}

#[inline(never)]
fn scaled_form<'a>(scaled: &Scaled<'a>) -> Form<'a> {
    let scale = scaled.stretch().scale;
    match scaled.unscaled().unscaled_form() {
        Form::Convex(convex) => Form::Convex(convex.scaled(&scale)),
        Form::Surface(surface) => Form::Surface(Surface { scale: Some(scale), ..surface }),
        Form::Parts(Parts::Compound(compound, _)) => {
            Form::Parts(Parts::Compound(compound, Some(scale)))
        }
        Form::Parts(Parts::Voxels(voxels, _)) => Form::Parts(Parts::Voxels(voxels, Some(scale))),
        // These have no instances.
        form @ (Form::Plane(_) | Form::Parts(Parts::Points(_))) => form,
    }
}
