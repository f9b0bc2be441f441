//! Running the firmware example as its users do, and holding it to its sizes.

use anyhow::{Result, ensure};

use crate::cross::{Build, Profile};
use crate::image::Image;
use crate::platform::{M0, M4, Platform};
use crate::process::{Tool, output};
use crate::table;

pub const FOLDER: &str = "examples/firmware";
pub const BOARD: Platform = M4;
pub const BUILD: Build =
    Build { folder: FOLDER, profile: Profile::Release, arguments: &[], environment: &[] };

const DEFMT_PRINT: Tool = Tool { program: "defmt-print", install: "cargo install defmt-print" };

/// Each program with its board, the feature that it needs, a line that it must log, and its most KiB of code.
const PROGRAMS: [(&str, Platform, &str, &str, u64); 5] = [
    ("sight", M0, "", "the lamp is hidden", 16),
    ("level", BOARD, "", "the crate is hidden behind the ridge", 52),
    ("level", BOARD, "sweep", "the player lands", 80),
    ("arm", BOARD, "arm", "refused", 88),
    ("rover", BOARD, "rover", "stopped", 72),
];

/// Modules that serve only features which no program turns on.
const LEFT_OUT: [&str; 5] = ["voxels", "cells", "heightfield", "compound", "scaled"];

pub fn run() -> Result<()> {
    DEFMT_PRINT.find()?;
    let (mut rows, mut over) = (Vec::new(), Vec::new());
    for (name, board, feature, expected, limit) in PROGRAMS {
        let build = Build { arguments: &["--bin", name, "--features", feature], ..BUILD };
        let log = output(&mut build.command("run", &[board])?)?;
        print!("{log}");
        ensure!(log.contains(expected), "`{name}` did not log \"{expected}\"");

        let image = Image::read(&build.artifact(board, name))?;
        let sizes = [image.code(), image.cooked, image.ram].map(|bytes| bytes.to_string());
        rows.push(
            [format!("{name} [{feature}] on {}", board.name)].into_iter().chain(sizes).collect(),
        );
        for module in LEFT_OUT {
            let mangled = format!("{}{module}", module.len());
            if let Some(symbol) = image.symbols.iter().find(|symbol| symbol.contains(&mangled)) {
                over.push(format!("`{name}` links {symbol}, whose feature is off"));
            }
        }
        if image.code() > limit * 1024 {
            over.push(format!("the code of `{name}` is over {limit} KiB"));
        }
    }
    table::print(&["program", "code", "cooked geometry", "statics"], &rows);
    ensure!(over.is_empty(), "{}", over.join("; "));
    Ok(())
}
