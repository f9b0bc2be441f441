//! A mesh answers as its loose triangles do, where a shape only just touches or only just misses.
//! Those have no tree, no sieve and no culling by spin.

use proptest::prelude::*;
use samehit::{
    Body, Capsule, Compound, CompoundBuilder, Cuboid, Dir, Flight, Manifold, Mesh, Placed, Pose,
    Real, Rotation, Shape, Sphere, Sweep, Triangle, Turns, Vec3, real, vec3,
};

use crate::support::{Random, Soup, config, point};

fn loose(soup: &Soup) -> Vec<Placed<'static>> {
    let place = |corners| Placed::new(Triangle::new(corners).unwrap(), Pose::IDENTITY).unwrap();
    soup.corners().map(place).collect()
}

/// The least answer, and the number of the first triangle that gives it.
fn least<T: Ord>(
    loose: &[Placed],
    answer: impl Fn(&Placed) -> Option<T>,
) -> Option<(T, Option<u32>)> {
    (0..).zip(loose).filter_map(|(number, one)| Some((answer(one)?, Some(number)))).min()
}

fn mover(kind: usize, [a, b, c]: [Real; 3]) -> Shape<'static> {
    match kind {
        0 => Sphere::new(a).unwrap().into(),
        1 => Capsule::new(b, a).unwrap().into(),
        2 => Cuboid::new(Vec3::new(a, b, c)).unwrap().into(),
        _ => Cuboid::new(Vec3::new(a, b, c)).unwrap().rounded(c).unwrap().into(),
    }
}

fn rotation() -> impl Strategy<Value = Rotation> {
    let turned =
        any::<[i32; 4]>().prop_filter_map("no rotation", |bits| Rotation::from_bits(bits).ok());
    prop_oneof![1 => Just(Rotation::IDENTITY), 3 => turned]
}

fn graze() -> impl Strategy<Value = (Soup, Shape<'static>, Pose, Vec3)> {
    // Past 1,000 units a mesh would have a wider tolerance than its smaller triangles.
    (6..=25u32).prop_flat_map(|bits| {
        let triangles = prop::collection::vec([0..6u32, 0..6, 0..6], 1..6);
        let size = (0..1i32 << (bits - 1), 0..3)
            .prop_map(|(size, down)| Real::from_bits(size >> (4 * down)));
        let sizes = [size.clone(), size.clone(), size];
        (
            prop::collection::vec(point(bits), 6),
            triangles,
            0..4usize,
            sizes,
            point(bits),
            rotation(),
            point(bits),
        )
            .prop_map(|(vertices, triangles, kind, sizes, position, rotation, motion)| {
                (
                    Soup { vertices, triangles },
                    mover(kind, sizes),
                    Pose::new(position, rotation),
                    motion,
                )
            })
    })
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn bodies_and_sweeps_that_graze((soup, shape, pose, motion) in graze(), gap in -20..20, slide in 0..3) {
        let (bytes, loose) = (soup.builder().build().unwrap(), loose(&soup));
        let mesh = Placed::new(Mesh::from_bytes(&bytes).unwrap(), Pose::IDENTITY).unwrap();
        let at = |position| Body::new(shape, Pose { position, ..pose }).unwrap();
        let near = loose[0].nearest(at(pose.position), Real::MAX).unwrap();
        let grazing = pose.position + near.normal * (Real::from_bits(gap) - near.distance);

        for body in [at(pose.position), at(grazing)] {
            prop_assert_eq!(mesh.overlaps(body), loose.iter().any(|one| one.overlaps(body)));
            let nearest = least(&loose, |one| Some(one.nearest(body, Real::MAX)?.distance));
            prop_assert_eq!(mesh.nearest(body, Real::MAX).map(|it| (it.distance, it.triangle)), nearest);
            let touches = |it: &Placed| !it.contacts_with(body, Real::ZERO, &mut [Manifold::EMPTY; 8]).is_empty();
            prop_assert!(loose.len() > 1 || touches(&loose[0]) == touches(&mesh));
        }
        // To the graze, past it, or from it.
        let aside = Dir::new(motion).ok().and_then(|it| it.cross(near.normal)).map_or(motion, |it| it * motion.length());
        let (from, by) = [(pose.position, grazing - pose.position), (grazing - aside, aside * 2), (grazing, motion)][slide as usize];
        let sweep = Sweep::new(at(from), by).unwrap().skip_started_inside();
        let first = least(&loose, |one| Some(one.sweep(sweep)?.distance));
        prop_assert_eq!(mesh.sweep(sweep).map(|hit| (hit.distance, hit.triangle)), first);
    }
}

