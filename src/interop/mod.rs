//! Other crates' traits for our types, each behind its feature.

#[cfg(any(feature = "arbitrary", feature = "proptest"))]
pub(crate) mod generate;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "serde")]
mod serde;
