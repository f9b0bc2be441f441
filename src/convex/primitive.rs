//! The convex shapes that a few numbers describe.

use crate::feature::CurvedOn;
use crate::math::{Fine, WORLD_RADIUS, digest_fields};
use crate::{Digest, Digestible, Dir, Error, Pose, Real, Rotation, Vec3};

/// `?` for constant functions.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

/// Checks a shape whose points all lie within `radius` of a core that reaches as far as `corner`.
pub(crate) const fn check_size(corner: Vec3, radius: Real) -> Result<(), Error> {
    if radius.to_bits() < 0 {
        Err(Error::NegativeRadius(radius))
    } else if corner.is_within(WORLD_RADIUS.to_bits() as i64 - radius.to_bits() as i64) {
        Ok(())
    } else {
        Err(Error::ShapeTooLarge)
    }
}

const fn check_extent(extent: Real) -> Result<(), Error> {
    if extent.to_bits() < 0 { Err(Error::NegativeExtent(extent)) } else { Ok(()) }
}

/// Checks a cylinder or a cone.
const fn check_curved(half_height: Real, radius: Real, rounding: Real) -> Result<CurvedOn, Error> {
    attempt!(check_extent(half_height));
    attempt!(check_size(Vec3::ZERO, radius));
    attempt!(check_size(Vec3::new(radius, half_height, Real::ZERO), rounding));
    CurvedOn::check()
}

/// A solid ball about its origin. With no radius it is a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sphere {
    radius: Real,
}

impl Sphere {
    /// The sphere of no radius.
    pub const POINT: Self = Self { radius: Real::ZERO };

    /// The sphere of this radius.
    ///
    /// # Errors
    /// If the radius is negative or larger than the world's.
    pub const fn new(radius: Real) -> Result<Self, Error> {
        attempt!(check_size(Vec3::ZERO, radius));
        Ok(Self { radius })
    }

    /// The radius.
    pub const fn radius(&self) -> Real {
        self.radius
    }
}

/// All points within a radius of a segment along Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Capsule {
    half_height: Real,
    radius: Real,
}

impl Capsule {
    /// The capsule around the segment from `-half_height` to `half_height`. The caps add to that.
    ///
    /// # Errors
    /// If a size is negative or the shape is larger than the world.
    pub const fn new(half_height: Real, radius: Real) -> Result<Self, Error> {
        attempt!(check_extent(half_height));
        attempt!(check_size(Vec3::new(Real::ZERO, half_height, Real::ZERO), radius));
        Ok(Self { half_height, radius })
    }

    /// The capsule around the segment from `a` to `b`, and the pose that puts it there. Up to
    /// 1,000 units of length, its ends are within 2 steps of those points.
    ///
    /// # Errors
    /// If the radius is negative or a point is outside the world.
    pub fn between(a: Vec3, b: Vec3, radius: Real) -> Result<(Self, Pose), Error> {
        if !(a.is_in_world() && b.is_in_world()) {
            return Err(Error::OutsideWorld);
        }
        let span = b - a;
        let half_height = Real::from_fine(crate::math::root::fine_length(span.to_bits()) / 2);
        let middle = Vec3::from_fine(Fine((a.fine() + b.fine()).0.map(|sum| sum / 2)));
        let rotation =
            span.normalize().map_or(Rotation::IDENTITY, |axis| Rotation::between(Dir::Y, axis));
        Ok((Self::new(half_height, radius)?, Pose::new(middle, rotation)))
    }

    /// Half the segment's length.
    pub const fn half_height(&self) -> Real {
        self.half_height
    }

    /// The radius.
    pub const fn radius(&self) -> Real {
        self.radius
    }
}

/// A solid box about its origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cuboid {
    half_extents: Vec3,
    rounding: Real,
}

impl Cuboid {
    /// The box that reaches `half_extents` each way.
    ///
    /// # Errors
    /// If a half extent is negative or the shape is larger than the world.
    pub const fn new(half_extents: Vec3) -> Result<Self, Error> {
        attempt!(check_extent(half_extents.x));
        attempt!(check_extent(half_extents.y));
        attempt!(check_extent(half_extents.z));
        Self { half_extents, rounding: Real::ZERO }.rounded(Real::ZERO)
    }

