//! Any shape as a list of convex solids.

use num_rational::BigRational;
use samehit::{Facet, Placed, Pose, Shape, Vec3};

use crate::vector::{Number, V, add, dot, floats, rotate, scale, sub, unit};

/// What the references compute in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// Big rationals, so that the sign of every gap between polytopes is exact.
    Exact,
    /// `f64`, which is good to a thousandth of a step and a hundred times as fast.
    Float,
}

/// A number that a float converts to without loss.
pub trait Field: Number {
    fn of(value: f64) -> Self;
}

impl Field for f64 {
    fn of(value: f64) -> Self {
        value
    }
}

impl Field for BigRational {
    fn of(value: f64) -> Self {
        Self::from_float(value).expect("a finite number")
    }
}

#[derive(Clone, Debug)]
pub enum Form {
    /// The hull of the points, whose edges and faces are at least those listed.
    Polytope { points: Vec<V<f64>>, edges: Vec<[usize; 2]>, faces: Vec<[usize; 3]> },
    /// The hull of two circles about Y: each is a height and a radius.
    Circles([[f64; 2]; 2]),
    /// All that is behind the plane through the origin.
    HalfSpace(V<f64>),
}

/// A position, and a quaternion of any norm.
#[derive(Clone, Debug)]
pub struct Frame(pub V<f64>, pub [f64; 4]);

impl From<Pose> for Frame {
    fn from(pose: Pose) -> Self {
        Self(floats(pose.position.to_bits()), pose.rotation.to_bits().map(f64::from))
    }
}

/// All points within `radius` of a form that is carried through some frames, innermost first, and
/// then drawn out by `stroke`.
#[derive(Clone, Debug)]
pub struct Solid {
    pub form: Form,
    pub radius: f64,
    pub frames: Vec<Frame>,
    pub stroke: Option<V<f64>>,
    /// The part's or triangle's number.
    pub number: Option<u32>,
}

fn simplex(points: &[Vec3]) -> Form {
    let points: Vec<_> = points.iter().map(|point| floats(point.to_bits())).collect();
    let (edges, faces) = match points.len() {
        1 => (vec![], vec![]),
        2 => (vec![[0, 1]], vec![]),
        _ => (vec![[0, 1], [1, 2], [2, 0]], vec![[0, 1, 2]]),
    };
    Form::Polytope { points, edges, faces }
}

fn cuboid(half: V<f64>) -> Form {
    let points = (0..8)
        .map(|i| [0, 1, 2].map(|axis| if i >> axis & 1 == 0 { half[axis] } else { -half[axis] }));
    let edges = (0..8).flat_map(|i| {
        [1, 2, 4].into_iter().filter(move |bit| i & bit == 0).map(move |bit| [i, i | bit])
    });
    Form::Polytope {
        points: points.collect(),
        edges: edges.collect(),
        faces: vec![[0, 1, 2], [0, 2, 4], [0, 4, 1]],
    }
}

fn hull(hull: samehit::Hull<'_>) -> Form {
    let points: Vec<_> = hull.vertices().map(|point| floats(point.to_bits())).collect();
    let loops: Vec<Vec<usize>> =
        hull.faces().map(|face| face.map(|i| i as usize).collect()).collect();
    let sides = loops
        .iter()
        .flat_map(|face| (0..face.len()).map(|i| [face[i], face[(i + 1) % face.len()]]));
    let edges = if points.len() == 2 {
        vec![[0, 1]]
    } else {
        sides.filter(|[from, to]| from < to).collect()
    };
    Form::Polytope {
        points,
        edges,
        faces: loops.iter().map(|face| [face[0], face[1], face[2]]).collect(),
    }
}

impl Solid {
    fn new(form: Form, radius: samehit::Real) -> Self {
        Self {
            form,
            radius: radius.to_bits().into(),
            frames: Vec::new(),
            stroke: None,
            number: None,
        }
    }

    pub fn point(point: Vec3) -> Self {
        Self::new(simplex(&[point]), samehit::Real::ZERO)
    }

    /// The pieces of a placed shape.
    pub fn all(placed: &Placed<'_>) -> Vec<Self> {
        Self::pieces(placed.shape(), placed.pose())
    }

