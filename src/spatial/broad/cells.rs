//! How space is cut into cells, and cells are mapped to the buckets of a table.

use super::measure::{EVERYTHING, is_inside_out, size};
use crate::small::below;
use crate::{Aabb, Real, SceneError};
use core::array::from_fn;

pub(super) type Cell = [u32; 3];

/// A user's choice of cells, before the size of the table is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct CellChoice {
    /// `None` for a spatial hash.
    bounds: Option<Aabb>,
    width: u32,
}

impl CellChoice {
    pub const fn new(bounds: Option<Aabb>, width: Real) -> Result<Self, SceneError> {
        if width.to_bits() <= 0 {
            return Err(SceneError::CellSize(width));
        }
        if let Some(bounds) = &bounds
            && is_inside_out(bounds)
        {
            return Err(SceneError::InsideOutBox);
        }
        Ok(Self { bounds, width: width.to_bits() as u32 })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    /// Points outside it belong to the cells at its border.
    pub bounds: Aabb,
    /// No cell is narrower than this.
    pub width: u32,
    /// Cells to a step, in Q0.32.
    density: u32,
    table_bits: u32,
    /// `None` where cells share buckets by a hash.
    order: Option<ZOrder>,
}

impl Tiling {
    /// Uses the largest power of two of the `buckets`, which are at least one. A grid that needs
    /// more gets cells up to twice as wide, and past that it is hashed.
    pub fn new(choice: CellChoice, buckets: usize) -> Self {
        let (table_bits, bounds) =
            (buckets.checked_ilog2().unwrap_or(0), choice.bounds.unwrap_or(EVERYTHING));
        let hashed = |width: u32| {
            let density = u32::MAX.checked_div(width).unwrap_or(0);
            Self { bounds, width, density, table_bits, order: None }
        };
        let mut width = choice.width;
        while choice.bounds.is_some() && width / 2 < choice.width {
            let bits =
                hashed(width).cell(bounds.max.to_bits()).map(|last| 32 - last.leading_zeros());
            if bits.iter().sum::<u32>() <= table_bits {
                return Self { order: Some(ZOrder::new(bits)), ..hashed(width) };
            }
            width = width.saturating_add(width / 8 + 1);
        }
        hashed(choice.width)
    }

    pub fn buckets(&self) -> usize {
        1 << self.table_bits
    }

    /// Never decreases along any axis, which is all that the walks rely on.
    pub fn cell(&self, point: [i32; 3]) -> Cell {
        let (min, max) = (self.bounds.min.to_bits(), self.bounds.max.to_bits());
        from_fn(|axis| {
            let offset = point[axis].max(min[axis]).min(max[axis]).abs_diff(min[axis]);
            ((u64::from(offset) * u64::from(self.density)) >> 32) as u32
        })
    }

    /// Whether a box is inside the bounds and no larger than a cell.
    pub fn suits(&self, bounds: &Aabb) -> bool {
        size(bounds).iter().all(|&side| side <= self.width) && self.bounds.contains(bounds)
    }

    pub fn bucket(&self, cell: Cell) -> usize {
        self.bucket_of_sum((0..3).fold(0, |sum, axis| self.add_term(sum, axis, cell[axis])))
    }

    /// Whether a point found in the bucket of `cell` is in that cell, and not in another that
    /// shares the bucket.
    pub fn owns(&self, cell: Cell, point: [i32; 3]) -> bool {
        self.order.is_some() || self.cell(point) == cell
    }

    /// Visits each cell of `block` that is not in `except`, with its bucket, until told to stop.
    #[inline(always)]
    pub fn each(
        &self,
        block: Block,
        except: Block,
        visit: impl FnMut(Cell, usize) -> bool,
    ) -> bool {
        self.each_from(None, block, except, visit)
    }

