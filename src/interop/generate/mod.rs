//! Valid values for users' fuzzers and property tests, made from a list of choices.
//!
//! They shrink well because a lower choice always gives a simpler value, and because what takes a
//! varying number of choices comes last, where it cannot change the meaning of any other.

#[cfg(feature = "arbitrary")]
mod arbitrary;
mod change;
mod choices;
mod numbers;
#[cfg(feature = "proptest")]
mod proptest;
mod shapes;

pub use change::SceneChange;
