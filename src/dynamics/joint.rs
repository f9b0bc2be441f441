//! What a game says about a joint, and what the state holds of it.

use super::numbers::{FINE_BITS, Triple};
use super::packed::{packed_as, packed_fields};
use super::settings::require;
use crate::{Angle, Dir, DynamicsError, Error, Id, Pose, Real, Rotation, Vec3, Wide, real};

/// No anchor is farther from its body, and no limit farther from zero.
const MAX_LENGTH: Real = real!(1000);
/// A half turn, rounded up.
const HALF_TURN: Real = real!(3.1416);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Linkage {
    Ball,
    Hinge,
    Slider,
    Fixed,
    Distance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Motor {
    pub(super) speed: Real,
    /// The most force or torque, with [`FINE_BITS`].
    pub(super) strength: i64,
}

packed_fields!(Motor: speed, strength);
packed_as! {
    Linkage: u8, |kind| kind as u8, |byte| {
        use Linkage::*;
        [Ball, Hinge, Slider, Fixed, Distance].get(usize::from(byte)).copied()
    };
}

/// Holds a body to the world, or [`to`](Self::to) another body. Anchors and axes are given in the
/// world, as the bodies stand when [`insert_joint`](super::Dynamics::insert_joint) is called. A
/// hinge's angle and a slider's travel are zero then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(alias("joint", "constraint"))]
#[must_use]
pub struct BodyJoint {
    kind: Linkage,
    pub(super) body: Id,
    pub(super) base: Option<Id>,
    /// On the body and on the base. A slider and a fixed joint take the body's position.
    anchors: Option<[Vec3; 2]>,
    axis: Dir,
    limits: Option<[Real; 2]>,
    motor: Option<Motor>,
    collides: bool,
}

impl BodyJoint {
    const fn new(kind: Linkage, body: Id, anchors: Option<[Vec3; 2]>, axis: Dir) -> Self {
        Self { kind, body, base: None, anchors, axis, limits: None, motor: None, collides: false }
    }

    /// The body turns freely about a point.
    pub const fn ball(body: Id, anchor: Vec3) -> Self {
        Self::new(Linkage::Ball, body, Some([anchor; 2]), Dir::X)
    }

    /// The body turns about an axis through a point.
    pub const fn hinge(body: Id, anchor: Vec3, axis: Dir) -> Self {
        Self::new(Linkage::Hinge, body, Some([anchor; 2]), axis)
    }

    /// The body travels along an axis, and does not turn.
    pub const fn slider(body: Id, axis: Dir) -> Self {
        Self::new(Linkage::Slider, body, None, axis)
    }

    /// The body neither travels nor turns.
    pub const fn fixed(body: Id) -> Self {
        Self::new(Linkage::Fixed, body, None, Dir::X)
    }

    /// A rod: a point of the body stays as far from a point of the base as it is. With limits from
    /// zero it is a rope.
    pub const fn distance(body: Id, anchor: Vec3, base_anchor: Vec3) -> Self {
        Self::new(Linkage::Distance, body, Some([anchor, base_anchor]), Dir::X)
    }

    /// Holds it to another body, in place of the world.
    pub const fn to(self, base: Id) -> Self {
        Self { base: Some(base), ..self }
    }

    /// The range of a hinge's angle in radians, within a half turn of zero, of a slider's travel, or
    /// of a distance.
    pub const fn with_limits(self, least: Real, most: Real) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// Drives a hinge or a slider at a speed, with at most this torque or force. At a speed of zero
    /// it is friction.
    pub fn with_motor(self, speed: Real, strength: impl Into<Wide>) -> Self {
        Self { motor: Some(Motor { speed, strength: strength.into().to_bits() }), ..self }
    }

    /// Whether its two bodies collide with each other. By default they do not.
    pub const fn with_collisions(self, collides: bool) -> Self {
        Self { collides, ..self }
    }
}

/// One joint of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct JointRecord {
    pub(super) id: Id,
    pub(super) kind: Linkage,
    pub(super) body: Id,
    pub(super) base: Option<Id>,
    /// In the body's own frame, and in the base's or the world's. The axis is X.
    pub(super) frames: [Pose; 2],
    pub(super) limits: Option<[Real; 2]>,
    pub(super) motor: Option<Motor>,
    pub(super) collides: bool,
    /// Those of its rows in the last substep.
    pub(super) impulses: [i64; 7],
}

