//! From a file to the bytes that the library reads in place.

use std::path::{Path, PathBuf};

use samehit::{
    CompoundBuilder, Hull, HullBuilder, MeshBuilder, Pose, Real, Sphere, TreeKind, Vec3,
};

use crate::error::{Error, Result, refuse};
use crate::files::{is_same_file, read_file, write_file};
use crate::model::Model;
use crate::number::Number;
use crate::parts;
use crate::read::{
    Heightmap, MAX_TRIANGLES, Transform, UpAxis, extension, parse_cloud, parse_heightmap,
    parse_model,
};
use crate::volume::{self, Volumes};

/// How to cook. Start from [`Options::default`] and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What every length is multiplied by before it is rounded.
    pub scale: Number,
    /// The axis that points up in a mesh file. In a URDF it is that of the glTF meshes.
    pub up: UpAxis,
    /// Takes `up` over the axis that a COLLADA or `.vox` file states, even when `up` is Y.
    pub force_up: bool,
    /// Merges vertices within this distance of each other, after scaling.
    pub weld: Option<Real>,
    /// The tree of a mesh.
    pub tree: TreeKind,
    /// Keeps each triangle's material, for hits to report.
    pub materials: bool,
    /// Cooks a mesh's convex hull in its place.
    pub hull: bool,
    /// Simplifies hulls outward to this many vertices.
    pub max_vertices: Option<u32>,
    /// Cooks a ball of this radius, after scaling, round each point of a cloud, vertex of a mesh or
    /// centre of a voxel. The result is a compound.
    pub radius: Option<Real>,
    /// Cooks voxels of this width, after scaling: the cells that a mesh passes through or that hold a
    /// point. Those of a `.vox` file are kept, and made this wide.
    pub cell: Option<Real>,
    /// Also fills the cells inside a closed mesh.
    pub solid: bool,
    /// The least and the greatest cell of the voxels, if not those of the input.
    pub cell_bounds: Option<[[i32; 3]; 2]>,
    /// The distance between a heightmap's pixels along X and Z.
    pub spacing: [Number; 2],
    /// The height of white in a heightmap. Black is zero.
    pub height: Number,
    /// The samples in a row of a raw heightmap that is not square.
    pub columns: Option<u32>,
    /// A raw heightmap has the high byte of each sample first.
    pub big_endian: bool,
    /// The SRDF file that lists a robot's ignored pairs.
    pub srdf: Option<PathBuf>,
    /// Folders to search for a URDF's packages, before those above it and on `ROS_PACKAGE_PATH`
    /// and `AMENT_PREFIX_PATH`.
    pub package_paths: Vec<PathBuf>,
    /// Keeps the triangles of a robot's meshes, in place of their hulls.
    pub keep_triangles: bool,
    /// Covers a mesh, or the meshes of each link, with at most this many hulls, from 1 to 64. A
    /// mesh becomes a compound.
    pub parts: Option<u32>,
    /// Simplifies a robot's hulls outward until it takes at most this many bytes.
    pub max_bytes: Option<usize>,
    /// Whether the SRDF's virtual joint moves. If this does not say, a planar one moves and a
    /// floating one is held still.
    pub moving_base: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: 1.into(),
            up: UpAxis::Y,
            force_up: false,
            weld: None,
            tree: TreeKind::Wide,
            materials: false,
            hull: false,
            max_vertices: None,
            radius: None,
            cell: None,
            solid: false,
            cell_bounds: None,
            spacing: [1.into(), 1.into()],
            height: 32.into(),
            columns: None,
            big_endian: false,
            srdf: None,
            package_paths: Vec::new(),
            keep_triangles: false,
            parts: None,
            max_bytes: None,
            moving_base: None,
        }
    }
}

/// Cooked bytes, and what there is to say about them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cooked {
    /// For `Shape::from_bytes`, or `Robot::from_bytes` if the file was a URDF.
    pub bytes: Vec<u8>,
    /// The name of each material number, if materials were kept.
    pub material_names: Vec<String>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    /// What was left out or lost on the way, each with its file's name.
    pub warnings: Vec<String>,
    /// With [`Options::parts`], what they add to the meshes, before any [`Options::max_bytes`].
    pub volumes: Option<Volumes>,
    /// With [`Options::max_bytes`], the link that grew the most, and by how much.
    pub growth: Option<(String, Real)>,
}

/// Cooks a mesh, a point cloud, voxels, a heightmap or a robot, by its extension.
pub fn cook(path: impl AsRef<Path>, options: &Options) -> Result<Cooked> {
    let path = path.as_ref();
    options.check()?;
    let mut cooked = cook_bytes(&read_file(path)?, path, options).map_err(|e| e.in_file(path))?;
    cooked.inputs.insert(0, path.to_owned());
    for warning in &mut cooked.warnings {
        *warning = format!("{}: {warning}", path.display());
    }
    Ok(cooked)
}

