//! The `cliff-*` workloads: queries that are easily made quadratic, each at a usual size and at ten
//! times that. Where parry has no such query, the peer is the same work without its hard part.

use anyhow::{Context, Result};
use parry3d::math::Pose as PeerPose;
use parry3d::query;
use parry3d::shape::{SharedShape as PeerShape, TriMesh};
use samehit::{
    Aabb, Body, BroadPhase, Collider, Compound, CompoundBuilder, Cuboid, Dir, Flight, HeapScene,
    Hull, HullBuilder, Id, Mesh, Pair, Placed, Pose, Real, SharedShape, Sphere, Turns, Vec3, real,
    vec3,
};

use crate::harness::{Bench, Label};
use crate::inputs::{self, Random, parry_pose, parry_vector};
use crate::level::Level;
use crate::surface::is_close;

type Race = fn(&mut Bench, &str, usize) -> Result<()>;

pub fn run(bench: &mut Bench) -> Result<()> {
    let cliffs: [(&str, Race, &[usize]); 5] = [
        ("cliff-hull-depth", hull_depth, &[64, 900, 9_000]),
        ("cliff-spin", spin, &[50, 500]),
        ("cliff-floor", floor, &[10_000, 100_000]),
        ("cliff-two-meshes", two_meshes, &[20_000, 200_000]),
        ("cliff-simplify", simplify, &[10_000, 100_000]),
    ];
    for (workload, race, sizes) in cliffs {
        if bench.wants(workload) {
            sizes.iter().try_for_each(|&size| race(bench, workload, size))?;
        }
    }
    Ok(())
}

fn ball_of_points(count: usize, radius: f64) -> Vec<Vec3> {
    let mut random = Random(20);
    (0..count).map(|_| random.vector(radius)).collect()
}

/// Two hulls of points on a unit sphere, whose centres are 0.1 apart. The peer's search is capped,
/// so its depth is only near the least.
fn hull_depth(bench: &mut Bench, workload: &str, vertices: usize) -> Result<()> {
    let (points, mut random) = (ball_of_points(vertices, 1.0), Random(21));
    let bytes = HullBuilder::new(&points).build()?;
    let hull = Hull::from_bytes(&bytes)?;
    let floats: Vec<_> = points.iter().copied().map(parry_vector).collect();
    let peer = PeerShape::convex_hull(&floats).context("the peer builds no hull")?;
    let poses: Vec<_> = (0..4).map(|_| Pose::new(random.vector(0.1), random.rotation())).collect();
    let still = Placed::new(hull, Pose::IDENTITY)?;
    bench.race(
        Label { workload, input: &format!("{vertices} vertices"), peer: "parry3d" },
        poses.len(),
        |i| still.nearest(Body::new(hull, poses[i]).ok()?, Real::ZERO),
        |i| {
            query::contact(&PeerPose::IDENTITY, &*peer, &parry_pose(&poses[i]), &*peer, 0.0).ok()?
        },
        |ours, peer| is_close(ours.map(|near| near.distance), peer.map(|it| it.dist), 0.1),
    );
    Ok(())
}

/// A raft of boxes flies just above dense terrain, turning by 0.01 radians, and hits nothing.
fn spin(bench: &mut Bench, workload: &str, parts: usize) -> Result<()> {
    let ground = Level::generated(500_000);
    let bytes = ground.builder().build()?;
    let ground = Placed::new(Mesh::from_bytes(&bytes)?, Pose::IDENTITY)?;
    let plank = Cuboid::new(vec3!(0.5, 0.25, 0.5))?;
    let side = parts.isqrt();
    let place = |part: usize| inputs::vec3([part % side, 0, part / side].map(|i| 1.5 * i as f64));
    let planks: Vec<_> = (0..parts).map(|part| (plank.into(), Pose::at(place(part)))).collect();
    let bytes = CompoundBuilder::new(&planks).build()?;
    let (raft, travel) = (Compound::from_bytes(&bytes)?, vec3!(0.2, 0, 0.1));
    let fall = samehit::Sweep::new(Body::new(raft, vec3!(0, 100, 0))?, vec3!(0, -200, 0))?;
    let rest = ground.sweep(fall).context("the raft misses the ground")?.position;
    let raft = Body::new(raft, rest + vec3!(0, 1, 0))?;
    let fly = |spin| Flight::new(raft, travel, Dir::X, spin);
    let (turning, straight) = (fly(Turns::ratio(1, 628))?, fly(Turns::ZERO)?);
    bench.race(
        Label { workload, input: &format!("{parts} parts"), peer: "no spin" },
        1,
        |_| ground.impact(turning),
        |_| ground.impact(straight),
        |ours, peer| ours.is_none() && peer.is_none(),
    );
    Ok(())
}

