//! Floors, walls, slopes and ceilings, with one size of character.

use crate::dice::Dice;
use crate::stage::*;
use samehit::character::{Character, CharacterState, SKIN, Step};
use samehit::*;

/// Starts on the ground at `feet`, and takes `count` steps under a steady pull downwards.
fn walk(scene: &FixedScene<200>, body: Shape, feet: Vec3, wish: Vec3, count: usize) -> Vec<Step> {
    let (mut state, pull) =
        (CharacterState::at(feet + Dir::Y * (HEIGHT + SKIN)), vec3!(0, -0.05, 0));
    let wishes = std::iter::once(pull).chain(std::iter::repeat_n(wish + pull, count));
    let steps = wishes.map(|wish| {
        let step = walker(body).step(scene, state, wish, Filter::ALL).unwrap();
        state = step.state;
        let nearest =
            scene.nearest(Body::new(body, state.position).unwrap(), Real::ZERO, Filter::ALL);
        assert!(
            !step.is_stuck && nearest.is_none_or(|it| it.distance >= -MAX_ERROR),
            "{step:?} {nearest:?}"
        );
        step
    });
    steps.collect()
}

#[track_caller]
fn assert_feet(steps: &[Step], expected: Vec3) {
    let feet = steps.last().unwrap().state.position - Dir::Y * HEIGHT;
    assert!(feet.distance(expected) < real!(0.02), "{feet} is not {expected}");
}

#[test]
fn no_speed_is_lost_at_the_seams_of_boxes_tiles_and_triangles() {
    let tile = terrain(1, |_, _| Real::ZERO);
    let cells =
        || (-4..5).flat_map(|x| (-4..5).map(move |z| (x, z, Vec3::from_ints(2 * x, 0, 2 * z))));
    let quarter = |turns| Rotation::from_axis_angle(Dir::Y, Angle::QUARTER * turns);
    let half = Triangle::new([vec3!(-1, 0, -1), vec3!(-1, 0, 1), vec3!(1, 0, -1)]).unwrap();
    let grounds =
        [
            level(cells().map(|(.., at)| block(at - vec3!(1, 1, 1), at + vec3!(1, 0, 1)))),
            level(cells().map(|(x, z, at)| {
                (Shape::from_bytes(&tile).unwrap(), Pose::new(at, quarter(x + z)))
            })),
            level(cells().flat_map(|(.., at)| {
                [0, 2].map(|turns| (half.into(), Pose::new(at, quarter(turns))))
            })),
        ];
    let mut dice = Dice::new(2);
    for (scene, body) in grounds.iter().flat_map(|scene| bodies().map(|body| (scene, body))) {
        for run in 0..crate::cases(6) {
            let wish = [
                vec3!(0.125, 0, 0),
                vec3!(0.1, 0, -0.1),
                dice.point(real!(0.12)).reject_from(Dir::Y),
            ][run.min(2) as usize];
            // Some runs start in exact contact, with no skin.
            let feet = Dir::NEG_Y * (SKIN * (run % 2) as i32);
            for pair in walk(scene, body, feet, wish, 60).windows(2) {
                assert_eq!(
                    (pair[1].state.position - pair[0].state.position).reject_from(Dir::Y),
                    wish,
                    "{body:?} {pair:?}"
                );
                assert!(pair[1].state.ground.is_some() && pair[1].wall.is_none());
            }
        }
    }
}

#[test]
fn it_keeps_its_speed_and_its_footing_on_bumpy_ground() {
    let bumps = terrain(14, |x, z| Real::from_bits((Digest::of(&(x, z)) % 30_000) as i32));
    let (scene, mut dice) =
        (level([(Shape::from_bytes(&bumps).unwrap(), Pose::IDENTITY)]), Dice::new(3));
    for body in bodies().repeat(crate::cases(8) as usize) {
        let wish = dice.point(real!(0.2)).reject_from(Dir::Y);
        for pair in walk(&scene, body, vec3!(0, 0.5, 0), wish, 60)[12..].windows(2) {
            let covered = (pair[1].state.position - pair[0].state.position).reject_from(Dir::Y);
            assert!(covered.distance(wish) <= SKIN, "{body:?} {wish} {pair:?}");
            assert!(pair[1].state.ground.is_some(), "{body:?} {wish} {pair:?}");
        }
    }
}

#[test]
fn it_keeps_its_speed_along_a_slanted_wall_of_separate_boxes() {
    let mut dice = Dice::new(9);
    for body in bodies().repeat(crate::cases(5) as usize) {
        let frame = Pose::from(Rotation::from_axis_angle(
            Dir::Y,
            Angle::ratio(dice.below(360) as i32, 360),
        ));
        let bricks =
            (-2..20).map(|x| block(Vec3::from_ints(x, 0, 1), Vec3::from_ints(x + 1, 3, 2)));
        let scene = level(bricks.map(|(shape, pose)| (shape, frame * pose)).chain([floor()]));
        let steps = walk(&scene, body, Vec3::ZERO, frame.rotation * vec3!(0.125, 0, 0.125), 120);
        let end = frame.inverse_transform_point(steps[120].state.position);
        assert!(
            (end.x - real!(15)).abs() < real!(0.1) && end.z > real!(0.4),
            "{body:?} {frame:?} {end}"
        );
    }
}

