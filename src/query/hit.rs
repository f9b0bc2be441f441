//! The answers of casts and distance queries.
//!
//! Each has an id of type `I`: an [`Id`] from a scene, and `()` from a query between two shapes.

use super::found::Ranked;
use crate::math::digest_fields;
use crate::{Dir, Id, Pose, Real, Status, Unit, Vec3};

impl Ranked for Id {
    type Rank = Self;
    fn rank(&self) -> Self {
        *self
    }
}

/// What names a collider in an answer: an [`Id`], or `()` where there is no scene.
pub trait Name: Copy {
    /// The name in a blank answer.
    const ANY: Self;
}

impl Name for Id {
    const ANY: Self = Id(0);
}

impl Name for () {
    const ANY: Self = ();
}

/// Defines a kind of hit from its own fields, each with its blank value, and those that all share.
macro_rules! hit {
    (
        $(#[$doc:meta])* $name:ident by $order:ident: $measure:ty $(, deepest $depth:ident)? $(, then $tie:ident)? {
            $($(#[$field_doc:meta])* $field:ident: $type:ty = $blank:expr,)+
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub struct $name<I = Id> {
            /// The collider.
            pub id: I,
            $($(#[$field_doc])* pub $field: $type,)+
            /// The point on the collider.
            pub point: Vec3,
            /// From the collider toward the query.
            pub normal: Dir,
            /// Which part, point or cell it is on, for a compound, a set of points or voxels.
            pub part: Option<u32>,
            /// Which triangle it is on, numbered as they were given, for a mesh or a heightfield.
            pub triangle: Option<u32>,
            /// That triangle's or cell's material, or zero.
            pub material: u16,
            /// What kind of hit it is.
            pub status: Status,
        }

        impl<I: Name> $name<I> {
            /// A blank to fill a buffer with.
            pub const EMPTY: Self = Self {
                id: I::ANY,
                $($field: $blank,)+
                point: Vec3::ZERO,
                normal: Dir::Y,
                part: None,
                triangle: None,
                material: 0,
                status: Status::Plain,
            };
        }

        impl $name<()> {
            /// The same hit on the collider `id`.
            pub const fn with_id(self, id: Id) -> $name {
                let Self { id: (), $($field,)+ point, normal, part, triangle, material, status } = self;
                $name { id, $($field,)+ point, normal, part, triangle, material, status }
            }
        }

        impl<I: Copy + Ord> Ranked for $name<I> {
            type Rank = ($measure, Real, I, Option<u32>, Option<u32>, Option<u32>);
            fn rank(&self) -> Self::Rank {
                (self.$order, Real::ZERO $(- self.$depth)?, self.id, self.part, self.triangle, None$(.or(self.$tie))?)
            }
        }

        digest_fields!($name<I>: id, $($field,)+ point, normal, part, triangle, material, status);
    };
}

hit! {
    /// Where a ray first meets one piece. Hits are ordered by distance, id, part and triangle.
    RayHit by distance: Real {
        /// From the ray's start.
        distance: Real = Real::ZERO,
        /// The share of the ray's length.
        fraction: Unit = Unit::ZERO,
        /// The weights of the three corners at the point, on a triangle. They add up to one.
        barycentrics: Option<[Unit; 3]> = None,
        /// Whether the ray meets a triangle from behind. The normal faces the ray either way.
        back_face: bool = false,
    }
}

hit! {
    /// Where a moving shape stops against one piece. Hits are ordered by distance, then deepest
    /// first, then by id, part and triangle.
    SweepHit by distance: Real, deepest depth, then query_part {
        /// How far the shape travels.
        distance: Real = Real::ZERO,
        /// The share of the motion.
        fraction: Unit = Unit::ZERO,
        /// The position to stop at. The gap there is from zero to the promised error, unless it is
        /// the start and that was closer.
        position: Vec3 = Vec3::ZERO,
        /// How far to move along the normal to get out, if it started inside. Otherwise zero.
        depth: Real = Real::ZERO,
        /// The normal of the flat face that was hit, even at its edge, on the mover's side. On a
        /// round shape it is the contact normal.
        surface_normal: Dir = Dir::Y,
        /// The weights of the three corners at the point, on a triangle. They add up to one.
        barycentrics: Option<[Unit; 3]> = None,
        /// Whether the mover is behind the triangle that it hit.
        back_face: bool = false,
        /// Which of the mover's parts or points hit.
        query_part: Option<u32> = None,
    }
}

hit! {
    /// How near a shape is to one piece. They are ordered by distance, id, part and triangle.
    #[doc(alias("separation", "closest points"))]
    Proximity by distance: Real, then query_part {
        /// The gap, or minus the depth if they overlap. Moving the query by minus this along the
        /// normal makes them just touch.
        distance: Real = Real::ZERO,
        /// The point on the query's shape.
        query_point: Vec3 = Vec3::ZERO,
        /// Which of the query's parts, points or triangles that is on.
        query_part: Option<u32> = None,
    }
}

hit! {
    /// When a travelling, spinning shape first runs into something. They are ordered by fraction,
    /// then deepest first, then by id, part and triangle.
    #[doc(alias("time of impact", "toi"))]
    Impact by fraction: Unit, deepest depth, then query_part {
        /// The share of the flight.
        fraction: Unit = Unit::ZERO,
        /// The pose to stop at.
        pose: Pose = Pose::IDENTITY,
        /// The collider's pose at that time. It differs from its first only between two flights.
        target_pose: Pose = Pose::IDENTITY,
        /// How far to move along the normal to get out, if it started inside. Otherwise zero.
        depth: Real = Real::ZERO,
        /// Which of the mover's parts or points hit.
        query_part: Option<u32> = None,
    }
}
