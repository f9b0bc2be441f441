//! The lanes on x86-64 with AVX2, found at run time. A pair of rows fills one register.

#![allow(unsafe_code)]

#[path = "avx2_patch.rs"]
mod patch;

use core::arch::asm;
use core::arch::x86_64::*;
use core::sync::atomic::{AtomicU8, Ordering};

use super::patch::{Patch, Sight, Width};
use super::{Job, Lanes, OUT, Packed, Ramp, Rows};
use crate::math::exact::I3;

pub(super) const NAME: &str = "avx2";

const UNKNOWN: u8 = 0;
const ABSENT: u8 = 1;
const PRESENT: u8 = 2;

static SUPPORT: AtomicU8 = AtomicU8::new(UNKNOWN);

#[inline]
pub(super) fn is_available() -> bool {
    match SUPPORT.load(Ordering::Relaxed) {
        PRESENT => true,
        UNKNOWN => detect(),
        _ => false,
    }
}

/// Asks for everything that [`run_with_avx2`] enables. `core` has no macro for this.
#[cold]
fn detect() -> bool {
    const OSXSAVE_AND_AVX: u32 = 1 << 27 | 1 << 28;
    const BMI1_AVX2_AND_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
    const LZCNT: u32 = 1 << 5;
    const XMM_AND_YMM_STATE: u64 = 0b110;
    // Neither an enclave nor Miri can execute `cpuid`.
    let is_present = !cfg!(any(target_env = "sgx", miri))
        && __cpuid(0).eax >= 7
        && __cpuid(1).ecx & OSXSAVE_AND_AVX == OSXSAVE_AND_AVX
        // SAFETY: OSXSAVE, checked above, says that `xgetbv` is enabled.
        && unsafe { _xgetbv(0) } & XMM_AND_YMM_STATE == XMM_AND_YMM_STATE
        && __cpuid_count(7, 0).ebx & BMI1_AVX2_AND_BMI2 == BMI1_AVX2_AND_BMI2
        && __cpuid(0x8000_0001).ecx & LZCNT != 0;
    SUPPORT.store(if is_present { PRESENT } else { ABSENT }, Ordering::Relaxed);
    is_present
}

#[inline]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    // SAFETY: the processor and the operating system support the enabled features.
    if is_available() { unsafe { run_with_avx2(job) } } else { super::run_portable(job) }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
fn run_with_avx2<J: Job>(job: J) -> J::Output {
    job.run(Avx2)
}

