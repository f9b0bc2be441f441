//! The quick way for a segment against a sharp hull, by portal refinement (Snethen, 2008).
//!
//! Support points give a triangle that the ray's line passes through, and then move it outward
//! until it lies in a face. Only two answers are given, and both are certain: an exact crossing of
//! that face, or a plane that parts the two by a clear gap. So the general test, which takes all
//! other cases, would agree, and A still sees B exactly when B sees A.

use super::RayEntry;
use super::portal::{NoHit, corner_to_replace};
use super::ray_triangle::ray_crosses;
use crate::math::exact::{self, I3, cross, dot, dot_wide, fit, neg, sub};
use crate::math::time::Time;
use crate::{Dir, Hull, MAX_ERROR, Status};

/// Each phase needs about log2 of the number of vertices.
const MAX_ROUNDS: u32 = 16;

/// Bits: corners count from the ray's start, so they and the span are shorter than 2^31.
struct HullRay<'h> {
    hull: &'h Hull<'h>,
    from: I3,
    span: I3,
}

#[inline(never)]
pub(super) fn ray_enters_hull(from: I3, to: I3, hull: &Hull) -> Result<RayEntry, NoHit> {
    let search = HullRay { hull, from, span: sub(to, from) };
    let mut portal = search.portal()?;
    for _ in 0..MAX_ROUNDS {
        let [a, b, c] = portal;
        let outward = cross(sub(c, a), sub(b, a));
        let corner = search.farthest(fit(outward))?;
        if dot_wide(outward, sub(corner, a)) <= 0 {
            return search.entry([a, c, b]);
        }
        portal[corner_to_replace(search.span, portal, corner)] = corner;
    }
    Err(NoHit::Undecided)
}

impl HullRay<'_> {
    /// Three corners that turn counter-clockwise about the ray's line.
    #[cfg_attr(small, inline(never))]
    fn portal(&self) -> Result<[I3; 3], NoHit> {
        let toward_line = |point: I3| fit(cross(self.span, fit(cross(self.span, point))));
        let turns_back = |a: I3, b: I3| dot_wide(cross(self.span, a), b) < 0;
        let center = sub(self.hull.bounds().center().to_bits(), self.from);
        let first = self.farthest(toward_line(center))?;
        let second = self.farthest(toward_line(first))?;
        let (mut a, mut b) =
            if turns_back(first, second) { (second, first) } else { (first, second) };
        for _ in 0..MAX_ROUNDS {
            let c = self.farthest(fit(cross(self.span, sub(b, a))))?;
            if c == a || c == b {
                break;
            } else if turns_back(b, c) {
                a = c;
            } else if turns_back(c, a) {
                b = c;
            } else {
                return Ok([a, b, c]);
            }
        }
        Err(NoHit::Undecided)
    }

    /// The corner farthest along `direction`, unless both ends of the ray lie clearly beyond it.
    #[inline]
    fn farthest(&self, direction: I3) -> Result<I3, NoHit> {
        let corner = sub(self.hull.vertex(self.hull.support(direction)).to_bits(), self.from);
        // Bits: the direction is shorter than 2^31, and the hull is within 2^31 of both ends.
        let gap = dot(direction, self.span).min(0) - dot(direction, corner);
        if gap > i64::from(MAX_ERROR.to_bits()) << 31 { Err(NoHit::Misses) } else { Ok(corner) }
    }

    /// `corners` lie in a face, counter-clockwise from outside.
    #[cfg_attr(small, inline(never))]
    fn entry(&self, corners: [I3; 3]) -> Result<RayEntry, NoHit> {
        let Some(crossing) = ray_crosses([0; 3], self.span, corners) else {
            // The whole hull may be behind the start.
            return self.farthest(fit(exact::widen(self.span))).and(Err(NoHit::Undecided));
        };
        let is_entry =
            crossing.time != Time::START && dot_wide(crossing.normal, neg(self.span)) > 0;
        let normal =
            Dir::from_long(crossing.normal).filter(|_| is_entry).ok_or(NoHit::Undecided)?;
        Ok(RayEntry { time: crossing.time, normal, status: Status::Plain })
    }
}
