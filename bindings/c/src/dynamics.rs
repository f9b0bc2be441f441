//! Making and stepping dynamics.

use core::ffi::c_void;

use samehit::dynamics::{
    BufferDynamics, BufferRoom, Capacities, ContactEvent, Hooks, Material, Pusher, Settings,
    Workspace,
};
use samehit::{Id, Phase};

use crate::answers::SAMEHIT_NONE;
use crate::arguments::{Input, require};
use crate::character::*;
use crate::memory::{Arena, Kind, SHORT, Sealed, seal};
use crate::numbers::*;
use crate::result::*;
use crate::scene::*;
use crate::vectors::*;

/// The bodies and joints that move some colliders of a scene, in metres, kilograms and seconds. It and the
/// scene are the whole state. It lives in your memory, which must not move, and needs no clean-up.
pub struct SamehitDynamics {
    pub(crate) state: BufferDynamics<'static>,
    workspace: Option<Workspace<BufferRoom<'static>>>,
}

impl Kind for SamehitDynamics {
    const MAGIC: usize = 0x0D19_A004;
}

/// How much a dynamics holds. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitCapacities {
    /// The most bodies.
    pub bodies: u32,
    /// The most contacts. A pile takes about three for each body.
    pub contacts: u32,
    /// The most joints.
    pub joints: u32,
    /// The most pieces of other things that one body can be near. Zero stands for 32.
    pub pieces: u32,
    /// It only keeps copies, and has no room to step.
    pub is_for_copies: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

/// Gravity and the length of a tick. Start from what `samehit_dynamics_settings` gives.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitSettings {
    /// At most 1,000 long. At first it is 9.81 along -Y.
    pub gravity: SamehitVec3,
    /// Ticks a second, from 15 to 1,000. At first 60.
    pub hz: u32,
    /// From 1 to 16. At first 4. Keep to at least 240 a second.
    pub substeps: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How some ground grips and bounces. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitGroundMaterial {
    /// The collider.
    pub id: SamehitId,
    /// The material of its triangles or cells that this is for, or `SAMEHIT_NONE` for all.
    pub number: u32,
    /// From 0 to 16.
    pub friction: SamehitReal,
    /// From 0 to 1.
    pub restitution: SamehitReal,
    /// Zero.
    pub reserved: [u32; 4],
}

/// What happened to a body in a step.
pub type SamehitBodyEventKind = u32;
/// It began to touch something.
pub const SAMEHIT_BODY_EVENT_BEGAN: SamehitBodyEventKind = 0;
/// It still touches it, and is awake.
pub const SAMEHIT_BODY_EVENT_STAYED: SamehitBodyEventKind = 1;
/// It no longer does.
pub const SAMEHIT_BODY_EVENT_ENDED: SamehitBodyEventKind = 2;
/// There was no room for its contacts, so it was held still.
pub const SAMEHIT_BODY_EVENT_HELD: SamehitBodyEventKind = 3;
/// It was stopped at the edge of the world.
pub const SAMEHIT_BODY_EVENT_AT_EDGE: SamehitBodyEventKind = 4;

/// One event of a step. Only a contact has more than its kind and its body.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitBodyEvent {
    /// Along the normals in this step, in newton seconds.
    pub impulse: SamehitWide,
    /// What happened.
    pub kind: SamehitBodyEventKind,
    /// A dynamic body: of two, the one with the lower id.
    pub body: SamehitId,
    /// What it touches.
    pub other: SamehitId,
    /// Where they pressed hardest.
    pub point: SamehitVec3,
    /// From the other toward the body.
    pub normal: SamehitDir,
    /// The number of the other's material there.
    pub material: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// What one step did.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitStepReport {
    /// The dynamic bodies that are awake.
    pub awake: u32,
    /// The contacts in the state.
    pub contacts: u32,
    /// The bodies that were held still, for want of room.
    pub held: u32,
    /// The bodies that were stopped at the edge of the world.
    pub at_edge: u32,
    /// How many events it left at the start of your array.
    pub event_count: u32,
    /// There were more.
    pub events_overflowed: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(SamehitCapacities, SamehitSettings, SamehitGroundMaterial);

