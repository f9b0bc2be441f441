//! Culling: the height range of every aligned block of 2 by 2 cells, 4 by 4, and so on up.
//!
//! A range is the low and the high inset on the heightfield's lattice, and the sides of a block
//! follow from its place. So the pyramid is a tree of boxes at a third of a range for each cell.

use core::convert::identity;

use super::grid::{HeightGrid, MAX_LEVEL, Place, each_place};
use super::source::GridSource;
use crate::cooked;
use crate::math::exact;
use crate::shape::store::{Store, StoreMut};
use crate::small::{IS_SMALL, Trail};
use crate::spatial::tree::lattice::Lattice;
use crate::spatial::tree::node_test::NodeTest;

/// The range of a block that is all holes: inside out.
const NOTHING: [u16; 2] = [u16::MAX; 2];

/// One level of the pyramid. At level 0 the blocks are cells, and `start` is not used.
#[derive(Clone, Copy)]
struct Tier {
    number: u32,
    start: usize,
}

impl Tier {
    fn at(grid: &HeightGrid<impl GridSource>, number: u32) -> Self {
        let below: usize = (1..number).map(|lower| grid.level_bytes(lower)).sum();
        Self { number, start: grid.pyramid_start() + below }
    }

    fn below(self, grid: &HeightGrid<impl GridSource>) -> Self {
        let number = self.number - 1;
        Self { number, start: self.start - if number > 0 { grid.level_bytes(number) } else { 0 } }
    }

    fn above(self, grid: &HeightGrid<impl GridSource>) -> Self {
        let bytes = if self.number > 0 { grid.level_bytes(self.number) } else { 0 };
        Self { number: self.number + 1, start: self.start + bytes }
    }

    fn offset(self, grid: &HeightGrid<impl GridSource>, [x, z]: Place) -> usize {
        self.start + 4 * (z * grid.blocks(self.number)[0] + x) as usize
    }

    /// The range of a block of the grid. `None` for a cell that is a hole.
    #[inline(always)]
    fn range(
        self,
        grid: &HeightGrid<impl GridSource>,
        lattice: &Lattice,
        [x, z]: Place,
    ) -> Option<[u16; 2]> {
        if self.number > 0 {
            let range = grid.bytes.u32_at(self.offset(grid, [x, z]));
            return Some([range as u16, (range >> 16) as u16]);
        }
        let [low, high] = grid.heights_of([x, z]);
        (!grid.has_holes || grid.is_solid([x, z])).then_some(lattice.pair(1, low, high))
    }
}

/// The offset and the range of a block above the cells, from the level below it.
fn gather(
    grid: &HeightGrid<impl GridSource>,
    lattice: &Lattice,
    level: Tier,
    [x, z]: Place,
) -> (usize, u32) {
    let (below, [columns, rows]) = (level.below(grid), grid.blocks(level.number - 1));
    let [low, high] = each_place([2, 2])
        .map(|[i, k]| [2 * x + i, 2 * z + k])
        .filter(|&[x, z]| x < columns && z < rows)
        .filter_map(|block| below.range(grid, lattice, block))
        .fold(NOTHING, |all, range| [all[0].min(range[0]), all[1].min(range[1])]);
    (level.offset(grid, [x, z]), u32::from(high) << 16 | u32::from(low))
}

/// Fills in the pyramid of a heightfield whose other bytes are written.
pub(super) fn write(bytes: &mut [u8]) {
    let shape = HeightGrid::read(&*bytes).over(&[][..]);
    let lattice = Lattice::new(&shape.bounds());
    for level in (1..=shape.top_level()).map(|number| Tier::at(&shape, number)) {
        for block in each_place(shape.blocks(level.number)) {
            let (at, range) = gather(&shape.over(&*bytes), &lattice, level, block);
            cooked::write(bytes, at, range.to_le_bytes());
        }
    }
}

/// Writes the blocks of a terrain's pyramid that lie over the cells from the `first` to the `last`.
pub(super) fn mend(store: &mut StoreMut, [first, last]: [Place; 2]) {
    let shape = HeightGrid::read(store.view()).over(Store::Bytes(&[]));
    let (lattice, mut level) = (Lattice::new(&shape.bounds()), Tier::at(&shape, 0));
    while level.number < shape.top_level() {
        level = level.above(&shape);
        let [first, last] = [first, last].map(|cell| cell.map(|along| along >> level.number));
        for [x, z] in each_place([last[0] - first[0] + 1, last[1] - first[1] + 1]) {
            let block = [first[0] + x, first[1] + z];
            let (at, range) = gather(&shape.over(store.view()), &lattice, level, block);
            store.set((at / 4) as u32, range);
        }
    }
}

/// A block that waits on the stack: its level above its row above its column, and its reading.
type PendingBlock<R> = (u32, R);

/// Visits the solid cells that may matter, nearer first. All of them lie from the `first` to the
/// `last`. The visitor returns the test's new limit, or `None` to stop.
#[inline(never)]
pub(super) fn walk<G: NodeTest>(
    grid: &HeightGrid<impl GridSource>,
    lattice: &Lattice,
    [first, last]: [Place; 2],
    test: &mut G,
    trail: Trail,
    visit: &mut dyn FnMut(Place) -> Option<G::Limit>,
) -> Option<()> {
    // Start on the lowest level at which 2 by 2 blocks cover those cells.
    let beyond = last[0].saturating_sub(first[0]).max(last[1].saturating_sub(first[1]));
    let number = exact::highest_bit(beyond.next_power_of_two()).min(grid.top_level());
    let corner = [first[0] >> number, first[1] >> number];
    if IS_SMALL {
        walk_by_turns(grid, lattice, (number, corner), test, trail, visit)
    } else {
        walk_by_stack(grid, lattice, (number, corner), test, visit)
    }
}