#[test]
fn it_slides_along_a_wall_and_rests_in_a_corner() {
    let room = level([
        floor(),
        block(vec3!(2, 0, -50), vec3!(3, 3, 50)),
        block(vec3!(-50, 0, 6), vec3!(50, 3, 7)),
    ]);
    let wedge = |z| {
        (Plane::new(Dir::new(Vec3::from_ints(-1, 0, z)).unwrap()).into(), vec3!(4, 0, 0).into())
    };
    let funnel = level([floor(), wedge(4), wedge(-4)]);
    for body in bodies() {
        let steps = walk(&room, body, Vec3::ZERO, vec3!(0.1, 0, 0.1), 80);
        assert_feet(&steps[..=40], vec3!(1.6, 0, 4));
        assert_eq!(steps[40].wall, Some((Id(1), Dir::NEG_X)));
        assert_feet(&steps, vec3!(1.6, 0, 5.6));
        for steps in [steps, walk(&funnel, body, vec3!(-3, 0, 0.5), vec3!(0.1, 0, 0.01), 90)] {
            assert!(
                steps[75..].iter().all(|it| it.state.position == steps[75].state.position),
                "{:?}",
                &steps[75..]
            );
        }
    }
}

#[test]
fn it_walks_up_a_gentle_slope_and_slides_off_a_steep_one() {
    for body in bodies() {
        let hill = level([floor(), slope(1, 40)]);
        let up = walk(&hill, body, Vec3::ZERO, vec3!(0.1, 0, 0), 50);
        let top = up[50].state.position;
        assert!((top.x - real!(5)).abs() < real!(0.02) && top.y > real!(4.2), "{top}");
        assert!(up.iter().all(|it| it.state.ground.is_some() && it.wall.is_none()));
        let still = walk(&hill, body, top - Dir::Y * HEIGHT, Vec3::ZERO, 20);
        assert_eq!(still[20].state.position, still[0].state.position);
        let down = walk(&hill, body, top - Dir::Y * HEIGHT, vec3!(-0.1, 0, 0), 50);
        assert!(down.iter().all(|it| it.state.ground.is_some()));
        assert_feet(&down, Vec3::ZERO);

        let cliff = level([floor(), slope(1, 50)]);
        let against = walk(&cliff, body, Vec3::ZERO, vec3!(0.1, 0, 0.05), 50);
        assert!(against.iter().all(|it| it.state.position.y < HEIGHT + real!(0.01)));
        assert!(against.iter().all(|it| it.state.ground.is_some()));
        assert!((against[50].state.position.z - real!(2.5)).abs() < real!(0.02));
        let dropped = walk(&cliff, body, vec3!(2, 2, 0), Vec3::ZERO, 120);
        assert!(dropped[30].state.ground.is_none());
        assert_eq!(dropped[120].state.ground.map(|it| it.id), Some(Id(0)));
    }
}

#[test]
fn it_takes_stairs_both_ways_but_not_a_taller_step() {
    let stair = |i: i32, rise: Real| {
        block(
            Vec3::new(real!(0.5) * (i + 1), Real::ZERO, real!(-5)),
            Vec3::new(real!(20), rise * i, real!(5)),
        )
    };
    let stairs = level((1..=6).map(|i| stair(i, real!(0.25))).chain([floor()]));
    let ledge = level([floor(), stair(1, real!(0.32))]);
    let low_roof =
        level([floor(), stair(1, real!(0.25)), block(vec3!(-5, 1.9, -5), vec3!(5, 3, 5))]);
    for (body, speed) in bodies().into_iter().flat_map(|body| [8, 64].map(|it| (body, it))) {
        let (wish, count) = (Vec3::X / speed, 5 * speed as usize);
        let up = walk(&stairs, body, Vec3::ZERO, wish, count);
        assert_feet(&up, vec3!(5, 1.5, 0));
        let down = walk(&stairs, body, vec3!(5, 1.5, 0), -wish, count);
        assert_feet(&down, Vec3::ZERO);
        assert!(up.iter().chain(&down).all(|it| it.state.ground.is_some()), "{body:?} {speed}");
        for blocked in [&ledge, &low_roof] {
            let end = walk(blocked, body, Vec3::ZERO, wish, count)[count].state.position;
            assert!(end.x < real!(0.9) && end.y < real!(1.01), "{body:?} {end}");
        }
    }
}

#[test]
fn a_jump_leaves_the_ground_and_stops_at_a_ceiling() {
    let scene = level([floor(), block(vec3!(-5, 2.5, -5), vec3!(5, 3, 5))]);
    let steps = walk(&scene, bodies()[0], Vec3::ZERO, vec3!(0.1, 0.25, 0), 10);
    assert!(steps[0].state.ground.is_some() && steps[1].state.ground.is_none());
    assert_eq!((steps[1].ceiling, steps[10].ceiling), (None, Some((Id(1), Dir::NEG_Y))));
    assert_feet(&steps, vec3!(1, 0.7, 0));
}

