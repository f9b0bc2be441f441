//! `scene-pairs`: move every collider, then list the pairs whose boxes touch, for 60 ticks.
//!
//! One timed job is all 60 ticks, so that the occasional rebuild counts. The peer keeps its `Bvh`
//! as Rapier does: leaves with a skin, an incremental optimisation and a refit each tick, and a search
//! among only the leaves that changed. A plain list stands in for Rapier's map of pairs, and is left
//! unsorted; ours is sorted by id. There are no
//! hulls, because the two sides bound a turned hull differently and would list different pairs.

use std::collections::HashSet;

use anyhow::Result;
use parry3d::bounding_volume::BoundingVolume;
use parry3d::partitioning::{BvhNode, BvhWorkspace};
use samehit::{Angle, Dir, Pair, Real, Rotation, vec3};

use super::colliders::{Mixed, drift};
use crate::harness::{Bench, Label};
use crate::inputs::{Random, parry_pose, parry_vector};

const TICKS: usize = 60;
/// Three units a second, at 60 ticks a second.
const SPEED: f64 = 0.05;
const TURN: usize = 256;
const RAPIER_SKIN: f32 = 0.04;

pub fn run(bench: &mut Bench) -> Result<()> {
    for (count, is_tumbling) in
        [1_000, 10_000, 100_000].into_iter().flat_map(|n| [(n, false), (n, true)])
    {
        let input = &format!("{count} {}", if is_tumbling { "tumbling" } else { "sliding" });
        if !(bench.wants("scene-pairs") && bench.wants_input(input)) {
            continue;
        }
        let mut random = Random(10);
        let Mixed { room, mut poses, mut scene, mut peers, mut bvh } =
            Mixed::new(&mut random, count, 3)?;
        let mut velocities: Vec<_> = (0..count).map(|_| random.vector(SPEED)).collect();
        let mut paths: Vec<_> =
            poses.iter().zip(&velocities).map(|(at, &v)| (at.1.position, v)).collect();
        let (mut buffer, mut workspace) = (vec![Pair::EMPTY; 4 * count], BvhWorkspace::default());
        // Tumbling colliders are all at some point of one slow turn, which neither side pays for.
        let turn = |step| {
            Rotation::from_axis_angle(
                Dir::new(vec3!(1, 2, 3)).unwrap_or(Dir::X),
                Angle::ratio(step, TURN as i32),
            )
        };
        let turns: Vec<_> = (0..TURN as i32).map(turn).collect();
        let peer_turns: Vec<_> =
            turns.iter().map(|&turn| parry_pose(&turn.into()).rotation).collect();
        let (mut clock, mut peer_clock) = (0, 0);
        let (mut leaves, mut near, mut found) = (Vec::new(), Vec::new(), Vec::new());
        bench.race(
            Label { workload: "scene-pairs", input, peer: "parry3d" },
            1,
            |_| {
                let mut len = 0;
                for _ in 0..TICKS {
                    clock += 1;
                    for ((id, pose), velocity) in poses.iter_mut().zip(&mut velocities) {
                        if is_tumbling {
                            pose.rotation = turns[(clock + id.0 as usize) % TURN];
                        }
                        drift(&mut pose.position, velocity, &room);
                    }
                    scene.set_poses(&poses).expect("the room is in the world");
                    len = scene.candidate_pairs(Real::ZERO, &mut buffer).len();
                }
                buffer[..len].to_vec()
            },
            |_| {
                for _ in 0..TICKS {
                    leaves.clear();
                    peer_clock += 1;
                    for (leaf, ((shape, pose), (position, velocity))) in
                        (0..).zip(peers.iter_mut().zip(&mut paths))
                    {
                        drift(position, velocity, &room);
                        pose.translation = parry_vector(*position);
                        if is_tumbling {
                            pose.rotation = peer_turns[(peer_clock + leaf as usize) % TURN];
                        }
                        let bounds = shape.compute_aabb(pose);
                        let _ = bvh.insert_or_update_partially(bounds, leaf, RAPIER_SKIN);
                        leaves.push(bounds);
                    }
                    bvh.optimize_incremental(&mut workspace);
                    bvh.refit(&mut workspace);
                    let has_changed = |leaf| bvh.leaf_node(leaf).is_some_and(BvhNode::is_changed);
                    near.retain(|&(a, b)| !(has_changed(a) || has_changed(b)));
                    let mut add = |a: u32, b: u32| near.push((a.min(b), a.max(b)));
                    if peer_clock == 1 {
                        bvh.traverse_bvtt_single_tree::<false>(&mut workspace, &mut add);
                    } else {
                        bvh.traverse_bvtt_single_tree::<true>(&mut workspace, &mut add);
                    }
                    let touch =
                        |&(a, b): &(u32, u32)| leaves[a as usize].intersects(&leaves[b as usize]);
                    found.clear();
                    found.extend(near.iter().copied().filter(touch));
                }
                found.clone()
            },
            |ours, peer| {
                let ours: HashSet<_> = ours.iter().map(|pair| (pair.a.0, pair.b.0)).collect();
                let shared = peer.iter().filter(|pair| ours.contains(pair)).count();
                // Boxes that are a few steps apart may count on one side only.
                shared * 100 >= 99 * ours.len().max(peer.len())
            },
        );
    }
    Ok(())
}
