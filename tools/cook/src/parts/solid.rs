//! What a mesh has inside a box. Lengths are in steps.

use samehit::{Aabb, Vec3};

use crate::model::{Model, cross, difference, dot};
use crate::volume;

/// A box, and the triangles that may reach into it.
#[derive(Clone)]
pub(super) struct Cell {
    /// The least corner and the greatest.
    pub ends: [[i32; 3]; 2],
    pub triangles: Vec<[u32; 3]>,
}

impl Cell {
    pub fn between(&self, axis: usize, low: i32, high: i32) -> Self {
        let mut cell = self.clone();
        (cell.ends[0][axis], cell.ends[1][axis]) = (low, high);
        cell
    }
}

/// A mesh and all that it encloses.
pub(super) struct Solid<'a> {
    pub model: &'a Model,
    /// -1 for a mesh that is inside out, and otherwise 1.
    orientation: i128,
    bounds: [[i32; 3]; 2],
}

impl<'a> Solid<'a> {
    pub fn new(model: &'a Model) -> Self {
        let bounds = Aabb::from_points(model.vertices.iter().copied());
        let bounds =
            [bounds.min.to_bits().map(|end| end - 1), bounds.max.to_bits().map(|end| end + 1)];
        Self { model, orientation: if volume::of_mesh(model) < 0 { -1 } else { 1 }, bounds }
    }

    /// A cell that has all of it strictly inside.
    pub fn whole(&self) -> Cell {
        Cell { ends: self.bounds, triangles: self.model.triangles.clone() }
    }

    /// Twice a triangle's area, pointing out.
    pub fn normal(&self, triangle: [u32; 3]) -> [i128; 3] {
        let [a, b, c] = self.model.corners(triangle);
        cross(difference(b, a), difference(c, a)).map(|along| along * self.orientation)
    }

    /// Points whose hull holds all of the solid that is in a cell. The cell keeps only the
    /// triangles that do reach into it.
    pub fn points_in(&self, cell: &mut Cell) -> Vec<Vec3> {
        let (mut points, ends) = (Vec::new(), cell.ends);
        cell.triangles.retain(|&triangle| {
            let polygon = self.clip(triangle, ends);
            for point in &polygon {
                // A point on a cut is seldom on the lattice, so those around it stand for it.
                let [xs, ys, zs] = point.map(|along| along.floor() as i32..=along.ceil() as i32);
                for (x, y) in xs.flat_map(|x| ys.clone().map(move |y| (x, y))) {
                    points.extend(zs.clone().map(|z| Vec3::from_bits([x, y, z])));
                }
            }
            !polygon.is_empty()
        });
        for corner in 0..8 {
            let sides = [0, 1, 2].map(|axis| corner >> axis & 1);
            let point = [0, 1, 2].map(|axis| ends[sides[axis]][axis]);
            let is_on_cuts = (0..3).all(|axis| point[axis] != self.bounds[sides[axis]][axis]);
            if is_on_cuts
                && self.holds(Vec3::from_bits(point), sides.map(|side| 1 - 2 * side as i128))
            {
                points.push(Vec3::from_bits(point));
            }
        }
        points.sort_unstable_by_key(|point| point.to_bits());
        points.dedup();
        points
    }

    /// Six times the volume that it has in a box: the sum of the signed columns under its triangles.
    pub fn volume_in(&self, [low, high]: [[i32; 3]; 2]) -> f64 {
        let above = [[low[0], low[1], high[2]], [high[0], high[1], i32::MAX]];
        let height = |point: [f64; 3]| point[2].min(high[2].into()) - f64::from(low[2]);
        let mut sum = 0.0;
        for &triangle in &self.model.triangles {
            for polygon in [[low, high], above].map(|ends| self.clip(triangle, ends)) {
                for at in 2..polygon.len() {
                    let [a, b, c] = [polygon[0], polygon[at - 1], polygon[at]];
                    let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
                    sum += area * (height(a) + height(b) + height(c));
                }
            }
        }
        sum * self.orientation as f64
    }

    /// The part of a triangle in a box. One that only touches the box is left to the neighbour, and
    /// one that lies in a side goes to the box behind it.
    fn clip(&self, triangle: [u32; 3], ends: [[i32; 3]; 2]) -> Vec<[f64; 3]> {
        let corners = self.model.corners(triangle).map(Vec3::to_bits);
        let is_beyond = |axis: usize| {
            corners.iter().all(|it| it[axis] < ends[0][axis])
                || corners.iter().all(|it| it[axis] > ends[1][axis])
        };
        if (0..3).any(is_beyond) {
            return Vec::new();
        }
        let mut polygon = corners.map(|corner| corner.map(f64::from)).to_vec();
        for (axis, side) in (0..6).map(|face| (face / 2, face % 2)) {
            let plane = f64::from(ends[side][axis]);
            let depth = |point: &[f64; 3]| {
                if side == 0 { point[axis] - plane } else { plane - point[axis] }
            };
            if polygon.iter().all(|point| depth(point) <= 0.0) {
                let lies_in_it = corners.iter().all(|corner| corner[axis] == ends[side][axis]);
                if !lies_in_it || (self.normal(triangle)[axis] < 0) != (side == 0) {
                    return Vec::new();
                }
            } else if polygon.iter().any(|point| depth(point) < 0.0) {
                let mut kept = Vec::new();
                for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                    kept.extend((depth(from) >= 0.0).then_some(*from));
                    if depth(from) * depth(to) < 0.0 {
                        let share = depth(from) / (depth(from) - depth(to));
                        let mut crossing = [0, 1, 2].map(|k| from[k] + (to[k] - from[k]) * share);
                        crossing[axis] = plane;
                        kept.push(crossing);
                    }
                }
                polygon = kept;
            }
        }
        polygon
    }

    /// Whether it holds a point that is moved by a hair along each axis, the way that `nudge` says.
    ///
    /// Rays go both ways along each axis, and count their crossings exactly. They all agree for a
    /// closed mesh, and for one with holes half of them decide.
    fn holds(&self, point: Vec3, nudge: [i128; 3]) -> bool {
        // The sign of a function that is linear in the point. X is moved the most, and Z the least.
        let sign = |value: i128, slope: [i128; 3]| {
            let terms = [value, slope[0] * nudge[0], slope[1] * nudge[1], slope[2] * nudge[2]];
            terms.into_iter().find(|&term| term != 0).map_or(0, i128::signum)
        };
        let mut windings = [[0; 2]; 3];
        for &triangle in &self.model.triangles {
            let corners = self.model.corners(triangle);
            let spans = |axis: usize| {
                let along = corners.map(|corner| corner.to_bits()[axis] - point.to_bits()[axis]);
                along.iter().any(|&it| it <= 0) && along.iter().any(|&it| it >= 0)
            };
            for axis in (0..3).filter(|axis| spans((axis + 1) % 3) && spans((axis + 2) % 3)) {
                let ray = [0, 1, 2].map(|k| i128::from(k == axis));
                let [first, second, third] = [0, 1, 2].map(|edge| {
                    let slope = cross(ray, difference(corners[(edge + 1) % 3], corners[edge]));
                    sign(dot(slope, difference(point, corners[edge])), slope)
                });
                if first != 0 && first == second && first == third {
                    let normal = self.normal(triangle);
                    let side = sign(dot(normal, difference(point, corners[0])), normal);
                    windings[axis][usize::from(side == normal[axis].signum())] += first;
                }
            }
        }
        windings.as_flattened().iter().filter(|&&winding| winding != 0).count() >= 3
    }
}
