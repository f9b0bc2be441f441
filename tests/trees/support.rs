//! Inputs that the tests share.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use samehit::{Heuristic, Vec3};

/// `cases` seeded cases, times `SAMEHIT_TREE_ROUNDS` for a long run.
pub fn config(cases: u32) -> Config {
    let rounds = std::env::var("SAMEHIT_TREE_ROUNDS").map_or(1, |text| text.parse().unwrap());
    let seeded = Config { rng_seed: RngSeed::Fixed(5), ..Config::default() };
    Config { cases: cases * rounds, failure_persistence: None, ..seeded }
}

pub fn heuristic() -> impl Strategy<Value = Heuristic> {
    prop_oneof![Just(Heuristic::SurfaceArea), Just(Heuristic::Median), Just(Heuristic::Midpoint)]
}

/// A point within `2^bits` steps on each axis. Most lie on a coarse grid or a step off it, so that
/// things touch exactly, just miss, and run parallel.
pub fn point(bits: u32) -> impl Strategy<Value = Vec3> + Clone {
    let limit = ((1i64 << bits) - 1) as i32;
    let on_grid = (-3..=3, -1..=1, 0..3).prop_map(move |(place, nudge, chance)| {
        place * (limit / 4) + if chance == 0 { nudge } else { 0 }
    });
    let coordinate = prop_oneof![3 => on_grid, 1 => -limit..=limit];
    [coordinate.clone(), coordinate.clone(), coordinate].prop_map(Vec3::from_bits)
}

/// SplitMix64, for inputs too large for proptest.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    pub fn between(&mut self, min: Vec3, max: Vec3) -> Vec3 {
        let (min, max) = (min.to_bits(), max.to_bits());
        let span = |axis: usize| max[axis].abs_diff(min[axis]) as usize + 1;
        Vec3::from_bits([0, 1, 2].map(|a| min[a].wrapping_add(self.below(span(a)) as i32)))
    }
}
