//! Joints between rigid bodies.

use samehit::dynamics::BodyJoint;
use samehit::{DynamicsError, Id};

use crate::dynamics::*;
use crate::numbers::*;
use crate::result::*;
use crate::scene::*;
use crate::vectors::*;

/// What a joint leaves free.
pub type SamehitJointKind = u32;
/// Turning about the anchor.
pub const SAMEHIT_JOINT_BALL: SamehitJointKind = 0;
/// Turning about the axis through the anchor.
pub const SAMEHIT_JOINT_HINGE: SamehitJointKind = 1;
/// Travel along the axis.
pub const SAMEHIT_JOINT_SLIDER: SamehitJointKind = 2;
/// Nothing.
pub const SAMEHIT_JOINT_FIXED: SamehitJointKind = 3;
/// All but the distance between the two anchors.
pub const SAMEHIT_JOINT_DISTANCE: SamehitJointKind = 4;

/// Holds a body to the world or to another body. Points and the axis are in the world, as the bodies stand
/// when it is inserted. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitJoint {
    /// The most torque or force of a hinge's or a slider's motor, or zero for none.
    pub motor_strength: SamehitWide,
    /// At zero, the motor is friction.
    pub motor_speed: SamehitReal,
    /// What it leaves free.
    pub kind: SamehitJointKind,
    /// The body.
    pub body: SamehitId,
    /// It is held to `base`, and not to the world.
    pub has_base: SamehitBool,
    /// Another body.
    pub base: SamehitId,
    /// A point of the body.
    pub anchor: SamehitVec3,
    /// For a distance, a point of the base.
    pub base_anchor: SamehitVec3,
    /// For a hinge or a slider.
    pub axis: SamehitDir,
    /// Whether the next two are set.
    pub has_limits: SamehitBool,
    /// The least angle in radians, travel or distance.
    pub least: SamehitReal,
    /// The greatest.
    pub most: SamehitReal,
    /// Its two bodies collide with each other.
    pub collides: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(SamehitJoint);

impl SamehitJoint {
    fn get(&self) -> Outcome<BodyJoint> {
        let (body, anchor) = (Id(self.body), self.anchor.get());
        let mut joint = match self.kind {
            SAMEHIT_JOINT_BALL => BodyJoint::ball(body, anchor),
            SAMEHIT_JOINT_HINGE => BodyJoint::hinge(body, anchor, self.axis.get()?),
            SAMEHIT_JOINT_SLIDER => BodyJoint::slider(body, self.axis.get()?),
            SAMEHIT_JOINT_FIXED => BodyJoint::fixed(body),
            SAMEHIT_JOINT_DISTANCE => BodyJoint::distance(body, anchor, self.base_anchor.get()),
            _ => bad_enum!(joint.kind),
        };
        if self.has_base != 0 {
            joint = joint.to(Id(self.base));
        }
        if self.has_limits != 0 {
            joint = joint.with_limits(real(self.least), real(self.most));
        }
        if self.motor_strength != 0 {
            joint = joint.with_motor(real(self.motor_speed), wide(self.motor_strength));
        }
        Ok(joint.with_collisions(self.collides != 0))
    }
}

/// Adds a joint. Joints have ids of their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_joint_insert(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    joint: *const SamehitJoint,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.insert_joint(scene, Id(id), get!(joint).get()?)?)
    })
}

/// Takes a joint out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_joint_remove(
    dynamics: *mut SamehitDynamics,
    id: SamehitId,
) -> SamehitResult {
    call(|| Ok(handle!(mut dynamics).state.remove_joint(Id(id))?))
}

/// Sets a joint's motor. A strength of zero turns it off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_joint_set_motor(
    dynamics: *mut SamehitDynamics,
    id: SamehitId,
    speed: SamehitReal,
    strength: SamehitWide,
) -> SamehitResult {
    call(|| Ok(handle!(mut dynamics).state.set_motor(Id(id), real(speed), wide(strength))?))
}

/// A hinge's angle in radians, a slider's travel, or else the distance between the anchors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_joint_position(
    dynamics: *const SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    position: *mut SamehitReal,
) -> SamehitResult {
    call(|| {
        let found = handle!(dynamics).state.joint_position(&handle!(scene).colliders, Id(id));
        out!(position).set(found.ok_or(DynamicsError::UnknownJoint(Id(id)))?.to_bits())
    })
}
