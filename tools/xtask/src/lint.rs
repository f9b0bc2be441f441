//! Formatting, lints and documentation of every workspace, with warnings as errors.

use anyhow::Result;

use crate::cross::Build;
use crate::platform::{AARCH64, M0, M3, Platform, RV32, WASM, WASM_SIMD};
use crate::platforms::RUNNER;
use crate::process::{cargo, run};
use crate::{bindings, firmware, race, robot};

const DENY: [&str; 3] = ["--", "-D", "warnings"];

/// Each workspace that builds for this machine, with the arguments that reach all its code.
const HOSTED: [(&str, &[&str]); 9] = [
    ("", &["--workspace", "--all-targets", "--all-features"]),
    ("benches", &["--all-targets", "--all-features"]),
    ("fuzz", &["--all-targets", "--all-features"]),
    ("examples/lockstep", &["--all-targets"]),
    (robot::PLANNER, &["--all-targets"]),
    (bindings::C_LIBRARY, &[]),
    (bindings::SCENARIO, &["--all-targets"]),
    ("examples/cook-in-build", &["--all-targets"]),
    (
        RUNNER,
        &[
            "--features=suite,robot,cook",
            "--bin=conformance",
            "--bin=robot",
            "--bin=plan",
            "--bin=cook-level",
        ],
    ),
];

/// The library as firmware trims it, and with the paths that `--all-features` turns off.
const FEATURE_SETS: [&[&str]; 3] = [
    &["--features=conformance"],
    &["--no-default-features"],
    &["--no-default-features", "--features=conformance,defmt"],
];

pub fn host() -> Result<()> {
    for folder in HOSTED.map(|(folder, _)| folder).into_iter().chain([firmware::FOLDER]) {
        run(cargo(folder).args(["fmt", "--all", "--check"]))?;
    }
    for (folder, arguments) in HOSTED {
        let mut clippy = cargo(folder);
        // Nothing is linked, so libFuzzer's C++ need not be compiled.
        clippy.env("CUSTOM_LIBFUZZER_PATH", "unused/libfuzzer.a");
        run(clippy.arg("clippy").args(arguments).args(DENY))?;
    }
    for features in FEATURE_SETS {
        run(cargo("").arg("clippy").args(features).args(DENY))?;
    }
    let mut doc = cargo("");
    doc.args(["doc", "--workspace", "--lib", "--no-deps", "--all-features"]);
    run(doc.env("RUSTDOCFLAGS", "-D warnings"))
}

/// Like the M0, it has no atomic counters, and so no `Arc`.
const RV32IMC: Platform = Platform { triple: "riscv32imc-unknown-none-elf", ..RV32 };

/// The code that only compiles for other platforms.
pub fn boards() -> Result<()> {
    let library = Build {
        arguments: &["--no-default-features", "--features=conformance"],
        ..Build::default()
    };
    let runner = Build {
        folder: RUNNER,
        arguments: &["--features=suite,level,robot,peer"],
        environment: &[race::WITH_ALLOC],
        ..Build::default()
    };
    let module = Build { arguments: &["--lib"], environment: &[], ..runner };
    let default_features = Build { environment: &[race::WITH_ALLOC], ..Build::default() };
    run(default_features.command("clippy", &[M0, RV32IMC])?.args(DENY))?;
    run(library.command("clippy", &[AARCH64])?.args(DENY))?;
    run(library.command("clippy", &[WASM_SIMD])?.args(DENY))?;
    run(module.command("clippy", &[WASM, RV32])?.args(DENY))?;
    let c = Build {
        folder: bindings::C_LIBRARY,
        arguments: &["--no-default-features"],
        ..Build::default()
    };
    run(c.command("clippy", &[M3])?.args(DENY))?;
    run(runner.command("clippy", &[M3])?.args(DENY))?;
    run(firmware::BUILD.command("clippy", &[firmware::BOARD])?.arg("--all-features").args(DENY))
}
