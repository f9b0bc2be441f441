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
use super::link::{Link, Visit};
use super::probe::{Around, Moving};
use crate::cooked;
use crate::math::exact::I3;
use crate::volume::{Slab, Window};

/// The normal is the number of an axis, and the heights are `i32`s.
pub(super) const KD_BYTES: usize = 25;
/// The normal is three `i16`s, and the heights are `i64`s.
pub(super) const BSP_BYTES: usize = 42;

const NORMAL: usize = 12;

/// One fork and one cut for each primitive.
pub(super) fn max_nodes(count: u32) -> u32 {
    2 * count
}

#[inline]
pub(super) fn child(node: &[u8], side: usize) -> Link {
    Link(cooked::u32_at(node, 4 * side))
}

pub(super) fn axis_normal(axis: usize) -> I3 {
    [0, 1, 2].map(|other| i32::from(other == axis))
}

/// A node's plane, and the slab of what crosses it.
#[derive(Clone, Copy, Default)]
pub(super) struct Divider {
    pub normal: I3,
    pub heights: [i64; 3],
}

impl Divider {
    #[inline]
    fn read<const N: usize>(node: &[u8; N]) -> Self {
        if N == KD_BYTES {
            let heights = cooked::triple_at(node, NORMAL + 1).map(i64::from);
            return Self { normal: axis_normal(node[NORMAL].into()), heights };
        }
        let height = |at| cooked::u64_at(node, NORMAL + at).cast_signed();
        Self {
            normal: [0, 2, 4].map(|at| cooked::u16_at(node, NORMAL + at).cast_signed().into()),
            heights: [6, 14, 22].map(|at| height(at).clamp(-Slab::OPEN, Slab::OPEN)),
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

    #[inline]
    fn side(&self, side: usize) -> Slab {
        let [low, plane, high] = self.heights;
        let (low, high) = [(-Slab::OPEN, plane), (low, high), (plane, Slab::OPEN)][side];
        Slab { normal: self.normal, low, high }
    }
}

/// A probe that can follow a partition.
pub(super) trait PlaneProbe {
    /// What the planes so far say of a cell.
    type Cell: Copy;
    const EVERYWHERE: Self::Cell;

    fn cut(&self, cell: Self::Cell, slab: &Slab) -> Option<Self::Cell>;

    /// Orders cells, nearer first, or gives `None` for one that cannot matter.
    fn rank(&self, cell: Self::Cell) -> Option<u64>;

    fn shrink(&mut self, limit: u32);
}

impl PlaneProbe for Moving<'_> {
    type Cell = Window;
    const EVERYWHERE: Window = Window::ALL;

    #[inline]
    fn cut(&self, window: Window, slab: &Slab) -> Option<Window> {
        self.stroke.clip(window, slab)
    }

    #[inline]
    fn rank(&self, window: Window) -> Option<u64> {
        (window.entry <= self.reach).then_some(window.entry.into())
    }

    fn shrink(&mut self, reach: u32) {
        self.reach = self.reach.min(reach);
    }
}

impl PlaneProbe for Around {
    /// The greatest squared gap along each axis, and along any other normal.
    type Cell = [u64; 4];
    const EVERYWHERE: [u64; 4] = [0; 4];

    #[inline]
    fn cut(&self, mut gaps: [u64; 4], slab: &Slab) -> Option<[u64; 4]> {
        let kind = (0..3).find(|&axis| slab.normal == axis_normal(axis)).unwrap_or(3);
        gaps[kind] = gaps[kind].max(slab.gap_squared(&self.query));
        Some(gaps)
    }

    #[inline]
    fn rank(&self, [x, y, z, oblique]: [u64; 4]) -> Option<u64> {
        let squared = x.saturating_add(y).saturating_add(z).max(oblique);
        (squared <= u64::from(self.reach).pow(2)).then_some(squared)
    }

    fn shrink(&mut self, reach: u32) {
        self.reach = self.reach.min(reach);
    }
}

/// Visits the leaves that may matter, nearer first. Gives the number of nodes visited.
#[inline(never)]
pub(super) fn walk<P: PlaneProbe, const N: usize>(
    nodes: &[[u8; N]],
    root: Link,
    probe: &mut P,
    visit: Visit,
) -> u32 {
    // Two children wait at each fork, and a third for a moment.
    let mut pending = Vec::<(Link, P::Cell), { 2 * MAX_DEPTH + 1 }>::new();
    let _ = pending.push((root, P::EVERYWHERE));
    let mut visited = 0;
    while let Some((link, cell)) = pending.pop() {
        if probe.rank(cell).is_none() {
            continue;
        }
        let Some(node) = link.follow(nodes) else {
            let Some(limit) = visit(link.slots()) else { break };
            probe.shrink(limit);
            continue;
        };
        visited += 1;
        let (divider, siblings) = (Divider::read(node), pending.len());
        for side in (0..3).filter(|&side| !child(node, side).is_empty()) {
            let Some(cell) = probe.cut(cell, &divider.side(side)) else { continue };
            let Some(rank) = probe.rank(cell) else { continue };
            let is_farther = |other: &&(Link, P::Cell)| probe.rank(other.1) > Some(rank);
            let place = siblings + pending[siblings..].iter().filter(is_farther).count();
            let _ = pending.insert(place, (child(node, side), cell));
        }
    }
    visited
}
