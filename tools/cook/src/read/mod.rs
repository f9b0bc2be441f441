//! The readers of mesh and heightmap files. Each `parse_*` takes any bytes without a panic.

pub(crate) mod advice;
#[cfg(any(feature = "collada", feature = "gltf"))]
mod affine;
#[cfg(feature = "collada")]
mod collada;
mod draft;
#[cfg(feature = "gltf")]
mod gltf;
mod heightmap;
mod limits;
mod obj;
#[cfg(feature = "pcd")]
mod pcd;
#[cfg(feature = "ply")]
mod ply;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "raw")]
mod raw;
mod records;
mod stl;
#[cfg(feature = "vox")]
mod vox;
#[cfg(feature = "vox")]
mod voxels;
#[cfg(feature = "xyz")]
mod xyz;

use std::path::Path;

#[cfg(feature = "collada")]
pub use collada::parse_collada;
#[cfg(feature = "gltf")]
pub use gltf::parse_gltf;
pub use heightmap::{Heightmap, MAX_HEIGHTMAP_SIDE};
pub use limits::MAX_ELEMENTS;
pub(crate) use limits::MAX_TRIANGLES;
pub use obj::parse_obj;
#[cfg(feature = "pcd")]
pub use pcd::parse_pcd;
#[cfg(feature = "ply")]
pub use ply::parse_ply;
#[cfg(feature = "png")]
pub use png::parse_png;
#[cfg(feature = "raw")]
pub use raw::parse_raw;
pub use stl::parse_stl;
#[cfg(feature = "vox")]
pub use vox::parse_vox;
#[cfg(feature = "xyz")]
pub use xyz::parse_xyz;

use crate::cook::Options;
use crate::error::{Error, Result, refuse};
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
    /// The file's up axis. While it is Y, a COLLADA or `.vox` file is turned by its own.
    pub up: UpAxis,
    /// Takes `up` over the axis that a file states, even when `up` is Y.
    pub force_up: bool,
    /// Lower than [`MAX_ELEMENTS`] when the triangles are to become a mesh.
    pub(crate) max_triangles: usize,
    /// The file is part of a robot, which changes what advice fits.
    pub(crate) is_for_link: bool,
}

impl Transform {
    /// The same factor along every axis.
    pub fn scaled(scale: &Number) -> Self {
        Self {
            scale: [scale.clone(), scale.clone(), scale.clone()],
            up: UpAxis::Y,
            force_up: false,
            max_triangles: MAX_ELEMENTS,
            is_for_link: false,
        }
    }

    /// The axis that is up in a file which states its own.
    fn up_in(&self, stated: UpAxis) -> UpAxis {
        if self.force_up || self.up != UpAxis::Y { self.up } else { stated }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::scaled(&Number::from(1))
    }
}

/// Reads a mesh, a point cloud or the surface of voxels, by the file's extension.
pub fn read_model(path: impl AsRef<Path>, transform: &Transform) -> Result<Model> {
    let path = path.as_ref();
    parse_model(&read_file(path)?, path, transform).map_err(|error| error.in_file(path))
}

/// Reads a file as points for `samehit::Points`: those of a cloud, the vertices of a mesh, or the
/// centres of voxels. The model has no triangles.
pub fn read_cloud(path: impl AsRef<Path>, transform: &Transform) -> Result<Model> {
    let path = path.as_ref();
    parse_cloud(&read_file(path)?, path, transform).map_err(|error| error.in_file(path))
}

/// Reads a PNG heightmap, or a raw one that is square and little-endian.
pub fn read_heightmap(path: impl AsRef<Path>) -> Result<Heightmap> {
    let path = path.as_ref();
    let read = parse_heightmap(&read_file(path)?, path, &Options::default());
    read.map(|(map, _)| map).map_err(|error| error.in_file(path))
}

pub(crate) fn parse_model(bytes: &[u8], path: &Path, transform: &Transform) -> Result<Model> {
    check_is_fetched(bytes)?;
    match extension(path).as_str() {
        "obj" => parse_obj(bytes, transform),
        "stl" => parse_stl(bytes, transform),
        #[cfg(feature = "collada")]
        "dae" => parse_collada(bytes, transform),
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => parse_gltf(bytes, path.parent(), transform),
        #[cfg(feature = "pcd")]
        "pcd" => parse_pcd(bytes, transform),
        #[cfg(feature = "ply")]
        "ply" => parse_ply(bytes, transform),
        #[cfg(feature = "vox")]
        "vox" => parse_vox(bytes, transform),
        #[cfg(feature = "xyz")]
        "xyz" | "xyzn" | "xyzrgb" | "pts" => parse_xyz(bytes, transform),
        other => Err(Error::new(advice::for_extension(other))),
    }
}

pub(crate) fn parse_cloud(bytes: &[u8], path: &Path, transform: &Transform) -> Result<Model> {
    check_is_fetched(bytes)?;
    #[cfg(feature = "vox")]
    if extension(path) == "vox" {
        return vox::read_voxels(bytes)?.centres(transform);
    }
    let mut model = parse_model(bytes, path, transform)?;
    model.drop_stray_vertices();
    Ok(Model { triangles: Vec::new(), materials: Vec::new(), material_names: Vec::new(), ..model })
}

#[cfg(feature = "vox")]
pub(crate) fn parse_cells(bytes: &[u8]) -> Result<voxels::Voxels> {
    check_is_fetched(bytes)?;
    vox::read_voxels(bytes)
}

/// A heightmap and the warnings about it. Any file that is not raw is taken for a PNG.
#[cfg_attr(not(feature = "raw"), expect(unused_variables))]
pub(crate) fn parse_heightmap(
    bytes: &[u8],
    path: &Path,
    options: &Options,
) -> Result<(Heightmap, Vec<String>)> {
    check_is_fetched(bytes)?;
    match extension(path).as_str() {
        #[cfg(feature = "raw")]
        kind @ ("raw" | "r16" | "r8") if !bytes.starts_with(b"\x89PNG") => {
            raw::read(bytes, kind, options)
        }
        #[cfg(not(feature = "raw"))]
        "raw" | "r16" | "r8" if !bytes.starts_with(b"\x89PNG") => {
            refuse!("reading raw heightmaps needs the `raw` feature of samehit-cook")
        }
        #[cfg(feature = "png")]
        _ => Ok((parse_png(bytes)?, Vec::new())),
        #[cfg(not(feature = "png"))]
        _ => refuse!("reading PNG heightmaps needs the `png` feature of samehit-cook"),
    }
}

fn check_is_fetched(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        refuse!("this is a Git LFS pointer, not the model; run `git lfs pull`");
    }
    Ok(())
}

/// A file's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
