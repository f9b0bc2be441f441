//! The image that `cargo xtask prove` reads. When it is run, it paints the stack under each of its
//! jobs for every kind of target, so that the bounds can be held against what happens.

#![no_std]
#![no_main]

mod jobs;

use core::hint::black_box;

use jobs::{Arm, Bodies, Buffers, Inputs, JOBS, Scene};
use runner::shelf::{KINDS, SIZE, Shelf, shape};
use runner::{meter, say};
use samehit::character::{Character, CharacterState, Hit, Member};
use samehit::conformance::Generator;
use samehit::dynamics::{BodyJoint, RigidBody, Settings, Workspace};
use samehit::robot::{
    Attachment, Clearance, Drive, Joint, Link, LinkFrame, Motion, RobotBuilder, Twist,
};
use samehit::{
    Aabb, Body, BroadPhase, Collider, Cuboid, Dir, Edit, Error, Filter, Flight, Id, Manifold, Pair,
    Placed, PlanarContact, Points, Pose, Proximity, Ray, RayHit, Real, Shape, Sweep, SweepHit,
    Turns, Vec3, Wide,
};

const ROUNDS: usize = 3 * KINDS;

runner::program!(assert!(run().is_ok(), "the jobs cannot be set up"));

fn run() -> Result<(), Error> {
    meter::calibrate();
    let random = &mut Generator::new(1);
    let (mut first, mut second) = (Shelf::default(), Shelf::default());
    let (cell, world) = (SIZE * 4, Aabb::around(Vec3::ZERO, Vec3::splat(SIZE * 4)));
    let broad_phases = [BroadPhase::TREE, BroadPhase::grid(world, cell)?, BroadPhase::hash(cell)?];
    let mut deepest = [0; JOBS.len()];
    for round in 0..ROUNDS {
        let target = shape(round / 3, random, &mut first)?;
        let query = shape(random.below(KINDS as u32 - 1) as usize, random, &mut second)?;
        paint(target, query, broad_phases[round % 3], random, &mut deepest)?;
    }
    assert!(!samehit::has_faulted(), "an index was out of range");
    JOBS.iter().zip(deepest).for_each(|((name, _), stack)| say!("{name}\t{stack}"));
    Ok(())
}

/// Runs every job once, on shapes that overlap.
#[inline(never)]
fn paint(
    target: Shape,
    query: Shape,
    broad_phase: BroadPhase,
    random: &mut Generator,
    deepest: &mut [usize],
) -> Result<(), Error> {
    let target = Placed::new(target, random.pose(SIZE / 4))?;
    let body = Body::new(query, random.pose(SIZE))?;
    let block = Body::new(Cuboid::new(Vec3::splat(SIZE / 2))?, random.pose(SIZE))?;
    let (from, id) = (body.pose().position, Id(1));
    let motion = random.vec3(SIZE / 2) - from * 2;
    let sweep = Sweep::new(body, motion).or_else(|_| Sweep::new(block, motion))?;

    let (mut scene, mut bodies) = (Scene::new(), Bodies::new());
    scene.set_broad_phase(broad_phase);
    scene.insert(Id(0), Collider::new(target.shape()).at(target.pose()))?;
    scene.insert(id, Collider::new(block.shape()).at(block.pose()))?;

    let shapes = [(); 3].map(|()| [(random.convex(SIZE / 2), random.pose(SIZE / 4))]);
    let hinge = |name| Joint::continuous(name, Dir::Z).at(Pose::at(Vec3::Y));
    let links = [
        Link::root("base", &shapes[0]),
        Link::new("upper", 0, hinge("shoulder"), &shapes[1]),
        Link::new("lower", 1, hinge("elbow"), &shapes[2]),
    ];
    let mut cooked_robot = [0; 1000];
    let robot = RobotBuilder::new(&links).build_into(&mut cooked_robot)?;
    let states = [(); 2].map(|()| [(); 2].map(|()| Wide::from(random.real(SIZE * 3))));
    let character = Character::new(random.convex(SIZE / 2)).with_step_height(SIZE / 4);
    let member =
        |id, position| Member::new(Id(id), character, CharacterState::at(position), motion);

    let step = character.step(&scene, CharacterState::at(from), motion, Filter::ALL)?;

    let inputs = &mut Inputs {
        scene: &mut scene,
        target,
        mesh: if let Shape::Mesh(mesh) = target.shape() { Some(mesh) } else { None },
        body,
        ray: Ray::between(from * 2, from + motion),
        sweep,
        flight: Flight::new(*sweep.body(), motion, random.dir(), Turns::HALF)?,
        id,
        pose: random.pose(SIZE / 2),
        vector: random.vec3(SIZE / 2),
        axis: random.dir(),
        length: SIZE / 8,
        turns: Turns::HALF,
        broad_phase,
        bytes: target.shape().as_bytes().unwrap_or(robot.as_bytes()),
        moves: &[(id, block.pose())],
        edits: &[Edit::Fill([0; 3], 0)],
        character,
        standing: CharacterState::at(from),
        step,
        members: &mut [member(10, from), member(11, from / 2)],
        arm: Arm {
            robot,
            link: 2,
            budget: 2,
            state: &states[0],
            motion: Motion::new(&states[0], &states[1]),
            padding: &[Real::ZERO; 3],
            attachments: &[Attachment::new(1, block.shape(), block.pose())?],
            obstacles: &[&[(Id(7), target)]],
            allowed: &[],
        },
        drive: Drive::new(SIZE, SIZE, SIZE)?.with_budget(8),
        bodies: &mut bodies,
        workspace: &mut Workspace::new(),
        rigid_body: RigidBody::of_density(Real::from_int(500)),
        joint: BodyJoint::hinge(id, from, Dir::X),
        settings: Settings::default(),
        out: Buffers {
            ids: &mut [id; 2],
            ray_hits: &mut [RayHit::EMPTY; 2],
            placed_ray_hits: &mut [RayHit::EMPTY; 2],
            sweep_hits: &mut [SweepHit::EMPTY; 2],
            placed_sweep_hits: &mut [SweepHit::EMPTY; 2],
            nearest: &mut [Proximity::EMPTY; 2],
            manifolds: &mut [Manifold::EMPTY; 2],
            body_manifolds: &mut [Manifold::EMPTY; 2],
            placed_manifolds: &mut [Manifold::EMPTY; 2],
            planar: &mut [PlanarContact::EMPTY; 2],
            pairs: &mut [Pair::EMPTY; 2],
            hits: &mut [Hit::EMPTY; 2],
            frames: &mut [LinkFrame::EMPTY; 3],
            clearances: &mut [Clearance::EMPTY; 2],
            slopes: &mut [Wide::ZERO; 2],
            twists: &mut [Twist::ZERO; 2],
            points: &mut [(); 20].map(|()| random.vec3(SIZE)),
            cloud: &mut [Vec3::ZERO; Points::buffer_len(20)],
            edits: &mut [Edit::EMPTY],
            bytes: &mut [0; 1400],
        },
    };
    for (&(_, job), deepest) in JOBS.iter().zip(deepest) {
        *deepest = meter::stack_of(black_box(job), inputs).max(*deepest);
    }
    Ok(())
}
