//! The nearest point of a triangle to the origin, or to a stretch of the Y axis, to within a few steps.
//!
//! Which corner, edge or face is nearest is decided exactly, and only the point is rounded.
//! Bits: no coordinate is more than 2^26 from where it is measured, so a product is below 2^58.

use crate::math::exact::{self, I3, dot, mul, mul_long, sub};
use crate::small::HAS_NARROW_WORDS;

/// The most steps by which the length of an answer errs.
pub(super) const ERROR: u32 = 5;

/// Whether the corners are near enough to the origin: 512 units on each axis.
#[inline(always)]
pub(super) fn suits(corners: &[I3; 3]) -> bool {
    corners.as_flattened().iter().fold(0, |all, steps| all | steps.wrapping_add(1 << 25)) as u32
        >> 26
        == 0
}

/// The way from the origin to the triangle.
#[inline(always)]
pub(super) fn from_origin(&[a, b, c]: &[I3; 3]) -> I3 {
    let (squares, products) =
        ([dot(a, a), dot(b, b), dot(c, c)], [dot(a, b), dot(b, c), dot(c, a)]);
    // Whether the third corner has no weight in the origin's foot on the plane.
    let faces = core::convert::identity(
        #[inline(always)]
        |first: usize| {
            let (own, next, before) =
                (products[first], products[(first + 1) % 3], products[(first + 2) % 3]);
            let (along, toward) = (squares[first] - own, squares[first] - before);
            let length = along + squares[(first + 1) % 3] - own;
            mul_long(length, toward) <= mul_long(along + next - before, along)
        },
    );
    if let Some(point) = on_rim(&[a, b, c], squares, products, [faces(0), faces(1), faces(2)]) {
        return point;
    }
    let normal = exact::fit(exact::cross(sub(b, a), sub(c, a)));
    let height = (dot(normal, a) << 4).checked_div((exact::square(normal) >> 30) as i64);
    normal.map(|part| ((i64::from(part) * height.unwrap_or(0)) >> 34) as i32)
}

/// The way to the triangle from the Y axis between two heights, which hold zero. It may be the
/// shorter way from the endless axis if that is longer than `most`.
#[inline(always)]
pub(super) fn from_axis(&[a, b, c]: &[I3; 3], [low, high]: [i32; 2], most: u32) -> I3 {
    let flat = |p: I3, q: I3| mul(p[0], q[0]) + mul(p[2], q[2]);
    let area = |p: I3, q: I3| mul(p[0], q[2]) - mul(p[2], q[0]);
    let areas = [area(a, b), area(b, c), area(c, a)];
    let whole = areas[0] + areas[1] + areas[2];
    let faces = areas.map(|area| area * whole.signum() <= 0);
    let (squares, products) =
        ([flat(a, a), flat(b, b), flat(c, c)], [flat(a, b), flat(b, c), flat(c, a)]);
    let [x, y, z] = on_rim(&[a, b, c], squares, products, faces).unwrap_or_else(|| {
        let down = 32u32.saturating_sub(whole.unsigned_abs().leading_zeros());
        let weighed = |edge: usize, corner: I3| (areas[edge] >> down) * i64::from(corner[1]);
        let height = (weighed(0, c) + weighed(1, a) + weighed(2, b)).checked_div(whole >> down);
        [0, height.unwrap_or(0) as i32, 0]
    });
    // The distance is convex along the axis, so the nearest height in the stretch is the end on that side.
    let end = [0, y.max(low).min(high), 0];
    if end[1] == y || exact::square([x, 0, z]) > u64::from(most).pow(2) {
        [x, 0, z]
    } else {
        from_origin(&[sub(a, end), sub(b, end), sub(c, end)])
    }
}

/// The nearest point if it is on an edge or a corner, from each corner's product with itself and with
/// the next, and from which edges face the origin.
#[inline(always)]
fn on_rim(
    corners: &[I3; 3],
    squares: [i64; 3],
    products: [i64; 3],
    faces: [bool; 3],
) -> Option<I3> {
    if !(faces[0] | faces[1] | faces[2]) {
        return None;
    }
    let is_within = |first: usize| {
        faces[first] & (products[first] < squares[first].min(squares[(first + 1) % 3]))
    };
    let edges =
        u32::from(is_within(0)) | u32::from(is_within(1)) << 1 | u32::from(is_within(2)) << 2;
    if edges == 0 {
        let first = usize::from(squares[1] < squares[0]);
        return Some(corners[if squares[2] < squares[first] { 2 } else { first }]);
    }
    let first = (edges.trailing_zeros() as usize).min(2);
    let (from, to) = (corners[first], corners[exact::next(first)]);
    let along = (squares[first] - products[first]) as u64;
    let length = along + (squares[exact::next(first)] - products[first]) as u64;
    let down = 32u32.saturating_sub(length.leading_zeros());
    let (along, length) = (along >> down, length >> down);
    let share = if HAS_NARROW_WORDS {
        exact::share(along.into(), length.into(), 30)
    } else {
        (along << 30).checked_div(length).unwrap_or(0)
    } as i32;
    let at = |axis: usize| from[axis] + (mul(to[axis] - from[axis], share) >> 30) as i32;
    Some([at(0), at(1), at(2)])
}
