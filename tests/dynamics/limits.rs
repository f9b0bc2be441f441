//! What is out of range is refused and changes nothing. What runs out of room is reported.

use samehit::dynamics::{
    BodyJoint, FixedDynamics, HeapDynamics, Material, RigidBody, Settings, Workspace,
};
use samehit::{Collider, Dir, DynamicsError, Error, Id, Real, SceneError, Vec3, WORLD_RADIUS};

use crate::lab::*;

#[track_caller]
fn assert_refused(
    lab: &mut Lab,
    error: impl Into<Error>,
    change: impl FnOnce(&mut HeapDynamics, &samehit::HeapScene) -> Result<(), Error>,
) {
    let before = lab.dynamics.clone();
    assert_eq!(change(&mut lab.dynamics, &lab.scene), Err(error.into()));
    assert_eq!(lab.dynamics, before);
}

#[test]
fn bodies_out_of_range_are_refused() {
    use DynamicsError::*;
    let mut lab = Lab::with_floor();
    for (shape, body, error) in [
        (cube(0.5), RigidBody::of_mass(w(0.0009)), Mass(w(0.0009))),
        (cube(0.5), RigidBody::of_mass(w(-1.0)), Mass(w(-1.0))),
        (cube(0.5), RigidBody::of_mass(w(0.0)), Mass(w(0.0))),
        (cube(0.5), RigidBody::of_density(w(1_000_001.0)), Mass(w(1_000_001.0))),
        (cube(1.0 / 128.0), wood(), Size(r(1.0 / 64.0))),
        (block(50.5, 1.0, 1.0), wood(), Size(r(101.0))),
        (sheet(2, 1.0, |_| 0), wood(), NotSolid),
        (cube(0.5), wood().with_velocity(v(300.0, 265.0, 0.0)), TooFast),
        (cube(0.01), wood().with_angular_velocity(v(0.0, 1001.0, 0.0)), SpinTooFast),
        (ball(2.0), wood().with_angular_velocity(v(0.0, 201.0, 0.0)), SpinTooFast),
        (cube(0.5), wood().with_damping(r(-1.0), Real::ZERO), Damping(r(-1.0))),
        (cube(0.5), wood().with_gravity_scale(r(17.0)), Gravity),
        (cube(0.5), wood().with_center_of_mass(Vec3::X), CenterOutside),
    ] {
        let id = lab.collider(Collider::new(shape));
        assert_refused(&mut lab, error, |it, scene| it.insert(scene, id, body));
    }
    let (floor, id, none) = (Id(0), lab.add(cube(0.5), Vec3::Y, wood()), Id(99));
    let small = lab.ground(cube(0.5), Vec3::Y);
    assert_refused(&mut lab, StaticCollider(small), |it, scene| it.insert(scene, small, wood()));
    assert_refused(&mut lab, DuplicateBody(id), |it, scene| it.insert(scene, id, wood()));
    assert_refused(&mut lab, SceneError::UnknownId(none), |it, scene| {
        it.insert(scene, none, wood())
    });
    assert_refused(&mut lab, UnknownBody(floor), |it, _| it.remove(floor));
    assert_refused(&mut lab, UnknownBody(floor), |it, scene| it.replace(scene, floor, wood()));
    let heavy = RigidBody::of_mass(w(2e6));
    assert_refused(&mut lab, Mass(w(2e6)), |it, scene| it.replace(scene, id, heavy));
    assert_eq!(Material::new(r(-0.1), Real::ZERO), Err(Friction(r(-0.1)).into()));
    assert_eq!(Material::new(Real::ONE, r(1.1)), Err(Restitution(r(1.1)).into()));
}

