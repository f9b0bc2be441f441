//! The other languages: each one's lints, tests and quick start, and one scenario that all must play
//! to the same digest.

mod bevy;
mod c;
mod csharp;
mod declarations;
mod generated;
mod python;
mod readme;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::process::{cargo, output, root, target_dir};
use crate::table;

pub const C_LIBRARY: &str = c::FOLDER;
pub const SCENARIO: &str = "bindings/scenario";

struct Binding {
    name: &'static str,
    /// Whether it runs when no name is given.
    is_default: bool,
    /// Runs all its checks. Given the folder of the cooked scenario, it returns what each of its
    /// runtimes printed in playing that, with a name for each.
    check: fn(&Path) -> Result<Transcripts>,
}

type Transcripts = Vec<(&'static str, String)>;

const BINDINGS: &[Binding] = &[
    Binding { name: "c", is_default: true, check: c::check },
    Binding { name: "csharp", is_default: true, check: csharp::check },
    Binding { name: "python", is_default: true, check: python::check },
    Binding { name: "python-git", is_default: false, check: python::from_git },
    Binding { name: "python-speed", is_default: false, check: python::race },
    Binding { name: "bevy", is_default: false, check: bevy::check },
];

pub fn run(names: &[&str]) -> Result<()> {
    if names == ["--write"] {
        return generated::write();
    }
    let known: Vec<_> = BINDINGS.iter().map(|binding| binding.name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no binding `{name}`; choose from {}", known.join(", "));
    }
    let cooked = folder("scenario")?;
    let reference =
        output(cargo(SCENARIO).args(["run", "--quiet", "--locked", "--"]).arg(&cooked))?;

    let mut transcripts = vec![("Rust", reference.clone())];
    for binding in BINDINGS {
        if names.contains(&binding.name) || names.is_empty() && binding.is_default {
            transcripts.extend((binding.check)(&cooked)?);
        }
    }
    let row = |(name, lines): &(&str, String)| {
        vec![name.to_string(), lines.split_whitespace().last().unwrap_or("none").into()]
    };
    table::print(&["played from", "digest"], &transcripts.iter().map(row).collect::<Vec<_>>());
    transcripts.iter().try_for_each(|(name, lines)| compare(name, lines, &reference))
}

/// A folder for one binding's build, which lasts from run to run.
fn folder(name: &str) -> Result<PathBuf> {
    let folder = target_dir().join("bindings").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The files of one kind in a folder of the checkout, in order.
fn files(folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(root().join(folder))?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    Ok(paths)
}

fn compare(name: &str, lines: &str, reference: &str) -> Result<()> {
    let mut lines = lines.lines();
    for wanted in reference.lines() {
        let line = lines.next().unwrap_or("nothing");
        ensure!(line == wanted, "{name} printed `{line}` where Rust printed `{wanted}`");
    }
    ensure!(lines.next().is_none(), "{name} printed more lines than Rust");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::compare;

    #[test]
    fn a_transcript_must_be_whole_and_equal() {
        let reference = "load 01\nwalk 02\n";
        assert!(compare("C", "load 01\r\nwalk 02", reference).is_ok());
        for wrong in ["", "load 01\n", "load 01\nwalk 03\n", "load 01\nwalk 02\nmore\n"] {
            assert!(compare("C", wrong, reference).is_err());
        }
    }
}
