//! Any bounded shape as convex pieces, and walks that find those near a probe.

use super::Shape;
use crate::convex::{Convex, Core};
use crate::math::{digest_fields, exact};
use crate::narrow::{Piece, Placement, Sieve};
use crate::spatial::{Cast, Reach, Search};
use crate::stack::in_own_frame;
use crate::{Aabb, Points, Pose, Vec3};

/// Which piece of a shape something is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct PieceId {
    /// The part or point, for a compound or a set of points.
    pub part: Option<u32>,
    /// The triangle, for a mesh or a heightfield.
    pub triangle: Option<u32>,
    /// That triangle's material, or zero.
    pub material: u16,
}

impl PieceId {
    /// That of a shape that is one piece.
    pub(super) const WHOLE: Self = Self { part: None, triangle: None, material: 0 };

    /// A number that orders the pairs of pieces of two given shapes.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn rank_with(&self, other: &Self) -> u64 {
        u64::from(self.number().unwrap_or(0)) << 32 | u64::from(other.number().unwrap_or(0))
    }

    /// The part's or the triangle's number.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn number(&self) -> Option<u32> {
        self.part.or(self.triangle)
    }
}

digest_fields!(PieceId: part, triangle, material);

/// One convex piece of a shape, in the shape's own frame.
pub(super) struct Part<'a> {
    pub(super) convex: Convex<'a>,
    pub(super) pose: Pose,
}

/// Takes a piece's slot. It gives the walk's limit from now on, which never grows, or `None` to stop.
type Visitor<'v> = &'v mut dyn FnMut(u32) -> Option<u32>;

/// A *slot* is a piece's place in its shape. The walks are for shapes that have parts. Each visits,
/// once each, at least the pieces whose boxes meet its probe, which is in the shape's own frame.
/// Given the piece that the probe is the box of, a walk may leave out what that cannot reach.
impl<'a> Shape<'a> {
    /// Every slot, holes included.
    #[inline(always)]
    pub(super) fn slots(&self) -> impl Iterator<Item = u32> {
        let next = move |&slot: &u32| {
            Some(if let Self::Mesh(mesh) = self { mesh.next_slot(slot) } else { slot + 1 })
        };
        core::iter::successors(Some(0), next).take(self.slot_count() as usize)
    }

    #[inline]
    fn slot_count(&self) -> u32 {
        match self {
            Self::Mesh(mesh) => mesh.triangle_count() as u32,
            Self::Heightfield(field) => 2 * ((field.columns() - 1) * (field.rows() - 1)) as u32,
            Self::Compound(compound) => compound.parts().len() as u32,
            Self::Points(points) => points.points().len() as u32,
            _ => 1,
        }
    }

