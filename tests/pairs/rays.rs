//! What a ray's hit says, and rays that leave the world.

use samehit::{
    Angle, Dir, Mesh, MeshBuilder, Pose, Ray, Real, Rotation, Status, Unit, Vec3, real, vec3,
};
use samehit_oracle::Source;

use crate::{assert_near, body, cuboid, sphere, unwelded_floor};

#[test]
fn hit_names_the_triangle_its_material_and_its_side() {
    let corners = [vec3!(0, 0, 0), vec3!(0, 0, 4), vec3!(4, 0, 0), vec3!(4, 0, 4)];
    let bytes =
        MeshBuilder::new(&corners, &[[3, 2, 1], [0, 1, 2]]).materials(&[5, 9]).build().unwrap();
    let floor = body(Mesh::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    let (above, below) = (vec3!(1, 3, 2), vec3!(1, -1, 2));
    let hit = floor.raycast(Ray::between(above, below)).unwrap();
    let weights = [1, 2, 1].map(|quarters| Unit::ratio(quarters, 4));
    assert_eq!((hit.triangle, hit.material, hit.barycentrics), (Some(1), 9, Some(weights)));
    assert_eq!(
        (hit.distance, hit.fraction, hit.point),
        (real!(3), Unit::ratio(3, 4), vec3!(1, 0, 2))
    );
    assert_eq!((hit.normal, hit.back_face), (Dir::Y, false));
    let up = Ray::between(below, above);
    assert_eq!(floor.raycast(up).map(|hit| (hit.normal, hit.back_face)), Some((Dir::NEG_Y, true)));
    assert_eq!(floor.raycast(up.skip_back_faces()), None);
    assert!(floor.raycast_any(Ray::between(above, below).skip_back_faces()));
}

#[test]
fn ray_from_inside_a_solid_gives_the_way_out_or_skips_it() {
    let block = body(cuboid(vec3!(2, 2, 2)), Vec3::ZERO);
    let ray = Ray::new(vec3!(0, 0, -1.5), Dir::X, real!(9));
    let hit = block.raycast(ray).unwrap();
    assert_eq!(
        (hit.status, hit.distance, hit.normal),
        (Status::StartedInside, Real::ZERO, Dir::NEG_Z)
    );
    assert_eq!(block.raycast(ray.skip_back_faces()), None);
    let from_surface = |direction| Ray::new(vec3!(0, 2, 0), direction, real!(1));
    assert_eq!(block.raycast(from_surface(Dir::Y)).map(|hit| hit.status), Some(Status::Plain));
    assert!(!block.raycast_any(from_surface(Dir::Y).skip_back_faces()));
    assert!(block.raycast_any(from_surface(Dir::NEG_Y).skip_back_faces()));
}

#[test]
fn tiles_at_quarter_turns_join_without_a_crack() {
    let bytes = unwelded_floor();
    let tile = |x, quarters| {
        let rotation = Rotation::from_axis_angle(Dir::Y, Angle::QUARTER * quarters);
        body(Mesh::from_bytes(&bytes).unwrap(), Pose::new(Vec3::from_ints(x, 0, 9000), rotation))
    };
    let mut source = Source::seeded(2);
    for _ in 0..3000 {
        let tiles = [tile(8996, source.within(2)), tile(9004, source.within(2))];
        let on_seam =
            vec3!(9000, 0, 9000) + Vec3::from_bits([source.within(1), 0, source.within(200_000)]);
        let slant = Vec3::from_bits([
            source.within(1 << 26),
            1 + source.below(1 << 26) as i32,
            source.within(1 << 26),
        ]);
        assert!(
            tiles
                .iter()
                .any(|tile| tile.raycast_any(Ray::between(on_seam + slant, on_seam - slant)))
        );
    }
}

#[test]
fn ray_that_leaves_the_world_still_counts_from_its_own_start() {
    let ball = body(sphere(real!(1)), vec3!(0, 100, 0));
    let hit = ball.raycast(Ray::between(vec3!(0, 30101, 0), vec3!(0, -29899, 0))).unwrap();
    assert_near(hit.distance, 30000.0, 2e-5);
    assert!((hit.fraction - Unit::HALF).abs() <= Unit::STEP);
    assert_eq!(
        ball.raycast(Ray::new(vec3!(0, -15000, 0), Dir::Y, Real::MAX)).unwrap().distance,
        real!(15099)
    );
    let at_the_edge =
        body(sphere(Real::STEP), Vec3::new(real!(16000) - Real::STEP, Real::ZERO, Real::ZERO));
    assert!(at_the_edge.raycast_any(Ray::between(vec3!(32000, 0, 0), vec3!(16000, 0, 0))));
    assert!(
        !body(sphere(real!(16000)), Vec3::ZERO)
            .raycast_any(Ray::between(vec3!(17000, -30000, 0), vec3!(17000, 30000, 0)))
    );
}

#[test]
fn any_two_points_make_a_ray_that_sees_the_same_both_ways() {
    let (ball, mut source, mut hits) =
        (body(sphere(real!(12000)), vec3!(1000, 2000, 3000)), Source::seeded(3), 0);
    for _ in 0..20_000 {
        let mut point = || {
            Vec3::from_bits([0; 3].map(|_| {
                [source.within(i32::MAX), i32::MIN, i32::MAX][source.pick(&[0, 0, 0, 0, 1, 2])]
            }))
        };
        let (a, b) = (point(), point());
        let hit = ball.raycast(Ray::between(a, b));
        assert_eq!(hit.is_some(), ball.raycast_any(Ray::between(b, a)));
        if let Some(hit) = hit.filter(|hit| hit.status == Status::Plain) {
            assert_near(hit.point.distance(ball.pose().position), 12000.0, 7e-5);
            assert!(hit.point.distance(a.lerp(b, hit.fraction)) < real!(0.0002));
            hits += 1;
        }
    }
    assert!(hits > 1000);
}
