//! A scene on a level, filled in bulk and with its clouds indexed, answers as the plain scene does.
//! So does the nearest search of a point grid as a scan.

use samehit::conformance::Generator;
use samehit::spatial::PointGrid;
use samehit::{
    Collider, Digest, Geometry, HeapScene, Id, Points, Real, SharedShape, Snapshot, Vec3,
};

use crate::questions::Questions;
use crate::world::{self, Source, broad_phase, cloud, collider, list};

type Colliders = Vec<(Id, Collider<SharedShape>)>;

pub fn run(input: &[u8]) -> u64 {
    let random = &mut Generator::from_bytes(input);
    let size = world::size(random, 26);
    let (mut plain, mut level, mut own) = (HeapScene::default(), Vec::new(), Vec::new());
    for (number, [simple, twin]) in (0u32..).zip(list(random, 12, |random| shapes(random, size))) {
        // An odd factor gives each an id of its own, in no order.
        let (id, pose) = (Id(number.wrapping_mul(0x9E37_79B1)), random.pose(size));
        let flags = random.bits() | if random.one_in(2) { 0x60 } else { 0 };
        plain.reserve(1).and_then(|()| plain.insert(id, collider(simple, pose, flags))).unwrap();
        let twin = collider(twin, pose, flags);
        if twin.is_static && !random.one_in(4) { &mut level } else { &mut own }.push((id, twin));
    }
    let level = in_bulk(level, size, random);
    let mut apart = in_bulk(own, size, random).with_level(level).unwrap();
    assert_eq!(apart.checksum(), plain.checksum());

    if random.one_in(2) {
        let (saved, mut bytes) = (apart.clone(), vec![0; apart.snapshot_len()]);
        let snapshot =
            Snapshot::from_bytes(saved.snapshot(&mut bytes).unwrap().as_bytes()).unwrap();
        let shapes = || saved.iter_own().map(|(_, it)| it.shape.clone());
        apart.clear();
        let find = |key| shapes().find(|it| it.shape().key() == Some(key));
        apart.restore(snapshot, find).unwrap();
    }

    let questions = Questions::new(random, size);
    let asker = clouds(random, size, 24);
    let [scanned, indexed] = asker.each_ref().map(|it| questions.with_shape(it.shape()));
    let answers = [questions.ask(&plain), scanned.ask(&plain)];
    assert_eq!([questions.ask(&apart), indexed.ask(&apart)], answers, "{questions:?} in {plain:?}");
    Digest::of(&(answers, nearest(random, size)))
}

/// One shape twice: if it is a cloud, the second has an index.
fn shapes(random: &mut Generator, size: Real) -> [SharedShape; 2] {
    if random.one_in(4) {
        return clouds(random, size, 70);
    }
    let shape = Source::new(random, size).with_any_tree(random);
    [shape.clone(), shape]
}

fn clouds(random: &mut Generator, size: Real, most: u32) -> [SharedShape; 2] {
    let spread = size / (1 << random.below(6));
    let (points, radius) = (cloud(random, spread, most), random.length(size / 4));
    let mut buffer = vec![Vec3::ZERO; Points::buffer_len(points.len())];
    [Points::new(&points, radius), Points::indexed(&points, radius, &mut buffer)]
        .map(|points| SharedShape::copy_of(points.unwrap()))
}

fn in_bulk(mut colliders: Colliders, size: Real, random: &mut Generator) -> HeapScene {
    let mut scene = HeapScene::with_capacity(colliders.len() + random.below(16) as usize).unwrap();
    scene.set_broad_phase(broad_phase(random, size));
    let later = colliders.split_off(random.below(colliders.len() as u32 + 1) as usize);
    scene.insert_all(colliders).unwrap();
    if let Some(first) = later.first() {
        assert!(scene.insert_all(later.iter().chain([first]).cloned()).is_err());
    }
    scene.insert_all(later).unwrap();
    scene
}

fn nearest(random: &mut Generator, size: Real) -> Option<u32> {
    let (points, centre, wanted) = (cloud(random, size, 60), random.vec3(size * 2), random.bits());
    let radius = if random.one_in(3) { Real::MAX } else { random.length(size * 2) };
    let is_wanted = |index: u32| wanted >> (index % 32) & 1 != 0;
    let square = |steps: i32| i128::from(steps).pow(2);
    let gaps =
        points.iter().map(|&point| (point - centre).to_bits().map(square).iter().sum::<i128>());
    let close =
        gaps.zip(0..).filter(|&(gap, index)| is_wanted(index) && gap <= square(radius.to_bits()));
    let expected = close.min().map(|(_, index)| index);
    let mut buffer = vec![0; PointGrid::buffer_len(points.len())];
    let build = if random.one_in(2) { PointGrid::hashed } else { PointGrid::uniform };
    let grid = build(&points, world::size(random, 26), &mut buffer).unwrap();
    assert_eq!(grid.nearest(centre, radius, is_wanted), expected);
    expected
}
