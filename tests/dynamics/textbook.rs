//! Single bodies and pairs, against their closed forms.

use samehit::dynamics::{Locks, RigidBody, Settings, WideVec3};
use samehit::{
    Dir, Geometry, HeightfieldBuilder, Id, Phase, Plane, Pose, Real, SharedShape, Vec3, Wide,
};

use crate::dice::Dice;
use crate::lab::*;

/// A body that rests on a slope, which falls toward -X.
fn on_slope(degrees: f64, shape: SharedShape, height: f64, heading: f64) -> (Lab, Id) {
    let (mut lab, tilt) = (Lab::default(), turn(Dir::Z, degrees));
    lab.ground(Plane::new(Dir::Y), tilt);
    let id = lab.add(
        shape,
        Pose::new(tilt * v(0.0, height, 0.0), tilt * turn(Dir::Y, heading)),
        RigidBody::of_mass(r(50.0)).with_sleep(false),
    );
    (lab, id)
}

fn acceleration(lab: &mut Lab, id: Id) -> f64 {
    lab.run(30);
    let before = lab.velocity(id);
    lab.run(120);
    distance(lab.velocity(id), before) / 2.0
}

#[test]
fn a_box_stays_on_24_degrees_for_a_minute_even_awake() {
    for (half, heading) in [(0.5, 0.0), (0.05, 30.0), (5.0, 45.0)] {
        let (mut lab, id) = on_slope(24.0, cube(half), half, heading);
        let start = lab.at(id);
        lab.run(3600);
        println!("moved {}", distance(lab.at(id), start));
        assert!(distance(lab.at(id), start) < 0.002);
    }
}

#[test]
fn a_box_slides_straight_down_35_degrees() {
    let angle = 35f64.to_radians();
    for (half, heading) in [(0.5, 0.0), (0.05, 30.0), (5.0, 45.0)] {
        let (mut lab, id) = on_slope(35.0, cube(half), half, heading);
        assert_near(acceleration(&mut lab, id), G * (angle.sin() - 0.5 * angle.cos()), 0.03);
        assert!(lab.at(id)[2].abs() < 0.01, "{:?}", lab.at(id));
    }
}

#[test]
fn a_ball_rolls_at_five_sevenths_and_a_barrel_at_two_thirds() {
    let pull = G * 20f64.to_radians().sin();
    for radius in [0.01, 0.5, 20.0] {
        let (mut lab, id) = on_slope(20.0, ball(radius), radius, 0.0);
        assert_near(acceleration(&mut lab, id), pull * 5.0 / 7.0, 0.01);
    }
    let (mut lab, id) = on_slope(20.0, barrel(0.4, 0.3), 0.3, 0.0);
    lab.scene.set_rotation(id, turn(Dir::X, 90.0)).unwrap();
    assert_near(acceleration(&mut lab, id), pull * 2.0 / 3.0, 0.01);
}

#[test]
fn a_ball_bounces_to_e_squared_of_its_height() {
    for e in [0.3, 0.5, 0.8, 1.0] {
        for height in [0.5, 1.0, 1.37, 2.0, 5.0, 30.0] {
            for shape in [ball(0.25), cube(0.25)] {
                let mut lab = Lab::with_floor();
                let id = lab.add(
                    shape,
                    v(0.0, height + 0.25, 0.0),
                    wood().with_material(material(0.5, e)),
                );
                while lab.velocity(id)[1] <= 0.0 {
                    assert_eq!(lab.step().awake, 1);
                }
                let mut top = 0f64;
                while lab.velocity(id)[1] > 0.0 {
                    lab.step();
                    top = top.max(lab.at(id)[1] - 0.25);
                }
                assert_near(top, e * e * height, 0.05);
            }
        }
    }
}

