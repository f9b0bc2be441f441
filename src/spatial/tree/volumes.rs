//! `aabb`, `sphere`, `obb` and `kdop`: one binary tree over any [`Volume`].
//!
//! A node is its two children's links, then their two volumes.

use core::marker::PhantomData;

use super::binary::{self, Descent, Encoder};
use super::build_tree::{Branch, BuildTree};
use super::exact_probe::ExactProbe;
use super::item::{self, Primitives};
use super::node_ref::{NodeRef, VisitLeaf};
use crate::cooked;
use crate::small::{Sure, Trail};
use crate::volume::{Aabb, Ball, Dop, Obb, Volume};

const LINKS: usize = 8;
const MAX_LEAF: u32 = 2;

pub(super) const AABB_BYTES: usize = LINKS + 2 * Aabb::BYTES;
pub(super) const SPHERE_BYTES: usize = LINKS + 2 * Ball::BYTES;
pub(super) const OBB_BYTES: usize = LINKS + 2 * Obb::BYTES;
pub(super) const KDOP_BYTES: usize = LINKS + 2 * Dop::BYTES;
const _: () = assert!(AABB_BYTES == 56, "the stored format has 56 bytes a node");

pub(super) fn max_nodes(count: u32) -> u32 {
    count.saturating_sub(MAX_LEAF)
}

pub(super) fn child(node: &[u8], side: usize) -> NodeRef {
    NodeRef(cooked::u32_at(node, 4 * side))
}

fn volume<V: Volume>(node: &[u8], side: usize) -> V {
    V::read(node.tail(LINKS + side * V::BYTES))
}

fn set_volume<V: Volume>(node: &mut [u8], side: usize, volume: &V) {
    volume.write(&mut node[LINKS + side * V::BYTES..]);
}

/// Writes a tree whose volumes are each fitted to all points below them.
pub(super) fn encode<V: Volume, const N: usize>(
    tree: &BuildTree,
    primitives: &dyn Primitives,
    nodes: &mut [[u8; N]],
) -> (NodeRef, u32) {
    let fit = &|branch: Branch, node: &mut [u8], side| {
        let items = &tree.items[branch.first as usize..][..branch.count as usize];
        set_volume(node, side, &V::fit(&|visit| item::each_point(primitives, items, visit)));
    };
    binary::encode(&mut VolumeWriter { tree, fit }, (tree.root(), ()), nodes)
}

/// Writes an `aabb` tree. Boxes unite without loss, so they are fitted from the leaves up.
pub(super) fn encode_boxes(
    tree: &BuildTree,
    primitives: &dyn Primitives,
    nodes: &mut [[u8; AABB_BYTES]],
) -> (NodeRef, u32) {
    let mut writer = VolumeWriter { tree, fit: &|_, _, _| {} };
    let (root, count) = binary::encode(&mut writer, (tree.root(), ()), nodes);
    let bounds_of = |slot: u32| primitives.bounds(item::number(&tree.items[slot as usize]));
    refit(&mut nodes[..count as usize], &bounds_of);
    (root, count)
}

struct VolumeWriter<'d> {
    tree: &'d BuildTree<'d>,
    /// Writes the volume of a branch into one side of a node.
    fit: &'d dyn Fn(Branch, &mut [u8], usize),
}

impl<const N: usize> Encoder<N> for VolumeWriter<'_> {
    type Known = ();

    fn is_leaf(&self, branch: Branch, (): &()) -> bool {
        branch.count <= MAX_LEAF
    }

    fn write(&mut self, branch: Branch, (): &(), node: &mut [u8; N]) -> [(Branch, ()); 2] {
        let [left, right] = self.tree.children(branch);
        (self.fit)(left, node, 0);
        (self.fit)(right, node, 1);
        [(left, ()), (right, ())]
    }

    fn set_links(node: &mut [u8; N], [left, right]: [NodeRef; 2]) {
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

#[inline(never)]
pub(super) fn walk<V: Volume, P: ExactProbe, const N: usize>(
    nodes: &[[u8; N]],
    root: NodeRef,
    probe: &mut P,
    trail: Trail,
    visit: VisitLeaf<P::Limit>,
) -> u32 {
    probe.prepare_for_volumes();
    binary::walk(
        VolumeReader { nodes, volume: PhantomData::<V> },
        probe,
        (root, P::NEAREST),
        trail,
        visit,
    )
}

struct VolumeReader<'a, V, const N: usize> {
    nodes: &'a [[u8; N]],
    volume: PhantomData<V>,
}

impl<V: Volume, P: ExactProbe, const N: usize> Descent<P> for VolumeReader<'_, V, N> {
    type State = P::Rank;
    type Rank = P::Rank;

    fn open(
        &self,
        probe: &P,
        link: NodeRef,
        left: &mut Self::State,
    ) -> Option<([NodeRef; 2], Self::State)> {
        let node = link.follow(self.nodes)?;
        let meet = |side: usize| probe.meet(&volume::<V>(node, side));
        *left = meet(0);
        Some(([child(node, 0), child(node, 1)], meet(1)))
    }

    fn rank(probe: &P, state: &Self::State) -> Option<P::Rank> {
        probe.matters(*state).then_some(*state)
    }
}
