//! The character mover, driven tick after tick.

use samehit_oracle::cases;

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

/// Each case's number, with dice of its own.
fn each_case(usual: u64) -> impl Iterator<Item = (u64, dice::Dice)> {
    (0..cases(usual)).map(|case| (case, dice::Dice::new(case)))
}
