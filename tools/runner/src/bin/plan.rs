//! The planner example takes the cooked Panda from one shelf to the next. It prints the digest of
//! the path.

#![cfg_attr(target_os = "none", no_std, no_main)]

use planner::{Node, Planner, Sampler};
use runner::say;
use samehit::robot::{Checker, LinkFrame, Robot};
use samehit::{Cuboid, Digest, Error, Id, Placed, Wide, vec3};

/// In thousandths. The hand points ahead, over the middle shelf and then under it.
const ENDS: [[i32; 8]; 2] =
    [[0, -300, 0, -1700, 0, 2970, 785, 40], [0, 100, 0, -2350, 0, 3700, 785, 40]];

runner::program!(assert!(run() == Ok(true), "there is no path"));

fn run() -> Result<bool, Error> {
    let robot = Robot::from_bytes(&runner::COOKED)?;
    let board = Cuboid::new(vec3!(0.2, 0.5, 0.01))?;
    let shelves = [
        (Id(0), Placed::new(board, vec3!(0.72, 0, 0.1))?),
        (Id(1), Placed::new(board, vec3!(0.72, 0, 0.55))?),
        (Id(2), Placed::new(board, vec3!(0.72, 0, 1))?),
    ];
    let checker = Checker::new(robot).with_obstacles(&shelves);
    let mut limits = [[Wide::ZERO; 2]; 8];
    limits.iter_mut().zip(robot.joints()).for_each(|(limits, joint)| *limits = joint.limits());
    let ends = ENDS.map(|state| state.map(|value| Wide::ratio(value, 1000)));
    let (mut frames, mut nodes) = ([LinkFrame::EMPTY; 12], [Node::EMPTY; 256]);
    let planner = Planner::new(&checker, &mut frames, &mut nodes);
    let Some(path) = planner.plan(ends, &mut Sampler::new(limits, 1), 10_000)? else {
        return Ok(false);
    };
    let mut digest = Digest::new();
    for node in path {
        digest.add(&node.state);
    }
    say!("a path of {} states with digest {:016x}", path.len(), digest.finish());
    // A straight line would show nothing of the planner.
    Ok(path.len() > 2)
}
