//! The farthest of many sites in any direction, by a k-d tree that lies in the sites themselves.
//!
//! A run of sites is cut at its middle, and the three sites there hold the run's box in their spare words.

use heapless::Vec;

use super::predicates::{Normal, Point};
use super::surface::{NEXT, Site, position, sort_by};
use crate::math::exact::dot_wide;
use crate::{Aabb, Vec3};

/// A run of up to this many is scanned. Two cuts are then more than three sites apart.
const SCANNED: usize = 12;
/// One for each halving of the most points that a builder takes, and the first.
type Runs = Vec<(usize, usize), 26>;

pub(super) struct Extremes<'s>(&'s [Site]);

impl<'s> Extremes<'s> {
    /// Puts the sites in another order.
    pub fn new(sites: &'s mut [Site]) -> Self {
        let mut runs = Runs::from_array([(0, sites.len())]);
        while let Some((start, end)) = runs.pop() {
            let run = &mut sites[start..end];
            if run.len() <= SCANNED {
                continue;
            }
            let Aabb { min, max } =
                Aabb::from_points(run.iter().map(position).map(Vec3::from_bits));
            let axis = (0..3).max_by_key(|&axis| max.steps_from(min)[axis]).unwrap_or(0);
            sort_by(run, |site| position(site)[axis]);
            let middle = run.len() / 2;
            for (axis, site) in run[middle..middle + 3].iter_mut().enumerate() {
                let ends = [min, max].map(|corner| corner.to_bits()[axis].cast_unsigned());
                site[NEXT..].copy_from_slice(&ends);
            }
            _ = runs.extend_from_slice(&[(start, start + middle), (start + middle, end)]);
        }
        Self(sites)
    }

    pub fn point(&self, site: u32) -> Point {
        position(&self.0[site as usize])
    }

    /// The site that lies farthest along `direction`. Of several it is the greatest by `x`, then `y`,
    /// then `z`, which is a corner of their hull. It is quickest if `guess` is nearly as far.
    pub fn farthest(&self, direction: Normal, guess: u32) -> u32 {
        let rank = |site: usize| {
            (dot_wide(direction, position(&self.0[site])), position(&self.0[site]), site)
        };
        let highest = |(start, end): (usize, usize)| {
            if end - start <= SCANNED {
                return i128::MAX;
            }
            let side = |axis: usize| {
                self.0[start.midpoint(end) + axis][NEXT + usize::from(direction[axis] > 0)]
            };
            dot_wide(direction, [side(0), side(1), side(2)].map(u32::cast_signed))
        };
        let (mut best, mut runs) = (rank(guess as usize), Runs::from_array([(0, self.0.len())]));
        while let Some((start, end)) = runs.pop() {
            if end - start <= SCANNED {
                best = (start..end).map(rank).fold(best, Ord::max);
            } else if highest((start, end)) >= best.0 {
                let (first, second) = ((start, start.midpoint(end)), (start.midpoint(end), end));
                let order = if highest(first) < highest(second) {
                    [first, second]
                } else {
                    [second, first]
                };
                _ = runs.extend_from_slice(&order);
            }
        }
        best.2 as u32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::surface::site_at;
    use super::*;

    proptest! {
        #[test]
        fn the_tree_finds_what_a_scan_does(
            points in prop::collection::vec(prop::array::uniform3(-6..6), 1..200),
            direction in prop::array::uniform3(-3..3i64),
        ) {
            let mut sites: std::vec::Vec<_> = points.iter().copied().map(site_at).collect();
            let extremes = Extremes::new(&mut sites);
            let scanned = points.iter().copied().max_by_key(|&point| (dot_wide(direction, point), point));
            prop_assert_eq!(Some(extremes.point(extremes.farthest(direction, 0))), scanned);
        }
    }
}
