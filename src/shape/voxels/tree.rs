//! The tree of occupancy bits. `docs/formats.md` describes its words for other readers.
//!
//! Everything in it starts with a 64-bit mask of its 4 x 4 x 4 children, with a bit set for each
//! that holds a filled cell. At level 0 is a *brick*, whose children are cells. At level 1 is a
//! *chunk*, a block that holds its 64 bricks. Above are blocks that hold the addresses of theirs.

use crate::cooked::HEADER;
use crate::math::exact;
use crate::shape::store::Store;
use crate::small::per_axis;
use crate::{Digest, EditError, Error, WORLD_RADIUS};

pub(in crate::shape) const VERSION: u16 = 1;

/// The addresses of the header's words. Eight describe the grid.
pub(super) const FRAME: u32 = HEADER as u32 / 4;
/// The address after the last block, that of the first free block, and how many are free.
pub(super) const END: u32 = FRAME + 8;
pub(super) const FREE: u32 = END + 1;
pub(super) const FREE_COUNT: u32 = FREE + 1;
pub(super) const ROOT: u32 = FREE_COUNT + 1;

/// Where a block's children and a chunk's materials start.
pub(super) const CHILDREN: u32 = 2;
const MATERIALS: u32 = CHILDREN + 2 * 64;

/// The root is on one of the levels from 1 to `LEVELS - 1`.
pub(super) const LEVELS: usize = 8;

/// In steps.
pub(super) const LEAST_CELL: i32 = 4;

/// A cell's place, counted from the grid's first.
pub(crate) type Index = [u32; 3];

/// The bit of the child, on a level, that holds a cell.
#[inline(always)]
pub(super) fn bit_of([x, y, z]: Index, level: u32) -> u32 {
    let digit = |along: u32| along >> (2 * level) & 3;
    digit(x) | digit(y) << 2 | digit(z) << 4
}

/// The first cell of a child of what starts at `origin`.
#[inline(always)]
pub(super) fn child_origin([x, y, z]: Index, level: u32, bit: u32) -> Index {
    let digit = |axis: u32| (bit >> (2 * axis) & 3) << (2 * level);
    [x | digit(0), y | digit(1), z | digit(2)]
}

/// The numbers of a mask's set bits.
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The grid, which no edit changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct VoxelFrame {
    /// In steps.
    pub cell: i32,
    pub first: [i32; 3],
    pub counts: Index,
    pub has_materials: bool,
}

impl VoxelFrame {
    /// The grid from one cell to another, checked.
    pub fn new(
        cell: i32,
        [first, last]: [[i32; 3]; 2],
        has_materials: bool,
    ) -> Result<Self, Error> {
        if cell < LEAST_CELL {
            return Err(EditError::CellSize.into());
        }
        let counts = per_axis(|axis| i64::from(last[axis]) - i64::from(first[axis]) + 1);
        if counts.iter().any(|count| !(1..=1 << (2 * LEVELS)).contains(count))
            || counts.iter().product::<i64>() > i64::from(u32::MAX)
        {
            return Err(EditError::GridSize.into());
        }
        let far = per_axis(|axis| {
            let cells = i64::from(first[axis]).abs().max((i64::from(last[axis]) + 1).abs());
            cells * i64::from(cell) + i64::from(cell & 1)
        });
        if exact::dot_long(far, far) > i128::from(WORLD_RADIUS.to_bits()).pow(2) {
            return Err(Error::ShapeTooLarge);
        }
        Ok(Self { cell, first, counts: counts.map(|count| count as u32), has_materials })
    }

    pub fn to_words(self) -> [u32; 8] {
        let ([i, j, k], [x, y, z]) = (self.first.map(i32::cast_unsigned), self.counts);
        [self.cell as u32, i, j, k, x, y, z, self.has_materials.into()]
    }

    /// The key of the grid with no cell filled. Whether it keeps materials is no part of it.
    pub fn key(&self) -> u64 {
        Digest::of(&("voxels", self.cell, self.first, self.counts))
    }

