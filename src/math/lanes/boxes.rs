//! Eight boxes with 32-bit corners at once: the arithmetic of a node of the dynamic tree.
//!
//! SSE2 is enough for it and every x86-64 has that, so there is no choice at run time.

#[cfg(not(all(not(feature = "portable"), target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use portable::{Row, apart, prefetch};
#[cfg(all(not(feature = "portable"), target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use sse2::{Row, apart, prefetch};

/// One coordinate of eight corners.
pub(crate) type Planes = [i32; 8];

/// The key of a lane that is out of the running.
pub(crate) const NO_KEY: i16 = i16::MAX;
/// The greatest value that a key holds beside its lane.
pub(crate) const MAX_KEYED: i16 = (NO_KEY >> 3) - 1;

/// A clamped linear map from a plane's distance to 16 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// Low bits to drop from the plane: 2 to 31.
    pub coarsen: u8,
    /// Bits to add after the clamp: 0 to 15.
    pub magnify: u8,
    pub slope: i16,
}

impl Scale {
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

/// The definition that SSE2 must match.
#[cfg(any(test, feature = "portable", not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod portable {
    use super::{MAX_KEYED, NO_KEY, Planes, Scale};

    #[derive(Clone, Copy)]
    pub(crate) struct Row([i16; 8]);

    impl Row {
        pub const fn splat(value: i16) -> Self {
            Self([value; 8])
        }

        /// Raises each lane to its mapped plane.
        #[inline]
        pub fn raise(&mut self, planes: &Planes, face: i32, scale: &Scale) {
            for (lane, &plane) in self.0.iter_mut().zip(planes) {
                *lane = scale.map(plane, face).max(*lane);
            }
        }

        /// Lowers each lane to its mapped plane.
        #[inline]
        pub fn lower(&mut self, planes: &Planes, face: i32, scale: &Scale) {
            for (lane, &plane) in self.0.iter_mut().zip(planes) {
                *lane = scale.map(plane, face).min(*lane);
            }
        }

        /// Eight times the value, which is not negative, plus the lane. It is [`NO_KEY`] from lane
        /// `count` on, and where the value passes `most` by more than one.
        #[inline]
        pub fn keys(mut self, most: Self, count: i16) -> Self {
            for ((value, most), lane) in self.0.iter_mut().zip(most.0).zip(0..) {
                let is_in = (value.wrapping_sub(1) <= most) & (lane < count);
                *value = if is_in { MAX_KEYED.min(*value) << 3 | lane } else { NO_KEY };
            }
            self
        }

        /// Returns the least key, and leaves [`NO_KEY`] in its place.
        #[inline]
        pub fn take_least(&mut self) -> i16 {
            let least = self.0.iter().fold(NO_KEY, |a, &b| a.min(b));
            self.0[least as usize % 8] = NO_KEY;
            least
        }
    }

    /// Asks for memory that will be read soon. It is only a hint.
    #[inline(always)]
    pub(crate) fn prefetch<T>(_: &T) {}

    /// A bit for each box that does not touch the one from `min` to `max`. The rows are the three
    /// lower planes, then the three upper ones.
    #[inline]
    pub(crate) fn apart(rows: &[Planes; 6], min: [i32; 3], max: [i32; 3]) -> u8 {
        (0..8).fold(0, |bits, lane| {
            let on =
                |axis: usize| (rows[axis][lane] > max[axis]) | (rows[3 + axis][lane] < min[axis]);
            bits | u8::from(on(0) | on(1) | on(2)) << lane
        })
    }
}

#[cfg(all(not(feature = "portable"), target_arch = "x86_64", target_feature = "sse2"))]
#[allow(unsafe_code)]
mod sse2 {
    // SAFETY, for every block here: the intrinsics read and write no memory, and need only SSE2, without
    // which this module is not compiled.

    use core::arch::x86_64::*;

    use super::{MAX_KEYED, NO_KEY, Planes, Scale};

    #[derive(Clone, Copy)]
    pub(crate) struct Row(__m128i);

    #[inline(always)]
    fn halves(planes: &Planes) -> [__m128i; 2] {
        bytemuck::cast(*planes)
    }

    #[inline(always)]
    fn map(planes: &Planes, face: i32, scale: &Scale) -> __m128i {
        let [low, high] = halves(planes);
        unsafe {
            let (coarsen, face) = (_mm_cvtsi32_si128(scale.coarsen.into()), _mm_set1_epi32(face));
            let low = _mm_sub_epi32(_mm_sra_epi32(low, coarsen), face);
            let high = _mm_sub_epi32(_mm_sra_epi32(high, coarsen), face);
            let offset = _mm_min_epi16(_mm_packs_epi32(low, high), _mm_set1_epi16(scale.limit()));
            let offset = _mm_max_epi16(offset, _mm_set1_epi16(!scale.limit()));
            let offset = _mm_sll_epi16(offset, _mm_cvtsi32_si128(scale.magnify.into()));
            _mm_mulhi_epi16(offset, _mm_set1_epi16(scale.slope))
        }
    }

