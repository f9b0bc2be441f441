//! Each kind of joint at its job.

use std::f64::consts::PI;

use samehit::dynamics::{BodyJoint, Locks, RigidBody};
use samehit::{Dir, Id, Pose, Real, Vec3};

use crate::lab::*;

fn position(lab: &Lab, joint: Id) -> f64 {
    float(lab.dynamics.joint_position(&lab.scene, joint).unwrap())
}

#[test]
fn a_pendulum_of_ten_links_gains_no_energy() {
    for (kind, sideways) in [(0, 0.0), (0, 2.0), (1, 0.0), (2, 0.0), (3, 1.0)] {
        let (mut lab, mut last, mut joints) = (Lab::default(), None, Vec::new());
        for link in 0..10 {
            let (start, body) = (v(0.5 * f64::from(link), 0.0, 0.0), wood().with_sleep(false));
            let body = body.with_velocity(v(0.0, 0.0, sideways * f64::from(link) / 10.0));
            let body = if kind == 2 { body.with_locks(Locks::PLANE_XY) } else { body };
            let (shape, middle) =
                if kind == 3 { (ball(0.1), 0.5) } else { (block(0.25, 0.04, 0.04), 0.25) };
            let id = lab.add(shape, start + v(middle, 0.0, 0.0), body);
            let joint = match kind {
                0 => BodyJoint::ball(id, start),
                3 => BodyJoint::distance(id, lab.pose(id).position, start),
                _ => BodyJoint::hinge(id, start, Dir::Z),
            };
            joints.push(lab.join(last.replace(id).map_or(joint, |last| joint.to(last))));
        }
        let (start, mut most, mut longest) = (lab.energy(), f64::MIN, 0f64);
        let drop = 10.0 * lab.mass(Id(0)) * G * 2.5;
        for _ in 0..1800 {
            lab.step();
            most = most.max(lab.energy());
            longest =
                longest.max(distance(lab.at(Id(9)), [0.0; 3]) - if kind == 3 { 5.0 } else { 4.75 });
        }
        println!(
            "kind {kind}: most {:.5}, last {:.3}, stretch {longest:.4}",
            (most - start) / drop,
            (lab.energy() - start) / drop
        );
        assert!(most <= start && longest < 0.03);
    }
}

#[test]
fn a_bob_on_a_rod_has_the_textbook_period() {
    for is_ball_joint in [false, true] {
        let mut lab = Lab::default();
        let start = v(2.0 * 0.1f64.sin(), -2.0 * 0.1f64.cos(), 0.0);
        let bob = lab.add(ball(0.02), start, wood());
        lab.join(if is_ball_joint {
            BodyJoint::ball(bob, Vec3::ZERO)
        } else {
            BodyJoint::distance(bob, start, Vec3::ZERO)
        });
        let mut turns = Vec::new();
        for tick in 0..1800 {
            let before = lab.at(bob)[0];
            lab.step();
            turns.extend((before * lab.at(bob)[0] < 0.0).then_some(f64::from(tick) / 60.0));
        }
        assert_near((turns[20] - turns[0]) / 10.0, 2.0 * PI * (2.0 / G).sqrt(), 0.003);
        assert_near(lab.energy() / lab.mass(bob) / G + 2.0, 2.0 - 2.0 * 0.1f64.cos(), 0.2);
    }
}

fn door(joint: impl Fn(BodyJoint) -> BodyJoint) -> (Lab, Id, Id) {
    let mut lab = Lab::with_floor();
    let door = lab.add(block(0.5, 1.0, 0.03), v(0.5, 1.05, 0.0), RigidBody::of_mass(r(30.0)));
    let hinge = lab.join(joint(BodyJoint::hinge(door, v(0.0, 1.0, 0.0), Dir::Y)));
    (lab, door, hinge)
}

#[test]
fn a_door_swings_to_its_limits_and_does_not_sag() {
    let (mut lab, id, hinge) = door(|it| it.with_limits(r(-0.5), r(3.0)));
    assert_eq!(lab.run(60).awake, 0);
    for (push, limit) in [(100.0, 3.0), (-400.0, -0.5)] {
        lab.dynamics.apply_angular_impulse(&lab.scene, id, v(0.0, push, 0.0)).unwrap();
        for _ in 0..120 {
            lab.step();
            assert!(
                (-0.51..3.01).contains(&position(&lab, hinge))
                    && (lab.at(id)[1] - 1.05).abs() < 0.002
            );
        }
        assert!((position(&lab, hinge) - limit).abs() < 0.05, "{}", position(&lab, hinge));
        assert!(distance(lab.at(id), [0.5 * limit.cos(), 1.05, -0.5 * limit.sin()]) < 0.03);
    }
}

#[test]
fn a_motor_gives_its_torque_up_to_its_speed() {
    let (mut lab, id, hinge) = door(|it| it.with_motor(r(2.0), r(5.0)));
    let (inertia, spin) =
        (30.0 * (1.0 / 3.0 + 0.0003), |lab: &Lab| float(lab.state(id).angular_velocity.y));
    lab.run(120);
    assert_near(spin(&lab), 2.0 * 5.0 / inertia, 0.01);
    lab.run(300);
    assert_near(spin(&lab), 2.0, 0.002);
    lab.dynamics.set_motor(hinge, Real::ZERO, r(50.0)).unwrap();
    assert_eq!(lab.run(90).awake, 0);
    lab.dynamics.set_motor(hinge, r(0.01), r(50.0)).unwrap();
    lab.run(300);
    assert_near(spin(&lab), 0.01, 0.01);
}

