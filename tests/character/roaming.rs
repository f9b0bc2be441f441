//! Long walks on rough ground and on real levels: it enters nothing, gets on, comes to rest, and
//! keeps to its speed.

use crate::dice::Dice;
use crate::stage::*;
use samehit::character::{SKIN, Step};
use samehit::*;

/// The ticks of one steady wish, and those at their end in which it must rest or move on.
const SPELL: usize = 150;
const WINDOW: usize = 60;

#[derive(Debug, Default)]
struct Tally {
    steps: u64,
    grounded: u64,
    at_a_wall: u64,
    open: u64,
    rests: u64,
    moves: u64,
    faults: Vec<String>,
}

/// Whether plain sweeps find a way to take the whole wish: up by most of a step, across, and down
/// onto flat ground that is less than a step higher, with no more than a step on the way.
fn is_open(scene: &HeapScene, player: &Player, wish: Vec3) -> bool {
    let sweep = |from: Vec3, motion| {
        let body = Body::new(player.build.shape(), from).unwrap();
        scene.sweep(Sweep::new(body, motion).unwrap(), Filter::ALL)
    };
    let Some(ground) = player.state.ground else { return false };
    let (from, up) = (player.state.position, vec3!(0, 0.28, 0));
    let is_ground =
        |hit: SweepHit| hit.normal.y() > Unit::ratio(3, 4) && hit.point.y < ground.point.y + up.y;
    sweep(from, up).is_none()
        && sweep(from + up, wish).is_none()
        && (0..=4)
            .all(|quarter| sweep(from + up + wish * quarter / 4, -up * 2).is_some_and(is_ground))
}

impl Tally {
    fn step(&mut self, scene: &HeapScene, player: &mut Player, wish: Vec3) -> Step {
        let (before, step) = (*player, player.tick(scene, wish));
        let (from, to) = (before.state.position, step.state.position);
        let mut check = |holds: bool, what: &str| {
            if !holds {
                self.faults.push(format!(
                    "{what}: {:?} {:?} {} by {wish}: {step:?}",
                    before.build, before.state, before.rise
                ));
            }
        };
        check(!scene.raycast_any(Ray::between(from, to), Filter::ALL), "crossed");

        let (moved, fall) = (flat(to - from), (before.rise - before.gravity).abs());
        let is_walking = before.state.ground.is_some() && before.rise <= Real::ZERO;
        let limit = if is_walking { wish.length() } else { wish.length().max(fall / 2) };
        check(moved.length() <= limit, "too fast");
        check(!is_walking || moved == Vec3::ZERO || moved.dot(wish) > Wide::ZERO, "went back");
        if is_walking && is_open(scene, &before, wish) {
            check(moved.distance(wish) <= wish.length() / 10 + SKIN, "held back");
            self.open += 1;
        }
        self.steps += 1;
        self.grounded += u64::from(step.state.ground.is_some());
        self.at_a_wall += u64::from(step.wall.is_some());
        step
    }

    /// Holds one wish. False if the player has fallen below `bottom`.
    fn spell(&mut self, scene: &HeapScene, player: &mut Player, wish: Vec3, bottom: Real) -> bool {
        let mut trail = Vec::new();
        // One that is just arriving in a corner at the end gets one more window to show its rest.
        for end in [SPELL, SPELL + WINDOW] {
            while trail.len() < end {
                trail.push(self.step(scene, player, wish).state);
                if player.feet().y < bottom {
                    return false;
                }
            }
            let last = &trail[end - WINDOW..];
            let strides = last.windows(2).map(|it| it[0].position.distance(it[1].position));
            let path = strides.fold(Real::ZERO, |sum, stride| sum + stride);
            let net = last[0].position.distance(last[WINDOW - 1].position);
            if path <= SKIN && last.iter().all(|it| it.ground.is_some()) {
                self.rests += 1;
                return true;
            } else if end == SPELL && net * 5 > path && path > Real::ZERO {
                self.moves += 1;
                return true;
            }
        }
        let places: Vec<_> = trail[SPELL..].iter().map(|it| it.position).collect();
        self.faults.push(format!("restless: {:?} by {wish}: {places:?}", player.build));
        true
    }
}

