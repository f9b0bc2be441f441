//! The calls that `cargo xtask prove` reads. Each job is a function `prove_NAME`, which is called
//! only through a pointer, so the compiler knows nothing of its [`Inputs`].

#![expect(clippy::needless_borrows_for_generic_args, reason = "a copy would count as stack")]

use core::hint::black_box;

use samehit::character::{
    Character, CharacterState, Hit, Member, Obstacles, Solidity, Step, step_together,
};
use samehit::dynamics::{
    BodyJoint, ContactEvent, DynamicsSnapshot, FixedDynamics, FixedRoom, Hooks, Pusher, RigidBody,
    Settings, Workspace,
};
use samehit::robot::{
    Attachment, Checker, Clearance, Drive, LinkFrame, Motion, Part, Robot, Twist,
};
use samehit::{
    Body, BroadPhase, Collider, Dir, Edit, Error, Event, Filter, FixedScene, Flight, Id, Manifold,
    Pair, Placed, PlanarContact, Points, Pose, Proximity, Ray, RayHit, Real, Shape, Snapshot,
    Sweep, SweepHit, Touches, Turns, Vec3, Wide,
};

/// A smaller scene would list its colliders, and use no broad phase.
pub type Scene<'a> = FixedScene<'a, 9>;
pub type Bodies = FixedDynamics<4, 8, 2, 8>;

/// Every value that a job passes to the library. None holds a pointer to code.
pub struct Inputs<'a> {
    pub scene: &'a mut Scene<'a>,
    pub target: Placed<'a>,
    pub mesh: Option<samehit::Mesh<'a>>,
    pub body: Body<'a>,
    pub ray: Ray,
    pub sweep: Sweep<'a>,
    pub flight: Flight<'a>,
    pub id: Id,
    pub pose: Pose,
    pub vector: Vec3,
    pub axis: Dir,
    pub length: Real,
    pub turns: Turns,
    pub broad_phase: BroadPhase,
    pub bytes: &'a [u8],
    pub moves: &'a [(Id, Pose)],
    pub edits: &'a [Edit],
    pub character: Character<'a>,
    pub standing: CharacterState,
    pub step: Step,
    pub members: &'a mut [Member<'a>],
    pub arm: Arm<'a>,
    pub drive: Drive,
    pub bodies: &'a mut Bodies,
    pub workspace: &'a mut Workspace<FixedRoom<4, 8, 2, 8>>,
    pub rigid_body: RigidBody,
    pub joint: BodyJoint,
    pub settings: Settings,
    pub out: Buffers<'a>,
}

pub struct Arm<'a> {
    pub robot: Robot<'a>,
    pub link: u8,
    pub budget: u32,
    pub state: &'a [Wide],
    pub motion: Motion<'a>,
    pub padding: &'a [Real],
    pub attachments: &'a [Attachment<'a>],
    pub obstacles: &'a [&'a [(Id, Placed<'a>)]],
    pub allowed: &'a [(Part, Part)],
}

pub struct Buffers<'a> {
    pub ids: &'a mut [Id],
    pub ray_hits: &'a mut [RayHit],
    pub placed_ray_hits: &'a mut [RayHit<()>],
    pub sweep_hits: &'a mut [SweepHit],
    pub placed_sweep_hits: &'a mut [SweepHit<()>],
    pub nearest: &'a mut [Proximity],
    pub manifolds: &'a mut [Manifold],
    pub body_manifolds: &'a mut [Manifold<Id, ()>],
    pub placed_manifolds: &'a mut [Manifold<()>],
    pub planar: &'a mut [PlanarContact],
    pub pairs: &'a mut [Pair],
    pub hits: &'a mut [Hit],
    pub frames: &'a mut [LinkFrame],
    pub clearances: &'a mut [Clearance],
    pub slopes: &'a mut [Wide],
    pub twists: &'a mut [Twist],
    pub points: &'a mut [Vec3],
    pub cloud: &'a mut [Vec3],
    pub edits: &'a mut [Edit],
    pub bytes: &'a mut [u8],
}

/// Runs one call in a frame of its own, so that a job's stack is that of its deepest call.
#[inline(never)]
fn alone(call: impl FnOnce()) {
    call();
}

fn keep<T>(answer: T) {
    black_box(&answer);
}

macro_rules! jobs {
    ($it:ident; $($name:ident: [$($call:expr),* $(,)?])*) => {
        pub const JOBS: &[(&str, fn(&mut Inputs))] = &[$((stringify!($name), $name)),*];
        $(
            #[unsafe(export_name = concat!("prove_", stringify!($name)))]
            fn $name($it: &mut Inputs) {
                $(alone(|| _ = black_box(&$call));)*
            }
        )*
    };
}

