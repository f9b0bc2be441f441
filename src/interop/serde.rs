//! `serde` for the values that a game stores. Numbers go as raw bits, and reading goes through the
//! constructors, so that no value comes to exist that they would refuse.

use core::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Aabb, Angle, Capsule, Collider, Cone, Cuboid, Cylinder, Dir, Error, Id, Key, Pair, Plane, Pose,
    Real, Rotation, Sphere, Touches, Triangle, Turns, Unit, Vec3, Wide,
};

/// Stores a type as another. `$read` gives a `Result` whose error can be shown.
macro_rules! stored_as {
    ($name:ty, $stored:ty, $write:expr, $read:expr) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(Self) -> $stored = $write;
                write(*self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn($stored) -> Result<Self, _> = $read;
                read(Deserialize::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    };
}

/// For types of which any bits are valid.
macro_rules! stored_as_bits {
    ($($name:ident: $bits:ty),*) => {$(
        stored_as!($name, $bits, Self::to_bits, |bits| Ok::<_, Error>(Self::from_bits(bits)));
    )*};
}

stored_as_bits!(Real: i32, Unit: i32, Wide: i64, Angle: u32, Turns: i64, Vec3: [i32; 3]);
stored_as!(Id, u32, |id| id.0, |id| Ok::<_, Error>(Self(id)));
stored_as!(Key, u64, |key| key.0, |key| Ok::<_, Error>(Self(key)));

// Writing never gives bits that need normalising, so such bits are damage.
stored_as!(Dir, [i32; 3], Self::to_bits, |bits| {
    let kept = Self::from_bits(bits).ok().filter(|direction| direction.to_bits() == bits);
    kept.ok_or("a direction must have the length 2^30")
});
stored_as!(Rotation, [i32; 4], Self::to_bits, |bits| {
    let kept = Self::from_bits(bits).ok().filter(|rotation| rotation.to_bits() == bits);
    kept.ok_or("a quaternion must have the length 2^30")
});

/// Stores a type as named fields, each with how to get it, and rebuilds it with `$build`.
macro_rules! stored_as_fields {
    ($name:ident, $value:ident => { $($field:ident: $kind:ty = $get:expr),* } => $build:expr) => {
        const _: () = {
            mod stored {
                use super::*;

                #[derive(Serialize, Deserialize)]
                #[serde(deny_unknown_fields)]
                pub struct $name {
                    $(pub $field: $kind),*
                }
            }
            stored_as!(
                $name,
                stored::$name,
                |$value| stored::$name { $($field: $get),* },
                |stored::$name { $($field),* }| -> Result<Self, Error> { $build }
            );
        };
    };
}

stored_as_fields!(Pose, pose => { position: Vec3 = pose.position, rotation: Rotation = pose.rotation }
    => Ok(Self::new(position, rotation)));
stored_as_fields!(Aabb, bounds => { min: Vec3 = bounds.min, max: Vec3 = bounds.max }
    => Ok(Self::new(min, max)));
stored_as_fields!(Sphere, shape => { radius: Real = shape.radius() } => Self::new(radius));
stored_as_fields!(Plane, shape => { normal: Dir = shape.normal() } => Ok(Self::new(normal)));
stored_as_fields!(Capsule, shape => {
    half_height: Real = shape.half_height(), radius: Real = shape.radius()
} => Self::new(half_height, radius));
stored_as_fields!(Cuboid, shape => {
    half_extents: Vec3 = shape.half_extents(), rounding: Real = shape.rounding()
} => Self::new(half_extents)?.rounded(rounding));
stored_as_fields!(Triangle, shape => {
    points: [Vec3; 3] = shape.points(), rounding: Real = shape.rounding()
} => Self::new(points)?.rounded(rounding));
stored_as_fields!(Cylinder, shape => {
    half_height: Real = shape.half_height(), radius: Real = shape.radius(), rounding: Real = shape.rounding()
} => Self::new(half_height, radius)?.rounded(rounding));
stored_as_fields!(Cone, shape => {
    half_height: Real = shape.half_height(), radius: Real = shape.radius(), rounding: Real = shape.rounding()
} => Self::new(half_height, radius)?.rounded(rounding));

stored_as_fields!(Pair, pair => { a: Id = pair.a, b: Id = pair.b, is_sensor: bool = pair.is_sensor }
    => Ok(Self::new(a, b, is_sensor)));

/// The list of its pairs, so it reads back with any capacity that holds them.
impl<const N: usize> Serialize for Touches<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.pairs().serialize(serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Touches<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(TouchesVisitor)
    }
}

