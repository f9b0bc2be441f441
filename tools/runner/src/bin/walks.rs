//! Each kind of walk with 10, 100 and 1,000 candidates in a row. A line has the walk, the digest of
//! its answers and, on a board, the instructions for each number of candidates.

#![cfg_attr(target_os = "none", no_std, no_main)]

use runner::{meter, say};
use samehit::{
    Aabb, Body, BroadPhase, Collider, CompoundBuilder, Cuboid, Digest, Dir, EditWord, Error,
    Filter, FixedScene, Flight, HeightfieldBuilder, Id, Manifold, MeshBuilder, Placed, Points,
    Pose, Ray, RayHit, Real, Shape, Sphere, TreeKind, Turns, Vec3, VoxelsBuilder, real, vec3,
};

const COUNTS: [usize; 3] = [10, 100, MOST];
const MOST: usize = 1000;
/// A buffer that fills is kept as a heap, which would add to the largest count alone.
const ROOM: usize = MOST + 1;
const RADIUS: Real = real!(0.5);

runner::program!(assert!(run().is_ok(), "the walks cannot be set up"));

/// Runs one query under the meter, and adds its answer to a digest.
type Measure<'m> = &'m mut dyn FnMut(&mut dyn FnMut(&mut Digest));

/// Prints a line for a query that `set_up` makes and measures for each count.
fn line(
    names: [&str; 2],
    set_up: impl Fn(usize, Measure) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut digest, mut instructions) = (Digest::new(), [0; 3]);
    for (count, taken) in COUNTS.into_iter().zip(&mut instructions) {
        set_up(count, &mut |query| *taken = meter::instructions(&mut || query(&mut digest)))?;
    }
    let ([structure, query], [a, b, c]) = (names, instructions);
    say!("{query} in {structure}\t{:016x}\t{a}\t{b}\t{c}", digest.finish());
    Ok(())
}

fn place(index: usize) -> Vec3 {
    Vec3::from_ints(index as i32, 0, 0)
}

fn ray(count: usize) -> Ray {
    Ray::between(vec3!(-2, 0.1, 0.1), place(count) + vec3!(1, 0.1, 0.1))
}

/// It reaches a little into each of the row, whose top is at this height.
fn beam(count: usize, top: Real) -> Result<Body<'static>, Error> {
    let half_extents = place(count) / 2 + vec3!(1, 0.1, 2);
    Body::new(Cuboid::new(half_extents)?, place(count) / 2 + Vec3::Y * (top + real!(0.09)))
}

fn run() -> Result<(), Error> {
    meter::calibrate();
    let world = Aabb::new(vec3!(-4, -4, -4), place(MOST) + vec3!(4, 4, 4));
    scenes("a scene's tree", BroadPhase::TREE)?;
    scenes("a grid", BroadPhase::grid(world, real!(2))?)?;
    scenes("a hash", BroadPhase::hash(real!(2))?)?;
    for name in ["compressed", "boxtree", "wide", "aabb", "kd", "bsp", "heightfield", "voxels"] {
        pieces(name, Real::ZERO)?;
    }
    ["compound", "points", "indexed points"].into_iter().try_for_each(|name| pieces(name, RADIUS))
}

#[inline(never)]
fn scenes(name: &str, broad_phase: BroadPhase) -> Result<(), Error> {
    for query in ["all hits", "first hit", "overlaps"] {
        line([name, query], |count, measure| {
            // With less room, a grid would scan its items for the longest ray.
            let (mut scene, ball) = (FixedScene::<{ 3 * MOST }>::new(), Sphere::new(RADIUS)?);
            scene.set_broad_phase(broad_phase);
            scene.insert_all(
                (0..count).map(|it| (Id(it as u32), Collider::new(ball).at(place(it)))),
            )?;
            let (ray, beam, all) = (ray(count), beam(count, RADIUS)?, Filter::ALL);
            let (mut hits, mut ids) = ([RayHit::EMPTY; ROOM], [Id(0); ROOM]);
            measure(&mut |digest| match query {
                "all hits" => _ = digest.add(&scene.raycast_all(ray, all, &mut hits)),
                "first hit" => _ = digest.add(&scene.raycast(ray, all)),
                _ => _ = digest.add(&scene.overlapping(beam, all, &mut ids)),
            });
            Ok(())
        })?;
    }
    Ok(())
}

