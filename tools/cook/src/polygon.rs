//! Polygons to triangles, with exact orientation tests.

use samehit::{MAX_ERROR, Vec3};

use crate::error::{Result, refuse};

/// The most corners of a concave polygon. Ear clipping takes cubic time at worst.
const MAX_CONCAVE_CORNERS: usize = 2048;

type Point = [i64; 2];

/// Whether a polygon could be cut up as drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outline {
    Simple,
    SelfCrossing,
}

/// Appends `corners.len() - 2` triangles that wind as the polygon does. They are a fan from the
/// first corner whenever that covers the polygon.
pub(crate) fn triangulate(
    vertices: &[Vec3],
    corners: &[u32],
    triangles: &mut Vec<[u32; 3]>,
) -> Result<Outline> {
    if let &[a, b, c] = corners {
        triangles.push([a, b, c]);
        return Ok(Outline::Simple);
    }
    let mut ring: Vec<(u32, Point)> =
        corners.iter().copied().zip(flatten(vertices, corners, corners.len())).collect();
    let mut at = 1;
    let mut tried = 0;
    if !is_fan(&ring) {
        if ring.len() > MAX_CONCAVE_CORNERS {
            return halve(ring, triangles).map(|()| Outline::Simple);
        }
        while ring.len() > 3 && tried < ring.len() {
            let around = [(at + ring.len() - 1) % ring.len(), at, (at + 1) % ring.len()];
            if is_ear(&ring, around) {
                triangles.push(around.map(|corner| ring[corner].0));
                ring.remove(at);
                tried = 0;
            } else {
                tried += 1;
            }
            at = (at + 1) % ring.len();
        }
    }
    triangles.extend(ring[1..].windows(2).map(|edge| [ring[0].0, edge[0].0, edge[1].0]));
    Ok(if is_fan(&ring) { Outline::Simple } else { Outline::SelfCrossing })
}

/// Cuts off every other corner, again and again. That covers a convex polygon, also one with so
/// many corners that rounding has dented it. A dent gives a sliver that faces the wrong way.
fn halve(mut ring: Vec<(u32, Point)>, triangles: &mut Vec<[u32; 3]>) -> Result<()> {
    let count = ring.len();
    while ring.len() > 2 {
        for ear in ring.windows(3).step_by(2) {
            let [a, b, c] = [0, 1, 2].map(|corner| ear[corner].1);
            let edges = [(a, b), (b, c), (c, a)];
            let spans = edges.map(|(p, q)| (p[0] - q[0]).abs().max((p[1] - q[1]).abs()));
            let longest = spans.into_iter().fold(0, i64::max);
            if turn(a, b, c) < -i128::from(longest) * i128::from(MAX_ERROR.to_bits()) {
                refuse!(
                    "a concave face has {count} corners; the limit is {MAX_CONCAVE_CORNERS}; \
                     export it triangulated"
                );
            }
            triangles.push([0, 1, 2].map(|corner| ear[corner].0));
        }
        let last = ring.last().copied().filter(|_| ring.len().is_multiple_of(2));
        ring = ring.into_iter().step_by(2).chain(last).collect();
    }
    Ok(())
}

/// The triangles of a polygon with holes, wound as its outline is. `corners` lists the outline
/// and then the holes, which begin at `hole_starts`.
#[cfg(feature = "collada")]
pub(crate) fn triangulate_with_holes(
    vertices: &[Vec3],
    corners: &[u32],
    hole_starts: &[usize],
) -> Result<Vec<[u32; 3]>> {
    if corners.len() > MAX_CONCAVE_CORNERS {
        refuse!(
            "a face with holes has {} corners; the limit is {MAX_CONCAVE_CORNERS}; \
             export it triangulated",
            corners.len()
        );
    }
    let outline = hole_starts.first().copied().unwrap_or(corners.len());
    let points = flatten(vertices, corners, outline);
    let mut cut: Vec<usize> = Vec::new();
    // It uses only the arithmetic that IEEE 754 fixes bit for bit.
    let floats = points.iter().map(|point| point.map(|along| along as f64));
    earcut::Earcut::new().earcut(floats, hole_starts, &mut cut);
    let wound = |&[a, b, c]: &[usize; 3]| {
        let is_clockwise = turn(points[a], points[b], points[c]) < 0;
        if is_clockwise { [a, c, b] } else { [a, b, c] }.map(|corner| corners[corner])
    };
    Ok(cut.as_chunks().0.iter().map(wound).collect())
}

/// The corners seen along the axis nearest the polygon's normal, so that they run anticlockwise.
/// The first `outline` corners are the polygon's own, and any others those of its holes.
fn flatten(vertices: &[Vec3], corners: &[u32], outline: usize) -> Vec<Point> {
    let view = |axis: usize| {
        corners.iter().map(move |&corner| {
            let position = vertices[corner as usize].to_bits();
            [position[(axis + 1) % 3], position[(axis + 2) % 3]].map(i64::from)
        })
    };
    // A bow tie's halves cancel in the signed area, so the unsigned area breaks ties.
    let areas = [0, 1, 2].map(|axis| {
        let points: Vec<Point> = view(axis).take(outline).collect();
        let turns = points[1..].windows(2).map(|edge| turn(points[0], edge[0], edge[1]));
        turns.fold((0, 0), |(signed, total), area| (signed + area, total + area.abs()))
    });
    let axis = (0..3).max_by_key(|&axis| (areas[axis].0.abs(), areas[axis].1)).unwrap_or(0);
    view(axis).map(|[u, v]| if areas[axis].0 < 0 { [v, u] } else { [u, v] }).collect()
}

/// Twice the signed area of a triangle.
fn turn(a: Point, b: Point, c: Point) -> i128 {
    let from_a = |point: Point, axis: usize| i128::from(point[axis] - a[axis]);
    from_a(b, 0) * from_a(c, 1) - from_a(b, 1) * from_a(c, 0)
}

fn is_fan(ring: &[(u32, Point)]) -> bool {
    ring[1..].windows(2).all(|edge| turn(ring[0].1, edge[0].1, edge[1].1) >= 0)
}

fn is_ear(ring: &[(u32, Point)], around: [usize; 3]) -> bool {
    let [a, b, c] = around.map(|corner| ring[corner].1);
    let area = turn(a, b, c);
    // A hole joined to the outline by a bridge visits some points twice. Those do not block.
    let blocks = |p: Point| {
        ![a, b, c].contains(&p) && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0
    };
    area == 0 || (area > 0 && !ring.iter().any(|&(_, point)| blocks(point)))
}
