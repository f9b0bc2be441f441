//! The library beside parry3d on one board: the same inputs, a full hit from both, and the answers
//! compared. Each line is a workload, an input, the two mean instruction counts and our most stack.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;

use embedded_alloc::TlsfHeap;
use parry3d::math::{Pose as PeerPose, Rotation as PeerRotation, Vector};
use parry3d::query::{self, ClosestPoints, ShapeCastOptions};
use parry3d::shape::SharedShape;
use runner::random::Random;
use runner::tally::Tally;
use runner::{meter, say};
use samehit::{
    Body, Capsule, Cuboid, Error, HullBuilder, Mesh, Placed, Pose, Ray, Real, Shape, Sphere, Sweep,
    Vec3, real, vec3,
};

const CASES: usize = 200;
const HEAP_BYTES: usize = 1 << 20;
const REACH: Real = real!(4);

#[global_allocator]
static HEAP: TlsfHeap = TlsfHeap::empty();

runner::program!({
    static mut MEMORY: [u8; HEAP_BYTES] = [0; HEAP_BYTES];
    // SAFETY: this runs once, before any allocation, and nothing else names the memory.
    unsafe { HEAP.init((&raw mut MEMORY).expose_provenance(), HEAP_BYTES) };
    meter::calibrate();
    run().unwrap();
});

/// One shape, as each library holds it.
struct Twin<'a> {
    name: &'static str,
    ours: Shape<'a>,
    theirs: SharedShape,
}

fn float(value: Real) -> f32 {
    value.to_bits() as f32 / 65536.0
}

fn vector(point: Vec3) -> Vector {
    Vector::from_array(point.to_array().map(float))
}

fn peer_pose(pose: Pose) -> PeerPose {
    let rotation = pose.rotation.to_bits().map(|bits| bits as f32 / (1 << 30) as f32);
    PeerPose::from_parts(vector(pose.position), PeerRotation::from_array(rotation))
}

fn run() -> Result<(), Error> {
    let random = &mut Random::default();
    let points: Vec<_> = (0..32).map(|_| random.dir() * Real::HALF).collect();
    let builder = HullBuilder::new(&points);
    let (mut out, mut scratch) =
        (vec![0; builder.bytes_needed()], vec![0; builder.scratch_needed()]);
    let hull = builder.build_into(&mut out, &mut scratch)?;
    let corners: Vec<_> = hull.vertices().map(vector).collect();

    let mesh = Mesh::from_bytes(&runner::COOKED)?;
    let vertices: Vec<_> =
        mesh.triangles().flat_map(|triangle| triangle.corners.map(vector)).collect();
    let triangles = (0..vertices.len() as u32).step_by(3).map(|v| [v, v + 1, v + 2]).collect();

    let twin = |name, ours, theirs| Twin { name, ours, theirs };
    let shapes = [
        twin("sphere", Sphere::new(real!(0.5))?.into(), SharedShape::ball(0.5)),
        twin(
            "capsule",
            Capsule::new(real!(0.5), real!(0.25))?.into(),
            SharedShape::capsule_y(0.5, 0.25),
        ),
        twin(
            "box",
            Cuboid::new(vec3!(0.5, 0.375, 0.25))?.into(),
            SharedShape::cuboid(0.5, 0.375, 0.25),
        ),
        twin("hull", hull.into(), SharedShape::convex_hull(&corners).unwrap()),
        twin("mesh", mesh.into(), SharedShape::trimesh(vertices, triangles).unwrap()),
    ];
    for (index, target) in shapes.iter().enumerate() {
        rays(target, random)?;
        for mover in shapes[..4].iter().take(index + 1) {
            distances(target, mover, random)?;
            sweeps(target, mover, random)?;
        }
    }
    Ok(())
}

/// A target's pose, a start that is clear of it, and a motion that meets it more often than not.
fn encounter(target: &Twin, random: &mut Random) -> (Pose, Pose, Vec3) {
    if let Shape::Mesh(_) = target.ours {
        let start = random.within(vec3!(6, 0.25, 6)) + vec3!(0, 3.25, 0);
        let motion = random.within(vec3!(2, 1, 2)) - vec3!(0, 3, 0);
        return (Pose::IDENTITY, Pose::new(start, random.rotation()), motion);
    }
    let pose = Pose::new(random.within(vec3!(4, 4, 4)), random.rotation());
    let away = random.dir() * real!(1.6).lerp(real!(3), random.fraction());
    let motion = (random.within(vec3!(0.7, 0.7, 0.7)) - away) * 2;
    (pose, Pose::new(pose.position + away, random.rotation()), motion)
}

