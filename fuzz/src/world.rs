//! Shapes and colliders from the fuzzer's bytes.

use samehit::conformance::Generator;
use samehit::{
    Aabb, BroadPhase, Collider, CompoundBuilder, Error, HeightfieldBuilder, HullBuilder,
    MeshBuilder, Plane, Pose, Real, Shape, SharedShape, TerrainBuilder, Vec3, VoxelsBuilder,
};
use samehit::{Heuristic, TreeKind};

pub fn pick<T: Copy>(random: &mut Generator, choices: &[T]) -> T {
    choices[random.below(choices.len() as u32) as usize]
}

pub fn list<T>(
    random: &mut Generator,
    most: u32,
    mut each: impl FnMut(&mut Generator) -> T,
) -> Vec<T> {
    (0..=random.below(most)).map(|_| each(random)).collect()
}

/// A power of two from 4 steps to `2^most` steps.
pub fn size(random: &mut Generator, most: u32) -> Real {
    Real::from_bits(4 << random.below(most - 1))
}

/// Points that repeat, line up, lie flat or crowd towards one place, as often as not.
pub fn cloud(random: &mut Generator, size: Real, most: u32) -> Vec<Vec3> {
    let (form, axis) = (random.below(8), random.dir());
    list(random, most, |random| {
        let point = random.vec3(size);
        match form {
            0 => point.project_onto(axis),
            1 => point.reject_from(axis),
            2 => point / (1 << random.below(24)),
            3 => {
                Vec3::from_ints(
                    random.below(3) as i32,
                    random.below(3) as i32,
                    random.below(3) as i32,
                ) * (size / 2)
            }
            _ => point,
        }
    })
}

/// Triangles that may be degenerate, repeated or unconnected.
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    pub fn new(random: &mut Generator, size: Real, most: u32) -> Self {
        let vertices = cloud(random, size, most);
        let count = vertices.len() as u32;
        let triangles = list(random, 2 * most, |random| [(); 3].map(|()| random.below(count)));
        Self { vertices, triangles }
    }

    pub fn cook(&self, kind: TreeKind, random: &mut Generator) -> Result<Vec<u8>, Error> {
        let heuristic =
            pick(random, &[Heuristic::SurfaceArea, Heuristic::Median, Heuristic::Midpoint]);
        MeshBuilder::new(&self.vertices, &self.triangles).tree(kind).heuristic(heuristic).build()
    }
}

pub fn hull(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    let points = cloud(random, size, 32);
    let builder = HullBuilder::new(&points);
    if random.one_in(3) { builder.compact() } else { builder }.build()
}

pub fn heightfield(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    // Only a ray that passes many cells goes through the pyramid, so some fields are long. Those
    // are one cell wide, since the work for two fields grows with the product of their cells.
    let sides = match [(); 2].map(|()| 2 + random.below(6) as usize) {
        [7, _] => [37, 2],
        [_, 7] => [2, 37],
        sides => sides,
    };
    let [columns, rows] = sides;
    let heights: Vec<_> = (0..columns * rows).map(|_| random.real(size)).collect();
    let holes: Vec<_> = (0..(columns - 1) * (rows - 1)).map(|_| random.one_in(8)).collect();
    let widest = sides.map(|samples| if samples == 37 { size / 24 } else { size / 4 });
    let spacing = widest.map(|limit| random.length(limit).max(Real::STEP));
    HeightfieldBuilder::from_heights(&heights, columns, spacing).holes(&holes).build()
}

pub fn compound(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    let hull = hull(random, size / 2)?;
    let hull = Shape::from_bytes(&hull)?;
    let parts = list(random, 6, |random| {
        (if random.one_in(4) { hull } else { random.convex(size / 2) }, random.pose(size / 2))
    });
    CompoundBuilder::new(&parts).build()
}

pub fn terrain(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    TerrainBuilder::new(samehit::Heightfield::from_bytes(&heightfield(random, size)?)?).build()
}

/// The width of a cell, and the cells from the origin to each side. They reach at most `size` or 8 steps.
pub fn grid(random: &mut Generator, size: Real) -> (Real, i32) {
    let half = pick(random, &[1, 2, 3, 9, 40]).min(size.to_bits() / 8).max(1);
    let widest = size / (half + 1);
    ((widest - random.length(widest / 4)).max(Real::from_bits(4)), half)
}

pub fn cell(random: &mut Generator, half: i32) -> [i32; 3] {
    let half = if random.one_in(2) { 1 } else { half };
    [(); 3].map(|()| random.below(2 * half as u32 + 1) as i32 - half)
}

pub fn voxels(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    let (width, half) = grid(random, size);
    let cells = list(random, 20, |random| cell(random, half));
    let materials: Vec<_> = cells.iter().map(|_| random.bits() as u8).collect();
    let builder = VoxelsBuilder::new(width, &cells);
    if random.one_in(3) { builder.materials(&materials) } else { builder }.build()
}

/// No factor is above one, so a shape stays in the world.
pub fn scale(random: &mut Generator) -> Vec3 {
    let factors = random.vec3(Real::ONE);
    if random.one_in(2) { Vec3::splat(factors.x) } else { factors }
}

/// A shape that stays the same whichever tree it is given.
pub enum Source {
    Ready(SharedShape),
    /// With its scale.
    Mesh(Soup, Vec3),
}

impl Source {
    /// `size` must leave the shape inside the world.
    pub fn new(random: &mut Generator, size: Real) -> Self {
        let scale = if random.one_in(4) { scale(random) } else { Vec3::splat(Real::ONE) };
        let cooked = match random.below(14) {
            0 | 1 => return Self::Mesh(Soup::new(random, size, 24), scale),
            2 => hull(random, size),
            3 => heightfield(random, size),
            4 => compound(random, size),
            5 if random.one_in(2) => return Self::Ready(Plane::new(random.dir()).into()),
            6 => voxels(random, size),
            7 => terrain(random, size),
            _ => return Self::Ready(random.convex(size).into()),
        };
        Self::Ready(scaled_if_it_can_be(cooked.unwrap(), scale))
    }

    pub fn with_any_tree(&self, random: &mut Generator) -> SharedShape {
        match self {
            Self::Ready(shape) => shape.clone(),
            Self::Mesh(soup, scale) => {
                let kind = pick(random, TreeKind::ALL);
                scaled_if_it_can_be(soup.cook(kind, random).unwrap(), *scale)
            }
        }
    }
}

fn scaled_if_it_can_be(bytes: Vec<u8>, scale: Vec3) -> SharedShape {
    let shape = SharedShape::from_bytes(bytes).unwrap();
    shape.scaled(scale).unwrap_or(shape)
}

pub fn collider(shape: SharedShape, pose: Pose, flags: u32) -> Collider<SharedShape> {
    let is_set = |bits: u32| flags & bits == bits;
    Collider::new(shape)
        .at(pose)
        .with_layers(1 + (flags & 1))
        .with_mask(if is_set(0x6) { 1 } else { u32::MAX })
        .with_group(flags >> 3 & 3)
        .with_static(is_set(0x60))
        .with_sensor(is_set(0x180))
        .with_enabled(!is_set(0xE00))
}

pub fn broad_phase(random: &mut Generator, size: Real) -> BroadPhase {
    let cell = (size * 4 / (1 << random.below(8))).max(Real::STEP);
    let bounds = Aabb::around(random.vec3(size), random.vec3(size).abs());
    let choices = [BroadPhase::grid(bounds, cell), BroadPhase::hash(cell), Ok(BroadPhase::TREE)];
    pick(random, &choices).unwrap_or(BroadPhase::TREE)
}
