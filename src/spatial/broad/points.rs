//! The uniform grid and the spatial hash over bare points, rebuilt whole by a counting sort.

use super::arena::MAX_CAPACITY;
use super::cells::{Block, CellChoice, Tiling};
use super::measure::padded;
use crate::spatial::Radius;
use crate::{Aabb, Error, Real, SceneError, Vec3};

/// Points sorted into cells, for the neighbour searches of cloth, fluids and crowds.
///
/// Building takes linear time and no allocator, so build one each tick. Searches are exact, report
/// a point once, and are fastest when the radius is about a cell. Their order is the same on every
/// machine, and depends on the points, the cell size and the kind of grid alone.
///
/// ```
/// use samehit::{real, spatial::PointGrid, vec3};
///
/// let points = [vec3!(0, 0, 0), vec3!(0.5, 0, 0), vec3!(9, 0, 0)];
/// let mut buffer = [0; PointGrid::buffer_len(3)];
/// let grid = PointGrid::hashed(&points, real!(1), &mut buffer)?;
/// let mut close = Vec::new();
/// grid.pairs(real!(1), |a, b| close.push((a, b)));
/// assert_eq!(close, [(0, 1)]);
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PointGrid<'b> {
    cells: Tiling,
    /// Where each bucket starts in `sorted`, and where the last one ends.
    starts: &'b [u32],
    /// A point's coordinates, then its index.
    sorted: &'b [[u32; 4]],
}

#[cfg(feature = "defmt")]
impl defmt::Format for PointGrid<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "PointGrid({} points)", self.sorted.len());
    }
}

impl<'b> PointGrid<'b> {
    /// The length of the buffer for a grid of `points` points: at most `8 * points + 2`.
    pub const fn buffer_len(points: usize) -> usize {
        points.saturating_mul(4).saturating_add(Self::buckets(points) + 1)
    }

    /// A uniform grid over the points' own bounds, stored in Z-order. If the points are too sparse
    /// for cells of `cell_size`, the cells are made wider.
    ///
    /// # Errors
    /// If `cell_size` is not positive, `buffer` is shorter than [`buffer_len`](Self::buffer_len),
    /// or there are more than 2^24 points.
    pub fn uniform(points: &[Vec3], cell_size: Real, buffer: &'b mut [u32]) -> Result<Self, Error> {
        let bounds = Aabb::from_points(points.iter().copied());
        let bounds = if points.is_empty() { around(Vec3::ZERO) } else { bounds };
        Self::build(points, CellChoice::new(Some(bounds), cell_size)?, buffer)
    }

    /// A spatial hash, whose speed does not depend on how far apart the clusters of points are.
    ///
    /// # Errors
    /// As for [`uniform`](Self::uniform).
    pub fn hashed(points: &[Vec3], cell_size: Real, buffer: &'b mut [u32]) -> Result<Self, Error> {
        Self::build(points, CellChoice::new(None, cell_size)?, buffer)
    }

    /// Visits the index of each point that is at most `radius` from `centre`.
    pub fn neighbors(&self, centre: Vec3, radius: Real, mut visit: impl FnMut(u32)) {
        if let Some(radius) = Radius::of(radius) {
            self.search(centre, radius, 0, |index, _| visit(index));
        }
    }

