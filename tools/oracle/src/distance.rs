//! The true signed distance between two solids.
//!
//! It is the greatest separation along any direction. For two polytopes the best direction joins
//! two corners, joins a corner to an edge, is a face's normal, or crosses two edges. Trying them all
//! needs no search, no tolerance and no case for overlap.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};

use crate::solid::{Arithmetic, Field, Form, Solid};
use crate::vector::{Number, V, add, cross, dot, length, scale, sub, unit};

/// The gap between `a` and `b` along a direction from `b` toward `a`.
pub fn separation(a: &Solid, b: &Solid, direction: &V<f64>) -> f64 {
    let (origin, direction) = (b.place(&[0.0; 3]), unit(direction));
    -a.extent(origin)(&scale(&direction, &-1.0))
        - b.extent(origin)(&direction)
        - a.radius
        - b.radius
}

/// The gap, or minus the depth. A curved solid's is a search, which also starts from `hint`.
pub fn signed_distance(a: &Solid, b: &Solid, hint: Option<V<f64>>, arithmetic: Arithmetic) -> f64 {
    if let Form::HalfSpace(normal) = &b.form {
        return separation(a, b, &b.turn(normal));
    }
    let radius = a.radius + b.radius;
    if a.is_curved() || b.is_curved() {
        crate::curved::greatest_separation(a, b, hint) - radius
    } else if arithmetic == Arithmetic::Float {
        greatest_separation(&Polytope::<f64>::new(a), &Polytope::new(b)).0 - radius
    } else {
        let (a, b) = (Polytope::<BigRational>::new(a), Polytope::<BigRational>::new(b));
        let values = a.points.iter().chain(&b.points).flatten();
        let common = values.fold(BigInt::one(), |common, value| common.lcm(value.denom()));
        let (_, [height, square]) = greatest_separation(&a.times(&common), &b.times(&common));
        // The cores' gap is the root of a rational. Subtracting squares keeps the exact sign.
        let gap_squared = BigRational::new(&height * &height, square * &common * &common);
        let gap = gap_squared.to_f64().expect("any size").sqrt();
        if height.is_positive() {
            (gap_squared - BigRational::of(radius).pow(2)).to_f64().expect("any size")
                / (gap + radius)
        } else {
            -gap - radius
        }
    }
}

/// The least width of a solid, its radius included.
pub fn least_width(solid: &Solid) -> f64 {
    let bare = Solid { stroke: None, frames: Vec::new(), ..solid.clone() };
    match bare.form {
        Form::Circles([[bottom, radius], [top, top_radius]]) => {
            let height = top - bottom;
            let across = if top_radius == radius {
                2.0 * radius
            } else {
                2.0 * radius * height / radius.hypot(height)
            };
            height.min(across) + 2.0 * bare.radius
        }
        // A solid overlaps a copy of itself by its least width.
        _ => -signed_distance(&bare, &bare, None, Arithmetic::Float),
    }
}

struct Polytope<N> {
    points: Vec<V<N>>,
    edges: Vec<[usize; 2]>,
    /// Pairs of edges that span a face.
    faces: Vec<[[usize; 2]; 2]>,
}

impl<N: Field> Polytope<N> {
    fn new(solid: &Solid) -> Self {
        let Form::Polytope { points, edges, faces } = &solid.form else { panic!("not a polytope") };
        let mut points: Vec<V<N>> = points.iter().map(|point| solid.place(point)).collect();
        let (mut edges, mut faces): (_, Vec<_>) =
            (edges.clone(), faces.iter().map(|&[a, b, c]| [[a, b], [a, c]]).collect());
        if let Some(stroke) = solid.stroke {
            let count = points.len();
            points.extend(points.clone().iter().map(|point| add(point, &stroke.map(N::of))));
            faces.extend(edges.iter().map(|&edge| [edge, [0, count]]));
            edges.extend(edges.clone().iter().map(|edge| edge.map(|end| end + count)));
            edges.extend((0..count).map(|point| [point, point + count]));
        }
        Self { points, edges, faces }
    }
}

