//! The lanes on WebAssembly built with `+simd128`.

#![allow(unsafe_code)]

use core::arch::wasm32::*;

use super::lanes::{Job, Lanes, pairs_of_rows};
use super::vector::{Bytes, vector_by_instructions};

pub(super) type Best = Simd128;

pub(super) const NAME: &str = "simd128";
pub(super) const BASELINE: Option<Simd128> = Some(Simd128);

pub(super) fn best() -> Option<Simd128> {
    BASELINE
}

pub(super) fn run<J: Job>(lanes: Simd128, job: J) -> J::Output {
    job.run(lanes)
}

#[derive(Clone, Copy)]
pub(super) struct Simd128;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Simd128Row(v128);

vector_by_instructions! {
    Simd128Row: 1 rows,
    pairs(a, b) {
        and = v128_and(a, b);
        or = v128_or(a, b);
        xor = v128_xor(a, b);
        shuffle_8 = u8x16_swizzle(a, b);
        add_16 = u16x8_add(a, b);
        sub_16 = u16x8_sub(a, b);
        mul_16 = u16x8_mul(a, b);
        equal_16 = u16x8_eq(a, b);
        interleave_low_16 = u16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b);
        interleave_high_16 = u16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b);
        excess_u16 = u16x8_sub_sat(a, b);
        min_u16 = u16x8_min(a, b);
        max_u16 = u16x8_max(a, b);
        mul_high_u16 = u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(
            u32x4_extmul_low_u16x8(a, b),
            u32x4_extmul_high_u16x8(a, b),
        );
        min_i16 = i16x8_min(a, b);
        max_i16 = i16x8_max(a, b);
        greater_i16 = i16x8_gt(a, b);
        mul_high_i16 = u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(
            i32x4_extmul_low_i16x8(a, b),
            i32x4_extmul_high_i16x8(a, b),
        );
        dot_i16 = i32x4_dot_i16x8(a, b);
        add_32 = u32x4_add(a, b);
        sub_32 = u32x4_sub(a, b);
        odd_32 = u32x4_shuffle::<1, 3, 5, 7>(a, b);
        min_i32 = i32x4_min(a, b);
        max_i32 = i32x4_max(a, b);
        greater_i32 = i32x4_gt(a, b);
        mul_even_i32 = i64x2_extmul_low_i32x4(
            u32x4_shuffle::<0, 2, 0, 2>(a, a),
            u32x4_shuffle::<0, 2, 0, 2>(b, b),
        );
        narrow_to_i16 = i16x8_narrow_i32x4(a, b);
        narrow_to_u16 = u16x8_narrow_i32x4(a, b);
        sub_64 = u64x2_sub(a, b);
    }
    shifts(a, bits) {
        shl_16 = u16x8_shl(a, bits);
        shr_u16 = u16x8_shr(a, bits);
        shr_u32 = u32x4_shr(a, bits);
        shr_i32 = i32x4_shr(a, bits);
        shl_64 = u64x2_shl(a, bits);
    }
}

/// A row with the least of all lanes in each, by an operation that gives the lesser of two.
#[inline(always)]
fn least_of(row: v128, min: impl Fn(v128, v128) -> v128) -> v128 {
    let least = min(row, u16x8_shuffle::<4, 5, 6, 7, 0, 1, 2, 3>(row, row));
    let least = min(least, u16x8_shuffle::<2, 3, 0, 1, 6, 7, 4, 5>(least, least));
    min(least, u16x8_shuffle::<1, 0, 3, 2, 5, 4, 7, 6>(least, least))
}

impl Lanes for Simd128 {
    pairs_of_rows!(Simd128Row);

    #[inline(always)]
    fn row(self, bytes: &Bytes) -> Simd128Row {
        // SAFETY: the load needs no alignment and reads the 16 bytes of the row.
        Simd128Row(unsafe { v128_load(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn bytes(self, row: Simd128Row) -> Bytes {
        // SAFETY: both are 16 bytes, of which any are valid.
        unsafe { core::mem::transmute(row) }
    }

    #[inline(always)]
    fn splat_16(self, value: u16) -> Simd128Row {
        Simd128Row(u16x8_splat(value))
    }

    #[inline(always)]
    fn row_32(self, [a, b, c, d]: [i32; 4]) -> Simd128Row {
        Simd128Row(i32x4(a, b, c, d))
    }

    #[inline(always)]
    fn pick_32(self, [low, high]: Self::Pair, places: Self::Pair) -> Self::Pair {
        // A swizzle gives zero for a place past its row, so each row adds only its own bytes.
        let pick = |places: Simd128Row| {
            let first = u32x4_mul(v128_and(places.0, u32x4_splat(7)), u32x4_splat(0x0404_0404));
            let bytes = u32x4_add(first, u32x4_splat(0x0302_0100));
            let from_high = u8x16_swizzle(high.0, v128_xor(bytes, u8x16_splat(16)));
            Simd128Row(v128_or(u8x16_swizzle(low.0, bytes), from_high))
        };
        [pick(places[0]), pick(places[1])]
    }

    #[inline(always)]
    fn mask_16(self, row: Simd128Row) -> u8 {
        u16x8_bitmask(row.0)
    }

    #[inline(always)]
    fn least_u16(self, row: Simd128Row) -> (u16, usize) {
        let least = least_of(row.0, |a, b| u16x8_min(a, b));
        let lane = u16x8_bitmask(u16x8_eq(row.0, least)).trailing_zeros();
        (u16x8_extract_lane::<0>(least), lane as usize & 7)
    }

    #[inline(always)]
    fn least_i16(self, row: Simd128Row) -> (i16, Simd128Row) {
        let least = least_of(row.0, |a, b| i16x8_min(a, b));
        (i16x8_extract_lane::<0>(least), Simd128Row(least))
    }
}
