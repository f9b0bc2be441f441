//! Choosing four points that hold a body up as a whole patch of them would.

use heapless::Vec;

use super::polygon::area;
use crate::math::exact::{self, I3};

/// The corners of a wide quadrilateral among `items`, in order around it. There are fewer if the
/// items lie in a triangle or on a line. `place` gives an item seen along Z, within 2^30 of zero.
///
/// Depth has no say, and near ties go to the earlier item, so a body that barely moves keeps its choice.
pub(crate) fn widest<T: Copy>(
    items: impl Iterator<Item = T> + Clone,
    place: impl Fn(T) -> I3,
) -> Vec<T, 4, u8> {
    let best = |score: &dyn Fn(I3) -> i64| {
        let most = items.clone().map(|item| score(place(item))).max().filter(|&most| most > 0)?;
        items.clone().find(|&item| score(place(item)) >= most - most / 512)
    };
    let farthest = |from: T| best(&|point| apart(point, place(from)));
    let mut kept = Vec::new();
    let Some(start) = items.clone().next() else { return kept };
    let first = farthest(start).unwrap_or(start);
    _ = kept.push(first);
    kept.extend(farthest(first));
    // The corners run counter-clockwise, and each new one adds the most area outside a side.
    while (2..4).contains(&kept.len()) {
        let outside = |side: usize, point: I3| {
            area([place(kept[(side + 1) % kept.len()]), place(kept[side])], point)
        };
        let side_for =
            |point| (0..kept.len()).max_by_key(|&side| outside(side, point)).unwrap_or(0);
        let Some(next) = best(&|point| outside(side_for(point), point)) else { break };
        _ = kept.insert(side_for(place(next)) + 1, next);
    }
    kept
}

/// Which of four corners, in order around their area, should give way to `point`: the one that leaves
/// the most area.
pub(crate) fn gives_way(corners: [I3; 4], point: I3) -> usize {
    let area_without = |corner: usize| {
        let [next, opposite, last] = [1, 2, 3].map(|step| corners[(corner + step) % 4]);
        (area([point, opposite], last) / 2 - area([point, opposite], next) / 2).abs()
    };
    (0..4).max_by_key(|&corner| area_without(corner)).unwrap_or(0)
}

fn apart(a: I3, b: I3) -> i64 {
    exact::square([a[0] - b[0], a[1] - b[1], 0]) as i64
}
