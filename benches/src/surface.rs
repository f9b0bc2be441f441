//! The races against parry that meshes, heightfields and voxels share.

use anyhow::Result;
use parry3d::math::{Pose as PeerPose, Vector};
use parry3d::query::{
    self, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, RayCast,
};
use parry3d::shape::{CompositeShapeRef, TriMesh};
use samehit::{Body, Manifold, Placed, Pose, Ray, RayHit, Real, Sweep, Vec3};

use crate::harness::{Bench, Label};
use crate::inputs::{Random, float, parry_pose, parry_vector, real};
use crate::level::{BODIES, Level, MOVERS, Mover, RAY_KINDS};

/// One surface as both libraries know it. Both get each query in the surface's own frame.
pub struct Surface<'a> {
    /// `mesh`, `heightfield` or `voxels`: how the names of its workloads begin.
    pub family: &'a str,
    pub level: &'a Level,
    pub ours: Placed<'a>,
    pub peer: &'a dyn parry3d::shape::Shape,
    /// The same pieces as the peer's mesh or compound. Its sweep of a heightfield or of voxels now
    /// and then stops late, so a sweep that differs is checked against this. It is not timed.
    pub referee: Option<&'a dyn parry3d::shape::Shape>,
    /// Where the peer has its origin, in our frame.
    pub peer_origin: Vec3,
    /// The level's [`peer_scale`](Level::peer_scale).
    pub peer_scale: f32,
}

/// Whether two distances along a query agree. A miss is `None`.
pub fn is_close(ours: Option<Real>, peer: Option<f32>, tolerance: f64) -> bool {
    match (ours, peer) {
        (Some(ours), Some(peer)) => (float(ours) - f64::from(peer)).abs() <= tolerance,
        (ours, peer) => ours.is_some() == peer.is_some(),
    }
}

/// Whether a ray's hit agrees with a peer's fraction of the same segment.
pub fn is_same_hit(ours: &Option<RayHit<()>>, fraction: Option<f32>) -> bool {
    match (ours, fraction) {
        (Some(hit), Some(fraction)) => (hit.fraction.to_f32() - fraction).abs() <= 1e-3,
        (ours, fraction) => ours.is_some() == fraction.is_some(),
    }
}

/// Sweeps of ten mover sizes that start near the surface but clear of it.
pub fn sweeps(level: &Level, surface: &Placed, mover: &Mover) -> Result<Vec<(Pose, Vec3)>> {
    sweeps_of(level, surface, mover, [level.mover_size(), 10.0 * level.mover_size()])
}

/// The same for any size of mover and length of sweep.
pub fn sweeps_of(
    level: &Level,
    surface: &Placed,
    mover: &Mover,
    [size, length]: [f64; 2],
) -> Result<Vec<(Pose, Vec3)>> {
    let (mut random, mut sweeps) = (Random(4), Vec::new());
    let mut poses = level.poses(8.0 * size);
    while sweeps.len() < BODIES
        && let Some(pose) = poses.next()
    {
        if surface.nearest(Body::new(mover.ours, pose)?, real(size / 10.0)).is_none() {
            sweeps.push((pose, random.vector(length)));
        }
    }
    Ok(sweeps)
}

/// The fraction and the normal. A mesh's call that gives both has no SIMD box test, so this takes
/// the one that has, and then the triangle's normal.
#[inline]
fn first_hit(
    shape: &dyn parry3d::shape::Shape,
    mesh: Option<&TriMesh>,
    ray: &query::Ray,
) -> Option<(f32, Vector)> {
    let Some(mesh) = mesh else {
        let hit = shape.cast_local_ray_and_get_normal(ray, 1.0, false)?;
        return Some((hit.time_of_impact, hit.normal));
    };
    let (triangle, fraction) = CompositeShapeRef(mesh).cast_local_ray(ray, 1.0, false)?;
    Some((fraction, mesh.triangle(triangle).normal().unwrap_or_default()))
}

/// parry has no search that stops at any hit. Calling the first hit one at no distance ends its
/// quickest search there.
#[inline]
fn any_hit(mesh: &TriMesh, ray: &query::Ray) -> bool {
    let hits = |triangle, _| mesh.triangle(triangle).cast_local_ray(ray, 1.0, false).map(|_| 0.0);
    mesh.bvh().cast_ray(ray, 1.0, hits).is_some_and(|(_, fraction)| fraction < 1.0)
}

