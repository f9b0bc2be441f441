//! One convex shape against another: each pair of sphere, capsule, box and 32-point hull.

use anyhow::{Context, Result};
use parry3d::math::Pose as PeerPose;
use parry3d::query;
use parry3d::shape::SharedShape as PeerShape;
use samehit::{
    Body, Capsule, Cuboid, Geometry, HullBuilder, Pose, Real, SharedShape, Sphere, Sweep, Vec3,
    real, vec3,
};

use crate::harness::{Bench, Label};
use crate::inputs::{Random, parry_pose, parry_vector};
use crate::surface::is_close;

const CASES: usize = 4096;

/// The peer's searches stop at about this error.
const TOLERANCE: f64 = 5e-3;

/// Shapes about a unit across, as both libraries know them.
fn shapes() -> Result<[(&'static str, SharedShape, PeerShape); 4]> {
    let mut random = Random(7);
    let points: Vec<Vec3> = (0..32).map(|_| random.vector(0.6)).collect();
    let peer_points: Vec<_> = points.iter().map(|&point| parry_vector(point)).collect();
    let peer_hull = PeerShape::convex_hull(&peer_points).context("the peer builds no hull")?;
    Ok([
        ("sphere", Sphere::new(real!(0.5))?.into(), PeerShape::ball(0.5)),
        ("capsule", Capsule::new(real!(0.5), real!(0.25))?.into(), PeerShape::capsule_y(0.5, 0.25)),
        ("box", Cuboid::new(vec3!(0.5, 0.375, 0.25))?.into(), PeerShape::cuboid(0.5, 0.375, 0.25)),
        ("hull", SharedShape::from_bytes(HullBuilder::new(&points).build()?)?, peer_hull),
    ])
}

/// Two poses, each turned any way, and a motion of the second toward about the first.
struct Case {
    poses: [Pose; 2],
    peer: [PeerPose; 2],
    motion: Vec3,
}

fn cases(nearest: f64, farthest: f64) -> Vec<Case> {
    let mut random = Random(8);
    let case = |_| {
        let (position, apart) = (random.vector(10.0), random.between(nearest, farthest));
        let offset = random.vector(apart);
        let poses =
            [position, position + offset].map(|position| Pose::new(position, random.rotation()));
        Case {
            poses,
            peer: poses.each_ref().map(parry_pose),
            motion: (random.vector(0.9) - offset) * 2,
        }
    };
    (0..CASES).map(case).collect()
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let shapes = shapes()?;
    // Apart; touching or overlapping as in a solver's step; apart and closing.
    for (workload, cases) in [
        ("convex-distance", cases(1.5, 4.0)),
        ("convex-contact", cases(0.5, 1.1)),
        ("convex-sweep", cases(1.5, 4.0)),
    ] {
        for (index, (first, a, peer_a)) in shapes.iter().enumerate() {
            for (second, b, peer_b) in &shapes[index..] {
                let input = format!("{first} {second}");
                let label = Label { workload, input: &input, peer: "parry3d" };
                let place = |case: &Case| {
                    Ok([Body::new(a.shape(), case.poses[0])?, Body::new(b.shape(), case.poses[1])?])
                };
                let bodies: Vec<_> = cases.iter().map(place).collect::<Result<_>>()?;
                race(bench, label, &cases, &bodies, [&**peer_a, &**peer_b]);
            }
        }
    }
    Ok(())
}

/// Both sides return the closest points and a normal, or what those follow from, in the world's frame.
fn race(
    bench: &mut Bench,
    label: Label,
    cases: &[Case],
    bodies: &[[Body; 2]],
    [a, b]: [&dyn parry3d::shape::Shape; 2],
) {
    let peer = |i: usize| &cases[i].peer;
    match label.workload {
        "convex-distance" => bench.race(
            label,
            CASES,
            |i| bodies[i][0].nearest(bodies[i][1], Real::MAX),
            |i| query::closest_points(&peer(i)[0], a, &peer(i)[1], b, f32::MAX),
            |ours, peer| {
                let gap = if let Ok(query::ClosestPoints::WithinMargin(p, q)) = peer {
                    Some(p.distance(*q))
                } else {
                    None
                };
                is_close(ours.map(|near| near.distance), gap, TOLERANCE)
            },
        ),
        "convex-contact" => bench.race(
            label,
            CASES,
            |i| bodies[i][0].nearest(bodies[i][1], real!(0.0625)),
            |i| query::contact(&peer(i)[0], a, &peer(i)[1], b, 0.0625).ok().flatten(),
            |ours, peer| {
                is_close(
                    ours.map(|near| near.distance),
                    peer.map(|contact| contact.dist),
                    TOLERANCE,
                )
            },
        ),
        _ => {
            let options = query::ShapeCastOptions::with_max_time_of_impact(1.0);
            let motions: Vec<_> = cases.iter().map(|case| parry_vector(case.motion)).collect();
            bench.race(
                label,
                CASES,
                |i| bodies[i][0].sweep(Sweep::new(bodies[i][1], cases[i].motion).ok()?),
                |i| {
                    query::cast_shapes(
                        &peer(i)[0],
                        Default::default(),
                        a,
                        &peer(i)[1],
                        motions[i],
                        b,
                        options,
                    )
                    .ok()
                    .flatten()
                },
                |ours, peer| {
                    is_close(
                        ours.map(|hit| hit.fraction.to_real()),
                        peer.map(|hit| hit.time_of_impact),
                        TOLERANCE,
                    )
                },
            );
        }
    }
}
