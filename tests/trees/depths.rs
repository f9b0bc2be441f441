//! The depth of two hulls that lie deep in each other, against the faces of their difference.

use samehit::{
    Body, Dir, Hull, HullBuilder, Placed, Pose, Real, Rotation, Shape, Vec3, real, vec3,
};

use crate::support::Random;

fn floats(vector: Vec3) -> [f64; 3] {
    vector.to_bits().map(|steps| f64::from(steps) / 65536.0)
}

/// The distance from the origin to the nearest face of the hull of all differences.
fn depth(a: &[Vec3], b: &[Vec3]) -> f64 {
    let differences: Vec<_> = a.iter().flat_map(|&p| b.iter().map(move |&q| p - q)).collect();
    let bytes = HullBuilder::new(&differences).build().unwrap();
    let hull = Hull::from_bytes(&bytes).unwrap();
    let vertices: Vec<_> = hull.vertices().map(floats).collect();
    let distance = |face: Vec<u32>| {
        let [p, q, r] = [0, 1, 2].map(|corner| vertices[face[corner] as usize]);
        let across =
            |i: usize, j: usize| (q[i] - p[i]) * (r[j] - p[j]) - (q[j] - p[j]) * (r[i] - p[i]);
        let normal = [across(1, 2), across(2, 0), across(0, 1)];
        (0..3).map(|i| normal[i] * p[i]).sum::<f64>()
            / normal.iter().map(|it| it * it).sum::<f64>().sqrt()
    };
    hull.faces().map(|face| distance(face.collect())).fold(f64::MAX, f64::min)
}

#[test]
fn round_hulls_have_the_depth_of_their_difference() {
    let (mut random, one) = (Random(9), Vec3::splat(Real::ONE));
    for case in 0..24 {
        let mut globe = |count, radius: Real| -> Vec<_> {
            (0..count).map(|_| Dir::new(random.between(-one, one)).unwrap() * radius).collect()
        };
        let (target, mut query) = (globe(120, real!(10)), globe(90, real!(8)));
        match case % 4 {
            // Each edge is then parallel to one of the other's.
            0 => query.clone_from(&target),
            1 => query.iter_mut().for_each(|point| {
                *point = Dir::new(Vec3 { y: Real::ZERO, ..*point }).unwrap() * real!(2)
            }),
            _ => {}
        }
        let bytes = [&target, &query].map(|points| HullBuilder::new(points).build().unwrap());
        let [still, mut shape] =
            bytes.each_ref().map(|bytes| Shape::from(Hull::from_bytes(bytes).unwrap()));
        if case % 4 == 2 {
            shape = shape.scaled(vec3!(-1, 1, 1)).unwrap();
            query.iter_mut().for_each(|point| point.x = -point.x);
        }
        let [x, y, z] = random.between(-one, one).to_bits();
        let rotation = if case % 8 == 0 {
            Rotation::IDENTITY
        } else {
            Rotation::from_bits([x, y, z, 40_000]).unwrap()
        };
        let pose = Pose::new(random.between(-one, one) * real!(0.02), rotation);
        query.iter_mut().for_each(|point| *point = pose.transform_point(*point));

        let near = Placed::new(still, Pose::IDENTITY)
            .unwrap()
            .nearest(Body::new(shape, pose).unwrap(), Real::ZERO);
        let steps = f64::from(near.unwrap().distance.to_bits()) + 65536.0 * depth(&target, &query);
        assert!(steps.abs() <= 4.0, "case {case} is {steps} steps off");
    }
}
