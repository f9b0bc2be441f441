//! Python: its lints, its tests on an installed wheel, the ways to install it, and its speed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{Transcripts, folder, readme};
use crate::package::{Scratch, snapshot};
use crate::process::{Tool, cargo, output, root, run, target_dir};

const FOLDER: &str = "bindings/python";
const PYTHON: Tool = Tool { program: "python3", install: "apt-get install python3-venv" };

/// A virtual environment, by its folder of programs.
struct Environment(PathBuf);

impl Environment {
    fn new(folder: &Path) -> Result<Self> {
        let environment = Self(folder.join("bin"));
        if !environment.0.join("pip").exists() {
            run(PYTHON.command()?.args(["-m", "venv"]).arg(folder))?;
        }
        Ok(environment)
    }

    /// One that lasts from run to run, with the pinned tools and a wheel that was built just now.
    fn with_wheel(profile: &str) -> Result<Self> {
        let environment = Self::new(&folder("python")?.join("venv"))?;
        run(environment.install().args(["--requirement", "requirements-dev.txt"]))?;
        let wheels = folder("python/wheels")?;
        fs::remove_dir_all(&wheels)?;
        let mut build = environment.command("maturin");
        run(build
            .args(["build", "--quiet", "--locked", "--profile", profile, "--out"])
            .arg(&wheels))?;
        let wheel = fs::read_dir(&wheels)?.next().context("maturin built no wheel")??.path();
        run(environment.install().args(["--no-deps", "--force-reinstall"]).arg(wheel))?;
        Ok(environment)
    }

    /// A program of the environment, which leaves nothing in the checkout.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.0.join(program));
        command.current_dir(root().join(FOLDER)).env("CARGO_TARGET_DIR", target_dir());
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("RUFF_NO_CACHE", "true");
        command.env("MYPY_CACHE_DIR", target_dir().join("bindings/python/mypy"));
        command
    }

    fn install(&self) -> Command {
        let mut pip = self.command("pip");
        pip.args(["install", "--quiet", "--disable-pip-version-check"]);
        pip
    }

    /// Plays the scenario from an empty folder outside the checkout.
    fn play(&self, outside: &Scratch) -> Result<String> {
        let scenario = root().join(FOLDER).join("examples/scenario.py");
        output(self.command("python").arg(scenario).current_dir(&outside.0))
    }
}

/// All is built without optimisation, which changes no answer and takes a third of the time.
pub fn check(_cooked: &Path) -> Result<Transcripts> {
    let python = Environment::with_wheel("dev")?;
    run(cargo(FOLDER).args([
        "fmt",
        "--package=samehit-python",
        "--package=rust-loops",
        "--check",
    ]))?;
    let mut clippy = cargo(FOLDER);
    clippy.env("PYO3_PYTHON", python.0.join("python"));
    run(clippy.args(["clippy", "--quiet", "--locked", "--workspace", "--", "-D", "warnings"]))?;
    run(python.command("ruff").args(["format", "--check"]))?;
    run(python.command("ruff").arg("check"))?;
    run(&mut python.command("mypy"))?;

    // Out here, the stubs that are compared with the module are those in the wheel.
    let outside = Scratch::new()?;
    run(python.command("stubtest").arg("samehit").current_dir(&outside.0))?;
    let mut tests = python.command("pytest");
    tests.args(["--quiet", "-p", "no:cacheprovider"]).arg(root().join(FOLDER));
    run(tests.current_dir(&outside.0))?;

    readme::follow("bindings/python/README.md", |shell| {
        shell.env("CARGO_TARGET_DIR", target_dir()).env("MATURIN_PEP517_ARGS", "--profile dev");
    })?;
    Ok(vec![("Python", python.play(&outside)?)])
}

/// Installs as a user with no checkout does, into a new environment and with nothing built before.
pub fn from_git(_cooked: &Path) -> Result<Transcripts> {
    let outside = Scratch::new()?;
    let url = snapshot(&outside.0.join("repository"))?;
    let python = Environment::new(&outside.0.join("venv"))?;
    let mut install = python.install();
    install.arg(format!("git+{url}#subdirectory={FOLDER}"));
    run(install.current_dir(&outside.0).env_remove("CARGO_TARGET_DIR"))?;
    Ok(vec![("Python, from git", python.play(&outside)?)])
}

/// Times the batches beside Rust, and the Panda beside Pinocchio.
pub fn race(_cooked: &Path) -> Result<Transcripts> {
    ensure!(env::var_os("SAMEHIT_DATA").is_some(), "set SAMEHIT_DATA to the folder of real data");
    let python = Environment::with_wheel("release")?;
    run(cargo(FOLDER).args(["build", "--quiet", "--locked", "--release", "--package=rust-loops"]))?;
    run(python.install().arg("pin==4.1.0"))?;
    run(python.command("python").arg("bench/beside_pinocchio.py"))?;
    let loops = target_dir().join("release/rust-loops");
    run(python.command("python").arg("bench/batches.py").arg(loops))?;
    Ok(vec![("Python, optimised", python.play(&Scratch::new()?)?)])
}
