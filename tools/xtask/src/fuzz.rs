//! Running the fuzzers, and replaying their inputs on other platforms.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cross::Build;
use crate::platform::{AARCH64, POWERPC, Platform};
use crate::process::{self, Tool, cargo, long_output, root, target_dir};

const CARGO_FUZZ: Tool = Tool { program: "cargo-fuzz", install: "cargo install cargo-fuzz" };

/// The targets that are not built for other platforms.
const HOST_ONLY: [&str; 2] = ["oracle", "parsers"];

/// The inputs that the fuzzers have found on this machine. `fuzz/corpus` holds a few for all.
fn found_corpus() -> PathBuf {
    target_dir().join("corpus")
}

fn found_inputs() -> usize {
    let folders = fs::read_dir(found_corpus()).into_iter().flatten().flatten();
    folders.filter_map(|folder| fs::read_dir(folder.path()).ok()).map(Iterator::count).sum()
}

fn targets() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for file in fs::read_dir(root().join("fuzz/fuzz_targets"))? {
        names.extend(file?.path().file_stem().map(|stem| stem.to_string_lossy().into_owned()));
    }
    names.sort();
    Ok(names)
}

/// Runs the targets called `names`, or all, for `seconds` each.
pub fn run(seconds: &str, names: &[&str]) -> Result<()> {
    let seconds = seconds.parse::<u32>().ok().filter(|&seconds| seconds > 0);
    let seconds = seconds.context("give the seconds for each target, such as 600")?;
    let known = targets()?;
    let known: Vec<_> = known.iter().map(String::as_str).collect();
    for name in names {
        ensure!(known.contains(name), "`{name}` is not one of the targets {}", known.join(", "));
    }
    CARGO_FUZZ.find()?;

    let mut failed = Vec::new();
    for name in if names.is_empty() { &known } else { names } {
        let corpora = [found_corpus(), root().join("fuzz/corpus")].map(|folder| folder.join(name));
        corpora.iter().try_for_each(fs::create_dir_all)?;
        // Without a sanitizer the stable compiler will do, and the library is safe code but for
        // its SIMD lanes.
        let mut fuzzer = cargo("");
        fuzzer.args(["fuzz", "run", "--sanitizer=none", "--debug-assertions", name]).args(corpora);
        fuzzer.args([
            "--",
            "-timeout=20",
            "-verbosity=0",
            "-print_final_stats=1",
            "-len_control=0",
        ]);
        if process::run(fuzzer.arg(format!("-max_total_time={seconds}"))).is_err() {
            failed.push(*name);
        }
    }
    ensure!(failed.is_empty(), "{} failed; the inputs are in fuzz/artifacts", failed.join(", "));
    Ok(())
}

/// Replays the corpus here, with overflow checks, and compares each digest with that of the variant
/// for small processors and with the platforms'.
pub fn replay(names: &[&str]) -> Result<()> {
    let platforms = names.iter().map(|name| Platform::named(name, &[AARCH64, POWERPC]));
    let platforms = platforms.collect::<Result<Vec<_>>>()?;
    let corpora = [root().join("fuzz/corpus"), found_corpus()];
    let arguments = ["--example", "replay", "--no-default-features"];

    // A fuzzer leaves thousands of inputs, which are worth an optimised build and a second each.
    let found = found_inputs();
    let profile = if found == 0 { "dev" } else { "release" };
    let more = Duration::from_secs(found.try_into()?);

    let on_host = |features| {
        let mut host = cargo("fuzz");
        host.args(["run", "--profile", profile]).args(arguments).args([features, "--"]);
        long_output(host.args(&corpora), more)
    };
    let here = on_host("--features=tools")?;
    println!("{} inputs pass on this machine", here.lines().count());
    compare(&here, &on_host("--features=tools,samehit/small")?, "the small variant", &[])?;

    for platform in platforms {
        let build = Build { folder: "fuzz", arguments: &arguments, ..Build::default() };
        let mut emulator = platform.command(&build.program(platform, "examples/replay")?)?;
        let there = long_output(emulator.args(&corpora), more)?;
        compare(&here, &there, platform.triple, &HOST_ONLY)?;
    }
    Ok(())
}

/// Both runs have a line for each input, but for those of the targets that are `left_out` there.
fn compare(here: &str, there: &str, place: &str, left_out: &[&str]) -> Result<()> {
    let is_run = |line: &&str| !left_out.iter().any(|target| line.starts_with(target));
    let mut found = there.lines();
    for expected in here.lines().filter(is_run) {
        let found = found.next().unwrap_or("nothing");
        ensure!(expected == found, "{place} gives\n{found}\nwhere this machine gives\n{expected}");
    }
    println!("{} inputs give the same digests on {place}", there.lines().count());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_that_differs_or_stops_short_fails() {
        let here = "simd seed 0 aa\nsimd seed 1 bb\noracle seed 0 cc";
        let verdict = |there| compare(here, there, "there", &HOST_ONLY).is_ok();
        assert!(verdict("simd seed 0 aa\nsimd seed 1 bb"));
        assert!(!verdict("simd seed 0 aa\nsimd seed 1 ff") && !verdict("simd seed 0 aa"));
    }
}
