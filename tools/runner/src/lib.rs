//! What a program needs to start, print and measure itself on Linux, in Node or on a bare board.

#![cfg_attr(any(target_os = "none", target_family = "wasm"), no_std)]

#[cfg(target_os = "none")]
mod board;
#[cfg(not(any(target_os = "none", target_family = "wasm")))]
mod hosted;
#[cfg(target_os = "none")]
pub mod meter;
pub mod random;
#[cfg(feature = "shapes")]
pub mod shelf;
#[cfg(feature = "suite")]
pub mod suite;
#[cfg(not(target_family = "wasm"))]
pub mod tally;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(target_os = "none")]
pub use board::*;
#[cfg(not(any(target_os = "none", target_family = "wasm")))]
pub use hosted::*;
#[cfg(target_family = "wasm")]
pub use wasm::*;

/// The file that `SAMEHIT_COOKED` named during the build.
pub static COOKED: [u8; include_bytes!(concat!(env!("OUT_DIR"), "/cooked")).len()] =
    *include_bytes!(concat!(env!("OUT_DIR"), "/cooked"));

/// Prints a line.
#[macro_export]
macro_rules! say {
    ($($format:tt)*) => { $crate::print_line(format_args!($($format)*)) };
}
