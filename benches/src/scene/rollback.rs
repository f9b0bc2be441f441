//! The `rollback` study: what a rollback game pays in its worst frame, and a tick of a crowd.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::{Context, Result};
use samehit::character::{Character, CharacterState};
use samehit::*;

use super::colliders::drift;
use crate::harness::Bench;
use crate::inputs::{Random, data_file};

const MOVERS: usize = 1000;
const CHARACTERS: usize = 16;
const RAYS: usize = 100;
const RESIMULATED_TICKS: usize = 8;
const FRAMES: usize = 500;
const CROWD: usize = 5000;
const LEVEL: Id = Id(0);

pub fn run(bench: &mut Bench) -> Result<()> {
    if !bench.wants_study("rollback") {
        return Ok(());
    }
    println!("| Job | Milliseconds |\n|---|--:|");
    if let Some(path) = data_file("meshes/dungeon.obj").filter(|_| bench.wants_input("dungeon")) {
        let model = samehit_cook::read_model(path, &Default::default())?;
        let level = MeshBuilder::new(&model.vertices, &model.triangles).build()?;
        dungeon(bench, &SharedShape::from_bytes(level)?)?;
    }
    if bench.wants_input("crowd") { crowd(bench) } else { Ok(()) }
}

fn row(job: &str, nanoseconds: f64) {
    println!("| {job} | {:.3} |", nanoseconds / 1e6);
}

/// The game's own state, beside the scene.
#[derive(Clone)]
struct Actors {
    movers: Vec<(Id, Pose)>,
    velocities: Vec<Vec3>,
    walkers: Vec<(Id, CharacterState, Vec3)>,
}

impl Actors {
    /// Spreads movers and characters through the level's rooms. A tenth of the movers start sunk
    /// into a floor, and the others fly above one.
    fn spawn(scene: &mut HeapScene, level: &SharedShape, body: Capsule) -> Result<Self> {
        let (placed, mut random) = (Placed::new(level.shape(), Pose::IDENTITY)?, Random(13));
        let bounds = placed.bounds().context("a mesh has bounds")?;
        let mut actors = Self { movers: vec![], velocities: vec![], walkers: vec![] };
        scene.insert(LEVEL, Collider::new(level.clone()).with_static(true))?;
        while scene.len() <= MOVERS + CHARACTERS {
            let above = random.point_in(&bounds);
            let floor = placed.raycast(Ray::between(above, above - vec3!(0, 10, 0)));
            let Some(floor) =
                floor.filter(|hit| !hit.back_face && hit.normal.y() > Unit::ratio(9, 10))
            else {
                continue;
            };
            let (id, level_motion) =
                (Id(scene.len() as u32), random.vector(0.05).reject_from(Dir::Y));
            let is_sunk = scene.len().is_multiple_of(10);
            let (shape, pose): (Shape, Pose) = match scene.len() {
                index if index > MOVERS => (body.into(), (floor.point + vec3!(0, 1, 0)).into()),
                index => {
                    let at = if is_sunk { floor.point + vec3!(0, 0.2, 0) } else { above };
                    let (ball, rod) =
                        (Sphere::new(real!(0.3))?, Capsule::new(real!(0.2), real!(0.25))?);
                    (
                        if index / 10 % 2 == 0 { ball.into() } else { rod.into() },
                        Pose::new(at, random.rotation()),
                    )
                }
            };
            if !is_sunk && scene.overlaps(Body::new(shape, pose)?, Filter::ALL) {
                continue;
            }
            if scene.len() > MOVERS {
                let wish = level_motion * 2 - vec3!(0, 0.15, 0);
                actors.walkers.push((id, CharacterState::at(pose.position), wish));
            } else {
                actors.movers.push((id, pose));
                actors.velocities.push(level_motion);
            }
            scene.insert(id, Collider::new(shape).at(pose).with_group(id.0))?;
        }
        Ok(actors)
    }

    fn tick(
        &mut self,
        scene: &mut HeapScene,
        character: &Character,
        contacts: &mut [Manifold],
    ) -> Result<u64> {
        for ((_, pose), &velocity) in self.movers.iter_mut().zip(&self.velocities) {
            pose.position += velocity;
        }
        scene.set_poses(&self.movers)?;
        for (id, state, wish) in &mut self.walkers {
            *state = character.step(scene, *state, *wish, Filter::ALL.with_group(id.0))?.state;
            scene.set_pose(*id, state.position)?;
        }
        for (&(id, from), (_, to)) in self.movers.iter().zip(&self.movers[RAYS..2 * RAYS]) {
            let ray = Ray::between(from.position, to.position);
            std::hint::black_box(scene.raycast(ray, Filter::ALL.with_group(id.0)));
        }
        std::hint::black_box(&scene.contacts(Real::ZERO, contacts));
        Ok(scene.checksum())
    }
}