packed_fields!(JointRecord: id, kind, body, base, frames, limits, motor, collides, impulses);

impl JointRecord {
    /// `poses` are the body's and the base's.
    pub(super) fn new(id: Id, joint: &BodyJoint, poses: [Pose; 2]) -> Result<Self, Error> {
        let BodyJoint { kind, body, base, mut limits, motor, collides, .. } = *joint;
        let anchors = joint.anchors.unwrap_or([poses[0].position; 2]);
        let rotation = Rotation::between(Dir::X, joint.axis);
        let frames = [0, 1].map(|side| {
            let pose = poses[side % 2];
            Pose::new(
                pose.inverse_transform_point(anchors[side % 2]),
                pose.rotation.inverse() * rotation,
            )
        });
        if kind == Linkage::Distance {
            limits = limits.or(Some([anchors[0].distance(anchors[1]); 2]));
        }
        let record =
            Self { id, kind, body, base, frames, limits, motor, collides, impulses: [0; 7] };
        record.check().map(|()| record)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        require(self.base != Some(self.body), DynamicsError::SelfJoint)?;
        let [own, other] = self.frames.map(|frame| frame.position);
        let is_near =
            if self.base.is_some() { other.length() <= MAX_LENGTH } else { other.is_in_world() };
        require(own.length() <= MAX_LENGTH && is_near, DynamicsError::FarAnchor)?;
        let (range, has_motor) = match self.kind {
            Linkage::Hinge => (Some([-HALF_TURN, HALF_TURN]), true),
            Linkage::Slider => (Some([-MAX_LENGTH, MAX_LENGTH]), true),
            Linkage::Distance => (Some([Real::ZERO, MAX_LENGTH]), false),
            Linkage::Ball | Linkage::Fixed => (None, false),
        };
        let fits = |[least, most]: [Real; 2]| {
            range.is_some_and(|[low, high]| [low, least, most, high].is_sorted())
        };
        require(self.limits.is_none_or(fits), DynamicsError::JointLimits)?;
        let runs =
            |motor: Motor| has_motor && motor.speed.abs() <= real!(400) && motor.strength >= 0;
        require(self.motor.is_none_or(runs), DynamicsError::JointMotor)
    }

    pub(super) fn is_driven(&self) -> bool {
        self.motor.is_some_and(|motor| motor.speed != Real::ZERO && motor.strength > 0)
    }

    /// A hinge's angle, a slider's travel, or else the distance between the anchors, with
    /// [`FINE_BITS`]. `apart` goes from the base's anchor to the body's, and `turns` are their frames'.
    pub(super) fn position(&self, apart: Triple, turns: [Rotation; 2]) -> i64 {
        match self.kind {
            Linkage::Hinge => {
                let [x, _, _, w] = (turns[1].inverse() * turns[0]).to_bits();
                let angle = Angle::atan2_long(x.into(), w.into()) * 2;
                // It wraps opposite the middle of the limits.
                let middle = self.limits.map_or(Real::ZERO, |[least, most]| (least + most) / 2);
                let beyond = (angle - Angle::from_radians(middle)).signed().to_radians();
                (beyond + Wide::from(middle)).to_bits()
            }
            Linkage::Slider => apart.dot(Triple::unit(turns[1] * Dir::X), FINE_BITS - 2),
            Linkage::Ball | Linkage::Fixed | Linkage::Distance => apart.length(),
        }
    }
}
