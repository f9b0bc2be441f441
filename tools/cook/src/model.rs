//! Triangles on the lattice, as the mesh readers deliver them.

use std::collections::HashMap;
use std::path::PathBuf;

use samehit::{Real, Vec3};

/// The geometry of a mesh file, rounded to steps. Triangles are in file order, and a point
/// cloud has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Model {
    /// The positions, all inside the world.
    pub vertices: Vec<Vec3>,
    /// Three indices into `vertices` for each triangle, degenerate ones included.
    pub triangles: Vec<[u32; 3]>,
    /// An index into `material_names` for each triangle.
    pub materials: Vec<u16>,
    /// The materials in order of first use. Triangles that name none have the empty name.
    /// The materials of a `.vox` file are its palette indices instead, each named by its number.
    pub material_names: Vec<String>,
    /// How many points were left out for being NaN or infinite, as a sensor marks no return.
    pub dropped_points: usize,
    /// The other files that were read, such as a glTF's buffers.
    pub side_files: Vec<PathBuf>,
    /// What was left out or lost on the way.
    pub warnings: Vec<String>,
}

impl Model {
    /// How many triangles have no area.
    pub fn degenerate_count(&self) -> usize {
        self.triangles.iter().filter(|&&triangle| self.is_degenerate(triangle)).count()
    }

    pub(crate) fn is_degenerate(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = self.corners(triangle);
        cross(difference(b, a), difference(c, a)) == [0; 3]
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.vertices[corner as usize])
    }

    /// Merges each vertex into the first one within `distance` of it that was itself kept.
    /// Triangles keep their numbers.
    pub fn weld(&mut self, distance: Real) {
        let reach = distance.to_bits().max(0);
        // At distance zero only a vertex's own cell can hold a match.
        let neighbours = if reach == 0 { 13..14 } else { 0..27 };
        let mut cells: HashMap<[i32; 3], Vec<u32>> = HashMap::new();
        let mut kept: Vec<Vec3> = Vec::new();
        let mut renumbered = Vec::with_capacity(self.vertices.len());
        for &vertex in &self.vertices {
            let [x, y, z] = vertex.to_bits().map(|steps| steps.div_euclid(reach.max(1)));
            let is_near = |&other: &u32| {
                let offset = difference(kept[other as usize], vertex);
                offset.iter().map(|along| along * along).sum::<i128>() <= i128::from(reach).pow(2)
            };
            let first = (neighbours.clone())
                .filter_map(|n| cells.get(&[x + n % 3 - 1, y + n / 3 % 3 - 1, z + n / 9 - 1]))
                .flat_map(|cell| cell.iter().copied().filter(is_near))
                .min();
            renumbered.push(first.unwrap_or_else(|| {
                let index = kept.len() as u32;
                cells.entry([x, y, z]).or_default().push(index);
                kept.push(vertex);
                index
            }));
        }
        self.renumber(kept, &renumbered);
    }

    /// Drops the vertices that no triangle uses, unless there are only vertices.
    pub fn drop_stray_vertices(&mut self) {
        let mut used = vec![self.triangles.is_empty(); self.vertices.len()];
        for &corner in self.triangles.as_flattened() {
            used[corner as usize] = true;
        }
        let mut kept = Vec::new();
        let mut renumbered = Vec::with_capacity(used.len());
        for (&vertex, used) in self.vertices.iter().zip(used) {
            renumbered.push(kept.len() as u32);
            kept.extend(used.then_some(vertex));
        }
        self.renumber(kept, &renumbered);
    }

    fn renumber(&mut self, vertices: Vec<Vec3>, renumbered: &[u32]) {
        self.vertices = vertices;
        for corner in self.triangles.as_flattened_mut() {
            *corner = renumbered[*corner as usize];
        }
    }
}

pub(crate) fn difference(a: Vec3, b: Vec3) -> [i128; 3] {
    let (a, b) = (a.to_bits(), b.to_bits());
    [0, 1, 2].map(|axis| i128::from(a[axis]) - i128::from(b[axis]))
}

pub(crate) fn cross<T>(a: [T; 3], b: [T; 3]) -> [T; 3]
where
    T: Copy + std::ops::Mul<Output = T> + std::ops::Sub<Output = T>,
{
    [(1, 2), (2, 0), (0, 1)].map(|(u, v)| a[u] * b[v] - a[v] * b[u])
}

pub(crate) fn dot<T>(a: [T; 3], b: [T; 3]) -> T
where
    T: Copy + std::ops::Mul<Output = T> + std::ops::Add<Output = T>,
{
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
