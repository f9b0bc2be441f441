//! Where everything lies in a heightfield's bytes. `docs/formats.md` describes them for other readers.

use super::source::{FIELDS, GridSource, SAMPLES};
use crate::math::exact;
use crate::small::IS_SMALL;
use crate::spatial::Cast;
use crate::{Aabb, CookedError, MeshError, Vec3, WORLD_RADIUS, cooked};

pub(super) const VERSION: u16 = 1;

/// A side has at most `2^MAX_LEVEL` cells.
pub(super) const MAX_LEVEL: u32 = 13;

const HAS_HOLES: u32 = 1;
const HAS_MATERIALS: u32 = 2;

/// A column and a row.
pub(super) type Place = [u32; 2];

/// The header, and the bytes that it describes: samples, holes, materials and the pyramid.
#[derive(Clone, Copy, Default)]
pub(super) struct HeightGrid<S> {
    pub bytes: S,
    /// Along X and along Z.
    pub cells: Place,
    pub spacing: [i32; 2],
    /// The height of sample 0, and the rise for each count in Q32.32 steps.
    pub base: i32,
    pub rise: u64,
    /// The least and the greatest height.
    pub heights: [i32; 2],
    pub reach: u32,
    pub has_holes: bool,
    pub has_materials: bool,
}

impl<S: GridSource> HeightGrid<S> {
    #[cfg_attr(compact, inline(never))]
    #[cfg_attr(not(compact), inline(always))]
    pub fn read(bytes: S) -> Self {
        let fields = bytes.fields();
        let word = |index: usize| cooked::u32_at(&fields, 4 * index);
        let signed = |index: usize| word(index).cast_signed();
        Self {
            bytes,
            cells: [word(0), word(1)],
            spacing: [signed(2), signed(3)],
            base: signed(4),
            rise: cooked::u64_at(&fields, 20),
            heights: [signed(7), signed(8)],
            reach: word(9),
            has_holes: word(10) & HAS_HOLES != 0,
            has_materials: word(10) & HAS_MATERIALS != 0,
        }
    }

    /// The same header over other bytes.
    pub fn over<T>(&self, bytes: T) -> HeightGrid<T> {
        let Self { cells, spacing, base, rise, heights, reach, has_holes, has_materials, .. } =
            *self;
        HeightGrid { bytes, cells, spacing, base, rise, heights, reach, has_holes, has_materials }
    }

    pub fn write_header(&self, bytes: &mut [u8]) {
        let flags = (u32::from(self.has_holes) * HAS_HOLES)
            | (u32::from(self.has_materials) * HAS_MATERIALS);
        let ([x, z], [low, high]) = (self.cells.map(u32::cast_signed), self.heights);
        cooked::write_i32s(bytes, FIELDS, &[x, z, self.spacing[0], self.spacing[1], self.base]);
        cooked::write(bytes, FIELDS + 20, self.rise.to_le_bytes());
        cooked::write_i32s(bytes, FIELDS + 28, &[low, high, self.reach as i32, flags as i32]);
    }

    pub fn cell_count(&self) -> usize {
        self.cells[0] as usize * self.cells[1] as usize
    }

    pub fn each_cell(&self) -> impl Iterator<Item = Place> + use<S> {
        each_place(self.cells)
    }

    pub fn holes_start(&self) -> usize {
        (SAMPLES + 2 * (self.cells[0] as usize + 1) * (self.cells[1] as usize + 1))
            .next_multiple_of(S::ALIGN)
    }

    pub fn materials_start(&self) -> usize {
        let holes = if self.has_holes { self.cell_count().div_ceil(8) } else { 0 };
        self.holes_start() + holes.next_multiple_of(S::ALIGN)
    }

    pub fn pyramid_start(&self) -> usize {
        let materials = if self.has_materials { 2 * self.cell_count() } else { 0 };
        self.materials_start() + materials.next_multiple_of(S::ALIGN)
    }

    /// How many blocks of `2^level` cells cover each side.
    pub fn blocks(&self, level: u32) -> Place {
        [((self.cells[0] - 1) >> level) + 1, ((self.cells[1] - 1) >> level) + 1]
    }

    /// The lowest level of the pyramid that has at most two blocks a side.
    pub fn top_level(&self) -> u32 {
        exact::highest_bit((self.cells[0] - 1) | (self.cells[1] - 1))
    }

