//! Finding the real data that some tests run on.

use std::io::Write;
use std::path::PathBuf;

/// The folder that `SAMEHIT_DATA` names. Without one, it says that the calling test is skipped.
pub fn real_data() -> Option<PathBuf> {
    let folder =
        std::env::var_os("SAMEHIT_DATA").map(|folder| std::path::absolute(folder).unwrap());
    if folder.is_none() {
        // The harness hides what a passing test prints through the macros.
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        _ = writeln!(std::io::stderr(), "SKIPPED on real data, as SAMEHIT_DATA is not set: {test}");
    }
    folder
}
