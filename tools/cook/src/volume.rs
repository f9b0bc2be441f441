//! The volumes of meshes and hulls.

use samehit::{Hull, Vec3};

use crate::model::{Model, cross, difference, dot};

/// How much hulls add to the meshes that they cover. Each figure is six times a volume, in cubic steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Volumes {
    /// Of the meshes. It means little for one that is not closed.
    pub meshes: u128,
    /// Of one hull round each mesh.
    pub hulls: u128,
    /// The sum over the parts, which counts twice where two overlap.
    pub parts: u128,
    /// How many parts there are.
    pub part_count: usize,
}

impl Volumes {
    pub(crate) fn add(&mut self, other: Self) {
        self.meshes += other.meshes;
        self.hulls += other.hulls;
        self.parts += other.parts;
        self.part_count += other.part_count;
    }
}

/// Six times the volume, which is negative for a mesh that is inside out.
pub(crate) fn of_mesh(model: &Model) -> i128 {
    enclosed(model.triangles.iter().map(|&triangle| model.corners(triangle)))
}

/// Six times the volume.
pub(crate) fn of_hull(hull: &Hull) -> u128 {
    let vertices: Vec<Vec3> = hull.vertices().collect();
    let triangles = hull.faces().flat_map(|face| {
        let corners: Vec<Vec3> = face.map(|corner| vertices[corner as usize]).collect();
        (2..corners.len()).map(move |at| [corners[0], corners[at - 1], corners[at]])
    });
    enclosed(triangles).unsigned_abs()
}

fn enclosed(triangles: impl Iterator<Item = [Vec3; 3]>) -> i128 {
    let mut apex = None;
    let cones = triangles.map(|corners| {
        let apex = *apex.get_or_insert(corners[0]);
        let [a, b, c] = corners.map(|corner| difference(corner, apex));
        dot(cross(a, b), c)
    });
    cones.sum()
}
