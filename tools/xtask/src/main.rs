//! The project's own tasks, run as `cargo xtask TASK`.

mod cross;
mod platform;
mod platforms;
mod process;
mod table;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask TASK

  bench [ARGUMENTS]     time the library beside its peers
  platforms [NAME...]   run the conformance suite on every platform, or on those named
  pin                   store this machine's conformance digests as the expected ones";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match dispatch(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["bench", rest @ ..] => bench(rest),
        ["platforms", names @ ..] => platforms::run(names),
        ["pin"] => platforms::pin(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("`{}` is no task\n\n{USAGE}", arguments.join(" ")),
    }
}

/// A leading `--features LIST` goes to Cargo, and the rest to the benchmarks.
fn bench(arguments: &[&str]) -> Result<()> {
    let (to_cargo, rest) = arguments.split_at(match arguments {
        ["--features", _, ..] => 2,
        _ => 0,
    });
    let mut cargo = process::cargo("benches");
    process::run(cargo.args(["run", "--release"]).args(to_cargo).arg("--").args(rest))
}
