//! Where the generators get their choices.

/// A stream of choices: a fuzzer's or a shrinker's bytes while they last, and then a seeded sequence.
pub struct Source<'a> {
    bytes: &'a [u8],
    state: u64,
}

impl<'a> Source<'a> {
    /// Choices that depend on `seed` alone.
    pub fn seeded(seed: u64) -> Self {
        Self { bytes: &[], state: seed.wrapping_mul(0xD6E8_FEB8_6659_FD93) }
    }

    /// Choices that are read from `bytes`, four each.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self { bytes, state: bytes.len() as u64 }
    }

    fn word(&mut self) -> u32 {
        if let Some((word, rest)) = self.bytes.split_first_chunk() {
            self.bytes = rest;
            return u32::from_le_bytes(*word);
        }
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ (self.state >> 31)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ (mixed >> 29)).wrapping_mul(0x94D0_49BB_1331_11EB) >> 32) as u32
    }

    /// A number from zero to just under `count`.
    pub fn below(&mut self, count: u32) -> u32 {
        self.word() % count
    }

    /// A number from `-most` to `most`.
    pub fn within(&mut self, most: i32) -> i32 {
        (i64::from(self.below(2 * most.unsigned_abs() + 1)) - i64::from(most)) as i32
    }

    /// One of the options.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }
}
