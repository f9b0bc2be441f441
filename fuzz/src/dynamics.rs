//! Bodies and joints of any shape, mass and speed. Their next state depends on the present one
//! alone, and any state that opens can be stepped.

use bumpalo::Bump;
use samehit::conformance::Generator;
use samehit::dynamics::{
    BodyJoint, BufferDynamics, Capacities, DynamicsSnapshot, FixedDynamics, HeapDynamics, Locks,
    Material, RigidBody, Settings, Workspace,
};
use samehit::{
    BufferScene, Digest, Error, FixedScene, Geometry, HeapScene, Id, Memory, Real, SharedShape,
    Vec3, Wide, real,
};

use crate::cooked::forge;
use crate::world::{Source, broad_phase, collider, list, pick};

const COLLIDERS: u32 = 6;
const TICKS: usize = 8;

pub fn run(input: &[u8]) -> u64 {
    // The edits come first, so that the fuzzer can change them and keep the rest.
    let (edits, rest) = input.split_at(input.len().min(40));
    let (edits, random) = (&mut Generator::from_bytes(edits), &mut Generator::from_bytes(rest));
    let size = Real::from_bits(1024 << random.below(13));
    let sources = list(random, COLLIDERS, |random| Source::new(random, size));
    let shapes: Vec<SharedShape> = sources.iter().map(|it| it.with_any_tree(random)).collect();
    let geometry = |key| shapes.iter().find(|it| it.shape().key() == Some(key)).cloned();

    let room = || HeapScene::with_capacity(COLLIDERS as usize).unwrap();
    let (mut scene, mut dynamics, mut workspace) = (room(), HeapDynamics::new(), Workspace::new());
    for (shape, id) in shapes.iter().zip((0..).map(Id)) {
        let flags = if random.one_in(4) { random.bits() } else { 0 };
        scene.insert(id, collider(shape.clone(), random.pose(size), flags)).unwrap();
        if !random.one_in(4) {
            _ = dynamics.insert(&scene, id, body(random, size));
        }
    }
    let (mut digest, mut bytes) = (Digest::new(), Vec::new());
    for _ in 0..TICKS {
        for _ in 0..random.below(3) {
            let before = (dynamics.clone(), scene.checksum());
            if meddle(&mut scene, &mut dynamics, random, size).is_err() {
                assert!(dynamics == before.0 && scene.checksum() == before.1);
            }
        }
        bytes.resize(dynamics.snapshot_len(&scene), 0);
        let snapshot = dynamics.snapshot(&scene, &mut bytes);
        let snapshot = snapshot.unwrap_or_else(|error| panic!("{error}: {dynamics:?}"));
        assert_eq!(snapshot.checksum(), dynamics.checksum(&scene));

        // The twin has no past, another broad phase and another origin.
        let (mut twin_scene, mut twin, origin) =
            (room(), HeapDynamics::new(), random.vec3(real!(999)));
        twin_scene.set_broad_phase(broad_phase(random, size));
        twin.restore(&mut twin_scene, snapshot, geometry).unwrap();
        twin.shift_origin(&mut twin_scene, origin).unwrap();
        let report = dynamics.step(&mut scene, &mut workspace);
        assert_eq!(twin.step(&mut twin_scene, &mut Workspace::new()), report);
        twin.shift_origin(&mut twin_scene, -origin).unwrap();
        assert_eq!((&twin, twin_scene.checksum()), (&dynamics, scene.checksum()), "from {origin}");
        digest.add(&report).add(&dynamics.checksum(&scene));
    }

    assert_lent_memory_steps_alike(&bytes, &shapes);

    let (forged, mut cramped) = (forge(bytes, edits), FixedDynamics::<6, 8, 4, 4>::new());
    let opened = DynamicsSnapshot::from_bytes(&forged);
    if opened.and_then(|it| cramped.restore(&mut scene, it, geometry)).is_ok() {
        for _ in 0..3 {
            digest.add(&cramped.step(&mut scene, &mut Workspace::new()));
        }
        digest.add(&cramped.checksum(&scene));
    }
    digest.finish()
}

struct Arena<'m>(&'m Bump);

impl<'m> Memory<'m> for Arena<'m> {
    fn lend<T: Copy + 'm>(&mut self, len: usize, blank: T) -> Option<&'m mut [T]> {
        Some(self.0.alloc_slice_fill_copy(len, blank))
    }
}

