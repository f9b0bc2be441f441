//! The meshes that are measured, and queries in proportion to each.

use anyhow::Result;
use samehit::{Aabb, Capsule, Cuboid, MeshBuilder, Pose, Shape, Sphere, Vec3};
use samehit_cook::Transform;

use crate::harness::Bench;
use crate::host;
use crate::inputs::{Random, data_file, float, floats, parry_vector, real, vec3};

const REAL_MESHES: [&str; 5] =
    ["dungeon.obj", "nav_test.obj", "undulating.obj", "mountain.obj", "mustard_bottle.obj"];

/// Enough that no branch predictor learns them by heart.
pub const RAYS: usize = 50_000;
pub const BODIES: usize = 4_000;

pub const RAY_KINDS: [&str; 3] = ["long", "short", "down"];
pub const MOVERS: [&str; 3] = ["sphere", "capsule", "box"];

pub struct Level {
    pub name: String,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// A convex shape as both libraries know it.
pub struct Mover {
    pub ours: Shape<'static>,
    pub peer: Box<dyn parry3d::shape::Shape>,
}

/// The height of rolling hills with finer and finer bumps, from -1 to 1.
pub fn hills(x: f64, z: f64) -> f64 {
    let octave = |n: i32| {
        let (pace, turn) = (9.0 * 2.1f64.powi(n), f64::from(n));
        (pace * x + turn + (0.6 * pace * z).sin()).sin() * (pace * z - 2.0 * turn).cos()
            / 2f64.powi(n + 1)
    };
    (0..6).map(octave).sum()
}

/// Whether any input that begins with `name` can be among those chosen.
pub fn may_be_wanted(bench: &Bench, name: &str) -> bool {
    let mut kinds = RAY_KINDS.iter().chain(&MOVERS).chain(&["point"]);
    kinds.any(|kind| bench.wants_input(&format!("{name} {kind}")))
}

impl Level {
    /// Calls `visit` with each chosen mesh: the real ones, then a generated one.
    pub fn each(
        bench: &mut Bench,
        mut visit: impl FnMut(&mut Bench, &Level) -> Result<()>,
    ) -> Result<()> {
        for name in REAL_MESHES {
            if may_be_wanted(bench, name)
                && let Some(level) = Self::real(name)?
            {
                visit(bench, &level)?;
            }
        }
        if may_be_wanted(bench, "generated-1000000") {
            visit(bench, &Self::generated(1_000_000))?;
        }
        Ok(())
    }

    pub fn real(name: &str) -> Result<Option<Self>> {
        let Some(path) = data_file(&format!("meshes/{name}")) else { return Ok(None) };
        let model =
            samehit_cook::parse_obj(&host::read(&path).unwrap_or_default(), &Transform::default())?;
        Ok(Some(Self { name: name.into(), vertices: model.vertices, triangles: model.triangles }))
    }

    /// Hills 500 units wide, of at least `triangles` triangles, whose vertices stray from a grid.
    pub fn generated(triangles: u32) -> Self {
        let (cells, mut random) = ((triangles / 2 - 1).isqrt() + 1, Random(1));
        let grid = |side: u32| (0..side).flat_map(move |z| (0..side).map(move |x| [x, z]));
        let vertices = grid(cells + 1).map(|place| {
            let [x, z] =
                place.map(|i| (f64::from(i) + random.between(-0.3, 0.3)) / f64::from(cells));
            vec3([500.0 * x - 250.0, 50.0 * hills(x, z), 500.0 * z - 250.0])
        });
        let quads = grid(cells).map(|[x, z]| (z * (cells + 1) + x, (z + 1) * (cells + 1) + x));
        Self {
            name: format!("generated-{triangles}"),
            vertices: vertices.collect(),
            triangles: quads.flat_map(|(a, b)| [[a, b, a + 1], [a + 1, b, b + 1]]).collect(),
        }
    }

