//! Walking.

use core::ffi::c_void;
use core::ptr;

use samehit::character::{
    Character, CharacterState, Ground, Hit, Member, Obstacles, Solidity, Step, step_together,
};
use samehit::{Angle, Dir, Id, Real};

use crate::answers::{SamehitPiece, piece};
use crate::arguments::{Input, MARK, in_place, require};
use crate::memory::Arena;
use crate::numbers::*;
use crate::questions::{SamehitFilter, filtered};
use crate::result::*;
use crate::scene::*;
use crate::shape::*;
use crate::vectors::*;

/// How a character is shaped and what it can climb. Start from `samehit_character_default`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitCharacter {
    /// Any that can be swept.
    pub shape: SamehitShape,
    /// Against gravity. The shape's Y axis is turned to it.
    pub up: SamehitDir,
    /// The steepest ground, at most 86 degrees.
    pub max_slope: SamehitAngle,
    /// The tallest step that it climbs.
    pub step_height: SamehitReal,
    /// How far it follows ground that falls away.
    pub snap_distance: SamehitReal,
    /// Ground that moves farther in a step leaves it behind.
    pub max_carry: SamehitReal,
    /// Zero, or the normal of a plane that it keeps to, for a 2D game.
    pub plane_lock: SamehitDir,
    /// The kilograms that it puts on a rigid body.
    pub mass: SamehitReal,
    /// The newtons with which it pushes one.
    pub strength: SamehitReal,
    /// Set by the function that gives the defaults. Leave it.
    pub mark: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// All that a character remembers between steps. To spawn one, set only the position.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitCharacterState {
    /// Where the origin of its shape is.
    pub position: SamehitVec3,
    /// Whether the rest is set.
    pub is_on_ground: SamehitBool,
    /// The collider under it.
    pub ground_id: SamehitId,
    /// The point that holds it up.
    pub ground_point: SamehitVec3,
    /// The ground's normal there.
    pub ground_normal: SamehitDir,
    /// That collider's pose. The next step carries the character by the change in it.
    pub ground_pose: SamehitPose,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How a collider treats a character.
pub type SamehitSolidity = u32;
/// It blocks from all sides. That is the default.
pub const SAMEHIT_SOLIDITY_SOLID: SamehitSolidity = 0;
/// It blocks only where it faces within 60 degrees of one side.
pub const SAMEHIT_SOLIDITY_ONE_WAY: SamehitSolidity = 1;
/// It blocks, and is never stood on.
pub const SAMEHIT_SOLIDITY_NOT_GROUND: SamehitSolidity = 2;

/// A collider that is not simply solid. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitSurface {
    /// The collider.
    pub id: SamehitId,
    /// How it treats a character.
    pub solidity: SamehitSolidity,
    /// For a one-way surface, the side that blocks, in its own frame.
    pub side: SamehitDir,
    /// Zero.
    pub reserved: [u32; 4],
}

/// What a character meets. Start from zeros. A null pointer stands for every solid collider.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitObstacles {
    /// Null, or what it sees. Leave out its own collider here.
    pub filter: *const SamehitFilter,
    /// By ascending id.
    pub surfaces: *const SamehitSurface,
    /// How many there are.
    pub surface_count: usize,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A surface that a character met.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitCharacterHit {
    /// If not, the rest is zero.
    pub is_hit: SamehitBool,
    /// The collider.
    pub id: SamehitId,
    /// The point on it.
    pub point: SamehitVec3,
    /// From it toward the character.
    pub normal: SamehitDir,
    /// Its piece.
    pub piece: SamehitPiece,
    /// Zero.
    pub reserved: [u32; 4],
}

/// What one step did.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitStep {
    /// For the next step.
    pub state: SamehitCharacterState,
    /// What it stands on.
    pub floor: SamehitCharacterHit,
    /// How far the ground moved under it, for a jump to keep.
    pub ground_velocity: SamehitVec3,
    /// It is inside something and found no way out.
    pub is_stuck: SamehitBool,
    /// Something blocked its walk.
    pub has_wall: SamehitBool,
    /// The last collider that did.
    pub wall_id: SamehitId,
    /// The normal there.
    pub wall_normal: SamehitDir,
    /// Something blocked its rise.
    pub has_ceiling: SamehitBool,
    /// The last collider that did.
    pub ceiling_id: SamehitId,
    /// The normal there.
    pub ceiling_normal: SamehitDir,
    /// How many hits it left at the start of your array, in the order of meeting.
    pub hit_count: u32,
    /// It met more.
    pub hits_overflowed: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

