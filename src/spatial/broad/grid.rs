//! The uniform grid and the spatial hash over boxes. They differ only in their [`Tiling`].
//!
//! A box is in the one cell that holds its lower corner, and is no larger than a cell; the index
//! keeps the others in its tree. So memory is fixed, and no walk finds an item twice.
//! A cell lists its static items last.

use super::arena::{Home, ItemRecord, RecordFields, Regions, RegionsMut, chain};
use super::cells::{Block, Cell, CellChoice, Tiling};
use super::measure::{padded, size, squared};
use super::slabs::{TickSlabs, position};
use crate::math::exact;
use crate::small::{IS_SMALL, Sure, Trail};
use crate::spatial::{Cast, Radius, Reach, Visit};
use crate::{Aabb, Vec3};
use core::array::from_fn;

/// The part of a grid that is not in the arena.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub cells: Tiling,
    /// Holds every box that was in the grid since it was built.
    occupied: Aabb,
    /// The longest side along each axis among those boxes.
    largest: [u32; 3],
}

impl Grid {
    pub fn new(choice: CellChoice, buckets: usize) -> Self {
        Self { cells: Tiling::new(choice, buckets), occupied: Aabb::EMPTY, largest: [0; 3] }
    }

    /// Adds an item whose record already has its box.
    pub fn insert(&mut self, arena: &mut RegionsMut, item: u32) {
        let bounds = arena.bounds(item);
        self.cover(&bounds);
        if let Some(head) = arena.table.sure_mut(self.bucket(&bounds)) {
            chain::push_sorted(arena.records, head, item, Home::Grid);
        }
    }

    /// Takes out an item that was put in with the box `old`.
    pub fn remove(&self, arena: &mut RegionsMut, item: u32, old: &Aabb) {
        if let Some(head) = arena.table.sure_mut(self.bucket(old)) {
            chain::unlink(arena.records, head, item);
        }
    }

    /// Follows a change of the box in the item's record.
    pub fn update(&mut self, arena: &mut RegionsMut, item: u32, old: &Aabb) {
        let bounds = arena.bounds(item);
        if self.cells.cell(bounds.min.to_bits()) == self.cells.cell(old.min.to_bits()) {
            self.cover(&bounds);
        } else {
            self.remove(arena, item, old);
            self.insert(arena, item);
        }
    }

    /// `None` if the visitor stopped the walk.
    pub fn overlap<const SKIPS_STATIC: bool>(
        &self,
        arena: Regions,
        bounds: &Aabb,
        trail: Trail,
        visit: Visit<()>,
    ) -> Option<()> {
        if !self.occupied.overlaps(bounds) {
            return Some(());
        }
        let block = self.candidates(bounds);
        let first = trail.place().map(|[item, _]| item);
        let mut offer = |item, found: &Aabb| {
            !found.overlaps(bounds) || {
                trail.mark([item, 0]);
                visit(item).is_some()
            }
        };
        if is_slower_than_a_scan(block.count(), arena) {
            return members(arena, first, SKIPS_STATIC)
                .all(|(item, record)| offer(item, &record.bounds()))
                .then_some(());
        }
        self.each_item(arena, [block, Block::EMPTY], first, SKIPS_STATIC, offer).then_some(())
    }

    /// Steps along the cast a cell at a time. Returns the reach that is left, or `None` if the
    /// visitor stopped the walk.
    pub fn cast(
        &self,
        arena: Regions,
        cast: &Cast,
        mut reach: Reach,
        trail: Trail,
        visit: Visit<Reach>,
    ) -> Option<Reach> {
        let inside =
            TickSlabs::new(cast).span(&self.occupied).filter(|_| self.occupied != Aabb::EMPTY);
        let (Some(inside), Some(slabs)) = (inside, TickSlabs::within(cast, &self.occupied)) else {
            return Some(reach);
        };
        let mut offer = |reach: &mut Reach, place: [u32; 2], found: &Aabb| {
            !slabs.meets(found, *reach) || {
                trail.mark(place);
                visit(place[0]).map(|r| *reach = r.min(*reach)).is_some()
            }
        };
        // A place is an item, and the start of the step that found it.
        let mut first = trail.place().map(|[item, _]| item);
        let [mut start, end] = inside.fractions();
        let (from, to) = (cast.from.to_bits(), cast.to.to_bits());
        let longest = (0..3).fold(1, |most, axis| from[axis].abs_diff(to[axis]).max(most));
        let stride = exact::within(
            (i64::from(self.cells.width) << 31) / i64::from(longest.max(1)),
            1,
            1 << 30,
        ) as u64;
        // The cells of a step: its length, the box and the boxes in the grid, and the rounding.
        let across = |half: i32| 2 * u64::from(half.unsigned_abs() / self.cells.width.max(1)) + 2;
        let [x, y, z] = cast.extent.to_bits().map(across);
        let cells =
            [x, y, z].into_iter().fold(u64::from(end - start) / stride + 1, u64::saturating_mul);
        if is_slower_than_a_scan(cells, arena) {
            let finished = members(arena, first, false)
                .all(|(item, r)| offer(&mut reach, [item, 0], &r.bounds()));
            return finished.then_some(reach);
        }
        // Blocks move one way along each axis, so a cell seen earlier was in the last block too.
        let mut seen = Block::EMPTY;
        if let Some([_, resumed]) = trail.place().filter(|place| place[1] > start) {
            (start, seen) =
                (resumed, self.candidates(&swept(cast, resumed - stride as u32, resumed)));
        }
        while start <= reach.0.min(end) {
            let next = start + stride as u32;
            let block = self.candidates(&swept(cast, start, next.min(end)));
            let offer = |item, found: &Aabb| offer(&mut reach, [item, start], found);
            self.each_item(arena, [block, seen], first.take(), false, offer).then_some(())?;
            (start, seen) = (next, block);
        }
        Some(reach)
    }

