//! Building voxels from cells, points or a mesh.

use super::Voxels;
use super::change::OccupancyMut;
use super::raster::{self, VisitBrick};
use super::tree::{Brick, LEAST_CELL, VoxelFrame};
use crate::feature::VoxelsOn;
use crate::shape::store::{EditWord, Store, StoreMut};
use crate::{EditError, Error, Mesh, MeshError, Real, Vec3};

/// Builds [`Voxels`], the same on every platform and for any order of the cells.
///
/// ```
/// use samehit::{EditWord, VoxelsBuilder, real, vec3};
/// let scan = [vec3!(0.3, 0.1, 2), vec3!(0.31, 0.12, 2.02), vec3!(-1, 0.1, 2)];
/// let mut words = [const { EditWord::new() }; 512];
/// let map = VoxelsBuilder::from_points(real!(0.25), &scan).build_in(&mut words)?;
/// assert_eq!((map.filled().count(), map.get([1, 0, 8])), (2, Some(0)));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct VoxelsBuilder<'a> {
    cell: Real,
    source: VoxelSource<'a>,
    bounds: Option<[[i32; 3]; 2]>,
    materials: Option<&'a [u8]>,
    is_solid: bool,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum VoxelSource<'a> {
    Cells(&'a [[i32; 3]]),
    Points(&'a [Vec3]),
    Mesh(Mesh<'a>),
}

impl<'a> VoxelsBuilder<'a> {
    /// From the cells to fill, which are `cell` wide. A cell may be named more than once.
    pub const fn new(cell: Real, filled: &'a [[i32; 3]]) -> Self {
        Self {
            cell,
            source: VoxelSource::Cells(filled),
            bounds: None,
            materials: None,
            is_solid: false,
        }
    }

    /// Fills each cell that holds a point. A point on a border is in the higher cell.
    pub const fn from_points(cell: Real, points: &'a [Vec3]) -> Self {
        Self { source: VoxelSource::Points(points), ..Self::new(cell, &[]) }
    }

    /// Fills each cell that a triangle passes through, with the material of the first such. A
    /// triangle that lies on a border fills the cell behind it.
    pub const fn from_mesh(cell: Real, mesh: Mesh<'a>) -> Self {
        Self { source: VoxelSource::Mesh(mesh), ..Self::new(cell, &[]) }
    }

    /// Also fills the cells inside a closed mesh, with material 0.
    #[must_use]
    pub const fn solid(mut self) -> Self {
        self.is_solid = true;
        self
    }

    /// Sets the least and the greatest cell of the grid, which edits must stay in. Without this they
    /// are those of the input. A mesh is cut to them, and a cell or a point outside is an error.
    #[must_use]
    pub const fn bounds(mut self, least: [i32; 3], greatest: [i32; 3]) -> Self {
        self.bounds = Some([least, greatest]);
        self
    }

    /// Gives each of the cells or points a material; of two for one cell, the later wins. An empty list
    /// gives them all 0, and keeps room for edits to give others.
    #[must_use]
    pub const fn materials(mut self, materials: &'a [u8]) -> Self {
        self.materials = Some(materials);
        self
    }

    /// A number of words that is enough for [`build_in`](Self::build_in), or 0 if the input will be
    /// refused. It is close if neighbouring cells are listed together.
    pub fn words_needed(&self) -> usize {
        let Ok(frame) = self.frame() else { return 0 };
        let (mut last, mut counts) = (None::<[u32; 3]>, [0u32; 8]);
        let counted = self.each_brick(&frame, &mut |Brick { origin, .. }, _| {
            let moved = last.replace(origin).map_or(u32::MAX, |last| {
                (0..3).fold(0, |moved, axis| moved | last[axis] ^ origin[axis])
            });
            for (count, level) in counts.iter_mut().zip(0..) {
                *count = count.saturating_add(u32::from(moved >> (2 * level + 2) != 0));
            }
            Ok(())
        });
        let below_root =
            (1..frame.top()).map(|level| counts[level as usize].min(frame.blocks_on(level)));
        counted.map_or(0, |()| frame.words_for(1 + below_root.sum::<u32>()))
    }

    /// Builds in `words`, where the voxels can then be [edited](crate::Geometry::edit).
    ///
    /// # Errors
    /// [`Error::Edit`] says what is wrong with the grid or a cell, or that the words ran out.
    /// [`Error::ShapeTooLarge`] if the grid leaves the world, [`Error::Mesh`] for a list of materials
    /// of another length, and [`Error::OutOfRange`] for a mesh's material above 255.
    pub fn build_in<'b>(&self, words: &'b mut [EditWord]) -> Result<Voxels<'b>, Error> {
        let on = VoxelsOn::check()?;
        self.write(&mut StoreMut::Words(words))?;
        Ok(Voxels::trusted(Store::Words(words), on))
    }

    /// Builds on the heap. [`Voxels::from_bytes`] opens the result.
    ///
    /// # Errors
    /// As [`build_in`](Self::build_in).
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        let (on, mut pages) = (VoxelsOn::check()?, Default::default());
        self.write(&mut StoreMut::Pages(&mut pages))?;
        let voxels = Voxels::trusted(Store::Pages(&pages), on);
        let mut bytes = alloc::vec![0; 4 * voxels.words()];
        super::change::copy(voxels.store(), &mut StoreMut::Bytes(&mut bytes))?;
        crate::shape::store::seal(&mut bytes, crate::cooked::Kind::Voxels, super::tree::VERSION);
        Ok(bytes)
    }

    fn write(&self, store: &mut StoreMut) -> Result<(), Error> {
        let frame = self.frame()?;
        let mut tree = OccupancyMut::empty(store, frame)?;
        Ok(self.each_brick(&frame, &mut |brick, material| {
            tree.fill(brick)?;
            for index in brick.cells().take_while(|_| frame.has_materials) {
                tree.set_material(index, material as u8);
            }
            Ok(())
        })?)
    }

    /// The grid, once all the input is known to fit it.
    fn frame(&self) -> Result<VoxelFrame, Error> {
        let cell = self.cell.to_bits();
        if cell < LEAST_CELL {
            return Err(EditError::CellSize.into());
        }
        let (found, most) = match self.source {
            VoxelSource::Mesh(mesh) => {
                let most = mesh.triangles().map(|facet| facet.material).max();
                (Some(raster::cell_bounds(&mesh, cell)), most.unwrap_or(0))
            }
            VoxelSource::Cells(_) | VoxelSource::Points(_) => {
                let around = |[low, high]: [[i32; 3]; 2], [cell, _]: [[i32; 3]; 2]| {
                    [
                        [0, 1, 2].map(|i| low[i].min(cell[i])),
                        [0, 1, 2].map(|i| high[i].max(cell[i])),
                    ]
                };
                (self.listed().map(|cell| [cell; 2]).reduce(around), 0)
            }
        };
        u8::try_from(most).map_err(|_| Error::OutOfRange)?;
        let (given, listed) = (self.materials.map_or(0, <[u8]>::len), self.listed().len());
        if given != 0 && given != listed {
            let [found, needed] = [given, listed].map(|len| len.try_into().unwrap_or(u32::MAX));
            return Err(MeshError::WrongLength { found, needed }.into());
        }
        let bounds = self.bounds.or(found).ok_or(EditError::GridSize)?;
        let frame = VoxelFrame::new(cell, bounds, self.materials.is_some() || most > 0)?;
        self.listed().try_for_each(|cell| frame.index_of(cell).map(|_| ()))?;
        Ok(frame)
    }

    /// The cell of each entry of a list.
    fn listed(&self) -> impl ExactSizeIterator<Item = [i32; 3]> {
        let (cells, points) = match self.source {
            VoxelSource::Cells(cells) => (cells, &[][..]),
            VoxelSource::Points(points) => (&[][..], points),
            VoxelSource::Mesh(_) => Default::default(),
        };
        let holding =
            |point: Vec3| point.to_bits().map(|steps| steps.div_euclid(self.cell.to_bits()));
        (0..cells.len() + points.len())
            .map(move |at| cells.get(at).copied().unwrap_or_else(|| holding(points[at])))
    }

    fn each_brick(&self, frame: &VoxelFrame, visit: VisitBrick) -> Result<(), EditError> {
        if let VoxelSource::Mesh(mesh) = self.source {
            return raster::each_brick(mesh, frame, self.is_solid, visit);
        }
        let materials = self.materials.unwrap_or_default().iter().chain(core::iter::repeat(&0));
        self.listed().zip(materials).try_for_each(|(cell, &material)| {
            visit(Brick::of_one(frame.index_of(cell)?), material.into())
        })
    }
}