#[test]
fn a_spinning_compound_meets_the_triangle_that_it_would_alone() {
    let soup = Soup::ground(8, 2);
    let (bytes, loose) = (soup.builder().build().unwrap(), loose(&soup));
    let ground = Body::new(Mesh::from_bytes(&bytes).unwrap(), Pose::IDENTITY).unwrap();
    let block = Cuboid::new(vec3!(0.3, 0.1, 0.2)).unwrap().into();
    let parts = [
        (block, Pose::at(vec3!(2, 0, 0))),
        (Sphere::new(real!(0.2)).unwrap().into(), Pose::at(vec3!(-1, 0.5, 1))),
    ];
    let bytes = CompoundBuilder::new(&parts).build().unwrap();
    let (mut random, mut hits) = (Random(3), 0);
    for case in 0..60 {
        let start = random.between(vec3!(3, 1.1, 3), vec3!(5, 2, 5));
        let body = Body::new(Compound::from_bytes(&bytes).unwrap(), start).unwrap();
        let axis = [
            Dir::new(random.between(-Vec3::splat(Real::ONE), Vec3::splat(Real::ONE))).unwrap(),
            Dir::Z,
        ][case % 2];
        let travel = random.between(vec3!(-0.2, -0.2, -0.2), vec3!(0.2, 0, 0.2));
        let flight =
            Flight::new(body, travel, axis, Turns::ratio(-1, [2, 10, 30][case % 3])).unwrap();
        let first = least(&loose, |one| Some(one.impact(flight)?.fraction));
        assert_eq!(
            ground.impact(flight).map(|it| (it.fraction, it.triangle)),
            first,
            "case {case}"
        );
        hits += usize::from(first.is_some());
    }
    assert!((15..55).contains(&hits), "{hits}");
}

#[test]
fn a_spinning_compound_swings_into_a_still_ball() {
    let ball = Sphere::new(real!(0.2)).unwrap();
    let bytes = CompoundBuilder::new(&[
        (ball.into(), Pose::at(vec3!(10, 0, 0))),
        (ball.into(), Pose::IDENTITY),
    ])
    .build()
    .unwrap();
    let arm = Body::new(Compound::from_bytes(&bytes).unwrap(), Pose::IDENTITY).unwrap();
    let still =
        Flight::new(Body::new(ball, vec3!(10, 1, 0)).unwrap(), Vec3::ZERO, Dir::Z, Turns::ZERO)
            .unwrap();
    let swing = |turns| {
        Flight::new(arm, Vec3::ZERO, Dir::Z, turns).unwrap().impact(still).and_then(|it| it.part)
    };
    // The tip must run 0.6 of its circle of 62.8.
    assert_eq!([swing(Turns::ratio(1, 100)), swing(Turns::ratio(1, 110))], [Some(0), None]);
}

#[test]
fn of_all_the_ties_between_two_meshes_the_first_is_given() {
    let flat = |soup: Soup| Soup {
        vertices: soup.vertices.iter().map(|&v| Vec3 { y: Real::ZERO, ..v }).collect(),
        ..soup
    };
    for (index, soup) in
        [flat(Soup::ground(4, 1)), Soup::ground(4, 2), Soup::ground(4, 3)].into_iter().enumerate()
    {
        let (bytes, loose) = (soup.builder().build().unwrap(), loose(&soup));
        let mesh = Mesh::from_bytes(&bytes).unwrap();
        for lift in [vec3!(0, 1, 0), vec3!(0.3, 2, 1), vec3!(5, 0.5, 0), vec3!(0, 0.001, 0)] {
            let lifted = |corners| Body::new(Triangle::new(corners).unwrap(), lift).unwrap();
            let first = least(&loose, |one| {
                let distance = |corners| one.nearest(lifted(corners), Real::MAX).unwrap().distance;
                soup.corners().map(distance).min()
            });
            let near = Placed::new(mesh, Pose::IDENTITY)
                .unwrap()
                .nearest(Body::new(mesh, lift).unwrap(), Real::MAX);
            assert_eq!(near.map(|it| (it.distance, it.triangle)), first, "mesh {index} at {lift}");
        }
    }
}

#[test]
fn a_round_mover_brushes_past_an_edge_but_not_through_it() {
    let corners = [vec3!(0, 0, -5), vec3!(0, 0, 5), vec3!(0, -5, 0)];
    let fence = Placed::new(Triangle::new(corners).unwrap(), Pose::IDENTITY).unwrap();
    for (kind, reach) in [(0, real!(0.5)), (1, real!(1))] {
        let hits = |sunk| {
            let start = Vec3::new(real!(-3), reach - Real::from_bits(sunk), Real::ZERO);
            let body = Body::new(mover(kind, [real!(0.5); 3]), start).unwrap();
            fence.sweep_any(Sweep::new(body, vec3!(6, 0, 0)).unwrap())
        };
        assert_eq!([0, 1, 4, 100].map(hits), [false, false, true, true]);
    }
}
