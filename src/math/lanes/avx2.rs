//! The lanes on x86-64 with AVX2, found at run time. A pair of rows fills one register.

#![allow(unsafe_code)]

#[path = "avx2_patch.rs"]
mod patch;

use core::arch::asm;
use core::arch::x86_64::*;
use core::sync::atomic::{AtomicU8, Ordering};

use super::patch::{Patch, Sight};
use super::{Job, Lanes, Packed, Ramp};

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
pub(super) fn run<J: Job>(job: J) -> Result<J::Output, J> {
    // SAFETY: the processor and the operating system support the enabled features.
    if is_available() { Ok(unsafe { run_with_avx2(job) }) } else { Err(job) }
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

struct WideRamp {
    start: __m256i,
    limit: __m256i,
    whole: __m256i,
    fraction: __m256i,
}

impl Avx2 {
    #[inline(always)]
    fn spread_one(self, ramp: &Ramp) -> WideRamp {
        // SAFETY: `self` proves AVX2.
        unsafe {
            WideRamp {
                start: _mm256_set_m128i(self.splat(ramp.start[1]), self.splat(ramp.start[0])),
                limit: _mm256_set1_epi16(ramp.limit as i16),
                whole: _mm256_set1_epi16((ramp.scale >> 16) as i16),
                fraction: _mm256_set1_epi16(ramp.scale as i16),
            }
        }
    }

    #[inline(always)]
    fn climb_one(self, ramp: &WideRamp, [first, second]: [&Packed; 2]) -> __m256i {
        // SAFETY: `self` proves AVX2, and each unaligned load reads the 16 bytes of one row.
        unsafe {
            let pair = _mm256_loadu2_m128i(second.as_ptr().cast(), first.as_ptr().cast());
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

    #[inline(always)]
    fn climb(self, ramps: &[WideRamp; 3], rows: [[&Packed; 2]; 3], most: u16) -> __m128i {
        let x = self.climb_one(&ramps[0], rows[0]);
        let y = self.climb_one(&ramps[1], rows[1]);
        let z = self.climb_one(&ramps[2], rows[2]);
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
    fn least(self, row: __m128i) -> (u16, usize) {
        // SAFETY: `self` proves AVX2.
        let least = unsafe { _mm_cvtsi128_si32(_mm_minpos_epu16(row)) };
        (least as u16, (least >> 16) as usize & 7)
    }

    #[inline(always)]
    fn without(self, row: __m128i, lane: usize) -> __m128i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let numbers = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7);
            _mm_or_si128(row, _mm_cmpeq_epi16(numbers, self.splat(lane as u16)))
        }
    }

    #[inline(always)]
    fn pierce(self, patch: &Patch, sight: &Sight) -> u8 {
        self.pierce_patch(patch, sight)
    }

    #[inline(always)]
    fn enclose(self, patch: &Patch, shift: u32, lows: [u16; 3]) -> [Packed; 6] {
        self.enclose_patch(patch, shift, lows)
    }
}
