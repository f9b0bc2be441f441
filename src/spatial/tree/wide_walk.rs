//! The walk through a `wide` tree.

use heapless::Vec;

use super::MAX_DEPTH;
use super::gauge::{Gauge, Horizon, Slabs, Vicinity};
use super::lattice::Insets;
use super::link::{Link, Slots, Visit};
use super::wide::{NODE_BYTES, Node, boxes, child};
use crate::math::lanes::{self, Job, Lanes, OUT, Rows};
use crate::stack::saves_stack;

const NO_NODE: &Node = &[0; NODE_BYTES];

/// The nodes of a tree, and its root.
pub(super) type Top<'n> = (&'n [Node], Link);

/// What a walk does at each leaf. It is compiled into the walk, for each instruction set.
pub(crate) trait Leaves {
    /// Lowers the ranker's limit by what it finds. `None` stops the walk.
    fn visit<L: Lanes>(&mut self, lanes: L, ranker: &mut impl Ranker, leaf: Slots) -> Option<()>;
}

impl Leaves for Visit<'_> {
    #[inline(always)]
    fn visit<L: Lanes>(&mut self, _: L, ranker: &mut impl Ranker, leaf: Slots) -> Option<()> {
        ranker.shrink(self(leaf)?)
    }
}

/// Ranks eight boxes, and hands them out nearer first.
pub(crate) trait Ranker {
    type Ranks: Copy;

    fn none(&self) -> Self::Ranks;

    fn rank(&self, rows: &Rows) -> Self::Ranks;

    /// The nearest lane that still matters.
    fn nearest(&self, ranks: Self::Ranks) -> Option<usize>;

    fn without(&self, ranks: Self::Ranks, lane: usize) -> Self::Ranks;

    fn shrink(&mut self, limit: u32) -> Option<()>;
}

/// How a walk remembers a node that has children left. Its stack holds one entry a level.
trait Bookmark<'n, R: Ranker>: Copy {
    /// `lane` was the last to be taken from `node`, which is at `link` and has `ranks` left.
    fn new(link: Link, node: &'n Node, lane: usize, ranks: R::Ranks) -> Self;

    /// The node's link, if this kind of bookmark needs it again, the node and its ranks.
    fn open(self, nodes: &'n [Node], ranker: &R) -> (Link, &'n Node, R::Ranks);
}

/// Keeps the ranks, which is quick.
impl<'n, R: Ranker> Bookmark<'n, R> for (&'n Node, R::Ranks) {
    #[inline(always)]
    fn new(_: Link, node: &'n Node, _: usize, ranks: R::Ranks) -> Self {
        (node, ranks)
    }

    #[inline(always)]
    fn open(self, _: &'n [Node], _: &R) -> (Link, &'n Node, R::Ranks) {
        (Link::EMPTY, self.0, self.1)
    }
}

/// Keeps the node's index above the lane, and ranks again. Lanes come in the same order each time.
impl<'n, R: Ranker> Bookmark<'n, R> for Link {
    #[inline(always)]
    fn new(link: Link, _: &'n Node, lane: usize, _: R::Ranks) -> Self {
        Self::tagged(link.index(), lane as u32)
    }

    #[inline(always)]
    fn open(self, nodes: &'n [Node], ranker: &R) -> (Link, &'n Node, R::Ranks) {
        let node = nodes.get(self.index() as usize).unwrap_or(NO_NODE);
        let mut ranks = ranker.rank(boxes(node));
        while let Some(lane) = ranker.nearest(ranks) {
            ranks = ranker.without(ranks, lane);
            if lane as u32 == self.tag() {
                break;
            }
        }
        (self, node, ranks)
    }
}

#[inline(always)]
fn walk<L: Lanes, R: Ranker>(lanes: L, tree: Top, ranker: R, leaves: impl Leaves) -> u32 {
    if saves_stack() {
        walk_with::<L, R, Link>(lanes, tree, ranker, leaves)
    } else {
        walk_with::<L, R, (&Node, R::Ranks)>(lanes, tree, ranker, leaves)
    }
}

