//! Shifting a scene and its queries by one offset shifts the points, and keeps all other bits.

use samehit::conformance::Generator;
use samehit::{Digest, HeapScene, Id, Pose, Real, Vec3};

use crate::questions::Questions;
use crate::world::{self, Source, broad_phase, collider};

pub fn run(input: &[u8]) -> u64 {
    let random = &mut Generator::from_bytes(input);
    // Everything stays far enough inside the world that no query is shortened.
    let size = world::size(random, 26);
    let offset = random.vec3(Real::from_int(9200) - size * 6);

    // A scene with room for eight or fewer lists its colliders, and uses no broad phase.
    let [mut here, mut there] = [6, 16].map(|room| HeapScene::with_capacity(room).unwrap());
    there.set_broad_phase(broad_phase(random, size));
    for id in (0..=random.below(6)).map(Id) {
        let (shape, pose, flags) =
            (Source::new(random, size).with_any_tree(random), random.pose(size), random.bits());
        let moved = Pose { position: pose.position + offset, ..pose };
        here.insert(id, collider(shape.clone(), pose, flags)).unwrap();
        there.insert(id, collider(shape, moved, flags)).unwrap();
    }

    let scenes = [(&here, Vec3::ZERO), (&there, offset)];
    let digests = [(); 2].map(|()| Questions::new(random, size).compare(scenes));
    there.shift_origin(offset).unwrap();
    assert_eq!(here.checksum(), there.checksum());
    Digest::of(&digests)
}
