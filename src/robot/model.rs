//! A robot read in place.

use core::fmt;

use super::joint::{Joint, JointKind};
use super::layout::{LinkRecord, RobotLayout, ShapeRecord, VERSION};
use crate::cooked::{self, Kind};
use crate::math::Fine;
use crate::math::exact::{self};
use crate::{CookedError, Error, Key, Pose, RobotError, Shape, Vec3, Wide};

/// Joint values are smaller than this, which keeps every product with them in range.
const VALUE_LIMIT: Wide = Wide::from_int(32_768);

/// A tree of links with their joints and shapes, and the pairs of links to ignore.
///
/// It is a view of checked bytes, so a robot in flash takes no RAM. Links have an index, parents
/// first. A *state* is a `&[Wide]` with one value for each of [`joints`](Self::joints).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Robot<'a> {
    bytes: &'a [u8],
}

impl<'a> Robot<'a> {
    /// Checks bytes from [`RobotBuilder`](super::RobotBuilder) or `samehit cook`.
    ///
    /// # Errors
    /// [`Error::Cooked`] for damaged bytes, [`Error::FeatureOff`] for a shape this build lacks.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let robot = Self { bytes: cooked::open(bytes, Kind::Robot, VERSION)? };
        if !robot.has_sound_links() {
            return Err(CookedError::Malformed.into());
        }
        for link in robot.links() {
            let link = robot.record(link);
            for index in link.shapes() {
                let record = ShapeRecord::at(robot.bytes, index);
                let shape = record.check(robot.bytes)?;
                let reach = record.pose().position.reach().saturating_add(shape.reach());
                if matches!(shape, Shape::Plane(_)) || reach > link.extent().reach {
                    return Err(CookedError::Malformed.into());
                }
            }
        }
        Ok(robot)
    }

    fn has_sound_links(self) -> bool {
        let layout = RobotLayout::read(self.bytes);
        let (mut driven, mut shapes) = (0, 0);
        for link in self.links() {
            let (record, joint) = (self.record(link), self.joint_above(link));
            let has_its_variable = match record.mimic() {
                Some(mimic) => {
                    self.joint_above(mimic.link).is_driven()
                        && mimic.link < layout.links
                        && self.record(mimic.link).variable() == record.variable()
                }
                None => !joint.is_driven() || record.variable() == driven,
            };
            let is_sound = has_its_variable
                && (record.parent() < link || (link == 0 && joint.kind == JointKind::Fixed))
                && record.kind().is_some()
                && is_in_world(record.offset())
                && record.extent().fits_world()
                && record.names(self.bytes).is_some()
                && record.shapes().start == shapes
                && record.shapes().end >= shapes;
            if !is_sound {
                return false;
            }
            driven += usize::from(joint.is_driven());
            shapes = record.shapes().end;
        }
        layout.links > 0
            && layout.names() <= self.bytes.len()
            && (driven, shapes) == (layout.joints.into(), layout.shapes)
    }

    /// The bytes to store.
    pub fn as_bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// A hash of the links, joints, shapes and ignored pairs, whichever trees its meshes have.
    pub fn key(self) -> Key {
        cooked::key(self.bytes)
    }

    /// The number of links, which is also how many [`LinkFrame`](super::LinkFrame)s a check needs.
    pub fn link_count(self) -> usize {
        self.links().len()
    }

    /// The number of values in a state.
    pub fn joint_count(self) -> usize {
        RobotLayout::read(self.bytes).joints.into()
    }

    /// Every link's index.
    pub fn links(self) -> core::ops::Range<u8> {
        0..RobotLayout::read(self.bytes).links
    }

    /// The index of the link with this name.
    pub fn find_link(self, name: &str) -> Option<u8> {
        self.links().find(|&link| self.link_name(link) == Some(name))
    }

    /// A link's name.
    pub fn link_name(self, link: u8) -> Option<&'a str> {
        let [name, _] = self.get(link)?.names(self.bytes)?;
        Some(name)
    }

    /// A link's parent and the joint between them. The root has none.
    pub fn parent(self, link: u8) -> Option<(u8, Joint<'a>)> {
        Some((self.get(link).filter(|_| link > 0)?.parent(), self.joint_above(link)))
    }

    /// A link's shapes, each with its pose in the link's frame.
    pub fn shapes(self, link: u8) -> impl Iterator<Item = (Shape<'a>, Pose)> + use<'a> {
        self.get(link).map_or(0..0, LinkRecord::shapes).map(move |index| self.shape(index))
    }

    /// The joints that take a value, in the order of a state. Fixed joints and mimics take none.
    pub fn joints(self) -> impl Iterator<Item = Joint<'a>> + use<'a> {
        self.links().map(move |link| self.joint_above(link)).filter(Joint::is_driven)
    }

    /// The value that `state` gives the joint above a link, which may be a mimic.
    pub fn joint_value(self, link: u8, state: &[Wide]) -> Option<Wide> {
        Some(value(self.get(link).filter(|_| state.len() == self.joint_count())?, state))
    }

    /// Whether a pair of links is left out of self-collision checks. Links that are rigidly
    /// attached always are.
    pub fn ignores(self, a: u8, b: u8) -> bool {
        a.max(b) >= self.links().end
            || self.is_listed(a, b)
            || self.rigid_root(a) == self.rigid_root(b)
    }

    /// Whether a pair of links is in the stored list of those to ignore.
    pub(super) fn is_listed(self, a: u8, b: u8) -> bool {
        let (at, bit) = RobotLayout::read(self.bytes).ignore_bit(a, b);
        cooked::u8_at(self.bytes, at) & bit != 0
    }

    /// A bit for each of the 16 links from `first`, a multiple of 8, that is listed with `link`.
    /// Those past the last link mean nothing.
    pub(super) fn listed_with(self, link: u8, first: u8) -> u16 {
        let (at, _) = RobotLayout::read(self.bytes).ignore_bit(link, first);
        u16::from_le_bytes([cooked::u8_at(self.bytes, at), cooked::u8_at(self.bytes, at + 1)])
    }

    /// The joints, mimics included, that `state` puts beyond their limits. Collision checks take
    /// such a state as it is.
    ///
    /// # Errors
    /// [`RobotError::JointCount`] or [`RobotError::JointValue`].
    pub fn beyond_limits(self, state: &[Wide]) -> Result<impl Iterator<Item = Joint<'a>>, Error> {
        self.check_state(state)?;
        Ok(self.links().filter_map(move |link| {
            let (joint, value) = (self.joint_above(link), value(self.record(link), state));
            (value < joint.limits[0] || value > joint.limits[1]).then_some(joint)
        }))
    }

    pub(super) fn check_state(self, state: &[Wide]) -> Result<(), RobotError> {
        if state.len() != self.joint_count() {
            let (found, needed) = (state.len() as u32, self.joint_count() as u32);
            return Err(RobotError::JointCount { found, needed });
        }
        match self.links().find(|&link| value(self.record(link), state).abs() >= VALUE_LIMIT) {
            Some(link) => Err(RobotError::JointValue(link)),
            None => Ok(()),
        }
    }

    /// The first link of the rigid body that `link` belongs to.
    fn rigid_root(self, mut link: u8) -> u8 {
        while link > 0 && self.record(link).kind() == Some(JointKind::Fixed) {
            link = self.record(link).parent();
        }
        link
    }

    pub(super) fn record(self, link: u8) -> LinkRecord<'a> {
        LinkRecord::at(self.bytes, link)
    }

    pub(super) fn shape(self, index: u16) -> (Shape<'a>, Pose) {
        let record = ShapeRecord::at(self.bytes, index);
        (record.shape(self.bytes), record.pose())
    }

    fn get(self, link: u8) -> Option<LinkRecord<'a>> {
        self.links().contains(&link).then(|| self.record(link))
    }

    fn joint_above(self, link: u8) -> Joint<'a> {
        let record = self.record(link);
        Joint {
            name: record.names(self.bytes).map_or("", |[_, name]| name),
            kind: record.kind().unwrap_or(JointKind::Fixed),
            offset: record.offset(),
            rotation: record.rotation(),
            axis: record.axis(),
            limits: record.limits(),
            mimic: record.mimic(),
        }
    }
}

/// The value of a link's joint in a state.
pub(super) fn value(link: LinkRecord<'_>, state: &[Wide]) -> Wide {
    let driven = state.get(link.variable()).copied().unwrap_or_default();
    match (link.kind(), link.mimic()) {
        (Some(JointKind::Fixed), _) => Wide::ZERO,
        (_, Some(mimic)) => driven * mimic.multiplier + mimic.offset,
        (_, None) => driven,
    }
}

/// Whether a fine vector of any size is a position in the world.
pub(super) fn is_in_world(position: Fine) -> bool {
    let steps = |axis: usize| exact::saturate(position[axis] >> exact::FINE);
    Vec3::from_bits([steps(0), steps(1), steps(2)]).is_in_world()
}

impl fmt::Debug for Robot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Robot of {} links and {} joints", self.link_count(), self.joint_count())
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Robot<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Robot of {} links and {} joints", self.link_count(), self.joint_count());
    }
}
