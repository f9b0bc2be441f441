//! The walks of voxels. Each finds the children of a block that a probe may meet as a mask, and goes
//! into those that hold a filled cell. Like any tree, they only cull.
//!
//! A probe is first put in the grid's own space, where each axis runs the way that cells count, from
//! the grid's first border. Bits: a length there is below 2^33 steps, and so 2^31 cells.

use super::cells::Cells;
use super::tree::{Index, LEVELS, ROOT, bits, child_origin};
use crate::Aabb;
use crate::math::exact::{self, FINE};
use crate::small::{Trail, below, per_axis};
use crate::spatial::{Cast, Radius, Reach};

/// The fraction bits of a length in cells.
const CELL: u32 = 24;
/// In steps: more than the rounding of a border, an odd cell's extra step, and that of a reciprocal.
const MARGIN: i64 = 8;

/// For each axis and each of 0 to 4, the children whose place on that axis is less.
const BELOW: [[u64; 5]; 3] = {
    let (mut table, mut entry) = ([[0; 5]; 3], 0);
    while entry < 3 * 5 * 64 {
        let (axis, place, bit) = (entry / 320, entry / 64 % 5, entry % 64);
        table[axis][place] |= (((bit >> (2 * axis) & 3) < place) as u64) << bit;
        entry += 1;
    }
    table
};

/// The children on a level that hold any of the cells from `low` to `high`, counted from their first.
#[inline(always)]
fn between(axis: usize, [low, high]: [i64; 2], level: u32) -> u64 {
    let under = |place: i64| BELOW[axis % 3][exact::within(place, 0, 4) as usize];
    under((high >> (2 * level)) + 1) & !under(low >> (2 * level))
}

/// One axis of the grid's own space.
#[derive(Clone, Copy)]
struct Ruler {
    sign: i64,
    /// The steps to the first border, and the fine width of a cell.
    start: i64,
    width: i64,
    /// Steps times this and shifted down are cells, to within 2^-30 of themselves.
    reciprocal: i64,
    shift: u32,
}

impl Ruler {
    #[inline(always)]
    fn new(first: i32, width: i64, before: Option<&Self>) -> Self {
        let (sign, width) = (width.signum(), width.abs().max(4 << FINE));
        let bits = width.checked_ilog2().unwrap_or(0);
        let reciprocal = match before {
            Some(before) if before.width == width => before.reciprocal,
            // Bits: the divisor is 2^32 to 2^33.
            _ => (1 << 62) / ((width << (62 - bits)) >> 30).max(1),
        };
        let start = (i64::from(first) * width) >> FINE;
        Self { sign, start, width, reciprocal, shift: bits + 30 - FINE - CELL }
    }

    #[inline(always)]
    fn steps(&self, place: i32) -> i64 {
        self.sign * i64::from(place) - self.start
    }

    #[inline(always)]
    fn cells(&self, steps: i64) -> i64 {
        (steps * self.reciprocal) >> self.shift
    }

    /// The two ends of a box, with the margin.
    fn ends(&self, bounds: &Aabb, axis: usize) -> [i64; 2] {
        let (a, b) =
            (self.steps(bounds.min.to_bits()[axis]), self.steps(bounds.max.to_bits()[axis]));
        [a.min(b) - MARGIN, a.max(b) + MARGIN]
    }
}

/// What a walk looks for.
trait Sought {
    type Limit: Copy;

    /// The children, of what starts at `origin`, that may matter. Only those in `filled` need be right.
    fn children(&self, origin: Index, level: u32, filled: u64) -> u64;

    /// Takes the child to go into next out of a mask, with any that no longer matter.
    fn take(&self, left: &mut u64, origin: Index, level: u32) -> Option<u32>;

    fn shrink(&mut self, limit: Self::Limit);
}

/// The first and the last cell of a box on each axis.
struct CellRange([[i64; 2]; 3]);

impl CellRange {
    #[inline(always)]
    fn on(&self, axis: usize, origin: Index) -> [i64; 2] {
        self.0[axis % 3].map(|end| end - i64::from(origin[axis % 3]))
    }
}