    impl Row {
        #[inline(always)]
        pub fn splat(value: i16) -> Self {
            Self(unsafe { _mm_set1_epi16(value) })
        }

        #[inline(always)]
        pub fn raise(&mut self, planes: &Planes, face: i32, scale: &Scale) {
            self.0 = unsafe { _mm_max_epi16(self.0, map(planes, face, scale)) };
        }

        #[inline(always)]
        pub fn lower(&mut self, planes: &Planes, face: i32, scale: &Scale) {
            self.0 = unsafe { _mm_min_epi16(self.0, map(planes, face, scale)) };
        }

        #[inline(always)]
        pub fn keys(self, most: Self, count: i16) -> Self {
            unsafe {
                let lanes = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7);
                let beyond = _mm_cmpgt_epi16(_mm_sub_epi16(self.0, _mm_set1_epi16(1)), most.0);
                let unused = _mm_cmpgt_epi16(lanes, _mm_set1_epi16(count.wrapping_sub(1)));
                let values = _mm_slli_epi16(_mm_min_epi16(self.0, _mm_set1_epi16(MAX_KEYED)), 3);
                let out = _mm_srli_epi16(_mm_or_si128(beyond, unused), 1);
                Self(_mm_or_si128(_mm_or_si128(values, lanes), out))
            }
        }

        #[inline(always)]
        pub fn take_least(&mut self) -> i16 {
            unsafe {
                let least = _mm_min_epi16(self.0, _mm_shuffle_epi32(self.0, 0b01_00_11_10));
                let least = _mm_min_epi16(least, _mm_shuffle_epi32(least, 0b10_11_00_01));
                let swapped = _mm_or_si128(_mm_slli_epi32(least, 16), _mm_srli_epi32(least, 16));
                let least = _mm_min_epi16(least, swapped);
                let taken = _mm_and_si128(_mm_cmpeq_epi16(self.0, least), _mm_set1_epi16(NO_KEY));
                self.0 = _mm_or_si128(self.0, taken);
                _mm_cvtsi128_si32(least) as i16
            }
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch<T>(value: &T) {
        let start = core::ptr::from_ref(value).cast::<i8>();
        for offset in (0..size_of::<T>()).step_by(64).chain([size_of::<T>().saturating_sub(1)]) {
            unsafe { _mm_prefetch(start.wrapping_add(offset), _MM_HINT_T0) }
        }
    }

    #[inline(always)]
    pub(crate) fn apart(rows: &[Planes; 6], min: [i32; 3], max: [i32; 3]) -> u8 {
        unsafe {
            let mut apart = [_mm_setzero_si128(); 2];
            for axis in 0..3 {
                let (lower, upper) = (halves(&rows[axis]), halves(&rows[3 + axis]));
                for half in 0..2 {
                    let above = _mm_cmpgt_epi32(lower[half], _mm_set1_epi32(max[axis]));
                    let below = _mm_cmpgt_epi32(_mm_set1_epi32(min[axis]), upper[half]);
                    apart[half] = _mm_or_si128(apart[half], _mm_or_si128(above, below));
                }
            }
            let apart = _mm_packs_epi32(apart[0], apart[1]);
            _mm_movemask_epi8(_mm_packs_epi16(apart, apart)) as u8
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    macro_rules! drain {
        ($row:ty, $rows:expr, $face:expr, $scale:expr, $count:expr) => {{
            let (mut entry, mut exit) = (<$row>::splat(0), <$row>::splat(4096));
            entry.raise(&$rows[0], $face, &$scale);
            exit.lower(&$rows[1], $face, &$scale);
            let mut keys = entry.keys(exit, $count);
            [(); 9].map(|()| keys.take_least())
        }};
    }

    fn coordinate() -> impl Strategy<Value = i32> + Clone {
        (any::<i32>(), 0..32).prop_map(|(value, shift)| value >> shift)
    }

    proptest! {
        #[test]
        fn native_box_lanes_equal_portable_ones(
            rows in prop::array::uniform6(prop::array::uniform8(coordinate())),
            corner in prop::array::uniform3(coordinate()),
            (coarsen, magnify, slope, count) in (2..20u8, 0..15u8, -32767..=32767i16, 0..=8i16),
        ) {
            let (scale, face) = (Scale { coarsen, magnify, slope }, corner[0] >> coarsen);
            let expected = drain!(portable::Row, rows, face, scale, count);
            prop_assert_eq!(drain!(Row, rows, face, scale, count), expected);
            let (min, max) = (corner.map(|v| !v.abs_diff(0) as i32), corner.map(i32::saturating_abs));
            prop_assert_eq!(apart(&rows, min, max), portable::apart(&rows, min, max));
        }
    }
}
