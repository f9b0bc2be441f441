//! The bounding sphere.

use super::{Aabb, Cloud, SweptBox, Volume};
use crate::math::exact::{self, I3, L3};
use crate::{Vec3, cooked};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ball {
    centre: I3,
    radius: u32,
}

fn square(vector: L3) -> u128 {
    exact::dot_long(vector, vector) as u128
}

impl Volume for Ball {
    const BYTES: usize = 16;

    /// Centred on the points' box, which for a patch of surface is close to the least sphere.
    fn fit(cloud: Cloud) -> Self {
        let (centre, mut squared) = (Aabb::fit(cloud).center().to_bits(), 0);
        cloud(&mut |point| squared = squared.max(exact::square(exact::sub(point, centre))));
        Self { centre, radius: squared.isqrt() as u32 + 1 }
    }

    fn read(bytes: &[u8]) -> Self {
        Self { centre: cooked::triple_at(bytes, 0), radius: cooked::u32_at(bytes, 12) }
    }

    fn write(&self, bytes: &mut [u8]) {
        cooked::write_i32s(bytes, 0, &self.centre);
        cooked::write(bytes, 12, self.radius.to_le_bytes());
    }

    /// Measures from the segment's nearest point to the sphere, grown by the box's half diagonal.
    fn approach(&self, swept: &SweptBox) -> Option<i64> {
        // The share is within 2^-31 of a motion under 2^33, and the point then rounds once.
        const ROUNDING: i64 = 6;
        let offset = exact::sub_long(exact::widen(self.centre), swept.from);
        let whole = square(swept.motion);
        let part = (exact::dot_long(offset, swept.motion).max(0) as u128).min(whole);
        let nearest = exact::scale_long(swept.motion, exact::share(part, whole, 31) as i64, 31);
        let diagonal = (square(swept.extent) as u64).isqrt() as i64 + 1;
        let radius = i64::from(self.radius) + diagonal + ROUNDING;
        let is_met = square(exact::sub_long(offset, nearest)) <= square([radius, 0, 0]);
        let heading_length = (square(swept.heading) as u32).isqrt() + 1;
        is_met.then(|| swept.progress(offset) - radius * i64::from(heading_length))
    }

    fn least_gap_squared(&self, query: &Aabb) -> u64 {
        let squared = query.gap_squared(&Aabb::from_points([Vec3::from_bits(self.centre)]));
        let radius = u64::from(self.radius);
        if squared <= radius * radius { 0 } else { (squared.isqrt() - radius).pow(2) }
    }
}
