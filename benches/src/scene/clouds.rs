//! The `clouds` study: points with an index beside the same points scanned.

use anyhow::{Result, ensure};
use samehit::robot::{Checker, LinkFrame, Robot};
use samehit::*;

use crate::harness::Bench;
use crate::inputs::{Random, data_file};
use crate::report::{duration, heading};

const PANDA: &str = "moveit_resources_panda_description/urdf/panda.urdf";
const RADIUS: Real = real!(0.005);
const STATES: usize = 24;

pub fn run(bench: &mut Bench) -> Result<()> {
    if !bench.wants_study("clouds") {
        return Ok(());
    }
    heading(&["Job", "Scanned", "Indexed", "Ratio"]);
    let (mut random, mut buffer) = (Random(21), vec![Vec3::ZERO; Points::buffer_len(300_000)]);
    let points = room(&mut random, 300_000);
    let build = bench.time(1, |_| Points::indexed(&points, RADIUS, &mut buffer).is_ok());
    println!("| Index 300,000 points | | {} | |", duration(build));
    let twins = [Points::new(&points, RADIUS)?, Points::indexed(&points, RADIUS, &mut buffer)?];
    let twins = [Placed::new(twins[0], Vec3::ZERO)?, Placed::new(twins[1], Vec3::ZERO)?];
    if let Some(path) = data_file(PANDA) {
        let mut options = samehit_cook::Options::default();
        options.srdf = data_file("moveit_resources_panda_description/panda.srdf");
        let cooked = samehit_cook::cook(&path, &options)?;
        arm(bench, Robot::from_bytes(&cooked.bytes)?, &twins)?;
    }
    let rays = [(); STATES].map(|()| Ray::between(vec3!(0, 0, 1), random.vector(4.0)));
    row(bench, "A ray", STATES, |side, at| twins[side].raycast(rays[at]))?;
    let rod = Capsule::new(real!(0.2), real!(0.05))?;
    let sweeps = (0..STATES).map(|_| {
        Sweep::new(
            Body::new(rod, Pose::new(vec3!(0, 0, 1), random.rotation()))?,
            random.vector(3.0),
        )
    });
    let sweeps = sweeps.collect::<Result<Vec<_>, _>>()?;
    row(bench, "A capsule's sweep", STATES, |side, at| twins[side].sweep(sweeps[at]))?;
    two_clouds(bench, &mut random)
}

/// Times queries `0..count` on the scanned side, 0, and the indexed one, which must answer alike.
fn row<A: PartialEq>(
    bench: &Bench,
    job: &str,
    count: usize,
    mut ask: impl FnMut(usize, usize) -> A,
) -> Result<()> {
    ensure!((0..count).all(|at| ask(0, at) == ask(1, at)), "{job}: the index changes an answer");
    let [scanned, indexed] = [0, 1].map(|side| bench.time(count, |at| ask(side, at)));
    println!(
        "| {job} | {} | {} | {:.0} |",
        duration(scanned),
        duration(indexed),
        scanned / indexed
    );
    Ok(())
}

/// What a depth camera sees round an arm at the origin, with 3 mm of noise and in no order: the
/// floor, two walls, a table and a ball on it.
fn room(random: &mut Random, count: usize) -> Vec<Vec3> {
    let faces = [
        Aabb::new(vec3!(-2, -2, -0.4), vec3!(2, 2, -0.4)),
        Aabb::new(vec3!(-1.2, -2, -0.4), vec3!(-1.2, 2, 2)),
        Aabb::new(vec3!(-2, 1.5, -0.4), vec3!(2, 1.5, 2)),
        Aabb::new(vec3!(0.3, -0.6, 0.1), vec3!(1.2, 0.6, 0.1)),
    ];
    let point = |index: usize| {
        let on = match faces.get(index % 5) {
            Some(face) => random.point_in(face),
            None => vec3!(0.6, 0, 0.3) + random.rotation() * Dir::X * real!(0.2),
        };
        on + random.vector(0.003)
    };
    (0..count).map(point).collect()
}

fn arm(bench: &Bench, robot: Robot, twins: &[Placed; 2]) -> Result<()> {
    let (mut random, mut frames) = (Random(22), [LinkFrame::EMPTY; 32]);
    let ready = [0.0, -0.785, 0.0, -2.356, 0.0, 1.571, 0.785];
    let states = [(); STATES].map(|()| {
        let angles = ready.map(|angle| angle + random.between(-0.7, 0.7));
        let values = angles.into_iter().chain([0.04]);
        values.map(|value| Wide::from_bits((value * 2f64.powi(32)) as i64)).collect::<Vec<_>>()
    });
    let obstacles = twins.map(|cloud| [(Id(0), cloud)]);
    let checkers = obstacles.each_ref().map(|cloud| Checker::new(robot).with_obstacles(cloud));
    checkers[0].posture(&states[0], &mut frames)?;
    let bare = Checker::new(robot);
    let alone = bench.time(STATES, |at| {
        let posture = bare.posture(&states[at], &mut frames).ok()?;
        Some((posture.colliding().count(), posture.clearance()))
    });
    row(bench, "A Panda arm's state: what collides, and the clearance", STATES, |side, at| {
        let posture = checkers[side].posture(&states[at], &mut frames).ok()?;
        Some((posture.colliding().collect::<Vec<_>>(), posture.clearance()))
    })?;
    println!("| The part of that for the arm against itself | {0} | {0} | |", duration(alone));
    row(bench, "Only whether it collides", STATES, |side, at| {
        checkers[side].posture(&states[at], &mut frames).map(|posture| posture.collides())
    })
}

fn two_clouds(bench: &Bench, random: &mut Random) -> Result<()> {
    let points = [(); 2].map(|()| room(random, 30_000));
    let [first, second] = &mut [(); 2].map(|()| vec![Vec3::ZERO; Points::buffer_len(30_000)]);
    let pose = Pose::new(vec3!(0.3, 0.2, 0.1), random.rotation());
    let pair = |a, b| Ok::<_, Error>((Placed::new(a, Vec3::ZERO)?, Body::new(b, pose)?));
    let radius = Real::ZERO;
    let twins = [
        pair(Points::new(&points[0], radius)?, Points::new(&points[1], radius)?)?,
        pair(
            Points::indexed(&points[0], radius, first)?,
            Points::indexed(&points[1], radius, second)?,
        )?,
    ];
    row(bench, "The distance between two clouds of 30,000", 1, |side, _| {
        twins[side].0.nearest(twins[side].1, Real::MAX)
    })
}
