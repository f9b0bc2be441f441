//! A closed segment against a solid.
//!
//! Hit or miss is decided by a test that treats both ends alike, so A sees B exactly when B sees A.
//! For spheres, capsules, boxes and planes that test is exact. Bits: the ends, and any point of the
//! shape, are less than 2^31 from each other, so degree four is below 2^124.

use super::minkowski::MinkowskiDifference;
use super::portal::NoHit;
use super::ray_hull::ray_enters_hull;
use super::{Piece, Separation, distance};
use super::{RayEntry, Tolerance, Translation, sweep};
use crate::convex::Core;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, STEP, dot, mul, mul_long, square, sub};
use crate::math::time::Time;
use crate::math::{Fine, root};
use crate::small::in_own_frame;
use crate::volume::SlabEntry;
use crate::{Aabb, Dir, Status, Vec3};

const MAX_ADVANCES: u32 = 64;

/// Finds where a segment first meets a solid that lies at the origin and is not turned, and tells
/// whether it does.
#[inline(always)]
pub(crate) fn ray_enters(from: &I3, to: &I3, solid: &Piece, entry: &mut RayEntry) -> bool {
    match in_own_frame(|| quickly(from, to, solid).map(|found| *entry = found)) {
        Ok(()) => true,
        Err(NoHit::Misses) => false,
        Err(NoHit::Undecided) => any_convex(from, to, solid, entry),
    }
}

/// The answer for the shapes that have a quick test, unless the ray starts in or on the solid.
#[inline(always)]
fn quickly(&from: &I3, &to: &I3, solid: &Piece) -> Result<RayEntry, NoHit> {
    let touch = match (&solid.core, (solid.radius >> exact::FINE) as i32) {
        (Core::Point, radius) => ray_enters_ball(from, sub(to, from), radius),
        (Core::Segment(half_height), radius) => capsule(from, to, *half_height, radius),
        (Core::Cuboid(half_extents), 0) => cuboid(&from, &to, *half_extents),
        (Core::Hull(hull), 0) => return ray_enters_hull(from, to, hull),
        _ => return Err(NoHit::Undecided),
    };
    let (time, normal) = touch.ok_or(NoHit::Misses)?;
    Ok(RayEntry { time, normal: normal.ok_or(NoHit::Undecided)?, status: Status::Plain })
}

/// The same for all that is behind the plane through the origin.
pub(crate) fn ray_enters_plane(from: I3, to: I3, normal: Dir) -> Option<RayEntry> {
    let (start, end) = (dot(from, normal.to_bits()), dot(to, normal.to_bits()));
    let status = if start < 0 { Status::StartedInside } else { Status::Plain };
    (start.min(end) <= 0).then(|| RayEntry {
        time: Time::of(start.into(), (start - end).abs().into()),
        normal,
        status,
    })
}

/// A time, and the normal there unless the ray starts in or on the solid.
type FirstTouch = (Time, Option<Dir>);

/// Whether the segment from `from` by `span` comes within `radius` of the origin, exactly.
pub(crate) fn nears_origin(from: I3, span: I3, radius: i32) -> bool {
    let (approach, length, limit) = (-dot(from, span), dot(span, span), mul(radius, radius));
    if approach <= 0 || approach >= length {
        return square(if approach <= 0 { from } else { exact::add(from, span) }) <= limit as u64;
    }
    // By Lagrange's identity, this is the squared moment against the radius's.
    mul_long(square(from) as i64 - limit, length) <= mul_long(approach, approach)
}

/// Against the ball about the origin.
#[inline]
fn ray_enters_ball(from: I3, span: I3, radius: i32) -> Option<FirstTouch> {
    nears_origin(from, span, radius)
        .then(|| touch_at(time_into_ball(from, span, radius), from, span, radius))
}

/// For a segment that is known to meet that ball. `None` if it starts in or on it.
#[inline(always)]
fn time_into_ball(from: I3, span: I3, radius: i32) -> Option<Time> {
    (square(from) > mul(radius, radius) as u64).then(|| time_at_ball(from, span, radius))
}

/// Adds the normal to that time.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
fn touch_at(time: Option<Time>, from: I3, span: I3, radius: i32) -> FirstTouch {
    let Some(time) = time else { return (Time::START, None) };
    let point = Fine::of(from) + time.along(span);
    let outward = Dir::from_fine(point).filter(|_| radius > 0);
    (time, outward.or_else(|| Dir::from_lattice(exact::neg(span))))
}

/// When a segment that starts outside the ball about the origin, and reaches it, first does.
#[cfg_attr(not(compact), inline(always))]
#[cfg_attr(compact, inline(never))]
pub(crate) fn time_at_ball(from: I3, span: I3, radius: i32) -> Time {
    let outside = square(from) as i64 - mul(radius, radius);
    let (approach, length) = (-dot(from, span), dot(span, span));
    let half_chord = (mul_long(approach, approach) - mul_long(outside, length)) as u128;
    // Short rays need the root's fraction bits, so both sides of the quotient are scaled up first.
    // Bits: the half chord is at most the approach, which is below 2^62.
    let up = (approach | length).leading_zeros().saturating_sub(2);
    let part = (approach << up) - root::wide_root(half_chord << (2 * up));
    Time::of(part.into(), (length << up).into())
}

