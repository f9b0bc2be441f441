//! The lanes on little-endian AArch64, where NEON is part of the target.

#![allow(unsafe_code)]

use core::arch::aarch64::*;

use super::patch::{self, Patch, Sight, Width};
use super::{Job, Lanes, Packed, Ramp, Rows};

pub(super) const NAME: &str = "neon";

pub(super) fn is_available() -> bool {
    true
}

#[inline]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run(Neon)
}

#[derive(Clone, Copy)]
struct Neon;

impl Neon {
    #[inline(always)]
    fn numbers(self) -> uint16x8_t {
        // SAFETY: the target has NEON, and the load reads the eight elements of the array.
        unsafe { vld1q_u16([0, 1, 2, 3, 4, 5, 6, 7].as_ptr()) }
    }

    #[inline(always)]
    fn climb_one(self, ramp: &Ramp, start: u16, row: &Packed) -> uint16x8_t {
        // SAFETY: the target has NEON, and the load reads the 16 bytes of one row.
        unsafe {
            let row = vreinterpretq_u16_u8(vld1q_u8(row.as_ptr()));
            let rise = vminq_u16(vqsubq_u16(row, self.splat(start)), self.splat(ramp.limit));
            let low = vmull_n_u16(vget_low_u16(rise), ramp.scale as u16);
            let high = vmull_high_n_u16(rise, ramp.scale as u16);
            let fraction = vuzp2q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high));
            vmlaq_n_u16(fraction, rise, (ramp.scale >> 16) as u16)
        }
    }
}

impl Lanes for Neon {
    type Row = uint16x8_t;
    type Ramps = [Ramp; 3];
    type View = Sight;

    #[inline(always)]
    fn splat(self, value: u16) -> uint16x8_t {
        // SAFETY: the target has NEON.
        unsafe { vdupq_n_u16(value) }
    }

    #[inline(always)]
    fn spread(self, ramps: &[Ramp; 3]) -> [Ramp; 3] {
        *ramps
    }

    #[inline(always)]
    fn climb(self, ramps: &[Ramp; 3], rows: &Rows, most: u16) -> uint16x8_t {
        let (mut first, mut second) = (self.splat(0), self.splat(0));
        // SAFETY: the target has NEON.
        unsafe {
            for (ramp, pair) in ramps.iter().zip(rows) {
                let pair = ramp.order(pair);
                first = vmaxq_u16(first, self.climb_one(ramp, ramp.start[0], pair[0]));
                second = vmaxq_u16(second, self.climb_one(ramp, ramp.start[1], pair[1]));
            }
            vorrq_u16(first, vcgtq_u16(vaddq_u16(first, second), self.splat(most)))
        }
    }

    #[inline(always)]
    fn least(self, row: uint16x8_t) -> (u16, usize) {
        // SAFETY: the target has NEON.
        let least = unsafe {
            // Each value goes above its lane's number in 32 bits, so one minimum finds both.
            let low = vreinterpretq_u32_u16(vzip1q_u16(self.numbers(), row));
            let high = vreinterpretq_u32_u16(vzip2q_u16(self.numbers(), row));
            vminvq_u32(vminq_u32(low, high))
        };
        ((least >> 16) as u16, least as usize & 7)
    }

    #[inline(always)]
    fn without(self, row: uint16x8_t, lane: usize) -> uint16x8_t {
        // SAFETY: the target has NEON.
        unsafe { vorrq_u16(row, vceqq_u16(self.numbers(), self.splat(lane as u16))) }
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