/// [`cook`] for a `build.rs`. It writes `name` in `OUT_DIR`, passes warnings on to Cargo, and has
/// Cargo cook again when an input changes.
///
/// ```no_run
/// let mut options = samehit_cook::Options::default();
/// options.tree = samehit_cook::TreeKind::Compressed;
/// samehit_cook::cook_in_build("assets/level.obj", "level.samehit", &options)?;
/// // In the program: include_bytes!(concat!(env!("OUT_DIR"), "/level.samehit"))
/// # Ok::<(), samehit_cook::Error>(())
/// ```
pub fn cook_in_build(path: impl AsRef<Path>, name: &str, options: &Options) -> Result<Cooked> {
    let Some(folder) = std::env::var_os("OUT_DIR") else {
        refuse!("OUT_DIR is not set; outside a build script, use `cook`");
    };
    options.check_storable()?;
    let cooked = cook(path, options)?;
    let output = Path::new(&folder).join(name);
    if cooked.inputs.iter().any(|input| is_same_file(input, &output)) {
        return Err(
            Error::new("the output would replace an input; choose another").in_file(&output)
        );
    }
    write_file(&output, &cooked.bytes)?;
    cooked.inputs.iter().for_each(|input| println!("cargo::rerun-if-changed={}", input.display()));
    cooked.warnings.iter().for_each(|warning| println!("cargo::warning={warning}"));
    println!("cargo::rerun-if-env-changed=ROS_PACKAGE_PATH");
    println!("cargo::rerun-if-env-changed=AMENT_PREFIX_PATH");
    Ok(cooked)
}

/// Whether bytes begin as cooked ones do.
pub fn is_cooked(bytes: &[u8]) -> bool {
    bytes.starts_with(b"SMHT")
}

fn cook_bytes(bytes: &[u8], path: &Path, options: &Options) -> Result<Cooked> {
    if is_cooked(bytes) {
        refuse!("the file is cooked already; cook its source");
    }
    let kind = extension(path);
    if options.max_bytes.is_some() && !["urdf", "xacro", "xml"].contains(&kind.as_str()) {
        refuse!("--max-bytes is for robots; --max-vertices makes a hull smaller");
    }
    match kind.as_str() {
        "json" => refuse!("a scene is not cooked as a whole; cook each mesh that it names"),
        "png" | "raw" | "r16" | "r8" => {
            let (map, warnings) = parse_heightmap(bytes, path, options)?;
            Ok(Cooked { warnings, ..cook_heightmap(&map, options)? })
        }
        #[cfg(feature = "urdf")]
        "urdf" | "xacro" | "xml" => crate::robot::cook_robot(bytes, path, options),
        #[cfg(not(feature = "urdf"))]
        "urdf" => refuse!("reading robots needs the `urdf` feature of samehit-cook"),
        kind => {
            if let Some(cell) = options.cell {
                return crate::cells::cook_cells(bytes, path, cell, options);
            }
            let mut transform = options.transform();
            let model = match (options.hull || options.parts.is_some(), options.radius) {
                (true, Some(_)) => refuse!("give either --hull or --radius"),
                (_, Some(_)) => parse_cloud(bytes, path, &transform)?,
                (true, None) => parse_model(bytes, path, &transform)?,
                (false, None) => {
                    transform.max_triangles = MAX_TRIANGLES;
                    parse_model(bytes, path, &transform)?
                }
            };
            cook_model(model, options, kind == "vox")
        }
    }
}

/// Voxels keep their palette indices whatever the options say, as those need no list of names.
fn cook_model(mut model: Model, options: &Options, is_voxels: bool) -> Result<Cooked> {
    model.drop_stray_vertices();
    if let Some(distance) = options.weld {
        model.weld(distance);
    }
    let mut volumes = None;
    let bytes = match (options.radius, options.parts) {
        (Some(radius), _) => build_balls(&model.vertices, radius)?,
        (None, Some(most)) => {
            let (hulls, found) = options.build_parts(&model, most as usize, false)?;
            let parts =
                hulls.iter().map(|bytes| Ok((Hull::from_bytes(bytes)?.into(), Pose::IDENTITY)));
            volumes = Some(found);
            CompoundBuilder::new(&parts.collect::<Result<Vec<_>>>()?).build()?
        }
        (None, None) if options.hull => options.hull_builder(&model.vertices).build()?,
        (None, None) => options.build_mesh(&model, options.materials || is_voxels)?,
    };
    let has_materials = options.materials && !options.hull && options.parts.is_none();
    Ok(Cooked {
        bytes,
        material_names: if has_materials { model.material_names } else { Vec::new() },
        inputs: model.side_files,
        warnings: model.warnings,
        volumes,
        growth: None,
    })
}

