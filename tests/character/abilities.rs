//! One-way surfaces, hits, crouching, what is not ground, and the lock to a plane.

use crate::each_case;
use crate::stage::*;
use samehit::character::{CharacterState, Ground, Hit, Obstacles, SKIN, Solidity};
use samehit::*;

/// Collider 0 is solid, and the others are `surface`.
fn all_but_ground(surface: Solidity) -> impl Fn(Id) -> Solidity {
    move |id| if id == Id(0) { Solidity::Solid } else { surface }
}

#[test]
fn it_jumps_up_through_one_way_platforms_and_drops_through_on_request() {
    let surfaces = all_but_ground(Solidity::OneWay(Dir::Y));
    let obstacles = Obstacles::new(Filter::ALL).with_surfaces(&surfaces);
    for (case, mut dice) in each_case(45) {
        let (top, thickness) = (dice.between(real!(0.5), real!(3)), dice.length(real!(0.4)));
        let shelf = |y| match case / 3 % 3 {
            0 => cooked(terrain(9, |_, _| y)),
            form => solid(
                Vec3::new(real!(-9), y - thickness, real!(-9)),
                Vec3::new(real!(9), y, real!(9)),
                form == 1,
            ),
        };
        // It reaches the second with its head, and never with its feet.
        let scene = scene_of([ground(), shelf(top), shelf(top + real!(1))]);
        let mut player = Player::new(Build::any(case, &mut dice), vec3!(-11, 0, 0));
        for _ in 0..40 {
            assert_eq!(player.tick_among(&scene, vec3!(0.25, 0, 0), obstacles).wall, None);
        }
        assert!(player.feet().distance(vec3!(-1, 0, 0)) <= SKIN * 2, "{player:?}");

        player.rise = (player.gravity * (top + real!(0.4)) * 2).sqrt();
        let wish = dice.heading() * dice.magnitude(Real::STEP * 2, real!(0.04));
        for _ in 0..150 {
            let step = player.tick_among(&scene, wish, obstacles);
            assert!(step.ceiling.is_none() && step.wall.is_none() && !step.is_stuck);
        }
        assert_eq!(player.state.ground.map(|it| it.id), Some(Id(1)), "{player:?}");
        assert!((player.feet().y - top).abs() <= SKIN * 2, "{top} {player:?}");

        let others = |id| id != Id(1);
        let dropping = Obstacles::new(Filter::ALL.with_predicate(&others)).with_surfaces(&surfaces);
        player.tick_among(&scene, Vec3::ZERO, dropping);
        (0..60).for_each(|_| _ = player.tick_among(&scene, Vec3::ZERO, obstacles));
        assert_eq!(player.state.ground.map(|it| it.id), Some(Id(0)), "{player:?}");
    }
}

#[test]
fn one_way_ramps_hold_it_and_one_way_doors_let_it_in_but_not_out() {
    for (case, mut dice) in each_case(30) {
        let (build, speed) = (Build::any(case, &mut dice), dice.magnitude(Real::STEP, real!(0.2)));
        let top = real!(50) * dice.length(real!(0.9));
        let ramp = extruded(&[(real!(-50), -top), (real!(50), top)], [real!(-9), real!(9)]);
        let surfaces = |_| Solidity::OneWay(Dir::Y);
        let (scene, obstacles) =
            (scene_of([ramp]), Obstacles::new(Filter::ALL).with_surfaces(&surfaces));
        let mut player = Player::new(build, Vec3::Y).settled(&scene);
        for _ in 0..200 {
            assert!(player.tick_among(&scene, Vec3::X * speed, obstacles).state.ground.is_some());
        }
        assert!(player.feet().x >= speed * 199, "{speed} {player:?}");

        let (frame, surfaces) =
            (turn(dice.length(real!(360))), all_but_ground(Solidity::OneWay(Dir::X)));
        let scene = scene_of([
            ground(),
            solid(vec3!(-0.1, -3, -9), vec3!(0.1, 3, 9), dice.one_in(2)).at(frame),
        ]);
        let obstacles = Obstacles::new(Filter::ALL).with_surfaces(&surfaces);
        let mut player = Player::new(build, frame * vec3!(-2, 0, 0));
        let mut walk = |wish| {
            (0..40).for_each(|_| _ = player.tick_among(&scene, frame * wish, obstacles));
            (frame.inverse() * player.feet()).x
        };
        assert!(walk(vec3!(0.1, 0, 0)) > real!(1.99));
        assert!((build.radius..real!(0.85)).contains(&walk(vec3!(-0.1, 0, 0))));
    }
}

