//! The walk through a `wide` tree.

use heapless::Vec;

use super::node_ref::{NodeRef, Slots, VisitLeaf};
use super::node_test::{LatticeSlabs, LatticeVicinity, NodeTest};
use super::nodes::{MAX_DEPTH, Nodes};
use super::wide::{NODE_BYTES, WideNode, boxes, child};
use super::wide_test::{LaneSlabs, WideNodeTest, WideOverlap, WideVicinity};
use crate::math::exact::{self, I3};
use crate::simd::{self, Job, Lanes};
use crate::small::{IS_SMALL, Trail};
use crate::spatial::{Cast, Probe, Radius, Reach};
use crate::{Aabb, Vec3};

const NO_NODE: &WideNode = &[0; NODE_BYTES];

/// What a walk does at each leaf. It is compiled into the walk, for each instruction set.
pub(crate) trait Leaves<Limit> {
    /// Lowers the test's limit by what it finds. `None` stops the walk.
    fn visit<L: Lanes>(
        &mut self,
        lanes: L,
        test: &mut impl WideNodeTest<Limit = Limit>,
        leaf: Slots,
    ) -> Option<()>;

    /// Where the walk is to say how far it has got.
    #[inline(always)]
    fn trail(&self) -> Trail<'_> {
        Trail::NONE
    }
}

impl<Limit> Leaves<Limit> for (Trail<'_>, VisitLeaf<'_, Limit>) {
    #[inline(always)]
    fn visit<L: Lanes>(
        &mut self,
        _: L,
        test: &mut impl WideNodeTest<Limit = Limit>,
        leaf: Slots,
    ) -> Option<()> {
        test.shrink(self.1(leaf)?)
    }

    #[inline(always)]
    fn trail(&self) -> Trail<'_> {
        self.0
    }
}

/// How a walk remembers a node that has children left. Its stack holds one entry a level.
trait Bookmark<'n, R: WideNodeTest>: Copy {
    /// `lane` was the last to be taken from `node`, which is at `link` and has `ranks` left.
    fn new(link: NodeRef, node: &'n WideNode, lane: usize, ranks: R::Ranks) -> Self;

    /// The node's link, if this kind of bookmark needs it again, the node and its ranks.
    fn open(self, nodes: &'n [WideNode], test: &R) -> (NodeRef, &'n WideNode, R::Ranks);
}

/// Keeps the ranks, which is quick.
impl<'n, R: WideNodeTest> Bookmark<'n, R> for (&'n WideNode, R::Ranks) {
    #[inline(always)]
    fn new(_: NodeRef, node: &'n WideNode, _: usize, ranks: R::Ranks) -> Self {
        (node, ranks)
    }

    #[inline(always)]
    fn open(self, _: &'n [WideNode], _: &R) -> (NodeRef, &'n WideNode, R::Ranks) {
        (NodeRef::EMPTY, self.0, self.1)
    }
}

/// Keeps the node's index above the lane, and ranks again. Lanes come in the same order each time.
impl<'n, R: WideNodeTest> Bookmark<'n, R> for NodeRef {
    #[inline(always)]
    fn new(link: NodeRef, _: &'n WideNode, lane: usize, _: R::Ranks) -> Self {
        Self::tagged(link.index(), lane as u32)
    }

    #[inline(always)]
    fn open(self, nodes: &'n [WideNode], test: &R) -> (NodeRef, &'n WideNode, R::Ranks) {
        let node = nodes.get(self.index() as usize).unwrap_or(NO_NODE);
        let mut ranks = test.rank(boxes(node));
        while let Some(lane) = test.nearest(ranks) {
            ranks = test.without(ranks, lane);
            if lane as u32 == self.tag() {
                break;
            }
        }
        (self, node, ranks)
    }
}

/// Gives the number of nodes visited.
#[inline(always)]
fn walk<L: Lanes, R: WideNodeTest>(
    lanes: L,
    tree: &Nodes,
    test: &mut R,
    leaves: impl Leaves<R::Limit>,
) -> u32 {
    if IS_SMALL {
        walk_with::<L, R, NodeRef>(lanes, tree, test, leaves)
    } else {
        walk_with::<L, R, (&WideNode, R::Ranks)>(lanes, tree, test, leaves)
    }
}

