//! Chooses the planes of a `kd` or `bsp` tree and writes its nodes.
//!
//! Planes are rated on a sample of the primitives, but every primitive is then placed by an exact
//! test of all its points.

use heapless::Vec;

use super::MAX_DEPTH;
use super::build_tree::must_halve;
use super::item::{self, Item, ItemWords, NO_BOX, Primitives, number, unite, words};
use super::lattice::{Lattice, area};
use super::node_ref::NodeRef;
use super::partition::{BSP_BYTES, Divider};
use super::split::{by_median, partition};
use crate::cooked;
use crate::math::exact::{self, I3};
use crate::volume::{Slab, axis_normal, coarsen};

const MAX_LEAF: usize = 3;
const SAMPLES: usize = 24;
/// How many of the samples offer their sides as planes.
const CANDIDATES: usize = 8;

const BELOW: usize = 0;
const ACROSS: usize = 1;
const ABOVE: usize = 2;

/// Primitives that wait for their subtree.
#[derive(Clone, Copy)]
struct PlaneTask {
    first: usize,
    count: usize,
    /// The box that the axis-aligned planes above have cut out.
    cell: ItemWords,
    /// Whether a slab along the surface already holds these primitives.
    is_skinned: bool,
    forks: u32,
    /// The node and side that will point at the subtree.
    parent: Option<(u32, usize)>,
}

struct Planner<'a> {
    primitives: &'a dyn Primitives,
    sums: [u16; 3],
    allows_oblique: bool,
}

/// Puts `items` in slot order and writes the nodes depth first. Gives the root and their number.
#[inline(never)]
pub(super) fn encode<const N: usize>(
    primitives: &dyn Primitives,
    lattice: Lattice,
    items: &mut [Item],
    nodes: &mut [[u8; N]],
) -> (NodeRef, u32) {
    let planner = Planner { primitives, sums: lattice.sums(), allows_oblique: N == BSP_BYTES };
    let (mut root, mut count, mut cuts_left) = (NodeRef::EMPTY, 0, items.len());
    // Two tasks wait at each fork, and a third for a moment.
    let mut pending = Vec::<PlaneTask, { 2 * MAX_DEPTH + 1 }>::new();
    let (first, cell) = (0, words(&item::new(&lattice.whole(), 0)));
    let all =
        PlaneTask { first, count: items.len(), cell, is_skinned: false, forks: 0, parent: None };
    let _ = pending.push(all);
    while let Some(mut task) = pending.pop() {
        let items = &mut items[task.first..][..task.count];
        let cut = if cuts_left > 0 { planner.cut_empty_space(items, &mut task) } else { None };
        cuts_left -= usize::from(cut.is_some());
        let division = match cut {
            Some(divider) => Some((divider, [0, task.count, 0])),
            None if task.count <= MAX_LEAF => None,
            None => Some(planner.fork(items, task.forks)),
        };
        let link = match division {
            Some(_) => NodeRef::node(count),
            None => NodeRef::tagged(task.first as u32, task.count as u32),
        };
        match task.parent {
            Some((node, side)) => {
                cooked::write(&mut nodes[node as usize], 4 * side, link.0.to_le_bytes())
            }
            None => root = link,
        }
        let Some((divider, counts)) = division else { continue };
        nodes[count as usize] = [0; N];
        divider.write(&mut nodes[count as usize]);
        let mut end = task.count;
        for side in (0..3).rev().filter(|&side| counts[side] > 0) {
            let child_items = &items[end - counts[side]..end];
            end -= counts[side];
            let _ = pending.push(PlaneTask {
                first: task.first + end,
                count: counts[side],
                cell: narrowed(task.cell, child_items, divider.normal, side),
                forks: task.forks + u32::from(cut.is_none()),
                parent: Some((count, side)),
                ..task
            });
        }
        count += 1;
    }
    (root, count)
}

fn united(items: &[Item]) -> ItemWords {
    items.iter().map(words).fold(NO_BOX, unite)
}

/// An estimate of the cell on one side of a plane. It only guides the choice of cuts.
fn narrowed(mut cell: ItemWords, items: &[Item], normal: I3, side: usize) -> ItemWords {
    if let Some(axis) = (0..3).find(|&axis| normal == axis_normal(axis)) {
        let bounds = united(items);
        if side != BELOW {
            cell[2 * axis] = bounds[2 * axis];
        }
        if side != ABOVE {
            cell[2 * axis + 1] = bounds[2 * axis + 1];
        }
    }
    cell
}

