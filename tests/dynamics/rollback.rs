//! The next state depends on the present one alone.

use samehit::dynamics::{
    BodyJoint, BufferDynamics, Capacities, ContactEvent, Divergence, Dynamics, DynamicsSnapshot,
    FixedDynamics, HeapDynamics, RigidBody, Room, Settings, Workspace,
};
use samehit::{
    Aabb, BroadPhase, Collider, CookedError, Digest, Dir, DynamicsError, Error, Geometry,
    HeapScene, Id, Key, Pose, Scene, SharedShape, Storage, Vec3,
};

use crate::dice::Dice;
use crate::lab::*;
use crate::memory::Budget;

const TICKS: u32 = 150;

/// Props that fall on tiles, on a mesh and on each other, with a chain and a paddle among them.
struct Yard {
    colliders: Vec<(Id, Collider<SharedShape>, Option<RigidBody>)>,
    joints: Vec<BodyJoint>,
}

impl Yard {
    fn new() -> Self {
        let (mut dice, mut list, mut joints) = (Dice::new(7), Vec::new(), Vec::new());
        let mut add = |shape, pose: Pose, body: Option<RigidBody>| {
            let id = Id(3 * list.len() as u32 + 5);
            list.push((id, Collider::new(shape).at(pose).with_static(body.is_none()), body));
            id
        };
        add(sheet(8, 2.0, |_| 0), v(0.0, -0.2, 0.0).into(), None);
        for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
            add(cube(1.0), v(x, -1.0, z).into(), None);
        }
        for k in 0..21 {
            let place = v(f64::from(k % 3) - 1.0, 0.6 + f64::from(k / 3), 0.0) + dice.point(r(0.2));
            let velocity = if k == 20 { v(0.0, -90.0, 0.0) } else { dice.point(r(1.0)) };
            let body = wood().with_velocity(velocity).with_material(material(0.5, 0.2));
            add(prop(k, 0.35, &mut dice), Pose::new(place, any_rotation(&mut dice)), Some(body));
        }
        let mut last = None;
        for link in 0..3 {
            let start = v(0.6 * f64::from(link), 2.0, 1.0);
            let id = add(block(0.3, 0.05, 0.05), (start + v(0.3, 0.0, 0.0)).into(), Some(wood()));
            let joint = BodyJoint::hinge(id, start, Dir::Z).with_limits(r(-1.0), r(1.0));
            joints.push(last.replace(id).map_or(joint, |last| joint.to(last)));
        }
        let paddle = RigidBody::kinematic().with_angular_velocity(Vec3::Y);
        add(block(1.0, 0.2, 0.05), v(1.5, 0.2, -0.5).into(), Some(paddle));
        add(cube(0.3), v(-6.0, 0.1, 6.0).into(), Some(wood()));
        Self { colliders: list, joints }
    }

    fn geometry(&self, key: Key) -> Option<SharedShape> {
        let shapes = self.colliders.iter().map(|(_, collider, _)| &collider.shape);
        shapes.into_iter().find(|shape| shape.shape().key() == Some(key)).cloned()
    }

    fn fill<S: Storage<Geometry = SharedShape>, R: Room>(
        &self,
        scene: &mut Scene<S>,
        dynamics: &mut Dynamics<R>,
        dice: &mut Dice,
    ) {
        let mut order: Vec<_> = self.colliders.iter().collect();
        order.sort_by_cached_key(|_| dice.below(1000));
        for (id, collider, body) in order {
            if scene.get(*id).is_none() {
                scene.insert(*id, collider.clone()).unwrap();
            }
            body.iter().for_each(|body| dynamics.insert(scene, *id, *body).unwrap());
        }
        let mut order: Vec<_> = self.joints.iter().zip(0..).collect();
        order.sort_by_cached_key(|_| dice.below(1000));
        for (joint, id) in order {
            dynamics.insert_joint(scene, Id(id), *joint).unwrap();
        }
    }

    fn state(&self, seed: u64) -> (HeapScene, HeapDynamics) {
        let mut state = (HeapScene::with_capacity(40 << seed).unwrap(), HeapDynamics::new());
        self.fill(&mut state.0, &mut state.1, &mut Dice::new(seed));
        state
    }
}

