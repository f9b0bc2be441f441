//! The project's own tasks, run as `cargo xtask TASK`.

mod bench;
mod bindings;
mod cooking;
mod cross;
mod crossplay;
mod firmware;
mod footprint;
mod fuzz;
mod image;
mod imports;
mod layers;
mod lint;
mod package;
mod platform;
mod platforms;
mod process;
mod prove;
mod race;
mod released;
mod robot;
mod table;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask TASK

  bench [ARGUMENTS]           time the library beside its peers
  bench robot                 time the Panda in SAMEHIT_DATA beside the first release
  platforms [NAME...]         run the conformance suite on every platform, or on those named
  crossplay                   play the lockstep example against an emulated PowerPC
  bindings [NAME...]          test the other languages, or those named, and compare their digests
  pin                         store this machine's conformance digests as the expected ones
  footprint                   measure flash, stack and instructions on the boards
  footprint --limits [NAME...]  only the worst stacks, on every board or on those named
  footprint --panda           the same for the Panda arm in SAMEHIT_DATA, on the Cortex-M4
  footprint --bodies          the RAM of a dozen rigid bodies on the Cortex-M4
  footprint --walks           instructions for walks of 10, 100 and 1,000 candidates on the M3
  firmware                    run the firmware example and check its size
  prove [ARGUMENTS]           bound the stack and rule out panics on the boards; see prove --help
  fuzz SECONDS [TARGET...]    run each fuzzer, or those named, for so long
  fuzz --replay [NAME...]     replay the corpus here, and compare with aarch64 or powerpc
  package                     install from git, and run the README's examples from outside
  package --features          check that each feature builds alone, and all but each
  package --oldest-rust       check the library with the compiler in SAMEHIT_OLDEST_RUST
  package --powerpc           check that files cook to the same bytes on PowerPC
  released                    check that all that was released still builds, opens and runs
  layers                      check the library's imports and names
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
        ["bench", "robot"] => robot::race(),
        ["bench", rest @ ..] => bench::run(rest),
        ["platforms", names @ ..] => platforms::run(names),
        ["footprint"] => footprint::run(),
        ["footprint", "--limits", names @ ..] => footprint::limits(names),
        ["footprint", "--panda"] => footprint::panda(),
        ["footprint", "--bodies"] => footprint::bodies(),
        ["footprint", "--walks"] => footprint::walks(),
        ["firmware"] => firmware::run(),
        ["prove", rest @ ..] => prove::run(rest),
        ["fuzz", "--replay", names @ ..] => fuzz::replay(names),
        ["fuzz", seconds, names @ ..] => fuzz::run(seconds, names),
        ["lint", "host"] => lint::host(),
        ["lint", "boards"] => lint::boards(),
        ["package"] => package::run(),
        ["package", "--features"] => package::features(),
        ["package", "--oldest-rust"] => package::oldest_rust(),
        ["released"] => released::run(),
        ["layers"] => layers::run(),
        ["package", "--powerpc"] => cooking::on_powerpc(),
        ["crossplay"] => crossplay::run(),
        ["bindings", names @ ..] => bindings::run(names),
        ["pin"] => platforms::pin(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("`{}` is no task\n\n{USAGE}", arguments.join(" ")),
    }
}
