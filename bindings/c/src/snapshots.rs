//! Checksums, and the whole state as bytes that are the same on every platform.

use core::ffi::{c_char, c_void};
use core::fmt::Write;

use samehit::dynamics::{Divergence, DynamicsSnapshot};
use samehit::{CookedError, Error, Field, Key, Shape, Snapshot};

use crate::dynamics::*;
use crate::numbers::*;
use crate::result::*;
use crate::scene::*;
use crate::shape::*;

/// Where two snapshots first differ.
pub type SamehitDifferenceKind = u32;
/// Nowhere.
pub const SAMEHIT_DIFFERENCE_NONE: SamehitDifferenceKind = 0;
/// In the settings of the dynamics.
pub const SAMEHIT_DIFFERENCE_SETTINGS: SamehitDifferenceKind = 1;
/// In a collider, or in the level.
pub const SAMEHIT_DIFFERENCE_COLLIDER: SamehitDifferenceKind = 2;
/// In a body.
pub const SAMEHIT_DIFFERENCE_BODY: SamehitDifferenceKind = 3;
/// In a joint.
pub const SAMEHIT_DIFFERENCE_JOINT: SamehitDifferenceKind = 4;
/// In a contact.
pub const SAMEHIT_DIFFERENCE_CONTACT: SamehitDifferenceKind = 5;

/// The first difference between two snapshots.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitDifference {
    /// In what.
    pub kind: SamehitDifferenceKind,
    /// The collider, body or joint.
    pub id: SamehitId,
    /// For a contact, what the body touches.
    pub other: SamehitId,
    /// Its name for people to read, or `presence` if only one snapshot has the thing.
    pub field: [c_char; 32],
    /// Zero.
    pub reserved: [u32; 4],
}

/// Finds geometry by its key, among shapes that are all checked first.
fn by_key(shapes: &[SamehitShape]) -> Outcome<impl Fn(Key) -> Option<Shape<'static>>> {
    shapes.iter().try_for_each(|shape| shape.get().map(drop))?;
    Ok(|key| shapes.iter().flat_map(SamehitShape::get).find(|shape| shape.key() == Some(key)))
}

/// A hash of every field of every collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_checksum(
    scene: *const SamehitScene,
    checksum: *mut u64,
) -> SamehitResult {
    call(|| out!(checksum).set(handle!(scene).colliders.checksum()))
}

/// The bytes of the scene's snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_snapshot_size(
    scene: *const SamehitScene,
    size: *mut usize,
) -> SamehitResult {
    call(|| out!(size).set(handle!(scene).colliders.snapshot_len()))
}

/// Writes the colliders to the start of `bytes`. Built geometry and the level are only named.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_snapshot(
    scene: *const SamehitScene,
    bytes: *mut c_void,
    size: usize,
) -> SamehitResult {
    call(|| {
        let bytes = bytes.cast();
        Ok(handle!(scene).colliders.snapshot(room!(bytes, size)).map(drop)?)
    })
}

/// Replaces all colliders with a snapshot's. `geometry` lists the shapes with a key that they may have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_restore(
    scene: *mut SamehitScene,
    bytes: *const c_void,
    size: usize,
    geometry: *const SamehitShape,
    geometry_count: usize,
) -> SamehitResult {
    call(|| {
        let (scene, bytes) = (&mut handle!(mut scene).colliders, bytes.cast());
        Ok(scene.restore(
            Snapshot::from_bytes(list!(bytes, size))?,
            by_key(list!(geometry, geometry_count))?,
        )?)
    })
}

/// A hash of the whole state, the scene's included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_checksum(
    dynamics: *const SamehitDynamics,
    scene: *const SamehitScene,
    checksum: *mut u64,
) -> SamehitResult {
    call(|| out!(checksum).set(handle!(dynamics).state.checksum(&handle!(scene).colliders)))
}

