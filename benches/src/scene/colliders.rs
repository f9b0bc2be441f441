//! Mixed colliders for both sides, and the way they drift.

use anyhow::{Context, Result};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use samehit::{
    Aabb, Capsule, Collider, Cuboid, HeapScene, HullBuilder, Id, Pose, SharedShape, Sphere, Vec3,
};

use crate::inputs::{Random, float, parry_pose, parry_vector, real, singles, vec3};

pub type PeerShape = parry3d::shape::SharedShape;

/// A sphere, capsule, box or 32-point hull, by `kind`, about `size` from centre to surface.
pub fn shape(random: &mut Random, kind: usize, size: f64) -> Result<(SharedShape, PeerShape)> {
    let half = vec3([(); 3].map(|()| size * random.between(0.5, 1.0)));
    let [x, y, z] = singles(half);
    Ok(match kind {
        0 => (Sphere::new(half.x)?.into(), PeerShape::ball(x)),
        1 => {
            let radius = half.x / 2;
            (Capsule::new(half.y, radius)?.into(), PeerShape::capsule_y(y, float(radius) as f32))
        }
        2 => (Cuboid::new(half)?.into(), PeerShape::cuboid(x, y, z)),
        _ => {
            let points: Vec<_> = (0..32).map(|_| random.vector(size)).collect();
            let floats: Vec<_> = points.iter().copied().map(parry_vector).collect();
            let peer = PeerShape::convex_hull(&floats).context("parry made no hull")?;
            (SharedShape::from_bytes(HullBuilder::new(&points).build()?)?, peer)
        }
    })
}

/// A cube with `volume` for each of `count` objects.
pub fn room(count: usize, volume: f64) -> Aabb {
    Aabb::around(Vec3::ZERO, Vec3::splat(real((count as f64 * volume).cbrt() / 2.0)))
}

/// Equal numbers of the first `kinds` kinds at any rotation, 0.25 to 1 in size; one in 64 is 2 to 4.
pub struct Mixed {
    pub room: Aabb,
    pub poses: Vec<(Id, Pose)>,
    pub scene: HeapScene,
    pub peers: Vec<(PeerShape, parry3d::math::Pose)>,
    pub bvh: Bvh,
}

impl Mixed {
    pub fn new(random: &mut Random, count: usize, kinds: usize) -> Result<Self> {
        let shapes = (0..256).map(|kind| {
            let size = if kind < 4 { random.between(2.0, 4.0) } else { random.between(0.25, 1.0) };
            shape(random, kind % kinds, size)
        });
        let (shapes, room) = (shapes.collect::<Result<Vec<_>>>()?, room(count, 40.0));
        let (mut scene, mut poses, mut peers) = (HeapScene::with_capacity(count)?, vec![], vec![]);
        for (id, (ours, peer)) in (0..count as u32).map(Id).zip(shapes.iter().cycle()) {
            let pose = Pose::new(random.point_in(&room), random.rotation());
            scene.insert(id, Collider::new(ours.clone()).at(pose))?;
            poses.push((id, pose));
            peers.push((peer.clone(), parry_pose(&pose)));
        }
        scene.rebuild();
        let leaves: Vec<_> = peers.iter().map(|(shape, pose)| shape.compute_aabb(pose)).collect();
        Ok(Self {
            room,
            poses,
            scene,
            peers,
            bvh: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves),
        })
    }
}

/// Moves a point by its velocity, which turns back at the walls of `room`.
#[inline]
pub fn drift(position: &mut Vec3, velocity: &mut Vec3, room: &Aabb) {
    let moved = [0, 1, 2].map(|axis| position.to_bits()[axis] + velocity.to_bits()[axis]);
    *position = Vec3::from_bits(moved);
    if !room.contains_point(*position) {
        *velocity = -*velocity;
    }
}
