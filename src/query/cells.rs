//! Voxels as one solid: no ray, sweep or contact gets the normal of a face that another cell covers.

use super::frame::Pieces;
use crate::math::Fine;
use crate::math::exact::{I3, STEP};
use crate::math::time::Time;
use crate::narrow::{CastResult, RayEntry};
use crate::shape::{Cells, Side};
use crate::small::{below, per_axis};
use crate::volume::SlabEntry;
use crate::{Dir, MAX_ERROR, Status};

/// A way for something to leave the solid from one of its cells.
#[derive(Clone, Copy)]
pub(super) struct WayOut {
    pub(super) normal: Dir,
    /// The gap along it to the cell, and the length of solid beyond the cell.
    pub(super) gap: i64,
    pub(super) beyond: i64,
}

/// The shortest of `first` and the six ways along an axis. `gap` measures to the cell.
fn shortest(
    cells: &Cells,
    index: [u32; 3],
    first: Option<WayOut>,
    gap: impl Fn(Side) -> i64,
) -> Option<WayOut> {
    let mut best = first;
    // Open faces come first, so that they bound how far the others are followed.
    for is_open in [true, false] {
        for side in Side::all().filter(|&side| cells.beyond(index, side).is_none() == is_open) {
            let gap = gap(side);
            let most = best.map_or(i64::MAX, |best| gap - (best.gap - best.beyond) - 1);
            let way = |beyond| WayOut { normal: side.normal(), gap, beyond };
            best = cells.solid_beyond(index, side, most).map(way).or(best);
        }
    }
    best
}

/// What stands in for a normal of a cell, if that leans toward a covered face.
#[inline(never)]
pub(super) fn way_out(cells: &Cells, pieces: &Pieces, normal: Dir) -> Option<WayOut> {
    let (index, bits) = (cells.index(pieces.target_slot), normal.to_bits());
    let open = per_axis(|axis| {
        let is_covered = || cells.beyond(index, Side { axis, is_high: bits[axis] > 0 }).is_some();
        if bits[axis] == 0 || is_covered() { 0 } else { bits[axis] }
    });
    if open == bits {
        return None;
    }
    let gap = |normal| pieces.target.separation(pieces.query, normal).unwrap_or(0);
    // Along an open edge, what is left of the normal is a true one.
    let across =
        Dir::from_lattice(open).filter(|_| open.iter().filter(|&&part| part != 0).count() == 2);
    let across = across.map(|normal| WayOut { normal, gap: gap(normal), beyond: 0 });
    shortest(cells, index, across, |side| gap(side.normal()))
}

/// Gives a landing on a cell the solid's normal. False if the mover only brushes the solid there,
/// or is passing through it because it `started_inside`.
pub(super) fn lands(
    cells: &Cells,
    pieces: &Pieces,
    motion: Fine,
    passes_through: bool,
    result: &mut CastResult,
) -> bool {
    if result.status.started_inside() {
        return true;
    }
    let moved = pieces.query.shifted(result.time.vector(motion));
    let Some(way) = way_out(cells, &Pieces { query: &moved, ..*pieces }, result.gap.normal) else {
        return true;
    };
    if way.gap - way.beyond < -MAX_ERROR.fine() {
        return !passes_through;
    }
    result.gap.normal = way.normal;
    way.normal.measure(motion) < -STEP / 16 || result.time == Time::START
}

/// Where a segment enters the solid by this cell, or that it starts in the solid there.
#[inline(always)]
pub(super) fn ray_entry(cells: &Cells, index: [u32; 3], from: &I3, to: &I3) -> Option<RayEntry> {
    let SlabEntry { part, whole, axis } = cells.cell_box(index).entry(from, to, &[0; 3])?;
    let Some(axis) = axis.map(|axis| usize::from(axis) % 3) else {
        return ray_start(cells, index, from);
    };
    // The cell that covers this face is met too, and no later.
    let side = Side { axis, is_high: to[axis] < from[axis] };
    cells.beyond(index, side).is_none().then(|| RayEntry {
        time: Time::of(part.into(), whole.into()),
        normal: side.normal(),
        status: Status::Plain,
    })
}

/// For a point in the cell or on it. `None` if it is on the solid's surface by another cell's face.
#[cold]
fn ray_start(cells: &Cells, index: [u32; 3], point: &I3) -> Option<RayEntry> {
    let gap = |index, side: Side| {
        let bounds = cells.cell_box(index);
        let axis = below(side.axis, 3);
        let (low, high, at) = (bounds.min.to_bits()[axis], bounds.max.to_bits()[axis], point[axis]);
        i64::from(if side.is_high { at - high } else { low - at }) * STEP
    };
    let way = shortest(cells, index, None, |side| gap(index, side))?;
    let entry = |status| RayEntry { time: Time::START, normal: way.normal, status };
    if way.gap == 0 && way.beyond == 0 {
        return Some(entry(Status::Plain));
    }
    // It is inside if each cell that it touches is filled: up to eight, at a corner.
    let is_filled = |corner: u32| {
        let mut sides =
            Side::all().filter(|&side| gap(index, side) == 0 && corner >> side.axis & 1 == 1);
        sides.try_fold(index, |index, side| cells.beyond(index, side)).is_some()
    };
    (0..8).all(is_filled).then(|| entry(Status::StartedInside))
}