    /// All points within `radius` of the sharp shape, which is therefore larger.
    ///
    /// # Errors
    /// If the radius is negative or the shape is larger than the world.
    pub const fn rounded(self, radius: Real) -> Result<Self, Error> {
        attempt!(check_size(self.half_extents, radius));
        Ok(Self { rounding: radius, ..self })
    }

    /// The half extents, without the rounding.
    pub const fn half_extents(&self) -> Vec3 {
        self.half_extents
    }

    /// The rounding radius.
    pub const fn rounding(&self) -> Real {
        self.rounding
    }
}

/// One triangle. Its front is the side from which the points run counter-clockwise. It may be degenerate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Triangle {
    points: [Vec3; 3],
    rounding: Real,
}

impl Triangle {
    /// The triangle with these corners.
    ///
    /// # Errors
    /// If a corner is farther from the origin than the world's radius.
    pub const fn new(points: [Vec3; 3]) -> Result<Self, Error> {
        Self { points, rounding: Real::ZERO }.rounded(Real::ZERO)
    }

    /// All points within `radius` of the triangle: a solid.
    ///
    /// # Errors
    /// If the radius is negative or the shape is larger than the world.
    pub const fn rounded(self, radius: Real) -> Result<Self, Error> {
        attempt!(check_size(self.points[0], radius));
        attempt!(check_size(self.points[1], radius));
        attempt!(check_size(self.points[2], radius));
        Ok(Self { rounding: radius, ..self })
    }

    /// The corners.
    pub const fn points(&self) -> [Vec3; 3] {
        self.points
    }

    /// The rounding radius.
    pub const fn rounding(&self) -> Real {
        self.rounding
    }
}

macro_rules! curved {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name {
            half_height: Real,
            radius: Real,
            rounding: Real,
            pub(crate) on: CurvedOn,
        }

        impl $name {
            /// The shape from `-half_height` to `half_height` along Y.
            ///
            /// # Errors
            /// If a size is negative, the shape is larger than the world, or the feature `curved` is off.
            pub const fn new(half_height: Real, radius: Real) -> Result<Self, Error> {
                Self::checked(half_height, radius, Real::ZERO)
            }

            /// All points within `radius` of the sharp shape, which is therefore larger.
            ///
            /// # Errors
            /// If the radius is negative or the shape is larger than the world.
            pub const fn rounded(self, radius: Real) -> Result<Self, Error> {
                Self::checked(self.half_height, self.radius, radius)
            }

            /// Half the height, without the rounding.
            pub const fn half_height(&self) -> Real {
                self.half_height
            }

            /// The radius, without the rounding.
            pub const fn radius(&self) -> Real {
                self.radius
            }

            /// The rounding radius.
            pub const fn rounding(&self) -> Real {
                self.rounding
            }

            const fn checked(half_height: Real, radius: Real, rounding: Real) -> Result<Self, Error> {
                match check_curved(half_height, radius, rounding) {
                    Ok(on) => Ok(Self { half_height, radius, rounding, on }),
                    Err(error) => Err(error),
                }
            }
        }

        impl Digestible for $name {
            fn digest_into(&self, digest: &mut Digest) {
                digest.add(&[self.half_height, self.radius, self.rounding]);
            }
        }
    };
}

curved! {
    /// A solid cylinder along Y.
    Cylinder
}

curved! {
    /// A solid cone with its tip at +Y. Its origin is halfway up.
    Cone
}

/// A half-space: everything behind a plane through its origin is solid.
///
/// It is unbounded, so it is neither a [`Body`](crate::Body) nor a compound's part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Plane {
    normal: Dir,
}

impl Plane {
    /// The half-space whose open side is toward `normal`.
    pub const fn new(normal: Dir) -> Self {
        Self { normal }
    }

    /// The direction of the open side.
    pub const fn normal(&self) -> Dir {
        self.normal
    }
}

digest_fields!(Sphere: radius);
digest_fields!(Capsule: half_height, radius);
digest_fields!(Cuboid: half_extents, rounding);
digest_fields!(Triangle: points, rounding);
digest_fields!(Plane: normal);
