//! Eight 16-bit lanes at once: the arithmetic of a `wide` node and leaf, on each instruction set.
//!
//! Every back end computes exactly what [`Portable`] does, so the choice never reaches a result.
//! This is the only module that may use `unsafe`.

pub(crate) mod boxes;
pub(crate) mod patch;
#[cfg(test)]
mod patch_tests;
mod portable;

use super::exact::I3;
use patch::{Patch, Sight, Width};
use portable::Portable;

#[cfg(all(not(feature = "portable"), target_arch = "x86_64", target_feature = "sse2"))]
#[path = "avx2.rs"]
mod native;
#[cfg(all(
    not(feature = "portable"),
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
#[path = "neon.rs"]
mod native;
#[cfg(all(not(feature = "portable"), target_arch = "wasm32", target_feature = "simd128"))]
#[path = "simd128.rs"]
mod native;
#[cfg(any(
    feature = "portable",
    not(any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
        all(target_arch = "wasm32", target_feature = "simd128")
    ))
))]
mod native {
    pub(super) const NAME: &str = "portable";

    pub(super) fn is_available() -> bool {
        false
    }

    pub(super) fn run<J: super::Job>(job: J) -> J::Output {
        super::run_portable(job)
    }
}

use core::sync::atomic::{AtomicBool, Ordering};

/// Eight little-endian `u16`s.
pub(crate) type Packed = [u8; 16];

/// The value of a lane that is out of the running.
pub(crate) const OUT: u16 = u16::MAX;

/// A clamped linear map of two rows: `(min(x - start, limit) * scale) >> 16`.
///
/// The subtraction stops at 0, and `limit * scale` is below 2^31. In 16-bit lanes the result is the
/// low product with the scale's high half plus the high product with its low half.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    /// Where the first and the second row start to rise.
    pub start: [u16; 2],
    pub limit: u16,
    pub scale: u32,
    /// The first row is the later one of its pair.
    pub is_swapped: bool,
}

impl Ramp {
    /// The first and the second row of a pair.
    #[inline(always)]
    fn order<'r>(&self, pair: &'r [Packed; 2]) -> [&'r Packed; 2] {
        [&pair[usize::from(self.is_swapped)], &pair[usize::from(!self.is_swapped)]]
    }
}

/// A pair of rows for each axis.
pub(crate) type Rows = [[Packed; 2]; 3];

/// An instruction set. Holding a value proves that the processor has it.
pub(crate) trait Lanes: Copy {
    /// Eight `u16`s.
    type Row: Copy;
    /// Three ramps, spread over the lanes.
    type Ramps;
    /// A [`Sight`], spread over the lanes.
    type View;

    fn splat(self, value: u16) -> Self::Row;

    /// Hints that a byte is about to be read.
    #[inline(always)]
    fn prefetch(self, _: &u8) {}

    fn spread(self, ramps: &[Ramp; 3]) -> Self::Ramps;

    /// A short cut to the spread ramps of a segment that is shorter than 2^31, over a lattice with
    /// these bounds and cells of `2^shift`. `None` if the segment must be clipped, or if this back
    /// end has no short cut.
    #[inline(always)]
    fn aim(self, _ends: [I3; 2], _bounds: [I3; 2], _shift: u32) -> Option<Self::Ramps> {
        None
    }

    /// Maps three pairs of rows by their ramps, and takes the greatest first and the greatest
    /// second value of each lane. Gives the first, or [`OUT`] where their sum exceeds `most`.
    fn climb(self, ramps: &Self::Ramps, rows: &Rows, most: u16) -> Self::Row;

    /// A bit for each lane in which no row exceeds its bound.
    #[inline(always)]
    fn within(self, rows: &Rows, bounds: &[u16; 6]) -> u8 {
        let mut excesses = [0; 8];
        for (row, &bound) in rows.as_flattened().iter().zip(bounds) {
            for (excess, &value) in excesses.iter_mut().zip(row.as_chunks().0) {
                *excess |= u16::from_le_bytes(value).saturating_sub(bound);
            }
        }
        (0..8).fold(0, |lanes, lane| lanes | u8::from(excesses[lane] == 0) << lane)
    }

