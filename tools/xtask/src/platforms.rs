//! Running the conformance suite everywhere, and comparing case by case.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, bail, ensure};

use crate::cross::{Build, Profile};
use crate::platform::{self, Machine, Platform};
use crate::process::{self, cargo, output};
use crate::table;

pub const RUNNER: &str = "tools/runner";

/// What the runner printed of one section: a `case DIGEST` line for each case, and then
/// `section NAME DIGEST HITS VERDICT`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Section {
    name: String,
    digest: String,
    passed: bool,
    cases: Vec<String>,
}

fn parse(text: &str) -> Result<Vec<Section>> {
    let (mut sections, mut cases) = (Vec::new(), Vec::new());
    for line in text.lines() {
        match *line.split(' ').collect::<Vec<_>>() {
            ["case", digest] => cases.push(digest.to_owned()),
            ["section", name, digest, _, verdict] => sections.push(Section {
                name: name.to_owned(),
                digest: digest.to_owned(),
                passed: verdict == "passed",
                cases: std::mem::take(&mut cases),
            }),
            _ => bail!("the runner printed `{line}`"),
        }
    }
    ensure!(!sections.is_empty() && cases.is_empty(), "the runner's output ends early");
    Ok(sections)
}

/// How `found` departs from `reference` or from the pins, a line for each section that does.
fn differences(reference: &[Section], found: &[Section]) -> Vec<String> {
    let describe = |expected: &Section| {
        let name = &expected.name;
        let Some(section) = found.iter().find(|section| section.name == *name) else {
            return Some(format!("section {name} did not run"));
        };
        let longest = section.cases.len().max(expected.cases.len());
        match (0..longest).find(|&case| section.cases.get(case) != expected.cases.get(case)) {
            Some(case) => {
                Some(format!("section {name} first differs from this machine at case {case}"))
            }
            None if section.passed => None,
            None => Some(format!(
                "section {name} misses its pin; if answers were meant to change, run `cargo xtask pin`"
            )),
        }
    };
    reference.iter().filter_map(describe).collect()
}

fn on_host(profile: &str, feature: Option<&str>) -> Result<Vec<Section>> {
    let mut cargo = cargo(RUNNER);
    // A folder of its own, so that a long build of the tests does not keep this one waiting.
    cargo.env("CARGO_TARGET_DIR", process::target_dir().join("platforms/host"));
    cargo.args(["run", "--bin", "conformance", "--features=suite", "--profile", profile]);
    cargo.args(feature.map(|feature| format!("--features=samehit/{feature}")));
    parse(&output(&mut cargo)?)
}

fn elsewhere(platforms: &[Platform]) -> Result<Vec<Result<Vec<Section>>>> {
    let mut runs = Vec::new();
    for group in platforms.chunk_by(|a, b| a.has_std() == b.has_std()) {
        let profile = if group[0].has_std() { Profile::Fast } else { Profile::Small };
        let arguments = ["--bin=conformance", "--features=suite"];
        let build = Build { folder: RUNNER, profile, arguments: &arguments, environment: &[] };
        build.run(group)?;
        runs.extend(group.iter().map(|&platform| {
            parse(&output(&mut platform.command(&build.artifact(platform, "conformance"))?)?)
        }));
    }
    Ok(runs)
}

fn host_triple() -> Result<String> {
    let mut rustc = std::process::Command::new("rustc");
    Ok(output(rustc.args(["--print", "host-tuple"]))?.trim().to_owned())
}

/// The SIMD path that the library takes on this machine.
fn host_simd() -> Result<&'static str> {
    #[cfg(target_arch = "x86_64")]
    ensure!(is_x86_feature_detected!("avx2"), "this processor lacks AVX2, so that path cannot run");
    Ok(if cfg!(target_arch = "x86_64") { "AVX2" } else { "SIMD" })
}

