//! Continuous collision.

use std::f64::consts::TAU;

use samehit::{
    Angle, Body, Capsule, Dir, Flight, Pose, Real, Rotation, Status, Triangle, Turns, Unit, Vec3,
    real, vec3,
};

use crate::{assert_along, assert_near, body, cuboid, sphere};

fn flight(mover: Body, travel: Vec3, axis: Dir, spin: Turns) -> Flight {
    Flight::new(mover, travel, axis, spin).unwrap()
}

fn share(fraction: Unit) -> f64 {
    f64::from(fraction.to_bits()) / f64::from(1 << 30)
}

/// Along X, five units each way, a tenth of a unit thick.
fn rod(position: Vec3) -> Body<'static> {
    let lying = Rotation::from_axis_angle(Dir::Z, Angle::QUARTER);
    body(Capsule::new(real!(5), real!(0.05)).unwrap(), Pose::new(position, lying))
}

#[test]
fn tumbling_bullet_does_not_pass_one_triangle() {
    let target = body(
        Triangle::new([vec3!(0, -1, -1), vec3!(0, 1, -1), vec3!(0, 0, 1)]).unwrap(),
        vec3!(377, 0, 0),
    );
    for half in [Real::ZERO, real!(0.001), real!(0.02)] {
        for spin in [Turns::ZERO, Turns::from_int(30)] {
            let bullet = flight(
                body(cuboid(Vec3::splat(half)), Vec3::ZERO),
                vec3!(1000, 0, 0),
                Dir::Z,
                spin,
            );
            let impact = target.impact(bullet).unwrap();
            assert_eq!(impact.status, Status::Plain);
            assert!(impact.pose.position.x <= real!(377) - half);
            assert_near(impact.pose.position.x, 377.0, 0.03);
        }
    }
}

#[test]
fn spinning_rod_does_not_pass_a_post() {
    let post = body(Capsule::new(real!(1), real!(0.05)).unwrap(), vec3!(0, 0, -4));
    // It would be back at its start by the end. It touches when the axes are 0.1 apart.
    for turns in [1, 3, 100] {
        let impact = post
            .impact(flight(rod(Vec3::ZERO), Vec3::ZERO, Dir::Y, Turns::from_int(turns)))
            .unwrap();
        let expected = (crate::float(real!(0.05)) * 2.0 / 4.0).acos() / TAU;
        assert!((share(impact.fraction) * f64::from(turns) - expected).abs() < 3e-6, "{impact:?}");
        assert_eq!(impact.status, Status::Plain);
    }
    assert_eq!(post.impact(flight(rod(Vec3::ZERO), Vec3::ZERO, Dir::Y, Turns::ratio(1, 5))), None);
}

#[test]
fn two_rods_that_spin_toward_each_other_meet_halfway() {
    let upper = flight(rod(vec3!(0, 0, -3)), Vec3::ZERO, Dir::NEG_Y, Turns::ratio(1, 4));
    let lower = flight(rod(vec3!(0, 0, 3)), Vec3::ZERO, Dir::Y, Turns::ratio(1, 4));
    let impact = upper.impact(lower).unwrap();
    let expected = ((3.0 - crate::float(real!(0.05))) / 5.0).asin() / (TAU / 4.0);
    assert!((share(impact.fraction) - expected).abs() < 1e-5, "{impact:?}");
    assert_along(impact.normal, Dir::Z);
    let shape = upper.body().shape();
    let gap = body(shape, impact.target_pose)
        .nearest(body(shape, impact.pose), Real::MAX)
        .unwrap()
        .distance;
    assert!((0..=4).contains(&gap.to_bits()), "{gap}");
}

#[test]
fn two_balls_that_cross_paths_collide_only_if_they_are_there_together() {
    let ball =
        |position, travel| flight(body(sphere(real!(1)), position), travel, Dir::Y, Turns::ZERO);
    let east = ball(vec3!(-1000, 0, 0), vec3!(2000, 0, 0));
    assert_eq!(east.impact(ball(vec3!(0, 0, -900), vec3!(0, 0, 2000))), None);
    let impact = east.impact(ball(vec3!(0, 0, -1000), vec3!(0, 0, 2000))).unwrap();
    assert_near(impact.pose.position.z, -std::f64::consts::SQRT_2, 7e-5);
    assert_near(impact.target_pose.position.x, -std::f64::consts::SQRT_2, 7e-5);
    assert_near(impact.point.x, -std::f64::consts::SQRT_2 / 2.0, 7e-5);
}

#[test]
fn box_spins_flat_on_a_floor_but_cannot_tip_into_it() {
    let (floor, block) = (
        body(cuboid(vec3!(50, 1, 50)), vec3!(0, -1, 0)),
        body(cuboid(vec3!(1, 1, 1)), vec3!(0, 1, 0)),
    );
    assert_eq!(floor.impact(flight(block, vec3!(9, 0, 0), Dir::Y, Turns::from_int(2))), None);
    let tipped = floor.impact(flight(block, Vec3::ZERO, Dir::X, Turns::ratio(1, 8))).unwrap();
    assert_eq!(
        (tipped.fraction, tipped.status, tipped.pose),
        (Unit::ZERO, Status::Plain, block.pose())
    );
    assert_eq!(floor.impact(flight(block, vec3!(0, 3, 0), Dir::X, Turns::ratio(1, 8))), None);
}

#[test]
fn flight_to_a_pose_ends_at_it() {
    let to = Pose::new(vec3!(4, 5, 6), Rotation::from_bits([5, -1, 2, -3]).unwrap());
    let end = Flight::to(rod(vec3!(1, 2, 3)), to).unwrap().pose_at(Unit::ONE);
    assert_eq!(end.position, to.position);
    assert!(
        end.transform_point(vec3!(0, 100, 0)).distance(to.transform_point(vec3!(0, 100, 0)))
            <= Real::STEP
    );
}
