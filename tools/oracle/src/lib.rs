//! Independent references that check the answers of `samehit` against its promises.
//!
//! The references share no code with the library and work another way: by brute force over every
//! pair of pieces and every direction that can matter, in big rationals or in `f64`. All lengths
//! here are in steps.

pub mod bodies;
mod cases;
mod check;
mod curved;
mod data;
mod distance;
mod outline;
mod solid;
mod source;
mod vector;

pub use cases::{Case, Kind};
pub use check::{Checker, Fault, Measure, Tally};
pub use data::{cases, real_data};
pub use outline::check_outline;
pub use solid::Arithmetic;
pub use source::Source;

/// Makes one case of any two kinds from `bytes`, and checks every query on it. For fuzzers.
///
/// # Errors
/// The first broken promise.
pub fn check_bytes(bytes: &[u8], arithmetic: Arithmetic) -> Result<(), Fault> {
    let mut source = Source::from_bytes(bytes);
    let (target, query) = (source.pick(&Kind::ALL), source.pick(&Kind::BOUNDED));
    let case = Case::new(&mut source, target, query);
    check_outline(&case)?;
    Checker::new(arithmetic).everything(&case)
}
