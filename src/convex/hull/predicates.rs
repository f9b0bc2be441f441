//! Exact tests on lattice points of the world, for building and checking hulls.

use crate::math::exact::{I3, L3, cross, dot_long, dot_wide, neg_long, square, sub};

/// Shorter than 2^30, so that differences fit.
pub(super) type Point = I3;
/// An unnormalised direction, shorter than 2^62.
pub(super) type Normal = L3;

/// The plane of a triangle, facing the side from which it runs counter-clockwise.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub normal: Normal,
    pub origin: Point,
}

impl Facing {
    pub fn through([a, b, c]: [Point; 3]) -> Self {
        Self { normal: cross(sub(b, a), sub(c, a)), origin: a }
    }

    /// The signed distance times the normal's length. Bits: below 2^93.
    pub fn height(&self, point: Point) -> i128 {
        dot_wide(self.normal, sub(point, self.origin))
    }

    /// Whether a path in this plane turns counter-clockwise at its middle point.
    pub fn turns_left(&self, path: [Point; 3]) -> bool {
        dot_long(self.normal, Self::through(path).normal) > 0
    }
}

/// The position of the last of the points that lie farthest along `direction`. Among sorted
/// points that is always a corner of their hull.
pub(super) fn farthest(points: impl Iterator<Item = Point>, direction: Normal) -> usize {
    let along = |&(_, point): &(usize, Point)| dot_wide(direction, point);
    points.enumerate().max_by_key(along).map_or(0, |(index, _)| index)
}

/// Up to four corners that span as many dimensions as a set of points does.
#[derive(Clone, Copy)]
pub(super) enum Span<T> {
    Point(T),
    Segment([T; 2]),
    Flat([T; 3]),
    /// The fourth corner is behind the triangle of the first three.
    Solid([T; 4]),
}

impl<T: Copy> Span<T> {
    /// Finds a large simplex, given the set's corner in any direction and a corner's position.
    pub fn find(extreme: impl Fn(Normal) -> T, at: impl Fn(T) -> Point) -> Self {
        const AXES: [I3; 3] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
        let ends = |direction| [extreme(neg_long(direction)), extreme(direction)];

        let chords = AXES.map(|axis| ends(axis.map(i64::from)));
        let length = |&[a, b]: &[T; 2]| square(sub(at(b), at(a)));
        let [a, b] = chords.into_iter().max_by_key(length).unwrap_or(chords[0]);
        if length(&[a, b]) == 0 {
            return Self::Point(a);
        }

        let chord = sub(at(b), at(a));
        let area = |&c: &T| {
            let normal = Facing::through([a, b, c].map(&at)).normal;
            dot_long(normal, normal)
        };
        let sideways = AXES.into_iter().flat_map(|axis| ends(cross(chord, axis)));
        let c = sideways.max_by_key(area).unwrap_or(a);
        if area(&c) == 0 {
            return Self::Segment([a, b]);
        }

        let base = Facing::through([a, b, c].map(&at));
        let [below, above] = ends(base.normal);
        match (-base.height(at(below)), base.height(at(above))) {
            (0, 0) => Self::Flat([a, b, c]),
            (depth, height) if depth >= height => Self::Solid([a, b, c, below]),
            _ => Self::Solid([a, c, b, above]),
        }
    }
}
