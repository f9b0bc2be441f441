//! Cooks the level whenever it changes, so that no cooked file is committed.

use samehit_cook::{Options, Result, TreeKind, cook_in_build};

fn main() -> Result<()> {
    let mut options = Options::default();
    options.tree = TreeKind::Compressed;
    cook_in_build("../keep/keep.obj", "keep.samehit", &options)?;
    Ok(())
}
