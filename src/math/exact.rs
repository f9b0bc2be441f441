//! Products that lose nothing, and shifts that say how they round.
//!
//! Callers keep to the bit budget that each function states. The world's radius is under 2^30 steps,
//! so a difference of two points is shorter than 2^31.

use super::halves;
use crate::small::{HAS_NARROW_WORDS, HAS_NO_DIVISION, IS_COMPACT};

/// A vector of steps, or a direction of any length.
pub(crate) type I3 = [i32; 3];
/// A cross product, or another vector that needs 64 bits. A point with bits below the step is a
/// [`Fine`](super::Fine).
pub(crate) type L3 = [i64; 3];
/// A vector of degree three or four.
pub(crate) type H3 = [i128; 3];

/// The spare bits of a fine length or point.
pub(crate) const FINE: u32 = 16;
/// One step as a fine length.
pub(crate) const STEP: i64 = 1 << FINE;
/// The fraction bits of a [`Unit`](crate::Unit).
pub(crate) const UNIT_BITS: u32 = 30;

pub(crate) const fn add(a: I3, b: I3) -> I3 {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(crate) const fn sub(a: I3, b: I3) -> I3 {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub(crate) const fn neg(a: I3) -> I3 {
    [-a[0], -a[1], -a[2]]
}

pub(crate) const fn add_long(a: L3, b: L3) -> L3 {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(crate) const fn sub_long(a: L3, b: L3) -> L3 {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub(crate) const fn neg_long(a: L3) -> L3 {
    [-a[0], -a[1], -a[2]]
}

pub(crate) const fn widen(a: I3) -> L3 {
    [a[0] as i64, a[1] as i64, a[2] as i64]
}

pub(crate) const fn mul(a: i32, b: i32) -> i64 {
    a as i64 * b as i64
}

#[inline]
pub(crate) const fn mul_long(a: i64, b: i64) -> i128 {
    if HAS_NARROW_WORDS { halves::mul_long(a, b) } else { a as i128 * b as i128 }
}

#[inline]
pub(crate) const fn mul_mixed(a: i64, b: i32) -> i128 {
    if HAS_NARROW_WORDS { halves::mul_mixed(a, b) } else { a as i128 * b as i128 }
}

/// Bits: the product of the two lengths is below 2^63.
pub(crate) const fn dot(a: I3, b: I3) -> i64 {
    mul(a[0], b[0]) + mul(a[1], b[1]) + mul(a[2], b[2])
}

/// The squared length of any vector.
pub(crate) const fn square(a: I3) -> u64 {
    mul(a[0], a[0]) as u64 + mul(a[1], a[1]) as u64 + mul(a[2], a[2]) as u64
}

/// Exact for any two vectors.
pub(crate) const fn cross(a: I3, b: I3) -> L3 {
    [
        mul(a[1], b[2]) - mul(a[2], b[1]),
        mul(a[2], b[0]) - mul(a[0], b[2]),
        mul(a[0], b[1]) - mul(a[1], b[0]),
    ]
}

/// Exact for any two vectors: below 2^96.
#[inline]
pub(crate) const fn dot_wide(a: L3, b: I3) -> i128 {
    mul_mixed(a[0], b[0]) + mul_mixed(a[1], b[1]) + mul_mixed(a[2], b[2])
}

/// [`dot_wide`] over 2^30, to the nearest. Bits: `a` is below 2^61, and the result below 2^62.
#[inline]
pub(crate) const fn along(a: L3, unit: I3) -> i64 {
    if !HAS_NARROW_WORDS {
        return round_shift_wide(dot_wide(a, unit), UNIT_BITS);
    }
    let ([x, y, z], [u, v, w]) =
        ([halves::split(a[0]), halves::split(a[1]), halves::split(a[2])], widen(unit));
    halves::join_rounded(x.0 * u + y.0 * v + z.0 * w, x.1 * u + y.1 * v + z.1 * w)
}

/// `length * unit / 2^30`, to the nearest. Bits: the length is below 2^61.
#[inline]
pub(crate) const fn stretch(unit: I3, length: i64) -> L3 {
    if !HAS_NARROW_WORDS {
        return scale_long(widen(unit), length, UNIT_BITS);
    }
    let ((high, low), [x, y, z]) = (halves::split(length), widen(unit));
    [
        halves::join_rounded(high * x, low * x),
        halves::join_rounded(high * y, low * y),
        halves::join_rounded(high * z, low * z),
    ]
}

/// Bits: the product of the two lengths is below 2^127.
pub(crate) const fn dot_long(a: L3, b: L3) -> i128 {
    mul_long(a[0], b[0]) + mul_long(a[1], b[1]) + mul_long(a[2], b[2])
}

/// Exact for any two vectors.
pub(crate) const fn cross_wide(a: L3, b: I3) -> H3 {
    [
        mul_mixed(a[1], b[2]) - mul_mixed(a[2], b[1]),
        mul_mixed(a[2], b[0]) - mul_mixed(a[0], b[2]),
        mul_mixed(a[0], b[1]) - mul_mixed(a[1], b[0]),
    ]
}

/// `value / 2^shift` to the nearest, halves away from zero, so that a mirrored value stays mirrored.
/// `shift` is 1 to 62.
pub(crate) const fn round_shift(value: i64, shift: u32) -> i64 {
    (value + (1 << (shift - 1)) + (value >> 63)) >> shift
}

/// [`round_shift`] for a wide value whose result fits `i64`.
pub(crate) const fn round_shift_wide(value: i128, shift: u32) -> i64 {
    ((value + (1 << (shift - 1)) + (value >> 127)) >> shift) as i64
}

/// [`round_shift`] for each component of a vector whose result fits `i32`.
pub(crate) const fn to_units([x, y, z]: L3, shift: u32) -> I3 {
    [round_shift(x, shift) as i32, round_shift(y, shift) as i32, round_shift(z, shift) as i32]
}

/// The nearest `i32`.
pub(crate) const fn saturate(value: i64) -> i32 {
    if value as i32 as i64 == value {
        value as i32
    } else if value < 0 {
        i32::MIN
    } else {
        i32::MAX
    }
}

/// The nearest value from `low` to `high`. `clamp` would link a panic and its formatting.
#[inline]
pub(crate) fn within(value: i64, low: i64, high: i64) -> i64 {
    value.max(low).min(high)
}

/// The nearest `i64`.
pub(crate) const fn saturate_wide(value: i128) -> i64 {
    if value as i64 as i128 == value {
        value as i64
    } else if value < 0 {
        i64::MIN
    } else {
        i64::MAX
    }
}

/// The whole number of steps nearest a fine length.
pub(crate) const fn to_steps(length: i64) -> i32 {
    saturate(round_shift(length, FINE))
}

/// `a * factor / 2^shift`, to the nearest.
pub(crate) const fn scale_long(a: L3, factor: i64, shift: u32) -> L3 {
    [scale(a[0], factor, shift), scale(a[1], factor, shift), scale(a[2], factor, shift)]
}

/// The same for one number.
pub(crate) const fn scale(value: i64, factor: i64, shift: u32) -> i64 {
    round_shift_wide(mul_long(value, factor), shift)
}

/// The bit length of the largest component's magnitude.
pub(crate) const fn bit_length(a: L3) -> u32 {
    64 - (a[0].unsigned_abs() | a[1].unsigned_abs() | a[2].unsigned_abs()).leading_zeros()
}

/// The same direction, scaled by a power of two so that its largest component is 2^29 to 2^30 in
/// magnitude. It turns by less than 2^-29 radians. Zero stays zero.
pub(crate) const fn fit(a: L3) -> I3 {
    let bits = bit_length(a);
    if bits <= UNIT_BITS {
        let up = UNIT_BITS - bits;
        [(a[0] as i32) << up, (a[1] as i32) << up, (a[2] as i32) << up]
    } else {
        // Halving first leaves room for the rounding, whatever the magnitude.
        let down = bits - UNIT_BITS - 1;
        [halved(a[0], down), halved(a[1], down), halved(a[2], down)]
    }
}

/// `value / 2^shift` toward zero.
pub(crate) const fn shorten(value: i64, shift: u32) -> i64 {
    (value + ((value >> 63) & ((1 << shift) - 1))) >> shift
}

/// [`shorten`] for a result that fits 32 bits.
#[inline]
pub(crate) const fn shorten_to_word(value: i64, shift: u32) -> i32 {
    if HAS_NARROW_WORDS {
        with_sign_of(value, (value.unsigned_abs() >> shift) as u32)
    } else {
        shorten(value, shift) as i32
    }
}

/// That over two, to the nearest. Bits: before the halving it is below 2^31.
#[inline]
const fn halved(value: i64, shift: u32) -> i32 {
    if HAS_NARROW_WORDS {
        with_sign_of(value, ((value.unsigned_abs() >> shift) as u32 + 1) >> 1)
    } else {
        round_shift(shorten(value, shift), 1) as i32
    }
}

#[inline(always)]
pub(super) const fn with_sign_of(value: i64, magnitude: u32) -> i32 {
    let sign = (value >> 63) as i32;
    (magnitude as i32 ^ sign).wrapping_sub(sign)
}

/// The same direction within 2^-60 radians, scaled down by a power of two until it fits 62 bits.
pub(crate) const fn narrow(a: H3) -> L3 {
    let all = a[0].unsigned_abs() | a[1].unsigned_abs() | a[2].unsigned_abs();
    let down = (128 - all.leading_zeros()).saturating_sub(62);
    [(a[0] >> down) as i64, (a[1] >> down) as i64, (a[2] >> down) as i64]
}

/// `2^bits * part / whole` rounded down, for `part <= whole`, `whole > 0` and `bits` from 16 to 62.
///
/// Exact while `whole < 2^(128 - bits)`; beyond that the operands lose low bits first, which moves
/// the result by at most 1.
pub(crate) const fn share(part: u128, whole: u128, bits: u32) -> u64 {
    if HAS_NO_DIVISION && IS_COMPACT {
        return halves::share_by_bits(part, whole, bits);
    }
    if HAS_NARROW_WORDS && whole >> 63 == 0 {
        return if whole == 0 { 0 } else { halves::share_of_64(part as u64, whole as u64, bits) };
    }
    let down = bits.saturating_sub(whole.leading_zeros());
    let (part, whole) = (part >> down, whole >> down);
    if whole == 0 {
        0
    } else if HAS_NARROW_WORDS {
        halves::share_of_128(part, whole, bits)
    } else {
        ((part << bits) / whole) as u64
    }
}

/// `2^31 * part / whole` to within 2, for `part <= whole`, by one 64-bit division. Zero if `whole` is.
pub(crate) const fn rough_share(mut part: u128, mut whole: u128) -> i64 {
    if HAS_NARROW_WORDS {
        debug_assert!(part <= whole || whole == 0);
        while whole >> 64 != 0 {
            (part, whole) = (part >> 32, whole >> 32);
        }
        let down = 32u32.saturating_sub((whole as u64).leading_zeros());
        let (part, whole) = (part as u64 >> down, whole as u64 >> down);
        return if whole == 0 { 0 } else { halves::share_of_64(part, whole, 31) as i64 };
    }
    let down = 96u32.saturating_sub(whole.leading_zeros());
    match (((part >> down) as u64) << 31).checked_div((whole >> down) as u64) {
        Some(share) => share as i64,
        None => 0,
    }
}

/// The place of the highest bit that is set, or zero. `ilog2` would link a panic.
pub(crate) const fn highest_bit(value: u32) -> u32 {
    31 - (value | 1).leading_zeros()
}

/// The axis, or the corner of a triangle, after this one. It needs no division.
pub(crate) const fn next(index: usize) -> usize {
    if index < 2 { index + 1 } else { 0 }
}
