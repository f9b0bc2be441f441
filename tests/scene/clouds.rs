//! Points with an index, against the same points scanned.

use std::hash::{BuildHasher, RandomState};

use crate::answers::Question;
use crate::dice::Dice;
use crate::rollback::{bytes_of, open};
use crate::world::alone;
use samehit::*;

/// Scattered, flat, on a line, on a lattice with many repeats, or crowded with a few far off.
fn cloud(dice: &mut Dice, most: u32) -> Vec<Vec3> {
    let (count, form) = (dice.pick(&[0, 1, 16, 17, 33, most / 2, most, most, most]), dice.below(6));
    let point = |_| {
        let point = dice.point(real!(5));
        match form {
            0 => Vec3 { y: Real::ZERO, ..point },
            1 => Vec3::splat(point.x),
            2 => Vec3::from([(); 3].map(|()| Real::from_int(dice.below(5) as i32 - 2))),
            3 if dice.one_in(50) => point * 1500,
            3 => point / 300,
            _ => point,
        }
    };
    (0..count).map(point).collect()
}

/// The scanned and the indexed. The buffer is longer than it need be, and not blank.
fn twins<'a>(points: &'a [Vec3], radius: Real, buffer: &'a mut Vec<Vec3>) -> [Points<'a>; 2] {
    buffer.resize(Points::buffer_len(points.len()) + 3, Vec3::splat(Real::MIN));
    [Points::new(points, radius).unwrap(), Points::indexed(points, radius, buffer).unwrap()]
}

fn radius(dice: &mut Dice) -> Real {
    dice.pick(&[Real::ZERO, real!(0.02), real!(0.5)])
}

#[test]
fn an_indexed_cloud_answers_every_query_as_the_scan_does() {
    let mut touches = [0; 2];
    for seed in 0..crate::cases(120) {
        let mut dice = Dice::new(seed);
        let (points, mut buffer, pose) = (cloud(&mut dice, 400), vec![], dice.pose());
        let [plain, indexed] = twins(&points, radius(&mut dice), &mut buffer);
        let facts = |it: Points| (it.key(), Shape::from(it).bounds(), it.points().to_vec());
        assert_eq!((indexed, facts(indexed)), (plain, facts(plain)));
        let hasher = RandomState::new();
        assert_eq!(hasher.hash_one(indexed), hasher.hash_one(plain));
        let [plain, indexed] = [plain, indexed].map(|it| alone(Collider::new(it).at(pose)));
        for _ in 0..6 {
            let question = Question::new(&mut dice);
            let expected = question.ask(&plain);
            touches[usize::from(expected.overlap.0)] += 1;
            assert_eq!(question.ask(&indexed), expected, "seed {seed}: {question:?}");
        }
    }
    assert!(touches.iter().all(|&count| count > 40), "{touches:?}");
}

/// Hundreds of points are near a shape or in it, many at equal distances, so that the index must
/// choose among them by the shape itself and not by its box.
#[test]
fn a_dense_cloud_in_and_around_a_shape_answers_as_the_scan_does() {
    let mut depths = 0;
    for seed in 0..crate::cases(150) {
        let mut dice = Dice::new(seed);
        let (form, shrink) = (dice.below(3), dice.pick(&[1, 1, 8, 2000]));
        let point = |at: i32| match form {
            0 => dice.point(real!(1)),
            1 => Vec3::from_ints(at % 25 - 12, 0, at / 25 - 12) / 16,
            _ => {
                Vec3::from_ints(at % 25 - 12, 0, at / 25 - 12) / 16
                    + dice.point(Real::from_bits(20))
            }
        };
        let (points, mut buffer): (Vec<_>, _) =
            ((0..625).map(point).map(|it| it / shrink).collect(), vec![]);
        let (home, turn) = (dice.point(real!(5000)), dice.pose().rotation);
        let clouds = twins(&points, radius(&mut dice), &mut buffer);
        let clouds = clouds.map(|it| Placed::new(it, Pose::new(home, turn)).unwrap());
        let pose = Pose::new(home + dice.point(real!(1.5)), dice.pose().rotation);
        let body = Body::new(dice.mover(), pose).unwrap();
        let motion = home - pose.position + dice.point(real!(1));
        let [expected, found] = clouds.map(|cloud| {
            let all = Digest::of(
                &cloud
                    .sweep_all(Sweep::new(body, motion).unwrap(), &mut vec![SweepHit::EMPTY; 700]),
            );
            (between(&cloud, body, motion), all)
        });
        assert_eq!(found, expected, "seed {seed}");
        depths += u32::from(clouds[1].nearest(body, real!(-0.01)).is_some());
    }
    assert!(depths > 25, "{depths}");
}