    fn pieces(shape: Shape<'_>, pose: Pose) -> Vec<Self> {
        let (zero, steps) =
            (samehit::Real::ZERO, |length: samehit::Real| f64::from(length.to_bits()));
        let facet = |facet: Facet| Self {
            number: Some(facet.triangle),
            ..Self::new(simplex(&facet.corners), zero)
        };
        let numbered = |(solid, number): (Self, u32)| Self { number: Some(number), ..solid };
        let mut solids = match shape {
            Shape::Sphere(ball) => vec![Self::new(simplex(&[Vec3::ZERO]), ball.radius())],
            Shape::Capsule(capsule) => {
                let end = Vec3::new(zero, capsule.half_height(), zero);
                vec![Self::new(simplex(&[-end, end]), capsule.radius())]
            }
            Shape::Cuboid(block) => {
                vec![Self::new(cuboid(floats(block.half_extents().to_bits())), block.rounding())]
            }
            Shape::Triangle(triangle) => {
                vec![Self::new(simplex(&triangle.points()), triangle.rounding())]
            }
            Shape::Hull(shape) => vec![Self::new(hull(shape), shape.rounding())],
            Shape::Cylinder(shape) => {
                let (height, radius) = (steps(shape.half_height()), steps(shape.radius()));
                vec![Self::new(
                    Form::Circles([[-height, radius], [height, radius]]),
                    shape.rounding(),
                )]
            }
            Shape::Cone(shape) => {
                let (height, radius) = (steps(shape.half_height()), steps(shape.radius()));
                vec![Self::new(Form::Circles([[-height, radius], [height, 0.0]]), shape.rounding())]
            }
            Shape::Plane(plane) => {
                vec![Self::new(Form::HalfSpace(floats(plane.normal().to_bits())), zero)]
            }
            Shape::Mesh(mesh) => mesh.triangles().map(facet).collect(),
            Shape::Heightfield(field) => field.triangles().map(facet).collect(),
            Shape::Compound(compound) => compound
                .parts()
                .flat_map(|(shape, pose)| Self::pieces(shape, pose))
                .zip(0..)
                .map(numbered)
                .collect(),
            Shape::Points(set) => set
                .points()
                .iter()
                .map(|&point| Self::new(simplex(&[point]), set.radius()))
                .zip(0..)
                .map(numbered)
                .collect(),
            other => panic!("the oracle does not know {other:?}"),
        };
        solids.iter_mut().for_each(|solid| solid.frames.push(pose.into()));
        solids
    }

    /// The same solid with another outermost frame.
    pub fn posed(&self, frame: impl Into<Frame>) -> Self {
        let mut solid = self.clone();
        solid.frames.pop();
        solid.frames.push(frame.into());
        solid
    }

    pub fn swept(&self, stroke: V<f64>) -> Self {
        Self { stroke: Some(stroke), ..self.clone() }
    }

    pub fn place<N: Field>(&self, point: &V<f64>) -> V<N> {
        let through = |point: V<N>, Frame(position, rotation): &Frame| {
            add(&rotate(&rotation.map(N::of), &point), &position.map(N::of))
        };
        self.frames.iter().fold(point.map(N::of), through)
    }

    pub fn turn(&self, direction: &V<f64>) -> V<f64> {
        self.frames.iter().fold(*direction, |direction, frame| rotate(&frame.1, &direction))
    }

    /// A function that gives how far the core reaches along a unit direction, from `origin`.
    pub fn extent(&self, origin: V<f64>) -> impl Fn(&V<f64>) -> f64 + use<> {
        let at = |point: &V<f64>| sub(&self.place::<f64>(point), &origin);
        let circles: Vec<(V<f64>, f64)> = match &self.form {
            Form::Polytope { points, .. } => points.iter().map(|point| (at(point), 0.0)).collect(),
            Form::Circles(circles) => {
                circles.iter().map(|&[height, radius]| (at(&[0.0, height, 0.0]), radius)).collect()
            }
            Form::HalfSpace(_) => vec![(at(&[0.0; 3]), 0.0)],
        };
        let (axis, stroke) = (unit(&self.turn(&[0.0, 1.0, 0.0])), self.stroke.unwrap_or([0.0; 3]));
        move |direction| {
            let aside = sub(direction, &scale(&axis, &dot(direction, &axis)));
            let aside = dot(&aside, &aside).sqrt();
            let farthest =
                circles.iter().map(|(center, radius)| dot(center, direction) + radius * aside);
            farthest.fold(f64::MIN, f64::max) + dot(&stroke, direction).max(0.0)
        }
    }

    pub fn is_curved(&self) -> bool {
        matches!(self.form, Form::Circles(_))
    }

    pub fn is_bare_triangle(&self) -> bool {
        self.radius == 0.0
            && matches!(&self.form, Form::Polytope { points, faces, .. } if points.len() == 3 && faces.len() == 1)
    }
}