#[test]
fn a_step_lists_what_it_met_in_order() {
    let walls = [
        solid(vec3!(1, 0, -9), vec3!(2, 3, 9), true),
        solid(vec3!(-9, 0, 2), vec3!(9, 3, 3), false),
    ];
    let scene = scene_of([ground()].into_iter().chain(walls));
    for kind in 0..3 {
        let Player { character, state, .. } =
            Player::new(Build::usual(kind), Vec3::ZERO).settled(&scene);
        let (wish, mut buffer) = (vec3!(3, -0.1, 3), [Hit::EMPTY; 8]);
        let (step, hits) =
            character.step_with(&scene, state, wish, Filter::ALL, &mut buffer).unwrap();
        let met: Vec<_> = hits.iter().map(|hit| (hit.id.0, hit.triangle.is_some())).collect();
        assert_eq!(met, [(1, true), (2, false), (0, false)]);
        for (hit, normal) in hits.iter().zip([-Vec3::X, -Vec3::Z, Vec3::Y]) {
            assert!((hit.normal * Real::ONE).distance(normal) <= Real::STEP);
        }
        assert_eq!(
            [hits[0].point.x, hits[1].point.z, hits[2].point.y],
            [1, 2, 0].map(Real::from_int)
        );
        assert!((hits[0].point.z - real!(0.7)).abs() <= real!(0.31) && !hits.overflowed());
        assert_eq!(step.floor, Some(hits[2]));
        for room in 0..=3 {
            let mut short = vec![Hit::EMPTY; room];
            let (same, first) =
                character.step_with(&scene, state, wish, Filter::ALL, &mut short).unwrap();
            assert_eq!((same, &*first, first.overflowed()), (step, &hits[..room], room < 3));
        }
        assert_eq!(character.step(&scene, state, wish, Filter::ALL), Ok(step));
    }
}

#[test]
fn the_floor_is_the_tread_and_never_the_riser() {
    let outline = [(-9, 0), (0, 0), (0, 1), (2, 1), (2, 0), (20, 0)];
    let outline = outline.map(|(x, y)| (Real::from_int(x), real!(0.25) * y));
    let scene = scene_of([extruded(&outline, [real!(-9), real!(9)])]);
    for (case, mut dice) in each_case(18) {
        let mut player = Player::new(Build::any(case, &mut dice), vec3!(-1, 0, 0)).settled(&scene);
        let (speed, mut materials) = (dice.magnitude(real!(0.01), real!(0.3)), Vec::new());
        for _ in 0..(real!(4) / speed).to_int() {
            let step = player.tick(&scene, Vec3::X * speed);
            let (floor, ground) = (step.floor.unwrap(), step.state.ground.unwrap());
            assert_eq!(floor.triangle.map(|it| it / 2), Some(floor.material.into()));
            assert_eq!(Ground::new(floor.id, floor.point, floor.normal, Pose::IDENTITY), ground);
            materials.push(floor.material);
        }
        materials.dedup();
        assert_eq!(materials, [0, 2, 4], "{speed} {player:?}");
    }
}

#[test]
fn it_crouches_through_a_tunnel_and_stands_up_only_where_there_is_room() {
    for (case, mut dice) in each_case(30) {
        let tall = Build::any(case, &mut dice);
        let low = Build {
            half_height: dice.between(tall.radius, tall.half_height - real!(0.05)),
            ..tall
        };
        let roof =
            dice.between(low.half_height * 2 + real!(0.01), tall.half_height * 2 - real!(0.01));
        let slab = solid(
            Vec3::new(real!(1), roof, real!(-9)),
            Vec3::new(real!(3), roof + dice.length(real!(1)), real!(9)),
            dice.one_in(2),
        );
        let scene = scene_of([ground(), slab]);
        let standing = Player::new(tall, Vec3::ZERO).settled(&scene);
        let character = standing.character.with_shape(low.shape());
        let state = standing.character.change_to(&character, &scene, standing.state, Filter::ALL);
        let mut player =
            Player { build: low, character, state: state.unwrap().unwrap(), ..standing };
        assert_eq!((player.feet(), player.state.ground), (standing.feet(), standing.state.ground));
        for _ in 0..40 {
            player.tick(&scene, vec3!(0.1, 0, 0));
            let risen = character
                .change_to(&standing.character, &scene, player.state, Filter::ALL)
                .unwrap();
            let upright =
                Body::new(tall.shape(), player.feet() + Dir::Y * tall.half_height).unwrap();
            match scene.placed(Id(1)).unwrap().nearest(upright, Real::ZERO) {
                None => assert_eq!(risen.map(|it| it.position), Some(upright.pose().position)),
                Some(near) => assert!(risen.is_none() || near.distance >= -SKIN * 2, "{player:?}"),
            }
        }
        assert!(player.feet().x > real!(3.99), "{player:?}");
    }
}

#[test]
fn a_wider_shape_makes_room_beside_a_wall() {
    let scene = scene_of([ground(), solid(vec3!(0.31, 0, -9), vec3!(1, 3, 9), false)]);
    for kind in 0..3 {
        let Player { character, state, build, .. } =
            Player::new(Build::usual(kind), Vec3::ZERO).settled(&scene);
        let wide = character.with_shape(Build { radius: real!(0.5), ..build }.shape());
        let moved = character.change_to(&wide, &scene, state, Filter::ALL).unwrap().unwrap();
        assert!(moved.position.distance(state.position - vec3!(0.19, 0, 0)) <= SKIN * 2);
    }
}

