//! Making and changing scenes.

use core::ffi::c_void;

use samehit::{
    Aabb, BroadPhase, BufferLevelScene, BufferScene, Collider, Id, Memory, Pose, SceneError, Shape,
};

use crate::answers::{SamehitFound, fill_from};
use crate::arguments::{Input, MARK, require};
use crate::memory::{Arena, Kind, SHORT, Sealed, open, seal};
use crate::numbers::*;
use crate::result::*;
use crate::shape::*;
use crate::vectors::*;

/// Colliders under ids that you choose. It lives in your memory, which must not move, and needs no
/// clean-up. Any number of threads may query it while none changes it.
pub struct SamehitScene {
    /// One with no level stands on an empty one, so that the library is compiled for one kind of scene.
    pub(crate) colliders: BufferLevelScene<'static, 'static>,
    /// Room to convert the poses of one call.
    moves: &'static mut [(Id, Pose)],
}

/// Static colliders that scenes share, and that their copies, checksums and snapshots take no time for.
pub struct SamehitLevel(BufferScene<'static, 'static>);

impl Kind for SamehitScene {
    const MAGIC: usize = 0x5CE9_E002;
}

impl Kind for SamehitLevel {
    const MAGIC: usize = 0x1E7E_1003;
}

/// A shape at a pose, with what decides what it meets. Start from `samehit_collider_default`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitCollider {
    /// Its geometry. The whole of it must lie in the world.
    pub shape: SamehitShape,
    /// Where it is.
    pub pose: SamehitPose,
    /// Its name.
    pub id: SamehitId,
    /// A query or another collider sees it if their mask has one of these bits.
    pub layers: u32,
    /// The layers that it pairs with. Each of the two must accept the other.
    pub mask: u32,
    /// Members of one group ignore each other. Zero is no group.
    pub group: u32,
    /// Two static colliders never pair. It can still be moved.
    pub is_static: SamehitBool,
    /// It reports overlap, and makes no contact points.
    pub is_sensor: SamehitBool,
    /// No query sees it otherwise.
    pub is_enabled: SamehitBool,
    /// Set by the function that gives the defaults. Leave it.
    pub mark: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A collider's new pose. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitMove {
    /// The collider.
    pub id: SamehitId,
    /// Where it goes.
    pub pose: SamehitPose,
}

/// The structure that finds nearby colliders. It changes speed, and never an answer.
pub type SamehitBroadPhase = u32;
/// A tree, which needs no tuning. It is the default.
pub const SAMEHIT_BROAD_PHASE_TREE: SamehitBroadPhase = 0;
/// A uniform grid within bounds.
pub const SAMEHIT_BROAD_PHASE_GRID: SamehitBroadPhase = 1;
/// A grid with no bounds.
pub const SAMEHIT_BROAD_PHASE_HASH: SamehitBroadPhase = 2;

inputs!(marked SamehitCollider);

impl SamehitCollider {
    fn get(&self) -> Outcome<(Id, Collider<Shape<'static>>)> {
        self.check("collider")?;
        let collider = Collider::new(self.shape.get()?)
            .at(self.pose.get())
            .with_layers(self.layers)
            .with_mask(self.mask)
            .with_group(self.group)
            .with_static(self.is_static != 0)
            .with_sensor(self.is_sensor != 0)
            .with_enabled(self.is_enabled != 0);
        Ok((Id(self.id), collider))
    }
}

/// On every layer, in no group, enabled, at the origin, and with no shape yet.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_collider_default() -> SamehitCollider {
    SamehitCollider {
        shape: SamehitShape::NONE,
        pose: Pose::IDENTITY.into(),
        id: 0,
        layers: u32::MAX,
        mask: u32::MAX,
        group: 0,
        is_static: 0,
        is_sensor: 0,
        is_enabled: 1,
        mark: MARK,
        reserved: [0; _],
    }
}

struct Carved {
    place: *mut Sealed<SamehitScene>,
    no_level: *mut BufferScene<'static, 'static>,
    moves: &'static mut [(Id, Pose)],
    own: BufferScene<'static, 'static>,
}

