//! Manifolds, ghost contacts, and containment.

use samehit::{
    Angle, Body, Capsule, Cone, Cylinder, Dir, Heightfield, HeightfieldBuilder, Manifold, Mesh,
    MeshBuilder, Placed, Plane, Pose, Real, Rotation, Shape, Vec3, real, vec3,
};
use samehit_oracle::Source;

use crate::{assert_along, body, cuboid, sphere, unwelded_floor};

fn manifolds(target: &Placed, body: &Body, margin: Real) -> Vec<Manifold<()>> {
    let mut buffer = [Manifold::EMPTY; 64];
    let found = target.contacts_with(body, margin, &mut buffer);
    assert!(!found.overflowed());
    found.to_vec()
}

fn yaw(turn: u32) -> Rotation {
    Rotation::from_axis_angle(Dir::Y, Angle::from_bits(turn))
}

#[test]
fn box_on_a_floor_rests_on_its_four_corners() {
    let block = body(cuboid(vec3!(1, 0.5, 2)), vec3!(3, 0.25, 0));
    let slab = Placed::new(cuboid(vec3!(9, 1, 9)), vec3!(0, -1, 0)).unwrap();
    for floor in [slab, Placed::new(Plane::new(Dir::Y), Vec3::ZERO).unwrap()] {
        let [manifold] = manifolds(&floor, &block, Real::ZERO)[..] else { panic!("one manifold") };
        let mut points: Vec<_> =
            manifold.points().iter().map(|c| (c.point.to_array(), c.distance)).collect();
        points.sort();
        let corners = [vec3!(2, 0, -2), vec3!(2, 0, 2), vec3!(4, 0, -2), vec3!(4, 0, 2)];
        assert_eq!(
            (manifold.normal, &points[..]),
            (Dir::Y, &corners.map(|c| (c.to_array(), real!(-0.25)))[..])
        );
    }
}

#[test]
fn resting_shapes_get_enough_points_to_stand_on() {
    let floor = body(cuboid(vec3!(9, 1, 9)), vec3!(0, -1, 0));
    let (half, upright, lying) =
        (real!(0.5), Rotation::IDENTITY, Rotation::from_axis_angle(Dir::Z, Angle::QUARTER));
    let (capsule, cylinder) =
        (Capsule::new(half, half).unwrap(), Cylinder::new(half, half).unwrap());
    let shapes: [(Shape, _, _); 5] = [
        (sphere(half).into(), upright, 1),
        (capsule.into(), lying, 2),
        (cylinder.into(), lying, 2),
        (cylinder.into(), upright, 4),
        (Cone::new(half, half).unwrap().into(), upright, 4),
    ];
    for (shape, rotation, count) in shapes {
        let resting = body(shape, Pose::new(vec3!(1, 0.499, 2), yaw(123_456_789) * rotation));
        let found = manifolds(&floor, &resting, Real::ZERO);
        assert_eq!(
            found.iter().map(|m| m.points().len()).collect::<Vec<_>>(),
            [count],
            "{shape:?}"
        );
        assert_along(found[0].normal, Dir::Y);
    }
    let beside = body(capsule, vec3!(0.99, 0.25, 0));
    assert_eq!(manifolds(&body(capsule, Vec3::ZERO), &beside, Real::ZERO)[0].points().len(), 2);
}

#[test]
fn features_stay_while_a_box_slides_and_rocks() {
    let table = body(cuboid(vec3!(1, 1, 1)), vec3!(0, -1, 0));
    // Wholly on the table, over its edge, and turned so that the overlap has eight corners. Of
    // those eight, one may give way to whichever is deepest.
    let places = [
        (real!(0.5), vec3!(0, 0, 0), 1 << 26, 4),
        (real!(0.5), vec3!(0.9, 0, 0), 1 << 26, 4),
        (real!(1), vec3!(0.1, 0, 0.03), 3 << 27, 3),
    ];
    for (half, start, turn, kept) in places {
        let features = |tick: i32| {
            let position =
                start + Vec3::new(real!(0.0003) * tick, half - real!(0.01), real!(0.0002) * tick);
            let rock = Rotation::from_axis_angle(Dir::X, Angle::ratio(tick % 3 - 1, 40_000));
            let block = body(cuboid(Vec3::splat(half)), Pose::new(position, rock * yaw(turn)));
            manifolds(&table, &block, real!(0.02))[0]
                .points()
                .iter()
                .map(|c| c.feature)
                .collect::<Vec<_>>()
        };
        let level = features(1);
        assert_eq!(level.len(), 4);
        for tick in 2..20 {
            let same = features(tick).iter().filter(|feature| level.contains(feature)).count();
            assert!(same >= kept, "tick {tick} from {start}");
        }
    }
}

