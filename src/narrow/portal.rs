//! The quick way to sweep one sharp polytope against another, by portal refinement.
//!
//! The mover first touches where the line of its motion leaves the difference. Support points give
//! a triangle around that line, and then move it outward until it lies in a face. Only clear cases
//! are decided here; grazes, seams and starts in contact are left to the general search.

use super::difference::Difference;
use super::simplex::{Origins, blend};
use super::{Gap, Stroke};
use crate::Dir;
use crate::math::exact::{self, I3, STEP, cross, dot, dot_wide, fit, mul_long, sub};
use crate::math::root;
use crate::math::time::Time;

/// Each phase needs about log2 of the number of vertices.
const MAX_ROUNDS: u32 = 24;

#[derive(Clone, Copy)]
struct Vertex {
    point: I3,
    origins: Origins,
}

impl Vertex {
    #[inline]
    fn lowest(difference: &Difference, direction: I3) -> Self {
        let mut origins = Origins::default();
        Self { point: difference.lowest(direction, &mut origins), origins }
    }
}

/// Why the search ends without a hit.
pub(super) enum NoHit {
    Misses,
    Undecided,
}

/// When the mover stops and the gap there, unless it enters by at most `slop` or only after `limit`.
#[inline(never)]
pub(super) fn land(
    at_start: &Difference,
    stroke: &Stroke,
    slop: i64,
    limit: Time,
) -> Result<(Time, Gap, i64), NoHit> {
    // The lattice is finest where the two pass closest.
    let passing = if stroke.length <= Stroke::SHORT {
        Time::START
    } else {
        stroke.time_nearest(at_start.center())
    };
    let difference = at_start.moved(passing.vector(stroke.motion));
    let (line, noise) = (fit(stroke.motion), difference.noise());
    let mut portal = around_line(&difference, line)?;
    let to_limit =
        Time(limit.0 - passing.0).vector(stroke.motion).map(|length| difference.long_units(length));
    let clear = i128::from(difference.units(Stroke::CLEAR) + 2) << 31;
    for _ in 0..MAX_ROUNDS {
        let [a, b, c] = [portal[0].point, portal[1].point, portal[2].point];
        let normal = cross(sub(c, a), sub(b, a));
        let direction = fit(normal);
        let vertex = Vertex::lowest(&difference, direction);
        if i128::from(dot(direction, vertex.point)) + dot_wide(to_limit, direction) > clear {
            return Err(NoHit::Misses);
        }
        if difference.gains(direction, a, vertex.point) {
            // Of the three triangles that the new vertex makes, keep the one around the line.
            let moment = cross(line, vertex.point);
            let (to_a, to_b, to_c) =
                (dot_wide(moment, a), dot_wide(moment, b), dot_wide(moment, c));
            portal[if to_a >= 0 && to_b <= 0 { 2 } else { usize::from(to_b < 0 || to_c > 0) }] =
                vertex;
            continue;
        }
        let normal = Dir::from_long(normal).ok_or(NoHit::Undecided)?;
        let closing = -normal.measure(stroke.motion);
        let gap_at_start = normal.measure(exact::sub_long(vertex.origins[0], vertex.origins[1]))
            + passing.length(closing);
        if closing > 0 && gap_at_start - closing > -slop {
            return Err(NoHit::Misses);
        }
        // The prism that the triangle sweeps must hold a ball of radius `slop` about the contact,
        // and stopping short by the noise must not take the mover off this face.
        let room = difference.units(slop);
        let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| {
            let side = cross(line, sub(to, from));
            let weight = -dot_wide(side, from);
            (weight > mul_long(room, root::length_bound(side))).then_some(weight)
        });
        let is_steep = mul_long(2 * noise + STEP / 64, stroke.length) <= mul_long(closing, STEP);
        let ([Some(a), Some(b), Some(c)], true) = (weights, is_steep && gap_at_start > slop) else {
            break;
        };
        let time = Time::of((gap_at_start - noise).into(), closing.into());
        let [on_a, on_b] = blend(&[a, b, c], &|index| portal[index % 3].origins);
        let on_a = exact::add_long(on_a, Time(time.0 - passing.0).vector(stroke.motion));
        let distance = gap_at_start - time.length(closing);
        return Ok((time, Gap { distance, normal, on_a, on_b, marked: false }, noise));
    }
    Err(NoHit::Undecided)
}

/// Three vertices that turn counter-clockwise about the line through the origin.
fn around_line(difference: &Difference, line: I3) -> Result<[Vertex; 3], NoHit> {
    let turns_back = |a: &Vertex, b: &Vertex| dot_wide(cross(line, a.point), b.point) < 0;
    // The lowest vertex along a direction at a right angle to the line and to `across`.
    let lowest = |across: I3| {
        let direction = fit(cross(across, line));
        let vertex = Vertex::lowest(difference, direction);
        if direction == [0; 3] {
            Err(NoHit::Undecided)
        } else if dot(direction, vertex.point) > 0 {
            Err(NoHit::Misses)
        } else {
            Ok(vertex)
        }
    };
    let across = |point: I3| match fit(cross(line, point)) {
        [0, 0, 0] => [line[1], -line[2], line[0]],
        across => across,
    };
    let first = lowest(across(fit(difference.center())))?;
    let second = lowest(across(first.point))?;
    let mut portal =
        if turns_back(&first, &second) { [second, first, first] } else { [first, second, first] };
    for _ in 0..MAX_ROUNDS {
        let third = lowest(sub(portal[1].point, portal[0].point))?;
        if turns_back(&portal[1], &third) {
            portal[0] = third;
        } else if turns_back(&third, &portal[0]) {
            portal[1] = third;
        } else {
            portal[2] = third;
            return Ok(portal);
        }
    }
    Err(NoHit::Undecided)
}
