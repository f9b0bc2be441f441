//! What a sweep's hit says, what a sweep may skip, and sweeps that leave the world.

use samehit::{
    Body, Capsule, Compound, CompoundBuilder, Dir, Mesh, Pose, Real, Rotation, Shape, SharedShape,
    Sphere, Status, Sweep, Triangle, Unit, Vec3, real, vec3,
};
use samehit_oracle::{Arithmetic, Case, Checker, Kind, Source};

use crate::{assert_along, assert_near, body, cuboid, sphere, unwelded_floor};

fn sweep(mover: Body, motion: Vec3) -> Sweep {
    Sweep::new(mover, motion).unwrap()
}

#[test]
fn ball_on_an_edge_has_a_contact_normal_and_a_surface_normal() {
    let step = body(cuboid(vec3!(1, 1, 1)), Vec3::ZERO);
    let hit = step.sweep(sweep(body(sphere(real!(5)), vec3!(4, 9, 0)), vec3!(0, -8, 0))).unwrap();
    assert_eq!((hit.distance, hit.point, hit.surface_normal), (real!(4), vec3!(1, 1, 0), Dir::Y));
    assert_along(hit.normal, vec3!(3, 4, 0).normalize().unwrap());
}

#[test]
fn one_way_platform_stops_only_what_falls() {
    let platform = body(
        Triangle::new([vec3!(-9, 0, -9), vec3!(0, 0, 9), vec3!(9, 0, -9)]).unwrap(),
        Vec3::ZERO,
    );
    let [rising, falling] =
        [1, -1].map(|way| sweep(body(sphere(real!(1)), Vec3::Y * (-3 * way)), Vec3::Y * (6 * way)));
    assert_eq!(
        platform.sweep(rising).map(|hit| (hit.back_face, hit.surface_normal)),
        Some((true, Dir::NEG_Y))
    );
    assert_eq!(platform.sweep(rising.skip_back_faces()), None);
    assert_eq!(
        platform.sweep(falling.skip_back_faces()).map(|hit| (hit.back_face, hit.distance)),
        Some((false, real!(2)))
    );
}

#[test]
fn pieces_that_a_sweep_starts_in_can_be_skipped() {
    let parts =
        [0, 6].map(|x| (Shape::from(cuboid(vec3!(1, 1, 1))), Pose::at(Vec3::from_ints(x, 0, 0))));
    let bytes = CompoundBuilder::new(&parts).build().unwrap();
    let blocks = body(Compound::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    let through = sweep(body(sphere(real!(0.5)), vec3!(0, 0.75, 0)), vec3!(9, 0, 0));
    let hit = blocks.sweep(through).unwrap();
    assert_eq!(
        (hit.part, hit.status, hit.depth, hit.normal),
        (Some(0), Status::StartedInside, real!(0.75), Dir::Y)
    );
    assert_eq!(
        blocks.sweep(through.skip_started_inside()).map(|hit| (hit.part, hit.distance)),
        Some((Some(1), real!(4.5)))
    );
}

#[test]
fn movers_land_on_a_flat_mesh_with_its_normal_and_then_slide_freely() {
    let bytes = unwelded_floor();
    let floor = body(Mesh::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    let shapes: [Shape; 3] = [
        sphere(real!(0.5)).into(),
        cuboid(vec3!(0.5, 0.5, 0.25)).into(),
        Capsule::new(real!(0.25), real!(0.25)).unwrap().into(),
    ];
    let mut source = Source::seeded(4);
    for _ in 0..2000 {
        let rotation =
            source.pick(&[Rotation::IDENTITY, Rotation::from_bits([1, 2, 3, 4]).unwrap()]);
        let mut level = |most| {
            Vec3::from_bits([
                source.within(most) * 16_384 + source.pick(&[0, 0, 90]),
                0,
                source.within(most) * 16_384,
            ])
        };
        let (start, fall, slide) =
            (level(4) + vec3!(0, 1.5, 0), level(4) - vec3!(0, 2, 0), level(4));
        let shape = source.pick(&shapes);
        let hit = floor.sweep(sweep(body(shape, Pose::new(start, rotation)), fall)).unwrap();
        assert_along(hit.normal, Dir::Y);
        assert_eq!(floor.sweep(sweep(body(shape, Pose::new(hit.position, rotation)), slide)), None);
    }
}

#[test]
fn point_cannot_creep_through_a_seam_and_can_leave_again() {
    let bytes = unwelded_floor();
    let floor = body(Mesh::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    let mut position = vec3!(1, 3, 1);
    for _ in 0..3 {
        position =
            floor.sweep(sweep(body(Sphere::POINT, position), vec3!(0, -9, 0))).unwrap().position;
        assert_eq!(position.y, Real::STEP);
    }
    assert_eq!(floor.sweep(sweep(body(Sphere::POINT, position), vec3!(0, 1, 0))), None);
}

#[test]
fn sweep_ends_where_the_mover_would_leave_the_world() {
    let out = sweep(body(sphere(real!(100)), vec3!(10000, 0, 0)), vec3!(20000, 0, 0));
    assert_near(out.end().x, 15900.0, 2e-5);
    assert!(Body::new(out.body().shape(), out.end()).is_ok());
    let hit = body(sphere(real!(100)), vec3!(15200, 0, 0)).sweep(out).unwrap();
    assert_near(hit.distance, 5000.0, 7e-5);
    assert!((hit.fraction - Unit::ratio(1, 4)).abs() <= Unit::STEP * 2);
}

#[test]
fn small_piece_far_from_its_turned_origin_is_not_entered() {
    let speck = Triangle::new([vec3!(-8459.62921, 1236.865, -5676.15991); 3]).unwrap();
    let (ball, mut source) = (sphere(real!(0.125)), Source::seeded(5));
    let far_part =
        CompoundBuilder::new(&[(ball.into(), Pose::at(vec3!(9000, 3000, -5000)))]).build().unwrap();
    for _ in 0..300 {
        let turned =
            Pose::from(Rotation::from_bits([0; 4].map(|_| source.within(1 << 30))).unwrap());
        let away = Vec3::from_bits([0; 3].map(|_| source.within(1 << 20)));
        let beside =
            |own: Vec3| (SharedShape::from(ball), Pose::at(turned.transform_point(own) + away));
        let compound = (SharedShape::from_bytes(&far_part[..]).unwrap(), turned);
        let mut case = Case::new(&mut source, Kind::Sphere, Kind::Sphere);
        for (target, query, motion) in [
            ((speck.into(), turned), beside(speck.points()[0]), away * -2),
            (beside(vec3!(9000, 3000, -5000)), compound, away * 2),
        ] {
            (case.target, case.query, case.motion) = (target, query, motion);
            let mut checker = Checker::new(Arithmetic::Float);
            checker.sweep(&case).unwrap();
            assert_eq!(checker.tally.hits, 1);
        }
    }
}
