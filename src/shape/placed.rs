//! A shape at a pose that is known to lie in the world.

use core::ops::Deref;

use super::pieces::in_world;
use super::{Element, Form, Shape};
use crate::convex::Core;
use crate::math::basis::Basis;
use crate::math::{Fine, WORLD_RADIUS, exact, root};
use crate::narrow::{Piece, Placement};
use crate::{Aabb, Error, Pose, Real, Vec3};

const WORLD: u32 = WORLD_RADIUS.to_bits() as u32;
/// What the box of a turned shape may miss by.
const TURNING_ERROR: Real = Real::from_bits(3);

/// Any shape at a pose: the target of a query between two shapes.
///
/// Its answers are those that a scene gives for the same collider, with `()` for the id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Placed<'a> {
    pub(crate) shape: Shape<'a>,
    pub(crate) pose: Pose,
}

impl<'a> Placed<'a> {
    /// The shape at a pose, or at a position.
    ///
    /// # Errors
    /// [`Error::OutsideWorld`] if the position or a point of the shape is.
    pub fn new(shape: impl Into<Shape<'a>>, pose: impl Into<Pose>) -> Result<Self, Error> {
        let placed = Self::trusted(shape.into(), pose.into());
        if placed.is_in_world() { Ok(placed) } else { Err(Error::OutsideWorld) }
    }

    /// For a shape and pose that have passed [`new`](Self::new).
    pub(crate) const fn trusted(shape: Shape<'a>, pose: Pose) -> Self {
        Self { shape, pose }
    }

    /// The shape.
    pub const fn shape(&self) -> Shape<'a> {
        self.shape
    }

    /// The pose.
    pub const fn pose(&self) -> Pose {
        self.pose
    }

    /// A box in the world that holds the shape. `None` for a plane.
    #[cfg_attr(not(compact), inline(always))]
    pub fn bounds(&self) -> Option<Aabb> {
        // The shapes that move in bulk get the same box without being made into pieces.
        let half_extents = match &self.shape {
            Shape::Sphere(sphere) => {
                return Some(Aabb::around(self.pose.position, Vec3::splat(sphere.radius())));
            }
            _ if self.pose.rotation.is_identity() => return self.any_bounds(),
            Shape::Capsule(capsule) => [0, capsule.half_height().to_bits(), 0],
            Shape::Cuboid(cuboid) => cuboid.half_extents().to_bits(),
            _ => return self.any_bounds(),
        };
        let Fine([x, y, z]) = Basis::new(self.pose.rotation).extents(half_extents);
        let side = |fine: i64| Real::from_bits(((fine + exact::STEP - 1) >> exact::FINE) as i32);
        let extents = Vec3::new(side(x), side(y), side(z)) + Vec3::splat(self.shape.rounding());
        Some(in_world(&Aabb::around(self.pose.position, extents)).grown(TURNING_ERROR))
    }

    /// A box in the world around the piece in a slot, to within a few steps. `None` for a plane.
    pub(crate) fn piece_bounds(&self, slot: u32) -> Option<Aabb> {
        let Element::Convex(part) = self.shape.element(slot) else { return None };
        let placement = Placement::new(self.pose.position.fine(), self.pose.rotation);
        Some(in_world(&placement.bounds(&part.piece().bounds())).grown(TURNING_ERROR))
    }

    #[inline(never)]
    fn any_bounds(&self) -> Option<Aabb> {
        let Pose { position, rotation } = self.pose;
        if rotation.is_identity() {
            return Some(self.shape.bounds()?.shifted(position));
        }
        let placement = Placement::new(position.fine(), rotation);
        let bounds = match self.shape.convex() {
            // The turned box of a round hull sticks out far past the hull's own reach.
            Some(convex) if matches!(convex.core, Core::Hull(_)) => {
                let turned = Piece::new(convex, placement).bounds();
                let ball =
                    Aabb::around(position, Vec3::splat(Real::from_bits(convex.reach() as i32)));
                Aabb::new(turned.min.max(ball.min), turned.max.min(ball.max))
            }
            Some(convex) => Piece::new(convex, placement).bounds(),
            None => placement.bounds(&self.shape.bounds()?),
        };
        Some(in_world(&bounds).grown(TURNING_ERROR))
    }

    #[inline]
    fn is_in_world(&self) -> bool {
        self.fits_world_at(self.pose.position)
    }

    /// Whether the shape, turned as it is, would lie in the world at `position`.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn fits_world_at(&self, position: Vec3) -> bool {
        // Far from the edge, which is nearly always, no root is needed.
        let away = root::length_bound(exact::widen(position.to_bits()));
        u32::try_from(i64::from(WORLD) - away).is_ok_and(|room| self.shape.is_within(room))
            || Self::trusted(self.shape, Pose { position, ..self.pose }).is_just_in_world()
    }

    #[cold]
    fn is_just_in_world(&self) -> bool {
        if !self.pose.position.is_in_world() {
            return false;
        }
        if self.pose.position.reach() + self.shape.reach() <= WORLD {
            return true;
        }
        let center = self.pose.inverse_transform_point(Vec3::ZERO);
        let is_near = |bounds: Aabb| {
            (bounds.max - center).abs().max((bounds.min - center).abs()).is_in_world()
        };
        // An edit may fill any of the bounds.
        self.shape.bounds().is_none_or(is_near)
            || !self.shape.is_editable_kind()
                && self.shape.slots().all(|slot| match self.shape.element(slot) {
                    Element::Convex(mut part) => {
                        part.pose.position -= center;
                        part.reach() <= WORLD
                    }
                    Element::Plane(_) => true,
                })
    }
}

/// A bounded shape at a pose: what a query asks about. It is also a [`Placed`], so one body can be
/// tested against another.
///
/// ```
/// use samehit::{Body, Cuboid, Real, Sphere, real, vec3};
/// let block = Body::new(Cuboid::new(vec3!(1, 1, 1))?, vec3!(0, 0, 0))?;
/// let ball = Body::new(Sphere::new(real!(0.5))?, vec3!(0, 4, 0))?;
/// assert!(!block.overlaps(&ball));
/// assert_eq!(block.nearest(&ball, Real::MAX).map(|near| near.distance), Some(real!(2.5)));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Body<'a>(Placed<'a>);

impl<'a> Body<'a> {
    /// The shape at a pose, or at a position.
    ///
    /// # Errors
    /// [`Error::Unbounded`] for a plane, and [`Error::OutsideWorld`].
    pub fn new(shape: impl Into<Shape<'a>>, pose: impl Into<Pose>) -> Result<Self, Error> {
        Placed::new(shape, pose)?.try_into()
    }

    /// For a shape and pose that have passed [`new`](Self::new).
    pub(crate) const fn trusted(shape: Shape<'a>, pose: Pose) -> Self {
        Self(Placed::trusted(shape, pose))
    }
}

impl<'a> TryFrom<Placed<'a>> for Body<'a> {
    type Error = Error;
    #[inline]
    fn try_from(placed: Placed<'a>) -> Result<Self, Error> {
        match placed.shape.form() {
            Form::Plane(_) => Err(Error::Unbounded),
            Form::Convex(_) | Form::Surface(_) | Form::Parts(_) => Ok(Self(placed)),
        }
    }
}

impl<'a> Deref for Body<'a> {
    type Target = Placed<'a>;
    fn deref(&self) -> &Placed<'a> {
        &self.0
    }
}
