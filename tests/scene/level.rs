//! A scene on a level, against the one scene that holds the colliders of both.

use std::sync::Arc;

use crate::answers::Question;
use crate::dice::Dice;
use crate::rollback::{bytes_of, open};
use crate::world::{Model, cooked_by_key, fixed_scene, scene_with_a_past, shared};
use samehit::*;

/// Most static colliders go to the level, and some stay with those that move.
fn split(model: &Model, dice: &mut Dice) -> (Model, Model) {
    model.iter().partition(|(_, it)| it.is_static && !dice.one_in(4))
}

fn mostly_static(dice: &mut Dice) -> Model {
    let mut model = dice.model(50);
    model.iter_mut().for_each(|(_, it)| it.is_static |= dice.one_in(2));
    model
}

/// Everything that a scene says about itself.
fn survey<S: Storage>(scene: &Scene<S>, margin: Real, room: usize) -> [u64; 10] {
    let (pairs, manifolds) = (&mut vec![Pair::EMPTY; room], &mut vec![Manifold::EMPTY; room]);
    let line =
        |(id, it): (Id, &Collider<S::Geometry>)| (id, it.pose, scene.placed(id).unwrap().pose());
    let mut both_ends = scene.iter().map(line);
    let zigzag = (0..)
        .map_while(|turn| if turn % 3 == 0 { both_ends.next_back() } else { both_ends.next() });
    [
        Digest::of(&scene.contacts(margin, manifolds)),
        Digest::of(&scene.merged_contacts(margin, manifolds)),
        Digest::of(&scene.planar_contacts(Dir::Y, margin, &mut vec![PlanarContact::EMPTY; room])),
        Digest::of(&scene.touching(margin, pairs)),
        Digest::of(&scene.sensor_overlaps(pairs)),
        Digest::of(&scene.candidate_pairs(margin, pairs)),
        Digest::of(&scene.iter().map(line).collect::<Vec<_>>()[..]),
        Digest::of(&zigzag.collect::<Vec<_>>()[..]),
        scene.len() as u64,
        scene.checksum(),
    ]
}

#[test]
fn a_scene_on_a_level_answers_as_the_one_scene_does() {
    let mut pairs_with_the_level = 0;
    for seed in 0..crate::cases(40) {
        let mut dice = Dice::new(seed);
        let model = mostly_static(&mut dice);
        let (whole, (level, own)) = (fixed_scene(&model), split(&model, &mut dice));
        let borrowed = fixed_scene(&level);
        let fixed = fixed_scene(&own).with_level(&borrowed).unwrap();
        let heap = scene_with_a_past(&mut dice, &own);
        let heap = heap.with_level(scene_with_a_past(&mut dice, &level)).unwrap();
        for _ in 0..8 {
            let question = Question::new(&mut dice);
            let expected = question.ask(&whole);
            assert_eq!(question.ask(&fixed), expected, "seed {seed}: {question:?}");
            assert_eq!(question.ask(&heap), expected, "seed {seed}: {question:?}");
        }
        let (margin, room) =
            (dice.pick(&[real!(-0.1), Real::ZERO, real!(0.5)]), dice.pick(&[3, 4000]));
        let expected = survey(&whole, margin, room);
        assert_eq!(survey(&fixed, margin, room), expected, "seed {seed}");
        assert_eq!(survey(&heap, margin, room), expected, "seed {seed}");
        assert!(fixed.iter_own().map(|(id, it)| (id, *it)).eq(own));
        let mut pairs = [Pair::EMPTY; 100];
        let pairs = fixed.touching(margin, &mut pairs);
        pairs_with_the_level += pairs.iter().filter(|it| borrowed.get(it.a).is_some()).count();
    }
    assert!(pairs_with_the_level > 40, "{pairs_with_the_level}");
}

#[test]
fn changes_and_rollbacks_keep_step_with_the_one_scene() {
    for seed in 0..crate::cases(30) {
        let mut dice = Dice::new(seed);
        let model = mostly_static(&mut dice);
        let (level, own) = split(&model, &mut dice);
        let mut whole = scene_with_a_past(&mut dice, &model);
        let level = Arc::new(scene_with_a_past(&mut dice, &level));
        let mut apart = scene_with_a_past(&mut dice, &own).with_level(level.clone()).unwrap();
        let (saved, bytes, start) =
            (apart.clone(), bytes_of(&apart), survey(&whole, Real::ONE, 99));
        assert_eq!(Arc::strong_count(&level), 3);
        assert_eq!(
            (open(&bytes).len(), bytes.len()),
            (own.len(), fixed_scene(&own).snapshot_len())
        );

        for _ in 0..20 {
            let near = model.get(dice.below(50) as usize).map_or(0, |(id, _)| id.0);
            let (id, collider) = (Id(near + dice.below(2)), shared(&dice.collider()));
            let (change, moves) = (dice.below(5), [(id, collider.pose)]);
            whole.reserve(1).and(apart.reserve(1)).unwrap();
            macro_rules! change {
                ($scene:ident) => {
                    match change {
                        0 => $scene.insert(id, collider.clone()),
                        1 => $scene.insert_all([(id, collider.clone())]),
                        2 => $scene.remove(id).map(drop),
                        3 => $scene.update(id, |it| *it = collider.clone()),
                        _ => $scene.set_poses(&moves),
                    }
                };
            }
            let is_refused = change >= 2 && level.get(id).is_some();
            let expected =
                if is_refused { Err(SceneError::InLevel(id).into()) } else { change!(whole) };
            assert_eq!(change!(apart), expected, "seed {seed}");
        }
        assert_eq!(survey(&apart, Real::ONE, 99), survey(&whole, Real::ONE, 99), "seed {seed}");
        assert_eq!(apart == saved, apart.checksum() == saved.checksum());

        let mut restored = apart.clone();
        restored.restore(open(&bytes), |key| cooked_by_key(key).map(Into::into)).unwrap();
        apart.clone_from(&saved);
        assert!(apart == saved && restored == saved);
        assert_eq!([&apart, &restored].map(|scene| survey(scene, Real::ONE, 99)), [start; 2]);
    }
}

