//! A wheeled base drives an arc across a room, slows down as its lidar sees a pallet, and stops.

#![no_std]
#![no_main]

use defmt::{info, unwrap};
use samehit::robot::Drive;
use samehit::{
    Angle, Body, Collider, Cuboid, Dir, Error, Filter, FixedScene, Id, Placed, Plane, Points, Pose,
    Ray, Real, Rotation, Vec3, real, vec3,
};

const BEAMS: usize = 360;
const RANGE: Real = real!(12);
/// Seconds between scans.
const PERIOD: Real = real!(0.25);
/// The base keeps this many seconds from any collision.
const HEADWAY: Real = real!(2);
const TOP_SPEED: Real = real!(1);
const LEAST_SPEED: Real = real!(0.05);
/// Radians a metre. Slowing down keeps to the same arc.
const CURVATURE: Real = real!(0.1);

type Room = FixedScene<'static, 5>;

#[cortex_m_rt::entry]
fn main() -> ! {
    firmware::finish(run())
}

fn run() -> Result<(), Error> {
    let mut room = Room::new();
    for (id, inward) in (0..).zip([Dir::X, Dir::NEG_X, Dir::Y, Dir::NEG_Y]) {
        room.insert(Id(id), Collider::new(Plane::new(inward)).at(inward * real!(-6)))?;
    }
    room.insert(Id(4), Collider::new(Cuboid::new(vec3!(0.4, 0.6, 0.5))?).at(vec3!(4, 0.8, 0)))?;

    let chassis = Cuboid::new(vec3!(0.3, 0.2, 0.1))?;
    let footprint = Body::new(chassis, Pose::IDENTITY)?;
    let (mut pose, mut scan) = (Pose::IDENTITY, [Vec3::ZERO; BEAMS]);
    loop {
        simulate_lidar(&room, pose, &mut scan);

        // All that the base knows of the room is the scan, in its own frame.
        let obstacles = Placed::new(Points::new(&scan, real!(0.02))?, Pose::IDENTITY)?;
        let flat_out =
            Drive::new(TOP_SPEED, TOP_SPEED * CURVATURE, HEADWAY)?.with_margin(real!(0.1))?;
        let stop = flat_out.time_to_collision(&footprint, &obstacles)?;
        let speed = stop.map_or(TOP_SPEED, |stop| TOP_SPEED * stop.time / HEADWAY);
        if speed < LEAST_SPEED {
            break;
        }
        info!("at {}, {} m/s", pose.position, speed);
        pose = Drive::new(speed, speed * CURVATURE, PERIOD)?.starting_at(pose).pose_at(PERIOD);
    }

    let gap = unwrap!(room.nearest(Body::new(chassis, pose)?, RANGE, Filter::ALL));
    defmt::assert!(gap.distance > Real::ZERO, "crashed");
    info!("stopped {} m from {}", gap.distance, gap.id);
    Ok(())
}

/// A beam that meets nothing gives a point at the end of its range.
fn simulate_lidar(room: &Room, pose: Pose, scan: &mut [Vec3; BEAMS]) {
    for (beam, point) in (0..).zip(scan) {
        let bearing = Rotation::from_axis_angle(Dir::Z, Angle::ratio(beam, BEAMS as i32)) * Dir::X;
        let echo =
            room.raycast(Ray::new(pose.position, pose.rotation * bearing, RANGE), Filter::ALL);
        *point = bearing * echo.map_or(RANGE, |hit| hit.distance);
    }
}
