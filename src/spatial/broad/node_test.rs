//! Eight boxes with 32-bit corners at once: the arithmetic of a node of the dynamic tree.
//!
//! Each test has a form in scalars, which is its definition, and one in lanes.

use bytemuck::{cast, cast_ref};

use crate::math::exact::I3;
use crate::simd::{Bytes, Lanes, Vector};

/// One coordinate of eight corners.
pub(super) type Planes = [i32; 8];

/// The key of a lane that is out of the running.
pub(super) const NO_KEY: i16 = i16::MAX;
/// The greatest value that a key holds beside its lane.
pub(super) const MAX_KEYED: i16 = (NO_KEY >> 3) - 1;

/// A clamped linear map from a plane's distance to 16 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct TimeScale {
    /// Low bits to drop from the plane: 2 to 31.
    pub coarsen: u8,
    /// Bits to add after the clamp: 0 to 15.
    pub magnify: u8,
    pub slope: i16,
}

impl TimeScale {
    /// `face` is already coarsened, and at most 2^30 + 2 in magnitude.
    #[inline(always)]
    pub fn map(&self, plane: i32, face: i32) -> i16 {
        let limit = i32::from(self.limit());
        let offset = (plane >> (self.coarsen & 31)).wrapping_sub(face).min(limit).max(!limit);
        ((offset << (self.magnify & 15)).wrapping_mul(self.slope.into()) >> 16) as i16
    }

    #[inline(always)]
    fn limit(&self) -> i16 {
        i16::MAX >> (self.magnify & 15)
    }
}

/// A time for each of eight boxes, or a key. Without SIMD the row is only an array.
#[derive(Clone, Copy)]
pub(super) struct Times<L: Lanes>(L, L::Row);

impl<L: Lanes> Times<L> {
    #[inline(always)]
    pub fn splat(lanes: L, value: i16) -> Self {
        Self(lanes, lanes.splat_16(value.cast_unsigned()))
    }

    /// Raises each lane to its mapped plane.
    #[inline(always)]
    pub fn raise(&mut self, planes: &Planes, face: i32, scale: &TimeScale) {
        if L::IS_SIMD {
            self.1 = self.1.max_i16(self.mapped(planes, face, scale));
        } else {
            self.update(|lane, time| scale.map(planes[lane], face).max(time));
        }
    }

    /// Lowers each lane to its mapped plane.
    #[inline(always)]
    pub fn lower(&mut self, planes: &Planes, face: i32, scale: &TimeScale) {
        if L::IS_SIMD {
            self.1 = self.1.min_i16(self.mapped(planes, face, scale));
        } else {
            self.update(|lane, time| scale.map(planes[lane], face).min(time));
        }
    }

    /// Eight times the value, which is not negative, plus the lane. It is [`NO_KEY`] from lane
    /// `count` on, and where the value passes `most` by more than one.
    #[inline(always)]
    pub fn keys(mut self, most: Self, count: i16) -> Self {
        let Self(lanes, values) = self;
        if !L::IS_SIMD {
            let most = most.scalars();
            self.update(|lane, value| {
                let is_in = (value.wrapping_sub(1) <= most[lane]) & ((lane as i16) < count);
                if is_in { MAX_KEYED.min(value) << 3 | lane as i16 } else { NO_KEY }
            });
            return self;
        }
        let numbers = lanes.row(cast_ref(&[0i16, 1, 2, 3, 4, 5, 6, 7]));
        let beyond = values.sub_16(lanes.splat_16(1)).greater_i16(most.1);
        let unused = numbers.greater_i16(Self::splat(lanes, count.wrapping_sub(1)).1);
        let keys = values.min_i16(Self::splat(lanes, MAX_KEYED).1).shl_16(3).or(numbers);
        Self(lanes, keys.or(beyond.or(unused).shr_u16(1)))
    }

    /// Returns the least key, and leaves [`NO_KEY`] in its place.
    #[inline(always)]
    pub fn take_least(&mut self) -> i16 {
        if !L::IS_SIMD {
            let least = self.scalars().into_iter().fold(NO_KEY, i16::min);
            self.update(|_, key| if key == least { NO_KEY } else { key });
            return least;
        }
        let (least, everywhere) = self.0.least_i16(self.1);
        self.1 = self.1.or(self.1.equal_16(everywhere).shr_u16(1));
        least
    }