fn prop(x: i32) -> Collider<Shape<'static>> {
    Collider::new(Cuboid::new(vec3!(1, 1, 1)).unwrap())
        .at(Vec3::from_ints(x, 0, 0))
        .with_static(true)
}

#[test]
fn a_level_is_static_shares_no_id_and_outlasts_the_scene_on_it() {
    let level = fixed_scene(&vec![(Id(3), prop(0)), (Id(8), prop(5))]);
    let loose = fixed_scene(&vec![(Id(8), prop(1).with_static(false))]);
    let refusal = FixedScene::<1>::new().with_level(&loose).err();
    assert_eq!(refusal, Some(SceneError::NotStatic(Id(8)).into()));
    assert_eq!(loose.with_level(&level).err(), Some(SceneError::DuplicateId(Id(8)).into()));

    let mut scene: FixedLevelScene<1, 64> = FixedScene::new().with_level(&level).unwrap();
    scene.insert(Id(4), prop(2)).unwrap();
    assert_eq!((scene.len(), scene.capacity(), scene.is_empty()), (3, 3, false));
    assert_eq!(scene.insert(Id(5), prop(2)), Err(SceneError::Full { capacity: 3 }.into()));
    assert_eq!(scene.shift_origin(Vec3::X), Err(SceneError::InLevel(Id(3)).into()));
    assert_eq!(scene.set_position(Id(8), Vec3::X), Err(SceneError::InLevel(Id(8)).into()));
    assert_eq!(scene.set_position(Id(9), Vec3::X), Err(SceneError::UnknownId(Id(9)).into()));
    assert_eq!(scene.clone().into_parts().0.iter().map(|(id, _)| id).collect::<Vec<_>>(), [Id(4)]);

    let mut emptied = scene.clone();
    scene.retain(|id, _| id != Id(4) && unreachable!());
    emptied.clear();
    assert!(scene == emptied && scene.iter().eq(level.iter()) && *scene.level() == &level);
}

#[test]
fn a_snapshot_restores_only_on_the_level_that_it_was_taken_on() {
    let [level, other] = [0, 1].map(|x| fixed_scene(&vec![(Id(3), prop(x))]));
    let mut plain = fixed_scene(&vec![(Id(1), prop(9))]);
    let [mut here, mut there] = [&level, &other].map(|it| plain.clone().with_level(it).unwrap());
    let (bytes, bare, before) = (bytes_of(&here), bytes_of(&plain), there.checksum());
    let wrong = |checksum| Err(SceneError::WrongLevel { checksum }.into());
    assert_eq!(open(&bytes).level_checksum(), level.checksum());
    assert_eq!(there.restore(open(&bytes), |_| None), wrong(level.checksum()));
    assert_eq!(plain.restore(open(&bytes), |_| None), wrong(level.checksum()));
    assert_eq!(here.restore(open(&bare), |_| None), wrong(0));
    assert!(there.checksum() == before && here != there);
    let difference = open(&bytes).diff(&open(&bytes_of(&there))).unwrap();
    assert_eq!((difference.field, &*difference.to_string()), (Field::Level, "the levels differ"));

    // A late joiner has built the level for itself, and has no room to spare.
    let level = scene_with_a_past(&mut Dice::new(1), &vec![(Id(3), prop(0))]);
    let mut joiner: HeapLevelScene = HeapScene::default().with_level(level).unwrap();
    let refusal = SceneError::TooManyColliders { needed: 2, capacity: 1 };
    assert_eq!(joiner.restore(open(&bytes), |_| None), Err(refusal.into()));
    joiner.reserve(open(&bytes).len()).and(joiner.restore(open(&bytes), |_| None)).unwrap();
    assert_eq!(std::thread::spawn(move || joiner.checksum()).join().unwrap(), here.checksum());
}

#[cfg(feature = "character")]
#[test]
fn a_character_climbs_the_level_s_stairs_and_stops_at_a_crate() {
    use samehit::character::{Character, CharacterState};
    fn walk<S: Storage>(scene: &Scene<S>) -> Vec<CharacterState> {
        let body = Capsule::new(real!(0.5), real!(0.25)).unwrap();
        let walker = Character::new(body).with_step_height(real!(0.3));
        let step = |state: &CharacterState| {
            walker.step(scene, *state, vec3!(0.125, -0.25, 0), Filter::ALL)
        };
        let start = CharacterState::at(vec3!(0, 2, 0));
        std::iter::successors(Some(start), |state| Some(step(state).unwrap().state))
            .take(90)
            .collect()
    }
    let stair = |x: i32| prop(0).at(Vec3::new(Real::from_int(2 * x), real!(0.25) * x, Real::ZERO));
    let mut model: Model = (0..5).map(|x| (Id(x as u32), stair(x))).collect();
    let (level, block) =
        (fixed_scene(&model), (Id(9), prop(0).at(vec3!(9, 3, 0)).with_static(false)));
    model.push(block);
    let path = walk(&fixed_scene(&vec![block]).with_level(&level).unwrap());
    assert_eq!(path, walk(&fixed_scene(&model)));
    assert_eq!(path[89].ground.map(|ground| ground.id), Some(Id(4)));
    assert!((path[89].position.x - real!(7.75)).abs() < real!(0.05));
}
