use proptest::prelude::*;
use samehit::robot::{Attachment, Checker, Clearance, Joint, Link, Part, Robot, RobotBuilder};
use samehit::{
    Body, Dir, Id, MAX_ERROR, Placed, Points, Pose, Real, RobotError, Shape, Sphere, Wide, real,
    vec3,
};

use crate::{FINGERS, FRAMES, HAND, LINKS, any_state, arm, cases, cell, length, wide};

/// The gap of every pair that should be checked, from each pair of shapes with no culling.
fn every_gap(robot: Robot, state: &[Wide], padding: &[Real]) -> Vec<((Part, Part), Real)> {
    let (mut frames, scene) = (FRAMES, cell());
    let frames = robot.link_frames(Pose::IDENTITY, state, &mut frames).unwrap();
    let bodies = |link: u8| {
        let frame = frames[usize::from(link)].pose();
        robot.shapes(link).map(move |(shape, pose)| Body::new(shape, frame * pose).unwrap())
    };
    let gap = |link: u8, other: &Placed| {
        let gaps = bodies(link).map(|body| other.nearest(body, Real::MAX).unwrap().distance);
        gaps.min().unwrap() - padding[usize::from(link)]
    };
    let mut gaps = Vec::new();
    for a in robot.links() {
        for b in robot.links().filter(|&b| a < b && !robot.ignores(a, b)) {
            let least = bodies(b).map(|body| gap(a, &body)).min().unwrap();
            gaps.push(((Part::Link(a), Part::Link(b)), least - padding[usize::from(b)]));
        }
        for id in [2, 4, 9].map(Id) {
            gaps.push(((Part::Link(a), Part::Collider(id)), gap(a, &scene.placed(id).unwrap())));
        }
    }
    gaps
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn checks_agree_with_testing_every_pair(
        state in any_state(),
        margin in prop_oneof![Just(0.0), 0.0..0.1],
        padding in prop_oneof![Just([0.0; LINKS]), prop::array::uniform(0.0..0.02)],
    ) {
        let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
        let robot = Robot::from_bytes(&bytes).unwrap();
        let (state, margin, padding) = (state.map(wide), length(margin), padding.map(length));
        let checker = Checker::new(robot).with_scene(&scene).with_margin(margin).unwrap();
        let checker = checker.with_padding(&padding).unwrap();
        let posture = checker.posture(&state, &mut frames).unwrap();

        let gaps = every_gap(robot, &state, &padding);
        let colliding: Vec<_> = posture.colliding().collect();
        let is_sure = |gap: Real| (gap - margin).abs() > MAX_ERROR + MAX_ERROR;
        for &(pair, gap) in gaps.iter().filter(|(_, gap)| is_sure(*gap)) {
            prop_assert_eq!(colliding.contains(&pair), gap < margin, "{:?} {}", pair, gap);
        }
        prop_assert!(colliding.is_sorted_by(|a, b| a < b));
        prop_assert!(colliding.iter().all(|pair| gaps.iter().any(|(known, _)| known == pair)));
        prop_assert_eq!(posture.collides(), !colliding.is_empty());

        let (reach, mut buffer) = (real!(0.15), [Clearance::EMPTY; 64]);
        let close = posture.pairs_within(reach, &mut buffer);
        for &(pair, gap) in &gaps {
            match close.iter().find(|found| found.parts == pair) {
                Some(found) => prop_assert!((found.distance - gap).abs() <= MAX_ERROR),
                None => prop_assert!(gap > reach - MAX_ERROR, "{:?} {}", pair, gap),
            }
        }
        prop_assert!(close.is_sorted_by_key(|found| found.distance));
        prop_assert!(close.iter().all(|found| found.distance <= reach));

        let clearance = posture.clearance().unwrap();
        let least = gaps.iter().map(|&(_, gap)| gap).min().unwrap();
        prop_assert!((clearance.distance - least).abs() <= MAX_ERROR);
        if padding == [Real::ZERO; LINKS] && least > Real::ZERO {
            let (a, b) = clearance.points;
            prop_assert!((a.distance(b) - least).abs() <= MAX_ERROR);
        }
    }
}

#[test]
fn only_rigid_and_directly_joined_links_are_ignored() {
    let ball = [(Sphere::POINT.into(), Pose::IDENTITY)];
    let links = [
        Link::root("base", &ball),
        Link::new("mount", 0, Joint::continuous("spin", Dir::Z), &[]),
        Link::new("wrist", 1, Joint::FIXED, &ball),
        Link::new("tool", 2, Joint::FIXED, &ball),
        Link::new("camera", 2, Joint::FIXED, &ball),
    ];
    let bytes = RobotBuilder::new(&links).build().unwrap();
    let robot = Robot::from_bytes(&bytes).unwrap();
    let checked_with = |a| robot.links().filter(|&b| !robot.ignores(a, b)).collect::<Vec<_>>();
    assert_eq!(checked_with(0), [3, 4]);
    assert_eq!(checked_with(3), [0]);
}

