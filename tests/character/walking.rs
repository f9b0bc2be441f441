//! The character mover, on made-up obstacles, on real levels, and in a game with a late joiner.

use crate::dice::Dice;
use crate::world::terrain;
use samehit::character::{Character, CharacterState, SKIN, Step};
use samehit::*;

/// From the centre of each body to its feet.
const HEIGHT: Real = real!(0.9);

fn bodies() -> [Shape<'static>; 3] {
    [
        Capsule::new(real!(0.5), real!(0.4)).unwrap().into(),
        Cuboid::new(vec3!(0.4, 0.9, 0.4)).unwrap().into(),
        Cylinder::new(HEIGHT, real!(0.4)).unwrap().into(),
    ]
}

fn walker(body: Shape) -> Character {
    Character::new(body).with_step_height(real!(0.3)).with_snap_distance(real!(0.3))
}

fn block(min: Vec3, max: Vec3) -> (Shape<'static>, Pose) {
    (Cuboid::new((max - min) / 2).unwrap().into(), ((min + max) / 2).into())
}

fn floor() -> (Shape<'static>, Pose) {
    block(vec3!(-50, -1, -50), vec3!(50, 0, 50))
}

/// A half-space through `(x, 0, 0)` that rises towards +X.
fn slope(x: i32, degrees: i32) -> (Shape<'static>, Pose) {
    let turn = Rotation::from_axis_angle(Dir::Z, Angle::ratio(degrees, 360));
    (Plane::new(turn * Dir::Y).into(), Vec3::from_ints(x, 0, 0).into())
}

fn level<'a>(parts: impl IntoIterator<Item = (Shape<'a>, Pose)>) -> FixedScene<'a, 200> {
    let mut scene = FixedScene::new();
    (0..).zip(parts).for_each(|(id, (shape, pose))| {
        scene.insert(Id(id), Collider::new(shape).at(pose)).unwrap()
    });
    scene
}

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

/// A bot that runs, turns and jumps at random.
#[derive(Clone)]
struct Bot {
    state: CharacterState,
    heading: Vec3,
    rise: Real,
}

impl Bot {
    fn at(position: Vec3) -> Self {
        Self { state: CharacterState::at(position), heading: Vec3::ZERO, rise: Real::ZERO }
    }

    fn step<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        body: Shape,
        dice: &mut Dice,
        filter: Filter,
    ) -> Step {
        if dice.one_in(40) {
            let speed = dice.pick(&[real!(0.05), real!(0.2), real!(0.2), real!(0.5)]);
            self.heading = dice.point(speed).reject_from(Dir::Y);
        }
        self.rise = match self.state.ground {
            Some(_) if dice.one_in(50) => real!(0.2),
            Some(_) => real!(-0.01),
            None => (self.rise - real!(0.01)).max(real!(-2)),
        };
        let step = walker(body)
            .step(scene, self.state, self.heading + Dir::Y * self.rise, filter)
            .unwrap();
        self.state = step.state;
        step
    }
}

/// Bots roam over a level. After each step the body is in no surface, and its centre has crossed
/// none, by an exact ray. Returns how many steps met a wall.
fn roam(name: &str, bytes: &[u8], steps: u64) -> u64 {
    let (scene, mut dice) =
        (level([(Shape::from_bytes(bytes).unwrap(), Pose::IDENTITY)]), Dice::new(7));
    let bounds = scene.placed(Id(0)).unwrap().bounds().unwrap();
    let (mut taken, mut grounded, mut blocked, mut deepest) = (0, 0, 0, Real::MAX);
    while taken < steps {
        let (body, share) = (dice.pick(&bodies()), [(); 3].map(|()| dice.length(Real::ONE)));
        let size = bounds.max - bounds.min;
        let above = bounds.min
            + Vec3::new(size.x * share[0], size.y * share[1] + real!(2), size.z * share[2]);
        let Some(hit) = scene.raycast(Ray::new(above, Dir::NEG_Y, Real::MAX), Filter::ALL) else {
            continue;
        };
        let mut bot = Bot::at(hit.point + vec3!(0, 1.5, 0));
        if scene.overlaps(Body::new(body, bot.state.position).unwrap(), Filter::ALL) {
            continue;
        }
        for _ in 0..(steps - taken).min(500) {
            let (before, step) = (bot.clone(), bot.step(&scene, body, &mut dice, Filter::ALL));
            let (from, to) = (before.state.position, step.state.position);
            let gap = scene
                .nearest(Body::new(body, to).unwrap(), SKIN, Filter::ALL)
                .map_or(SKIN, |it| it.distance);
            assert!(
                !step.is_stuck && gap >= Real::ZERO,
                "{name}: {body:?} from {:?} by {} {} to {step:?}: {gap}",
                before.state,
                bot.heading,
                bot.rise
            );
            assert!(
                !scene.raycast_any(Ray::between(from, to), Filter::ALL),
                "{name}: {body:?} from {from} to {to}"
            );
            (taken, deepest) = (taken + 1, deepest.min(gap));
            grounded += u64::from(step.state.ground.is_some());
            blocked += u64::from(step.wall.is_some());
            if to.y < bounds.min.y - real!(3) {
                break;
            }
        }
    }
    println!(
        "{name}: {taken} steps, {grounded} on the ground, {blocked} at a wall, least gap {deepest}"
    );
    assert!(grounded > steps / 10);
    blocked
}