impl Surface<'_> {
    fn peer_point(&self, point: Vec3) -> Vector {
        parry_vector(point - self.peer_origin) * self.peer_scale
    }

    fn peer_pose(&self, pose: &Pose) -> PeerPose {
        PeerPose::from_parts(self.peer_point(pose.position), parry_pose(pose).rotation)
    }

    /// Calls `race` with the label of each chosen input of a workload.
    fn each_kind(
        &self,
        bench: &mut Bench,
        query: &str,
        kinds: &[&str],
        race: impl Fn(&mut Bench, Label, &str) -> Result<()>,
    ) -> Result<()> {
        let workload = format!("{}-{query}", self.family);
        for kind in kinds {
            let input = format!("{} {kind}", self.level.name);
            if bench.wants(&workload) && bench.wants_input(&input) && bench.wants_peer("parry3d") {
                race(bench, Label { workload: &workload, input: &input, peer: "parry3d" }, kind)?;
            }
        }
        Ok(())
    }

    /// Each side makes its ray from the two ends inside the timed part.
    fn rays(&self, kind: &str) -> (Vec<[Vec3; 2]>, impl Fn(usize) -> query::Ray) {
        let mut ends = self.level.rays(kind);
        // The peer goes on through a solid that it starts in.
        ends.retain(|&[from, _]| !self.ours.contains(from));
        let to_peer = |ends: &[Vec3; 2]| ends.map(|end| self.peer_point(end));
        let peer: Vec<_> = ends.iter().map(to_peer).collect();
        (ends, move |i| query::Ray::new(peer[i][0], peer[i][1] - peer[i][0]))
    }

    pub fn ray(&self, bench: &mut Bench) -> Result<()> {
        let mesh = self.peer.as_trimesh();
        self.each_kind(bench, "ray", &RAY_KINDS, |bench, label, kind| {
            let (ends, peer_ray) = self.rays(kind);
            bench.race(
                label,
                ends.len(),
                |i| self.ours.raycast(Ray::between(ends[i][0], ends[i][1])),
                |i| first_hit(self.peer, mesh, &peer_ray(i)),
                |ours, peer| is_same_hit(ours, peer.map(|(fraction, _)| fraction)),
            );
            Ok(())
        })
    }

    pub fn ray_any(&self, bench: &mut Bench, mesh: &TriMesh) -> Result<()> {
        self.each_kind(bench, "ray-any", &RAY_KINDS, |bench, label, kind| {
            let (ends, peer_ray) = self.rays(kind);
            bench.race(
                label,
                ends.len(),
                |i| self.ours.raycast_any(Ray::between(ends[i][0], ends[i][1])),
                |i| any_hit(mesh, &peer_ray(i)),
                |ours, peer| ours == peer,
            );
            Ok(())
        })
    }

    pub fn sweep(&self, bench: &mut Bench) -> Result<()> {
        self.each_kind(bench, "sweep", &MOVERS, |bench, label, kind| {
            let size = self.level.mover_size();
            let mover = Mover::new(kind, self.level)?;
            let sweeps = sweeps(self.level, &self.ours, &mover)?;
            let peer: Vec<_> = sweeps
                .iter()
                .map(|(p, m)| (self.peer_pose(p), parry_vector(*m) * self.peer_scale))
                .collect();
            let options = query::ShapeCastOptions::with_max_time_of_impact(1.0);
            // A gap of a few steps at the stop is a longer way back along a grazing sweep.
            let tolerance = (size / 20.0).max(8.0 * self.level.tolerance());
            let cast = |surface: &dyn parry3d::shape::Shape, i: usize| {
                let (still, (pose, motion)) = (PeerPose::IDENTITY, &peer[i]);
                query::cast_shapes(
                    &still,
                    Vector::ZERO,
                    surface,
                    pose,
                    *motion,
                    &*mover.peer,
                    options,
                )
                .ok()?
            };
            bench.race(
                label,
                sweeps.len(),
                |i| {
                    let sweep = Sweep::new(Body::new(mover.ours, sweeps[i].0).ok()?, sweeps[i].1);
                    self.ours.sweep(sweep.ok()?)
                },
                |i| (i, cast(self.peer, i)),
                |ours, &(i, peer)| {
                    let agrees = |peer: Option<query::ShapeCastHit>| {
                        let peer = peer.map(|hit| hit.time_of_impact * (10.0 * size) as f32);
                        is_close(ours.map(|hit| hit.distance), peer, tolerance)
                    };
                    agrees(peer) || self.referee.is_some_and(|referee| agrees(cast(referee, i)))
                },
            );
            Ok(())
        })
    }

    /// A mover, and its poses up to `sizes` of its own size from the surface, for each side.
    fn bodies(&self, kind: &str, sizes: f64) -> Result<(Mover, Vec<Pose>, Vec<PeerPose>)> {
        let size = self.level.mover_size();
        let poses: Vec<_> = self.level.poses(sizes * size).take(BODIES).collect();
        let peer = poses.iter().map(|pose| self.peer_pose(pose)).collect();
        Ok((Mover::new(kind, self.level)?, poses, peer))
    }

    pub fn overlap(&self, bench: &mut Bench) -> Result<()> {
        self.each_kind(bench, "overlap", &MOVERS, |bench, label, kind| {
            let (mover, poses, peer) = self.bodies(kind, 5.0)?;
            bench.race(
                label,
                poses.len(),
                |i| Body::new(mover.ours, poses[i]).map(|body| self.ours.overlaps(body)),
                |i| {
                    query::intersection_test(&PeerPose::IDENTITY, self.peer, &peer[i], &*mover.peer)
                },
                |ours, peer| ours.ok() == peer.as_ref().ok().map(|found| found.intersecting),
            );
            Ok(())
        })
    }

    pub fn nearest(&self, bench: &mut Bench) -> Result<()> {
        let tolerance = self.level.tolerance();
        self.each_kind(bench, "nearest", &["point"], |bench, label, _| {
            let (_, poses, peer) = self.bodies("sphere", 20.0)?;
            bench.race(
                label,
                poses.len(),
                |i| self.ours.project(poses[i].position, Real::MAX),
                |i| {
                    (self.peer.project_local_point(peer[i].translation, false), peer[i].translation)
                },
                |ours, (peer, from)| {
                    is_close(
                        ours.map(|near| near.distance),
                        Some(peer.point.distance(*from) / self.peer_scale),
                        tolerance,
                    )
                },
            );
            Ok(())
        })?;
        self.each_kind(bench, "nearest", &MOVERS, |bench, label, kind| {
            let (mover, poses, peer) = self.bodies(kind, 20.0)?;
            bench.race(
                label,
                poses.len(),
                |i| self.ours.nearest(Body::new(mover.ours, poses[i]).ok()?, Real::MAX),
                |i| query::distance(&PeerPose::IDENTITY, self.peer, &peer[i], &*mover.peer).ok(),
                |ours, peer| {
                    let ours = ours.map(|near| near.distance.max(Real::ZERO));
                    is_close(
                        ours,
                        peer.as_ref().map(|near| near.distance / self.peer_scale),
                        tolerance,
                    )
                },
            );
            Ok(())
        })
    }

    /// Each query is a new pair, so neither side has manifolds of an earlier tick. Both reuse
    /// their output buffer. They agree if both or neither find a point that penetrates.
    pub fn contacts(&self, bench: &mut Bench) -> Result<()> {
        self.each_kind(bench, "contacts", &MOVERS, |bench, label, kind| {
            let (mover, poses, peer) = self.bodies(kind, 2.0)?;
            let mut manifolds = Vec::new();
            let margin = real(self.level.mover_size() / 20.0);
            let mut ours = contacts_of(&self.ours, &mover, margin);
            bench.race(
                label,
                poses.len(),
                |i| ours(poses[i]),
                |i| {
                    manifolds.clear();
                    self.peer_contacts(&mover, &peer[i], margin, &mut manifolds, &mut None)
                },
                |ours, peer| ours == peer,
            );
            Ok(())
        })
    }

    /// Each body drifts by a hundredth of its size a tick, and the peer keeps its manifolds and its
    /// list of near triangles from tick to tick, as under Rapier. We keep nothing.
    pub fn lasting_contacts(&self, bench: &mut Bench) -> Result<()> {
        const TICKS: usize = 16;
        self.each_kind(bench, "lasting-contacts", &MOVERS, |bench, label, kind| {
            let ((mover, starts, _), mut random) = (self.bodies(kind, 2.0)?, Random(5));
            let starts = &starts[..BODIES / 8];
            let drifts: Vec<_> =
                starts.iter().map(|_| random.vector(self.level.mover_size() / 100.0)).collect();
            // There and back, so that each round goes on from the last.
            let at_tick = |tick: usize| {
                let moved = move |(start, &drift): (&Pose, &Vec3)| {
                    Pose::new(
                        start.position + drift * tick.min(TICKS - tick) as i32,
                        start.rotation,
                    )
                };
                starts.iter().zip(&drifts).map(moved)
            };
            let poses: Vec<_> = (0..TICKS).flat_map(at_tick).collect();
            let peer: Vec<_> = poses.iter().map(|pose| self.peer_pose(pose)).collect();
            let mut kept: Vec<_> = starts.iter().map(|_| (Vec::new(), None)).collect();
            let margin = real(self.level.mover_size() / 20.0);
            let mut ours = contacts_of(&self.ours, &mover, margin);
            bench.race(
                label,
                poses.len(),
                |i| ours(poses[i]),
                |i| {
                    let (manifolds, workspace) = &mut kept[i % starts.len()];
                    self.peer_contacts(&mover, &peer[i], margin, manifolds, workspace)
                },
                |ours, peer| ours == peer,
            );
            Ok(())
        })
    }

    #[inline]
    fn peer_contacts(
        &self,
        mover: &Mover,
        pose: &PeerPose,
        margin: Real,
        manifolds: &mut Vec<ContactManifold<(), ()>>,
        workspace: &mut Option<query::ContactManifoldsWorkspace>,
    ) -> Option<bool> {
        let margin = margin.to_f32() * self.peer_scale;
        DefaultQueryDispatcher
            .contact_manifolds(pose, self.peer, &*mover.peer, margin, manifolds, workspace)
            .ok()?;
        Some(manifolds.iter().flat_map(|m| &m.points).any(|point| point.dist < 0.0))
    }
}

/// Makes a mover's manifolds at a pose, and tells whether any penetrates.
pub fn contacts_of(
    surface: &Placed,
    mover: &Mover,
    margin: Real,
) -> impl FnMut(Pose) -> Option<bool> {
    let mut buffer = vec![Manifold::EMPTY; 512];
    move |pose| {
        let found = surface.contacts_with(Body::new(mover.ours, pose).ok()?, margin, &mut buffer);
        Some(found.iter().flat_map(|m| m.points()).any(|point| point.distance < Real::ZERO))
    }
}
