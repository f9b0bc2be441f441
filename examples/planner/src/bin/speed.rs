//! Times the checks that a planner makes, in the scene of each problem. It uses only what the first
//! release has, so that `cargo xtask bench robot` can build it against both.
//!
//! Each line has a workload, the nanoseconds of one check, and a digit for each answer.

use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;
use planner::Sampler;
use planner::problems::{self, LINKS, State};
use samehit::Unit;
use samehit::robot::{Checker, LinkFrame, Motion, Robot, Verdict};

const STATES: usize = 200;
const MOTIONS: usize = 10;
const ROUNDS: usize = 3;

/// The best time for each scene's checks, summed.
#[derive(Default)]
struct Workload {
    time: Duration,
    answers: String,
}

impl Workload {
    fn run<T>(&mut self, inputs: &[T], mut check: impl FnMut(&T) -> bool) {
        self.answers.extend(inputs.iter().map(|input| if check(input) { '1' } else { '0' }));
        let rounds = (0..ROUNDS).map(|_| {
            let start = ThreadTime::now();
            std::hint::black_box(inputs.iter().filter(|input| check(input)).count());
            start.elapsed()
        });
        self.time += rounds.min().unwrap_or_default();
    }
}

fn main() -> Result<()> {
    let bytes = problems::panda()?;
    let robot = Robot::from_bytes(&bytes)?;
    let mut workloads: [Workload; 4] = Default::default();
    for (seed, problem) in (0..).zip(&problems::read(robot)?) {
        let checker = Checker::new(robot).with_scene(&problem.scene);
        let (mut frames, mut sampler) =
            ([LinkFrame::EMPTY; LINKS], Sampler::new(problem.limits, seed));
        let mut is_free =
            |state: &State| checker.posture(state, &mut frames).is_ok_and(|it| !it.collides());
        let mut states: Vec<State> = (0..STATES).map(|_| sampler.state()).collect();
        workloads[0].run(&states, &mut is_free);

        states.retain(is_free);
        let long: Vec<[State; 2]> = states.as_chunks().0.iter().copied().take(MOTIONS).collect();
        let fifth = |[from, to]: &[State; 2]| {
            [*from, std::array::from_fn(|at| from[at].lerp(to[at], Unit::ratio(1, 5)))]
        };
        let short: Vec<_> = long.iter().map(fifth).collect();
        for (workload, motions) in
            workloads[1..].iter_mut().zip([&long[..], &short, &[problem.ends]])
        {
            workload.run(motions, |[from, to]| {
                checker.advance(&mut Motion::new(from, to), u32::MAX, &mut frames)
                    == Ok(Verdict::Free)
            });
        }
    }
    let names = [
        "a uniform state",
        "a motion between two free states",
        "the first fifth of that motion",
        "from start to goal",
    ];
    for (name, Workload { time, answers }) in names.iter().zip(workloads) {
        println!("{name}\t{}\t{answers}", time.as_nanos() / answers.len().max(1) as u128);
    }
    Ok(())
}
