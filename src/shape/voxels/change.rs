//! Writing the tree of occupancy bits.
//!
//! All blocks have one length, and an emptied one is free again at once. So whether an edit fits
//! depends on the filled cells alone, and not on the edits that led to them.

use super::tree::{
    Brick, CHILDREN, END, FRAME, FREE, FREE_COUNT, Index, Occupancy, ROOT, VoxelFrame, bit_of,
    bits, material_place, material_term,
};
use crate::cooked::Kind;
use crate::shape::edit::{Edit, VisitEdit, WRONG_SHAPE};
use crate::shape::store::{Store, StoreMut};
use crate::{EditError, Error};

pub(super) struct OccupancyMut<'s, 'a> {
    store: &'s mut StoreMut<'a>,
    frame: VoxelFrame,
}

impl<'s, 'a> OccupancyMut<'s, 'a> {
    /// Writes a grid with no cell filled.
    pub fn empty(store: &'s mut StoreMut<'a>, frame: VoxelFrame) -> Result<Self, EditError> {
        store.begin(Kind::Voxels, frame.key());
        store.set_all(FRAME, frame.to_words().into_iter().chain([ROOT, 0, 0]));
        let mut tree = Self { store, frame };
        tree.allocate()?;
        Ok(tree)
    }

    #[inline(always)]
    pub fn view(&self) -> Occupancy<'_> {
        Occupancy { store: self.store.view(), frame: self.frame }
    }

    /// Adds cells to those that are filled.
    pub fn fill(&mut self, Brick { origin, mask }: Brick) -> Result<(), EditError> {
        self.reserve(origin)?;
        self.set_brick(Brick { origin, mask: self.view().brick_mask(origin) | mask });
        Ok(())
    }

    /// For a cell whose chunk is there.
    pub fn set_material(&mut self, index: Index, material: u8) {
        let old = self.view().material(index);
        if old != material
            && let Some(chunk) = self.view().block(index, 1)
        {
            let (at, shift) = material_place(chunk, index);
            self.store.set_bits(at, shift..shift + 8, material.into());
            self.store.exchange_in_key(material_term(index, old), material_term(index, material));
        }
    }

    /// A block of zeros.
    fn allocate(&mut self) -> Result<u32, EditError> {
        let ([end, free, count], words) = (self.store.view().words(END), self.frame.block_words());
        if free != 0 {
            let link = free.wrapping_add(CHILDREN);
            self.store.set_all(FREE, [self.store.view().word(link), count.wrapping_sub(1)]);
            self.store.set(link, 0);
            return Ok(free);
        }
        if self.store.room().saturating_sub(end) < words {
            return Err(EditError::Full);
        }
        self.store.set(END, end + words);
        self.store.set_all(end, (0..words).map(|_| 0));
        Ok(end)
    }

    /// Gives the tree each block that holds a cell. It sets no bit.
    fn reserve(&mut self, index: Index) -> Result<(), EditError> {
        let mut block = ROOT;
        for level in (2..=self.frame.top()).rev() {
            let link = block.wrapping_add(CHILDREN + bit_of(index, level));
            block = self.store.view().word(link);
            if block == 0 {
                block = self.allocate()?;
                self.store.set(link, block);
            }
        }
        Ok(())
    }

    /// Frees each block that holds a cell and has nothing in it.
    fn prune(&mut self, index: Index) {
        for level in 1..self.frame.top() {
            let tree = self.view();
            let Some((block, parent)) = tree.block(index, level).zip(tree.block(index, level + 1))
            else {
                continue;
            };
            let has_children = || bits(u64::MAX).any(|bit| tree.child(block, level, bit) != 0);
            if tree.store.long(block) != 0 || level > 1 && has_children() {
                return;
            }
            let [free, count] = tree.store.words(FREE);
            self.store.set(parent.wrapping_add(CHILDREN + bit_of(index, level + 1)), 0);
            self.store.set(block.wrapping_add(CHILDREN), free);
            self.store.set(FREE, block);
            self.store.set(FREE_COUNT, count.wrapping_add(1));
        }
    }

    /// Replaces a brick whose chunk is there, and mends the masks above it.
    fn set_brick(&mut self, brick: Brick) {
        let Some(chunk) = self.view().block(brick.origin, 1) else { return };
        let at = self.view().child(chunk, 1, bit_of(brick.origin, 1));
        let (mut old, mut new) = (self.store.view().long(at), brick.mask);
        self.store.set_long(at, new);
        self.store.exchange_in_key(Brick { mask: old, ..brick }.term(), brick.term());
        for level in 1..=self.frame.top() {
            let has_flipped = (old == 0) != (new == 0);
            let Some(block) = has_flipped.then(|| self.view().block(brick.origin, level)).flatten()
            else {
                return;
            };
            old = self.store.view().long(block);
            new = old ^ 1 << bit_of(brick.origin, level);
            self.store.set_long(block, new);
        }
    }

    /// A cell and what it is to hold.
    fn check(&self, edit: &Edit) -> Result<(Index, Option<u8>), Error> {
        match *edit {
            Edit::Fill(_, 1..) if !self.frame.has_materials => Err(EditError::NoMaterials.into()),
            Edit::Fill(cell, material) => Ok((self.frame.index_of(cell)?, Some(material))),
            Edit::Clear(cell) => Ok((self.frame.index_of(cell)?, None)),
            Edit::Height(..) | Edit::Hole(..) => Err(WRONG_SHAPE),
        }
    }
}