impl Polytope<BigRational> {
    fn times(self, factor: &BigInt) -> Polytope<BigInt> {
        let points = self
            .points
            .iter()
            .map(|point| point.clone().map(|value| value.numer() * (factor / value.denom())));
        Polytope { points: points.collect(), edges: self.edges, faces: self.faces }
    }
}

impl<N: Number> Polytope<N> {
    fn span(&self, [from, to]: [usize; 2]) -> V<N> {
        sub(&self.points[to], &self.points[from])
    }

    fn lowest(&self, direction: &V<N>) -> &V<N> {
        let heights = self.points.iter().map(|point| (dot(point, direction), point));
        heights.reduce(|best, next| if next.0 < best.0 { next } else { best }).expect("a point").1
    }
}

/// The separation, and the same as a height along a direction and that direction's squared length.
fn greatest_separation<N: Number>(a: &Polytope<N>, b: &Polytope<N>) -> (f64, [N; 2]) {
    let float = |value: &N| value.to_f64().expect("any size");
    let (mut best, mut exactly) = (f64::NEG_INFINITY, [N::zero(), N::zero()]);
    let signed_square = |height: &N| height.clone() * Signed::abs(height);
    // The points of the difference that ruled out recent directions rule out most others too.
    let mut witnesses: Vec<V<N>> = Vec::new();
    let mut try_both_ways = |direction: V<N>| {
        let [x, y, z] = direction.each_ref().map(float);
        let size = Some(length(&[x, y, z]))
            .filter(|size| size.is_finite())
            .unwrap_or_else(|| x.hypot(y).hypot(z));
        // Big integers can pass the range of a float, and then rule nothing out.
        let measured = |height: &N| {
            Some(float(height))
                .filter(|height| height.is_finite() && size.is_finite())
                .map(|height| height / size)
        };
        for direction in [scale(&direction, &-N::one()), direction] {
            if size > 0.0
                && witnesses
                    .iter()
                    .rev()
                    .filter_map(|point| measured(&dot(point, &direction)))
                    .all(|height| height >= best - best.abs() * 1e-14)
            {
                let point = sub(a.lowest(&direction), b.lowest(&scale(&direction, &-N::one())));
                let (height, square) = (dot(&point, &direction), dot(&direction, &direction));
                if exactly[1].is_zero()
                    || signed_square(&height) * exactly[1].clone()
                        > signed_square(&exactly[0]) * square.clone()
                {
                    (best, exactly) =
                        (measured(&height).unwrap_or(f64::NEG_INFINITY), [height, square]);
                }
                if !witnesses.contains(&point) {
                    witnesses.push(point);
                }
            }
        }
    };
    let axes =
        [0, 1, 2].map(|axis| [0, 1, 2].map(|i| if i == axis { N::one() } else { N::zero() }));
    axes.iter().for_each(|axis| try_both_ways(axis.clone()));
    for (one, other) in [(a, b), (b, a)] {
        one.faces
            .iter()
            .for_each(|&[first, second]| try_both_ways(cross(&one.span(first), &one.span(second))));
        for &edge in &one.edges {
            let span = one.span(edge);
            // A difference that is only a segment has no depth across it.
            axes.iter().for_each(|axis| try_both_ways(cross(&span, axis)));
            for point in &other.points {
                try_both_ways(cross(&cross(&span, &sub(point, &one.points[edge[0]])), &span));
            }
        }
    }
    for point in &a.points {
        b.points.iter().for_each(|other| try_both_ways(sub(point, other)));
    }
    for span in a.edges.iter().map(|&edge| a.span(edge)) {
        b.edges.iter().for_each(|&edge| try_both_ways(cross(&span, &b.span(edge))));
    }
    (best, exactly)
}