    /// The same from one of those cells on.
    pub fn each_from(
        &self,
        start: Option<Cell>,
        block: Block,
        except: Block,
        mut visit: impl FnMut(Cell, usize) -> bool,
    ) -> bool {
        let mut start = start.unwrap_or(block.first);
        // No cell is `u32::MAX`, since the density is below one.
        let mut along = |axis: usize| {
            core::mem::replace(&mut start[axis], block.first[axis])..block.last[axis] + 1
        };
        for z in along(2) {
            let plane = self.add_term(0, 2, z);
            for y in along(1) {
                let line = self.add_term(plane, 1, y);
                for x in along(0).filter(|&x| !except.holds([x, y, z])) {
                    if !visit([x, y, z], self.bucket_of_sum(self.add_term(line, 0, x))) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// The cells that `bounds` touches.
    pub fn block(&self, bounds: &Aabb) -> Block {
        Block { first: self.cell(bounds.min.to_bits()), last: self.cell(bounds.max.to_bits()) }
    }

    /// Both kinds of bucket are made from a sum over the axes, so loops can hoist the outer terms.
    fn add_term(&self, sum: u32, axis: usize, coordinate: u32) -> u32 {
        // 2^32 over the first three powers of the root of x^4 = x + 1, whose multiples spread
        // evenly in three dimensions as those of the golden ratio do in one.
        const SPREAD: [u32; 3] = [0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7];
        sum.wrapping_add(match &self.order {
            Some(order) => order.deposit(axis, coordinate),
            None => coordinate.wrapping_mul(SPREAD[below(axis, 3)]),
        })
    }

    fn bucket_of_sum(&self, sum: u32) -> usize {
        match self.order {
            Some(_) => sum as usize,
            None => ((u64::from(sum) << self.table_bits) >> 32) as usize,
        }
    }
}

/// The cells from `first` to `last`, inclusive.
#[derive(Clone, Copy)]
pub(super) struct Block {
    first: Cell,
    last: Cell,
}

impl Block {
    pub const EMPTY: Self = Self { first: [1; 3], last: [0; 3] };

    pub fn count(&self) -> u64 {
        let side = |axis: usize| (self.last[axis] + 1).saturating_sub(self.first[axis]);
        (u64::from(side(0)) * u64::from(side(1))).saturating_mul(side(2).into())
    }

    /// The layers of the block from that of `cell` up, and the rows in its layer that come before
    /// its own.
    pub fn split_at(self, [_, y, z]: Cell) -> [Self; 2] {
        let first = [self.first[0], self.first[1], z];
        let earlier = y.checked_sub(1).map(|y| Self { first, last: [self.last[0], y, z] });
        [Self { first, ..self }, earlier.unwrap_or(Self::EMPTY)]
    }

    fn holds(&self, cell: Cell) -> bool {
        (0..3).all(|axis| self.first[axis] <= cell[axis] && cell[axis] <= self.last[axis])
    }
}

/// Z-order for a grid with unequal sides: the low bits of all three axes interleave, then those
/// of the two longer ones, and the rest of the longest comes last. A flat grid wastes no buckets.
#[derive(Clone, Copy, Debug)]
struct ZOrder {
    triple_bits: u32,
    double_bits: u32,
    /// 1 for the longest axis, whose bit is the upper of each pair.
    pair_offset: [u8; 3],
}

impl ZOrder {
    /// The bits sum to at most 26, so there are at most 8 triples and 13 pairs.
    fn new(bits: [u32; 3]) -> Self {
        let longest = (0..3).max_by_key(|&axis| bits[axis]).unwrap_or(0);
        let [a, b] = [1, 2].map(|step| bits[(longest + step) % 3]);
        let pair_offset = from_fn(|axis| u8::from(axis == longest));
        Self { triple_bits: a.min(b), double_bits: a.abs_diff(b), pair_offset }
    }

    fn deposit(&self, axis: usize, coordinate: u32) -> u32 {
        let spread = |bits: u32, steps: &[(u32, u32)]| {
            steps.iter().fold(bits, |bits, &(shift, mask)| (bits | bits << shift) & mask)
        };
        let (low, high) =
            (coordinate & ((1 << self.triple_bits) - 1), coordinate >> self.triple_bits);
        let (middle, top) = (high & ((1 << self.double_bits) - 1), high >> self.double_bits);
        let triples = spread(low, &[(8, 0x00_f00f), (4, 0x0c_30c3), (2, 0x24_9249)]);
        let pairs = spread(
            middle,
            &[(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)],
        );
        let upper = pairs << self.pair_offset[below(axis, 3)] | top << (2 * self.double_bits);
        triples << axis | upper << (3 * self.triple_bits)
    }
}

#[cfg(test)]
mod tests {
    use super::ZOrder;

    #[test]
    fn z_order_numbers_every_cell_once() {
        for bits in [[0, 0, 0], [2, 2, 2], [5, 0, 3], [1, 6, 1], [0, 0, 7], [3, 1, 3], [5, 5, 6]] {
            let order = ZOrder::new(bits);
            let mut seen = std::vec![false; 1 << bits.iter().sum::<u32>()];
            for index in 0..seen.len() as u32 {
                let cell = [0, bits[0], bits[0] + bits[1]].map(|shift| index >> shift);
                let code = (0..3).map(|a| order.deposit(a, cell[a] & ((1 << bits[a]) - 1)));
                assert!(!core::mem::replace(&mut seen[code.sum::<u32>() as usize], true));
            }
        }
    }

    #[test]
    fn z_order_of_a_cube_interleaves_the_bits() {
        let order = ZOrder::new([8; 3]);
        assert_eq!(order.deposit(0, 0b1000_0101), 0b001_000_000_000_000_001_000_001);
        assert_eq!(order.deposit(2, 0b11), 0b100_100);
    }
}
