use proptest::prelude::*;
use samehit::robot::{Joint, Link, LinkFrame, Robot, RobotBuilder};
use samehit::{Dir, Error, Pose, RobotError, Rotation, Wide, vec3};

use crate::{FINGERS, FRAMES, arm, cases, float, wide};

/// Turns a vector about one of the three axes.
fn turn(mut vector: [f64; 3], axis: usize, angle: f64) -> [f64; 3] {
    let (u, v, (sin, cos)) = ((axis + 1) % 3, (axis + 2) % 3, angle.sin_cos());
    (vector[u], vector[v]) = (cos * vector[u] - sin * vector[v], sin * vector[u] + cos * vector[v]);
    vector
}

proptest! {
    #![proptest_config(cases(50))]

    #[test]
    fn the_tip_of_a_long_chain_is_rounded_only_once(
        joints in prop::collection::vec(([-0.3..0.3, -0.3..0.3, -0.3..0.3], -20.0..20.0), 100),
    ) {
        let names: Vec<String> = (0..joints.len()).map(|index| index.to_string()).collect();
        let mut links = vec![Link::root("root", &[])];
        for (index, (offset, _)) in joints.iter().enumerate() {
            let joint = Joint::continuous(&names[index], [Dir::X, Dir::Y, Dir::Z][index % 3]);
            let joint = joint.precisely_at(offset.map(wide), Rotation::IDENTITY);
            links.push(Link::new(&names[index], index as u8, joint, &[]));
        }
        let bytes = RobotBuilder::new(&links).build().unwrap();
        let state: Vec<Wide> = joints.iter().map(|&(_, angle)| wide(angle)).collect();
        let mut frames = [LinkFrame::EMPTY; 101];
        let robot = Robot::from_bytes(&bytes).unwrap();
        let tip = robot.link_frames(Pose::IDENTITY, &state, &mut frames).unwrap()[100].pose();

        let truth = joints.iter().enumerate().rev().fold([0.0; 3], |tip, (index, (offset, angle))| {
            let turned = turn(tip, index % 3, *angle);
            [0, 1, 2].map(|axis| offset[axis] + turned[axis])
        });
        for (found, truth) in tip.position.to_array().into_iter().zip(truth) {
            prop_assert!((float(found) - truth).abs() * 65536.0 < 0.55);
        }
    }
}

#[test]
fn slides_and_mimics_move_from_the_base_pose() {
    let (bytes, mut frames) = (arm(), FRAMES);
    let robot = Robot::from_bytes(&bytes).unwrap();
    let state = [0.0, 0.0, 0.0, 0.125, 0.0625].map(wide);
    let frames = robot.link_frames(vec3!(100, 0, 0).into(), &state, &mut frames).unwrap();
    for (finger, y) in FINGERS.into_iter().zip([0.0825, -0.0725]) {
        let position = frames[usize::from(finger)].pose().position.to_array().map(float);
        let errors = position.iter().zip([100.0, y, 1.725]).map(|(found, truth)| found - truth);
        assert!(errors.into_iter().all(|error| error.abs() < 3e-5), "{position:?}");
    }
}

#[test]
fn limits_cover_mimics_too() {
    let bytes = arm();
    let robot = Robot::from_bytes(&bytes).unwrap();
    let state = [100.0, 3.0, -3.1, 0.0, 0.1].map(wide);
    let beyond: Vec<_> = robot.beyond_limits(&state).unwrap().map(|joint| joint.name()).collect();
    assert_eq!(beyond, ["elbow", "mirror"]);
}

#[test]
fn bad_states_are_refused() {
    let bytes = arm();
    let robot = Robot::from_bytes(&bytes).unwrap();
    let fault = |state: &[f64], frames: usize| {
        let state: Vec<Wide> = state.iter().copied().map(wide).collect();
        robot.link_frames(Pose::IDENTITY, &state, &mut { FRAMES }[..frames]).unwrap_err()
    };
    assert_eq!(fault(&[0.0; 4], 8), RobotError::JointCount { found: 4, needed: 5 }.into());
    assert_eq!(fault(&[0.0; 5], 7), Error::BufferTooSmall { needed: 8 });
    assert_eq!(fault(&[1e6, 0.0, 0.0, 0.0, 0.0], 8), RobotError::JointValue(1).into());
    assert_eq!(fault(&[0.0, 0.0, 0.0, 2e4, 0.0], 8), Error::OutsideWorld);
}
