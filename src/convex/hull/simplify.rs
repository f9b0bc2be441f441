//! A hull of few vertices round a hull of many.
//!
//! A polytope grows inside the source, each time by the point that is farthest out in proportion
//! to the polytope's own extent that way, so that thin shapes fare as well as round ones. Then
//! each corner moves away from the centre by the greatest such proportion among its facets, which
//! covers the part of the source that the centre sees through each facet.
//!
//! The source is first grown by one step along every axis. That makes it solid, and more than
//! pays for rounding the moved corners to the lattice.

use super::predicates::{Normal, Point, Span, farthest};
use super::surface::{HullSurface, HullTriangle, NEXT, NONE, Site, position, site_at};
use crate::math::exact::dot_long;

/// The fraction bits of a proportion.
const BITS: u32 = 16;

/// Fills the front of `chosen`, whose length is the budget, with points whose hull holds all of
/// the sorted `source`, and says how many. `None` if one does not fit a coordinate.
pub(super) fn enclose(
    source: &[Site],
    chosen: &mut [Site],
    facets: &mut [HullTriangle],
) -> Option<usize> {
    let nearest_corner = |normal| farthest(source.iter().map(position), normal) as u32;
    let grown = |corner: u32, normal: Normal| -> Point {
        let point = position(&source[corner as usize]);
        [0, 1, 2].map(|axis| point[axis] + if normal[axis] < 0 { -1 } else { 1 })
    };
    let Span::Solid(start) = Span::find(|normal| grown(nearest_corner(normal), normal), |p| p)
    else {
        return None;
    };

    let mut centre = Centre::default();
    for (site, point) in chosen.iter_mut().zip(start) {
        *site = site_at(point);
        centre.add(point);
    }
    let budget = chosen.len();
    let mut surface = HullSurface::tetrahedron(chosen, facets, [0, 1, 2, 3]);
    loop {
        surface.sites.iter_mut().for_each(|site| site[NEXT] = 0);
        let mut worst = (1 << BITS, NONE, [0; 3]);
        for facet in 0..surface.slots() {
            if !surface.is_live(facet) {
                continue;
            }
            let facing = surface.facing(facet);
            if surface.note(facet) == NONE {
                surface.set_note(facet, nearest_corner(facing.normal));
            }
            let outermost = grown(surface.note(facet), facing.normal);
            // Bits: 62 for the normal, 31 + 14 for an offset, 16 for the fraction.
            let [outer, inner] = [outermost, facing.origin]
                .map(|point| dot_long(facing.normal, centre.offset(point)).unsigned_abs());
            let proportion = u32::try_from((outer << BITS).div_ceil(inner)).unwrap_or(u32::MAX);
            for corner in surface.corners(facet) {
                let greatest = &mut surface.sites[corner as usize][NEXT];
                *greatest = proportion.max(*greatest);
            }
            if proportion > worst.0 {
                worst = (proportion, facet, outermost);
            }
        }
        let (count, (_, facet, outermost)) = (centre.count as usize, worst);
        if count == budget || facet == NONE {
            break;
        }
        surface.sites[count] = site_at(outermost);
        surface.lit_by(facet, count as u32);
        surface.replace(facet, count as u32);
        centre.add(outermost);
    }

    let count = centre.count as usize;
    for site in &mut chosen[..count] {
        *site = site_at(centre.scale(position(site), site[NEXT])?);
    }
    Some(count)
}

/// The mean of the chosen points, as a fraction. It is strictly inside their hull.
#[derive(Default)]
struct Centre {
    sum: [i64; 3],
    count: i64,
}

impl Centre {
    fn add(&mut self, point: Point) {
        self.sum = [0, 1, 2].map(|axis| self.sum[axis] + i64::from(point[axis]));
        self.count += 1;
    }

    /// From the centre to `point`, times `count`.
    fn offset(&self, point: Point) -> [i64; 3] {
        [0, 1, 2].map(|axis| i64::from(point[axis]) * self.count - self.sum[axis])
    }

    /// The lattice point nearest to `proportion` times as far from the centre as `point`.
    fn scale(&self, point: Point, proportion: u32) -> Option<Point> {
        let (offset, whole) = (self.offset(point), i128::from(self.count) << BITS);
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let moved = i128::from(offset[axis]) * i128::from(proportion);
            let scaled = (i128::from(self.sum[axis]) << BITS) + moved;
            i32::try_from((scaled + whole / 2).div_euclid(whole)).ok()
        });
        // A proportion that saturated is too small to cover the source.
        Some([x?, y?, z?]).filter(|_| proportion != u32::MAX)
    }
}
