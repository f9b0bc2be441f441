//! Broad phases, scenes and snapshots.

mod answers;
mod broad;
mod dice;
mod merged;
mod rollback;
mod usage;
mod world;

/// The number of random cases to run: `usual` times `SAMEHIT_SCALE`, if that is set.
fn cases(usual: u64) -> u64 {
    std::env::var("SAMEHIT_SCALE").map_or(usual, |scale| usual * scale.parse::<u64>().unwrap())
}
