//! The least width of a hull, which decides whether touching stops it as a mover.

use super::Hull;
use super::predicates::{Normal, Point};
use crate::math::exact::{I3, cross, dot_long, dot_wide, sub};

/// Widths from here up are not told apart.
pub(super) const WIDE: u8 = 128;

/// In steps, rounded down, and at most [`WIDE`].
///
/// The narrowest slab round a polytope lies along a face or along two opposite edges. That takes
/// quadratic time, which only hulls too thin to hold a ball of the diameter `WIDE` pay.
pub(super) fn least_width(hull: Hull) -> u8 {
    if hull.face_count() < 4 {
        return 0;
    }
    let faces = || (0..hull.face_count()).map(|face| hull.facing(face));
    let centre = centre(hull);
    if faces().all(|face| steps(-face.height(centre), face.normal) >= WIDE / 2) {
        return WIDE;
    }

    let across_faces = faces().map(|face| {
        let depths = (0..hull.vertex_count()).map(|vertex| -face.height(hull.point(vertex)));
        steps(depths.max().unwrap_or(0), face.normal)
    });
    let across_edges = (0..hull.edge_count()).flat_map(|first| {
        let ridge = Ridge::of(hull, first);
        (0..first).filter_map(move |second| ridge.width_to(hull, second))
    });
    across_faces.chain(across_edges).min().unwrap_or(0)
}

/// Roughly the middle: the mean of the vertices that are extreme along the axes.
fn centre(hull: Hull) -> Point {
    let mut sum = [0; 3];
    for direction in [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]] {
        let extreme = hull.point(hull.support(direction));
        sum = [0, 1, 2].map(|axis| sum[axis] + i64::from(extreme[axis]));
    }
    sum.map(|total| (total / 6) as i32)
}

/// A height along an unnormalised normal, in whole steps from 0 to [`WIDE`].
fn steps(height: i128, normal: Normal) -> u8 {
    // The root is taken of a square scaled up to at least 2^122, so it is good to 60 bits.
    let square = dot_long(normal, normal).unsigned_abs();
    let spare = square.leading_zeros().saturating_sub(4) / 2;
    let length = (square << (2 * spare)).isqrt();
    let height = height.max(0).unsigned_abs().saturating_mul(1 << spare);
    height.checked_div(length).map_or(0, |steps| steps.min(WIDE.into()) as u8)
}

/// An edge with the normals of its two faces.
#[derive(Clone, Copy)]
struct Ridge {
    start: Point,
    along: I3,
    normals: [Normal; 2],
}

impl Ridge {
    fn of(hull: Hull, edge: u32) -> Self {
        let (ends, faces) = hull.edge(edge);
        let [start, end] = ends.map(|vertex| hull.point(vertex));
        let normals = faces.map(|face| hull.facing(face).normal);
        Self { start, along: sub(end, start), normals }
    }

    /// Whether a plane that touches the hull only along this edge can be parallel to `line`.
    fn can_align_with(&self, line: I3) -> bool {
        dot_wide(self.normals[0], line).signum() * dot_wide(self.normals[1], line).signum() < 0
    }

    /// The width of the slab between this edge and another, if that slab holds the hull.
    fn width_to(&self, hull: Hull, edge: u32) -> Option<u8> {
        let [start, end] = hull.edge(edge).0.map(|vertex| hull.point(vertex));
        let along = sub(end, start);
        (self.can_align_with(along) && Self::of(hull, edge).can_align_with(self.along)).then(|| {
            let normal = cross(self.along, along);
            steps(dot_wide(normal, sub(start, self.start)).abs(), normal)
        })
    }
}
