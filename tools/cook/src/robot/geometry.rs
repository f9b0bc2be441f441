//! A URDF link's collision elements as shapes.

use std::path::{Path, PathBuf};

use samehit::{
    Angle, Capsule, Cuboid, Cylinder, Dir, Geometry as _, Pose, Real, Rotation, Shape, SharedShape,
    Sphere, Vec3,
};

use super::package::find_mesh;
use super::urdf::{Geometry, Link, Origin};
use crate::cook::{Cooked, Options};
use crate::error::{Result, refuse};
use crate::model::Model;
use crate::number::Number;
use crate::read::{MAX_TRIANGLES, Transform, UpAxis, extension, read_model};
use crate::volume::Volumes;

/// A hull with more than this many times its mesh's volume gets a warning.
const MUCH_LARGER: f64 = 1.25;

/// Loads shapes, and notes the files and warnings on the way.
pub(super) struct Shapes<'a> {
    urdf: &'a Path,
    options: &'a Options,
    inputs: Vec<PathBuf>,
    warnings: Vec<String>,
    /// How many glTF meshes were turned to have Z up.
    turned: usize,
    volumes: Volumes,
}

impl<'a> Shapes<'a> {
    pub fn new(urdf: &'a Path, options: &'a Options) -> Self {
        Self {
            urdf,
            options,
            inputs: Vec::new(),
            warnings: Vec::new(),
            turned: 0,
            volumes: Volumes::default(),
        }
    }

    pub fn of_link(&mut self, link: &Link) -> Result<Vec<(SharedShape, Pose)>> {
        let is_mesh = |geometry: &Geometry| matches!(geometry, Geometry::Mesh { .. });
        let mut meshes = link.collisions.iter().filter(|(geometry, _)| is_mesh(geometry)).count();
        let (mut parts, mut shapes) = (self.options.parts.unwrap_or(1) as usize, Vec::new());
        for (geometry, origin) in &link.collisions {
            // Each mesh has an even share of the parts that are left, and at least one.
            let (own, pose) = self.place(&link.name, geometry, origin, parts / meshes.max(1))?;
            if is_mesh(geometry) {
                (parts, meshes) = (parts.saturating_sub(own.len()), meshes - 1);
            }
            shapes.extend(own.into_iter().map(|shape| (shape, pose)));
        }
        Ok(shapes)
    }

    /// All that there is to say of the shapes, with no bytes yet.
    pub fn finish(mut self) -> Cooked {
        if self.turned > 0 {
            self.warnings.push(format!(
                "glTF meshes turned from {:?} up to Z up: {}; RViz turns them from Y up, and \
                 --up z leaves them as they are",
                self.options.up, self.turned
            ));
        }
        let volumes = self.options.parts.map(|_| self.volumes);
        Cooked { inputs: self.inputs, warnings: self.warnings, volumes, ..Cooked::default() }
    }

    fn place(
        &mut self,
        link: &str,
        geometry: &Geometry,
        origin: &Origin,
        parts: usize,
    ) -> Result<(Vec<SharedShape>, Pose)> {
        let scale = &self.options.scale;
        let whole = |value: f64| -> Result<Real> { (&number(value)? * scale).to_real() };
        let half = |value: f64| -> Result<Real> { (&number(value)?.half() * scale).to_real() };
        let [x, y, z] = origin.position.map(whole);
        let mut pose = Pose::new(Vec3::new(x?, y?, z?), origin.rotation);
        let shape = match *geometry {
            Geometry::Sphere { radius } => Sphere::new(whole(radius)?)?.into(),
            Geometry::Box { size } => {
                let [x, y, z] = size.map(half);
                Cuboid::new(Vec3::new(x?, y?, z?))?.into()
            }
            Geometry::Cylinder { radius, length } => {
                Cylinder::new(half(length)?, whole(radius)?)?.into()
            }
            Geometry::Capsule { radius, length } => {
                Capsule::new(half(length)?, whole(radius)?)?.into()
            }
            Geometry::Mesh { ref address, scale } => {
                return Ok((self.mesh(link, address, scale, parts)?, pose));
            }
        };
        // URDF's run along Z, and ours along Y.
        if matches!(geometry, Geometry::Cylinder { .. } | Geometry::Capsule { .. }) {
            pose.rotation *= Rotation::from_axis_angle(Dir::X, Angle::QUARTER);
        }
        Ok((vec![shape], pose))
    }