    /// Searches shells of doubling radius. Returns the reach that is left, or `None` if the visitor
    /// stopped the walk.
    pub fn nearest(
        &self,
        arena: Regions,
        bounds: &Aabb,
        mut reach: Radius,
        visit: Visit<Radius>,
    ) -> Option<Radius> {
        let (mut searched, mut radius) = (None, self.cells.width);
        while self.occupied != Aabb::EMPTY && searched < Some(reach.squared()) {
            radius = radius.min(reach.0);
            let around = padded(bounds, radius);
            let is_last = around.contains(&self.occupied);
            let outer = if is_last { u64::MAX } else { squared(radius) };
            let mut offer = |item: u32| {
                let gap = arena.record(item).bounds().gap_squared(bounds);
                let is_due = searched < Some(gap) && gap <= outer.min(reach.squared());
                if is_due { visit(item).map(|answer| reach = reach.min(answer)) } else { Some(()) }
            };
            self.overlap::<false>(arena, &around, Trail::NONE, &mut offer)?;
            (searched, radius) = (Some(outer), radius.saturating_mul(2));
        }
        Some(reach)
    }

    /// Visits each pair of items whose boxes are within `margin` on every axis, unless both are
    /// static, from the one whose cell comes first. Going through the table keeps neighbouring cells
    /// in the cache.
    pub fn pairs(&self, arena: Regions, margin: u32, visit: &mut dyn FnMut(u32, u32)) {
        let heads = arena.table.iter().take(self.cells.buckets());
        for (a, record) in heads.flat_map(|&head| chain::items(arena.records, head)) {
            let (around, home) =
                (padded(&record.bounds(), margin), self.cells.cell(record.bounds().min.to_bits()));
            let mut offer = |b: u32, found: &Aabb| {
                if found.overlaps(&around) {
                    let order = |[x, y, z]: Cell, item: u32| (z, y, x, item);
                    if order(home, a) < order(self.cells.cell(found.min.to_bits()), b) {
                        visit(a, b);
                    }
                }
                true
            };
            let [block, earlier] = self.candidates(&around).split_at(home);
            if is_slower_than_a_scan(block.count(), arena) {
                members(arena, None, record.is_static())
                    .all(|(b, record)| offer(b, &record.bounds()));
            } else {
                self.each_item(arena, [block, earlier], None, record.is_static(), offer);
            }
        }
    }

    fn cover(&mut self, bounds: &Aabb) {
        self.occupied = self.occupied.union(bounds);
        self.largest = from_fn(|axis| self.largest[axis].max(size(bounds)[axis]));
    }

    fn bucket(&self, bounds: &Aabb) -> usize {
        self.cells.bucket(self.cells.cell(bounds.min.to_bits()))
    }

    /// The cells that can hold the lower corner of a box that touches `bounds`.
    fn candidates(&self, bounds: &Aabb) -> Block {
        let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
        let (floor, ceiling) = (self.occupied.min.to_bits(), self.occupied.max.to_bits());
        let min = from_fn(|i| min[i].saturating_sub_unsigned(self.largest[i]).max(floor[i]));
        let max = from_fn(|i| max[i].min(ceiling[i]));
        self.cells.block(&Aabb { min: Vec3::from_bits(min), max: Vec3::from_bits(max) })
    }

    /// Visits the items of the first block that are not in the second, from the item `first` on.
    fn each_item(
        &self,
        arena: Regions,
        [block, except]: [Block; 2],
        first: Option<u32>,
        skips_static: bool,
        mut visit: impl FnMut(u32, &Aabb) -> bool,
    ) -> bool {
        let mut first = first.filter(|_| IS_SMALL);
        let start = first.map(|item| self.cells.cell(arena.record(item).bounds().min.to_bits()));
        self.cells.each_from(start, block, except, |cell, bucket| {
            let head = || arena.table.sure(bucket).map_or(0, |&head| head);
            let items =
                chain::items(arena.records, first.take().map_or_else(head, |item| item as i32 + 1));
            items.take_while(|(_, record)| !(skips_static && record.is_static())).all(
                |(item, record)| {
                    let bounds = record.bounds();
                    !self.cells.owns(cell, bounds.min.to_bits()) || visit(item, &bounds)
                },
            )
        })
    }
}

fn members<'a>(
    arena: Regions<'a>,
    first: Option<u32>,
    skips_static: bool,
) -> impl Iterator<Item = (u32, &'a ItemRecord)> {
    let first = first.unwrap_or(0);
    (first..)
        .zip(arena.records.tail(first as usize))
        .filter(move |(_, it)| it.home() == Home::Grid && !(skips_static && it.is_static()))
}

/// Keeps the work of a walk within a multiple of the capacity, however large its probe.
fn is_slower_than_a_scan(cells: u64, arena: Regions) -> bool {
    cells > 2 * arena.records.len() as u64 + 64
}

/// Holds the cast's box between two Q0.31 fractions of its way.
fn swept(cast: &Cast, start: u32, end: u32) -> Aabb {
    let [a, b] = [start, end].map(|fraction| position(cast, fraction).to_bits());
    let extent = cast.extent.to_bits();
    let min = from_fn(|i| a[i].min(b[i]).saturating_sub(extent[i]));
    // Positions are rounded down.
    let max = from_fn(|i| a[i].max(b[i]).saturating_add(extent[i]).saturating_add(1));
    Aabb { min: Vec3::from_bits(min), max: Vec3::from_bits(max) }
}
