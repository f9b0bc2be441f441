//! Inputs that the tests share.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use samehit::{Digest, Heuristic, MeshBuilder, TreeKind, Vec3};

/// `cases` seeded cases, times `SAMEHIT_TREE_ROUNDS` for a long run.
pub fn config(cases: u32) -> Config {
    let rounds = std::env::var("SAMEHIT_TREE_ROUNDS").map_or(1, |text| text.parse().unwrap());
    let seeded = Config { rng_seed: RngSeed::Fixed(5), ..Config::default() };
    Config { cases: cases * rounds, failure_persistence: None, ..seeded }
}

pub fn heuristic() -> impl Strategy<Value = Heuristic> {
    prop_oneof![Just(Heuristic::SurfaceArea), Just(Heuristic::Median), Just(Heuristic::Midpoint)]
}

/// A point within `2^bits` steps on each axis. Most lie on a coarse grid or a step off it, so that
/// things touch exactly, just miss, and run parallel.
pub fn point(bits: u32) -> impl Strategy<Value = Vec3> + Clone {
    let limit = ((1i64 << bits) - 1) as i32;
    let on_grid = (-3..=3, -1..=1, 0..3).prop_map(move |(place, nudge, chance)| {
        place * (limit / 4) + if chance == 0 { nudge } else { 0 }
    });
    let coordinate = prop_oneof![3 => on_grid, 1 => -limit..=limit];
    [coordinate.clone(), coordinate.clone(), coordinate].prop_map(Vec3::from_bits)
}

/// SplitMix64, for inputs too large for proptest.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    pub fn between(&mut self, min: Vec3, max: Vec3) -> Vec3 {
        let (min, max) = (min.to_bits(), max.to_bits());
        let span = |axis: usize| max[axis].abs_diff(min[axis]) as usize + 1;
        Vec3::from_bits([0, 1, 2].map(|a| min[a].wrapping_add(self.below(span(a)) as i32)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    /// Triangles that share no vertex.
    pub fn unwelded(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let vertices: Vec<_> = triangles.into_iter().flatten().collect();
        let triangles = (0..vertices.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
        Self { vertices, triangles }
    }

    /// Rough ground of `side` by `side` unit cells.
    pub fn ground(side: u32, seed: u64) -> Self {
        let mut random = Random(seed);
        let grid = |side: u32| (0..side).flat_map(move |z| (0..side).map(move |x| (x, z)));
        let vertex =
            |(x, z)| [x << 16, random.below(4) as u32 * 20_001, z << 16].map(u32::cast_signed);
        let quads = grid(side).map(|(x, z)| (z * (side + 1) + x, (z + 1) * (side + 1) + x));
        Self {
            vertices: grid(side + 1).map(vertex).map(Vec3::from_bits).collect(),
            triangles: quads.flat_map(|(a, b)| [[a, b, a + 1], [a + 1, b, b + 1]]).collect(),
        }
    }

    /// One of the real meshes, if `SAMEHIT_DATA` says where they are.
    pub fn real(name: &str) -> Option<Self> {
        let folder = samehit_oracle::real_data()?;
        let mut soup = Self::default();
        for line in std::fs::read_to_string(folder.join("meshes").join(name)).unwrap().lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            let steps = |i: usize| (words[i].parse::<f64>().unwrap() * 65536.0).round() as i32;
            let index = |i: usize| words[i].split('/').next().unwrap().parse::<u32>().unwrap() - 1;
            match words.first() {
                Some(&"v") => soup.vertices.push(Vec3::from_bits([1, 2, 3].map(steps))),
                Some(&"f") => {
                    soup.triangles.extend((3..words.len()).map(|i| [1, i - 1, i].map(index)))
                }
                _ => {}
            }
        }
        Some(soup)
    }

    pub fn builder(&self) -> MeshBuilder<'_> {
        MeshBuilder::new(&self.vertices, &self.triangles)
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}

/// Makes the checksum match again, as `docs/formats.md` defines it.
pub fn repair_checksum(bytes: &mut [u8]) {
    let checksum = Digest::new().add_bytes(&bytes[..12]).add_bytes(&bytes[16..]).finish();
    bytes[12..16].copy_from_slice(&(checksum as u32).to_le_bytes());
}

/// Where a mesh's tree starts, and its nodes.
pub const TREE: usize = 56;
pub const NODES: usize = TREE + 40;

/// A mesh whose every query is brute force: an `aabb` tree in which each box is all of space.
pub fn without_culling(builder: MeshBuilder) -> Vec<u8> {
    let mut bytes = builder.tree(TreeKind::Aabb).build().unwrap();
    let count = u32::from_le_bytes(*bytes[TREE + 4..].first_chunk().unwrap());
    let everything = [[i32::MIN; 3], [i32::MAX; 3]].map(|corner| corner.map(i32::to_le_bytes));
    for node in bytes[NODES..].chunks_mut(56).take(count as usize) {
        node[8..].copy_from_slice(&everything.as_flattened().as_flattened().repeat(2));
    }
    repair_checksum(&mut bytes);
    bytes
}
