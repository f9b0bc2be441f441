//! Proving that two links never meet.
//!
//! The box of joint values is halved until, in each piece, the gap at its middle is more than the
//! joints can take from it. Turning the joints one at a time, from the inside out, each moves a
//! point by its distance from that joint's axis *in the middle state*, so the bound needs no worst
//! case of the other joints. Between convex shapes only what moves along their normal counts.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use samehit::robot::{JointKind, Link, LinkFrame, Robot, RobotBuilder};
use samehit::{Body, MAX_ERROR, Pose, Real, Shape, Wide};

use super::survey::range;
use crate::model::{cross, dot};

/// Covers the rounding of the poses of two links and their shapes.
const ROUNDING: Real = Real::from_bits(4);

/// A search stops early if, at its pace so far, it would need this many budgets.
const HOPELESS: f64 = 64.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finding {
    Never,
    /// In some state within the limits they are within the margin, or within rounding of it.
    Meet,
    Undecided,
}

/// A moving joint between the two links.
struct Hinge {
    link: u8,
    turns: bool,
    /// Which value of a state drives it, and by how much for each unit.
    variable: usize,
    gearing: f64,
}

/// How one joint moves one shape in the middle state, for each radian or unit.
#[derive(Clone, Copy)]
struct Lever {
    /// The most that a point moves.
    arm: f64,
    /// The most that a point starts to move along the normal.
    closing: f64,
    /// The sine of the angle between the axis and the normal.
    slant: f64,
}

/// Two shapes in the middle state.
struct Gap {
    /// What they can lose.
    room: f64,
    /// For each joint from the first link to the second, on each shape.
    levers: Vec<[Lever; 2]>,
}

struct Prover<'a> {
    robot: Robot<'a>,
    pair: [u8; 2],
    hinges: Vec<Hinge>,
    least: Real,
}

/// Whether two links stay more than `margin` apart in every state within the limits, from at most
/// `budget` states.
pub(super) fn prove(robot: Robot, pair: [u8; 2], margin: Real, budget: u32) -> Finding {
    let search = || {
        let (bytes, pair) = pruned(robot, pair)?;
        let robot = Robot::from_bytes(&bytes).ok()?;
        Prover { robot, pair, hinges: hinges(robot, pair), least: margin + MAX_ERROR + ROUNDING }
            .search(budget)
    };
    search().unwrap_or(Finding::Undecided)
}

/// A robot of only the links that it takes to place a pair, and the pair in it.
fn pruned(robot: Robot, pair: [u8; 2]) -> Option<(Vec<u8>, [u8; 2])> {
    let (mut kept, mut waiting) = (BTreeSet::new(), pair.to_vec());
    while let Some(link) = waiting.pop() {
        if kept.insert(link)
            && let Some((parent, joint)) = robot.parent(link)
        {
            waiting.extend(joint.mimic().map(|mimic| mimic.link).into_iter().chain([parent]));
        }
    }
    let index = |link: u8| kept.range(..link).count() as u8;
    let shapes = pair.map(|link| robot.shapes(link).collect::<Vec<_>>());
    let links = kept.iter().map(|&link| {
        let (name, shapes) = (
            robot.link_name(link)?,
            pair.iter().position(|&it| it == link).map_or(&[][..], |at| &shapes[at]),
        );
        Some(robot.parent(link).map_or(Link::root(name, shapes), |(parent, joint)| {
            let joint = joint
                .mimic()
                .map_or(joint, |it| joint.mimicking(index(it.link), it.multiplier, it.offset));
            Link::new(name, index(parent), joint, shapes)
        }))
    });
    Some((RobotBuilder::new(&links.collect::<Option<Vec<_>>>()?).build().ok()?, pair.map(index)))
}

