//! Shapes as line segments.

use std::f64::consts::PI;

use samehit::{
    Angle, Capsule, CompoundBuilder, Cone, Cylinder, Dir, Hull, HullBuilder, Mesh, Placed, Plane,
    Points, Pose, Real, Rotation, Shape, Sphere, Triangle, Vec3, Voxels, VoxelsBuilder, real, vec3,
};
use samehit_oracle::{Case, Kind, Source, check_outline};

use crate::{cases, cuboid, float, sphere, unwelded_floor};

fn outline<'a>(shape: impl Into<Shape<'a>>, pose: Pose, sides: u32) -> Vec<[Vec3; 2]> {
    let mut segments = Vec::new();
    Placed::new(shape, pose).unwrap().outline(sides, |ends| segments.push(ends));
    segments
}

fn askew() -> Pose {
    let axis = vec3!(1, 2, 3).normalize().unwrap();
    Pose::new(vec3!(900, -40, 7), Rotation::from_axis_angle(axis, Angle::ratio(1, 7)))
}

/// With so many sides that chords are as long as their arcs.
#[track_caller]
fn assert_length<'a>(shape: impl Into<Shape<'a>>, expected: f64) {
    let each = outline(shape, askew(), 256).into_iter();
    let length: f64 = each.map(|[a, b]| float(a.distance(b))).sum();
    assert!((length / expected - 1.0).abs() < 1e-3, "{length} is not {expected}");
}

#[test]
fn outlines_lie_on_their_shapes_and_span_them() {
    for (kind, seed) in
        Kind::ALL.into_iter().flat_map(|kind| (0..cases(150)).map(move |n| (kind, n)))
    {
        let case = Case::new(&mut Source::seeded(seed), kind, Kind::Sphere);
        check_outline(&case).unwrap_or_else(|fault| panic!("{fault:?} in {case:?}"));
    }
}

#[test]
fn each_line_of_a_simple_shape_is_drawn_once() {
    let (one, two) = (real!(1), real!(2));
    assert_length(sphere(two), 12.0 * PI);
    assert_length(Capsule::new(two, one).unwrap(), 16.0 + 8.0 * PI);
    assert_length(Capsule::new(two, Real::ZERO).unwrap(), 4.0);
    let block = cuboid(vec3!(1, 2, 3));
    assert_length(block, 48.0);
    assert_length(block.rounded(one).unwrap(), 96.0 + 12.0 * PI);
    let barrel = Cylinder::new(one, two).unwrap();
    assert_length(barrel, 8.0 + 8.0 * PI);
    assert_length(barrel.rounded(one).unwrap(), 8.0 + (4.0 + 8.0 + 12.0) * PI);
    let cone = Cone::new(two, real!(3)).unwrap();
    assert_length(cone, 20.0 + 6.0 * PI);
    assert_length(cone.rounded(one).unwrap(), 20.0 + (4.0 + 6.0 + 7.6 + 1.6) * PI);
    let triangle = Triangle::new([Vec3::ZERO, vec3!(3, 0, 0), vec3!(0, 4, 0)]).unwrap();
    assert_length(triangle, 12.0);
    assert_length(triangle.rounded(one).unwrap(), 36.0 + 8.0 * PI);
    assert_length(Plane::new(Dir::Y), 34.0 * 16.0);
}

#[test]
fn a_hull_is_drawn_as_the_simple_shape_that_it_equals_at_any_scale() {
    let bit = |corner: i32, axis: i32| (corner >> axis & 1) * 2 - 1;
    let cube: Vec<_> = (0..8).map(|n| Vec3::from_ints(bit(n, 0), bit(n, 1), bit(n, 2))).collect();
    let flat = [Vec3::ZERO, vec3!(3, 0, 0), vec3!(0, 4, 0)];
    for (points, sharp, rounded) in [
        (&cube[..], 24.0, 48.0 + 12.0 * PI),
        (&flat, 12.0, 36.0 + 8.0 * PI),
        (&flat[..2], 3.0, 12.0 + 8.0 * PI),
    ] {
        let bytes = HullBuilder::new(points).build().unwrap();
        let hull = Hull::from_bytes(&bytes).unwrap();
        for (hull, length) in [(hull, sharp), (hull.rounded(real!(1)).unwrap(), rounded)] {
            let mirrored = Shape::from(hull).scaled(vec3!(-2, 2, 2)).unwrap();
            assert_length(hull, length);
            assert_length(mirrored, 2.0 * length);
            let placed = Placed::new(mirrored, askew()).unwrap();
            for end in outline(mirrored, askew(), 8).into_iter().flatten() {
                let off = placed.project(end, Real::MAX).unwrap().distance;
                assert!(off.abs() <= Real::from_bits(4), "{end} is {off} off {hull:?}");
            }
        }
    }
}

#[test]
fn each_piece_of_a_shape_of_many_is_drawn() {
    let floor = unwelded_floor();
    assert_length(Mesh::from_bytes(&floor).unwrap(), 128.0 * (2.0 + 2_f64.sqrt()));
    let parts =
        [(cuboid(vec3!(1, 1, 1)).into(), askew()), (sphere(real!(1)).into(), Pose::IDENTITY)];
    let compound = CompoundBuilder::new(&parts).build().unwrap();
    assert_length(Shape::from_bytes(&compound).unwrap(), 24.0 + 6.0 * PI);
    let scan = [Vec3::X, Vec3::Z];
    assert_length(Points::new(&scan, real!(1)).unwrap(), 12.0 * PI);
    let dots = outline(Points::new(&scan, Real::ZERO).unwrap(), Pose::IDENTITY, 8);
    assert_eq!(dots, [[Vec3::X; 2], [Vec3::Z; 2]]);
}

#[test]
fn voxels_show_their_ridges_and_valleys_and_no_seam() {
    // Two steps, each 3 wide. Their profile has six corners, and is 8 around.
    let cells: Vec<_> = (0..3).flat_map(|z| [[0, 0, z], [1, 0, z], [1, 1, z]]).collect();
    let bytes = VoxelsBuilder::new(real!(1), &cells).build().unwrap();
    let stairs = Shape::from(Voxels::from_bytes(&bytes).unwrap());
    assert_length(stairs, 6.0 * 3.0 + 2.0 * 8.0);
    assert!(outline(stairs, Pose::IDENTITY, 8).contains(&[vec3!(1, 1, 0), vec3!(1, 1, 1)]));
    let mirrored = stairs.scaled(vec3!(-1, 1, 2)).unwrap();
    assert_length(mirrored, 6.0 * 6.0 + 2.0 * 8.0);
    assert!(outline(mirrored, Pose::IDENTITY, 8).contains(&[vec3!(-1, 1, 0), vec3!(-1, 1, 2)]));
}

#[test]
fn any_number_of_sides_is_held_to_its_range() {
    let largest = Sphere::new(samehit::WORLD_RADIUS).unwrap();
    let count = |sides| outline(largest, Pose::IDENTITY, sides).len() / 3;
    assert_eq!([0, 4, 5, 24, u32::MAX].map(count), [4, 4, 8, 24, 1024]);
}
