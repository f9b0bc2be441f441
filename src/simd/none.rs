//! The back end of a target without SIMD, and of the `portable` feature.

use super::{Job, Plain};

/// There is none, so nothing is compiled for it.
pub(super) type Best = core::convert::Infallible;

pub(super) const NAME: &str = "portable";
pub(super) const BASELINE: Option<Plain> = None;

pub(super) fn best() -> Option<Best> {
    None
}

pub(super) fn run<J: Job>(lanes: Best, _: J) -> J::Output {
    match lanes {}
}
