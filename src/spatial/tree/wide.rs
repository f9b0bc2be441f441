//! `wide`: the boxes of eight children in one node, tested at once.
//!
//! A node is eight rows of 16 bytes: the children's insets, one row a face, then their links.

use heapless::Vec;

use super::MAX_DEPTH;
use super::collapse::{MAX_FORCED_LEAF, Plan};
use super::draft::{Branch, Draft};
use super::gauge::{Gauge, Slabs, Vicinity};
use super::link::{Link, Visit, Visitor};
use crate::math::lanes::{self, Job, Lanes, OUT, Packed, Ramp};

pub(super) const NODE_BYTES: usize = 128;
pub(super) type Node = [u8; NODE_BYTES];

const LINKS: usize = 96;
const NO_NODE: &Node = &[0; NODE_BYTES];

/// A node above another is full, and one at the bottom holds more than a forced leaf would.
pub(super) fn max_nodes(count: u32) -> u32 {
    count * 8 / (7 * (MAX_FORCED_LEAF + 1))
}

#[inline(always)]
pub(super) fn child(node: &Node, lane: usize) -> Link {
    Link(u32::from_le_bytes(node[LINKS..].as_chunks().0[lane]))
}

#[inline(always)]
fn row(node: &Node, face: usize) -> &Packed {
    &node.as_chunks().0[face % 8]
}

/// Writes the nodes depth first. Gives the root and their number.
#[inline(never)]
pub(super) fn encode(draft: &Draft, scratch: &mut [u8], nodes: &mut [Node]) -> (Link, u32) {
    let plan = Plan::new(draft, scratch);
    if plan.is_leaf(draft.root()) {
        return (draft.root().as_leaf(), 0);
    }
    // Each branch that waits, with the node and lane that will point at it. Seven wait on a level.
    let mut pending = Vec::<(Branch, u32, u8), { 7 * MAX_DEPTH + 1 }>::new();
    let _ = pending.push((draft.root(), 0, 0));
    let set_child = |node: &mut Node, lane: usize, link: Link| {
        node[LINKS..].as_chunks_mut().0[lane] = link.0.to_le_bytes();
    };
    let mut count = 0;
    while let Some((branch, parent, lane)) = pending.pop() {
        set_child(&mut nodes[parent as usize], lane.into(), Link::node(count));
        let node = &mut nodes[count as usize];
        // An unused lane is an empty leaf in a box that is inside out.
        node[..LINKS].fill(u8::MAX);
        node[LINKS..].fill(0);
        for (lane, &child) in plan.children(draft, branch).iter().enumerate().rev() {
            for (face, inset) in draft.insets(child).into_iter().enumerate() {
                node.as_chunks_mut().0[8 * face + lane] = inset.to_le_bytes();
            }
            if plan.is_leaf(child) {
                set_child(node, lane, child.as_leaf());
            } else {
                let _ = pending.push((child, count, lane as u8));
            }
        }
        count += 1;
    }
    (Link::node(0), count)
}

/// Ranks the eight children of a node, and hands them out nearer first.
trait Ranker {
    type Ranks: Copy;

    fn none(&self) -> Self::Ranks;

    fn rank(&self, node: &Node) -> Self::Ranks;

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
        let mut ranks = ranker.rank(node);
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
fn walk<R: Ranker>(nodes: &[Node], root: Link, ranker: R, visit: &mut impl Visitor) -> u32 {
    if super::saves_stack() {
        walk_with::<R, Link>(nodes, root, ranker, visit)
    } else {
        walk_with::<R, (&Node, R::Ranks)>(nodes, root, ranker, visit)
    }
}

#[inline(always)]
fn walk_with<'n, R: Ranker, B: Bookmark<'n, R>>(
    nodes: &'n [Node],
    root: Link,
    mut ranker: R,
    visit: &mut impl Visitor,
) -> u32 {
    let (mut link, mut parent, mut node, mut ranks) = (root, root, NO_NODE, ranker.none());
    let mut stack = [B::new(parent, node, 0, ranks); MAX_DEPTH];
    let (mut depth, mut lane, mut visited) = (0, 0, 0);
    loop {
        if let Some(next) = link.follow(nodes) {
            // Always stored but only sometimes kept: a branch here could not be predicted.
            stack[depth % MAX_DEPTH] = B::new(parent, node, lane, ranks);
            depth += usize::from(ranker.nearest(ranks).is_some());
            (parent, node, ranks) = (link, next, ranker.rank(next));
            visited += 1;
        } else if visit(link.slots()).and_then(|limit| ranker.shrink(limit)).is_none() {
            return visited;
        }
        lane = loop {
            if let Some(lane) = ranker.nearest(ranks) {
                break lane;
            }
            let Some(below) = depth.checked_sub(1) else { return visited };
            depth = below;
            (parent, node, ranks) = stack[depth % MAX_DEPTH].open(nodes, &ranker);
        };
        (link, ranks) = (child(node, lane), ranker.without(ranks, lane));
    }
}

struct SlabRanker<'a, L: Lanes> {
    lanes: L,
    ramps: L::Ramps,
    /// For each axis, the face that is met first.
    leads: [usize; 3],
    slabs: &'a mut Slabs,
}

