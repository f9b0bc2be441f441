//! The proof for the library's own queries on each board.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::functions;
use super::graph::Graph;
use super::program::Program;
use crate::cross::{Build, FIRMWARE_PROFILE, Profile};
use crate::platform::{BOARDS, M0, Platform};
use crate::platforms::RUNNER;
use crate::process::output;
use crate::table;

/// The functions of the runner's `faults` that have no bound, and what must be said of each.
const UNBOUNDED: [(&str, &str); 5] = [
    ("recursion", "a cycle"),
    ("callback_cycle", "a cycle"),
    ("unresolved", "an unresolved call"),
    ("in_rom", "an unresolved call"),
    ("unknown_frame", "an unknown frame"),
];

pub fn run(names: &[&str], is_lean: bool) -> Result<()> {
    let named = names.iter().map(|name| Platform::named(name, &BOARDS));
    let boards = if names.is_empty() { BOARDS.to_vec() } else { named.collect::<Result<_>>()? };
    let features = if is_lean { "--features=shapes" } else { "--features=suite" };
    let build = Build {
        folder: RUNNER,
        profile: Profile::Release,
        arguments: &["--bin=proof", "--bin=faults", features],
        environment: &FIRMWARE_PROFILE,
    };
    build.run(&boards)?;

    let (mut rows, mut faults) = (Vec::<Vec<String>>::new(), Vec::new());
    for &board in &boards {
        find_planted_faults(&build.artifact(board, "faults")).context(board.name)?;
        let path = build.artifact(board, "proof");
        let program = Program::read(&path)?;
        let mut graph = Graph::new(&program);
        for (row, (job, painted)) in painted_runs(board, &path)?.into_iter().enumerate() {
            let whose = format!("{job} on {}", board.name);
            let function = functions(&program, &format!("prove_{job}"))?[0].1;
            let bound = graph.bound(function).with_context(|| format!("{whose} has no bound"))?;
            faults.extend(bound.panics.iter().map(|panic| format!("{whose} can panic: {panic}")));
            if painted > bound.stack {
                faults.push(format!(
                    "{whose} took {painted} bytes, over its bound of {}",
                    bound.stack
                ));
            }
            if row == rows.len() {
                rows.push(vec![job]);
            }
            rows[row].push(format!("{} ({painted})", bound.stack));
        }
    }
    let heading =
        ["stack bound (most painted), bytes"].into_iter().chain(boards.iter().map(|it| it.name));
    table::print(&heading.collect::<Vec<_>>(), &rows);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("\nno path leads to a panic");
    Ok(())
}

/// Each job of the image, and the most stack that it was seen to take.
fn painted_runs(board: Platform, path: &Path) -> Result<Vec<(String, u32)>> {
    let mut qemu = board.command(path)?;
    if board == M0 {
        qemu.args(["-global", "nrf51-soc.sram-size=131072"]);
    }
    let parse = |line: &str| {
        let (job, bytes) =
            line.split_once('\t').with_context(|| format!("the runner printed `{line}`"))?;
        Ok((job.to_owned(), bytes.parse()?))
    };
    let runs = output(&mut qemu)?.lines().map(parse).collect::<Result<Vec<_>>>()?;
    ensure!(!runs.is_empty(), "no job ran on {}", board.name);
    Ok(runs)
}

/// Shows that this compiler's code is read well enough to find each kind of fault.
fn find_planted_faults(path: &Path) -> Result<()> {
    let program = Program::read(path)?;
    let mut graph = Graph::new(&program);
    let mut bound = |name| functions(&program, name).and_then(|found| graph.bound(found[0].1));

    let sound = bound("sound")?;
    ensure!(sound.panics.is_empty(), "a panic was found in a function that has none");
    ensure!((4000..4200).contains(&sound.stack), "4,000 bytes of stack read {}", sound.stack);
    let panics = &bound("index")?.panics;
    ensure!(
        panics.iter().any(|it| it.contains("panic_bounds_check")),
        "a planted index was missed"
    );
    for (name, expected) in UNBOUNDED {
        let found = bound(name).err().map(|error| error.to_string()).unwrap_or_default();
        ensure!(
            found.starts_with(expected),
            "`{name}` has {expected}, but what was found is `{found}`"
        );
    }
    Ok(())
}