/// The pairs of spheres in a heap, on a floor 8,000 units wide that the grid's bounds hold.
fn floor(bench: &mut Bench, workload: &str, spheres: usize) -> Result<()> {
    let room = Aabb::around(Vec3::ZERO, Vec3::splat(inputs::real((spheres as f64).cbrt())));
    let slab = Aabb::around(
        Vec3::new(Real::ZERO, room.min.y - real!(2), Real::ZERO),
        vec3!(4000, 1, 4000),
    );
    let scene = |broad_phase, has_floor: bool| -> Result<HeapScene> {
        let (mut scene, mut random) = (HeapScene::with_capacity(spheres + 1)?, Random(22));
        scene.set_broad_phase(broad_phase);
        for id in 1..=spheres as u32 {
            let ball = SharedShape::from(Sphere::new(real!(0.5))?);
            scene.insert(Id(id), Collider::new(ball).at(Pose::at(random.point_in(&room))))?;
        }
        if has_floor {
            let floor = SharedShape::from(Cuboid::new(slab.half_extents())?);
            scene.insert(Id(0), Collider::new(floor).at(Pose::at(slab.center())))?;
        }
        Ok(scene)
    };
    let (cell, room) = (real!(2), room.grown(Real::ONE));
    let structures = [
        ("grid", BroadPhase::grid(room.union(&slab), cell)?, BroadPhase::grid(room, cell)?),
        ("hash", BroadPhase::hash(cell)?, BroadPhase::hash(cell)?),
    ];
    for (name, wide, narrow) in structures {
        let scenes = [scene(wide, true)?, scene(narrow, false)?];
        let [mut ours, mut peer] = [(); 2].map(|()| vec![Pair::EMPTY; 4 * spheres]);
        bench.race(
            Label { workload, input: &format!("{spheres} {name}"), peer: "no floor" },
            1,
            |_| scenes[0].candidate_pairs(Real::ZERO, &mut ours).len(),
            |_| scenes[1].candidate_pairs(Real::ZERO, &mut peer).len(),
            |ours, peer| ours == peer,
        );
    }
    Ok(())
}

/// A square of about so many triangles, with `place` for each point of it from -1 to 1.
fn sheet(triangles: usize, place: impl Fn(f64, f64) -> [f64; 3]) -> Level {
    let mut sheet = Level::generated(triangles as u32);
    let side = sheet.vertices.len().isqrt();
    for (index, vertex) in sheet.vertices.iter_mut().enumerate() {
        let [u, v] = [index % side, index / side].map(|i| 2.0 * i as f64 / (side - 1) as f64 - 1.0);
        *vertex = inputs::vec3(place(u, v));
    }
    sheet
}

/// Two sheets, or two globes, that are one unit apart everywhere, and 100 wide.
fn two_meshes(bench: &mut Bench, workload: &str, triangles: usize) -> Result<()> {
    let flat = |height: f64| sheet(triangles, |u, v| [50.0 * u, height, 50.0 * v]);
    let globe = |radius: f64| {
        sheet(triangles, |u, v| {
            let ((sin, cos), (up, out)) =
                ((u * std::f64::consts::PI).sin_cos(), (1.5 * v).sin_cos());
            [out * cos, up, out * sin].map(|part| radius * part)
        })
    };
    for (name, pair) in
        [("parallel", [flat(0.0), flat(1.0)]), ("concentric", [globe(50.0), globe(49.0)])]
    {
        let bytes = [pair[0].builder().build()?, pair[1].builder().build()?];
        let target = Placed::new(Mesh::from_bytes(&bytes[0])?, Pose::IDENTITY)?;
        let query = Body::new(Mesh::from_bytes(&bytes[1])?, Pose::IDENTITY)?;
        let [a, b] = pair.map(|it| {
            TriMesh::new(it.vertices.into_iter().map(parry_vector).collect(), it.triangles)
        });
        let (a, b, still) = (a?, b?, PeerPose::IDENTITY);
        bench.race(
            Label { workload, input: &format!("{triangles} {name}"), peer: "parry3d" },
            1,
            |_| target.nearest(query, Real::MAX),
            |_| query::distance(&still, &a, &still, &b).ok(),
            |ours, peer| {
                is_close(ours.map(|it| it.distance), peer.as_ref().map(|it| it.distance), 1e-3)
            },
        );
    }
    Ok(())
}

/// The hull of points on a sphere, cut to a tenth as many vertices. The peer keeps them all.
fn simplify(bench: &mut Bench, workload: &str, count: usize) -> Result<()> {
    let points = ball_of_points(count, 100.0);
    let floats: Vec<_> = points.iter().copied().map(parry_vector).collect();
    bench.race(
        Label { workload, input: &format!("{count} points"), peer: "parry3d" },
        1,
        |_| HullBuilder::new(&points).max_vertices(count as u32 / 10).build(),
        |_| parry3d::transformation::convex_hull(&floats),
        |ours, peer| ours.is_ok() && !peer.0.is_empty(),
    );
    Ok(())
}