    /// The least value, and the first lane that holds it.
    fn least(self, row: Self::Row) -> (u16, usize);

    /// `row` with [`OUT`] in one lane.
    fn without(self, row: Self::Row, lane: usize) -> Self::Row;

    /// Prepares a sight for patches whose coordinates have this `width`.
    fn view(self, sight: &Sight, width: Width) -> Self::View;

    /// [`patch::pierce`].
    fn pierce(self, patch: &Patch, view: &Self::View) -> u8;

    /// [`patch::enclose`].
    #[inline(always)]
    fn enclose(self, patch: &Patch, shift: u32, lows: [u16; 3]) -> Rows {
        patch::enclose(patch, shift, lows)
    }
}

/// Work that is compiled once for each instruction set.
pub(crate) trait Job {
    type Output;

    /// Must be `#[inline(always)]`, with all it calls, to be compiled for the set it is given.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

static IS_SIMD_ALLOWED: AtomicBool = AtomicBool::new(true);

/// Runs `job` on the best instruction set that this processor has.
#[inline]
pub(crate) fn run<J: Job>(job: J) -> J::Output {
    if IS_SIMD_ALLOWED.load(Ordering::Relaxed) { native::run(job) } else { run_portable(job) }
}

#[inline(never)]
fn run_portable<J: Job>(job: J) -> J::Output {
    job.run(Portable)
}

/// Allows or forbids SIMD in every thread of this process. It starts allowed.
///
/// No answer depends on it: it exists so that one test can compare the two paths.
pub fn allow_simd(is_allowed: bool) {
    IS_SIMD_ALLOWED.store(is_allowed, Ordering::Relaxed);
}

/// The instruction set that `wide` trees use now: `avx2`, `neon`, `simd128` or `portable`.
pub fn simd_path() -> &'static str {
    let is_native = IS_SIMD_ALLOWED.load(Ordering::Relaxed) && native::is_available();
    if is_native { native::NAME } else { "portable" }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Climbs, then takes the lanes in the order that a walk would.
    #[derive(Clone, Copy)]
    struct Drain([Ramp; 3], Rows, u16);

    impl Job for Drain {
        type Output = [(u16, usize); 9];

        #[inline(always)]
        fn run<L: Lanes>(self, lanes: L) -> Self::Output {
            let mut row = lanes.climb(&lanes.spread(&self.0), &self.1, self.2);
            core::array::from_fn(|_| {
                let least = lanes.least(row);
                row = lanes.without(row, least.1);
                least
            })
        }
    }

    #[derive(Clone, Copy)]
    struct Within(Rows, [u16; 6]);

    impl Job for Within {
        type Output = u8;

        #[inline(always)]
        fn run<L: Lanes>(self, lanes: L) -> u8 {
            lanes.within(&self.0, &self.1)
        }
    }

    fn ramp() -> impl Strategy<Value = Ramp> {
        (any::<([u16; 2], u16, bool)>(), 0..16u32).prop_map(
            |((start, limit, is_swapped), shift)| {
                let limit = (limit >> shift).max(1);
                Ramp { start, limit, scale: (u32::MAX >> 1) / u32::from(limit), is_swapped }
            },
        )
    }

    proptest! {
        #[test]
        fn a_lane_is_within_the_bounds_that_it_only_reaches(rows: Rows, lane in 0..8usize, face in 0..6usize) {
            let value = |face: usize| u16::from_le_bytes(rows[face / 2][face % 2].as_chunks().0[lane]);
            let mut job = Within(rows, core::array::from_fn(value));
            prop_assert_eq!((run(job), run(job) >> lane & 1), (run_portable(job), 1));
            prop_assume!(value(face) > 0);
            job.1[face] -= 1;
            prop_assert_eq!((run(job), run(job) >> lane & 1), (run_portable(job), 0));
        }

        #[test]
        fn native_lanes_equal_portable_lanes(
            ramps in [ramp(), ramp(), ramp()],
            rows: Rows,
            most: u16,
        ) {
            let job = Drain(ramps, rows, most);
            prop_assert_eq!(run(job), run_portable(job));
        }
    }
}
