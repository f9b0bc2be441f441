//! Ground that moves, turns, rises or is replaced.

use crate::each_case;
use crate::stage::*;
use samehit::character::SKIN;
use samehit::*;

fn deck(as_mesh: bool) -> Collider<SharedShape> {
    solid(vec3!(-20, -1, -20), vec3!(20, 0, 20), as_mesh)
}

#[test]
fn it_keeps_its_place_on_a_platform_that_turns_and_travels() {
    for (case, mut dice) in each_case(24) {
        let (mut build, mut feet) = (Build::usual(case), vec3!(3, 0, 0));
        let (mut rate, mut drift) = (real!(0.5), Vec3::ZERO);
        if case >= 3 {
            (build, feet) = (Build::any(case, &mut dice), dice.heading() * dice.length(real!(15)));
            rate = dice.magnitude(real!(0.01), real!(10)) * dice.pick(&[1, -1]);
            drift = dice.point(real!(0.3));
        }
        let mut scene = scene_of([deck(dice.one_in(2))]);
        let (home, mut player) =
            (scene.get(Id(0)).unwrap().pose, Player::new(build, feet).settled(&scene));
        for tick in 1..=600 {
            let frame = Pose::new(drift * tick, turn(rate * tick));
            scene.set_pose(Id(0), frame * home).unwrap();
            assert!(player.tick(&scene, Vec3::ZERO).state.ground.is_some());
            let slip = player.feet().distance(frame.transform_point(feet));
            assert!(slip < real!(0.01), "{slip} at tick {tick} of {rate}: {player:?}");
        }
    }
}

#[test]
fn it_keeps_its_place_on_a_deck_that_rocks() {
    for (case, mut dice) in each_case(12) {
        let (feet, axis) = (dice.heading() * dice.length(real!(5)), dice.heading());
        let mut scene = scene_of([deck(dice.one_in(2))]);
        let home = scene.get(Id(0)).unwrap().pose;
        let mut player = Player::new(Build::any(case, &mut dice), feet).settled(&scene);
        for tick in 1..=600 {
            let tilt = Angle::from_degrees(real!(10) * Angle::ratio(tick, 200).sin());
            scene
                .set_pose(Id(0), Pose::from(Rotation::from_axis_angle(axis, tilt)) * home)
                .unwrap();
            assert!(player.tick(&scene, Vec3::ZERO).state.ground.is_some());
        }
        assert!(player.feet().distance(feet) < real!(0.01), "{feet} {player:?}");
    }
}

#[test]
fn a_jump_that_keeps_the_grounds_velocity_lands_where_it_began() {
    for (case, mut dice) in each_case(12) {
        let (mut scene, speed) = (scene_of([deck(true)]), flat(dice.point(real!(0.4))));
        let mut player = Player::new(Build::any(case, &mut dice), Vec3::ZERO).settled(&scene);
        let (mut kept, mut flight) = (Vec3::ZERO, 0);
        player.rise = real!(0.12);
        for tick in 1..=60 {
            scene.set_pose(Id(0), speed * tick).unwrap();
            let (was_standing, step) = (player.state.ground.is_some(), player.tick(&scene, kept));
            assert_eq!(step.ground_velocity, if was_standing { speed } else { Vec3::ZERO });
            kept =
                if step.state.ground.is_some() { Vec3::ZERO } else { kept + step.ground_velocity };
            flight += i32::from(step.state.ground.is_none());
        }
        assert!(flight > 30 && player.state.ground.is_some());
        assert_eq!(flat(player.feet()), speed * 60);
    }
}

#[test]
fn ground_that_jumps_past_the_limit_leaves_it_behind() {
    for (case, mut dice) in each_case(12) {
        let (limit, way) = (dice.between(real!(0.5), real!(5)), dice.heading());
        for (distance, is_carried) in
            [(limit - SKIN, true), (limit + SKIN, false), (real!(50), false)]
        {
            let mut scene = scene_of([deck(true)]);
            let mut player = Player::new(Build::usual(case), Vec3::ZERO).settled(&scene);
            player.character = player.character.with_max_carry(limit);
            scene.remove(Id(0)).unwrap();
            scene.insert(Id(0), deck(true).at(way * distance)).unwrap();
            let step = player.tick(&scene, Vec3::ZERO);
            let expected = if is_carried { way * distance } else { Vec3::ZERO };
            assert_eq!((flat(player.feet()), step.ground_velocity), (expected, expected));
        }
    }
}

