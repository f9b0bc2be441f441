//! Building a tree of any kind into the caller's bytes, and refitting one there.

use super::build_tree::BuildTree;
use super::item::{self, Item, Primitives};
use super::kind::Family::{Exact, OnLattice};
use super::kind::{ExactKind, LatticeKind};
use super::lattice::Lattice;
use super::links::node_bytes;
use super::node_ref::{NodeRef, Slots};
use super::nodes::{BOUNDS, BUILT_COST, HEADER, KIND, NODE_COUNT, Nodes, ROOT, SHIFT};
use super::partition::{BSP_BYTES, KD_BYTES};
use super::volumes::{KDOP_BYTES, OBB_BYTES, SPHERE_BYTES};
use super::{
    Heuristic, Prices, TreeKind, boxtree, collapse, compressed, partition, planes, volumes, wide,
};
use crate::volume::{Aabb, Ball, Dop, Obb, Volume};
use crate::{Error, cooked};

const ITEM: usize = size_of::<Item>();

/// The choices that shape a tree. Counts are at most [`MAX_PRIMITIVES`](super::MAX_PRIMITIVES).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BuildSettings {
    pub kind: TreeKind,
    pub heuristic: Heuristic,
    /// For the leaves of a `wide` tree.
    pub prices: Prices,
}

/// The index of the primitive in each slot.
#[derive(Clone, Copy)]
pub(crate) struct Order<'s>(&'s [Item]);

impl Order<'_> {
    pub fn index(self, slot: u32) -> u32 {
        item::number(&self.0[slot as usize])
    }

    pub fn indices(self) -> impl Iterator<Item = u32> + Clone {
        self.0.iter().map(item::number)
    }
}

/// A finished tree, and what is left of the scratch bytes.
pub(crate) struct Built<'s> {
    pub length: usize,
    pub order: Order<'s>,
    pub spare: &'s mut [u8],
}

impl BuildSettings {
    /// Fails if this build lacks the kind, or if a buffer is shorter than its `needed` length.
    pub fn check(self, lengths: [usize; 2], needed: [usize; 2]) -> Result<(), Error> {
        self.kind.family()?;
        if lengths[0] < needed[0] {
            return Err(Error::BufferTooSmall { needed: needed[0] });
        }
        if lengths[1] < needed[1] {
            return Err(Error::ScratchTooSmall { needed: needed[1] });
        }
        Ok(())
    }

    /// Enough for any `count` primitives. Below 2^31.
    pub fn max_bytes(self, count: u32) -> usize {
        let nodes = match self.kind {
            TreeKind::Wide => wide::max_nodes(count, &self.prices),
            TreeKind::Compressed => compressed::max_nodes(count),
            TreeKind::BoxTree => boxtree::max_nodes(count),
            TreeKind::Kd | TreeKind::Bsp => partition::max_nodes(count),
            TreeKind::Aabb | TreeKind::Sphere | TreeKind::Obb | TreeKind::Kdop => {
                volumes::max_nodes(count)
            }
        };
        HEADER + nodes as usize * node_bytes(self.kind)
    }

    /// Enough to build over `count` primitives and then leave `spare` bytes beside their order.
    pub fn scratch_bytes(self, count: u32, spare: usize) -> usize {
        let working = match self.kind {
            TreeKind::Wide => ITEM + collapse::SCRATCH,
            TreeKind::Kd | TreeKind::Bsp => 0,
            TreeKind::Aabb
            | TreeKind::Compressed
            | TreeKind::BoxTree
            | TreeKind::Sphere
            | TreeKind::Obb
            | TreeKind::Kdop => ITEM,
        };
        count as usize * ITEM + spare.max(count as usize * working)
    }

