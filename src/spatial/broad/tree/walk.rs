//! Walks of the tree. Each keeps one small frame a level, so its stack is a few hundred bytes.

use super::node::{LANES, NodeFields};
use super::{DynamicNode, DynamicTree, MAX_HEIGHT};
use crate::Aabb;
use crate::simd::{self, Lanes, Plain};
use crate::small::{IS_SMALL, Sure, Trail, below};
use crate::spatial::broad::measure::{padded, rough_log};
use crate::spatial::broad::node_test::{NO_KEY, Times};
use crate::spatial::broad::slabs::TickSlabs;
use crate::spatial::{Cast, Radius, Reach, Visit};
use core::array::from_fn;

impl DynamicTree {
    /// Returns the reach that is left, or `None` if the visitor stopped the walk. `HEIGHT` is at
    /// least the tree's.
    pub fn cast<const HEIGHT: usize>(
        &self,
        nodes: &[DynamicNode],
        cast: &Cast,
        reach: Reach,
        trail: Trail,
        visit: Visit<Reach>,
    ) -> Option<Reach> {
        match simd::baseline() {
            Some(lanes) => self.cast_with::<HEIGHT>(lanes, nodes, cast, reach, trail, visit),
            None => self.cast_with::<HEIGHT>(Plain, nodes, cast, reach, trail, visit),
        }
    }

    fn cast_with<const HEIGHT: usize>(
        &self,
        lanes: impl Lanes,
        nodes: &[DynamicNode],
        cast: &Cast,
        mut reach: Reach,
        trail: Trail,
        visit: Visit<Reach>,
    ) -> Option<Reach> {
        let Some(leaves) = self.leaf_depth() else { return Some(reach) };
        let Some(slabs) = TickSlabs::within(cast, &self.bounds) else { return Some(reach) };
        let mut limit = slabs.last_key(reach);
        let mut frames = [(0, Times::splat(lanes, NO_KEY)); HEIGHT];
        let (mut depth, mut index) = (0, self.root);
        loop {
            let node = node_at(nodes, index);
            let mut keys = slabs.keys(lanes, node.planes(), node.count());
            (0..trail.finished_at(depth)).for_each(|_| _ = keys.take_least());
            loop {
                let nearest = keys.take_least();
                if nearest > limit {
                    if depth == 0 {
                        return Some(reach);
                    }
                    depth -= 1;
                    (index, keys) = frames[below(depth, HEIGHT)];
                    trail.finished(depth);
                    continue;
                }
                let child = node_at(nodes, index).child(nearest as usize);
                if depth < leaves {
                    if !IS_SMALL {
                        // The runner-up is likely to be next, and can load while this child is searched.
                        let runner_up = { keys }.take_least();
                        let lane = if runner_up > limit { nearest } else { runner_up };
                        let words = node_at(nodes, node_at(nodes, index).child(lane as usize));
                        // Every sixteenth word and the last lie on all of its cache lines.
                        let lines = words.iter().step_by(16).chain(words.last());
                        lines.for_each(|word| lanes.prefetch(word));
                    }
                    frames[below(depth, HEIGHT)] = (index, keys);
                    (depth, index) = (depth + 1, child);
                    break;
                }
                let answer = visit(child)?;
                trail.finished(depth);
                if answer < reach {
                    (reach, limit) = (answer, slabs.last_key(answer));
                }
            }
        }
    }

    /// `None` if the visitor stopped the walk.
    pub fn overlap<const SKIPS_STATIC: bool>(
        &self,
        nodes: &[DynamicNode],
        bounds: &Aabb,
        trail: Trail,
        visit: Visit<()>,
    ) -> Option<()> {
        match simd::baseline() {
            Some(lanes) => self.overlap_with::<SKIPS_STATIC>(lanes, nodes, bounds, trail, visit),
            None => self.overlap_with::<SKIPS_STATIC>(Plain, nodes, bounds, trail, visit),
        }
    }

    fn overlap_with<const SKIPS_STATIC: bool>(
        &self,
        lanes: impl Lanes,
        nodes: &[DynamicNode],
        bounds: &Aabb,
        trail: Trail,
        visit: Visit<()>,
    ) -> Option<()> {
        let Some(leaves) = self.leaf_depth() else { return Some(()) };
        let mut frames = [(0, 0u8); MAX_HEIGHT];
        let (mut depth, mut index) = (0, self.root);
        loop {
            let mut touched = node_at(nodes, index).overlapping(lanes, bounds);
            if SKIPS_STATIC {
                touched &= !node_at(nodes, index).statics();
            }
            (0..trail.finished_at(depth)).for_each(|_| touched &= touched.wrapping_sub(1));
            loop {
                if touched == 0 {
                    if depth == 0 {
                        return Some(());
                    }
                    depth -= 1;
                    (index, touched) = frames[below(depth, MAX_HEIGHT)];
                    trail.finished(depth);
                    continue;
                }
                let child = node_at(nodes, index).child(touched.trailing_zeros() as usize);
                touched &= touched - 1;
                if depth < leaves {
                    frames[below(depth, MAX_HEIGHT)] = (index, touched);
                    (depth, index) = (depth + 1, child);
                    break;
                }
                visit(child)?;
                trail.finished(depth);
            }
        }
    }

