//! Cooking a heightfield.

use super::grid::{self, HeightGrid};
use super::source::SAMPLES;
use super::{Heightfield, pyramid};
use crate::cooked::{self, Kind};
use crate::feature::HeightfieldOn;
use crate::{Digest, Error, Key, MeshError, Real};

const TOP_SAMPLE: u64 = u16::MAX as u64;

/// Cooks a grid of heights into the bytes of a [`Heightfield`], the same on every platform.
///
/// Every list goes row by row: along X first, then along Z. A side has 2 to 8,193 samples.
///
/// ```
/// use samehit::{HeightfieldBuilder, real};
/// let heights = [real!(0), real!(0), real!(1), real!(1)];
/// let mut out = [0; 128];
/// let ramp = HeightfieldBuilder::from_heights(&heights, 2, [real!(4); 2]).build_into(&mut out)?;
/// assert_eq!((ramp.triangle_count(), ramp.height(0, 1)), (2, Some(real!(1))));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HeightfieldBuilder<'a> {
    input: Input<'a>,
    columns: usize,
    spacing: [Real; 2],
    range: [Real; 2],
    holes: Option<&'a [bool]>,
    materials: Option<&'a [u16]>,
}

#[derive(Clone, Copy, Debug)]
enum Input<'a> {
    Samples(&'a [u16]),
    Heights(&'a [Real]),
}

impl<'a> HeightfieldBuilder<'a> {
    /// From 16-bit samples, `columns` in a row, and the spacing along X and Z. The samples span
    /// heights 0 to 1 unless [`range`](Self::range) says otherwise.
    pub const fn new(samples: &'a [u16], columns: usize, spacing: [Real; 2]) -> Self {
        let (input, range) = (Input::Samples(samples), [Real::ZERO, Real::from_int(1)]);
        Self { input, columns, spacing, range, holes: None, materials: None }
    }

    /// From heights. They are kept exactly if all lie on at most 65,536 evenly spaced levels, and
    /// otherwise each moves to the nearest of that many, from the least height to the greatest.
    pub const fn from_heights(heights: &'a [Real], columns: usize, spacing: [Real; 2]) -> Self {
        Self { input: Input::Heights(heights), ..Self::new(&[], columns, spacing) }
    }

    /// Sets the heights of samples 0 and 65,535. Those between round to the nearest step. It has no
    /// effect after [`from_heights`](Self::from_heights).
    pub const fn range(mut self, low: Real, high: Real) -> Self {
        self.range = [low, high];
        self
    }

    /// Leaves out each cell that is `true`.
    pub const fn holes(mut self, holes: &'a [bool]) -> Self {
        self.holes = Some(holes);
        self
    }

    /// Gives each cell a material for hits to report. Without this it is 0.
    pub const fn materials(mut self, materials: &'a [u16]) -> Self {
        self.materials = Some(materials);
        self
    }

    /// The length of the output, or 0 if the grid will be refused. No scratch is needed.
    pub fn bytes_needed(&self) -> usize {
        self.shape().map_or(0, |grid| grid.length())
    }

    /// Builds at the start of `out`. An error leaves it as it was.
    pub fn build_into<'b>(&self, out: &'b mut [u8]) -> Result<Heightfield<'b>, Error> {
        let on = HeightfieldOn::check()?;
        let mut grid = self.shape()?;
        (grid.base, grid.rise) = self.scale()?;
        let levels = grid;
        let sample = |index: usize| match self.input {
            Input::Samples(samples) => samples[index],
            Input::Heights(heights) => levels.sample_for(heights[index].to_bits()),
        };
        (grid.heights, grid.reach) = grid.survey(sample)?;
        let needed = grid.length();
        let out = out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        grid.write_header(out);
        for (index, bytes) in
            out[SAMPLES..grid.holes_start()].as_chunks_mut().0.iter_mut().enumerate()
        {
            *bytes = sample(index).to_le_bytes();
        }
        for (byte, holes) in
            out[grid.holes_start()..].iter_mut().zip(self.holes.unwrap_or_default().chunks(8))
        {
            *byte = holes.iter().rev().fold(0, |bits, &is_hole| bits << 1 | u8::from(is_hole));
        }
        for (bytes, material) in out[grid.materials_start()..]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(self.materials.unwrap_or_default())
        {
            *bytes = material.to_le_bytes();
        }
        pyramid::write(out);
        let key = Key(Digest::new().add_bytes(&out[cooked::HEADER..grid.pyramid_start()]).finish());
        cooked::seal(out, Kind::Heightfield, grid::VERSION, key);
        Ok(Heightfield::trusted(out, on))
    }

    /// Builds on the heap. [`Heightfield::from_bytes`] opens the result.
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        let mut out = alloc::vec![0; self.bytes_needed()];
        self.build_into(&mut out)?;
        Ok(out)
    }

    /// The header without its heights, once the lengths of all lists agree.
    fn shape(&self) -> Result<HeightGrid<&'static [u8]>, MeshError> {
        let count = match self.input {
            Input::Samples(samples) => samples.len(),
            Input::Heights(heights) => heights.len(),
        };
        let narrow = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let rows = count.div_ceil(self.columns.max(1));
        let grid = HeightGrid {
            cells: [self.columns, rows].map(|samples| narrow(samples).saturating_sub(1)),
            spacing: self.spacing.map(Real::to_bits),
            has_holes: self.holes.is_some(),
            has_materials: self.materials.is_some(),
            ..HeightGrid::default()
        };
        grid.check_shape()?;
        let lists = [
            (Some(count), rows * self.columns),
            (self.holes.map(<[_]>::len), grid.cell_count()),
            (self.materials.map(<[_]>::len), grid.cell_count()),
        ];
        for (found, needed) in lists {
            if let Some(found) = found.filter(|&found| found != needed) {
                return Err(MeshError::WrongLength {
                    found: narrow(found),
                    needed: narrow(needed),
                });
            }
        }
        Ok(grid)
    }

    /// The height of sample 0, and the rise for each count.
    fn scale(&self) -> Result<(i32, u64), MeshError> {
        let spread_over = |steps: u32| (u64::from(steps) << 32) / TOP_SAMPLE;
        let Input::Heights(heights) = self.input else {
            let [low, high] = self.range.map(Real::to_bits);
            return if low <= high {
                Ok((low, spread_over(high.abs_diff(low))))
            } else {
                Err(MeshError::InvertedRange)
            };
        };
        let low = heights.iter().min().map_or(0, |low| low.to_bits());
        let above = heights.iter().map(|height| height.to_bits().abs_diff(low));
        let (span, step) = (above.clone().fold(0, u32::max), above.fold(0, common_divisor));
        let fits = u64::from(span) <= u64::from(step) * TOP_SAMPLE;
        Ok((low, if fits { u64::from(step) << 32 } else { spread_over(span) }))
    }
}

pub(super) fn common_divisor(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(feature = "defmt")]
impl defmt::Format for HeightfieldBuilder<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "HeightfieldBuilder({}, {})", self.columns, self.spacing);
    }
}
