//! Searching a scene against itself.

use samehit::{Event, Id, Manifold, Pair, Phase, PlanarContact};

use crate::answers::*;
use crate::arguments::{Input, require, require_apart};
use crate::numbers::*;
use crate::result::*;
use crate::scene::*;
use crate::vectors::*;

/// Two colliders.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitPair {
    /// The lower id.
    pub a: SamehitId,
    /// The higher.
    pub b: SamehitId,
    /// Either is a sensor.
    pub is_sensor: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How a pair's touching changed between two ticks.
pub type SamehitPhase = u32;
/// It touches now, and did not before.
pub const SAMEHIT_PHASE_BEGAN: SamehitPhase = 0;
/// It touches on both ticks.
pub const SAMEHIT_PHASE_STAYED: SamehitPhase = 1;
/// It no longer touches.
pub const SAMEHIT_PHASE_ENDED: SamehitPhase = 2;

/// A contact event, or a trigger event if the pair has a sensor.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitPairEvent {
    /// The colliders.
    pub pair: SamehitPair,
    /// What happened to them.
    pub phase: SamehitPhase,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How to part two pieces without moving either up or down.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitPlanarContact {
    /// The lower id.
    pub a: SamehitId,
    /// The higher.
    pub b: SamehitId,
    /// The piece of `a`.
    pub piece_a: SamehitPiece,
    /// The piece of `b`.
    pub piece_b: SamehitPiece,
    /// From `a` toward `b`, in the plane.
    pub normal: SamehitDir,
    /// If it is negative, moving `b` that far along the normal parts them.
    pub distance: SamehitReal,
    /// A point on `a` where they are closest or deepest.
    pub point: SamehitVec3,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(SamehitPair);

impl From<Pair> for SamehitPair {
    fn from(pair: Pair) -> Self {
        Self { a: pair.a.0, b: pair.b.0, is_sensor: pair.is_sensor.into(), reserved: [0; _] }
    }
}

impl From<PlanarContact> for SamehitPlanarContact {
    fn from(contact: PlanarContact) -> Self {
        Self {
            a: contact.a.0,
            b: contact.b.0,
            piece_a: contact.piece_a.into(),
            piece_b: contact.piece_b.into(),
            normal: contact.normal.into(),
            distance: contact.distance.to_bits(),
            point: contact.point.into(),
            reserved: [0; _],
        }
    }
}

pub(crate) fn phase(phase: Phase) -> SamehitPhase {
    match phase {
        Phase::Began => SAMEHIT_PHASE_BEGAN,
        Phase::Stayed => SAMEHIT_PHASE_STAYED,
        Phase::Ended => SAMEHIT_PHASE_ENDED,
    }
}

/// A manifold for each two pieces of solid colliders within `margin`, by ascending ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_contacts(
    scene: *const SamehitScene,
    margin: SamehitReal,
    manifolds: *mut SamehitManifold,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let scene = &handle!(scene).colliders;
        out!(found).set(fill(room!(manifolds, capacity), Manifold::EMPTY, |manifolds| {
            scene.contacts(real(margin), manifolds)
        })?)
    })
}

/// The same for a solver: no seams, and one for each normal. The array needs room for one collider's
/// unmerged ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_merged_contacts(
    scene: *const SamehitScene,
    margin: SamehitReal,
    manifolds: *mut SamehitManifold,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let scene = &handle!(scene).colliders;
        out!(found).set(fill(room!(manifolds, capacity), Manifold::EMPTY, |manifolds| {
            scene.merged_contacts(real(margin), manifolds)
        })?)
    })
}

/// Contacts with every normal at a right angle to `up`, for crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_planar_contacts(
    scene: *const SamehitScene,
    up: SamehitDir,
    margin: SamehitReal,
    contacts: *mut SamehitPlanarContact,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, up) = (&handle!(scene).colliders, up.get()?);
        out!(found).set(fill(room!(contacts, capacity), PlanarContact::EMPTY, |contacts| {
            scene.planar_contacts(up, real(margin), contacts)
        })?)
    })
}

/// The pairs with a sensor that overlap, by ascending ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_sensor_overlaps(
    scene: *const SamehitScene,
    pairs: *mut SamehitPair,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let scene = &handle!(scene).colliders;
        out!(found)
            .set(fill(room!(pairs, capacity), Pair::EMPTY, |pairs| scene.sensor_overlaps(pairs))?)
    })
}

/// Each pair with a contact within `margin` or a sensor overlap, by ascending ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_touching(
    scene: *const SamehitScene,
    margin: SamehitReal,
    pairs: *mut SamehitPair,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let scene = &handle!(scene).colliders;
        out!(found).set(fill(room!(pairs, capacity), Pair::EMPTY, |pairs| {
            scene.touching(real(margin), pairs)
        })?)
    })
}

/// The pairs whose boxes are within `margin`, by ascending ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_candidate_pairs(
    scene: *const SamehitScene,
    margin: SamehitReal,
    pairs: *mut SamehitPair,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let scene = &handle!(scene).colliders;
        out!(found).set(fill(room!(pairs, capacity), Pair::EMPTY, |pairs| {
            scene.candidate_pairs(real(margin), pairs)
        })?)
    })
}

/// The events between two answers of `samehit_scene_touching`, by ascending ids. Keep the earlier answer
/// with your game's state, so that it rolls back too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_pair_events(
    before: *const SamehitPair,
    before_count: usize,
    now: *const SamehitPair,
    now_count: usize,
    events: *mut SamehitPairEvent,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (found, events) = (out!(found), room!(events, capacity));
        let mut lists = [list!(before, before_count), list!(now, now_count)];
        let ids = |pair: &SamehitPair| (pair.a, pair.b);
        for list in lists {
            list.iter().try_for_each(|pair| pair.check("a pair"))?;
            require(list.is_sorted_by_key(ids), SAMEHIT_ERROR_RANGE, "the pairs are out of order")?;
            require_apart(list, events, "events")?;
        }
        // There is no room to convert whole lists, so the library is given one pair of ids at a time.
        found.set(fill_from(events, |add| {
            while let Some(least) = lists.iter().filter_map(|list| list.first()).map(ids).min() {
                let [before, now] = lists.each_mut().map(|list| {
                    list.first().filter(|pair| ids(pair) == least)?;
                    list.split_off_first()
                        .map(|it| Pair::new(Id(it.a), Id(it.b), it.is_sensor != 0))
                });
                for event in Event::between(before.as_slice(), now.as_slice()) {
                    add(SamehitPairEvent {
                        pair: event.pair.into(),
                        phase: phase(event.phase),
                        reserved: [0; _],
                    });
                }
            }
        }))
    })
}
