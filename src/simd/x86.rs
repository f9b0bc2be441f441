//! The lanes on x86-64: SSE2, which every such processor has, and AVX2, which is found at run time.

#![allow(unsafe_code)]

use core::arch::asm;
use core::arch::x86_64::*;
use core::sync::atomic::{AtomicU8, Ordering};

use bytemuck::cast;

use super::lanes::{Job, Lanes, pairs_of_rows};
use super::vector::{Bytes, vector_by_instructions};

pub(super) type Best = Avx2;

pub(super) const NAME: &str = "avx2";
pub(super) const BASELINE: Option<Sse2> = Some(Sse2);

const UNKNOWN: u8 = 0;
const ABSENT: u8 = 1;
const PRESENT: u8 = 2;

static SUPPORT: AtomicU8 = AtomicU8::new(UNKNOWN);

pub(super) fn best() -> Option<Avx2> {
    let support = SUPPORT.load(Ordering::Relaxed);
    (support == PRESENT || (support == UNKNOWN && detect())).then_some(Avx2(()))
}

/// Asks for everything that [`run_with_avx2`] enables. `core` has no macro for this.
#[cold]
#[allow(unused_unsafe, reason = "`__cpuid` is unsafe before Rust 1.94")]
fn detect() -> bool {
    const OSXSAVE_AND_AVX: u32 = 1 << 27 | 1 << 28;
    const BMI1_AVX2_AND_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
    const LZCNT: u32 = 1 << 5;
    const XMM_AND_YMM_STATE: u64 = 0b110;
    // SAFETY: only an enclave and Miri cannot execute `cpuid`, and OSXSAVE says that `xgetbv` is enabled.
    let is_present = !cfg!(any(target_env = "sgx", miri))
        && unsafe {
            __cpuid(0).eax >= 7
                && __cpuid(1).ecx & OSXSAVE_AND_AVX == OSXSAVE_AND_AVX
                && _xgetbv(0) & XMM_AND_YMM_STATE == XMM_AND_YMM_STATE
                && __cpuid_count(7, 0).ebx & BMI1_AVX2_AND_BMI2 == BMI1_AVX2_AND_BMI2
                && __cpuid(0x8000_0001).ecx & LZCNT != 0
        };
    SUPPORT.store(if is_present { PRESENT } else { ABSENT }, Ordering::Relaxed);
    is_present
}

