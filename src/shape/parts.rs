//! The shapes that are a set of convex parts.

use super::{Compound, ConvexPart, PieceId, Points, Voxels, unscale};
use crate::math::Scale;
use crate::narrow::Piece;
use crate::small::{Trail, in_own_frame};
use crate::spatial::{Cast, Radius, Reach, Visit};
use crate::{Aabb, Real};

/// A set of convex parts. Its walks hand a visitor the number of each.
#[derive(Clone, Copy)]
pub(crate) enum Parts<'a> {
    Compound(Compound<'a>, Option<Scale>),
    Points(Points<'a>),
    Voxels(Voxels<'a>, Option<Scale>),
}

impl<'a> Parts<'a> {
    /// Visits each part whose box the cast meets, roughly nearer first.
    #[inline(always)]
    pub(crate) fn cast(&self, cast: &Cast, reach: Reach, trail: Trail, visit: Visit<Reach>) {
        match self {
            Self::Compound(compound, None) => {
                in_own_frame(|| compound.tree().cast_on(cast, reach, trail, visit))
            }
            Self::Compound(compound, Some(scale)) => in_own_frame(|| {
                if let Some((cast, window)) = unscale::cast(scale, cast, || self.bounds()) {
                    let visit: Visit<Reach> =
                        &mut |part| visit(part).map(|reach| window.reach(reach));
                    compound.tree().cast_on(&cast, window.reach(reach), trail, visit);
                }
            }),
            Self::Voxels(voxels, scale) => in_own_frame(|| {
                let cells = voxels.cells(*scale);
                cells.cast(cast, reach, trail, &mut |index| visit(cells.slot(index)));
            }),
            Self::Points(points) => points.cast(cast, None, reach, trail, visit),
        }
    }

    /// Visits each part whose box overlaps `query`, or at least those within `radius` of the
    /// core of `piece`.
    #[inline(always)]
    pub(super) fn overlap(
        &self,
        query: &Aabb,
        piece: &Piece,
        radius: Radius,
        trail: Trail,
        visit: Visit<()>,
    ) {
        match self {
            Self::Compound(compound, scale) => in_own_frame(|| {
                let unscaled = scale.map(|scale| unscale::bounds(&scale, query));
                compound.tree().overlap_on(unscaled.as_ref().unwrap_or(query), trail, |part| {
                    visit(part).is_some()
                });
            }),
            Self::Voxels(voxels, scale) => in_own_frame(|| {
                let cells = voxels.cells(*scale);
                cells.overlap(query, trail, &mut |index| visit(cells.slot(index)));
            }),
            Self::Points(points) => points.overlap(query, piece, radius, trail, visit),
        }
    }

    /// Visits each part whose box is within `radius` of `query`, roughly nearer first.
    #[inline(always)]
    pub(super) fn nearest(&self, query: &Aabb, radius: Radius, visit: Visit<Radius>) {
        match self {
            Self::Compound(compound, None) => {
                in_own_frame(|| compound.tree().nearest_within(query, radius, visit))
            }
            Self::Compound(compound, Some(scale)) => in_own_frame(|| {
                let unscaled = |radius| unscale::radius(scale, radius);
                let visit: Visit<Radius> = &mut |part| visit(part).map(unscaled);
                compound.tree().nearest_within(
                    &unscale::bounds(scale, query),
                    unscaled(radius),
                    visit,
                );
            }),
            Self::Voxels(voxels, scale) => in_own_frame(|| {
                let cells = voxels.cells(*scale);
                cells.nearest(query, radius, &mut |index| visit(cells.slot(index)));
            }),
            Self::Points(points) => points.nearest(query, radius, visit),
        }
    }

    #[inline]
    pub(super) fn bounds(&self) -> Aabb {
        match self {
            Self::Compound(compound, None) => compound.bounds(),
            // Its parts' places, sizes and radii are each rounded.
            Self::Compound(compound, Some(scale)) => {
                compound.bounds().scaled(scale).grown(Real::from_bits(3))
            }
            Self::Points(points) => points.bounds(),
            Self::Voxels(voxels, scale) => voxels.cells(*scale).bounds(),
        }
    }

    #[inline(always)]
    pub(super) fn piece_id(&self, number: u32) -> PieceId {
        match self {
            Self::Compound(..) | Self::Points(_) => {
                PieceId { part: Some(number), ..PieceId::WHOLE }
            }
            Self::Voxels(voxels, scale) => in_own_frame(|| voxels.cells(*scale).piece_id(number)),
        }
    }

    /// The number of the part after this one, or of the first.
    #[inline(always)]
    pub(super) fn slot_after(&self, slot: Option<u32>) -> Option<u32> {
        let count = match self {
            Self::Compound(compound, _) => compound.len(),
            Self::Points(points) => points.points().len() as u32,
            Self::Voxels(voxels, scale) => return voxels.cells(*scale).slot_after(slot),
        };
        Some(slot.map_or(0, |slot| slot + 1)).filter(|&next| next < count)
    }

    pub(super) fn part(&self, number: u32) -> ConvexPart<'a> {
        match self {
            Self::Compound(compound, None) => compound.convex_part(number),
            Self::Compound(compound, Some(scale)) => compound.convex_part(number).scaled(scale),
            Self::Voxels(voxels, scale) => voxels.cells(*scale).part(number),
            Self::Points(points) => points.ball(number),
        }
    }
}
