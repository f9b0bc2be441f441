//! Normals that a triangle's edge gives, though the surface runs on past that edge.

use super::sweep::sweep;
use super::{CastResult, Obstacle, Piece, Separation, Status, Tolerance, Translation};
use crate::Dir;
use crate::convex::Core;
use crate::math::Fine;
use crate::math::exact::{self, STEP, cross, dot, sub};
use crate::math::time::Time;
use crate::small::below;

/// The face normal of the triangle `b`, if it should stand in for the gap's normal.
///
/// Bit `i` of `inner` says that the edge from corner `i` is flat or concave seen from the front,
/// and bit `3 + i` the same from the back. The triangle is in the working frame.
#[cfg_attr(compact, inline(never))]
pub(crate) fn surface_normal(a: &Piece, b: &Piece, inner: u8, gap: &Separation) -> Option<Dir> {
    let Core::Triangle(corners) = b.core else { return None };
    if inner == 0 || gap.is_on_face {
        return None;
    }
    let front = b.front().filter(|&front| front != gap.normal && front != -gap.normal)?;
    let [low, high] = a.interval(front, Fine::of(corners[0]));
    // Between cores that are apart the normal tells the side. Otherwise most of `a` does, as it does
    // when the core passes through level ground beside this triangle.
    let passes_through = inner & 7 == inner >> 3 && low < -STEP && high > STEP;
    let least_lean = if passes_through { 7 << 57 } else { 1 << 50 };
    let (low, high) = (low - a.radius, high + a.radius);
    let lean = dot(gap.normal.to_bits(), front.to_bits());
    let is_apart = gap.distance + a.radius > STEP && lean.abs() > least_lean;
    let in_front = if is_apart { lean > 0 } else { low + high >= 0 };
    let (face, inner, sunk) =
        if in_front { (front, inner, -low) } else { (-front, inner >> 3, high) };

    if inner & 7 == 7 {
        return Some(face);
    }

    let heights = corners.map(|corner| {
        dot(sub(corner, corners[0]), gap.normal.to_bits()) >> (exact::UNIT_BITS - exact::FINE)
    });
    let top = heights[0].max(heights[1]).max(heights[2]) - STEP / 8 - (b.ball().radius >> 27);
    let is_top = heights.map(|height| height >= top);
    let ends_on_top = is_top.iter().filter(|&&is_top| is_top).count().min(2);
    let mut edges = (0..3).filter(|&edge| {
        usize::from(is_top[below(edge, 3)]) + usize::from(is_top[exact::next(edge)]) == ends_on_top
    });
    let is_inner = |edge: usize| inner & (1 << edge) != 0;
    // A sharp shape that rests on the face catches on no corner where the surface runs on.
    if a.radius == 0 && 8 * sunk < high - low && edges.clone().any(is_inner) {
        return Some(face);
    }
    let leans_out = |edge: usize| {
        let outward =
            exact::fit(cross(sub(corners[(edge + 1) % 3], corners[edge]), front.to_bits()));
        dot(outward, gap.normal.to_bits()) > 1 << 44
    };
    (!edges.any(|edge| !is_inner(edge) && leans_out(edge))).then_some(face)
}

/// The normal to report where `a`, moving by `motion`, lands on `b`: the face's in place of an
/// inner edge's, if the face alone would have stopped it there too.
pub(crate) fn cast_normal(
    a: &Piece,
    b: &Piece,
    inner: u8,
    motion: Fine,
    result: &CastResult,
) -> Dir {
    let a = a.shifted(result.time.vector(motion));
    let stops = |face: &Dir| {
        let gap = face.measure(a.support((-*face).to_bits()) - result.gap.on_b) - a.radius;
        result.status == Status::Plain
            && face.measure(motion) < 0
            && gap >= result.gap.distance - 2 * STEP
    };
    surface_normal(&a, b, inner, &result.gap).filter(stops).unwrap_or(result.gap.normal)
}

/// How far `a`, which is sunk in `b`, must move along `b`'s face normal to get out of it.
#[inline(never)]
pub(crate) fn depth_along(a: &Piece, b: &Obstacle, face: Dir, tolerance: Tolerance) -> Option<i64> {
    // It is dropped back from where it is clear of the whole plane.
    let plane_depth = -b.separation(a, face)?;
    let length = plane_depth + Translation::CLEAR;
    let lift = Fine::stretch(face.to_bits(), length);
    let (drop, mut result) = (Translation { motion: -lift, length, tolerance }, CastResult::BLANK);
    sweep(&a.shifted(lift), b, &drop, Time::END, &mut result)?;
    Some((result.time.rest().length(length) - result.gap.distance.max(0)).min(plane_depth))
}
