//! Two players walk in a yard, shove a stack of crates and throw more.

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use samehit::character::{Character, CharacterState, Hit};
use samehit::dynamics::{HeapDynamics, Pusher, RigidBody};
use samehit::{
    Capsule, Collider, Cuboid, Digest, Dir, Filter, HeapScene, Id, MeshBuilder, Real, SharedShape,
    real, vec3,
};

use crate::physics::{ColliderId, Physics, PhysicsPlugin, PhysicsStep};

pub type Config = GgrsConfig<u8>;

pub const PLAYERS: usize = 2;
/// The bits of an input.
pub const EAST: u8 = 1;
pub const WEST: u8 = 2;
pub const JUMP: u8 = 4;
pub const THROW: u8 = 8;

// In metres and ticks.
const SPEED: Real = real!(0.05);
const GRAVITY: Real = real!(0.0027);
const JUMP_SPEED: Real = real!(0.07);
const THROWN_LIFE: u32 = 100;

pub const LEVEL: Id = Id(0);
pub const STACK: [Id; 3] = [Id(10), Id(11), Id(12)];

pub fn player_id(handle: usize) -> Id {
    Id(1 + handle as u32)
}

/// Named by who threw it and how many they threw before, so no peer waits on a shared counter.
fn thrown_id(handle: usize, throws: u32) -> Id {
    Id(100 + throws * PLAYERS as u32 + handle as u32)
}

#[derive(Component, Clone, Copy)]
pub struct Player {
    pub handle: usize,
    pub state: CharacterState,
    rise: Real,
    pub throws: u32,
}

/// The ticks until a thrown crate is taken away.
#[derive(Component, Clone, Copy)]
pub struct Life(u32);

pub struct GamePlugin;

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((GgrsPlugin::<Config>::default(), PhysicsPlugin))
            .rollback_component_with_copy::<Player>()
            .rollback_component_with_copy::<Life>()
            .add_systems(Startup, spawn)
            .add_systems(GgrsSchedule, (walk, throw, expire).chain().before(PhysicsStep))
            .rollback_resource_with_copy::<GameDigest>()
            .checksum_resource::<GameDigest>(|digest| digest.0)
            .init_resource::<GameDigest>()
            .add_systems(GgrsSchedule, digest.after(PhysicsStep));
    }
}

/// The state that is not in `Physics`. `checksum_component` would do for one machine, but it also
/// hashes the order in which entities were spawned.
#[derive(Resource, Clone, Copy, Default)]
struct GameDigest(u64);

fn digest(
    mut all: ResMut<GameDigest>,
    players: Query<&Player>,
    crates: Query<(&ColliderId, &Life)>,
) {
    let of_player = |it: &Player| {
        Digest::new()
            .add(&player_id(it.handle))
            .add(&it.state)
            .add(&it.rise)
            .add(&it.throws)
            .finish()
    };
    let of_crate = |(id, life): (&ColliderId, &Life)| Digest::of(&(id.0, life.0));
    // A sum is the same in any order.
    all.0 =
        players.iter().map(of_player).chain(crates.iter().map(of_crate)).fold(0, u64::wrapping_add);
}

fn capsule() -> Result<Capsule> {
    Ok(Capsule::new(real!(0.5), real!(0.3))?)
}

/// A floor, and east of it a ramp up to a terrace. A real game ships a cooked file.
fn yard() -> Result<SharedShape> {
    let profile = [(-30, 0), (11, 0), (14, 1), (30, 1)];
    let vertices = profile.map(|(x, y)| [-12, 12].map(|z| samehit::Vec3::from_ints(x, y, z)));
    let triangles = [0, 2, 4].map(|at| [[at, at + 1, at + 3], [at, at + 3, at + 2]]);
    let mesh = MeshBuilder::new(vertices.as_flattened(), triangles.as_flattened());
    Ok(SharedShape::from_bytes(mesh.build()?)?)
}

/// With this, a peer spawns its entities in the other order. It must change nothing.
#[derive(Resource)]
pub struct SpawnBackward;

