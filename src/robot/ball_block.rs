//! The balls around 16 parts of a robot, tested against a box at once.
//!
//! Centres are 16-bit offsets from the block's middle, in a unit that is a power of two of steps.

use bytemuck::cast;

use super::extent::{Envelope, OrientedBox, SPARE};
use crate::math::exact::{self, I3, UNIT_BITS};
use crate::simd::{self, Lanes, Vector};
use crate::{Aabb, Real, Vec3};

pub(super) const LANES: usize = 16;

/// Offsets and diameters are at most this many units.
const SIZE_BITS: u32 = 14;
/// A product with a Q15 axis keeps its high half, which doubles the unit. This many of those cover
/// the rounding of the offsets, of the axis and of the three products.
const ROUNDING: i64 = 6;

/// Balls on their way into a block.
pub(super) struct BallList {
    centers: [[i32; LANES]; 3],
    radii: [i32; LANES],
    filled: u16,
    bounds: Aabb,
}

impl BallList {
    pub const EMPTY: Self =
        Self { centers: [[0; LANES]; 3], radii: [0; LANES], filled: 0, bounds: Aabb::EMPTY };

    #[inline]
    pub fn put(&mut self, lane: usize, center: Vec3, radius: i64) {
        let (lane, radius) = (lane % LANES, exact::saturate(radius + SPARE));
        [self.centers[0][lane], self.centers[1][lane], self.centers[2][lane]] = center.to_bits();
        (self.radii[lane], self.filled) = (radius, self.filled | 1 << lane);
        self.bounds =
            self.bounds.union(&Aabb::around(center, Vec3::splat(Real::from_bits(radius))));
    }

    /// `None` if there is no ball.
    #[inline]
    pub fn pack(&self) -> Option<BallBlock> {
        let Self { filled, bounds, .. } = *self;
        if filled == 0 {
            return None;
        }
        let (origin, half) = (bounds.center().to_bits(), bounds.half_extents().to_bits());
        // The bounds may have saturated, and then the shift is the greatest.
        let shift = exact::bit_length(exact::widen(half)).saturating_sub(SIZE_BITS);
        let (mut centers, mut radii) = ([[0; LANES]; 3], [0; LANES]);
        for lane in 0..LANES {
            for axis in 0..3 {
                let offset = self.centers[axis][lane].wrapping_sub(origin[axis]);
                centers[axis][lane] = (offset >> shift) as i16;
            }
            radii[lane] = (self.radii[lane] >> (shift + 1)) as i16 + 1;
        }
        Some(BallBlock { centers, radii, filled, bounds, origin, shift })
    }
}

pub(super) struct BallBlock {
    centers: [[i16; LANES]; 3],
    /// In doubled units.
    radii: [i16; LANES],
    /// A bit for each lane that has a ball.
    pub filled: u16,
    /// The box around all the balls.
    pub bounds: Aabb,
    origin: I3,
    shift: u32,
}

/// An axis of a box in Q15, and where the box begins and ends along it in doubled units.
#[derive(Clone, Copy)]
struct BoxAxis {
    direction: [i16; 3],
    low: i16,
    high: i16,
}

impl BallBlock {
    /// A bit for each of the `wanted` balls that may be within `reach` of an envelope.
    pub fn near(&self, envelope: &Envelope<'_>, reach: Real, wanted: u16) -> u16 {
        let Envelope::Box(bounds) = envelope else { return wanted };
        let axis = |axis| self.axis(bounds, reach, axis);
        let axes = [axis(0), axis(1), axis(2)];
        match simd::baseline() {
            Some(lanes) => wanted & self.near_in_lanes(lanes, &axes),
            None => each_lane(wanted)
                .fold(0, |near, lane| near | u16::from(self.is_near(lane, &axes)) << lane),
        }
    }

    #[inline]
    fn axis(&self, bounds: &OrientedBox<'_>, reach: Real, axis: usize) -> BoxAxis {
        let column = bounds.basis.column(axis);
        let offset = (bounds.center - Vec3::from_bits(self.origin)).to_bits();
        let middle = exact::dot(column, offset) >> UNIT_BITS;
        let half = i64::from(bounds.half[axis]) + i64::from(reach.to_bits());
        // Holding an end to this range only brings the box nearer to every ball.
        let end = |steps: i64, rounding: i64| {
            exact::within((steps >> (self.shift + 1)) + rounding, -1 << SIZE_BITS, 1 << SIZE_BITS)
                as i16
        };
        let short = |along: i32| (along >> (UNIT_BITS - 15)).clamp(-0x7fff, 0x7fff) as i16;
        BoxAxis {
            direction: [short(column[0]), short(column[1]), short(column[2])],
            low: end(middle - half, -ROUNDING),
            high: end(middle + half, ROUNDING),
        }
    }

    fn is_near(&self, lane: usize, axes: &[BoxAxis; 3]) -> bool {
        let lane = lane % LANES;
        let mut room = i32::from(self.radii[lane]).pow(2);
        for axis in axes {
            let term =
                |k: usize| i32::from(self.centers[k][lane % LANES]) * i32::from(axis.direction[k]);
            let along = (term(0) + term(1) + term(2)) >> 16;
            room -= (i32::from(axis.low) - along).max(along - i32::from(axis.high)).max(0).pow(2);
            if room < 0 {
                return false;
            }
        }
        true
    }

    #[inline]
    fn near_in_lanes<L: Lanes>(&self, lanes: L, axes: &[BoxAxis; 3]) -> u16 {
        let load = |values: [i16; LANES]| lanes.pair(&cast(values));
        let all = |value: i16| lanes.twice(lanes.splat_16(value.cast_unsigned()));
        let beyond = |axis: &BoxAxis| {
            let term = |k: usize| load(self.centers[k]).mul_high_i16(all(axis.direction[k]));
            let along = term(0).add_16(term(1)).add_16(term(2));
            let beyond = all(axis.low).sub_16(along).max_i16(along.sub_16(all(axis.high)));
            beyond.max_i16(all(0)).min_i16(all(1 << SIZE_BITS))
        };
        let (x, y, z, radii) =
            (beyond(&axes[0]), beyond(&axes[1]), beyond(&axes[2]), load(self.radii));
        // x² + y² + (z - r)(z + r) is above zero where a ball is clear of the box.
        let (less, more) = (z.sub_16(radii), z.add_16(radii));
        let (low, high) = (x.interleave_low_16(y), x.interleave_high_16(y));
        let zero = all(0);
        let low = low
            .dot_i16(low)
            .add_32(less.interleave_low_16(zero).dot_i16(more.interleave_low_16(zero)));
        let high = high
            .dot_i16(high)
            .add_32(less.interleave_high_16(zero).dot_i16(more.interleave_high_16(zero)));
        let [first, second] = lanes.split(low.narrow_to_i16(high).greater_i16(zero));
        !u16::from_le_bytes([lanes.mask_16(first), lanes.mask_16(second)])
    }
}

/// The places of the set bits, lowest first.
pub(super) fn each_lane(mut lanes: u16) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}