#[test]
fn rigidly_attached_links_are_no_pair_even_when_neighbours_are() {
    let ball = [(Sphere::new(real!(0.1)).unwrap().into(), Pose::IDENTITY)];
    let links = [
        Link::root("base", &ball),
        Link::new("tool", 0, Joint::continuous("spin", Dir::Z), &ball),
        Link::new("camera", 1, Joint::FIXED, &ball),
    ];
    let bytes = RobotBuilder::new(&links).ignore_neighbors(false).build().unwrap();
    let (checker, mut frames) = (Checker::new(Robot::from_bytes(&bytes).unwrap()), FRAMES);
    let pairs: Vec<_> = checker.posture(&[Wide::ZERO], &mut frames).unwrap().colliding().collect();
    assert_eq!(pairs, [1, 2].map(|link| (Part::Link(0), Part::Link(link))));
}

#[test]
fn every_attachment_and_every_list_of_obstacles_counts() {
    let (bytes, mut frames) = (arm(), FRAMES);
    let ball = Sphere::new(real!(0.05)).unwrap();
    let obstacle = |id, place| [(Id(id), Placed::new(ball, place).unwrap())];
    let (east, west) = (obstacle(1, vec3!(1, 0, 1.45)), obstacle(2, vec3!(-1, 0, 0.35)));
    let objects = [(HAND, vec3!(1, 0, 0)), (1, vec3!(-1, 0, 0)), (2, vec3!(-1, 0.05, 0))]
        .map(|(link, place)| Attachment::new(link, ball, place).unwrap());
    let mut colliding = |checker: Checker| {
        let posture = checker.posture(&[Wide::ZERO; 5], &mut frames).unwrap();
        let pairs: Vec<_> = posture.colliding().collect();
        assert_eq!(posture.collides(), !pairs.is_empty());
        pairs
    };
    let bare = Checker::new(Robot::from_bytes(&bytes).unwrap());
    let lists = [&east[..], &west];
    let hit = |object, id| (Part::Attached(object), Part::Collider(Id(id)));
    assert_eq!(
        colliding(bare.with_attachments(&objects).unwrap().with_obstacle_lists(&lists)),
        [hit(0, 1), (Part::Attached(1), Part::Attached(2)), hit(1, 2), hit(2, 2)]
    );

    // The calls that take one replace it.
    let holder = bare.holding(HAND, ball, vec3!(1, 0, 0)).unwrap().with_obstacles(&east);
    assert_eq!(colliding(holder), [(Part::Held, Part::Collider(Id(1)))]);
    assert_eq!(colliding(holder.with_obstacles(&west)), []);
    assert_eq!(colliding(holder.holding(1, ball, vec3!(-1, 0, 0)).unwrap()), []);
}

#[test]
fn a_held_object_collides_until_its_pairs_are_allowed() {
    let (bytes, scene, mut frames) = (arm(), cell(), FRAMES);
    let ball = Sphere::new(real!(0.06)).unwrap();
    let shelf = [(Id(3), Placed::new(ball, vec3!(0.11, 0, 1.6)).unwrap())];
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_scene(&scene);
    let checker = checker.with_obstacles(&shelf).holding(HAND, ball, vec3!(0, 0, 0.15)).unwrap();
    let mut colliding = |checker: Checker| {
        checker.posture(&[Wide::ZERO; 5], &mut frames).unwrap().colliding().collect::<Vec<_>>()
    };
    let grasp = FINGERS.map(|finger| (Part::Link(finger), Part::Held));
    let on_shelf = (Part::Held, Part::Collider(Id(3)));
    assert_eq!(colliding(checker), [grasp[0], grasp[1], on_shelf]);
    assert_eq!(colliding(checker.allowing(&grasp)), [on_shelf]);
    assert_eq!(colliding(checker.allowing(&[(on_shelf.1, on_shelf.0)])), grasp);
}

#[test]
fn a_scan_is_an_obstacle() {
    let (bytes, mut frames) = (arm(), FRAMES);
    let points = [vec3!(2, 2, 2), vec3!(0.0625, 0, 0.6), vec3!(-1, 0, 0)];
    let scan = Shape::from(Points::new(&points, real!(0.02)).unwrap());
    let obstacles = [(Id(0), Placed::new(scan, Pose::IDENTITY).unwrap())];
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_obstacles(&obstacles);
    let clearance = checker.posture(&[Wide::ZERO; 5], &mut frames).unwrap().clearance().unwrap();
    assert_eq!(clearance.parts, (Part::Link(2), Part::Collider(Id(0))));
    assert!((clearance.distance - real!(0.0025)).abs() <= Real::from_bits(4));
    let wary = checker.with_margin(real!(0.003)).unwrap();
    assert!(wary.posture(&[Wide::ZERO; 5], &mut frames).unwrap().collides());
}

#[test]
fn bad_rules_are_refused() {
    let bytes = arm();
    let checker = Checker::new(Robot::from_bytes(&bytes).unwrap());
    let faults = [
        checker.with_margin(real!(-1)),
        checker.with_padding(&[Real::ZERO; 2]),
        checker.holding(8, Sphere::POINT, Pose::IDENTITY),
    ];
    let expected =
        [RobotError::Negative, RobotError::PaddingCount { needed: 8 }, RobotError::NoSuchLink(8)];
    assert_eq!(faults.map(Result::unwrap_err), expected.map(Into::into));
}
