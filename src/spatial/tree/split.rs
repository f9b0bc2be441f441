//! Where the builder divides a set of primitives.
//!
//! A primitive goes by the centre of its box, so one that straddles the plane joins the side that
//! holds most of it. Nothing here uses the standard sorts: their order among equal keys may differ
//! between compilers and targets, and cooked bytes must not.

use super::Heuristic;
use super::item::{Item, ItemWords, NO_BOX, Primitives, number, unite, words};
use super::lattice::area;

const MAX_BINS: usize = 16;

/// Moves the left child's items to the front. Gives the box of all, and how many went left:
/// neither none nor all.
pub(super) fn split(
    items: &mut [Item],
    heuristic: Heuristic,
    sums: [u16; 3],
    primitives: &dyn Primitives,
) -> (ItemWords, u32) {
    if let [a, b] = items {
        return (unite(words(a), words(b)), 1);
    }
    let (united, spread) = survey(items);
    let left = match heuristic {
        Heuristic::SurfaceArea => by_surface_area(items, &spread, sums),
        Heuristic::Midpoint => by_midpoint(items, &spread),
        Heuristic::Median => None,
    };
    (united, left.unwrap_or_else(|| by_median(items, primitives)) as u32)
}

/// Twice the centre of a box along `axis`, in cells, from an arbitrary origin.
fn centre(item: &Item, axis: usize) -> i32 {
    let inset = |at: usize| i32::from(u16::from_le_bytes([item[at & 15], item[(at + 1) & 15]]));
    inset(4 * axis) - inset(4 * axis + 2)
}

/// The least centre on each axis, and how far beyond it the greatest lies.
struct Spread {
    least: [i32; 3],
    width: [u32; 3],
}

fn survey(items: &[Item]) -> (ItemWords, Spread) {
    let (mut united, mut least, mut most) = (NO_BOX, [i32::MAX; 3], [i32::MIN; 3]);
    for item in items {
        united = unite(united, words(item));
        for axis in 0..3 {
            least[axis] = least[axis].min(centre(item, axis));
            most[axis] = most[axis].max(centre(item, axis));
        }
    }
    (united, Spread { least, width: [0, 1, 2].map(|axis| most[axis].abs_diff(least[axis])) })
}

/// The first axis with the greatest width.
pub(super) fn widest<T: Ord>([x, y, z]: [T; 3]) -> usize {
    if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) }
}

/// Moves the items that pass to the front, without a branch to mispredict, and counts them.
pub(super) fn partition(items: &mut [Item], passes: impl Fn(&Item) -> bool) -> usize {
    let mut passed = 0;
    for index in 0..items.len() {
        let does_pass = passes(&items[index]);
        items.swap(index, passed);
        passed += usize::from(does_pass);
    }
    passed
}

/// Sorts centres into bins along each axis, and takes the border between bins at which the
/// children's areas times their counts are least (Wald, "On fast construction of SAH-based
/// bounding volume hierarchies"). `None` if all centres share a cell.
fn by_surface_area(items: &mut [Item], spread: &Spread, sums: [u16; 3]) -> Option<usize> {
    let bins = (items.len() / 2 + 2).min(MAX_BINS);
    // Bits: a width is below 2^17, and a centre's offset times its scale below `bins` * 2^20.
    let scales = spread.width.map(|width| ((bins as u32) << 20) / (width + 1));
    let bin_of = |item: &Item, axis: usize| {
        ((centre(item, axis).abs_diff(spread.least[axis]) * scales[axis]) >> 20) as usize
    };
    let mut boxes = [[NO_BOX; MAX_BINS]; 3];
    let mut counts = [[0u32; MAX_BINS]; 3];
    for item in items.iter() {
        for axis in 0..3 {
            let bin = bin_of(item, axis) % MAX_BINS;
            boxes[axis][bin] = unite(boxes[axis][bin], words(item));
            counts[axis][bin] += 1;
        }
    }
    let mut best = (u64::MAX, 0, 0);
    for axis in 0..3 {
        let mut right_costs = [0; MAX_BINS];
        let (mut united, mut count) = (NO_BOX, 0);
        for bin in (1..bins).rev() {
            (united, count) = (unite(united, boxes[axis][bin]), count + counts[axis][bin]);
            right_costs[bin] = area(sums, &united) * u64::from(count);
        }
        (united, count) = (NO_BOX, 0);
        for bin in 1..bins {
            (united, count) = (unite(united, boxes[axis][bin - 1]), count + counts[axis][bin - 1]);
            let cost = area(sums, &united) * u64::from(count) + right_costs[bin];
            if cost < best.0 && right_costs[bin] > 0 {
                best = (cost, axis, bin);
            }
        }
    }
    let (cost, axis, border) = best;
    (cost < u64::MAX).then(|| partition(items, |item| bin_of(item, axis) < border))
}

/// Cuts the widest spread of centres in the middle. `None` if all centres share a cell.
fn by_midpoint(items: &mut [Item], spread: &Spread) -> Option<usize> {
    let axis = widest(spread.width);
    let middle = spread.least[axis] + (spread.width[axis] / 2) as i32;
    (spread.width[axis] > 0).then(|| partition(items, |item| centre(item, axis) <= middle))
}

/// Halves the items along the widest spread of their exact centres, which still tells apart
/// those that share a cell of the lattice.
pub(super) fn by_median(items: &mut [Item], primitives: &dyn Primitives) -> usize {
    let centre = |item: &Item| {
        let bounds = primitives.bounds(number(item));
        let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
        [0, 1, 2].map(|axis| i64::from(min[axis]) + i64::from(max[axis]))
    };
    let (mut least, mut most) = ([i64::MAX; 3], [i64::MIN; 3]);
    for centre in items.iter().map(centre) {
        least = [0, 1, 2].map(|axis| least[axis].min(centre[axis]));
        most = [0, 1, 2].map(|axis| most[axis].max(centre[axis]));
    }
    let axis = widest([0, 1, 2].map(|axis| most[axis] - least[axis]));
    let half = items.len() / 2;
    if most[axis] > least[axis] {
        select(items, half, [least[axis], most[axis]], |item| centre(item)[axis]);
    }
    half
}

/// Puts `rank` items with the least keys first. The keys lie in `low..=high`, and each pass halves
/// that range, so no input takes more passes than the keys have bits.
pub(super) fn select(
    mut items: &mut [Item],
    mut rank: usize,
    [mut low, mut high]: [i64; 2],
    key: impl Fn(&Item) -> i64,
) {
    while low < high && 0 < rank && rank < items.len() {
        let middle = low + (high - low) / 2;
        let passed = partition(items, |item| key(item) <= middle);
        if rank < passed {
            (items, high) = (&mut items[..passed], middle);
        } else {
            (items, rank, low) = (&mut items[passed..], rank - passed, middle + 1);
        }
    }
}
