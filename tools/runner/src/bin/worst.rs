//! The deepest stack of each kind of query: through a scene, with every shape compiled in, for
//! every pair of kinds, stored tree and broad phase, on shapes that overlap deeply or only just touch.
//! With the feature `suite`, the kinds include voxels, terrain and scaled instances.

#![no_std]
#![no_main]

use core::hint::black_box;

use runner::meter;
use runner::tally::Tally;
use samehit::TreeKind;
use samehit::conformance::Generator;
use samehit::{
    Aabb, Body, BroadPhase, Collider, CompoundBuilder, EditWord, Error, Filter, FixedScene, Flight,
    HeightfieldBuilder, HullBuilder, Id, Manifold, MeshBuilder, Plane, Points, Ray, Real, Shape,
    Sweep, Turns, Vec3, VoxelsBuilder, vec3,
};

const QUERIES: [&str; 6] = ["ray", "overlap", "distance", "sweep", "contacts", "impact"];
const TREES: [TreeKind; 4] =
    [TreeKind::Compressed, TreeKind::BoxTree, TreeKind::Aabb, TreeKind::Wide];
const SIZE: Real = Real::ONE;
/// The last is the plane, which is no query.
const KINDS: usize = if cfg!(feature = "suite") { 16 } else { 14 };

/// A smaller scene would list its colliders, and use no broad phase.
type Scene<'a> = FixedScene<'a, 9>;

runner::program!(run().unwrap());

fn run() -> Result<(), Error> {
    meter::calibrate();
    let random = &mut Generator::new(1);
    let mut tallies = [Tally::default(); QUERIES.len()];
    let mut first = Shelf::new();
    let mut second = Shelf::new();
    let (cell, world) = (SIZE * 4, Aabb::around(Vec3::ZERO, Vec3::splat(SIZE * 4)));
    let broad_phases = [BroadPhase::TREE, BroadPhase::grid(world, cell)?, BroadPhase::hash(cell)?];
    for (target, query) in
        (0..KINDS).flat_map(|target| (0..KINDS - 1).map(move |query| (target, query)))
    {
        for broad_phase in broad_phases {
            let mut scene = Scene::new();
            scene.set_broad_phase(broad_phase);
            let target = shape(target, random, &mut first)?;
            scene.insert(Id(0), Collider::new(target).at(random.pose(SIZE / 4)))?;
            let body = Body::new(shape(query, random, &mut second)?, random.pose(SIZE))?;
            ask(&scene, body, random, &mut tallies);
        }
    }
    tallies.iter().zip(QUERIES).for_each(|(tally, name)| tally.print(name));
    Ok(())
}

/// Room for one shape.
struct Shelf {
    bytes: [u8; 1100],
    points: [Vec3; 10],
    words: [EditWord; if cfg!(feature = "suite") { 150 } else { 0 }],
}

impl Shelf {
    fn new() -> Self {
        Self { bytes: [0; _], points: [Vec3::ZERO; _], words: [const { EditWord::new() }; _] }
    }
}

/// Half of them are scaled, if that feature is on and they can be.
fn shape<'b>(
    kind: usize,
    random: &mut Generator,
    shelf: &'b mut Shelf,
) -> Result<Shape<'b>, Error> {
    let shape = plain_shape(kind, random, shelf)?;
    let is_scaled = cfg!(feature = "suite") && random.one_in(2);
    let scales = [vec3!(1, -0.75, 1.25), vec3!(-1.25, 1.25, 1.25)].into_iter();
    Ok(scales.filter(|_| is_scaled).find_map(|scale| shape.scaled(scale).ok()).unwrap_or(shape))
}

#[inline(never)]
fn plain_shape<'b>(
    kind: usize,
    random: &mut Generator,
    Shelf { bytes, points, words }: &'b mut Shelf,
) -> Result<Shape<'b>, Error> {
    let scratch = &mut [0; 1200];
    points.fill_with(|| random.dir() * SIZE);
    Ok(match kind {
        _ if kind == KINDS - 1 => Plane::new(random.dir()).into(),
        0..4 => random.convex(SIZE),
        4 => HullBuilder::new(points).build_into(bytes, scratch)?.into(),
        5 => {
            let parts = [(); 3].map(|()| (random.convex(SIZE), random.pose(SIZE / 2)));
            CompoundBuilder::new(&parts).build_into(bytes, scratch)?.into()
        }
        6 => Points::new(points, SIZE / 2)?.into(),
        7 | 13 => {
            // Only level ground has the seams that send a sunk sweep on a second walk.
            let roughness = if random.one_in(2) { Real::ZERO } else { SIZE / 2 };
            let heights = [(); 16].map(|()| random.real(roughness));
            let builder = HeightfieldBuilder::from_heights(&heights, 4, [SIZE / 3; 2]);
            let field = Shape::from(builder.build_into(bytes)?);
            if kind == 7 { field } else { field.editable_in(words)? }
        }
        8..12 => {
            let triangles = [0, 1, 2, 3, 4, 5].map(|first| [first, first + 1, first + 2]);
            let builder = MeshBuilder::new(points, &triangles).tree(TREES[kind - 8]);
            builder.build_into(bytes, scratch)?.into()
        }
        12 => HullBuilder::new(points).build_into(bytes, scratch)?.rounded(SIZE / 4)?.into(),
        _ => VoxelsBuilder::from_points(SIZE, points).build_in(words)?.into(),
    })
}

#[inline(never)]
fn ask(scene: &Scene, body: Body, random: &mut Generator, tallies: &mut [Tally; 6]) {
    let [ray, overlap, distance, sweep, contacts, impact] = tallies;
    let (from, all) = (body.pose().position, Filter::ALL);
    let motion = random.vec3(SIZE / 2) - from * 2;
    for start in [from * 2, from / 2, Vec3::ZERO] {
        let segment = Ray::between(start, from + motion);
        ray.measure(|| black_box(&scene.raycast(&segment, all)).is_some());
    }
    overlap.measure(|| scene.overlaps(&body, all));
    distance.measure(|| black_box(scene.nearest(&body, SIZE, all)).is_some());
    let manifolds = core::cell::RefCell::new([Manifold::EMPTY; 2]);
    contacts
        .measure(|| scene.contacts_with(&body, SIZE / 8, all, &mut *manifolds.borrow_mut()).len());
    if let Ok(swept) = Sweep::new(body, motion) {
        sweep.measure(|| black_box(scene.sweep(&swept, all)).is_some());
    }
    if let Ok(flight) = Flight::new(body, motion, random.dir(), Turns::HALF) {
        impact.measure(|| black_box(scene.impact(&flight, all)).is_some());
    }
}
