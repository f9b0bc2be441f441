//! The files that are generated from the C library's source, and are kept in the checkout.

use std::fs;

use anyhow::{Result, ensure};

use super::{c, declarations};
use crate::process::{Tool, output, root};

const CBINDGEN: Tool =
    Tool { program: "cbindgen", install: "cargo install cbindgen --version 0.29.4" };

pub struct Generated {
    path: &'static str,
    make: fn() -> Result<String>,
}

pub const HEADER: Generated = Generated { path: "bindings/c/include/samehit.h", make: header };
pub const DECLARATIONS: Generated =
    Generated { path: "bindings/csharp/Samehit/Native.g.cs", make: declarations::generate };

fn header() -> Result<String> {
    let mut cbindgen = CBINDGEN.command()?;
    output(cbindgen.current_dir(root().join(c::FOLDER)).args([
        "-q",
        "-c",
        "cbindgen.toml",
        "src/lib.rs",
    ]))
}

pub fn write() -> Result<()> {
    for Generated { path, make } in [HEADER, DECLARATIONS] {
        fs::write(root().join(path), make()?)?;
    }
    Ok(())
}

impl Generated {
    /// Its text, if that is what would be generated now.
    pub fn check(&self) -> Result<String> {
        let (path, text) = (self.path, (self.make)()?);
        let is_current = fs::read_to_string(root().join(path))?.lines().eq(text.lines());
        ensure!(is_current, "{path} is out of date; run `cargo xtask bindings --write`");
        Ok(text)
    }
}