/// Both sides' tallies, and how often their distances disagreed.
#[derive(Default)]
struct Race {
    ours: Tally,
    theirs: Tally,
    disagreements: usize,
}

impl Race {
    fn compare(&mut self, ours: Option<Real>, theirs: Option<f32>) {
        let agree = match (ours.map(float), theirs) {
            (Some(ours), Some(theirs)) => (ours - theirs).abs() < 0.01,
            (ours, theirs) => ours == theirs,
        };
        self.disagreements += usize::from(!agree);
    }

    /// A grazing case may fall either way, so one in fifty may disagree.
    fn finish(self, workload: &str, names: &[&str]) {
        let input = names.join("-");
        assert!(
            self.disagreements <= CASES / 50,
            "{workload} {input}: {} answers differ",
            self.disagreements
        );
        say!(
            "{workload}\t{input}\t{}\t{}\t{}",
            self.ours.mean_instructions(),
            self.theirs.mean_instructions(),
            self.ours.most_stack()
        );
    }
}

fn rays(target: &Twin, random: &mut Random) -> Result<(), Error> {
    let mut race = Race::default();
    for _ in 0..CASES {
        let (pose, start, motion) = encounter(target, random);
        let (placed, peer_pose) = (Placed::new(target.ours, pose)?, peer_pose(pose));
        let ray = &Ray::between(start.position, start.position + motion);
        let peer_ray = query::Ray::new(vector(start.position), vector(motion));
        let ours = race.ours.measure(|| black_box(&placed).raycast(ray));
        let theirs = race
            .theirs
            .measure(|| target.theirs.cast_ray_and_get_normal(&peer_pose, &peer_ray, 1.0, true));
        race.compare(
            ours.map(|hit| hit.distance),
            theirs.map(|hit| hit.time_of_impact * peer_ray.dir.length()),
        );
    }
    race.finish("mcu-ray", &[target.name]);
    Ok(())
}

fn distances(target: &Twin, other: &Twin, random: &mut Random) -> Result<(), Error> {
    let mut race = Race::default();
    for _ in 0..CASES {
        let (pose, start, _) = encounter(target, random);
        let (placed, body) = (Placed::new(target.ours, pose)?, &Body::new(other.ours, start)?);
        let ([a, b], reach) = ([pose, start].map(peer_pose), float(REACH));
        let ours = race.ours.measure(|| black_box(&placed).nearest(body, REACH));
        let theirs = race
            .theirs
            .measure(|| query::closest_points(&a, &*target.theirs, &b, &*other.theirs, reach));
        let theirs = match theirs.unwrap() {
            ClosestPoints::WithinMargin(a, b) => Some(a.distance(b)),
            ClosestPoints::Intersecting | ClosestPoints::Disjoint => None,
        };
        race.compare(ours.map(|hit| hit.distance), theirs);
    }
    race.finish("mcu-distance", &[other.name, target.name]);
    Ok(())
}

fn sweeps(target: &Twin, mover: &Twin, random: &mut Random) -> Result<(), Error> {
    let (mut race, options) = (Race::default(), ShapeCastOptions::with_max_time_of_impact(1.0));
    for _ in 0..CASES {
        let (pose, start, motion) = encounter(target, random);
        let placed = Placed::new(target.ours, pose)?;
        let sweep = &Sweep::new(Body::new(mover.ours, start)?, motion)?;
        let ([a, b], velocity) = ([pose, start].map(peer_pose), vector(motion));
        let ours = race.ours.measure(|| black_box(&placed).sweep(sweep));
        let theirs = race.theirs.measure(|| {
            query::cast_shapes(
                &a,
                Vector::ZERO,
                &*target.theirs,
                &b,
                velocity,
                &*mover.theirs,
                options,
            )
        });
        race.compare(
            ours.map(|hit| hit.distance),
            theirs.unwrap().map(|hit| hit.time_of_impact * velocity.length()),
        );
    }
    race.finish("mcu-sweep", &[mover.name, target.name]);
    Ok(())
}