fn spawn(mut commands: Commands, backward: Option<Res<SpawnBackward>>) -> Result {
    let (mut scene, mut dynamics) = (HeapScene::with_capacity(64)?, HeapDynamics::new());
    scene.insert(LEVEL, Collider::new(yard()?).with_static(true))?;
    for (id, floor) in STACK.into_iter().zip(0..) {
        let position = vec3!(2, 0.4, 0) + vec3!(0, 0.8, 0) * floor;
        scene.insert(id, Collider::new(Cuboid::new(vec3!(0.4, 0.4, 0.4))?).at(position))?;
        dynamics.insert(&scene, id, RigidBody::of_mass(real!(10)))?;
        commands.spawn(ColliderId(id));
    }
    for handle in if backward.is_some() { [1, 0] } else { [0, 1] } {
        let state = CharacterState::at([vec3!(-2, 1, 0.2), vec3!(-1.05, 1, 0.55)][handle]);
        scene.insert(player_id(handle), Collider::new(capsule()?).at(state.position))?;
        let player = Player { handle, state, rise: Real::ZERO, throws: 0 };
        commands.spawn((ColliderId(player_id(handle)), player));
    }
    commands.insert_resource(Physics { scene, dynamics });
    Ok(())
}

fn walk(
    mut physics: ResMut<Physics>,
    inputs: Res<PlayerInputs<Config>>,
    mut players: Query<(&ColliderId, &mut Player)>,
) -> Result {
    let Physics { scene, dynamics } = &mut *physics;
    let mover =
        Character::new(capsule()?).with_step_height(real!(0.2)).with_snap_distance(real!(0.2));
    // Players block each other, so the first has the way. A query's own order differs among peers.
    for (&ColliderId(id), mut player) in players.iter_mut().sort_by_key::<&ColliderId, _>(|id| id.0)
    {
        let is_held = |button: u8| inputs[player.handle].0 & button != 0;
        let way = i32::from(is_held(EAST)) - i32::from(is_held(WEST));
        player.rise = match player.state.ground {
            Some(_) if is_held(JUMP) => JUMP_SPEED,
            Some(_) => -GRAVITY,
            None => player.rise - GRAVITY,
        };
        let wish = Dir::X * (SPEED * way) + Dir::Y * player.rise;
        let (is_other, hits) = (|other| other != id, &mut [Hit::EMPTY; 8]);
        let others = Filter::ALL.with_predicate(&is_other);
        let (step, hits) = mover.step_with(scene, player.state, wish, others, hits)?;
        dynamics.push(scene, Pusher::new(real!(80), real!(600)), wish, &step, &hits);
        player.state = step.state;
        scene.set_position(id, step.state.position)?;
    }
    Ok(())
}

/// The order of insertion changes no bit, so this needs no sort.
fn throw(
    mut commands: Commands,
    mut physics: ResMut<Physics>,
    inputs: Res<PlayerInputs<Config>>,
    mut players: Query<&mut Player>,
) -> Result {
    let Physics { scene, dynamics } = &mut *physics;
    for mut player in players.iter_mut().filter(|player| inputs[player.handle].0 & THROW != 0) {
        let (id, overhead) = (thrown_id(player.handle, player.throws), vec3!(0, 1.2, 0));
        let collider = Collider::new(Cuboid::new(vec3!(0.2, 0.2, 0.2))?);
        scene.reserve(1)?;
        scene.insert(id, collider.at(player.state.position + overhead))?;
        dynamics.insert(scene, id, RigidBody::of_mass(real!(4)).with_velocity(vec3!(7, 1, 0)))?;
        commands.spawn((ColliderId(id), Life(THROWN_LIFE)));
        player.throws += 1;
    }
    Ok(())
}

fn expire(
    mut commands: Commands,
    mut physics: ResMut<Physics>,
    mut crates: Query<(Entity, &ColliderId, &mut Life)>,
) -> Result {
    for (entity, &ColliderId(id), mut life) in &mut crates {
        life.0 -= 1;
        if life.0 == 0 {
            physics.dynamics.remove(id)?;
            physics.scene.remove(id)?;
            commands.entity(entity).despawn();
        }
    }
    Ok(())
}