#[test]
fn flat_ground_gives_only_its_own_normal() {
    let (mesh, field) = (
        unwelded_floor(),
        HeightfieldBuilder::from_heights(&[Real::ZERO; 81], 9, [Real::ONE; 2]).build().unwrap(),
    );
    let grounds: [(Shape, _); 2] = [
        (Mesh::from_bytes(&mesh).unwrap().into(), Vec3::ZERO),
        (Heightfield::from_bytes(&field).unwrap().into(), vec3!(4, 0, 4)),
    ];
    let (capsule, lying) = (
        Capsule::new(real!(0.25), real!(0.25)).unwrap(),
        Rotation::from_axis_angle(Dir::X, Angle::QUARTER),
    );
    let movers: [(Shape, _, _); 4] = [
        (cuboid(vec3!(0.5, 0.25, 0.25)).into(), Rotation::IDENTITY, real!(0.25)),
        (sphere(real!(0.5)).into(), Rotation::IDENTITY, real!(0.5)),
        (capsule.into(), Rotation::IDENTITY, real!(0.5)),
        (capsule.into(), lying, real!(0.25)),
    ];
    let mut source = Source::seeded(1);
    for _ in 0..4000 {
        let ((ground, middle), (shape, lie, height)) =
            (source.pick(&grounds), source.pick(&movers));
        let tilt = source.pick(&[Rotation::IDENTITY, Rotation::from_bits([3, 1, 2, 9]).unwrap()]);
        // On or just beside the seams as often as not, from either side of the ground.
        let mut along =
            || Real::from_bits(source.within(12) * 16_384 + source.pick(&[0, 0, 1, -300, 5000]));
        let (x, z, side) = (along(), along(), source.pick(&[1, 1, -1]));
        let y =
            (height - source.pick(&[Real::ZERO, real!(0.001), real!(0.05), real!(-0.01)])) * side;
        let spin = yaw(source.below(4) << source.pick(&[30, 29, 25]));
        let mover =
            body(shape, Pose::from(tilt) * Pose::new(middle + Vec3::new(x, y, z), spin * lie));
        let found = manifolds(&body(ground, tilt), &mover, real!(0.1));
        assert!(!found.is_empty());
        found.iter().for_each(|manifold| {
            assert_along(manifold.normal, tilt * if side > 0 { Dir::Y } else { Dir::NEG_Y })
        });
    }
}

#[test]
fn outer_edges_and_ridges_keep_their_own_normals() {
    let (floor, ball) = (unwelded_floor(), sphere(real!(0.5)));
    let floor = body(Mesh::from_bytes(&floor).unwrap(), Vec3::ZERO);
    for (position, outward) in
        [(vec3!(4.3, 0.3, 0.5), vec3!(1, 1, 0)), (vec3!(4.2, 0.2, 4.2), vec3!(1, 1, 1))]
    {
        let found = manifolds(&floor, &body(ball, position), Real::ZERO);
        assert_along(found[0].normal, outward.normalize().unwrap());
    }
    let corners = [vec3!(0, 1, -1), vec3!(0, 1, 1), vec3!(1, 0, 0), vec3!(-1, 0, 0)];
    let roof = MeshBuilder::new(&corners, &[[0, 1, 2], [1, 0, 3]]).build().unwrap();
    let found = manifolds(
        &body(Mesh::from_bytes(&roof).unwrap(), Vec3::ZERO),
        &body(ball, vec3!(0, 1.4, 0)),
        Real::ZERO,
    );
    assert_eq!(found.iter().map(|manifold| manifold.normal).collect::<Vec<_>>(), [Dir::Y; 2]);
}