fn carve(
    wanted: SamehitCapacities,
    arena: &mut Arena,
) -> Outcome<(*mut Sealed<SamehitDynamics>, SamehitDynamics)> {
    let [bodies, contacts, joints] = [wanted.bodies, wanted.contacts, wanted.joints];
    let room = Capacities::new(bodies as usize, contacts as usize, joints as usize);
    let room = if wanted.pieces == 0 { room } else { room.with_pieces(wanted.pieces as usize) };
    let (place, state) = (arena.take(1), BufferDynamics::new_in(room, arena));
    let workspace = (wanted.is_for_copies == 0).then(|| Workspace::new_in(room, arena));
    Ok((place.ok_or(SHORT)?, SamehitDynamics { state: state?, workspace: workspace.transpose()? }))
}

fn dynamics_size(wanted: SamehitCapacities) -> Outcome<usize> {
    Arena::measure(|arena| _ = carve(wanted, arena))
}

/// The bytes that a dynamics needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_size(
    capacities: *const SamehitCapacities,
    size: *mut usize,
) -> SamehitResult {
    call(|| out!(size).set(dynamics_size(get!(capacities))?))
}

/// Makes one with no bodies in `memory`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_init(
    memory: *mut c_void,
    size: usize,
    capacities: *const SamehitCapacities,
    dynamics: *mut *mut SamehitDynamics,
) -> SamehitResult {
    call(|| {
        let (dynamics, wanted) = (out!(dynamics), get!(capacities));
        let (place, value) =
            carve(wanted, &mut Arena::new(memory, size, dynamics_size(wanted)?, "memory")?)?;
        dynamics.set(seal(place, value))
    })
}

/// Makes `to` a copy of another dynamics. To roll back, copy the scene with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_copy(
    to: *mut SamehitDynamics,
    from: *const SamehitDynamics,
) -> SamehitResult {
    call(|| {
        require(to.is_null() || to.cast_const() != from, SAMEHIT_ERROR_OVERLAP, "to")?;
        Ok(handle!(mut to).state.copy_from(&handle!(from).state)?)
    })
}

/// Its settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_settings(
    dynamics: *const SamehitDynamics,
    settings: *mut SamehitSettings,
) -> SamehitResult {
    call(|| {
        let Settings { gravity, hz, substeps, .. } = handle!(dynamics).state.settings();
        out!(settings).set(SamehitSettings {
            gravity: gravity.into(),
            hz,
            substeps,
            reserved: [0; _],
        })
    })
}

/// Changes its settings. If they differ, every body wakes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_set_settings(
    dynamics: *mut SamehitDynamics,
    settings: *const SamehitSettings,
) -> SamehitResult {
    call(|| {
        let SamehitSettings { gravity, hz, substeps, .. } = get!(settings);
        let settings =
            Settings::DEFAULT.with_gravity(gravity.get()).with_hz(hz).with_substeps(substeps);
        Ok(handle!(mut dynamics).state.set_settings(settings)?)
    })
}

impl SamehitGroundMaterial {
    fn get(&self) -> Outcome<Material> {
        self.check("a material")?;
        Ok(Material::new(real(self.friction), real(self.restitution))?)
    }
}

/// The caller's part in a step.
struct Game<'g> {
    materials: &'g [SamehitGroundMaterial],
    events: &'g mut [SamehitBodyEvent],
    /// Of all events, whether or not they fit.
    count: usize,
}

impl Game<'_> {
    fn add(&mut self, event: SamehitBodyEvent) {
        if let Some(place) = self.events.get_mut(self.count) {
            *place = event;
        }
        self.count += 1;
    }
}

