//! Forward kinematics.
//!
//! Positions keep 16 bits below the step all along the chain, and round once, when a pose is
//! asked for. What does add up is the rotations' rounding, about 2^-29 radians a joint.

use super::Robot;
use super::joint::JointKind;
use super::layout::LinkRecord;
use super::model::{is_in_world, value};
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::{Error, Pose, Rotation, Turns, Vec3, Wide};

/// Where one link is. The caller lends an array of these, one for each link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkFrame {
    /// A fine point.
    position: Fine,
    rotation: Rotation,
    pub(super) basis: Basis,
    /// The centre of the link's extent.
    pub(super) center: Vec3,
}

impl LinkFrame {
    /// A value to fill a new array with.
    pub const EMPTY: Self = Self {
        position: Fine::ZERO,
        rotation: Rotation::IDENTITY,
        basis: Basis::IDENTITY,
        center: Vec3::ZERO,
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

    /// The frame of a child link whose joint has this value.
    fn child(&self, link: LinkRecord<'_>, value: Wide) -> Self {
        let mut position = self.position + self.basis.turn_fine(link.offset());
        let mut rotation = self.rotation * link.rotation();
        if let Some(JointKind::Revolute | JointKind::Continuous) = link.kind() {
            rotation *= Rotation::from_axis_angle(link.axis(), Turns::from_radians(value).wrap());
        }
        let basis = Basis::new(rotation);
        if link.kind() == Some(JointKind::Prismatic) {
            let slide = Fine::stretch(link.axis().to_bits(), value.to_bits());
            position += basis.turn_fine(slide);
        }
        Self { position, rotation, basis, center: Vec3::ZERO }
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
        self.place_links(base, &|link| value(link, state), frames)
    }

    pub(super) fn place_links<'f>(
        self,
        base: Pose,
        value: &dyn Fn(LinkRecord<'_>) -> Wide,
        frames: &'f mut [LinkFrame],
    ) -> Result<&'f [LinkFrame], Error> {
        let needed = self.link_count();
        let frames = frames.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        for link in self.links() {
            let record = self.record(link);
            let mut frame = match frames.get(usize::from(record.parent())) {
                Some(parent) if link > 0 => parent.child(record, value(record)),
                _ => LinkFrame {
                    position: base.position.fine(),
                    rotation: base.rotation,
                    basis: Basis::new(base.rotation),
                    center: Vec3::ZERO,
                },
            };
            if !is_in_world(frame.position) {
                return Err(Error::OutsideWorld);
            }
            frame.center = frame.locate(record.extent().center);
            frames[usize::from(link)] = frame;
        }
        Ok(frames)
    }
}
