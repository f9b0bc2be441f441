//! Mass properties, against closed forms and against sums over a grid in floats.

use std::f64::consts::PI;

use samehit::{
    Capsule, Cone, Cuboid, Cylinder, Dir, DynamicsError, Edit, Error, Geometry, HullBuilder, Plane,
    Points, Pose, Real, Shape, SharedShape, Sphere, Vec3, VoxelsBuilder,
};

use crate::lab::*;

type Point = [f64; 3];

/// The volume, the centre and the inertia for a mass of one.
type Spread = (f64, Point, [Point; 3]);

/// Sums over a scattered grid of 60 cubed points in the shape's box.
fn counted(shape: &SharedShape, is_inside: impl Fn(Point) -> bool) -> Spread {
    let bounds = shape.shape().bounds().unwrap();
    let (min, sides) = (floats(bounds.min), floats(bounds.max - bounds.min));
    // Each axis steps by an irrational share, so that no face falls between two layers.
    let (count, strides) =
        (216_000, [0.819_172_513_396_164, 0.671_043_606_703_789, 0.549_700_477_9]);
    let point = |n: u32| [0, 1, 2].map(|k| min[k] + sides[k] * (f64::from(n) * strides[k]).fract());
    let points: Vec<Point> = (0..count).map(point).filter(|&it| is_inside(it)).collect();
    let mean =
        |of: &dyn Fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let center = [0, 1, 2].map(|k| mean(&|it| it[k]));
    let entry = |i: usize, j: usize| {
        mean(&|it| {
            let arm = [0, 1, 2].map(|k| it[k] - center[k]);
            f64::from(u8::from(i == j)) * dot(arm, arm) - arm[i] * arm[j]
        })
    };
    let volume = sides.iter().product::<f64>() * points.len() as f64 / f64::from(count);
    (volume, center, [0, 1, 2].map(|i| [0, 1, 2].map(|j| entry(i, j))))
}

#[track_caller]
fn assert_spread(shape: &SharedShape, (volume, center, inertia): Spread, share: f64) {
    let found = shape.shape().mass_properties().unwrap();
    let largest = inertia[0][0].max(inertia[1][1]).max(inertia[2][2]);
    assert_near(float(found.volume), volume, share);
    assert!(distance(floats(found.center), center) <= share * largest.sqrt() + 2e-5, "{found:?}");
    for (found, expected) in found.unit_inertia.iter().zip(inertia) {
        assert!(distance(found.map(float), expected) <= share * largest, "{found:?} {inertia:?}");
    }
}

#[test]
fn primitives_have_their_closed_forms_at_every_size() {
    let diagonal = |x, y, z| [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]];
    for size in [1.0 / 64.0, 1.0, 32.0] {
        let (h, a) = (1.5 * size, size);
        let check = |shape: SharedShape, volume, y, across, along| {
            let spread = (volume, [0.0, y, 0.0], diagonal(across, along, across));
            assert_spread(&shape, spread, 3e-5);
        };
        let (globe, tube) = (4.0 / 3.0 * PI * a * a * a, 2.0 * PI * a * a * h);
        check(ball(a), globe, 0.0, 0.4 * a * a, 0.4 * a * a);
        check(block(a, h, a), 8.0 * a * a * h, 0.0, (a * a + h * h) / 3.0, 2.0 * a * a / 3.0);
        check(barrel(h, a), tube, 0.0, a * a / 4.0 + h * h / 3.0, a * a / 2.0);
        let cone = Cone::new(r(h), r(a)).unwrap().into();
        check(cone, tube / 3.0, -h / 2.0, 0.15 * (a * a + h * h), 0.3 * a * a);
        let across =
            tube * (a * a / 4.0 + h * h / 3.0) + globe * (0.4 * a * a + h * h + 0.75 * h * a);
        let (volume, along) = (tube + globe, (tube / 2.0 + 0.4 * globe) * a * a);
        let capsule = Capsule::new(r(h), r(a)).unwrap().into();
        check(capsule, volume, 0.0, across / volume, along / volume);
    }
}

fn corner_hull() -> SharedShape {
    let corners = [Vec3::ZERO, v(2.0, 0.0, 0.0), v(0.0, 1.0, 0.0), v(0.0, 0.0, 3.0)];
    cooked(HullBuilder::new(&corners).build())
}

fn in_corner_hull([x, y, z]: Point) -> bool {
    x.min(y).min(z) >= 0.0 && x / 2.0 + y + z / 3.0 <= 1.0
}

fn beyond(value: f64, half: f64) -> f64 {
    (value.abs() - half).max(0.0)
}