#[inline(never)]
fn pieces(name: &str, top: Real) -> Result<(), Error> {
    let has_solids = top > Real::ZERO;
    for query in ["contacts", "impact", "all hits"].into_iter().take(2 + usize::from(has_solids)) {
        line([name, query], |count, measure| {
            let mut room = Room::new();
            let target = Placed::new(room.row(name, count)?, Pose::IDENTITY)?;
            // Their size is the same for each count, since the cost of a piece depends on it.
            let (ray, beam) = (ray(MOST), beam(MOST, top)?);
            // It just clears the first half of the row, and comes down in the second.
            let ball = Body::new(
                Sphere::new(RADIUS)?,
                Vec3::new(-Real::ONE, top + RADIUS + Real::STEP * 12, Real::ZERO),
            )?;
            let flight = Flight::new(
                ball,
                place(MOST) - Vec3::Y * Real::from_bits(24 * (MOST / count) as i32),
                Dir::Z,
                Turns::HALF,
            )?;
            let (mut hits, mut manifolds) = ([RayHit::EMPTY; ROOM], [Manifold::EMPTY; ROOM]);
            measure(&mut |digest| match query {
                "contacts" => {
                    _ = digest.add(&target.contacts_with(beam, Real::ZERO, &mut manifolds))
                }
                "impact" => _ = digest.add(&target.impact(flight)),
                _ => _ = digest.add(&target.raycast_all(ray, &mut hits)),
            });
            Ok(())
        })?;
    }
    Ok(())
}

struct Room {
    bytes: [u8; 200 * MOST],
    points: [Vec3; MOST + 2],
    index: [Vec3; Points::buffer_len(MOST)],
    words: [EditWord; 40 * MOST],
}

impl Room {
    fn new() -> Self {
        Self {
            bytes: [0; _],
            points: [Vec3::ZERO; _],
            index: [Vec3::ZERO; _],
            words: [const { EditWord::new() }; _],
        }
    }

    /// So many pieces, one for each unit along X.
    fn row(&mut self, name: &str, count: usize) -> Result<Shape<'_>, Error> {
        let (Self { bytes, points, index, words }, scratch) = (self, &mut [0; 200 * MOST]);
        *points = core::array::from_fn(place);
        let tree = match name {
            "points" => return Ok(Points::new(&points[..count], RADIUS)?.into()),
            "indexed points" => return Ok(Points::indexed(&points[..count], RADIUS, index)?.into()),
            "voxels" => {
                let cells: [_; MOST] = core::array::from_fn(|x| [x as i32, -1, 0]);
                return Ok(VoxelsBuilder::new(Real::ONE, &cells[..count]).build_in(words)?.into());
            }
            "compound" => {
                let ball = Shape::from(Sphere::new(RADIUS)?);
                let parts = points.map(|point| (ball, Pose::at(point)));
                return Ok(CompoundBuilder::new(&parts[..count])
                    .build_into(bytes, scratch)?
                    .into());
            }
            "heightfield" => {
                let (heights, spacing) =
                    (&[Real::ZERO; MOST + 2][..count + 2], [real!(2), Real::ONE]);
                return Ok(HeightfieldBuilder::from_heights(heights, count / 2 + 1, spacing)
                    .build_into(bytes)?
                    .into());
            }
            "compressed" => TreeKind::Compressed,
            "boxtree" => TreeKind::BoxTree,
            "wide" => TreeKind::Wide,
            "kd" => TreeKind::Kd,
            "bsp" => TreeKind::Bsp,
            _ => TreeKind::Aabb,
        };
        points.iter_mut().skip(1).step_by(2).for_each(|point| point.z = Real::ONE);
        let strip = |it: usize| {
            if it.is_multiple_of(2) { [it, it + 1, it + 2] } else { [it, it + 2, it + 1] }
        };
        let triangles: [_; MOST] = core::array::from_fn(|it| strip(it).map(|corner| corner as u32));
        let builder = MeshBuilder::new(&points[..count + 2], &triangles[..count]).tree(tree);
        Ok(builder.build_into(bytes, scratch)?.into())
    }
}
