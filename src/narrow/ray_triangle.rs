//! A closed segment against a closed triangle, exactly.
//!
//! Bits: every vector is a difference of two points of the world, shorter than 2^31, so a cross
//! product is below 2^62 and a triple product below 2^93.

use crate::Unit;
use crate::math::exact::{I3, L3, add, cross, dot, dot_wide, sub};
use crate::math::time::Time;

/// Where a ray first meets a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub(crate) time: Time,
    /// The weights of the second and third corner, out of `whole`.
    weights: [u128; 2],
    whole: u128,
    /// The front normal, of any length. Zero if the triangle has no area.
    pub(crate) normal: L3,
    /// The ray runs along the front normal, so it meets the back.
    pub(crate) back_face: bool,
}

impl Crossing {
    /// The weight of each corner. They are not negative and add up to exactly one.
    #[inline]
    pub(crate) fn barycentrics(&self) -> [Unit; 3] {
        super::piece::unit_weights(self.weights, self.whole)
    }
}

/// Where the segment from `origin` to `origin + span` first meets the triangle.
///
/// Most triangles fail the first test: whether the ray's line passes all three edges on the same
/// side. Where its products take one instruction each, it belongs inside the walk.
#[cfg_attr(target_pointer_width = "64", inline(always))]
pub(crate) fn ray_crosses(origin: I3, span: I3, [a, b, c]: [I3; 3]) -> Option<Crossing> {
    let (ab, ac, to_a) = (sub(b, a), sub(c, a), sub(a, origin));
    let (normal, moment) = (cross(ab, ac), cross(span, to_a));
    let (whole, second, third) =
        (dot_wide(normal, span), -dot_wide(moment, ac), dot_wide(moment, ab));
    let first = whole - second - third;
    // Some weight is below zero and some above. The sign of `-x` is that of `!(x - 1)`.
    if (first | second | third) & !((first - 1) & (second - 1) & (third - 1)) < 0 {
        return None;
    }
    if whole == 0 {
        return along_plane(span, [to_a, add(to_a, ab), add(to_a, ac)], normal);
    }
    let oriented = |value: i128| if whole < 0 { -value } else { value };
    let (part, size) = (oriented(dot_wide(normal, to_a)), whole.abs());
    (part | (size - part) >= 0).then(|| Crossing {
        time: Time::of(part, size),
        weights: [oriented(second) as u128, oriented(third) as u128],
        whole: size as u128,
        normal,
        back_face: whole > 0,
    })
}

/// The case of a ray that is parallel to the triangle or has no length, or a triangle with no area.
/// The ray starts at the origin.
#[cold]
fn along_plane(span: I3, [a, b, c]: [I3; 3], normal: L3) -> Option<Crossing> {
    if dot_wide(normal, a) != 0 {
        return None;
    }
    if let Some(axis) = (0..3).find(|&axis| normal[axis] != 0) {
        let areas =
            [cross(b, c), cross(c, a), cross(a, b)].map(|area| area[axis] * normal[axis].signum());
        if areas.iter().all(|&area| area >= 0) {
            let whole = normal[axis].unsigned_abs().into();
            return Some(Crossing {
                time: Time::START,
                weights: [areas[1] as u128, areas[2] as u128],
                whole,
                normal,
                back_face: false,
            });
        }
    }
    let edges = [(a, b), (b, c), (c, a)].into_iter().enumerate();
    let crossings = edges.filter_map(|(edge, (from, to))| {
        let (time, part, whole) = meets_edge(span, from, to)?;
        let (part, whole) = (part as u128, whole as u128);
        let weights = [[part, 0], [whole - part, part], [0, whole - part]][edge];
        Some(Crossing { time, weights, whole, normal, back_face: false })
    });
    crossings.min_by_key(|crossing| crossing.time)
}

/// When the segment from the origin to `span` first meets an edge, and how far along the edge as
/// a part and a whole.
fn meets_edge(span: I3, from: I3, to: I3) -> Option<(Time, i64, i64)> {
    let edge = sub(to, from);
    let normal = cross(span, edge);
    if let Some(axis) = (0..3).find(|&axis| normal[axis] != 0) {
        let (sign, whole) = (normal[axis].signum(), normal[axis].abs());
        let (on_ray, on_edge) = (sign * cross(from, edge)[axis], sign * cross(from, span)[axis]);
        let meets = dot_wide(normal, from) == 0
            && (0..=whole).contains(&on_ray)
            && (0..=whole).contains(&on_edge);
        return meets.then(|| (Time::of(on_ray.into(), whole.into()), on_edge, whole));
    }
    if cross(from, to) == [0; 3] && dot(from, to) <= 0 {
        return Some((Time::START, -dot(from, edge), dot(edge, edge).max(1)));
    }
    // They are parallel and the start is off the edge, so only the edge's nearer end can come first.
    let (first, part) = if dot(to, span) < dot(from, span) { (to, 1) } else { (from, 0) };
    let (along, whole) = (dot(first, span), dot(span, span));
    (cross(first, span) == [0; 3] && (1..=whole).contains(&along))
        .then(|| (Time::of(along.into(), whole.into()), part, 1))
}
