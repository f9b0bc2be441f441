//! Numbers as files spell them, held exactly until their one rounding.

use std::ops::{Mul, Neg};
use std::str::FromStr;

use num_bigint::{BigInt, BigUint, Sign};
use samehit::{Real, Wide};

use crate::error::{Error, Result, quoted, refuse};

/// The longest number read. The exact decimal form of any `f64` is shorter.
const MAX_CHARACTERS: usize = 1100;
/// The largest power of ten read, either way. It bounds the work that one number can ask for.
const MAX_EXPONENT: i32 = 400;

/// An exact decimal or binary fraction.
///
/// Going through `f64` would round twice, and now and then land on the wrong side of a tie.
///
/// ```
/// use samehit_cook::Number;
/// let (length, scale): (Number, Number) = ("1500".parse()?, "0.001".parse()?);
/// assert_eq!((&length * &scale).to_real()?, samehit::real!(1.5));
/// # Ok::<(), samehit_cook::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Number {
    // The value is digits * 2^twos * 5^fives.
    digits: BigInt,
    twos: i32,
    fives: i32,
}

impl Number {
    /// The exact value of a binary float. NaN and the infinities are errors.
    pub fn from_float(value: f64) -> Result<Self> {
        if !value.is_finite() {
            refuse!("{value} is not a finite number");
        }
        let bits = value.to_bits();
        let (exponent, fraction) = ((bits >> 52 & 0x7ff) as i32, (bits & ((1 << 52) - 1)) as i64);
        let magnitude = if exponent == 0 { fraction << 1 } else { fraction | 1 << 52 };
        let digits = BigInt::from(if value < 0.0 { -magnitude } else { magnitude });
        Ok(Self { digits, twos: if magnitude == 0 { 0 } else { exponent - 1075 }, fives: 0 })
    }

    /// Whether the number is above zero.
    pub fn is_positive(&self) -> bool {
        self.digits.sign() == Sign::Plus
    }

    /// Whether the number is below zero.
    pub fn is_negative(&self) -> bool {
        self.digits.sign() == Sign::Minus
    }

    /// Half the number, exactly.
    #[must_use]
    pub fn half(&self) -> Self {
        Self { twos: self.twos - 1, ..self.clone() }
    }

    /// The nearest multiple of 2^-`fraction_bits`, ties to even, or `None` if that many do not
    /// fit an `i64`.
    pub fn to_fixed(&self, fraction_bits: i32) -> Option<i64> {
        let (above, below) = self.to_ratio(fraction_bits);
        let whole = &above / &below;
        let twice_the_rest = (above - &whole * &below) << 1u8;
        let up = twice_the_rest > below || (twice_the_rest == below && whole.bit(0));
        let magnitude = i64::try_from(whole + u8::from(up)).ok()?;
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// The magnitude times 2^`fraction_bits`, as a numerator and a denominator.
    fn to_ratio(&self, fraction_bits: i32) -> (BigUint, BigUint) {
        let (mut above, mut below) = (self.digits.magnitude().clone(), BigUint::from(1u8));
        let twos = self.twos + fraction_bits;
        *(if twos < 0 { &mut below } else { &mut above }) <<= twos.unsigned_abs();
        *(if self.fives < 0 { &mut below } else { &mut above }) *=
            BigUint::from(5u8).pow(self.fives.unsigned_abs());
        (above, below)
    }

    /// The number, if it is whole and fits.
    pub fn to_whole(&self) -> Option<i64> {
        let (above, below) = self.to_ratio(0);
        self.to_fixed(0).filter(|_| above % below == BigUint::ZERO)
    }

    /// The bits for `Dir::from_bits` or `Rotation::from_bits`. A unit vector is rounded to Q2.30;
    /// any other is first scaled by a power of two, so that its length costs no precision.
    pub fn to_direction<const N: usize>(components: &[Self; N]) -> [i32; N] {
        // The power of two that the magnitude is at least.
        let order = |number: &Self| {
            let (above, below) = number.to_ratio(0);
            let order = above.bits() as i32 - below.bits() as i32;
            let (above, below) = number.to_ratio(-order);
            order - i32::from(above < below)
        };
        let present = components.iter().filter(|number| number.digits.sign() != Sign::NoSign);
        let fraction_bits = match present.map(order).max() {
            Some(-2..=0) | None => 30,
            Some(largest) => 29 - largest,
        };
        components.each_ref().map(|number| {
            let bits = number.to_fixed(fraction_bits).unwrap_or(0);
            bits.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
        })
    }

    /// The nearest multiple of 2^-32, ties to even.
    pub fn to_wide(&self) -> Result<Wide> {
        match self.to_fixed(32) {
            Some(bits) => Ok(Wide::from_bits(bits)),
            None => refuse!("{:e} is out of range; the limit is 2^31", self.approximate()),
        }
    }

    /// The nearest step, ties to even.
    pub fn to_real(&self) -> Result<Real> {
        match self.to_fixed(16).and_then(|steps| i32::try_from(steps).ok()) {
            Some(steps) => Ok(Real::from_bits(steps)),
            None => refuse!(
                "{:e} is out of range; a length is under 32,768 units, and the world's radius is \
                 16,000; use a larger unit, or --scale",
                self.approximate()
            ),
        }
    }

    /// A float near the number, for messages and warnings. It is the same on every platform.
    pub fn approximate(&self) -> f64 {
        let (two, five) = (BigInt::from(2), BigInt::from(5));
        let tens = self.twos.min(self.fives);
        let digits = &self.digits
            * two.pow((self.twos - tens).unsigned_abs())
            * five.pow((self.fives - tens).unsigned_abs());
        format!("{digits}e{tens}").parse().unwrap_or(f64::NAN)
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self { digits: value.into(), twos: 0, fives: 0 }
    }
}

impl Mul for &Number {
    type Output = Number;

