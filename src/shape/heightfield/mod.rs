//! Heightfields: a grid of 16-bit heights, read in place.
//!
//! Each cell is two triangles whose corners are lattice points that the cells around it share, and
//! the narrow phase tests them as it tests a mesh's. So a ray cannot slip through a cell border.

mod build;
mod grid;
mod march;
mod pyramid;
#[cfg(all(test, feature = "alloc", feature = "heightfield", feature = "wide"))]
mod tests;
mod walk;

pub use build::HeightfieldBuilder;
use grid::HeightGrid;

use super::mesh::inner_sides;
use super::triangles::Facet;
use crate::cooked::{self, Kind};
use crate::feature::HeightfieldOn;
use crate::{Aabb, Error, Key, Real, Vec3};

/// Terrain as a grid of heights along Y: a view of bytes that a [`HeightfieldBuilder`] wrote.
///
/// Sample `(column, row)` lies at `column` spacings along X and `row` spacings along Z. The cell
/// after it has the number `row * (columns - 1) + column`, and holds triangles `2 * cell` and
/// `2 * cell + 1`, which face up and meet on the diagonal from +X to +Z.
///
/// ```
/// use samehit::{Heightfield, HeightfieldBuilder, real};
/// let samples = [0, 0, 0, 0, 65535, 0, 0, 0, 0];
/// let hill = HeightfieldBuilder::new(&samples, 3, [real!(2), real!(2)]).range(real!(0), real!(5));
/// let bytes = hill.build()?;
/// assert_eq!(Heightfield::from_bytes(&bytes)?.height(1, 1), Some(real!(5)));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Heightfield<'a>(&'a [u8], HeightfieldOn);

impl<'a> Heightfield<'a> {
    /// Checks the bytes once, in linear time. They may lie at any alignment, and be followed by
    /// padding. No query on bytes that pass can panic or loop.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let bytes = cooked::open(bytes, Kind::Heightfield, grid::VERSION)?;
        let field = Self::trusted(bytes, HeightfieldOn::check()?);
        field.grid().check()?;
        Ok(field)
    }

    /// For bytes that a builder wrote or that passed [`from_bytes`](Self::from_bytes).
    pub(crate) const fn trusted(bytes: &'a [u8], on: HeightfieldOn) -> Self {
        Self(bytes, on)
    }

    /// The bytes to store.
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.0
    }

    /// A hash of the heights, spacing, holes and materials.
    pub fn key(&self) -> Key {
        cooked::key(self.0)
    }

    /// The least box around all samples, in the heightfield's own frame.
    pub fn bounds(&self) -> Aabb {
        self.grid().bounds()
    }

    /// The number of samples along X.
    pub fn columns(&self) -> usize {
        self.grid().cells[0] as usize + 1
    }

    /// The number of samples along Z.
    pub fn rows(&self) -> usize {
        self.grid().cells[1] as usize + 1
    }

    /// The distance between samples along X and along Z.
    pub fn spacing(&self) -> [Real; 2] {
        self.grid().spacing.map(Real::from_bits)
    }

    /// The height of a sample, or `None` outside the grid.
    pub fn height(&self, column: usize, row: usize) -> Option<Real> {
        let is_inside = column < self.columns() && row < self.rows();
        is_inside.then(|| self.grid().point([column as u32, row as u32]).y)
    }

    /// The number of triangles: two for each cell that is not a hole.
    pub fn triangle_count(&self) -> usize {
        let grid = self.grid();
        2 * grid.each_cell().filter(|&cell| grid.is_solid(cell)).count()
    }

    /// Every triangle, in the order of their numbers.
    pub fn triangles(&self) -> impl Iterator<Item = Facet> + use<'a> {
        let (field, grid) = (*self, self.grid());
        let solid = grid.each_cell().filter(move |&cell| grid.is_solid(cell));
        solid
            .flat_map(move |cell| grid.triangles(cell))
            .map(move |(corners, slot)| Facet::new(corners, field.label(slot)))
    }

    #[inline(always)]
    fn grid(&self) -> HeightGrid<'a> {
        HeightGrid::read(self.0)
    }

    /// The steps from the origin to the farthest sample, rounded up.
    pub(crate) fn reach(&self) -> u32 {
        self.grid().reach
    }

    pub(crate) fn corners(&self, slot: u32) -> [Vec3; 3] {
        let grid = self.grid();
        grid.triangle(grid.cell_of(slot), slot % 2).0
    }

    /// The first slot from this one on that is no hole.
    pub(crate) fn solid_slot_from(&self, first: u32) -> Option<u32> {
        let grid = self.grid();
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
        let moved = |by: [i32; 2]| [0, 1].map(|axis| cell[axis].wrapping_add_signed(by[axis]));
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

impl core::fmt::Debug for Heightfield<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Heightfield")
            .field("columns", &self.columns())
            .field("rows", &self.rows())
            .field("key", &self.key())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Heightfield<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Heightfield({}, {}, {})", self.columns(), self.rows(), self.key());
    }
}
