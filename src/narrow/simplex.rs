//! The part of a simplex that is nearest the origin, decided exactly.
//!
//! Bits: points are shorter than 2^30 and edges than 2^31, so a triangle's normal is below 2^62
//! and its product with another below 2^123.

use crate::math::Fine;
use crate::math::exact::{self, I3, L3, cross, dot, dot_long, dot_wide, mul_long, next, sub};
use crate::small::Sure;

/// The fine points on `a` and on `b` that make a point of the difference.
pub(super) type WitnessPair = [Fine; 2];

#[derive(Clone, Copy)]
struct Vertex {
    point: I3,
    /// Where a search that needs the vertex's origins keeps them. Each vertex has its own.
    slot: u8,
}

/// One to four vertices. A triangle is wound so that its normal points away from the origin.
#[derive(Clone, Copy)]
pub(super) struct Simplex {
    vertices: [Vertex; 4],
    len: usize,
    /// From the origin toward the nearest point, at any scale. Zero once the simplex holds the origin.
    pub(super) direction: L3,
}

impl Simplex {
    pub(super) const BLANK: Self =
        Self { vertices: [Vertex { point: [0; 3], slot: 0 }; 4], len: 1, direction: [0; 3] };

    /// Makes it the one vertex `point`, in slot 0.
    pub(super) fn restart(&mut self, point: I3) {
        self.keep_vertex(&Vertex { point, slot: 0 });
    }

    pub(super) fn points(&self) -> impl Iterator<Item = I3> {
        self.vertices.iter().take(self.len).map(|vertex| vertex.point)
    }

    /// Any one point.
    pub(super) fn first(&self) -> &I3 {
        &self.vertices[0].point
    }

    pub(super) fn holds_origin(&self) -> bool {
        exact::bit_length(self.direction) == 0
    }

    /// Adds a vertex that lies strictly on the origin's side of the nearest point, and keeps only
    /// the nearest part. That part must include the new vertex, which rules out most cases.
    /// Returns the new vertex's slot.
    #[inline(always)]
    pub(super) fn add(&mut self, point: I3) -> usize {
        let taken =
            self.vertices.iter().take(self.len).fold(0u8, |taken, vertex| taken | 1 << vertex.slot);
        let new = &Vertex { point, slot: taken.trailing_ones() as u8 % 4 };
        if self.len == 3 {
            self.add_fourth(new)
        } else {
            self.add_second_or_third(new)
        }
        new.slot.into()
    }

    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    fn add_second_or_third(&mut self, new: &Vertex) {
        let a = new.point;
        let point = |index: usize| self.vertices[index].point;
        let toward = |other: I3| dot(a, sub(other, a)) < 0;
        match self.len {
            1 if toward(point(0)) => self.keep_edge(new, 0),
            2 => {
                let region = FaceRegion::new(a, point(0), point(1));
                if !region.past_first && !region.past_second {
                    self.keep_face(new, 0, 1, region.normal);
                } else if region.past_first && toward(point(0)) {
                    self.keep_edge(new, 0);
                } else if region.past_second && toward(point(1)) {
                    self.keep_edge(new, 1);
                } else {
                    self.keep_vertex(new);
                }
            }
            _ => self.keep_vertex(new),
        }
    }

    #[cfg_attr(compact, inline(never))]
    fn add_fourth(&mut self, new: &Vertex) {
        const SIDES: [(usize, usize); 3] = [(0, 1), (1, 2), (2, 0)];
        let a = new.point;
        let old = |index: usize| self.vertices[index % 4].point;
        let mut inside = true;
        // For each new edge, whether a face that the origin is outside of has it beyond that edge,
        // and whether any face has it on its own side.
        let (mut beyond, mut within) = ([false; 4], [false; 4]);
        for (first, second) in SIDES {
            if dot_wide(cross(a, old(first)), old(second)) <= 0 {
                continue;
            }
            inside = false;
            let region = FaceRegion::new(a, old(first), old(second));
            if !region.past_first && !region.past_second {
                return self.keep_face(new, first, second, region.normal);
            }
            for (edge, past) in [(first, region.past_first), (second, region.past_second)] {
                beyond[edge % 4] |= past;
                within[edge % 4] |= !past;
            }
        }
        if inside {
            self.vertices[3] = *new;
            (self.len, self.direction) = (4, [0; 3]);
            return;
        }
        // A face that the origin is behind can also keep it out of an edge's region.
        let clear = |edge: usize| {
            let (after, before) = (old(next(edge)), old(next(next(edge))));
            FaceRegion::new(a, old(edge), after).past_first
                && FaceRegion::new(a, old(edge), before).past_first
        };
        let mut edges = (0..3)
            .filter(|&edge| beyond[edge % 4] && !within[edge % 4] && dot(a, sub(old(edge), a)) < 0);
        match (edges.next(), edges.next()) {
            (None, _) => self.keep_vertex(new),
            (Some(edge), None) => self.keep_edge(new, edge),
            (Some(edge), Some(other)) => {
                let third = 3 - edge - other;
                let nearest = [edge, other].into_iter().find(|&edge| clear(edge));
                self.keep_edge(
                    new,
                    nearest.unwrap_or(if beyond[third % 4] { third } else { edge }),
                );
            }
        }
    }

