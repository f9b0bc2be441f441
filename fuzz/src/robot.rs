//! Any tree of links among any shapes. A state's check agrees with plain queries on every pair. A
//! motion gets its reverse's verdict, and what it calls free is free at samples and when asked again.

use samehit::conformance::Generator;
use samehit::robot::{Checker, Joint, Link, LinkFrame, Motion, Robot, RobotBuilder, Verdict};
use samehit::{
    Body, Digest, Error, Geometry, Id, MAX_ERROR, Placed, Pose, Real, Shape, SharedShape, Unit,
    Wide,
};

use crate::steering;
use crate::world::{self, Source, list};

const NAMES: [&str; 20] = [
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s",
    "t",
];
const BUDGET: u32 = 200;

pub fn run(input: &[u8]) -> u64 {
    Digest::of(&scenario(&mut Generator::from_bytes(input)).ok())
}

fn scenario(random: &mut Generator) -> Result<u64, Error> {
    let size = Real::from_bits(1 << (12 + random.below(12)));
    let bytes = tree(random, size)?;
    let robot = Robot::from_bytes(&bytes)?;
    let shapes = list(random, 4, |random| {
        (Source::new(random, size / 2).with_any_tree(random), random.pose(size * 2))
    });
    let obstacles = (0..)
        .zip(&shapes)
        .map(|(id, (shape, pose))| Ok((Id(id), Placed::new(shape.shape(), *pose)?)));
    let obstacles = obstacles.collect::<Result<Vec<_>, Error>>()?;
    let margin = if random.one_in(2) { Real::ZERO } else { random.length(size / 16) };
    let checker = Checker::new(robot).with_obstacles(&obstacles).with_margin(margin)?;
    let mut frames = vec![LinkFrame::EMPTY; robot.link_count()];

    let mut state = || {
        let values =
            robot.joints().map(|joint| Wide::from(random.real(joint.limits()[1].to_real())));
        values.collect::<Vec<_>>()
    };
    let mut from = state();
    for _ in 0..8 {
        let (collides, gap) =
            (checker.posture(&from, &mut frames)?.collides(), least_gap(robot, &from, &obstacles)?);
        assert!(
            collides == (gap <= margin) || (gap - margin).abs() <= MAX_ERROR * 2,
            "{collides} at {gap}"
        );
        from = if collides { state() } else { break };
    }
    let to = state();
    let mut check = |checker: &Checker, from: &[Wide], to: &[Wide]| {
        let mut motion = Motion::new(from, to);
        checker
            .advance(&mut motion, BUDGET, &mut frames)
            .map(|verdict| (verdict, motion.verified()))
    };
    let is_blocked = |verdict| matches!(verdict, Verdict::Blocked(..));
    let ((there, verified), (back, _)) =
        (check(&checker, &from, &to)?, check(&checker, &to, &from)?);
    assert!(
        ![[there, back], [back, there]].iter().any(|&[a, b]| a == Verdict::Free && is_blocked(b))
    );
    if verified > Unit::ZERO {
        let at =
            |time: Unit| from.iter().zip(&to).map(|(a, b)| a.lerp(*b, time)).collect::<Vec<_>>();
        assert!(
            !is_blocked(check(&checker, &at(verified), &from)?.0),
            "the way back from {verified} is blocked"
        );
        for sample in 0..=24 {
            let gap = least_gap(robot, &at(verified * Unit::ratio(sample, 24)), &obstacles)?;
            assert!(gap >= margin, "{gap} at sample {sample} of {verified}");
        }
    }
    let leaving = check(&checker.leaving(), &from, &to)?;

    let posture = checker.posture(&from, &mut frames)?;
    let gap = least_gap(robot, &from, &obstacles)?;
    let pairs = steering::close_pairs(&posture, robot.joint_count(), gap)?;
    let scan = steering::scan(&posture, &bodies(robot, &from)?, size, random);
    let cell = steering::cell(robot, [&from, &to], [(); 2].map(|()| random.pose(size)))?;
    Ok(Digest::of(&(there, verified, leaving, pairs, scan, cell)))
}

fn tree(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    let most = if random.one_in(8) { NAMES.len() as u32 - 1 } else { 5 };
    let owned = list(random, most, |random| {
        let count = random.below(4).div_ceil(2) + u32::from(random.one_in(8));
        (0..count)
            .map(|_| (link_shape(random, size / 8), random.pose(size / 2)))
            .collect::<Vec<_>>()
    });
    let shapes: Vec<Vec<(Shape, Pose)>> = owned
        .iter()
        .map(|link| link.iter().map(|(shape, pose)| (shape.shape(), *pose)).collect())
        .collect();
    let (mut links, mut driver) = (vec![Link::root("root", &[])], None);
    for (shapes, name) in shapes.iter().zip(NAMES) {
        let (own, turn, slide) = (links.len() as u8, Wide::from_int(4), Wide::from(size));
        let mut joint = match random.below(6) {
            0 => Joint::FIXED,
            1 => Joint::prismatic(name, random.dir(), -slide, slide),
            _ => Joint::revolute(name, random.dir(), -turn, turn),
        };
        match driver {
            Some(driver) if joint.is_driven() && random.one_in(6) => {
                joint = joint.mimicking(driver, random.real(Real::ONE * 2).into(), Wide::HALF);
            }
            None if joint.is_driven() => driver = Some(own),
            _ => {}
        }
        let parent = if random.one_in(4) { random.below(own.into()) as u8 } else { own - 1 };
        links.push(Link::new(name, parent, joint.at(random.pose(size)), shapes));
    }
    RobotBuilder::new(&links).build()
}

fn link_shape(random: &mut Generator, size: Real) -> SharedShape {
    let cooked = match random.below(8) {
        0 => world::hull(random, size),
        1 => world::compound(random, size),
        _ => return random.convex(size).into(),
    };
    SharedShape::from_bytes(cooked.unwrap()).unwrap()
}

/// Each shape where it stands, with its link.
fn bodies<'a>(robot: Robot<'a>, state: &[Wide]) -> Result<Vec<(u8, Body<'a>)>, Error> {
    let (mut frames, mut bodies) = (vec![LinkFrame::EMPTY; robot.link_count()], Vec::new());
    for (link, frame) in robot.links().zip(robot.link_frames(Pose::IDENTITY, state, &mut frames)?) {
        for (shape, pose) in robot.shapes(link) {
            bodies.push((link, Body::new(shape, frame.pose() * pose)?));
        }
    }
    Ok(bodies)
}

/// Over every checked pair, with none of the checker's culling.
fn least_gap(robot: Robot, state: &[Wide], obstacles: &[(Id, Placed)]) -> Result<Real, Error> {
    let (bodies, mut least) = (bodies(robot, state)?, Real::MAX);
    for (link, body) in &bodies {
        let parts =
            bodies.iter().filter(|(other, _)| other < link && !robot.ignores(*other, *link));
        for other in
            parts.map(|(_, other)| &**other).chain(obstacles.iter().map(|(_, placed)| placed))
        {
            least = other
                .nearest(body, least.max(Real::ZERO))
                .map_or(least, |found| least.min(found.distance));
        }
    }
    Ok(least)
}