pub(super) fn run<J: Job>(lanes: Avx2, job: J) -> J::Output {
    // SAFETY: `lanes` proves that the processor and the operating system have these features.
    unsafe { run_with_avx2(lanes, job) }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
fn run_with_avx2<J: Job>(lanes: Avx2, job: J) -> J::Output {
    job.run(lanes)
}

#[derive(Clone, Copy)]
pub(super) struct Sse2;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Sse2Row(__m128i);

/// Made only by [`best`], which is why its methods and registers may use AVX2.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Avx2Row(__m128i);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Avx2Pair(__m256i);

/// A 128-bit register with the operations of SSE2, and those that are listed.
macro_rules! row_with_sse2 {
    ($register:ident, ($a:ident, $b:ident) { $($more:tt)* }) => {
        vector_by_instructions! {
            $register: 1 rows,
            pairs($a, $b) {
                and = _mm_and_si128($a, $b);
                or = _mm_or_si128($a, $b);
                xor = _mm_xor_si128($a, $b);
                add_16 = _mm_add_epi16($a, $b);
                sub_16 = _mm_sub_epi16($a, $b);
                mul_16 = _mm_mullo_epi16($a, $b);
                equal_16 = _mm_cmpeq_epi16($a, $b);
                interleave_low_16 = _mm_unpacklo_epi16($a, $b);
                interleave_high_16 = _mm_unpackhi_epi16($a, $b);
                excess_u16 = _mm_subs_epu16($a, $b);
                mul_high_u16 = _mm_mulhi_epu16($a, $b);
                min_i16 = _mm_min_epi16($a, $b);
                max_i16 = _mm_max_epi16($a, $b);
                greater_i16 = _mm_cmpgt_epi16($a, $b);
                mul_high_i16 = _mm_mulhi_epi16($a, $b);
                dot_i16 = _mm_madd_epi16($a, $b);
                add_32 = _mm_add_epi32($a, $b);
                sub_32 = _mm_sub_epi32($a, $b);
                odd_32 = _mm_shuffle_ps($a, $b, 0xdd);
                greater_i32 = _mm_cmpgt_epi32($a, $b);
                narrow_to_i16 = _mm_packs_epi32($a, $b);
                sub_64 = _mm_sub_epi64($a, $b);
                $($more)*
            }
            shifts(a, bits) {
                shl_16 = _mm_sll_epi16(a, _mm_cvtsi32_si128(bits.cast_signed()));
                shr_u16 = _mm_srl_epi16(a, _mm_cvtsi32_si128(bits.cast_signed()));
                shr_u32 = _mm_srl_epi32(a, _mm_cvtsi32_si128(bits.cast_signed()));
                shr_i32 = _mm_sra_epi32(a, _mm_cvtsi32_si128(bits.cast_signed()));
                shl_64 = _mm_sll_epi64(a, _mm_cvtsi32_si128(bits.cast_signed()));
            }
        }
    };
}

row_with_sse2!(Sse2Row, (a, b) {});
row_with_sse2!(Avx2Row, (a, b) {
    shuffle_8 = _mm_shuffle_epi8(a, b);
    min_u16 = _mm_min_epu16(a, b);
    max_u16 = _mm_max_epu16(a, b);
    min_i32 = _mm_min_epi32(a, b);
    max_i32 = _mm_max_epi32(a, b);
    mul_even_i32 = _mm_mul_epi32(a, b);
    narrow_to_u16 = _mm_packus_epi32(a, b);
});

vector_by_instructions! {
    Avx2Pair: 2 rows,
    pairs(a, b) {
        and = _mm256_and_si256(a, b);
        or = _mm256_or_si256(a, b);
        xor = _mm256_xor_si256(a, b);
        shuffle_8 = _mm256_shuffle_epi8(a, b);
        add_16 = _mm256_add_epi16(a, b);
        sub_16 = _mm256_sub_epi16(a, b);
        mul_16 = _mm256_mullo_epi16(a, b);
        equal_16 = _mm256_cmpeq_epi16(a, b);
        interleave_low_16 = _mm256_unpacklo_epi16(a, b);
        interleave_high_16 = _mm256_unpackhi_epi16(a, b);
        excess_u16 = _mm256_subs_epu16(a, b);
        min_u16 = _mm256_min_epu16(a, b);
        max_u16 = _mm256_max_epu16(a, b);
        mul_high_u16 = high_product(a, b);
        min_i16 = _mm256_min_epi16(a, b);
        max_i16 = _mm256_max_epi16(a, b);
        greater_i16 = _mm256_cmpgt_epi16(a, b);
        mul_high_i16 = _mm256_mulhi_epi16(a, b);
        dot_i16 = _mm256_madd_epi16(a, b);
        add_32 = _mm256_add_epi32(a, b);
        sub_32 = _mm256_sub_epi32(a, b);
        odd_32 = _mm256_shuffle_ps(a, b, 0xdd);
        min_i32 = _mm256_min_epi32(a, b);
        max_i32 = _mm256_max_epi32(a, b);
        greater_i32 = _mm256_cmpgt_epi32(a, b);
        mul_even_i32 = long_product(a, b);
        narrow_to_i16 = _mm256_packs_epi32(a, b);
        narrow_to_u16 = _mm256_packus_epi32(a, b);
        sub_64 = _mm256_sub_epi64(a, b);
    }
    shifts(a, bits) {
        shl_16 = _mm256_sll_epi16(a, _mm_cvtsi32_si128(bits.cast_signed()));
        shr_u16 = _mm256_srl_epi16(a, _mm_cvtsi32_si128(bits.cast_signed()));
        shr_u32 = _mm256_srl_epi32(a, _mm_cvtsi32_si128(bits.cast_signed()));
        shr_i32 = _mm256_sra_epi32(a, _mm_cvtsi32_si128(bits.cast_signed()));
        shl_64 = _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits.cast_signed()));
    }
}

