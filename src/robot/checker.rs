//! A robot together with what it is checked against.

use super::Robot;
use super::extent::Extent;
use super::surroundings::Surroundings;
use crate::{Digest, Digestible, Error, Id, Placed, Pose, Real, RobotError, Scene, Shape, Storage};

/// One side of a checked pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Part {
    /// The link with this index.
    Link(u8),
    /// The object that the robot holds.
    Held,
    /// A collider of the scene, or an obstacle.
    Collider(Id),
}

impl Digestible for Part {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&match *self {
            Self::Link(link) => [0, u32::from(link)],
            Self::Held => [1, 0],
            Self::Collider(Id(id)) => [2, id],
        });
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Held<'a> {
    pub link: u8,
    pub shape: Shape<'a>,
    pub pose: Pose,
    pub extent: Extent,
}

/// A robot, its surroundings and the rules of the check. It borrows them all, so making one for
/// each cycle of a control loop costs next to nothing.
///
/// A pair *collides* when its gap, less both paddings, is at most the margin. A pair that is
/// within [`MAX_ERROR`](crate::MAX_ERROR) of that may be reported too; none is ever missed.
#[derive(Clone, Copy, Debug)]
pub struct Checker<'a> {
    pub(super) robot: Robot<'a>,
    pub(super) base: Pose,
    pub(super) margin: Real,
    pub(super) padding: &'a [Real],
    pub(super) held: Option<Held<'a>>,
    pub(super) allowed: &'a [(Part, Part)],
    pub(super) surroundings: Surroundings<'a>,
}

#[cfg(feature = "defmt")]
impl defmt::Format for Checker<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Checker({}, base {}, margin {})", self.robot, self.base, self.margin);
    }
}

impl<'a> Checker<'a> {
    /// Checks the robot against itself, at the origin and with no margin.
    pub const fn new(robot: Robot<'a>) -> Self {
        Self {
            robot,
            base: Pose::IDENTITY,
            margin: Real::ZERO,
            padding: &[],
            held: None,
            allowed: &[],
            surroundings: Surroundings::NONE,
        }
    }

    /// Puts the root link at `base`.
    #[must_use]
    pub fn at(self, base: impl Into<Pose>) -> Self {
        Self { base: base.into(), ..self }
    }

    /// Also checks against a scene's colliders, but for sensors.
    #[must_use]
    pub fn with_scene<S: Storage>(mut self, scene: &'a Scene<S>) -> Self {
        self.surroundings.scene = Some(scene);
        self
    }

    /// Considers only the scene's colliders that are on one of these layers.
    #[must_use]
    pub const fn with_mask(mut self, mask: u32) -> Self {
        self.surroundings.mask = mask;
        self
    }

    /// Also checks against shapes that are in no scene, such as the latest scan's points.
    #[must_use]
    pub const fn with_obstacles(mut self, obstacles: &'a [(Id, Placed<'a>)]) -> Self {
        self.surroundings.obstacles = obstacles;
        self
    }

    /// Lets these pairs touch, in either order, as fingers must what they grasp.
    #[must_use]
    pub const fn allowing(self, pairs: &'a [(Part, Part)]) -> Self {
        Self { allowed: pairs, ..self }
    }

    /// Sets the gap at which a pair counts as colliding.
    ///
    /// # Errors
    /// [`RobotError::Negative`].
    pub fn with_margin(self, margin: Real) -> Result<Self, Error> {
        if margin < Real::ZERO {
            return Err(RobotError::Negative.into());
        }
        Ok(Self { margin, ..self })
    }

    /// Thickens each link by its entry in `padding`.
    ///
    /// # Errors
    /// [`RobotError::PaddingCount`] or [`RobotError::Negative`].
    pub fn with_padding(self, padding: &'a [Real]) -> Result<Self, Error> {
        if padding.len() != self.robot.link_count() {
            return Err(RobotError::PaddingCount { needed: self.robot.link_count() as u32 }.into());
        }
        if padding.iter().any(|&thickness| thickness < Real::ZERO) {
            return Err(RobotError::Negative.into());
        }
        Ok(Self { padding, ..self })
    }

    /// Attaches an object at `pose` in a link's frame. It is checked against everything but that
    /// link and the links rigidly attached to it.
    ///
    /// # Errors
    /// [`RobotError::NoSuchLink`], or [`Error::Unbounded`] for a plane.
    pub fn holding(
        self,
        link: u8,
        shape: impl Into<Shape<'a>>,
        pose: impl Into<Pose>,
    ) -> Result<Self, Error> {
        if !self.robot.links().contains(&link) {
            return Err(RobotError::NoSuchLink(link).into());
        }
        let (shape, pose) = (shape.into(), pose.into());
        let extent = Extent::around(&[(shape, pose)])?;
        Ok(Self { held: Some(Held { link, shape, pose, extent }), ..self })
    }

    pub(super) fn allows(&self, a: Part, b: Part) -> bool {
        self.allowed.iter().any(|&pair| pair == (a, b) || pair == (b, a))
    }
}
