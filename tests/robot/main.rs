//! Robots written in code: kinematics, states, motions, drives and stored bytes.

mod bytes;
mod cells;
mod drive;
mod kinematics;
mod leaving;
mod motion;
mod scans;
mod state;
mod steering;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use samehit::robot::{Joint, Link, LinkFrame, RobotBuilder};
use samehit::{
    Angle, Capsule, Collider, Cuboid, Cylinder, Dir, FixedScene, Hull, HullBuilder, Id, Mesh,
    MeshBuilder, Plane, Pose, Real, Rotation, Sphere, Wide, real, vec3,
};

const LINKS: usize = 8;
const FRAMES: [LinkFrame; LINKS] = [LinkFrame::EMPTY; LINKS];
const HAND: u8 = 5;
const FINGERS: [u8; 2] = [6, 7];

/// An arm with every kind of joint, and with primitives, a hull and a mesh for shapes. Its state is
/// the turret's angle, the shoulder's, the elbow's, the wrist's extension and the grip.
fn arm() -> Vec<u8> {
    let corners =
        [vec3!(0, -0.08, 0), vec3!(0, 0.08, 0), vec3!(0.06, 0, 0.1), vec3!(-0.06, 0, 0.1)];
    let hull = HullBuilder::new(&corners).build().unwrap();
    let mesh = MeshBuilder::new(&corners, &[[0, 1, 2], [1, 0, 3], [0, 2, 3], [2, 1, 3]]);
    let mesh = mesh.build().unwrap();
    let upright = |z| Pose::new(z, Rotation::from_axis_angle(Dir::X, Angle::QUARTER));
    let rod = Capsule::new(real!(0.2), real!(0.04)).unwrap().into();

    let base = [
        (Cylinder::new(real!(0.1), real!(0.2)).unwrap().into(), upright(vec3!(0, 0, 0.15))),
        (Cuboid::new(vec3!(0.05, 0.05, 0.3)).unwrap().into(), vec3!(0.3, 0.1, 0.35).into()),
    ];
    let turret = [(Sphere::new(real!(0.08)).unwrap().into(), Pose::IDENTITY)];
    let limb = [(rod, upright(vec3!(0, 0, 0.25)))];
    let wrist = [(Mesh::from_bytes(&mesh).unwrap().into(), Pose::IDENTITY)];
    let hand = [(Hull::from_bytes(&hull).unwrap().into(), Pose::IDENTITY)];
    let finger = [(Cuboid::new(vec3!(0.01, 0.01, 0.04)).unwrap().into(), Pose::IDENTITY)];

    let hinge = |name, z| Joint::revolute(name, Dir::Y, wide(-3.0), wide(3.0)).at(Pose::at(z));
    let slide = |name, axis, z| Joint::prismatic(name, axis, wide(0.0), wide(0.2)).at(Pose::at(z));
    let mirrored = slide("mirror", Dir::Y, vec3!(0, 0, 0.15)).mimicking(6, wide(-1.0), wide(-0.03));
    let links = [
        Link::root("base", &base),
        Link::new(
            "turret",
            0,
            Joint::continuous("spin", Dir::Z).at(vec3!(0, 0, 0.35).into()),
            &turret,
        ),
        Link::new("upper", 1, hinge("shoulder", vec3!(0, 0, 0)), &limb),
        Link::new("lower", 2, hinge("elbow", vec3!(0, 0.02, 0.5)), &limb),
        Link::new("wrist", 3, slide("extend", Dir::Z, vec3!(0, 0, 0.5)), &wrist),
        Link::new("hand", 4, Joint::FIXED.at(vec3!(0, 0, 0.1).into()), &hand),
        Link::new("left", 5, slide("grip", Dir::Y, vec3!(0, 0, 0.15)), &finger),
        Link::new("right", 5, mirrored, &finger),
    ];
    let grazing = [(3, HAND), (4, FINGERS[0]), (4, FINGERS[1])];
    RobotBuilder::new(&links).ignore(&grazing).build().unwrap()
}

/// A floor, a thin plate and a ball around the arm, and a sensor that it passes through.
fn cell() -> FixedScene<'static, 4> {
    let mut scene = FixedScene::new();
    let plate = Collider::new(Cuboid::new(vec3!(0.001, 0.3, 0.3)).unwrap()).at(vec3!(0, 0.9, 0.5));
    let ball = Collider::new(Sphere::new(real!(0.2)).unwrap()).at(vec3!(-0.6, -0.3, 0.8));
    let sensor = Collider::new(Sphere::new(real!(5)).unwrap()).with_sensor(true);
    scene.insert(Id(9), Collider::new(Plane::new(Dir::Z))).unwrap();
    scene.insert(Id(4), plate).unwrap();
    scene.insert(Id(2), ball).unwrap();
    scene.insert(Id(1), sensor).unwrap();
    scene
}

fn wide(value: f64) -> Wide {
    Wide::from_bits((value * 2f64.powi(32)).round() as i64)
}

fn float(value: Real) -> f64 {
    f64::from(value.to_bits()) / 65536.0
}

fn length(value: f64) -> Real {
    Real::from_bits((value * 65536.0).round() as i32)
}

fn any_state() -> impl Strategy<Value = [f64; 5]> {
    [-7.0..7.0, -2.0..2.0, -3.0..3.0, 0.0..0.2, 0.0..0.05]
}

fn cases(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
