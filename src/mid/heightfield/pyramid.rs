//! Culling: the height range of every aligned block of 2 by 2 cells, 4 by 4, and so on up.
//!
//! A range is the low and the high inset on the heightfield's lattice, and the sides of a block
//! follow from its place. So the pyramid is a tree of boxes at a third of a range for each cell.

use core::convert::identity;

use super::grid::{Grid, MAX_LEVEL, Place, each_place};
use crate::cooked;
use crate::spatial::tree::gauge::Gauge;
use crate::spatial::tree::lattice::Lattice;
use crate::stack::saves_stack;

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

    fn below(self, grid: &Grid) -> Self {
        let number = self.number - 1;
        Self { number, start: self.start - if number > 0 { grid.level_bytes(number) } else { 0 } }
    }

    fn above(self, grid: &Grid) -> Self {
        let bytes = if self.number > 0 { grid.level_bytes(self.number) } else { 0 };
        Self { number: self.number + 1, start: self.start + bytes }
    }

    #[inline(always)]
    fn offset(self, grid: &Grid, [x, z]: Place) -> usize {
        self.start + 4 * (z * grid.blocks(self.number)[0] + x) as usize
    }

    /// The range of a block of the grid. `None` for a cell that is a hole.
    #[inline(always)]
    fn range(self, grid: &Grid, lattice: &Lattice, [x, z]: Place) -> Option<[u16; 2]> {
        if self.number > 0 {
            let range = cooked::u32_at(grid.bytes, self.offset(grid, [x, z]));
            return Some([range as u16, (range >> 16) as u16]);
        }
        let [low, high] = grid.heights_of([x, z]);
        (!grid.has_holes || grid.is_solid([x, z])).then_some(lattice.pair(1, low, high))
    }
}

/// Fills in the pyramid of a heightfield whose other bytes are written.
pub(super) fn write(bytes: &mut [u8]) {
    let shape = Grid { bytes: &[], ..Grid::read(bytes) };
    let lattice = Lattice::new(&shape.bounds());
    for number in 1..=shape.top_level() {
        let (level, below) = (Level::at(&shape, number), Level::at(&shape, number - 1));
        let [columns, rows] = shape.blocks(below.number);
        for [x, z] in each_place(shape.blocks(number)) {
            let grid = Grid { bytes, ..shape };
            let [low, high] = each_place([2, 2])
                .map(|[i, k]| [2 * x + i, 2 * z + k])
                .filter(|&[x, z]| x < columns && z < rows)
                .filter_map(|block| below.range(&grid, &lattice, block))
                .fold(NOTHING, |all, range| [all[0].min(range[0]), all[1].min(range[1])]);
            let range = u32::from(high) << 16 | u32::from(low);
            cooked::write(bytes, level.offset(&shape, [x, z]), range.to_le_bytes());
        }
    }
}

/// A block that waits on the stack: its level above its row above its column, and its reading.
type Block<R> = (u32, R);

/// Visits the solid cells that may matter, nearer first. All of them lie from the `first` to the
/// `last`. The visitor returns the gauge's new limit, or `None` to stop.
#[inline(never)]
pub(super) fn walk<G: Gauge>(
    grid: &Grid,
    lattice: &Lattice,
    [first, last]: [Place; 2],
    gauge: &mut G,
    visit: &mut dyn FnMut(Place) -> Option<u32>,
) -> Option<()> {
    // Start on the lowest level at which 2 by 2 blocks cover those cells.
    let beyond = last[0].saturating_sub(first[0]).max(last[1].saturating_sub(first[1]));
    let number = beyond.next_power_of_two().ilog2().min(grid.top_level());
    let corner = [first[0] >> number, first[1] >> number];
    if saves_stack() {
        walk_by_turns(grid, lattice, (number, corner), gauge, visit)
    } else {
        walk_by_stack(grid, lattice, (number, corner), gauge, visit)
    }
}

/// Tests each of four blocks when its turn comes, so that it keeps only two bits a level.
#[inline(always)]
fn walk_by_turns<G: Gauge>(
    grid: &Grid,
    lattice: &Lattice,
    (top, top_corner): (u32, Place),
    gauge: &mut G,
    visit: &mut dyn FnMut(Place) -> Option<u32>,
) -> Option<()> {
    // The lowest two bits of `turns` are for this level, and the next two for the one above.
    let (mut level, mut corner, mut turns) = (Level::at(grid, top), top_corner, 0u32);
    loop {
        match block_in_turn(grid, lattice, gauge, level, corner, turns) {
            None => {}
            Some(cell) if level.number == 0 => gauge.shrink(visit(cell)?)?,
            Some([x, z]) => {
                (level, corner, turns) = (level.below(grid), [2 * x, 2 * z], turns << 2);
                continue;
            }
        }
        while turns & 3 == 3 {
            if level.number == top {
                return None;
            }
            (level, turns) = (level.above(grid), turns >> 2);
            let is_top = level.number == top;
            corner = if is_top { top_corner } else { [corner[0] >> 2 << 1, corner[1] >> 2 << 1] };
        }
        turns += 1;
    }
}

