//! The simulation: a pure function of the last state and this tick's inputs, with no floats.

use std::sync::Arc;

use samehit::character::{Character, CharacterState};
use samehit::{
    Angle, Body, Capsule, Collider, Digest, Dir, Error, Filter, HeapScene, Id, Real, Rotation,
    Sphere, Sweep, Vec3, real, vec3,
};

use crate::level::Level;
use crate::wall::{self, WALL};

pub const PLAYERS: usize = 4;

// Lengths are in metres, and times in ticks of 1/60 s.
const WALK_SPEED: Real = real!(0.1);
const JUMP_SPEED: Real = real!(0.14);
const GRAVITY: Real = real!(0.006);
/// Far more than a wall is thick: only a sweep keeps a shot from passing through.
const SHOT_SPEED: Real = real!(6);
const SHOT_LIFE: u32 = 20;
const RELOAD: u32 = 25;

pub const LEVEL: Id = Id(0);
const SOLID: u32 = 1;
const SHOTS: u32 = 2;

/// One player's wishes for one tick.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// Where to walk, in 256ths of a turn.
    pub heading: u8,
    /// Where to shoot, likewise.
    pub aim: u8,
    pub walk: bool,
    pub jump: bool,
    pub fire: bool,
}

/// An [`Input`] as it goes over the network.
pub type PackedInput = [u8; 3];

impl Input {
    pub fn pack(self) -> PackedInput {
        [
            self.heading,
            self.aim,
            u8::from(self.walk) | u8::from(self.jump) << 1 | u8::from(self.fire) << 2,
        ]
    }

