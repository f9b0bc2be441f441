//! Any step up to the step height is climbed, at any speed, angle and tick rate.

use crate::dice::Dice;
use crate::each_case;
use crate::stage::*;
use samehit::character::SKIN;
use samehit::*;

const WIDE: [Real; 2] = [real!(-400), real!(400)];

/// A flight that starts at x = 0 and rises toward +X, on the ground.
fn stairs(rise: Real, run: Real, count: i32, as_mesh: bool) -> Vec<Collider<SharedShape>> {
    if as_mesh {
        let corners = (0..count).flat_map(|i| [(run * i, rise * i), (run * i, rise * (i + 1))]);
        let ends = [(real!(-50), Real::ZERO), (real!(50), rise * count)];
        return vec![extruded(
            &[&ends[..1], &corners.collect::<Vec<_>>(), &ends[1..]].concat(),
            WIDE,
        )];
    }
    let step = |i| {
        let min = Vec3::new(run * i, real!(-1), WIDE[0]);
        solid(min, Vec3::new(real!(50), rise * (i + 1), WIDE[1]), false)
    };
    (0..count).map(step).chain([ground()]).collect()
}

/// A walk toward what starts at x = 0 of a frame that is turned about Y.
#[derive(Debug)]
struct Approach {
    player: Player,
    frame: Rotation,
    /// In the frame.
    wish: Vec3,
}

impl Approach {
    fn new(build: Build, speed: Real, degrees_off_edge: Real) -> Self {
        let wish = turn(real!(90) - degrees_off_edge) * Dir::X * speed;
        Self { player: Player::new(build, Vec3::ZERO), frame: Rotation::IDENTITY, wish }
    }

    /// With a speed toward the edge of at least `slowest`.
    fn any(case: u64, dice: &mut Dice, slowest: Real) -> Self {
        let (build, slant) = (Build::any(case, dice), dice.magnitude(real!(1), real!(90)));
        let degrees = dice.pick(&[slant, slant, real!(90)]);
        let speed =
            dice.magnitude(slowest / Angle::from_degrees(degrees).sin().to_real(), real!(1));
        let mut approach = Self::new(build, speed, degrees);
        approach.player.gravity =
            dice.pick(&[Real::ZERO, real!(0.0002), real!(0.0027), real!(0.1)]);
        let any = turn(dice.length(real!(360)));
        approach.frame = dice.pick(&[Rotation::IDENTITY, any]);
        approach
    }

    /// Starts `gap` short of touching an upright wall at x = 0, and walks for as many ticks as it
    /// takes to cover `gap + distance` in the open. Returns the feet in the frame.
    fn walk(&mut self, parts: Vec<Collider<SharedShape>>, gap: Real, distance: Real) -> Vec3 {
        let frame = Pose::from(self.frame);
        let scene = scene_of(parts.into_iter().map(|it| it.clone().at(frame * it.pose)));
        let start = -Vec3::X * (self.reach() + gap);
        self.player.state = Player::new(self.player.build, self.frame * start).state;
        self.player = self.player.settled(&scene);
        let wish = self.frame * self.wish;
        // Turning has rounded the wish, which matters at a crawl.
        let speed = (self.frame.inverse() * (wish * 256)).x;
        for _ in 0..=((gap + distance) * 256 / speed).to_int() {
            let before = self.player.feet();
            self.player.tick(&scene, wish);
            assert!(flat(self.player.feet() - before).length() <= wish.length(), "{self:?}");
        }
        frame.inverse_transform_point(self.player.feet())
    }

    /// How far the body reaches along the frame's X.
    fn reach(&self) -> Real {
        let (Build { kind, radius, .. }, axis) = (self.player.build, self.frame * Vec3::X);
        if kind == 1 { radius * (axis.x.abs() + axis.z.abs()) } else { radius }
    }

