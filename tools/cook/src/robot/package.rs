//! Finding the mesh that a URDF names.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::elements::MAX_DEPTH;
use crate::error::{Result, refuse};
use crate::files::read_file;
use crate::xml::Element;

/// How many folders below an entry of a package path a package may lie.
const SEARCH_DEPTH: usize = 4;

/// Resolves a `package://` or `file://` address, or a path relative to the URDF. The manifests that
/// it reads on the way join `inputs`.
pub(super) fn find_mesh(
    address: &str,
    urdf: &Path,
    package_paths: &[PathBuf],
    inputs: &mut Vec<PathBuf>,
) -> Result<PathBuf> {
    let address = address.trim().replace('\\', "/");
    let urdf = std::path::absolute(urdf).unwrap_or_else(|_| urdf.to_owned());
    let mut finder = Finder { folder: urdf.parent().unwrap_or(&urdf), package_paths, inputs };
    // A file may have a `%` in its name, so the address as it is written comes first.
    finder.find(&address).or_else(|error| match percent_decode_str(&address).decode_utf8() {
        Ok(decoded) if decoded != address => finder.find(&decoded),
        _ => Err(error),
    })
}

struct Finder<'a> {
    /// The URDF's.
    folder: &'a Path,
    package_paths: &'a [PathBuf],
    inputs: &'a mut Vec<PathBuf>,
}

impl Finder<'_> {
    fn find(&mut self, address: &str) -> Result<PathBuf> {
        let in_package = match address.split_once("://") {
            Some(("package" | "model", rest)) => rest.trim_start_matches('/').split_once('/'),
            Some(("http" | "https" | "ftp", _)) => {
                refuse!("the mesh {address} is on a server; download it, and name the file")
            }
            _ => address.split_once("$(find ").and_then(|(_, rest)| rest.split_once(")/")),
        };
        let Some((package, inside)) = in_package else {
            let path = self.folder.join(local_path(address));
            if !path.is_file() {
                refuse!("the mesh {} is missing; paths are relative to the URDF", path.display());
            }
            return Ok(path);
        };

        let folder = self.folder.canonicalize().unwrap_or_else(|_| self.folder.to_owned());
        let sources = folders_on("ROS_PACKAGE_PATH");
        let installed: Vec<_> =
            folders_on("AMENT_PREFIX_PATH").iter().map(|prefix| prefix.join("share")).collect();
        let mut roots = (self.package_paths.iter().map(|path| (path.as_path(), SEARCH_DEPTH)))
            .chain(folder.ancestors().map(|above| (above, 0)))
            .chain(sources.iter().map(|path| (path.as_path(), SEARCH_DEPTH)))
            .chain(installed.iter().map(|path| (path.as_path(), 0)));
        let inside = inside.trim_start_matches('/');
        match roots.find_map(|(root, depth)| self.search(root, depth, package, inside)) {
            Some(path) => Ok(path),
            None => refuse!(
                "the mesh {address} is missing: no package {package:?} with that file is above the \
                 URDF, or on ROS_PACKAGE_PATH or AMENT_PREFIX_PATH; give the folder that holds it \
                 with --package-path"
            ),
        }
    }

    /// Looks for the package at `root` and down to `depth` folders below, nearest first and then by
    /// name.
    fn search(
        &mut self,
        root: &Path,
        depth: usize,
        package: &str,
        inside: &str,
    ) -> Option<PathBuf> {
        let mut level = vec![root.to_owned()];
        for remaining in (0..=depth).rev() {
            for folder in &level {
                let (here, below) = (folder.join(inside), folder.join(package).join(inside));
                if here.is_file() && self.is_package(folder, package) {
                    return Some(here);
                } else if below.is_file() {
                    return Some(below);
                }
            }
            if remaining > 0 {
                let entries = level.iter().filter_map(|folder| folder.read_dir().ok()).flatten();
                level =
                    entries.flatten().map(|entry| entry.path()).filter(|p| p.is_dir()).collect();
                level.sort();
            }
        }
        None
    }

    /// A package goes by its folder's name, or by the one in its manifest.
    fn is_package(&mut self, folder: &Path, package: &str) -> bool {
        if folder.ends_with(package) {
            return true;
        }
        let path = folder.join("package.xml");
        let Ok(manifest) = read_file(&path) else { return false };
        if !self.inputs.contains(&path) {
            self.inputs.push(path);
        }
        let manifest = Element::parse(&manifest, MAX_DEPTH).unwrap_or_default();
        manifest.child("name").is_some_and(|name| name.text.trim() == package)
    }
}

fn folders_on(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter(|path| path.is_dir()).collect()
}

/// The path of a `file:` address. Anything else is a path already.
fn local_path(address: &str) -> &str {
    let path = match address.split_at_checked("file:".len()) {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file:") => path,
        _ => return address,
    };
    let on_this_host = path.strip_prefix("//localhost").filter(|rest| rest.starts_with('/'));
    let path = on_this_host.or(path.strip_prefix("//")).unwrap_or(path);
    // Windows has `file:///C:/meshes`.
    if cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]) { &path[1..] } else { path }
}
