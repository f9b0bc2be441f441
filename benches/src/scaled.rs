//! The `scaled-*` workloads: an instance of a mesh, against the mesh cooked at that scale.

use anyhow::Result;
use samehit::{Body, Placed, Pose, Ray, Shape, Sweep, Vec3};

use crate::harness::{Bench, Label};
use crate::inputs::{floats, vec3};
use crate::level::{Level, MOVERS, Mover, RAY_KINDS};
use crate::surface::sweeps;

const SCALE: [f64; 3] = [1.5, 0.75, -1.25];

pub fn run(bench: &mut Bench) -> Result<()> {
    if !(bench.wants("scaled-ray") | bench.wants("scaled-sweep")) {
        return Ok(());
    }
    Level::each(bench, |bench, plain| {
        let stretch = |&it: &Vec3| vec3([0, 1, 2].map(|axis| floats(it)[axis] * SCALE[axis]));
        let level = Level {
            name: plain.name.clone(),
            vertices: plain.vertices.iter().map(stretch).collect(),
            triangles: plain.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect(),
        };
        let (shared, cooked) = (plain.builder().build()?, level.builder().build()?);
        let ours = Placed::new(Shape::from_bytes(&shared)?.scaled(vec3(SCALE))?, Pose::IDENTITY)?;
        let peer = Placed::new(Shape::from_bytes(&cooked)?, Pose::IDENTITY)?;
        for kind in RAY_KINDS {
            let (input, ends) = (format!("{} {kind}", level.name), level.rays(kind));
            let cast = |on: &Placed, i: usize| on.raycast(Ray::between(ends[i][0], ends[i][1]));
            let label = Label { workload: "scaled-ray", input: &input, peer: "cooked" };
            bench.race(label, ends.len(), |i| cast(&ours, i), |i| cast(&peer, i), PartialEq::eq);
        }
        for kind in MOVERS {
            let (input, mover) = (format!("{} {kind}", level.name), Mover::new(kind, &level)?);
            let sweeps = sweeps(&level, &peer, &mover)?;
            let cast = |on: &Placed, i: usize| {
                on.sweep(Sweep::new(Body::new(mover.ours, sweeps[i].0).ok()?, sweeps[i].1).ok()?)
            };
            let label = Label { workload: "scaled-sweep", input: &input, peer: "cooked" };
            bench.race(label, sweeps.len(), |i| cast(&ours, i), |i| cast(&peer, i), PartialEq::eq);
        }
        Ok(())
    })
}