    /// Builds at the start of `out`. Both buffers passed [`check`](Self::check), and `bounds` is
    /// the storable union of the primitives.
    pub fn build<'s>(
        self,
        primitives: &dyn Primitives,
        bounds: &Aabb,
        out: &mut [u8],
        scratch: &'s mut [u8],
    ) -> Built<'s> {
        let lattice = Lattice::new(bounds);
        let (items, spare) = scratch.split_at_mut(primitives.count() as usize * ITEM);
        let items = items.as_chunks_mut().0;
        for (index, item) in (0..).zip(items.iter_mut()) {
            *item = item::new(&lattice.insets(&primitives.bounds(index)), index);
        }
        let (header, body) = out.split_at_mut(HEADER);
        let (root, nodes) = self.encode(primitives, lattice, items, spare, body);
        let length = nodes as usize * node_bytes(self.kind);
        let cost = self.is(TreeKind::Aabb).then(|| volumes::cost(body[..length].as_chunks().0));
        cooked::write(header, KIND, u16::from(self.kind.code()).to_le_bytes());
        cooked::write(header, NODE_COUNT, nodes.to_le_bytes());
        cooked::write(header, ROOT, root.0.to_le_bytes());
        cooked::write(header, BUILT_COST, cost.unwrap_or(0).to_le_bytes());
        write_bounds(header, bounds);
        Built { length: HEADER + length, order: Order(items), spare }
    }

    fn is(self, kind: TreeKind) -> bool {
        kind.is_on() && self.kind == kind
    }

    fn encode(
        self,
        primitives: &dyn Primitives,
        lattice: Lattice,
        items: &mut [Item],
        spare: &mut [u8],
        body: &mut [u8],
    ) -> (NodeRef, u32) {
        // `check` has refused a kind that this build lacks.
        let Ok(family) = self.kind.family() else { return (NodeRef::EMPTY, 0) };
        let (nodes, spare) = spare.split_at_mut(spare.len().min(items.len() * ITEM));
        let nodes = nodes.as_chunks_mut().0;
        let tree =
            |items, nodes| BuildTree::build(primitives, lattice, self.heuristic, items, nodes);
        // The builders are not inlined, so that the stack holds only the one in use.
        match family {
            OnLattice(LatticeKind::Wide(_)) => wide::encode(
                &tree(items, nodes),
                primitives,
                &self.prices,
                spare,
                body.as_chunks_mut().0,
            ),
            OnLattice(LatticeKind::Compressed(_)) => {
                compressed::encode(&tree(items, nodes), body.as_chunks_mut().0)
            }
            OnLattice(LatticeKind::BoxTree(_)) => {
                boxtree::encode(&tree(items, nodes), body.as_chunks_mut().0)
            }
            Exact(ExactKind::Aabb(_)) => {
                volumes::encode_boxes(&tree(items, nodes), primitives, body.as_chunks_mut().0)
            }
            Exact(ExactKind::Sphere(_)) => volumes::encode::<Ball, SPHERE_BYTES>(
                &tree(items, nodes),
                primitives,
                body.as_chunks_mut().0,
            ),
            Exact(ExactKind::Obb(_)) => volumes::encode::<Obb, OBB_BYTES>(
                &tree(items, nodes),
                primitives,
                body.as_chunks_mut().0,
            ),
            Exact(ExactKind::Kdop(_)) => volumes::encode::<Dop, KDOP_BYTES>(
                &tree(items, nodes),
                primitives,
                body.as_chunks_mut().0,
            ),
            Exact(ExactKind::Kd(_)) => {
                planes::encode::<KD_BYTES>(primitives, lattice, items, body.as_chunks_mut().0)
            }
            Exact(ExactKind::Bsp(_)) => {
                planes::encode::<BSP_BYTES>(primitives, lattice, items, body.as_chunks_mut().0)
            }
        }
    }
}

fn write_bounds(header: &mut [u8], bounds: &Aabb) {
    cooked::write(header, SHIFT, (Lattice::new(bounds).shift as u16).to_le_bytes());
    bounds.write(&mut header[BOUNDS..]);
}

/// Fits the checked `aabb` tree at the start of `bytes` to primitives that have moved.
pub(crate) fn refit(bytes: &mut [u8], bounds: &Aabb, bounds_of: &dyn Fn(u32) -> Aabb) {
    let count = Nodes::trusted(bytes).node_count() as usize;
    write_bounds(bytes, bounds);
    volumes::refit(&mut bytes[HEADER..].as_chunks_mut().0[..count], bounds_of);
}

/// Gives each leaf of the `wide` tree that fills `bytes` the index, below 2^29, that `place` returns
/// for its slots. The first must get 0.
pub(crate) fn relink(bytes: &mut [u8], place: &mut dyn FnMut(Slots) -> u32) {
    let root = Nodes::trusted(bytes).root();
    if root.is_leaf() {
        place(root.slots());
    }
    wide::relink(bytes[HEADER..].as_chunks_mut().0, place);
}

/// Runs a builder on new buffers of the `needed` lengths, and keeps the bytes that it used.
#[cfg(feature = "alloc")]
pub(crate) fn build_on_heap(
    needed: [usize; 2],
    build: impl FnOnce(&mut [u8], &mut [u8]) -> Result<usize, Error>,
) -> Result<alloc::vec::Vec<u8>, Error> {
    let [mut out, mut scratch] = needed.map(|length| alloc::vec![0; length]);
    let length = build(&mut out, &mut scratch)?;
    out.truncate(length);
    out.shrink_to_fit();
    Ok(out)
}