/// In order from the first link to the second.
fn hinges(robot: Robot, mut ends: [u8; 2]) -> Vec<Hinge> {
    let is_driven = |link: &u8| robot.parent(*link).is_some_and(|(_, joint)| joint.is_driven());
    let mut sides = [Vec::new(), Vec::new()];
    // A parent's index is below its child's, so the higher index is never the common ancestor.
    while ends[0] != ends[1] {
        let side = usize::from(ends[1] > ends[0]);
        let link = ends[side];
        let Some((parent, joint)) = robot.parent(link) else { break };
        let (driver, gearing) =
            joint.mimic().map_or((link, 1.0), |it| (it.link, it.multiplier.to_f64().abs()));
        let (turns, variable) =
            (joint.kind() != JointKind::Prismatic, (0..driver).filter(is_driven).count());
        sides[side].extend((joint.kind() != JointKind::Fixed).then_some(Hinge {
            link,
            turns,
            variable,
            gearing,
        }));
        ends[side] = parent;
    }
    let [up, down] = sides;
    up.into_iter().chain(down.into_iter().rev()).collect()
}

impl Prover<'_> {
    /// `None` if a state leaves the world, a joint has no end, or the budget runs out.
    fn search(&self, budget: u32) -> Option<Finding> {
        let [own, other] = self.pair.map(|link| self.robot.shapes(link).collect::<Vec<_>>());
        let shapes: Vec<_> = own.iter().flat_map(|a| other.iter().map(move |b| [a, b])).collect();
        let mut frames = vec![LinkFrame::EMPTY; self.robot.link_count()];
        // Each box has its share of the whole.
        let (mut waiting, mut proved) = (vec![(self.whole_box()?, shapes, 1.0)], 0.0);
        for spent in 0..budget {
            let Some((mut ranges, shapes, share)) = waiting.pop() else { break };
            if spent > budget / 16 + 64 && f64::from(spent) > HOPELESS * f64::from(budget) * proved
            {
                return None;
            }
            let state = ranges.iter().map(|[low, high]| Wide::from_f64((low + high) / 2.0).ok());
            let state = state.collect::<Option<Vec<_>>>()?;
            let frames = self.robot.link_frames(Pose::IDENTITY, &state, &mut frames).ok()?;
            let (mut open, mut worst) = (Vec::new(), None::<(f64, Gap)>);
            for pair in shapes {
                let gap = self.gap(frames, pair)?;
                if gap.room <= 0.0 {
                    return Some(Finding::Meet);
                }
                let excess = self.loss(&gap, &ranges, None) / gap.room;
                if excess >= 1.0 {
                    open.push(pair);
                    worst = worst.filter(|worst| worst.0 >= excess).or(Some((excess, gap)));
                }
            }
            if let Some((_, gap)) = worst {
                let variable = self.best_to_halve(&gap, &ranges)?;
                let [low, high] = ranges[variable];
                for half in [[low, (low + high) / 2.0], [(low + high) / 2.0, high]] {
                    ranges[variable] = half;
                    waiting.push((ranges.clone(), open.clone(), share / 2.0));
                }
            } else {
                proved += share;
            }
        }
        waiting.is_empty().then_some(Finding::Never)
    }

    /// The range of each value of a state. Those that do not bear on the pair stay at zero.
    fn whole_box(&self) -> Option<Vec<[f64; 2]>> {
        let ranges = self.robot.joints().enumerate().map(|(variable, joint)| {
            let mut driven =
                self.hinges.iter().filter(|hinge| hinge.variable == variable).peekable();
            if driven.peek().is_none() {
                return Some([0.0; 2]);
            }
            // One turn stands for all, unless a mimic is left somewhere else by it.
            let repeats = driven.all(|hinge| hinge.turns && hinge.gearing.fract() == 0.0);
            match range(&joint) {
                Some([low, high]) if !repeats || high - low < 2.0 * PI => Some([low, high]),
                _ => repeats.then_some([-PI, PI]),
            }
        });
        ranges.collect()
    }

    fn gap(&self, frames: &[LinkFrame], shapes: [&(Shape, Pose); 2]) -> Option<Gap> {
        let pose = |link: u8| frames[usize::from(link)].pose();
        let [a, b] =
            [0, 1].map(|side| Body::new(shapes[side].0, pose(self.pair[side]) * shapes[side].1));
        let bodies = [a.ok()?, b.ok()?];
        let found = bodies[0].nearest(bodies[1], Real::MAX)?;
        let is_convex = |body: &Body| {
            !matches!(body.shape(), Shape::Mesh(_) | Shape::Compound(_) | Shape::Heightfield(_))
        };
        let normal = (bodies.iter().all(is_convex) && !found.status.is_marked())
            .then(|| found.normal.to_f64());
        let corners = [corners(&bodies[0])?, corners(&bodies[1])?];
        let levers = self.hinges.iter().map(|hinge| {
            let (frame, (_, joint)) = (pose(hinge.link), self.robot.parent(hinge.link)?);
            let (axis, origin) =
                ((frame.rotation * joint.axis()).to_f64(), frame.position.to_f64());
            Some(
                corners
                    .each_ref()
                    .map(|corners| Lever::new(hinge.turns, axis, origin, corners, normal)),
            )
        });
        Some(Gap {
            room: (found.distance - self.least).to_f64(),
            levers: levers.collect::<Option<_>>()?,
        })
    }

    /// The most that a gap loses anywhere in a box, or in one with a value's range `halved`. Any
    /// link of the chain may be thought of as standing still, so the best is taken.
    fn loss(&self, gap: &Gap, ranges: &[[f64; 2]], halved: Option<usize>) -> f64 {
        let of_side = |side: usize, outward: &mut dyn Iterator<Item = usize>| {
            let (mut loss, mut tilt) = (0.0, 0.0);
            for at in outward {
                let (hinge, lever) = (&self.hinges[at], gap.levers[at][side]);
                let change =
                    hinge.change(ranges) * if halved == Some(hinge.variable) { 0.5 } else { 1.0 };
                let (chord, bend) = if hinge.turns {
                    (change.min(2.0), change * change / 2.0)
                } else {
                    (change, 0.0)
                };
                let chord = chord * lever.arm;
                let along = (change * lever.closing + bend * lever.arm * lever.slant)
                    .min(chord * lever.slant);
                // The joints before it have tilted its axis.
                loss += chord.min(along + tilt * chord);
                tilt += if hinge.turns { change } else { 0.0 };
            }
            loss
        };
        let count = self.hinges.len();
        let losses = (0..=count)
            .map(|still| of_side(0, &mut (0..still).rev()) + of_side(1, &mut (still..count)));
        losses.fold(f64::INFINITY, f64::min)
    }

    fn best_to_halve(&self, gap: &Gap, ranges: &[[f64; 2]]) -> Option<usize> {
        let scores = self.hinges.iter().zip(&gap.levers).map(|(hinge, [a, b])| {
            // Halving a wide range may gain nothing at first, so width counts for a little too.
            let width = hinge.change(ranges) * a.arm.min(b.arm);
            (self.loss(gap, ranges, Some(hinge.variable)) - width / 16.0, hinge.variable)
        });
        scores.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, variable)| variable)
    }
}

