//! The level: geometry that never changes, and so stays out of the state that is rolled back.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use samehit::{
    Aabb, Digest, Mesh, MeshBuilder, Placed, Ray, RayHit, Real, SharedShape, Unit, Vec3, real, vec3,
};

const SPAWNS: usize = 12;
/// From the floor to a spawn.
const LIFT: Vec3 = vec3!(0, 1.25, 0);

pub struct Level {
    pub shape: SharedShape,
    pub bounds: Aabb,
    /// Flat places with room to stand.
    pub spawns: Vec<Vec3>,
    /// Where the wall stands, which no spawn is in.
    pub wall: Vec3,
}

impl Level {
    /// Opens a cooked mesh, or an OBJ or STL file with +Y up, in metres.
    pub fn open(path: &Path) -> Result<Self> {
        let bytes =
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        if bytes.starts_with(b"SMHT") {
            return Self::new(bytes);
        }
        let model = samehit_cook::read_model(path, &Default::default())?;
        Self::new(MeshBuilder::new(&model.vertices, &model.triangles).build()?)
    }

    /// A walled yard with pillars, and stairs up to a stage.
    pub fn arena() -> Result<Self> {
        let mut blocks = vec![
            (vec3!(0, -0.5, 0), vec3!(20, 0.5, 11)),
            (vec3!(-20, 2, 0), vec3!(0.5, 2, 11)),
            (vec3!(20, 2, 0), vec3!(0.5, 2, 11)),
            (vec3!(0, 2, -11), vec3!(20, 2, 0.5)),
            (vec3!(0, 2, 11), vec3!(20, 2, 0.5)),
        ];
        for (x, z) in [(-12, -5), (-12, 5), (12, -5), (12, 5)] {
            blocks.push((Vec3::from_ints(x, 2, z), vec3!(1, 2, 1)));
        }
        for step in 1..=4 {
            let (half_width, top) = (Real::from_int(7 - step), real!(0.25) * step);
            blocks.push((Vec3::ZERO, Vec3::new(half_width, top, real!(3))));
        }
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (centre, half) in blocks {
            let first = vertices.len() as u32;
            for corner in 0..8 {
                let sign = |bit: i32| if corner & bit == 0 { -1 } else { 1 };
                vertices
                    .push(centre + Vec3::new(half.x * sign(1), half.y * sign(2), half.z * sign(4)));
            }
            let faces = [
                [0, 4, 6, 2],
                [1, 3, 7, 5],
                [0, 1, 5, 4],
                [2, 6, 7, 3],
                [0, 2, 3, 1],
                [4, 5, 7, 6],
            ];
            for [a, b, c, d] in faces.map(|face| face.map(|corner| first + corner)) {
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        Self::new(MeshBuilder::new(&vertices, &triangles).build()?)
    }

    fn new(bytes: Vec<u8>) -> Result<Self> {
        let mesh = Mesh::from_bytes(&bytes)?;
        let (bounds, placed) = (mesh.bounds(), Placed::new(mesh, Vec3::ZERO)?);
        let candidates = (0..20_000u32).filter_map(|attempt| {
            // Not at the rim, where the highest floor is the top of a wall.
            let share =
                |axis: u8| Unit::ratio(100 + (Digest::of(&(attempt, axis)) % 800) as i32, 1000);
            let x = bounds.min.x.lerp(bounds.max.x, share(0));
            let floor = floor_at(&placed, &bounds, x, bounds.min.z.lerp(bounds.max.z, share(1)))?;
            let headroom =
                Ray::between(floor.point + vec3!(0, 0.1, 0), floor.point + vec3!(0, 2.5, 0));
            let is_flat = floor.normal.y() > Unit::ratio(9, 10);
            (is_flat && !placed.raycast_any(headroom)).then(|| floor.point + LIFT)
        });
        // Keeping the spawns together makes the players meet, even on a large level.
        let mut spawns: Vec<Vec3> = candidates.take(20 * SPAWNS).collect();
        ensure!(!spawns.is_empty(), "the level has no flat floor to stand on; +Y must be up");
        let first = spawns[0];
        spawns.sort_by_key(|spawn| spawn.distance(first).max(real!(25)));
        // The wall is a little to one side of the first, and the others keep clear of its line.
        let wall = first - LIFT + vec3!(1.5, 0, 0);
        spawns.retain(|spawn| (spawn.x - wall.x).abs() > Real::ONE);
        spawns.truncate(SPAWNS);
        Ok(Self { shape: SharedShape::from_bytes(bytes)?, bounds, spawns, wall })
    }
}

/// The highest surface that faces up at this place on the map.
pub fn floor_at(level: &Placed, bounds: &Aabb, x: Real, z: Real) -> Option<RayHit<()>> {
    let (top, bottom) = (bounds.max.y + Real::ONE, bounds.min.y - Real::ONE);
    level.raycast(Ray::between(Vec3::new(x, top, z), Vec3::new(x, bottom, z)).skip_back_faces())
}
