//! RRT-Connect, after Kuffner and LaValle, with no heap and no floats. One seed gives one path on
//! every machine.

#![cfg_attr(not(feature = "host"), no_std)]

#[cfg(feature = "host")]
pub mod problems;

use samehit::robot::{Checker, LinkFrame, Motion, Verdict};
use samehit::{Digest, Error, Real, Unit, Wide};

/// The longest edge toward a sample, in radians.
const RANGE: Real = Real::ONE;
/// A node that has been blocked takes only samples this near, which keeps a tree in a narrow place
/// from spending all its tries on the walls.
const HEMMED_IN: Real = Real::from_int(4);
/// A motion that needs more steps than this is given up as blocked.
const BUDGET: u32 = 1000;

/// Uniform states from a seed.
pub struct Sampler<const JOINTS: usize> {
    limits: [[Wide; 2]; JOINTS],
    digest: Digest,
}

impl<const JOINTS: usize> Sampler<JOINTS> {
    /// A joint whose two limits are the same stands still.
    pub fn new(limits: [[Wide; 2]; JOINTS], seed: u64) -> Self {
        let mut digest = Digest::new();
        digest.add(&seed);
        Self { limits, digest }
    }

    pub fn state(&mut self) -> [Wide; JOINTS] {
        self.limits.map(|[lower, upper]| {
            let share = self.digest.add(&0u8).finish() >> 34;
            lower.lerp(upper, Unit::from_bits(share as i32))
        })
    }
}

/// A state in one of the two trees. The caller lends an array of these.
#[derive(Clone, Copy)]
pub struct Node<const JOINTS: usize> {
    pub state: [Wide; JOINTS],
    /// A root is its own parent.
    parent: u32,
    was_blocked: bool,
}

impl<const JOINTS: usize> Node<JOINTS> {
    pub const EMPTY: Self = Self { state: [Wide::ZERO; JOINTS], parent: 0, was_blocked: false };
}

/// The trees from the start and from the goal, which grow from the two ends of one array.
pub struct Planner<'a, const JOINTS: usize> {
    checker: &'a Checker<'a>,
    frames: &'a mut [LinkFrame],
    nodes: &'a mut [Node<JOINTS>],
    sizes: [usize; 2],
}

impl<'a, const JOINTS: usize> Planner<'a, JOINTS> {
    pub fn new(
        checker: &'a Checker<'a>,
        frames: &'a mut [LinkFrame],
        nodes: &'a mut [Node<JOINTS>],
    ) -> Self {
        Self { checker, frames, nodes, sizes: [0; 2] }
    }

    /// The nodes of a free path from the first end to the second, or `None` if the tries or the
    /// nodes run out.
    pub fn plan(
        mut self,
        ends: [[Wide; JOINTS]; 2],
        sampler: &mut Sampler<JOINTS>,
        tries: u32,
    ) -> Result<Option<&'a [Node<JOINTS>]>, Error> {
        let (Some(start), Some(goal)) = (self.add(0, ends[0], None), self.add(1, ends[1], None))
        else {
            return Ok(None);
        };
        if self.is_free(start, &ends[1])? {
            return Ok(Some(self.into_path([start, goal])));
        }
        for _ in 0..tries {
            // The smaller tree is the one that has the harder way out.
            let tree = usize::from(self.sizes[1] < self.sizes[0]);
            let sample = sampler.state();
            let (near, distance) = self.nearest(tree, &sample);
            if self.nodes[near].was_blocked && distance > HEMMED_IN {
                continue;
            }
            let Some(new) = self.extend(tree, near, &sample)? else {
                self.nodes[near].was_blocked = true;
                continue;
            };
            let target = self.nodes[new].state;
            let mut tip = self.nearest(1 - tree, &target).0;
            while let Some(next) = self.extend(1 - tree, tip, &target)? {
                if self.nodes[next].state == target {
                    return Ok(Some(self.into_path(if tree == 0 {
                        [new, tip]
                    } else {
                        [tip, new]
                    })));
                }
                tip = next;
            }
        }
        Ok(None)
    }

    /// Adds an edge toward `target`, if it is free. Motions are free both ways or neither, so the
    /// goal's tree may check its edges backward.
    fn extend(
        &mut self,
        tree: usize,
        from: usize,
        target: &[Wide; JOINTS],
    ) -> Result<Option<usize>, Error> {
        let start = self.nodes[from].state;
        let (length, mut end) = (squared_distance(&start, target).sqrt(), *target);
        if length > RANGE {
            end = core::array::from_fn(|joint| {
                start[joint].lerp(target[joint], RANGE.fraction_of(length))
            });
        }
        Ok(if self.is_free(from, &end)? { self.add(tree, end, Some(from)) } else { None })
    }

    fn is_free(&mut self, from: usize, to: &[Wide; JOINTS]) -> Result<bool, Error> {
        // A state costs far less than a motion, and rules most of the blocked ones out.
        if self.checker.posture(to, self.frames)?.collides() {
            return Ok(false);
        }
        let mut motion = Motion::new(&self.nodes[from].state, to);
        Ok(self.checker.advance(&mut motion, BUDGET, self.frames)? == Verdict::Free)
    }

    fn place(&self, tree: usize, number: usize) -> usize {
        if tree == 0 { number } else { self.nodes.len() - 1 - number }
    }

    fn add(&mut self, tree: usize, state: [Wide; JOINTS], parent: Option<usize>) -> Option<usize> {
        let has_room = self.sizes[0] + self.sizes[1] < self.nodes.len();
        let at = has_room.then(|| self.place(tree, self.sizes[tree]))?;
        self.nodes[at] = Node { state, parent: parent.unwrap_or(at) as u32, was_blocked: false };
        self.sizes[tree] += 1;
        Some(at)
    }

    fn nearest(&self, tree: usize, state: &[Wide; JOINTS]) -> (usize, Real) {
        let places = (0..self.sizes[tree]).map(|number| self.place(tree, number));
        let distances = places.map(|at| (squared_distance(&self.nodes[at].state, state), at));
        distances.min().map_or((0, Real::MAX), |(squared, at)| (at, squared.sqrt()))
    }

    /// Moves the two branches that end at `tips` to the front of the array. A parent is nearer to
    /// its end of the array than its child, so the path is in order already.
    fn into_path(self, tips: [usize; 2]) -> &'a [Node<JOINTS>] {
        const ON_PATH: u32 = u32::MAX;
        for mut at in tips {
            while self.nodes[at].parent != ON_PATH {
                at = core::mem::replace(&mut self.nodes[at].parent, ON_PATH) as usize;
            }
        }
        let mut length = 0;
        for at in (0..=tips[0]).chain(tips[1]..self.nodes.len()) {
            if self.nodes[at].parent == ON_PATH {
                self.nodes[length] = self.nodes[at];
                length += 1;
            }
        }
        &self.nodes[..length]
    }
}

fn squared_distance<const JOINTS: usize>(a: &[Wide; JOINTS], b: &[Wide; JOINTS]) -> Wide {
    let changes = a.iter().zip(b).map(|(a, b)| (a.to_bits() - b.to_bits()) >> 16);
    Wide::from_bits(changes.map(|change| change * change).sum())
}
