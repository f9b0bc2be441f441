//! One scripted game: load a level, walk, shoot, topple crates, roll back, check a robot. Each
//! binding plays it too, and must print the same lines.
//!
//! `scenario FOLDER` also leaves the cooked `level.samehit` and `arm.samehit` there for them.

use std::path::{Path, PathBuf};
use std::{env, error, fs};

use samehit::character::{Character, CharacterState};
use samehit::dynamics::{DynamicsSnapshot, HeapDynamics, RigidBody, Workspace};
use samehit::robot::{Checker, LinkFrame, Motion, Part, Robot, Verdict};
use samehit::{
    Angle, Body, Capsule, Collider, Cuboid, Dir, Filter, Geometry, HeapScene, Id, Pose, Ray,
    RayHit, Real, Rotation, SharedShape, Sphere, Sweep, Vec3, Wide, real, vec3,
};

type Result<T = ()> = std::result::Result<T, Box<dyn error::Error>>;

const LEVEL: Id = Id(0);
const TOP_CRATE: Id = Id(4);

/// FNV-1a over 64-bit words in place of bytes. A number goes in as its raw bits, sign-extended.
struct Digest(u64);

impl Digest {
    fn add(&mut self, word: impl Into<i128>) {
        self.0 = (self.0 ^ word.into() as u64).wrapping_mul(0x100_0000_01b3);
    }

    fn add_all(&mut self, words: [i32; 3]) {
        words.into_iter().for_each(|word| self.add(word));
    }

    /// It runs on from stage to stage, so the first line that differs names the fault.
    fn print(&self, stage: &str) {
        println!("{stage} {:016x}", self.0);
    }
}

struct Game {
    level: SharedShape,
    scene: HeapScene,
    dynamics: HeapDynamics,
    digest: Digest,
}

fn main() -> Result {
    let folder = env::args_os().nth(1).map(PathBuf::from);
    let cook = |source: &str, name: &str| -> Result<Vec<u8>> {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
        let bytes = samehit_cook::cook(source, &Default::default())?.bytes;
        folder.iter().try_for_each(|folder| fs::write(folder.join(name), &bytes))?;
        Ok(bytes)
    };

    let mut game = Game::load(cook("level.obj", "level.samehit")?)?;
    game.digest.print("load");
    let player = game.walk()?;
    game.digest.print("walk");
    let shot = game.shoot(player)?;
    game.digest.print("shoot");
    let saved = game.topple(shot)?;
    game.digest.print("topple");
    game.roll_back(&saved)?;
    game.digest.print("rollback");
    game.check_robot(&cook("arm.urdf", "arm.samehit")?)?;
    game.digest.print("robot");
    Ok(())
}

impl Game {
    /// The yard, and a tower of four crates.
    fn load(cooked: Vec<u8>) -> Result<Self> {
        let level = SharedShape::from_bytes(cooked)?;
        let (mut scene, mut dynamics) = (HeapScene::with_capacity(16)?, HeapDynamics::new());
        scene.insert(LEVEL, Collider::new(level.clone()).with_static(true))?;
        for number in 1..=4 {
            let (id, height) = (Id(number as u32), Real::from_int(number) - real!(0.5));
            let cuboid = Collider::new(Cuboid::new(vec3!(0.5, 0.5, 0.5))?);
            scene.insert(id, cuboid.at(Vec3::new(real!(0), height, real!(-5))))?;
            dynamics.insert(&scene, id, RigidBody::of_mass(real!(20)))?;
        }
        let mut digest = Digest(0xcbf2_9ce4_8422_2325);
        digest.add(scene.checksum());
        Ok(Self { level, scene, dynamics, digest })
    }

    /// Up the kerb, and along the wall. It gives where the player ends.
    fn walk(&mut self) -> Result<Vec3> {
        let player = Character::new(Capsule::new(real!(0.5), real!(0.25))?)
            .with_step_height(real!(0.375))
            .with_snap_distance(real!(0.25));
        let (mut state, wish) =
            (CharacterState::at(vec3!(0, 1, 0)), vec3!(0.125, -0.0625, 0.03125));
        for _ in 0..90 {
            state = player.step(&self.scene, state, wish, Filter::ALL)?.state;
            self.digest.add_all(state.position.to_bits());
            self.digest.add(state.ground.is_some());
        }
        assert!(is_near(state.position.x, real!(7.75)), "the wall stops the player");
        assert!(is_near(state.position.y, real!(1)), "the player is on the terrace");
        Ok(state.position)
    }