    /// [`TimeScale::map`] in lanes.
    #[inline(always)]
    fn mapped(&self, planes: &Planes, face: i32, scale: &TimeScale) -> L::Row {
        let (lanes, face) = (self.0, self.0.splat_32(face));
        let planes = lanes.pair(cast_ref(planes)).shr_i32(scale.coarsen.into());
        let [low, high] = lanes.split(planes.sub_32(lanes.twice(face)));
        let offset = low.narrow_to_i16(high).min_i16(Self::splat(lanes, scale.limit()).1);
        let offset = offset.max_i16(Self::splat(lanes, !scale.limit()).1);
        offset.shl_16(scale.magnify.into()).mul_high_i16(Self::splat(lanes, scale.slope).1)
    }

    #[inline(always)]
    fn scalars(&self) -> [i16; 8] {
        cast(self.0.bytes(self.1))
    }

    #[inline(always)]
    fn update(&mut self, change: impl Fn(usize, i16) -> i16) {
        let mut values = self.scalars();
        values.iter_mut().enumerate().for_each(|(lane, value)| *value = change(lane, *value));
        self.1 = self.0.row(&cast::<_, Bytes>(values));
    }
}

/// A bit for each box that does not touch the one from `min` to `max`. The rows are the three lower
/// planes, then the three upper ones.
#[inline(always)]
pub(super) fn apart<L: Lanes>(lanes: L, rows: &[Planes; 6], min: I3, max: I3) -> u8 {
    if !L::IS_SIMD {
        return (0..8).fold(0, |bits, lane| {
            let on = |axis: usize| {
                (rows[axis][lane % 8] > max[axis]) | (rows[3 + axis][lane % 8] < min[axis])
            };
            bits | u8::from(on(0) | on(1) | on(2)) << lane
        });
    }
    let mut apart = lanes.twice(lanes.splat_32(0));
    for axis in 0..3 {
        let above =
            lanes.pair(cast_ref(&rows[axis])).greater_i32(lanes.twice(lanes.splat_32(max[axis])));
        let below = lanes
            .twice(lanes.splat_32(min[axis]))
            .greater_i32(lanes.pair(cast_ref(&rows[3 + axis])));
        apart = apart.or(above).or(below);
    }
    lanes.mask_32(apart)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::simd::{self, Plain};

    fn drain(
        lanes: impl Lanes,
        rows: &[Planes],
        face: i32,
        scale: &TimeScale,
        count: i16,
    ) -> [i16; 9] {
        let (mut entry, mut exit) = (Times::splat(lanes, 0), Times::splat(lanes, 4096));
        entry.raise(&rows[0], face, scale);
        exit.lower(&rows[1], face, scale);
        let mut keys = entry.keys(exit, count);
        [(); 9].map(|()| keys.take_least())
    }

    fn coordinate() -> impl Strategy<Value = i32> + Clone {
        (any::<i32>(), 0..32).prop_map(|(value, shift)| value >> shift)
    }

    proptest! {
        #[test]
        fn lanes_test_boxes_as_scalars_do(
            rows in prop::array::uniform6(prop::array::uniform8(coordinate())),
            corner in prop::array::uniform3(coordinate()),
            (coarsen, magnify, slope, count) in (2..20u8, 0..15u8, -32767..=32767i16, 0..=8i16),
        ) {
            let Some(lanes) = simd::baseline() else { return Ok(()) };
            let (scale, face) = (TimeScale { coarsen, magnify, slope }, corner[0] >> coarsen);
            let expected = drain(Plain, &rows, face, &scale, count);
            prop_assert_eq!(drain(lanes, &rows, face, &scale, count), expected);
            let (min, max) = (corner.map(|v| !v.abs_diff(0) as i32), corner.map(i32::saturating_abs));
            prop_assert_eq!(apart(lanes, &rows, min, max), apart(Plain, &rows, min, max));
        }
    }
}
