//! Solves each problem whose ends are free, samples each path densely, and prints the times.
//!
//! Given a folder, it writes the first problem's `scene.json` and `path.jsonl` there, to be drawn.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use planner::problems::{self, JOINTS, LINKS, Problem, State};
use planner::{Node, Planner, Sampler};
use samehit::robot::{Checker, LinkFrame, Robot};
use samehit::{Digest, Unit};
use serde_json::{Value, json};

const SEED: u64 = 1;
const TRIES: u32 = 1_000_000;
const NODES: usize = 20_000;
/// The states tried on each edge.
const SAMPLES: i32 = 500;

fn main() -> Result<()> {
    let bytes = problems::panda()?;
    let robot = Robot::from_bytes(&bytes)?;
    let (mut frames, mut nodes) = ([LinkFrame::EMPTY; LINKS], vec![Node::<JOINTS>::EMPTY; NODES]);
    let (problems, mut folder) = (problems::read(robot)?, std::env::args_os().nth(1));
    let (mut times, mut digest) = (Vec::new(), Digest::new());
    for problem in &problems {
        let (name, checker) = (&problem.name, Checker::new(robot).with_scene(&problem.scene));
        let collides = |state: &State| {
            checker.posture(state, &mut [LinkFrame::EMPTY; LINKS]).map(|it| it.collides())
        };
        if collides(&problem.ends[0])? || collides(&problem.ends[1])? {
            continue;
        }
        let (start, mut sampler) = (ThreadTime::now(), Sampler::new(problem.limits, SEED));
        let path = Planner::new(&checker, &mut frames, &mut nodes).plan(
            problem.ends,
            &mut sampler,
            TRIES,
        )?;
        times.push(start.elapsed());

        let path: Vec<State> = path
            .with_context(|| format!("{name}: no path"))?
            .iter()
            .map(|node| node.state)
            .collect();
        ensure!([path[0], path[path.len() - 1]] == problem.ends, "{name}: the path has other ends");
        for state in along(&path, SAMPLES) {
            ensure!(!collides(&state)?, "{name}: the path collides at {state:?}");
        }
        digest.add(&path[..]);
        if let Some(folder) = folder.take() {
            write(Path::new(&folder), robot, problem, &path)?;
        }
    }
    times.sort();
    let slowest = times.last().context("no problem has free ends")?;
    println!("solved the {} of {} problems whose ends are free", times.len(), problems.len());
    println!(
        "median {:.2?}, slowest {slowest:.2?}; digest {:016x}",
        times[times.len() / 2],
        digest.finish()
    );
    Ok(())
}

/// So many states on each edge, and the last.
fn along(path: &[State], count: i32) -> impl Iterator<Item = State> {
    let between = move |edge: &[State], at| {
        std::array::from_fn(|joint| edge[0][joint].lerp(edge[1][joint], Unit::ratio(at, count)))
    };
    path.windows(2)
        .flat_map(move |edge| (0..count).map(move |at| between(edge, at)))
        .chain(path.last().copied())
}

fn write(folder: &Path, robot: Robot, problem: &Problem, path: &[State]) -> Result<()> {
    let line = |state: &State| {
        let joints = robot.joints().zip(state).map(|(joint, value)| (joint.name(), value.to_f64()));
        format!("{}\n", joints.collect::<Value>())
    };
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("scene.json"), json!({"colliders": problem.colliders}).to_string())?;
    Ok(std::fs::write(folder.join("path.jsonl"), path.iter().map(line).collect::<String>())?)
}
