//! Queries on one shape at a pose. They answer as a scene with that one collider does.

use samehit::{Manifold, RayHit, SweepHit};

use crate::answers::*;
use crate::numbers::*;
use crate::questions::*;
use crate::result::*;
use crate::shape::*;
use crate::vectors::*;

/// `samehit_scene_raycast` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_raycast(
    target: *const SamehitPlaced,
    ray: *const SamehitRay,
    hit: *mut SamehitRayHit,
) -> SamehitResult {
    call(|| {
        let (target, ray) = (get!(target).placed()?, get!(ray).get()?);
        out!(hit).set(target.raycast(ray))
    })
}

/// `samehit_scene_raycast_any` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_raycast_any(
    target: *const SamehitPlaced,
    ray: *const SamehitRay,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (target, ray) = (get!(target).placed()?, get!(ray).get()?);
        out!(is_hit).set(target.raycast_any(ray))
    })
}

/// `samehit_scene_raycast_all` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_raycast_all(
    target: *const SamehitPlaced,
    ray: *const SamehitRay,
    hits: *mut SamehitRayHit,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (target, ray) = (get!(target).placed()?, get!(ray).get()?);
        out!(found)
            .set(fill(room!(hits, capacity), RayHit::EMPTY, |hits| target.raycast_all(ray, hits))?)
    })
}

/// `samehit_scene_sweep` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_sweep(
    target: *const SamehitPlaced,
    sweep: *const SamehitSweep,
    hit: *mut SamehitSweepHit,
) -> SamehitResult {
    call(|| {
        let (target, sweep) = (get!(target).placed()?, get!(sweep).get()?);
        out!(hit).set(target.sweep(sweep))
    })
}

/// `samehit_scene_sweep_any` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_sweep_any(
    target: *const SamehitPlaced,
    sweep: *const SamehitSweep,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (target, sweep) = (get!(target).placed()?, get!(sweep).get()?);
        out!(is_hit).set(target.sweep_any(sweep))
    })
}

/// `samehit_scene_sweep_all` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_sweep_all(
    target: *const SamehitPlaced,
    sweep: *const SamehitSweep,
    hits: *mut SamehitSweepHit,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (target, sweep) = (get!(target).placed()?, get!(sweep).get()?);
        out!(found).set(fill(room!(hits, capacity), SweepHit::EMPTY, |hits| {
            target.sweep_all(sweep, hits)
        })?)
    })
}

/// `samehit_scene_impact` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_impact(
    target: *const SamehitPlaced,
    flight: *const SamehitFlight,
    impact: *mut SamehitImpact,
) -> SamehitResult {
    call(|| {
        let (target, flight) = (get!(target).placed()?, get!(flight).get()?);
        out!(impact).set(target.impact(flight))
    })
}

/// `samehit_scene_overlaps` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_overlaps(
    target: *const SamehitPlaced,
    body: *const SamehitPlaced,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (target, body) = (get!(target).placed()?, get!(body).body()?);
        out!(is_hit).set(target.overlaps(body))
    })
}

/// `samehit_scene_contains` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_contains(
    target: *const SamehitPlaced,
    point: SamehitVec3,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (target, point) = (get!(target).placed()?, point.get());
        out!(is_hit).set(target.contains(point))
    })
}

/// `samehit_scene_nearest` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_nearest(
    target: *const SamehitPlaced,
    body: *const SamehitPlaced,
    reach: SamehitReal,
    nearest: *mut SamehitProximity,
) -> SamehitResult {
    call(|| {
        let (target, body, reach) = (get!(target).placed()?, get!(body).body()?, real(reach));
        out!(nearest).set(target.nearest(body, reach))
    })
}

/// `samehit_scene_project` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_project(
    target: *const SamehitPlaced,
    point: SamehitVec3,
    reach: SamehitReal,
    nearest: *mut SamehitProximity,
) -> SamehitResult {
    call(|| {
        let (target, point, reach) = (get!(target).placed()?, point.get(), real(reach));
        out!(nearest).set(target.project(point, reach))
    })
}

/// `samehit_scene_contacts_with` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_contacts_with(
    target: *const SamehitPlaced,
    body: *const SamehitPlaced,
    margin: SamehitReal,
    manifolds: *mut SamehitManifold,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (target, body, margin) = (get!(target).placed()?, get!(body).body()?, real(margin));
        out!(found).set(fill(room!(manifolds, capacity), Manifold::EMPTY, |manifolds| {
            target.contacts_with(body, margin, manifolds)
        })?)
    })
}

/// `samehit_scene_merged_contacts_with` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_merged_contacts_with(
    target: *const SamehitPlaced,
    body: *const SamehitPlaced,
    margin: SamehitReal,
    manifolds: *mut SamehitManifold,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (target, body, margin) = (get!(target).placed()?, get!(body).body()?, real(margin));
        out!(found).set(fill(room!(manifolds, capacity), Manifold::EMPTY, |manifolds| {
            target.merged_contacts_with(body, margin, manifolds)
        })?)
    })
}

/// `samehit_scene_ray_exit` on one shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_ray_exit(
    target: *const SamehitPlaced,
    ray: *const SamehitRay,
    hit: *const SamehitRayHit,
    distance: *mut SamehitReal,
) -> SamehitResult {
    call(|| {
        let exit = get!(target).placed()?.ray_exit(get!(ray).get()?, &get!(hit).get()?);
        out!(distance).set(exit.map_or(-1, |exit| exit.to_bits()))
    })
}

/// When `flight` first runs into `target`, the two flying at the same time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_flight_impact(
    target: *const SamehitFlight,
    flight: *const SamehitFlight,
    impact: *mut SamehitImpact,
) -> SamehitResult {
    call(|| out!(impact).set(get!(target).get()?.impact(get!(flight).get()?)))
}
