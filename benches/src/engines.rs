//! The `unit-*` workloads, beside PhysX and Jolt: each mesh at a median edge of one unit, movers a
//! unit across, and sweeps of four. Their tolerances are made for that scale.

use anyhow::{Context, Result};
use samehit::{Body, Mesh, Placed, Pose, Ray, Shape, Sweep};
use samehit_engines::{self as engines, Engine, Place};

use crate::harness::{Bench, Label};
use crate::inputs::{parry_pose, real, singles};
use crate::level::{BODIES, Level, MOVERS, Mover, RAY_KINDS};
use crate::surface::{contacts_of, is_close, is_same_hit, sweeps_of};

const QUERIES: [&str; 5] =
    ["unit-ray", "unit-ray-any", "unit-sweep", "unit-overlap", "unit-contacts"];
const RADIUS: f64 = 0.5;
const SWEEP: f64 = 4.0;

pub fn run(bench: &mut Bench) -> Result<()> {
    let engines: Vec<_> =
        Engine::all().into_iter().filter(|it| bench.wants_peer(it.name)).collect();
    if !QUERIES.map(|workload| bench.wants(workload)).contains(&true) || engines.is_empty() {
        return Ok(());
    }
    Level::each(bench, |bench, level| {
        let level = &level.with_unit_edges();
        let bytes = level.builder().build()?;
        let ours = &Placed::new(Mesh::from_bytes(&bytes)?, Pose::IDENTITY)?;
        let vertices: Vec<_> = level.vertices.iter().copied().map(singles).collect();
        for &engine in &engines {
            let peer =
                engine.open(&vertices, &level.triangles).context("the peer refused a mesh")?;
            let mut rivals = Rivals { level, ours, engine, peer };
            RAY_KINDS.into_iter().for_each(|kind| rivals.rays(bench, kind));
            MOVERS.into_iter().try_for_each(|kind| rivals.movers(bench, kind))?;
        }
        Ok(())
    })
}

struct Rivals<'a> {
    level: &'a Level,
    ours: &'a Placed<'a>,
    engine: Engine,
    peer: engines::Mesh,
}

impl Rivals<'_> {
    fn rays(&self, bench: &mut Bench, kind: &str) {
        let input = &format!("{} {kind}", self.level.name);
        let label = |workload| Label { workload, input, peer: self.engine.name };
        let ends = self.level.rays(kind);
        let peer_ends: Vec<_> = ends.iter().map(|ends| ends.map(singles)).collect();
        bench.race(
            label("unit-ray"),
            ends.len(),
            |i| self.ours.raycast(Ray::between(ends[i][0], ends[i][1])),
            |i| self.peer.ray(&peer_ends[i]),
            |ours, peer| is_same_hit(ours, peer.as_ref().map(|hit| hit.fraction)),
        );
        bench.race(
            label("unit-ray-any"),
            ends.len(),
            |i| self.ours.raycast_any(Ray::between(ends[i][0], ends[i][1])),
            |i| self.peer.ray_any(&peer_ends[i]),
            |ours, peer| ours == peer,
        );
    }

    fn movers(&mut self, bench: &mut Bench, kind: &str) -> Result<()> {
        let (input, mover) =
            (&format!("{} {kind}", self.level.name), Mover::sized(kind, RADIUS, 1.0)?);
        self.peer.choose(match mover.ours {
            Shape::Capsule(it) => engines::Mover::Capsule {
                half_length: it.half_height().to_f32(),
                radius: it.radius().to_f32(),
            },
            Shape::Cuboid(it) => engines::Mover::Box { half: singles(it.half_extents()) },
            _ => engines::Mover::Sphere { radius: RADIUS as f32 },
        });
        let label = |workload| Label { workload, input, peer: self.engine.name };
        let place = |pose: &Pose| {
            let rotation = parry_pose(pose).rotation.to_array();
            self.peer.adapt(Place { position: singles(pose.position), rotation })
        };
        let near = |distance| -> (Vec<_>, Vec<_>) {
            self.level.poses(distance).take(BODIES).map(|pose| (pose, place(&pose))).unzip()
        };

        let sweeps = sweeps_of(self.level, self.ours, &mover, [RADIUS, SWEEP])?;
        let peer: Vec<_> =
            sweeps.iter().map(|(pose, motion)| (place(pose), singles(*motion))).collect();
        bench.race(
            label("unit-sweep"),
            sweeps.len(),
            |i| {
                self.ours
                    .sweep(Sweep::new(Body::new(mover.ours, sweeps[i].0).ok()?, sweeps[i].1).ok()?)
            },
            |i| self.peer.sweep(&peer[i].0, &peer[i].1),
            |ours, peer| {
                let peer = peer.as_ref().map(|hit| hit.fraction * SWEEP as f32);
                is_close(ours.map(|hit| hit.distance), peer, RADIUS / 20.0)
            },
        );
        let (poses, peer) = near(5.0 * RADIUS);
        bench.race(
            label("unit-overlap"),
            poses.len(),
            |i| Body::new(mover.ours, poses[i]).map(|body| self.ours.overlaps(body)),
            |i| self.peer.overlaps(&peer[i]),
            |ours, &peer| *ours == Ok(peer),
        );
        if self.engine.has_contacts() {
            let ((poses, peer), margin) = (near(2.0 * RADIUS), real(RADIUS / 20.0));
            let (mut ours, margin) = (contacts_of(self.ours, &mover, margin), margin.to_f32());
            bench.race(
                label("unit-contacts"),
                poses.len(),
                |i| ours(poses[i]),
                |i| self.peer.contacts(&peer[i], margin),
                |ours, peer| ours == peer,
            );
        }
        Ok(())
    }
}
