//! Checking a stored mesh.

use super::layout::{MAX_VERTICES, MeshLayout, TREE};
use super::patches::{self, Patches};
use super::tables::Corners;
use crate::math::exact;
use crate::spatial::tree::Nodes;
use crate::{Aabb, CookedError, Error, TreeKind, WORLD_RADIUS};

/// Checks all that queries rely on: the tree, the lengths, the indices, and that the bounds and
/// the reach are true, which keeps every product within its bit budget.
pub(super) fn check(bytes: &[u8]) -> Result<(), Error> {
    let (layout, tree) = (MeshLayout::read(bytes), bytes.get(TREE..).unwrap_or_default());
    let (nodes, tree_length) = Nodes::check(tree, layout.triangles, layout.has_patches())?;
    let is_width = |width: u8| (1..=4).contains(&width);
    let is_sound = layout.tree_length as usize == tree_length
        && tree_length < 1 << 31
        && layout.source_vertices <= MAX_VERTICES
        && layout.reach <= WORLD_RADIUS.to_bits() as u32
        && is_width(layout.coordinate_width)
        && is_width(layout.detail_width)
        && matches!(layout.material_width, 0 | 2)
        && match nodes.is(TreeKind::Wide) {
            true => layout.has_patches() && layout.stored <= patches::max_bytes(&layout),
            false => is_width(layout.index_width) && layout.stored <= layout.source_vertices,
        }
        && layout.length() == bytes.len()
        && (!layout.has_patches()
            || Patches::new(bytes, &layout).check(nodes.wide_leaves(), layout.stored))
        && triangle_bounds(bytes, &layout) == Some(nodes.bounds());
    if is_sound { Ok(()) } else { Err(CookedError::Malformed.into()) }
}

/// `None` if a triangle has a number or an index out of range, or a corner out of reach.
fn triangle_bounds(bytes: &[u8], layout: &MeshLayout) -> Option<Aabb> {
    let (corners, mut bounds) = (Corners::new(bytes), Aabb::EMPTY);
    for slot in corners.each_slot(layout.triangles) {
        (layout.details(bytes, slot).source < layout.triangles).then_some(())?;
        if let Corners::Indexed(tables) = &corners {
            tables.indices(slot).iter().all(|&index| index < layout.stored).then_some(())?;
        }
        for vertex in corners.of(slot) {
            (exact::square(vertex.to_bits()) <= u64::from(layout.reach).pow(2)).then_some(())?;
            bounds = bounds.union(&Aabb::new(vertex, vertex));
        }
    }
    Some(bounds)
}
