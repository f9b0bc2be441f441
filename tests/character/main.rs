//! The character mover, driven tick after tick.

mod abilities;
mod crowd;
#[path = "../scene/dice.rs"]
mod dice;
mod joiner;
mod platforms;
mod roaming;
mod stage;
mod steps;
mod walking;

/// The number of random cases to run: `usual` times `SAMEHIT_SCALE`, if that is set.
fn cases(usual: u64) -> u64 {
    usual * std::env::var("SAMEHIT_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Each case's number, with dice of its own.
fn each_case(usual: u64) -> impl Iterator<Item = (u64, dice::Dice)> {
    (0..cases(usual)).map(|case| (case, dice::Dice::new(case)))
}
