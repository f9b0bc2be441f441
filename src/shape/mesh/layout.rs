//! Where everything lies in a mesh's bytes. `docs/formats.md` describes them for other readers.
//!
//! Every number in the tables takes as few whole bytes as its largest value needs. It is read as
//! four bytes and masked, which is why padding ends the mesh. With the `wide` tree, the triangles
//! lie in [`patches`](super::patches) instead.

use crate::math::exact::I3;
use crate::small::Sure;
use crate::spatial::tree::MAX_PRIMITIVES;
use crate::{TreeKind, Vec3, cooked};

pub(super) const VERSION: u16 = 1;
pub(super) const MAX_VERTICES: u32 = 3 * MAX_PRIMITIVES;

const FIELDS: usize = cooked::HEADER;
/// Puts the nodes at a multiple of 32.
pub(super) const TREE: usize = FIELDS + 32;
const PADDING: usize = 9;
/// What is read of a patch's vertices, however few it has. As padding, it lets the last patch be read.
pub(super) const PATCH_VERTEX_BYTES: usize = 100;
/// The bits of edge flags below a triangle's number.
const INNER_BITS: u32 = 6;

/// The bytes that hold any number up to `most`.
pub(super) fn width_for(most: u32) -> u8 {
    (most.max(1).ilog2() / 8 + 1) as u8
}

/// What a hit needs to know of a triangle besides its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TriangleDetails {
    /// Its number in the input.
    pub source: u32,
    pub material: u16,
    /// Which edges are flat or concave, as [`edges`](super::edges) finds them.
    pub inner: u8,
}

/// The bytes in a stored number, from 1 to 4. Knowing that lets the compiler drop bounds checks.
#[derive(Clone, Copy)]
pub(super) struct Width(u8);

impl Width {
    pub fn new(bytes: u8) -> Self {
        Self(bytes.wrapping_sub(1))
    }

    pub fn bytes(self) -> usize {
        usize::from(self.0 & 3) + 1
    }

    fn mask(self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes())
    }

    /// The first three numbers of a row.
    pub fn triple(self, row: &[u8; 12]) -> [u32; 3] {
        let number = |at: usize| {
            let bytes = row.tail(at).first_chunk().unwrap_or(&[0; 4]);
            u32::from_le_bytes(*bytes) & self.mask()
        };
        [number(0), number(self.bytes()), number(2 * self.bytes())]
    }
}

/// The header. After it come the tree and four tables: corners, vertices, details and materials.
/// With the `wide` tree, [`patches`](super::patches) take the place of the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MeshLayout {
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

impl MeshLayout {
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

    pub fn corners_start(&self) -> usize {
        TREE + self.tree_length as usize
    }

    pub fn vertices_start(&self) -> usize {
        self.corners_start() + self.triangles as usize * 3 * usize::from(self.index_width)
    }

    pub fn details_start(&self) -> usize {
        self.vertices_start() + self.stored as usize * 3 * usize::from(self.coordinate_width)
    }

    pub fn materials_start(&self) -> usize {
        self.details_start() + self.triangles as usize * usize::from(self.detail_width)
    }

    pub fn has_patches(&self) -> bool {
        TreeKind::Wide.is_on() && self.index_width == 0
    }

    /// The bytes of a triangle's detail and material.
    pub fn label_width(&self) -> usize {
        usize::from(self.detail_width) + usize::from(self.material_width)
    }

    fn padding(&self) -> usize {
        if self.has_patches() { PATCH_VERTEX_BYTES } else { PADDING }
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

    /// From the offsets of a triangle's detail and material.
    pub fn unpack_details(&self, bytes: &[u8], detail: usize, material: usize) -> TriangleDetails {
        let packed = cooked::u32_at(bytes, detail) & Width::new(self.detail_width).mask();
        let material = if self.material_width == 0 { 0 } else { cooked::u16_at(bytes, material) };
        let inner = (packed & ((1 << INNER_BITS) - 1)) as u8;
        TriangleDetails { source: packed >> INNER_BITS, material, inner }
    }
}

/// The vertex that is stored as an offset from `origin`.
pub(super) fn placed(origin: I3, [x, y, z]: [u32; 3]) -> Vec3 {
    Vec3::from_bits([
        origin[0].wrapping_add_unsigned(x),
        origin[1].wrapping_add_unsigned(y),
        origin[2].wrapping_add_unsigned(z),
    ])
}