#[inline(always)]
fn walk_with<'n, L: Lanes, R: Ranker, B: Bookmark<'n, R>>(
    lanes: L,
    (nodes, root): Top<'n>,
    mut ranker: R,
    mut leaves: impl Leaves,
) -> u32 {
    let (mut link, mut parent, mut node, mut ranks) = (root, root, NO_NODE, ranker.none());
    let mut stack = Vec::<B, MAX_DEPTH>::new();
    let (mut lane, mut visited) = (0, 0);
    loop {
        if let Some(next) = link.follow(nodes) {
            // Always stored but only sometimes kept: a branch here could not be predicted.
            let depth = stack.len() + usize::from(ranker.nearest(ranks).is_some());
            let _ = stack.push(B::new(parent, node, lane, ranks));
            stack.truncate(depth);
            // The links may lie on a cache line of their own, and one is wanted next.
            lanes.prefetch(&next[NODE_BYTES - 1]);
            (parent, node, ranks) = (link, next, ranker.rank(boxes(next)));
            visited += 1;
        } else if leaves.visit(lanes, &mut ranker, link.slots()).is_none() {
            return visited;
        }
        lane = loop {
            if let Some(lane) = ranker.nearest(ranks) {
                break lane;
            }
            let Some(bookmark) = stack.pop() else { return visited };
            (parent, node, ranks) = bookmark.open(nodes, &ranker);
        };
        (link, ranks) = (child(node, lane), ranker.without(ranks, lane));
    }
}

struct SlabRanker<L: Lanes> {
    lanes: L,
    ramps: L::Ramps,
    horizon: Horizon,
}

impl<L: Lanes> Ranker for SlabRanker<L> {
    type Ranks = L::Row;

    #[inline(always)]
    fn none(&self) -> L::Row {
        self.lanes.splat(OUT)
    }

    #[inline(always)]
    fn rank(&self, rows: &Rows) -> L::Row {
        self.lanes.climb(&self.ramps, rows, Slabs::MOST)
    }

    #[inline(always)]
    fn nearest(&self, ranks: L::Row) -> Option<usize> {
        let (entry, lane) = self.lanes.least(ranks);
        (entry <= self.horizon.entry).then_some(lane)
    }

    #[inline(always)]
    fn without(&self, ranks: L::Row, lane: usize) -> L::Row {
        self.lanes.without(ranks, lane)
    }

    #[inline(always)]
    fn shrink(&mut self, limit: u32) -> Option<()> {
        self.horizon.shrink(limit)
    }
}

/// Hands out the boxes that a still box overlaps, in the order of their lanes.
struct TouchRanker<L> {
    lanes: L,
    starts: Insets,
}

impl<L: Lanes> Ranker for TouchRanker<L> {
    type Ranks = u8;

    #[inline(always)]
    fn none(&self) -> u8 {
        0
    }

    #[inline(always)]
    fn rank(&self, rows: &Rows) -> u8 {
        self.lanes.within(rows, &self.starts)
    }

    #[inline(always)]
    fn nearest(&self, ranks: u8) -> Option<usize> {
        (ranks != 0).then_some(ranks.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn without(&self, ranks: u8, _: usize) -> u8 {
        ranks & ranks.wrapping_sub(1)
    }

    #[inline(always)]
    fn shrink(&mut self, _: u32) -> Option<()> {
        Some(())
    }
}

/// Ranks by squared distance in 32-bit lanes. Plain code, which the compiler widens to whatever the
/// instruction set offers.
struct GapRanker<'a> {
    vicinity: &'a mut Vicinity,
    /// The shift that brings every gap below 2^16. It is 0 unless the query is far outside.
    coarseness: u32,
    horizon: u32,
}

impl<'a> GapRanker<'a> {
    #[inline(always)]
    fn new(vicinity: &'a mut Vicinity) -> Self {
        let widest = vicinity.starts.iter().fold(0, |widest, start| widest.max(0xffff - start));
        let mut ranker =
            Self { vicinity, coarseness: 32 - (widest >> 16).leading_zeros(), horizon: 0 };
        ranker.shrink(u32::MAX);
        ranker
    }
}

impl Ranker for GapRanker<'_> {
    /// A quarter of the squared distance, with the lane's number in place of its lowest bits.
    type Ranks = [u32; 8];

