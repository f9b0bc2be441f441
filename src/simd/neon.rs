//! The lanes on little-endian AArch64, where NEON is part of the target.

#![allow(unsafe_code)]

use core::arch::aarch64::*;

use super::lanes::{Job, Lanes, pairs_of_rows};
use super::vector::{Bytes, vector_by_instructions};

pub(super) type Best = Neon;

pub(super) const NAME: &str = "neon";
pub(super) const BASELINE: Option<Neon> = Some(Neon);

pub(super) fn best() -> Option<Neon> {
    BASELINE
}

pub(super) fn run<J: Job>(lanes: Neon, job: J) -> J::Output {
    job.run(lanes)
}

#[derive(Clone, Copy)]
pub(super) struct Neon;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct NeonRow(uint16x8_t);

vector_by_instructions! {
    NeonRow: 1 rows,
    pairs(a, b) {
        and = vandq_u8(a, b);
        or = vorrq_u8(a, b);
        xor = veorq_u8(a, b);
        shuffle_8 = vqtbl1q_u8(a, b);
        add_16 = vaddq_u16(a, b);
        sub_16 = vsubq_u16(a, b);
        mul_16 = vmulq_u16(a, b);
        equal_16 = vceqq_u16(a, b);
        interleave_low_16 = vzip1q_u16(a, b);
        interleave_high_16 = vzip2q_u16(a, b);
        excess_u16 = vqsubq_u16(a, b);
        min_u16 = vminq_u16(a, b);
        max_u16 = vmaxq_u16(a, b);
        mul_high_u16 = vuzp2q_u16(
            vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
            vreinterpretq_u16_u32(vmull_high_u16(a, b)),
        );
        min_i16 = vminq_s16(a, b);
        max_i16 = vmaxq_s16(a, b);
        greater_i16 = vcgtq_s16(a, b);
        mul_high_i16 = vuzp2q_s16(
            vreinterpretq_s16_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b))),
            vreinterpretq_s16_s32(vmull_high_s16(a, b)),
        );
        dot_i16 = vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
        add_32 = vaddq_u32(a, b);
        sub_32 = vsubq_u32(a, b);
        odd_32 = vuzp2q_u32(a, b);
        min_i32 = vminq_s32(a, b);
        max_i32 = vmaxq_s32(a, b);
        greater_i32 = vcgtq_s32(a, b);
        mul_even_i32 = vmull_s32(vmovn_s64(a), vmovn_s64(b));
        narrow_to_i16 = vqmovn_high_s32(vqmovn_s32(a), b);
        narrow_to_u16 = vqmovun_high_s32(vqmovun_s32(a), b);
        sub_64 = vsubq_u64(a, b);
    }
    shifts(a, bits) {
        shl_16 = vshlq_u16(a, vdupq_n_s16(bits as i16));
        shr_u16 = vshlq_u16(a, vdupq_n_s16(-(bits as i16)));
        shr_u32 = vshlq_u32(a, vdupq_n_s32(-bits.cast_signed()));
        shr_i32 = vshlq_s32(a, vdupq_n_s32(-bits.cast_signed()));
        shl_64 = vshlq_u64(a, vdupq_n_s64(bits.into()));
    }
}

// SAFETY, for each block: the target has NEON, and a load reads the whole of the array that it is given.
impl Lanes for Neon {
    pairs_of_rows!(NeonRow);

    #[inline(always)]
    fn row(self, bytes: &Bytes) -> NeonRow {
        NeonRow(unsafe { vreinterpretq_u16_u8(vld1q_u8(bytes.as_ptr())) })
    }

    #[inline(always)]
    fn bytes(self, row: NeonRow) -> Bytes {
        // SAFETY: both are 16 bytes, of which any are valid.
        unsafe { core::mem::transmute(row) }
    }

    #[inline(always)]
    fn splat_16(self, value: u16) -> NeonRow {
        NeonRow(unsafe { vdupq_n_u16(value) })
    }

    #[inline(always)]
    fn row_32(self, values: [i32; 4]) -> NeonRow {
        NeonRow(unsafe { vreinterpretq_u16_s32(vld1q_s32(values.as_ptr())) })
    }

    #[inline(always)]
    fn pick_32(self, [low, high]: Self::Pair, places: Self::Pair) -> Self::Pair {
        let pick = |places: NeonRow| unsafe {
            let table = uint8x16x2_t(vreinterpretq_u8_u16(low.0), vreinterpretq_u8_u16(high.0));
            let places = vandq_u32(vreinterpretq_u32_u16(places.0), vdupq_n_u32(7));
            let bytes = vmlaq_n_u32(vdupq_n_u32(0x0302_0100), places, 0x0404_0404);
            NeonRow(vreinterpretq_u16_u8(vqtbl2q_u8(table, vreinterpretq_u8_u32(bytes))))
        };
        [pick(places[0]), pick(places[1])]
    }

    #[inline(always)]
    fn mask_16(self, row: NeonRow) -> u8 {
        unsafe {
            vaddvq_u16(vandq_u16(row.0, vld1q_u16([1, 2, 4, 8, 16, 32, 64, 128].as_ptr()))) as u8
        }
    }

    #[inline(always)]
    fn least_u16(self, row: NeonRow) -> (u16, usize) {
        // Each value goes above its lane's number in 32 bits, so one minimum finds both.
        let least = unsafe {
            let numbers = vld1q_u16([0, 1, 2, 3, 4, 5, 6, 7].as_ptr());
            let low = vreinterpretq_u32_u16(vzip1q_u16(numbers, row.0));
            let high = vreinterpretq_u32_u16(vzip2q_u16(numbers, row.0));
            vminvq_u32(vminq_u32(low, high))
        };
        ((least >> 16) as u16, least as usize & 7)
    }

    #[inline(always)]
    fn least_i16(self, row: NeonRow) -> (i16, NeonRow) {
        let least = unsafe { vminvq_s16(vreinterpretq_s16_u16(row.0)) };
        (least, self.splat_16(least.cast_unsigned()))
    }
}