impl Hinge {
    /// The most that it moves from the middle of a box.
    fn change(&self, ranges: &[[f64; 2]]) -> f64 {
        let [low, high] = ranges[self.variable];
        self.gearing * (high - low) / 2.0
    }
}

impl Lever {
    /// With no normal, all that moves counts.
    fn new(
        turns: bool,
        axis: [f64; 3],
        origin: [f64; 3],
        corners: &[[f64; 3]; 8],
        normal: Option<[f64; 3]>,
    ) -> Self {
        let length = |vector: [f64; 3]| dot(vector, vector).sqrt();
        let along = |velocity: [f64; 3]| {
            normal.map_or(length(velocity), |normal| dot(normal, velocity).abs())
        };
        if !turns {
            return Self { arm: 1.0, closing: along(axis), slant: 1.0 };
        }
        let velocities =
            corners.map(|corner| cross(axis, [0, 1, 2].map(|k| corner[k] - origin[k])));
        let most = |sizes: [f64; 8]| sizes.into_iter().fold(0.0, f64::max) + ROUNDING.to_f64();
        let slant = normal.map_or(1.0, |normal| length(cross(normal, axis)));
        Self { arm: most(velocities.map(length)), closing: most(velocities.map(along)), slant }
    }
}

/// The corners of a box around a body.
fn corners(body: &Body) -> Option<[[f64; 3]; 8]> {
    let bounds = body.shape().bounds()?;
    let ends = [bounds.min.to_array(), bounds.max.to_array()];
    let corner = |at: usize| [0, 1, 2].map(|axis| ends[at >> axis & 1][axis]).into();
    Some(std::array::from_fn(|at| body.pose().transform_point(corner(at)).to_f64()))
}