    /// The bytes of one stored level. Level 0, the cells, is read from the samples.
    pub fn level_bytes(&self, level: u32) -> usize {
        let [x, z] = self.blocks(level);
        4 * x as usize * z as usize
    }

    pub fn length(&self) -> usize {
        self.pyramid_start() + (1..=self.top_level()).map(|l| self.level_bytes(l)).sum::<usize>()
    }

    pub fn bounds(&self) -> Aabb {
        let (x, z) =
            (self.cells[0] as i32 * self.spacing[0], self.cells[1] as i32 * self.spacing[1]);
        Aabb::new(
            Vec3::from_bits([0, self.heights[0], 0]),
            Vec3::from_bits([x, self.heights[1], z]),
        )
    }

    #[inline(always)]
    pub fn sample_offset(&self, [column, row]: Place) -> usize {
        SAMPLES + 2 * (row * (self.cells[0] + 1) + column) as usize
    }

    #[inline(always)]
    pub fn sample(&self, place: Place) -> u16 {
        self.bytes.u16_at(self.sample_offset(place))
    }

    /// The sample whose height is nearest one that is not below the base.
    pub fn sample_for(&self, height: i32) -> u16 {
        let above = u64::from(height.abs_diff(self.base)) << 32;
        let nearest = above.saturating_add(self.rise / 2).checked_div(self.rise);
        nearest.unwrap_or(0).min(u16::MAX.into()) as u16
    }

    /// Rounded to the nearest step. The product wraps only for a rise that no builder wrote.
    pub fn height(&self, sample: u16) -> i64 {
        i64::from(self.base)
            + (u64::from(sample).wrapping_mul(self.rise).wrapping_add(1 << 31) >> 32) as i64
    }

    /// The least and the greatest height of a cell.
    #[inline(always)]
    pub fn heights_of(&self, [x, z]: Place) -> [i32; 2] {
        let (a, b) = (self.sample([x, z]), self.sample([x + 1, z]));
        let (c, d) = (self.sample([x, z + 1]), self.sample([x + 1, z + 1]));
        [self.height(a.min(b).min(c).min(d)) as i32, self.height(a.max(b).max(c).max(d)) as i32]
    }

    #[cfg_attr(not(compact), inline(always))]
    pub fn point(&self, place: Place) -> Vec3 {
        let height = self.height(self.sample(place)) as i32;
        Vec3::from_bits([
            place[0] as i32 * self.spacing[0],
            height,
            place[1] as i32 * self.spacing[1],
        ])
    }

    pub fn cell_number(&self, [column, row]: Place) -> u32 {
        row * self.cells[0] + column
    }

    /// The cell of a triangle.
    pub fn cell_of(&self, slot: u32) -> Place {
        let columns = self.cells[0].max(1);
        [slot / 2 % columns, slot / 2 / columns]
    }

    /// The first and last of the cells that hold all that `region` touches of the grid.
    pub fn cells_under(&self, region: &Aabb) -> [Place; 2] {
        let (min, max) = (region.min.to_bits(), region.max.to_bits());
        let (x, z) =
            (self.cells_between(0, [min[0], max[0]]), self.cells_between(1, [min[2], max[2]]));
        [[x[0], z[0]], [x[1], z[1]]]
    }

    /// The same along X (side 0) or Z (side 1) alone.
    pub fn cells_between(&self, side: usize, [low, high]: [i32; 2]) -> [u32; 2] {
        let cell = |steps: i32| {
            (steps.max(0) as u32 / (self.spacing[side % 2] as u32).max(1))
                .min(self.cells[side % 2] - 1)
        };
        // A region that starts on a border touches the cell before it.
        [cell(low.saturating_sub(1)), cell(high)]
    }

    /// The same for all that a cast touches.
    #[cfg_attr(compact, inline(never))]
    pub fn cells_along(&self, &Cast { from, to, extent }: &Cast) -> [Place; 2] {
        self.cells_under(&Aabb::new(from.min(to) - extent, from.max(to) + extent))
    }

    /// Whether a cell is in the grid and is not a hole.
    #[inline(always)]
    pub fn is_solid(&self, cell: Place) -> bool {
        let is_hole = |number: usize| {
            self.bytes.u8_at(self.holes_start() + number / 8) >> (number % 8) & 1 == 1
        };
        cell[0] < self.cells[0]
            && cell[1] < self.cells[1]
            && !(self.has_holes && is_hole(self.cell_number(cell) as usize))
    }