#[inline(always)]
fn walk_with<'n, L: Lanes, R: WideNodeTest, B: Bookmark<'n, R>>(
    lanes: L,
    tree: &Nodes<'n>,
    test: &mut R,
    mut leaves: impl Leaves<R::Limit>,
) -> u32 {
    let (nodes, root) = (tree.nodes(), tree.root());
    let (mut link, mut parent, mut node, mut ranks) = (root, root, NO_NODE, test.none());
    let mut stack = Vec::<B, MAX_DEPTH>::new();
    let (mut lane, mut visited) = (0, 0);
    // For the trail alone: the level of `node`, and a bit for the level of each bookmark.
    let (mut level, mut levels) = (usize::MAX, 0u32);
    loop {
        if let Some(next) = link.follow(nodes) {
            // Always stored but only sometimes kept: a branch here could not be predicted.
            let depth = stack.len() + usize::from(test.nearest(ranks).is_some());
            let _ = stack.push(B::new(parent, node, lane, ranks));
            levels |= u32::from(depth == stack.len()) << (level % 32);
            stack.truncate(depth);
            // The links may lie on a cache line of their own, and one is wanted next.
            lanes.prefetch(&next[NODE_BYTES - 1]);
            (parent, node, ranks) = (link, next, test.rank(boxes(next)));
            (visited, level) = (visited + 1, level.wrapping_add(1));
            for _ in 0..leaves.trail().finished_at(level) {
                ranks = test.nearest(ranks).map_or(ranks, |lane| test.without(ranks, lane));
            }
        } else if leaves.visit(lanes, test, link.slots()).is_some() {
            leaves.trail().finished(level);
        } else {
            return visited;
        }
        lane = loop {
            if let Some(lane) = test.nearest(ranks) {
                break lane;
            }
            let Some(bookmark) = stack.pop() else { return visited };
            (parent, node, ranks) = bookmark.open(nodes, test);
            level = exact::highest_bit(levels) as usize;
            levels ^= 1 << level;
            leaves.trail().finished(level);
        };
        (link, ranks) = (child(node, lane), test.without(ranks, lane));
    }
}

/// A walk that has yet to be given an instruction set.
struct PendingWalk<'a, T, V> {
    tree: &'a Nodes<'a>,
    test: &'a mut T,
    leaves: V,
}

impl<V: Leaves<Reach>> Job for PendingWalk<'_, LatticeSlabs, V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> u32 {
        if L::IS_SIMD {
            walk(lanes, self.tree, &mut LaneSlabs::new(lanes, self.test), self.leaves)
        } else {
            walk(lanes, self.tree, self.test, self.leaves)
        }
    }
}

impl<V: Leaves<()>> Job for PendingWalk<'_, [u16; 6], V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> u32 {
        walk(lanes, self.tree, &mut WideOverlap { lanes, starts: *self.test }, self.leaves)
    }
}

impl<V: Leaves<Radius>> Job for PendingWalk<'_, LatticeVicinity, V> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> u32 {
        walk(lanes, self.tree, &mut WideVicinity::new(self.test), self.leaves)
    }
}

/// A test on a lattice that also has a form for eight boxes.
pub(super) trait WideWalk: NodeTest {
    /// Gives the number of nodes visited.
    fn walk_wide(&mut self, tree: &Nodes, leaves: impl Leaves<Self::Limit>) -> u32;
}

impl WideWalk for LatticeSlabs {
    #[inline(always)]
    fn walk_wide(&mut self, tree: &Nodes, leaves: impl Leaves<Reach>) -> u32 {
        simd::run(PendingWalk { tree, test: self, leaves })
    }
}

impl WideWalk for LatticeVicinity {
    #[inline(always)]
    fn walk_wide(&mut self, tree: &Nodes, leaves: impl Leaves<Radius>) -> u32 {
        simd::run(PendingWalk { tree, test: self, leaves })
    }
}

/// The walks of a tree that is known to be `wide`, for leaves that use its tests too.
impl Nodes<'_> {
    #[inline(always)]
    pub fn cast_wide(&self, cast: &Cast, reach: Reach, leaves: impl Leaves<Reach>) {
        let mut slabs = LatticeSlabs::STILL;
        if slabs.aim_in(self, cast, reach).is_some() {
            slabs.walk_wide(self, leaves);
        }
    }

    /// The same for a segment that is shorter than 2^31 and `margin` steps thick each way, from within a [`Job`].
    #[inline(always)]
    pub fn raycast_wide<L: Lanes>(
        &self,
        lanes: L,
        ends: [I3; 2],
        margin: i32,
        reach: Reach,
        leaves: impl Leaves<Reach>,
    ) -> Option<u32> {
        let clipped = || {
            let [from, to, extent] = [ends[0], ends[1], [margin; 3]].map(Vec3::from_bits);
            let cast = Cast { from, to, extent };
            let mut slabs = LatticeSlabs::STILL;
            // A copy of the tree leaves the original in registers on the common path.
            slabs.aim_in(&{ *self }, &cast, reach).map(|()| slabs)
        };
        if !L::IS_SIMD {
            return Some(walk(lanes, self, &mut clipped()?, leaves));
        }
        let mut slabs = match LaneSlabs::of_segment(lanes, &self.lattice(), ends, margin) {
            Some(slabs) => slabs,
            None => LaneSlabs::new(lanes, &clipped()?),
        };
        slabs.shrink(reach)?;
        Some(walk(lanes, self, &mut slabs, leaves))
    }

    #[inline(always)]
    pub fn overlap_wide(&self, query: &Aabb, leaves: impl Leaves<()>) {
        if let Some(slabs) = &mut LatticeSlabs::still(&self.lattice(), query) {
            simd::run(PendingWalk { tree: self, test: &mut slabs.starts, leaves });
        }
    }

    #[inline(always)]
    pub fn nearest_wide(&self, query: &Aabb, radius: Radius, leaves: impl Leaves<Radius>) {
        LatticeVicinity::new(&self.lattice(), query, radius).walk_wide(self, leaves);
    }
}
