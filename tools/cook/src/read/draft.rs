//! What the mesh readers share: the transform, the one rounding, and the checks on the result.

use std::collections::HashMap;

use samehit::{Vec3, WORLD_RADIUS};

use super::limits::check_vertices;
use super::{Transform, UpAxis};
use crate::error::{Error, Result, refuse};
use crate::model::{Model, cross};
use crate::number::Number;
use crate::polygon::{Outline, triangulate};

const STEPS_PER_UNIT: f64 = 65536.0;

/// A face, as a run of `Draft::corners`.
struct Face {
    corner_count: usize,
    material: u16,
    line: Option<usize>,
}

/// A model being read. Faces wait until the end, because they may name vertices still to come.
pub(super) struct Draft<'a> {
    transform: &'a Transform,
    up: UpAxis,
    model: Model,
    /// The vertices before rounding, only to word warnings and errors.
    unrounded: Vec<[f64; 3]>,
    /// The vertex farthest outside the world, if any, and its line.
    outlier: Option<(usize, Option<usize>)>,
    corners: Vec<u32>,
    faces: Vec<Face>,
    triangle_count: usize,
    material_numbers: HashMap<String, u16>,
    /// The line being read, in formats that have lines.
    pub line: Option<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(transform: &'a Transform) -> Self {
        Self {
            transform,
            up: transform.up,
            model: Model::default(),
            unrounded: Vec::new(),
            outlier: None,
            corners: Vec::new(),
            faces: Vec::new(),
            triangle_count: 0,
            material_numbers: HashMap::new(),
            line: None,
        }
    }

    /// For a file that says which of its axes is up.
    pub fn with_stated_up(transform: &'a Transform, stated: UpAxis) -> Self {
        Self { up: transform.up_in(stated), ..Self::new(transform) }
    }

    pub fn vertex_count(&self) -> usize {
        self.model.vertices.len()
    }

    pub fn warn(&mut self, warning: String) {
        self.model.warnings.push(warning);
    }

    /// Warns of `count` things of one kind, if there are any.
    pub fn warn_of(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.warn(format!("{what}: {count}"));
        }
    }

    /// Adds a sensor's point, or counts it as dropped if it has no position.
    pub fn point(&mut self, position: [Option<Number>; 3]) -> Result<Option<u32>> {
        let [Some(x), Some(y), Some(z)] = position else {
            self.model.dropped_points += 1;
            return Ok(None);
        };
        self.vertex(&[x, y, z]).map(Some)
    }

    /// Adds a vertex and gives its index.
    pub fn vertex(&mut self, position: &[Number; 3]) -> Result<u32> {
        let index = self.vertex_count();
        check_vertices(index as u64 + 1)?;
        let [x, y, z] = [0, 1, 2].map(|axis| &position[axis] * &self.transform.scale[axis]);
        let position = match self.up {
            UpAxis::X => [-y, x, z],
            UpAxis::Y => [x, y, z],
            UpAxis::Z => [x, z, -y],
        };
        self.unrounded.push(position.each_ref().map(Number::approximate));
        let steps = position.map(|along| along.to_real().map_or(i32::MAX, |real| real.to_bits()));
        let squared: i128 = steps.iter().map(|&along| i128::from(along).pow(2)).sum();
        if squared > i128::from(WORLD_RADIUS.to_bits()).pow(2)
            && self.outlier.is_none_or(|(worst, _)| self.distance(index) > self.distance(worst))
        {
            self.outlier = Some((index, self.line));
        }
        self.model.vertices.push(Vec3::from_bits(steps));
        Ok(index as u32)
    }

    /// Adds a face of three or more corners.
    pub fn face(&mut self, corners: &[u32], material: u16) -> Result<()> {
        self.triangle_count += corners.len() - 2;
        self.transform.check_triangles(self.triangle_count as u64)?;
        self.corners.extend_from_slice(corners);
        self.faces.push(Face { corner_count: corners.len(), material, line: self.line });
        Ok(())
    }

    /// Adds a face of vertices that are all there. Its holes begin at `hole_starts` in `corners`.
    #[cfg(feature = "collada")]
    pub fn face_with_holes(
        &mut self,
        corners: &[u32],
        hole_starts: &[usize],
        material: u16,
    ) -> Result<()> {
        crate::polygon::triangulate_with_holes(&self.model.vertices, corners, hole_starts)?
            .iter()
            .try_for_each(|triangle| self.face(triangle, material))
    }

    /// The number of a material that is about to be used. Its `key` tells it from others, which
    /// may have the same name.
    pub fn material(&mut self, key: &str, name: &str) -> Result<u16> {
        if let Some(&number) = self.material_numbers.get(key) {
            return Ok(number);
        }
        let Ok(number) = u16::try_from(self.material_numbers.len()) else {
            refuse!("there are too many materials; the limit is 65,536");
        };
        self.material_numbers.insert(key.to_owned(), number);
        self.model.material_names.push(name.to_owned());
        Ok(number)
    }

    pub fn finish(mut self) -> Result<Model> {
        match (self.model.vertices.is_empty(), self.model.dropped_points) {
            (true, 0) => refuse!("the file holds no geometry"),
            (true, dropped) => refuse!("all {dropped} points of the file are NaN or infinite"),
            (false, dropped) => self.warn_of(dropped, "points that are NaN or infinite left out"),
        }
        if let Some((vertex, line)) = self.outlier {
            let distance = self.distance(vertex);
            let advice = match self.transform.is_for_link {
                true => "check the scale of the <mesh>".to_owned(),
                false => {
                    format!("try --scale {}", self.scale_times(largest_fitting_factor(distance)))
                }
            };
            let cause = format!(
                "vertex {} is {} units from the origin; the limit is 16,000; {advice}",
                vertex + 1,
                if distance < 1e15 { format!("{distance:.1}") } else { format!("{distance:.1e}") },
            );
            return Err(Error::new(cause).at_any_line(line));
        }
        self.cut_faces()?;
        self.warn_of_collapse();
        Ok(self.model)
    }

    fn cut_faces(&mut self) -> Result<()> {
        let Model { vertices, triangles, materials, warnings, .. } = &mut self.model;
        let mut crossing = Vec::new();
        let mut rest = self.corners.as_slice();
        for face in &self.faces {
            let corners;
            (corners, rest) = rest.split_at(face.corner_count);
            if let Some(missing) = corners.iter().find(|&&index| index as usize >= vertices.len()) {
                let (number, count) = (u64::from(*missing) + 1, vertices.len());
                let cause = format!("a face uses vertex {number}, but there are only {count}");
                return Err(Error::new(cause).at_any_line(face.line));
            }
            match triangulate(vertices, corners, triangles).map_err(|e| e.at_any_line(face.line))? {
                Outline::Simple => {}
                Outline::SelfCrossing => crossing.push(face.line),
            }
            materials.resize(triangles.len(), face.material);
        }
        if let Some(first) = crossing.first() {
            let place = first.map(|line| format!(", the first on line {line}")).unwrap_or_default();
            warnings.push(format!(
                "faces that cross themselves: {}{place}; \
                 export them triangulated to choose how they are cut",
                crossing.len()
            ));
        }
        // A mirror image turns every face inside out.
        if self.transform.scale.iter().filter(|factor| factor.is_negative()).count() % 2 == 1 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Ok(())
    }

    fn warn_of_collapse(&mut self) {
        let widths: Vec<f64> = (self.model.triangles.iter())
            .filter(|&&triangle| self.model.is_degenerate(triangle))
            .filter_map(|triangle| width(triangle.map(|corner| self.unrounded[corner as usize])))
            .collect();
        let Some(narrowest) = widths.iter().copied().reduce(f64::min) else { return };
        let farthest = (0..self.vertex_count()).map(|v| self.distance(v)).fold(0.0, f64::max);
        // Rounding moves a corner by under a step, so a triangle 4 steps wide survives it.
        let wanted = (4.0 / STEPS_PER_UNIT / narrowest).log10().ceil() as i32;
        let advice = match wanted.min(largest_fitting_factor(farthest)) {
            // Scaling a robot would change the unit of all its answers.
            _ if self.transform.is_for_link => "they were narrower than two steps".to_owned(),
            ..=0 => "the model is too large to be scaled up tenfold".to_owned(),
            power => format!("try --scale {}", self.scale_times(power)),
        };
        let (collapsed, all) = (widths.len(), self.model.triangles.len());
        self.warn(format!("rounding to steps collapsed {collapsed} of {all} triangles; {advice}"));
    }

    fn distance(&self, vertex: usize) -> f64 {
        length(self.unrounded[vertex])
    }

    /// The present scale times a power of ten, as a user would type it.
    fn scale_times(&self, power: i32) -> f64 {
        let factor = format!("1e{power}").parse().unwrap_or_else(|_| Number::from(1));
        (&self.transform.scale[0] * &factor).approximate().abs()
    }
}

/// The largest power of ten by which a point at `distance` stays in the world.
fn largest_fitting_factor(distance: f64) -> i32 {
    let radius = f64::from(WORLD_RADIUS.to_bits()) / STEPS_PER_UNIT;
    (radius / distance).log10().floor().clamp(-300.0, 300.0) as i32
}

fn length([x, y, z]: [f64; 3]) -> f64 {
    x.hypot(y).hypot(z)
}

/// A triangle's least height, or `None` if it had no area to lose.
fn width([a, b, c]: [[f64; 3]; 3]) -> Option<f64> {
    let edges = [(a, b), (b, c), (c, a)].map(|(p, q)| [0, 1, 2].map(|axis| q[axis] - p[axis]));
    let longest = edges.map(length).into_iter().fold(0.0, f64::max);
    let width = length(cross(edges[0], edges[1])) / longest;
    // Exporters hold 24 bits, so collinear corners come out this far from a line.
    (width > longest * f64::from(f32::EPSILON)).then_some(width)
}
