//! Every cooked byte of every builder, and walks through every tree.

use super::Generator;
use super::arithmetic::digest;
use super::record::{Outcome, Record};
use super::stock::{KINDS, Shelf, any_size};
use crate::spatial::{Cast, Reach, Search, TreeBuilder};
use crate::{
    Aabb, Body, Digest, Error, Heuristic, Hull, HullBuilder, Mesh, MeshBuilder, Placed, Pose, Ray,
    Real, Shape, Sweep, TreeKind, Vec3,
};

fn digest_of(bytes: &[u8]) -> u64 {
    Digest::new().add_bytes(bytes).finish()
}

/// A hit is a hull with volume.
pub(super) fn hulls(random: &mut Generator, record: &mut Record) -> Outcome {
    let (mut out, mut scratch, mut points) = ([0; 3000], [0; 3000], [Vec3::ZERO; 30]);
    for _ in 0..60 {
        let (size, flat) = (any_size(random), random.dir());
        let form = random.below(6);
        points.fill_with(|| match form {
            0 => Vec3 { y: Real::ZERO, ..random.vec3(size) },
            1 => random.vec3(size).reject_from(flat),
            2 => random.dir() * size,
            _ => random.vec3(size),
        });
        let builder = HullBuilder::new(&points[..30 >> random.below(8).saturating_sub(3)]);
        let builder = match random.below(4) {
            0 => builder.max_vertices(5 + random.below(12)),
            1 => builder.compact(),
            _ => builder,
        };
        let hull = Hull::from_bytes(builder.build_into(&mut out, &mut scratch)?.as_bytes())?;
        record.case(hull.face_count() > 2, &digest_of(hull.as_bytes()));
    }
    Ok(())
}

/// Cooks each kind of shape, and opens it whole or damaged. A hit is a shape that opens.
pub(super) fn other_shapes(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    for kind in (0..12).flat_map(|_| 0..KINDS) {
        let Some(bytes) = shelf.shape(kind, any_size(random), random)?.as_bytes() else { continue };
        let opened = Shape::from_bytes(&bytes[..bytes.len() - random.below(2) as usize]);
        record
            .case(opened.is_ok(), &digest!(digest_of(bytes), opened.ok().map(|shape| shape.key())));
    }
    Ok(())
}

const HEURISTICS: [Heuristic; 3] = [Heuristic::SurfaceArea, Heuristic::Median, Heuristic::Midpoint];
const SIDE: u32 = 5;
const VERTICES: usize = (SIDE * SIDE) as usize;
const TRIANGLES: usize = (2 * (SIDE - 1) * (SIDE - 1)) as usize;

/// Rolling ground with each tree and heuristic: the bytes, then queries that must walk the tree.
pub(super) fn mesh_trees(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut out = [0; 3200];
    for (kind, heuristic) in TreeKind::ALL.iter().flat_map(|&kind| HEURISTICS.map(|h| (kind, h))) {
        let size = any_size(random);
        let ground = rolling_ground(kind, heuristic, size, random, &mut out)?;
        record.case(true, &digest_of(ground.as_bytes()));
        query_ground(&Placed::new(ground, Pose::IDENTITY)?, size, random, record)?;
    }
    Ok(())
}

#[inline(never)]
fn rolling_ground<'b>(
    kind: TreeKind,
    heuristic: Heuristic,
    size: Real,
    random: &mut Generator,
    out: &'b mut [u8],
) -> Result<Mesh<'b>, Error> {
    let mut vertices = || -> [Vec3; VERTICES] {
        core::array::from_fn(|index| {
            let [x, z] = [index as u32 % SIDE, index as u32 / SIDE].map(|step| step as i32 - 2);
            Vec3::new(size / 2 * x, random.real(size / 2), size / 2 * z)
        })
    };
    let triangles: [[u32; 3]; TRIANGLES] = core::array::from_fn(|index| {
        let cell = index as u32 / 2;
        let corner = cell + cell / (SIDE - 1);
        [[0, SIDE, 1], [1, SIDE, SIDE + 1]][index % 2].map(|offset| corner + offset)
    });
    let (first, scratch) = (vertices(), &mut [0; 1400]);
    let of = |count| MeshBuilder::new(&first, &triangles[..count]).tree(kind).heuristic(heuristic);
    // The trees with the largest nodes get half of the ground.
    let builder =
        of(if of(TRIANGLES).bytes_needed() <= out.len() { TRIANGLES } else { TRIANGLES / 2 });
    if (kind, heuristic) == (TreeKind::Aabb, Heuristic::Median) {
        builder.build_into(out, scratch)?;
        return MeshBuilder::new(&vertices(), &triangles).refit(out, scratch);
    }
    builder.build_into(out, scratch)
}

#[inline(never)]
fn query_ground(
    ground: &Placed,
    size: Real,
    random: &mut Generator,
    record: &mut Record,
) -> Outcome {
    for _ in 0..12 {
        record.option(ground.raycast(Ray::between(random.vec3(size), random.vec3(size))));
    }
    for _ in 0..3 {
        let body = Body::new(random.convex(size / 8), random.pose(size))?;
        record.flag(ground.overlaps(body));
        record.option(ground.nearest(body, size / 2));
        record.option(ground.sweep(Sweep::new(body, random.vec3(size))?));
    }
    Ok(())
}

/// Each tree on its own, over boxes.
pub(super) fn box_trees(random: &mut Generator, record: &mut Record) -> Outcome {
    let (mut out, mut scratch) = ([0; 2300], [0; 900]);
    for &kind in TreeKind::ALL {
        let size = any_size(random);
        let boxes = [(); 24].map(|()| any_box(size, random));
        let of = |count| TreeBuilder::new(&boxes[..count]).tree(kind);
        let builder = of(if of(24).bytes_needed() <= out.len() { 24 } else { 12 });
        let tree = builder.build_into(&mut out, &mut scratch)?;
        record.case(true, &digest_of(tree.as_bytes()));
        search(&tree, size, random, record);
    }
    Ok(())
}

pub(super) fn any_box(size: Real, random: &mut Generator) -> Aabb {
    Aabb::around(random.vec3(size), random.vec3(size / 3).abs())
}

/// Records the set of items, numbered under 64, that each of the three walks reports.
pub(super) fn search(boxes: &impl Search, size: Real, random: &mut Generator, record: &mut Record) {
    for _ in 0..8 {
        let (query, reach) = (any_box(size, random), random.length(size / 4));
        let extent = random.vec3(size / 16).abs();
        let cast = Cast { from: random.vec3(size), to: random.vec3(size), extent };
        let mut sets = [0_u64; 3];
        boxes.cast(&cast, Reach::ALL, |item| {
            sets[0] |= 1 << item;
            Some(Reach::ALL)
        });
        boxes.overlap(&query, |item| {
            sets[1] |= 1 << item;
            true
        });
        boxes.nearest(&query, reach, |item| {
            sets[2] |= 1 << item;
            Some(reach)
        });
        sets.iter().for_each(|set| record.case(*set != 0, set));
    }
}
