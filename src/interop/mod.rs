//! Other crates' traits for our types, each behind its feature.

#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "serde")]
mod serde;