/// `_mm256_mulhi_epu16`. The compiler sees that intrinsic as a widening product, hoists the widening
/// of a constant factor out of the walk's loop, and is then left with six instructions for one.
#[inline]
#[target_feature(enable = "avx2")]
fn high_product(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: one AVX2 instruction that touches only its three registers.
    unsafe {
        asm!(
            "vpmulhuw {}, {}, {}",
            lateout(ymm_reg) product,
            in(ymm_reg) a,
            in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

/// Made only by [`run_with_avx2`], which is why its methods may use AVX2.
#[derive(Clone, Copy)]
struct Avx2;

/// Each has [`OUT`] in one lane.
const ONE_OUT: &[[u16; 8]; 8] = &{
    let (mut rows, mut lane) = ([[0; 8]; 8], 0);
    while lane < 8 {
        rows[lane][lane] = OUT;
        lane += 1;
    }
    rows
};

struct WideRamp {
    /// The permutation that puts the first row in the low half.
    order: __m256i,
    start: __m256i,
    limit: __m256i,
    whole: __m256i,
    fraction: __m256i,
}

impl Avx2 {
    #[inline(always)]
    fn triple(self, [x, y, z]: I3) -> __m128i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm_setr_epi32(x, y, z, 0) }
    }

    /// The permutation that swaps the halves if each lane of `fours` is 4, and keeps them if it is 0.
    #[inline(always)]
    fn order(self, fours: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_xor_si256(fours, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)) }
    }

    /// The ramp of one axis. Each argument has the axes in the 32-bit lanes of each half.
    #[inline(always)]
    fn aim_one<const AXIS: i32>(self, [fours, starts, limits]: [__m256i; 3]) -> WideRamp {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low_word = _mm256_set1_epi16((0x0100 + 0x0404 * AXIS) as i16);
            let limit = _mm_extract_epi32::<AXIS>(_mm256_castsi256_si128(limits)).cast_unsigned();
            let scale = _mm256_set1_epi32((u32::MAX >> 1).checked_div(limit).unwrap_or(0) as i32);
            let whole_lane = _mm256_set1_epi32(0x0302_0100 + 0x0404_0404 * AXIS);
            WideRamp {
                order: self.order(_mm256_shuffle_epi8(fours, whole_lane)),
                start: _mm256_shuffle_epi8(starts, low_word),
                limit: _mm256_shuffle_epi8(limits, low_word),
                whole: _mm256_shuffle_epi8(scale, _mm256_set1_epi16(0x0302)),
                fraction: _mm256_shuffle_epi8(scale, _mm256_set1_epi16(0x0100)),
            }
        }
    }

    #[inline(always)]
    fn spread_one(self, ramp: &Ramp) -> WideRamp {
        // SAFETY: `self` proves AVX2.
        unsafe {
            WideRamp {
                order: self.order(_mm256_set1_epi32(4 * i32::from(ramp.is_swapped))),
                start: _mm256_set_m128i(self.splat(ramp.start[1]), self.splat(ramp.start[0])),
                limit: _mm256_set1_epi16(ramp.limit as i16),
                whole: _mm256_set1_epi16((ramp.scale >> 16) as i16),
                fraction: _mm256_set1_epi16(ramp.scale as i16),
            }
        }
    }

    #[inline(always)]
    fn climb_one(self, ramp: &WideRamp, pair: &[Packed; 2]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the unaligned load reads the 32 bytes of the pair.
        unsafe {
            let pair = _mm256_loadu_si256(pair.as_ptr().cast());
            let pair = _mm256_permutevar8x32_epi32(pair, ramp.order);
            let rise = _mm256_min_epu16(_mm256_subs_epu16(pair, ramp.start), ramp.limit);
            _mm256_add_epi16(
                _mm256_mullo_epi16(rise, ramp.whole),
                high_product(rise, ramp.fraction),
            )
        }
    }
}

impl Lanes for Avx2 {
    type Row = __m128i;
    type Ramps = [WideRamp; 3];
    type View = patch::View;

