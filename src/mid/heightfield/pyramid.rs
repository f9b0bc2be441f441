//! Culling: the height range of every aligned block of 2 by 2 cells, 4 by 4, and so on up.
//!
//! A range is the low and the high inset on the heightfield's lattice, and the sides of a block
//! follow from its place. So the pyramid is a tree of boxes at a third of a range for each cell.

use heapless::Vec;

use super::grid::{Grid, MAX_LEVEL, Place, each_place};
use crate::spatial::tree::gauge::Gauge;
use crate::spatial::tree::lattice::Lattice;
use crate::{Aabb, cooked};

/// The range of a block that is all holes: inside out.
const NOTHING: [u16; 2] = [u16::MAX; 2];

/// One level of the pyramid. At level 0 the blocks are cells, and `start` is not used.
#[derive(Clone, Copy)]
struct Level {
    number: u32,
    start: usize,
}

impl Level {
    fn at(grid: &Grid, number: u32) -> Self {
        let below: usize = (1..number).map(|lower| grid.level_bytes(lower)).sum();
        Self { number, start: grid.pyramid_start() + below }
    }

    #[inline(always)]
    fn offset(self, grid: &Grid, [x, z]: Place) -> usize {
        self.start + 4 * (z * grid.blocks(self.number)[0] + x) as usize
    }

    /// `None` for a block outside the grid and for a cell that is a hole.
    #[inline(always)]
    fn range(self, grid: &Grid, lattice: &Lattice, [x, z]: Place) -> Option<[u16; 2]> {
        if self.number > 0 {
            let ([columns, rows], at) = (grid.blocks(self.number), self.offset(grid, [x, z]));
            let range = cooked::u32_at(grid.bytes, at);
            return (x < columns && z < rows).then_some([range as u16, (range >> 16) as u16]);
        }
        grid.is_solid([x, z]).then(|| {
            let (a, b) = (grid.sample([x, z]), grid.sample([x + 1, z]));
            let (c, d) = (grid.sample([x, z + 1]), grid.sample([x + 1, z + 1]));
            let low = grid.height(a.min(b).min(c).min(d)) as i32;
            let high = grid.height(a.max(b).max(c).max(d)) as i32;
            lattice.pair(1, low, high)
        })
    }
}

/// Fills in the pyramid of a heightfield whose other bytes are written.
pub(super) fn write(bytes: &mut [u8]) {
    let shape = Grid { bytes: &[], ..Grid::read(bytes) };
    let lattice = Lattice::new(&shape.bounds());
    for number in 1..=shape.top_level() {
        let (level, below) = (Level::at(&shape, number), Level::at(&shape, number - 1));
        for [x, z] in each_place(shape.blocks(number)) {
            let grid = Grid { bytes, ..shape };
            let [low, high] = each_place([2, 2])
                .filter_map(|[i, k]| below.range(&grid, &lattice, [2 * x + i, 2 * z + k]))
                .fold(NOTHING, |all, range| [all[0].min(range[0]), all[1].min(range[1])]);
            let range = u32::from(high) << 16 | u32::from(low);
            cooked::write(bytes, level.offset(&shape, [x, z]), range.to_le_bytes());
        }
    }
}

/// A block that waits on the stack.
#[derive(Clone, Copy)]
struct Block<R> {
    reading: R,
    place: [u16; 2],
    level: u8,
}

/// The lowest level at which 2 by 2 blocks cover what `region` has of the grid, and the first of them.
#[inline(always)]
fn first_blocks(grid: &Grid, region: &Aabb) -> (u32, Place) {
    let (min, max) = (region.min.to_bits(), region.max.to_bits());
    let cell = |side: usize, steps: i32| {
        (steps.max(0) as u32 / grid.spacing[side] as u32).min(grid.cells[side] - 1)
    };
    // A region that starts on a border touches the cell before it.
    let first = [cell(0, min[0].saturating_sub(1)), cell(1, min[2].saturating_sub(1))];
    let beyond =
        cell(0, max[0]).saturating_sub(first[0]).max(cell(1, max[2]).saturating_sub(first[1]));
    let level = beyond.next_power_of_two().ilog2().min(grid.top_level());
    (level, if level == grid.top_level() { [0, 0] } else { [first[0] >> level, first[1] >> level] })
}

/// Visits the solid cells that may matter, nearer first. All of them touch `region`. The visitor
/// returns the gauge's new limit, or `None` to stop.
#[inline(never)]
pub(super) fn walk<G: Gauge>(
    grid: &Grid,
    lattice: &Lattice,
    region: &Aabb,
    gauge: &mut G,
    visit: &mut dyn FnMut(Place) -> Option<u32>,
) -> Option<()> {
    let (top, mut first) = first_blocks(grid, region);
    let mut starts = [grid.pyramid_start() as u32; MAX_LEVEL as usize + 1];
    for number in 1..top {
        starts[number as usize + 1] = starts[number as usize] + grid.level_bytes(number) as u32;
    }
    // Three blocks wait on each level, and a fourth for a moment.
    let mut pending = Vec::<Block<G::Reading>, { 3 * MAX_LEVEL as usize + 1 }>::new();
    let mut number = top;
    loop {
        let level = Level { number, start: starts[number as usize] as usize };
        // Takes in the two faces of a block along X (side 0) or Z (side 1).
        let between = |mut reading: G::Reading, side: usize, block: u32| {
            let border =
                |block: u32| (block << number).min(grid.cells[side]) as i32 * grid.spacing[side];
            let [low, high] = lattice.pair(2 * side, border(block), border(block + 1));
            gauge.cut(&mut reading, 4 * side, low);
            gauge.cut(&mut reading, 4 * side + 1, high);
            reading
        };
        let siblings = pending.len();
        for z in first[1]..first[1] + 2 {
            let strip = between(G::Reading::default(), 1, z);
            for x in first[0]..first[0] + 2 {
                let column = between(strip, 0, x);
                let Some([low, high]) =
                    gauge.rank(column).and_then(|_| level.range(grid, lattice, [x, z]))
                else {
                    continue;
                };
                let mut reading = column;
                gauge.cut(&mut reading, 2, low);
                gauge.cut(&mut reading, 3, high);
                let rank @ Some(_) = gauge.rank(reading) else { continue };
                let mut place = pending.len();
                let _ = pending.push(Block {
                    reading,
                    place: [x as u16, z as u16],
                    level: number as u8,
                });
                while place > siblings && gauge.rank(pending[place - 1].reading) < rank {
                    pending.swap(place - 1, place);
                    place -= 1;
                }
            }
        }
        (number, first) = loop {
            let block = pending.pop()?;
            let place = block.place.map(u32::from);
            match (gauge.rank(block.reading), block.level) {
                (None, _) => {}
                (Some(_), 0) => gauge.shrink(visit(place)?)?,
                (Some(_), level) => break (u32::from(level) - 1, [2 * place[0], 2 * place[1]]),
            }
        };
    }
}
