//! Snapshots, checksums, events and planar contacts.

use crate::dice::Dice;
use crate::world::{COOKED, Model, cooked_by_key, fixed_scene, scene_with_a_past};
use samehit::*;

pub fn bytes_of<S: Storage>(scene: &Scene<S>) -> Vec<u8> {
    let mut bytes = vec![0xaa; scene.snapshot_len()];
    assert_eq!(scene.snapshot(&mut bytes).unwrap().checksum(), scene.checksum());
    bytes
}

pub fn open(bytes: &[u8]) -> Snapshot<'_> {
    Snapshot::from_bytes(bytes).unwrap()
}

fn contents(scene: &FixedScene<'static, 64>) -> Model {
    scene.iter().map(|(id, collider)| (id, *collider)).collect()
}

#[test]
fn a_snapshot_has_no_past_and_restores_every_bit_over_any_scene() {
    for seed in 0..crate::cases(100) {
        let mut dice = Dice::new(seed);
        let model = dice.model(50);
        let bytes = bytes_of(&scene_with_a_past(&mut dice, &model));
        assert_eq!(bytes, bytes_of(&fixed_scene(&model)));
        let triangles =
            model.iter().filter(|(_, it)| matches!(it.shape, Shape::Triangle(_))).count();
        assert!(bytes.len() <= 32 + 64 * model.len() + 36 * triangles);

        let mut scene = fixed_scene(&dice.model(64));
        scene.set_broad_phase(dice.broad_phase());
        scene.restore(open(&bytes), cooked_by_key).unwrap();
        assert_eq!(contents(&scene), model);
        let pairs = |scene: &FixedScene<64>| {
            scene.candidate_pairs(Real::ONE, &mut [Pair::EMPTY; 2000]).to_vec()
        };
        assert_eq!(pairs(&scene), pairs(&fixed_scene(&model)));
    }
}

/// One collider of each kind that needs no cooked bytes, and a mesh.
fn sample() -> Model {
    let turn = Rotation::from_bits([1, 2, 3, 4]).unwrap();
    let shapes: [Shape; 8] = [
        Sphere::new(real!(1)).unwrap().into(),
        Capsule::new(real!(1), real!(0.5)).unwrap().into(),
        Cuboid::new(vec3!(1, 2, 3)).unwrap().rounded(real!(0.25)).unwrap().into(),
        Cylinder::new(real!(2), real!(3)).unwrap().into(),
        Cone::new(real!(4), real!(5)).unwrap().into(),
        Triangle::new([Vec3::X, Vec3::Y, -Vec3::Z]).unwrap().into(),
        Plane::new(Dir::NEG_Z).into(),
        Shape::from_bytes(&COOKED[0]).unwrap(),
    ];
    let collider = |(index, shape): (u32, Shape<'static>)| {
        let pose = Pose::new(Vec3::from_ints(index as i32, -2, 300), turn);
        let flagged = Collider::new(shape).with_static(index & 1 != 0).with_sensor(index & 2 != 0);
        (
            Id(10 * index),
            flagged.with_enabled(index & 4 == 0).at(pose).with_layers(index).with_group(7),
        )
    };
    (0..).zip(shapes).map(collider).collect()
}

#[test]
fn a_stored_snapshot_of_version_one_still_restores() {
    let mut scene = FixedScene::<64>::new();
    scene.restore(open(include_bytes!("snapshot-v1.bin")), cooked_by_key).unwrap();
    assert_eq!(contents(&scene), sample());
    assert_eq!(scene.checksum(), open(include_bytes!("snapshot-v1.bin")).checksum());
}

#[test]
fn a_refused_restore_changes_nothing() {
    let bytes = bytes_of(&fixed_scene(&sample()));
    let (key, other) = (sample()[7].1.shape.key().unwrap(), Shape::from_bytes(&COOKED[1]).unwrap());
    let mut scene = fixed_scene(&sample()[..2].to_vec());
    let wrong = Err(SceneError::WrongGeometry { id: Id(70), key }.into());
    assert_eq!(scene.restore(open(&bytes), |_| None), wrong);
    assert_eq!(scene.restore(open(&bytes), |_| Some(other)), wrong);
    assert_eq!(contents(&scene), sample()[..2]);
    let cramped = FixedScene::<7>::new().restore(open(&bytes), cooked_by_key);
    assert_eq!(cramped, Err(SceneError::TooManyColliders { needed: 8, capacity: 7 }.into()));
    let needed = scene.snapshot_len();
    assert_eq!(
        scene.snapshot(&mut vec![0; needed - 1]).err(),
        Some(Error::BufferTooSmall { needed })
    );
}