fn carve(capacity: u32, arena: &mut Arena) -> Outcome<Carved> {
    let (place, no_level) = (arena.take(1), arena.take(1));
    let moves = arena.lend(capacity as usize, (Id(0), Pose::IDENTITY));
    let own = BufferScene::new_in(capacity as usize, arena)?;
    Ok(Carved {
        place: place.ok_or(SHORT)?,
        no_level: no_level.ok_or(SHORT)?,
        moves: moves.ok_or(SHORT)?,
        own,
    })
}

fn scene_size(capacity: u32) -> Outcome<usize> {
    let mut refusal = None;
    let size = Arena::measure(|arena| refusal = carve(capacity, arena).err());
    match refusal {
        Some(limit @ Failure::Library(samehit::Error::Scene(SceneError::CapacityLimit))) => {
            Err(limit)
        }
        _ => size,
    }
}

/// The bytes that a scene of up to `capacity` colliders needs. That is at most 16,777,216 of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_size(capacity: u32, size: *mut usize) -> SamehitResult {
    call(|| out!(size).set(scene_size(capacity)?))
}

/// Makes an empty scene in `memory`. `level` is null, or one that outlives the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_init(
    memory: *mut c_void,
    size: usize,
    capacity: u32,
    level: *const SamehitLevel,
    scene: *mut *mut SamehitScene,
) -> SamehitResult {
    call(|| {
        let scene = out!(scene);
        let shared = if level.is_null() { None } else { Some(&handle!(level).0) };
        let is_apart = level.addr().wrapping_sub(memory.addr()) >= size;
        require(level.is_null() || is_apart, SAMEHIT_ERROR_OVERLAP, "level")?;
        let arena = &mut Arena::new(memory, size, scene_size(capacity)?, "memory")?;
        let Carved { place, no_level, moves, own } = carve(capacity, arena)?;
        no_level.write(BufferScene::new_in(0, arena)?);
        let colliders = own.with_level(shared.unwrap_or(&*no_level))?;
        scene.set(seal(place, SamehitScene { colliders, moves }))
    })
}

/// Turns a scene whose colliders are all static into a level, in the same memory. The scene's handle is
/// then spent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_level_from_scene(
    scene: *mut SamehitScene,
    level: *mut *mut SamehitLevel,
) -> SamehitResult {
    call(|| {
        const { assert!(size_of::<SamehitLevel>() <= size_of::<SamehitScene>()) };
        let (level, source) = (out!(level), open(scene, "scene")?);
        let colliders = &(*source).colliders;
        require(
            colliders.level().is_empty(),
            SAMEHIT_ERROR_SCENE,
            "a level cannot stand on a level",
        )?;
        if let Some((id, _)) = colliders.iter().find(|(_, collider)| !collider.is_static) {
            return Err(SceneError::NotStatic(id).into());
        }
        level.set(seal(scene.cast(), SamehitLevel(source.read().colliders.into_parts().0)))
    })
}

/// Makes `to` a copy of a scene with the same capacity and level. It is the quick way to roll back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_copy(
    to: *mut SamehitScene,
    from: *const SamehitScene,
) -> SamehitResult {
    call(|| {
        require(to.is_null() || to.cast_const() != from, SAMEHIT_ERROR_OVERLAP, "to")?;
        Ok(handle!(mut to).colliders.copy_from(&handle!(from).colliders)?)
    })
}

/// Adds a collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_insert(
    scene: *mut SamehitScene,
    collider: *const SamehitCollider,
) -> SamehitResult {
    call(|| {
        let (id, collider) = get!(collider).get()?;
        Ok(handle!(mut scene).colliders.insert(id, collider)?)
    })
}

/// Adds many colliders, all or none. It is the quick way to load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_insert_all(
    scene: *mut SamehitScene,
    colliders: *const SamehitCollider,
    count: usize,
) -> SamehitResult {
    call(|| {
        let colliders = list!(colliders, count);
        colliders.iter().try_for_each(|collider| collider.get().map(drop))?;
        Ok(handle!(mut scene)
            .colliders
            .insert_all(colliders.iter().flat_map(SamehitCollider::get))?)
    })
}

