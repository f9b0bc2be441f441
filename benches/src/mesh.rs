//! The `mesh-*` workloads, with the default tree.

use anyhow::Result;
use obvhs::ray::{Ray as ObvhsRay, RayHit as ObvhsHit};
use obvhs::rt_triangle::RtTriangle;
use parry3d::shape::TriMesh;
use samehit::{Mesh, Placed, Pose, Ray, Vec3};

use crate::harness::{Bench, Label};
use crate::inputs::{parry_vector, singles};
use crate::level::{Level, RAY_KINDS};
use crate::surface::{Surface, is_same_hit};

const QUERIES: [&str; 8] =
    ["ray", "ray-any", "sweep", "overlap", "nearest", "contacts", "lasting-contacts", "build"];

pub fn run(bench: &mut Bench) -> Result<()> {
    let is_wanted = QUERIES.map(|query| bench.wants(&format!("mesh-{query}"))).contains(&true);
    if !(is_wanted && ["parry3d", "obvhs", "embree"].iter().any(|peer| bench.wants_peer(peer))) {
        return Ok(());
    }
    Level::each(bench, |bench, level| {
        let bytes = level.builder().build()?;
        let ours = Placed::new(Mesh::from_bytes(&bytes)?, Pose::IDENTITY)?;
        let peer_scale = level.peer_scale();
        let vertices: Vec<_> =
            level.vertices.iter().map(|&v| parry_vector(v) * peer_scale).collect();
        let peer = TriMesh::new(vertices.clone(), level.triangles.clone())?;
        let surface = Surface {
            family: "mesh",
            level,
            ours,
            peer: &peer,
            peer_origin: Vec3::ZERO,
            referee: None,
            peer_scale,
        };
        surface.ray(bench)?;
        race_rays(bench, &surface, "obvhs", || obvhs(level));
        #[cfg(feature = "embree")]
        race_rays(bench, &surface, "embree", || crate::embree::ray_caster(level));
        surface.ray_any(bench, &peer)?;
        surface.sweep(bench)?;
        surface.overlap(bench)?;
        surface.nearest(bench)?;
        surface.contacts(bench)?;
        surface.lasting_contacts(bench)?;
        // Ours also welds, finds inner edges, packs and hashes. The peer builds only its tree.
        bench.race(
            Label { workload: "mesh-build", input: &level.name, peer: "parry3d" },
            1,
            |_| level.builder().build(),
            |_| TriMesh::new(vertices.clone(), level.triangles.clone()),
            |ours, peer| ours.as_ref() == Ok(&bytes) && peer.is_ok(),
        );
        Ok(())
    })
}

/// A peer's full hit: the fraction of the segment, and what a renderer asks next.
pub struct PeerHit {
    pub fraction: f32,
    pub _triangle: u32,
    pub _normal: [f32; 3],
    pub _barycentrics: [f32; 2],
}

fn race_rays<F>(bench: &mut Bench, surface: &Surface, peer: &str, prepare: impl Fn() -> F)
where
    F: Fn([[f32; 3]; 2]) -> Option<PeerHit>,
{
    if !(bench.wants("mesh-ray") && bench.wants_peer(peer)) {
        return;
    }
    let cast = prepare();
    for kind in RAY_KINDS {
        let ends = surface.level.rays(kind);
        let peer_ends: Vec<_> = ends.iter().map(|ends| ends.map(singles)).collect();
        bench.race(
            Label { workload: "mesh-ray", input: &format!("{} {kind}", surface.level.name), peer },
            ends.len(),
            |i| surface.ours.raycast(Ray::between(ends[i][0], ends[i][1])),
            |i| cast(peer_ends[i]),
            |ours, peer| is_same_hit(ours, peer.as_ref().map(|hit| hit.fraction)),
        );
    }
}

/// The compressed wide tree, with its triangles prepared and put in the tree's order.
fn obvhs(level: &Level) -> impl Fn([[f32; 3]; 2]) -> Option<PeerHit> + use<> {
    let triangle = |index| {
        let [v0, v1, v2] = level.corners(index).map(|corner| singles(corner).into());
        obvhs::triangle::Triangle { v0, v1, v2 }
    };
    let triangles: Vec<_> = (0..level.triangles.len()).map(triangle).collect();
    let quality = obvhs::BvhBuildParams::very_slow_build();
    let tree =
        obvhs::cwbvh::builder::build_cwbvh_from_tris(&triangles, quality, &mut Default::default());
    let in_order = tree.primitive_indices.iter().map(|&index| &triangles[index as usize]);
    let triangles: Vec<_> = in_order.map(|t| RtTriangle::new(t.v0, t.v1, t.v2)).collect();
    move |ends| {
        let [from, to] = ends;
        let span = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let (ray, mut hit) = (ObvhsRay::new(from.into(), span.into(), 0.0, 1.0), ObvhsHit::none());
        tree.ray_traverse(ray, &mut hit, |ray, slot| triangles[slot].intersect(ray)).then(|| {
            let slot = hit.primitive_id as usize;
            PeerHit {
                fraction: hit.t,
                _triangle: tree.primitive_indices[slot],
                _normal: triangles[slot].compute_normal().into(),
                _barycentrics: triangles[slot].compute_barycentric(&ray).into(),
            }
        })
    }
}
