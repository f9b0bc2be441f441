//! What can be wrong with a robot or its state.

use core::fmt;

/// Why a robot, or a state of one, was refused. Links are given by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RobotError {
    /// A robot with no links, or with more than 255.
    LinkCount(u32),
    /// A link whose parent does not come before it, or a root that is not the first link.
    Parent(u8),
    /// A link whose joint has its lower limit above its upper one.
    Limits(u8),
    /// A link whose joint mimics one that is missing, fixed, or itself a mimic.
    Mimic(u8),
    /// A link whose name, or whose joint's name, is taken or longer than 255 bytes.
    Name(u8),
    /// A link with a plane, points, voxels, terrain or a scaled instance among its shapes.
    Shape(u8),
    /// A robot of more than 65,535 shapes or 2 GiB.
    TooLarge,
    /// An index that is no link's.
    NoSuchLink(u8),
    /// A state with the wrong number of joint values.
    JointCount {
        /// How many were given.
        found: u32,
        /// How many the robot has.
        needed: u32,
    },
    /// A link whose joint's value is 32,768 or more in size.
    JointValue(u8),
    /// A list of paddings whose length is not the number of links.
    PaddingCount {
        /// The number of links.
        needed: u32,
    },
    /// A margin, a padding or a horizon below zero.
    Negative,
    /// More than 256 attachments.
    AttachmentCount,
    /// A pair with a held or attached object that the checker does not have.
    NoSuchObject,
}

impl fmt::Display for RobotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LinkCount(count) => write!(f, "the robot has {count} links; it needs 1 to 255"),
            Self::Parent(link) => write!(
                f,
                "link {link} is out of order; list the one root first, and parents before children"
            ),
            Self::Limits(link) => {
                write!(f, "the joint of link {link} has its lower limit above its upper limit")
            }
            Self::Mimic(link) => write!(
                f,
                "the joint of link {link} must mimic a joint that moves and is no mimic itself"
            ),
            Self::Name(link) => write!(
                f,
                "the name of link {link} or of its joint is taken, or longer than 255 bytes"
            ),
            Self::Shape(link) => write!(
                f,
                "link {link} has a plane, points, voxels, terrain or a scaled instance; use a \
                 primitive, or a hull, mesh or compound cooked at its size"
            ),
            Self::TooLarge => f.write_str("the robot is over the limit of 65,535 shapes or 2 GiB"),
            Self::NoSuchLink(link) => write!(f, "the robot has no link {link}"),
            Self::JointCount { found, needed } => {
                write!(f, "the state has {found} joint values; the robot needs {needed}")
            }
            Self::JointValue(link) => write!(
                f,
                "the joint of link {link} is out of range; the limit is 32,768 radians or units"
            ),
            Self::PaddingCount { needed } => {
                write!(f, "give one padding for each of the robot's {needed} links")
            }
            Self::Negative => f.write_str("a margin, padding or horizon must not be negative"),
            Self::NoSuchObject => {
                f.write_str("the pair has an object that this check does not hold")
            }
            Self::AttachmentCount => {
                f.write_str("a check takes at most 256 attachments; join some in a compound")
            }
        }
    }
}

impl core::error::Error for RobotError {}