impl Sought for CellRange {
    type Limit = ();

    #[inline(always)]
    fn children(&self, origin: Index, level: u32, filled: u64) -> u64 {
        let on = |axis: usize| between(axis, self.on(axis, origin), level);
        filled & on(0) & on(1) & on(2)
    }

    fn take(&self, left: &mut u64, _: Index, _: u32) -> Option<u32> {
        bits(*left).next().inspect(|bit| *left ^= 1 << bit)
    }

    fn shrink(&mut self, (): ()) {}
}

/// All that is within a distance of a box, nearer first.
struct Surround {
    widths: [i64; 3],
    ends: [[i64; 2]; 3],
    squared: u64,
}

impl Surround {
    fn new(rulers: &[Ruler; 3], query: &Aabb, squared: u64) -> Self {
        let ends = per_axis(|axis| rulers[axis].ends(query, axis));
        Self { widths: rulers.map(|ruler| ruler.width), ends, squared }
    }

    /// The squared gap along an axis to each of four children.
    #[inline(always)]
    fn gaps(&self, axis: usize, origin: Index, level: u32) -> [u64; 4] {
        let axis = below(axis, 3);
        let ([low, high], width) = (self.ends[axis], self.widths[axis]);
        let first = i64::from(origin[axis]);
        let border = |place: i64| ((first + (place << (2 * level))) * width) >> FINE;
        let gap = |place| {
            exact::within((border(place) - high).max(low - border(place + 1)), 0, 1 << 31) as u64
        };
        [gap(0).pow(2), gap(1).pow(2), gap(2).pow(2), gap(3).pow(2)]
    }
}

impl Sought for Surround {
    type Limit = Radius;

    fn children(&self, _: Index, _: u32, filled: u64) -> u64 {
        filled
    }

    #[inline]
    fn take(&self, left: &mut u64, origin: Index, level: u32) -> Option<u32> {
        let [x, y, z] = per_axis(|axis| self.gaps(axis, origin, level));
        let mut nearest = (u64::MAX, None);
        for bit in bits(*left) {
            let gap = x[bit as usize & 3] + y[bit as usize >> 2 & 3] + z[bit as usize >> 4 & 3];
            if gap > self.squared {
                *left ^= 1 << bit;
            } else if gap < nearest.0 {
                nearest = (gap, Some(bit));
            }
        }
        nearest.1.inspect(|bit| *left ^= 1 << bit)
    }

    fn shrink(&mut self, radius: Radius) {
        self.squared = self.squared.min(radius.squared());
    }
}

/// How far a moving box reaches on one axis, as it passes each cell of the axis that it runs along most.
#[derive(Clone, Copy)]
struct Drift {
    axis: usize,
    /// The least and the greatest place at that axis's first border, and their rise for each cell.
    ends: [i64; 2],
    slope: i64,
}

/// What a moving box passes through.
struct Passage {
    /// In cells.
    from: [i64; 3],
    span: [i64; 3],
    extent: [i64; 3],
    reach: Reach,
    /// The box around it up to the reach.
    range: CellRange,
    main: usize,
    drifts: [Drift; 2],
}

impl Passage {
    #[inline(always)]
    fn new(rulers: &[Ruler; 3], cast: &Cast, reach: Reach) -> Self {
        let place = |point: [i32; 3]| per_axis(|i| rulers[i].cells(rulers[i].steps(point[i])));
        let (from, half) = (place(cast.from.to_bits()), cast.extent.to_bits());
        let span = exact::sub_long(place(cast.to.to_bits()), from);
        let extent = per_axis(|i| rulers[i].cells(i64::from(half[i]) + MARGIN) + 4);
        let [x, y, z] = span.map(i64::abs);
        let main = if x >= y.max(z) { 0 } else { 1 + usize::from(z > y) };
        // Bits: both spans are cut to 31 bits, so a slope errs by under 2^-28.
        let down = exact::bit_length(span).saturating_sub(31);
        let drift = |axis: usize| {
            let (axis, main) = (below(axis, 3), below(main, 3));
            let slope = ((span[axis] >> down) << 31).checked_div(span[main] >> down).unwrap_or(0);
            let middle = from[axis] - exact::scale(from[main], slope, 31);
            // The kept slope errs by under one for each of the 2^16 cells of a grid.
            let error = (span[main].abs() >> 27) + (extent[main] >> 27) + (1 << 16) + 4;
            let reach = extent[axis] + exact::scale(extent[main], slope.abs(), 31) + error;
            Drift { axis, ends: [middle - reach, middle + reach], slope: slope >> (31 - CELL) }
        };
        let drifts = [drift(exact::next(main)), drift(exact::next(exact::next(main)))];
        let mut passage =
            Self { from, span, extent, reach, range: CellRange([[0; 2]; 3]), main, drifts };
        passage.end_at(reach);
        passage
    }