#[test]
fn a_slider_runs_down_its_rail_to_the_stop_and_is_driven_back() {
    let (mut lab, rail) = (Lab::default(), Dir::new(v(3.0, -4.0, 0.0)).unwrap());
    let pose = Pose::new(Vec3::ZERO, turn(Dir::X, 40.0));
    let id = lab.add(
        block(0.2, 0.3, 0.4),
        pose,
        RigidBody::of_mass(r(10.0)).with_angular_velocity(Vec3::Z),
    );
    let slider = lab.join(BodyJoint::slider(id, rail).with_limits(Real::ZERO, r(5.0)));
    lab.run(60);
    assert_near(position(&lab, slider), 0.8 * G / 2.0, 0.01);
    assert_eq!(lab.run(120).awake, 0);
    assert!(distance(lab.at(id), [3.0, -4.0, 0.0]) < 0.001);
    assert!((lab.pose(id).rotation * Vec3::Y).distance(pose.rotation * Vec3::Y) < r(0.001));
    for (force, end) in [(75.0, 5.0), (100.0, 3.0)] {
        lab.dynamics.set_motor(slider, r(-0.5), r(force)).unwrap();
        lab.run(240);
        assert_near(position(&lab, slider), end, 0.03);
    }
}

#[test]
fn welded_bodies_fly_as_one_and_keep_their_momentum() {
    let mut lab = Lab::weightless();
    let first =
        lab.add(cube(0.5), Vec3::ZERO, RigidBody::of_mass(r(1.0)).with_velocity(v(0.0, 4.0, 0.0)));
    let second = lab.add(cube(0.5), v(0.9, 0.0, 0.0), RigidBody::of_mass(r(3.0)));
    lab.join(BodyJoint::fixed(second).to(first));
    lab.run(600);
    let seen = lab.pose(first).inverse() * lab.pose(second);
    assert!(
        seen.position.distance(v(0.9, 0.0, 0.0)) < r(0.001)
            && (seen.rotation * Vec3::X).distance(Vec3::X) < r(0.001)
    );
    assert_near(lab.velocity(first)[1] + 3.0 * lab.velocity(second)[1], 4.0, 0.001);
    let inertia = 4.0 / 6.0 + 0.75 * 0.81;
    assert_near(float(lab.state(first).angular_velocity.z), -4.0 * 0.675 / inertia, 0.02);
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_lets_go_when_cut() {
    let mut lab = Lab::default();
    let id = lab.add(ball(0.2), v(0.0, -1.0, 0.0), wood());
    let rope = lab.join(
        BodyJoint::distance(id, v(0.0, -1.0, 0.0), Vec3::ZERO).with_limits(Real::ZERO, r(3.0)),
    );
    lab.run(30);
    assert_near(lab.velocity(id)[1], -G / 2.0, 0.001);
    assert_eq!(lab.run(90).awake, 0);
    assert_near(position(&lab, rope), 3.0, 0.001);
    lab.dynamics.remove_joint(rope).unwrap();
    lab.run(30);
    assert_near(lab.velocity(id)[1], -G / 2.0, 0.001);
}

#[test]
fn a_cart_on_driven_wheels_goes_at_their_rim_speed() {
    let mut lab = Lab::with_floor();
    let cart = lab.add(block(1.0, 0.15, 0.5), v(0.0, 0.4, 0.0), RigidBody::of_mass(r(100.0)));
    for (x, z) in [(-0.8, -0.55), (-0.8, 0.55), (0.8, -0.55), (0.8, 0.55)] {
        let hub = v(x, 0.3, z);
        let wheel = lab.add(
            barrel(0.1, 0.3),
            Pose::new(hub, turn(Dir::X, 90.0)),
            RigidBody::of_mass(r(10.0)),
        );
        lab.join(BodyJoint::hinge(wheel, hub, Dir::Z).to(cart).with_motor(r(-20.0), r(40.0)));
    }
    lab.run(360);
    assert_near(lab.velocity(cart)[0], 6.0, 0.01);
    assert!(
        lab.at(cart)[2].abs() < 0.3 && (lab.at(cart)[1] - 0.4).abs() < 0.005,
        "{:?}",
        lab.at(cart)
    );
}

#[test]
fn joined_bodies_collide_only_if_asked() {
    for collides in [false, true] {
        let mut lab = Lab::with_floor();
        let low = lab.add(cube(0.5), v(0.0, 0.5, 0.0), wood());
        let high = lab.add(cube(0.25), v(0.0, 2.0, 0.0), wood());
        lab.join(BodyJoint::slider(high, Dir::Y).to(low).with_collisions(collides));
        lab.run(120);
        assert_near(lab.at(high)[1], if collides { 1.25 } else { 0.25 }, 0.01);
    }
}