/// The checksum, the report and the events of each tick.
fn play<S: Storage, R: Room>(
    scene: &mut Scene<S>,
    dynamics: &mut Dynamics<R>,
    ticks: u32,
) -> Vec<u64> {
    play_in(scene, dynamics, &mut Box::new(Workspace::new()), ticks)
}

fn play_in<S: Storage, R: Room>(
    scene: &mut Scene<S>,
    dynamics: &mut Dynamics<R>,
    workspace: &mut Workspace<R>,
    ticks: u32,
) -> Vec<u64> {
    let tick = |_| {
        let mut diary = Diary::default();
        let report = dynamics.step_with(scene, workspace, &mut diary);
        Digest::of(&(dynamics.checksum(scene), report, Digest::of(&diary.events[..])))
    };
    (0..ticks).map(tick).collect()
}

fn saved<S: Storage, R: Room>(scene: &Scene<S>, dynamics: &Dynamics<R>) -> Vec<u8> {
    let mut bytes = vec![0; dynamics.snapshot_len(scene)];
    dynamics.snapshot(scene, &mut bytes).unwrap();
    bytes
}

#[test]
fn order_capacity_broad_phase_and_level_change_no_bit() {
    let yard = Yard::new();
    let (mut scene, mut dynamics) = yard.state(0);
    let expected = play(&mut scene, &mut dynamics, TICKS);
    assert!(dynamics.bodies().any(|(_, body)| body.is_asleep));

    let around = Aabb::around(Vec3::ZERO, v(3.0, 3.0, 3.0));
    for (broad, seed) in
        [BroadPhase::grid(around, r(1.0)), BroadPhase::hash(r(0.7))].into_iter().zip(1..)
    {
        let (mut scene, mut dynamics) = yard.state(seed);
        scene.set_broad_phase(broad.unwrap());
        assert_eq!(play(&mut scene, &mut dynamics, TICKS), expected);
    }

    let mut level = HeapScene::with_capacity(5).unwrap();
    let ground = yard.colliders[..5].iter().map(|(id, collider, _)| (*id, collider.clone()));
    level.insert_all(ground).unwrap();
    let mut scene = HeapScene::with_capacity(40).unwrap().with_level(level).unwrap();
    let mut dynamics = FixedDynamics::<26, 200, 3, 64>::new();
    yard.fill(&mut scene, &mut dynamics, &mut Dice::new(3));
    assert_eq!(play(&mut scene, &mut dynamics, TICKS), expected);
}

#[test]
fn a_shift_of_the_origin_changes_only_the_points() {
    let yard = Yard::new();
    let [mut here, mut there] = [0, 1].map(|seed| yard.state(seed));
    let (mut workspace, mut origin) = (Workspace::new(), Vec3::ZERO);
    for tick in 0..TICKS {
        if tick % 20 == 0 {
            let next = Dice::new(tick.into()).point(r(8000.0));
            there.1.shift_origin(&mut there.0, next - origin).unwrap();
            origin = next;
        }
        let [near, far] = [(&mut here, Vec3::ZERO), (&mut there, origin)].map(|(state, origin)| {
            let mut diary = Diary::default();
            state.1.step_with(&mut state.0, &mut workspace, &mut diary);
            let seen = |it: &ContactEvent| {
                let point = (it.phase != samehit::Phase::Ended).then(|| it.point + origin);
                (it.body, it.other, it.impulse, point)
            };
            diary.events.iter().map(seen).collect::<Vec<_>>()
        });
        assert_eq!(near, far);
    }
    there.1.shift_origin(&mut there.0, -origin).unwrap();
    assert_eq!(saved(&here.0, &here.1), saved(&there.0, &there.1));
}

