//! The triangles of a heightfield or a terrain.

use super::grid::HeightGrid;
use super::source::GridSource;
use crate::Vec3;
use crate::shape::mesh::inner_sides;
use crate::shape::triangles::Facet;

/// A grid whose header is read when it is needed.
#[derive(Clone, Copy)]
pub(crate) struct Heights<S>(pub(super) S);

impl<S: GridSource> Heights<S> {
    #[inline(always)]
    pub(super) fn grid(&self) -> HeightGrid<S> {
        HeightGrid::read(self.0)
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = Facet> + use<S> {
        let (field, grid) = (*self, self.grid());
        let solid = grid.each_cell().filter(move |&cell| grid.is_solid(cell));
        solid
            .flat_map(move |cell| grid.triangles(cell))
            .map(move |(corners, slot)| Facet::new(corners, field.label(slot)))
    }

    pub(crate) fn corners(&self, slot: u32) -> [Vec3; 3] {
        let grid = self.grid();
        grid.triangle(grid.cell_of(slot), slot % 2).0
    }

    /// The slot of the triangle after this one, or of the first.
    pub(crate) fn slot_after(&self, slot: Option<u32>) -> Option<u32> {
        let (grid, first) = (self.grid(), slot.map_or(0, |slot| slot + 1));
        (first..2 * grid.cell_count() as u32).find(|&slot| grid.is_solid(grid.cell_of(slot)))
    }

    /// A triangle's number and material.
    #[inline]
    pub(crate) fn label(&self, slot: u32) -> (u32, u16) {
        (slot, self.grid().material(slot / 2))
    }

    pub(crate) fn inner_edges(&self, slot: u32) -> u8 {
        let grid = self.grid();
        let (cell, half) = (grid.cell_of(slot), slot as usize % 2);
        let corners = self.corners(slot).map(Vec3::to_bits);
        // For each edge, the cell beyond it and the neighbour's far corner, from this cell's first.
        let beyond = [
            [([-1, 0], [-1, 1]), ([0, 0], [1, 1]), ([0, -1], [1, -1])],
            [([0, 0], [0, 0]), ([0, 1], [0, 2]), ([1, 0], [2, 0])],
        ];
        let moved =
            |by: [i32; 2]| [cell[0].wrapping_add_signed(by[0]), cell[1].wrapping_add_signed(by[1])];
        let mut inner = 0;
        for (edge, (neighbour, far)) in beyond[half].into_iter().enumerate() {
            if grid.is_solid(moved(neighbour)) {
                let turned = [0, 1, 2].map(|corner| corners[(edge + corner) % 3]);
                inner |= inner_sides(turned, grid.point(moved(far)).to_bits()) << edge;
            }
        }
        inner
    }
}
