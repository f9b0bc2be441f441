//! A sleeping body costs nothing and stays put, until something that it rests on changes.

use samehit::dynamics::RigidBody;
use samehit::{
    Collider, Edit, Geometry, HeightfieldBuilder, Id, Phase, Real, SharedShape, Vec3, VoxelsBuilder,
};

use crate::lab::*;

/// Two crates, one on the other, asleep on a table 2 high. Gives the table and the crates.
fn on_a_table(table: SharedShape, at: Vec3) -> (Lab, [Id; 3]) {
    let mut lab = Lab::with_floor();
    let table = lab.ground(table, at);
    let [low, high] = [2.25, 2.75].map(|y| lab.add(cube(0.25), v(0.0, y, 0.0), wood()));
    assert_eq!(lab.run(60).awake, 0);
    assert!(lab.at(high)[1] > 2.74);
    (lab, [table, low, high])
}

#[test]
fn a_sleeping_state_keeps_every_bit_and_has_no_events() {
    let (mut lab, _) = on_a_table(cube(1.0), Vec3::Y);
    let before = lab.dynamics.checksum(&lab.scene);
    lab.run(10);
    assert_eq!((lab.dynamics.checksum(&lab.scene), lab.diary.events.len()), (before, 0));
}

#[test]
fn a_stack_falls_when_its_support_goes_in_any_way() {
    type Change = fn(&mut Lab, [Id; 3]);
    let changes: [Change; 8] = [
        |lab, [table, ..]| _ = lab.scene.remove(table).unwrap(),
        |lab, [table, ..]| lab.scene.set_position(table, v(5.0, 1.0, 0.0)).unwrap(),
        |lab, [table, ..]| lab.scene.set_shape(table, block(1.0, 0.1, 1.0)).unwrap(),
        |lab, [table, ..]| lab.scene.update(table, |it| it.is_enabled = false).unwrap(),
        |lab, [table, ..]| lab.scene.update(table, |it| it.mask = 0).unwrap(),
        |lab, [_, low, _]| _ = lab.scene.remove(low).unwrap(),
        |lab, [_, low, _]| lab.scene.set_position(low, v(9.0, 0.25, 0.0)).unwrap(),
        |lab, [_, low, _]| lab.scene.update(low, |it| it.is_enabled = false).unwrap(),
    ];
    for (case, change) in changes.into_iter().enumerate() {
        let (mut lab, ids) = on_a_table(cube(1.0), Vec3::Y);
        change(&mut lab, ids);
        lab.step();
        assert!(lab.diary.events.iter().any(|it| it.phase == Phase::Ended), "{case}");
        assert_eq!(lab.run(240).awake, 0, "{case}");
        assert!(lab.at(ids[2])[1] < 2.3, "{case}: {:?}", lab.at(ids[2]));
    }
}

#[test]
fn a_stack_falls_into_a_hole_that_is_dug_in_voxels_or_terrain() {
    let cells: Vec<_> = (0..16).map(|k| [k % 4 - 2, 0, k / 4 - 2]).collect();
    let voxels = cooked(VoxelsBuilder::new(r(0.5), &cells).build());
    let middle = [[-1, -1], [-1, 0], [0, -1], [0, 0]];
    let field = cooked(HeightfieldBuilder::from_heights(&[Real::ZERO; 25], 5, [r(0.5); 2]).build());
    let corner = field.shape().bounds().unwrap().min;
    for (shape, at, edits) in [
        (voxels, v(0.0, 1.5, 0.0), middle.map(|[x, z]| Edit::Clear([x, 0, z]))),
        (
            field,
            v(-1.0, 2.0, -1.0) - corner,
            middle.map(|cell| Edit::Hole(cell.map(|it| (it + 2) as u32), true)),
        ),
    ] {
        let (mut lab, [table, low, _]) =
            on_a_table(SharedShape::editable(shape.shape()).unwrap(), at);
        lab.scene.edit(table, &edits).unwrap();
        assert_eq!(lab.run(240).awake, 0);
        assert!(lab.at(low)[1] < 0.26, "{:?}", lab.at(low));
    }
}

#[test]
fn a_blow_wakes_the_whole_island_and_no_other() {
    let (mut lab, [_, low, high]) = on_a_table(cube(1.0), Vec3::Y);
    let apart = lab.add(cube(0.25), v(5.0, 0.25, 0.0), wood());
    assert_eq!(lab.run(60).awake, 0);
    lab.add(
        ball(0.1),
        v(-1.0, 2.8, 0.0),
        RigidBody::of_mass(r(30.0)).with_velocity(v(20.0, 0.0, 0.0)),
    );
    lab.run(4);
    assert_eq!([low, high, apart].map(|id| lab.state(id).is_asleep), [false, false, true]);
    assert!(lab.velocity(high)[0] > 5.0);
}

#[test]
fn a_kinematic_body_sweeps_a_sleeper_along_and_a_sensor_does_not() {
    let mut lab = Lab::with_floor();
    let id = lab.add(cube(0.25), v(0.0, 0.25, 0.0), wood());
    assert_eq!(lab.run(60).awake, 0);
    lab.collider(Collider::new(cube(0.3)).at(v(0.1, 0.3, 0.0)).with_sensor(true));
    assert_eq!(lab.step().awake, 0);
    lab.add(cube(0.5), v(-1.75, 0.5, 0.0), RigidBody::kinematic().with_velocity(Vec3::X));
    lab.run(180);
    assert!(distance(lab.at(id), [2.0, 0.25, 0.0]) < 0.01, "{:?}", lab.at(id));
}

#[test]
fn a_body_that_is_replaced_keeps_its_joints_and_takes_its_new_mass() {
    let mut lab = Lab::default();
    let plank = lab.add(block(2.0, 0.05, 0.5), Vec3::ZERO, wood());
    lab.join(samehit::dynamics::BodyJoint::hinge(plank, Vec3::ZERO, samehit::Dir::Z));
    let [left, right] = [-1.5, 1.5].map(|x| lab.add(cube(0.25), v(x, 0.3, 0.0), wood()));
    assert_eq!(lab.run(90).awake, 0);
    lab.dynamics.replace(&lab.scene, plank, RigidBody::of_mass(r(20.0))).unwrap();
    lab.dynamics.replace(&lab.scene, right, RigidBody::of_mass(r(100.0))).unwrap();
    lab.run(25);
    assert!(lab.at(left)[1] > 0.4 && lab.at(right)[1] < 0.2 && lab.at(plank)[1].abs() < 0.001);
}

#[test]
fn bodies_of_voxels_and_scaled_hulls_tumble_to_rest() {
    let cells: Vec<_> = (0..32).map(|k| [k % 4, k / 4 % 2, k / 8]).collect();
    let slab = cooked(VoxelsBuilder::new(r(0.25), &cells).build());
    let corners: Vec<_> = (0..8).map(|k| Vec3::from_ints(k & 1, k >> 1 & 1, k >> 2)).collect();
    let hull = cooked(samehit::HullBuilder::new(&corners).build());
    let mirrored = slab.scaled(v(-2.0, 1.0, 2.0)).unwrap();
    for shape in [slab, mirrored, hull.scaled(v(1.0, -0.5, 2.0)).unwrap()] {
        let mut lab = Lab::with_floor();
        let pose = samehit::Pose::new(v(0.0, 2.0, 0.0), turn(samehit::Dir::Z, 15.0));
        let id = lab.add(shape, pose, wood());
        assert_eq!(lab.run(240).awake, 0);
        assert_near(float(lab.center(id).y), 0.25, 0.005);
    }
}