jobs! { it;
    open: [
        Shape::from_bytes(it.bytes).map(|shape| keep((shape.key(), shape.bounds()))),
        Robot::from_bytes(it.bytes),
        Points::new(it.out.points, it.length),
        Points::indexed(it.out.points, it.length, it.out.cloud),
        it.target.shape().scaled(it.vector),
        Placed::new(it.target.shape(), it.pose).map(|placed| placed.bounds()),
        Body::new(it.target.shape(), it.pose),
        (Ray::between(it.vector, it.pose.position), Ray::new(it.vector, it.axis, it.length)),
        it.target.outline(it.arm.budget, keep),
        Sweep::new(it.body, it.vector),
        Flight::new(it.body, it.vector, it.axis, it.turns),
        Flight::to(it.body, it.pose),
    ]
    ray: [
        it.scene.raycast(&it.ray, filter()),
        it.scene.raycast_any(&it.ray, filter()),
        it.scene.raycast_all(&it.ray, filter(), it.out.ray_hits),
        it.target.raycast(&it.ray),
        it.target.raycast_any(&it.ray),
        it.target.raycast_all(&it.ray, it.out.placed_ray_hits),
    ]
    mesh_ray: [it.mesh.map(|mesh| mesh.raycast(&it.ray))]
    ray_exit: [
        it.out.ray_hits.first().map(|hit| it.scene.ray_exit(&it.ray, hit)),
        it.out.ray_hits.first().map(|hit| it.target.ray_exit(&it.ray, hit)),
    ]
    overlap: [
        it.scene.overlaps(&it.body, filter()),
        it.scene.overlapping(&it.body, filter(), it.out.ids),
        it.target.overlaps(&it.body),
    ]
    point: [
        it.scene.contains(it.vector, filter()),
        it.scene.containing(it.vector, filter(), it.out.ids),
        it.target.contains(it.vector),
    ]
    distance: [
        it.scene.nearest(&it.body, it.length, filter()),
        it.scene.nearest_k(&it.body, it.length, filter(), it.out.nearest),
        it.scene.project(it.vector, it.length, filter()),
        it.target.nearest(&it.body, it.length),
        it.target.project(it.vector, it.length),
    ]
    sweep: [
        it.scene.sweep(&it.sweep, filter()),
        it.scene.sweep_any(&it.sweep, filter()),
        it.scene.sweep_all(&it.sweep, filter(), it.out.sweep_hits),
        it.target.sweep(&it.sweep),
        it.target.sweep_any(&it.sweep),
        it.target.sweep_all(&it.sweep, it.out.placed_sweep_hits),
    ]
    contacts: [
        it.scene.contacts_with(&it.body, it.length, filter(), it.out.body_manifolds),
        it.target.contacts_with(&it.body, it.length, it.out.placed_manifolds),
    ]
    impact: [
        it.scene.impact(&it.flight, filter()),
        it.target.impact(&it.flight),
        it.flight.impact(black_box(&it.flight)),
    ]
    pairs: [
        it.scene.candidate_pairs(it.length, it.out.pairs),
        it.scene.sensor_overlaps(it.out.pairs),
        it.scene.touching(it.length, it.out.pairs),
        it.scene.contacts(it.length, it.out.manifolds),
        it.scene.planar_contacts(it.axis, it.length, it.out.planar),
        Touches::<4>::of(it.scene, it.length)
            .map(|now| Event::between(it.out.pairs, now.pairs()).for_each(keep)),
    ]
    merged_contacts: [
        it.scene.merged_contacts(it.length, it.out.manifolds),
        it.scene.merged_contacts_with(&it.body, it.length, filter(), it.out.body_manifolds),
        it.target.merged_contacts_with(&it.body, it.length, it.out.placed_manifolds),
    ]
    character: [
        it.character.step_with(it.scene, it.standing, it.vector, obstacles(), it.out.hits),
        it.character.step(it.scene, it.standing, it.vector, filter()),
        it.character.change_to(black_box(&it.character), it.scene, it.standing, obstacles()),
    ]
    crowd: [step_together(it.scene, it.members, obstacles())]
    robot_state: [
        checked(it, |checker, it| {
            let posture = checker.posture(it.arm.state, it.frames)?;
            keep(posture.collides());
            posture.colliding().for_each(keep);
            Ok(posture.link_pose(it.arm.link))
        }),
    ]
    robot_clearance: [
        checked(it, |checker, it| {
            let posture = checker.posture(it.arm.state, it.frames)?;
            keep(posture.clearance());
            for pair in posture.pairs_within(it.length, it.clearances) {
                keep(posture.gradient(pair, it.slopes));
            }
            keep(posture.jacobian(it.arm.link, it.pose.position, it.twists));
            Ok(posture.without_own_points(it.points, it.pose, it.length).len())
        }),
        it.arm.robot.beyond_limits(it.arm.state).map(|joints| joints.for_each(keep)),
    ]
    robot_motion: [
        checked(it, |checker, it| checker.leaving().advance(&mut it.arm.motion, it.arm.budget, it.frames)),
    ]
    drive: [it.drive.time_to_collision(&it.body, &it.target), it.drive.pose_at(it.length)]
    body_change: [
        it.bodies.set_settings(it.settings),
        it.bodies.remove_joint(it.id),
        it.bodies.remove(it.id),
        it.bodies.insert(it.scene, it.id, it.rigid_body),
        it.bodies.replace(it.scene, it.id, it.rigid_body),
        it.bodies.insert_joint(it.scene, it.id, it.joint),
        it.bodies.set_motor(it.id, it.length, it.length),
        it.bodies.move_to(it.scene, it.id, it.pose),
        it.bodies.set_velocity(it.id, it.vector),
        it.bodies.set_angular_velocity(it.id, it.vector),
        it.bodies.apply_impulse(it.scene, it.id, it.vector, black_box(Some(it.vector))),
        it.bodies.apply_angular_impulse(it.scene, it.id, it.vector),
        it.bodies.apply_force(it.scene, it.id, it.vector, black_box(Some(it.vector))),
        it.bodies.apply_torque(it.scene, it.id, it.vector),
        it.bodies.wake(it.id),
        it.bodies.push(it.scene, Pusher::new(it.length, it.length), it.vector, &it.step, it.out.hits),
        (it.bodies.body(it.id), it.bodies.joint_position(it.scene, it.id)),
        it.bodies.shift_origin(it.scene, it.vector),
    ]
    body_step: [
        it.bodies.step_with(it.scene, it.workspace, &mut Listener),
        it.bodies.step(it.scene, it.workspace),
    ]
    snapshot: [
        it.scene.checksum(),
        it.scene.snapshot(it.out.bytes).map(|own| Snapshot::from_bytes(it.bytes).map(|other| own.diff(&other))),
        Snapshot::from_bytes(it.out.bytes)
            .map(|snapshot| it.scene.restore(snapshot, |_| black_box(Some(it.target.shape())))),
        it.bodies.checksum(it.scene),
        it.bodies.snapshot(it.scene, it.out.bytes)
            .map(|own| DynamicsSnapshot::from_bytes(it.bytes).map(|other| own.diff(&other))),
        DynamicsSnapshot::from_bytes(it.out.bytes)
            .map(|snapshot| it.bodies.restore(it.scene, snapshot, |_| black_box(Some(it.target.shape())))),
    ]
    edit: [
        it.scene.edit(it.id, it.edits),
        it.scene.edit_with_undo(it.id, it.edits, it.out.edits),
    ]
    scene_change: [
        it.scene.set_pose(it.id, it.pose),
        it.scene.set_position(it.id, it.vector),
        it.scene.set_rotation(it.id, it.pose.rotation),
        it.scene.set_poses(it.moves),
        it.scene.set_shape(it.id, it.target.shape()),
        it.scene.update(it.id, |collider| _ = black_box(collider)),
        it.scene.shift_origin(it.vector),
        it.scene.set_broad_phase(it.broad_phase),
        it.scene.rebuild(),
        it.scene.remove(it.id),
        it.scene.insert(it.id, black_box(Collider::new(it.target.shape()))),
        it.scene.retain(|id, _| black_box(id.0 != 0)),
        it.scene.clear(),
        it.scene.insert_all(it.moves.iter().map(|&(id, pose)| (id, black_box(Collider::new(it.target.shape()).at(pose))))),
    ]
}

