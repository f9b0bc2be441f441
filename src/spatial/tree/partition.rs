//! `kd` and `bsp`: space cut by one plane a node.
//!
//! A primitive that crosses a plane is not copied to both sides. Those that cross form a third
//! subtree, within the thinnest slab along the plane that holds them. So each primitive is stored
//! and reported once with no mailbox, and the tree's size is known before it is built. A node with
//! only that third child cuts off empty space, and one with no normal divides what no plane can.
//!
//! A node is three links (below, across, above), the normal, and three heights along it: the
//! slab's low side, the plane, and the slab's high side.

use heapless::Vec;

use super::MAX_DEPTH;
use super::exact_probe::ExactProbe;
use super::node_ref::{NodeRef, VisitLeaf};
use crate::cooked;
use crate::math::exact::{self, I3};
use crate::small::{IS_SMALL, Sure, Trail, below};
use crate::volume::{Slab, axis_normal};

/// The normal is the number of an axis, and the heights are `i32`s.
pub(super) const KD_BYTES: usize = 25;
/// The normal is three `i16`s, and the heights are `i64`s.
pub(super) const BSP_BYTES: usize = 42;

const NORMAL: usize = 3 * size_of::<NodeRef>();
const _: () = assert!(NORMAL + 1 + 3 * 4 == KD_BYTES && NORMAL + 3 * 2 + 3 * 8 == BSP_BYTES);

/// One fork and one cut for each primitive.
pub(super) fn max_nodes(count: u32) -> u32 {
    2 * count
}

pub(super) fn child(node: &[u8], side: usize) -> NodeRef {
    NodeRef(cooked::u32_at(node, 4 * side))
}

/// A node's plane, and the slab of what crosses it.
#[derive(Clone, Copy, Default)]
pub(super) struct Divider {
    pub normal: I3,
    pub heights: [i64; 3],
}

impl Divider {
    fn read<const N: usize>(node: &[u8; N]) -> Self {
        if N == KD_BYTES {
            let heights = cooked::triple_at(node, NORMAL + 1).map(i64::from);
            return Self { normal: axis_normal(node[NORMAL].into()), heights };
        }
        let height = |at| cooked::u64_at(node, NORMAL + at).cast_signed();
        Self {
            normal: [0, 2, 4].map(|at| cooked::u16_at(node, NORMAL + at).cast_signed().into()),
            heights: [6, 14, 22].map(|at| exact::within(height(at), -Slab::OPEN, Slab::OPEN)),
        }
    }

    pub fn write<const N: usize>(&self, node: &mut [u8; N]) {
        if N == KD_BYTES {
            node[NORMAL] = self.normal.iter().position(|&c| c != 0).unwrap_or(3) as u8;
            return cooked::write_i32s(node, NORMAL + 1, &self.heights.map(|h| h as i32));
        }
        for i in 0..3 {
            cooked::write(node, NORMAL + 2 * i, (self.normal[i] as i16).to_le_bytes());
            cooked::write(node, NORMAL + 6 + 8 * i, self.heights[i].to_le_bytes());
        }
    }

    fn side(&self, side: usize) -> Slab {
        let [low, plane, high] = self.heights;
        let (low, high) = [(-Slab::OPEN, plane), (low, high), (plane, Slab::OPEN)][below(side, 3)];
        Slab { normal: self.normal, low, high }
    }
}

/// How many forks lie above a link, and the side that leads to it from the last of them.
#[derive(Clone, Copy, Default)]
struct Turn {
    forks: u8,
    side: u8,
}

/// The side that was taken at each of [`MAX_DEPTH`] forks, in two bits. It names a leaf.
struct Route([u32; 2]);

impl Route {
    fn side_at(&self, fork: u8) -> u8 {
        (self.0[usize::from(fork / 16 % 2)] >> (fork % 16 * 2) & 3) as u8
    }

    fn take(&mut self, turn: Turn) {
        if let Some(fork) = turn.forks.checked_sub(1) {
            let change = u32::from(self.side_at(fork) ^ turn.side);
            self.0[usize::from(fork / 16 % 2)] ^= change << (fork % 16 * 2);
        }
    }
}

/// Visits the leaves that may matter, nearer first. Gives the number of nodes visited.
#[inline(never)]
pub(super) fn walk<P: ExactProbe, const N: usize>(
    nodes: &[[u8; N]],
    root: NodeRef,
    probe: &mut P,
    trail: Trail,
    visit: VisitLeaf<P::Limit>,
) -> u32 {
    // Two children wait at each fork, and a third for a moment.
    let mut pending = Vec::<(NodeRef, P::Cell, Turn), { 2 * MAX_DEPTH + 1 }>::new();
    let _ = pending.push((root, P::EVERYWHERE, Turn::default()));
    let mut route = Route(trail.place().unwrap_or_default());
    let (mut is_retracing, mut visited) = (trail.place().is_some(), 0);
    while let Some((link, cell, turn)) = pending.pop() {
        if probe.rank(cell).is_none() {
            continue;
        }
        route.take(turn);
        let Some(node) = link.follow(nodes) else {
            is_retracing = false;
            trail.mark(route.0);
            if visit(link.slots()).and_then(|limit| probe.shrink(limit)).is_none() {
                break;
            }
            continue;
        };
        visited += 1;
        let (divider, siblings) = (Divider::read(node), pending.len());
        let sides = (0..3).filter(|&side| !child(node, side).is_empty());
        let is_fork = IS_SMALL && sides.clone().count() > 1;
        for side in sides {
            let Some(cell) = probe.cut(cell, &divider.side(side)) else { continue };
            let Some(rank) = probe.rank(cell) else { continue };
            let is_farther = |other: &&(_, P::Cell, _)| probe.rank(other.1) > Some(rank);
            let place = siblings + pending.tail(siblings).iter().filter(is_farther).count();
            let fork = Turn { forks: turn.forks.wrapping_add(1), side: side as u8 };
            let _ = pending.push((child(node, side), cell, if is_fork { fork } else { turn }));
            pending.tail_mut(place).rotate_up();
        }
        if is_retracing && is_fork {
            // The children before the marked one are done. If it no longer matters, nor do the rest.
            let is_marked = |it: &(_, _, Turn)| it.2.side == route.side_at(turn.forks);
            let left = pending.tail(siblings).iter().position(is_marked).map_or(0, |at| at + 1);
            pending.truncate(siblings + left);
        }
        is_retracing &= pending.len() > siblings;
    }
    visited
}
