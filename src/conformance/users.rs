//! The character mover and the robot checks.

use super::Generator;
use super::arithmetic::digest;
use super::record::{Outcome, Record};
use crate::character::{Character, CharacterState};
use crate::robot::{Checker, Drive, Joint, Link, LinkFrame, Motion, Robot, RobotBuilder, Verdict};
use crate::{
    Body, Capsule, Collider, Cuboid, Digest, Dir, Error, Filter, FixedScene, Id, Placed, Points,
    Pose, Real, Vec3, Wide, real, vec3,
};

/// Walks and jumps among obstacles on a moving floor. A hit is a step that ends on the ground.
pub(super) fn character(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut scene = FixedScene::<6>::new();
    for _ in 0..6 {
        scene.clear();
        scene
            .insert(Id(0), Collider::new(Cuboid::new(vec3!(20, 0.5, 20))?).at(vec3!(0, -0.5, 0)))?;
        for id in 1..6 {
            let pose = random.pose(real!(2));
            let pose = Pose { position: Vec3 { y: Real::ZERO, ..pose.position }, ..pose };
            scene.insert(Id(id), Collider::new(random.convex(Real::ONE)).at(pose))?;
        }
        let walker = Character::new(Capsule::new(real!(0.5), real!(0.3))?);
        let (mut state, mut wish) = (CharacterState::at(vec3!(0, 1, 0)), Vec3::ZERO);
        for tick in 0..24 {
            if tick % 6 == 0 {
                wish = random.vec3(real!(0.4));
            }
            wish.y = if tick % 12 < 2 { real!(0.4) } else { real!(-0.3) };
            scene.set_pose(Id(0), Vec3::new(real!(0.02) * tick, real!(-0.5), Real::ZERO))?;
            let step = walker.step(&scene, state, wish, Filter::ALL)?;
            state = step.state;
            record.case(state.ground.is_some(), &step);
        }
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
