//! That a walk on a small processor takes time linear in its candidates.

use anyhow::{Result, bail, ensure};

use crate::cross::{Build, FIRMWARE_PROFILE, Profile};
use crate::platform::M3;
use crate::platforms::RUNNER;
use crate::process::{cargo, output};
use crate::table;

/// Ten times the candidates may take this many times the instructions, since answers are sorted too.
const MOST_GROWTH: u64 = 15;

pub fn run() -> Result<()> {
    let arguments = ["--bin=walks", "--features=suite"];
    let here = output(cargo(RUNNER).arg("run").args(arguments))?;
    let build = Build {
        folder: RUNNER,
        profile: Profile::Release,
        arguments: &arguments,
        environment: &FIRMWARE_PROFILE,
    };
    let there = output(&mut M3.command(&build.program(M3, "walks")?)?)?;
    ensure!(there.lines().count() == here.lines().count(), "the board printed\n{there}");

    let (mut rows, mut faults) = (Vec::new(), Vec::new());
    for (line, expected) in there.lines().zip(here.lines()) {
        let [walk, digest, few, some, many] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("the runner printed `{line}`");
        };
        if !expected.starts_with(&format!("{walk}\t{digest}")) {
            faults.push(format!("{walk}: the answers are not this machine's"));
        }
        if many.parse::<u64>()? > MOST_GROWTH * some.parse::<u64>()? {
            faults.push(format!(
                "{walk}: ten times the candidates take over {MOST_GROWTH} times as long"
            ));
        }
        rows.push([walk, few, some, many].map(String::from).to_vec());
    }
    table::print(&["instructions on the M3", "10 candidates", "100", "1,000"], &rows);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
