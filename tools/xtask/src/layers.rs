//! The rules that keep the library's source in order.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::imports::Source;
use crate::process::root;

/// Each folder or file of `src` uses only those before it, and those on its own line.
const LAYERS: &[&[&str]] = &[
    &["math", "error", "names", "small", "feature", "cooked"],
    &["simd"],
    &["volume"],
    &["convex"],
    &["narrow"],
    &["spatial"],
    &["shape"],
    &["query"],
    &["scene"],
    &["character"],
    &["dynamics"],
    &["robot"],
    &["conformance", "interop", "lib"],
];

/// Pairs of layers of which the first does not use the second, though that comes before it.
const STRANGERS: &[[&str; 2]] =
    &[["spatial", "convex"], ["spatial", "narrow"], ["robot", "character"]];

/// Each back end of `simd` is compiled alone, under one name.
const ALTERNATIVES: &[&str] = &["Best"];

pub fn run() -> Result<()> {
    let faults = faults(&root().join("src"))?;
    ensure!(faults.is_empty(), "the source breaks its rules:\n{}", faults.join("\n"));
    Ok(())
}

fn faults(folder: &Path) -> Result<Vec<String>> {
    let (source, mut faults) = (Source::read(folder)?, Vec::new());
    let uses = source.uses();
    let rank = |layer: &str| LAYERS.iter().position(|names| names.contains(&layer));
    for (&file, used) in &uses {
        let own = layer_of(file);
        if rank(&own).is_none() {
            faults.push(format!("{} is in no layer", file.display()));
        }
        for &other in used {
            let layer = layer_of(other);
            if rank(&layer) > rank(&own) || STRANGERS.contains(&[&own, &layer]) {
                faults.push(format!("{} may not use {}", file.display(), other.display()));
            }
            if reaches(&uses, other, file) {
                faults.push(format!("{} uses {} in a circle", file.display(), other.display()));
            }
        }
    }
    for (name, files) in source.types() {
        if files.len() > 1 && !ALTERNATIVES.contains(&name) {
            faults.push(format!("{name} is the name of a type in each of {files:?}"));
        }
    }
    Ok(faults)
}

fn layer_of(file: &Path) -> String {
    let first = file.iter().next().map(Path::new).and_then(Path::file_stem);
    first.unwrap_or_default().to_string_lossy().into_owned()
}

fn reaches(uses: &BTreeMap<&Path, BTreeSet<&Path>>, from: &Path, goal: &Path) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(file) = pending.pop() {
        if seen.insert(file) {
            pending.extend(uses.get(file).into_iter().flatten());
        }
    }
    seen.contains(goal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_keeps_to_its_layers() {
        run().unwrap();
    }

    #[test]
    fn each_rule_is_seen_through_a_reexport() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("lib.rs", "pub use math::Real; pub use scene::Scene;"),
            ("math.rs", "pub struct Real; struct Slot; fn f(_: crate::Scene) {}"),
            ("scene.rs", "use crate::Real; pub struct Scene; struct Slot;"),
            ("stray.rs", ""),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let expected = [
            "math.rs may not use scene.rs",
            "math.rs uses scene.rs in a circle",
            "scene.rs uses math.rs in a circle",
            "stray.rs is in no layer",
            r#"Slot is the name of a type in each of ["math.rs", "scene.rs"]"#,
        ];
        assert_eq!(faults(folder.path()).unwrap(), expected);
    }
}
