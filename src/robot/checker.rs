//! A robot together with what it is checked against.

use super::Robot;
use super::extent::Extent;
use super::surroundings::Surroundings;
use crate::{
    Digest, Digestible, Error, Id, Manifold, Placed, Pose, Real, RobotError, Scene, Shape, Storage,
};

/// One side of a checked pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Part {
    /// The link with this index.
    Link(u8),
    /// The object given to [`Checker::holding`].
    Held,
    /// The object at this place in the list given to [`Checker::with_attachments`].
    Attached(u8),
    /// A collider of the scene, or an obstacle.
    Collider(Id),
}

impl Digestible for Part {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&match *self {
            Self::Link(link) => [0, u32::from(link)],
            Self::Held => [1, 0],
            Self::Collider(Id(id)) => [2, id],
            Self::Attached(index) => [3, u32::from(index)],
        });
    }
}

/// An object that moves with a link, for [`Checker::with_attachments`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment<'a> {
    pub(super) link: u8,
    pub(super) shape: Shape<'a>,
    pub(super) pose: Pose,
    pub(super) extent: Extent,
}

impl<'a> Attachment<'a> {
    /// The shape at `pose` in a link's frame.
    ///
    /// # Errors
    /// [`Error::Unbounded`] for a plane, [`Error::ShapeTooLarge`] or [`Error::OutsideWorld`].
    pub fn new(
        link: u8,
        shape: impl Into<Shape<'a>>,
        pose: impl Into<Pose>,
    ) -> Result<Self, Error> {
        let (shape, pose) = (shape.into(), pose.into());
        Ok(Self { link, shape, pose, extent: Extent::around(&[(shape, pose)])? })
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Attachment<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Attachment({} on link {} at {})", self.shape, self.link, self.pose);
    }
}

/// Visits the contacts of two shapes. A check is handed it, so that firmware which never calls
/// [`Checker::leaving`] links no contacts.
pub(super) type EachManifold = fn(&Placed<'_>, &Placed<'_>, Real, &mut dyn FnMut(&Manifold<()>));

/// A robot, its surroundings and the rules of the check. It borrows them all, so making one for
/// each cycle of a control loop costs next to nothing.
///
/// A pair *collides* when its gap, less both paddings, is at most the margin. A pair that is
/// within [`MAX_ERROR`](crate::MAX_ERROR) of that may be reported too; none is ever missed.
///
/// Each call that sets something **replaces** what an earlier call of the same name set.
#[derive(Clone, Copy, Debug)]
pub struct Checker<'a> {
    pub(super) robot: Robot<'a>,
    pub(super) base: Pose,
    pub(super) margin: Real,
    pub(super) padding: &'a [Real],
    pub(super) held: Option<Attachment<'a>>,
    pub(super) attachments: &'a [Attachment<'a>],
    pub(super) leaving: Option<EachManifold>,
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
            attachments: &[],
            leaving: None,
            allowed: &[],
            surroundings: Surroundings::NONE,
        }
    }

    /// Puts the root link at `base`.
    #[must_use]
    pub fn at(self, base: impl Into<Pose>) -> Self {
        Self { base: base.into(), ..self }
    }

    /// Also checks against a scene's colliders, but for sensors. It replaces any earlier scene.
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
    ///
    /// A second call **replaces** the first. For several sources, use
    /// [`with_obstacle_lists`](Self::with_obstacle_lists).
    #[must_use]
    pub const fn with_obstacles(mut self, obstacles: &'a [(Id, Placed<'a>)]) -> Self {
        self.surroundings.obstacles = obstacles;
        self
    }

    /// Also checks against every shape in several lists, such as one from each camera, beside any
    /// given to [`with_obstacles`](Self::with_obstacles).
    #[must_use]
    pub const fn with_obstacle_lists(mut self, lists: &'a [&'a [(Id, Placed<'a>)]]) -> Self {
        self.surroundings.lists = lists;
        self
    }

    /// Lets a motion start with pairs that are within the margin or in contact. Such a pair may
    /// move apart or keep its distance, and blocks the motion as soon as it closes. States are
    /// checked as before.
    #[must_use]
    pub const fn leaving(self) -> Self {
        Self { leaving: Some(|a, b, margin, visit| a.each_manifold(b, margin, visit)), ..self }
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
    #[cfg_attr(compact, inline(always))]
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
    #[cfg_attr(compact, inline(always))]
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
    /// A second call **replaces** the first. For several objects, use
    /// [`with_attachments`](Self::with_attachments).
    ///
    /// # Errors
    /// [`RobotError::NoSuchLink`], or [`Error::Unbounded`] for a plane.
    #[cfg_attr(compact, inline(always))]
    pub fn holding(
        self,
        link: u8,
        shape: impl Into<Shape<'a>>,
        pose: impl Into<Pose>,
    ) -> Result<Self, Error> {
        if !self.robot.links().contains(&link) {
            return Err(RobotError::NoSuchLink(link).into());
        }
        Ok(Self { held: Some(Attachment::new(link, shape, pose)?), ..self })
    }

    /// Attaches up to 256 objects, beside any given to [`holding`](Self::holding). Each is a
    /// [`Part::Attached`], and is checked against all that is not on its own rigid body.
    ///
    /// # Errors
    /// [`RobotError::NoSuchLink`] or [`RobotError::AttachmentCount`].
    #[cfg_attr(compact, inline(always))]
    pub fn with_attachments(self, attachments: &'a [Attachment<'a>]) -> Result<Self, Error> {
        if attachments.len() > 1 << u8::BITS {
            return Err(RobotError::AttachmentCount.into());
        }
        match attachments.iter().find(|object| !self.robot.links().contains(&object.link)) {
            Some(object) => Err(RobotError::NoSuchLink(object.link).into()),
            None => Ok(Self { attachments, ..self }),
        }
    }

    pub(super) fn allows(&self, a: Part, b: Part) -> bool {
        self.allowed.iter().any(|&pair| pair == (a, b) || pair == (b, a))
    }
}