    /// The level of the root.
    #[inline(always)]
    pub fn top(&self) -> u32 {
        let [x, y, z] = self.counts;
        exact::highest_bit(x.wrapping_sub(1) | y.wrapping_sub(1) | z.wrapping_sub(1) | 4) / 2
            % LEVELS as u32
    }

    pub fn block_words(&self) -> u32 {
        MATERIALS + if self.has_materials { 1024 } else { 0 }
    }

    /// The length with this many blocks, saturating.
    pub fn words_for(&self, blocks: u32) -> usize {
        (blocks as usize).saturating_mul(self.block_words() as usize).saturating_add(ROOT as usize)
    }

    pub fn blocks_when_full(&self) -> u32 {
        (1..=self.top()).map(|level| self.blocks_on(level)).sum()
    }

    /// How many blocks of a level the grid spans.
    pub fn blocks_on(&self, level: u32) -> u32 {
        self.counts.iter().map(|count| count.div_ceil(4 << (2 * level))).product()
    }

    pub fn index_of(&self, cell: [i32; 3]) -> Result<Index, EditError> {
        let index = per_axis(|axis| cell[axis].wrapping_sub(self.first[axis]) as u32);
        if self.holds(index) { Ok(index) } else { Err(EditError::CellOutside(cell)) }
    }

    #[inline]
    pub fn holds(&self, [x, y, z]: Index) -> bool {
        (x < self.counts[0]) & (y < self.counts[1]) & (z < self.counts[2])
    }

    pub fn cell_at(&self, index: Index) -> [i32; 3] {
        per_axis(|axis| self.first[axis].wrapping_add_unsigned(index[axis]))
    }

    /// A cell's slot, which is also the `part` of its hits.
    #[inline]
    pub fn slot_of(&self, [x, y, z]: Index) -> u32 {
        z.wrapping_mul(self.counts[1]).wrapping_add(y).wrapping_mul(self.counts[0]).wrapping_add(x)
    }

    #[inline]
    pub fn index_in(&self, slot: u32) -> Index {
        let (width, height) = (self.counts[0].max(1), self.counts[1].max(1));
        [slot % width, slot / width % height, slot / width / height]
    }
}

/// The filled ones of 4 x 4 x 4 cells.
#[derive(Clone, Copy)]
pub(super) struct Brick {
    pub origin: Index,
    pub mask: u64,
}

impl Brick {
    pub fn of_one(index: Index) -> Self {
        Self { origin: index.map(|along| along & !3), mask: 1 << bit_of(index, 0) }
    }

    pub fn cells(self) -> impl Iterator<Item = Index> {
        bits(self.mask).map(move |bit| child_origin(self.origin, 0, bit))
    }

    /// What it adds to the key.
    pub fn term(&self) -> u64 {
        if self.mask == 0 { 0 } else { Digest::of(&(self.origin, self.mask)) }
    }
}

/// What a cell's material adds to the key.
pub(super) fn material_term(index: Index, material: u8) -> u64 {
    if material == 0 { 0 } else { Digest::of(&(material, index, 0u8)) }
}

/// The word and the bit at which the material of a cell of the chunk at `chunk` starts.
pub(super) fn material_place(chunk: u32, index: Index) -> (u32, u32) {
    let number = bit_of(index, 1) << 6 | bit_of(index, 0);
    (chunk.wrapping_add(MATERIALS + number / 4), 8 * (number % 4))
}

/// A view of the tree.
#[derive(Clone, Copy)]
pub(super) struct Occupancy<'a> {
    pub store: Store<'a>,
    pub frame: VoxelFrame,
}

impl<'a> Occupancy<'a> {
    #[inline(always)]
    pub fn read(store: Store<'a>) -> Self {
        let [cell, i, j, k, x, y, z, flags] = store.words(FRAME);
        let (first, has_materials) = ([i as i32, j as i32, k as i32], flags != 0);
        Self {
            store,
            frame: VoxelFrame { cell: cell as i32, first, counts: [x, y, z], has_materials },
        }
    }