/// Changes every field of the collider that has this one's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_update(
    scene: *mut SamehitScene,
    collider: *const SamehitCollider,
) -> SamehitResult {
    call(|| {
        let (id, collider) = get!(collider).get()?;
        Ok(handle!(mut scene).colliders.update(id, |old| *old = collider)?)
    })
}

/// Takes a collider out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_remove(
    scene: *mut SamehitScene,
    id: SamehitId,
) -> SamehitResult {
    call(|| Ok(handle!(mut scene).colliders.remove(Id(id)).map(drop)?))
}

/// Takes out all colliders but those of the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_clear(scene: *mut SamehitScene) -> SamehitResult {
    call(|| {
        handle!(mut scene).colliders.clear();
        Ok(())
    })
}

/// Moves and turns a collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_set_pose(
    scene: *mut SamehitScene,
    id: SamehitId,
    pose: SamehitPose,
) -> SamehitResult {
    call(|| Ok(handle!(mut scene).colliders.set_pose(Id(id), pose.get())?))
}

/// Moves a collider, and keeps its rotation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_set_position(
    scene: *mut SamehitScene,
    id: SamehitId,
    position: SamehitVec3,
) -> SamehitResult {
    call(|| Ok(handle!(mut scene).colliders.set_position(Id(id), position.get())?))
}

/// Moves many colliders, all or none. `count` is at most the capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_set_poses(
    scene: *mut SamehitScene,
    moves: *const SamehitMove,
    count: usize,
) -> SamehitResult {
    call(|| {
        let (scene, moves) = (handle!(mut scene), list!(moves, count));
        let converted =
            scene.moves.get_mut(..count).ok_or(Failure::Argument(SAMEHIT_ERROR_RANGE, "count"))?;
        converted.iter_mut().zip(moves).for_each(|(to, from)| *to = (Id(from.id), from.pose.get()));
        Ok(scene.colliders.set_poses(converted)?)
    })
}

/// Subtracts `origin` from every position, without loss. A scene on a level cannot be shifted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_shift_origin(
    scene: *mut SamehitScene,
    origin: SamehitVec3,
) -> SamehitResult {
    call(|| Ok(handle!(mut scene).colliders.shift_origin(origin.get())?))
}

/// Builds the broad phase anew, as this kind. A grid reads `bounds`, and a grid or a hash `cell_size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_set_broad_phase(
    scene: *mut SamehitScene,
    kind: SamehitBroadPhase,
    bounds: SamehitAabb,
    cell_size: SamehitReal,
) -> SamehitResult {
    call(|| {
        let bounds = Aabb { min: bounds.min.get(), max: bounds.max.get() };
        handle!(mut scene).colliders.set_broad_phase(match kind {
            SAMEHIT_BROAD_PHASE_TREE => BroadPhase::TREE,
            SAMEHIT_BROAD_PHASE_GRID => BroadPhase::grid(bounds, real(cell_size))?,
            SAMEHIT_BROAD_PHASE_HASH => BroadPhase::hash(real(cell_size))?,
            _ => bad_enum!(kind),
        });
        Ok(())
    })
}

/// The collider with this id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_get(
    scene: *const SamehitScene,
    id: SamehitId,
    collider: *mut SamehitCollider,
) -> SamehitResult {
    call(|| {
        let found = handle!(scene).colliders.get(Id(id)).ok_or(SceneError::UnknownId(Id(id)))?;
        out!(collider).set(SamehitCollider {
            shape: found.shape.into(),
            pose: found.pose.into(),
            id,
            layers: found.layers,
            mask: found.mask,
            group: found.group,
            is_static: found.is_static.into(),
            is_sensor: found.is_sensor.into(),
            is_enabled: found.is_enabled.into(),
            ..samehit_collider_default()
        })
    })
}

/// The number of colliders, with those of the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_count(
    scene: *const SamehitScene,
    count: *mut usize,
) -> SamehitResult {
    call(|| out!(count).set(handle!(scene).colliders.len()))
}

/// The ids of all colliders, ascending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_ids(
    scene: *const SamehitScene,
    ids: *mut SamehitId,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let colliders = handle!(scene).colliders.iter();
        out!(found)
            .set(fill_from(room!(ids, capacity), |add| colliders.for_each(|(id, _)| add(id.0))))
    })
}