#[test]
fn collisions_keep_momentum_and_gain_no_energy() {
    let mut worst = 0f64;
    for case in 0..samehit_oracle::cases(150) {
        let (mut dice, mut lab) = (Dice::new(case), Lab::weightless());
        let light = 10f64.powi(dice.below(7) as i32 - 3);
        let speed = dice.pick(&[1.0, 5.0, 40.0]);
        let ids = [(-1.5, speed), (0.0, 0.0)].map(|(x, speed)| {
            let mass = w(light * dice.pick(&[1.0, 3.0, 20.0, 1000.0]));
            let body =
                RigidBody::of_mass(mass).with_material(material(0.5, dice.pick(&[0.0, 0.5])));
            let pose = Pose::new(v(x, 0.0, 0.0) + dice.point(r(0.04)), any_rotation(&mut dice));
            lab.add(
                prop(dice.below(7), 0.4, &mut dice),
                pose,
                body.with_velocity(v(speed, 0.0, 0.0)),
            )
        });
        let momentum = |lab: &Lab| {
            [0, 1, 2].map(|k| ids.iter().map(|&id| lab.mass(id) * lab.velocity(id)[k]).sum())
        };
        let (before, energy) = (momentum(&lab), lab.energy());
        lab.run(120);
        assert_ne!(lab.state(ids[1]).velocity, Vec3::ZERO, "{case} missed");
        // A velocity reads to a step, which for the heavier is this much momentum.
        let reading = (lab.mass(ids[0]) + lab.mass(ids[1])) / 65536.0;
        let error = (distance(momentum(&lab), before) - reading) / before[0];
        worst = worst.max(error);
        assert!(
            error < 0.001 && lab.energy() <= energy * 1.001,
            "{case}: {error}, {} of {energy}",
            lab.energy()
        );
    }
    println!("worst {worst}");
}

#[test]
fn equal_elastic_balls_trade_speeds_and_a_gram_bounces_off_a_thousand_tonnes() {
    for (masses, after) in
        [([2.0, 2.0], [0.0, 3.0]), ([0.001, 1e6], [-3.0, 0.0]), ([1e6, 0.001], [3.0, 6.0])]
    {
        let mut lab = Lab::weightless();
        let body = |mass| RigidBody::of_mass(w(mass)).with_material(material(0.0, 1.0));
        let first =
            lab.add(ball(0.5), v(-2.0, 0.0, 0.0), body(masses[0]).with_velocity(v(3.0, 0.0, 0.0)));
        let second = lab.add(ball(0.5), Vec3::ZERO, body(masses[1]));
        lab.run(60);
        let speeds = [first, second].map(|id| lab.velocity(id)[0]);
        assert!((0..2).all(|k| (speeds[k] - after[k]).abs() < 0.002), "{speeds:?}");
    }
}

#[test]
fn a_free_body_keeps_its_angular_momentum_and_energy() {
    let mut dice = Dice::new(1);
    let shapes = [
        block(0.1, 0.3, 0.6),
        block(0.01, 1.0, 0.01),
        block(0.01, 0.005, 0.002),
        block(50.0, 3.0, 10.0),
        prop(6, 0.5, &mut dice),
    ];
    for (shape, pace) in shapes.iter().zip([1.0, 1.0, 1.0, 0.1, 1.0]) {
        for spin in [v(0.1, 5.0, 0.1), v(3.0, 2.0, 1.0), v(20.0, 30.0, -25.0), v(0.05, 0.04, 0.03)]
        {
            let mut lab = Lab::weightless();
            let body = RigidBody::of_mass(r(3.0)).with_angular_velocity(spin * r(pace));
            let id = lab.add(shape.clone(), Pose::new(Vec3::ZERO, any_rotation(&mut dice)), body);
            let (before, energy, center) = (lab.spin_momentum(id), lab.energy(), lab.center(id));
            lab.run(600);
            let error = distance(lab.spin_momentum(id), before) / dot(before, before).sqrt();
            println!("momentum {error}");
            assert!(error < 0.01, "{shape:?} {spin}");
            assert_near(lab.energy(), energy, 0.01);
            assert!(lab.center(id).distance(center) < r(0.0001));
        }
    }
}

#[test]
fn a_book_spun_about_its_middle_axis_flips() {
    let mut lab = Lab::weightless();
    let id =
        lab.add(block(0.1, 0.3, 0.6), Vec3::ZERO, wood().with_angular_velocity(v(0.05, 5.0, 0.05)));
    assert!(
        (0..600).any(|_| lab.step().awake == 1 && (lab.pose(id).rotation * Vec3::Y).y < r(-0.95))
    );
}

#[test]
fn a_drift_of_less_than_half_a_step_a_tick_goes_on() {
    let mut lab = Lab::weightless();
    let id = lab.add(cube(0.5), v(9000.0, 0.0, 0.0), wood().with_velocity(v(0.0004, 0.0, 0.0)));
    lab.run(3600);
    assert_near(lab.at(id)[0] - 9000.0, 0.024, 0.01);
}

