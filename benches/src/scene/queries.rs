//! `scene-ray` and `scene-sweep`: the closest hit among 10,000 mixed colliders.
//!
//! The peer is parry's `Bvh`, searched as parry's own composite shapes search theirs.

use anyhow::Result;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::query::{self, RayCast, ShapeCastOptions};
use samehit::{Body, Filter, Geometry, Pose, Ray, Real, Sweep};

use super::colliders::{Mixed, shape};
use crate::harness::{Bench, Label};
use crate::inputs::{Random, float, parry_pose, parry_vector};

const COLLIDERS: usize = 10_000;

pub fn run(bench: &mut Bench) -> Result<()> {
    if bench.wants("scene-ray") | bench.wants("scene-sweep") {
        let mut random = Random(9);
        let mixed = Mixed::new(&mut random, COLLIDERS, 4)?;
        rays(bench, &mixed, &mut random);
        sweeps(bench, &mixed, &mut random)?;
    }
    Ok(())
}

fn agree(ours: Option<Real>, peer: Option<f32>, tolerance: f64) -> bool {
    match (ours, peer) {
        (Some(ours), Some(peer)) => (float(ours) - f64::from(peer)).abs() < tolerance,
        _ => ours.is_none() && peer.is_none(),
    }
}

fn rays(bench: &mut Bench, mixed: &Mixed, random: &mut Random) {
    for input in ["long", "short", "down"] {
        let ends: Vec<_> = (0..20_000)
            .map(|_| {
                let from = random.point_in(&mixed.room);
                match input {
                    "long" => (from, random.point_in(&mixed.room)),
                    "short" => (from, from + random.vector(3.0)),
                    _ => (from, from - samehit::vec3!(0, 10, 0)),
                }
            })
            .collect();
        let floats = ends.iter().map(|&(from, to)| (parry_vector(from), parry_vector(to - from)));
        let peers: Vec<_> = floats
            .map(|(from, way)| (query::Ray::new(from, way.normalize()), way.length()))
            .collect();
        let rays: Vec<_> = ends.iter().map(|&(from, to)| Ray::between(from, to)).collect();
        bench.race(
            Label { workload: "scene-ray", input, peer: "parry3d" },
            rays.len(),
            |index| mixed.scene.raycast(rays[index], Filter::ALL),
            |index| {
                let (ray, reach) = &peers[index];
                let leaf = |leaf: u32, best| {
                    let (shape, pose) = &mixed.peers[leaf as usize];
                    shape.cast_ray_and_get_normal(pose, ray, best, true)
                };
                mixed.bvh.find_best(*reach, |node, best| node.cast_ray(ray, best), leaf)
            },
            |ours, peer| {
                agree(ours.map(|hit| hit.distance), peer.map(|(_, hit)| hit.time_of_impact), 0.01)
            },
        );
    }
}

fn sweeps(bench: &mut Bench, mixed: &Mixed, random: &mut Random) -> Result<()> {
    for (kind, input) in ["sphere", "capsule", "box"].into_iter().enumerate() {
        let (mover, peer_mover) = shape(random, kind, 0.5)?;
        let (mut sweeps, mut peers) = (Vec::new(), Vec::new());
        while sweeps.len() < 4000 {
            let (pose, motion) =
                (Pose::new(random.point_in(&mixed.room), random.rotation()), random.vector(10.0));
            let body = Body::new(mover.shape(), pose)?;
            if !mixed.scene.overlaps(body, Filter::ALL) {
                sweeps.push(Sweep::new(body, motion)?);
                peers.push((
                    parry_pose(&pose),
                    parry_vector(motion).normalize(),
                    parry_vector(motion).length(),
                ));
            }
        }
        bench.race(
            Label { workload: "scene-sweep", input, peer: "parry3d" },
            sweeps.len(),
            |index| mixed.scene.sweep(sweeps[index], Filter::ALL),
            |index| {
                let (start, heading, reach) = &peers[index];
                let bounds = peer_mover.compute_aabb(start);
                let (ray, half) =
                    (query::Ray::new(bounds.center(), *heading), bounds.half_extents());
                let node = |node: &parry3d::partitioning::BvhNode, best| {
                    let grown = Aabb::new(node.mins() - half, node.maxs() + half);
                    grown.cast_local_ray(&ray, best, true).unwrap_or(f32::MAX)
                };
                let leaf = |leaf: u32, best| {
                    let (shape, pose) = &mixed.peers[leaf as usize];
                    let options = ShapeCastOptions::with_max_time_of_impact(best);
                    query::cast_shapes(
                        pose,
                        Vector::ZERO,
                        &**shape,
                        start,
                        *heading,
                        &*peer_mover,
                        options,
                    )
                    .ok()?
                };
                mixed.bvh.find_best(*reach, node, leaf)
            },
            |ours, peer| {
                agree(ours.map(|hit| hit.distance), peer.map(|(_, hit)| hit.time_of_impact), 0.05)
            },
        );
    }
    Ok(())
}
