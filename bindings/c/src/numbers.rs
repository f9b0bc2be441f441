//! Scalars and angles.

use core::ffi::c_char;
use core::fmt::Write;

use samehit::{Angle, Real, Turns, Unit, Wide};

use crate::arguments;
use crate::result::*;

/// Zero is false, and anything else true.
pub type SamehitBool = u32;
/// The name that you give a collider, a body or a joint.
pub type SamehitId = u32;
/// A position or a length, times 2^16. Its operations saturate, and round toward zero.
pub type SamehitReal = i32;
/// A fraction, or a component of a direction, times 2^30.
pub type SamehitUnit = i32;
/// A product of two lengths, a mass, a force or a joint's value, times 2^32.
pub type SamehitWide = i64;
/// A fraction of a full turn, times 2^32. It wraps.
pub type SamehitAngle = u32;
/// A number of full turns, times 2^32.
pub type SamehitTurns = i64;

/// One unit.
pub const SAMEHIT_REAL_ONE: SamehitReal = 65536;
/// The whole of a fraction.
pub const SAMEHIT_UNIT_ONE: SamehitUnit = 1073741824;

pub(crate) const fn real(bits: SamehitReal) -> Real {
    Real::from_bits(bits)
}

pub(crate) const fn wide(bits: SamehitWide) -> Wide {
    Wide::from_bits(bits)
}

/// A list of values, as the library has them.
pub(crate) fn reals(bits: &[SamehitReal]) -> &[Real] {
    // SAFETY: a `Real` is its bits.
    unsafe { core::slice::from_raw_parts(bits.as_ptr().cast(), bits.len()) }
}

pub(crate) fn wides(bits: &[SamehitWide]) -> &[Wide] {
    // SAFETY: a `Wide` is its bits.
    unsafe { core::slice::from_raw_parts(bits.as_ptr().cast(), bits.len()) }
}

/// A whole number.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_from_int(value: i32) -> SamehitReal {
    Real::from_int(value).to_bits()
}

/// `numerator / denominator`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_ratio(numerator: i32, denominator: i32) -> SamehitReal {
    Real::ratio(numerator, denominator).to_bits()
}

/// `a + b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_add(a: SamehitReal, b: SamehitReal) -> SamehitReal {
    (real(a) + real(b)).to_bits()
}

/// `a - b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_sub(a: SamehitReal, b: SamehitReal) -> SamehitReal {
    (real(a) - real(b)).to_bits()
}

/// `a * b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_mul(a: SamehitReal, b: SamehitReal) -> SamehitReal {
    (real(a) * real(b)).to_bits()
}

/// `a / b`. Division by zero saturates by the sign of `a`, and zero over zero is zero.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_div(a: SamehitReal, b: SamehitReal) -> SamehitReal {
    (real(a) / real(b)).to_bits()
}

/// A fraction of a length.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_mul_unit(value: SamehitReal, fraction: SamehitUnit) -> SamehitReal {
    (real(value) * Unit::from_bits(fraction)).to_bits()
}

/// The square root, rounded down. Zero for a negative value.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_sqrt(value: SamehitReal) -> SamehitReal {
    real(value).sqrt().to_bits()
}

/// `numerator / denominator`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_wide_ratio(numerator: i32, denominator: i32) -> SamehitWide {
    Wide::ratio(numerator, denominator).to_bits()
}

/// `a * b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_wide_mul(a: SamehitWide, b: SamehitWide) -> SamehitWide {
    (wide(a) * wide(b)).to_bits()
}

/// `a / b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_wide_div(a: SamehitWide, b: SamehitWide) -> SamehitWide {
    (wide(a) / wide(b)).to_bits()
}

/// The nearest value, ties to even. One that is not finite or does not fit is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_real_from_double(
    value: f64,
    result: *mut SamehitReal,
) -> SamehitResult {
    call(|| out!(result).set(Real::from_f64(value)?.to_bits()))
}

/// The nearest `double`, for display.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_real_to_double(value: SamehitReal) -> f64 {
    Real::from_bits(value).to_f64()
}

/// The nearest value, ties to even. One that is not finite or does not fit is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_unit_from_double(
    value: f64,
    result: *mut SamehitUnit,
) -> SamehitResult {
    call(|| out!(result).set(Unit::from_f64(value)?.to_bits()))
}

/// The nearest `double`, for display.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_unit_to_double(value: SamehitUnit) -> f64 {
    Unit::from_bits(value).to_f64()
}

/// The nearest value, ties to even. One that is not finite or does not fit is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_wide_from_double(
    value: f64,
    result: *mut SamehitWide,
) -> SamehitResult {
    call(|| out!(result).set(Wide::from_f64(value)?.to_bits()))
}

/// The nearest `double`, for display.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_wide_to_double(value: SamehitWide) -> f64 {
    Wide::from_bits(value).to_f64()
}

/// The value nearest a decimal such as `-12.5`, whatever the locale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_real_parse(
    text: *const c_char,
    result: *mut SamehitReal,
) -> SamehitResult {
    call(|| out!(result).set(arguments::text(text, "text")?.parse::<Real>()?.to_bits()))
}

/// Writes the shortest decimal that reads back to the same bits, as `snprintf` does. 16 bytes are enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_real_format(
    value: SamehitReal,
    text: *mut c_char,
    capacity: usize,
) -> usize {
    print(text, capacity, |text| write!(text, "{}", real(value)))
}

/// So many degrees.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_angle_from_degrees(degrees: SamehitReal) -> SamehitAngle {
    Angle::from_degrees(real(degrees)).to_bits()
}

/// So many radians.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_angle_from_radians(radians: SamehitReal) -> SamehitAngle {
    Angle::from_radians(real(radians)).to_bits()
}

/// In degrees, from -180 to 180.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_angle_to_degrees(angle: SamehitAngle) -> SamehitReal {
    Angle::from_bits(angle).to_degrees().to_bits()
}

/// In radians, from minus pi to pi.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_angle_to_radians(angle: SamehitAngle) -> SamehitReal {
    Angle::from_bits(angle).to_radians().to_bits()
}

/// The sine.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_angle_sin(angle: SamehitAngle) -> SamehitUnit {
    Angle::from_bits(angle).sin().to_bits()
}

/// The cosine.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_angle_cos(angle: SamehitAngle) -> SamehitUnit {
    Angle::from_bits(angle).cos().to_bits()
}

/// The angle from +X to the point `(x, y)`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_angle_atan2(y: SamehitReal, x: SamehitReal) -> SamehitAngle {
    Angle::atan2(real(y), real(x)).to_bits()
}

/// So many degrees, which may be more than a turn.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_turns_from_degrees(degrees: SamehitReal) -> SamehitTurns {
    Turns::from_degrees(real(degrees)).to_bits()
}