#[test]
fn a_restore_or_a_clone_in_mid_flight_goes_on_alike() {
    let yard = Yard::new();
    let ((mut scene, mut dynamics), mut used) = (yard.state(0), yard.state(1));
    for _ in 0..8 {
        play(&mut scene, &mut dynamics, 7);
        dynamics.apply_force(&scene, Id(20), v(900.0, 0.0, 0.0), Some(Vec3::Y)).unwrap();
        let (bytes, mut copy) = (saved(&scene, &dynamics), (scene.clone(), dynamics.clone()));
        let snapshot = DynamicsSnapshot::from_bytes(&bytes).unwrap();
        assert_eq!(snapshot.checksum(), dynamics.checksum(&scene));
        used.1.restore(&mut used.0, snapshot, |key| yard.geometry(key)).unwrap();
        assert_eq!(used.1, dynamics);

        let expected = play(&mut scene, &mut dynamics, 9);
        assert_eq!(play(&mut used.0, &mut used.1, 9), expected);
        assert_eq!(play(&mut copy.0, &mut copy.1, 9), expected);
    }
}

/// A crate on the floor, on an upright rail.
fn tethered() -> (Lab, Id) {
    let mut lab = Lab::with_floor();
    let id = lab.add(cube(0.5), v(0.0, 0.5, 0.0), wood());
    lab.join(BodyJoint::slider(id, Dir::Y));
    lab.step();
    (lab, id)
}

#[test]
fn a_diff_names_the_first_difference_and_the_checksum_sees_it() {
    type Change = fn(&mut Lab, Id) -> Result<(), Error>;
    let changes: [(Change, &str); 5] = [
        (
            |lab, _| lab.dynamics.set_settings(Settings::DEFAULT.with_hz(61)),
            "the settings differ in `hz`",
        ),
        (|lab, id| lab.dynamics.set_velocity(id, Vec3::X), "body 1 differs in `velocity`"),
        (|lab, id| lab.dynamics.remove(id), "body 1 is in only one of the two"),
        (|lab, id| lab.scene.set_position(id, Vec3::Y), "position"),
        (|lab, id| lab.dynamics.apply_torque(&lab.scene, id, Vec3::X), "`acceleration`"),
    ];
    let (lab, _) = tethered();
    let bytes = saved(&lab.scene, &lab.dynamics);
    let before = DynamicsSnapshot::from_bytes(&bytes).unwrap();
    assert_eq!(before.diff(&before), None::<Divergence>);
    for (change, words) in changes {
        let (mut lab, id) = tethered();
        change(&mut lab, id).unwrap();
        let bytes = saved(&lab.scene, &lab.dynamics);
        let after = DynamicsSnapshot::from_bytes(&bytes).unwrap();
        let text = before.diff(&after).unwrap().to_string();
        assert!(text.contains(words) && after.checksum() != before.checksum(), "{text}");
    }
}

#[test]
fn a_snapshot_has_its_stated_size() {
    let mut lab = Lab::with_floor();
    let own = |lab: &Lab| lab.dynamics.snapshot_len(&lab.scene) - lab.scene.snapshot_len();
    assert_eq!(own(&lab), 56);
    let ids = [0.0, 5.0].map(|x| lab.add(cube(0.5), v(x, 0.5, 0.0), wood()));
    assert_eq!(own(&lab), 56 + 2 * 228);
    lab.step();
    let resting = own(&lab);
    assert_eq!(resting, 56 + 2 * (228 + 55 + 4 * 20));
    let slider = BodyJoint::slider(ids[0], Dir::X).to(ids[1]);
    lab.join(slider.with_limits(r(0.0), r(1.0)).with_motor(r(1.0), r(1.0)));
    assert_eq!(own(&lab), resting + 149);
}