    #[inline]
    pub fn material(&self, cell_number: u32) -> u16 {
        let at = self.materials_start() + 2 * cell_number as usize;
        if self.has_materials { self.bytes.u16_at(at) } else { 0 }
    }

    /// The corners and slots of a cell's two triangles.
    #[inline(always)]
    pub fn triangles(&self, [x, z]: Place) -> [([Vec3; 3], u32); 2] {
        let (along_x, along_z) = (self.point([x + 1, z]), self.point([x, z + 1]));
        let slot = 2 * self.cell_number([x, z]);
        [
            ([self.point([x, z]), along_z, along_x], slot),
            ([along_x, along_z, self.point([x + 1, z + 1])], slot + 1),
        ]
    }

    /// Visits the two [`triangles`](Self::triangles), and gives the least limit unless the visitor stops.
    #[inline(always)]
    pub fn each_triangle<L: Ord>(
        &self,
        cell: Place,
        mut limit: L,
        visit: &mut impl FnMut(&[Vec3; 3], u32) -> Option<L>,
    ) -> Option<L> {
        if IS_SMALL {
            for half in 0..2 {
                let (corners, slot) = &self.triangle(cell, half);
                limit = limit.min(visit(corners, *slot)?);
            }
        } else {
            for (corners, slot) in &self.triangles(cell) {
                limit = limit.min(visit(corners, *slot)?);
            }
        }
        Some(limit)
    }

    /// The first (half 0) or the second (half 1) of a cell's [`triangles`](Self::triangles).
    #[inline(never)]
    pub fn triangle(&self, [x, z]: Place, half: u32) -> ([Vec3; 3], u32) {
        let corners =
            [self.point([x + half, z]), self.point([x, z + 1]), self.point([x + 1, z + half])];
        (corners, 2 * self.cell_number([x, z]) + half)
    }

    pub fn check_shape(&self) -> Result<(), MeshError> {
        if self.cells.iter().any(|cells| !(1..=1 << MAX_LEVEL).contains(cells)) {
            return Err(MeshError::GridSize);
        }
        if self.spacing.iter().any(|&spacing| spacing <= 0) {
            Err(MeshError::SpacingNotPositive)
        } else {
            Ok(())
        }
    }

    /// Finds the least and greatest height and the reach, or the sample that lies farthest outside
    /// the world. The shape has been checked.
    pub fn survey(&self, sample: impl Fn(usize) -> u16) -> Result<([i32; 2], u32), MeshError> {
        let (mut heights, mut farthest) = ([i64::MAX, i64::MIN], (0, 0));
        for (index, [column, row]) in each_place(self.cells.map(|cells| cells + 1)).enumerate() {
            let height = self.height(sample(index));
            heights = [heights[0].min(height), heights[1].max(height)];
            let along = |axis: usize, count: u32| exact::mul(count as i32, self.spacing[axis]);
            let point = [along(0, column), height, along(1, row)];
            farthest = farthest.max((exact::dot_long(point, point) as u128, index as u32));
        }
        let reach = farthest.0.checked_sub(1).map_or(0, |below| below.isqrt() + 1);
        if reach > WORLD_RADIUS.to_bits() as u128 {
            return Err(MeshError::VertexTooFar {
                vertex: farthest.1,
                units: reach.div_ceil(1 << 16) as u32,
            });
        }
        Ok((heights.map(|height| height as i32), reach as u32))
    }
}

impl HeightGrid<&[u8]> {
    /// Checks all that queries rely on. Any value in the pyramid is safe to test against.
    pub fn check(&self) -> Result<(), CookedError> {
        let sample = |index: usize| self.bytes.u16_at(SAMPLES + 2 * index);
        let is_sound = self.check_shape().is_ok()
            && self.length() == self.bytes.len()
            && self.survey(sample) == Ok((self.heights, self.reach));
        if is_sound { Ok(()) } else { Err(CookedError::Malformed) }
    }
}

/// Every place of a grid of this size, row by row.
pub(super) fn each_place([columns, rows]: Place) -> impl Iterator<Item = Place> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
}