#[test]
fn damaged_bytes_are_refused_or_restore_to_what_they_say() {
    let (mut dice, whole) = (Dice::new(8), bytes_of(&fixed_scene(&sample())));
    assert!((0..whole.len()).all(|len| Snapshot::from_bytes(&whole[..len]).is_err()));
    let mut outcomes = [0; 2];
    for _ in 0..crate::cases(4000) {
        let mut bytes = whole.clone();
        bytes[24 + dice.below(whole.len() as u32 - 24) as usize] ^= 1 << dice.below(8);
        assert_eq!(Snapshot::from_bytes(&bytes).err(), Some(CookedError::Corrupt.into()));
        let repaired =
            Digest::new().add_bytes(&bytes[..12]).add_bytes(&bytes[16..]).finish() as u32;
        bytes[12..16].copy_from_slice(&repaired.to_le_bytes());
        let mut scene = fixed_scene(&sample());
        let outcome = Snapshot::from_bytes(&bytes).and_then(|it| scene.restore(it, cooked_by_key));
        assert_eq!(bytes_of(&scene), if outcome.is_ok() { bytes } else { whole.clone() });
        outcomes[usize::from(outcome.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 500), "{outcomes:?}");
}

#[test]
fn a_diff_names_the_first_collider_and_field_and_the_checksum_sees_each() {
    type Change = fn(&mut Collider<Shape<'static>>);
    let changes: [(Field, Change); 9] = [
        (Field::Shape, |it| it.shape = Triangle::new([Vec3::X, Vec3::Y, Vec3::Z]).unwrap().into()),
        (Field::Position, |it| it.pose.position.z += Real::STEP),
        (Field::Rotation, |it| it.pose.rotation = Rotation::IDENTITY),
        (Field::Layers, |it| it.layers ^= 1 << 31),
        (Field::Mask, |it| it.mask = 0),
        (Field::Group, |it| it.group = 0),
        (Field::Static, |it| it.is_static ^= true),
        (Field::Sensor, |it| it.is_sensor ^= true),
        (Field::Enabled, |it| it.is_enabled ^= true),
    ];
    let base = fixed_scene(&sample());
    let diff = |other: &FixedScene<64>| {
        let (ours, theirs) = (bytes_of(&base), bytes_of(other));
        let found = open(&ours).diff(&open(&theirs));
        assert_eq!(found, open(&theirs).diff(&open(&ours)));
        assert_eq!(found.is_none(), base.checksum() == other.checksum());
        found.map(|it| (it.id, it.field))
    };
    assert_eq!(diff(&base), None);
    for (id, (field, change)) in
        [Id(0), Id(50)].into_iter().flat_map(|id| changes.map(|it| (id, it)))
    {
        let mut other = base.clone();
        other.update(id, change).unwrap();
        assert_eq!(diff(&other), Some((id, field)));
        other.remove(Id(70)).unwrap();
        assert_eq!(diff(&other), Some((id, field)));
    }
    for id in [Id(0), Id(30), Id(70)] {
        let mut other = base.clone();
        other.remove(id).unwrap();
        assert_eq!(diff(&other), Some((id, Field::Presence)));
    }
}

#[test]
fn events_begin_stay_end_and_roll_back() {
    let ball = |x| Collider::new(Sphere::new(real!(1)).unwrap()).at(Vec3::from_ints(x, 0, 0));
    let mut scene = FixedScene::<4>::new();
    for (id, collider) in [(3, ball(0)), (1, ball(1)), (2, ball(9).with_sensor(true))] {
        scene.insert(Id(id), collider).unwrap();
    }
    let tick = |scene: &FixedScene<4>, state: &mut Touches<4>| {
        let before = std::mem::replace(state, Touches::of(scene, Real::ZERO).unwrap());
        state
            .since(&before)
            .map(|it| (it.pair.a.0, it.pair.b.0, it.pair.is_sensor, it.phase))
            .collect::<Vec<_>>()
    };
    let mut state = Touches::EMPTY;
    assert_eq!(tick(&scene, &mut state), [(1, 3, false, Phase::Began)]);
    assert_eq!(tick(&scene, &mut state), [(1, 3, false, Phase::Stayed)]);
    let mut saved = state;
    scene.set_pose(Id(1), vec3!(8, 0, 0)).unwrap();
    let leaving = [(1, 2, true, Phase::Began), (1, 3, false, Phase::Ended)];
    assert_eq!(tick(&scene, &mut state), leaving);
    assert_eq!(tick(&scene, &mut saved), leaving);
    assert_eq!(saved, state);
    scene.update(Id(2), |it| it.is_sensor = false).unwrap();
    assert_eq!(tick(&scene, &mut state), [(1, 2, true, Phase::Ended), (1, 2, false, Phase::Began)]);
    assert_eq!(
        Touches::<0>::of(&scene, Real::ZERO),
        Err(SceneError::TooManyTouches { capacity: 0 }.into())
    );
    scene.remove(Id(2)).unwrap();
    assert_eq!(tick(&scene, &mut state), [(1, 2, false, Phase::Ended)]);
}

fn planar(up: Dir, a: Collider<Shape>, b: Collider<Shape>) -> Vec<PlanarContact> {
    let mut scene = FixedScene::<2>::new();
    scene.insert(Id(0), a).and(scene.insert(Id(1), b)).unwrap();
    scene.planar_contacts(up, Real::ZERO, &mut [PlanarContact::EMPTY; 64]).to_vec()
}

#[test]
fn stacked_units_are_pushed_apart_sideways() {
    let slab = Collider::new(Cuboid::new(vec3!(1, 0.25, 2)).unwrap());
    let contact = planar(Dir::Y, slab, slab.at(vec3!(0.25, 0.125, 0.5)))[0];
    assert_eq!(contact.normal, Dir::X);
    assert!((contact.distance - real!(-1.75)).abs() <= MAX_ERROR, "{contact:?}");

    let ball = Collider::new(Sphere::new(real!(2.5)).unwrap());
    let contact = planar(Dir::Y, ball, ball.at(vec3!(0, 3, -1)))[0];
    assert_eq!(contact.normal, Dir::NEG_Z);
    assert!((contact.distance - real!(-3)).abs() <= MAX_ERROR, "{contact:?}");

    let (floor, resting) = (Collider::new(Plane::new(Dir::Y)), slab.at(vec3!(0, 0.25, 0)));
    assert_eq!(planar(Dir::Y, floor, resting), []);
    assert_eq!(planar(Dir::Y, slab.at(vec3!(0, -0.25, 0)), resting), []);
    assert_eq!(planar(Dir::X, floor, slab)[0].normal, Dir::Y);
}

#[test]
fn a_planar_contact_lies_in_the_plane_and_separates_the_pair() {
    let (mut dice, mut pushed) = (Dice::new(4), 0);
    for _ in 0..crate::cases(2000) {
        let slanted = Dir::new(dice.point(real!(1))).unwrap();
        let up = dice.pick(&[Dir::Y, Dir::Z, slanted]);
        let [a, b] = [(); 2].map(|()| {
            let pose = dice.pose();
            Collider::new(dice.mover())
                .at(Pose::new(pose.position / dice.pick(&[8, 8, 1 << 30]), pose.rotation))
        });
        if [a, b].iter().any(|it| matches!(it.shape, Shape::Compound(_))) {
            continue;
        }
        let gap = |push: Vec3| {
            let moved =
                Body::new(b.shape, Pose::new(b.pose.position + push, b.pose.rotation)).unwrap();
            Placed::new(a.shape, a.pose).unwrap().nearest(moved, Real::MAX).unwrap().distance
        };
        let push = planar(up, a, b).first().map_or(Vec3::ZERO, |contact| {
            assert!(contact.normal.dot(up).abs() < Unit::ratio(1, 1 << 20));
            contact.normal * -contact.distance
        });
        pushed += u32::from(push != Vec3::ZERO);
        let left = gap(push);
        assert!(left >= -MAX_ERROR * 3, "{a:?} {b:?} {up}: {left} after {push}");
        assert!(push == Vec3::ZERO || left <= real!(0.01), "{a:?} {b:?} {up}: {left} after {push}");
    }
    assert!(pushed > 500, "{pushed}");
}
