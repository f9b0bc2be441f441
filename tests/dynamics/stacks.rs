//! Things that must stand, and fall asleep.

use samehit::dynamics::RigidBody;
use samehit::{Dir, Id, Pose, SharedShape, Vec3};

use crate::dice::Dice;
use crate::lab::*;

/// Runs for a minute. Returns the tick from which all slept, and the farthest that a body went.
fn stand(lab: &mut Lab) -> (Option<u32>, f64) {
    let starts: Vec<(Id, [f64; 3])> =
        lab.dynamics.bodies().map(|(id, _)| (id, lab.at(id))).collect();
    let mut asleep = None;
    for tick in 0..3600 {
        asleep = if lab.step().awake == 0 { asleep.or(Some(tick)) } else { None };
    }
    let moved = starts.iter().map(|&(id, start)| distance(lab.at(id), start)).fold(0.0, f64::max);
    println!("asleep from {asleep:?}, moved {moved:.4}");
    (asleep, moved)
}

/// Each is set a little off the one below, and turned, by up to `mess` of its height.
fn tower(shape: &SharedShape, height: f64, count: u32, mess: f64, body: RigidBody) -> Lab {
    let (mut lab, mut dice) = (Lab::with_floor(), Dice::new(count.into()));
    for level in 0..count {
        let place = v(0.0, height * (f64::from(level) + 0.5), 0.0)
            + dice.point(r(mess * height)).reject_from(Dir::Y);
        lab.add(
            shape.clone(),
            Pose::new(place, turn(Dir::Y, mess * f64::from(dice.below(900)))),
            body,
        );
    }
    lab
}

#[test]
fn towers_of_ten_boxes_and_eight_barrels_stand_and_sleep() {
    let towers = [
        (cube(0.5), 1.0, 10),
        (cube(0.25), 0.5, 10),
        (cube(0.1), 0.2, 10),
        (barrel(0.45, 0.3), 0.9, 8),
        (barrel(0.5, 0.5), 1.0, 8),
    ];
    let mut is_sound = true;
    for (shape, height, count) in towers {
        for mess in [0.0, 0.02] {
            let (asleep, moved) = stand(&mut tower(&shape, height, count, mess, wood()));
            is_sound &= asleep.is_some_and(|tick| tick < 600) && moved < 0.03;
        }
    }
    assert!(is_sound);
}

#[test]
fn towers_stand_for_a_minute_without_sleep() {
    let mut is_sound = true;
    for (shape, height, count) in
        [(cube(0.5), 1.0, 10), (cube(0.25), 0.5, 10), (barrel(0.45, 0.3), 0.9, 8)]
    {
        is_sound &=
            stand(&mut tower(&shape, height, count, 0.02, wood().with_sleep(false))).1 < 0.03;
    }
    assert!(is_sound);
}

#[test]
fn a_tower_that_is_dropped_into_place_stands() {
    let mut lab = Lab::with_floor();
    for level in 0..10 {
        lab.add(cube(0.5), v(0.0, 0.55 + 1.05 * f64::from(level), 0.0), wood());
    }
    assert!(stand(&mut lab).0.is_some());
    assert!(distance(lab.at(Id(10)), [0.0, 9.5, 0.0]) < 0.05, "{:?}", lab.at(Id(10)));
}

#[test]
fn a_pyramid_twenty_wide_stands_and_sleeps() {
    let mut lab = Lab::with_floor();
    for (row, column) in (0..20).flat_map(|row| (0..20 - row).map(move |column| (row, column))) {
        lab.add(
            cube(0.5),
            v(f64::from(column) + f64::from(row) / 2.0, f64::from(row) + 0.5, 0.0),
            wood(),
        );
    }
    let (asleep, moved) = stand(&mut lab);
    assert!(asleep.is_some_and(|tick| tick < 600) && moved < 0.04);
}

#[test]
fn a_box_carries_twenty_times_its_mass() {
    for light in [0.001, 10.0, 50_000.0] {
        let mut lab = Lab::with_floor();
        lab.add(cube(0.5), v(0.0, 0.5, 0.0), RigidBody::of_mass(w(light)));
        lab.add(cube(0.5), v(0.1, 1.5, 0.05), RigidBody::of_mass(w(20.0 * light)));
        let (asleep, moved) = stand(&mut lab);
        assert!(asleep.is_some() && moved < 0.01);
    }
}

#[test]
fn the_least_and_the_greatest_bodies_come_to_rest() {
    for (half, mass) in [(0.01, 0.001), (50.0, 1e6), (0.01, 1e6), (50.0, 0.001)] {
        let mut lab = Lab::with_floor();
        let pose =
            Pose::new(v(0.0, 1.5 * half + 0.5, 0.0), turn(Dir::X, 20.0) * turn(Dir::Z, 10.0));
        let id = lab.add(cube(half), pose, RigidBody::of_mass(w(mass)));
        assert!(stand(&mut lab).0.is_some());
        assert!((lab.at(id)[1] - half).abs() < 0.001, "{half}: {:?}", lab.at(id));
    }
}

#[test]
fn what_overhangs_falls() {
    let mut lab = Lab::with_floor();
    lab.ground(cube(1.0), Vec3::Y);
    let [safe, lost] =
        [(0.97, -0.6), (1.03, 0.6)].map(|(x, z)| lab.add(cube(0.3), v(x, 2.3, z), wood()));
    let weighted =
        lab.add(cube(0.3), v(-1.1, 2.3, 0.0), wood().with_center_of_mass(v(0.2, 0.0, 0.0)));
    lab.run(300);
    assert!(lab.at(safe)[1] > 2.29 && lab.at(weighted)[1] > 2.29 && lab.at(lost)[1] < 0.31);
}
