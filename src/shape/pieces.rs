//! One convex piece of a shape, and what an answer calls it.

use crate::convex::{Convex, Core};
use crate::math::Scale;
use crate::math::{WORLD_RADIUS, digest_fields, root};
use crate::narrow::{Piece, Placement};
use crate::{Aabb, Pose, Rotation, Vec3};

/// Which piece of a shape something is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct PieceId {
    /// The part, point or cell, for a compound, a set of points or voxels.
    pub part: Option<u32>,
    /// The triangle, for a mesh or a heightfield.
    pub triangle: Option<u32>,
    /// That triangle's or cell's material, or zero.
    pub material: u16,
}

impl PieceId {
    /// That of a shape that is one piece.
    pub(crate) const WHOLE: Self = Self { part: None, triangle: None, material: 0 };

    /// A number that orders the pairs of pieces of two given shapes.
    pub(crate) fn rank_with(&self, other: &Self) -> u64 {
        u64::from(self.number().unwrap_or(0)) << 32 | u64::from(other.number().unwrap_or(0))
    }

    /// The part's or the triangle's number.
    pub(crate) fn number(&self) -> Option<u32> {
        self.part.or(self.triangle)
    }
}

digest_fields!(PieceId: part, triangle, material);

/// One convex piece of a shape, in the shape's own frame.
pub(crate) struct ConvexPart<'a> {
    pub(crate) convex: Convex<'a>,
    pub(crate) pose: Pose,
}

impl<'a> ConvexPart<'a> {
    /// One that lies at its shape's origin.
    pub(super) const fn centered(convex: Convex<'a>) -> Self {
        Self { convex, pose: Pose::IDENTITY }
    }

    pub(crate) const fn triangle(corners: &[Vec3; 3]) -> Self {
        Self::centered(Convex { core: Core::triangle(*corners), radius: 0 })
    }

    /// At a scale that it can take.
    pub(super) fn scaled(&self, scale: &Scale) -> Self {
        let mut rotation = scale.rotation(self.pose.rotation);
        if matches!(self.convex.core, Core::Curved(it) if it.pointed) && scale.bits()[1] < 0 {
            // Half a turn about its own X, exactly.
            let [x, y, z, w] = rotation.to_bits();
            rotation = Rotation::from_bits([w, z, -y, -x]).unwrap_or(rotation);
        }
        Self {
            convex: self.convex.scaled(scale),
            pose: Pose::new(scale.point(self.pose.position), rotation),
        }
    }

    /// As a piece whose working frame is the shape's.
    pub(crate) fn piece(&self) -> Piece<'a> {
        Piece::new(self.convex, Placement::new(self.pose.position.fine(), self.pose.rotation))
    }

    /// The steps from the shape's origin to the farthest point, rounded up.
    pub(super) fn reach(&self) -> u32 {
        let square =
            self.convex.core.farthest_squared(self.pose.inverse_transform_point(Vec3::ZERO));
        root::root_above(square).saturating_add(self.convex.radius as u32)
    }
}

/// The part of a box that is in the cube around the world. The corners of a turned box can pass
/// the world, though the shape in it does not.
#[inline]
pub(super) fn in_world(bounds: &Aabb) -> Aabb {
    let world = Vec3::splat(WORLD_RADIUS);
    Aabb::new(bounds.min.clamp(-world, world), bounds.max.clamp(-world, world))
}