#[test]
fn a_platform_carries_it_but_not_through_a_wall() {
    let (character, pull) = (walker(bodies()[0]), vec3!(0, -0.05, 0));
    let mut scene = level([
        block(vec3!(-9, -1, -9), vec3!(9, 0, 9)),
        block(vec3!(-50, -50, 6), vec3!(50, 50, 7)),
    ]);
    let mut state = CharacterState::at(vec3!(2, 0.91, 0));
    let mut ride = |pose: &dyn Fn(i32) -> Pose| {
        for tick in 0..=40 {
            scene.set_pose(Id(0), pose(tick) * Pose::at(vec3!(0, -0.5, 0))).unwrap();
            state = character.step(&scene, state, pull, Filter::ALL).unwrap().state;
            assert_eq!(state.ground.map(|it| it.id), Some(Id(0)));
        }
        state.position - Dir::Y * HEIGHT
    };
    let near = |found: Vec3, expected| assert!(found.distance(expected) < real!(0.01), "{found}");
    near(ride(&|tick| Pose::at(vec3!(0.25, 2, 0) * tick)), vec3!(12, 80, 0));
    near(ride(&|tick| Pose::at(vec3!(0.25, 2, 0) * (40 - tick))), vec3!(2, 0, 0));
    let turn = |tick| Rotation::from_axis_angle(Dir::Y, Angle::ratio(tick, 160));
    near(ride(&|tick| turn(tick).into()), vec3!(0, 0, -2));
    near(ride(&|tick| Pose::new(vec3!(0, 0, 0.25) * tick, turn(40))), vec3!(0, 0, 5.6));
}

#[test]
fn it_gets_out_of_an_overlap_or_says_that_it_cannot() {
    let corner = level([floor(), block(vec3!(0.25, 0, -5), vec3!(3, 3, 5))]);
    let roof = (Plane::new(Dir::new(vec3!(-1, -5, 0)).unwrap()).into(), vec3!(0, 1.7, 0).into());
    let vice = level([floor(), block(vec3!(-50, 1.5, -50), vec3!(50, 3, 50))]);
    for body in bodies() {
        assert_feet(&walk(&corner, body, vec3!(0, -0.3, 0), Vec3::ZERO, 0), vec3!(-0.15, 0, 0));
        assert!(
            walk(&level([floor(), roof]), body, Vec3::ZERO, Vec3::ZERO, 0)[0].state.position.x
                < real!(-0.4)
        );
        let crushed = walker(body)
            .step(&vice, CharacterState::at(vec3!(0, 0.9, 0)), Vec3::X, Filter::ALL)
            .unwrap();
        assert!(
            crushed.is_stuck
                && crushed.state.position.y > Real::ZERO
                && crushed.state.position.y < real!(1.5)
        );
    }
}

#[test]
fn any_direction_can_be_up() {
    let parts = [
        floor(),
        block(vec3!(1, 0, -5), vec3!(9, 0.25, 5)),
        block(vec3!(4, 0, -5), vec3!(5, 3, 5)),
    ];
    for up in [Dir::Z, Dir::NEG_Y, Dir::new(vec3!(3, -1, 2)).unwrap()] {
        let character = walker(bodies()[0]).with_up(up);
        let frame = character.pose_at(vec3!(900, -40, 7));
        let scene = level(parts.map(|(shape, pose)| (shape, frame * pose)));
        let mut state = CharacterState::at(frame.transform_point(vec3!(0, 0.92, 0)));
        for _ in 0..50 {
            state = character
                .step(&scene, state, frame.rotation * vec3!(0.1, -0.05, 0.05), Filter::ALL)
                .unwrap()
                .state;
            assert!(state.ground.is_some());
        }
        let end = frame.inverse_transform_point(state.position);
        assert!(end.distance(vec3!(3.6, 1.15, 2.5)) < real!(0.03), "{end}");
    }
}

#[test]
fn extreme_wishes_and_shapes_do_not_panic() {
    let scene = level([floor()]);
    let step = |character: Character, at, wish| {
        character.step(&scene, CharacterState::at(at), wish, Filter::ALL)
    };
    assert_eq!(step(Character::new(Plane::new(Dir::Y)), Vec3::Y, Vec3::X), Err(Error::Unbounded));
    assert_eq!(step(walker(bodies()[0]), vec3!(0, 16000, 0), Vec3::X), Err(Error::OutsideWorld));
    let (mut dice, mut at) = (Dice::new(6), Vec3::Y);
    let giant = walker(bodies()[1])
        .with_step_height(Real::MAX)
        .with_snap_distance(Real::MAX)
        .with_max_slope(Angle::HALF);
    for character in [walker(bodies()[1]), giant].repeat(300) {
        let wish = Vec3::from(
            [(); 3].map(|()| dice.pick(&[Real::MIN, Real::MAX, Real::ZERO, Real::STEP])),
        );
        at = step(character, if dice.one_in(3) { Vec3::Y } else { at }, wish)
            .unwrap()
            .state
            .position;
    }
}
