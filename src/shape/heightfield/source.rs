//! What a grid of heights is read from: a heightfield's bytes, or a terrain's words.

use crate::cooked;
use crate::shape::store::Store;

/// Where the header's fields start, and where the samples do.
pub(super) const FIELDS: usize = cooked::HEADER;
pub(super) const SAMPLES: usize = FIELDS + 44;

pub(crate) trait GridSource: Copy {
    /// Each list starts at a multiple of this.
    const ALIGN: usize;

    fn fields(&self) -> [u8; SAMPLES - FIELDS];
    fn u8_at(&self, at: usize) -> u8;
    fn u16_at(&self, at: usize) -> u16;
    fn u32_at(&self, at: usize) -> u32;
}

impl GridSource for &[u8] {
    const ALIGN: usize = 1;

    #[inline(always)]
    fn fields(&self) -> [u8; SAMPLES - FIELDS] {
        cooked::read(self, FIELDS)
    }

    #[inline(always)]
    fn u8_at(&self, at: usize) -> u8 {
        cooked::u8_at(self, at)
    }

    #[inline(always)]
    fn u16_at(&self, at: usize) -> u16 {
        cooked::u16_at(self, at)
    }

    #[inline(always)]
    fn u32_at(&self, at: usize) -> u32 {
        cooked::u32_at(self, at)
    }
}

impl GridSource for Store<'_> {
    const ALIGN: usize = 4;

    fn fields(&self) -> [u8; SAMPLES - FIELDS] {
        let words: [u32; (SAMPLES - FIELDS) / 4] = self.words(FIELDS as u32 / 4);
        cooked::read(words.map(u32::to_le_bytes).as_flattened(), 0)
    }

    fn u8_at(&self, at: usize) -> u8 {
        (self.u32_at(at) >> (8 * (at % 4))) as u8
    }

    fn u16_at(&self, at: usize) -> u16 {
        (self.u32_at(at) >> (8 * (at % 4))) as u16
    }

    fn u32_at(&self, at: usize) -> u32 {
        self.word((at / 4) as u32)
    }
}
