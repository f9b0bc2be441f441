//! Rigid bodies against textbook mechanics, at 60 Hz with the default settings.

mod characters;
#[allow(dead_code, reason = "it is shared with the scene's tests")]
#[path = "../scene/dice.rs"]
mod dice;
mod fast;
mod joints;
mod lab;
mod levels;
mod limits;
mod mass;
#[path = "../scene/memory.rs"]
mod memory;
mod rollback;
mod sleep;
mod stacks;
mod textbook;
