//! The character mover and the robot checks.

use super::Generator;
use super::arithmetic::digest;
use super::record::{Outcome, Record};
use crate::character::{
    Character, CharacterState, Hit, Member, Obstacles, Solidity, step_together,
};
use crate::robot::{
    Attachment, CellBuilder, Checker, Clearance, Drive, Joint, Link, LinkFrame, Motion, Posture,
    Robot, RobotBuilder, Twist, Verdict,
};
use crate::{
    Angle, Body, Capsule, Collider, Cuboid, Cylinder, Digest, Dir, Error, Filter, FixedScene, Id,
    Placed, Points, Pose, Real, Rotation, Shape, Vec3, Wide, real, vec3,
};

/// Walks and jumps among obstacles on a floor that moves and turns. A hit is a step that ends on
/// the ground.
pub(super) fn character(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut scene = FixedScene::<6>::new();
    for round in 0..6 {
        obstacle_course(random, &mut scene)?;
        let shape: Shape = match round % 3 {
            0 => Capsule::new(real!(0.5), real!(0.3))?.into(),
            1 => Cuboid::new(vec3!(0.3, 0.8, 0.3))?.into(),
            _ => Cylinder::new(real!(0.8), real!(0.3))?.into(),
        };
        let walker = Character::new(shape)
            .with_step_height(real!(0.4))
            .with_snap_distance(real!(0.3))
            .with_max_carry(real!(0.1));
        let walker = if round < 4 { walker } else { walker.with_plane_lock(Dir::Z) };
        walk(random, record, &mut scene, &walker)?;
        jostle(random, record, &scene, &walker)?;
    }
    Ok(())
}

#[inline(never)]
fn obstacle_course(random: &mut Generator, scene: &mut FixedScene<6>) -> Outcome {
    scene.clear();
    scene.insert(Id(0), Collider::new(Cuboid::new(vec3!(20, 0.5, 20))?).at(vec3!(0, -0.5, 0)))?;
    (1..6).try_for_each(|id| {
        let pose = random.pose(real!(2));
        let pose = Pose { position: Vec3 { y: Real::ZERO, ..pose.position }, ..pose };
        scene.insert(Id(id), Collider::new(random.convex(Real::ONE)).at(pose))
    })
}

#[inline(never)]
fn walk(
    random: &mut Generator,
    record: &mut Record,
    scene: &mut FixedScene<6>,
    walker: &Character,
) -> Outcome {
    let surfaces = |id: Id| match id.0 {
        4 => Solidity::OneWay(Dir::Y),
        5 => Solidity::NotGround,
        _ => Solidity::Solid,
    };
    let obstacles = Obstacles::new(Filter::ALL).with_surfaces(&surfaces);
    let crouched = walker.with_shape(Capsule::new(real!(0.1), real!(0.4))?);
    let (mut state, mut wish) = (CharacterState::at(vec3!(0, 1, 0)), Vec3::ZERO);
    let mut hits = [Hit::EMPTY; 3];
    for tick in 0..24 {
        if tick % 6 == 0 {
            wish = random.vec3(real!(0.4));
        }
        wish.y = if tick % 12 < 2 { real!(0.4) } else { real!(-0.3) };
        let place = Vec3::new(real!(0.02) * tick, real!(-0.5), Real::ZERO);
        let turn = Rotation::from_axis_angle(Dir::Y, Angle::ratio(tick, 180));
        scene.set_pose(Id(0), Pose::new(place, turn))?;
        let (step, hits) = walker.step_with(scene, state, wish, obstacles, &mut hits)?;
        state = step.state;
        let changed = walker.change_to(&crouched, scene, state, obstacles)?;
        record.case(state.ground.is_some(), &(&step, (hits, changed)));
    }
    Ok(())
}

/// Two that walk into each other.
#[inline(never)]
fn jostle(
    random: &mut Generator,
    record: &mut Record,
    scene: &FixedScene<6>,
    walker: &Character,
) -> Outcome {
    let mut members = [(10, -Vec3::X), (11, Vec3::X)].map(|(id, side)| {
        let state = CharacterState::at(side / 2 + Vec3::Y + random.vec3(real!(0.2)));
        Member::new(Id(id), *walker, state, -(side + Vec3::Y) / 2).with_weight(id as u16)
    });
    step_together(scene, &mut members, Filter::ALL)?;
    for member in &members {
        record.case(member.step().state.ground.is_some(), &(member.step(), member.push()));
    }
    Ok(())
}

const LINKS: usize = 5;

#[inline(never)]
fn arm<'b>(random: &mut Generator, out: &'b mut [u8]) -> Result<Robot<'b>, Error> {
    let shapes = [(); LINKS].map(|()| [(random.convex(real!(0.3)), random.pose(real!(0.2)))]);
    let mut mount = || Pose::new(vec3!(0, 0.4, 0), random.rotation());
    let (low, high) = (Wide::from_int(-3), Wide::from_int(3));
    let follower = Joint::continuous("c", Dir::Y).mimicking(1, Wide::HALF, Wide::ONE);
    let links = [
        Link::root("0", &shapes[0]),
        Link::new("1", 0, Joint::continuous("a", Dir::Z).at(mount()), &shapes[1]),
        Link::new("2", 1, Joint::revolute("b", Dir::X, low, high).at(mount()), &shapes[2]),
        Link::new("3", 2, follower.at(mount()), &shapes[3]),
        Link::new("4", 3, Joint::prismatic("d", Dir::Y, low, high).at(mount()), &shapes[4]),
    ];
    RobotBuilder::new(&links).build_into(out)
}

