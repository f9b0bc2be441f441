//! The primitives that a tree is built over, and their boxes in the builder's scratch bytes.

use crate::volume::Aabb;

/// What a tree is built over. The tree sees bounds and points, and never a shape.
pub(crate) trait Primitives {
    fn count(&self) -> u32;

    fn bounds(&self, index: u32) -> Aabb;

    /// Points whose convex hull holds the primitive.
    fn each_point(&self, index: u32, visit: &mut dyn FnMut([i32; 3]));

    /// Whether these few primitives fit one leaf of a `wide` tree.
    fn can_share_leaf(&self, _indices: &[u32]) -> bool {
        true
    }
}

/// A box on the lattice and a number: a primitive's index, or how many a node's left child holds.
pub(crate) type Item = [u8; 16];

/// An item as eight words, so that the compiler unites two boxes in one vector instruction.
pub(super) type ItemWords = [u16; 8];

pub(super) const NO_BOX: ItemWords = [u16::MAX; 8];

pub(super) fn words(item: &Item) -> ItemWords {
    core::array::from_fn(|i| u16::from_le_bytes([item[2 * i], item[2 * i + 1]]))
}

pub(super) fn unite(a: ItemWords, b: ItemWords) -> ItemWords {
    core::array::from_fn(|i| a[i].min(b[i]))
}

pub(crate) fn number(item: &Item) -> u32 {
    u32::from_le_bytes([item[12], item[13], item[14], item[15]])
}

pub(super) fn new(insets: &[u16], number: u32) -> Item {
    let mut item = [0; 16];
    for (bytes, inset) in item[..12].as_chunks_mut().0.iter_mut().zip(insets) {
        *bytes = inset.to_le_bytes();
    }
    item[12..].copy_from_slice(&number.to_le_bytes());
    item
}

/// Calls `visit` with every point of the primitives in `items`.
pub(super) fn each_point(
    primitives: &dyn Primitives,
    items: &[Item],
    visit: &mut dyn FnMut([i32; 3]),
) {
    items.iter().for_each(|item| primitives.each_point(number(item), visit));
}