impl Hooks for Game<'_> {
    fn material(&self, Id(id): Id, number: u16) -> Option<Material> {
        let fits = |it: &&SamehitGroundMaterial| {
            it.id == id && [number.into(), SAMEHIT_NONE].contains(&it.number)
        };
        self.materials.iter().find(fits)?.get().ok()
    }

    fn contact(&mut self, event: &ContactEvent) {
        let kind = match event.phase {
            Phase::Began => SAMEHIT_BODY_EVENT_BEGAN,
            Phase::Stayed => SAMEHIT_BODY_EVENT_STAYED,
            Phase::Ended => SAMEHIT_BODY_EVENT_ENDED,
        };
        self.add(SamehitBodyEvent {
            impulse: event.impulse.to_bits(),
            kind,
            body: event.body.0,
            other: event.other.0,
            point: event.point.into(),
            normal: event.normal.into(),
            material: event.material.into(),
            reserved: [0; _],
        });
    }

    fn held(&mut self, Id(body): Id) {
        self.add(SamehitBodyEvent { kind: SAMEHIT_BODY_EVENT_HELD, body, ..Default::default() });
    }

    fn at_edge(&mut self, Id(body): Id) {
        self.add(SamehitBodyEvent { kind: SAMEHIT_BODY_EVENT_AT_EDGE, body, ..Default::default() });
    }
}

/// Moves the bodies, and their colliders with them, by one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_step(
    dynamics: *mut SamehitDynamics,
    scene: *mut SamehitScene,
    report: *mut SamehitStepReport,
) -> SamehitResult {
    call(|| step(dynamics, scene, &[], &mut [], report))
}

/// The same with events, and with materials for the ground, of which the first that fits a contact counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_step_with(
    dynamics: *mut SamehitDynamics,
    scene: *mut SamehitScene,
    materials: *const SamehitGroundMaterial,
    material_count: usize,
    events: *mut SamehitBodyEvent,
    capacity: usize,
    report: *mut SamehitStepReport,
) -> SamehitResult {
    call(|| {
        step(dynamics, scene, list!(materials, material_count), room!(events, capacity), report)
    })
}

unsafe fn step(
    dynamics: *mut SamehitDynamics,
    scene: *mut SamehitScene,
    materials: &[SamehitGroundMaterial],
    events: &mut [SamehitBodyEvent],
    report: *mut SamehitStepReport,
) -> Outcome {
    let (SamehitDynamics { state, workspace }, scene) = (handle!(mut dynamics), handle!(mut scene));
    let (report, capacity) = (out!(report), events.len());
    let only_copies = Failure::Argument(SAMEHIT_ERROR_FULL, "this dynamics is only for copies");
    let workspace = workspace.as_mut().ok_or(only_copies)?;
    materials.iter().try_for_each(|material| material.get().map(drop))?;
    let mut game = Game { materials, events, count: 0 };
    let done = state.step_with(&mut scene.colliders, workspace, &mut game);
    report.set(SamehitStepReport {
        awake: done.awake,
        contacts: done.contacts,
        held: done.held,
        at_edge: done.at_edge,
        event_count: game.count.min(capacity) as u32,
        events_overflowed: (game.count > capacity).into(),
        reserved: [0; _],
    })
}

/// `samehit_character_step`, after which the character's weight and its pushes act in the next step of the
/// dynamics. It pushes only what `hits` has room for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_step_character(
    dynamics: *mut SamehitDynamics,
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
        let (dynamics, scene, step) = (handle!(mut dynamics), handle!(scene), out!(step));
        let (character, state, hits) = (get!(character), get!(state), room!(hits, capacity));
        let pusher = Pusher::new(real(character.mass), real(character.strength));
        step.set(take_step(scene, &character, obstacles, &state, wish, hits, |step, hits| {
            dynamics.state.push(&scene.colliders, pusher, wish.get(), step, hits);
        })?)
    })
}

/// `samehit_scene_shift_origin` for a scene and its bodies. No later step changes but for its points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_shift_origin(
    dynamics: *mut SamehitDynamics,
    scene: *mut SamehitScene,
    origin: SamehitVec3,
) -> SamehitResult {
    call(|| {
        Ok(handle!(mut dynamics)
            .state
            .shift_origin(&mut handle!(mut scene).colliders, origin.get())?)
    })
}