    fn keep_vertex(&mut self, new: &Vertex) {
        self.vertices[0] = *new;
        (self.len, self.direction) = (1, exact::widen(new.point));
    }

    #[cfg_attr(compact, inline(never))]
    fn keep_edge(&mut self, new: &Vertex, other: usize) {
        // A copy within the array would link `memmove`.
        let [first, rest @ ..] = &mut self.vertices;
        if let Some(other) = rest.get_mut(other.wrapping_sub(1)) {
            core::mem::swap(first, other);
        }
        self.vertices[1] = *new;
        let (a, edge) = (new.point, sub(self.vertices[0].point, new.point));
        let (length, along) = (dot(edge, edge), dot(a, edge));
        let part =
            |axis: usize| exact::mul_mixed(length, a[axis]) - exact::mul_mixed(along, edge[axis]);
        (self.len, self.direction) = (2, exact::narrow([part(0), part(1), part(2)]));
    }

    /// `normal` is that of the winding `new`, `first`, `second`.
    fn keep_face(&mut self, new: &Vertex, first: usize, second: usize, normal: L3) {
        // `first`, `second` and the free place are a cyclic order, so that winding is kept.
        self.vertices[(3 - first - second) % 4] = *new;
        self.len = 3;
        self.direction = match dot_wide(normal, new.point).signum() {
            0 => [0; 3],
            1 => normal,
            _ => {
                self.vertices.swap(0, 1);
                exact::neg_long(normal)
            }
        };
    }

    /// The points on `a` and on `b` whose difference is the nearest point.
    #[inline(never)]
    pub(super) fn witnesses(&self, origins: &[WitnessPair; 4]) -> WitnessPair {
        let [p, q, r, s] = [
            self.vertices[0].point,
            self.vertices[1].point,
            self.vertices[2].point,
            self.vertices[3].point,
        ];
        let origins = |index: usize| origins[usize::from(self.vertices[index % 4].slot % 4)];
        let weights: [i128; 4] = match self.len {
            1 => return origins(0),
            2 => [dot(q, sub(q, p)).into(), dot(p, sub(p, q)).into(), 0, 0],
            3 => {
                let normal = cross(sub(q, p), sub(r, p));
                [
                    dot_long(cross(q, r), normal),
                    dot_long(cross(r, p), normal),
                    dot_long(cross(p, q), normal),
                    0,
                ]
            }
            _ => {
                let (pq, rs) = (cross(p, q), cross(r, s));
                [dot_wide(rs, q), dot_wide(rs, p), dot_wide(pq, s), dot_wide(pq, r)]
            }
        };
        blend(weights.head(self.len), &origins)
    }

    /// For each of the six axis directions, whether the simplex holds the point `reach` units that
    /// way: bit `2 * axis` for the positive one and the next bit for the negative one.
    pub(super) fn holds_around(&self, reach: i64) -> u8 {
        if self.len < 4 {
            return 0;
        }
        let mut held = 0b11_1111;
        // The outward windings.
        for [p, q, r] in [[0, 1, 2], [3, 1, 0], [3, 2, 1], [3, 0, 2]] {
            let point = |index: usize| self.vertices[index % 4].point;
            let (p, q, r) = (point(p), point(q), point(r));
            let normal = cross(sub(q, p), sub(r, p));
            let room = dot_wide(normal, p);
            for (axis, part) in normal.into_iter().enumerate() {
                if mul_long(part.abs(), reach) > room {
                    held &= !(1 << (2 * axis + usize::from(part < 0)));
                }
            }
        }
        held
    }
}

/// The weighted means of the points on `a` and on `b`. The weights' signs do not matter.
#[inline(never)]
pub(super) fn blend(weights: &[i128], origins: &dyn Fn(usize) -> WitnessPair) -> WitnessPair {
    // Folding in one vertex at a time keeps each point a true mean of points of its core.
    let (mut mean, mut total) =
        (origins(0), weights.first().map_or(0, |first| first.unsigned_abs()));
    for (index, weight) in weights.iter().enumerate().skip(1) {
        total += weight.unsigned_abs();
        let (share, next) = (exact::rough_share(weight.unsigned_abs(), total), origins(index));
        mean = [mean[0].blend(next[0], share), mean[1].blend(next[1], share)];
    }
    mean
}

/// Where the origin's foot on the plane of a triangle `a`, `first`, `second` lies.
struct FaceRegion {
    normal: L3,
    /// Beyond the edge from `a` to `first`.
    past_first: bool,
    /// Beyond the edge from `a` to `second`.
    past_second: bool,
}

impl FaceRegion {
    fn new(a: I3, first: I3, second: I3) -> Self {
        let normal = cross(sub(first, a), sub(second, a));
        Self {
            normal,
            past_first: dot_long(cross(a, first), normal) < 0,
            past_second: dot_long(cross(second, a), normal) < 0,
        }
    }
}