#[cfg_attr(compact, inline(never))]
fn capsule(from: I3, to: I3, half_height: i32, radius: i32) -> Option<FirstTouch> {
    let span = sub(to, from);
    // The tube is the circle that the ray's shadow on the XZ plane meets.
    let (flat_from, flat_span) = ([from[0], 0, from[2]], [span[0], 0, span[2]]);
    if !nears_origin(flat_from, flat_span, radius) {
        return None;
    }
    let time = time_into_ball(flat_from, flat_span, radius);
    let rise = time.map_or(0, |time| time.length(i64::from(span[1]) * STEP));
    let height = i64::from(from[1]) * STEP + rise;
    // The sign of a rounded height decides only where to look; `crosses_tube` decides whether it hits.
    let near = if height > 0 { half_height } else { -half_height };
    let cap = |y: i32| Some(sub(from, [0, y, 0])).filter(|&from| nears_origin(from, span, radius));
    let cap = match cap(near) {
        None if !crosses_tube(from, to, half_height, radius) => Some(cap(-near)?),
        near_cap => near_cap,
    };
    Some(match cap.filter(|_| height.abs() > i64::from(half_height) * STEP) {
        Some(from) => touch_at(time_into_ball(from, span, radius), from, span, radius),
        None => touch_at(time, flat_from, flat_span, radius),
    })
}

/// Whether the segment's nearest point to the Y axis is within `radius` of it and within
/// `half_height` of the origin. Any other meeting with a capsule includes one of its end balls.
fn crosses_tube(from: I3, to: I3, half_height: i32, radius: i32) -> bool {
    let span = sub(to, from);
    let flat = |[x, _, z]: I3| [x, 0, z];

    let (approach, length) = (-dot(flat(from), flat(span)), dot(flat(span), flat(span)));
    let is_level = if length == 0 {
        from[1].min(to[1]) <= half_height && from[1].max(to[1]) >= -half_height
    } else {
        let height = mul_long(from[1].into(), length)
            + mul_long(span[1].into(), approach.min(length).max(0));
        height.abs() <= mul_long(half_height.into(), length)
    };
    is_level && nears_origin(flat(from), flat(span), radius)
}

#[inline]
fn cuboid(from: &I3, to: &I3, half_extents: I3) -> Option<FirstTouch> {
    let bounds =
        Aabb::new(Vec3::from_bits(exact::neg(half_extents)), Vec3::from_bits(half_extents));
    let SlabEntry { part, whole, axis } = bounds.entry(from, to, &[0; 3])?;
    let normal = axis.map(|axis| {
        let axis = usize::from(axis) % 3;
        let outward = Dir::trusted(Basis::IDENTITY.rows[axis]);
        if to[axis] > from[axis] { -outward } else { outward }
    });
    Some((Time::of(part.into(), whole.into()), normal))
}

/// Any other solid, by its support points, and one with a closed form that the ray starts in or on.
#[inline(always)]
fn any_convex(from: &I3, to: &I3, solid: &Piece, entry: &mut RayEntry) -> bool {
    let starts_on_it = matches!(
        (&solid.core, solid.radius),
        (Core::Point | Core::Segment(_), _) | (Core::Cuboid(_), 0)
    );
    (starts_on_it || brushes(from, to, solid))
        && approach(from, if starts_on_it { from } else { to }, solid, entry).is_some()
}

#[inline(never)]
fn brushes(from: &I3, to: &I3, solid: &Piece) -> bool {
    let difference = &mut MinkowskiDifference::new(Piece::POINT, solid);
    let is_near = in_own_frame(|| {
        // The ends come in a fixed order, so that the ray's direction cannot change the answer.
        let (first, second) = (from.min(to), from.max(to));
        let span = sub(*second, *first);
        let (motion, length) = (Fine::of(span), root::fine_length(span));
        difference.move_to(&Fine::of(*first));
        sweep::sweep_out(difference, &Translation { motion, length, tolerance: Tolerance::Tight })
    });
    is_near.is_some() && sweep::brushes(difference)
}

/// Advances from one separating plane to the next, along a ray that is known to hit.
#[inline(never)]
fn approach(from: &I3, to: &I3, solid: &Piece, entry: &mut RayEntry) -> Option<()> {
    let difference = &mut MinkowskiDifference::new(Piece::POINT, solid);
    let (mut time, mut gap, mut least) = (Time::START, Separation::BLANK, i64::MAX);

    let motion = || Fine::of(sub(*to, *from));
    for round in 1..=MAX_ADVANCES {
        in_own_frame(|| difference.move_to(&(Fine::of(*from) + time.along(sub(*to, *from)))));
        distance::across_from_point(difference, (round > 1).then_some(&entry.normal), &mut gap)?;
        // A graze may pass its nearest point, which is then the hit.
        if least <= gap.distance {
            break;
        }
        let is_there = in_own_frame(|| {
            let rounding_error = difference.rounding_error();
            let status = if round == 1 && gap.distance < -rounding_error {
                Status::StartedInside
            } else {
                Status::marked_if(gap.marked || round == MAX_ADVANCES)
            };
            (least, *entry) = (gap.distance, RayEntry { time, normal: gap.normal, status });
            let closing = -gap.normal.measure(motion());
            if least <= 2 * rounding_error + STEP / 16 || closing <= 0 || time == Time::END {
                return true;
            }
            let step = Time::of((least - ((3 * rounding_error) >> 1)).into(), closing.into());
            time = Time(time.0 + step.0).min(Time::END);
            false
        });
        if is_there {
            break;
        }
    }
    Some(())
}
