//! Motions that start within the margin, or in contact.

use proptest::prelude::*;
use samehit::robot::{Checker, Joint, Link, Motion, Robot, RobotBuilder, Verdict};
use samehit::{Cuboid, Dir, Id, Placed, Pose, Real, Shape, Sphere, Unit, Vec3, real, vec3};

use crate::{FRAMES, any_state, arm, cases, cell, length, wide};

/// A shape that slides along X and Y.
fn gantry(shape: Shape) -> Vec<u8> {
    let slide = |name, axis| Joint::prismatic(name, axis, wide(-2.0), wide(2.0));
    let head = [(shape, Pose::IDENTITY)];
    let links = [
        Link::root("frame", &[]),
        Link::new("bridge", 0, slide("x", Dir::X), &[]),
        Link::new("head", 1, slide("y", Dir::Y), &head),
    ];
    RobotBuilder::new(&links).build().unwrap()
}

/// Both reach 0.1 along X.
fn heads() -> [Vec<u8>; 2] {
    let block = Cuboid::new(Vec3::splat(real!(0.1))).unwrap();
    [gantry(Sphere::new(real!(0.1)).unwrap().into()), gantry(block.into())]
}

/// A head touches the first at x = 0 and the second at x = -0.6.
fn plates() -> [(Id, Placed<'static>); 2] {
    let plate = Cuboid::new(vec3!(0.001, 1, 1)).unwrap();
    [(1, vec3!(0.101, 0, 0)), (2, vec3!(-0.701, 0, 0))]
        .map(|(id, place)| (Id(id), Placed::new(plate, place).unwrap()))
}

fn is_free(checker: &Checker, from: [f64; 2], to: [f64; 2]) -> bool {
    let (from, to) = (from.map(wide), to.map(wide));
    checker.advance(&mut Motion::new(&from, &to), u32::MAX, &mut { FRAMES }) == Ok(Verdict::Free)
}

#[test]
fn a_close_pair_may_part_or_slide_but_not_close() {
    for bytes in heads() {
        let plates = plates();
        let strict = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_obstacles(&plates);
        let strict = strict.with_margin(real!(0.01)).unwrap();
        // Within the margin, touching, and sunk in.
        for x in [-0.005, 0.0, 0.02] {
            let may_go = |to| is_free(&strict.leaving(), [x, 0.0], to);
            assert!(!is_free(&strict, [x, 0.0], [-0.3, 0.0]), "{x}");
            assert!(may_go([-0.3, 0.0]) && may_go([x - 0.001, 0.1]) && may_go([x, 0.05]), "{x}");
            assert!(!may_go([x + 0.001, 0.0]) && !may_go([x + 0.001, 0.3]), "{x}");
            assert!(!may_go([0.5, 0.0]) && !may_go([-0.6, 0.0]), "{x}");
        }
    }
}

#[test]
fn short_motions_do_not_creep_closer() {
    for bytes in heads() {
        let plates = plates();
        let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_obstacles(&plates);
        for step in [1e-6, 1e-5, 1e-4] {
            assert!(!is_free(&checker.leaving(), [0.0, 0.0], [step, 0.0]), "{step}");
            assert!(is_free(&checker.leaving(), [0.0, 0.0], [-step, 0.0]), "{step}");
        }
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn no_close_pair_loses_ground_in_a_stretch_called_free(from in any_state(), to in any_state()) {
        let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
        let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
        let [from, to] = [from, to].map(|state| state.map(wide));
        // A margin that the closest pair starts within.
        let start = checker.posture(&from, &mut frames).unwrap().clearance().unwrap().distance;
        let margin = start.max(Real::ZERO) + length(0.002);
        let checker = checker.with_margin(margin).unwrap().leaving();
        let mut motion = Motion::new(&from, &to);
        checker.advance(&mut motion, 2000, &mut frames).unwrap();

        let mut floor = start;
        for sample in 0..=50 {
            let time = motion.verified() * Unit::ratio(sample, 50);
            let state = [0, 1, 2, 3, 4].map(|joint| from[joint].lerp(to[joint], time));
            let gap = checker.posture(&state, &mut frames).unwrap().clearance().unwrap().distance;
            prop_assert!(gap >= floor - Real::from_bits(12), "{} after {} at {}", gap, floor, time);
            floor = floor.max(gap.min(margin));
        }
    }
}
