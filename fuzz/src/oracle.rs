//! The narrow phase keeps its promises, as judged in exact arithmetic.

use samehit_oracle::{Arithmetic, check_bytes};

pub fn run(input: &[u8]) -> u64 {
    if let Err(fault) = check_bytes(input, Arithmetic::Exact) {
        panic!("{fault:?}");
    }
    0
}