/// A product as one instruction. The compiler sees its intrinsic as a widening and a product, hoists
/// the widening of a constant factor out of a loop, and is then left with six instructions for one.
macro_rules! product {
    ($name:ident, $instruction:literal) => {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn $name(a: __m256i, b: __m256i) -> __m256i {
            let product;
            // SAFETY: one AVX2 instruction that touches only its three registers.
            unsafe {
                asm!(
                    concat!($instruction, " {}, {}, {}"),
                    lateout(ymm_reg) product,
                    in(ymm_reg) a,
                    in(ymm_reg) b,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            product
        }
    };
}

product!(high_product, "vpmulhuw");
product!(long_product, "vpmuldq");

/// The items of [`Lanes`] that need only SSE2, for rows of type `$row`.
macro_rules! lanes_with_sse2 {
    ($row:ident) => {
        #[inline(always)]
        fn row(self, bytes: &Bytes) -> $row {
            $row(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
        }

        #[inline(always)]
        fn bytes(self, row: $row) -> Bytes {
            cast(row.0)
        }

        #[inline(always)]
        fn splat_16(self, value: u16) -> $row {
            $row(unsafe { _mm_set1_epi16(value.cast_signed()) })
        }

        #[inline(always)]
        fn row_32(self, [a, b, c, d]: [i32; 4]) -> $row {
            $row(unsafe { _mm_setr_epi32(a, b, c, d) })
        }

        #[inline(always)]
        fn mask_16(self, row: $row) -> u8 {
            unsafe { _mm_movemask_epi8(_mm_packs_epi16(row.0, row.0)) as u8 }
        }

        #[inline(always)]
        fn least_i16(self, row: $row) -> (i16, $row) {
            unsafe {
                let least = _mm_min_epi16(row.0, _mm_shuffle_epi32(row.0, 0b01_00_11_10));
                let least = _mm_min_epi16(least, _mm_shuffle_epi32(least, 0b10_11_00_01));
                let swapped = _mm_or_si128(_mm_slli_epi32(least, 16), _mm_srli_epi32(least, 16));
                let least = _mm_min_epi16(least, swapped);
                (_mm_cvtsi128_si32(least) as i16, $row(least))
            }
        }

        #[inline(always)]
        fn prefetch<T>(self, value: &T) {
            unsafe { _mm_prefetch(core::ptr::from_ref(value).cast(), _MM_HINT_T0) }
        }
    };
}

// SAFETY, for each block: the target has SSE2, and a load reads the bytes of the reference that it is given.
impl Lanes for Sse2 {
    pairs_of_rows!(Sse2Row);
    lanes_with_sse2!(Sse2Row);
}

// SAFETY, for each block: `self` proves AVX2, and a load reads the bytes of the reference that it is given.
impl Lanes for Avx2 {
    type Row = Avx2Row;
    type Pair = Avx2Pair;
    /// The places of the 32-bit lanes.
    type Order = Avx2Pair;

    lanes_with_sse2!(Avx2Row);

    #[inline(always)]
    fn join(self, low: Avx2Row, high: Avx2Row) -> Avx2Pair {
        Avx2Pair(unsafe { _mm256_set_m128i(high.0, low.0) })
    }

    #[inline(always)]
    fn split(self, Avx2Pair(pair): Avx2Pair) -> [Avx2Row; 2] {
        unsafe {
            [Avx2Row(_mm256_castsi256_si128(pair)), Avx2Row(_mm256_extracti128_si256(pair, 1))]
        }
    }

    #[inline(always)]
    fn order(self, is_swapped: bool) -> Avx2Pair {
        const ORDERS: &[[i32; 8]; 2] = &[[0, 1, 2, 3, 4, 5, 6, 7], [4, 5, 6, 7, 0, 1, 2, 3]];
        Avx2Pair(unsafe { _mm256_loadu_si256(ORDERS[usize::from(is_swapped)].as_ptr().cast()) })
    }

    #[inline(always)]
    fn pair_in_order(self, rows: &[Bytes; 2], order: Avx2Pair) -> Avx2Pair {
        self.pick_32(self.pair(rows), order)
    }

    #[inline(always)]
    fn pair(self, rows: &[Bytes; 2]) -> Avx2Pair {
        Avx2Pair(unsafe { _mm256_loadu_si256(rows.as_ptr().cast()) })
    }

    #[inline(always)]
    fn pair_bytes(self, pair: Avx2Pair) -> [Bytes; 2] {
        cast(pair.0)
    }

    #[inline(always)]
    fn pick_32(self, values: Avx2Pair, places: Avx2Pair) -> Avx2Pair {
        Avx2Pair(unsafe { _mm256_permutevar8x32_epi32(values.0, places.0) })
    }

    #[inline(always)]
    fn mask_32(self, pair: Avx2Pair) -> u8 {
        unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(pair.0)) as u8 }
    }

    #[inline(always)]
    fn least_u16(self, row: Avx2Row) -> (u16, usize) {
        let least = unsafe { _mm_cvtsi128_si32(_mm_minpos_epu16(row.0)) };
        (least as u16, (least >> 16) as usize & 7)
    }
}
