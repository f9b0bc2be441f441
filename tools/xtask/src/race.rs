//! The benchmark's `mcu-*` rows: instructions beside parry3d's on the boards.

use anyhow::{Result, bail};

use crate::cross::Build;
use crate::footprint::cook_level;
use crate::platform::{M3, M4, Platform, RV32};
use crate::platforms::RUNNER;
use crate::process::output;
use crate::table;

pub const WORKLOADS: [&str; 3] = ["mcu-distance", "mcu-ray", "mcu-sweep"];

/// parry3d allocates. Cargo ignores this where the target is installed.
pub const WITH_ALLOC: (&str, &str) = ("CARGO_UNSTABLE_BUILD_STD", "core,alloc");

/// The M4 with its floating-point unit in use.
const M4F: Platform = Platform { name: "m4f", triple: "thumbv7em-none-eabihf", ..M4 };
const BOARDS: [Platform; 3] = [M3, RV32, M4F];

/// An error that names the first missing target or emulator.
pub fn can_run() -> Result<()> {
    Build::default().command("build", &BOARDS).map(drop)
}

pub fn run(workloads: &[&str], is_json: bool) -> Result<()> {
    let build = Build {
        folder: RUNNER,
        arguments: &["--bin=race", "--features=peer"],
        environment: &[("SAMEHIT_COOKED", &cook_level()?), WITH_ALLOC],
        ..Build::default()
    };

    let (mut rows, mut means) = (Vec::new(), Vec::new());
    for board in BOARDS {
        // One build a board, as Cargo would merge their incompatible critical sections.
        let text = output(&mut board.command(&build.program(board, "race")?)?)?;
        for &workload in workloads {
            let mut logarithms = Vec::new();
            for line in text.lines().filter(|line| line.starts_with(workload)) {
                let [_, shapes, ours, theirs, stack] = line.split('\t').collect::<Vec<_>>()[..]
                else {
                    bail!("the runner printed `{line}`");
                };
                let (input, ratio) = (
                    format!("{}/{shapes}", board.name),
                    theirs.parse::<f64>()? / ours.parse::<f64>()?,
                );
                if is_json {
                    println!(
                        r#"{{"workload":"{workload}","input":"{input}","peer":"parry3d","ratio":{ratio:.3}}}"#
                    );
                }
                rows.push(vec![
                    workload.into(),
                    input,
                    ours.into(),
                    theirs.into(),
                    format!("{ratio:.2}"),
                    stack.into(),
                ]);
                logarithms.push(ratio.ln());
            }
            let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
            means.push(vec![workload.into(), board.name.into(), format!("{mean:.2}")]);
        }
    }
    if !is_json {
        table::print(
            &["workload", "input", "our instructions", "parry3d's", "ratio", "our stack"],
            &rows,
        );
        table::print(&["workload", "board", "geometric mean of the ratios"], &means);
    }
    Ok(())
}
