//! The end of a step: a body's new pose and velocity.

use super::body::{BodyRecord, MAX_SPEED};
use super::inertia::{TOP_SPIN, is_isotropic};
use super::motion::{Bulk, Moving};
use super::numbers::{FINE_BITS, REAL_BITS, SPEED_BITS, SPEED_ONE, Triple, rotation_by};
use super::settings::Settings;
use crate::math::basis::Basis;
use crate::{Pose, Vec3};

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
