//! The `levels` study: a tick beside a level that stands still, and loading one.

use anyhow::{Result, ensure};
use samehit::spatial::PointGrid;
use samehit::*;

use super::colliders::room;
use crate::harness::Bench;
use crate::inputs::Random;
use crate::report::{duration, heading};

const PROPS: u32 = 20_000;
const MOVERS: u32 = 100;
const RAYS: usize = 1000;

const JOBS: [&str; 8] = [
    "`clone`",
    "`clone_from`",
    "`checksum`",
    "`snapshot`",
    "`restore`",
    "`contacts`",
    "A ray",
    "The snapshot's bytes",
];

pub fn run(bench: &mut Bench) -> Result<()> {
    if !bench.wants_study("levels") {
        return Ok(());
    }
    ticks(bench)?;
    heading(&["Job", "Time"]);
    pile(bench)?;
    loading(bench)?;
    nearest(bench)
}

fn ticks(bench: &Bench) -> Result<()> {
    let (mut random, room) = (Random(31), room(PROPS as usize, 27.0));
    let block = Cuboid::new(vec3!(0.5, 0.5, 0.5))?;
    let colliders = (0..MOVERS + PROPS).map(|id| {
        let pose = Pose::new(random.point_in(&room), random.rotation());
        (Id(id), Collider::new(block).at(pose).with_static(id >= MOVERS))
    });
    let colliders: Vec<_> = colliders.collect();
    let (movers, props) = colliders.split_at(MOVERS as usize);
    let (whole, apart) = (scene_of(&colliders)?, scene_of(movers)?.with_level(scene_of(props)?)?);
    ensure!(whole.checksum() == apart.checksum(), "the two scenes differ");
    let rays: Vec<_> =
        (0..RAYS).map(|_| Ray::between(random.point_in(&room), random.point_in(&room))).collect();
    let columns = [
        column(bench, scene_of(movers)?, &rays)?,
        column(bench, whole, &rays)?,
        column(bench, apart, &rays)?,
    ];
    heading(&["Job", "100 movers alone", "With 20,000 props", "With the props as a level"]);
    for (row, job) in JOBS.iter().enumerate() {
        println!("| {job} | {} |", columns.each_ref().map(|column| &*column[row]).join(" | "));
    }
    Ok(())
}

fn scene_of(colliders: &[(Id, Collider<SharedShape>)]) -> Result<HeapScene> {
    let mut scene = HeapScene::with_capacity(colliders.len())?;
    scene.insert_all(colliders.iter().cloned())?;
    Ok(scene)
}

/// A cell for each of [`JOBS`].
fn column<S: Storage + Clone>(bench: &Bench, scene: Scene<S>, rays: &[Ray]) -> Result<Vec<String>> {
    let (mut copy, mut contacts) = (scene.clone(), vec![Manifold::EMPTY; 1000]);
    let [saved, out] = &mut [(); 2].map(|()| vec![0; scene.snapshot_len()]);
    let snapshot = scene.snapshot(saved)?;
    copy.restore(snapshot, |_| None)?;
    let repeats = if scene.iter_own().count() > 1000 { 16 } else { 2048 };
    let times = [
        bench.time(repeats, |_| scene.clone()),
        bench.time(repeats, |_| copy.clone_from(&scene)),
        bench.time(repeats, |_| scene.checksum()),
        bench.time(repeats, |_| scene.snapshot(out).is_ok()),
        bench.time(repeats, |_| copy.restore(snapshot, |_| None)),
        bench.time(256, |_| scene.contacts(Real::ZERO, &mut contacts).len()),
        bench.time(rays.len(), |at| scene.raycast(rays[at], Filter::ALL)),
    ];
    Ok(times.map(duration).into_iter().chain([out.len().to_string()]).collect())
}

fn row(job: &str, nanoseconds: f64) {
    println!("| {job} | {} |", duration(nanoseconds));
}

fn pile(bench: &Bench) -> Result<()> {
    let prop = Collider::new(Sphere::new(real!(0.5))?).with_static(true);
    let mut scene = scene_of(&(0..10_000).map(|id| (Id(id), prop.clone())).collect::<Vec<_>>())?;
    for (name, broad_phase) in [("tree", BroadPhase::TREE), ("hash", BroadPhase::hash(real!(2))?)] {
        scene.set_broad_phase(broad_phase);
        let time = bench.time(64, |_| scene.contacts(Real::ZERO, &mut []).overflowed());
        row(&format!("`contacts` of 10,000 static colliders in one place, in a {name}"), time);
    }
    Ok(())
}

fn loading(bench: &Bench) -> Result<()> {
    let (mut random, room) = (Random(32), room(1_000_000, 27.0));
    let ball = Sphere::new(real!(0.5))?;
    // An odd factor gives each number an id of its own, in no order.
    let colliders = (0..1_000_000u32).map(|number| {
        (Id(number.wrapping_mul(0x9E37_79B1)), Collider::new(ball).at(random.point_in(&room)))
    });
    let colliders: Vec<_> = colliders.collect();
    let few = &colliders[..100_000];
    let one_by_one = bench.time(1, |_| {
        let mut scene = HeapScene::with_capacity(few.len())?;
        few.iter().try_for_each(|(id, it)| scene.insert(*id, it.clone())).map(|()| scene)
    });
    row("`insert` 100,000 colliders whose ids are in no order", one_by_one);
    row("`insert_all` of the same", bench.time(1, |_| scene_of(few)));
    row("`insert_all` of 1,000,000", bench.time(1, |_| scene_of(&colliders)));
    Ok(())
}

fn nearest(bench: &Bench) -> Result<()> {
    let (mut random, room) = (Random(33), room(100_000, 1.0));
    let points: Vec<_> = (0..100_000).map(|_| random.point_in(&room)).collect();
    let mut buffer = vec![0; PointGrid::buffer_len(points.len())];
    let grid = PointGrid::hashed(&points, Real::ONE, &mut buffer)?;
    let time = bench.time(RAYS, |at| grid.nearest(points[at], Real::MAX, |index| index % 10 == 0));
    row("`PointGrid::nearest` in 100,000 points, of which one in ten is wanted", time);
    Ok(())
}