impl<'a, L: Lanes> SlabRanker<'a, L> {
    #[inline(always)]
    fn new(lanes: L, slabs: &'a mut Slabs) -> Self {
        let leads = [0, 1, 2].map(|axis| 2 * axis + usize::from(slabs.leads[axis] & 1));
        let ramp = |axis: usize| Ramp {
            start: [slabs.starts[leads[axis]], slabs.starts[leads[axis] ^ 1]],
            limit: slabs.limits[axis],
            scale: slabs.scales[axis],
        };
        Self { lanes, ramps: lanes.spread(&[ramp(0), ramp(1), ramp(2)]), leads, slabs }
    }
}

impl<L: Lanes> Ranker for SlabRanker<'_, L> {
    type Ranks = L::Row;

    #[inline(always)]
    fn none(&self) -> L::Row {
        self.lanes.splat(OUT)
    }

    #[inline(always)]
    fn rank(&self, node: &Node) -> L::Row {
        // The links may lie on a cache line of their own, and one is wanted next.
        self.lanes.prefetch(&node[NODE_BYTES - 1]);
        let pair = |axis: usize| [row(node, self.leads[axis]), row(node, self.leads[axis] ^ 1)];
        self.lanes.climb(&self.ramps, [pair(0), pair(1), pair(2)], Slabs::MOST)
    }

    #[inline(always)]
    fn nearest(&self, ranks: L::Row) -> Option<usize> {
        let (entry, lane) = self.lanes.least(ranks);
        (entry <= self.slabs.horizon).then_some(lane)
    }

    #[inline(always)]
    fn without(&self, ranks: L::Row, lane: usize) -> L::Row {
        self.lanes.without(ranks, lane)
    }

    #[inline(always)]
    fn shrink(&mut self, limit: u32) -> Option<()> {
        self.slabs.shrink(limit)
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
    fn rank(&self, node: &Node) -> [u32; 8] {
        let mut ranks = [0; 8];
        for axis in 0..3 {
            let gap = |face: usize, lane: usize| {
                i32::from(u16::from_le_bytes(row(node, face).as_chunks().0[lane]))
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
    nodes: &'a [Node],
    root: Link,
    gauge: &'a mut G,
    visit: &'a mut V,
}

impl<V: Visitor> Job for Walk<'_, Slabs, V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> u32 {
        walk(self.nodes, self.root, SlabRanker::new(lanes, self.gauge), self.visit)
    }
}

impl<V: Visitor> Job for Walk<'_, Vicinity, V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) -> u32 {
        walk(self.nodes, self.root, GapRanker::new(self.gauge), self.visit)
    }
}

/// Gives the number of nodes visited, as [`nearest`] does.
#[inline(always)]
pub(super) fn cast(nodes: &[Node], root: Link, gauge: &mut Slabs, visit: &mut impl Visitor) -> u32 {
    if cfg!(target_os = "none") {
        // One copy serves every visitor, whose frame is then not on the stack while a node is ranked.
        let mut visit: Visit = visit;
        return lanes::run(Walk { nodes, root, gauge, visit: &mut visit });
    }
    lanes::run(Walk { nodes, root, gauge, visit })
}

#[inline(always)]
pub(super) fn nearest(nodes: &[Node], root: Link, gauge: &mut Vicinity, mut visit: Visit) -> u32 {
    lanes::run(Walk { nodes, root, gauge, visit: &mut visit })
}
