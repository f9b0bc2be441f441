//! A shape at a pose that is known to lie in the world.

use core::ops::Deref;

use super::Shape;
use crate::convex::Convex;
use crate::math::basis::Basis;
use crate::math::{WORLD_RADIUS, exact, root};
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
    pub(super) shape: Shape<'a>,
    pub(super) pose: Pose,
}

impl<'a> Placed<'a> {
    /// The shape at a pose, or at a position.
    ///
    /// # Errors
    /// [`Error::OutsideWorld`] if the position or a point of the shape is.
    #[inline]
    pub fn new(shape: impl Into<Shape<'a>>, pose: impl Into<Pose>) -> Result<Self, Error> {
        let placed = Self::trusted(shape.into(), pose.into());
        if placed.is_in_world() { Ok(placed) } else { Err(Error::OutsideWorld) }
    }

    /// For a shape and pose that have passed [`new`](Self::new).
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) const fn trusted(shape: Shape<'a>, pose: Pose) -> Self {
        Self { shape, pose }
    }

    /// The shape.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub const fn shape(&self) -> Shape<'a> {
        self.shape
    }

    /// The pose.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub const fn pose(&self) -> Pose {
        self.pose
    }

    /// A box in the world that holds the shape. `None` for a plane.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn bounds(&self) -> Option<Aabb> {
        let half_extents = match &self.shape {
            Shape::Sphere(sphere) => {
                return Some(Aabb::around(self.pose.position, Vec3::splat(sphere.radius())));
            }
            _ if self.pose.rotation.is_identity() => return self.any_bounds(),
            Shape::Capsule(capsule) => [0, capsule.half_height().to_bits(), 0],
            Shape::Cuboid(cuboid) => cuboid.half_extents().to_bits(),
            _ => return self.any_bounds(),
        };
        // The shapes that move in bulk get the same box without being made into pieces.
        let [x, y, z] = Basis::new(self.pose.rotation).extents(half_extents);
        let side = |fine: i64| Real::from_bits(((fine + exact::STEP - 1) >> exact::FINE) as i32);
        let extents = Vec3::new(side(x), side(y), side(z)) + Vec3::splat(self.shape.rounding());
        Some(in_world(&Aabb::around(self.pose.position, extents)).grown(TURNING_ERROR))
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
            Some(convex) if matches!(self.shape, Shape::Hull(_)) => {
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
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn fits_world_at(&self, position: Vec3) -> bool {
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
        self.shape.bounds().is_none_or(is_near)
            || self.shape.all_parts(|part| {
                farthest(&part.convex, &Pose { position: part.pose.position - center, ..part.pose })
                    <= WORLD
            })
    }
}

/// The part of a box that is in the cube around the world. The corners of a turned box can pass
/// the world, though the shape in it does not.
#[inline]
pub(super) fn in_world(bounds: &Aabb) -> Aabb {
    let world = Vec3::splat(WORLD_RADIUS);
    Aabb::new(bounds.min.clamp(-world, world), bounds.max.clamp(-world, world))
}

/// The steps from the origin to the farthest point of a convex shape at a pose, rounded up.
pub(super) fn farthest(convex: &Convex, pose: &Pose) -> u32 {
    let square = convex.core.farthest_squared(pose.inverse_transform_point(Vec3::ZERO));
    root::root_above(square).saturating_add(convex.radius as u32)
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
    #[inline]
    pub fn new(shape: impl Into<Shape<'a>>, pose: impl Into<Pose>) -> Result<Self, Error> {
        Placed::new(shape, pose)?.try_into()
    }

    /// For a shape and pose that have passed [`new`](Self::new).
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) const fn trusted(shape: Shape<'a>, pose: Pose) -> Self {
        Self(Placed::trusted(shape, pose))
    }
}

impl<'a> TryFrom<Placed<'a>> for Body<'a> {
    type Error = Error;
    #[inline]
    fn try_from(placed: Placed<'a>) -> Result<Self, Error> {
        if let Shape::Plane(_) = placed.shape { Err(Error::Unbounded) } else { Ok(Self(placed)) }
    }
}

impl<'a> Deref for Body<'a> {
    type Target = Placed<'a>;
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn deref(&self) -> &Placed<'a> {
        &self.0
    }
}