/// Nine units a side around the origin.
fn field(bumps: Real, lift: Real, as_mesh: bool) -> Collider<SharedShape> {
    let bump = |index: u32| bumps * Real::from_bits((Digest::of(&index) % 65_536) as i32);
    let heights: Vec<_> = (0..19 * 19).map(|index| bump(index) + lift).collect();
    let mut bytes =
        HeightfieldBuilder::from_heights(&heights, 19, [Real::HALF; 2]).build().unwrap();
    let field = Heightfield::from_bytes(&bytes).unwrap();
    let middle = flat(field.bounds().center());
    if as_mesh {
        let corners: Vec<_> = field.triangles().flat_map(|it| it.corners).collect();
        let triangles: Vec<_> =
            (0..corners.len() as u32 / 3).map(|i| [0, 1, 2].map(|j| 3 * i + j)).collect();
        bytes = MeshBuilder::new(&corners, &triangles).build().unwrap();
    }
    cooked(bytes).at(-middle)
}

#[test]
fn terrain_that_is_raised_under_it_lifts_it() {
    for (case, mut dice) in each_case(120) {
        let (build, bumps) = (Build::any(case, &mut dice), dice.pick(&[Real::ZERO, real!(0.2)]));
        let (as_mesh, is_jumping) = (dice.one_in(3), dice.one_in(3));
        // Past its head, only a heightfield that it stood on is known to be under it.
        let most =
            if as_mesh || is_jumping { build.half_height * 2 - real!(0.25) } else { real!(12) };
        let any = dice.magnitude(real!(0.01), most);
        let lift = dice.pick(&[any, any, real!(0.6), real!(0.8), real!(1), real!(1.4)]).min(most);
        let mut scene = scene_of([field(bumps, Real::ZERO, as_mesh)]);
        let mut player =
            Player::new(build, flat(dice.point(real!(3))) + Dir::Y * bumps).settled(&scene);
        let before = player.feet();
        player.state.ground = player.state.ground.filter(|_| !is_jumping);
        scene.set_shape(Id(0), field(bumps, lift, as_mesh).shape).unwrap();
        assert!(player.tick(&scene, Vec3::ZERO).state.ground.is_some(), "{lift} {player:?}");
        assert!(
            player.feet().distance(before + Dir::Y * lift) <= SKIN * 4,
            "{before} {lift} {player:?}"
        );
    }
}

#[test]
fn it_is_not_lifted_out_of_a_cave_or_through_a_roof() {
    for (case, mut dice) in each_case(12) {
        let cave = scene_of([ground(), field(real!(0.2), real!(2), false)]);
        let mut player = Player::new(Build::usual(case), Vec3::ZERO).settled(&cave);
        player.rise = real!(0.2);
        let steps: Vec<_> = (0..40).map(|_| player.tick(&cave, vec3!(0.05, 0, 0.02))).collect();
        assert!(steps.iter().any(|it| it.ceiling.is_some()) && player.feet().y <= SKIN * 2);

        let roof = solid(vec3!(-50, 2, -50), vec3!(50, 2.05, 50), dice.one_in(2));
        let mut scene = scene_of([field(Real::ZERO, Real::ZERO, false), roof]);
        let mut player = Player::new(Build::usual(case), Vec3::ZERO).settled(&scene);
        let lift = dice.between(real!(0.3), real!(0.85));
        scene.set_shape(Id(0), field(Real::ZERO, lift, false).shape).unwrap();
        let step = player.tick_among(&scene, Vec3::ZERO, Filter::ALL.into());
        assert!(step.is_stuck && step.state.position.y < real!(2), "{lift} {step:?}");
    }
}
