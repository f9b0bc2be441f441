//! Heightfields: a grid of 16-bit heights, read in place.
//!
//! Each cell is two triangles whose corners are lattice points that the cells around it share, and
//! the narrow phase tests them as it tests a mesh's. So a ray cannot slip through a cell border.

mod build;
mod grid;
mod heights;
mod march;
mod pyramid;
mod source;
mod terrain;
mod terrain_change;
#[cfg(all(test, feature = "alloc", feature = "heightfield", feature = "wide"))]
mod tests;
mod walk;

pub use build::HeightfieldBuilder;
use grid::HeightGrid;
use heights::Heights;
pub use terrain::{Terrain, TerrainBuilder};
pub(super) use terrain_change::{VERSION as TERRAIN_VERSION, differences, edit};

use super::triangles::Facet;
use crate::cooked::{self, Kind};
use crate::feature::HeightfieldOn;
use crate::{Aabb, Error, Key, Real};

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
        self.heights().triangles()
    }

    #[inline(always)]
    pub(super) fn heights(&self) -> Heights<&'a [u8]> {
        Heights(self.0)
    }

    #[inline(always)]
    fn grid(&self) -> HeightGrid<&'a [u8]> {
        HeightGrid::read(self.0)
    }

    /// The steps from the origin to the farthest sample, rounded up.
    pub(crate) fn reach(&self) -> u32 {
        self.grid().reach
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
