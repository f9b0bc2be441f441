//! Walks of the tree. Each keeps one small frame a level, so its stack is a few hundred bytes.

use super::node::{LANES, NodeFields};
use super::{MAX_HEIGHT, Node, Tree};
use crate::Aabb;
use crate::math::lanes::boxes::{NO_KEY, Row, prefetch};
use crate::spatial::broad::measure::{padded, rough_log, squared};
use crate::spatial::broad::slabs::Slabs;
use crate::spatial::broad::{Narrowing, Visit};
use crate::spatial::{Cast, Reach};
use core::array::from_fn;

impl Tree {
    /// Returns the reach that is left, or `None` if the visitor stopped the walk. `HEIGHT` is at
    /// least the tree's.
    pub fn cast<const HEIGHT: usize>(
        &self,
        nodes: &[Node],
        cast: &Cast,
        mut reach: Reach,
        visit: Narrowing<Reach>,
    ) -> Option<Reach> {
        let Some(leaves) = self.leaf_depth() else { return Some(reach) };
        let Some(slabs) = Slabs::within(cast, &self.bounds) else { return Some(reach) };
        let mut limit = slabs.last_key(reach);
        let mut frames = [(0, Row::splat(NO_KEY)); HEIGHT];
        let (mut depth, mut index) = (0, self.root);
        loop {
            let node = &nodes[index as usize];
            let mut keys = slabs.keys(node.planes(), node.count());
            loop {
                let nearest = keys.take_least();
                if nearest > limit {
                    if depth == 0 {
                        return Some(reach);
                    }
                    depth -= 1;
                    (index, keys) = frames[depth];
                    continue;
                }
                let child = nodes[index as usize].child(nearest as usize);
                if depth < leaves {
                    // The runner-up is likely to be next, and can load while this child is searched.
                    let runner_up = { keys }.take_least();
                    let lane = if runner_up > limit { nearest } else { runner_up };
                    prefetch(&nodes[nodes[index as usize].child(lane as usize) as usize]);
                    frames[depth] = (index, keys);
                    (depth, index) = (depth + 1, child);
                    break;
                }
                let answer = visit(child)?;
                if answer < reach {
                    (reach, limit) = (answer, slabs.last_key(answer));
                }
            }
        }
    }

    /// Returns false if the visitor stopped the walk.
    pub fn overlap(&self, nodes: &[Node], bounds: &Aabb, visit: Visit) -> bool {
        let Some(leaves) = self.leaf_depth() else { return true };
        let mut frames = [(0, 0u8); MAX_HEIGHT];
        let (mut depth, mut index) = (0, self.root);
        loop {
            let mut lanes = nodes[index as usize].overlapping(bounds);
            loop {
                if lanes == 0 {
                    if depth == 0 {
                        return true;
                    }
                    depth -= 1;
                    (index, lanes) = frames[depth];
                    continue;
                }
                let child = nodes[index as usize].child(lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
                if depth < leaves {
                    frames[depth] = (index, lanes);
                    (depth, index) = (depth + 1, child);
                    break;
                }
                if !visit(child) {
                    return false;
                }
            }
        }
    }

    /// Returns the reach that is left, or `None` if the visitor stopped the walk.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn nearest(
        &self,
        nodes: &[Node],
        bounds: &Aabb,
        mut reach: u32,
        visit: Narrowing<u32>,
    ) -> Option<u32> {
        let Some(leaves) = self.leaf_depth() else { return Some(reach) };
        // A frame keeps only the logarithms of the gaps, which is enough to order and to cull.
        let frame = |index: u32| -> (u32, [u16; LANES]) {
            let node = &nodes[index as usize];
            let gap = |lane| rough_log(node.lane(lane).gap_squared(bounds));
            (index, from_fn(|lane| if lane < node.count() { gap(lane) } else { u16::MAX }))
        };
        let mut frames = [(0, [0; LANES]); MAX_HEIGHT];
        frames[0] = frame(self.root);
        let mut depth = 0;
        loop {
            let (index, gaps) = &mut frames[depth];
            let node = &nodes[*index as usize];
            let lane = (0..LANES).min_by_key(|&lane| gaps[lane]).unwrap_or(0);
            if core::mem::replace(&mut gaps[lane], u16::MAX) > rough_log(squared(reach)) {
                if depth == 0 {
                    return Some(reach);
                }
                depth -= 1;
            } else if depth < leaves {
                depth += 1;
                frames[depth] = frame(node.child(lane));
            } else if node.lane(lane).gap_squared(bounds) <= squared(reach) {
                reach = reach.min(visit(node.child(lane))?);
            }
        }
    }

    /// Visits each pair of items whose boxes are within `margin` on every axis, by walking the
    /// tree against itself. Both sides are always at one depth.
    pub fn pairs(&self, nodes: &[Node], margin: u32, visit: &mut dyn FnMut(u32, u32)) {
        let Some(leaves) = self.leaf_depth() else { return };
        let mut frames = [([0; 2], 0u64); MAX_HEIGHT];
        let (mut depth, mut pair, mut second_bounds) = (0, [self.root; 2], self.bounds);
        loop {
            let [first, second] = pair.map(|index| &nodes[index as usize]);
            let mut matrix = if pair[0] != pair[1] {
                let rows = first.overlapping(&padded(&second_bounds, margin));
                close_lanes(first, rows, second, margin)
            } else {
                let diagonal = if depth < leaves { DIAGONAL } else { 0 };
                close_lanes(first, first.used(), first, margin) & (ABOVE_DIAGONAL | diagonal)
            };
            loop {
                if matrix == 0 {
                    if depth == 0 {
                        return;
                    }
                    depth -= 1;
                    (pair, matrix) = frames[depth];
                    continue;
                }
                let bit = matrix.trailing_zeros() as usize;
                matrix &= matrix - 1;
                let [first, second] = pair.map(|index| &nodes[index as usize]);
                let children = [first.child(bit / LANES), second.child(bit % LANES)];
                if depth < leaves {
                    frames[depth] = (pair, matrix);
                    (depth, pair, second_bounds) = (depth + 1, children, second.lane(bit % LANES));
                    break;
                }
                visit(children[0], children[1]);
            }
        }
    }

    fn leaf_depth(&self) -> Option<usize> {
        (self.height as usize).checked_sub(1)
    }
}

const DIAGONAL: u64 = 0x8040_2010_0804_0201;
const ABOVE_DIAGONAL: u64 = 0x0080_c0e0_f0f8_fcfe;

/// Bit `8 * i + j` says that lane `i` of `first`, one of `rows`, is close to lane `j` of `second`.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn close_lanes(first: &Node, mut rows: u8, second: &Node, margin: u32) -> u64 {
    let mut matrix = 0;
    while rows != 0 {
        let row = rows.trailing_zeros() as usize;
        rows &= rows - 1;
        matrix |= u64::from(second.overlapping(&padded(&first.lane(row), margin))) << (LANES * row);
    }
    matrix
}
