//! Why a rigid body, a joint or a push is refused.

use core::fmt;

use crate::{Id, Real, Wide};

/// Why a rigid body, a joint or a push is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum DynamicsError {
    /// A shape with no volume, where a mass is needed.
    NotSolid,
    /// A mass that is not from 0.001 to 1,000,000.
    Mass(Wide),
    /// A shape whose longest side is not from 0.02 to 100.
    Size(Real),
    /// A centre of mass outside the shape's box.
    CenterOutside,
    /// A speed of more than 400.
    TooFast,
    /// A spin of more than 1,000 radians a second, or of more than 400 units a second at the rim.
    SpinTooFast,
    /// A force or a torque that gives an acceleration of more than 30,000.
    TooStrong,
    /// A friction that is not from 0 to 16.
    Friction(Real),
    /// A restitution that is not from 0 to 1.
    Restitution(Real),
    /// A damping that is not from 0 to 1,000.
    Damping(Real),
    /// A gravity longer than 1,000, or a scale of it beyond 16.
    Gravity,
    /// A tick rate that is not from 15 to 1,000, or substeps that are not from 1 to 16.
    Rate,
    /// An id that no body has.
    UnknownBody(Id),
    /// A collider that has a body already.
    DuplicateBody(Id),
    /// A static collider for a dynamic body.
    StaticCollider(Id),
    /// A kinematic body, where a dynamic one is needed.
    NotDynamic(Id),
    /// An id that no joint has.
    UnknownJoint(Id),
    /// An id that another joint has.
    DuplicateJoint(Id),
    /// A joint of a body to itself.
    SelfJoint,
    /// A joint's anchor that is more than 1,000 from one of its bodies.
    FarAnchor,
    /// Limits that are out of order or out of range, or on a joint that takes none.
    JointLimits,
    /// A motor that is too fast, has a negative strength, or is on a joint that takes none.
    JointMotor,
    /// More bodies, contacts or joints than a `FixedDynamics` has room for.
    Full,
}

impl fmt::Display for DynamicsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSolid => f.write_str("the shape has no volume, so it has no mass; use a hull or a compound, or make the body kinematic"),
            Self::Mass(mass) => write!(f, "the mass is {mass}; it must be from 0.001 to 1,000,000"),
            Self::Size(size) => write!(f, "the body is {size} long; it must be from 0.02 to 100"),
            Self::CenterOutside => f.write_str("the centre of mass is outside the box around the shape"),
            Self::TooFast => f.write_str("the speed would be more than 400 units a second"),
            Self::SpinTooFast => f.write_str("the spin would be more than 1,000 radians a second, or 400 units a second at the rim"),
            Self::TooStrong => f.write_str("the acceleration would be more than 30,000 units or radians a second squared; use an impulse"),
            Self::Friction(friction) => write!(f, "the friction is {friction}; it must be from 0 to 16"),
            Self::Restitution(restitution) => write!(f, "the restitution is {restitution}; it must be from 0 to 1"),
            Self::Damping(damping) => write!(f, "the damping is {damping}; it must be from 0 to 1,000"),
            Self::Gravity => f.write_str("gravity must be at most 1,000, and a body's scale of it from -16 to 16"),
            Self::Rate => f.write_str("there must be 15 to 1,000 ticks a second, and 1 to 16 substeps a tick"),
            Self::UnknownBody(Id(id)) => write!(f, "no body has the id {id}"),
            Self::DuplicateBody(Id(id)) => write!(f, "collider {id} has a body already; remove that first"),
            Self::StaticCollider(Id(id)) => write!(f, "collider {id} is static, so it would fall through other static ones; clear that flag"),
            Self::NotDynamic(Id(id)) => write!(f, "body {id} is kinematic, so nothing can push it; set its velocity"),
            Self::UnknownJoint(Id(id)) => write!(f, "no joint has the id {id}"),
            Self::DuplicateJoint(Id(id)) => write!(f, "the joint id {id} is taken; remove that joint or choose another id"),
            Self::SelfJoint => f.write_str("the joint's two bodies are the same"),
            Self::FarAnchor => f.write_str("the anchor is more than 1,000 units from a body; anchors are points of the world"),
            Self::JointLimits => f.write_str("limits go from least to most: within a half turn of zero for a hinge, within 1,000 for a slider, from 0 to 1,000 for a distance; other joints take none"),
            Self::JointMotor => f.write_str("a motor is for a hinge or a slider, with a speed of at most 400 and a strength of at least 0"),
            Self::Full => f.write_str("there is no room for the bodies, contacts or joints; raise the capacity"),
        }
    }
}

impl core::error::Error for DynamicsError {}
