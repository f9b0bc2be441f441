//! One set of lane operations on each instruction set. It knows no node or leaf format.
//!
//! Every back end computes exactly what [`Plain`] does, so the choice never reaches a result. This is
//! the only module that may use `unsafe`.

mod dispatch;
mod lanes;
mod plain;
#[cfg(test)]
mod tests;
mod vector;

#[cfg(all(not(feature = "portable"), target_arch = "x86_64", target_feature = "sse2"))]
#[path = "x86.rs"]
mod native;
#[cfg(all(
    not(feature = "portable"),
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
#[path = "neon.rs"]
mod native;
#[cfg(all(not(feature = "portable"), target_arch = "wasm32", target_feature = "simd128"))]
#[path = "simd128.rs"]
mod native;
#[cfg(any(
    feature = "portable",
    not(any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
        all(target_arch = "wasm32", target_feature = "simd128")
    ))
))]
#[path = "none.rs"]
mod native;

pub use dispatch::{allow_simd, simd_path};
pub(crate) use dispatch::{baseline, run};
pub(crate) use lanes::{Job, Lanes};
pub(crate) use plain::Plain;
pub(crate) use vector::{Bytes, Vector};
