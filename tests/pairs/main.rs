//! The numbers, and the queries between two shapes.

mod contacts;
mod exits;
mod flights;
mod ledges;
mod numbers;
mod outlines;
mod promises;
mod rays;
mod refusals;
mod reported;
mod resting;
mod sweeps;

use samehit::{Body, Cuboid, Dir, MeshBuilder, Pose, Real, Shape, Sphere, Vec3};
use samehit_oracle::cases;

fn body<'a>(shape: impl Into<Shape<'a>>, pose: impl Into<Pose>) -> Body<'a> {
    Body::new(shape, pose).unwrap()
}

fn cuboid(half_extents: Vec3) -> Cuboid {
    Cuboid::new(half_extents).unwrap()
}

fn sphere(radius: Real) -> Sphere {
    Sphere::new(radius).unwrap()
}

/// A floor of unit squares from -4 to 4, each of two triangles that share no vertex with any other.
fn unwelded_floor() -> Vec<u8> {
    let corners = [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]];
    let cells = (-4..4).flat_map(|x| (-4..4).map(move |z| (x, z)));
    let vertices: Vec<_> = cells
        .flat_map(|(x, z)| corners.map(|[dx, dz]| Vec3::from_ints(x + dx, 0, z + dz)))
        .collect();
    let triangles: Vec<_> =
        (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    MeshBuilder::new(&vertices, &triangles).build().unwrap()
}

fn float(length: Real) -> f64 {
    f64::from(length.to_bits()) / 65536.0
}

#[track_caller]
fn assert_near(length: Real, expected: f64, within: f64) {
    assert!(
        (float(length) - expected).abs() <= within,
        "{length} is not within {within} of {expected}"
    );
}

#[track_caller]
fn assert_along(normal: Dir, expected: Dir) {
    let off = (0..3).map(|axis| normal.to_bits()[axis].abs_diff(expected.to_bits()[axis])).max();
    assert!(off < Some(1 << 20), "{normal} is not {expected}");
}
