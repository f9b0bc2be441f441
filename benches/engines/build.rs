//! Compiles as much of each chosen engine as its mesh queries need, with clang.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    if cfg!(clippy) {
        return Ok(());
    }
    for file in ["engine.h", "physx.cpp", "jolt.cpp"] {
        println!("cargo::rerun-if-changed=src/{file}");
    }
    if cfg!(feature = "physx") {
        physx(&sources("physx-sys")?.join("physx/physx"))?;
    }
    if cfg!(feature = "jolt") {
        jolt(&sources("joltc-sys")?.join("JoltC/JoltPhysics"))?;
    }
    Ok(())
}

fn sources(name: &str) -> Result<PathBuf> {
    let found =
        cargo_metadata::MetadataCommand::new().manifest_path("sources/Cargo.toml").exec()?;
    let package = found.packages.iter().find(|package| *package.name == name);
    Ok(package.and_then(|package| package.manifest_path.parent()).context("no sources")?.into())
}

fn matching(root: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    Ok(glob::glob(&format!("{}/{pattern}", root.display()))?.collect::<Result<_, _>>()?)
}

fn compiler() -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).compiler("clang++").std("c++17").opt_level(3).debug(false).flag("-w");
    build.define("NDEBUG", None).flag("-fno-rtti").flag("-fno-exceptions");
    build
}

fn physx(root: &Path) -> Result<()> {
    let mut build = compiler();
    build.std("c++14").flag("-fno-strict-aliasing").include(root.join("include"));
    build.define("PX_PHYSX_STATIC_LIB", None).define("DISABLE_CUDA_PHYSX", None);
    for part in ["common", "geomutils", "physxcooking", "foundation", "physxmetadata/core"] {
        build.includes(matching(root, &format!("source/{part}/**/"))?);
    }
    for part in
        ["foundation", "foundation/unix", "common/src", "geomutils/src/**", "physxcooking/src"]
    {
        let files = matching(root, &format!("source/{part}/*.cpp"))?;
        build.files(files.iter().filter(|file| !file.iter().any(|folder| folder == "windows")));
    }
    build.file("src/physx.cpp").compile("physx");
    Ok(())
}

/// One translation unit, which inlines across files as Jolt's own link-time optimisation does.
fn jolt(root: &Path) -> Result<()> {
    let mut files = vec![root.join("Jolt/Jolt.h")];
    files.extend(matching(root, "Jolt/**/*.cpp")?);
    // It repeats the private names of another file, and no query needs it.
    files.retain(|file| !file.ends_with("Character.cpp"));
    files.push(std::fs::canonicalize("src/jolt.cpp")?);
    let whole = Path::new(&std::env::var("OUT_DIR")?).join("jolt_whole.cpp");
    let lines = files.iter().map(|file| format!("#include \"{}\"\n", file.display()));
    std::fs::write(&whole, lines.collect::<String>())?;
    let mut build = compiler();
    build.define("JPH_CROSS_PLATFORM_DETERMINISTIC", None).flag("-ffp-contract=off");
    if std::env::var("CARGO_CFG_TARGET_ARCH")? == "x86_64" {
        build.flags(["-mavx2", "-mbmi", "-mpopcnt", "-mlzcnt", "-mf16c"]);
    }
    build.include(root).file(whole).compile("jolt");
    Ok(())
}
