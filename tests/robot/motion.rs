use proptest::prelude::*;
use samehit::robot::{Checker, Joint, Link, Motion, Part, Robot, RobotBuilder, Verdict};
use samehit::{
    Cuboid, Cylinder, Dir, Id, Placed, Pose, Real, Sphere, Unit, Vec3, Wide, real, vec3,
};

use crate::{FINGERS, FRAMES, HAND, any_state, arm, cases, cell, length, wide};

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_verified_stretch_is_free_and_ends_at_an_obstacle(
        from in any_state(),
        to in any_state(),
        margin in prop_oneof![Just(0.0), 0.0..0.005],
    ) {
        let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
        let grasp = FINGERS.map(|finger| (Part::Link(finger), Part::Held));
        let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
        let checker = checker.allowing(&grasp).with_margin(length(margin)).unwrap();
        let ball = Sphere::new(real!(0.03)).unwrap();
        let checker = checker.holding(HAND, ball, vec3!(0, 0, 0.3)).unwrap();
        let ends = [from, to].map(|state| state.map(wide));
        let mut motion = Motion::new(&ends[0], &ends[1]);
        let verdict = checker.advance(&mut motion, u32::MAX, &mut frames).unwrap();

        let verified = f64::from(motion.verified().to_bits()) / 2f64.powi(30);
        let at = |time: f64| [0, 1, 2, 3, 4].map(|j| wide(from[j] + (to[j] - from[j]) * time));
        for sample in (0..=400).filter(|_| verified > 0.0) {
            let state = at(verified * f64::from(sample) / 400.0);
            prop_assert!(!checker.posture(&state, &mut frames).unwrap().collides());
        }
        let left = checker.posture(&at(verified), &mut frames).unwrap().clearance().unwrap();
        match verdict {
            Verdict::Free => prop_assert_eq!(motion.verified(), Unit::ONE),
            _ => prop_assert!(left.distance - length(margin) <= Real::from_bits(48)),
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn the_order_of_obstacles_changes_no_progress(from in any_state(), to in any_state()) {
        let (bytes, mut frames) = (arm(), FRAMES);
        let pillar = Cylinder::new(real!(0.2), real!(0.1)).unwrap();
        let pillars = (0..12).map(|at: i32| {
            let place = [(at % 3 - 1) * 7, at % 2 * 12 - 6, 5 + at / 6 * 6];
            (Id(at as u32), Placed::new(pillar, Vec3::from(place.map(|it| Real::ratio(it, 10)))).unwrap())
        });
        let [from, to] = [from, to].map(|state| state.map(wide));
        let orders: [Vec<_>; 2] = [pillars.clone().collect(), pillars.rev().collect()];
        let [forward, backward] = orders.each_ref().map(|obstacles| {
            let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_obstacles(obstacles);
            let mut motion = Motion::new(&from, &to);
            (checker.advance(&mut motion, 8, &mut frames).unwrap(), motion)
        });
        prop_assert_eq!(forward, backward);
    }

    #[test]
    fn an_arm_that_was_stopped_can_go_back(
        from in any_state(),
        to in any_state(),
        margin in prop_oneof![Just(0.0), 0.0..0.005],
    ) {
        let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
        let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
        let checker = checker.with_margin(length(margin)).unwrap();
        let mut check = |from: &[Wide], to: &[Wide]| {
            let mut motion = Motion::new(from, to);
            let verdict = checker.advance(&mut motion, u32::MAX, &mut frames).unwrap();
            (verdict == Verdict::Free, motion.verified())
        };
        let [from, to] = [from, to].map(|state| state.map(wide));
        let (is_free, verified) = check(&from, &to);
        prop_assert_eq!(check(&to, &from).0, is_free);
        if verified > Unit::ZERO {
            let stop = [0, 1, 2, 3, 4].map(|joint| from[joint].lerp(to[joint], verified));
            prop_assert!(check(&from, &stop).0 && check(&stop, &from).0);
            // Nor does it creep into a trap by trying again.
            let again = check(&stop, &to).1;
            let stop = [0, 1, 2, 3, 4].map(|joint| stop[joint].lerp(to[joint], again));
            prop_assert!(check(&stop, &from).0);
        }
    }
}

#[test]
fn the_verdict_is_the_same_both_ways_at_every_gap() {
    let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
    let state = |spin: f64| [spin, 1.4, 0.0, 0.0, 0.0].map(wide);
    let (from, through) = (state(1.0), state(2.2));
    let mut motion = Motion::new(&from, &through);
    checker.advance(&mut motion, u32::MAX, &mut frames).unwrap();
    let stop = 1.0 + 1.2 * f64::from(motion.verified().to_bits()) / 2f64.powi(30);
    let verdicts = (0..100).map(|nudge| {
        let to = state(stop + 1e-5 * f64::from(nudge));
        let [there, back] = [Motion::new(&from, &to), Motion::new(&to, &from)].map(|mut motion| {
            checker.advance(&mut motion, u32::MAX, &mut frames) == Ok(Verdict::Free)
        });
        assert_eq!(there, back, "{nudge}");
        there
    });
    let verdicts: Vec<_> = verdicts.collect();
    assert!(verdicts[0] && !verdicts[99]);
}

#[test]
fn a_swing_through_a_thin_plate_is_blocked_however_it_is_sliced() {
    let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
    let [from, to] = [1.0, 2.2].map(|spin| [spin, 1.4, 0.0, 0.0, 0.0].map(wide));
    assert!([from, to].iter().all(|end| !checker.posture(end, &mut frames).unwrap().collides()));

    let mut whole = Motion::new(&from, &to);
    let verdict = checker.advance(&mut whole, 10_000, &mut frames).unwrap();
    assert!(matches!(verdict, Verdict::Blocked(_, Part::Collider(Id(4)))), "{verdict:?}");

    let mut sliced = Motion::new(&from, &to);
    assert_eq!(checker.advance(&mut sliced, 0, &mut frames), Ok(Verdict::Unfinished));
    let mut verified = vec![sliced.verified()];
    while checker.advance(&mut sliced, 1, &mut frames) == Ok(Verdict::Unfinished) {
        verified.push(sliced.verified());
    }
    // Near the plate it waits, for the few steps that tell whether the motion gets past.
    let waiting = verified.iter().filter(|&&it| it == whole.verified()).count();
    verified.truncate(verified.len() - waiting);
    assert!(waiting <= 5, "{waiting}");
    assert!(verified.len() > 3 && verified.is_sorted_by(|a, b| a < b));
    assert_eq!(sliced, whole);
    assert_eq!(checker.advance(&mut sliced, 1, &mut frames), Ok(verdict));
}

#[test]
fn whole_turns_are_not_mistaken_for_standing_still() {
    let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
    let mut verdict = |spin: f64| {
        let [from, to] = [1.0, 1.0 + spin].map(|spin| [spin, 1.4, 0.0, 0.0, 0.0].map(wide));
        checker.advance(&mut Motion::new(&from, &to), 10_000, &mut frames).unwrap()
    };
    assert_eq!(verdict(0.0), Verdict::Free);
    assert!(matches!(verdict(4000.0 * std::f64::consts::TAU), Verdict::Blocked(..)));
}

#[test]
fn a_link_that_starts_level_with_a_wall_and_curves_into_it_is_blocked() {
    let ball = [(Sphere::new(real!(0.01)).unwrap().into(), Pose::at(vec3!(1, 0, 0)))];
    let links =
        [Link::root("base", &[]), Link::new("ball", 0, Joint::continuous("swing", Dir::Z), &ball)];
    let bytes = RobotBuilder::new(&links).build().unwrap();
    let plate = Cuboid::new(vec3!(0.001, 1, 1)).unwrap();
    let plate = [(Id(0), Placed::new(plate, vec3!(0.985, 0, 0)).unwrap())];
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_obstacles(&plate);
    let (from, to) = ([Wide::ZERO], [wide(3.0)]);
    let mut motion = Motion::new(&from, &to);
    assert!(matches!(checker.advance(&mut motion, 100, &mut { FRAMES }), Ok(Verdict::Blocked(..))));
    // They touch where the cosine is 0.996, at 0.0895 radians.
    assert!((Unit::ratio(80, 3000)..Unit::ratio(89, 3000)).contains(&motion.verified()));
}