pub fn run(names: &[&str]) -> Result<()> {
    let chosen = names.iter().map(|name| Platform::named(name, &platform::ALL));
    let chosen: Vec<_> = chosen.collect::<Result<_>>()?;
    let platforms = if names.is_empty() { &platform::ALL[..] } else { &chosen };
    for platform in platforms {
        platform.emulator().find()?;
        if let Machine::Linux { linker, .. } = platform.machine {
            linker.find()?;
        }
    }

    let (host, simd) = (host_triple()?, host_simd()?);
    let reference = on_host("dev", None)?;
    let mut runs = vec![(host.clone(), format!("debug, {simd}"), Ok(reference.clone()))];
    if names.is_empty() {
        runs.push((host.clone(), "debug, small".into(), on_host("dev", Some("small"))));
        runs.push((host.clone(), format!("release, {simd}"), on_host("release", None)));
        runs.push((host, "release, portable".into(), on_host("release", Some("portable"))));
    }
    for (platform, sections) in platforms.iter().zip(elsewhere(platforms)?) {
        let feature = platform.feature.map(|feature| format!(", {feature}")).unwrap_or_default();
        let how = format!("{}{feature}", platform.emulator().program);
        runs.push((platform.triple.into(), how, sections));
    }

    let (mut rows, mut faults) = (Vec::new(), Vec::new());
    for (triple, how, sections) in runs {
        let (sections, found) = match sections {
            Ok(sections) => (sections.clone(), differences(&reference, &sections)),
            Err(error) => (Vec::new(), vec![format!("{error:#}")]),
        };
        faults.extend(found.iter().map(|fault| format!("{triple} ({how}): {fault}")));
        let cases: usize = sections.iter().map(|section| section.cases.len()).sum();
        let verdict = if found.is_empty() { "same bits" } else { "DIFFERS" };
        rows.push(vec![triple, how, sections.len().to_string(), cases.to_string(), verdict.into()]);
    }
    table::print(&["target", "run", "sections", "cases", "result"], &rows);
    ensure!(faults.is_empty(), "the platforms do not agree:\n{}", faults.join("\n"));
    Ok(())
}

/// Rewrites the pins from a run on this machine.
pub fn pin() -> Result<()> {
    let mut source = String::from(
        "//! The digest that each section must give. `cargo xtask pin` writes this file.\n\n\
         pub(super) const PINS: &[(&str, u64)] = &[\n",
    );
    let sections = on_host("dev", None)?;
    for Section { name, digest, .. } in &sections {
        writeln!(source, "    ({name:?}, 0x{digest}),")?;
    }
    source.push_str("];\n");
    let path = process::root().join("src/conformance/pins.rs");
    fs::write(&path, source).with_context(|| format!("cannot write {}", path.display()))?;

    let changed = sections.iter().filter(|section| !section.passed);
    match changed.map(|section| section.name.as_str()).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => println!("no digest changed"),
        names => {
            println!("changed: {names}\nif a release had the old answers, raise RESULTS_VERSION")
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUN: &str =
        "case 01\ncase 02\nsection rays aa 1 passed\ncase 03\nsection hulls bb 1 passed";

    fn faults(text: &str) -> Vec<String> {
        differences(&parse(RUN).unwrap(), &parse(text).unwrap())
    }

    #[test]
    fn a_difference_names_its_section_and_first_case() {
        assert!(faults(RUN).is_empty());
        let found = faults(&RUN.replace("02", "ff"));
        assert_eq!(found, ["section rays first differs from this machine at case 1"]);
    }

    #[test]
    fn a_missing_section_or_a_missed_pin_is_a_difference() {
        assert_eq!(faults("case 03\nsection hulls bb 1 passed"), ["section rays did not run"]);
        assert_eq!(faults(&RUN.replace("passed", "failed")).len(), 2);
    }

    #[test]
    fn output_that_stops_short_is_an_error() {
        assert!(parse("").is_err() && parse(&format!("{RUN}\ncase 04")).is_err());
    }
}