    /// The piece in a slot.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn part(&self, slot: u32) -> Part<'a> {
        let triangle = |corners| Convex { core: Core::triangle(corners), radius: 0 };
        let (convex, pose) = match self {
            Self::Mesh(mesh) => (triangle(mesh.corners(slot)), Pose::IDENTITY),
            Self::Heightfield(field) => (triangle(field.corners(slot)), Pose::IDENTITY),
            Self::Points(points) => (
                Convex { core: Core::Point, radius: points.radius().to_bits() },
                Pose::at(points.points().get(slot as usize).copied().unwrap_or_default()),
            ),
            Self::Compound(compound) => return compound.convex_part(slot),
            _ => (self.convex().unwrap_or(Convex::POINT), Pose::IDENTITY),
        };
        Part { convex, pose }
    }

    /// Whether a slot is no hole, and its piece's box is within `steps` of `bounds` if that is given.
    #[inline(never)]
    pub(super) fn has_part_near(&self, slot: u32, bounds: Option<&Aabb>, steps: u32) -> bool {
        let is_near = |bounds: &Aabb| {
            let Part { convex, pose } = self.part(slot);
            let piece = Piece::new(convex, Placement::new(pose.position.fine(), pose.rotation));
            piece.bounds().gap_squared(bounds) <= u64::from(steps).pow(2)
        };
        !matches!(self, Self::Heightfield(field) if field.is_hole(slot))
            && bounds.is_none_or(is_near)
    }

    /// Whether `test` holds for every piece.
    pub(super) fn all_parts(&self, test: impl Fn(&Part<'a>) -> bool) -> bool {
        self.slots().all(|slot| !self.has_part_near(slot, None, 0) || test(&self.part(slot)))
    }

    /// Walks until the visitor says no. `near` is a piece, and the steps that count from its core.
    #[inline(never)]
    pub(super) fn overlap_slots(
        &self,
        query: &Aabb,
        near: Option<(&Piece, u32)>,
        visit: &mut dyn FnMut(u32) -> bool,
    ) {
        let (sieve, steps) =
            (Sieve::around(near.map(|near| near.0)), near.map_or(0, |near| near.1));
        let triangle = |(corners, slot)| !sieve.is_near(&corners, steps) || visit(slot);
        match self {
            Self::Mesh(mesh) => in_own_frame(|| mesh.overlap(query, triangle)),
            Self::Heightfield(field) => in_own_frame(|| field.overlap(query, triangle)),
            Self::Compound(compound) => in_own_frame(|| compound.tree().overlap(query, visit)),
            Self::Points(points) => {
                scan(points, &|bounds, _| query.overlaps(bounds), 0, &mut |slot| {
                    visit(slot).then_some(0)
                })
            }
            _ => {}
        }
    }

    /// The limit is a [`Reach`].
    #[inline(never)]
    pub(super) fn cast_slots(
        &self,
        cast: &Cast,
        mover: Option<&Piece>,
        reach: Reach,
        visit: Visitor,
    ) {
        let sieve = Sieve::along(mover, exact::sub(cast.to.to_bits(), cast.from.to_bits()));
        let mut limit = reach.0;
        let triangle = |(corners, slot)| {
            if sieve.is_in_the_way(&corners, limit) {
                limit = limit.min(visit(slot)?);
            }
            Some(Reach(limit))
        };
        match self {
            Self::Mesh(mesh) => in_own_frame(|| mesh.cast(cast, reach, triangle)),
            Self::Heightfield(field) => in_own_frame(|| field.cast(cast, reach, triangle)),
            Self::Compound(compound) => {
                in_own_frame(|| compound.tree().cast(cast, reach, |slot| visit(slot).map(Reach)))
            }
            Self::Points(points) => {
                scan(points, &|bounds, limit| cast.touches(bounds, Reach(limit)), reach.0, visit)
            }
            _ => {}
        }
    }

    /// The limit is a distance in steps, from `query` or from the core that it holds.
    #[inline(never)]
    pub(super) fn nearest_slots(
        &self,
        query: &Aabb,
        core: Option<&Piece>,
        steps: u32,
        visit: Visitor,
    ) {
        let (sieve, mut limit) = (Sieve::around(core), steps);
        let triangle = |(corners, slot)| {
            if sieve.is_near(&corners, limit) {
                limit = limit.min(visit(slot)?);
            }
            Some(limit)
        };
        match self {
            Self::Mesh(mesh) => in_own_frame(|| mesh.nearest(query, steps, triangle)),
            Self::Heightfield(field) => in_own_frame(|| field.nearest(query, steps, triangle)),
            Self::Compound(compound) => {
                in_own_frame(|| compound.tree().nearest_in_steps(query, steps, visit))
            }
            Self::Points(points) => scan(
                points,
                &|bounds, limit| query.gap_squared(bounds) <= u64::from(limit).pow(2),
                steps,
                visit,
            ),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn piece_id(&self, slot: u32) -> PieceId {
        let (source, material) = match self {
            Self::Mesh(mesh) => mesh.label(slot),
            Self::Heightfield(field) => field.label(slot),
            Self::Compound(_) | Self::Points(_) => {
                return PieceId { part: Some(slot), ..PieceId::WHOLE };
            }
            _ => return PieceId::WHOLE,
        };
        PieceId { part: None, triangle: Some(source), material }
    }

    /// Which of a triangle's edges are flat or concave.
    #[inline]
    pub(super) fn inner_edges(&self, slot: u32) -> u8 {
        match self {
            Self::Mesh(mesh) => mesh.details(slot).inner,
            Self::Heightfield(field) => field.details(slot).inner,
            _ => 0,
        }
    }
}

/// The walk of a set of points, which has no tree.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn scan(points: &Points, meets: &dyn Fn(&Aabb, u32) -> bool, mut limit: u32, visit: Visitor) {
    for (&point, slot) in points.points().iter().zip(0..) {
        if meets(&Aabb::around(point, Vec3::splat(points.radius())), limit) {
            let Some(next) = visit(slot) else { return };
            limit = limit.min(next);
        }
    }
}
