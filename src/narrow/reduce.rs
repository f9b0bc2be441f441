//! Choosing four points that hold a body up as a whole patch of them would.

use heapless::Vec;

use super::polygon::area;
use crate::math::exact::{self, I3};
use crate::small::Sure;

/// The corners of a wide quadrilateral among `items`, in order around it. There are fewer if the
/// items lie in a triangle or on a line. `place` gives an item seen along Z, within 2^30 of zero.
///
/// Depth has no say, and near ties go to the earlier item, so a body that barely moves keeps its choice.
pub(crate) fn widest<T: Copy>(
    items: impl Iterator<Item = T> + Clone,
    place: impl Fn(T) -> I3,
) -> Vec<T, 4, u8> {
    let best = |score: &dyn Fn(I3) -> i64| {
        let mut most = 0;
        for item in items.clone() {
            most = most.max(score(place(item)));
        }
        let enough = Some(most - most / 512).filter(|_| most > 0)?;
        items.clone().find(|&item| score(place(item)) >= enough)
    };
    let farthest = |from: T| best(&|point| apart(point, place(from)));
    let mut kept = Vec::new();
    let Some(start) = items.clone().next() else { return kept };
    let first = farthest(start).unwrap_or(start);
    _ = kept.push(first);
    _ = farthest(first).map(|second| kept.push(second));
    // The corners run counter-clockwise, and each new one adds the most area outside a side.
    while (2..4).contains(&kept.len()) {
        let outside = |side: usize, point: I3| {
            let ends = kept.get(side + 1).or(kept.first()).zip(kept.sure(side));
            ends.map_or(0, |(&to, &from)| area([place(to), place(from)], point))
        };
        let side_for =
            |point| (0..kept.len()).max_by_key(|&side| outside(side, point)).unwrap_or(0);
        let Some(next) = best(&|point| outside(side_for(point), point)) else { break };
        let after = side_for(place(next)) + 1;
        _ = kept.push(next);
        kept.tail_mut(after).rotate_up();
    }
    kept
}

/// Which of four corners, in order around their area, should give way to `point`: the one that leaves
/// the most area.
pub(crate) fn gives_way<T>(corners: &mut [T; 4], place: impl Fn(&T) -> I3, point: I3) -> &mut T {
    &mut corners[least_missed(corners.each_ref().map(place), point) % 4]
}

fn least_missed(corners: [I3; 4], point: I3) -> usize {
    let area_without = |corner: usize| {
        let [next, opposite, last] = [1, 2, 3].map(|step| corners[(corner + step) % 4]);
        (area([point, opposite], last) / 2 - area([point, opposite], next) / 2).abs()
    };
    (0..4).max_by_key(|&corner| area_without(corner)).unwrap_or(0)
}

fn apart(a: I3, b: I3) -> i64 {
    exact::square([a[0] - b[0], a[1] - b[1], 0]) as i64
}