fn between(target: &Placed, body: Body, motion: Vec3) -> [u64; 5] {
    let flight = Flight::new(body, motion, Dir::X, Turns::ratio(1, 9)).unwrap();
    [
        Digest::of(&target.overlaps(body)),
        Digest::of(&target.nearest(body, Real::MAX)),
        Digest::of(&target.contacts_with(body, real!(0.1), &mut vec![Manifold::EMPTY; 700])),
        Digest::of(&target.sweep(Sweep::new(body, motion).unwrap())),
        Digest::of(&target.impact(flight)),
    ]
}

#[test]
fn an_indexed_cloud_asks_as_the_scan_does_of_any_shape_and_of_another_cloud() {
    for seed in 0..crate::cases(60) {
        let mut dice = Dice::new(seed);
        let points = [(); 2].map(|()| cloud(&mut dice, 70));
        let (mut first, mut second, other) = (vec![], vec![], dice.collider());
        let askers = twins(&points[0], radius(&mut dice), &mut first);
        let clouds = twins(&points[1], radius(&mut dice), &mut second).map(Shape::from);
        let (pose, motion) = (dice.pose(), dice.point(real!(4)));
        for targets in [&clouds[..], &[other.shape]] {
            let answers = targets.iter().flat_map(|&target| {
                askers.map(|asker| {
                    let mut scene = alone(Collider::new(target).at(other.pose));
                    scene.insert(Id(2), Collider::new(asker).at(pose)).unwrap();
                    let merged =
                        Digest::of(&scene.merged_contacts(real!(0.1), &mut [Manifold::EMPTY; 99]));
                    (
                        between(
                            &scene.placed(Id(1)).unwrap(),
                            Body::new(asker, pose).unwrap(),
                            motion,
                        ),
                        merged,
                    )
                })
            });
            let answers: Vec<_> = answers.collect();
            assert!(answers.iter().all(|it| *it == answers[0]), "seed {seed}: {answers:?}");
        }
    }
}

#[test]
fn every_point_of_a_large_cloud_is_found_under_its_own_number() {
    // More than 2^16, so that all three bytes of a number are in use.
    let points: Vec<_> =
        (0..70_000).map(|at| Vec3::from_ints(at * 7 % 41, at % 43, at % 47)).collect();
    let mut buffer = vec![];
    let cloud = Placed::new(twins(&points, Real::ZERO, &mut buffer)[1], Vec3::ZERO).unwrap();
    for (number, &point) in (0..).zip(&points) {
        assert_eq!(cloud.project(point, Real::ONE).and_then(|near| near.part), Some(number));
    }
}

#[test]
fn heap_scenes_and_snapshots_keep_the_index() {
    let mut dice = Dice::new(5);
    let (points, mut buffer) = ([(); 100].map(|()| dice.point(real!(4))), vec![]);
    let [plain, indexed] = twins(&points, real!(0.5), &mut buffer);
    let bytes = bytes_of(&alone(Collider::new(plain)));
    assert_eq!(bytes, bytes_of(&alone(Collider::new(indexed))));

    // The snapshot has the radius, so the cloud at hand may have another.
    let mut spare = vec![];
    let thin = twins(&points, Real::ZERO, &mut spare)[1];
    let (mut fixed, mut heap) = (FixedScene::<1>::new(), HeapScene::with_capacity(1).unwrap());
    fixed.restore(open(&bytes), |_| Some(thin.into())).unwrap();
    heap.restore(open(&bytes), |_| Some(SharedShape::copy_of(thin))).unwrap();
    for placed in [fixed.placed(Id(1)), heap.placed(Id(1))] {
        assert!(
            matches!(placed.unwrap().shape(), Shape::Points(it) if it.is_indexed() && it == plain)
        );
    }
    for question in [(); 20].map(|()| Question::new(&mut dice)) {
        assert_eq!(question.ask(&heap), question.ask(&alone(Collider::new(plain))));
    }
}

#[test]
fn an_index_refuses_what_a_scan_does_and_a_short_buffer() {
    let (edge, mut buffer) = ([vec3!(9600, 12799, 0)], [Vec3::ZERO; Points::buffer_len(1)]);
    for radius in [real!(-1), real!(0.79), real!(0.81)] {
        assert_eq!(Points::indexed(&edge, radius, &mut buffer), Points::new(&edge, radius));
    }
    let needed = buffer.len();
    assert_eq!(
        Points::indexed(&edge, Real::ZERO, &mut buffer[1..]),
        Err(Error::BufferTooSmall { needed })
    );
    assert!((0..5000).map(Points::buffer_len).is_sorted());
    assert!((100..5000).all(|count| 12 * Points::buffer_len(count) <= 22 * count));
}