/// A copy of a state in lent memory goes on as one in fixed arrays does, even when it runs out of room.
fn assert_lent_memory_steps_alike(bytes: &[u8], shapes: &[SharedShape]) {
    let snapshot = DynamicsSnapshot::from_bytes(bytes).unwrap();
    let geometry = |key| shapes.iter().map(Geometry::shape).find(|it| it.key() == Some(key));
    let (mut scene, mut fixed) = (FixedScene::<9>::new(), FixedDynamics::<6, 8, 4, 4>::new());
    let (bump, room) = (Bump::new(), Capacities::new(6, 8, 4).with_pieces(4));
    let memory = &mut Arena(&bump);
    let [mut first, mut copy] = [(); 2].map(|()| {
        (BufferScene::new_in(9, memory).unwrap(), BufferDynamics::new_in(room, memory).unwrap())
    });
    let restored = fixed.restore(&mut scene, snapshot, geometry);
    assert_eq!(first.1.restore(&mut first.0, snapshot, geometry), restored);
    copy.0.copy_from(&first.0).unwrap();
    copy.1.copy_from(&first.1).unwrap();
    let report = copy.1.step(&mut copy.0, &mut Workspace::new_in(room, memory).unwrap());
    assert_eq!(report, fixed.step(&mut scene, &mut Workspace::new()));
    assert_eq!(copy.1.checksum(&copy.0), fixed.checksum(&scene));
}

fn any_vector(random: &mut Generator, most: Real) -> Vec3 {
    random.vec3(most) / (1 << random.below(12))
}

fn body(random: &mut Generator, size: Real) -> RigidBody {
    let mass = Wide::from_bits(1 << (23 + random.below(29)));
    let body = if random.one_in(6) { RigidBody::kinematic() } else { RigidBody::of_mass(mass) };
    let material = Material::new(random.length(real!(16)) / 4, random.length(Real::ONE)).unwrap();
    let body = body
        .with_velocity(any_vector(random, real!(230)))
        .with_angular_velocity(any_vector(random, (real!(100) / size).min(real!(570))))
        .with_material(material);
    match random.below(8) {
        0 => body.with_locks(Locks::new(flags(random), flags(random))),
        1 => body.with_center_of_mass(random.vec3(size / 2)),
        2 => body.with_damping(random.length(real!(1000)), random.length(real!(1000))),
        3 => body.with_gravity_scale(random.real(real!(16))),
        _ => body,
    }
}

fn flags(random: &mut Generator) -> [bool; 3] {
    [(); 3].map(|()| random.one_in(2))
}

fn joint(random: &mut Generator, id: Id, size: Real) -> BodyJoint {
    let reach = pick(random, &[size, size, size, real!(500)]);
    let (anchor, axis) = (random.vec3(reach), random.dir());
    let limits = (-random.length(real!(3)), random.length(real!(3)));
    let motor = (random.real(real!(400)), Wide::from_bits(1 << random.below(63)));
    let joint = match random.below(8) {
        0 => BodyJoint::ball(id, anchor),
        1 => BodyJoint::fixed(id),
        2 => BodyJoint::hinge(id, anchor, axis),
        3 => BodyJoint::hinge(id, anchor, axis)
            .with_limits(limits.0, limits.1)
            .with_motor(motor.0, motor.1),
        4 => BodyJoint::slider(id, axis).with_limits(limits.0, limits.1),
        5 => BodyJoint::slider(id, axis).with_motor(motor.0, motor.1),
        6 => BodyJoint::distance(id, anchor, random.vec3(reach)),
        _ => BodyJoint::distance(id, anchor, Vec3::ZERO).with_limits(Real::ZERO, limits.1),
    };
    let joint = joint.with_collisions(random.one_in(2));
    if random.one_in(3) { joint } else { joint.to(Id(random.below(COLLIDERS))) }
}

/// One of the things that a game does between steps.
fn meddle(
    scene: &mut HeapScene,
    dynamics: &mut HeapDynamics,
    random: &mut Generator,
    size: Real,
) -> Result<(), Error> {
    let (id, push) = (Id(random.below(COLLIDERS)), any_vector(random, Real::MAX));
    match random.below(16) {
        0 => dynamics.apply_impulse(scene, id, push, Some(random.vec3(size))),
        1 => dynamics.apply_force(scene, id, push, Some(random.vec3(size))),
        2 => dynamics.apply_torque(scene, id, push),
        3 => dynamics.move_to(scene, id, random.pose(size)),
        4 => dynamics.replace(scene, id, body(random, size)),
        5 => dynamics.remove(id),
        6 => dynamics.remove_joint(id),
        7 => scene.remove(id).map(drop),
        8 => scene.set_pose(id, random.pose(size)),
        9 => scene.set_shape(id, random.convex(size)),
        10 => {
            let settings = Settings::DEFAULT.with_hz(pick(random, &[15, 30, 1000]));
            let settings = settings.with_gravity(any_vector(random, real!(577)));
            dynamics.set_settings(settings.with_substeps(random.below(17)))
        }
        _ => dynamics.insert_joint(scene, Id(random.below(4)), joint(random, id, size)),
    }
}
