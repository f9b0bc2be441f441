//! A short segment's way over the cells, one strip at a time. Like the pyramid, it only culls.

use super::grid::{HeightGrid, Place};
use super::source::GridSource;
use crate::Vec3;
use crate::math::exact;
use crate::small::IS_SMALL;
use crate::spatial::{Cast, Reach};

/// Longer segments go to the pyramid, which skips the air above the ground.
const MOST_STRIPS: u32 = 16;

const WHOLE: i64 = Reach::ALL.to_bits() as i64;

/// Whether to [`walk`] a cast that touches only the cells from the `first` to the `last`.
pub(super) fn suits(cast: &Cast, [first, last]: [Place; 2]) -> bool {
    let is_short = || (last[0] - first[0]).max(last[1] - first[1]) < MOST_STRIPS;
    !IS_SMALL && cast.extent == Vec3::ZERO && is_short()
}

/// The one triangle of a cell that a segment can meet, if it stays clear of the diagonal.
#[inline(always)]
pub(super) fn only_half(
    grid: &HeightGrid<impl GridSource>,
    cast: &Cast,
    [column, row]: Place,
) -> Option<u32> {
    let [width, depth] = grid.spacing;
    // Bits: the offsets from a corner, and the diagonal, are shorter than 2^31.
    let side = |end: Vec3| {
        let [x, _, z] = exact::widen(end.to_bits());
        (x - i64::from(column + 1) * i64::from(width)) * i64::from(depth)
            + (z - i64::from(row) * i64::from(depth)) * i64::from(width)
    };
    let [from, to] = [side(cast.from).signum(), side(cast.to).signum()];
    (cast.extent == Vec3::ZERO && from == to && from != 0).then_some(u32::from(from > 0))
}

/// Visits the solid cells whose boxes the segment may meet, nearer strips first. The visitor returns
/// the reach from then on, or `None` to stop.
///
/// Bits: the segment is shorter than 2^31, and a share of it is at most 2^31 + 2.
#[inline(always)]
pub(super) fn walk(
    grid: &HeightGrid<impl GridSource>,
    cast: &Cast,
    [first, last]: [Place; 2],
    mut reach: Reach,
    mut visit: impl FnMut(Place) -> Option<Reach>,
) -> Option<()> {
    // Strips follow one another along the side on which the segment passes more cells.
    let side = usize::from(last[1] - first[1] > last[0] - first[0]);
    let ends = |axis: usize| {
        let from = i64::from(cast.from.to_bits()[axis]);
        (from, i64::from(cast.to.to_bits()[axis]) - from)
    };
    let ((start, span), across, up) = (ends(2 * side), ends(2 - 2 * side), ends(1));
    let (width, length) = (i64::from(grid.spacing[side]), span.abs());
    let scale = (WHOLE * WHOLE) / length.max(1);
    for passed in 0..=last[side] - first[side] {
        let strip = if span < 0 { last[side] - passed } else { first[side] + passed };
        let border = i64::from(strip) * width;
        let near = if span < 0 { start - border - width } else { border - start };
        // A share errs low by less than 2.
        let share = |distance: i64| (distance.clamp(0, length) * scale) >> 31;
        let (entry, far) = (share(near), near + width);
        let exit = if far < length { share(far) + 2 } else { WHOLE };
        if entry > i64::from(reach.to_bits()) {
            break;
        }
        let within_strip = |(from, span): (i64, i64)| {
            let (a, b) = ((span * entry) >> 31, (span * exit) >> 31);
            [from + a.min(b), from + a.max(b)]
        };
        let ([bottom, top], [low, high]) = (within_strip(up), within_strip(across));
        let [low, high] = grid.cells_between(1 - side, [low as i32, high as i32]);
        for other in low..high + 1 {
            let cell = if side == 0 { [strip, other] } else { [other, strip] };
            let [floor, ceiling] = grid.heights_of(cell);
            if (i64::from(floor) <= top) & (bottom <= i64::from(ceiling)) && grid.is_solid(cell) {
                reach = visit(cell)?;
            }
        }
    }
    Some(())
}
