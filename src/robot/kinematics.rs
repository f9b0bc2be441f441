//! Forward kinematics.
//!
//! Positions keep 16 bits below the step all along the chain, and round once, when a pose is
//! asked for. What does add up is the rotations' rounding, about 2^-29 radians a joint.

use super::Robot;
use super::joint::JointKind;
use super::layout::LinkRecord;
use super::model::{is_in_world, value};
use super::pace::Pace;
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3};
use crate::{Error, Pose, Rotation, Turns, Vec3, Wide};

/// Where one link is. The caller lends an array of these, one for each link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkFrame {
    /// A fine point.
    pub(super) position: Fine,
    rotation: Rotation,
    pub(super) basis: Basis,
    /// The centre of the link's extent.
    pub(super) center: Vec3,
    /// The first link of the rigid body that it belongs to.
    pub(super) body: u8,
    /// What a motion check keeps for the link during one call.
    pub(super) pace: Pace,
}

impl LinkFrame {
    /// A value to fill a new array with.
    pub const EMPTY: Self = Self {
        position: Fine::ZERO,
        rotation: Rotation::IDENTITY,
        basis: Basis::IDENTITY,
        center: Vec3::ZERO,
        body: 0,
        pace: Pace::STILL,
    };

    /// The link's pose in the world.
    pub fn pose(&self) -> Pose {
        Pose::new(Vec3::from_fine(self.position), self.rotation)
    }

    /// The world pose of something at `pose` on the link, rounded once.
    pub(super) fn place(&self, pose: Pose) -> Pose {
        let is_turned = !pose.rotation.is_identity();
        let rotation = if is_turned { self.rotation * pose.rotation } else { self.rotation };
        Pose::new(self.locate(pose.position), rotation)
    }

    pub(super) fn locate(&self, point: Vec3) -> Vec3 {
        Vec3::from_fine(self.position + self.basis.turn_to_fine(point.to_bits()))
    }

    /// The joint's axis in the world.
    pub(super) fn axis(&self, link: LinkRecord<'_>) -> I3 {
        self.basis.turn(link.axis().to_bits())
    }

    /// Hangs the link from its parent, with this value of its joint.
    #[inline]
    fn hang(&mut self, parent: &Self, link: LinkRecord<'_>, value: Wide) {
        let (offset, mut rotation) = (link.offset(), parent.rotation);
        self.position = parent.position;
        if exact::bit_length(offset.0) > 0 {
            self.position += parent.basis.turn_fine(offset);
        }
        if link.is_turned() {
            rotation *= link.rotation();
        }
        if link.turns() && value != Wide::ZERO {
            rotation *= Rotation::from_axis_angle(link.axis(), Turns::from_radians(value).wrap());
        }
        self.rotation = rotation;
        self.basis = if rotation == parent.rotation { parent.basis } else { Basis::new(rotation) };
        if link.kind() == Some(JointKind::Prismatic) {
            let slide = Fine::stretch(link.axis().to_bits(), value.to_bits());
            self.position += self.basis.turn_fine(slide);
        }
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for LinkFrame {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.pose().format(f);
    }
}

impl Robot<'_> {
    /// Works out where every link is when the root is at `base`, and returns their frames.
    ///
    /// # Errors
    /// [`Error::Robot`] for a bad state, [`Error::BufferTooSmall`] for fewer frames than links,
    /// or [`Error::OutsideWorld`]. `frames` is scratch space, and holds nothing useful after one.
    pub fn link_frames<'f>(
        self,
        base: Pose,
        state: &[Wide],
        frames: &'f mut [LinkFrame],
    ) -> Result<&'f [LinkFrame], Error> {
        self.check_state(state)?;
        let frames = self.own_frames(frames)?;
        frames.fill(LinkFrame::EMPTY);
        self.place_links(base, &|link| value(link, state), frames)?;
        Ok(frames)
    }

    /// One frame for each link.
    pub(super) fn own_frames(self, frames: &mut [LinkFrame]) -> Result<&mut [LinkFrame], Error> {
        let needed = self.link_count();
        frames.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })
    }

    pub(super) fn place_links(
        self,
        base: Pose,
        value: &dyn Fn(LinkRecord<'_>) -> Wide,
        frames: &mut [LinkFrame],
    ) -> Result<(), Error> {
        for link in self.links() {
            let record = self.record(link);
            let Some((above, [frame, ..])) = frames.split_at_mut_checked(link.into()) else {
                break;
            };
            if let Some(parent) = above.get(usize::from(record.parent())) {
                let is_fixed = record.kind() == Some(JointKind::Fixed);
                frame.hang(parent, record, if is_fixed { Wide::ZERO } else { value(record) });
                frame.body = if is_fixed { parent.body } else { link };
            } else {
                (frame.position, frame.rotation) = (base.position.fine(), base.rotation);
                (frame.basis, frame.body) = (Basis::new(base.rotation), 0);
            }
            if !is_in_world(frame.position) {
                return Err(Error::OutsideWorld);
            }
            frame.center = frame.locate(record.extent().center);
        }
        Ok(())
    }
}
