//! The axis-aligned box as a tree's volume.

use super::{Aabb, Cloud, SweptBox, Volume};
use crate::math::exact;
use crate::small::per_axis;
use crate::{Vec3, cooked};

impl Volume for Aabb {
    const BYTES: usize = 24;

    fn fit(cloud: Cloud) -> Self {
        let mut bounds = Self::EMPTY;
        cloud(&mut |point| bounds = bounds.union(&Self::from_points([Vec3::from_bits(point)])));
        bounds
    }

    fn read(bytes: &[u8]) -> Self {
        let corner = |at| Vec3::from_bits(cooked::triple_at(bytes, at));
        Self::new(corner(0), corner(12))
    }

    fn write(&self, bytes: &mut [u8]) {
        cooked::write_i32s(bytes, 0, [self.min.to_bits(), self.max.to_bits()].as_flattened());
    }

    /// The separating-axis test, which is exact and needs no division: the box's three axes, and
    /// each of them crossed with the motion.
    fn approach(&self, swept: &SweptBox) -> Option<i64> {
        let (min, max) = (exact::widen(self.min.to_bits()), exact::widen(self.max.to_bits()));
        let motion = swept.motion;
        // The box grown by the extent, seen from the start. Bits: below 2^34.
        let low = per_axis(|a| min[a] - swept.extent[a] - swept.from[a]);
        let high = per_axis(|a| max[a] + swept.extent[a] - swept.from[a]);
        if (0..3).any(|a| low[a] > motion[a].max(0) || high[a] < motion[a].min(0)) {
            return None;
        }
        let is_apart = |i: usize, j: usize| {
            let (centre_i, centre_j) = (low[i] + high[i], low[j] + high[j]);
            let distance =
                exact::mul_long(centre_i, motion[j]) - exact::mul_long(centre_j, motion[i]);
            let radius = exact::mul_long(high[i] - low[i], motion[j].abs())
                + exact::mul_long(high[j] - low[j], motion[i].abs());
            distance.abs() > radius
        };
        let nearest_corner = per_axis(|a| if swept.heading[a] < 0 { high[a] } else { low[a] });
        (!(is_apart(0, 1) | is_apart(1, 2) | is_apart(2, 0)))
            .then(|| swept.progress(nearest_corner))
    }

    fn least_gap_squared(&self, query: &Aabb) -> u64 {
        self.gap_squared(query)
    }
}
