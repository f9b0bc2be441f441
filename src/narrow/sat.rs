//! The depth of two overlapping polytopes, by trying every axis that can be the least.
//!
//! Those are the face normals of each and the cross products of their edges. Each axis is measured
//! against the whole of both cores, so a wrong or ill-conditioned one can only lose. It takes
//! constant memory, however large the hulls.

use super::minkowski::MinkowskiDifference;
use super::{Piece, Separation, silhouette};
use crate::convex::Core;
use crate::math::exact::{self, I3, cross, dot};
use crate::{Dir, Hull};

/// So many edges are quicker tried one by one than searched.
const FEW_EDGES: u32 = 32;

/// The best axis so far, and the signed gap between the cores along it.
#[derive(Clone, Copy)]
struct SeparatingAxis {
    normal: Dir,
    gap: i64,
}

struct AxisSearch<'d> {
    difference: &'d MinkowskiDifference<'d>,
    best: Option<SeparatingAxis>,
    /// Once the best gap passes this, the rest need not be tried.
    enough: i64,
}

impl AxisSearch<'_> {
    /// Tries an axis both ways. It must win by more than rounding, so that faces keep their ties
    /// against edges.
    fn try_axis(&mut self, normal: Dir) {
        let (a, b) = (self.difference.a, self.difference.b);
        let ([low_a, high_a], [low_b, high_b]) = (
            a.interval(normal, a.placement.origin),
            b.interval(normal, a.placement.origin + self.difference.offset),
        );
        let (forward, backward, margin) =
            (low_a - high_b, low_b - high_a, self.difference.rounding_error() >> 2);
        let axis = if backward > forward + margin {
            SeparatingAxis { normal: -normal, gap: backward }
        } else {
            SeparatingAxis { normal, gap: forward }
        };
        if self.best.is_none_or(|best| axis.gap > best.gap + margin) {
            self.best = Some(axis);
        }
    }

    /// Tries the axes across an edge of a hull `a` and those of a large hull `b`, if it can pick them out.
    fn try_silhouette(&mut self, edge: I3, faces: Option<[I3; 2]>) -> bool {
        let (b, error) = (self.difference.b, self.difference.rounding_error());
        matches!(b.core, Core::Hull(hull) if hull.edge_count() > FEW_EDGES)
            && faces.is_some_and(|faces| {
                silhouette::each_axis(b, edge, faces, error, &mut |axis| self.try_axis(axis))
            })
    }

    fn is_open(&self) -> bool {
        self.best.is_none_or(|best| best.gap <= self.enough)
    }
}

/// Finds the gap along the axis of least depth, unless that along some axis is more than `far`.
#[inline(never)]
pub(super) fn least_depth(
    difference: &MinkowskiDifference,
    far: i64,
    gap: &mut Separation,
) -> Option<()> {
    let (a, b) = (difference.a, difference.b);
    let mut search = AxisSearch { difference, best: None, enough: far };
    for (piece, is_a) in [(b, false), (a, true)] {
        if search.is_open() {
            each_face(piece, &mut |normal| search.try_axis(if is_a { -normal } else { normal }));
        }
    }
    let mut some_edge = None;
    each_edge(a, None, &mut |edge_a, faces_a| {
        some_edge = Some(edge_a);
        if search.is_open() && !search.try_silhouette(edge_a, faces_a) {
            each_edge(b, Some(edge_a), &mut |edge_b, _| {
                if faces_a.is_none_or(|faces| straddles(faces, edge_b))
                    && let Some(normal) = Dir::from_long(cross(edge_a, edge_b))
                {
                    search.try_axis(normal);
                }
            });
        }
    });
    let normal = search.best.map(|best| best.normal).unwrap_or_else(|| {
        // The difference is a point or a segment, and any direction across it has no depth.
        each_edge(b, None, &mut |edge, _| some_edge = Some(edge));
        some_edge.and_then(Dir::from_lattice).map_or(Dir::Y, Dir::perpendicular)
    });
    search.is_open().then(|| difference.measure(normal, gap))
}