/// The bytes of a snapshot of the whole state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_snapshot_size(
    dynamics: *const SamehitDynamics,
    scene: *const SamehitScene,
    size: *mut usize,
) -> SamehitResult {
    call(|| out!(size).set(handle!(dynamics).state.snapshot_len(&handle!(scene).colliders)))
}

/// Writes the whole state, the scene's included, to the start of `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_snapshot(
    dynamics: *const SamehitDynamics,
    scene: *const SamehitScene,
    bytes: *mut c_void,
    size: usize,
) -> SamehitResult {
    call(|| {
        let (scene, bytes) = (&handle!(scene).colliders, bytes.cast());
        Ok(handle!(dynamics).state.snapshot(scene, room!(bytes, size)).map(drop)?)
    })
}

/// Replaces the whole state with a snapshot's. `geometry` is as for `samehit_scene_restore`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dynamics_restore(
    dynamics: *mut SamehitDynamics,
    scene: *mut SamehitScene,
    bytes: *const c_void,
    size: usize,
    geometry: *const SamehitShape,
    geometry_count: usize,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) =
            (&mut handle!(mut dynamics).state, &mut handle!(mut scene).colliders);
        let bytes = bytes.cast();
        let snapshot = DynamicsSnapshot::from_bytes(list!(bytes, size))?;
        Ok(dynamics.restore(scene, snapshot, by_key(list!(geometry, geometry_count))?)?)
    })
}

fn field_name(field: Field) -> Option<&'static str> {
    Some(match field {
        Field::Presence => return None,
        Field::Shape => "shape",
        Field::Position => "position",
        Field::Rotation => "rotation",
        Field::Layers => "layers",
        Field::Mask => "mask",
        Field::Group => "group",
        Field::Static => "is_static",
        Field::Sensor => "is_sensor",
        Field::Enabled => "is_enabled",
        Field::Level => "level",
        _ => "another",
    })
}

/// Compares two snapshots of scenes, or two of dynamics, to find a desync.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_snapshot_diff(
    a: *const c_void,
    a_size: usize,
    b: *const c_void,
    b_size: usize,
    difference: *mut SamehitDifference,
) -> SamehitResult {
    call(|| {
        let (difference, a, b) = (out!(difference), a.cast(), b.cast());
        let (a, b) = (list!(a, a_size), list!(b, b_size));
        let divergence = match Snapshot::from_bytes(a) {
            Err(Error::Cooked(CookedError::WrongKind)) => {
                DynamicsSnapshot::from_bytes(a)?.diff(&DynamicsSnapshot::from_bytes(b)?)
            }
            scene => scene?.diff(&Snapshot::from_bytes(b)?).map(Divergence::Collider),
        };
        let (kind, id, other, name) = match divergence {
            None => (SAMEHIT_DIFFERENCE_NONE, 0, 0, Some("")),
            Some(Divergence::Settings { field }) => {
                (SAMEHIT_DIFFERENCE_SETTINGS, 0, 0, Some(field))
            }
            Some(Divergence::Collider(it)) => {
                (SAMEHIT_DIFFERENCE_COLLIDER, it.id.0, 0, field_name(it.field))
            }
            Some(Divergence::Body { id, field }) => (SAMEHIT_DIFFERENCE_BODY, id.0, 0, field),
            Some(Divergence::Joint { id, field }) => (SAMEHIT_DIFFERENCE_JOINT, id.0, 0, field),
            Some(Divergence::Contact { body, other, field }) => {
                (SAMEHIT_DIFFERENCE_CONTACT, body.0, other.0, field)
            }
            Some(_) => {
                return Err(Failure::Argument(
                    SAMEHIT_ERROR_RANGE,
                    "the difference has no constant",
                ));
            }
        };
        let mut field = [0; _];
        print(field.as_mut_ptr(), field.len(), |text| text.write_str(name.unwrap_or("presence")));
        difference.set(SamehitDifference { kind, id, other, field, reserved: [0; _] })
    })
}