    fn mul(self, other: Self) -> Number {
        Number {
            digits: &self.digits * &other.digits,
            twos: self.twos + other.twos,
            fives: self.fives + other.fives,
        }
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self { digits: -self.digits, ..self }
    }
}

impl FromStr for Number {
    type Err = Error;

    /// Reads `12`, `-0.5`, `+.5`, `5.` and `1.5E-3`.
    fn from_str(text: &str) -> Result<Self> {
        if text.len() > MAX_CHARACTERS {
            refuse!("{} is too long; a number has at most {MAX_CHARACTERS} digits", quoted(text));
        }
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
        let digits: Vec<u8> =
            whole.bytes().chain(fraction.bytes()).map(|byte| byte.wrapping_sub(b'0')).collect();
        let sign = if text.starts_with('-') { Sign::Minus } else { Sign::Plus };
        let value = BigInt::from_radix_be(sign, &digits, 10).filter(|_| !digits.is_empty());
        let (Some(digits), Ok(exponent)) = (value, exponent.parse::<i32>()) else {
            return Err(not_a_number(text));
        };
        if !(-MAX_EXPONENT..=MAX_EXPONENT).contains(&exponent) {
            refuse!("{} is out of range; an exponent is at most {MAX_EXPONENT}", quoted(text));
        }
        let tens = exponent - fraction.len() as i32;
        Ok(Self { digits, twos: tens, fives: tens })
    }
}

/// Whether a word is how some C library prints NaN or an infinity.
pub(crate) fn is_non_finite(word: &str) -> bool {
    let word = word.trim_start_matches(['+', '-']);
    let name = word.split('(').next().unwrap_or(word);
    ["nan", "nanq", "inf", "infinity"].iter().any(|known| name.eq_ignore_ascii_case(known))
        || word.starts_with("1.#")
}

fn not_a_number(text: &str) -> Error {
    let lower = text.to_ascii_lowercase();
    let cause = if ["nan", "inf", "#ind"].iter().any(|word| lower.contains(word)) {
        "is not a finite number"
    } else if text.contains(',') {
        "has a comma, which may be a decimal comma or a separator; \
         write decimals with a point, and put spaces between numbers"
    } else {
        "is not a number"
    };
    Error::new(format_args!("{} {cause}", quoted(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> i32 {
        text.parse::<Number>().unwrap().to_real().unwrap().to_bits()
    }

    #[test]
    fn ties_go_to_the_even_step() {
        assert_eq!(steps("0.00000762939453125"), 0);
        assert_eq!(steps("0.00002288818359375"), 2);
        assert_eq!(steps("-0.00002288818359375"), -2);
        assert_eq!(steps("0.00003814697265625"), 2);
    }

    #[test]
    fn digits_past_a_floats_precision_break_a_tie() {
        assert_eq!(steps("0.00000762939453125000000000000000000001"), 1);
        assert_eq!(steps("0.00002288818359374999999999999999999999"), 1);
    }

    #[test]
    fn the_scale_applies_before_the_rounding() {
        let [value, scale] = ["0.02288818359375", "1e-3"].map(|n| n.parse::<Number>().unwrap());
        assert_eq!((&value * &scale).to_fixed(16), Some(2));
    }

    #[test]
    fn every_spelling_reads() {
        for text in ["0.5", "+.5", "5.E-1", "5e-001", "00.50", "0.05e+1"] {
            assert_eq!(steps(text), 32768, "{text}");
        }
    }

    #[test]
    fn what_is_no_finite_number_is_refused() {
        for text in ["", "-", ".", "e5", "1e", "1.2.3", "--1", "1_0", "0x10", "nan", "1,5", "1e999"]
        {
            assert!(text.parse::<Number>().is_err(), "{text}");
        }
        assert!("32768".parse::<Number>().unwrap().to_real().is_err());
    }

    #[test]
    fn a_direction_keeps_its_precision_at_any_length() {
        let bits = |texts: [&str; 2]| Number::to_direction(&texts.map(|t| t.parse().unwrap()));
        assert_eq!(bits(["0", "-1"]), [0, -(1 << 30)]);
        assert_eq!(bits(["0.6", "0.8"]), [644_245_094, 858_993_459]);
        for scaled in [["3e-300", "4e-300"], ["3e300", "4e300"]] {
            let [x, y] = bits(scaled).map(i64::from);
            assert!(y >= 1 << 29 && (4 * x - 3 * y).abs() <= 4, "{x} {y}");
        }
    }

    #[test]
    fn floats_convert_exactly() {
        for value in [0.0, 0.1, -1234.5678, 5e-324, 1e300] {
            assert_eq!(Number::from_float(value).unwrap().approximate(), value);
        }
        assert_eq!(Number::from_float(2.5 / 65536.0).unwrap().to_fixed(16), Some(2));
    }
}
