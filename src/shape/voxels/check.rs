//! The rules that cooked voxels must keep, whoever wrote them.

use super::tree::{END, FRAME, Occupancy, ROOT, VoxelFrame, material_term};
use crate::CookedError;

/// It takes time linear in the length, which also bounds every walk of bytes that pass.
pub(super) fn check(tree: &Occupancy, length: usize) -> Result<(), CookedError> {
    let is_sound = has_a_grid(tree) && has_its_blocks(tree, length) && has_its_cells(tree);
    if is_sound { Ok(()) } else { Err(CookedError::Malformed) }
}

fn has_a_grid(tree: &Occupancy) -> bool {
    let VoxelFrame { cell, first, counts, has_materials } = tree.frame;
    let last = tree.frame.cell_at(counts.map(|count| count.wrapping_sub(1)));
    VoxelFrame::new(cell, [first, last], has_materials)
        .is_ok_and(|frame| frame.to_words() == tree.store.words(FRAME))
}

/// Whether the blocks fill the bytes in the order that a walk first reaches them, so that none has
/// two parents, and each mask says which children have a filled cell.
fn has_its_blocks(tree: &Occupancy, length: usize) -> bool {
    let [end, free, free_count] = tree.store.words(END);
    let (words, top) = (tree.frame.block_words(), tree.frame.top());
    if end as usize != length / 4
        || !length.is_multiple_of(4)
        || end < ROOT + words
        || free | free_count != 0
    {
        return false;
    }
    // It has a place for each level.
    let mut path = heapless::Vec::<(u32, u32), 8>::new();
    _ = path.push((ROOT, 0));
    let mut next = ROOT + words;
    while let Some((block, bit)) = path.pop() {
        let level = top - path.len() as u32;
        let child = tree.child(block, level, bit);
        let is_there = level == 1 || child != 0;
        let is_filled = is_there && tree.store.long(child) != 0;
        if is_filled != (tree.store.long(block) >> bit & 1 == 1) {
            return false;
        }
        if level > 1 && is_there {
            if child != next || !is_filled || end - next < words {
                return false;
            }
            next += words;
            _ = path.push((block, bit));
            _ = path.push((child, 0));
            continue;
        }
        // On to the next child, or to the parent's.
        let mut at = Some((block, bit));
        while let Some((_, 63)) = at {
            at = path.pop();
        }
        _ = at.map(|(block, bit)| path.push((block, bit + 1)));
    }
    next == end
}

/// Whether each filled cell is in the grid, and the key is theirs.
fn has_its_cells(tree: &Occupancy) -> bool {
    let mut key = tree.frame.key();
    for brick in tree.bricks() {
        let is_inside = |index| tree.frame.holds(index);
        if !is_inside(brick.origin.map(|along| along + 3)) && !brick.cells().all(is_inside) {
            return false;
        }
        key = key.wrapping_add(brick.term());
        for index in brick.cells().take_while(|_| tree.frame.has_materials) {
            key = key.wrapping_add(material_term(index, tree.material(index)));
        }
    }
    key == tree.store.key().0
}
