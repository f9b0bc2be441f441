//! Where everything lies in a mesh's bytes. `docs/formats.md` describes them for other readers.
//!
//! Every number in the tables takes as few whole bytes as its largest value needs. It is read as
//! four bytes and masked, which is why padding ends the mesh. With the `wide` tree, the triangles
//! lie in [`patches`] instead.

use super::TriangleDetails;
use super::patches::{self, Patches};
use crate::math::exact::{self, I3};
use crate::math::lanes::patch::Width;
use crate::spatial::tree::{MAX_PRIMITIVES, Nodes, Slots};
use crate::{Aabb, CookedError, Error, TreeKind, Vec3, WORLD_RADIUS, cooked};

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
/// With the `wide` tree, [`patches`] take the place of the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub triangles: u32,
    pub source_vertices: u32,
    /// The number of vertices in their table, or of bytes in the patches.
    pub stored: u32,
    pub reach: u32,
    pub tree_length: u32,
    /// 0 if there are patches.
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
            stored: word(2),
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
        let Self { triangles, source_vertices, stored, reach, tree_length, .. } = *self;
        let words = [
            triangles,
            source_vertices,
            stored,
            reach,
            tree_length,
            u32::from_le_bytes(widths),
            0,
            0,
        ];
        cooked::write_i32s(bytes, FIELDS, &words.map(u32::cast_signed));
        bytes[self.length() - self.padding()..].fill(0);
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
        self.vertices_start() + self.stored as usize * 3 * usize::from(self.coordinate_width)
    }

    #[inline(always)]
    pub fn materials_start(&self) -> usize {
        self.details_start() + self.triangles as usize * usize::from(self.detail_width)
    }

    #[inline(always)]
    pub fn has_patches(&self) -> bool {
        TreeKind::Wide.is_on() && self.index_width == 0
    }

    /// The bytes of a triangle's detail and material.
    #[inline(always)]
    pub fn label_width(&self) -> usize {
        usize::from(self.detail_width) + usize::from(self.material_width)
    }

    fn padding(&self) -> usize {
        if self.has_patches() { patches::PADDING } else { PADDING }
    }

    /// Below 2^31 for any counts within the limits.
    pub fn length(&self) -> usize {
        let end = match self.has_patches() {
            true => self.corners_start() + self.stored as usize,
            false => {
                self.materials_start() + self.triangles as usize * usize::from(self.material_width)
            }
        };
        end + self.padding()
    }

    pub fn pack_details(source: u32, inner: u8) -> u32 {
        source << INNER_BITS | u32::from(inner)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn details(&self, bytes: &[u8], slot: u32) -> TriangleDetails {
        if self.has_patches() {
            return Patches::new(bytes, self).details(self, slot);
        }
        let detail = self.details_start() + slot as usize * usize::from(self.detail_width);
        self.unpack_details(bytes, detail, self.materials_start() + 2 * slot as usize)
    }

    /// From the offsets of a triangle's detail and material.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn unpack_details(&self, bytes: &[u8], detail: usize, material: usize) -> TriangleDetails {
        let packed = cooked::u32_at(bytes, detail) & mask(self.detail_width.into());
        let material = if self.material_width == 0 { 0 } else { cooked::u16_at(bytes, material) };
        let inner = (packed & ((1 << INNER_BITS) - 1)) as u8;
        TriangleDetails { source: packed >> INNER_BITS, material, inner }
    }
}

/// A table whose rows are three numbers of one width.
#[derive(Clone, Copy)]
struct Triples<'a> {
    bytes: &'a [u8],
    width: Width,
}

impl<'a> Triples<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], start: usize, width: u8) -> Self {
        Self { bytes: bytes.get(start..).unwrap_or_default(), width: Width::new(width) }
    }

    #[inline(always)]
    fn row(&self, index: u32) -> [u32; 3] {
        let start = index as usize * (3 * self.width.bytes());
        let row = self.bytes.get(start..start.wrapping_add(12)).and_then(<[u8]>::first_chunk);
        row.map_or([0; 3], |row| self.width.triple(row))
    }
}

/// The vertex that is stored as an offset from `origin`.
#[inline(always)]
pub(super) fn placed(origin: I3, [x, y, z]: [u32; 3]) -> Vec3 {
    Vec3::from_bits([
        origin[0].wrapping_add_unsigned(x),
        origin[1].wrapping_add_unsigned(y),
        origin[2].wrapping_add_unsigned(z),
    ])
}

/// The tables of corners and of vertices.
#[derive(Clone, Copy)]
pub(super) struct Indexed<'a> {
    indices: Triples<'a>,
    vertices: Triples<'a>,
    origin: I3,
}

impl Indexed<'_> {
    #[inline(always)]
    fn vertex(&self, index: u32) -> Vec3 {
        placed(self.origin, self.vertices.row(index))
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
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
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn new(bytes: &'a [u8]) -> Self {
        let layout = Layout::read(bytes);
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
    #[inline(always)]
    fn patches(&self) -> Option<&Patches<'a>> {
        match self {
            Self::Patched(patches) if TreeKind::Wide.is_on() => Some(patches),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn of(&self, slot: u32) -> [Vec3; 3] {
        match self {
            Self::Indexed(tables) => tables.of(slot),
            Self::Patched(patches) if TreeKind::Wide.is_on() => patches.of(slot),
            Self::Patched(_) => [Vec3::ZERO; 3],
        }
    }

    /// The slots of the triangles in a leaf of the tree.
    #[inline(always)]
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

/// Checks all that queries rely on: the tree, the lengths, the indices, and that the bounds and
/// the reach are true, which keeps every product within its bit budget.
pub(super) fn check(bytes: &[u8]) -> Result<(), Error> {
    let (layout, tree) = (Layout::read(bytes), bytes.get(TREE..).unwrap_or_default());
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
fn triangle_bounds(bytes: &[u8], layout: &Layout) -> Option<Aabb> {
    let (corners, mut bounds) = (Corners::new(bytes), Aabb::EMPTY);
    for slot in corners.each_slot(layout.triangles) {
        (layout.details(bytes, slot).source < layout.triangles).then_some(())?;
        if let Corners::Indexed(tables) = &corners {
            tables.indices.row(slot).iter().all(|&index| index < layout.stored).then_some(())?;
        }
        for vertex in corners.of(slot) {
            (exact::square(vertex.to_bits()) <= u64::from(layout.reach).pow(2)).then_some(())?;
            bounds = bounds.union(&Aabb::new(vertex, vertex));
        }
    }
    Some(bounds)
}
