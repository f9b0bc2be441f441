//! A tree's links apart from its geometry: checking stored ones, and listing the boxes of a level.

use heapless::Vec;

use super::lattice::Lattice;
use super::node_ref::{NodeRef, Slots};
use super::nodes::{BUILT_COST, HEADER, KIND, MAX_DEPTH, MAX_PRIMITIVES, Nodes};
use super::{TreeKind, boxtree, compressed, partition, volumes, wide};
use crate::small::Sure;
use crate::{Aabb, CookedError, Error, Real, cooked};

/// Every coordinate in a tree is under this in magnitude, so differences fit an `i32`.
const COORDINATE_LIMIT: u32 = 1 << 30;

/// Whether a tree can hold this box.
pub(super) fn is_storable(bounds: &Aabb) -> bool {
    let corners = [bounds.min.to_bits(), bounds.max.to_bits()];
    !bounds.is_empty() && corners.as_flattened().iter().all(|c| c.unsigned_abs() < COORDINATE_LIMIT)
}

/// A node whose children are not all done.
#[derive(Clone, Copy)]
struct Fork {
    node: NodeRef,
    next_side: u8,
    /// The forks above its children, itself included.
    forks: u8,
    level: u16,
}

impl<'a> Nodes<'a> {
    /// Checks a tree over `count` primitives, and gives it with its length.
    ///
    /// Every node and slot must be linked exactly once and in depth-first order, so no walk can
    /// loop or meet a primitive twice. Volumes need no check: any value is safe to test against.
    /// If the tree `is_relinked`, the indices of its leaves are left for the caller to check.
    pub fn check(bytes: &'a [u8], count: u32, is_relinked: bool) -> Result<(Self, usize), Error> {
        let nodes = Self::trusted(bytes);
        let kind = TreeKind::from_code(nodes.header[KIND]).ok_or(CookedError::Newer)?;
        kind.family()?;
        let node_count = nodes.node_count();
        let fits = node_count <= 2 * MAX_PRIMITIVES + MAX_DEPTH as u32 + 2
            && count <= MAX_PRIMITIVES
            && HEADER + node_count as usize * node_bytes(kind) <= bytes.len();
        let (mut next_node, mut next_slot) = (0, 0);
        let is_sound = fits
            && is_storable(&nodes.bounds())
            && nodes.lattice().shift == Lattice::new(&nodes.bounds()).shift
            && nodes.each_link(&mut |link, _| {
                let (next, step, end) = match link.is_node() {
                    true => (&mut next_node, 1, node_count),
                    false => (&mut next_slot, link.tag(), count),
                };
                let is_in_order = link.index() == *next || (is_relinked && !link.is_node());
                *next += step;
                is_in_order && *next <= end
            });
        if !is_sound || (next_node, next_slot) != (node_count, count) {
            return Err(CookedError::Malformed.into());
        }
        Ok((nodes, HEADER + node_count as usize * node_bytes(kind)))
    }

    fn child(&self, link: NodeRef, side: usize) -> Option<NodeRef> {
        let stride = node_bytes(self.kind());
        let node = self.body.get(link.index() as usize * stride..)?;
        match self.kind() {
            TreeKind::Wide => {
                let node = node.first_chunk().filter(|_| TreeKind::Wide.is_on())?;
                (side < 8).then_some(wide::child(node, side % 8))
            }
            TreeKind::Compressed => {
                compressed::children(node.first_chunk()?, link).get(side).copied()
            }
            TreeKind::BoxTree => boxtree::children(node.first_chunk()?, link).get(side).copied(),
            TreeKind::Kd | TreeKind::Bsp => (side < 3).then(|| partition::child(node, side)),
            TreeKind::Aabb | TreeKind::Sphere | TreeKind::Obb | TreeKind::Kdop => {
                (side < 2).then(|| volumes::child(node, side))
            }
        }
    }

    /// The first child of a node, from `side` on, that is not empty.
    fn next_child(&self, node: NodeRef, side: u8) -> Option<(NodeRef, u8)> {
        let children = (side..).map_while(|side| Some((self.child(node, side.into())?, side)));
        children.into_iter().find(|(child, _)| !child.is_empty())
    }

    /// Calls `visit` with each link and its level, depth first, until it returns `false`. Tells
    /// whether it got to the end without that, and without passing the greatest depth.
    fn each_link(&self, visit: &mut dyn FnMut(NodeRef, u16) -> bool) -> bool {
        let mut path = Vec::<Fork, MAX_DEPTH>::new();
        let mut place = Fork { node: self.root(), next_side: 0, forks: 0, level: 0 };
        while visit(place.node, place.level) {
            let is_new = place.node.is_node();
            let Some(mut parent) = (if is_new { Some(place) } else { path.pop() }) else {
                return true;
            };
            let Some((child, side)) = self.next_child(parent.node, parent.next_side) else { break };
            if self.next_child(parent.node, side + 1).is_some() {
                parent.forks += u8::from(is_new);
                parent.next_side = side + 1;
                if usize::from(parent.forks) > MAX_DEPTH || path.push(parent).is_err() {
                    break;
                }
            }
            place =
                Fork { node: child, next_side: 0, level: parent.level.saturating_add(1), ..parent };
        }
        false
    }

    /// Calls `visit` with the bounds of what lies under each node `depth` levels below the root,
    /// and under each leaf above that level.
    pub fn each_box_at(
        &self,
        depth: u32,
        bounds_of: &dyn Fn(Slots) -> Aabb,
        visit: &mut dyn FnMut(Aabb),
    ) {
        let mut bounds = Aabb::EMPTY;
        let mut flush = |bounds: &mut Aabb| {
            if !bounds.is_empty() {
                visit(core::mem::replace(bounds, Aabb::EMPTY));
            }
        };
        self.each_link(&mut |link, level| {
            if u32::from(level) <= depth {
                flush(&mut bounds);
            }
            if !link.is_node() {
                bounds = bounds.union(&bounds_of(link.slots()));
            }
            true
        });
        flush(&mut bounds);
    }

    /// The leaves of a checked `wide` tree, in the order in which [`relink`](super::relink) places them.
    pub fn wide_leaves(&self) -> impl Iterator<Item = Slots> {
        wide::leaves(self.nodes().head(self.node_count() as usize), self.root())
    }

    /// For an `aabb` tree, its expected cost now over its cost when it was built.
    pub fn slowdown(&self) -> Option<Real> {
        self.is(TreeKind::Aabb).then(|| {
            let nodes = self.nodes().get(..self.node_count() as usize).unwrap_or_default();
            let built = cooked::u32_at(self.header, BUILT_COST).max(1);
            let ratio = (u64::from(volumes::cost(nodes)) << 16) / u64::from(built);
            Real::from_bits(i32::try_from(ratio).unwrap_or(i32::MAX))
        })
    }
}

/// The bytes in one node.
pub(super) const fn node_bytes(kind: TreeKind) -> usize {
    match kind {
        TreeKind::Wide => wide::NODE_BYTES,
        TreeKind::Aabb => volumes::AABB_BYTES,
        TreeKind::Compressed => compressed::NODE_BYTES,
        TreeKind::BoxTree => boxtree::NODE_BYTES,
        TreeKind::Sphere => volumes::SPHERE_BYTES,
        TreeKind::Obb => volumes::OBB_BYTES,
        TreeKind::Kdop => volumes::KDOP_BYTES,
        TreeKind::Kd => partition::KD_BYTES,
        TreeKind::Bsp => partition::BSP_BYTES,
    }
}
