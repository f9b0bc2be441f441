//! The variant for small processors, which `build.rs` chooses. Nothing here changes an answer.

mod batch;
mod sort;
mod sure;

pub(crate) use batch::{Trail, each_found, each_on_trail};
pub(crate) use sort::{heapsort, insertion_sort, make_heap, sink};
pub(crate) use sure::{Occupied, Sure, below, per_axis, sure};

/// Whether stack and flash count for more than speed.
pub(crate) const IS_SMALL: bool = cfg!(small);

/// Whether a product of two 64-bit numbers takes several instructions.
pub(crate) const HAS_NARROW_WORDS: bool = cfg!(narrow_words);

/// Runs `work`. On a small processor its temporaries are off the stack again when this returns.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
pub(crate) fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}