fn dungeon(bench: &Bench, level: &SharedShape) -> Result<()> {
    let (mut scene, body) =
        (HeapScene::with_capacity(1 + MOVERS + CHARACTERS)?, Capsule::new(real!(0.5), real!(0.4))?);
    let character =
        Character::new(body).with_step_height(real!(0.4)).with_snap_distance(real!(0.4));
    let (actors, mut contacts) =
        (Actors::spawn(&mut scene, level, body)?, vec![Manifold::EMPTY; 4 * MOVERS]);
    let (saved, mut bytes) = (scene.clone(), vec![0; scene.snapshot_len()]);
    let snapshot = saved.snapshot(&mut bytes)?;
    let restore = |scene: &mut HeapScene| {
        scene.restore(Snapshot::from_bytes(snapshot.as_bytes())?, |_| Some(level.clone()))
    };
    let mut frame = || -> Result<f64> {
        let start = Instant::now();
        let mut playing = actors.clone();
        restore(&mut scene)?;
        for _ in 0..RESIMULATED_TICKS {
            std::hint::black_box(playing.tick(&mut scene, &character, &mut contacts)?);
        }
        Ok(start.elapsed().as_secs_f64() * 1e9)
    };
    // A budget is for ordinary frames, so these are whole frames on the wall clock.
    let mut times = (0..FRAMES).map(|_| frame()).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    let found = scene.contacts(Real::ZERO, &mut contacts);
    let ids = found.iter().flat_map(|it| [it.a.0, it.b.0]);
    let touching: HashSet<_> = ids.filter(|id| (1..=MOVERS as u32).contains(id)).collect();
    row(
        &format!("Restore and {RESIMULATED_TICKS} ticks: the median of {FRAMES} frames"),
        times[FRAMES / 2],
    );
    row("The 95th percentile", times[FRAMES * 95 / 100]);
    row(
        &format!("The slowest; {} movers touch something at the end", touching.len()),
        times[FRAMES - 1],
    );
    row("Check and restore a snapshot", bench.time(1, |_| restore(&mut scene)));
    row("`clone_from`", bench.time(1, |_| scene.clone_from(&saved)));
    let mut out = vec![0; scene.snapshot_len()];
    row(
        &format!("Write a snapshot of {} bytes", out.len()),
        bench.time(1, |_| scene.snapshot(&mut out).is_ok()),
    );
    row("Checksum", bench.time(1, |_| scene.checksum()));
    Ok(())
}

/// Upright capsules that mill about on a square, a little too close, and push each other apart.
fn crowd(bench: &Bench) -> Result<()> {
    let (mut random, square) = (Random(14), Aabb::around(Vec3::ZERO, vec3!(35, 0, 35)));
    let (mut scene, unit) =
        (HeapScene::with_capacity(CROWD)?, Capsule::new(real!(0.5), real!(0.5))?);
    let mut poses: Vec<(Id, Pose)> =
        (0..CROWD as u32).map(|id| (Id(id), random.point_in(&square).into())).collect();
    let mut velocities: Vec<_> =
        (0..CROWD).map(|_| random.vector(0.05).reject_from(Dir::Y)).collect();
    poses.iter().try_for_each(|&(id, pose)| scene.insert(id, Collider::new(unit).at(pose)))?;
    let (mut contacts, mut count) = (vec![PlanarContact::EMPTY; 8 * CROWD], 0);
    let mut tick = |scene: &mut HeapScene, poses: &mut [(Id, Pose)], velocities: &mut [Vec3]| {
        let found = scene.planar_contacts(Dir::Y, Real::ZERO, &mut contacts);
        for contact in found.iter() {
            let push = contact.normal * (contact.distance / 4);
            poses[contact.a.0 as usize].1.position += push;
            poses[contact.b.0 as usize].1.position -= push;
        }
        for ((_, pose), velocity) in poses.iter_mut().zip(velocities) {
            drift(&mut pose.position, velocity, &square);
            pose.position = pose.position.clamp(square.min, square.max);
        }
        count = found.len();
        scene.set_poses(poses).map(|()| scene.checksum())
    };
    (0..60).try_for_each(|_| tick(&mut scene, &mut poses, &mut velocities).map(|_| ()))?;
    let settled = (scene.clone(), poses.clone(), velocities.clone());
    let time = bench.time(60, |index| {
        if index == 0 {
            (scene, poses, velocities) = settled.clone();
        }
        tick(&mut scene, &mut poses, &mut velocities)
    });
    row(&format!("A tick of {CROWD} crowded units, with {count} planar contacts"), time);
    Ok(())
}
