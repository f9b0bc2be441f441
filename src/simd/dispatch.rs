//! Choosing the instruction set at run time.

use core::sync::atomic::{AtomicBool, Ordering};

use super::{Job, Lanes, Plain, native};

static IS_ALLOWED: AtomicBool = AtomicBool::new(true);

/// Allows or forbids all SIMD, in every thread of this process. It starts allowed.
///
/// No answer depends on it: it exists so that one test can compare the two paths.
pub fn allow_simd(is_allowed: bool) {
    IS_ALLOWED.store(is_allowed, Ordering::Relaxed);
}

/// The instruction set that `wide` trees use now: `avx2`, `neon`, `simd128` or `portable`.
pub fn simd_path() -> &'static str {
    if best().is_some() { native::NAME } else { "portable" }
}

/// The instruction set that every processor of this target has, if there is one and it is allowed.
/// Code that uses it needs no [`Job`].
#[inline]
pub(crate) fn baseline() -> Option<impl Lanes> {
    native::BASELINE.filter(|_| IS_ALLOWED.load(Ordering::Relaxed))
}

fn best() -> Option<native::Best> {
    baseline().and_then(|_| native::best())
}

/// Runs `job` on the best instruction set that this processor has.
pub(crate) fn run<J: Job>(job: J) -> J::Output {
    match best() {
        Some(lanes) => native::run(lanes, job),
        None => run_plain(job),
    }
}

#[inline(never)]
fn run_plain<J: Job>(job: J) -> J::Output {
    job.run(Plain)
}