    /// It ends at `height`, and has lost no more than a fiftieth of its way.
    #[track_caller]
    fn assert_arrives(&mut self, parts: Vec<Collider<SharedShape>>, past: Real, height: Real) {
        let (gap, distance) = (self.wish.x * real!(2.5), self.reach() * 2 + past + real!(0.05));
        let feet = self.walk(parts, gap, distance);
        let is_across = feet.x >= distance - self.reach() - distance / 50;
        let is_up = (feet.y - height).abs() <= SKIN * 4 && self.player.state.ground.is_some();
        assert!(is_across && is_up, "at {feet}, not past {past} and at {height}: {self:?}");
    }
}

#[test]
fn brisk_stairs_a_grazed_lip_and_a_crawl() {
    for (kind, as_mesh) in (0..3).flat_map(|kind| [(kind, false), (kind, true)]) {
        let walk = |speed, degrees| Approach::new(Build::usual(kind), speed, degrees);
        let (rise, run, lip) = (real!(0.18), real!(0.28), real!(0.01));
        walk(real!(0.3), real!(90)).assert_arrives(
            stairs(rise, run, 12, as_mesh),
            run * 11,
            rise * 12,
        );
        walk(real!(0.025), real!(10)).assert_arrives(stairs(lip, run, 1, as_mesh), Real::ZERO, lip);
        walk(real!(0.0009), real!(90)).assert_arrives(
            stairs(rise, run, 1, as_mesh),
            Real::ZERO,
            rise,
        );
    }
}

#[test]
fn any_stairs_are_climbed_at_full_speed() {
    for (case, mut dice) in each_case(150) {
        let mut approach = Approach::any(case, &mut dice, real!(0.004));
        let height = dice.between(real!(0.1), real!(0.5));
        approach.player.character = approach.player.character.with_step_height(height);
        let (lower, count) = (dice.magnitude(real!(0.004), height), 1 + dice.below(5) as i32);
        let (rise, run) = (dice.pick(&[lower, height]), dice.between(real!(0.1), real!(0.5)));
        let parts = stairs(rise, run, count, dice.one_in(2));
        approach.assert_arrives(parts, run * (count - 1), rise * count);
    }
}

#[test]
fn a_crawl_at_any_angle_gets_it_onto_a_step() {
    for (case, mut dice) in each_case(18) {
        let mut approach = Approach::any(case, &mut dice, real!(0.004));
        approach.wish =
            approach.wish * (dice.magnitude(real!(0.0002), real!(0.001)) / approach.wish.x);
        let rise = dice.magnitude(real!(0.01), real!(0.3));
        approach.assert_arrives(stairs(rise, Real::ONE, 1, dice.one_in(2)), Real::ZERO, rise);
    }
}

#[test]
fn a_step_on_a_ramp_is_measured_from_the_ramp() {
    for (case, mut dice) in each_case(45) {
        let mut approach = Approach::any(case, &mut dice, real!(0.004));
        let (foot, is_low) = (dice.length(real!(1.8)), case / 3 % 2 == 0);
        let top = foot + if is_low { dice.length(real!(0.3)) } else { real!(0.32) };
        let outline =
            [(Real::ZERO, Real::ZERO), (real!(2), foot), (real!(2), top), (real!(50), top)];
        let parts = vec![extruded(&outline, WIDE), ground()];
        if is_low {
            approach.assert_arrives(parts, real!(2), top);
        } else {
            let feet = approach.walk(parts, real!(0.1), real!(4));
            assert!((real!(1.2)..real!(2)).contains(&feet.x), "{foot} {feet} {approach:?}");
        }
    }
}

#[test]
fn a_few_steps_a_tick_get_it_onto_a_step() {
    for (case, mut dice) in each_case(24) {
        // A low capsule, so that it meets the riser with its side as the others do.
        let build = Build { radius: real!(0.15), ..Build::usual(case) };
        let speed = Real::from_bits(1 + dice.below(12) as i32);
        let mut approach = Approach::new(build, speed, real!(90));
        approach.wish.z = dice.length(real!(0.01));
        let rise = dice.between(real!(0.15), real!(0.3));
        let feet = approach.walk(stairs(rise, Real::ONE, 1, dice.one_in(2)), SKIN * 2, SKIN * 4);
        let ground = approach.player.state.ground.unwrap().point;
        assert!(feet.x >= SKIN * 3 - build.radius, "{feet} {approach:?}");
        assert!((ground.y - rise).abs() <= MAX_ERROR, "{ground} {approach:?}");
    }
}

