//! `rust-loops FOLDER` reads what `batches.py` left there. For each line of input it runs the loop
//! of that name, and prints the CPU seconds and a sum of the answers.
//!
//! Its inputs are in fixed point before the clock starts, and its answers stay so, in a list that
//! is used again. So all that Python adds counts against Python.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io};

use cpu_time::ProcessTime;
use samehit::robot::{Checker, LinkFrame, Motion, Robot};
use samehit::{Collider, Filter, HeapScene, Id, Ray, SharedShape, Snapshot, Vec3, Wide};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: rust-loops FOLDER")?);
    let read = |name: &str| fs::read(folder.join(name));
    let floats = |name| -> Result<Vec<f64>> {
        Ok(read(name)?.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect())
    };
    let wides = |name| -> Result<Vec<Wide>> {
        floats(name)?.into_iter().map(|value| Ok(Wide::from_f64(value)?)).collect()
    };

    let (mut level, mut shelves) = (HeapScene::with_capacity(1)?, HeapScene::with_capacity(64)?);
    level.insert(Id(0), Collider::new(SharedShape::from_bytes(read("level")?)?))?;
    shelves.restore(Snapshot::from_bytes(&read("shelves")?)?, |_| None)?;
    let points = floats("rays")?;
    let points = points.as_chunks().0.iter().map(|&point| Ok(Vec3::from_f64(point)?));
    let points = points.collect::<Result<Vec<_>>>()?;
    let rays = || points.as_chunks().0.iter().map(|&[from, to]| Ray::between(from, to));
    let (cooked, states, motions) = (read("robot")?, wides("states")?, wides("motions")?);
    let robot = Robot::from_bytes(&cooked)?;
    let (checker, joints) = (Checker::new(robot).with_scene(&shelves), robot.joint_count());
    let mut frames = vec![LinkFrame::EMPTY; robot.link_count()];

    let (mut hits, mut answers) = (Vec::new(), Vec::new());
    for name in io::stdin().lines() {
        hits.clear();
        answers.clear();
        let start = ProcessTime::now();
        match name?.as_str() {
            "raycast_many" => hits.extend(rays().map(|ray| level.raycast(ray, Filter::ALL))),
            "raycast_any_many" => {
                answers.extend(rays().map(|ray| i32::from(level.raycast_any(ray, Filter::ALL))));
            }
            "collides_many" => {
                for state in states.chunks(joints) {
                    answers.push(checker.posture(state, &mut frames)?.collides().into());
                }
            }
            "clearance_many" => {
                for state in states.chunks(joints) {
                    let least = checker.posture(state, &mut frames)?.clearance();
                    answers.push(least.ok_or("no pair")?.distance.to_bits());
                }
            }
            "check_motions" => {
                for ends in motions.chunks(2 * joints) {
                    let mut motion = Motion::new(&ends[..joints], &ends[joints..]);
                    checker.advance(&mut motion, 1_000_000, &mut frames)?;
                    answers.push(motion.verified().to_bits());
                }
            }
            other => return Err(format!("there is no loop {other}").into()),
        }
        let seconds = start.elapsed().as_secs_f64();
        answers.extend(hits.iter().flatten().map(|hit| hit.distance.to_bits()));
        println!("{seconds} {}", answers.iter().map(|&bits| i64::from(bits)).sum::<i64>());
    }
    Ok(())
}
