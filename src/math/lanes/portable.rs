//! The lanes in plain Rust: the definition that the other back ends must match.

use super::patch::{self, Patch, Sight, Width};
use super::{Lanes, OUT, Ramp, Rows};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lanes for Portable {
    type Row = [u16; 8];
    type Ramps = [Ramp; 3];
    type View = Sight;

    fn splat(self, value: u16) -> [u16; 8] {
        [value; 8]
    }

    fn spread(self, ramps: &[Ramp; 3]) -> [Ramp; 3] {
        *ramps
    }

    #[inline]
    fn climb(self, ramps: &[Ramp; 3], rows: &Rows, most: u16) -> [u16; 8] {
        let mut tops = [[0u16; 8]; 2];
        for (ramp, pair) in ramps.iter().zip(rows) {
            for ((tops, row), start) in tops.iter_mut().zip(ramp.order(pair)).zip(ramp.start) {
                for (top, &value) in tops.iter_mut().zip(row.as_chunks().0) {
                    let rise = u16::from_le_bytes(value).saturating_sub(start).min(ramp.limit);
                    *top = (*top).max(((u32::from(rise) * ramp.scale) >> 16) as u16);
                }
            }
        }
        let [first, second] = tops;
        core::array::from_fn(|i| if first[i] + second[i] > most { OUT } else { first[i] })
    }

    #[inline]
    fn least(self, row: [u16; 8]) -> (u16, usize) {
        let least = (0..8).fold(u32::MAX, |least, i| least.min(u32::from(row[i]) << 3 | i as u32));
        ((least >> 3) as u16, least as usize & 7)
    }

    #[inline]
    fn without(self, row: [u16; 8], lane: usize) -> [u16; 8] {
        core::array::from_fn(|i| if i == lane { OUT } else { row[i] })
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
