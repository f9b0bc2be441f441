//! A hull of few vertices round a hull of many.
//!
//! A polytope grows inside the source, each time by the point that is farthest out in proportion
//! to the polytope's own extent that way, so that thin shapes fare as well as round ones. Then
//! each corner moves away from the centre by the greatest such proportion among its facets, which
//! covers the part of the source that the centre sees through each facet.
//!
//! The source is first grown by one step along every axis. That makes it solid, and more than
//! pays for rounding the moved corners to the lattice.

use super::extremes::Extremes;
use super::predicates::{Normal, Point, Span};
use super::surface::{HullSurface, HullTriangle, NEXT, NONE, Site, position, site_at};
use crate::math::exact::dot_long;

/// The fraction bits of a proportion.
const BITS: u32 = 16;
const ONE: u32 = 1 << BITS;

/// Each pass over the facets adds one point up to this many, and then up to a 32nd more.
const ADDED_SINGLY: usize = 1024;

/// Fills the front of `chosen`, whose length is the budget, with points whose hull holds all of
/// the `source`, and says how many. `None` if one does not fit a coordinate.
pub(super) fn enclose(
    source: &mut [Site],
    chosen: &mut [Site],
    facets: &mut [HullTriangle],
) -> Option<usize> {
    let source = Extremes::new(source);
    let outermost = |normal| grown(source.point(source.farthest(normal, 0)), normal);
    let Span::Solid(start) = Span::find(outermost, |point| point) else { return None };

    let mut centre = Centre::default();
    for (site, point) in chosen.iter_mut().zip(start) {
        *site = site_at(point);
        centre.add(point);
    }
    let budget = chosen.len();
    let mut surface = HullSurface::tetrahedron(chosen, facets, [0, 1, 2, 3]);
    loop {
        surface.sites.iter_mut().for_each(|site| site[NEXT] = 0);
        let (mut worst, mut first, mut guess) = (ONE, NONE, 0);
        for facet in 0..surface.slots() {
            if !surface.is_live(facet) {
                continue;
            }
            if surface.note(facet) == NONE {
                guess = source.farthest(surface.facing(facet).normal, guess);
                surface.set_note(facet, guess);
            }
            let (_, proportion) = beyond(&surface, facet, &source, &centre);
            for corner in surface.corners(facet) {
                let greatest = &mut surface.sites[corner as usize][NEXT];
                *greatest = proportion.max(*greatest);
            }
            if proportion > worst {
                (worst, first) = (proportion, facet);
            }
        }
        let count = centre.count as usize;
        if count == budget || first == NONE {
            break;
        }
        // The worst facet, and then those that are nearly as bad. New ones have no note yet.
        let most = budget.min(count + if count < ADDED_SINGLY { 1 } else { count / 32 });
        for facet in [first].into_iter().chain(0..surface.slots()) {
            let apex = centre.count as u32;
            if apex as usize == most {
                break;
            }
            if surface.is_live(facet)
                && surface.note(facet) != NONE
                && let (outermost, proportion) = beyond(&surface, facet, &source, &centre)
                && proportion >= worst - (worst - ONE) / 8
            {
                surface.sites[apex as usize] = site_at(outermost);
                surface.lit_by(facet, apex);
                surface.replace(facet, apex);
                centre.add(outermost);
            }
        }
    }

    let count = centre.count as usize;
    for site in &mut chosen[..count] {
        *site = site_at(centre.scale(position(site), site[NEXT])?);
    }
    Some(count)
}

/// The corner, along `normal`, of the cube that reaches a step from `point`.
fn grown(point: Point, normal: Normal) -> Point {
    [0, 1, 2].map(|axis| point[axis] + if normal[axis] < 0 { -1 } else { 1 })
}

/// The grown source's farthest point past a facet, which its note names, and how far that is from
/// the centre in proportion to the facet.
fn beyond(surface: &HullSurface, facet: u32, source: &Extremes, centre: &Centre) -> (Point, u32) {
    let facing = surface.facing(facet);
    let outermost = grown(source.point(surface.note(facet)), facing.normal);
    // Bits: 62 for the normal, 31 + 14 for an offset, 16 for the fraction.
    let [outer, inner] = [outermost, facing.origin]
        .map(|point| dot_long(facing.normal, centre.offset(point)).unsigned_abs());
    (outermost, u32::try_from((outer << BITS).div_ceil(inner)).unwrap_or(u32::MAX))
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
