//! Stored voxels, terrain and scales still open.

use crate::answers::Question;
use crate::dice::Dice;
use crate::rollback::open;
use crate::voxels::{build, clumps};
use crate::world::COOKED;
use samehit::*;

/// Written from the inputs below, by the version in each name. Never write them again.
const SHAPES: [&[u8]; 3] = [
    include_bytes!("fixtures/voxels-1.bin"),
    include_bytes!("fixtures/terrain-1.bin"),
    include_bytes!("fixtures/compound-2.bin"),
];
const SNAPSHOT: &[u8] = include_bytes!("fixtures/snapshot-2.bin");

fn fresh() -> [Vec<u8>; 3] {
    let hull = Shape::from_bytes(&COOKED[2]).unwrap().scaled(vec3!(2, -1, 0.5)).unwrap();
    let terrain = TerrainBuilder::new(Heightfield::from_bytes(&COOKED[1]).unwrap());
    [
        build(&clumps(&mut Dice::new(2), 7), real!(0.5), 7),
        terrain.range(real!(-1), real!(3)).build().unwrap(),
        CompoundBuilder::new(&[(hull, vec3!(1, 0, 0).into())]).build().unwrap(),
    ]
}

#[test]
fn files_with_voxels_terrain_and_scales_still_open_and_answer() {
    let (bytes, mut dice) = (fresh(), Dice::new(1));
    let mut expected = FixedScene::<6>::new();
    for (id, bytes) in (0..6).zip(bytes.iter().cycle()) {
        let shape = Shape::from_bytes(bytes).unwrap().scaled(vec3!(1, 1, 1) * (1 - id / 3 * 3));
        expected.insert(Id(id as u32), Collider::new(shape.unwrap()).at(dice.pose())).unwrap();
    }
    let (stored, mut found) =
        (SHAPES.map(|it| Shape::from_bytes(it).unwrap()), FixedScene::<6>::new());
    found
        .restore(open(SNAPSHOT), |key| stored.into_iter().find(|it| it.key() == Some(key)))
        .unwrap();
    assert_eq!(found.checksum(), expected.checksum());
    for question in [(); 20].map(|()| Question::new(&mut dice)) {
        assert_eq!(question.ask(&found), question.ask(&expected));
    }
}

#[test]
fn a_snapshot_on_a_level_still_opens_on_that_level_alone() {
    let stored = open(include_bytes!("fixtures/snapshot-2-level.bin"));
    let floor = Collider::new(Cuboid::new(vec3!(9, 1, 9)).unwrap()).with_static(true);
    let mut levels = [FixedScene::<1>::new(), FixedScene::new()];
    levels[0].insert(Id(0), floor).unwrap();
    levels[1].insert(Id(0), floor.at(Vec3::X)).unwrap();
    let [mut scene, mut elsewhere] =
        levels.each_ref().map(|level| FixedScene::<1>::new().with_level(level).unwrap());
    scene.restore(stored, |_| None).unwrap();
    let hits = &mut [RayHit::EMPTY; 4];
    let hits = scene.raycast_all(Ray::between(vec3!(2, 9, 0), vec3!(2, 0, 0)), Filter::ALL, hits);
    assert!(
        hits.iter().map(|hit| (hit.id, hit.point.y)).eq([(Id(7), real!(3.5)), (Id(0), real!(1))])
    );
    let refusal = elsewhere.restore(stored, |_| None);
    assert!(matches!(refusal, Err(Error::Scene(SceneError::WrongLevel { .. }))));
}
