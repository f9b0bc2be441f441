//! Scenes that are large enough to use their broad phase.
//!
//! The three sections play one scenario, so their digests are equal. A hit is a query that more than
//! ten colliders answer, which is more than a small processor takes from one walk.

use super::Generator;
use super::arithmetic::digest;
use super::record::{Outcome, Record};
use crate::{
    Aabb, Body, BroadPhase, Collider, Digest, Filter, FixedScene, Flight, Id, Manifold, Pair, Pose,
    Proximity, Ray, RayHit, Real, Shape, Sphere, Sweep, SweepHit, Turns, Vec3, real, vec3,
};

const COLLIDERS: usize = 20;
const MANY: usize = 10;
/// The half extents of the corridor that the colliders stand in.
const CORRIDOR: Vec3 = vec3!(6, 0.25, 0.25);
/// It holds the box of any collider but the one in eight that is made large.
const CELL: Real = real!(2);

type Crowd = FixedScene<'static, COLLIDERS>;

pub(super) fn in_a_tree(_: &mut Generator, record: &mut Record) -> Outcome {
    play(BroadPhase::TREE, record)
}

pub(super) fn in_a_grid(_: &mut Generator, record: &mut Record) -> Outcome {
    play(BroadPhase::grid(Aabb::around(Vec3::ZERO, vec3!(7, 1.5, 1.5)), CELL)?, record)
}

pub(super) fn in_a_hash(_: &mut Generator, record: &mut Record) -> Outcome {
    play(BroadPhase::hash(CELL)?, record)
}

fn play(broad_phase: BroadPhase, record: &mut Record) -> Outcome {
    let (random, mut scene) = (&mut Generator::new(1), Crowd::new());
    scene.set_broad_phase(broad_phase);
    for round in 0..16 {
        stir(&mut scene, random)?;
        if round % 4 == 3 {
            scene.rebuild();
        }
        // Down the whole corridor, or a short way in it.
        let far = if random.one_in(3) { Real::ONE } else { CORRIDOR.x + Real::ONE };
        let from = Vec3 { x: if random.one_in(2) { far } else { -far }, ..in_corridor(random) };
        let to = Vec3 { x: -from.x, ..in_corridor(random) };
        cast_rays(&scene, Ray::between(from, to), record);
        sweep(&scene, Body::new(random.convex(real!(0.4)), from)?, to - from, record)?;
        let radius = random.length(CORRIDOR.x + CELL);
        stand(&scene, &Body::new(Sphere::new(radius)?, in_corridor(random))?, record);
        pair_up(&scene, random.length(Real::HALF), record);
    }
    Ok(())
}

fn in_corridor(random: &mut Generator) -> Vec3 {
    Vec3::new(random.real(CORRIDOR.x), random.real(CORRIDOR.y), random.real(CORRIDOR.z))
}

/// Fills the empty places, and moves or empties some of the others.
#[inline(never)]
fn stir(scene: &mut Crowd, random: &mut Generator) -> Outcome {
    for id in (0..COLLIDERS as u32).map(Id) {
        let pose = Pose::new(in_corridor(random), random.rotation());
        let shape: Shape = match random.below(8) {
            0 => random.convex(CELL * 2),
            1 | 2 => random.convex(real!(0.4)),
            _ => Sphere::new(real!(0.6))?.into(),
        };
        match (scene.get(id), random.below(8)) {
            (None, _) => scene.insert(id, Collider::new(shape).at(pose))?,
            (Some(_), 0) => scene.remove(id).map(drop)?,
            (Some(_), 1 | 2) => scene.set_pose(id, pose)?,
            (Some(_), 3) => scene.set_poses(&[(id, pose)])?,
            (Some(_), _) => {}
        }
    }
    Ok(())
}

#[inline(never)]
fn cast_rays(scene: &Crowd, ray: Ray, record: &mut Record) {
    let first = digest!(scene.raycast(ray, Filter::ALL), scene.raycast_any(ray, Filter::ALL));
    let mut hits = [RayHit::EMPTY; COLLIDERS];
    let all = scene.raycast_all(ray, Filter::ALL, &mut hits);
    record.case(all.len() > MANY, &(first, all));
}

#[inline(never)]
fn sweep(scene: &Crowd, body: Body, motion: Vec3, record: &mut Record) -> Outcome {
    let (sweep, mut answers) = (Sweep::new(body, motion)?, Digest::new());
    answers.add(&scene.sweep(&sweep, Filter::ALL)).add(&scene.sweep_any(&sweep, Filter::ALL));
    let flight = Flight::new(body, motion, crate::Dir::Z, Turns::HALF)?;
    answers.add(&scene.impact(flight, Filter::ALL));
    let mut hits = [SweepHit::EMPTY; MANY];
    let all = scene.sweep_all(&sweep, Filter::ALL, &mut hits);
    record.case(all.overflowed(), &(answers.finish(), all));
    Ok(())
}

#[inline(never)]
fn stand(scene: &Crowd, body: &Body, record: &mut Record) {
    let mut answers = Digest::new();
    answers.add(&scene.nearest(body, CELL, Filter::ALL));
    answers.add(&scene.nearest_k(body, CELL, Filter::ALL, &mut [Proximity::EMPTY; 4]));
    answers.add(&scene.contacts_with(body, Real::ZERO, Filter::ALL, &mut [Manifold::EMPTY; 3]));
    let mut ids = [Id(0); COLLIDERS];
    let touched = scene.overlapping(body, Filter::ALL, &mut ids);
    record.case(touched.len() > MANY, &(answers.finish(), touched));
}

#[inline(never)]
fn pair_up(scene: &Crowd, margin: Real, record: &mut Record) {
    let mut pairs = [Pair::EMPTY; 5 * COLLIDERS];
    let candidates = Digest::of(&scene.candidate_pairs(margin, &mut pairs));
    let touching = scene.touching(margin, &mut pairs);
    record.case(touching.len() > MANY, &(candidates, touching));
}