    fn unpack([heading, aim, buttons]: PackedInput) -> Self {
        Self {
            heading,
            aim,
            walk: buttons & 1 != 0,
            jump: buttons & 2 != 0,
            fire: buttons & 4 != 0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Player {
    pub body: CharacterState,
    pub score: u32,
    rise: Real,
    reload: u32,
}

#[derive(Clone, Copy)]
pub struct Shot {
    pub position: Vec3,
    velocity: Vec3,
    life: u32,
}

/// Everything that a rollback restores. Cloning shares the level and copies the rest.
#[derive(Clone)]
pub struct Game {
    pub tick: u32,
    pub scene: HeapScene,
    pub players: [Player; PLAYERS],
    /// A player has at most one shot in flight.
    pub shots: [Option<Shot>; PLAYERS],
    pub level: Arc<Level>,
    /// On this tick the first player ends up one step off: a desync, to practise finding one.
    pub planted_fault: Option<u32>,
}

/// Ids come from the game's own state, so that every peer chooses the same.
pub fn player_id(player: usize) -> Id {
    Id(10 + player as u32)
}

fn shot_id(player: usize) -> Id {
    Id(20 + player as u32)
}

/// A player and its shot share a group, and so ignore each other.
pub fn group(player: usize) -> u32 {
    1 + player as u32
}

fn direction(turn: u8) -> Dir {
    Rotation::from_axis_angle(Dir::Y, Angle::ratio(turn.into(), 256)) * Dir::X
}

fn capsule() -> Result<Capsule, Error> {
    Capsule::new(real!(0.5), real!(0.4))
}

impl Game {
    pub fn new(level: Level) -> Result<Self, Error> {
        let mut scene = HeapScene::with_capacity(2 + 2 * PLAYERS)?;
        scene.insert(
            LEVEL,
            Collider::new(level.shape.clone()).with_layers(SOLID).with_static(true),
        )?;
        scene.insert(WALL, wall::standing_at(level.wall)?.with_layers(SOLID))?;
        let players: [Player; PLAYERS] = std::array::from_fn(|player| {
            let body = CharacterState::at(level.spawns[player % level.spawns.len()]);
            Player { body, score: 0, rise: Real::ZERO, reload: 0 }
        });
        for (player, state) in players.iter().enumerate() {
            let collider = Collider::new(capsule()?).at(state.body.position);
            scene
                .insert(player_id(player), collider.with_layers(SOLID).with_group(group(player)))?;
        }
        let (shots, level) = ([None; PLAYERS], Arc::new(level));
        Ok(Self { tick: 0, scene, players, shots, level, planted_fault: None })
    }

    pub fn advance(&mut self, inputs: impl IntoIterator<Item = PackedInput>) -> Result<(), Error> {
        self.tick += 1;
        for (player, input) in inputs.into_iter().map(Input::unpack).enumerate() {
            self.walk(player, input)?;
            self.fire(player, input)?;
            self.fly(player)?;
        }
        if self.planted_fault == Some(self.tick) {
            self.players[0].body.position.x += Real::STEP;
            self.scene.set_pose(player_id(0), self.players[0].body.position)?;
        }
        Ok(())
    }

    /// Covers the scene, and all of the game's state that is not in it.
    pub fn checksum(&self) -> u64 {
        let mut digest = Digest::new();
        digest.add(&self.tick).add(&self.scene.checksum());
        for player in &self.players {
            digest.add(&player.body).add(&player.score).add(&player.rise).add(&player.reload);
        }
        for shot in &self.shots {
            digest.add(&shot.map(|shot| (shot.velocity, shot.life)));
        }
        digest.finish()
    }

    fn walk(&mut self, player: usize, input: Input) -> Result<(), Error> {
        let character = Character::new(capsule()?)
            .with_step_height(real!(0.35))
            .with_snap_distance(real!(0.35));
        let state = &mut self.players[player];
        state.rise = match state.body.ground {
            Some(_) if input.jump => JUMP_SPEED,
            Some(_) => -GRAVITY,
            None => state.rise - GRAVITY,
        };
        let speed = if input.walk { WALK_SPEED } else { Real::ZERO };
        let wish = direction(input.heading) * speed + Dir::Y * state.rise;
        let others = Filter::ALL.with_mask(SOLID).with_group(group(player));
        let step = character.step(&self.scene, state.body, wish, others)?;
        state.body = step.state;
        if step.ceiling.is_some() {
            state.rise = Real::ZERO;
        }
        if step.is_stuck || step.state.position.y < self.level.bounds.min.y - real!(5) {
            return self.respawn(player);
        }
        self.scene.set_pose(player_id(player), step.state.position)
    }

    fn fire(&mut self, player: usize, input: Input) -> Result<(), Error> {
        let state = &mut self.players[player];
        state.reload = state.reload.saturating_sub(1);
        if !input.fire || state.reload > 0 {
            return Ok(());
        }
        state.reload = RELOAD;
        let position = state.body.position + vec3!(0, 0.3, 0);
        let velocity = direction(input.aim) * SHOT_SPEED;
        self.shots[player] = Some(Shot { position, velocity, life: SHOT_LIFE });
        let collider = Collider::new(Sphere::new(real!(0.05))?).at(position);
        self.scene.insert(shot_id(player), collider.with_layers(SHOTS).with_group(group(player)))
    }

    fn fly(&mut self, player: usize) -> Result<(), Error> {
        let Some(shot) = &mut self.shots[player] else { return Ok(()) };
        let sweep =
            Sweep::new(Body::new(Sphere::new(real!(0.05))?, shot.position)?, shot.velocity)?;
        let hit = self.scene.sweep(sweep, Filter::ALL.with_mask(SOLID).with_group(group(player)));
        (shot.position, shot.life) = (sweep.end(), shot.life - 1);
        if hit.is_none() && shot.life > 0 {
            return self.scene.set_pose(shot_id(player), shot.position);
        }
        self.shots[player] = None;
        self.scene.remove(shot_id(player))?;
        if let Some(hit) = hit.filter(|hit| hit.id == WALL) {
            wall::blast(&mut self.scene, &hit)?;
        }
        if let Some(victim) =
            (0..PLAYERS).find(|&it| hit.is_some_and(|hit| hit.id == player_id(it)))
        {
            self.players[player].score += 1;
            self.respawn(victim)?;
        }
        Ok(())
    }

    fn respawn(&mut self, player: usize) -> Result<(), Error> {
        let spawns = &self.level.spawns;
        let spawn =
            spawns[(Digest::of(&(self.tick, player as u32)) % spawns.len() as u64) as usize];
        (self.players[player].body, self.players[player].rise) =
            (CharacterState::at(spawn), Real::ZERO);
        self.scene.set_pose(player_id(player), spawn)
    }
}
