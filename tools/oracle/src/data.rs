//! What the environment tells a test: where the real data is, and how long to run.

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

/// The number of random cases to run: `usual` times `SAMEHIT_SCALE`, if that is set.
pub fn cases(usual: u64) -> u64 {
    std::env::var("SAMEHIT_SCALE").map_or(usual, |scale| usual * scale.parse::<u64>().unwrap())
}