/// One of the characters that step together. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitMember {
    /// Its shape and abilities.
    pub character: SamehitCharacter,
    /// Where it starts.
    pub state: SamehitCharacterState,
    /// How it wants to move.
    pub wish: SamehitVec3,
    /// That of its collider, or one that no collider has.
    pub id: SamehitId,
    /// Up to 65,535, where 0 counts as 1. Two that meet give way in inverse proportion.
    pub weight: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(marked SamehitCharacter);
inputs!(SamehitCharacterState, SamehitSurface, SamehitObstacles, SamehitMember);

/// +Y is up, and ground is at most 45 degrees. It climbs no steps, does not snap, pushes no body, and has
/// no shape yet.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_character_default() -> SamehitCharacter {
    SamehitCharacter {
        shape: SamehitShape::NONE,
        up: Dir::Y.into(),
        max_slope: Angle::ratio(1, 8).to_bits(),
        step_height: 0,
        snap_distance: 0,
        max_carry: Real::MAX.to_bits(),
        plane_lock: SamehitDir::default(),
        mass: 0,
        strength: 0,
        mark: MARK,
        reserved: [0; _],
    }
}

impl SamehitCharacter {
    fn get(&self) -> Outcome<Character<'static>> {
        self.check("character")?;
        let mut character = Character::new(self.shape.get()?)
            .with_max_slope(Angle::from_bits(self.max_slope))
            .with_step_height(real(self.step_height))
            .with_snap_distance(real(self.snap_distance))
            .with_max_carry(real(self.max_carry));
        if self.up.get()? != Dir::Y {
            character = character.with_up(self.up.get()?);
        }
        Ok(self.plane_lock.optional().map_or(character, |normal| character.with_plane_lock(normal)))
    }
}

impl SamehitCharacterState {
    fn get(&self) -> Outcome<CharacterState> {
        self.check("state")?;
        let mut state = CharacterState::at(self.position.get());
        if self.is_on_ground != 0 {
            let (point, normal) = (self.ground_point.get(), self.ground_normal.get()?);
            state.ground =
                Some(Ground::new(Id(self.ground_id), point, normal, self.ground_pose.get()));
        }
        Ok(state)
    }
}

impl From<CharacterState> for SamehitCharacterState {
    fn from(state: CharacterState) -> Self {
        let in_the_air = Self { position: state.position.into(), ..Self::default() };
        state.ground.map_or(in_the_air, |ground| Self {
            is_on_ground: 1,
            ground_id: ground.id.0,
            ground_point: ground.point.into(),
            ground_normal: ground.normal.into(),
            ground_pose: ground.pose.into(),
            ..in_the_air
        })
    }
}

impl From<Hit> for SamehitCharacterHit {
    fn from(hit: Hit) -> Self {
        Self {
            is_hit: 1,
            id: hit.id.0,
            point: hit.point.into(),
            normal: hit.normal.into(),
            piece: piece(hit.part, hit.triangle, hit.material),
            reserved: [0; _],
        }
    }
}

impl From<Step> for SamehitStep {
    fn from(step: Step) -> Self {
        let [(wall_id, wall_normal), (ceiling_id, ceiling_normal)] = [step.wall, step.ceiling]
            .map(|it| it.map(|(id, normal)| (id.0, normal.into())).unwrap_or_default());
        Self {
            state: step.state.into(),
            floor: step.floor.map(Into::into).unwrap_or_default(),
            ground_velocity: step.ground_velocity.into(),
            is_stuck: step.is_stuck.into(),
            has_wall: step.wall.is_some().into(),
            wall_id,
            wall_normal,
            has_ceiling: step.ceiling.is_some().into(),
            ceiling_id,
            ceiling_normal,
            ..Self::default()
        }
    }
}

impl SamehitSurface {
    fn get(&self) -> Outcome<Solidity> {
        self.check("a surface")?;
        Ok(match self.solidity {
            SAMEHIT_SOLIDITY_SOLID => Solidity::Solid,
            SAMEHIT_SOLIDITY_ONE_WAY => Solidity::OneWay(self.side.get()?),
            SAMEHIT_SOLIDITY_NOT_GROUND => Solidity::NotGround,
            _ => bad_enum!(surface.solidity),
        })
    }
}

/// Gives `work` the obstacles that an optional pointer stands for.
unsafe fn among<T>(
    obstacles: *const SamehitObstacles,
    work: impl FnOnce(Obstacles) -> Outcome<T>,
) -> Outcome<T> {
    let (filter, surfaces) = if obstacles.is_null() {
        (ptr::null(), &[][..])
    } else {
        let obstacles = get!(obstacles);
        (obstacles.filter, list!(obstacles.surfaces, obstacles.surface_count))
    };
    surfaces.iter().try_for_each(|surface| surface.get().map(drop))?;
    require(
        surfaces.is_sorted_by(|a, b| a.id < b.id),
        SAMEHIT_ERROR_RANGE,
        "the surfaces are out of order",
    )?;
    let solidity = |Id(id)| {
        let index = surfaces.binary_search_by_key(&id, |surface| surface.id).ok();
        index.and_then(|index| surfaces.get(index)?.get().ok()).unwrap_or(Solidity::Solid)
    };
    filtered(filter, |filter| {
        let obstacles = Obstacles::new(filter);
        work(if surfaces.is_empty() { obstacles } else { obstacles.with_surfaces(&solidity) })
    })
}

