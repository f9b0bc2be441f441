//! Characters push bodies, weigh on them and ride on them.

use samehit::character::{Character, CharacterState, Hit, Obstacles};
use samehit::dynamics::{BodyJoint, Pusher, RigidBody};
use samehit::{Capsule, Collider, Dir, Filter, Id, Real, Vec3};

use crate::lab::*;

/// A person of 80 kg who pushes with 600 N, and has a collider.
struct Walker {
    id: Id,
    state: CharacterState,
}

impl Walker {
    fn shape() -> Capsule {
        Capsule::new(r(0.6), r(0.3)).unwrap()
    }

    fn new(lab: &mut Lab, feet: Vec3) -> Self {
        let position = feet + v(0.0, 0.91, 0.0);
        let id = lab.collider(Collider::new(Self::shape()).at(position).with_group(1));
        Self { id, state: CharacterState::at(position) }
    }

    fn walk(&mut self, lab: &mut Lab, velocity: Vec3, ticks: u32) {
        let (wish, others) = (velocity / 60 - v(0.0, 0.02, 0.0), Filter::ALL.with_group(1));
        let character = Character::new(Self::shape()).with_snap_distance(r(0.3));
        for _ in 0..ticks {
            let (obstacles, hits) = (Obstacles::new(others), &mut [Hit::EMPTY; 8]);
            let (step, hits) =
                character.step_with(&lab.scene, self.state, wish, obstacles, hits).unwrap();
            assert!(!step.is_stuck);
            self.state = step.state;
            lab.scene.set_position(self.id, step.state.position).unwrap();
            lab.dynamics.push(&lab.scene, Pusher::new(r(80.0), r(600.0)), wish, &step, &hits);
            lab.step();
        }
    }
}

#[test]
fn a_walker_pushes_what_its_strength_can_move_and_never_outruns_its_walk() {
    // Friction holds 600 N from 122 kg.
    for (mass, least, most) in
        [(0.5, 6.5, 8.3), (30.0, 6.5, 8.3), (100.0, 3.0, 8.3), (140.0, 0.0, 0.01)]
    {
        let mut lab = Lab::with_floor();
        let id = lab.add(block(0.8, 0.5, 0.8), v(1.2, 0.5, 0.0), RigidBody::of_mass(w(mass)));
        let mut walker = Walker::new(&mut lab, Vec3::ZERO);
        assert_eq!(lab.run(60).awake, 0);
        for _ in 0..240 {
            walker.walk(&mut lab, v(2.0, 0.0, 0.0), 1);
            assert!(lab.velocity(id)[0] < 2.3, "{mass}: {:?}", lab.velocity(id));
        }
        walker.walk(&mut lab, Vec3::ZERO, 120);
        let moved = distance(lab.at(id), [1.2, 0.5, 0.0]);
        println!("{mass} kg went {moved}");
        assert!((least..most).contains(&moved) && lab.state(id).is_asleep, "{mass}: {moved}");
    }
}

#[test]
fn a_walker_opens_a_door() {
    let mut lab = Lab::with_floor();
    let door = lab.add(block(0.03, 1.0, 0.6), v(1.0, 1.05, -0.1), RigidBody::of_mass(r(25.0)));
    lab.join(BodyJoint::hinge(door, v(1.0, 1.0, -0.7), Dir::Y).with_limits(Real::ZERO, r(1.7)));
    let mut walker = Walker::new(&mut lab, Vec3::ZERO);
    walker.walk(&mut lab, v(1.5, 0.0, 0.0), 150);
    assert!(walker.state.position.x > r(3.0), "{:?}", walker.state);
}

#[test]
fn a_walker_rides_a_sliding_sledge_and_a_lift() {
    let sledge = RigidBody::of_mass(r(200.0)).with_material(material(0.0, 0.0));
    for (body, velocity) in [(sledge, v(3.0, 0.0, 0.0)), (RigidBody::kinematic(), v(1.0, 2.0, 0.0))]
    {
        let mut lab = Lab::with_floor();
        let deck = lab.add(block(1.0, 0.1, 1.0), v(0.0, 0.1, 0.0), body);
        let mut walker = Walker::new(&mut lab, v(0.0, 0.2, 0.0));
        walker.walk(&mut lab, Vec3::ZERO, 10);
        lab.dynamics.set_velocity(deck, velocity).unwrap();
        walker.walk(&mut lab, Vec3::ZERO, 120);
        assert!(distance(lab.velocity(deck), floats(velocity)) < 0.03, "{:?}", lab.velocity(deck));
        let seen = walker.state.position - lab.pose(deck).position;
        assert!(seen.distance(v(0.0, 1.0, 0.0)) < r(0.06), "{seen}");
    }
}

#[test]
fn a_walkers_weight_tips_a_seesaw_against_a_lighter_crate_only() {
    for (mass, tips) in [(60.0, true), (100.0, false)] {
        let mut lab = Lab::default();
        let plank = lab.add(block(2.0, 0.05, 0.5), Vec3::ZERO, RigidBody::of_mass(r(30.0)));
        let hinge = BodyJoint::hinge(plank, Vec3::ZERO, Dir::Z).with_limits(r(-0.2), Real::ZERO);
        let hinge = lab.join(hinge);
        lab.add(cube(0.25), v(-1.5, 0.3, 0.0), RigidBody::of_mass(w(mass)));
        Walker::new(&mut lab, v(1.5, 0.05, 0.0)).walk(&mut lab, Vec3::ZERO, 180);
        let angle = float(lab.dynamics.joint_position(&lab.scene, hinge).unwrap());
        assert!((angle - if tips { -0.2 } else { 0.0 }).abs() < 0.01, "{mass}: {angle}");
    }
}
