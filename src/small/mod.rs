//! The variant for small processors, which `build.rs` chooses. Nothing here changes an answer.

mod batch;
mod sort;
mod sure;

pub(crate) use batch::{Trail, each_found};
pub(crate) use sort::{heapsort, insertion_sort, make_heap, sink};
pub use sure::has_faulted;
pub(crate) use sure::{Occupied, Sure, below, per_axis, sure};

/// Whether there is little stack, and no allocator or operating system to be counted on.
pub(crate) const IS_SMALL: bool = cfg!(small);

/// Whether stack and flash count for more than speed too, as they do unless the optimiser is set for speed.
pub(crate) const IS_COMPACT: bool = cfg!(compact);

/// Whether a product of two 64-bit numbers takes several instructions.
pub(crate) const HAS_NARROW_WORDS: bool = cfg!(narrow_words);

/// Whether the processor has no instruction to divide.
pub(crate) const HAS_NO_DIVISION: bool = cfg!(no_division);

/// Runs `work`. In a compact build its temporaries are off the stack again when this returns.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
pub(crate) fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}
