//! Two histories, broad phases and sets of trees that reach the same scene give the same answers.

use samehit::conformance::Generator;
use samehit::{Digest, HeapScene, Id, Pose, Real, Vec3};

use crate::questions::Questions;
use crate::world::{self, Source, broad_phase, collider, list};

const IDS: u32 = 16;

type Cast = [(Source, Pose, u32)];

pub fn run(input: &[u8]) -> u64 {
    let random = &mut Generator::from_bytes(input);
    let size = world::size(random, 26);
    let mut cast =
        list(random, 10, |random| (Source::new(random, size), random.pose(size), random.bits()));
    // Equal colliders give equal distances, which only the id may order.
    if let (Source::Ready(shape), pose, flags) = &cast[0] {
        cast.push((Source::Ready(shape.clone()), *pose, *flags));
    }

    let mut plain = HeapScene::with_capacity(cast.len()).unwrap();
    for (id, (source, pose, flags)) in (0..).zip(&cast) {
        plain.insert(Id(id), collider(source.with_any_tree(random), *pose, *flags)).unwrap();
    }
    let winding = by_a_winding_way(&cast, size, random);
    assert_eq!(plain.checksum(), winding.checksum());

    let scenes = [(&plain, Vec3::ZERO), (&winding, Vec3::ZERO)];
    Digest::of(&[(); 2].map(|()| Questions::new(random, size).compare(scenes)))
}

fn by_a_winding_way(cast: &Cast, size: Real, random: &mut Generator) -> HeapScene {
    let mut scene = HeapScene::with_capacity((IDS + random.below(32)) as usize).unwrap();
    for _ in 0..random.below(60) {
        let (id, pose) = (Id(random.below(IDS)), random.pose(size));
        match (random.below(12), scene.get(id)) {
            (0, _) => scene.set_broad_phase(broad_phase(random, size)),
            (1, _) => scene.rebuild(),
            (2, _) => scene.reserve(random.below(8) as usize).unwrap(),
            (3, _) => scene.retain(|other, _| other.0 % 3 != id.0 % 3),
            (_, None) => {
                scene.insert(id, collider(random.convex(size).into(), pose, random.bits())).unwrap()
            }
            (4 | 5, _) => drop(scene.remove(id).unwrap()),
            (6, _) => scene.set_shape(id, random.convex(size)).unwrap(),
            _ => scene.set_pose(id, pose).unwrap(),
        }
    }

    scene.retain(|id, _| (id.0 as usize) < cast.len());
    let mut moves = Vec::new();
    for (id, (source, pose, flags)) in cast.iter().enumerate().rev() {
        let (id, nearby) =
            (Id(id as u32), Pose { position: pose.position + random.vec3(size / 16), ..*pose });
        let wanted = collider(source.with_any_tree(random), nearby, *flags);
        match scene.get(id) {
            Some(_) => scene.update(id, |collider| *collider = wanted).unwrap(),
            None => scene.insert(id, wanted).unwrap(),
        }
        if random.one_in(2) { scene.set_pose(id, *pose).unwrap() } else { moves.push((id, *pose)) }
    }
    scene.set_poses(&moves).unwrap();
    scene
}
