//! The Python module `samehit._native`. It converts arguments and answers, and holds no geometry.
//!
//! The doc comments here are the docstrings. `python/samehit/_native.pyi` has the types.

#![forbid(unsafe_code)]
// Python's keyword arguments are Rust's parameters.
#![allow(clippy::too_many_arguments)]

mod answers;
mod arrays;
mod batch;
mod character;
mod checker;
mod dynamics;
mod error;
mod files;
mod filter;
mod numbers;
mod pose;
mod ray_hits;
mod robot;
mod scene;
mod shape;
mod snapshot;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        answers::{Contact, Impact, Proximity, RayHit, SweepHit},
        character::{Character, CharacterState, Step},
        checker::{Checker, Clearance, MotionCheck, MotionChecks},
        dynamics::{BodyState, Dynamics, Joint},
        error::Error,
        filter::Filter,
        pose::Pose,
        ray_hits::RayHits,
        robot::Robot,
        scene::Scene,
        shape::Shape,
    };

    #[pymodule_export]
    const RESULTS_VERSION: u32 = samehit::RESULTS_VERSION;

    #[pymodule_export]
    const STEP: f64 = 1.0 / samehit::Real::ONE.to_bits() as f64;
}
