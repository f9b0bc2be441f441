//! Probes taken out of a scale, so that they can walk the tree of the geometry as it was cooked.
//!
//! Each finds at least what it would in the scaled geometry.

use crate::math::Scale;
use crate::math::exact::{self, FINE, I3};
use crate::small::per_axis;
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, Real, Vec3};

/// In steps: more than rounding moves a scaled vertex or part, or an end of a clipped cast.
const ROUNDING: i64 = 4;

/// No geometry lies this many steps out on an axis.
const FAR: i64 = (1 << 30) - 1;

/// A half extent that takes in the roundings on both sides of the scale.
#[inline(always)]
fn extent(scale: &Scale, axis: usize, steps: i64) -> i64 {
    scale.undo(axis, steps + ROUNDING).abs() + 2
}

pub(super) fn bounds(scale: &Scale, query: &Aabb) -> Aabb {
    let (min, max) = (query.min.to_bits(), query.max.to_bits());
    let ends = per_axis(|axis| {
        let low = scale.undo(axis, i64::from(min[axis]) - ROUNDING);
        let high = scale.undo(axis, i64::from(max[axis]) + ROUNDING);
        [low.min(high) - 1, low.max(high) + 1].map(|end| exact::within(end, -FAR, FAR) as i32)
    });
    Aabb::new(Vec3::from_bits(ends.map(|end| end[0])), Vec3::from_bits(ends.map(|end| end[1])))
}

/// From a box that has been through [`bounds`].
pub(super) fn radius(scale: &Scale, radius: Radius) -> Radius {
    Radius(((u64::from(radius.0) << FINE) / scale.least() as u64 + 1).min(u32::MAX.into()) as u32)
}

/// The ends of a cast that is a segment, and how thick it must be each way to meet a scaled triangle
/// that it met. `None` if it is not, or lies far out.
#[inline(always)]
pub(super) fn segment(scale: &Scale, cast: &Cast) -> Option<([I3; 2], i32)> {
    let ends = [scale.undo_near(cast.from.to_bits())?, scale.undo_near(cast.to.to_bits())?];
    // A corner moves by half a scaled step, and an end by one step.
    (cast.extent == Vec3::ZERO).then(|| (ends, (1 << (FINE - 1)) / scale.least() + 2))
}

/// The stretch of a cast that another stands for, in 2^31sts.
#[derive(Clone, Copy)]
pub(super) struct Portion {
    start: u32,
    /// Zero if the other one does not move, and so has no use for a reach.
    length: u32,
}

impl Portion {
    const WHOLE: Self = Self { start: 0, length: Reach::ALL.0 };

    #[inline(always)]
    pub(super) fn reach(&self, reach: Reach) -> Reach {
        if self.length == Self::WHOLE.length {
            return reach;
        }
        let share =
            (u64::from(reach.0.saturating_sub(self.start)) << 31).checked_div(self.length.into());
        share.map_or(Reach::ALL, |share| Reach((share + 1).min(Reach::ALL.0.into()) as u32))
    }
}

/// `None` if it misses the bounds of the scaled geometry.
#[inline(always)]
pub(super) fn cast(
    scale: &Scale,
    cast: &Cast,
    scaled: impl Fn() -> Aabb,
) -> Option<(Cast, Portion)> {
    whole(scale, cast)
        .map(|cast| (cast, Portion::WHOLE))
        .or_else(|| clipped(scale, cast, &scaled()))
}

/// `None` if it lies far out.
#[inline]
fn whole(scale: &Scale, cast: &Cast) -> Option<Cast> {
    let half = cast.extent.to_bits();
    let half = per_axis(|axis| extent(scale, axis, half[axis].into()));
    let (from, to) = (scale.undo_near(cast.from.to_bits())?, scale.undo_near(cast.to.to_bits())?);
    let [from, to, extent] = [from, to, half.map(exact::saturate)].map(Vec3::from_bits);
    (exact::bit_length(half) <= 29).then_some(Cast { from, to, extent })
}

/// The stretch of the cast that passes the bounds, or else the box around that.
#[cold]
fn clipped(scale: &Scale, cast: &Cast, scaled: &Aabb) -> Option<(Cast, Portion)> {
    let (around, all) = (scaled.grown(Real::from_bits(ROUNDING as i32)), Reach::ALL.0);
    let start = cast.entry(&around)?.0.saturating_sub(1);
    let rest = Cast { from: cast.to, to: cast.from, ..*cast }.entry(&around)?.0.saturating_sub(1);
    let (from, to) = (exact::widen(cast.from.to_bits()), exact::widen(cast.to.to_bits()));
    let at = |share: u32| {
        let travel = exact::scale_long(exact::sub_long(to, from), share.into(), 31);
        Vec3::from_bits(exact::add_long(from, travel).map(exact::saturate))
    };
    let part =
        Cast { from: at(start), to: at(all - rest), extent: cast.extent + Vec3::splat(Real::STEP) };
    Some(match whole(scale, &part) {
        Some(cast) => (cast, Portion { start, length: (all - rest).saturating_sub(start) }),
        None => {
            let passed = Aabb::new(
                part.from.min(part.to) - part.extent,
                part.from.max(part.to) + part.extent,
            );
            let passed = bounds(scale, &passed);
            let still =
                Cast { from: passed.center(), to: passed.center(), extent: passed.half_extents() };
            (still, Portion { start, length: 0 })
        }
    })
}