/// The edit that makes a cell hold this.
fn making(frame: &VoxelFrame, index: Index, content: Option<u8>) -> Edit {
    let cell = frame.cell_at(index);
    content.map_or(Edit::Clear(cell), |material| Edit::Fill(cell, material))
}

/// Makes all the edits or none.
pub(in crate::shape) fn edit(
    store: &mut StoreMut,
    edits: &[Edit],
    undo: VisitEdit,
) -> Result<(), Error> {
    let frame = Occupancy::read(store.view()).frame;
    let mut tree = OccupancyMut { store, frame };
    edits.iter().try_for_each(|edit| tree.check(edit).map(|_| ()))?;
    let fits = edits.iter().try_for_each(|edit| match tree.check(edit)? {
        (index, Some(_)) => Ok(tree.reserve(index)?),
        (_, None) => Ok(()),
    });
    for edit in edits.iter().filter(|_| fits.is_ok()) {
        let (index, content) = tree.check(edit)?;
        undo(making(&frame, index, tree.view().get(index)));
        let (cell, others) = (Brick::of_one(index), tree.view().brick_mask(index));
        let mask = if content.is_some() { others | cell.mask } else { others & !cell.mask };
        tree.set_brick(Brick { mask, ..cell });
        tree.set_material(index, content.unwrap_or(0));
    }
    for edit in edits {
        tree.prune(tree.check(edit)?.0);
    }
    fits
}

/// Writes the same voxels with their blocks in the order of the tree, and none free.
pub(in crate::shape) fn copy(from: Store, to: &mut StoreMut) -> Result<(), EditError> {
    let from = Occupancy::read(from);
    let mut to = OccupancyMut::empty(to, from.frame)?;
    for brick in from.bricks() {
        to.fill(brick)?;
        if from.frame.has_materials {
            brick.cells().for_each(|index| to.set_material(index, from.material(index)));
        }
    }
    Ok(())
}

/// Visits the edits that turn one set of voxels into another of the same grid.
pub(in crate::shape) fn differences(
    from: Store,
    to: Store,
    visit: VisitEdit,
) -> Result<(), EditError> {
    let (from, to) = (Occupancy::read(from), Occupancy::read(to));
    if from.frame != to.frame {
        return Err(EditError::Unrelated);
    }
    for brick in from.bricks() {
        let gone = Brick { mask: brick.mask & !to.brick_mask(brick.origin), ..brick };
        gone.cells().for_each(|index| visit(making(&to.frame, index, None)));
    }
    for brick in to.bricks() {
        let same = if to.frame.has_materials { 0 } else { from.brick_mask(brick.origin) };
        for index in (Brick { mask: brick.mask & !same, ..brick }).cells() {
            if from.get(index) != to.get(index) {
                visit(making(&to.frame, index, to.get(index)));
            }
        }
    }
    Ok(())
}
