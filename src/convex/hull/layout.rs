//! Where a cooked hull keeps each table. `docs/hulls.md` describes the format.

use core::ops::Range;

use super::predicates::Point;
use crate::cooked::HEADER;

/// Hulls of up to this many vertices are scanned, and store no table.
pub(super) const SCANNED: usize = 16;

/// The table of support vertices is indexed by three signs and three comparisons, of which 48 combinations occur.
pub(super) const SECTORS: usize = 64;

pub(super) const VERSION: u16 = 1;

const VERTEX_COUNT: usize = HEADER;
const EDGE_COUNT: usize = HEADER + 2;
pub(super) const FLAGS: usize = HEADER + 4;
pub(super) const LEAST_WIDTH: usize = HEADER + 5;
pub(super) const REACH: usize = HEADER + 6;
/// The least corner, then the greatest.
pub(super) const BOUNDS: usize = HEADER + 10;
const TABLES: usize = HEADER + 34;

const SHORT_COORDINATES: u8 = 1;
const STORED_NORMALS: u8 = 2;
pub(super) const KNOWN_FLAGS: u8 = SHORT_COORDINATES | STORED_NORMALS;

#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub vertices: usize,
    pub edges: usize,
    pub faces: usize,
}

impl Counts {
    /// Euler's formula also gives a polygon its two faces.
    pub const fn by_euler(vertices: usize, edges: usize) -> Self {
        let faces = if vertices < 3 { 0 } else { (edges + 2).saturating_sub(vertices) };
        Self { vertices, edges, faces }
    }

    /// The total length of the faces' loops.
    pub const fn corners(self) -> usize {
        if self.faces == 0 { 0 } else { 2 * self.edges }
    }
}

/// The tables follow each other in the order of the methods below.
#[derive(Clone, Copy)]
pub(super) struct HullLayout {
    pub counts: Counts,
    pub short_coordinates: bool,
    pub stored_normals: bool,
}

impl HullLayout {
    pub fn read(hull: &[u8]) -> Self {
        let head = hull.first_chunk::<TABLES>().unwrap_or(&[0; TABLES]);
        let count = |at: usize| index(&[head[at], head[at + 1]]);
        Self {
            counts: Counts::by_euler(count(VERTEX_COUNT), count(EDGE_COUNT)),
            short_coordinates: head[FLAGS] & SHORT_COORDINATES != 0,
            stored_normals: head[FLAGS] & STORED_NORMALS != 0,
        }
    }

    pub const fn point_size(self) -> usize {
        if self.short_coordinates { 6 } else { 12 }
    }

    /// The bytes of a vertex number.
    pub const fn index_size(self) -> usize {
        if self.counts.vertices <= 256 { 1 } else { 2 }
    }

    /// Two vertex numbers, then two face numbers.
    pub const fn edge_size(self) -> usize {
        2 * self.index_size() + 4
    }

    pub const fn vertices(self) -> Range<usize> {
        table(TABLES, self.counts.vertices * self.point_size())
    }

    /// Where the support search starts, for each sector.
    pub const fn starts(self) -> Range<usize> {
        let sectors = if self.counts.vertices > SCANNED { SECTORS } else { 0 };
        table(self.vertices().end, sectors * self.index_size())
    }

    /// Where each vertex's neighbours begin, and where the last ends.
    pub const fn fans(self) -> Range<usize> {
        table(self.starts().end, 2 * (self.counts.vertices + 1))
    }

    pub const fn neighbours(self) -> Range<usize> {
        table(self.fans().end, 2 * self.counts.edges * self.index_size())
    }

    /// Where each face's corners begin, and where the last ends.
    pub const fn loops(self) -> Range<usize> {
        table(self.neighbours().end, 2 * (self.counts.faces + 1))
    }

    pub const fn corners(self) -> Range<usize> {
        table(self.loops().end, self.counts.corners() * self.index_size())
    }

    pub const fn edges(self) -> Range<usize> {
        table(self.corners().end, self.counts.edges * self.edge_size())
    }

    pub const fn normals(self) -> Range<usize> {
        table(self.edges().end, if self.stored_normals { 12 * self.counts.faces } else { 0 })
    }

