//! The lanes in plain Rust: the definition that the other back ends must match.

use super::lanes::{Lanes, pairs_of_rows};
use super::vector::{Bytes, Vector};

#[derive(Clone, Copy)]
pub(crate) struct Plain;

impl Vector for Bytes {
    fn zip(self, other: Self, each: impl Fn(Bytes, Bytes) -> Bytes) -> Self {
        each(self, other)
    }
}

impl Lanes for Plain {
    const IS_SIMD: bool = false;

    pairs_of_rows!(Bytes);

    fn row(self, bytes: &Bytes) -> Bytes {
        *bytes
    }

    fn bytes(self, row: Bytes) -> Bytes {
        row
    }
}