/// Touching a plane is not crossing it.
fn side_of(slab: &Slab, plane: i64) -> usize {
    if slab.high <= plane {
        BELOW
    } else if slab.low >= plane {
        ABOVE
    } else {
        ACROSS
    }
}

impl Planner<'_> {
    fn slab(&self, normal: I3, items: &[Item]) -> Slab {
        Slab::fit(normal, &|visit| item::each_point(self.primitives, items, visit))
    }

    /// The normals of a primitive's face and of the three planes that stand on its edges.
    fn own_normals(&self, item: &Item) -> [I3; 4] {
        let mut points = Vec::<I3, 3>::new();
        self.primitives.each_point(number(item), &mut |point| _ = points.push(point));
        let [a, b, c] = points.into_array().unwrap_or_default();
        let edges = [exact::sub(b, a), exact::sub(c, b), exact::sub(a, c)];
        let face = coarsen(exact::cross(edges[0], edges[1]), 15);
        let [ab, bc, ca] = edges.map(|edge| coarsen(exact::cross(edge, face), 15));
        [face, ab, bc, ca]
    }

    /// A slab around all `items` that is worth a node: one that takes a quarter off the cell's
    /// area, or lies along a slanted surface and is thin beside its box.
    fn cut_empty_space(&self, items: &[Item], task: &mut PlaneTask) -> Option<Divider> {
        let first = items.first()?;
        let around =
            |slab: Slab| Divider { normal: slab.normal, heights: [slab.low, slab.low, slab.high] };
        let area_after =
            |axis| area(self.sums, &narrowed(task.cell, items, axis_normal(axis), ACROSS));
        let (least, axis) = (0..3).map(|axis| (area_after(axis), axis)).min()?;
        if 4 * least < 3 * area(self.sums, &task.cell) {
            return Some(around(self.slab(axis_normal(axis), items)));
        }
        if !self.allows_oblique || task.is_skinned || items.len() > SAMPLES {
            return None;
        }
        let skin = self.slab(self.own_normals(first)[0], items);
        let box_thickness = |axis: usize| {
            let slab = self.slab(axis_normal(axis), items);
            (slab.high - slab.low) * i64::from(skin.normal[axis].abs())
        };
        task.is_skinned = 4 * (skin.high - skin.low) < (0..3).map(box_thickness).sum::<i64>();
        task.is_skinned.then(|| around(skin))
    }

    /// Sorts `items` into below, across and above, and counts each. None holds all.
    fn fork(&self, items: &mut [Item], forks: u32) -> (Divider, [usize; 3]) {
        let count = items.len();
        let plane = if must_halve(count as u32, forks) { None } else { self.best_plane(items) };
        let Some((normal, plane)) = plane else {
            let half = by_median(items, self.primitives);
            return (Divider::default(), [half, 0, count - half]);
        };
        let side = |item: &Item| side_of(&self.slab(normal, &[*item]), plane);
        let below = partition(items, |item| side(item) == BELOW);
        let across = partition(&mut items[below..], |item| side(item) == ACROSS);
        let slab = self.slab(normal, &items[below..][..across]);
        let heights = [slab.low.min(plane), plane, slab.high.max(plane)];
        (Divider { normal, heights }, [below, across, count - below - across])
    }

    /// The plane through a side of a sample that splits the samples at the least surface-area cost.
    fn best_plane(&self, items: &[Item]) -> Option<(I3, i64)> {
        let samples: Vec<Item, SAMPLES> =
            items.iter().step_by(items.len().div_ceil(SAMPLES)).copied().collect();
        let oblique = self.allows_oblique.then(|| self.own_normals(&items[items.len() / 2]));
        let mut best = (u64::MAX, None);
        for normal in (0..3).map(axis_normal).chain(oblique.into_iter().flatten()) {
            let slabs: Vec<Slab, SAMPLES> =
                samples.iter().map(|&sample| self.slab(normal, &[sample])).collect();
            let offers = slabs.iter().step_by(slabs.len().div_ceil(CANDIDATES));
            for plane in offers.flat_map(|slab| [slab.low, slab.high]) {
                let mut sides = [(NO_BOX, 0); 3];
                for (sample, slab) in samples.iter().zip(&slabs) {
                    let (bounds, count) = &mut sides[side_of(slab, plane)];
                    (*bounds, *count) = (unite(*bounds, words(sample)), *count + 1);
                }
                let cost =
                    sides.iter().map(|(bounds, count)| area(self.sums, bounds) * count).sum();
                if cost < best.0 && sides.iter().all(|side| side.1 < samples.len() as u64) {
                    best = (cost, Some((normal, plane)));
                }
            }
        }
        best.1
    }
}
