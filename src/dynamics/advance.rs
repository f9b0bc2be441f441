//! The end of a step: a body's new pose and velocity.

use super::body::{BodyRecord, MAX_SPEED, find};
use super::collide::with_ground;
use super::inertia::{TOP_SPIN, is_isotropic};
use super::motion::{Bulk, Moving};
use super::numbers::{FINE_BITS, REAL_BITS, SPEED_BITS, SPEED_ONE, Triple, rotation_by};
use super::settings::Settings;
use super::survey::{Standing, length_bound};
use crate::math::basis::Basis;
use crate::{Pose, Ray, Real, Scene, Storage, Vec3};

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

/// The pose `to`, or one short of it if the body's core would cross the ground or a kinematic body
/// at rest. Contacts let that happen only if it is struck or crushed within the tick.
pub(super) fn guarded<S: Storage>(
    scene: &Scene<S>,
    bodies: &[BodyRecord],
    index: usize,
    standing: &Standing,
    to: Pose,
) -> Pose {
    let (body, from) = (&bodies[index], standing.pose);
    let core = |pose: Pose| pose.transform_point(body.core);
    let (start, end) = (core(from), core(to));
    let is_safe = length_bound(end - start) + standing.depth
        <= (body.thickness / 2).min(standing.margin + standing.depth);
    let Some(own) = scene.get(body.id).filter(|it| !is_safe && body.is_dynamic() && !it.is_sensor)
    else {
        return to;
    };
    let is_ground = |id| {
        find(bodies, id).is_none_or(|index| !bodies[index].is_dynamic() && bodies[index].is_still())
    };
    with_ground(scene, own, is_ground, |filter| {
        // A core that starts in a solid is on its way out.
        let blocked = |end: Vec3| {
            scene.raycast(Ray::between(start, end), filter).filter(|hit| hit.distance > Real::ZERO)
        };
        let Some(hit) = blocked(end) else { return to };
        let way = (end - start).clamp_length((hit.distance - body.thickness / 2).max(Real::ZERO));
        if blocked(start + way).is_some() {
            from
        } else {
            Pose::new(from.position + way, from.rotation)
        }
    })
}
