//! Reads the files that modelling tools write, and cooks them for `samehit`.
//!
//! A number is scaled exactly and rounded once, to the nearest step with ties to even, so the same
//! file gives the same bytes on every platform.

mod error;
mod files;
mod model;
mod number;
mod polygon;
mod read;
mod text;

pub use error::{Error, Result};
pub use files::{MAX_FILE_BYTES, read_file, write_file};
pub use model::Model;
pub use number::Number;
pub use read::*;
pub use text::decode_text;
