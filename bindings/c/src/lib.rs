//! The C interface. It checks and converts arguments, and does nothing else.
//!
//! `include/samehit.h` and the C# declarations are generated from these items and their comments.
//!
//! # Safety
//!
//! Every function has the one contract that heads the header: a pointer that is not null points to as
//! many live values as the call says, and what a shape, a robot or a handle borrows outlives it. That
//! is also why borrows are `'static` here.

#![cfg_attr(target_os = "none", no_std)]
#![warn(missing_docs)]
#![allow(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn, reason = "see Safety above")]

#[macro_use]
mod arguments;
mod memory;

pub mod result;

pub mod numbers;

pub mod vectors;

pub mod shape;

pub mod builders;

pub mod scene;

pub mod questions;

pub mod answers;

pub mod scene_queries;

pub mod shape_queries;

pub mod pairs;

pub mod edits;

pub mod character;

pub mod dynamics;

pub mod bodies;

pub mod joints;

pub mod snapshots;

pub mod robot;

pub mod robot_builder;

pub mod checker;

pub mod posture;

pub mod drive;

/// Only a fault of the library panics. Firmware says what happens then by defining `abort`.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