/// Whether some normal between those of an edge's two faces is at a right angle to `direction`.
fn straddles([left, right]: [I3; 2], direction: I3) -> bool {
    dot(left, direction).signum() * dot(right, direction).signum() <= 0
}

/// The outward normal of each face. Of two opposite faces of a box or a triangle it gives only one.
fn each_face(piece: &Piece, visit: &mut dyn FnMut(Dir)) {
    match &piece.core {
        Core::Cuboid(_) => {
            [1, 0, 2].into_iter().for_each(|axis| visit(Dir::trusted(piece.placement.axis(axis))))
        }
        Core::Triangle(_) => piece.front().into_iter().for_each(visit),
        Core::Hull(hull) => (0..hull.face_count())
            .for_each(|face| visit(piece.placement.dir(hull.face_normal(face)))),
        Core::Point | Core::Segment(_) | Core::Curved(_) => {}
    }
}

/// The direction of each edge, and for a hull the normals beside it. Given another core's edge as
/// `across`, a hull's edges that cannot form a face with it are left out.
fn each_edge(piece: &Piece, across: Option<I3>, visit: &mut dyn FnMut(I3, Option<[I3; 2]>)) {
    let placement = &piece.placement;
    let scale = if let Core::Hull(hull) = &piece.core { hull.scale() } else { None };
    let mut edge = |from: I3, to: I3, faces: Option<[I3; 2]>| {
        if from != to {
            let span = exact::sub(to, from);
            let span = scale.map_or(exact::widen(span), |scale| scale.fine(span).0);
            let direction = placement.vector(exact::fit(span));
            visit(direction, faces.map(|faces| faces.map(|normal| placement.vector(normal))));
        }
    };
    match &piece.core {
        Core::Segment(_) => edge([0; 3], [0, 1, 0], None),
        Core::Cuboid(_) => {
            [[1, 0, 0], [0, 1, 0], [0, 0, 1]].into_iter().for_each(|axis| edge([0; 3], axis, None))
        }
        Core::Triangle([a, b, c]) => {
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| edge(*from, *to, None))
        }
        Core::Hull(hull) => {
            let across = across.map(|direction| placement.own_vector(direction));
            for index in 0..hull.edge_count() {
                let ([from, to], faces) = hull.edge(index);
                let faces = normals(hull, faces);
                if faces.zip(across).is_none_or(|(faces, across)| straddles(faces, across)) {
                    let end = |vertex| hull.unscaled().vertex(vertex).to_bits();
                    edge(end(from), end(to), faces);
                }
            }
        }
        Core::Point | Core::Curved(_) => {}
    }
}

fn normals(hull: &Hull, faces: [u32; 2]) -> Option<[I3; 2]> {
    (hull.face_count() > 0).then(|| faces.map(|face| hull.face_normal(face).to_bits()))
}

impl Piece<'_> {
    /// Visits the outward normal of each flat face. A rounded core has its core's.
    pub(crate) fn each_outward_face(&self, visit: &mut dyn FnMut(Dir)) {
        each_face(self, &mut |face| {
            visit(face);
            if !matches!(self.core, Core::Hull(_)) {
                visit(-face);
            }
        });
    }

    /// The normal of the flat face that looks most nearly along `normal`, or `normal` itself if
    /// the piece is round there.
    pub(crate) fn facing(&self, normal: Dir) -> Dir {
        if let (Core::Hull(hull), 0) = (&self.core, self.radius)
            && let Some(scale) = hull.scale()
        {
            let face = hull.scaled_face_toward(scale, self.placement.own_vector(normal.to_bits()));
            return face.map_or(normal, |face| self.placement.dir(hull.face_normal(face)));
        }
        let mut best = (i64::MIN, normal);
        if self.radius == 0 {
            each_face(self, &mut |face| {
                let lean = exact::dot(face.to_bits(), normal.to_bits());
                let (lean, face) = if lean < 0 && !matches!(self.core, Core::Hull(_)) {
                    (-lean, -face)
                } else {
                    (lean, face)
                };
                if lean > best.0 {
                    best = (lean, face);
                }
            });
        }
        best.1
    }
}