#[test]
fn gravity_damping_and_other_tick_rates() {
    for hz in [15, 30, 60, 144, 1000] {
        let mut lab = Lab::with_floor();
        lab.dynamics.set_settings(Settings::DEFAULT.with_hz(hz)).unwrap();
        let falling = lab.add(ball(0.5), v(0.0, 100.0, 0.0), wood().with_gravity_scale(r(0.5)));
        let body = wood().with_gravity_scale(Real::ZERO).with_damping(r(0.5), r(1.0));
        let damped = lab.add(
            cube(0.5),
            v(9.0, 9.0, 0.0),
            body.with_velocity(Vec3::X).with_angular_velocity(Vec3::Y),
        );
        let resting = lab.add(cube(0.5), v(-9.0, 1.0, 0.0), wood());
        lab.run(2 * hz);
        assert_near(100.0 - lab.at(falling)[1], G, 0.005);
        assert_near(lab.velocity(damped)[0], (-1f64).exp(), 0.005);
        assert_near(float(lab.state(damped).angular_velocity.y), (-2f64).exp(), 0.005);
        assert!(lab.state(resting).is_asleep && (lab.at(resting)[1] - 0.5).abs() < 0.001, "{hz}");
    }
}

#[test]
fn forces_and_impulses_follow_newton_and_euler() {
    for mass in [0.001, 12.0, 1e6] {
        let mut lab = Lab::default();
        let id = lab.add(block(0.5, 1.0, 1.5), Vec3::ZERO, RigidBody::of_mass(w(mass)));
        let (inertia, along_y) =
            (mass * (0.25 + 2.25) / 3.0, |size: f64| WideVec3([Wide::ZERO, w(size), Wide::ZERO]));
        for _ in 0..60 {
            lab.dynamics.apply_force(&lab.scene, id, along_y(mass * G), None).unwrap();
            lab.dynamics.apply_torque(&lab.scene, id, along_y(inertia)).unwrap();
            lab.step();
        }
        assert!(lab.at(id)[1].abs() < 0.0001);
        assert_near(float(lab.state(id).angular_velocity.y), 1.0, 0.001);
        lab.dynamics.apply_angular_impulse(&lab.scene, id, along_y(-inertia)).unwrap();
        lab.dynamics
            .apply_impulse(&lab.scene, id, along_y(2.0 * mass), Some(v(3.0, 0.0, 0.0)))
            .unwrap();
        assert_near(lab.velocity(id)[1], 2.0, 0.001);
        assert!(distance(lab.spin_momentum(id), [0.0, 0.0, 6.0 * mass]) < 0.001 * mass);
        lab.run(60);
        assert_near(lab.velocity(id)[1], 2.0 - G, 0.001);
    }
}

#[test]
fn locked_axes_give_a_plane_to_the_bit() {
    let (mut lab, mut dice) = (Lab::with_floor(), Dice::new(3));
    let ids: Vec<_> = (0..12)
        .map(|k| {
            let pose = Pose::new(
                v(0.1 * f64::from(k % 3), 1.0 + 1.2 * f64::from(k), 0.25),
                turn(Dir::Z, 17.0 * f64::from(k)),
            );
            let body = wood()
                .with_locks(Locks::PLANE_XY)
                .with_velocity(Vec3::Z)
                .with_damping(Real::ZERO, r(2.0));
            lab.add(prop(k, 0.4, &mut dice), pose, body)
        })
        .collect();
    assert_eq!(lab.run(1500).awake, 0);
    for id in ids {
        let Pose { position, rotation } = lab.pose(id);
        assert_eq!((position.z, &rotation.to_bits()[..2]), (r(0.25), &[0, 0][..]));
        assert!(position.y > Real::ZERO && position.y < r(4.0));
    }
}

#[test]
fn a_meshs_materials_grip_and_bounce() {
    let mut lab = Lab::default();
    let floor = lab.ground(sheet(20, 2.0, |x| u16::from(x >= 0.0)), Vec3::ZERO);
    lab.diary.materials = vec![((floor, 0), material(0.02, 0.0)), ((floor, 1), material(2.0, 0.8))];
    let sliding = wood().with_velocity(v(0.0, 0.0, 4.0));
    let [icy, rough] = [-9.0, 9.0].map(|x| lab.add(block(0.5, 0.1, 0.5), v(x, 0.1, -9.0), sliding));
    let [dead, lively] = [-5.0, 5.0].map(|x| lab.add(ball(0.2), v(x, 1.2, 0.0), wood()));
    lab.run(45);
    assert!(lab.at(dead)[1] < 0.21 && lab.at(lively)[1] > 0.7);
    lab.run(300);
    assert_near(lab.at(icy)[2] + 9.0, 16.0 / (2.0 * 0.1 * G), 0.03);
    assert_near(lab.at(rough)[2] + 9.0, 16.0 / (2.0 * 1.0 * G), 0.03);
}