/// A hit is a collision.
pub(super) fn robot(random: &mut Generator, record: &mut Record) -> Outcome {
    let (mut bytes, mut frames) = ([0; 1600], [LinkFrame::EMPTY; LINKS]);
    for _ in 0..8 {
        let robot = arm(random, &mut bytes)?;
        record.case(true, &Digest::new().add_bytes(robot.as_bytes()).finish());
        let obstacles = [(Id(7), Placed::new(random.convex(real!(0.4)), random.pose(Real::ONE))?)];
        let checker = Checker::new(robot).with_obstacles(&obstacles).with_margin(real!(0.01))?;
        for _ in 0..4 {
            let mut state =
                || [3, 3, 1].map(|limit| Wide::from(random.real(Real::from_int(limit))));
            let (from, to) = (state(), state());
            let posture = checker.posture(&from, &mut frames)?;
            let answers =
                digest!(posture.link_pose(4), posture.clearance(), posture.colliding().next());
            record.case(posture.collides(), &(answers, posture.collides()));

            let mut motion = Motion::new(&from, &to);
            let verdict = checker.advance(&mut motion, 12, &mut frames)?;
            record.case(matches!(verdict, Verdict::Blocked(..)), &(verdict, motion.verified()));
        }
        drive(random, record)?;
    }
    Ok(())
}

/// Close pairs with their slopes, attachments, scans, cells, and motions that leave. A hit is a pair,
/// a point dropped, or a motion that is blocked.
pub(super) fn steering(random: &mut Generator, record: &mut Record) -> Outcome {
    let (mut bytes, mut frames) = ([0; 1600], [LinkFrame::EMPTY; LINKS]);
    for _ in 0..6 {
        let robot = arm(random, &mut bytes)?;
        cell(robot, random, record)?;
        let obstacles = [(Id(7), Placed::new(random.convex(real!(0.4)), random.pose(Real::ONE))?)];
        let objects = [Attachment::new(3, random.convex(real!(0.2)), random.pose(real!(0.3)))?];
        let lists = [&obstacles[..]];
        let checker = Checker::new(robot).with_obstacle_lists(&lists).leaving();
        let checker = checker.with_attachments(&objects)?.with_margin(real!(0.05))?;
        for _ in 0..3 {
            let mut state =
                || [3, 3, 1].map(|limit| Wide::from(random.real(Real::from_int(limit))));
            let (from, to) = (state(), state());
            close_pairs(&checker.posture(&from, &mut frames)?, random, record)?;
            let mut motion = Motion::new(&from, &to);
            let verdict = checker.advance(&mut motion, 6, &mut frames)?;
            record.case(matches!(verdict, Verdict::Blocked(..)), &(verdict, motion.verified()));
        }
    }
    Ok(())
}

#[inline(never)]
fn cell(robot: Robot<'_>, random: &mut Generator, record: &mut Record) -> Outcome {
    let (robots, mut bytes) =
        (["a", "b"].map(|prefix| (prefix, robot, random.pose(Real::ONE))), [0; 2400]);
    let cell = CellBuilder::new(&robots).build_into(&mut bytes)?;
    record.case(false, &Digest::new().add_bytes(cell.as_bytes()).finish());
    Ok(())
}

#[inline(never)]
fn close_pairs(posture: &Posture<'_>, random: &mut Generator, record: &mut Record) -> Outcome {
    let (mut pairs, mut slopes, mut columns) =
        ([Clearance::EMPTY; 2], [Wide::ZERO; 3], [Twist::ZERO; 3]);
    for pair in posture.pairs_within(real!(0.1), &mut pairs) {
        record.case(true, &(pair, pair.normal, posture.gradient(pair, &mut slopes)?));
    }
    record.case(false, posture.jacobian(4, random.vec3(Real::ONE), &mut columns)?);
    let mut scan = [(); 8].map(|()| random.vec3(Real::ONE));
    let kept = posture.without_own_points(&mut scan, random.pose(real!(0.2)), real!(0.1));
    record.case(kept.len() < 8, &*kept);
    Ok(())
}

#[inline(never)]
fn drive(random: &mut Generator, record: &mut Record) -> Outcome {
    let scan = [(); 16].map(|()| Vec3 { z: Real::ZERO, ..random.vec3(real!(3)) });
    let scan = Placed::new(Points::new(&scan, real!(0.02))?, Pose::IDENTITY)?;
    let footprint = Body::new(Cuboid::new(vec3!(0.3, 0.2, 0.1))?, Pose::IDENTITY)?;
    for _ in 0..3 {
        let drive = Drive::new(random.real(Real::ONE), random.real(Real::ONE), real!(3))?;
        record.option(drive.time_to_collision(&footprint, &scan)?);
    }
    Ok(())
}