fn build_balls(centres: &[Vec3], radius: Real) -> Result<Vec<u8>> {
    if centres.len() > usize::from(u16::MAX) {
        refuse!(
            "there are {} points, and a cooked cloud has at most 65,535; thin it with \
             --weld=DISTANCE, or name the file in a scene's \"points\"",
            centres.len()
        );
    }
    let ball = Sphere::new(radius)?.into();
    let at = |&centre: &Vec3| (ball, Pose::new(centre, Default::default()));
    Ok(CompoundBuilder::new(&centres.iter().map(at).collect::<Vec<_>>()).build()?)
}

/// A cell with a transparent corner becomes a hole.
fn cook_heightmap(map: &Heightmap, options: &Options) -> Result<Cooked> {
    if options.hull || options.parts.is_some() || options.up != UpAxis::Y {
        refuse!("a heightmap has no hull, and its up axis is always Y");
    }
    if options.radius.is_some() {
        refuse!("a heightmap is no point cloud; leave out --radius");
    }
    if options.cell.is_some() {
        refuse!("a heightmap does not become voxels; leave out --cell");
    }
    let scaled = |length: &Number| (length * &options.scale).to_real();
    let spacing = [scaled(&options.spacing[0])?, scaled(&options.spacing[1])?];
    let mut builder = samehit::HeightfieldBuilder::new(&map.samples, map.columns, spacing)
        .range(Real::ZERO, scaled(&options.height)?);
    let holes: Vec<bool>;
    if map.transparent.contains(&true) {
        let cells = (0..map.samples.len() - map.columns).filter(|at| (at + 1) % map.columns != 0);
        let corners = [0, 1, map.columns, map.columns + 1];
        holes = cells.map(|at| corners.iter().any(|next| map.transparent[at + next])).collect();
        builder = builder.holes(&holes);
    }
    Ok(Cooked { bytes: builder.build()?, ..Cooked::default() })
}

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
        if !self.scale.is_positive() {
            refuse!("the scale must be above zero");
        }
        if self.parts.is_some()
            && (self.hull || self.keep_triangles || self.radius.or(self.cell).is_some())
        {
            refuse!("--parts does not go with --hull, --keep-triangles, --radius or --cell");
        }
        self.parts.map_or(Ok(()), parts::check_count)
    }

    /// Refuses a tree that is only ever built in memory.
    pub fn check_storable(&self) -> Result<()> {
        if !self.tree.has_stored_format() {
            let stored = TreeKind::ALL.iter().filter(|tree| tree.has_stored_format());
            let stored = stored.map(|tree| tree.name()).collect::<Vec<_>>().join(", ");
            refuse!(
                "the {} tree has no stored format; cook with one of {stored}",
                self.tree.name()
            );
        }
        Ok(())
    }

    /// The scale and the up axis, for [`read_model`](crate::read_model).
    pub fn transform(&self) -> Transform {
        Transform { up: self.up, force_up: self.force_up, ..Transform::scaled(&self.scale) }
    }

    /// A builder of the hull of `points`, within the vertex budget.
    pub fn hull_builder<'a>(&self, points: &'a [Vec3]) -> HullBuilder<'a> {
        self.max_vertices.into_iter().fold(HullBuilder::new(points), HullBuilder::max_vertices)
    }

    /// At most `most` hulls that hold a model: just its own, unless more take less room.
    pub(crate) fn build_parts(
        &self,
        model: &Model,
        most: usize,
        is_compact: bool,
    ) -> Result<(Vec<Vec<u8>>, Volumes)> {
        let cover = |sets: &[Vec<Vec3>]| -> Result<(Vec<Vec<u8>>, u128)> {
            let (mut hulls, mut sum) = (Vec::new(), 0);
            for builder in sets.iter().map(|points| self.hull_builder(points)) {
                let bytes = if is_compact { builder.compact() } else { builder }.build()?;
                sum += volume::of_hull(&Hull::from_bytes(&bytes)?);
                hulls.push(bytes);
            }
            Ok((hulls, sum))
        };
        let whole = cover(std::slice::from_ref(&model.vertices))?;
        let (meshes, hulls) = (volume::of_mesh(model).unsigned_abs(), whole.1);
        let sets = parts::decompose(model, most)?;
        let split = (sets.len() > 1).then(|| cover(&sets)).transpose()?;
        let (bytes, parts) = split.filter(|split| split.1 < hulls).unwrap_or(whole);
        let part_count = bytes.len();
        Ok((bytes, Volumes { meshes, hulls, parts, part_count }))
    }

    pub(crate) fn build_mesh(&self, model: &Model, materials: bool) -> Result<Vec<u8>> {
        if model.triangles.is_empty() {
            refuse!(
                "the file has points but no faces; --radius makes a ball of each, and --hull \
                 makes their convex hull"
            );
        }
        let builder = MeshBuilder::new(&model.vertices, &model.triangles).tree(self.tree);
        let builder = if materials { builder.materials(&model.materials) } else { builder };
        builder.build().map_err(Error::from)
    }
}
