//! Square roots by multiplication alone, which is quick on chips with no divider.

use super::exact::{self, FINE, I3, L3, UNIT_BITS};
use crate::small::HAS_NARROW_WORDS;

/// `2^15 / sqrt(x)` at the middle of each 256th of `x`, from a quarter to one.
const GUESS: [u16; 192] = {
    let mut table = [0; 192];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((1u64 << 39) / (2 * index as u64 + 129)).isqrt() as u16;
        index += 1;
    }
    table
};

/// A positive number as `mantissa / 4^halvings`, with the mantissa's reciprocal root.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    /// At least 2^62.
    mantissa: u64,
    halvings: u32,
    /// `2^93 / sqrt(mantissa)`, with a relative error below 2^-42.
    reciprocal: i64,
}

impl Root {
    pub(crate) const fn of(square: u64) -> Option<Self> {
        if square == 0 {
            return None;
        }
        let halvings = square.leading_zeros() / 2;
        let mantissa = square << (2 * halvings);
        // With x = mantissa / 2^64: the table gives 8 bits of 1/sqrt(x), and a Newton step 15, in Q30.
        let guess = GUESS[((mantissa >> 56) as usize).saturating_sub(64)] as u64;
        // Both fit 32 bits, and saying so spares a small processor half of each product.
        let excess = ((3 << 30) - (((guess * guess) * (mantissa >> 32)) >> 32)) as u32 as u64;
        let rough = ((guess * excess) >> 16) as u32 as u64;
        // With e = 1 - x * rough^2 in Q44, the series 1 + e/2 + 3e^2/8 triples the bits.
        let product = ((rough * rough) as u128 * mantissa as u128) >> 64;
        let error = (((1 << 60) - product as i64) >> 16) as i32;
        let correction = error / 2 + ((3 * exact::mul(error, error)) >> 47) as i32;
        let reciprocal = ((rough as i64) << 31) + ((rough as i64 * correction as i64) >> 13);
        Some(Self { mantissa, halvings, reciprocal })
    }

    /// The root itself, with [`FINE`] fraction bits.
    pub(crate) const fn fine(self) -> i64 {
        let root = ((self.mantissa as u128 * self.reciprocal as u64 as u128) >> 64) as i64;
        exact::round_shift(root, 29 - FINE + self.halvings)
    }

    /// `value` over the root, in Q30. `value` is at most the root in magnitude.
    pub(crate) const fn unit(self, value: i32) -> i32 {
        if HAS_NARROW_WORDS {
            // A negative product rounds down, so its magnitude rounds up.
            let size = (value.unsigned_abs() << (self.halvings % 32)) as u64;
            let low = size * self.reciprocal as u32 as u64 + (value >> 31) as u32 as u64;
            let scaled = size * (self.reciprocal as u64 >> 32) + (low >> 32);
            return exact::with_sign_of(value as i64, ((scaled + (1 << 30)) >> 31) as u32);
        }
        let scaled = exact::mul_long((value as i64) << self.halvings, self.reciprocal);
        exact::round_shift((scaled >> 32) as i64, 93 - UNIT_BITS - 32) as i32
    }
}

/// The root with [`FINE`] fraction bits, to a relative error of 2^-42.
#[cfg_attr(not(compact), inline(always))]
pub(crate) const fn fine_root(square: u64) -> i64 {
    match Root::of(square) {
        Some(root) => root.fine(),
        None => 0,
    }
}

/// The root of a number below 2^126, to a relative error of 2^-42 or to the nearest whole.
#[inline]
pub(crate) const fn wide_root(square: u128) -> i64 {
    let down = 64u32.saturating_sub(square.leading_zeros()).div_ceil(2);
    let root = fine_root((square >> (2 * down)) as u64);
    if down >= FINE { root << (down - FINE) } else { exact::round_shift(root, FINE - down) }
}

/// A lattice vector's length, as a fine length.
#[cfg_attr(not(compact), inline(always))]
pub(crate) const fn fine_length(vector: I3) -> i64 {
    fine_root(exact::square(vector))
}

/// The root of a number below 2^64 - 2^33, rounded up.
#[inline]
pub(crate) const fn root_above(square: u64) -> u32 {
    let nearest = exact::round_shift(fine_root(square), FINE) as u64;
    (nearest + (nearest * nearest < square) as u64) as u32
}

/// A lattice vector's length in steps, rounded up.
pub(crate) const fn length_above(vector: I3) -> u32 {
    root_above(exact::square(vector))
}

/// A length that is at least the vector's and at most 1.23 times it, with no root taken.
#[cfg_attr(not(compact), inline(always))]
pub(crate) fn length_bound(vector: L3) -> i64 {
    let (x, y, z) = (vector[0].abs(), vector[1].abs(), vector[2].abs());
    (x + y + z + x.max(y).max(z) + 1) >> 1
}

/// The length of a vector shorter than 2^63, in its own scale.
pub(crate) const fn long_length(vector: L3) -> i64 {
    wide_root(exact::dot_long(vector, vector) as u128)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Digest;

    #[test]
    fn roots_match_the_exact_integer_root() {
        let edges = (64..=256u128)
            .flat_map(|top| [(top << 56) - 1, top << 56])
            .map(|x| x.min(u64::MAX.into()) as u64);
        let spread = (0..200_000u32).map(|seed| Digest::of(&seed) >> (seed % 64));
        for square in edges.chain(spread).chain(0..1000) {
            let truth = ((square as u128) << 32).isqrt() as i64;
            assert!((fine_root(square) - truth).abs() <= 1 + (truth >> 42), "{square}");
            let wide = square as u128 * (square >> 3) as u128;
            let truth = wide.isqrt() as i64;
            assert!((wide_root(wide) - truth).abs() <= 1 + (truth >> 42), "{wide}");
        }
    }
}
