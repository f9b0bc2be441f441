//! Voxels: filled cells of a grid, in a tree of occupancy bits.

mod build;
mod cells;
mod change;
mod check;
mod raster;
mod tree;
mod walk;

use core::fmt;
use core::hash::{Hash, Hasher};

pub use build::VoxelsBuilder;
pub(crate) use cells::{Cells, Side};
pub(super) use change::{copy, differences, edit};
use tree::Occupancy;
pub(super) use tree::VERSION;

use super::store::Store;
use crate::cooked::{self, Kind};
use crate::feature::{VoxelsOn, WithVoxels};
use crate::math::Scale;
use crate::{Aabb, Error, Key, Real};

/// A solid made of filled cubes, each with a material: a destructible world, or a map of occupancy.
///
/// Cell `[i, j, k]` spans `i` to `i + 1` cell widths along X, and so on. A hit's `part` names the
/// cell, which [`cell_of`](Self::cell_of) gives back. Two are equal if their keys are.
///
/// ```
/// use samehit::{Placed, Ray, Vec3, Voxels, VoxelsBuilder, real, vec3};
/// let bytes = VoxelsBuilder::new(real!(0.5), &[[0, -1, 0], [1, -1, 0], [1, 0, 0]]).build()?;
/// let step = Voxels::from_bytes(&bytes)?;
/// let down = Ray::between(vec3!(0.75, 3, 0.25), vec3!(0.75, -3, 0.25));
/// let hit = Placed::new(step, Vec3::ZERO)?.raycast(down).unwrap();
/// assert_eq!((hit.point.y, step.cell_of(hit.part.unwrap())), (real!(0.5), [1, 0, 0]));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Voxels<'a>(WithVoxels<Store<'a>>);

impl<'a> Voxels<'a> {
    /// Checks the bytes once, in linear time. They may lie at any alignment, and be followed by padding.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them. [`Error::FeatureOff`] without `voxels`.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let bytes = cooked::open(bytes, Kind::Voxels, VERSION)?;
        let voxels = Self::trusted(Store::Bytes(bytes), VoxelsOn::check()?);
        check::check(&voxels.tree(), bytes.len())?;
        Ok(voxels)
    }

    pub(super) const fn trusted(store: Store<'a>, on: VoxelsOn) -> Self {
        Self(WithVoxels::new(store, on))
    }

    /// A hash of the grid, the filled cells and their materials, whatever edits led to them.
    pub fn key(&self) -> Key {
        self.store().key()
    }

    /// The width of a cell.
    pub fn cell(&self) -> Real {
        Real::from_bits(self.tree().frame.cell)
    }

    /// The least and the greatest cell of the grid. No edit changes them.
    pub fn cell_bounds(&self) -> [[i32; 3]; 2] {
        let frame = self.tree().frame;
        [frame.first, frame.cell_at(frame.counts.map(|count| count - 1))]
    }

    /// The box around the whole grid, in its own frame.
    pub fn bounds(&self) -> Aabb {
        self.cells(None).bounds()
    }

    /// The material of a cell, or `None` if it is not filled.
    pub fn get(&self, cell: [i32; 3]) -> Option<u8> {
        let tree = self.tree();
        tree.get(tree.frame.index_of(cell).ok()?)
    }

    /// The cell that a hit's `part` names.
    pub fn cell_of(&self, part: u32) -> [i32; 3] {
        let frame = self.tree().frame;
        frame.cell_at(frame.index_in(part))
    }

    /// Each filled cell with its material, in an order that depends on the cells alone.
    pub fn filled(&self) -> impl Iterator<Item = ([i32; 3], u8)> + use<'a> {
        let tree = self.tree();
        let each = tree.bricks().flat_map(|brick| brick.cells());
        each.map(move |index| (tree.frame.cell_at(index), tree.get(index).unwrap_or(0)))
    }

    /// The words in which any edit fits. See [`Shape::editable_in`](crate::Shape::editable_in).
    pub fn words_when_full(&self) -> usize {
        let frame = self.tree().frame;
        frame.words_for(frame.blocks_when_full())
    }

    /// The words of a copy.
    pub(super) fn words(&self) -> usize {
        let tree = self.tree();
        tree.frame.words_for(tree.blocks_in_use())
    }

    pub(super) const fn store(&self) -> Store<'a> {
        *self.0.get()
    }

    #[inline(always)]
    pub(super) fn cells(&self, scale: Option<Scale>) -> Cells<'a> {
        Cells::new(self.tree(), scale)
    }

    #[inline(always)]
    fn tree(&self) -> Occupancy<'a> {
        Occupancy::read(self.store())
    }
}

impl PartialEq for Voxels<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Voxels<'_> {}

impl Hash for Voxels<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Voxels<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voxels")
            .field("cell", &self.cell())
            .field("bounds", &self.cell_bounds())
            .field("key", &self.key())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Voxels<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Voxels({}, {}, {})", self.cell(), self.cell_bounds(), self.key());
    }
}
