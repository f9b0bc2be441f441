//! The robot checks beside those of the first release.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::{self, output, root, target_dir};
use crate::released::{RELEASES, cargo_in, export};
use crate::table;

pub const PLANNER: &str = "examples/planner";

/// The two programs take turns, and the best of each counts.
const ROUNDS: usize = 2;

/// Builds the planner example's `speed` against both libraries, and runs them in turn.
pub fn race() -> Result<()> {
    let (release, old) = (RELEASES[0], target_dir().join("released/bench"));
    if !old.join("Cargo.toml").is_file() {
        export(release, &[], &old)?;
    }
    let mut copy = Command::new("cp");
    process::run(copy.arg("-Rp").arg(root().join(PLANNER)).arg(old.join("examples")))?;
    let mut programs = Vec::new();
    for (name, tree) in [("speed-today", root()), ("speed-released", &old)] {
        // Both land in one place, so this one is linked anew.
        let built = target_dir().join("release/speed");
        fs::remove_file(&built).ok();
        process::run(cargo_in(&tree.join(PLANNER)).args(["build", "--release", "--bin=speed"]))?;
        programs.push(built.with_file_name(name));
        fs::copy(&built, built.with_file_name(name))?;
    }

    let mut runs = Vec::new();
    for program in programs.iter().cycle().take(2 * ROUNDS) {
        runs.push(output(&mut Command::new(program))?);
    }
    let mut rows = Vec::new();
    for line in 0..runs[0].lines().count() {
        let field = |run: usize, at| {
            runs[run]
                .lines()
                .nth(line)
                .and_then(|it| it.split('\t').nth(at))
                .context("a line is short")
        };
        let mut best = [f64::MAX; 2];
        for run in 0..runs.len() {
            best[run % 2] = best[run % 2].min(field(run, 1)?.parse::<f64>()? / 1000.0);
        }
        let (name, ours, theirs) = (field(0, 0)?, field(0, 2)?, field(1, 2)?);
        let differ = ours.bytes().zip(theirs.bytes()).filter(|(a, b)| a != b).count();
        ensure!(
            100 * differ <= ours.len(),
            "{name}: {differ} answers differ, so the times do not compare"
        );
        let times = [best[0], best[1], best[1] / best[0]].map(|figure| format!("{figure:.2}"));
        rows.push(
            [name.to_owned()]
                .into_iter()
                .chain(times)
                .chain([format!("{differ} of {}", ours.len())])
                .collect(),
        );
    }
    table::print(
        &["Check", "Today, µs", &format!("{release}, µs"), "Ratio", "Answers that differ"],
        &rows,
    );
    Ok(())
}