struct TouchesVisitor<const N: usize>;

impl<'de, const N: usize> Visitor<'de> for TouchesVisitor<N> {
    type Value = Touches<N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at most {N} pairs, by ascending ids")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pairs: A) -> Result<Touches<N>, A::Error> {
        let mut touches = Touches::EMPTY;
        while let Some(pair) = pairs.next_element()? {
            if !touches.push(pair) {
                return Err(A::Error::invalid_value(serde::de::Unexpected::Seq, &self));
            }
        }
        Ok(touches)
    }
}

/// A collider's fields are public, and a scene checks them when it takes one.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Collider", rename = "Collider", deny_unknown_fields)]
struct StoredCollider<G> {
    shape: G,
    pose: Pose,
    layers: u32,
    mask: u32,
    group: u32,
    is_static: bool,
    is_sensor: bool,
    is_enabled: bool,
}

impl<G: Serialize> Serialize for Collider<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredCollider::serialize(self, serializer)
    }
}

impl<'de, G: Deserialize<'de>> Deserialize<'de> for Collider<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredCollider::deserialize(deserializer)
    }
}

#[cfg(feature = "alloc")]
mod shared {
    use alloc::borrow::Cow;

    use super::*;
    use crate::shape::Handle;
    use crate::{Geometry, Shape, SharedShape};

    /// Binary formats store a variant's place, so a new one goes last.
    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
    enum Stored<'a> {
        Sphere(Sphere),
        Capsule(Capsule),
        Cuboid(Cuboid),
        Cylinder(Cylinder),
        Cone(Cone),
        Triangle(Triangle),
        Plane(Plane),
        Cooked { bytes: Cow<'a, [u8]>, rounding: Real },
        Scaled { bytes: Cow<'a, [u8]>, rounding: Real, scale: Vec3 },
    }

    /// Cooked geometry is written out in full for each handle. A set of points is an error.
    impl Serialize for SharedShape {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let shape = self.shape();
            let bytes = || match shape.as_bytes() {
                Some(bytes) => Ok(Cow::from(bytes)),
                None => {
                    let mut bytes = alloc::vec![0; shape.cooked_len()];
                    shape.cook_into(&mut bytes).map_err(serde::ser::Error::custom)?;
                    Ok(bytes.into())
                }
            };
            let stored = match shape {
                Shape::Sphere(shape) => Stored::Sphere(shape),
                Shape::Capsule(shape) => Stored::Capsule(shape),
                Shape::Cuboid(shape) => Stored::Cuboid(shape),
                Shape::Cylinder(shape) => Stored::Cylinder(shape),
                Shape::Cone(shape) => Stored::Cone(shape),
                Shape::Triangle(shape) => Stored::Triangle(shape),
                Shape::Plane(shape) => Stored::Plane(shape),
                Shape::Hull(_)
                | Shape::Mesh(_)
                | Shape::Heightfield(_)
                | Shape::Compound(_)
                | Shape::Voxels(_)
                | Shape::Terrain(_) => {
                    Stored::Cooked { bytes: bytes()?, rounding: shape.rounding() }
                }
                Shape::Scaled(it) => Stored::Scaled {
                    bytes: bytes()?,
                    rounding: it.unscaled().rounding(),
                    scale: it.scale(),
                },
                Shape::Points(_) => {
                    return Err(serde::ser::Error::custom("store the points, not their shape"));
                }
            };
            stored.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for SharedShape {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(match Stored::deserialize(deserializer)? {
                Stored::Sphere(shape) => shape.into(),
                Stored::Capsule(shape) => shape.into(),
                Stored::Cuboid(shape) => shape.into(),
                Stored::Cylinder(shape) => shape.into(),
                Stored::Cone(shape) => shape.into(),
                Stored::Triangle(shape) => shape.into(),
                Stored::Plane(shape) => shape.into(),
                Stored::Cooked { bytes, rounding } => Self::from_bytes(bytes)
                    .and_then(|sharp| sharp.restyled(rounding, None))
                    .map_err(D::Error::custom)?,
                Stored::Scaled { bytes, rounding, scale } => Self::from_bytes(bytes)
                    .and_then(|plain| plain.restyled(rounding, Some(scale)))
                    .map_err(D::Error::custom)?,
            })
        }
    }
}
