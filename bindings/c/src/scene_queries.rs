//! Queries on a whole scene.

use samehit::{Id, Manifold, Proximity, RayHit, SweepHit};

use crate::answers::*;
use crate::numbers::*;
use crate::questions::*;
use crate::result::*;
use crate::scene::*;
use crate::shape::*;
use crate::vectors::*;

/// The caller's array of ids, as the library has them.
fn as_ids(numbers: &mut [SamehitId]) -> &mut [Id] {
    const {
        assert!(
            size_of::<Id>() == size_of::<SamehitId>()
                && align_of::<Id>() == align_of::<SamehitId>()
        )
    };
    // SAFETY: an `Id` is one `u32` and nothing else.
    unsafe { core::slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), numbers.len()) }
}

/// The ray's first hit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_raycast(
    scene: *const SamehitScene,
    ray: *const SamehitRay,
    filter: *const SamehitFilter,
    hit: *mut SamehitRayHit,
) -> SamehitResult {
    call(|| {
        let (scene, ray) = (&handle!(scene).colliders, get!(ray).get()?);
        filtered(filter, |filter| out!(hit).set(scene.raycast(ray, filter)))
    })
}

/// Whether the ray hits anything. It is quicker than finding what.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_raycast_any(
    scene: *const SamehitScene,
    ray: *const SamehitRay,
    filter: *const SamehitFilter,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (scene, ray) = (&handle!(scene).colliders, get!(ray).get()?);
        filtered(filter, |filter| out!(is_hit).set(scene.raycast_any(ray, filter)))
    })
}

/// The ray's first hit on each piece, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_raycast_all(
    scene: *const SamehitScene,
    ray: *const SamehitRay,
    filter: *const SamehitFilter,
    hits: *mut SamehitRayHit,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, ray) = (&handle!(scene).colliders, get!(ray).get()?);
        filtered(filter, |filter| {
            out!(found).set(fill(room!(hits, capacity), RayHit::EMPTY, |hits| {
                scene.raycast_all(ray, filter, hits)
            })?)
        })
    })
}

/// Where the sweep first stops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_sweep(
    scene: *const SamehitScene,
    sweep: *const SamehitSweep,
    filter: *const SamehitFilter,
    hit: *mut SamehitSweepHit,
) -> SamehitResult {
    call(|| {
        let (scene, sweep) = (&handle!(scene).colliders, get!(sweep).get()?);
        filtered(filter, |filter| out!(hit).set(scene.sweep(sweep, filter)))
    })
}

/// Whether the sweep hits anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_sweep_any(
    scene: *const SamehitScene,
    sweep: *const SamehitSweep,
    filter: *const SamehitFilter,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (scene, sweep) = (&handle!(scene).colliders, get!(sweep).get()?);
        filtered(filter, |filter| out!(is_hit).set(scene.sweep_any(sweep, filter)))
    })
}

/// Where each piece alone would stop the sweep, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_sweep_all(
    scene: *const SamehitScene,
    sweep: *const SamehitSweep,
    filter: *const SamehitFilter,
    hits: *mut SamehitSweepHit,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, sweep) = (&handle!(scene).colliders, get!(sweep).get()?);
        filtered(filter, |filter| {
            out!(found).set(fill(room!(hits, capacity), SweepHit::EMPTY, |hits| {
                scene.sweep_all(sweep, filter, hits)
            })?)
        })
    })
}

/// When the flight first runs into something that stands still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_impact(
    scene: *const SamehitScene,
    flight: *const SamehitFlight,
    filter: *const SamehitFilter,
    impact: *mut SamehitImpact,
) -> SamehitResult {
    call(|| {
        let (scene, flight) = (&handle!(scene).colliders, get!(flight).get()?);
        filtered(filter, |filter| out!(impact).set(scene.impact(flight, filter)))
    })
}

/// Whether the body touches or overlaps anything. A mesh is only its surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_overlaps(
    scene: *const SamehitScene,
    body: *const SamehitPlaced,
    filter: *const SamehitFilter,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (scene, body) = (&handle!(scene).colliders, get!(body).body()?);
        filtered(filter, |filter| out!(is_hit).set(scene.overlaps(body, filter)))
    })
}

