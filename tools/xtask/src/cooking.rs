//! Cooking on another platform.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::cross::Build;
use crate::package::Scratch;
use crate::platform::POWERPC;
use crate::process::{cargo, output, root};

/// Cooks files of every format here and on big-endian PowerPC, and compares the bytes.
pub fn on_powerpc() -> Result<()> {
    let scratch = Scratch::new()?;
    let foreign = Build { folder: "tools/cli", ..Build::default() }.program(POWERPC, "samehit")?;
    let mut files = vec![root().join("examples/keep/keep.obj")];
    files.extend(files_in(&root().join("tools/cook/tests/files"))?);
    if let Some(data) = env::var_os("SAMEHIT_DATA").map(|data| root().join(data)) {
        files.push(data.join("mountain_heights.png"));
        files.push(data.join("moveit_resources_panda_description/urdf/panda.urdf"));
        for folder in ["meshes", "formats"] {
            files.extend(files_in(&data.join(folder))?);
        }
    }
    let mut count = 0;
    for file in &files {
        for option in options(file) {
            let mut native = cargo("");
            native.args(["run", "--quiet", "--package", "samehit-cli", "--"]);
            let [here, there] = [native, POWERPC.command(&foreign)?].map(|mut samehit| {
                let cooked = scratch.0.join("cooked");
                output(
                    samehit.arg("cook").arg(file).args([option, "--scale=1.1", "-o"]).arg(&cooked),
                )?;
                anyhow::Ok(fs::read(cooked)?)
            });
            ensure!(here? == there?, "{} cooks differently with {option}", file.display());
            count += 1;
        }
    }
    println!("{count} cooks of {} files gave the same bytes on PowerPC", files.len());
    Ok(())
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
}

/// The ways to cook a file. A cloud has no triangles, and a heightmap no hull.
fn options(file: &Path) -> &'static [&'static str] {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if ends_with(&[".png", ".r16"]) {
        &["--height=32", "--big-endian"]
    } else if ends_with(&[".pcd", ".xyz", "points.ply", "point_cloud.obj"]) {
        &["--radius=0.01", "--hull"]
    } else if ends_with(&["keep.obj", "mustard_bottle.obj"]) {
        &["--materials", "--tree=compressed", "--hull", "--parts=4"]
    } else if ends_with(&["panda.urdf"]) {
        &["--materials", "--tree=compressed", "--hull", "--max-bytes=20000"]
    } else {
        &["--materials", "--tree=compressed", "--hull"]
    }
}
