//! Two arms in one cell, against each arm among the other's shapes.

use proptest::prelude::*;
use samehit::robot::{CellBuilder, Checker, LinkFrame, Motion, Part, Robot, Verdict};
use samehit::{Id, MAX_ERROR, Placed, Pose, RobotError, Unit, Wide, vec3};

use crate::{FRAMES, LINKS, any_state, arm, cases, wide};

const PLACES: [Pose; 2] = [Pose::IDENTITY, Pose::at(vec3!(0.9, 0, 0))];
const CELL_FRAMES: [LinkFrame; 1 + 2 * LINKS] = [LinkFrame::EMPTY; 1 + 2 * LINKS];

fn two(arm: Robot) -> Vec<u8> {
    CellBuilder::new(&[("a/", arm, PLACES[0]), ("b/", arm, PLACES[1])]).build().unwrap()
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_cell_has_each_arms_pairs_and_those_between(states in [any_state(), any_state()]) {
        let (bytes, states) = (arm(), states.map(|state| state.map(wide)));
        let (arm, mut frames) = (Robot::from_bytes(&bytes).unwrap(), FRAMES);
        let mut others = Vec::new();
        for (link, frame) in arm.links().zip(arm.link_frames(PLACES[1], &states[1], &mut frames).unwrap()) {
            let placed = |(shape, pose)| (Id(link.into()), Placed::new(shape, frame.pose() * pose).unwrap());
            others.extend(arm.shapes(link).map(placed));
        }
        let bases = [(Part::Link(0), Part::Collider(Id(0)))];
        let apart = [Checker::new(arm).with_obstacles(&others).allowing(&bases), Checker::new(arm).at(PLACES[1])];
        let gap = |checker: &Checker, state: &[Wide]| {
            checker.posture(state, &mut { CELL_FRAMES }).unwrap().clearance().unwrap().distance
        };
        let expected = gap(&apart[0], &states[0]).min(gap(&apart[1], &states[1]));
        let found = gap(&Checker::new(Robot::from_bytes(&two(arm)).unwrap()), states.as_flattened());
        prop_assert!((found - expected).abs() <= MAX_ERROR, "{} and {}", found, expected);
    }
}

#[test]
fn arms_that_pass_in_turn_meet_when_both_move() {
    let bytes = two(Robot::from_bytes(&arm()).unwrap());
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap());
    // Each leans over and sweeps the space between them.
    let state = |[a, b]: [f64; 2]| [a, 0.5, 0.0, 0.0, 0.0, b, -0.5, 0.0, 0.0, 0.0].map(wide);
    let check = |from, to| {
        let (from, to) = (state(from), state(to));
        let mut motion = Motion::new(&from, &to);
        (checker.advance(&mut motion, u32::MAX, &mut { CELL_FRAMES }).unwrap(), motion.verified())
    };
    assert_eq!(check([-1.5, 1.5], [1.5, 1.5]).0, Verdict::Free);
    assert_eq!(check([1.5, 1.5], [1.5, -1.5]).0, Verdict::Free);
    let (verdict, verified) = check([-1.5, 1.5], [1.5, -1.5]);
    assert!(matches!(verdict, Verdict::Blocked(Part::Link(..=8), Part::Link(9..))), "{verdict:?}");
    assert!(Unit::ratio(1, 5) < verified && verified < Unit::HALF);
}

#[test]
fn a_cell_refuses_names_that_clash_and_too_many_links() {
    let bytes = arm();
    let twin = ("", Robot::from_bytes(&bytes).unwrap(), Pose::IDENTITY);
    assert_eq!(CellBuilder::new(&[twin; 2]).build(), Err(RobotError::Name(9).into()));
    assert_eq!(CellBuilder::new(&[twin; 32]).build(), Err(RobotError::LinkCount(257).into()));
}
