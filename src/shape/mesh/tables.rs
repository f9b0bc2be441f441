//! Reading the triangle in a slot, from the tables or from a patch.

use super::layout::{MeshLayout, TREE, TriangleDetails, Width, placed};
use super::patches::Patches;
use crate::math::exact::I3;
use crate::spatial::tree::{Nodes, Slots};
use crate::{TreeKind, Vec3};

impl MeshLayout {
    #[cfg_attr(not(compact), inline(always))]
    pub fn details(&self, bytes: &[u8], slot: u32) -> TriangleDetails {
        if self.has_patches() {
            return Patches::new(bytes, self).details(self, slot);
        }
        let detail = self.details_start() + slot as usize * usize::from(self.detail_width);
        self.unpack_details(bytes, detail, self.materials_start() + 2 * slot as usize)
    }
}

/// A table whose rows are three numbers of one width.
#[derive(Clone, Copy)]
struct Triples<'a> {
    bytes: &'a [u8],
    width: Width,
}

impl<'a> Triples<'a> {
    fn new(bytes: &'a [u8], start: usize, width: u8) -> Self {
        Self { bytes: bytes.get(start..).unwrap_or_default(), width: Width::new(width) }
    }

    fn row(&self, index: u32) -> [u32; 3] {
        let start = index as usize * (3 * self.width.bytes());
        let row = self.bytes.get(start..start.wrapping_add(12)).and_then(<[u8]>::first_chunk);
        row.map_or([0; 3], |row| self.width.triple(row))
    }
}

/// The tables of corners and of vertices.
#[derive(Clone, Copy)]
pub(super) struct Indexed<'a> {
    indices: Triples<'a>,
    vertices: Triples<'a>,
    origin: I3,
}

impl Indexed<'_> {
    /// The numbers of a triangle's vertices.
    pub fn indices(&self, slot: u32) -> [u32; 3] {
        self.indices.row(slot)
    }

    fn vertex(&self, index: u32) -> Vec3 {
        placed(self.origin, self.vertices.row(index))
    }

    #[cfg_attr(compact, inline(never))]
    fn of(&self, slot: u32) -> [Vec3; 3] {
        let [a, b, c] = self.indices.row(slot);
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }
}

/// Finds the corners of the triangle in a slot.
#[derive(Clone, Copy)]
pub(super) enum Corners<'a> {
    Indexed(Indexed<'a>),
    Patched(Patches<'a>),
}

impl<'a> Corners<'a> {
    #[cfg_attr(compact, inline(never))]
    pub fn new(bytes: &'a [u8]) -> Self {
        let layout = MeshLayout::read(bytes);
        if layout.has_patches() {
            return Self::Patched(Patches::new(bytes, &layout));
        }
        Self::Indexed(Indexed {
            indices: Triples::new(bytes, layout.corners_start(), layout.index_width),
            vertices: Triples::new(bytes, layout.vertices_start(), layout.coordinate_width),
            origin: Nodes::trusted(bytes.get(TREE..).unwrap_or_default()).bounds().min.to_bits(),
        })
    }

    /// Asking through this lets the compiler drop the patches from a build without them.
    fn patches(&self) -> Option<&Patches<'a>> {
        match self {
            Self::Patched(patches) if TreeKind::Wide.is_on() => Some(patches),
            _ => None,
        }
    }

    pub fn of(&self, slot: u32) -> [Vec3; 3] {
        match self {
            Self::Indexed(tables) => tables.of(slot),
            Self::Patched(patches) if TreeKind::Wide.is_on() => patches.of(slot),
            Self::Patched(_) => [Vec3::ZERO; 3],
        }
    }

    /// The slots of the triangles in a leaf of the tree.
    pub fn slots(&self, leaf: Slots) -> Slots {
        if self.patches().is_some() { Patches::slots(leaf) } else { leaf }
    }

    pub fn next_slot(&self, slot: u32) -> u32 {
        self.patches().map_or(slot + 1, |patches| patches.next_slot(slot))
    }

    /// The first `count` slots.
    pub fn each_slot(self, count: u32) -> impl Iterator<Item = u32> + use<'a> {
        core::iter::successors(Some(0), move |&slot| Some(self.next_slot(slot)))
            .take(count as usize)
    }
}
