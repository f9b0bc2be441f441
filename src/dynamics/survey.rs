//! The start of a step: where each body is, how far it may go, and whether its contacts still hold.
//!
//! A body keeps its contacts while it stays near the pose at which they were found and the ground
//! around it is unchanged. The solver accounts for the difference. *Ground* is any solid collider
//! that has no body.

use super::body::{BodyRecord, find};
use super::numbers::{REAL_BITS, SPEED_BITS, Triple, small_turn};
use super::settings::Settings;
use crate::math::exact;
use crate::small::Sure;
use crate::{
    Aabb, Collider, Digest, Filter, Geometry, Id, Placed, Pose, Real, Scene, Storage, Vec3, real,
};

/// What a step knows of a body besides its motion.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub(super) pose: Pose,
    /// The box and the centre of mass at its contact pose.
    pub(super) bounds: Aabb,
    pub(super) center: Vec3,
    /// How far its velocity takes it in a tick, and its spin any point of its surface.
    pub(super) travel: Vec3,
    pub(super) swing: Real,
    /// How near a thing must be to get a contact if neither moves.
    pub(super) margin: Real,
    /// How deep it is in the ground.
    pub(super) depth: Real,
    /// The next body toward the root of its island.
    pub(super) parent: u32,
    /// Its contacts must be found again.
    pub(super) is_stale: bool,
    pub(super) may_touch_ground: bool,
    /// It stays where it is in this step: for want of room, or because its collider is disabled.
    pub(super) is_held: bool,
    pub(super) is_disabled: bool,
    /// At an island's root: whether a body of it is awake or restless, and whether anything holds it.
    pub(super) is_awake: bool,
    pub(super) is_restless: bool,
    pub(super) is_anchored: bool,
    /// Something pressed on it in the last step.
    pub(super) is_borne: bool,
}

impl Standing {
    /// No point of it goes farther toward anything, margin included.
    pub(super) fn extent(&self) -> Real {
        length_bound(self.travel) + self.swing + self.margin
    }
}

pub(super) fn length_bound(vector: Vec3) -> Real {
    real_of(Triple::widen(vector.to_bits()).length_bound())
}

fn real_of(steps: i64) -> Real {
    Real::from_bits(exact::saturate(steps))
}

/// Surveys one body, and moves its contact pose up if it has left that. `None` if its collider is gone.
pub(super) fn survey<S: Storage>(
    scene: &Scene<S>,
    settings: &Settings,
    bodies: &mut [BodyRecord],
    index: usize,
) -> Option<Standing> {
    let body = bodies.sure_mut(index)?;
    let (collider, hz) = (scene.get(body.id)?, settings.ticks().max(1));
    let (shape, pose) = (collider.shape.shape(), collider.pose);
    let slack = (body.reach / 4).max(real!(0.01)).min(real!(0.02));

    let velocity = body.velocity + Triple::of(body.acceleration[0], SPEED_BITS).over(hz);
    let travel = velocity.over(hz).to_vec3(SPEED_BITS);
    let spin = body.angular_velocity.length_bound()
        + (i64::from(length_bound(body.acceleration[1]).to_bits()) << REAL_BITS) / hz;
    let sweep_of = |turn: i64| real_of(body.rim_speed(turn) >> (SPEED_BITS - REAL_BITS));
    let is_round = matches!(shape, crate::Shape::Sphere(_)) && body.center_of_mass == Vec3::ZERO;
    let swing = if is_round { Real::ZERO } else { sweep_of(spin / hz).min(body.reach) };
    let fall = length_bound(settings.gravity) * body.gravity_scale.abs() / (hz * hz) as i32;

    let is_quick = length_bound(travel) + swing > slack / 2;
    let has_left = || {
        let turn = small_turn(pose.rotation * body.contact_pose.rotation.inverse()).length_bound();
        let drift = length_bound(pose.position - body.contact_pose.position) + sweep_of(turn);
        drift > (body.reach / 128).min(slack / 4)
    };
    let mut is_stale = is_quick || body.surroundings == 0 || has_left();
    let margin = slack + fall;
    let at = |pose| Placed::trusted(shape, pose).bounds().unwrap_or(Aabb::EMPTY);
    let (known, mut contact_pose) =
        (body.surroundings, if is_stale { pose } else { body.contact_pose });
    let (mut bounds, mut hash, mut may_touch_ground) = (at(contact_pose), 0, true);
    if !is_quick {
        let around = |bounds: &Aabb, pose: Pose| {
            surroundings(scene, bodies, index, collider, &bounds.grown(margin * 2), pose.position)
        };
        (hash, may_touch_ground) = around(&bounds, contact_pose);
        if hash != known && !is_stale {
            (is_stale, contact_pose, bounds) = (true, pose, at(pose));
            (hash, may_touch_ground) = around(&bounds, pose);
        }
    }

    let body = bodies.sure_mut(index)?;
    (body.contact_pose, body.surroundings) = (contact_pose, hash);
    if is_stale {
        body.wake();
    }
    Some(Standing {
        pose,
        bounds,
        center: contact_pose.transform_point(body.center_of_mass),
        travel,
        swing,
        margin,
        depth: Real::ZERO,
        parent: index as u32,
        is_stale,
        may_touch_ground: may_touch_ground && body.is_dynamic(),
        is_held: false,
        is_disabled: !collider.is_enabled,
        is_awake: false,
        is_restless: false,
        is_anchored: false,
        is_borne: false,
    })
}

/// A hash, never zero, of a body's collider and of the ground in a box as seen from `origin`, and
/// whether there is any such ground.
fn surroundings<S: Storage>(
    scene: &Scene<S>,
    bodies: &[BodyRecord],
    index: usize,
    own: &Collider<S::Geometry>,
    around: &Aabb,
    origin: Vec3,
) -> (u32, bool) {
    let flags = |it: &Collider<S::Geometry>| {
        u32::from(it.is_static) | u32::from(it.is_sensor) << 1 | u32::from(it.is_enabled) << 2
    };
    let mut sum =
        Digest::of(&(own.shape.shape(), pack(own.layers, own.mask), pack(own.group, flags(own))));
    let mut has_ground = false;
    if bodies.sure(index).is_some_and(BodyRecord::is_dynamic) {
        // The broad phase may offer too many, so each box is tested here.
        scene.all_around(around, &Filter::ALL.skip_sensors(), |id: Id, ground| {
            if find(bodies, id).is_none()
                && own.pairs_with(ground)
                && ground.placed().bounds().is_none_or(|bounds| bounds.overlaps(around))
            {
                let Pose { position, rotation } = ground.pose;
                let seen =
                    (pack(id.0, flags(ground)), ground.shape.shape(), position - origin, rotation);
                (sum, has_ground) = (sum.wrapping_add(Digest::of(&seen)), true);
            }
            true
        });
    }
    ((sum as u32).max(1), has_ground)
}

fn pack(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
