//! Where everything lies in a mesh's bytes. `docs/formats.md` describes them for other readers.
//!
//! Every number in the tables takes as few whole bytes as its largest value needs. It is read as
//! four bytes and masked, which is why padding ends the mesh.

use super::TriangleDetails;
use crate::math::exact;
use crate::spatial::tree::{MAX_PRIMITIVES, Nodes};
use crate::{Aabb, CookedError, Error, Vec3, WORLD_RADIUS, cooked};

pub(super) const VERSION: u16 = 1;
pub(super) const MAX_VERTICES: u32 = 3 * MAX_PRIMITIVES;

const FIELDS: usize = cooked::HEADER;
/// Puts the nodes at a multiple of 32.
pub(super) const TREE: usize = FIELDS + 32;
const PADDING: usize = 9;
/// The bits of edge flags below a triangle's number.
const INNER_BITS: u32 = 6;

/// The bytes that hold any number up to `most`.
pub(super) fn width_for(most: u32) -> u8 {
    (most.max(1).ilog2() / 8 + 1) as u8
}

#[inline(always)]
fn mask(width: usize) -> u32 {
    u32::MAX >> (32 - 8 * width)
}

/// The header. After it come the tree and four tables: corners, vertices, details and materials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub triangles: u32,
    pub source_vertices: u32,
    pub vertices: u32,
    pub reach: u32,
    pub tree_length: u32,
    pub index_width: u8,
    pub coordinate_width: u8,
    pub detail_width: u8,
    /// 0 or 2.
    pub material_width: u8,
}

impl Layout {
    #[inline(always)]
    pub fn read(bytes: &[u8]) -> Self {
        let fields: [u8; 24] = cooked::read(bytes, FIELDS);
        let word = |index: usize| cooked::u32_at(&fields, 4 * index);
        Self {
            triangles: word(0),
            source_vertices: word(1),
            vertices: word(2),
            reach: word(3),
            tree_length: word(4),
            index_width: fields[20],
            coordinate_width: fields[21],
            detail_width: fields[22],
            material_width: fields[23],
        }
    }

    /// Writes the header and the padding of `bytes`, which is the whole mesh.
    pub fn write(&self, bytes: &mut [u8]) {
        let widths =
            [self.index_width, self.coordinate_width, self.detail_width, self.material_width];
        let Self { triangles, source_vertices, vertices, reach, tree_length, .. } = *self;
        let words = [
            triangles,
            source_vertices,
            vertices,
            reach,
            tree_length,
            u32::from_le_bytes(widths),
            0,
            0,
        ];
        cooked::write_i32s(bytes, FIELDS, &words.map(u32::cast_signed));
        cooked::write(bytes, self.length() - PADDING, [0; PADDING]);
    }

    pub fn detail_width_for(triangles: u32) -> u8 {
        width_for((triangles << INNER_BITS).saturating_sub(1))
    }

    #[inline(always)]
    pub fn corners_start(&self) -> usize {
        TREE + self.tree_length as usize
    }

    #[inline(always)]
    pub fn vertices_start(&self) -> usize {
        self.corners_start() + self.triangles as usize * 3 * usize::from(self.index_width)
    }

    #[inline(always)]
    pub fn details_start(&self) -> usize {
        self.vertices_start() + self.vertices as usize * 3 * usize::from(self.coordinate_width)
    }

    #[inline(always)]
    pub fn materials_start(&self) -> usize {
        self.details_start() + self.triangles as usize * usize::from(self.detail_width)
    }

    /// Below 2^31 for any counts within the limits.
    pub fn length(&self) -> usize {
        self.materials_start()
            + self.triangles as usize * usize::from(self.material_width)
            + PADDING
    }

    pub fn pack_details(source: u32, inner: u8) -> u32 {
        source << INNER_BITS | u32::from(inner)
    }

    #[inline]
    pub fn details(&self, bytes: &[u8], slot: u32) -> TriangleDetails {
        let width = usize::from(self.detail_width);
        let packed =
            cooked::u32_at(bytes, self.details_start() + slot as usize * width) & mask(width);
        let material = match self.material_width {
            0 => 0,
            _ => cooked::u16_at(bytes, self.materials_start() + 2 * slot as usize),
        };
        let inner = (packed & ((1 << INNER_BITS) - 1)) as u8;
        TriangleDetails { source: packed >> INNER_BITS, material, inner }
    }
}