    /// Returns the reach that is left, or `None` if the visitor stopped the walk.
    #[cfg_attr(compact, inline(never))]
    pub fn nearest(
        &self,
        nodes: &[DynamicNode],
        bounds: &Aabb,
        mut reach: Radius,
        visit: Visit<Radius>,
    ) -> Option<Radius> {
        let Some(leaves) = self.leaf_depth() else { return Some(reach) };
        // A frame keeps only the logarithms of the gaps, which is enough to order and to cull.
        let frame = |index: u32| -> (u32, [u16; LANES]) {
            let node = node_at(nodes, index);
            let gap = |lane| rough_log(node.lane(lane).gap_squared(bounds));
            (index, from_fn(|lane| if lane < node.count() { gap(lane) } else { u16::MAX }))
        };
        let mut frames = [(0, [0; LANES]); MAX_HEIGHT];
        frames[0] = frame(self.root);
        let mut depth = 0;
        loop {
            let (index, gaps) = &mut frames[below(depth, MAX_HEIGHT)];
            let node = node_at(nodes, *index);
            let lane = (0..LANES).min_by_key(|&lane| gaps[lane % LANES]).unwrap_or(0);
            if core::mem::replace(&mut gaps[lane % LANES], u16::MAX) > rough_log(reach.squared()) {
                if depth == 0 {
                    return Some(reach);
                }
                depth -= 1;
            } else if depth < leaves {
                depth += 1;
                frames[below(depth, MAX_HEIGHT)] = frame(node.child(lane));
            } else if reach.spans(&node.lane(lane), bounds) {
                reach = reach.min(visit(node.child(lane))?);
            }
        }
    }

    /// Visits each pair of items whose boxes are within `margin` on every axis, unless both are
    /// static, by walking the tree against itself. Both sides are always at one depth.
    pub fn pairs(&self, nodes: &[DynamicNode], margin: u32, visit: &mut dyn FnMut(u32, u32)) {
        match simd::baseline() {
            Some(lanes) => self.pairs_with(lanes, nodes, margin, visit),
            None => self.pairs_with(Plain, nodes, margin, visit),
        }
    }

    fn pairs_with(
        &self,
        lanes: impl Lanes,
        nodes: &[DynamicNode],
        margin: u32,
        visit: &mut dyn FnMut(u32, u32),
    ) {
        let Some(leaves) = self.leaf_depth() else { return };
        let mut frames = [([0; 2], 0u64); MAX_HEIGHT];
        let (mut depth, mut pair, mut second_bounds) = (0, [self.root; 2], self.bounds);
        loop {
            let [first, second] = pair.map(|index| node_at(nodes, index));
            let mut matrix = if pair[0] != pair[1] {
                let rows = first.overlapping(lanes, &padded(&second_bounds, margin));
                close_lanes(lanes, first, rows, second, margin)
            } else {
                let diagonal = if depth < leaves { DIAGONAL } else { 0 };
                close_lanes(lanes, first, first.used(), first, margin) & (ABOVE_DIAGONAL | diagonal)
            };
            loop {
                if matrix == 0 {
                    if depth == 0 {
                        return;
                    }
                    depth -= 1;
                    (pair, matrix) = frames[below(depth, MAX_HEIGHT)];
                    continue;
                }
                let bit = matrix.trailing_zeros() as usize;
                matrix &= matrix - 1;
                let [first, second] = pair.map(|index| node_at(nodes, index));
                let children = [first.child(bit / LANES), second.child(bit % LANES)];
                if depth < leaves {
                    frames[below(depth, MAX_HEIGHT)] = (pair, matrix);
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

#[inline(always)]
fn node_at(nodes: &[DynamicNode], index: u32) -> &DynamicNode {
    nodes.sure(index as usize).unwrap_or(&[0; _])
}

const DIAGONAL: u64 = 0x8040_2010_0804_0201;
const ABOVE_DIAGONAL: u64 = 0x0080_c0e0_f0f8_fcfe;

/// Bit `8 * i + j` says that lane `i` of `first`, one of `rows`, is close to lane `j` of `second`,
/// and that they are not both static.
#[cfg_attr(not(compact), inline(always))]
fn close_lanes(
    lanes: impl Lanes,
    first: &DynamicNode,
    mut rows: u8,
    second: &DynamicNode,
    margin: u32,
) -> u64 {
    let (mut matrix, statics) = (0, [first.statics(), second.statics()]);
    while rows != 0 {
        let row = rows.trailing_zeros() as usize;
        rows &= rows - 1;
        let close = second.overlapping(lanes, &padded(&first.lane(row), margin));
        let dropped = (statics[0] >> row & 1) * statics[1];
        matrix |= u64::from(close & !dropped) << (LANES * row);
    }
    matrix
}