    /// A fan of rays up the tower, and a thrown ball. It gives the hit on the top crate.
    fn shoot(&mut self, from: Vec3) -> Result<RayHit> {
        let mut last = None;
        for height in -2..=7 {
            let to = Vec3::new(real!(0), Real::from_int(height) / 2, real!(-5));
            let hit = self.scene.raycast(Ray::between(from, to), Filter::ALL).ok_or("a miss")?;
            self.digest.add(hit.id.0);
            self.digest.add(hit.distance.to_bits());
            self.digest.add_all(hit.point.to_bits());
            self.digest.add_all(hit.normal.to_bits());
            last = Some(hit);
        }
        let ball = Body::new(Sphere::new(real!(0.125))?, from)?;
        let throw = Sweep::new(ball, vec3!(0, 1.5, -5) - from)?;
        let hit = self.scene.sweep(throw, Filter::ALL).ok_or("the ball misses")?;
        assert_eq!(hit.id, Id(2), "the ball strikes the second crate");
        self.digest.add_all(hit.position.to_bits());
        Ok(last.filter(|hit| hit.id == TOP_CRATE).ok_or("the last ray misses the top crate")?)
    }

    /// It gives a snapshot from 20 ticks into the fall.
    fn topple(&mut self, shot: RayHit) -> Result<Vec<u8>> {
        self.dynamics.apply_impulse(&self.scene, shot.id, vec3!(-80, 0, -60), Some(shot.point))?;
        self.play(20);
        let mut saved = vec![0; self.dynamics.snapshot_len(&self.scene)];
        self.dynamics.snapshot(&self.scene, &mut saved)?;
        saved.iter().for_each(|&byte| self.digest.add(byte));
        self.play(160);
        let top = self.scene.get(TOP_CRATE).ok_or("no crate")?.pose.position;
        assert!(is_near(top.y, real!(0.5)), "the top crate lies on the ground, not at {top}");
        self.digest.add_all(top.to_bits());
        Ok(saved)
    }

    fn roll_back(&mut self, saved: &[u8]) -> Result {
        let end = self.dynamics.checksum(&self.scene);
        let geometry = |key| Some(self.level.clone()).filter(|it| it.shape().key() == Some(key));
        self.dynamics.restore(&mut self.scene, DynamicsSnapshot::from_bytes(saved)?, geometry)?;
        assert_ne!(self.dynamics.checksum(&self.scene), end, "the state is an earlier one");
        self.play(160);
        assert_eq!(self.dynamics.checksum(&self.scene), end, "the replay ends alike");
        Ok(())
    }

    fn play(&mut self, ticks: u32) {
        let mut workspace = Workspace::new();
        for _ in 0..ticks {
            self.dynamics.step(&mut self.scene, &mut workspace);
            self.digest.add(self.dynamics.checksum(&self.scene));
        }
    }

    /// An arm stands by the wall. It may lean away from it, and not toward it.
    fn check_robot(&mut self, cooked: &[u8]) -> Result {
        let upright = Rotation::from_axis_angle(Dir::X, Angle::from_degrees(real!(-90)));
        let checker = Checker::new(Robot::from_bytes(cooked)?)
            .at(Pose::new(vec3!(7.5, 0.375, 0), upright))
            .with_scene(&self.scene)
            .with_margin(real!(0.015625))?;
        let [home, away, toward] =
            [[0, 0], [-2, -1], [2, 1]].map(|halves| halves.map(|it| Wide::ratio(it, 2)));
        let mut frames = [LinkFrame::EMPTY; 3];

        for (state, collides) in [(home, false), (away, false), (toward, true)] {
            let posture = checker.posture(&state, &mut frames)?;
            assert_eq!(posture.collides(), collides);
            self.digest.add(posture.clearance().ok_or("no pair")?.distance.to_bits());
            self.digest.add_all(posture.link_pose(2).ok_or("no link")?.position.to_bits());
        }
        let blocked = Verdict::Blocked(Part::Link(2), Part::Collider(LEVEL));
        for (to, verdict) in [(away, Verdict::Free), (toward, blocked)] {
            let mut motion = Motion::new(&home, &to);
            assert_eq!(checker.advance(&mut motion, 1_000_000, &mut frames)?, verdict);
            self.digest.add(motion.verified().to_bits());
        }
        Ok(())
    }
}

fn is_near(value: Real, wanted: Real) -> bool {
    (value - wanted).abs() < real!(0.015625)
}
