use proptest::prelude::*;
use samehit::robot::Drive;
use samehit::{Body, Cuboid, Placed, Points, Pose, Real, Status, Vec3, real, vec3};

use crate::{cases, float, length};

const RADIUS: f64 = 0.03125;

/// A box whose centre is ahead of the axle.
fn footprint() -> Body<'static> {
    Body::new(Cuboid::new(vec3!(0.375, 0.25, 1)).unwrap(), vec3!(0.125, 0, 0)).unwrap()
}

/// The gap from the footprint to the nearest point after driving for `time`, from plane geometry.
fn gap(speed: f64, turn_rate: f64, time: f64, points: &[Vec3]) -> f64 {
    let (sin, cos) = (turn_rate * time).sin_cos();
    let base = match turn_rate {
        0.0 => [speed * time, 0.0],
        _ => [speed / turn_rate * sin, speed / turn_rate * (1.0 - cos)],
    };
    let gaps = points.iter().map(|point| {
        let [x, y] = [float(point.x) - base[0], float(point.y) - base[1]];
        let beyond = [(cos * x + sin * y - 0.125).abs() - 0.375, (cos * y - sin * x).abs() - 0.25];
        beyond[0].max(0.0).hypot(beyond[1].max(0.0)) - RADIUS
    });
    gaps.fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_drive_stops_before_its_first_contact_and_close_to_it(
        speed in prop_oneof![1 => Just(0.0), 4 => -1.5..1.5],
        turn_rate in prop_oneof![Just(0.0), -0.01..0.01, -3.0..3.0],
        margin in 0.0..0.1,
        points in prop::collection::vec([-3.0..3.0, -3.0..3.0], 1..30),
    ) {
        let [speed, turn_rate, margin] = [speed, turn_rate, margin].map(length);
        let points: Vec<_> = points.iter().map(|&[x, y]| [x, y, 0.0].map(length).into()).collect();
        let scan = Placed::new(Points::new(&points, length(RADIUS)).unwrap(), Pose::IDENTITY).unwrap();
        let drive = Drive::new(speed, turn_rate, real!(3)).unwrap().with_margin(margin).unwrap();
        let stop = drive.with_budget(100_000).time_to_collision(&footprint(), &scan).unwrap();

        let gap_at = |time| gap(float(speed), float(turn_rate), time, &points) - float(margin);
        let free = stop.map_or(3.0, |stop| float(stop.time));
        for sample in (0..=1000).filter(|_| free > 0.0) {
            prop_assert!(gap_at(free * f64::from(sample) / 1000.0) > 0.0);
        }
        prop_assert!(stop.is_none() || gap_at(free) < 48.0 / 65536.0);
    }
}

#[test]
fn a_spent_budget_is_marked_and_early() {
    let wall: Vec<Vec3> =
        (0..200).map(|at| [f64::from(at) / 50.0, 0.3, 0.0].map(length).into()).collect();
    let wall = Placed::new(Points::new(&wall, Real::ZERO).unwrap(), Pose::IDENTITY).unwrap();
    let drive = Drive::new(real!(1), Real::ZERO, real!(3)).unwrap();
    assert_eq!(drive.time_to_collision(&footprint(), &wall), Ok(None));
    let stop = drive.with_budget(4).time_to_collision(&footprint(), &wall).unwrap().unwrap();
    assert_eq!(stop.status, Status::Marked);
    assert!(real!(0.19) < stop.time && stop.time < real!(0.2));
    let touching = drive.starting_at(vec3!(0, 0.1, 0)).time_to_collision(&footprint(), &wall);
    assert_eq!(
        touching.unwrap().map(|s| (s.time, s.status)),
        Some((Real::ZERO, Status::StartedInside))
    );
}