    #[inline(always)]
    fn splat(self, value: u16) -> __m128i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm_set1_epi16(value as i16) }
    }

    #[inline(always)]
    fn prefetch(self, byte: &u8) {
        // SAFETY: `self` proves AVX2, and the address is that of a live byte.
        unsafe { _mm_prefetch(core::ptr::from_ref(byte).cast(), _MM_HINT_T0) }
    }

    #[inline(always)]
    fn spread(self, [x, y, z]: &[Ramp; 3]) -> [WideRamp; 3] {
        [self.spread_one(x), self.spread_one(y), self.spread_one(z)]
    }

    /// Bits: every difference is of a greater and a lesser `i32`, so it fits an unsigned lane.
    #[inline(always)]
    fn aim(self, [from, to]: [I3; 2], [min, max]: [I3; 2], shift: u32) -> Option<[WideRamp; 3]> {
        let (from, to) = (self.triple(from), self.triple(to));
        let (min, max) = (self.triple(min), self.triple(max));
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (low, high) = (_mm_min_epi32(from, to), _mm_max_epi32(from, to));
            let shift = _mm_cvtsi32_si128(shift.cast_signed());
            let above = _mm_srl_epi32(_mm_sub_epi32(_mm_max_epi32(max, low), low), shift);
            let below = _mm_srl_epi32(_mm_sub_epi32(_mm_max_epi32(high, min), min), shift);
            let motion = _mm_sub_epi32(high, low);
            let longer = _mm_add_epi32(motion, _mm_srli_epi32(motion, 13));
            let limits = _mm_add_epi32(_mm_srl_epi32(longer, shift), _mm_set1_epi32(1));
            let all = _mm_or_si128(_mm_or_si128(above, below), limits);
            if _mm_testz_si128(all, _mm_set1_epi32(!0xffff)) == 0 {
                return None;
            }
            let is_back = _mm256_broadcastsi128_si256(_mm_cmpgt_epi32(from, to));
            let (forth, back) = (_mm256_set_m128i(below, above), _mm256_set_m128i(above, below));
            let parts = [
                _mm256_and_si256(is_back, _mm256_set1_epi32(4)),
                _mm256_xor_si256(_mm256_blendv_epi8(forth, back, is_back), _mm256_set1_epi32(-1)),
                _mm256_broadcastsi128_si256(limits),
            ];
            Some([self.aim_one::<0>(parts), self.aim_one::<1>(parts), self.aim_one::<2>(parts)])
        }
    }

    #[inline(always)]
    fn climb(self, ramps: &[WideRamp; 3], rows: &Rows, most: u16) -> __m128i {
        let x = self.climb_one(&ramps[0], &rows[0]);
        let y = self.climb_one(&ramps[1], &rows[1]);
        let z = self.climb_one(&ramps[2], &rows[2]);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let tops = _mm256_max_epu16(_mm256_max_epu16(x, y), z);
            let (first, second) = (_mm256_castsi256_si128(tops), _mm256_extracti128_si256(tops, 1));
            // The comparison is signed, so both sides are moved by 2^15.
            let room = self.splat(most ^ 0x8000);
            let sum = _mm_add_epi16(_mm_xor_si128(first, self.splat(0x8000)), second);
            _mm_or_si128(first, _mm_cmpgt_epi16(sum, room))
        }
    }

    #[inline(always)]
    fn within(self, rows: &Rows, bounds: &[u16; 6]) -> u8 {
        // SAFETY: `self` proves AVX2, and each unaligned load reads the 32 bytes of one pair of rows.
        unsafe {
            let mut excess = _mm256_setzero_si256();
            for (pair, &[low, high]) in rows.iter().zip(bounds.as_chunks().0) {
                let bounds = _mm256_set_m128i(self.splat(high), self.splat(low));
                excess = _mm256_or_si256(
                    excess,
                    _mm256_subs_epu16(_mm256_loadu_si256(pair.as_ptr().cast()), bounds),
                );
            }
            let excess =
                _mm_or_si128(_mm256_castsi256_si128(excess), _mm256_extracti128_si256(excess, 1));
            let is_within = _mm_cmpeq_epi16(excess, _mm_setzero_si128());
            _mm_movemask_epi8(_mm_packs_epi16(is_within, is_within)) as u8
        }
    }

    #[inline(always)]
    fn least(self, row: __m128i) -> (u16, usize) {
        // SAFETY: `self` proves AVX2.
        let least = unsafe { _mm_cvtsi128_si32(_mm_minpos_epu16(row)) };
        (least as u16, (least >> 16) as usize & 7)
    }

    #[inline(always)]
    fn without(self, row: __m128i, lane: usize) -> __m128i {
        let out = &ONE_OUT[lane % 8];
        // SAFETY: `self` proves AVX2, and the unaligned load reads the 16 bytes of one row.
        unsafe { _mm_or_si128(row, _mm_loadu_si128(out.as_ptr().cast())) }
    }

    #[inline(always)]
    fn view(self, sight: &Sight, width: Width) -> patch::View {
        self.view_patches(sight, width)
    }

    #[inline(always)]
    fn pierce(self, patch: &Patch, view: &patch::View) -> u8 {
        self.pierce_patch(patch, view)
    }

    #[inline(always)]
    fn enclose(self, patch: &Patch, shift: u32, lows: [u16; 3]) -> Rows {
        self.enclose_patch(patch, shift, lows)
    }
}