/// Players of all builds start at random places over the first collider, and hold one wish after another. Some start with
/// a jump.
fn roam(name: &str, level: Vec<Collider<SharedShape>>, steps: u64) -> Tally {
    let (scene, mut dice, mut tally) = (scene_of(level), Dice::new(7), Tally::default());
    let Aabb { min, max } = scene.placed(Id(0)).unwrap().bounds().unwrap();
    while tally.steps < steps {
        let above = Vec3::new(
            dice.between(min.x, max.x),
            dice.between(min.y, max.y + real!(2)),
            dice.between(min.z, max.z),
        );
        let Some(hit) = scene.raycast(Ray::new(above, Dir::NEG_Y, Real::MAX), Filter::ALL) else {
            continue;
        };
        let mut player =
            Player::new(Build::any(dice.below(3).into(), &mut dice), hit.point + vec3!(0, 0.6, 0));
        player.gravity = dice.pick(&[real!(0.0027), real!(0.0054), real!(0.011)]);
        let mut is_alive = !scene.overlaps(player.body(), Filter::ALL);
        for _ in 0..3 {
            let wish = dice.heading() * dice.magnitude(real!(0.01), real!(0.5));
            let wish = if dice.one_in(12) { Vec3::ZERO } else { wish };
            if player.state.ground.is_some() && dice.one_in(3) {
                player.rise = player.gravity * 20;
            }
            is_alive = is_alive && tally.spell(&scene, &mut player, wish, min.y - real!(3));
        }
    }
    let faults = std::mem::take(&mut tally.faults);
    println!("{name}: {tally:?}");
    assert!(
        faults.is_empty(),
        "{name}: {} faults\n{}",
        faults.len(),
        faults[..faults.len().min(40)].join("\n")
    );
    assert!(tally.grounded > steps / 4 && tally.open > 0 && tally.moves > 0, "{name}: {tally:?}");
    tally
}

#[test]
fn on_rough_ground() {
    let tally = roam("rough ground", vec![cooked(rough_ground())], crate::cases(15_000));
    assert!(tally.at_a_wall > 100 && tally.rests > 3);
}

/// Cells smaller than the body, with banks, pits and spikes on either side of the slope limit.
#[test]
fn on_crags() {
    let noise =
        |x: usize, z: usize| Real::from_bits((Digest::of(&(x as u32, z as u32)) % 65_536) as i32);
    let height = |x, z| noise(x, z) / 8 + noise(x / 3, z / 3) / 3 + noise(x / 8, z / 8) / 2;
    let heights: Vec<_> = (0..128 * 128).map(|index| height(index % 128, index / 128)).collect();
    let crags = HeightfieldBuilder::from_heights(&heights, 128, [real!(0.21); 2]).build().unwrap();
    let tally = roam("crags", vec![cooked(crags)], crate::cases(10_000));
    assert!(tally.at_a_wall > 100 && tally.rests > 3);
}

#[test]
fn among_fallen_crates_and_barrels() {
    let mut dice = Dice::new(5);
    let mut junk = |kind| {
        let tilt =
            Rotation::from_axis_angle(dice.heading(), Angle::from_degrees(dice.length(real!(90))));
        let place = flat(dice.point(real!(7))) + dice.point(real!(0.4));
        Collider::new(Build::any(kind, &mut dice).shape()).at(Pose::new(place, tilt))
    };
    let mut level = vec![solid(vec3!(-7, -1, -7), vec3!(7, 0, 7), false)];
    level.extend((0..60).map(&mut junk));
    let tally = roam("junk", level, crate::cases(10_000));
    assert!(tally.at_a_wall > 100 && tally.rests > 3);
}

#[test]
fn a_bumpy_cliff_with_no_ledge_is_not_climbed() {
    let cliff = terrain(12, |x, z| {
        let bump = Real::from_bits((Digest::of(&(x, z)) % 30_000) as i32);
        if x > 0 { real!(1.6) * x + bump } else { Real::ZERO }
    });
    let scene = scene_of([cooked(cliff)]);
    for (case, mut dice) in crate::each_case(18) {
        let mut player = Player::new(Build::any(case, &mut dice), vec3!(-1, 0, 0)).settled(&scene);
        let wish = turn(dice.between(real!(-15), real!(15)))
            * Dir::X
            * dice.magnitude(real!(0.02), real!(0.4));
        let steps: Vec<_> = (0..80).map(|_| player.tick(&scene, wish)).collect();
        assert!(steps[79].wall.is_some() && player.feet().y < real!(0.3), "{wish} {player:?}");
    }
}

/// `SAMEHIT_SCALE=100` makes the four a million steps.
fn on_real_level(name: &str, steps: u64) {
    let Some(data) = samehit_oracle::real_data() else { return };
    let path = data.join(name);
    let bytes = if name.ends_with(".png") {
        let map = samehit_cook::read_heightmap(path).unwrap();
        let builder = HeightfieldBuilder::new(&map.samples, map.columns as _, [Real::ONE; 2]);
        builder.range(Real::ZERO, real!(80)).build()
    } else {
        let model = samehit_cook::read_model(path, &Default::default()).unwrap();
        MeshBuilder::new(&model.vertices, &model.triangles).build()
    };
    roam(name, vec![cooked(bytes.unwrap())], crate::cases(steps));
}

#[test]
fn real_levels_dungeon() {
    on_real_level("meshes/dungeon.obj", 3000);
}

#[test]
fn real_levels_nav_test() {
    on_real_level("meshes/nav_test.obj", 3000);
}

#[test]
fn real_levels_mountain_mesh() {
    on_real_level("meshes/mountain.obj", 2000);
}

#[test]
fn real_levels_mountain_heightfield() {
    on_real_level("mountain_heights.png", 2000);
}
