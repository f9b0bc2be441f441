//! Writing a command's result without losing anything.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use samehit_cook::{Error, Result, is_same_file, write_file};

use crate::lines;

/// Refuses an output that is one of the files that were read, under any name.
pub fn check(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    // A terminal may be both, and loses nothing by it.
    match inputs.iter().find(|input| input.is_file() && is_same_file(input, output)) {
        Some(input) => {
            let cause = format!("this would replace an input, {}; choose another", input.display());
            Err(Error::new(cause).in_file(output))
        }
        None => Ok(()),
    }
}

/// Whether a path leads to where standard output goes.
pub fn is_standard(output: &Path) -> bool {
    is_same_file(output, Path::new("/dev/stdout"))
}

pub fn write(output: &Path, bytes: &[u8]) -> Result<()> {
    if !is_standard(output) {
        return write_file(output, bytes);
    }
    // The shell has opened it, perhaps to append, so it is not replaced.
    let mut out = io::stdout().lock();
    let written = out.write_all(bytes).and_then(|()| out.flush());
    written.map_err(|error| Error::new(error).about("cannot write").in_file(output))
}

/// Writes a file, and then its warnings and a report, which keeps out of the file's way.
pub fn deliver(output: &Path, bytes: &[u8], warnings: &[String], report: &str) -> Result<()> {
    let (report, is_standard) =
        (format!("wrote {}\n{report}", output.display()), is_standard(output));
    write(output, bytes)?;
    lines::warn(warnings);
    if is_standard {
        lines::note(report);
        return Ok(());
    }
    lines::print(report)
}