#[test]
fn pushes_joints_and_settings_out_of_range_are_refused() {
    use DynamicsError::*;
    let mut lab = Lab::default();
    let id = lab.add(cube(0.5), Vec3::ZERO, RigidBody::of_mass(w(0.01)));
    let deck = lab.add(cube(0.5), Vec3::X, RigidBody::kinematic());
    let (lab, most) = (&mut lab, Vec3::splat(Real::MAX));
    assert_refused(lab, TooFast, |it, _| it.set_velocity(id, v(0.0, 401.0, 0.0)));
    assert_refused(lab, TooFast, |it, scene| it.apply_impulse(scene, id, v(4.1, 0.0, 0.0), None));
    assert_refused(lab, TooFast, |it, scene| it.apply_impulse(scene, id, most, Some(-most)));
    assert_refused(lab, TooFast, |it, scene| it.move_to(scene, deck, v(9.0, 0.0, 0.0)));
    assert_refused(lab, TooStrong, |it, scene| it.apply_force(scene, id, v(301.0, 0.0, 0.0), None));
    assert_refused(lab, TooStrong, |it, scene| it.apply_torque(scene, id, most));
    assert_refused(lab, NotDynamic(deck), |it, scene| it.apply_force(scene, deck, Vec3::X, None));
    let hinge = BodyJoint::hinge(id, Vec3::ZERO, Dir::Y);
    for (joint, error) in [
        (hinge.to(id), SelfJoint),
        (hinge.to(Id(9)), UnknownBody(Id(9))),
        (hinge.with_limits(Real::ONE, Real::ZERO), JointLimits),
        (hinge.with_limits(Real::ZERO, r(3.2)), JointLimits),
        (hinge.with_motor(Real::ONE, r(-1.0)), JointMotor),
        (BodyJoint::fixed(id).with_motor(Real::ONE, Real::ONE), JointMotor),
        (BodyJoint::ball(id, v(1001.0, 0.0, 0.0)), FarAnchor),
        (BodyJoint::ball(id, most), FarAnchor),
    ] {
        assert_refused(lab, error, |it, scene| it.insert_joint(scene, Id(1), joint));
    }
    let taken = lab.join(hinge);
    assert_refused(lab, DuplicateJoint(taken), |it, scene| it.insert_joint(scene, taken, hinge));
    assert_refused(lab, UnknownJoint(Id(9)), |it, _| it.remove_joint(Id(9)));
    for (settings, error) in [
        (Settings::DEFAULT.with_hz(0), Rate),
        (Settings::DEFAULT.with_hz(1001), Rate),
        (Settings::DEFAULT.with_substeps(17), Rate),
        (Settings::DEFAULT.with_gravity(most), Gravity),
    ] {
        assert_refused(lab, error, |it, _| it.set_settings(settings));
    }
}

#[test]
fn a_body_with_no_room_for_its_contacts_is_held_until_there_is_some() {
    let (mut lab, mut dynamics) = (Lab::with_floor(), FixedDynamics::<3, 2, 0>::new());
    let ids =
        [0.0, 3.0, 6.0, 9.0].map(|x| lab.collider(Collider::new(cube(0.5)).at(v(x, 1.5, 0.0))));
    let (Lab { scene, diary, .. }, workspace) = (&mut lab, &mut Workspace::new());
    let inserted = ids.map(|id| dynamics.insert(scene, id, wood()));
    assert_eq!(inserted, [Ok(()), Ok(()), Ok(()), Err(DynamicsError::Full.into())]);
    let reports: Vec<_> = (0..120).map(|_| dynamics.step_with(scene, workspace, diary)).collect();
    assert_eq!((reports[119].held, reports[119].contacts), (1, 2));
    assert!(diary.held.iter().all(|&id| id == ids[2]) && diary.held.len() > 60);
    assert!(ids.iter().all(|&id| scene.get(id).unwrap().pose.position.y > r(0.499)));

    scene.remove(ids[0]).unwrap();
    let last = (0..60).map(|_| dynamics.step(scene, workspace)).last().unwrap();
    assert_eq!((last.held, last.awake), (0, 0));
    assert_near(lab.at(ids[2])[1], 0.5, 0.002);
}

#[test]
fn a_pile_with_too_little_room_never_sinks() {
    let (mut lab, mut dice) = (Lab::default(), crate::dice::Dice::new(4));
    lab.ground(sheet(40, 0.5, |_| 0), Vec3::ZERO);
    let (mut dynamics, mut workspace) = (FixedDynamics::<20, 12, 0, 6>::new(), Workspace::new());
    for k in 0..20 {
        let place = v(0.3 * f64::from(k % 3), 1.0 + f64::from(k), 0.0);
        let id = lab.collider(Collider::new(prop(k, 0.3, &mut dice)).at(place));
        dynamics.insert(&lab.scene, id, wood()).unwrap();
    }
    let held: u32 = (0..240).map(|_| dynamics.step(&mut lab.scene, &mut workspace).held).sum();
    assert!(held > 0);
    for id in (1..=20).map(Id) {
        let floor = lab.scene.placed(id).unwrap().bounds().unwrap().center().y;
        assert!(floor > r(0.05), "{id:?}: {:?}", lab.at(id));
    }
}

#[test]
fn a_body_stops_at_the_edge_of_the_world() {
    let mut lab = Lab::default();
    let start = Vec3::Y * (r(50.0) - WORLD_RADIUS);
    let id = lab.add(cube(0.5), start, wood().with_velocity(v(0.0, -400.0, 0.0)));
    assert_eq!(lab.run(600).at_edge, 1);
    assert!(lab.diary.at_edge.iter().all(|&it| it == id));
    assert!(
        (0.5..0.51).contains(&float(lab.pose(id).position.y + WORLD_RADIUS)),
        "{:?}",
        lab.at(id)
    );
    lab.dynamics.set_velocity(id, v(0.0, 10.0, 0.0)).unwrap();
    assert_eq!(lab.run(10).at_edge, 0);
}
