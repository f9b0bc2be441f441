//! Keeping a body's core and its centre of mass from crossing the ground, or a kinematic body at rest.
//!
//! Contacts let that happen only to a body that is struck or crushed within the tick, or that turns
//! by radians in it.

use super::approach::Opponent;
use super::body::{BodyRecord, find};
use super::collide::with_ground;
use super::numbers::Triple;
use super::survey::{Standing, length_bound};
use crate::small::Sure;
use crate::{Body, Geometry, Placed, Pose, Ray, Real, Scene, Storage, Sweep, Vec3};

/// The pose `to`, or one short of it if the body would cross.
pub(super) fn guarded<S: Storage>(
    scene: &Scene<S>,
    bodies: &mut [BodyRecord],
    index: usize,
    standing: &Standing,
    to: Pose,
) -> Pose {
    let Some(short) = short_of(scene, bodies, index, standing, to) else { return to };
    // One that gets as far as the ground keeps its speed, for the contacts of the next tick to bounce.
    // One that was there already has defeated them, and would do the same in every tick.
    let Some(body) = bodies.sure_mut(index) else { return short };
    let is_jammed = length_bound(short.position - standing.pose.position) <= body.thickness / 2;
    if is_jammed || is_impaled(body, standing) {
        (body.velocity, body.angular_velocity) = (Triple::ZERO, Triple::ZERO);
    }
    short
}

/// Where the body must stop on its way to a pose, if it would cross.
fn short_of<S: Storage>(
    scene: &Scene<S>,
    bodies: &[BodyRecord],
    index: usize,
    standing: &Standing,
    to: Pose,
) -> Option<Pose> {
    let (body, from) = (bodies.sure(index)?, standing.pose);
    let way_of = |point: Vec3, to: Pose| [from, to].map(|pose| pose.transform_point(point));
    let [start, end] = way_of(body.core, to);
    let is_safe = body.core == body.center_of_mass
        && length_bound(end - start) + standing.depth
            <= (body.thickness / 2).min(standing.margin + standing.depth);
    if is_safe || !body.is_dynamic() {
        return None;
    }
    let own = scene.get(body.id).filter(|it| !it.is_sensor)?;
    let is_ground = |id| {
        let body = find(bodies, id).and_then(|index| bodies.sure(index));
        body.is_none_or(|body| !body.is_dynamic() && body.is_still())
    };
    with_ground(scene, own, is_ground, |filter| {
        let crossing = |point: Vec3, to: Pose| {
            let [start, end] = way_of(point, to);
            let hit = scene.raycast(Ray::between(start, end), filter)?;
            let free = (hit.distance - body.thickness / 2).max(Real::ZERO);
            // A point that starts in a solid is on its way out. One that is less than a step from it is not.
            let is_outside =
                hit.distance > Real::ZERO || !scene.raycast_any(Ray::between(start, start), filter);
            is_outside.then(|| ((end - start).clamp_length(free), hit.normal))
        };
        // A post may pass through the centre of a ring.
        let is_solid =
            |point: Vec3| Placed::trusted(own.shape.shape(), Pose::IDENTITY).contains(point);
        let other = Some(body.center_of_mass).filter(|&center| center != body.core);
        let blocked = |to: Pose| {
            crossing(body.core, to)
                .or_else(|| other.and_then(|it| crossing(it, to).filter(|_| is_solid(it))))
        };
        let (way, normal) = blocked(to)?;
        let position = if is_impaled(body, standing) {
            from.position + normal * (body.reach / 2)
        } else {
            // The rest of the body goes no deeper either, or a rod would stick through a thin wall.
            let sweep = Sweep::new(Body::trusted(own.shape.shape(), from), way).ok();
            let [struck, ..] = Opponent::ground(scene, filter).strikes(sweep, way);
            struck.unwrap_or(from.position + way)
        };
        let short = Pose::new(position, from.rotation);
        Some(if blocked(short).is_some() { from } else { short })
    })
}

/// Whether a body that would cross from rest is stuck through a thin wall, like a dart. More of its
/// length is beyond the wall, so contacts push it on. Half its reach back, they push it out.
fn is_impaled(body: &BodyRecord, standing: &Standing) -> bool {
    standing.travel == Vec3::ZERO && standing.depth > body.thickness
}
