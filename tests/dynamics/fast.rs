//! Fast and crushed bodies stay on their side of thin things.

use samehit::dynamics::RigidBody;
use samehit::{Dir, Pose, Real, Vec3};

use crate::dice::Dice;
use crate::lab::*;

#[test]
fn nothing_leaves_a_box_of_bare_triangles_at_400_metres_a_second() {
    for case in 0..samehit_oracle::cases(70) {
        let (mut lab, mut dice, wall) = (Lab::default(), Dice::new(case), sheet(3, 4.0, |_| 0));
        for up in [Dir::X, Dir::Y, Dir::Z, Dir::NEG_X, Dir::NEG_Y, Dir::NEG_Z] {
            lab.ground(
                wall.clone(),
                Pose::new(up * r(-5.0), samehit::Rotation::between(Dir::Y, up)),
            );
        }
        let velocity =
            dice.point(Real::ONE).normalize().unwrap() * r(dice.pick(&[399.9, 399.9, 100.0, 20.0]));
        let body = RigidBody::of_mass(r(1.0)).with_material(material(0.3, dice.pick(&[0.0, 0.9])));
        let shape = prop(case as u32, dice.pick(&[0.02, 0.1, 0.5]), &mut dice);
        let id = lab.add(
            shape,
            Pose::new(dice.point(r(3.0)), any_rotation(&mut dice)),
            body.with_velocity(velocity),
        );
        let energy = lab.energy();
        for tick in 0..60 {
            lab.step();
            assert!(
                floats(lab.center(id)).iter().all(|it| it.abs() < 5.1),
                "{case} at {tick}: {:?}",
                lab.at(id)
            );
        }
        assert!(lab.energy() < energy, "{case}: {} of {energy}", lab.energy());
    }
}

#[test]
fn a_spear_that_is_set_spinning_by_a_thin_wall_falls_to_the_floor_before_it() {
    for case in 0..samehit_oracle::cases(24) {
        let (mut lab, mut dice) = (Lab::default(), Dice::new(case));
        for up in [Dir::X, Dir::Y, Dir::Z, Dir::NEG_X, Dir::NEG_Y, Dir::NEG_Z] {
            let pose = Pose::new(up * r(-5.005), samehit::Rotation::between(Dir::Y, up));
            lab.ground(block(6.0, 0.005, 6.0), pose);
        }
        let shape = match dice.pick(&[0, 1]) {
            0 => block(dice.pick(&[0.1, 0.5]), 0.01, 0.01),
            _ => samehit::Cone::new(r(0.36), r(0.08)).unwrap().into(),
        };
        let body = wood().with_damping(r(0.0), r(0.5));
        let body = body.with_velocity(v(dice.pick(&[100.0, 399.0]), 0.0, 0.0));
        let spear = lab.add(shape, Pose::new(Vec3::ZERO, any_rotation(&mut dice)), body);
        lab.run(900);
        let (bounds, speed) =
            (lab.scene.placed(spear).unwrap().bounds().unwrap(), lab.velocity(spear));
        assert!((floats(bounds.min)[1] + 5.0).abs() < 0.02, "{case}: {bounds:?}");
        assert!(dot(speed, speed) < 1.0, "{case}: {speed:?}");
        assert!(floats(bounds.center()).iter().all(|it| it.abs() < 5.0), "{case}: {bounds:?}");
    }
}

#[test]
fn a_bullet_strikes_a_thin_body_and_one_that_comes_at_it() {
    for (start, speed) in [(-3.0, 0.0), (-10.0, 0.0), (-20.3, -400.0)] {
        let mut lab = Lab::weightless();
        let bullet = lab.add(
            ball(0.01),
            v(start, 0.0, 0.0),
            RigidBody::of_mass(w(0.01)).with_velocity(v(400.0, 0.0, 0.0)),
        );
        let plate = lab.add(
            block(0.005, 0.5, 0.5),
            Vec3::ZERO,
            RigidBody::of_mass(r(1.99)).with_velocity(v(speed, 0.0, 0.0)),
        );
        lab.run(10);
        assert!(lab.at(bullet)[0] < lab.at(plate)[0]);
        assert_near(lab.velocity(plate)[0], (4.0 + 1.99 * speed) / 2.0, 0.005);
    }
}

#[test]
fn a_bullet_that_just_misses_flies_on() {
    for start in 0..40 {
        let mut lab = Lab::weightless();
        lab.ground(cube(0.5), v(0.0, 0.515, 0.0));
        let crate_below = lab.add(cube(0.5), v(0.0, -0.515, 0.0), wood());
        let velocity = v(300.0, 0.0, 0.0);
        let bullet = lab.add(
            ball(0.01),
            v(-5.51 - 0.003 * f64::from(start * start), 0.0, 0.0),
            wood().with_velocity(velocity),
        );
        lab.run(5);
        assert_eq!(
            (lab.state(bullet).velocity, lab.state(crate_below).velocity),
            (velocity, Vec3::ZERO)
        );
    }
}

#[test]
fn a_puck_that_slides_fast_stops_at_a_thin_wall() {
    let mut lab = Lab::default();
    lab.ground(sheet(60, 1.0, |_| 0), Vec3::ZERO);
    lab.ground(sheet(1, 8.0, |_| 0), Pose::new(v(20.0, 0.0, 0.0), turn(Dir::Z, 90.0)));
    let body = wood().with_material(material(0.0, 0.0)).with_velocity(v(150.0, 0.0, 0.0));
    let puck = lab.add(block(0.3, 0.05, 0.3), v(-20.3, 0.05, 0.2), body);
    lab.run(90);
    assert!(
        (19.0..19.71).contains(&lab.at(puck)[0]) && lab.at(puck)[1] > 0.04,
        "{:?}",
        lab.at(puck)
    );
}

#[test]
fn a_pebble_under_a_thousand_tonnes_stays_above_a_bare_floor() {
    for kind in 0..7 {
        let mut lab = Lab::default();
        lab.ground(sheet(4, 5.0, |_| 0), Vec3::ZERO);
        let pebble = lab.add(
            prop(kind, 0.05, &mut Dice::new(2)),
            v(1.0, 0.1, 0.7),
            RigidBody::of_mass(w(0.001)),
        );
        lab.add(cube(2.0), v(0.0, 6.0, 0.0), RigidBody::of_mass(w(1e6)));
        for _ in 0..120 {
            lab.step();
            let [x, y, z] = floats(lab.center(pebble));
            assert!(y > -0.03 || x.abs().max(z.abs()) > 10.0, "{kind}: {:?}", lab.at(pebble));
        }
    }
}
