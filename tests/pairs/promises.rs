//! Every pair of shapes and every query, against the oracle.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use samehit::{Body, Flight, Manifold, Placed, Pose, Ray, Real, Sweep, Vec3};
use samehit_oracle::{Arithmetic, Case, Checker, Fault, Kind, Source};

const POLYTOPES: [Kind; 5] = [Kind::Sphere, Kind::Capsule, Kind::Box, Kind::Triangle, Kind::Hull];

type Check = fn(&mut Checker, &Case) -> Result<(), Fault>;

/// Runs `test` on `cases` cases of each pair. A failure shrinks to simpler choices.
fn for_pairs(
    targets: &[Kind],
    queries: &[Kind],
    cases: u32,
    test: impl Fn(&Case) -> Result<(), TestCaseError>,
) {
    for (seed, (&target, &query)) in
        (0..).zip(targets.iter().flat_map(|t| queries.iter().map(move |q| (t, q))))
    {
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..Config::default()
        };
        let choices = prop::collection::vec(any::<u32>(), 192);
        let outcome = TestRunner::new(config).run(&choices, |choices| {
            let bytes: Vec<u8> = choices.iter().flat_map(|choice| choice.to_le_bytes()).collect();
            test(&Case::new(&mut Source::from_bytes(&bytes), target, query))
        });
        outcome.unwrap_or_else(|failure| panic!("{target:?} and {query:?}: {failure}"));
    }
}

/// Also requires that the cases were a real mix of hits and misses.
fn holds(check: Check, arithmetic: Arithmetic, targets: &[Kind], queries: &[Kind], cases: u32) {
    let checker = std::cell::RefCell::new(Checker::new(arithmetic));
    for_pairs(targets, queries, cases, |case| {
        check(&mut checker.borrow_mut(), case)
            .map_err(|fault| TestCaseError::fail(format!("{fault:?} in {case:?}")))
    });
    let tally = checker.into_inner().tally;
    assert!(tally.hits.min(tally.misses) * 10 > tally.hits + tally.misses, "{tally:?}");
}

#[test]
fn rays_neither_leak_nor_stray() {
    holds(Checker::ray, Arithmetic::Float, &Kind::ALL, &[Kind::Sphere], 150);
}

#[test]
fn distances_and_overlaps_are_within_the_bound() {
    holds(Checker::proximity, Arithmetic::Float, &Kind::ALL, &Kind::BOUNDED, 12);
    holds(Checker::proximity, Arithmetic::Float, &POLYTOPES, &POLYTOPES, 200);
}

#[test]
fn manifolds_are_within_the_bound() {
    holds(Checker::contacts, Arithmetic::Float, &Kind::ALL, &Kind::BOUNDED, 12);
    holds(Checker::contacts, Arithmetic::Float, &POLYTOPES, &POLYTOPES, 100);
}

#[test]
fn sweeps_neither_tunnel_nor_snag() {
    holds(Checker::sweep, Arithmetic::Float, &Kind::ALL, &Kind::BOUNDED, 10);
    holds(Checker::sweep, Arithmetic::Float, &POLYTOPES, &POLYTOPES, 150);
}

/// These pairs have closed forms, and a sieve that drops triangles before them.
#[test]
fn simple_shapes_miss_no_triangle_of_a_surface() {
    let (surfaces, simple) = ([Kind::Mesh, Kind::Heightfield], &POLYTOPES[..3]);
    for check in [Checker::proximity, Checker::contacts, Checker::sweep] {
        holds(check, Arithmetic::Float, &surfaces, simple, 150);
    }
}

#[test]
fn spinning_shapes_do_not_tunnel() {
    holds(Checker::impact, Arithmetic::Float, &Kind::ALL, &Kind::BOUNDED, 3);
    holds(Checker::impact, Arithmetic::Float, &POLYTOPES, &POLYTOPES, 25);
}

#[test]
fn big_rationals_agree_too() {
    let simple = &POLYTOPES[..4];
    holds(Checker::ray, Arithmetic::Exact, &POLYTOPES, &[Kind::Sphere], 30);
    holds(Checker::proximity, Arithmetic::Exact, simple, simple, 20);
    holds(Checker::sweep, Arithmetic::Exact, simple, simple, 10);
}

#[test]
fn no_place_is_special() {
    for_pairs(&Kind::ALL, &Kind::BOUNDED, 20, |case| {
        let shift = odd_shift(case.target.1.position);
        let moved = |pose: Pose| Pose { position: pose.position + shift, ..pose };
        let (target, body) = (case.placed(), case.body());
        let (Ok(target_there), Ok(body_there)) = (
            Placed::new(target.shape(), moved(target.pose())),
            Body::new(body.shape(), moved(body.pose())),
        ) else {
            return Ok(());
        };
        let [from, to] = case.ray;
        if (from + shift).is_in_world() && (to + shift).is_in_world() {
            let hit = target.raycast(Ray::between(from, to)).map(|mut hit| {
                hit.point += shift;
                hit
            });
            prop_assert_eq!(hit, target_there.raycast(Ray::between(from + shift, to + shift)));
        }
        let near = target.nearest(body, Real::MAX).map(|mut near| {
            (near.point, near.query_point) = (near.point + shift, near.query_point + shift);
            near
        });
        prop_assert_eq!(near, target_there.nearest(body_there, Real::MAX));
        let contacts = |target: &Placed, body: &Body, shift: Vec3| {
            let mut buffer = [Manifold::EMPTY; 64];
            let manifolds = target.contacts_with(body, case.margin, &mut buffer).into_iter();
            manifolds
                .flat_map(|m| {
                    m.points().iter().map(|c| (m.normal, c.point + shift, c.distance, c.feature))
                })
                .collect::<Vec<_>>()
        };
        prop_assert_eq!(
            contacts(&target, &body, shift),
            contacts(&target_there, &body_there, Vec3::ZERO)
        );
        let is_whole = |sweep: &Sweep| sweep.end() == sweep.body().pose().position + case.motion;
        if let [Some(here), Some(there)] =
            [body, body_there].map(|body| Sweep::new(body, case.motion).ok().filter(is_whole))
        {
            let hit = target.sweep(here).map(|mut hit| {
                (hit.point, hit.position) = (hit.point + shift, hit.position + shift);
                hit
            });
            prop_assert_eq!(hit, target_there.sweep(there));
        }
        let is_whole = |flight: &Flight| {
            flight.pose_at(samehit::Unit::ONE).position
                == flight.body().pose().position + case.motion
        };
        let flights = [body, body_there].map(|body| {
            Flight::new(body, case.motion, case.spin.0, case.spin.1).ok().filter(is_whole)
        });
        if let [Some(here), Some(there)] = flights {
            let impact = target
                .impact(here)
                .map(|impact| (impact.fraction, impact.normal, moved(impact.pose)));
            prop_assert_eq!(
                impact,
                target_there.impact(there).map(|impact| (
                    impact.fraction,
                    impact.normal,
                    impact.pose
                ))
            );
        }
        Ok(())
    });
}

/// An odd number of steps on every axis, mostly toward the origin.
fn odd_shift(position: Vec3) -> Vec3 {
    Vec3::from_bits(position.to_bits().map(|steps| (-steps / 3 - 1_234_567) | 1))
}
