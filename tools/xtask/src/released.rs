//! What was released still builds, opens and runs.
//!
//! It works on two copies of the project in the target folder: the release, and today's with the
//! release's programs laid over it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::package::feature_names;
use crate::process::{self, cargo, output, root, target_dir};

/// The commit of each release.
pub const RELEASES: [&str; 1] = ["821cc62"];

/// The crates whose API is promised, with their folders.
const CRATES: [(&str, &str); 2] = [("samehit", ""), ("samehit-cook", "tools/cook")];

/// What a release has of programs that use those crates.
const PROGRAMS: [&str; 5] = ["tests", "examples", "tools/oracle", "tools/cook/tests", "tools/cli"];

/// What a release's rustdoc lists and no program can have used. This trait lets a constant be a
/// pattern, and nothing makes a constant `Points`.
const UNUSABLE: &str = "samehit/struct.Points.html#impl-StructuralPartialEq-for-Points%3C'_%3E";

pub fn run() -> Result<()> {
    for release in RELEASES {
        let [old, mixed] = ["old", "mixed"].map(|name| target_dir().join("released").join(name));
        for folder in [&old, &mixed] {
            fs::remove_dir_all(folder).ok();
        }
        export(release, &[], &old)?;
        stored_files_are_kept(release, &old)?;
        names_are_kept(&old)?;

        copy_checkout(&mixed)?;
        export(release, &["tools/cli/tests", "tools/cook/tests", "examples/keep"], &mixed)?;
        // That release refused floating joints, so its test of the refusal needs another type.
        let test = mixed.join("tools/cli/tests/command/robot.rs");
        fs::write(&test, fs::read_to_string(&test)?.replace("\\\"floating\\\"", "\\\"screw\\\""))?;
        // The command's flags, scene files, answers and serde forms, as that release tested them.
        let tests = ["test", "--profile=dev", "--package=samehit-cli", "--test=command"];
        process::run(cargo_in(&mixed).args(tests).env_remove("SAMEHIT_DATA"))?;

        export(release, &PROGRAMS, &mixed)?;
        programs_build(&old, &mixed)?;
        println!("all that {release} released still builds and opens");
    }
    Ok(())
}

pub fn cargo_in(folder: &Path) -> Command {
    let mut cargo = cargo("");
    cargo.current_dir(folder);
    cargo
}

fn git(arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.current_dir(root()).args(arguments);
    git
}

/// Writes some paths of a commit, or all, into `folder`.
pub fn export(commit: &str, paths: &[&str], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let archive = folder.with_extension("tar");
    process::run(git(&["archive", "--output"]).arg(&archive).arg(commit).args(paths))
        .with_context(|| format!("this clone must have the commit {commit}"))?;
    process::run(Command::new("tar").arg("-xmf").arg(archive).current_dir(folder))
}

fn copy_checkout(folder: &Path) -> Result<()> {
    let files =
        output(&mut git(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"]))?;
    for file in files.split_terminator('\0').filter(|file| root().join(file).is_file()) {
        fs::create_dir_all(folder.join(file).parent().unwrap_or(folder))?;
        fs::copy(root().join(file), folder.join(file))?;
    }
    Ok(())
}

/// Today's tests open a stored file of each format. Those must be the release's own bytes.
fn stored_files_are_kept(release: &str, old: &Path) -> Result<()> {
    let files = output(&mut git(&["ls-tree", "-r", "--name-only", release, "tests"]))?;
    let stored: Vec<_> = files.lines().filter(|file| file.ends_with(".bin")).collect();
    ensure!(!stored.is_empty(), "{release} has no stored files");
    for file in stored {
        let is_kept = fs::read(root().join(file)).ok() == Some(fs::read(old.join(file))?);
        ensure!(is_kept, "{file} is not what {release} stored");
    }
    Ok(())
}

/// Each item, method, field, variant and trait implementation in the release's rustdoc is in today's.
/// That covers the names which none of the release's own programs uses.
fn names_are_kept(old: &Path) -> Result<()> {
    let [before, now] = [old, root()].map(documented);
    let (before, now) = (before?, now?);
    ensure!(
        before.contains("samehit/struct.Scene.html#method.raycast"),
        "rustdoc's pages have a new form"
    );
    let lost: Vec<_> = before.difference(&now).filter(|&it| it != UNUSABLE).cloned().collect();
    ensure!(lost.is_empty(), "these released names are gone:\n{}", lost.join("\n"));
    Ok(())
}

/// The links to all that the crates in `folder` make public.
fn documented(folder: &Path) -> Result<BTreeSet<String>> {
    let pages = target_dir().join("doc");
    let mut doc = cargo_in(folder);
    doc.args(["doc", "--quiet", "--lib", "--no-deps", "--all-features"]);
    let mut pending = Vec::<PathBuf>::new();
    for (name, _) in CRATES {
        doc.args(["--package", name]);
        pending.push(pages.join(name.replace('-', "_")));
    }
    for stale in &pending {
        fs::remove_dir_all(stale).ok();
    }
    process::run(&mut doc)?;

    let kinds = ["method.", "tymethod.", "variant.", "structfield.", "associated", "impl-"];
    let mut links = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir()?.flatten().map(|entry| entry.path()));
            continue;
        }
        let (page, text) = (path.strip_prefix(&pages)?.display(), fs::read_to_string(&path)?);
        // A private module has only pages that redirect.
        if path.extension().is_some_and(|it| it == "html")
            && !text.contains("http-equiv=\"refresh\"")
        {
            links.insert(page.to_string());
            // What other crates implement for every type comes last, and changes with them.
            let own = text.split("<h2 id=\"blanket-implementations\"").next().unwrap_or_default();
            let anchors = own.split(" id=\"").skip(1).filter_map(|rest| rest.split('"').next());
            let anchors = anchors.filter(|id| kinds.iter().any(|kind| id.starts_with(kind)));
            // A derive names the lifetime that the same implementation by hand leaves out.
            let anchors = anchors.map(|id| id.replace("%3C'a%3E", "%3C'_%3E"));
            links.extend(anchors.map(|anchor| format!("{page}#{anchor}")));
        }
    }
    Ok(links)
}

/// The release's tests, examples and command compile, with each of its features named.
fn programs_build(old: &Path, mixed: &Path) -> Result<()> {
    for (name, folder) in CRATES {
        let features = feature_names(&old.join(folder).join("Cargo.toml"))?.join(",");
        let mut check = cargo_in(mixed);
        check.args(["check", "--package", name, "--features", &features]);
        for (kind, place) in [("--test", "tests"), ("--example", "examples")] {
            for entry in old.join(folder).join(place).read_dir().into_iter().flatten() {
                let path = entry?.path();
                if path.extension().is_some_and(|it| it == "rs") || path.join("main.rs").is_file() {
                    check.arg(kind).args(path.file_stem());
                }
            }
        }
        process::run(&mut check)?;
    }
    process::run(cargo_in(mixed).args(["check", "--package=samehit-cli"]))?;
    process::run(cargo_in(&mixed.join("examples/lockstep")).arg("check"))
}
