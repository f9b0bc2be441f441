//! Reading a decimal exactly, at compile time too.

use crate::Error;

/// The decimal times `2^fraction_bits`, to the nearest whole number, ties to even.
///
/// It takes a sign, digits with at most one point, and an exponent. Underscores are skipped.
pub(super) const fn read(text: &str, fraction_bits: u32) -> Result<i64, Error> {
    let (is_negative, text) = sign(text.as_bytes());
    let mut end = 0;
    while end < text.len() && !matches!(text[end], b'e' | b'E') {
        end += 1;
    }
    let (digits, exponent) = text.split_at(end);
    let (Some(whole_digits), Some(exponent)) = (whole_digits(digits), self::exponent(exponent))
    else {
        return Err(Error::NotANumber);
    };
    let Some(halves) = halves(digits, whole_digits + exponent, fraction_bits + 1) else {
        return Err(Error::OutOfRange);
    };
    // The low bit says whether anything was left below the half.
    let (below, rest) = (halves >> 2, halves & 3);
    let size = below + (rest == 3 || (rest == 2 && below % 2 == 1)) as i128;
    let value = if is_negative { -size } else { size };
    if value as i64 as i128 == value { Ok(value as i64) } else { Err(Error::OutOfRange) }
}

const fn sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// How many digits stand before the point, if the text is digits with at most one point.
const fn whole_digits(mut text: &[u8]) -> Option<i64> {
    let (mut count, mut before_point) = (0, None);
    while let [first, rest @ ..] = text {
        match first {
            b'0'..=b'9' => count += 1,
            b'.' if before_point.is_none() => before_point = Some(count),
            b'_' if count > 0 => {}
            _ => return None,
        }
        text = rest;
    }
    match before_point {
        _ if count == 0 => None,
        None => Some(count),
        _ => before_point,
    }
}

/// The value of nothing or of text like `e-5`, held to where it can only mean zero or too large.
const fn exponent(text: &[u8]) -> Option<i64> {
    let [_, text @ ..] = text else { return Some(0) };
    let (is_negative, mut text) = sign(text);
    if text.is_empty() {
        return None;
    }
    let mut size = 0;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        size = if size < 1 << 40 { 10 * size + (*digit - b'0') as i64 } else { size };
        text = rest;
    }
    if !text.is_empty() { None } else { Some(if is_negative { -size } else { size }) }
}

/// The digits, with the point after `point` of them, times `2^bits` rounded down. That is doubled,
/// and one is added if rounding lost anything. `None` if the whole part passes 2^40.
const fn halves(digits: &[u8], point: i64, bits: u32) -> Option<i128> {
    const LIMIT: u64 = 1 << 40;
    let (mut whole, mut index, mut place) = (0u64, 0, 0);
    while place < point && whole < LIMIT && (index < digits.len() || whole > 0) {
        let digit = if index < digits.len() { digits[index] } else { b'0' };
        if digit.is_ascii_digit() {
            (whole, place) = (10 * whole + (digit - b'0') as u64, place + 1);
        }
        index += 1;
    }
    // From the last digit up, each division by ten rounds down just as one long division would.
    let (mut fraction, mut is_inexact, mut back) = (0u64, false, digits.len());
    while back > index || (place > point && fraction > 0) {
        let digit = if back > index { digits[back - 1] } else { b'0' };
        if digit.is_ascii_digit() {
            fraction += ((digit - b'0') as u64) << bits;
            is_inexact |= fraction % 10 != 0;
            fraction /= 10;
        }
        if back > index { back -= 1 } else { place -= 1 }
    }
    if whole < LIMIT {
        Some(((((whole as i128) << bits) + fraction as i128) << 1) | is_inexact as i128)
    } else {
        None
    }
}