#[test]
fn slanted_risers_logs_ridges_and_low_fences_are_steps() {
    for (case, mut dice) in each_case(120) {
        let mut approach = Approach::any(case, &mut dice, real!(0.004));
        let (zero, height) = (Real::ZERO, dice.between(real!(0.03), real!(0.29)));
        let run = height * dice.between(real!(0.05), real!(0.95));
        let mesh = |outline: &[_]| vec![extruded(outline, WIDE), ground()];
        match case / 3 % 4 {
            0 => {
                let kerb = mesh(&[(zero, zero), (run, height), (real!(50), height)]);
                approach.assert_arrives(kerb, run, height);
            }
            1 => approach.assert_arrives(
                mesh(&[(zero, zero), (run, height), (run * 2, zero)]),
                Real::ONE,
                zero,
            ),
            2 => approach.assert_arrives(mesh(&[(zero, zero), (zero, height)]), real!(0.5), zero),
            _ => {
                let [a, b] = WIDE.map(|z| Vec3::new(height / 2, height / 2, z));
                let (log, pose) = Capsule::between(a, b, height / 2).unwrap();
                approach.assert_arrives(
                    vec![Collider::new(log).at(pose), ground()],
                    Real::ONE,
                    zero,
                );
            }
        }
    }
}

#[test]
fn it_steps_over_a_threshold_under_a_low_lintel() {
    for (case, mut dice) in each_case(45) {
        let mut approach = Approach::any(case, &mut dice, real!(0.004));
        let rise = dice.between(real!(0.01), real!(0.2));
        let top =
            rise + approach.player.build.half_height * 2 + dice.between(real!(0.01), real!(0.08));
        let mut parts = stairs(rise, Real::ONE, 1, dice.one_in(2));
        parts.push(solid(Vec3::new(Real::ZERO, top, WIDE[0]), vec3!(50, 9, 400), dice.one_in(2)));
        approach.assert_arrives(parts, Real::ZERO, rise);
    }
}

#[test]
fn it_climbs_stairs_while_it_presses_on_the_wall_beside_them() {
    for (case, mut dice) in each_case(45) {
        let speed = dice.magnitude(real!(0.01), real!(0.5));
        let degrees = dice.between(real!(20), real!(85));
        let mut approach = Approach::new(Build::any(case, &mut dice), speed, degrees);
        let mut parts = stairs(real!(0.2), real!(0.3), 4, dice.one_in(2));
        let side = -approach.player.build.radius - dice.length(real!(0.2));
        parts.push(solid(vec3!(-50, 0, -9), Vec3::new(real!(50), real!(9), side), dice.one_in(2)));
        approach.assert_arrives(parts, real!(0.9), real!(0.8));
    }
}

#[test]
fn a_taller_step_is_a_wall_to_slide_along() {
    for (case, mut dice) in each_case(90) {
        let mut approach = Approach::any(case, &mut dice, real!(0.01));
        let rise = dice.between(real!(0.305), real!(0.6));
        let run = rise * dice.pick(&[Real::ZERO, Real::ZERO, real!(0.3), real!(0.9)]);
        let outline = [(Real::ZERO, Real::ZERO), (run, rise), (real!(50), rise)];
        let parts = match run == Real::ZERO {
            true => stairs(rise, Real::ONE, 1, dice.one_in(2)),
            false => vec![extruded(&outline, WIDE), ground()],
        };
        let feet = approach.walk(parts, real!(0.1), Real::ONE);
        let along = approach.wish.z * ((real!(1.1) / approach.wish.x).to_int() + 1);
        assert!(feet.x < Real::ZERO && feet.y < real!(0.01), "{rise} {run} {feet} {approach:?}");
        assert!(
            (feet.z - along).abs() <= along.abs() / 20 + real!(0.01),
            "{feet} {along} {approach:?}"
        );
    }
}
