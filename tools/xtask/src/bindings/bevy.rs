//! The Bevy example: its lints, its sync tests and its quick start.

use std::path::Path;

use anyhow::Result;

use super::{Transcripts, readme};
use crate::process::{cargo, run, target_dir};

const FOLDER: &str = "bindings/bevy";

/// It is Rust, and plays a game of its own in place of the scenario.
pub fn check(_cooked: &Path) -> Result<Transcripts> {
    run(cargo(FOLDER).args(["fmt", "--check"]))?;
    let lints = ["clippy", "--quiet", "--locked", "--all-targets", "--", "-D", "warnings"];
    run(cargo(FOLDER).args(lints))?;
    run(cargo(FOLDER).args(["test", "--quiet", "--locked"]))?;
    readme::follow("bindings/bevy/README.md", |shell| {
        shell.env("CARGO_TARGET_DIR", target_dir());
    })?;
    Ok(Vec::new())
}
