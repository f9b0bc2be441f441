//! The readers of mesh and heightmap files. Each `parse_*` takes any bytes without a panic.

mod draft;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf")]
mod gltf_data;
#[cfg(feature = "png")]
mod heightmap;
mod obj;
mod stl;

use std::path::Path;

pub use draft::MAX_ELEMENTS;
#[cfg(feature = "gltf")]
pub use gltf::parse_gltf;
#[cfg(feature = "png")]
pub use heightmap::{Heightmap, MAX_HEIGHTMAP_SIDE, parse_png};
pub use obj::parse_obj;
pub use stl::parse_stl;

use crate::error::{Result, refuse};
use crate::files::read_file;
use crate::model::Model;
use crate::number::Number;

/// The axis that points up in a file. The model is turned so that it becomes +Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpAxis {
    /// (x, y, z) becomes (-y, x, z).
    X,
    /// Nothing changes.
    #[default]
    Y,
    /// (x, y, z) becomes (x, z, -y).
    Z,
}

/// What happens to a file's coordinates before they are rounded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transform {
    /// The factors along the file's own X, Y and Z.
    pub scale: [Number; 3],
    /// The file's up axis.
    pub up: UpAxis,
}

impl Transform {
    /// The same factor along every axis.
    pub fn scaled(scale: &Number) -> Self {
        Self { scale: [scale.clone(), scale.clone(), scale.clone()], up: UpAxis::Y }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::scaled(&Number::from(1))
    }
}

/// Reads an OBJ, STL, glTF or GLB file, by its extension.
pub fn read_model(path: impl AsRef<Path>, transform: &Transform) -> Result<Model> {
    let path = path.as_ref();
    parse_model(&read_file(path)?, path, transform).map_err(|error| error.in_file(path))
}

pub(crate) fn parse_model(bytes: &[u8], path: &Path, transform: &Transform) -> Result<Model> {
    if bytes.starts_with(b"version https://git-lfs") {
        refuse!("this is a Git LFS pointer, not the model; run `git lfs pull`");
    }
    match extension(path).as_str() {
        "obj" => parse_obj(bytes, transform),
        "stl" => parse_stl(bytes, transform),
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => parse_gltf(bytes, path.parent(), transform),
        #[cfg(not(feature = "gltf"))]
        "gltf" | "glb" => refuse!("reading glTF needs the `gltf` feature of samehit-cook"),
        _ => {
            refuse!("this kind of file is not supported; export the mesh as OBJ, STL, glTF or GLB")
        }
    }
}

/// Reads a PNG heightmap.
#[cfg(feature = "png")]
pub fn read_heightmap(path: impl AsRef<Path>) -> Result<Heightmap> {
    let path = path.as_ref();
    parse_png(&read_file(path)?).map_err(|error| error.in_file(path))
}

/// A file's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
