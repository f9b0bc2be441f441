//! Edited voxels and terrain are those built that way, and undoing puts them back. A ray meets
//! voxels where it meets their boxes, and a scaled mesh where it meets the one cooked at that scale.

use std::collections::BTreeMap;

use samehit::conformance::Generator;
use samehit::{
    Cuboid, Digest, Edit, Error, Geometry, HeapScene, Heightfield, HeightfieldBuilder, Id, Placed,
    Ray, RayHit, Real, Shape, SharedShape, TerrainBuilder, TreeKind, Vec3, VoxelsBuilder,
};

use crate::questions::Questions;
use crate::world::{self, Soup, collider, list, pick};

pub fn run(input: &[u8]) -> u64 {
    let random = &mut Generator::from_bytes(input);
    let size = world::size(random, 27);
    let outcome = match random.below(3) {
        0 => voxels(random, size),
        1 => terrain(random, size),
        _ => scaled_mesh(random, size),
    };
    outcome.unwrap()
}

fn voxels(random: &mut Generator, size: Real) -> Result<u64, Error> {
    let (width, half) = world::grid(random, size);
    let width = Real::from_bits(width.to_bits() & !1);
    let build = |cells: &BTreeMap<[i32; 3], u8>| {
        let (filled, materials): (Vec<_>, Vec<_>) = cells.iter().map(|(&a, &b)| (a, b)).unzip();
        let builder = VoxelsBuilder::new(width, &filled).materials(&materials);
        builder.bounds([-half; 3], [half; 3]).build()
    };
    let mut cells = BTreeMap::from_iter(list(random, 20, |it| (world::cell(it, half), 1)));
    let before = build(&cells)?;
    let edits = list(random, 30, |random| match (world::cell(random, half), random.bits() as u8) {
        (cell, ..128) => (cells.remove(&cell), Edit::Clear(cell)).1,
        (cell, material) => (cells.insert(cell, material), Edit::Fill(cell, material)).1,
    });
    let after = build(&cells)?;

    let whole = Placed::new(Shape::from_bytes(&after)?, Vec3::ZERO)?;
    let block = Cuboid::new(Vec3::splat(width / 2))?;
    for _ in 0..4 {
        let ray = Ray::between(random.vec3(size * 2), random.vec3(size));
        let blocks = cells.keys().map(|cell| {
            let middle = cell.map(|along| width * along + width / 2);
            Placed::new(block, Vec3::from(middle)).unwrap().raycast(ray)
        });
        let nearest = blocks.flatten().map(|hit| hit.distance).min();
        assert_eq!(whole.raycast(ray).map(|hit| hit.distance), nearest, "{ray:?}");
    }
    compare([&before, &after, &after], &edits, size, random)
}

fn terrain(random: &mut Generator, size: Real) -> Result<u64, Error> {
    let [columns, rows] = pick(random, &[[2, 2], [5, 7], [37, 2], [9, 9]]);
    let (level, spacing) = ((size / 65_536).max(Real::STEP), (size / 40).max(Real::STEP));
    let build = |samples: &[u16], holes: &[bool]| {
        let builder = HeightfieldBuilder::new(samples, columns as usize, [spacing; 2]);
        let top = Real::from_bits(level.to_bits() * 65_535);
        let field = builder.range(Real::ZERO, top).holes(holes).build()?;
        let terrain = TerrainBuilder::new(Heightfield::from_bytes(&field)?);
        Ok::<_, Error>([terrain.range(Real::ZERO, top).build()?, field])
    };
    let mut samples: Vec<_> = (0..columns * rows).map(|_| random.bits() as u16).collect();
    let mut holes = vec![false; ((columns - 1) * (rows - 1)) as usize];
    let [before, _] = build(&samples, &holes)?;
    let edits = list(random, 12, |random| {
        if random.one_in(4) {
            let (at, is_hole) = (random.below(holes.len() as u32), random.one_in(2));
            holes[at as usize] = is_hole;
            return Edit::Hole([at % (columns - 1), at / (columns - 1)], is_hole);
        }
        let (at, sample) = (random.below(columns * rows), random.bits() as u16);
        samples[at as usize] = sample;
        Edit::Height([at % columns, at / columns], level * i32::from(sample))
    });
    let [after, twin] = build(&samples, &holes)?;
    compare([&before, &after, &twin], &edits, size.max(Real::ONE), random)
}

/// The edits must turn `before` into the bytes of `after`, with the answers of `twin`.
fn compare(
    [before, after, twin]: [&[u8]; 3],
    edits: &[Edit],
    size: Real,
    random: &mut Generator,
) -> Result<u64, Error> {
    let cooked = |it: &SharedShape| {
        it.shape().cook_into(&mut vec![0; it.shape().cooked_len()]).map(<[u8]>::to_vec)
    };
    let (shipped, mut undo) = (SharedShape::from_bytes(before)?, vec![Edit::EMPTY; edits.len()]);
    let [mut edited, mut joiner] = [shipped.clone(), shipped.clone()];
    edited.edit_with_undo(edits, &mut undo)?;
    joiner.edit(edited.shape().edits_since(&shipped.shape(), &mut edits.to_vec())?)?;
    assert_eq!([cooked(&edited)?, cooked(&joiner)?], [after; 2]);

    let (pose, questions) = (random.pose(size), Questions::new(random, size));
    let [found, expected] = [edited.clone(), SharedShape::from_bytes(twin)?].map(|shape| {
        let mut scene = HeapScene::with_capacity(1).unwrap();
        scene.insert(Id(0), collider(shape, pose, 0)).unwrap();
        questions.ask(&scene)
    });
    assert_eq!(found, expected, "{questions:?}");

    edited.edit(&undo)?;
    assert_eq!(cooked(&edited)?, before);
    Ok(found)
}

fn scaled_mesh(random: &mut Generator, size: Real) -> Result<u64, Error> {
    let (soup, scale) = (Soup::new(random, size / 4, 40), world::scale(random) * 4);
    let bytes = soup.cook(pick(random, TreeKind::ALL), random)?;
    let Ok(instance) = Shape::from_bytes(&bytes)?.scaled(scale) else { return Ok(0) };
    let at_scale = |point: &Vec3| {
        let fine =
            |axis: usize| i64::from(point.to_bits()[axis]) * i64::from(scale.to_bits()[axis]);
        Vec3::from_bits(
            [0, 1, 2].map(fine).map(|fine| ((fine + 32_768 * fine.signum()) / 65_536) as i32),
        )
    };
    let twin = Soup { vertices: soup.vertices.iter().map(at_scale).collect(), ..soup };
    let twin_bytes = twin.cook(TreeKind::Aabb, random)?;
    let mut digest = Digest::new();
    for _ in 0..6 {
        let ray = Ray::between(random.vec3(size), pick(random, &twin.vertices));
        let [found, expected] = [instance, Shape::from_bytes(&twin_bytes)?].map(|shape| {
            let (placed, hits) =
                (Placed::new(shape, Vec3::ZERO).unwrap(), &mut [RayHit::EMPTY; 80]);
            let hits = placed.raycast_all(ray, hits);
            hits.iter().map(|hit| (hit.triangle, hit.distance)).collect::<Vec<_>>()
        });
        assert_eq!(found, expected, "{ray:?} at {scale:?}");
        digest.add(&found[..]);
    }
    Ok(digest.finish())
}
