//! What lent memory is filled with. Nothing reads these values.

use super::body::{BodyRecord, Locks};
use super::contact::ContactRecord;
use super::joint::{JointRecord, Linkage};
use super::numbers::Triple;
use super::settings::Material;
use super::survey::Standing;
use crate::{Aabb, Dir, Id, Pose, Real, Vec3};

pub(super) fn body() -> BodyRecord {
    BodyRecord {
        id: Id(0),
        mass: 0,
        center_of_mass: Vec3::ZERO,
        inertia: Default::default(),
        reach: Real::ZERO,
        core: Vec3::ZERO,
        thickness: Real::ZERO,
        material: Material::DEFAULT,
        damping: [Real::ZERO; 2],
        gravity_scale: Real::ZERO,
        locks: Locks::NONE,
        can_sleep: false,
        fine_position: [0; 3],
        velocity: Triple::ZERO,
        angular_velocity: Triple::ZERO,
        acceleration: [Vec3::ZERO; 2],
        rest: 0,
        is_asleep: false,
        contact_pose: Pose::IDENTITY,
        surroundings: 0,
    }
}

pub(super) fn joint() -> JointRecord {
    JointRecord {
        id: Id(0),
        kind: Linkage::Ball,
        body: Id(0),
        base: None,
        frames: [Pose::IDENTITY; 2],
        limits: None,
        motor: None,
        collides: false,
        impulses: [0; 7],
    }
}

pub(super) fn contact() -> ContactRecord {
    ContactRecord {
        body: Id(0),
        other: Id(0),
        is_ground: false,
        is_touching: false,
        materials: [0; 2],
        normal: Dir::Y,
        lead: Vec3::ZERO,
        friction: [0; 3],
        twist: 0,
        spots: Default::default(),
    }
}

pub(super) fn standing() -> Standing {
    Standing {
        pose: Pose::IDENTITY,
        bounds: Aabb::EMPTY,
        center: Vec3::ZERO,
        travel: Vec3::ZERO,
        swing: Real::ZERO,
        margin: Real::ZERO,
        depth: Real::ZERO,
        parent: 0,
        is_stale: false,
        may_touch_ground: false,
        is_held: false,
        is_disabled: false,
        is_awake: false,
        is_restless: false,
        is_anchored: false,
        is_borne: false,
    }
}
