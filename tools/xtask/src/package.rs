//! What a user does from outside the checkout: install, depend, pick features.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{self, cargo, output, root, target_dir};

/// Installs the command from a git URL and cooks a level with it. Then runs the README's examples
/// in one new crate that depends on that URL, and in another that depends on the packaged library.
pub fn run() -> Result<()> {
    let scratch = Scratch::new()?;
    let url = snapshot(&scratch.0.join("repository"))?;

    // A debug build shares its dependencies with the other tasks that run the command.
    let mut install = cargo("");
    install.args(["install", "--quiet", "--locked", "--debug", "--git", &url, "samehit-cli"]);
    process::run(install.arg("--root").arg(&scratch.0).current_dir(&scratch.0))?;
    let mut cook = Command::new(scratch.0.join("bin/samehit"));
    cook.arg("cook").arg(root().join("examples/keep/keep.obj")).args(["-o", "level.samehit"]);
    process::run(cook.current_dir(&scratch.0))?;

    // Running the examples on it builds the package, so Cargo need not do that first.
    process::run(cargo("").args(["package", "--quiet", "--allow-dirty", "--no-verify"]))?;
    let name = concat!("samehit-", env!("CARGO_PKG_VERSION"));
    let archive = target_dir().join(format!("package/{name}.crate"));
    process::run(Command::new("tar").arg("-xmzf").arg(archive).current_dir(&scratch.0))?;

    let from_git = run_readme(&scratch.0, "from-git", &format!("git = {url:?}"))?;
    let from_package = run_readme(&scratch.0, "from-package", &format!("path = \"../{name}\""))?;
    ensure!(from_git == from_package, "the two routes print different things");
    print!("{from_git}");

    let landing = output(cargo("examples/cook-in-build").args(["run", "--quiet"]))?;
    ensure!(landing.contains("lands at [6, 2, -6]"), "the build script's level gave {landing:?}");
    Ok(())
}

/// Commits the checkout as it is now to a new repository, and gives that one's URL.
pub fn snapshot(repository: &Path) -> Result<String> {
    process::run(Command::new("git").args(["init", "--quiet", "--bare"]).arg(repository))?;
    for arguments in [&["add", "--all"][..], &["commit", "--quiet", "--message=Snapshot"]] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=xtask", "-c", "user.email=xtask@example.com"]);
        git.args(["-c", "commit.gpgsign=false", "--work-tree=.", "--git-dir"]).arg(repository);
        process::run(git.args(arguments).current_dir(root()))?;
    }
    let path = repository.to_string_lossy().replace('\\', "/");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

/// Runs each Rust block of the README as a program of a new crate, and gives what they print.
fn run_readme(scratch: &Path, name: &str, source: &str) -> Result<String> {
    let manifest = scratch.join(name).join("Cargo.toml");
    let programs = scratch.join(name).join("src/bin");
    fs::create_dir_all(&programs)?;
    let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
    fs::write(&manifest, format!("{package}[dependencies]\nsamehit = {{ {source} }}\n"))?;

    let readme = fs::read_to_string(root().join("README.md"))?;
    let mut printed = String::new();
    for (number, block) in readme.split("```rust").skip(1).enumerate() {
        let code = block.split_once('\n').and_then(|(_, rest)| rest.split("```").next());
        let code = code.filter(|code| code.contains("fn main"));
        let code = code.context("a Rust block of the README is not a whole program")?;
        let program = format!("{name}-{number}");
        fs::write(programs.join(format!("{program}.rs")), code)?;
        let mut run = cargo("");
        run.args(["run", "--quiet", "--bin", &program, "--manifest-path"]).arg(&manifest);
        printed += &output(run.current_dir(scratch))?;
    }
    ensure!(!printed.is_empty(), "the README's examples printed nothing");
    Ok(printed)
}

/// Checks the library with no feature, with each alone, and with all but each, and the cooker with
/// each of its own. Features only ever add code, so that covers how they can clash.
pub fn features() -> Result<()> {
    for (package, manifest) in
        [("samehit", "Cargo.toml"), ("samehit-cook", "tools/cook/Cargo.toml")]
    {
        let names = feature_names(&root().join(manifest))?;
        let all: Vec<&str> = (names.iter().map(String::as_str))
            .filter(|name| *name != "default" && !name.starts_with("all-"))
            .collect();
        let alone = all.iter().map(|&name| vec![name]);
        let without = all.iter().map(|name| all.iter().copied().filter(|n| n != name).collect());
        for set in [Vec::new()].into_iter().chain(alone).chain(without) {
            println!("{package}: {}", set.join(" "));
            let mut check = cargo("");
            check.args(["check", "--quiet", "--no-default-features", "--package", package]);
            process::run(check.arg("--features").arg(set.join(",")))?;
        }
    }
    Ok(())
}

/// The Cargo features that a manifest declares.
pub fn feature_names(manifest: &Path) -> Result<Vec<String>> {
    let manifest = fs::read_to_string(manifest)?;
    let table = manifest.split("[features]").nth(1).and_then(|rest| rest.split("\n[").next());
    let entries = table.context("no features")?.lines().filter(|line| !line.starts_with('#'));
    Ok(entries.filter_map(|line| Some(line.split_once(" = ")?.0.to_owned())).collect())
}

/// Checks the published crates with the compiler that their `rust-version` names.
pub fn oldest_rust() -> Result<()> {
    let wanted = env!("CARGO_PKG_RUST_VERSION");
    let folder = env::var_os("SAMEHIT_OLDEST_RUST")
        .with_context(|| format!("set SAMEHIT_OLDEST_RUST to a folder with Rust {wanted}"))?;
    let rustc = Path::new(&folder).join("bin/rustc");
    let found = output(Command::new(&rustc).arg("--version"))?;
    ensure!(found.starts_with(&format!("rustc {wanted}.")), "{found} is not Rust {wanted}");
    let mut check = cargo("");
    check.env("RUSTC", rustc).env("CARGO_TARGET_DIR", target_dir().join("oldest-rust"));
    check.args(["check", "--locked", "--package=samehit-cli", "--package=samehit"]);
    process::run(
        check.arg("--features=samehit/conformance,samehit/serde,samehit/mint,samehit/defmt"),
    )
}

/// A folder outside the checkout, removed when dropped.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = env::temp_dir().join(format!("samehit-package-{}", std::process::id()));
        fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self(folder))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