/// The one of the 2 by 2 blocks from `corner` that comes at a turn, if it may matter.
#[inline(never)]
fn block_in_turn<G: Gauge>(
    grid: &Grid,
    lattice: &Lattice,
    gauge: &G,
    level: Level,
    corner: Place,
    turn: u32,
) -> Option<Place> {
    let (mut block, mut reading) = (corner, G::Reading::default());
    for (side, block) in block.iter_mut().enumerate() {
        let sides = Side { grid, lattice, gauge, level: level.number, side };
        let strip = sides.strip(*block + 1 - (sides.flip(*block) ^ turn >> side & 1));
        (*block, reading) = (strip.block, G::merge(reading, strip.reading));
        gauge.rank(reading)?;
    }
    let heights = gauge.between(1, level.range(grid, lattice, block)?);
    gauge.rank(G::merge(reading, heights)).map(|_| block)
}

/// Tests four blocks together, and stacks those that matter.
#[inline(always)]
fn walk_by_stack<G: Gauge>(
    grid: &Grid,
    lattice: &Lattice,
    (mut number, mut corner): (u32, Place),
    gauge: &mut G,
    visit: &mut dyn FnMut(Place) -> Option<u32>,
) -> Option<()> {
    let mut starts = [grid.pyramid_start() as u32; MAX_LEVEL as usize];
    for below in 1..number {
        starts[below as usize + 1] = starts[below as usize] + grid.level_bytes(below) as u32;
    }
    // Three blocks wait on each level, and a fourth for a moment.
    const LAST: usize = 3 * MAX_LEVEL as usize;
    let mut pending = [Block::<G::Reading>::default(); LAST + 1];
    let mut count = 0;
    loop {
        let level = Level { number, start: starts[number as usize] as usize };
        let side = |side: usize| Side { grid, lattice, gauge: &*gauge, level: number, side };
        let [far_column, near_column] = side(0).strips(corner[0]);
        for row in side(1).strips(corner[1]) {
            let mut offer = identity(
                #[inline(always)]
                |column: Strip<G::Reading>| {
                    let range = level.range(grid, lattice, [column.block, row.block]);
                    let heights = range.map_or(G::NOWHERE, |range| gauge.between(1, range));
                    let reading = G::merge(G::merge(column.reading, row.reading), heights);
                    // Always stored but only sometimes kept: a branch here could not be predicted.
                    pending[count.min(LAST)] =
                        (number << 28 | row.block << 14 | column.block, reading);
                    count += usize::from(gauge.rank(reading).is_some());
                },
            );
            offer(far_column);
            offer(near_column);
        }
        (number, corner) = loop {
            count = count.checked_sub(1)?;
            let (name, reading) = pending[count];
            let place = [name & 0x3fff, name >> 14 & 0x3fff];
            match (gauge.rank(reading), name >> 28) {
                (None, _) => {}
                (Some(_), 0) => gauge.shrink(visit(place)?)?,
                (Some(_), level) => break (level - 1, [2 * place[0], 2 * place[1]]),
            }
        };
    }
}

/// A column or a row of blocks.
#[derive(Clone, Copy)]
struct Strip<R> {
    block: u32,
    reading: R,
}

/// The strips of one level along X (side 0) or Z (side 1).
struct Side<'a, G> {
    grid: &'a Grid<'a>,
    lattice: &'a Lattice,
    gauge: &'a G,
    level: u32,
    side: usize,
}

impl<G: Gauge> Side<'_, G> {
    #[inline(always)]
    fn border(&self, block: u32) -> i32 {
        (block << self.level).min(self.grid.cells[self.side]) as i32 * self.grid.spacing[self.side]
    }

    #[inline(always)]
    fn strip(&self, block: u32) -> Strip<G::Reading> {
        let (axis, last) = (2 * self.side, self.grid.blocks(self.level)[self.side] - 1);
        if block > last {
            return Strip { block: last, reading: G::NOWHERE };
        }
        let insets = self.lattice.pair(axis, self.border(block), self.border(block + 1));
        Strip { block, reading: self.gauge.between(axis, insets) }
    }

    /// 1 if strip `first` is nearer than the next.
    #[inline(always)]
    fn flip(&self, first: u32) -> u32 {
        let inset = self.lattice.pair(2 * self.side, self.border(first + 1), 0)[0];
        self.gauge.starts_below(2 * self.side, inset).into()
    }

    /// Strip `first` and the next: the farther, then the nearer.
    #[inline(always)]
    fn strips(&self, first: u32) -> [Strip<G::Reading>; 2] {
        let flip = self.flip(first);
        [self.strip(first + flip), self.strip(first + 1 - flip)]
    }
}
