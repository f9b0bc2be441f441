//! A URDF link's collision elements as shapes.

use std::path::{Path, PathBuf};

use samehit::{
    Angle, Capsule, Cuboid, Cylinder, Dir, Geometry as _, Hull, Pose, Real, Rotation, Shape,
    SharedShape, Sphere, Vec3,
};
use urdf_rs::Geometry;

use super::package::find_mesh;
use crate::cook::Options;
use crate::error::{Result, refuse};
use crate::model::{Model, cross, difference};
use crate::number::Number;
use crate::read::{Transform, read_model};

/// A hull with more than this many times its mesh's volume gets a warning.
const MUCH_LARGER: f64 = 1.25;

/// Loads shapes, and notes the files and warnings on the way.
pub(super) struct Shapes<'a> {
    urdf: &'a Path,
    options: &'a Options,
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl<'a> Shapes<'a> {
    pub fn new(urdf: &'a Path, options: &'a Options) -> Self {
        Self { urdf, options, inputs: Vec::new(), warnings: Vec::new() }
    }

    pub fn of_link(&mut self, link: &urdf_rs::Link) -> Result<Vec<(SharedShape, Pose)>> {
        link.collision.iter().map(|collision| self.place(&link.name, collision)).collect()
    }

    fn place(&mut self, link: &str, collision: &urdf_rs::Collision) -> Result<(SharedShape, Pose)> {
        let scale = &self.options.scale;
        let whole = |value: f64| -> Result<Real> { (&number(value)? * scale).to_real() };
        let half = |value: f64| -> Result<Real> { (&number(value)?.half() * scale).to_real() };
        let [x, y, z] = collision.origin.xyz.map(whole);
        let mut pose = Pose::new(Vec3::new(x?, y?, z?), rotation(*collision.origin.rpy)?);
        let shape = match collision.geometry {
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
            Geometry::Mesh { ref filename, scale } => {
                self.mesh(link, filename, scale.map_or([1.0; 3], |scale| *scale))?
            }
        };
        // URDF's run along Z, and ours along Y.
        if matches!(collision.geometry, Geometry::Cylinder { .. } | Geometry::Capsule { .. }) {
            pose.rotation *= Rotation::from_axis_angle(Dir::X, Angle::QUARTER);
        }
        Ok((shape, pose))
    }

    fn mesh(&mut self, link: &str, address: &str, scale: [f64; 3]) -> Result<SharedShape> {
        if scale.contains(&0.0) {
            refuse!("the mesh {address} has a scale of zero");
        }
        let path = find_mesh(address, self.urdf, &self.options.package_paths)?;
        let [x, y, z] = scale.map(|factor| number(factor).map(|n| &n * &self.options.scale));
        let transform = Transform { scale: [x?, y?, z?], ..Transform::default() };
        let mut model = read_model(&path, &transform)?;
        model.drop_stray_vertices();
        self.inputs.push(path);
        self.inputs.append(&mut model.side_files);
        let mut warn = |text: &str| self.warnings.push(format!("link {link:?}: {text}"));
        model.warnings.iter().for_each(|warning| warn(warning));
        if self.options.keep_triangles {
            return Ok(SharedShape::from_bytes(self.options.build_mesh(&model)?)?);
        }
        let bytes = self.options.hull_builder(&model.vertices).compact().build()?;
        let (outer, inner) = (hull_volume(&Hull::from_bytes(&bytes)?), mesh_volume(&model));
        if outer > MUCH_LARGER * inner && !model.triangles.is_empty() {
            warn(&format!(
                "its mesh fills only {:.0}% of its convex hull, so false collisions are likely; \
                 split the mesh, or use --keep-triangles",
                100.0 * inner / outer
            ));
        }
        Ok(SharedShape::from_bytes(bytes)?)
    }
}

pub(super) fn borrow(shapes: &[(SharedShape, Pose)]) -> Vec<(Shape<'_>, Pose)> {
    shapes.iter().map(|(shape, pose)| (shape.shape(), *pose)).collect()
}

/// The decimal that `urdf-rs` read into a float. Up to 15 digits it is the very one in the file.
pub(super) fn number(value: f64) -> Result<Number> {
    format!("{value:e}").parse()
}

/// Roll about X, then pitch about Y, then yaw about Z. `libm` gives the same bits everywhere.
pub(super) fn rotation(angles: [f64; 3]) -> Result<Rotation> {
    let [(sr, cr), (sp, cp), (sy, cy)] = angles.map(|angle| libm::sincos(angle / 2.0));
    Ok(Rotation::from_f64([
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    ])?)
}

fn mesh_volume(model: &Model) -> f64 {
    volume(model.triangles.iter().map(|&triangle| model.corners(triangle)))
}

fn hull_volume(hull: &Hull) -> f64 {
    let vertices: Vec<Vec3> = hull.vertices().collect();
    volume(hull.faces().flat_map(|face| {
        let corners: Vec<Vec3> = face.map(|corner| vertices[corner as usize]).collect();
        (2..corners.len()).map(move |at| [corners[0], corners[at - 1], corners[at]])
    }))
}

/// Six times the volume that triangles enclose, in cubic steps.
fn volume(triangles: impl Iterator<Item = [Vec3; 3]>) -> f64 {
    let mut apex = None;
    let cones = triangles.map(|corners| {
        let apex = *apex.get_or_insert(corners[0]);
        let [a, b, c] = corners.map(|corner| difference(corner, apex));
        cross(a, b).iter().zip(c).map(|(normal, along)| normal * along).sum::<i128>()
    });
    cones.sum::<i128>().abs() as f64
}
