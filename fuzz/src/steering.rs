//! What the `robot` target asks beside collisions: close pairs, their slopes, scans and cells.

use samehit::conformance::Generator;
use samehit::robot::{CellBuilder, Clearance, LinkFrame, Part, Posture, Robot, Twist};
use samehit::{Body, Digest, Error, MAX_ERROR, Pose, Real, Vec3, Wide};

use crate::world::list;

/// The first pair has the `gap` that plain queries found, and a pair's slopes are its two links'
/// Jacobians along its normal.
pub fn close_pairs(posture: &Posture, joints: usize, gap: Real) -> Result<u64, Error> {
    let (mut pairs, mut digest) = ([Clearance::EMPTY; 4], Digest::new());
    let pairs = posture.pairs_within(Real::MAX, &mut pairs);
    let least = pairs.first().map_or(Real::MAX, |pair| pair.distance);
    assert!((least.max(Real::ZERO) - gap.max(Real::ZERO)).abs() <= MAX_ERROR * 2, "{least}, {gap}");
    for pair in pairs {
        let mut rest = posture.gradient(pair, &mut vec![Wide::ZERO; joints])?.to_vec();
        digest.add(pair).add(&rest);
        let normal = pair.normal.to_bits().map(|bits| Wide::from_bits(i64::from(bits) * 4));
        for (part, sign) in [(pair.parts.0, Wide::ONE), (pair.parts.1, -Wide::ONE)] {
            let Part::Link(link) = part else { continue };
            let mut columns = vec![Twist::ZERO; joints];
            let columns = posture.jacobian(link, pair.points.0, &mut columns)?;
            for (rest, column) in rest.iter_mut().zip(columns) {
                (0..3).for_each(|axis| *rest -= column.linear[axis] * normal[axis] * sign);
            }
        }
        assert!(rest.iter().all(|rest| rest.abs() <= Real::from_bits(1).into()), "{rest:?}");
    }
    Ok(digest.finish())
}

/// A scan loses the points near some of the robot's `bodies`, and no others.
pub fn scan(posture: &Posture, bodies: &[(u8, Body)], size: Real, random: &mut Generator) -> u64 {
    let (mut points, reach) = (list(random, 16, |random| random.vec3(size)), random.length(size));
    let kept = posture.without_own_points(&mut points, Pose::IDENTITY, reach).len();
    let is_within =
        |point: Vec3, reach| bodies.iter().any(|(_, body)| body.project(point, reach).is_some());
    let inner = reach - MAX_ERROR * 2;
    assert!(inner < Real::ZERO || !points[..kept].iter().any(|&point| is_within(point, inner)));
    assert!(points[kept..].iter().all(|&point| is_within(point, reach + MAX_ERROR * 2)));
    Digest::of(&points[..kept])
}

/// Each of two robots in a cell has the shapes and the places that it has alone on that base.
pub fn cell(robot: Robot, states: [&[Wide]; 2], bases: [Pose; 2]) -> Result<u64, Error> {
    let bytes = CellBuilder::new(&[("a/", robot, bases[0]), ("b/", robot, bases[1])]).build()?;
    let cell = Robot::from_bytes(&bytes).unwrap();
    let [mut shared, mut own] = [cell, robot].map(|it| vec![LinkFrame::EMPTY; it.link_count()]);
    let shared = cell.link_frames(Pose::IDENTITY, &states.concat(), &mut shared).unwrap();
    let mut in_cell = cell.links().zip(shared).skip(1);
    for (state, base) in states.into_iter().zip(bases) {
        for (link, alone) in robot.links().zip(robot.link_frames(base, state, &mut own)?) {
            let (twin, frame) = in_cell.next().unwrap();
            assert!(cell.shapes(twin).eq(robot.shapes(link)));
            assert!((frame.pose().position - alone.pose().position).length() <= MAX_ERROR);
        }
    }
    Ok(Digest::of(&cell.key()))
}