    fn mesh(
        &mut self,
        link: &str,
        address: &str,
        scale: [f64; 3],
        parts: usize,
    ) -> Result<Vec<SharedShape>> {
        if scale.contains(&0.0) {
            refuse!("the mesh {address} has a scale of zero");
        }
        let path = find_mesh(address, self.urdf, &self.options.package_paths, &mut self.inputs)?;
        let mut model = self.read(&path, scale)?;
        model.drop_stray_vertices();
        self.inputs.push(path);
        self.inputs.append(&mut model.side_files);
        let mut warn = |text: &str| self.warnings.push(format!("link {link:?}: {text}"));
        model.warnings.iter().for_each(|warning| warn(warning));
        if self.options.keep_triangles {
            let bytes = self.options.build_mesh(&model, self.options.materials)?;
            return Ok(vec![SharedShape::from_bytes(bytes)?]);
        }
        let (hulls, volumes) = self.options.build_parts(&model, parts, true)?;
        let (outer, inner) = (volumes.parts as f64, volumes.meshes as f64);
        if outer > MUCH_LARGER * inner && !model.triangles.is_empty() {
            let (cover, advice) = match hulls.len() {
                1 => ("convex hull".to_owned(), "--parts"),
                count => (format!("{count} hulls"), "more --parts"),
            };
            warn(&format!(
                "its mesh fills only {:.0}% of its {cover}, so false collisions are likely; \
                 use {advice}, or --keep-triangles",
                100.0 * inner / outer
            ));
        }
        self.volumes.add(volumes);
        hulls.into_iter().map(|bytes| Ok(SharedShape::from_bytes(bytes)?)).collect()
    }

    /// A mesh in its link's frame, as RViz shows it. A glTF file is turned to have Z up, and then
    /// scaled. Any other keeps its axes, whichever it says is up.
    fn read(&mut self, path: &Path, scale: [f64; 3]) -> Result<Model> {
        let is_turned =
            ["gltf", "glb"].contains(&extension(path).as_str()) && self.options.up != UpAxis::Z;
        let up = if is_turned { self.options.up } else { UpAxis::Y };
        // The link's axes that the file's X, Y and Z come to lie along.
        let axes = match up {
            _ if !is_turned => [0, 1, 2],
            UpAxis::X => [2, 0, 1],
            _ => [0, 2, 1],
        };
        let [x, y, z] = axes.map(|axis| number(scale[axis]).map(|n| &n * &self.options.scale));
        let mut transform = Transform { scale: [x?, y?, z?], up, ..Transform::default() };
        (transform.force_up, transform.is_for_link) = (true, true);
        if self.options.keep_triangles {
            transform.max_triangles = MAX_TRIANGLES;
        }
        let mut model = read_model(path, &transform)?;
        if is_turned {
            self.turned += 1;
            model.vertices.iter_mut().for_each(|v| *v = Vec3::new(v.x, -v.z, v.y));
        }
        Ok(model)
    }
}

pub(super) fn borrow(shapes: &[(SharedShape, Pose)]) -> Vec<(Shape<'_>, Pose)> {
    shapes.iter().map(|(shape, pose)| (shape.shape(), *pose)).collect()
}

/// The decimal that was read into a float. Up to 15 digits it is the very one in the file.
pub(super) fn number(value: f64) -> Result<Number> {
    format!("{value:e}").parse()
}
