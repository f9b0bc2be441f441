//! Round bodies that stand and roll on a floor.

use std::f64::consts::TAU;

use samehit::{
    Body, Capsule, Cone, Contact, Cylinder, Dir, Flight, Hull, HullBuilder, Manifold, Mesh, Placed,
    Plane, Pose, Real, Rotation, Shape, Status, Turns, Vec3, real, vec3,
};
use samehit_oracle::Source;
use samehit_oracle::bodies::{length, point, reach_down, turn};

use crate::{assert_near, body, cuboid, float, unwelded_floor};

fn points(floor: &Placed, body: Body, margin: Real) -> Vec<Contact> {
    let mut buffer = [Manifold::EMPTY; 2];
    let [manifold] = floor.contacts_with(body, margin, &mut buffer)[..] else {
        panic!("one manifold")
    };
    manifold.points().to_vec()
}

/// The area that points span around the Y axis, and how far they could move before they no longer surround it.
fn footing(points: &[Contact]) -> (f64, f64) {
    let mut corners: Vec<_> =
        points.iter().map(|it| [float(it.point.x), float(it.point.z)]).collect();
    corners.sort_by(|a, b| a[1].atan2(a[0]).total_cmp(&b[1].atan2(b[0])));
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    sides.fold((0.0, f64::MAX), |(area, room), (a, b)| {
        let twice = a[0] * b[1] - a[1] * b[0];
        (area + twice / 2.0, room.min(twice / (a[0] - b[0]).hypot(a[1] - b[1])))
    })
}

fn prism(sides: u32, half_height: f64, radius: f64) -> Vec<u8> {
    let corner = |index: u32| {
        let (sine, cosine) = (TAU * f64::from(index / 2) / f64::from(sides)).sin_cos();
        point([radius * cosine, [-half_height, half_height][index as usize % 2], radius * sine])
    };
    HullBuilder::new(&(0..2 * sides).map(corner).collect::<Vec<_>>()).build().unwrap()
}

#[test]
fn a_barely_tilted_cylinder_stands_on_points_all_around_it() {
    let tilt = Rotation::from_bits([1_073_742, 0, -536_871, 1 << 30]).unwrap();
    let barrel =
        body(Cylinder::new(real!(0.5), real!(0.375)).unwrap(), Pose::new(vec3!(0, 0.499, 0), tilt));
    let floor = body(cuboid(vec3!(9, 1, 9)), vec3!(0, -1, 0));
    assert!(footing(&points(&floor, barrel, real!(0.02))).1 > 0.1);
}

#[test]
fn four_points_span_the_patch_and_keep_their_features_as_it_rocks() {
    let floors = [
        *body(cuboid(vec3!(9, 1, 9)), vec3!(0, -1, 0)),
        Placed::new(Plane::new(Dir::Y), Vec3::ZERO).unwrap(),
    ];
    let mut source = Source::seeded(4);
    for _ in 0..crate::cases(1500) {
        let (floor, half_height, radius) =
            (source.pick(&floors), source.between(0.1, 1.0), source.between(0.1, 2.0));
        let sides = source.pick(&[5, 6, 7, 8, 12, 16, 24]);
        let (bytes, sizes) =
            (prism(sides, half_height, radius), (length(half_height), length(radius)));
        let shapes: [Shape; 3] = [
            Cylinder::new(sizes.0, sizes.1).unwrap().into(),
            Cone::new(sizes.0, sizes.1).unwrap().into(),
            Hull::from_bytes(&bytes).unwrap().into(),
        ];
        let (shape, heading, tilt) =
            (source.pick(&shapes), source.stance(&[0.0]), source.pick(&[0.01, 0.1, 1.0]));
        let mut features = Vec::new();
        for _ in 0..4 {
            let axis = turn(Dir::Y, source.between(0.0, 360.0)) * Dir::X;
            let stance = turn(axis, tilt) * heading;
            let place = point([0.0, reach_down(shape, stance) - 0.001, 0.0]);
            let found =
                points(&floor, body(shape, Pose::new(place, stance)), length(radius / 20.0));
            let (area, room) = footing(&found);
            // A square in the disc covers twice the square of the radius.
            assert!(
                area > 1.4 * radius * radius && room > 0.1 * radius,
                "{area} {room} {radius} {sides}: {found:?}"
            );
            assert_near(found.iter().map(|it| it.distance).min().unwrap(), -0.001, 1e-4);
            features.push(found.iter().map(|it| it.feature).collect::<Vec<_>>());
        }
        assert!(features.iter().all(|it| *it == features[0]), "{features:?} for {shape:?}");
    }
}

#[test]
fn a_wheel_rolls_over_a_floor_and_stops_at_a_wall() {
    let mesh = unwelded_floor();
    let floors = [
        *body(cuboid(vec3!(9, 1, 9)), vec3!(0, -1, 0)),
        *body(Mesh::from_bytes(&mesh).unwrap(), Vec3::ZERO),
        Placed::new(Plane::new(Dir::Y), Vec3::ZERO).unwrap(),
    ];
    let mut source = Source::seeded(5);
    for _ in 0..crate::cases(60) {
        let (floor, radius, half_width) =
            (source.pick(&floors), source.between(0.1, 0.8), length(source.between(0.05, 0.5)));
        let shapes: [Shape; 2] = [
            Cylinder::new(half_width, length(radius)).unwrap().into(),
            Capsule::new(half_width, length(radius)).unwrap().into(),
        ];
        let (shape, heading, speed) =
            (source.pick(&shapes), source.stance(&[0.0]), source.pick(&[0.02, 0.1, 0.7]));
        let wall = body(cuboid(vec3!(1, 5, 5)), Pose::new(heading * vec3!(4, 0, 0), heading));
        let (axle, travel) = (heading * Dir::NEG_Z, heading * point([speed, 0.0, 0.0]));
        let spin = Turns::from_bits((speed / radius / TAU * 2f64.powi(32)) as i64);
        let mut pose = Pose::new(
            point([0.0, radius + source.pick(&[0.0, 0.0005]), 0.0]),
            heading * turn(Dir::X, 90.0),
        );
        let stop = loop {
            let flight = Flight::new(body(shape, pose), travel, axle, spin).unwrap();
            assert_eq!(floor.impact(flight), None, "{flight:?}");
            match wall.impact(flight) {
                Some(impact) => break impact,
                None => pose = flight.pose_at(samehit::Unit::ONE),
            }
        };
        assert_eq!(stop.status, Status::Plain);
        assert_near(stop.pose.position.along(heading * Dir::X), 3.0 - radius, 2e-4);
    }
}

#[test]
fn a_wheel_on_a_bent_axle_still_meets_the_floor() {
    let floor = Placed::new(Plane::new(Dir::Y), Vec3::ZERO).unwrap();
    // A coin that lies flat dips its rim when it spins about anything but its axis.
    let coin = body(Cylinder::new(real!(0.01), real!(1)).unwrap(), vec3!(0, 0.05, 0));
    for (degrees, dips) in [(0.0, false), (1.0, false), (1.5, true), (90.0, true)] {
        let flight =
            Flight::new(coin, Vec3::ZERO, turn(Dir::X, degrees) * Dir::Y, Turns::ONE).unwrap();
        assert_eq!(floor.impact(flight).is_some(), dips, "{degrees}");
    }
}
