//! The wide products and quotients in 32-bit pieces, for processors with no more. Each gives just
//! what the plain form in [`exact`](super::exact) gives.

/// Four long multiplies, where the compiler's own sign extension would take ten.
#[inline]
pub(super) const fn mul_long(a: i64, b: i64) -> i128 {
    let unsigned = a as u64 as u128 * b as u64 as u128;
    let excess = ((a >> 63) & b).wrapping_add((b >> 63) & a);
    (unsigned as i128).wrapping_sub((excess as i128) << 64)
}

/// Any 64 bits times any 32, in two long multiplies.
#[inline]
pub(super) const fn mul_mixed(a: i64, b: i32) -> i128 {
    let low = a as u32 as i64 * b as i64;
    let high = (a >> 32) * b as i64 + (low >> 32);
    (high as i128) << 32 | low as u32 as i128
}

/// A number below 2^61 as `high * 2^30 + low`, both signed, so that products add up in one instruction.
#[inline(always)]
pub(super) const fn split(value: i64) -> (i64, i64) {
    debug_assert!(value.unsigned_abs() < 1 << 61);
    ((value >> 30) as i32 as i64, (value as i32 & 0x3FFF_FFFF) as i64)
}

/// `(high * 2^30 + low) / 2^30` to the nearest, halves away from zero.
#[inline(always)]
pub(super) const fn join_rounded(high: i64, low: i64) -> i64 {
    let floor = high + (low >> 30);
    let rest = (low as i32 & 0x3FFF_FFFF) + (1 << 29) + (floor >> 63) as i32;
    floor + (rest >> 30) as i64
}

/// Defines `2^bits * part / whole`, for `part <= whole` and a whole whose top bit is clear. It goes
/// in digits of 14 bits, each one division of the processor's, where the compiler would go bit by bit.
macro_rules! long_division {
    ($name:ident, $word:ty) => {
        pub(super) const fn $name(part: $word, whole: $word, mut bits: u32) -> u64 {
            const BITS: u32 = <$word>::BITS;
            let up = whole.leading_zeros().wrapping_sub(1) % BITS;
            let (mut rest, whole) = (part << up, whole << up);
            // Each digit errs low by less than 1.51, so the rest stays below twice the whole.
            let (divisor, mut share) = (((whole >> (BITS - 18)) as u32 & 0x1_FFFF) + 1, 0);
            while bits >= 14 {
                let digit = (rest >> (BITS - 32)) as u32 / divisor;
                rest = (rest << 14).wrapping_sub(whole.wrapping_mul(digit as $word));
                (share, bits) = ((share << 14) + digit as u64, bits - 14);
            }
            let (digit, factor) =
                (((rest >> (BITS - 32)) as u32 / divisor) >> (14 - bits), 1u32 << bits);
            rest =
                rest.wrapping_mul(factor as $word).wrapping_sub(whole.wrapping_mul(digit as $word));
            share * factor as u64 + digit as u64 + (rest >= whole) as u64
        }
    };
}

long_division!(share_of_64, u64);
long_division!(share_of_128, u128);

/// All of [`share`](super::exact::share) in the least code, for where digits would gain little.
pub(super) const fn share_by_bits(mut part: u128, mut whole: u128, mut bits: u32) -> u64 {
    if whole == 0 {
        return 0;
    }
    while (whole >> 64) as u64 >> (64 - bits) != 0 {
        (part, whole) = (part >> 1, whole >> 1);
    }
    let mut share = 0;
    loop {
        if part >= whole {
            (part, share) = (part - whole, share + 1);
        }
        if bits == 0 {
            return share;
        }
        (part, share, bits) = (part << 1, share << 1, bits - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::exact::{round_shift_wide, share};

    /// Runs of equal bits are where carries and digit guesses go wrong.
    fn number(seed: u32, bits: u32) -> u128 {
        let half = |salt: u32| u128::from(crate::Digest::of(&[seed, salt]));
        let pattern = [half(0) << 64 | half(1), u128::MAX, 1 << 127, (1 << 127) + (1 << 110) - 1];
        pattern[half(2) as usize % 4] >> (128 - bits)
    }

    #[test]
    fn quotients_are_exact() {
        for seed in 0..100_000 {
            let bits = 16 + seed % 47;
            let whole = number(seed, 1 + seed / 47 % (128 - bits)).max(1);
            for part in [number(!seed, 128) % whole, whole - 1, whole, whole / 3] {
                let truth = ((part << bits) / whole) as u64;
                assert_eq!(share_of_128(part, whole, bits), truth, "{part} / {whole}");
                assert_eq!(share_by_bits(part, whole, bits), truth);
                if whole >> 63 == 0 {
                    assert_eq!(share_of_64(part as u64, whole as u64, bits), truth);
                }
            }
        }
    }

    #[test]
    fn long_operands_lose_the_same_bits() {
        for seed in 0..10_000 {
            let (whole, bits) = (number(seed, 128 - seed % 64), 16 + seed % 47);
            let part = number(!seed, 128) % whole.max(1);
            assert_eq!(share_by_bits(part, whole, bits), share(part, whole, bits));
        }
    }

    #[test]
    fn products_are_exact() {
        for seed in 0..100_000 {
            let (a, b) = (number(seed, 64) as i64, number(!seed, 64) as i64);
            let (short, fine) = ((b >> 32) as i32, a >> (3 + seed % 50));
            assert_eq!(mul_long(a, b), i128::from(a) * i128::from(b));
            assert_eq!(mul_mixed(a, short), i128::from(a) * i128::from(short));
            let ((high, low), short) = (split(fine), i64::from(short));
            let truth = round_shift_wide(i128::from(fine) * i128::from(short), 30);
            assert_eq!(join_rounded(high * short, low * short), truth);
        }
    }
}
