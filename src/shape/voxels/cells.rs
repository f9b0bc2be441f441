//! The cells of voxels as boxes in space, at any scale.

use super::tree::{Index, LEAST_CELL, Occupancy};
use crate::convex::{Convex, Core};
use crate::math::basis::Basis;
use crate::math::exact::{self, FINE};
use crate::math::{Fine, Scale};
use crate::shape::ConvexPart;
use crate::small::below;
use crate::{Aabb, Dir, PieceId, Pose, Vec3};

/// One of a cell's six faces, by where it looks in the shape's frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Side {
    pub(crate) axis: usize,
    pub(crate) is_high: bool,
}

impl Side {
    /// In the order in which they win a tie: Y, X and Z, each with its high face first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [1, 0, 2].into_iter().flat_map(|axis| [true, false].map(|is_high| Self { axis, is_high }))
    }

    pub(crate) fn normal(self) -> Dir {
        let high = Dir::trusted(Basis::IDENTITY.rows[self.axis % 3]);
        if self.is_high { high } else { -high }
    }
}

/// Voxels at a scale. Each border between cells is rounded to the lattice on its own.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub(super) tree: Occupancy<'a>,
    /// The fine width of a cell on each axis. It is negative where the scale mirrors.
    pub(super) widths: [i64; 3],
}

impl<'a> Cells<'a> {
    #[inline(always)]
    pub(super) fn new(tree: Occupancy<'a>, scale: Option<Scale>) -> Self {
        let cell = [tree.frame.cell; 3];
        Self { tree, widths: scale.map_or(Fine::of(cell), |scale| scale.fine(cell)).0 }
    }

    /// Whether each cell is at least 4 steps wide.
    pub(in crate::shape) fn are_wide_enough(&self) -> bool {
        self.widths.iter().all(|width| width.abs() >> FINE >= i64::from(LEAST_CELL))
    }

    #[inline(always)]
    pub(crate) fn index(&self, slot: u32) -> Index {
        self.tree.frame.index_in(slot)
    }

    #[inline(always)]
    pub(crate) fn slot(&self, index: Index) -> u32 {
        self.tree.frame.slot_of(index)
    }

    /// Where a cell starts and ends on one axis. A box needs its centre on the lattice, so one of an
    /// odd width starts a step early.
    #[inline(always)]
    fn span(&self, axis: usize, along: u32) -> [i32; 2] {
        let axis = below(axis, 3);
        let width = self.widths[axis];
        let start = (i64::from(self.tree.frame.first[axis]) + i64::from(along)) * width;
        let [a, b] = [start, start + width].map(|fine| exact::round_shift(fine, FINE) as i32);
        [a.min(b) - ((a ^ b) & 1), a.max(b)]
    }

    #[inline(always)]
    pub(crate) fn cell_box(&self, [i, j, k]: Index) -> Aabb {
        let (x, y, z) = (self.span(0, i), self.span(1, j), self.span(2, k));
        Aabb::new(Vec3::from_bits([x[0], y[0], z[0]]), Vec3::from_bits([x[1], y[1], z[1]]))
    }

    /// The box around the whole grid.
    pub(crate) fn bounds(&self) -> Aabb {
        let last = self.tree.frame.counts.map(|count| count - 1);
        self.cell_box([0; 3]).union(&self.cell_box(last))
    }

    pub(crate) fn part(&self, slot: u32) -> ConvexPart<'a> {
        let cell = self.cell_box(self.index(slot));
        let convex = Convex { core: Core::Cuboid(cell.half_extents().to_bits()), radius: 0 };
        ConvexPart { convex, pose: Pose::at(cell.center()) }
    }

    pub(crate) fn piece_id(&self, slot: u32) -> PieceId {
        let has_materials = self.tree.frame.has_materials;
        let material = if has_materials { self.tree.material(self.index(slot)) } else { 0 };
        PieceId { part: Some(slot), triangle: None, material: material.into() }
    }

    /// The slot of the filled cell after this one, or of the first.
    pub(crate) fn slot_after(&self, slot: Option<u32>) -> Option<u32> {
        self.tree.cell_after(slot.map(|slot| self.index(slot))).map(|index| self.slot(index))
    }

    /// The cell beyond a face, if it is filled and so *covers* that face.
    #[inline]
    pub(crate) fn beyond(&self, mut index: Index, side: Side) -> Option<Index> {
        let axis = side.axis % 3;
        let step = if side.is_high == (self.widths[axis] > 0) { 1 } else { -1 };
        index[axis] = index[axis].wrapping_add_signed(step);
        self.tree.is_filled(index).then_some(index)
    }

    /// How much solid lies straight beyond a face, as a fine length. `None` if it is more than `most`.
    pub(crate) fn solid_beyond(&self, index: Index, side: Side, most: i64) -> Option<i64> {
        let face = |index| {
            let span = self.span(side.axis, index);
            i64::from(span[usize::from(side.is_high)]) << FINE
        };
        let (mut last, mut length, axis) = (index, 0, below(side.axis, 3));
        while length <= most {
            let Some(next) = self.beyond(last, side) else { return Some(length) };
            (last, length) = (next, (face(next[axis]) - face(index[axis])).abs());
        }
        None
    }
}
