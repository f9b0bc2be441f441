//! Gradients and Jacobians against differences, and what a scan needs.

use proptest::prelude::*;
use samehit::robot::{Checker, Clearance, Robot, Twist};
use samehit::{Angle, Body, Dir, Placed, Pose, Real, Rotation, Sphere, Vec3, Wide, real, vec3};

use crate::{FINGERS, FRAMES, any_state, arm, cases, cell, float, length, wide};

const NUDGE: f64 = 0.01;

fn nudged(mut state: [f64; 5], joint: usize, by: f64) -> [Wide; 5] {
    state[joint] += by;
    state.map(wide)
}

fn rate(value: Wide) -> f64 {
    value.to_bits() as f64 / 2f64.powi(32)
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_gradient_is_the_slope_of_its_distance(state in any_state()) {
        let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
        let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
        let pairs_at = |state: [Wide; 5]| {
            let mut frames = FRAMES;
            let posture = checker.posture(&state, &mut frames).unwrap();
            posture.pairs_within(real!(5), &mut [Clearance::EMPTY; 64]).to_vec()
        };
        let posture = checker.posture(&state.map(wide), &mut frames).unwrap();
        for joint in 0..5 {
            let [before, now, after] = [-NUDGE, 0.0, NUDGE].map(|by| pairs_at(nudged(state, joint, by)));
            for pair in now.iter().filter(|pair| pair.distance > real!(0.05)) {
                let slope = rate(posture.gradient(pair, &mut [Wide::ZERO; 5]).unwrap()[joint]);
                let change = |pairs: &[Clearance]| {
                    let found = pairs.iter().find(|it| it.parts == pair.parts).unwrap();
                    float(found.distance - pair.distance) / NUDGE
                };
                // Where the closest features change, the slope is between those on each side.
                let (left, right) = (-change(&before), change(&after));
                let range = left.min(right) - 0.02..left.max(right) + 0.02;
                prop_assert!(range.contains(&slope), "{:?}: {} is not in {:?}", pair, slope, range);
            }
        }
    }

    #[test]
    fn a_jacobian_is_the_slope_of_a_pose(state in any_state()) {
        let (bytes, mut frames) = (arm(), FRAMES);
        let checker = Checker::new(Robot::from_bytes(&bytes).unwrap());
        // This finger mimics the other.
        let (link, tip) = (FINGERS[1], vec3!(0.1, 0.2, 0.3));
        let pose_at = |state: [Wide; 5]| {
            checker.posture(&state, &mut { FRAMES }).unwrap().link_pose(link).unwrap()
        };
        let (pose, mut columns) = (pose_at(state.map(wide)), [Twist::ZERO; 5]);
        let posture = checker.posture(&state.map(wide), &mut frames).unwrap();
        let columns = posture.jacobian(link, pose.transform_point(tip), &mut columns).unwrap();
        for (joint, column) in columns.iter().enumerate() {
            let [before, after] = [-NUDGE, NUDGE].map(|by| pose_at(nudged(state, joint, by)));
            // Every point of the link follows from the one twist.
            for offset in [Vec3::ZERO, Vec3::X, Vec3::Y] {
                let moved = after.transform_point(tip + offset) - before.transform_point(tip + offset);
                let (lever, spin) = ((pose.rotation * offset).to_array().map(float), column.angular.map(rate));
                for (axis, [u, v]) in [[1, 2], [2, 0], [0, 1]].into_iter().enumerate() {
                    let expected = rate(column.linear[axis]) + spin[u] * lever[v] - spin[v] * lever[u];
                    prop_assert!((float(moved.to_array()[axis]) / (2.0 * NUDGE) - expected).abs() < 0.004);
                }
            }
        }
    }

    #[test]
    fn a_scan_loses_the_robots_own_points_and_no_others(
        state in any_state(),
        offsets in prop::collection::vec([-0.15..0.15, -0.15..0.15, -0.15..0.3], 160),
    ) {
        let (bytes, mut frames) = (arm(), FRAMES);
        let robot = Robot::from_bytes(&bytes).unwrap();
        let (checker, distance) = (Checker::new(robot), real!(0.02));
        let posture = checker.posture(&state.map(wide), &mut frames).unwrap();
        let sensor = Pose::new(vec3!(1, 2, 3), Rotation::from_axis_angle(Dir::X, Angle::ratio(1, 7)));
        let shapes = robot.links().flat_map(|link| {
            let frame = posture.link_pose(link).unwrap();
            robot.shapes(link).map(move |(shape, pose)| Placed::new(shape, frame * pose).unwrap())
        });
        let shapes: Vec<_> = shapes.collect();
        let gap = |point: Vec3| {
            let dot = Body::new(Sphere::POINT, sensor.transform_point(point)).unwrap();
            let gaps = shapes.iter().map(|shape| match shape.contains(dot.pose().position) {
                true => Real::ZERO,
                false => shape.nearest(dot, Real::MAX).unwrap().distance,
            });
            gaps.min().unwrap()
        };
        let scan = robot.links().cycle().zip(offsets).map(|(link, offset)| {
            (sensor.inverse() * posture.link_pose(link).unwrap()).transform_point(offset.map(length).into())
        });
        let mut scan: Vec<_> = scan.filter(|&it| (gap(it) - distance).abs() > Real::from_bits(16)).collect();
        let expected: Vec<_> = scan.iter().copied().filter(|&point| gap(point) > distance).collect();
        prop_assert!(!expected.is_empty() && expected.len() < scan.len());
        prop_assert_eq!(&*posture.without_own_points(&mut scan, sensor, distance), &expected[..]);
    }
}

#[test]
fn a_joint_tells_its_axis_origin_and_mimic() {
    let bytes = arm();
    let (_, joint) = Robot::from_bytes(&bytes).unwrap().parent(FINGERS[1]).unwrap();
    assert_eq!((joint.axis(), joint.origin()), (Dir::Y, Pose::at(vec3!(0, 0, 0.15))));
    let mimic = joint.mimic().unwrap();
    assert_eq!((mimic.link, mimic.multiplier, mimic.offset), (FINGERS[0], wide(-1.0), wide(-0.03)));
}