#[test]
fn short_buffer_gets_the_first_manifolds_and_says_so() {
    let floor = unwelded_floor();
    let (floor, block) = (
        body(Mesh::from_bytes(&floor).unwrap(), Vec3::ZERO),
        body(cuboid(vec3!(1, 1, 1)), vec3!(0.5, 1, 0.5)),
    );
    let all = manifolds(&floor, &block, Real::ZERO);
    assert_eq!(all.len(), 18);
    for room in 0..=all.len() {
        let mut buffer = vec![Manifold::EMPTY; room];
        let found = floor.contacts_with(block, Real::ZERO, &mut buffer);
        assert_eq!((&found[..], found.overflowed()), (&all[..room], room < all.len()));
    }
}

#[test]
fn closed_mesh_holds_exactly_its_points_even_under_edges_and_corners() {
    let corners =
        [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z].map(|corner| corner * 3);
    let faces =
        [[0, 2, 4], [4, 2, 1], [1, 2, 5], [5, 2, 0], [4, 3, 0], [1, 3, 4], [5, 3, 1], [0, 3, 5]];
    for faces in [faces, faces.map(|[a, b, c]| [c, b, a])] {
        let bytes = MeshBuilder::new(&corners, &faces).build().unwrap();
        let octahedron =
            body(Mesh::from_bytes(&bytes).unwrap(), Pose::new(vec3!(7, 8, 9), yaw(1 << 30)));
        for [x, y, z] in (0..729).map(|i: i32| [i % 9 - 4, i / 9 % 9 - 4, i / 81 - 4]) {
            let is_inside = x.abs() + y.abs() + z.abs() <= 3;
            assert_eq!(
                octahedron.contains(Vec3::from_ints(x + 7, y + 8, z + 9)),
                is_inside,
                "{x} {y} {z}"
            );
        }
    }
}

#[test]
fn point_on_the_axis_of_a_very_flat_or_thin_cone_is_on_the_right_side() {
    let flat = body(Cone::new(Real::from_bits(21), real!(7700)).unwrap(), Vec3::ZERO);
    assert_eq!(flat.project(Vec3::ZERO, Real::MAX).map(|near| near.distance.to_bits()), Some(-21));
    let thin = body(Cone::new(real!(1), Real::ZERO).unwrap(), Vec3::ZERO);
    assert_eq!(thin.project(vec3!(0, 3, 0), Real::MAX).map(|near| near.distance), Some(real!(2)));
}

#[test]
fn projection_finds_the_surface_from_inside_and_outside() {
    let drum = body(Cylinder::new(real!(2), real!(1)).unwrap(), vec3!(5, 0, 0));
    for (point, surface, distance) in [
        (vec3!(5.75, 1, 0), vec3!(6, 1, 0), real!(-0.25)),
        (vec3!(9, 6, 0), vec3!(6, 2, 0), real!(5)),
    ] {
        let near = drum.project(point, Real::MAX).unwrap();
        assert_eq!(
            (near.point, near.distance, drum.contains(point)),
            (surface, distance, distance < Real::ZERO)
        );
    }
}

#[test]
fn every_triangle_of_a_mesh_that_asks_meets_a_plane() {
    let bytes = unwelded_floor();
    let floor = body(Mesh::from_bytes(&bytes).unwrap(), vec3!(0, -1, 0));
    let ground = Placed::new(Plane::new(Dir::Y), Vec3::ZERO).unwrap();
    let mut buffer = [Manifold::EMPTY; 200];
    let found = ground.contacts_with(floor, Real::ZERO, &mut buffer);
    assert!(found.iter().map(|it| it.piece_b.triangle).eq((0..128).map(Some)));
    assert!(found.iter().flat_map(|it| it.points()).all(|point| point.distance == -Real::ONE));
}