    /// The index of the nearest point that `is_wanted`, among those at most `radius` from `centre`.
    /// Of two as near, it is the lower. The search widens from `centre`, so `radius` may be
    /// [`Real::MAX`]. `is_wanted` is asked at most once about a point.
    ///
    /// ```
    /// # use samehit::{Real, real, spatial::PointGrid, vec3};
    /// let (units, teams) = ([vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(9, 0, 0)], ["red", "red", "blue"]);
    /// let mut buffer = [0; PointGrid::buffer_len(3)];
    /// let grid = PointGrid::hashed(&units, real!(1), &mut buffer)?;
    /// assert_eq!(grid.nearest(units[0], Real::MAX, |unit| teams[unit as usize] == "blue"), Some(2));
    /// # Ok::<(), samehit::Error>(())
    /// ```
    pub fn nearest(
        &self,
        centre: Vec3,
        radius: Real,
        mut is_wanted: impl FnMut(u32) -> bool,
    ) -> Option<u32> {
        let limit = Radius::of(radius)?;
        let cells = |radius: Radius| self.cells.block(&padded(&around(centre), radius.0)).count();
        let most_cells = cells(limit).min(self.starts.len() as u64);
        let (mut searched, mut shell, mut best) =
            (None, Radius(self.cells.width.div_ceil(2)), None);
        while best.is_none() && searched < Some(limit.squared()) {
            // A shell that costs as much as all the rest is the last.
            if cells(shell) >= most_cells {
                shell = limit;
            }
            self.search(centre, shell, 0, |index, gap| {
                let is_better = best.is_none_or(|best| (gap, index) < best);
                if searched < Some(gap) && is_better && is_wanted(index) {
                    best = Some((gap, index));
                }
            });
            (searched, shell) = (Some(shell.squared()), Radius(shell.0.saturating_mul(2)));
        }
        best.map(|(_, index)| index)
    }

    /// Visits each pair of points that are at most `radius` apart, the lower index first.
    pub fn pairs(&self, radius: Real, mut visit: impl FnMut(u32, u32)) {
        let Some(radius) = Radius::of(radius) else { return };
        for (rank, entry) in self.sorted.iter().enumerate() {
            let (centre, a) = unpack(entry);
            self.search(centre, radius, rank + 1, |b, _| visit(a.min(b), a.max(b)));
        }
    }

    const fn buckets(points: usize) -> usize {
        let points = if points < MAX_CAPACITY { points } else { MAX_CAPACITY };
        (2 * points).next_power_of_two()
    }

    fn build(points: &[Vec3], choice: CellChoice, buffer: &'b mut [u32]) -> Result<Self, Error> {
        if points.len() > MAX_CAPACITY {
            return Err(SceneError::CapacityLimit.into());
        }
        let needed = Self::buffer_len(points.len());
        let buffer = buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        let cells = Tiling::new(choice, Self::buckets(points.len()));
        let (starts, sorted) = buffer.split_at_mut(cells.buckets() + 1);
        let sorted = sorted.as_chunks_mut().0;
        let bucket = |point: &Vec3| cells.bucket(cells.cell(point.to_bits()));
        starts.fill(0);
        points.iter().for_each(|point| starts[bucket(point)] += 1);
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        // Filling each bucket from its end leaves `starts` at the starts.
        for (index, point) in points.iter().enumerate().rev() {
            let start = &mut starts[bucket(point)];
            *start -= 1;
            let [x, y, z] = point.to_bits().map(i32::cast_unsigned);
            sorted[*start as usize] = [x, y, z, index as u32];
        }
        Ok(Self { cells, starts, sorted })
    }

    /// Searches the points from rank `first` on. The visitor also gets the square of the distance.
    fn search(&self, centre: Vec3, radius: Radius, first: usize, mut visit: impl FnMut(u32, u64)) {
        let gap = |point| around(point).gap_squared(&around(centre));
        let is_close = |point| gap(point) <= radius.squared();
        let block = self.cells.block(&padded(&around(centre), radius.0));
        if block.count() > self.starts.len() as u64 + 64 {
            let close = self.sorted[first..].iter().map(unpack).filter(|found| is_close(found.0));
            return close.for_each(|(point, index)| visit(index, gap(point)));
        }
        self.cells.each(block, Block::EMPTY, |cell, bucket| {
            let ranks = first.max(self.starts[bucket] as usize)..self.starts[bucket + 1] as usize;
            for (point, index) in self.sorted.get(ranks).unwrap_or(&[]).iter().map(unpack) {
                if is_close(point) && self.cells.owns(cell, point.to_bits()) {
                    visit(index, gap(point));
                }
            }
            true
        });
    }
}

fn around(point: Vec3) -> Aabb {
    Aabb { min: point, max: point }
}

fn unpack(&[x, y, z, index]: &[u32; 4]) -> (Vec3, u32) {
    (Vec3::from_bits([x, y, z].map(u32::cast_signed)), index)
}