/// One step, which `then` sees before it is converted.
pub(crate) unsafe fn take_step(
    scene: &SamehitScene,
    character: &SamehitCharacter,
    obstacles: *const SamehitObstacles,
    state: &SamehitCharacterState,
    wish: SamehitVec3,
    hits: &mut [SamehitCharacterHit],
    then: impl FnOnce(&Step, &[Hit]),
) -> Outcome<SamehitStep> {
    let (character, state) = (character.get()?, state.get()?);
    among(obstacles, |obstacles| {
        in_place(hits, Hit::EMPTY, |hits| {
            let (step, hits) =
                character.step_with(&scene.colliders, state, wish.get(), obstacles, hits)?;
            then(&step, &hits);
            let (hit_count, hits_overflowed) = (hits.len() as u32, hits.overflowed().into());
            Ok((hits.len(), SamehitStep { hit_count, hits_overflowed, ..step.into() }))
        })
    })
}

/// Moves a character by as much of `wish` as the scene allows. `state` may be that of `step`. `hits` gets
/// every surface that it met, and the step is the same with a capacity of zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_character_step(
    scene: *const SamehitScene,
    character: *const SamehitCharacter,
    obstacles: *const SamehitObstacles,
    state: *const SamehitCharacterState,
    wish: SamehitVec3,
    step: *mut SamehitStep,
    hits: *mut SamehitCharacterHit,
    capacity: usize,
) -> SamehitResult {
    call(|| {
        let (scene, hits) = (handle!(scene), room!(hits, capacity));
        out!(step).set(take_step(
            scene,
            &get!(character),
            obstacles,
            &get!(state),
            wish,
            hits,
            |_, _| {},
        )?)
    })
}

/// Lets `other` take a character's place with its feet where they are, to crouch or stand up. If there is
/// room, `state` becomes that of `other`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_character_change(
    scene: *const SamehitScene,
    character: *const SamehitCharacter,
    other: *const SamehitCharacter,
    obstacles: *const SamehitObstacles,
    state: *mut SamehitCharacterState,
    has_room: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (scene, has_room, after) = (&handle!(scene).colliders, out!(has_room), out!(state));
        let (character, other, state) =
            (get!(character).get()?, get!(other).get()?, get!(state).get()?);
        let changed =
            among(
                obstacles,
                |obstacles| Ok(character.change_to(&other, scene, state, obstacles)?),
            )?;
        after.set(changed.unwrap_or(state))?;
        has_room.set(changed.is_some())
    })
}

/// The pose of a character's shape at a position, for its own collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_character_pose(
    character: *const SamehitCharacter,
    position: SamehitVec3,
    pose: *mut SamehitPose,
) -> SamehitResult {
    call(|| out!(pose).set(get!(character).get()?.pose_at(position.get())))
}

fn crowd_size(count: usize) -> Outcome<usize> {
    Arena::measure(|arena| _ = arena.take::<Member>(count))
}

/// The bytes of scratch that so many characters need to step together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_crowd_scratch_size(
    count: usize,
    size: *mut usize,
) -> SamehitResult {
    call(|| out!(size).set(crowd_size(count)?))
}

/// Steps characters at once, so that they push each other and their order changes no bit. `steps` gets one
/// for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_crowd_step(
    scene: *const SamehitScene,
    members: *const SamehitMember,
    count: usize,
    obstacles: *const SamehitObstacles,
    scratch: *mut c_void,
    scratch_size: usize,
    steps: *mut SamehitStep,
) -> SamehitResult {
    call(|| {
        let (scene, steps) = (&handle!(scene).colliders, room!(steps, count));
        let mut scratch = Arena::new(scratch, scratch_size, crowd_size(count)?, "scratch")?;
        let members = scratch.collect(list!(members, count), |member| {
            member.check("a member")?;
            require(u16::try_from(member.weight).is_ok(), SAMEHIT_ERROR_RANGE, "a weight")?;
            let (character, state) = (member.character.get()?, member.state.get()?);
            Ok(Member::new(Id(member.id), character, state, member.wish.get())
                .with_weight(member.weight as u16))
        })?;
        among(obstacles, |obstacles| Ok(step_together(scene, members, obstacles)?))?;
        steps.iter_mut().zip(members).for_each(|(to, member)| *to = member.step().into());
        Ok(())
    })
}