#[test]
fn events_give_the_impulse_of_a_landing_and_the_weight() {
    let mut lab = Lab::with_floor();
    let id = lab.add(cube(0.5), v(2.0, 1.5, 0.0), RigidBody::of_mass(r(10.0)).with_sleep(false));
    let events: Vec<_> = (0..120).flat_map(|_| (lab.step(), lab.diary.events.clone()).1).collect();
    assert_eq!(
        (events[0].body, events[0].other, events[0].phase, events[0].normal),
        (id, Id(0), Phase::Began, Dir::Y)
    );
    assert!(events[1..].iter().all(|event| event.phase == Phase::Stayed));
    assert!(
        distance(floats(events[0].point), [2.0, 0.0, 0.0]) < 0.71
            && events[0].point.y == Real::ZERO
    );
    assert_near(events.iter().map(|event| float(event.impulse)).sum(), 10.0 * G * 2.0, 0.001);
    assert_near(float(events.last().unwrap().impulse), 10.0 * G / 60.0, 0.001);

    lab.dynamics.set_velocity(id, v(0.0, 5.0, 0.0)).unwrap();
    let phases: Vec<_> =
        (0..20).flat_map(|_| (lab.step(), lab.diary.events.clone()).1).map(|it| it.phase).collect();
    assert_eq!(
        phases.iter().filter(|&&phase| phase != Phase::Stayed).collect::<Vec<_>>(),
        [&Phase::Ended]
    );
}

#[test]
fn a_kinematic_platform_carries_and_turns_a_crate() {
    let mut lab = Lab::default();
    let deck = lab.add(sheet(2, 2.0, |_| 0), Vec3::ZERO, RigidBody::kinematic());
    let load = lab.add(cube(0.25), v(1.0, 0.25, 0.0), wood());
    assert_eq!(lab.run(60).awake, 0);
    for tick in 1..=240 {
        let eased = (1.0 - (f64::from(tick) / 240.0 * std::f64::consts::PI).cos()) / 2.0;
        let pose = Pose::new(v(3.0 * eased, 2.0 * eased, 0.0), turn(Dir::Y, 90.0 * eased));
        lab.dynamics.move_to(&lab.scene, deck, pose).unwrap();
        lab.step();
        assert!(lab.pose(deck).position.distance(pose.position) <= Real::STEP);
    }
    assert!(distance(lab.at(load), [3.0, 2.25, -1.0]) < 0.02, "{:?}", lab.at(load));
    lab.dynamics.move_to(&lab.scene, deck, lab.pose(deck)).unwrap();
    assert_eq!(lab.run(60).awake, 0);
}

#[test]
fn balls_and_boxes_cross_tiles_chunks_and_a_mesh_with_no_hop() {
    let chunk = cooked(HeightfieldBuilder::from_heights(&[Real::ZERO; 25], 5, [r(0.5); 2]).build());
    let corner = chunk.shape().bounds().unwrap().min;
    for floor in 0..3 {
        for (speed, is_ball) in
            [(0.7, true), (3.0, true), (12.0, true), (0.7, false), (3.0, false), (12.0, false)]
        {
            let mut lab = Lab::default();
            for (x, z) in
                (-6..6).flat_map(|x| (-2..2).map(move |z| (f64::from(x) * 2.0, f64::from(z) * 2.0)))
            {
                match floor {
                    0 => lab.ground(cube(1.0), v(x + 1.0, -1.0, z + 1.0)),
                    1 => lab.ground(chunk.clone(), v(x, 0.0, z) - corner),
                    _ => break,
                };
            }
            if floor == 2 {
                lab.ground(sheet(40, 0.6, |_| 0), Vec3::ZERO);
            }
            let velocity = v(speed, 0.0, speed / 8.0);
            let body = wood().with_velocity(velocity);
            let id = match is_ball {
                true => lab.add(
                    ball(0.25),
                    v(-8.5, 0.25, -0.3),
                    body.with_angular_velocity(Vec3::Y.cross(velocity) * 4),
                ),
                false => {
                    lab.add(cube(0.25), v(-8.5, 0.25, -0.3), body.with_material(material(0.0, 0.0)))
                }
            };
            let mut hop = 0f64;
            for _ in 0..(60.0 * (16.0 / speed).min(8.0)) as u32 {
                lab.step();
                hop = hop.max((lab.at(id)[1] - 0.25).abs());
            }
            println!("floor {floor}, speed {speed}, ball {is_ball}: hop {hop}");
            assert!(hop < 0.0005);
            assert_near(lab.velocity(id)[0], speed, 0.005);
        }
    }
}
