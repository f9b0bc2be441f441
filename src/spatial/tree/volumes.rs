//! `aabb`, `sphere`, `obb` and `kdop`: one binary tree over any [`Volume`].
//!
//! A node is its two children's links, then their two volumes.

use core::marker::PhantomData;

use super::binary::{self, Descent, Encoder};
use super::draft::{self, Branch, Draft, Primitives};
use super::link::{Link, Visit};
use super::probe::{Around, Moving};
use crate::cooked;
use crate::volume::{Aabb, Ball, Dop, Obb, Volume};

const LINKS: usize = 8;
const MAX_LEAF: u32 = 2;

pub(super) const AABB_BYTES: usize = LINKS + 2 * Aabb::BYTES;
pub(super) const SPHERE_BYTES: usize = LINKS + 2 * Ball::BYTES;
pub(super) const OBB_BYTES: usize = LINKS + 2 * Obb::BYTES;
pub(super) const KDOP_BYTES: usize = LINKS + 2 * Dop::BYTES;

pub(super) fn max_nodes(count: u32) -> u32 {
    count.saturating_sub(MAX_LEAF)
}

#[inline(always)]
pub(super) fn child(node: &[u8], side: usize) -> Link {
    Link(cooked::u32_at(node, 4 * side))
}

#[inline(always)]
fn volume<V: Volume>(node: &[u8], side: usize) -> V {
    V::read(&node[LINKS + side * V::BYTES..])
}

fn set_volume<V: Volume>(node: &mut [u8], side: usize, volume: &V) {
    volume.write(&mut node[LINKS + side * V::BYTES..]);
}

/// Writes a tree whose volumes are each fitted to all points below them.
pub(super) fn encode<V: Volume, const N: usize>(
    draft: &Draft,
    primitives: &dyn Primitives,
    nodes: &mut [[u8; N]],
) -> (Link, u32) {
    let fit = &|branch: Branch, node: &mut [u8], side| {
        let items = &draft.items[branch.first as usize..][..branch.count as usize];
        set_volume(node, side, &V::fit(&|visit| draft::each_point(primitives, items, visit)));
    };
    binary::encode(&mut Writer { draft, fit }, (draft.root(), ()), nodes)
}

/// Writes an `aabb` tree. Boxes unite without loss, so they are fitted from the leaves up.
pub(super) fn encode_boxes(
    draft: &Draft,
    primitives: &dyn Primitives,
    nodes: &mut [[u8; AABB_BYTES]],
) -> (Link, u32) {
    let mut writer = Writer { draft, fit: &|_, _, _| {} };
    let (root, count) = binary::encode(&mut writer, (draft.root(), ()), nodes);
    let bounds_of = |slot: u32| primitives.bounds(draft::number(&draft.items[slot as usize]));
    refit(&mut nodes[..count as usize], &bounds_of);
    (root, count)
}

struct Writer<'d> {
    draft: &'d Draft<'d>,
    /// Writes the volume of a branch into one side of a node.
    fit: &'d dyn Fn(Branch, &mut [u8], usize),
}

impl<const N: usize> Encoder<N> for Writer<'_> {
    type Known = ();

    fn is_leaf(&self, branch: Branch, (): &()) -> bool {
        branch.count <= MAX_LEAF
    }

    fn write(&mut self, branch: Branch, (): &(), node: &mut [u8; N]) -> [(Branch, ()); 2] {
        let [left, right] = self.draft.children(branch);
        (self.fit)(left, node, 0);
        (self.fit)(right, node, 1);
        [(left, ()), (right, ())]
    }

    fn set_links(node: &mut [u8; N], [left, right]: [Link; 2]) {
        cooked::write(node, 0, left.0.to_le_bytes());
        cooked::write(node, 4, right.0.to_le_bytes());
    }
}

fn whole_box(node: &[u8; AABB_BYTES]) -> Aabb {
    volume::<Aabb>(node, 0).union(&volume(node, 1))
}

/// Fits every box again. Children follow their parent, so going backwards finishes them first.
pub(super) fn refit(nodes: &mut [[u8; AABB_BYTES]], bounds_of: &dyn Fn(u32) -> Aabb) {
    for index in (0..nodes.len()).rev() {
        for side in 0..2 {
            let link = child(&nodes[index], side);
            let bounds = match link.follow(nodes) {
                Some(node) => whole_box(node),
                None => link.slots().fold(Aabb::EMPTY, |all, slot| all.union(&bounds_of(slot))),
            };
            set_volume(&mut nodes[index], side, &bounds);
        }
    }
}

