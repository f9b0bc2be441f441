//! Handing the benchmarks' arguments to the two places that run them.

use anyhow::Result;

use crate::{process, race};

/// A leading `--features LIST` goes to Cargo, and the rest to the benchmarks. The `mcu-*` rows
/// run on the emulated boards, when they are named or when nothing narrows the choice.
pub fn run(arguments: &[&str]) -> Result<()> {
    let (to_cargo, rest) = arguments.split_at(match arguments {
        ["--features", _, ..] => 2,
        _ => 0,
    });
    let (on_boards, on_host): (Vec<&str>, Vec<&str>) =
        rest.iter().partition(|name| name.starts_with("mcu"));
    let is_narrowed = on_host.iter().any(|&argument| argument != "--json");
    if is_narrowed || on_boards.is_empty() {
        let mut cargo = process::cargo("benches");
        process::run(cargo.args(["run", "--release"]).args(to_cargo).arg("--").args(on_host))?;
    }

    let is_everything = !is_narrowed && on_boards.is_empty();
    let is_wanted =
        |workload: &&str| is_everything || on_boards.iter().any(|name| workload.starts_with(name));
    let workloads: Vec<_> = race::WORKLOADS.into_iter().filter(is_wanted).collect();
    if workloads.is_empty() {
        anyhow::ensure!(
            on_boards.is_empty(),
            "the rows on boards are {}",
            race::WORKLOADS.join(", ")
        );
        return Ok(());
    }
    match race::can_run() {
        Err(missing) if is_everything => {
            eprintln!("the mcu-* rows are left out: {missing:#}");
            Ok(())
        }
        ready => ready.and_then(|()| race::run(&workloads, rest.contains(&"--json"))),
    }
}
