//! How a link hangs from its parent.

use crate::math::Fine;
use crate::{Dir, Pose, Rotation, Vec3, Wide};

/// The ways a joint can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum JointKind {
    /// It does not move, and has no value.
    Fixed = 0,
    /// It turns about its axis between limits. Its value is in radians.
    Revolute = 1,
    /// It turns about its axis without limit. Its value is in radians.
    Continuous = 2,
    /// It slides along its axis between limits. Its value is in units.
    Prismatic = 3,
}

/// A joint, as in URDF: the link's frame is its parent's, moved to the joint's origin and then
/// turned about or slid along the joint's axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Joint<'a> {
    pub(super) name: &'a str,
    pub(super) kind: JointKind,
    /// The origin's position, as a fine vector.
    pub(super) offset: Fine,
    pub(super) rotation: Rotation,
    pub(super) axis: Dir,
    pub(super) limits: [Wide; 2],
    pub(super) mimic: Option<Mimic>,
}

/// A value that follows another link's joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Mimic {
    /// The link whose joint is followed.
    pub link: u8,
    /// What that joint's value is multiplied by.
    pub multiplier: Wide,
    /// What is then added.
    pub offset: Wide,
}

impl<'a> Joint<'a> {
    /// A joint that does not move.
    pub const FIXED: Self = Self::new("", JointKind::Fixed, Dir::X, [Wide::MIN, Wide::MAX]);

    const fn new(name: &'a str, kind: JointKind, axis: Dir, limits: [Wide; 2]) -> Self {
        Self {
            name,
            kind,
            offset: Fine::ZERO,
            rotation: Rotation::IDENTITY,
            axis,
            limits,
            mimic: None,
        }
    }

    /// A joint that turns about `axis`, from `lower` to `upper` radians.
    pub const fn revolute(name: &'a str, axis: Dir, lower: Wide, upper: Wide) -> Self {
        Self::new(name, JointKind::Revolute, axis, [lower, upper])
    }

    /// A joint that turns about `axis` without limit.
    pub const fn continuous(name: &'a str, axis: Dir) -> Self {
        Self::new(name, JointKind::Continuous, axis, [Wide::MIN, Wide::MAX])
    }

    /// A joint that slides along `axis`, from `lower` to `upper` units.
    pub const fn prismatic(name: &'a str, axis: Dir, lower: Wide, upper: Wide) -> Self {
        Self::new(name, JointKind::Prismatic, axis, [lower, upper])
    }

    /// Puts the joint's origin at `pose` in the parent link's frame.
    #[must_use]
    pub const fn at(self, pose: Pose) -> Self {
        Self { offset: Fine::of(pose.position.to_bits()), rotation: pose.rotation, ..self }
    }

    /// [`at`](Self::at) with a position finer than a step, so that the roundings of a long
    /// chain's origins do not add up.
    #[must_use]
    pub const fn precisely_at(self, [x, y, z]: [Wide; 3], rotation: Rotation) -> Self {
        Self { offset: Fine([x.to_bits(), y.to_bits(), z.to_bits()]), rotation, ..self }
    }

    /// Makes the value `multiplier` times that of the joint of `link`, plus `offset`. The joint
    /// then has no place in a state.
    #[must_use]
    pub const fn mimicking(self, link: u8, multiplier: Wide, offset: Wide) -> Self {
        Self { mimic: Some(Mimic { link, multiplier, offset }), ..self }
    }

    /// The joint's name. A fixed joint has the empty name.
    pub const fn name(&self) -> &'a str {
        self.name
    }

    /// How the joint moves.
    pub const fn kind(&self) -> JointKind {
        self.kind
    }

    /// What it turns about or slides along, in the frame of the link that it carries.
    pub const fn axis(&self) -> Dir {
        self.axis
    }

    /// Where the link that it carries is in its parent's frame at a value of zero, to the nearest step.
    pub const fn origin(&self) -> Pose {
        Pose::new(Vec3::from_fine(self.offset), self.rotation)
    }

    /// The joint that it follows, if any.
    pub const fn mimic(&self) -> Option<Mimic> {
        self.mimic
    }

    /// The lowest and highest value. They are [`Wide::MIN`] and [`Wide::MAX`] where there is no limit.
    pub const fn limits(&self) -> [Wide; 2] {
        self.limits
    }

    /// Whether the joint takes a value of its own from a state.
    pub const fn is_driven(&self) -> bool {
        !matches!(self.kind, JointKind::Fixed) && self.mimic.is_none()
    }
}