    #[inline(always)]
    fn end_at(&mut self, reach: Reach) {
        self.reach = reach;
        for (axis, range) in self.range.0.iter_mut().enumerate() {
            let travel = exact::scale(self.span[axis], reach.to_bits().into(), 31);
            let (from, extent) = (self.from[axis], self.extent[axis]);
            *range =
                [(from + travel.min(0) - extent) >> CELL, (from + travel.max(0) + extent) >> CELL];
        }
    }

    /// The children of one slice across the main axis that the box passes through.
    #[inline(always)]
    fn slice(&self, place: u32, origin: Index, level: u32) -> u64 {
        let first = i64::from(origin[self.main % 3] + (place << (2 * level)));
        let across = |&Drift { axis, ends: [low, high], slope }: &Drift| {
            let (rise, start) = (slope << (2 * level), first * slope);
            let cell = |place: i64| ((start + place) >> CELL) - i64::from(origin[axis % 3]);
            between(axis, [cell(low + rise.min(0)), cell(high + rise.max(0))], level)
        };
        across(&self.drifts[0]) & across(&self.drifts[1])
    }
}

impl Sought for Passage {
    type Limit = Reach;

    #[inline(always)]
    fn children(&self, origin: Index, level: u32, filled: u64) -> u64 {
        let (boxed, mut met) = (self.range.children(origin, level, filled), 0);
        let slices = &BELOW[self.main % 3];
        for place in 0..4 {
            let slice = boxed & slices[place + 1] & !slices[place];
            if slice != 0 {
                met |= slice & self.slice(place as u32, origin, level);
            }
        }
        met
    }

    /// A segment meets cells in the order of Z, then Y, then X, each the way that it runs.
    #[inline(always)]
    fn take(&self, left: &mut u64, _: Index, _: u32) -> Option<u32> {
        let first = |mask: u64, axis: usize| {
            if self.span[axis] < 0 {
                mask.checked_ilog2().unwrap_or(0)
            } else {
                mask.trailing_zeros()
            }
        };
        let layer = (*left != 0).then(|| first(*left, 2) & 48)?;
        let row = layer | first(*left >> layer & 0xffff, 1) & 12;
        let bit = row | first(*left >> row & 15, 0) & 3;
        *left ^= 1 << bit;
        Some(bit)
    }

    #[inline(always)]
    fn shrink(&mut self, reach: Reach) {
        if reach < self.reach {
            self.end_at(reach);
        }
    }
}

/// A passage whose cells come nearest the start first, which suits a box that spans several.
struct WidePassage(Passage, Surround);

impl Sought for WidePassage {
    type Limit = Reach;

    fn children(&self, origin: Index, level: u32, filled: u64) -> u64 {
        self.0.children(origin, level, filled)
    }

    fn take(&self, left: &mut u64, origin: Index, level: u32) -> Option<u32> {
        *left = self.0.range.children(origin, level, *left);
        if left.count_ones() > 1 {
            self.1.take(left, origin, level)
        } else {
            self.0.take(left, origin, level)
        }
    }

    fn shrink(&mut self, reach: Reach) {
        self.0.shrink(reach);
    }
}

/// Takes a filled cell. It gives the limit from then on, or `None` to stop the walk.
type VisitCell<'v, L> = &'v mut dyn FnMut(Index) -> Option<L>;

