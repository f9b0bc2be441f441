//! The project's own tasks, run as `cargo xtask TASK`.

mod bench;
mod cooking;
mod cross;
mod crossplay;
mod firmware;
mod footprint;
mod fuzz;
mod image;
mod lint;
mod package;
mod platform;
mod platforms;
mod process;
mod race;
mod table;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask TASK

  bench [ARGUMENTS]           time the library beside its peers
  platforms [NAME...]         run the conformance suite on every platform, or on those named
  crossplay                   play the lockstep example against an emulated PowerPC
  pin                         store this machine's conformance digests as the expected ones
  footprint [--limits]        measure flash, stack and instructions on the boards, or only stack
  footprint --panda           the same for the Panda arm in SAMEHIT_DATA, on the Cortex-M4
  firmware                    run the firmware example and check its size
  fuzz SECONDS [TARGET...]    run each fuzzer, or those named, for so long
  fuzz --replay [NAME...]     replay the corpus here, and compare with aarch64 or powerpc
  package                     install from git, and run the README's examples from outside
  package --features          check that each feature builds alone, and all but each
  package --powerpc           check that files cook to the same bytes on PowerPC
  lint host|boards            rustfmt, clippy and rustdoc; clippy on code for other platforms";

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
        ["bench", rest @ ..] => bench::run(rest),
        ["platforms", names @ ..] => platforms::run(names),
        ["footprint"] => footprint::run(),
        ["footprint", "--limits"] => footprint::limits(),
        ["footprint", "--panda"] => footprint::panda(),
        ["firmware"] => firmware::run(),
        ["fuzz", "--replay", names @ ..] => fuzz::replay(names),
        ["fuzz", seconds, names @ ..] => fuzz::run(seconds, names),
        ["lint", "host"] => lint::host(),
        ["lint", "boards"] => lint::boards(),
        ["package"] => package::run(),
        ["package", "--features"] => package::features(),
        ["package", "--powerpc"] => cooking::on_powerpc(),
        ["crossplay"] => crossplay::run(),
        ["pin"] => platforms::pin(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("`{}` is no task\n\n{USAGE}", arguments.join(" ")),
    }
}
