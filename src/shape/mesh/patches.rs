//! The triangles of a mesh with the `wide` tree. Each leaf is a *patch* that holds its own vertices,
//! so that all of its triangles are culled at once, after one read from memory.
//!
//! A leaf's link holds the patch's offset. A slot is that offset times 8, plus the triangle's lane.

use heapless::Vec;

use super::layout::{MeshLayout, PATCH_VERTEX_BYTES, TREE, TriangleDetails, Width};
use super::patch::Patch;
use crate::math::exact::{self, I3};
use crate::spatial::tree::{MAX_LEAF, Nodes, Slots};
use crate::{Aabb, Vec3, cooked};

/// The counts of triangles and of vertices, then the size.
const HEADER: usize = 2;
const CORNERS: usize = 2;
const MAX_VERTICES: usize = 8;

/// Enough for the patches of any triangles. Below 2^29.
pub(super) fn max_bytes(layout: &MeshLayout) -> u32 {
    layout.triangles * (HEADER + CORNERS + layout.label_width() + 36) as u32
}

/// The triangles of one patch, before it is written.
#[derive(Default)]
pub(super) struct Gathered {
    corners: Vec<u16, { MAX_LEAF as usize }>,
    vertices: Vec<Vec3, MAX_VERTICES>,
}

impl Gathered {
    /// `None` if they do not fit.
    #[inline]
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>) -> Option<Self> {
        let mut patch = Self::default();
        for corners in triangles {
            let mut word = 0;
            for (place, corner) in corners.into_iter().enumerate() {
                let known = patch.vertices.iter().position(|&vertex| vertex == corner);
                word |= known.unwrap_or(patch.vertices.len()) << (3 * place);
                if known.is_none() {
                    patch.vertices.push(corner).ok()?;
                }
            }
            patch.corners.push(word as u16).ok()?;
        }
        Some(patch)
    }

    /// Gives `push` each number of the patch and its width. A label is a detail and a material.
    pub fn write(
        &self,
        layout: &MeshLayout,
        origin: I3,
        labels: impl Iterator<Item = [u32; 2]>,
        mut push: impl FnMut(u32, u8),
    ) {
        let bounds = Aabb::from_points(self.vertices.iter().copied());
        let [x, y, z] = bounds.max.steps_from(bounds.min);
        push((self.vertices.len() << 4 | self.corners.len()) as u32, 1);
        push(32 - (x | y | z).leading_zeros(), 1);
        self.corners.iter().for_each(|&word| push(word.into(), CORNERS as u8));
        for [detail, material] in labels {
            push(detail, layout.detail_width);
            push(material, layout.material_width);
        }
        for offset in self.vertices.iter().flat_map(|vertex| exact::sub(vertex.to_bits(), origin)) {
            push(offset as u32, layout.coordinate_width);
        }
    }
}

/// Reads the patches of a mesh.
#[derive(Clone, Copy)]
pub(super) struct Patches<'a> {
    bytes: &'a [u8],
    /// Each vertex is an offset from here.
    pub origin: I3,
    /// The bytes of a triangle's corners and label.
    stride: u8,
    /// Of a coordinate.
    pub width: Width,
}

impl<'a> Patches<'a> {
    #[cfg_attr(not(compact), inline(always))]
    pub fn new(bytes: &'a [u8], layout: &MeshLayout) -> Self {
        Self {
            bytes: bytes.get(layout.corners_start()..).unwrap_or_default(),
            origin: Nodes::trusted(bytes.get(TREE..).unwrap_or_default()).bounds().min.to_bits(),
            stride: (CORNERS + layout.label_width()) as u8,
            width: Width::new(layout.coordinate_width),
        }
    }

    /// The slots of a leaf's triangles.
    pub fn slots(leaf: Slots) -> Slots {
        let first = leaf.start << 3;
        first..first | leaf.end.wrapping_sub(leaf.start)
    }

    #[cfg_attr(not(compact), inline(always))]
    fn patch(&self, offset: u32, triangles: u8) -> Option<Patch<'a>> {
        let bytes = self.bytes.get(offset as usize..)?;
        let vertices = HEADER + usize::from(triangles) * usize::from(self.stride);
        let vertices = bytes.get(vertices..vertices + PATCH_VERTEX_BYTES)?.first_chunk()?;
        let corners = bytes.get(HEADER..)?.first_chunk()?;
        Some(Patch { corners, vertices, width: self.width, triangles, size: *bytes.get(1)? })
    }

    #[cfg_attr(not(compact), inline(always))]
    pub fn of_leaf(&self, leaf: &Slots) -> Option<Patch<'a>> {
        self.patch(leaf.start, leaf.end.wrapping_sub(leaf.start) as u8 & 7)
    }

    /// The counts of triangles and of vertices in the patch at an offset.
    fn counts(&self, offset: u32) -> [u8; 2] {
        let both = cooked::u8_at(self.bytes, offset as usize);
        [both & 15, both >> 4]
    }

    #[cfg_attr(not(compact), inline(always))]
    pub fn corners(&self, patch: &Patch, lane: usize) -> [Vec3; 3] {
        let [a, b, c] = patch.numbers(lane);
        [self.vertex(patch, a), self.vertex(patch, b), self.vertex(patch, c)]
    }

    #[cfg_attr(not(compact), inline(always))]
    fn vertex(&self, patch: &Patch, number: usize) -> Vec3 {
        super::layout::placed(self.origin, patch.vertex(number))
    }

    /// The corners of the triangle in a slot.
    #[cfg_attr(compact, inline(never))]
    pub fn of(&self, slot: u32) -> [Vec3; 3] {
        match &self.patch(slot >> 3, self.counts(slot >> 3)[0]) {
            Some(patch) => self.corners(patch, slot as usize % 8),
            None => [Vec3::ZERO; 3],
        }
    }

    #[inline(always)]
    pub fn details(&self, layout: &MeshLayout, slot: u32) -> TriangleDetails {
        let triangles = usize::from(self.counts(slot >> 3)[0]);
        let labels = (slot >> 3) as usize + HEADER + CORNERS * triangles;
        let label = labels + slot as usize % 8 * layout.label_width();
        layout.unpack_details(self.bytes, label, label + usize::from(layout.detail_width))
    }

    /// The offset of the patch after the one at `offset`.
    fn after(&self, offset: u32) -> u32 {
        let [triangles, vertices] = self.counts(offset).map(u32::from);
        let coordinates = 3 * vertices * self.width.bytes() as u32;
        offset + HEADER as u32 + triangles * u32::from(self.stride) + coordinates
    }

    /// The slot after this one. The first is 0.
    pub fn next_slot(&self, slot: u32) -> u32 {
        let is_last = slot % 8 + 1 >= u32::from(self.counts(slot >> 3)[0]);
        if is_last { self.after(slot >> 3) << 3 } else { slot + 1 }
    }

    /// Whether the patches fill their `length` in the order of the leaves, each with its leaf's count
    /// of triangles, whose corners are among its own vertices.
    pub fn check(&self, leaves: impl Iterator<Item = Slots>, length: u32) -> bool {
        let mut offset = 0;
        for leaf in leaves {
            let [triangles, vertices] = self.counts(offset).map(usize::from);
            let has_its_vertices = |patch: Patch| {
                (0..triangles).flat_map(|lane| patch.numbers(lane)).all(|number| number < vertices)
            };
            if (leaf.start, leaf.len()) != (offset, triangles)
                || vertices > MAX_VERTICES
                || !self.of_leaf(&leaf).is_some_and(has_its_vertices)
            {
                return false;
            }
            offset = self.after(offset);
        }
        offset == length
    }
}