    pub fn builder(&self) -> MeshBuilder<'_> {
        MeshBuilder::new(&self.vertices, &self.triangles)
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|index| self.vertices[index as usize])
    }

    fn bounds(&self) -> Aabb {
        Aabb::from_points(self.vertices.iter().copied())
    }

    pub fn diagonal(&self) -> f64 {
        let bounds = self.bounds();
        float((bounds.max - bounds.min).length())
    }

    /// What parry's copy of everything is multiplied by: a power of two, which rounds nothing. Its
    /// tolerances are absolute, and on millimetre triangles in metres a fifth of its answers are off.
    pub fn peer_scale(&self) -> f32 {
        if self.diagonal() < 1.0 { 256.0 } else { 1.0 }
    }

    /// How far the answers of a float library may lie from ours and still agree.
    pub fn tolerance(&self) -> f64 {
        (self.diagonal() * 1e-4).max(8.0 / 65536.0)
    }

    /// The radius of a mover: the length of the median edge, but at most 1% of the diagonal.
    pub fn mover_size(&self) -> f64 {
        self.median_edge().min(self.diagonal() / 100.0)
    }

    /// The same mesh about the origin, at the scale where its median edge is one unit long.
    pub fn with_unit_edges(&self) -> Self {
        let (middle, edge) = (self.bounds().center(), self.median_edge());
        let scaled = |&vertex: &Vec3| vec3(floats(vertex - middle).map(|length| length / edge));
        let vertices = self.vertices.iter().map(scaled).collect();
        Self { name: self.name.clone(), vertices, triangles: self.triangles.clone() }
    }

    fn median_edge(&self) -> f64 {
        let edge =
            |triangle| float((self.corners(triangle)[0] - self.corners(triangle)[1]).length());
        let mut edges: Vec<_> = (0..self.triangles.len()).map(edge).collect();
        *edges.select_nth_unstable_by(self.triangles.len() / 2, f64::total_cmp).1
    }

    /// A point up to `distance` from the middle of a random triangle.
    pub fn point_near(&self, random: &mut Random, distance: f64) -> Vec3 {
        let corners = self.corners(random.bits() as usize % self.triangles.len()).map(floats);
        let middle = vec3([0, 1, 2].map(|axis| corners.iter().map(|c| c[axis]).sum::<f64>() / 3.0));
        let distance = random.between(0.0, distance);
        middle + random.vector(distance)
    }

    /// Segments: `long` between any two points of the bounds, `short` of 2% of the diagonal from
    /// near the surface, and `down` from above the bounds to below them.
    pub fn rays(&self, kind: &str) -> Vec<[Vec3; 2]> {
        let (bounds, short, mut random) = (self.bounds(), self.diagonal() / 50.0, Random(2));
        let ray = |_| match kind {
            "long" => [random.point_in(&bounds), random.point_in(&bounds)],
            "short" => {
                let from = self.point_near(&mut random, short);
                [from, from + random.vector(short)]
            }
            _ => {
                let Vec3 { x, z, .. } = random.point_in(&bounds);
                [bounds.max.y + real(short), bounds.min.y - real(short)].map(|y| Vec3::new(x, y, z))
            }
        };
        (0..RAYS).map(ray).collect()
    }

    /// An endless run of turned poses up to `distance` from the surface.
    pub fn poses(&self, distance: f64) -> impl Iterator<Item = Pose> {
        let mut random = Random(3);
        std::iter::repeat_with(move || {
            Pose::new(self.point_near(&mut random, distance), random.rotation())
        })
    }
}

impl Mover {
    pub fn new(kind: &str, level: &Level) -> Result<Self> {
        Self::sized(kind, level.mover_size(), level.peer_scale())
    }

    /// With a radius of `size`, which the peers' copies multiply by `scale`.
    pub fn sized(kind: &str, size: f64, scale: f32) -> Result<Self> {
        use parry3d::shape as parry;
        let single = |length| float(length) as f32 * scale;
        let (radius, thin, half) =
            (real(size), real(0.6 * size), vec3([size, 0.8 * size, 0.6 * size]));
        let (ours, peer): (Shape, Box<dyn parry::Shape>) = match kind {
            "sphere" => (Sphere::new(radius)?.into(), Box::new(parry::Ball::new(single(radius)))),
            "capsule" => (
                Capsule::new(radius, thin)?.into(),
                Box::new(parry::Capsule::new_y(single(radius), single(thin))),
            ),
            _ => (
                Cuboid::new(half)?.into(),
                Box::new(parry::Cuboid::new(parry_vector(half) * scale)),
            ),
        };
        Ok(Self { ours, peer })
    }
}
