//! Trying pairs of links in seeded states.

use std::f64::consts::PI;

use samehit::robot::{Joint, JointKind, LinkFrame, Robot};
use samehit::{Aabb, Body, Digest, Pose, Real, Wide};

/// A limit this far out means that there is none.
const NO_LIMIT: f64 = 16_000.0;

/// A motion check may stop at a pair that is this close.
const BLOCKING: Real = Real::from_bits(45);

/// The values that a joint can take, or `None` if they have no end.
pub(super) fn range(joint: &Joint) -> Option<[f64; 2]> {
    Some(joint.limits().map(Wide::to_f64))
        .filter(|ends| ends.iter().all(|end| end.abs() < NO_LIMIT))
}

/// The pairs of links that both have shapes, with the lesser first.
pub(super) fn pairs(robot: Robot) -> Vec<[u8; 2]> {
    let solid: Vec<u8> =
        robot.links().filter(|&link| robot.shapes(link).next().is_some()).collect();
    solid
        .iter()
        .flat_map(|&a| solid.iter().filter(move |&&b| a < b).map(move |&b| [a, b]))
        .collect()
}

/// The shapes of each link in one state, with their boxes.
pub(super) struct Sample<'a>(Vec<Vec<(Body<'a>, Aabb)>>);

impl<'a> Sample<'a> {
    /// States that are uniform within the limits. A joint with none goes half a turn or one unit
    /// each way. A state that leaves the world is passed over.
    pub fn many(robot: Robot<'a>, count: u32) -> impl Iterator<Item = Self> {
        (0..count).filter_map(move |seed| {
            let values = (0u32..).zip(robot.joints()).map(|(index, joint)| {
                let far = if joint.kind() == JointKind::Prismatic { 1.0 } else { PI };
                let [lower, upper] = range(&joint).unwrap_or_else(|| {
                    let [lower, upper] = joint.limits().map(Wide::to_f64);
                    let middle = 0f64.max(lower).min(upper);
                    [lower.max(middle - far), upper.min(middle + far)]
                });
                let share = f64::from(Digest::of(&[seed, index]) as u32) / f64::from(u32::MAX);
                Wide::from_f64(lower + (upper - lower) * share).ok()
            });
            Self::new(robot, &values.collect::<Option<Vec<_>>>()?)
        })
    }

    fn new(robot: Robot<'a>, state: &[Wide]) -> Option<Self> {
        let mut frames = vec![LinkFrame::EMPTY; robot.link_count()];
        let frames = robot.link_frames(Pose::IDENTITY, state, &mut frames).ok()?;
        let links = robot.links().zip(frames).map(|(link, frame)| {
            let bodies = robot.shapes(link).map(|(shape, pose)| {
                let body = Body::new(shape, frame.pose() * pose).ok()?;
                Some((body, body.bounds()?))
            });
            bodies.collect()
        });
        links.collect::<Option<_>>().map(Self)
    }

    pub fn collides(&self, pair: [u8; 2]) -> bool {
        self.any_within(pair, Real::ZERO, |own, other| own.overlaps(other))
    }

    /// Whether a pair collides, or is so close that it would stop a motion.
    pub fn blocks(&self, pair: [u8; 2]) -> bool {
        self.any_within(pair, BLOCKING, |own, other| {
            own.overlaps(other) || own.nearest(other, BLOCKING).is_some()
        })
    }

    fn any_within(&self, pair: [u8; 2], reach: Real, test: fn(&Body, &Body) -> bool) -> bool {
        let [a, b] = pair.map(|link| &self.0[usize::from(link)]);
        a.iter().any(|(own, bounds)| {
            b.iter().any(|(other, around)| bounds.grown(reach).overlaps(around) && test(own, other))
        })
    }
}

/// The checked pairs that collide, or all but, in each of `count` states.
pub(super) fn always_colliding(robot: Robot, count: u32) -> Vec<[u8; 2]> {
    let (mut left, mut is_tried) = (pairs(robot), false);
    left.retain(|&[a, b]| !robot.ignores(a, b));
    let mut samples = Sample::many(robot, count);
    while !left.is_empty()
        && let Some(sample) = samples.next()
    {
        left.retain(|&pair| sample.blocks(pair));
        is_tried = true;
    }
    if is_tried { left } else { Vec::new() }
}
