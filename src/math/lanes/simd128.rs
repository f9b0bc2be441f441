//! The lanes on WebAssembly built with `+simd128`.

#![allow(unsafe_code)]

use core::arch::wasm32::*;

use super::patch::{self, Patch, Sight, Width};
use super::{Job, Lanes, Packed, Ramp, Rows};

pub(super) const NAME: &str = "simd128";

const NUMBERS: v128 = u16x8(0, 1, 2, 3, 4, 5, 6, 7);

pub(super) fn is_available() -> bool {
    true
}

#[inline]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run(Simd128)
}

#[derive(Clone, Copy)]
struct Simd128;

#[inline(always)]
fn climb_one(ramp: &Ramp, start: u16, row: &Packed) -> v128 {
    // SAFETY: the load needs no alignment and reads the 16 bytes of one row.
    let row = unsafe { v128_load(row.as_ptr().cast()) };
    let rise = u16x8_min(u16x8_sub_sat(row, u16x8_splat(start)), u16x8_splat(ramp.limit));
    let (whole, fraction) =
        (u16x8_splat((ramp.scale >> 16) as u16), u16x8_splat(ramp.scale as u16));
    let (low, high) =
        (u32x4_extmul_low_u16x8(rise, fraction), u32x4_extmul_high_u16x8(rise, fraction));
    u16x8_add(u16x8_mul(rise, whole), u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(low, high))
}

impl Lanes for Simd128 {
    type Row = v128;
    type Ramps = [Ramp; 3];
    type View = Sight;

    #[inline(always)]
    fn splat(self, value: u16) -> v128 {
        u16x8_splat(value)
    }

    #[inline(always)]
    fn spread(self, ramps: &[Ramp; 3]) -> [Ramp; 3] {
        *ramps
    }

    #[inline(always)]
    fn climb(self, ramps: &[Ramp; 3], rows: &Rows, most: u16) -> v128 {
        let (mut first, mut second) = (u16x8_splat(0), u16x8_splat(0));
        for (ramp, pair) in ramps.iter().zip(rows) {
            let pair = ramp.order(pair);
            first = u16x8_max(first, climb_one(ramp, ramp.start[0], pair[0]));
            second = u16x8_max(second, climb_one(ramp, ramp.start[1], pair[1]));
        }
        v128_or(first, u16x8_gt(u16x8_add(first, second), u16x8_splat(most)))
    }

    #[inline(always)]
    fn least(self, row: v128) -> (u16, usize) {
        let least = u16x8_min(row, u16x8_shuffle::<4, 5, 6, 7, 0, 1, 2, 3>(row, row));
        let least = u16x8_min(least, u16x8_shuffle::<2, 3, 0, 1, 6, 7, 4, 5>(least, least));
        let least = u16x8_min(least, u16x8_shuffle::<1, 0, 3, 2, 5, 4, 7, 6>(least, least));
        let lane = u16x8_bitmask(u16x8_eq(row, least)).trailing_zeros();
        (u16x8_extract_lane::<0>(least), lane as usize & 7)
    }

    #[inline(always)]
    fn without(self, row: v128, lane: usize) -> v128 {
        v128_or(row, u16x8_eq(NUMBERS, u16x8_splat(lane as u16)))
    }

    #[inline(always)]
    fn view(self, sight: &Sight, _: Width) -> Sight {
        *sight
    }

    #[inline(always)]
    fn pierce(self, patch: &Patch, sight: &Sight) -> u8 {
        patch::pierce(patch, sight)
    }
}
