//! Self-collision checks of a cooked robot in random states within its limits. It prints the
//! digest of all answers and, on a board, what the checks took.

#![cfg_attr(target_os = "none", no_std, no_main)]

use core::cell::RefCell;

use runner::meter;
use runner::random::Random;
use runner::say;
use runner::tally::Tally;
use samehit::robot::{Checker, LinkFrame, Motion, Robot};
use samehit::{Digest, Error, Wide};

const MOST_LINKS: usize = 16;

runner::program!(assert!(run().is_ok(), "the robot cannot be checked"));

fn run() -> Result<(), Error> {
    meter::calibrate();
    let robot = Robot::from_bytes(&runner::COOKED)?;
    let (checker, frames) = (Checker::new(robot), RefCell::new([LinkFrame::EMPTY; MOST_LINKS]));
    let (mut random, mut digest) = (Random::default(), Digest::new());
    let [mut yes_or_no, mut clearance, mut step] = [Tally::default(); 3];
    let (mut states, mut collisions) = ([[Wide::ZERO; MOST_LINKS]; 2], 0);
    for round in 0..2000 {
        states.swap(0, 1);
        for (value, joint) in states[0].iter_mut().zip(robot.joints()) {
            let [lower, upper] = joint.limits();
            *value = lower.lerp(upper, random.fraction());
        }
        let [state, previous] = states.each_ref().map(|state| &state[..robot.joint_count()]);

        let collides = yes_or_no.measure(|| {
            Ok::<_, Error>(checker.posture(state, &mut *frames.borrow_mut())?.collides())
        })?;
        digest.add(&collides);
        collisions += u32::from(collides);
        if round % 10 == 9 {
            digest.add(&clearance.measure(|| {
                Ok::<_, Error>(checker.posture(state, &mut *frames.borrow_mut())?.clearance())
            })?);
            digest.add(&step.measure(|| {
                let mut motion = Motion::new(previous, state);
                let verdict = checker.advance(&mut motion, 1, &mut *frames.borrow_mut());
                verdict.map(|verdict| (verdict, motion.verified()))
            })?);
        }
    }
    say!("digest {:016x}, {collisions} of 2000 states collide", digest.finish());
    yes_or_no.print("yes or no");
    clearance.print("clearance");
    step.print("one step of a motion");
    Ok(())
}
