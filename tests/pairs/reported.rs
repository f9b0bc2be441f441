//! Situations that users of other collision libraries have reported wrong answers for.

use samehit::{
    Capsule, Cylinder, Dir, Heightfield, HeightfieldBuilder, Pose, Proximity, Ray, Real, Rotation,
    Status, Sweep, SweepHit, Triangle, Vec3, real, vec3,
};

use crate::{assert_along, assert_near, body, cuboid, sphere};

const E: f64 = 7e-5;

fn capsule(half_height: Real, radius: Real) -> Capsule {
    Capsule::new(half_height, radius).unwrap()
}

fn turned(position: Vec3, quaternion: [i32; 4]) -> Pose {
    Pose::new(position, Rotation::from_bits(quaternion).unwrap())
}

fn near(target: samehit::Body, query: samehit::Body) -> Proximity<()> {
    target.nearest(query, Real::MAX).unwrap()
}

fn sweep(target: samehit::Body, mover: samehit::Body, motion: Vec3) -> Option<SweepHit<()>> {
    target.sweep(Sweep::new(mover, motion).unwrap())
}

#[test]
fn cubes_with_a_face_in_common_touch_across_it() {
    let cube = cuboid(vec3!(0.5, 0.5, 0.5));
    let near = near(body(cube, vec3!(0.5, 0.5, 0.5)), body(cube, vec3!(1.5, 0.5, 0.5)));
    assert_eq!((near.distance, near.normal), (Real::ZERO, Dir::X));
}

#[test]
fn capsules_sunk_in_a_large_box_come_out_through_its_top() {
    let ground = body(cuboid(vec3!(50, 50, 50)), vec3!(0, -50, 0));
    let tall = near(ground, body(capsule(real!(0.5), real!(0.5)), vec3!(0, -0.125, 0)));
    assert_eq!((tall.distance, tall.normal), (real!(-1.125), Dir::Y));
    let round = near(ground, body(capsule(Real::ZERO, real!(0.5)), Vec3::ZERO));
    assert_eq!((round.distance, round.normal), (real!(-0.5), Dir::Y));
}

#[test]
fn ball_whose_centre_is_a_corner_is_one_radius_deep() {
    let near =
        near(body(cuboid(vec3!(1, 1, 1)), Vec3::ZERO), body(sphere(real!(1)), vec3!(1, 1, 1)));
    assert_eq!(near.distance, real!(-1));
}

#[test]
fn wide_capsule_grazes_a_cylinder() {
    let disc = body(
        Cylinder::new(real!(0.3), real!(0.4975)).unwrap(),
        vec3!(-0.951660156, -2.09155273, -7.63574218),
    );
    assert_near(
        near(body(capsule(real!(2.03114343), real!(7.19732189)), Vec3::ZERO), disc).distance,
        -7e-6,
        E,
    );
}

#[test]
fn tilted_box_clears_a_thin_slab() {
    let slab = body(cuboid(vec3!(1.375, 3, 0.025)), vec3!(1.625, 0, 0.5));
    let pose = turned(vec3!(0.192074, -0.27787, 0.273546), [340_674, 155_066, 638_138, 672_811]);
    assert_near(near(slab, body(cuboid(vec3!(0.212, 0.075, 0.0843)), pose)).distance, 0.053515, E);
}

#[test]
fn ball_lands_on_a_floor_a_kilometre_wide() {
    let floor = body(cuboid(vec3!(500, 500, 500)), vec3!(0, -500, 0));
    let hit = sweep(floor, body(sphere(real!(0.5166)), vec3!(123.4, 3, -77.7)), vec3!(0, -10, 0))
        .unwrap();
    assert_near(hit.distance, 2.483398, 1e-4);
    assert_eq!((hit.normal, hit.position), (Dir::Y, vec3!(123.4, 0.5166, -77.7)));
}

#[test]
fn capsule_that_moves_a_little_meets_an_edge() {
    let corners = [
        vec3!(7.3329401, 79.6109009, -26.9337997),
        vec3!(7.61456013, 80.2574005, -27.3008995),
        vec3!(7.3329401, 80.2574005, -26.9337997),
    ];
    let mover = body(
        capsule(real!(0.340350509), real!(0.265350759)),
        vec3!(7.74110079, 80.8543167, -27.2595482),
    );
    let hit = sweep(
        body(Triangle::new(corners).unwrap(), Vec3::ZERO),
        mover,
        vec3!(-0.139005, -0.004204, 0.054968),
    );
    assert_near(hit.unwrap().distance, 0.094341, 5e-4);
}

#[test]
fn capsule_lying_in_a_triangle_starts_inside() {
    let triangle = Triangle::new([Vec3::ZERO, vec3!(1, 0, 0), vec3!(0, 0, -1)]).unwrap();
    let mover = body(capsule(real!(1), real!(0.3)), turned(Vec3::ZERO, [0, 0, 1, 1]));
    let hit = sweep(body(triangle, Vec3::ZERO), mover, vec3!(-1, 0, 0)).unwrap();
    assert_eq!(
        (hit.distance, hit.status, hit.depth),
        (Real::ZERO, Status::StartedInside, real!(0.3))
    );
}

#[test]
fn cube_lands_squarely_on_its_twin() {
    let cube = cuboid(vec3!(1, 1, 1));
    let hit =
        sweep(body(cube, vec3!(0, 10, 0)), body(cube, vec3!(0, 15, 0)), vec3!(0, -10, 0)).unwrap();
    assert_eq!((hit.distance, hit.position), (real!(3), vec3!(0, 12, 0)));
    assert_along(hit.normal, Dir::Y);
}

#[test]
fn ball_and_box_cross_a_seam_between_tiles() {
    for x in [0, 2] {
        let tile = body(cuboid(vec3!(1, 1, 1)), Vec3::from_ints(x, -1, 0));
        assert_eq!(
            sweep(tile, body(sphere(real!(0.125)), vec3!(0, 0.125, 0)), vec3!(2.5, 0, 0)),
            None
        );
        let slider = body(cuboid(vec3!(0.25, 0.25, 0.25)), vec3!(0, 0.25, 0));
        assert_eq!(sweep(tile, slider, vec3!(2.5, 0, 0.25)), None);
    }
}

#[test]
fn rays_down_the_borders_and_corners_of_cells_hit_the_ground() {
    let bytes =
        HeightfieldBuilder::from_heights(&[Real::ONE; 25], 5, [real!(5); 2]).build().unwrap();
    let ground = body(Heightfield::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    for top in [vec3!(5, 10, 2.63113), vec3!(10, 10, 10)] {
        let hit = ground.raycast(Ray::between(top, top - vec3!(0, 20, 0))).unwrap();
        assert_eq!((hit.distance, hit.normal), (real!(9), Dir::Y));
    }
}

#[test]
fn slanted_ray_meets_a_wide_wall() {
    let wall = body(cuboid(vec3!(500, 500, 1)), vec3!(0, 0, 51));
    let hit = wall.raycast(Ray::between(Vec3::ZERO, vec3!(240, 0, 100))).unwrap();
    assert_eq!((hit.distance, hit.normal), (real!(130), Dir::NEG_Z));
}

#[test]
fn ray_of_one_step_reaches_no_farther() {
    let ball = body(sphere(real!(1)), vec3!(3, 0, 0));
    assert_eq!(ball.raycast(Ray::between(Vec3::ZERO, Vec3::from_bits([1, 0, 0]))), None);
}
