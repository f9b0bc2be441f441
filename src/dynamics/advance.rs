//! The end of a step: a body's new pose and velocity.

use super::body::{BodyRecord, MAX_SPEED, find};
use super::collide::with_ground;
use super::inertia::{TOP_SPIN, is_isotropic};
use super::motion::{Bulk, Moving};
use super::numbers::{FINE_BITS, REAL_BITS, SPEED_BITS, SPEED_ONE, Triple, rotation_by};
use super::settings::Settings;
use super::survey::{Standing, length_bound};
use crate::math::basis::Basis;
use crate::{Geometry, Placed, Pose, Ray, Real, Scene, Storage, Vec3};

/// A body is slow if no point of it is faster than this, nor goes its own reach in a second.
const SLOW: i64 = SPEED_ONE / 32;

/// Takes the solver's result into the body, and returns its next pose.
pub(super) fn advance(
    body: &mut BodyRecord,
    pose: Pose,
    moving: &Moving,
    bulk: &Bulk,
    settings: &Settings,
) -> Pose {
    let (substeps, hz) = (i64::from(settings.substeps), settings.ticks());
    let (mut mean_spin, mut tumbled) = (body.angular_velocity, None);
    if body.is_dynamic() {
        mean_spin = bulk.gyration.spin(moving.moved.angular).over(substeps).shortened(TOP_SPIN);
        body.velocity = moving.speed.linear.shortened(2 * MAX_SPEED);
        body.angular_velocity = bulk.gyration.spin(moving.speed.angular);
        if body.locks.turning == 0 && !is_isotropic(&body.inertia) {
            tumbled = Some(bulk.gyration.tumble(mean_spin, hz));
        }
    }
    let turn = tumbled.map_or_else(|| rotation_by(mean_spin.over(hz)), |(turn, _)| turn);
    if let Some((_, spin)) = tumbled {
        body.angular_velocity =
            (body.angular_velocity + spin - mean_spin).turned(&Basis::new(turn));
    }
    body.angular_velocity = body.angular_velocity.shortened(TOP_SPIN);

    let speed =
        |linear: Triple, spin: Triple| linear.length_bound() + body.rim_speed(spin.length_bound());
    let fastest = speed(body.velocity, body.angular_velocity)
        .max(speed(moving.moved.linear.over(substeps), mean_spin));
    let is_slow = fastest <= SLOW.min(i64::from(body.reach.to_bits()) << (SPEED_BITS - REAL_BITS));
    body.rest = if is_slow { (body.rest.saturating_add(1)).min(settings.hz as u16) } else { 0 };

    let rotation = turn * pose.rotation;
    let mut shift = moving.moved.linear.up(FINE_BITS - SPEED_BITS).over(settings.rate());
    if body.center_of_mass != Vec3::ZERO {
        let center = Triple::of(body.center_of_mass, FINE_BITS);
        shift += center.turned(&Basis::new(pose.rotation)) - center.turned(&Basis::new(rotation));
    }
    shift += Triple(body.fine_position.map(i64::from));
    body.fine_position = shift.0.map(|it| it as i16);
    Pose::new(pose.position + shift.to_vec3(FINE_BITS), rotation)
}

/// The pose `to`, or one short of it if the body's core or its centre of mass would cross the ground
/// or a kinematic body at rest. Contacts let that happen only if it is struck or crushed within the tick.
pub(super) fn guarded<S: Storage>(
    scene: &Scene<S>,
    bodies: &[BodyRecord],
    index: usize,
    standing: &Standing,
    to: Pose,
) -> Pose {
    let (body, from) = (&bodies[index], standing.pose);
    let way_of = |point: Vec3, to: Pose| [from, to].map(|pose| pose.transform_point(point));
    let [start, end] = way_of(body.core, to);
    let is_safe = body.core == body.center_of_mass
        && length_bound(end - start) + standing.depth
            <= (body.thickness / 2).min(standing.margin + standing.depth);
    if is_safe || !body.is_dynamic() {
        return to;
    }
    let Some(own) = scene.get(body.id).filter(|it| !it.is_sensor) else { return to };
    let is_ground = |id| {
        find(bodies, id).is_none_or(|index| !bodies[index].is_dynamic() && bodies[index].is_still())
    };
    with_ground(scene, own, is_ground, |filter| {
        let crossing = |point: Vec3, to: Pose| {
            let [start, end] = way_of(point, to);
            let hit = scene.raycast(Ray::between(start, end), filter)?;
            let free = (hit.distance - body.thickness / 2).max(Real::ZERO);
            // A point that starts in a solid is on its way out. One that is less than a step from it is not.
            let is_outside =
                hit.distance > Real::ZERO || !scene.raycast_any(Ray::between(start, start), filter);
            is_outside.then(|| (end - start).clamp_length(free))
        };
        // A post may pass through the centre of a ring.
        let is_solid =
            |point: Vec3| Placed::trusted(own.shape.shape(), Pose::IDENTITY).contains(point);
        let other = Some(body.center_of_mass).filter(|&center| center != body.core);
        let blocked = |to: Pose| {
            crossing(body.core, to)
                .or_else(|| other.and_then(|it| crossing(it, to).filter(|_| is_solid(it))))
        };
        let Some(way) = blocked(to) else { return to };
        let short = Pose::new(from.position + way, from.rotation);
        if blocked(short).is_some() { from } else { short }
    })
}