#[test]
fn a_restore_that_fails_changes_nothing() {
    let yard = Yard::new();
    let (scene, dynamics) = yard.state(0);
    let mut bytes = saved(&scene, &dynamics);
    let snapshot = DynamicsSnapshot::from_bytes(&bytes).unwrap();
    let (mut lab, _) = tethered();
    lab.scene.reserve(40).unwrap();
    let before = saved(&lab.scene, &lab.dynamics);
    assert!(lab.dynamics.restore(&mut lab.scene, snapshot, |_| None).is_err());
    let full = FixedDynamics::<25, 9, 3>::new()
        .restore(&mut lab.scene, snapshot, |key| yard.geometry(key));
    assert_eq!((full, saved(&lab.scene, &lab.dynamics)), (Err(DynamicsError::Full.into()), before));

    let needed = bytes.len();
    assert_eq!(dynamics.snapshot(&scene, &mut bytes[1..]), Err(Error::BufferTooSmall { needed }));
    assert!(DynamicsSnapshot::from_bytes(&bytes[..needed - 1]).is_err());
    bytes[100] ^= 1;
    assert_eq!(DynamicsSnapshot::from_bytes(&bytes), Err(CookedError::Corrupt.into()));
}

#[test]
fn a_stored_snapshot_of_version_1_opens_and_plays_on() {
    let (bytes, mut lab) = (include_bytes!("snapshot-1.bin"), Lab::default());
    lab.scene.reserve(2).unwrap();
    let snapshot = DynamicsSnapshot::from_bytes(bytes).unwrap();
    lab.dynamics.restore(&mut lab.scene, snapshot, |_| None).unwrap();
    // A crate of 20 kg, just above the floor, slides at 2 m/s less one tick of its rail's brake.
    assert_near(lab.mass(Id(1)), 20.0, 0.0);
    assert_near(lab.velocity(Id(1))[0], 2.0 - 0.5 * G / 60.0, 0.001);
    assert_eq!(lab.run(600).awake, 0);
    assert!((0.29..=0.301).contains(&lab.at(Id(1))[0]), "{:?}", lab.at(Id(1)));
}

const ROOM: Capacities = Capacities::new(30, 256, 3);

#[test]
fn lent_memory_plays_and_rolls_back_as_the_heap_does() {
    let (mut scene, mut dynamics) = Yard::new().state(0);
    let start = (scene.clone(), dynamics.clone());
    let expected = play(&mut scene, &mut dynamics, 60);

    let memory = &mut Budget(usize::MAX);
    let mut lent = BufferDynamics::new_in(ROOM, memory).unwrap();
    let mut workspace = Workspace::new_in(ROOM, memory).unwrap();
    for _ in 0..2 {
        scene.clone_from(&start.0);
        lent.copy_from(&start.1).unwrap();
        assert_eq!(play_in(&mut scene, &mut lent, &mut workspace, 60), expected);
    }
}

#[test]
fn too_little_lent_memory_changes_nothing() {
    let (mut scene, dynamics) = Yard::new().state(0);
    let memory = &mut Budget(usize::MAX);
    assert!(BufferDynamics::new_in(ROOM, &mut Budget(1000)).is_err());
    assert!(Workspace::new_in(ROOM, &mut Budget(1000)).is_err());
    let mut lent = BufferDynamics::new_in(Capacities::new(30, 256, 2), memory).unwrap();
    assert!(lent.copy_from(&dynamics).is_err());
    assert_eq!(lent.bodies().len(), 0);

    let mut lent = BufferDynamics::new_in(ROOM, memory).unwrap();
    lent.copy_from(&dynamics).unwrap();
    let before = lent.checksum(&scene);
    for less in [Capacities::new(2, 256, 3), Capacities::new(30, 2, 3), Capacities::new(30, 256, 2)]
    {
        let report = lent.step(&mut scene, &mut Workspace::new_in(less, memory).unwrap());
        assert_eq!((report.held as usize, lent.checksum(&scene)), (lent.bodies().len(), before));
    }
}