impl Cells<'_> {
    /// Visits at least each filled cell that a segment meets, nearer first.
    #[inline(always)]
    pub(crate) fn raycast(
        &self,
        cast: &Cast,
        reach: Reach,
        visit: impl FnMut(Index) -> Option<Reach>,
    ) {
        self.walk(Passage::new(&self.rulers(), cast, reach), (Trail::NONE, reach), visit);
    }

    /// Visits each filled cell that the cast meets, roughly nearer first.
    #[inline(never)]
    pub(crate) fn cast(
        &self,
        cast: &Cast,
        mut reach: Reach,
        trail: Trail,
        visit: VisitCell<Reach>,
    ) {
        let rulers = self.rulers();
        let start = Surround::new(&rulers, &Aabb::new(cast.from, cast.from), u64::MAX);
        // The way back to a place may lie past the reach.
        let first_reach = if trail.place().is_some() { Reach::ALL } else { reach };
        self.walk(
            WidePassage(Passage::new(&rulers, cast, first_reach), start),
            (trail, reach),
            |index| {
                if cast.touches(&self.cell_box(index), reach) {
                    reach = reach.min(visit(index)?);
                }
                Some(reach)
            },
        );
    }

    /// Visits at least each filled cell that overlaps `query`.
    #[inline(never)]
    pub(crate) fn overlap(&self, query: &Aabb, trail: Trail, visit: VisitCell<()>) {
        let rulers = self.rulers();
        let range =
            |axis: usize| rulers[axis].ends(query, axis).map(|end| rulers[axis].cells(end) >> CELL);
        self.walk(CellRange(per_axis(range)), (trail, ()), visit);
    }

    /// Visits at least each filled cell within `radius` of `query`, nearer first.
    #[inline(never)]
    pub(crate) fn nearest(&self, query: &Aabb, radius: Radius, visit: VisitCell<Radius>) {
        self.walk(
            Surround::new(&self.rulers(), query, radius.squared()),
            (Trail::NONE, radius),
            visit,
        );
    }

    #[inline(always)]
    fn rulers(&self) -> [Ruler; 3] {
        let ruler = |axis: usize, before| {
            Ruler::new(self.tree.frame.first[axis], self.widths[axis], before)
        };
        let x = ruler(0, None);
        [x, ruler(1, Some(&x)), ruler(2, Some(&x))]
    }

    /// The limit applies once the walk is back at the trail's place.
    #[inline(always)]
    fn walk<R: Sought>(
        &self,
        mut sought: R,
        (trail, limit): (Trail, R::Limit),
        mut visit: impl FnMut(Index) -> Option<R::Limit>,
    ) -> Option<()> {
        let (tree, top) = (&self.tree, self.tree.frame.top());
        // For each level above this one, the block that the walk is in and its children that are left.
        let mut above = [(0, 0); LEVELS];
        let (mut level, mut origin, mut block) = (top, [0; 3], ROOT);
        let mut left = sought.children(origin, level, tree.store.long(block));
        let mut goal = trail.place().map(|[slot, _]| self.index(slot));
        loop {
            let Some(bit) = (left != 0).then(|| sought.take(&mut left, origin, level)).flatten()
            else {
                level = Some(level + 1).filter(|&level| level <= top)?;
                (block, left) = above[level as usize % LEVELS];
                origin = origin.map(|along| along >> (2 * level + 2) << (2 * level + 2));
                continue;
            };
            let inner = child_origin(origin, level, bit);
            if let Some([x, y, z]) = goal {
                if ((x ^ inner[0]) | (y ^ inner[1]) | (z ^ inner[2])) >> (2 * level) != 0 {
                    continue;
                } else if level == 0 {
                    goal = None;
                    sought.shrink(limit);
                }
            }
            if level == 0 {
                trail.mark([self.slot(inner), 0]);
                sought.shrink(visit(inner)?);
                continue;
            }
            let child = tree.child(block, level, bit);
            let met = sought.children(inner, level - 1, tree.store.long(child));
            if met != 0 {
                above[level as usize % LEVELS] = (block, left);
                (level, origin, block, left) = (level - 1, inner, child, met);
            }
        }
    }
}