/// How many nodes and primitives a random line through the root meets, in Q24.8 and at least 1.
pub(super) fn cost(nodes: &[[u8; AABB_BYTES]]) -> u32 {
    let area = |bounds: Aabb| {
        let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
        let [x, y, z] = [0, 1, 2].map(|axis| u128::from(max[axis].abs_diff(min[axis])) + 1);
        x * (y + z) + y * z
    };
    let side_cost = |node: &[u8; AABB_BYTES], side: usize| {
        let link = child(node, side);
        area(volume(node, side)) * u128::from(if link.is_node() { 1 } else { link.tag() })
    };
    let total: u128 = nodes.iter().map(|node| side_cost(node, 0) + side_cost(node, 1)).sum();
    let root = nodes.first().map_or(1, |node| area(whole_box(node)));
    u32::try_from(((total + root) << 8) / root).unwrap_or(u32::MAX)
}

/// A probe that can be tested against volumes.
pub(super) trait VolumeProbe {
    type Rank: Copy + Ord;

    /// A rank that always matters.
    const NEAREST: Self::Rank;

    /// How near the volume is: a rank that never matters if the probe cannot meet it.
    fn meet<V: Volume>(&self, volume: &V) -> Self::Rank;

    fn matters(&self, rank: Self::Rank) -> bool;

    /// Called once, before any volume is met.
    fn start(&mut self) {}

    fn shrink(&mut self, limit: u32);
}

impl VolumeProbe for Moving<'_> {
    type Rank = i64;

    const NEAREST: i64 = i64::MIN;

    #[inline]
    fn meet<V: Volume>(&self, volume: &V) -> i64 {
        volume.approach(&self.stroke).unwrap_or(Self::BEYOND)
    }

    #[inline]
    fn matters(&self, progress: i64) -> bool {
        progress <= self.horizon
    }

    #[inline]
    fn start(&mut self) {
        self.shorten();
    }

    #[inline]
    fn shrink(&mut self, reach: u32) {
        if reach < self.reach {
            self.reach = reach;
            self.shorten();
        }
    }
}

impl VolumeProbe for Around {
    type Rank = u64;

    const NEAREST: u64 = 0;

    #[inline]
    fn meet<V: Volume>(&self, volume: &V) -> u64 {
        volume.least_gap_squared(&self.query)
    }

    #[inline]
    fn matters(&self, gap_squared: u64) -> bool {
        gap_squared <= u64::from(self.reach).pow(2)
    }

    #[inline]
    fn shrink(&mut self, reach: u32) {
        self.reach = self.reach.min(reach);
    }
}

#[inline(never)]
pub(super) fn walk<V: Volume, P: VolumeProbe, const N: usize>(
    nodes: &[[u8; N]],
    root: Link,
    probe: &mut P,
    visit: Visit,
) -> u32 {
    probe.start();
    binary::walk(Reader { nodes, probe, volume: PhantomData::<V> }, (root, P::NEAREST), visit)
}

struct Reader<'a, V, P, const N: usize> {
    nodes: &'a [[u8; N]],
    probe: &'a mut P,
    volume: PhantomData<V>,
}

impl<V: Volume, P: VolumeProbe, const N: usize> Descent for Reader<'_, V, P, N> {
    type State = P::Rank;
    type Rank = P::Rank;

    #[inline(always)]
    fn open(&self, link: Link, left: &mut Self::State) -> Option<([Link; 2], Self::State)> {
        let node = link.follow(self.nodes)?;
        let meet = |side: usize| self.probe.meet(&volume::<V>(node, side));
        *left = meet(0);
        Some(([child(node, 0), child(node, 1)], meet(1)))
    }

    #[inline(always)]
    fn rank(&self, state: &Self::State) -> Option<P::Rank> {
        self.probe.matters(*state).then_some(*state)
    }

    #[inline(always)]
    fn shrink(&mut self, limit: u32) -> Option<()> {
        self.probe.shrink(limit);
        Some(())
    }
}
