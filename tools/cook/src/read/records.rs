//! The numbers in the records of scanners' files, as text and as bytes.
//!
//! The crates for PLY and PCD read text through `f32`, which moves a point far from the origin by
//! up to 32 steps. So these formats are read here.

use crate::error::Result;
use crate::number::{Number, is_non_finite};

/// A coordinate, or `None` where a sensor had no return.
pub(super) fn text_coordinate(word: &str) -> Result<Option<Number>> {
    if is_non_finite(word) { Ok(None) } else { word.parse().map(Some) }
}

/// The type of a binary number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    /// With its size in bytes, up to 8.
    Signed(usize),
    Unsigned(usize),
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::Signed(size) | Self::Unsigned(size) => size,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The number that `bytes` begin with. It is exact, but for an integer over 2^53.
    pub fn decode(self, bytes: &[u8], is_big_endian: bool) -> f64 {
        let bytes = bytes[..self.size()].iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) };
        let spare = 64 - 8 * self.size();
        match self {
            Self::Signed(_) => ((bits << spare) as i64 >> spare) as f64,
            Self::Unsigned(_) => bits as f64,
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
        }
    }
}

/// Splits a file after the line that begins with `keyword`, in any case. The header is text, and
/// the rest may be binary.
pub(super) fn split_header<'a>(bytes: &'a [u8], keyword: &str) -> Option<(&'a [u8], &'a [u8])> {
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let mut end = 0;
    let last = bytes.split_inclusive(is_break).find(|line| {
        end += line.len();
        let first = line.trim_ascii_start().split(u8::is_ascii_whitespace).next();
        first.is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()))
    })?;
    // After a lone carriage return a line feed is data, but only if the other lines end so too.
    let has_feeds = bytes[..end].contains(&b'\n');
    if last.ends_with(b"\r") && has_feeds && bytes.get(end) == Some(&b'\n') {
        end += 1;
    }
    Some(bytes.split_at(end))
}

/// The lines that are not blank, with their numbers counted from 1.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
