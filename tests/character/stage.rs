//! Bodies, levels, and a player that a test steers as a game would.

use crate::dice::Dice;
use samehit::character::{Character, CharacterState, Obstacles, SKIN, Step};
use samehit::*;

/// From the centre of each body to its feet.
pub const HEIGHT: Real = real!(0.9);

pub fn bodies() -> [Shape<'static>; 3] {
    [
        Capsule::new(real!(0.5), real!(0.4)).unwrap().into(),
        Cuboid::new(vec3!(0.4, 0.9, 0.4)).unwrap().into(),
        Cylinder::new(HEIGHT, real!(0.4)).unwrap().into(),
    ]
}

pub fn walker(body: Shape) -> Character {
    Character::new(body).with_step_height(real!(0.3)).with_snap_distance(real!(0.3))
}

pub fn block(min: Vec3, max: Vec3) -> (Shape<'static>, Pose) {
    (Cuboid::new((max - min) / 2).unwrap().into(), ((min + max) / 2).into())
}

pub fn floor() -> (Shape<'static>, Pose) {
    block(vec3!(-50, -1, -50), vec3!(50, 0, 50))
}

/// A half-space through `(x, 0, 0)` that rises towards +X.
pub fn slope(x: i32, degrees: i32) -> (Shape<'static>, Pose) {
    let turn = Rotation::from_axis_angle(Dir::Z, Angle::ratio(degrees, 360));
    (Plane::new(turn * Dir::Y).into(), Vec3::from_ints(x, 0, 0).into())
}

pub fn level<'a>(parts: impl IntoIterator<Item = (Shape<'a>, Pose)>) -> FixedScene<'a, 200> {
    let mut scene = FixedScene::new();
    (0..).zip(parts).for_each(|(id, (shape, pose))| {
        scene.insert(Id(id), Collider::new(shape).at(pose)).unwrap()
    });
    scene
}

/// A box, as one solid or as a mesh of triangles that face out.
pub fn solid(min: Vec3, max: Vec3, as_mesh: bool) -> Collider<SharedShape> {
    if !as_mesh {
        return Collider::new(Cuboid::new((max - min) / 2).unwrap()).at((min + max) / 2);
    }
    let profile = [(min.x, min.y), (min.x, max.y), (max.x, max.y), (max.x, min.y), (min.x, min.y)];
    extruded(&profile, [min.z, max.z])
}

/// A mesh with this outline in X and Y, drawn out along Z. It faces left of the way that the
/// outline runs, and each stretch's material is its index.
pub fn extruded(outline: &[(Real, Real)], ends: [Real; 2]) -> Collider<SharedShape> {
    let vertices: Vec<_> =
        outline.iter().flat_map(|&(x, y)| ends.map(|z| Vec3::new(x, y, z))).collect();
    let starts = (0..vertices.len() as u32 - 2).step_by(2);
    let triangles: Vec<_> =
        starts.flat_map(|i| [[i, i + 1, i + 2], [i + 2, i + 1, i + 3]]).collect();
    let materials: Vec<_> = (0..triangles.len() as u16).map(|index| index / 2).collect();
    cooked(MeshBuilder::new(&vertices, &triangles).materials(&materials).build().unwrap())
}

pub fn cooked(bytes: Vec<u8>) -> Collider<SharedShape> {
    Collider::new(SharedShape::from_bytes(bytes).unwrap())
}

pub fn ground() -> Collider<SharedShape> {
    solid(vec3!(-60, -1, -400), vec3!(60, 0, 400), false)
}

/// The colliders get the ids from zero up.
pub fn scene_of(colliders: impl IntoIterator<Item = Collider<SharedShape>>) -> HeapScene {
    let mut scene = HeapScene::with_capacity(64).unwrap();
    (0..).zip(colliders).for_each(|(id, collider)| scene.insert(Id(id), collider).unwrap());
    scene
}