/// A table whose rows are three numbers of one width.
#[derive(Clone, Copy)]
struct Triples<'a> {
    bytes: &'a [u8],
    stride: usize,
    /// The width less one.
    extra: u8,
    mask: u32,
}

impl<'a> Triples<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], start: usize, width: u8) -> Self {
        let (bytes, stride) = (bytes.get(start..).unwrap_or_default(), 3 * usize::from(width));
        Self { bytes, stride, extra: width.wrapping_sub(1), mask: mask(width.into()) }
    }

    #[inline(always)]
    fn row(&self, index: u32) -> [u32; 3] {
        // The width is 1 to 4 already. Showing that to the compiler leaves one bounds check a row.
        let (start, width) = (index as usize * self.stride, usize::from(self.extra & 3) + 1);
        let Some(row) = self.bytes.get(start..start.wrapping_add(12)) else { return [0; 3] };
        let number = |at: usize| cooked::u32_at(row, at) & self.mask;
        [number(0), number(width), number(2 * width)]
    }
}

/// Finds the corners of the triangle in a slot.
#[derive(Clone, Copy)]
pub(super) struct Corners<'a> {
    indices: Triples<'a>,
    /// Each vertex as its offset from `origin`.
    vertices: Triples<'a>,
    origin: [i32; 3],
}

impl<'a> Corners<'a> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn new(bytes: &'a [u8]) -> Self {
        let layout = Layout::read(bytes);
        Self {
            indices: Triples::new(bytes, layout.corners_start(), layout.index_width),
            vertices: Triples::new(bytes, layout.vertices_start(), layout.coordinate_width),
            origin: Nodes::trusted(bytes.get(TREE..).unwrap_or_default()).bounds().min.to_bits(),
        }
    }

    #[inline(always)]
    fn vertex(&self, index: u32) -> Vec3 {
        let ([x, y, z], origin) = (self.vertices.row(index), self.origin);
        Vec3::from_bits([
            origin[0].wrapping_add_unsigned(x),
            origin[1].wrapping_add_unsigned(y),
            origin[2].wrapping_add_unsigned(z),
        ])
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn of(&self, slot: u32) -> [Vec3; 3] {
        let [a, b, c] = self.indices.row(slot);
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }
}

/// Checks all that queries rely on: the tree, the lengths, the indices, and that the bounds and
/// the reach are true, which keeps every product within its bit budget.
pub(super) fn check(bytes: &[u8]) -> Result<(), Error> {
    let layout = Layout::read(bytes);
    let (nodes, tree_length) =
        Nodes::check(bytes.get(TREE..).unwrap_or_default(), layout.triangles)?;
    let widths = [layout.index_width, layout.coordinate_width, layout.detail_width];
    let is_sound = layout.tree_length as usize == tree_length
        && tree_length < 1 << 31
        && layout.vertices <= layout.source_vertices
        && layout.source_vertices <= MAX_VERTICES
        && layout.reach <= WORLD_RADIUS.to_bits() as u32
        && widths.iter().all(|width| (1..=4).contains(width))
        && matches!(layout.material_width, 0 | 2)
        && layout.length() == bytes.len()
        && triangle_bounds(bytes, &layout) == Some(nodes.bounds());
    if is_sound { Ok(()) } else { Err(CookedError::Malformed.into()) }
}

/// `None` if a triangle has a number or an index out of range, or a corner out of reach.
fn triangle_bounds(bytes: &[u8], layout: &Layout) -> Option<Aabb> {
    let (corners, mut bounds) = (Corners::new(bytes), Aabb::EMPTY);
    for slot in 0..layout.triangles {
        (layout.details(bytes, slot).source < layout.triangles).then_some(())?;
        for index in corners.indices.row(slot) {
            let vertex = (index < layout.vertices).then(|| corners.vertex(index))?;
            (exact::square(vertex.to_bits()) <= u64::from(layout.reach).pow(2)).then_some(())?;
            bounds = bounds.union(&Aabb::new(vertex, vertex));
        }
    }
    Some(bounds)
}