#[test]
fn no_one_stands_on_a_head_or_steps_onto_a_crate_that_is_not_ground() {
    let surfaces = all_but_ground(Solidity::NotGround);
    let obstacles = Obstacles::new(Filter::ALL).with_surfaces(&surfaces);
    for (case, mut dice) in each_case(54) {
        let (build, other) = (Build::any(case, &mut dice), Build::any(case / 3, &mut dice));
        let head = Collider::new(other.shape()).at(Dir::Y * other.half_height);
        let scene =
            scene_of([ground(), head, solid(vec3!(3, 0, -9), vec3!(4, 0.2, 9), dice.one_in(2))]);
        let aside = flat(dice.point(real!(0.2))) * dice.pick(&[0, 1]);
        let mut player = Player::new(build, aside + vec3!(0, 2.5, 0));
        for _ in 0..90 {
            let ground = player.tick_among(&scene, Vec3::ZERO, obstacles).state.ground;
            assert!(
                ground.is_none_or(|it| it.id == Id(0))
                    && !scene.overlaps(player.body(), Filter::ALL),
                "{player:?}"
            );
        }
        assert!(
            player.feet().y <= SKIN * 2 && player.feet().length() < real!(1.6),
            "{other:?} {player:?}"
        );

        let mut player = Player::new(build, vec3!(2, 0, 0));
        let last = (0..30).map(|_| player.tick_among(&scene, vec3!(0.1, 0, 0), obstacles)).last();
        assert_eq!(last.unwrap().wall.map(|it| it.0), Some(Id(2)));
        assert!(player.feet().x < real!(3) && player.feet().y <= SKIN * 2, "{player:?}");
    }
}

#[test]
fn a_locked_character_keeps_z_exactly_among_obstacles_at_any_angle() {
    let mut covered = Real::ZERO;
    for (case, mut dice) in each_case(30) {
        let mut scene = scene_of([ground()]);
        for id in 1..12 {
            let shape = Build::any(id.into(), &mut dice).shape();
            let tilt = Rotation::from_axis_angle(
                dice.heading(),
                Angle::from_degrees(dice.length(real!(90))),
            );
            let place = Vec3::X * (real!(2) * id as i32 - real!(12)) + dice.point(real!(0.5));
            scene.insert(Id(id), Collider::new(shape).at(Pose::new(place, tilt))).unwrap();
        }
        let mut player =
            Player::new(Build::any(case, &mut dice), dice.point(real!(0.3)) + vec3!(0, 0.3, 0));
        player.character = player.character.with_plane_lock(Dir::Z);
        let (start, mut wish) = (player.feet(), Vec3::ZERO);
        for tick in 0..200 {
            if tick % 40 == 0 {
                (wish, player.rise) = (flat(dice.point(real!(0.2))), dice.length(real!(0.15)));
            }
            scene
                .set_pose(
                    Id(0),
                    Pose::new(
                        vec3!(0, -0.5, 0.01) * Real::ONE + vec3!(0, 0, 0.01) * tick,
                        turn(real!(0.1) * tick),
                    ),
                )
                .unwrap();
            player.tick(&scene, wish);
            assert_eq!(player.feet().z, start.z, "{player:?}");
        }
        covered += (player.feet().x - start.x).abs();
    }
    assert!(covered > Real::from_int(30));
}

#[test]
fn a_locked_character_leaves_a_thin_tile_by_the_shortest_way_in_its_plane() {
    for (case, mut dice) in each_case(45) {
        let (build, depth) = (Build::any(case, &mut dice), dice.length(real!(0.05)));
        let scene = scene_of([solid(
            Vec3::new(real!(-9), real!(-9), -depth),
            Vec3::new(real!(0), real!(9), depth),
            false,
        )]);
        let mut player = Player::new(build, Vec3::X * -dice.length(real!(3)));
        (player.character, player.gravity) = (player.character.with_plane_lock(Dir::Z), Real::ZERO);
        player.tick(&scene, Vec3::ZERO);
        assert!(player.feet().distance(Vec3::X * build.radius) <= SKIN * 3, "{player:?}");
        assert_eq!(player.feet().z, Real::ZERO);
    }
}

#[test]
fn a_lock_along_up_is_a_game_seen_from_above_and_a_slanted_one_is_refused() {
    let scene = scene_of([Collider::new(Sphere::new(real!(1)).unwrap()).at(vec3!(2, -1.2, 0.3))]);
    let (character, mut state) = (walker(bodies()[0]), CharacterState::at(Vec3::ZERO));
    for _ in 0..60 {
        let step =
            character.with_plane_lock(Dir::Y).step(&scene, state, vec3!(0.1, -0.1, 0), Filter::ALL);
        state = step.unwrap().state;
        assert_eq!(state.position.y, Real::ZERO);
    }
    assert!(state.position.x > real!(4) && state.position.z < real!(-0.5), "{state:?}");
    let slanted = character.with_plane_lock(Dir::new(vec3!(0, 1, 1)).unwrap());
    assert_eq!(slanted.step(&scene, state, Vec3::X, Filter::ALL), Err(Error::SlantedLock));
}