fn rough_ground() -> Vec<u8> {
    terrain(12, |x, z| {
        Real::from_bits((Digest::of(&(x, z)) % 60_000) as i32) * (1 + (x * x + z * z) / 60)
    })
}

#[test]
fn bots_never_enter_rough_ground() {
    assert!(roam("rough ground", &rough_ground(), crate::cases(10_000)) > 100);
}

/// `SAMEHIT_SCALE=100` makes it a million steps.
#[test]
fn bots_never_enter_real_levels() {
    let Some(data) = std::env::var_os("SAMEHIT_DATA").map(std::path::PathBuf::from) else { return };
    for name in ["meshes/dungeon.obj", "meshes/nav_test.obj"] {
        let model = samehit_cook::read_model(data.join(name), &Default::default()).unwrap();
        let mesh = MeshBuilder::new(&model.vertices, &model.triangles).build().unwrap();
        assert!(roam(name, &mesh, crate::cases(3500)) > 30);
    }
    let map = samehit_cook::read_heightmap(data.join("mountain_heights.png")).unwrap();
    let mountain = HeightfieldBuilder::new(&map.samples, map.columns as _, [Real::ONE; 2])
        .range(Real::ZERO, real!(80));
    roam("mountain_heights.png", &mountain.build().unwrap(), crate::cases(3000));
}

/// Bots, a lift, and balls that come and go. Returns a digest of all that a game would react to.
fn tick<S: Storage>(
    scene: &mut Scene<S>,
    bots: &mut [Bot],
    touches: &mut Touches<256>,
    tick: u32,
) -> u64
where
    S::Geometry: From<Sphere>,
{
    let (mut dice, mut digest) = (Dice::new(tick.into()), Digest::new());
    let lift = real!(1.5) * Angle::ratio(tick as i32 % 300, 300).sin();
    scene.set_pose(Id(1), Dir::Y * lift).unwrap();
    for (id, bot) in (2..).zip(bots) {
        let step = bot.step(scene, bodies()[0], &mut dice, Filter::ALL.with_group(id));
        if step.is_stuck || step.state.position.y < real!(-5) {
            *bot = Bot::at(vec3!(0, 9, 0) + dice.point(real!(4)));
        }
        scene.set_pose(Id(id), bot.state.position).unwrap();
        let sight = Ray::between(bot.state.position, dice.point(real!(6)));
        digest.add(&step).add(&scene.raycast(sight, Filter::ALL.with_group(id)));
    }
    let (id, ball) =
        (Id(100 + dice.below(40)), Collider::new(Sphere::new(dice.length(real!(0.8))).unwrap()));
    if scene.remove(id).is_err() {
        scene.insert(id, ball.at(dice.point(real!(6))).with_sensor(dice.one_in(2))).unwrap();
    }
    let before = std::mem::replace(touches, Touches::of(scene, real!(0.01)).unwrap());
    touches.since(&before).for_each(|event| _ = digest.add(&event));
    digest
        .add(&*scene.contacts(real!(0.01), &mut [Manifold::EMPTY; 32]))
        .add(&scene.checksum())
        .finish()
}

#[test]
fn a_late_joiner_on_another_broad_phase_stays_identical_for_ten_thousand_ticks() {
    let (ground, mut host) = (rough_ground(), HeapScene::with_capacity(500).unwrap());
    let shared = SharedShape::from_bytes(ground.clone()).unwrap();
    host.insert(Id(0), Collider::new(shared).with_static(true)).unwrap();
    host.insert(Id(1), Collider::new(Cuboid::new(vec3!(2, 0.25, 2)).unwrap()).with_static(true))
        .unwrap();
    let mut bots: Vec<_> = (0..3).map(|index| Bot::at(Vec3::from_ints(2 * index, 6, 0))).collect();
    (2..5).for_each(|id| host.insert(Id(id), Collider::new(bodies()[0]).with_group(id)).unwrap());
    let mut touches = Touches::EMPTY;
    (0..500).for_each(|now| _ = tick(&mut host, &mut bots, &mut touches, now));

    let (mut joiner, mut bytes) = (FixedScene::<50>::new(), vec![0; host.snapshot_len()]);
    host.snapshot(&mut bytes).unwrap();
    joiner.set_broad_phase(BroadPhase::hash(real!(2)).unwrap());
    joiner
        .restore(Snapshot::from_bytes(&bytes).unwrap(), |_| Shape::from_bytes(&ground).ok())
        .unwrap();
    let (mut joiner_bots, mut joiner_touches) = (bots.clone(), touches);
    for now in 500..10_500 {
        let expected = tick(&mut host, &mut bots, &mut touches, now);
        assert_eq!(
            tick(&mut joiner, &mut joiner_bots, &mut joiner_touches, now),
            expected,
            "tick {now}"
        );
    }
}