/// A mesh of squares from `-half` to `half`, lifted by `height`.
pub fn terrain(half: i32, height: impl Fn(i32, i32) -> Real) -> Vec<u8> {
    let corner = |x, z| Vec3 { y: height(x, z), ..Vec3::from_ints(x, 0, z) };
    let cells = (-half..half).flat_map(|z| (-half..half).map(move |x| (x, z)));
    let halves = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
    let soup: Vec<_> = cells.flat_map(|(x, z)| halves.map(|(i, j)| corner(x + i, z + j))).collect();
    let triangles: Vec<_> = (0..soup.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
    MeshBuilder::new(&soup, &triangles).build().unwrap()
}

pub fn rough_ground() -> Vec<u8> {
    terrain(12, |x, z| {
        Real::from_bits((Digest::of(&(x, z)) % 60_000) as i32) * (1 + (x * x + z * z) / 60)
    })
}

pub fn turn(degrees: Real) -> Rotation {
    Rotation::from_axis_angle(Dir::Y, Angle::from_degrees(degrees))
}

pub fn flat(motion: Vec3) -> Vec3 {
    motion.reject_from(Dir::Y)
}

/// A capsule, a box or a cylinder, by `kind`.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    pub kind: u64,
    pub radius: Real,
    pub half_height: Real,
}

impl Build {
    /// 1.8 tall with a radius of 0.3.
    pub fn usual(kind: u64) -> Self {
        Self { kind: kind % 3, radius: real!(0.3), half_height: HEIGHT }
    }

    /// The usual size one time in three.
    pub fn any(kind: u64, dice: &mut Dice) -> Self {
        let radius = dice.between(real!(0.15), real!(0.5));
        let other =
            Self { kind: kind % 3, radius, half_height: dice.between(real!(0.6), real!(1.2)) };
        dice.pick(&[other, other, Self::usual(kind)])
    }

    pub fn shape(self) -> Shape<'static> {
        let Self { kind, radius, half_height } = self;
        match kind {
            0 => Capsule::new(half_height - radius, radius).unwrap().into(),
            1 => Cuboid::new(Vec3::new(radius, half_height, radius)).unwrap().into(),
            _ => Cylinder::new(half_height, radius).unwrap().into(),
        }
    }
}

impl Dice {
    pub fn between(&mut self, low: Real, high: Real) -> Real {
        low + self.length(high - low)
    }

    /// As likely in any octave from `low` to `high` as in another.
    pub fn magnitude(&mut self, low: Real, high: Real) -> Real {
        let start = low * (1 << self.below((high / low).to_int().ilog2() + 1));
        self.between(start, (start * 2).min(high))
    }

    pub fn heading(&mut self) -> Dir {
        turn(self.length(real!(360))) * Dir::X
    }
}

/// A character under gravity.
#[derive(Clone, Copy, Debug)]
pub struct Player {
    pub build: Build,
    pub character: Character<'static>,
    pub state: CharacterState,
    pub gravity: Real,
    pub rise: Real,
}

impl Player {
    /// In the air, a skin above `feet`.
    pub fn new(build: Build, feet: Vec3) -> Self {
        let state = CharacterState::at(feet + Dir::Y * (build.half_height + SKIN));
        let (character, gravity) = (walker(build.shape()), real!(0.0054));
        Self { build, character, state, gravity, rise: Real::ZERO }
    }

    pub fn feet(&self) -> Vec3 {
        self.state.position - Dir::Y * self.build.half_height
    }

    pub fn body(&self) -> Body<'static> {
        Body::new(self.build.shape(), self.state.position).unwrap()
    }

    pub fn tick_among(&mut self, scene: &HeapScene, level: Vec3, obstacles: Obstacles) -> Step {
        self.rise = (self.rise - self.gravity).max(real!(-2));
        let wish = level + Dir::Y * self.rise;
        let (step, _) =
            self.character.step_with(scene, self.state, wish, obstacles, &mut []).unwrap();
        self.state = step.state;
        if step.state.ground.is_some() || step.ceiling.is_some() {
            self.rise = Real::ZERO;
        }
        step
    }

    /// A tick among solids, which must end inside none.
    #[track_caller]
    pub fn tick(&mut self, scene: &HeapScene, level: Vec3) -> Step {
        let (before, step) = (*self, self.tick_among(scene, level, Filter::ALL.into()));
        let inside = scene.nearest(self.body(), -Real::STEP, Filter::ALL);
        assert!(!step.is_stuck && inside.is_none(), "{before:?} by {level}: {step:?} {inside:?}");
        step
    }

    /// Stands still until it is on the ground.
    #[track_caller]
    pub fn settled(mut self, scene: &HeapScene) -> Self {
        let lands = (0..400).any(|_| self.tick(scene, Vec3::ZERO).state.ground.is_some());
        assert!(lands, "{self:?}");
        self
    }
}
