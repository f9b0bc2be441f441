//! The fuzz targets. Each turns any bytes into a scenario, panics if the library breaks a promise
//! in it, and returns a digest of the answers, which other platforms must match.

pub mod builders;
pub mod character;
pub mod cooked;
pub mod dynamics;
pub mod edits;
pub mod generated;
pub mod history;
#[cfg(feature = "tools")]
pub mod oracle;
#[cfg(feature = "tools")]
pub mod parsers;
mod questions;
pub mod robot;
pub mod shifted;
pub mod simd;
mod steering;
pub mod twins;
mod world;

pub type Target = fn(&[u8]) -> u64;

/// Those that every platform has come first.
pub const TARGETS: &[(&str, Target)] = &[
    ("builders", builders::run),
    ("character", character::run),
    ("cooked", cooked::run),
    ("dynamics", dynamics::run),
    ("edits", edits::run),
    ("generated", generated::run),
    ("history", history::run),
    ("robot", robot::run),
    ("shifted", shifted::run),
    ("simd", simd::run),
    ("twins", twins::run),
    #[cfg(feature = "tools")]
    ("oracle", oracle::run),
    #[cfg(feature = "tools")]
    ("parsers", parsers::run),
];
