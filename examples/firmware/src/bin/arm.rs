//! An arm checks each move of a trajectory before it makes it, a few steps each control cycle.

#![no_std]
#![no_main]

use defmt::{info, unwrap, warn};
use samehit::robot::{Checker, LinkFrame, Motion, Robot, Verdict};
use samehit::{Collider, Cuboid, Error, FixedScene, Id, Real, Sphere, Wide, real, vec3};

firmware::cooked!(COOKED_ARM = "arm.samehit");

const STEPS_PER_CYCLE: u32 = 4;

/// Turntable, shoulder, elbow and wrist, in radians.
type State = [Wide; 4];

const fn state(turntable: &str, shoulder: &str, elbow: &str) -> State {
    [Wide::lit(turntable), Wide::lit(shoulder), Wide::lit(elbow), Wide::HALF]
}

const HOME: State = state("0", "0", "0");
const TRAJECTORY: [(&str, State); 5] = [
    ("reach left of the plate", state("-0.7", "0.9", "0.9")),
    ("swing straight across", state("0.7", "0.9", "0.9")),
    ("lift", state("-0.7", "0.1", "0.3")),
    ("turn above the plate", state("0.7", "0.1", "0.3")),
    ("reach right of the plate", state("0.7", "0.9", "0.9")),
];

#[cortex_m_rt::entry]
fn main() -> ! {
    firmware::finish(run())
}

fn run() -> Result<(), Error> {
    let mut cell = FixedScene::<3>::new();
    // A table, a plate 1 mm thick standing on it, and a lamp.
    cell.insert(Id(0), Collider::new(Cuboid::new(vec3!(1, 0.02, 1))?).at(vec3!(0, -0.04, 0)))?;
    cell.insert(
        Id(1),
        Collider::new(Cuboid::new(vec3!(0.2, 0.3, 0.0005))?).at(vec3!(-0.6, 0.3, 0)),
    )?;
    cell.insert(Id(2), Collider::new(Sphere::new(real!(0.1))?).at(vec3!(0.4, 0.9, 0)))?;

    let arm = Robot::from_bytes(&COOKED_ARM)?;
    let checker = Checker::new(arm).with_scene(&cell).with_margin(Real::ratio(5, 1000))?;
    let mut frames = [LinkFrame::EMPTY; 5];

    let mut now = HOME;
    for (name, goal) in TRAJECTORY {
        let at_goal = unwrap!(checker.posture(&goal, &mut frames)?.clearance());
        info!("{}: the goal is clear by {} m", name, at_goal.distance);

        let (mut motion, mut cycles) = (Motion::new(&now, &goal), 0_u32);
        let verdict = loop {
            cycles += 1;
            match checker.advance(&mut motion, STEPS_PER_CYCLE, &mut frames)? {
                // A controller would serve its motors here.
                Verdict::Unfinished => {}
                verdict => break verdict,
            }
        };
        defmt::assert!(!samehit::has_faulted(), "the checker cannot be trusted");
        if verdict == Verdict::Free {
            info!("  free after {} cycles; moving", cycles);
            now = goal;
        } else {
            warn!("  refused: {} at {} of the way", verdict, motion.verified());
        }
    }
    Ok(())
}
