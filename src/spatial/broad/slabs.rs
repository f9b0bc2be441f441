//! A cast against boxes in 16-bit arithmetic.
//!
//! Each axis is scaled so that the cast's travel along it fills 14 bits. A slab's entry and exit
//! are then one 16-bit product each, in *ticks* of 1/4096 of the cast. That suits a Cortex-M0's
//! multiplier, and eight boxes fit one 128-bit register. The test may pass a box that the cast misses
//! by a few ticks, and never fails one that it touches.
//!
//! On a small processor nothing here is inlined into a walk, so that its temporaries are off the
//! stack by the time the visitor runs.

use super::node_test::{MAX_KEYED, Planes, TimeScale, Times};
use crate::simd::Lanes;
use crate::small::below;
use crate::spatial::{Cast, Reach};
use crate::{Aabb, Vec3};
use core::array::from_fn;

const TICK_BITS: u32 = 12;
const TICKS: i16 = 1 << TICK_BITS;
/// Ticks to the Q0.31 fractions of [`Reach`].
const FRACTION_SHIFT: u32 = 31 - TICK_BITS;

#[derive(Clone, Copy)]
struct TickAxis {
    /// Whether the cast runs towards minus infinity, and so enters a slab at its upper plane.
    backwards: bool,
    /// Maps a plane to the tick at which a face of the cast's box crosses it: at most 1.25 ticks
    /// early and never late. It saturates half the cast's length or more past either end.
    scale: TimeScale,
    leading: i32,
    trailing: i32,
}

impl TickAxis {
    #[inline]
    fn new(from: i32, to: i32, extent: i32) -> Self {
        // Dropping at least two bits keeps differences of any coordinates within `i32`.
        let coarsen = 18u32.saturating_sub(to.abs_diff(from).leading_zeros()).max(2);
        let travel = (to.abs_diff(from) >> coarsen).max(1);
        let magnify = travel.leading_zeros() - 18;
        let slope = (((1 << (TICK_BITS + 16)) - 1) / (travel << magnify).max(1)) as i16;
        // One coarse step for the rounding of the travel, and one for that of the coordinates.
        let upper = ((i64::from(from) + i64::from(extent)) >> coarsen) as i32 + 2;
        let lower = ((i64::from(from) - i64::from(extent)) >> coarsen) as i32 - 2;
        let backwards = to < from;
        let slope = if backwards { -slope } else { slope };
        Self {
            backwards,
            scale: TimeScale { coarsen: coarsen as u8, magnify: magnify as u8, slope },
            leading: if backwards { lower } else { upper },
            trailing: if backwards { upper } else { lower },
        }
    }
}

/// The ticks at which a cast is inside a box. Both are rounded down, so they may cross by one.
#[derive(Clone, Copy)]
pub(super) struct TickSpan {
    entry: i16,
    exit: i16,
}

impl TickSpan {
    /// The ends as Q0.31 fractions, rounded outward.
    pub fn fractions(self) -> [u32; 2] {
        [self.entry, self.exit + 2].map(|tick| (tick.min(TICKS) as u32) << FRACTION_SHIFT)
    }
}

/// A cast, prepared for testing many boxes.
pub(super) struct TickSlabs {
    axes: [TickAxis; 3],
    /// The stretch of the caller's cast that the ticks divide, as Q0.31 fractions.
    stretch: [u32; 2],
}

impl TickSlabs {
    #[cfg_attr(not(compact), inline)]
    #[cfg_attr(compact, inline(never))]
    pub fn new(cast: &Cast) -> Self {
        let (from, to, extent) = (cast.from.to_bits(), cast.to.to_bits(), cast.extent.to_bits());
        let axes = from_fn(|axis| TickAxis::new(from[axis], to[axis], extent[axis]));
        Self { axes, stretch: [0, 1 << 31] }
    }

    /// For boxes inside `bounds`, or `None` if the cast misses it. A cast far longer than its way
    /// through `bounds` spends its ticks on that stretch alone.
    #[cfg_attr(not(compact), inline)]
    #[cfg_attr(compact, inline(never))]
    pub fn within(cast: &Cast, bounds: &Aabb) -> Option<Self> {
        let whole = Self::new(cast);
        let span = whole.span(bounds)?;
        if span.exit - span.entry > TICKS / 4 {
            return Some(whole);
        }
        let stretch = span.fractions();
        let [from, to] = stretch.map(|fraction| position(cast, fraction));
        let extent = Vec3::from_bits(cast.extent.to_bits().map(|half| half.saturating_add(1)));
        Some(Self { stretch, ..Self::new(&Cast { from, to, extent }) })
    }

    pub fn span(&self, bounds: &Aabb) -> Option<TickSpan> {
        let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
        let (mut entry, mut exit) = (0, TICKS);
        for (axis, (min, max)) in self.axes.iter().zip(min.into_iter().zip(max)) {
            let (near, far) = if axis.backwards { (max, min) } else { (min, max) };
            entry = axis.scale.map(near, axis.leading).max(entry);
            exit = axis.scale.map(far, axis.trailing).min(exit);
        }
        (entry - 1 <= exit).then_some(TickSpan { entry, exit })
    }

    /// For each of the first `count` boxes that the cast meets, eight times its entry tick plus its
    /// lane, so that the least key is the nearest box.
    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    pub fn keys<L: Lanes>(&self, lanes: L, rows: &[Planes; 6], count: usize) -> Times<L> {
        let (mut entries, mut exits) = (Times::splat(lanes, 0), Times::splat(lanes, TICKS));
        for (index, axis) in (0..3).zip(&self.axes) {
            let (low, high) = (&rows[below(index, 3)], &rows[3 + below(index, 3)]);
            let (near, far) = if axis.backwards { (high, low) } else { (low, high) };
            entries.raise(near, axis.leading, &axis.scale);
            exits.lower(far, axis.trailing, &axis.scale);
        }
        entries.keys(exits, count as i16)
    }

    /// The greatest key that is within `reach`.
    #[cfg_attr(not(compact), inline)]
    #[cfg_attr(compact, inline(never))]
    pub fn last_key(&self, reach: Reach) -> i16 {
        let [start, end] = self.stretch;
        // Bits: the stretch is a whole number of the caller's ticks.
        let ticks = (end - start) >> FRACTION_SHIFT;
        let covered = reach.0.saturating_sub(start) >> (FRACTION_SHIFT - TICK_BITS);
        ((covered / ticks.max(1)).min(MAX_KEYED as u32) as i16) << 3 | 7
    }

    pub fn meets(&self, bounds: &Aabb, reach: Reach) -> bool {
        self.span(bounds).is_some_and(|span| span.entry.min(MAX_KEYED) << 3 <= self.last_key(reach))
    }
}

/// The centre of the cast's box at a Q0.31 fraction of its way, rounded down.
pub(super) fn position(cast: &Cast, fraction: u32) -> Vec3 {
    let (from, to) = (cast.from.to_bits().map(i64::from), cast.to.to_bits().map(i64::from));
    // Bits: travel < 2^32, fraction <= 2^31.
    let along = |axis: usize| from[axis] + (((to[axis] - from[axis]) * i64::from(fraction)) >> 31);
    Vec3::from_bits(from_fn(|axis| along(axis) as i32))
}
