//! The values that the features `arbitrary` and `proptest` make.

use std::collections::HashSet;
use std::fmt::Debug;
use std::mem::discriminant;

use arbitrary::Unstructured;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, TestError, TestRunner};
use samehit::{
    Body, Collider, Cuboid, Filter, FixedScene, Flight, Geometry, HeapScene, Id, MAX_ERROR, Placed,
    Pose, Ray, Real, SceneChange, Shape, SharedShape, Sphere, Sweep, Vec3, real, vec3,
};

/// As many values from each of the two crates.
fn samples<T: Arbitrary + for<'a> arbitrary::Arbitrary<'a>>(count: usize) -> [Vec<T>; 2] {
    let runner = &mut TestRunner::deterministic();
    let from_bytes = |_| {
        let bytes = prop::collection::vec(any::<u8>(), 400).new_tree(runner).unwrap().current();
        Unstructured::new(&bytes).arbitrary().unwrap()
    };
    let fuzzed = (0..count).map(from_bytes).collect();
    [fuzzed, (0..count).map(|_| any::<T>().new_tree(runner).unwrap().current()).collect()]
}

fn shrunk<T: Arbitrary + Debug>(fails: impl Fn(&T) -> bool) -> T {
    let config = Config { failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&any::<T>(), |value| {
        prop_assert!(!fails(&value));
        Ok(())
    });
    let Err(TestError::Fail(_, value)) = outcome else { panic!("{outcome:?}") };
    value
}

#[track_caller]
fn assert_share<T>(values: &[T], least_percent: usize, what: &str, holds: impl Fn(&T) -> bool) {
    let count = values.iter().filter(|value| holds(value)).count();
    println!("{what}: {count} of {}", values.len());
    assert!(100 * count >= least_percent * values.len(), "{what}: only {count}");
}

#[test]
fn shapes_often_touch_exactly_and_distances_tie() {
    for pairs in samples::<(Body, Body)>(2000) {
        let gap = |(a, b): &(Body, Body)| a.nearest(b, Real::MAX).unwrap().distance;
        assert_share(&pairs, 15, "overlap", |pair| gap(pair) < Real::ZERO);
        assert_share(&pairs, 15, "apart", |pair| gap(pair) > Real::ZERO);
        assert_share(&pairs, 2, "touch", |pair| gap(pair) == Real::ZERO);
    }
    for points in samples::<[Vec3; 2]>(2000) {
        assert_share(&points, 1, "tie", |[a, b]| a != b && a.length() == b.length());
    }
}

#[test]
fn queries_both_hit_and_miss() {
    for cases in samples::<(Placed, Ray, Sweep, Flight)>(500) {
        for (wanted, name) in [(true, "hit"), (false, "miss")] {
            assert_share(&cases, 10, name, |it| it.0.raycast_any(it.1) == wanted);
            assert_share(&cases, 10, name, |it| it.0.sweep_any(it.2) == wanted);
            assert_share(&cases, 10, name, |it| it.0.impact(it.3).is_some() == wanted);
        }
    }
}

#[test]
fn every_kind_of_shape_is_made() {
    for shapes in samples::<SharedShape>(2000) {
        let mut kinds = HashSet::new();
        kinds.extend(shapes.iter().map(|shape| discriminant(&shape.shape())));
        assert_eq!(kinds.len(), 15);
    }
}

#[test]
fn any_list_of_changes_applies_and_each_kind_takes_effect() {
    for changes in samples::<SceneChange<SharedShape>>(4000) {
        let (mut scene, mut effective) = (HeapScene::with_capacity(8).unwrap(), HashSet::new());
        for change in changes {
            let before = scene.checksum();
            change.apply(&mut scene).unwrap();
            effective.extend((scene.checksum() != before).then(|| discriminant(&change)));
        }
        assert_eq!(effective.len(), 7);
    }
    for changes in samples::<SceneChange<Shape>>(500) {
        let mut scene = FixedScene::<8>::new();
        changes.iter().for_each(|change| change.apply(&mut scene).unwrap());
        assert!(!scene.is_empty());
    }
}

#[test]
fn a_slide_ends_against_what_is_in_its_way() {
    let (ball, mut scene) = (Sphere::new(real!(0.5)).unwrap(), FixedScene::<2>::new());
    for change in [
        SceneChange::Insert(Id(0), Collider::new(Cuboid::new(vec3!(1, 1, 1)).unwrap())),
        SceneChange::Insert(Id(1), Collider::new(ball).at(vec3!(3, 3, 0))),
        SceneChange::Slide(Id(1), vec3!(-4, -4, 0)),
    ] {
        change.apply(&mut scene).unwrap();
    }
    let ball = Body::try_from(scene.placed(Id(1)).unwrap()).unwrap();
    let near = scene.nearest(ball, Real::MAX, Filter::ALL.with_predicate(&|id| id == Id(0)));
    assert!((Real::ZERO..=MAX_ERROR).contains(&near.unwrap().distance));
}

#[test]
fn a_failure_shrinks_to_what_it_needs() {
    let ball = Sphere::new(real!(0.5)).unwrap();
    let simplest = SceneChange::Insert(Id(0), Collider::<SharedShape>::new(ball));
    assert_eq!(shrunk::<SceneChange<SharedShape>>(|_| true), simplest);
    assert_eq!(Unstructured::new(&[]).arbitrary(), Ok(simplest));

    assert_eq!(shrunk(|pose: &Pose| pose.position.y > real!(0.75)), Pose::at(vec3!(0, 1, 0)));
    let block = shrunk(|body: &Body| matches!(body.shape(), Shape::Cuboid(_)));
    assert_eq!(block, Body::new(Cuboid::new(vec3!(0.5, 0.5, 0.5)).unwrap(), Vec3::ZERO).unwrap());
}
