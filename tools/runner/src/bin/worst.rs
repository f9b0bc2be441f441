//! The deepest stack of each kind of query: through a scene, with every shape compiled in, for
//! every pair of kinds, stored tree and broad phase, on shapes that overlap deeply or only just touch.
//! With the feature `suite`, the kinds include voxels, terrain and scaled instances.

#![no_std]
#![no_main]

use core::hint::black_box;

use runner::meter;
use runner::shelf::{KINDS, SIZE, Shelf, shape};
use runner::tally::Tally;
use samehit::conformance::Generator;
use samehit::{
    Aabb, Body, BroadPhase, Collider, Error, Filter, FixedScene, Flight, Id, Manifold, Ray, Sweep,
    Turns, Vec3,
};

const QUERIES: [&str; 6] = ["ray", "overlap", "distance", "sweep", "contacts", "impact"];

/// A smaller scene would list its colliders, and use no broad phase.
type Scene<'a> = FixedScene<'a, 9>;

runner::program!(run().unwrap());

fn run() -> Result<(), Error> {
    meter::calibrate();
    let random = &mut Generator::new(1);
    let mut tallies = [Tally::default(); QUERIES.len()];
    let mut first = Shelf::default();
    let mut second = Shelf::default();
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
