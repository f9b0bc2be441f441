//! Finding the mesh that a URDF names.

use std::path::{Path, PathBuf};

use crate::error::{Result, refuse};

/// How many folders below an entry of a package path a package may lie.
const SEARCH_DEPTH: usize = 4;

/// Resolves a `package://` or `file://` address, or a path relative to the URDF.
pub(super) fn find_mesh(address: &str, urdf: &Path, package_paths: &[PathBuf]) -> Result<PathBuf> {
    let address = address.trim().replace('\\', "/");
    let urdf = std::path::absolute(urdf).unwrap_or_else(|_| urdf.to_owned());
    let folder = urdf.parent().unwrap_or(&urdf);
    let in_package = (address.strip_prefix("package://").and_then(|rest| rest.split_once('/')))
        .or_else(|| address.split_once("$(find ")?.1.split_once(")/"));
    let Some((package, inside)) = in_package else {
        let path = folder.join(address.strip_prefix("file://").unwrap_or(&address));
        if !path.is_file() {
            refuse!("the mesh {} is missing; paths are relative to the URDF", path.display());
        }
        return Ok(path);
    };

    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let variable = std::env::var_os("ROS_PACKAGE_PATH").unwrap_or_default();
    let from_variable: Vec<PathBuf> =
        std::env::split_paths(&variable).filter(|path| path.is_dir()).collect();
    let mut roots = (package_paths.iter().map(|path| (path.as_path(), SEARCH_DEPTH)))
        .chain(folder.ancestors().map(|above| (above, 0)))
        .chain(from_variable.iter().map(|path| (path.as_path(), SEARCH_DEPTH)));
    let inside = inside.trim_start_matches('/');
    match roots.find_map(|(root, depth)| search(root, depth, package, inside)) {
        Some(path) => Ok(path),
        None => refuse!(
            "the mesh {address} is missing: no package {package:?} with that file is above the \
             URDF or on ROS_PACKAGE_PATH; give the folder that holds it with --package-path"
        ),
    }
}

/// Looks for the package at `root` and down to `depth` folders below, nearest first and then by name.
fn search(root: &Path, depth: usize, package: &str, inside: &str) -> Option<PathBuf> {
    let mut level = vec![root.to_owned()];
    for remaining in (0..=depth).rev() {
        for folder in &level {
            let here = is_package(folder, package).then(|| folder.join(inside));
            let mut candidates = here.into_iter().chain([folder.join(package).join(inside)]);
            if let Some(found) = candidates.find(|path| path.is_file()) {
                return Some(found);
            }
        }
        if remaining > 0 {
            let entries = level.iter().filter_map(|folder| folder.read_dir().ok()).flatten();
            level = entries.flatten().map(|entry| entry.path()).filter(|p| p.is_dir()).collect();
            level.sort();
        }
    }
    None
}

/// A package goes by its folder's name, or by the one in its manifest.
fn is_package(folder: &Path, package: &str) -> bool {
    let manifest = || std::fs::read_to_string(folder.join("package.xml")).unwrap_or_default();
    folder.ends_with(package) || manifest().contains(&format!("<name>{package}</name>"))
}