/// It has a predicate, which takes no stack of its own.
#[inline(always)]
fn filter() -> Filter<'static> {
    let filter = Filter::ALL.with_mask(black_box(u32::MAX)).with_group(black_box(0));
    let filter = if black_box(false) { filter.skip_sensors() } else { filter };
    filter.with_predicate(&|id| id.0 != 99)
}

#[inline(always)]
fn obstacles() -> Obstacles<'static> {
    Obstacles::new(filter()).with_surfaces(&|_| black_box(Solidity::Solid))
}

struct Listener;

impl Hooks for Listener {
    fn contact(&mut self, event: &ContactEvent) {
        black_box(event);
    }
}

/// What a robot's check reads and writes, beside the checker.
struct Check<'c, 'a> {
    arm: &'c mut Arm<'a>,
    pose: Pose,
    length: Real,
    frames: &'c mut [LinkFrame],
    clearances: &'c mut [Clearance],
    slopes: &'c mut [Wide],
    twists: &'c mut [Twist],
    points: &'c mut [Vec3],
}

/// Runs `check` with a checker that has every option. It is made here, since it points to code.
#[inline(always)]
fn checked<T>(
    it: &mut Inputs,
    check: impl FnOnce(&Checker, Check) -> Result<T, Error>,
) -> Result<T, Error> {
    let Arm { robot, link, padding, attachments, obstacles, allowed, .. } = it.arm;
    let checker = Checker::new(robot).at(it.pose).with_margin(it.length)?.with_padding(padding)?;
    let checker = checker.holding(link, it.body.shape(), it.pose)?.with_attachments(attachments)?;
    let checker = checker.with_obstacles(obstacles.first().copied().unwrap_or_default());
    let checker = checker.with_obstacle_lists(obstacles).allowing(allowed);
    let Buffers { frames, clearances, slopes, twists, points, .. } = &mut it.out;
    let (arm, pose, length) = (&mut it.arm, it.pose, it.length);
    check(
        &checker.with_scene(it.scene).with_mask(black_box(u32::MAX)),
        Check { arm, pose, length, frames, clearances, slopes, twists, points },
    )
}