/// Tests each of four blocks when its turn comes, so that it keeps only two bits a level.
fn walk_by_turns<G: NodeTest>(
    grid: &HeightGrid<impl GridSource>,
    lattice: &Lattice,
    (top, top_corner): (u32, Place),
    test: &mut G,
    trail: Trail,
    visit: &mut dyn FnMut(Place) -> Option<G::Limit>,
) -> Option<()> {
    // The lowest two bits of `turns` are for this level, and the next two for the one above.
    let (mut level, mut corner, mut turns) = (Tier::at(grid, top), top_corner, 0u32);
    let resumed = trail.place().map_or(0, |[turns, _]| turns);
    loop {
        turns = turns.max(resumed >> (2 * level.number));
        match block_in_turn(grid, lattice, test, level, corner, turns) {
            None => {}
            Some(cell) if level.number == 0 => {
                trail.mark([turns, 0]);
                test.shrink(visit(cell)?)?;
            }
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
fn block_in_turn<G: NodeTest>(
    grid: &HeightGrid<impl GridSource>,
    lattice: &Lattice,
    test: &G,
    level: Tier,
    corner: Place,
    turn: u32,
) -> Option<Place> {
    let (mut block, mut reading) = (corner, G::Reading::default());
    for (side, block) in block.iter_mut().enumerate() {
        let sides = Strips { grid, lattice, test, level: level.number, side };
        let strip = sides.strip(*block + 1 - (sides.flip(*block) ^ turn >> side & 1));
        (*block, reading) = (strip.block, G::merge(reading, strip.reading));
        test.rank(reading)?;
    }
    let heights = test.between(1, level.range(grid, lattice, block)?);
    test.rank(G::merge(reading, heights)).map(|_| block)
}

/// Tests four blocks together, and stacks those that matter.
fn walk_by_stack<G: NodeTest>(
    grid: &HeightGrid<impl GridSource>,
    lattice: &Lattice,
    (mut number, mut corner): (u32, Place),
    test: &mut G,
    visit: &mut dyn FnMut(Place) -> Option<G::Limit>,
) -> Option<()> {
    let mut starts = [grid.pyramid_start() as u32; MAX_LEVEL as usize];
    for below in 1..number {
        starts[below as usize + 1] = starts[below as usize] + grid.level_bytes(below) as u32;
    }
    // Three blocks wait on each level, and a fourth for a moment.
    const LAST: usize = 3 * MAX_LEVEL as usize;
    let mut pending = [PendingBlock::<G::Reading>::default(); LAST + 1];
    let mut count = 0;
    loop {
        let level = Tier { number, start: starts[number as usize] as usize };
        let side = |side: usize| Strips { grid, lattice, test: &*test, level: number, side };
        let [far_column, near_column] = side(0).strips(corner[0]);
        for row in side(1).strips(corner[1]) {
            let mut offer = identity(
                #[inline(always)]
                |column: Strip<G::Reading>| {
                    let range = level.range(grid, lattice, [column.block, row.block]);
                    let heights = range.map_or(G::NOWHERE, |range| test.between(1, range));
                    let reading = G::merge(G::merge(column.reading, row.reading), heights);
                    // Always stored but only sometimes kept: a branch here could not be predicted.
                    pending[count.min(LAST)] =
                        (number << 28 | row.block << 14 | column.block, reading);
                    count += usize::from(test.rank(reading).is_some());
                },
            );
            offer(far_column);
            offer(near_column);
        }
        (number, corner) = loop {
            count = count.checked_sub(1)?;
            let (name, reading) = pending[count];
            let place = [name & 0x3fff, name >> 14 & 0x3fff];
            match (test.rank(reading), name >> 28) {
                (None, _) => {}
                (Some(_), 0) => test.shrink(visit(place)?)?,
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
struct Strips<'a, S, G> {
    grid: &'a HeightGrid<S>,
    lattice: &'a Lattice,
    test: &'a G,
    level: u32,
    side: usize,
}

impl<S: GridSource, G: NodeTest> Strips<'_, S, G> {
    fn border(&self, block: u32) -> i32 {
        (block << self.level).min(self.grid.cells[self.side % 2]) as i32
            * self.grid.spacing[self.side % 2]
    }

    fn strip(&self, block: u32) -> Strip<G::Reading> {
        let (axis, last) = (2 * self.side, self.grid.blocks(self.level)[self.side % 2] - 1);
        if block > last {
            return Strip { block: last, reading: G::NOWHERE };
        }
        let insets = self.lattice.pair(axis, self.border(block), self.border(block + 1));
        Strip { block, reading: self.test.between(axis, insets) }
    }

    /// 1 if strip `first` is nearer than the next.
    fn flip(&self, first: u32) -> u32 {
        let inset = self.lattice.pair(2 * self.side, self.border(first + 1), 0)[0];
        self.test.starts_below(2 * self.side, inset).into()
    }

    /// Strip `first` and the next: the farther, then the nearer.
    fn strips(&self, first: u32) -> [Strip<G::Reading>; 2] {
        let flip = self.flip(first);
        [self.strip(first + flip), self.strip(first + 1 - flip)]
    }
}
