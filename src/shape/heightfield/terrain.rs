//! Heightfields that can be edited.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::Heightfield;
use super::grid::HeightGrid;
use super::heights::Heights;
use super::terrain_change::{self, VERSION};
use crate::cooked::{self, Kind};
use crate::feature::{TerrainOn, WithTerrain};
use crate::shape::store::{EditWord, Store, StoreMut};
use crate::shape::triangles::Facet;
use crate::{Aabb, Error, Key, Real};

/// A [`Heightfield`] whose samples and holes can be [edited](crate::Geometry::edit), within a range of
/// heights. It has the same triangles and answers, but another key. Two are equal if their keys are.
///
/// ```
/// use samehit::{Edit, EditWord, Geometry, HeightfieldBuilder, Shape, TerrainBuilder, real};
/// let mut bytes = [0; 128];
/// let flat = HeightfieldBuilder::new(&[0; 9], 3, [real!(2); 2]).build_into(&mut bytes)?;
/// let mut words = [const { EditWord::new() }; 32];
/// let ground = TerrainBuilder::new(flat).range(real!(-1.5), real!(4)).build_in(&mut words)?;
/// Shape::from(ground).edit(&[Edit::Height([1, 1], real!(-1.5))])?;
/// assert_eq!(ground.height(1, 1), Some(real!(-1.5)));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Terrain<'a>(WithTerrain<Store<'a>>);

impl<'a> Terrain<'a> {
    /// Checks the bytes once, in linear time. They may lie at any alignment, and be followed by padding.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them. [`Error::FeatureOff`] without `terrain`.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let bytes = cooked::open(bytes, Kind::Terrain, VERSION)?;
        let terrain = Self::trusted(Store::Bytes(bytes), TerrainOn::check()?);
        terrain_change::check(&terrain.grid(), bytes.len())?;
        Ok(terrain)
    }

    pub(in crate::shape) const fn trusted(store: Store<'a>, on: TerrainOn) -> Self {
        Self(WithTerrain::new(store, on))
    }

    /// A hash of the heights, spacing, holes and materials, whatever edits led to them.
    pub fn key(&self) -> Key {
        self.store().key()
    }

    /// The box around the grid and its whole range of heights, in its own frame.
    pub fn bounds(&self) -> Aabb {
        self.grid().bounds()
    }

    /// The least and the greatest height that a sample may have.
    pub fn range(&self) -> [Real; 2] {
        self.grid().heights.map(Real::from_bits)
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

    /// Every triangle, in the order of their numbers.
    pub fn triangles(&self) -> impl Iterator<Item = Facet> + use<'a> {
        self.heights().triangles()
    }

    pub(in crate::shape) fn reach(&self) -> u32 {
        self.grid().reach
    }

    pub(in crate::shape) fn words(&self) -> usize {
        self.grid().length() / 4
    }

    pub(in crate::shape) const fn store(&self) -> Store<'a> {
        *self.0.get()
    }

    pub(in crate::shape) fn heights(&self) -> Heights<Store<'a>> {
        Heights(self.store())
    }

    fn grid(&self) -> HeightGrid<Store<'a>> {
        self.heights().grid()
    }
}

impl PartialEq for Terrain<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Terrain<'_> {}

impl Hash for Terrain<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Terrain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain")
            .field("columns", &self.columns())
            .field("rows", &self.rows())
            .field("key", &self.key())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Terrain<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Terrain({}, {}, {})", self.columns(), self.rows(), self.key());
    }
}

/// Makes a [`Terrain`] of a heightfield, the same on every platform.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TerrainBuilder<'a> {
    field: Heightfield<'a>,
    range: Option<[Real; 2]>,
}

impl<'a> TerrainBuilder<'a> {
    /// No height moves. The range is that of the field's 65,536 levels, as a heightmap has it. Where
    /// those lie whole steps apart, as listed heights do, it is from the least height to the greatest.
    pub const fn new(field: Heightfield<'a>) -> Self {
        Self { field, range: None }
    }

    /// Sets the heights that edits must stay within. If the field's own 65,536 levels do not span
    /// them, each height moves to the nearest of that many that do.
    #[must_use]
    pub const fn range(mut self, low: Real, high: Real) -> Self {
        self.range = Some([low, high]);
        self
    }

    /// The number of words that the terrain takes, whatever its edits.
    pub fn words_needed(&self) -> usize {
        terrain_change::layout(&self.field.grid()).length() / 4
    }

    /// Builds in `words`, where the terrain can then be [edited](crate::Geometry::edit). An error
    /// leaves them as they were.
    ///
    /// # Errors
    /// [`Error::Edit`] if the range leaves out a height, [`Error::ShapeTooLarge`] if it leaves the
    /// world, [`Error::BufferTooSmall`], and [`Error::FeatureOff`] without `terrain`.
    pub fn build_in<'b>(&self, words: &'b mut [EditWord]) -> Result<Terrain<'b>, Error> {
        self.write(&mut StoreMut::Words(words))?;
        Ok(Terrain::trusted(Store::Words(words), TerrainOn::check()?))
    }

    /// Builds on the heap. [`Terrain::from_bytes`] opens the result.
    ///
    /// # Errors
    /// As [`build_in`](Self::build_in).
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        let mut bytes = alloc::vec![0; 4 * self.words_needed()];
        self.write(&mut StoreMut::Bytes(&mut bytes))?;
        crate::shape::store::seal(&mut bytes, Kind::Terrain, VERSION);
        Ok(bytes)
    }

    pub(in crate::shape) fn write(&self, store: &mut StoreMut) -> Result<(), Error> {
        TerrainOn::check()?;
        terrain_change::write(
            &self.field.grid(),
            self.range.map(|range| range.map(Real::to_bits)),
            store,
        )
    }
}
