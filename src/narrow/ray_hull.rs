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
use crate::math::{Fine, Scale};
use crate::{Dir, Hull, MAX_ERROR, Status};

/// Each phase needs about log2 of the number of vertices.
const MAX_ROUNDS: u32 = 16;

/// Bits: corners count from the ray's start, so they and the span are shorter than 2^31.
struct HullRay<'h> {
    hull: &'h Hull<'h>,
    from: I3,
    span: I3,
    /// That which the ray has been taken out of, to meet the hull as it was cooked.
    scale: Option<Scale>,
}

#[inline(never)]
pub(super) fn ray_enters_hull(from: I3, to: I3, hull: &Hull) -> Result<RayEntry, NoHit> {
    if let Some(scale) = hull.scale() {
        return ray_enters_scaled(from, to, &hull.unscaled(), scale);
    }
    let search = HullRay { hull, from, span: sub(to, from), scale: None };
    search.with_face(|corners| search.entry(corners))
}

/// The ray is taken out of the scale to find a face, and then tested against that face exactly.
#[inline(never)]
fn ray_enters_scaled(from: I3, to: I3, hull: &Hull, scale: &Scale) -> Result<RayEntry, NoHit> {
    /// More than a rounded normal can change a height by.
    const CLEAR: i64 = 4 * exact::STEP;
    let (start, end) = scale.undo_near(from).zip(scale.undo_near(to)).ok_or(NoHit::Undecided)?;
    let search = HullRay { hull, from: start, span: sub(end, start), scale: Some(*scale) };
    search.with_face(|[a, b, c]| {
        let normal = scale.normal(cross(sub(b, a), sub(c, a))).ok_or(NoHit::Undecided)?;
        let [a, b, c] =
            [a, b, c].map(|corner| scale.fine(exact::add(corner, start)) - Fine::of(from));
        let span = sub(to, from);
        // Bits: the corners are shorter than 2^47 and the span than 2^31.
        let side = |p: Fine, q: Fine| {
            let moment = exact::cross_wide(p.0, span);
            (0..3).map(|axis| moment[axis] * i128::from(q[axis])).sum::<i128>().signum()
        };
        let sides = [side(a, b), side(b, c), side(c, a)];
        let (height, fall) = (-normal.measure(a), -normal.measure(Fine::of(span)));
        if sides.contains(&1) == sides.contains(&-1) || height < CLEAR || fall < height + CLEAR {
            return search.behind();
        }
        Ok(RayEntry { time: Time::of(height.into(), fall.into()), normal, status: Status::Plain })
    })
}

impl HullRay<'_> {
    /// Gives `finish` three corners of the face that the ray's line enters by, counter-clockwise from outside.
    #[inline(always)]
    fn with_face(
        &self,
        finish: impl FnOnce([I3; 3]) -> Result<RayEntry, NoHit>,
    ) -> Result<RayEntry, NoHit> {
        let mut portal = self.portal()?;
        for _ in 0..MAX_ROUNDS {
            let [a, b, c] = portal;
            let outward = cross(sub(c, a), sub(b, a));
            let corner = self.farthest(fit(outward))?;
            if dot_wide(outward, sub(corner, a)) <= 0 {
                return finish([a, c, b]);
            }
            portal[corner_to_replace(self.span, portal, corner)] = corner;
        }
        Err(NoHit::Undecided)
    }

    /// A miss if the whole hull is behind the start.
    #[inline(always)]
    fn behind(&self) -> Result<RayEntry, NoHit> {
        self.farthest(fit(exact::widen(self.span))).and(Err(NoHit::Undecided))
    }

    /// Three corners that turn counter-clockwise about the ray's line.
    #[cfg_attr(compact, inline(never))]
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
        let gap =
            self.scale.map_or(gap, |scale| (gap >> 16) * i64::from(scale.least().min(1 << 16)));
        if gap > i64::from(MAX_ERROR.to_bits()) << 31 { Err(NoHit::Misses) } else { Ok(corner) }
    }

    /// `corners` lie in a face, counter-clockwise from outside.
    #[cfg_attr(compact, inline(never))]
    fn entry(&self, corners: [I3; 3]) -> Result<RayEntry, NoHit> {
        let Some(crossing) = ray_crosses([0; 3], self.span, corners) else {
            return self.behind();
        };
        let is_entry =
            crossing.time != Time::START && dot_wide(crossing.normal, neg(self.span)) > 0;
        let normal =
            Dir::from_long(crossing.normal).filter(|_| is_entry).ok_or(NoHit::Undecided)?;
        Ok(RayEntry { time: crossing.time, normal, status: Status::Plain })
    }
}