    pub const fn size(self) -> usize {
        self.normals().end
    }
}

const fn table(start: usize, len: usize) -> Range<usize> {
    start..start + len
}

/// Entry `number` of a table whose entries have `size` bytes. Empty if there is no such entry.
pub(super) fn entry(hull: &[u8], table: Range<usize>, size: usize, number: usize) -> &[u8] {
    let start = number.saturating_mul(size);
    let found = hull.get(table).and_then(|table| table.get(start..)?.get(..size));
    found.unwrap_or_default()
}

/// A number of one or two bytes.
pub(super) fn index(bytes: &[u8]) -> usize {
    match *bytes {
        [only] => only.into(),
        [low, high] => u16::from_le_bytes([low, high]).into(),
        _ => 0,
    }
}

/// Three coordinates of two or four bytes each.
pub(super) fn coordinates(bytes: &[u8]) -> Point {
    // Spelt out, so that firmware optimised for size still gets three plain loads.
    match *bytes {
        [a, b, c, d, e, f] => [
            i16::from_le_bytes([a, b]) as i32,
            i16::from_le_bytes([c, d]) as i32,
            i16::from_le_bytes([e, f]) as i32,
        ],
        [a, b, c, d, e, f, g, h, i, j, k, l] => [
            i32::from_le_bytes([a, b, c, d]),
            i32::from_le_bytes([e, f, g, h]),
            i32::from_le_bytes([i, j, k, l]),
        ],
        _ => [0; 3],
    }
}

/// Writes the low `size` bytes of each value at `cursor`, and moves it on.
pub(super) fn put<const N: usize>(
    hull: &mut [u8],
    cursor: &mut usize,
    size: usize,
    values: [u32; N],
) {
    for value in values {
        hull[*cursor..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        *cursor += size;
    }
}

/// Appends to the tables that hold the hull's shape. The others are derived from those.
pub(super) struct HullWriter<'o> {
    hull: &'o mut [u8],
    layout: HullLayout,
    vertex: usize,
    fan: usize,
    neighbour: usize,
    face: usize,
    corner: usize,
    edge: usize,
}

impl<'o> HullWriter<'o> {
    /// `hull` must have the layout's size.
    pub fn new(hull: &'o mut [u8], layout: HullLayout) -> Self {
        hull.fill(0);
        let Counts { vertices, edges, .. } = layout.counts;
        put(hull, &mut { VERTEX_COUNT }, 2, [vertices as u32, edges as u32]);
        hull[FLAGS] = u8::from(layout.short_coordinates) * SHORT_COORDINATES
            + u8::from(layout.stored_normals) * STORED_NORMALS;
        Self {
            hull,
            layout,
            vertex: layout.vertices().start,
            fan: layout.fans().start + 2,
            neighbour: layout.neighbours().start,
            face: layout.loops().start + 2,
            corner: layout.corners().start,
            edge: layout.edges().start,
        }
    }

    pub fn vertex(&mut self, point: Point) {
        let size = self.layout.point_size() / 3;
        put(self.hull, &mut self.vertex, size, point.map(i32::cast_unsigned));
    }

    pub fn neighbour(&mut self, vertex: u32) {
        put(self.hull, &mut self.neighbour, self.layout.index_size(), [vertex]);
    }

    pub fn end_neighbours(&mut self) {
        let written = (self.neighbour - self.layout.neighbours().start) / self.layout.index_size();
        put(self.hull, &mut self.fan, 2, [written as u32]);
    }

    pub fn corner(&mut self, vertex: u32) {
        put(self.hull, &mut self.corner, self.layout.index_size(), [vertex]);
    }

    pub fn end_face(&mut self) {
        let written = (self.corner - self.layout.corners().start) / self.layout.index_size();
        put(self.hull, &mut self.face, 2, [written as u32]);
    }

    pub fn edge(&mut self, vertices: [u32; 2], faces: [u32; 2]) {
        put(self.hull, &mut self.edge, self.layout.index_size(), vertices);
        put(self.hull, &mut self.edge, 2, faces);
    }
}