    pub fn blocks_in_use(&self) -> u32 {
        let [end, _, free] = self.store.words(END);
        (end.saturating_sub(ROOT) / self.frame.block_words()).saturating_sub(free)
    }

    /// The address of a child of the block at `block`. Above a chunk it is 0 if there is none.
    #[inline(always)]
    pub fn child(&self, block: u32, level: u32, bit: u32) -> u32 {
        let children = block.wrapping_add(CHILDREN);
        if level == 1 {
            children.wrapping_add(2 * bit)
        } else {
            self.store.word(children.wrapping_add(bit))
        }
    }

    /// The address of the block on a level that holds a cell of the grid.
    #[inline]
    pub fn block(&self, index: Index, level: u32) -> Option<u32> {
        let mut block = ROOT;
        for above in (level + 1..self.frame.top() + 1).rev() {
            block = Some(self.child(block, above, bit_of(index, above))).filter(|&at| at != 0)?;
        }
        Some(block)
    }

    /// The mask of the brick that holds a cell of the grid.
    #[inline]
    pub fn brick_mask(&self, index: Index) -> u64 {
        self.block(index, 1)
            .map_or(0, |chunk| self.store.long(self.child(chunk, 1, bit_of(index, 1))))
    }

    /// No cell outside the grid is.
    #[inline]
    pub fn is_filled(&self, index: Index) -> bool {
        self.frame.holds(index) && self.brick_mask(index) >> bit_of(index, 0) & 1 == 1
    }

    /// That of a cell of the grid. It is 0 if the cell is empty.
    #[inline]
    pub fn material(&self, index: Index) -> u8 {
        let chunk = if self.frame.has_materials { self.block(index, 1) } else { None };
        let place = chunk.map(|chunk| material_place(chunk, index));
        place.map_or(0, |(at, shift)| (self.store.word(at) >> shift) as u8)
    }

    pub fn get(&self, index: Index) -> Option<u8> {
        self.is_filled(index).then(|| self.material(index))
    }

    /// The next brick with a filled cell after the one that holds a cell, or the first of all.
    pub fn brick_after(&self, after: Option<Index>) -> Option<Brick> {
        let top = self.frame.top();
        let mut level = if after.is_some() { 1 } else { top };
        let (mut block, mut origin, mut bit) = loop {
            let index = after.unwrap_or_default();
            let later = after.map_or(u64::MAX, |index| u64::MAX << bit_of(index, level) << 1);
            if let Some(block) = self.block(index, level)
                && let Some(bit) = bits(self.store.long(block) & later).next()
            {
                break (block, index.map(|along| along >> (2 * level + 2) << (2 * level + 2)), bit);
            }
            level = Some(level + 1).filter(|&level| level <= top)?;
        };
        loop {
            (origin, block) = (child_origin(origin, level, bit), self.child(block, level, bit));
            let mask = self.store.long(block);
            if level == 1 {
                return Some(Brick { origin, mask });
            }
            (level, bit) = (level - 1, bits(mask).next()?);
        }
    }

    /// Each brick with a filled cell, in the order of the tree.
    pub fn bricks(self) -> impl Iterator<Item = Brick> + use<'a> {
        let next = move |brick: &Brick| self.brick_after(Some(brick.origin));
        core::iter::successors(self.brick_after(None), next)
    }

    /// The next filled cell in that order, or the first.
    pub fn cell_after(&self, after: Option<Index>) -> Option<Index> {
        let rest = after.map(|index| Brick {
            mask: self.brick_mask(index) & u64::MAX << bit_of(index, 0) << 1,
            ..Brick::of_one(index)
        });
        rest.filter(|rest| rest.mask != 0).or_else(|| self.brick_after(after))?.cells().next()
    }
}
