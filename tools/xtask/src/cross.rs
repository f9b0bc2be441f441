//! Building a package for other platforms.
//!
//! Every package gets the same profile and target folder, so `core`, `std` and the library's
//! dependencies are built once for each platform.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::platform::{Machine, Platform};
use crate::process::{self, Tool, cargo, target_dir};

/// Names the folder of a Rust toolchain that has the standard library's sources.
const TOOLCHAIN: &str = "SAMEHIT_CROSS_RUST";

/// Without link-time optimisation one build of the library serves many small programs.
const PROFILE: [&str; 6] = [
    "inherits='release'",
    "panic='abort'",
    "lto='off'",
    "debug=false",
    "codegen-units=1",
    "build-override.debug=false",
];

/// Makes [`Profile::Release`] the profile of the firmware example.
pub const FIRMWARE_PROFILE: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "z"),
    ("CARGO_PROFILE_RELEASE_LTO", "true"),
    ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Profile {
    /// The shared profile, optimised for speed.
    #[default]
    Fast,
    /// The same, with the library and the runner optimised for size.
    Small,
    /// The package's own `release`, as its users build it.
    Release,
}

/// One `cargo build`.
#[derive(Clone, Copy, Default)]
pub struct Build<'a> {
    /// The package's folder in the checkout.
    pub folder: &'a str,
    pub profile: Profile,
    /// Such as `--bin` and `--features`.
    pub arguments: &'a [&'a str],
    pub environment: &'a [(&'a str, &'a str)],
}

impl Build<'_> {
    /// Builds for one platform, and gives the path of the program called `name`.
    pub fn program(self, platform: Platform, name: &str) -> Result<PathBuf> {
        self.run(&[platform])?;
        Ok(self.artifact(platform, name))
    }

    /// Builds for all `platforms`, side by side where Cargo can.
    pub fn run(self, platforms: &[Platform]) -> Result<()> {
        // A missing tool is reported before any long build.
        let alike =
            |a: &Platform, b: &Platform| (a.has_std(), a.feature) == (b.has_std(), b.feature);
        let commands = platforms.chunk_by(alike).map(|group| self.command("build", group));
        commands.collect::<Result<Vec<_>>>()?.iter_mut().try_for_each(process::run)
    }

    /// A Cargo command, such as `build`, `run` or `clippy`, for platforms that agree in having
    /// `std` and in their extra target feature.
    pub fn command(self, verb: &str, platforms: &[Platform]) -> Result<Command> {
        let first = *platforms.first().context("no platform to build for")?;
        let mut cargo = cargo(self.folder);
        if let Some(missing) = platforms.iter().find(|platform| !is_installed(platform.triple)) {
            build_standard_library(&mut cargo, *missing)?;
        }
        cargo.args([verb, "--profile", self.profile.name()]).args(self.profile.settings());
        cargo.env("CARGO_TARGET_DIR", folder(first));
        for platform in platforms {
            platform.emulator().find()?;
            let mut set = |key: &str, value: String| {
                cargo.arg(format!("--config=target.{}.{key}={value}", platform.triple));
            };
            if let Machine::Linux { linker, .. } = platform.machine {
                set("linker", format!("'{}'", linker.find()?.display()));
            }
            if let Some(feature) = platform.feature {
                set("rustflags", format!("['-Ctarget-feature=+{feature}']"));
            }
            // At `opt-level = "z"`, Rust 1.95 jumps to shared code through a register that this code reads.
            if platform.triple.starts_with("riscv") {
                set("rustflags", "['-Cllvm-args=-enable-machine-outliner=never']".into());
            }
            cargo.args(["--target", platform.triple]);
        }
        cargo.args(self.arguments).envs(self.environment.iter().copied());
        Ok(cargo)
    }

    /// Where the build leaves the program called `name`.
    pub fn artifact(self, platform: Platform, name: &str) -> PathBuf {
        let extension = if platform.machine == Machine::Node { "wasm" } else { "" };
        let programs = folder(platform).join(platform.triple).join(self.profile.name());
        programs.join(name).with_extension(extension)
    }
}

impl Profile {
    fn name(self) -> &'static str {
        if self == Self::Release { "release" } else { "cross" }
    }

    fn settings(self) -> impl Iterator<Item = String> {
        let small = ["package.samehit.opt-level='z'", "package.runner.opt-level='z'"];
        let settings =
            PROFILE.into_iter().chain(small.into_iter().filter(move |_| self == Self::Small));
        settings.map(|setting| format!("--config=profile.cross.{setting}"))
    }
}

fn folder(platform: Platform) -> PathBuf {
    target_dir().join("platforms").join(platform.feature.unwrap_or("plain"))
}

fn ask_rustc(arguments: &[&str]) -> Option<PathBuf> {
    let answer = Command::new("rustc").args(arguments).stderr(Stdio::null()).output().ok()?;
    answer.status.success().then(|| String::from_utf8_lossy(&answer.stdout).trim().into())
}

/// One of LLVM's programs: the cross toolchain's, the usual toolchain's, or the one on `PATH`.
pub fn llvm_tool(program: &'static str) -> Result<Command> {
    let toolchains = env::var_os(TOOLCHAIN).map(PathBuf::from).into_iter();
    let host = ask_rustc(&["--print", "host-tuple"]).unwrap_or_default();
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    let inside = Path::new("lib/rustlib").join(host).join("bin").join(file);
    let mut paths = toolchains.chain(ask_rustc(&["--print", "sysroot"])).map(|it| it.join(&inside));
    match paths.find(|path| path.is_file()) {
        Some(path) => Ok(Command::new(path)),
        None => Tool { program, install: "rustup component add llvm-tools" }.command(),
    }
}

fn is_installed(triple: &str) -> bool {
    ask_rustc(&["--print", "target-libdir", "--target", triple]).is_some_and(|path| path.is_dir())
}

/// Makes `cargo` compile the standard library from its sources.
fn build_standard_library(cargo: &mut Command, platform: Platform) -> Result<()> {
    let has_sources = |toolchain: &PathBuf| toolchain.join("lib/rustlib/src/rust/library").is_dir();
    let toolchain = env::var_os(TOOLCHAIN).map(PathBuf::from);
    let toolchain = toolchain.or_else(|| ask_rustc(&["--print", "sysroot"])).filter(has_sources);
    let toolchain = toolchain.with_context(|| {
        let triple = platform.triple;
        format!(
            "the target {triple} is not installed; run `rustup target add {triple}`, or \
             `micromamba create -p DIR -c conda-forge rust rust-src` and set {TOOLCHAIN}=DIR"
        )
    })?;

    let path = env::var_os("PATH").unwrap_or_default();
    let path = [Path::new(&toolchain).join("bin")].into_iter().chain(env::split_paths(&path));
    let crates = if platform.has_std() { "std,panic_abort" } else { "core" };
    cargo.env("PATH", env::join_paths(path)?).env_remove("CARGO").env_remove("LD_LIBRARY_PATH");
    cargo.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_BUILD_STD", crates);
    Ok(())
}
