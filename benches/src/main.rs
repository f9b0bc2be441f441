//! samehit beside the float libraries: `cargo xtask bench`.
//!
//! Each module adds its workloads to one [`Bench`].

#[macro_use]
mod host;

mod cliffs;
mod convex;
#[cfg(feature = "rapier")]
mod dynamics;
#[cfg(feature = "embree")]
mod embree;
mod engines;
mod harness;
mod heightfield;
mod inputs;
mod level;
mod mesh;
mod report;
mod scaled;
mod scaling;
mod scene;
mod structures;
mod surface;
mod voxels;

use std::process::ExitCode;

use anyhow::{Result, bail};
use harness::Bench;

const USAGE: &str = "\
usage: cargo xtask bench [--features embree,physx,jolt] [--wasm] [OPTIONS] [WORKLOAD...]

Runs every race whose name starts with a WORKLOAD, or all races. A ratio is the peer's time over ours.
A study, such as `structures`, prints its own table and runs only when it is named.

  --wasm        in Node, with simd128 on both sides
  --json        one line a row: workload, input, peer, ratio
  --input TEXT  only inputs whose name holds TEXT
  --peer TEXT   only peers whose name holds TEXT
  --rounds N    how often each side runs; the best counts (default 5)
  --plot FILE   where `structures` draws its first mesh, as SVG
  --list        the names of the races and studies

SAMEHIT_DATA names the folder of real meshes. Without them, only generated inputs run.";

fn main() -> ExitCode {
    let ending = run().inspect_err(|error| eprintln!("error: {error:#}"));
    ending.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let mut bench = Bench::default();
    let mut arguments = host::arguments().into_iter();
    while let Some(argument) = arguments.next() {
        match (argument.as_str(), &mut bench.options) {
            ("--json", options) => options.is_json = true,
            ("--list", options) => options.is_listing = true,
            ("--input", options) => options.input = value(&argument, arguments.next())?,
            ("--peer", options) => options.peer = value(&argument, arguments.next())?,
            ("--plot", options) => options.plot = Some(value(&argument, arguments.next())?),
            ("--rounds", options) => options.rounds = value(&argument, arguments.next())?,
            ("--help" | "-h", _) => {
                println!("{USAGE}");
                return Ok(());
            }
            (option, _) if option.starts_with('-') => bail!("unknown option {option}\n\n{USAGE}"),
            (_, options) => options.workloads.push(argument),
        }
    }
    #[cfg(feature = "rapier")]
    dynamics::run(&mut bench)?;
    if !cfg!(feature = "rapier") {
        mesh::run(&mut bench)?;
        engines::run(&mut bench)?;
        heightfield::run(&mut bench)?;
        scaled::run(&mut bench)?;
        voxels::run(&mut bench)?;
        structures::run(&mut bench)?;
        scaling::run(&mut bench)?;
        scene::run(&mut bench)?;
        convex::run(&mut bench)?;
        cliffs::run(&mut bench)?;
    }
    bench.finish()
}

fn value<T: std::str::FromStr>(option: &str, text: Option<String>) -> Result<T> {
    match text.and_then(|text| text.parse().ok()) {
        Some(value) => Ok(value),
        None => bail!("{option} needs a valid value\n\n{USAGE}"),
    }
}