#[test]
fn rounded_shapes_match_a_count() {
    let in_rounded_box =
        |[x, y, z]: Point| beyond(x, 1.0).hypot(beyond(y, 0.5)).hypot(beyond(z, 0.25)) <= 0.4;
    let cuboid = Cuboid::new(v(1.0, 0.5, 0.25)).unwrap().rounded(r(0.4)).unwrap().into();
    assert_spread(&cuboid, counted(&cuboid, in_rounded_box), 0.003);

    let corners: Vec<_> = (0..8)
        .map(|k| [0, 1, 2].map(|axis| f64::from(k >> axis & 1) * 2.0 - 1.0))
        .map(|[x, y, z]| v(x, y / 2.0, z / 4.0))
        .collect();
    let bytes = HullBuilder::new(&corners).build().unwrap();
    let hull = samehit::Hull::from_bytes(&bytes).unwrap().rounded(r(0.4)).unwrap();
    let hull = SharedShape::copy_of(hull);
    assert_spread(&hull, counted(&hull, in_rounded_box), 0.003);

    let wheel = Cylinder::new(r(0.2), r(1.0)).unwrap().rounded(r(0.3)).unwrap().into();
    let in_wheel = |[x, y, z]: Point| beyond(x.hypot(z), 1.0).hypot(beyond(y, 0.2)) <= 0.3;
    assert_spread(&wheel, counted(&wheel, in_wheel), 0.003);
}

#[test]
fn hulls_compounds_voxels_and_their_scaled_instances_match_a_count() {
    let check = |shape: SharedShape, factors: Point, is_inside: &dyn Fn(Point) -> bool| {
        assert_spread(&shape, counted(&shape, is_inside), 0.005);
        let scaled = shape.scaled(v(factors[0], factors[1], factors[2])).unwrap();
        let is_inside = |point: Point| is_inside([0, 1, 2].map(|k| point[k] / factors[k]));
        assert_spread(&scaled, counted(&scaled, is_inside), 0.005);
    };
    check(corner_hull(), [-0.5, 3.0, 1.25], &in_corner_hull);

    let parts = [
        (corner_hull(), Pose::new(v(1.0, 0.0, 0.0), turn(Dir::Z, 30.0))),
        (Cone::new(r(1.0), r(0.8)).unwrap().into(), v(-1.0, 0.5, 1.0).into()),
    ];
    let (sin, cos) = 30f64.to_radians().sin_cos();
    check(compound(&parts), [-2.0; 3], &|[x, y, z]| {
        in_corner_hull([(x - 1.0) * cos + y * sin, y * cos - (x - 1.0) * sin, z])
            || (y >= -0.5 && (x + 1.0).hypot(z - 1.0) <= 0.4 * (1.5 - y))
    });

    let cells = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 1, 0], [2, 1, -1], [-1, -1, -1]];
    let voxels = cooked(VoxelsBuilder::new(r(0.25), &cells).build());
    let is_filled = |point: Point| cells.contains(&point.map(|it| (it * 4.0).floor() as i32));
    check(voxels, [2.0, -1.0, 0.5], &is_filled);
}

#[test]
fn voxels_weigh_what_is_left_after_an_edit() {
    let cells: Vec<_> = (0..64).map(|k| [k % 4, k / 4 % 4, k / 16]).collect();
    let whole = cooked(VoxelsBuilder::new(r(0.5), &cells).build());
    let mut shape = SharedShape::editable(whole.shape()).unwrap();
    let clear = |cells: &[[i32; 3]]| cells.iter().map(|&it| Edit::Clear(it)).collect::<Vec<_>>();
    shape.edit(&clear(&cells[16..])).unwrap();
    let slab = block(1.0, 1.0, 0.25).shape().mass_properties().unwrap();
    let inertia = slab.unit_inertia.map(|row| row.map(float));
    assert_spread(&shape, (2.0, [1.0, 1.0, 0.25], inertia), 1e-6);
    shape.edit(&clear(&cells[..16])).unwrap();
    assert_eq!(shape.shape().mass_properties(), Err(DynamicsError::NotSolid.into()));
}

#[test]
fn points_are_balls() {
    let centers = [v(-2.0, 1.0, 0.0), v(2.0, 1.0, 0.0)];
    let bell = SharedShape::copy_of(Points::new(&centers, Real::ONE).unwrap());
    let inertia = [[0.4, 0.0, 0.0], [0.0, 4.4, 0.0], [0.0, 0.0, 4.4]];
    assert_spread(&bell, (8.0 / 3.0 * PI, [0.0, 1.0, 0.0], inertia), 1e-6);
}

#[test]
fn what_has_no_volume_has_no_mass() {
    let mesh = sheet(2, 1.0, |_| 0);
    let scaled = mesh.scaled(v(2.0, 2.0, 2.0)).unwrap();
    let flat = block(1.0, 0.0, 1.0);
    let apex = v(3.0, 0.0, 3.0) + Vec3::Y * Real::STEP;
    let foil =
        cooked(HullBuilder::new(&[Vec3::ZERO, v(7.0, 0.0, 1.0), v(4.0, 0.0, 9.0), apex]).build());
    assert_eq!(foil.shape().bounds().unwrap().max.y, Real::STEP);
    for shape in [mesh, scaled, flat, foil, Plane::new(Dir::Y).into(), Sphere::POINT.into()] {
        assert_eq!(shape.shape().mass_properties(), Err(DynamicsError::NotSolid.into()));
    }
    assert_eq!(
        Shape::from(Sphere::new(r(513.0)).unwrap()).mass_properties(),
        Err(Error::OutOfRange)
    );
}