    #[inline(always)]
    fn none(&self) -> [u32; 8] {
        [u32::MAX; 8]
    }

    #[inline(always)]
    fn rank(&self, rows: &Rows) -> [u32; 8] {
        let mut ranks = [0; 8];
        for (axis, pair) in rows.iter().enumerate() {
            let gap = |face: usize, lane: usize| {
                i32::from(u16::from_le_bytes(pair[face % 2].as_chunks().0[lane]))
                    - self.vicinity.starts[face]
            };
            for (lane, rank) in ranks.iter_mut().enumerate() {
                let gap = gap(2 * axis, lane).max(gap(2 * axis + 1, lane)).max(0) as u32
                    >> self.coarseness;
                *rank += (gap * gap) >> 2;
            }
        }
        for (lane, rank) in (0..).zip(&mut ranks) {
            *rank = *rank & !7 | lane;
        }
        ranks
    }

    #[inline(always)]
    fn nearest(&self, ranks: [u32; 8]) -> Option<usize> {
        let least = ranks.into_iter().fold(u32::MAX, u32::min);
        (least <= self.horizon).then_some(least as usize & 7)
    }

    #[inline(always)]
    fn without(&self, mut ranks: [u32; 8], lane: usize) -> [u32; 8] {
        for (other, rank) in (0..).zip(&mut ranks) {
            *rank |= if other == lane as u32 { u32::MAX } else { 0 };
        }
        ranks
    }

    #[inline(always)]
    fn shrink(&mut self, limit: u32) -> Option<()> {
        self.vicinity.shrink(limit)?;
        self.horizon = (self.vicinity.horizon >> (2 * self.coarseness + 2)).min(3 << 30) as u32 | 7;
        Some(())
    }
}

struct Walk<'a, G, V> {
    tree: Top<'a>,
    gauge: &'a mut G,
    leaves: V,
}

impl<V: Leaves> Job for Walk<'_, Slabs, V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> u32 {
        let ramps = lanes.spread(&self.gauge.ramps());
        cast_in(lanes, self.tree, (ramps, self.gauge.horizon), self.leaves)
    }
}

impl<V: Leaves> Job for Walk<'_, Insets, V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> u32 {
        walk(lanes, self.tree, TouchRanker { lanes, starts: *self.gauge }, self.leaves)
    }
}

impl<V: Leaves> Job for Walk<'_, Vicinity, V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> u32 {
        walk(lanes, self.tree, GapRanker::new(self.gauge), self.leaves)
    }
}

/// Gives the number of nodes visited, as [`nearest`] does.
#[inline(always)]
pub(super) fn cast(tree: Top, gauge: &mut Slabs, leaves: impl Leaves) -> u32 {
    lanes::run(Walk { tree, gauge, leaves })
}

/// [`cast`] of a box that stands still, from its gauge's starts.
#[inline(always)]
pub(super) fn overlap(tree: Top, gauge: &mut Insets, leaves: impl Leaves) -> u32 {
    lanes::run(Walk { tree, gauge, leaves })
}

/// [`cast`] within a [`Job`].
#[inline(always)]
pub(super) fn cast_in<L: Lanes>(
    lanes: L,
    tree: Top,
    (ramps, horizon): (L::Ramps, Horizon),
    leaves: impl Leaves,
) -> u32 {
    walk(lanes, tree, SlabRanker { lanes, ramps, horizon }, leaves)
}

#[inline(always)]
pub(super) fn nearest(tree: Top, gauge: &mut Vicinity, leaves: impl Leaves) -> u32 {
    lanes::run(Walk { tree, gauge, leaves })
}