/// The colliders that the body touches or overlaps, by ascending id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_overlapping(
    scene: *const SamehitScene,
    body: *const SamehitPlaced,
    filter: *const SamehitFilter,
    ids: *mut SamehitId,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, body) = (&handle!(scene).colliders, get!(body).body()?);
        filtered(filter, |filter| {
            out!(found).set(scene.overlapping(body, filter, as_ids(room!(ids, capacity))))
        })
    })
}

/// Whether the point lies in a solid, within a closed mesh or under a heightfield.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_contains(
    scene: *const SamehitScene,
    point: SamehitVec3,
    filter: *const SamehitFilter,
    is_hit: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        let (scene, point) = (&handle!(scene).colliders, point.get());
        filtered(filter, |filter| out!(is_hit).set(scene.contains(point, filter)))
    })
}

/// The colliders that the point lies in, by ascending id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_containing(
    scene: *const SamehitScene,
    point: SamehitVec3,
    filter: *const SamehitFilter,
    ids: *mut SamehitId,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, point) = (&handle!(scene).colliders, point.get());
        filtered(filter, |filter| {
            out!(found).set(scene.containing(point, filter, as_ids(room!(ids, capacity))))
        })
    })
}

/// The least signed distance to the body, if that is at most `reach`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_nearest(
    scene: *const SamehitScene,
    body: *const SamehitPlaced,
    reach: SamehitReal,
    filter: *const SamehitFilter,
    nearest: *mut SamehitProximity,
) -> SamehitResult {
    call(|| {
        let (scene, body, reach) = (&handle!(scene).colliders, get!(body).body()?, real(reach));
        filtered(filter, |filter| out!(nearest).set(scene.nearest(body, reach, filter)))
    })
}

/// The nearest colliders within `reach`, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_nearest_k(
    scene: *const SamehitScene,
    body: *const SamehitPlaced,
    reach: SamehitReal,
    filter: *const SamehitFilter,
    nearest: *mut SamehitProximity,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, body, reach) = (&handle!(scene).colliders, get!(body).body()?, real(reach));
        filtered(filter, |filter| {
            out!(found).set(fill(room!(nearest, capacity), Proximity::EMPTY, |nearest| {
                scene.nearest_k(body, reach, filter, nearest)
            })?)
        })
    })
}

/// The nearest point of a surface within `reach`. From inside a solid the distance is negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_project(
    scene: *const SamehitScene,
    point: SamehitVec3,
    reach: SamehitReal,
    filter: *const SamehitFilter,
    nearest: *mut SamehitProximity,
) -> SamehitResult {
    call(|| {
        let (scene, point, reach) = (&handle!(scene).colliders, point.get(), real(reach));
        filtered(filter, |filter| out!(nearest).set(scene.project(point, reach, filter)))
    })
}

/// A manifold for each piece within `margin` of the body, with the normal toward the body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_contacts_with(
    scene: *const SamehitScene,
    body: *const SamehitPlaced,
    margin: SamehitReal,
    filter: *const SamehitFilter,
    manifolds: *mut SamehitManifold,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, body, margin) = (&handle!(scene).colliders, get!(body).body()?, real(margin));
        filtered(filter, |filter| {
            out!(found).set(fill(room!(manifolds, capacity), Manifold::EMPTY, |manifolds| {
                scene.contacts_with(body, margin, filter, manifolds)
            })?)
        })
    })
}

/// The same for a solver: no seams, and one for each normal. The array needs room for the unmerged ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_merged_contacts_with(
    scene: *const SamehitScene,
    body: *const SamehitPlaced,
    margin: SamehitReal,
    filter: *const SamehitFilter,
    manifolds: *mut SamehitManifold,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let (scene, body, margin) = (&handle!(scene).colliders, get!(body).body()?, real(margin));
        filtered(filter, |filter| {
            out!(found).set(fill(room!(manifolds, capacity), Manifold::EMPTY, |manifolds| {
                scene.merged_contacts_with(body, margin, filter, manifolds)
            })?)
        })
    })
}

/// How far along a ray it leaves the solid of one of its hits, or -1 if it ends inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_ray_exit(
    scene: *const SamehitScene,
    ray: *const SamehitRay,
    hit: *const SamehitRayHit,
    distance: *mut SamehitReal,
) -> SamehitResult {
    call(|| {
        let exit = handle!(scene).colliders.ray_exit(get!(ray).get()?, &get!(hit).get()?);
        out!(distance).set(exit.map_or(-1, |exit| exit.to_bits()))
    })
}
