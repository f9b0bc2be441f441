//! Reads the files that modelling tools write, and cooks them for `samehit`.
//!
//! A number is scaled exactly and rounded once, to the nearest step with ties to even, so the same
//! file gives the same bytes on every platform.
//!
//! [`cook`] does the whole job, and [`cook_in_build`] does it from a `build.rs`. OBJ and STL are
//! always read. The features `collada`, `gltf`, `pcd`, `ply`, `png`, `raw`, `urdf`, `vox` and `xyz`,
//! on by default, add the other formats.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// The readers share helpers, and a build with only some of the readers does not call them all.
#![cfg_attr(not(feature = "default"), allow(dead_code))]

mod cells;
mod cook;
mod error;
mod files;
mod model;
mod number;
mod parts;
mod polygon;
mod read;
#[cfg(feature = "urdf")]
mod robot;
mod text;
mod volume;
#[cfg(any(feature = "collada", feature = "urdf"))]
mod xml;

pub use cook::{Cooked, Options, cook, cook_in_build, is_cooked};
pub use error::{Error, Result};
pub use files::{MAX_FILE_BYTES, is_same_file, read_file, write_file};
pub use model::Model;
pub use number::Number;
pub use read::*;
#[cfg(feature = "urdf")]
pub use robot::{
    IgnoreList, PairKind, Srdf, SrdfOptions, Urdf, ignore_list, parse_srdf, parse_urdf,
};
pub use samehit::TreeKind;
pub use text::decode_text;
pub use volume::Volumes;
