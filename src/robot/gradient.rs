//! How points and gaps change with the joints.

use super::checker::Part;
use super::clearance::Clearance;
use super::kinematics::LinkFrame;
use super::layout::LinkRecord;
use super::stance::Stance;
use crate::math::exact::{self, UNIT_BITS};
use crate::math::{Fine, digest_fields};
use crate::{Dir, Error, RobotError, Vec3, Wide};

/// One column of a Jacobian: how a point of a link moves for each radian or unit of one joint, in
/// the axes of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Twist {
    /// The point's velocity.
    pub linear: [Wide; 3],
    /// The link's angular velocity, in radians.
    pub angular: [Wide; 3],
}

digest_fields!(Twist: linear, angular);

impl Twist {
    /// No motion, to fill a buffer with.
    pub const ZERO: Self = Self { linear: [Wide::ZERO; 3], angular: [Wide::ZERO; 3] };
}

/// What a joint's own value changes by for each unit of its value in a state.
fn gearing(joint: LinkRecord<'_>) -> Wide {
    joint.mimic().map_or(Wide::ONE, |mimic| mimic.multiplier)
}

/// The velocity of `point` for each unit of a joint's own value, as a fine vector.
fn velocity(joint: LinkRecord<'_>, frame: &LinkFrame, point: Vec3) -> Fine {
    let [x, y, z] = frame.axis(joint);
    if !joint.turns() {
        return Fine::stretch([x, y, z], Wide::ONE.to_bits());
    }
    let lever = point.fine() - frame.position;
    Fine([lever.along([0, -z, y]), lever.along([z, 0, -x]), lever.along([-y, x, 0])])
}

impl Stance<'_> {
    /// Visits the moving joints between two links, and tells whether each carries the second.
    /// Those above both move them together.
    fn each_joint_between(
        &self,
        mut ends: [u8; 2],
        visit: &mut dyn FnMut(LinkRecord<'_>, &LinkFrame, bool),
    ) {
        // A parent's index is below its child's, so the higher index is never the common ancestor.
        while ends[0] != ends[1] {
            let is_second = ends[1] > ends[0];
            let link = &mut ends[usize::from(is_second)];
            let joint = self.checker.robot.record(*link);
            if let Some(frame) = self.frames.get(usize::from(*link)).filter(|it| it.body == *link) {
                visit(joint, frame, is_second);
            }
            *link = joint.parent();
        }
    }

    /// Visits how fast a gap between two links widens with each joint's own value. The normal runs
    /// toward the first link, through `point`.
    pub fn each_slope(
        &self,
        links: [u8; 2],
        point: Vec3,
        normal: Dir,
        visit: &mut dyn FnMut(LinkRecord<'_>, Wide),
    ) {
        self.each_joint_between(links, &mut |joint, frame, is_second| {
            let slope = Wide::from_bits(normal.measure(velocity(joint, frame, point)));
            visit(joint, if is_second { -slope } else { slope });
        });
    }

    /// The link that a part moves with. An obstacle stands still, as the root does.
    fn link_of(&self, part: Part) -> Result<u8, RobotError> {
        let checker = self.checker;
        match part {
            Part::Link(link) if checker.robot.links().contains(&link) => Ok(link),
            Part::Link(link) => Err(RobotError::NoSuchLink(link)),
            Part::Held => checker.held.map(|held| held.link).ok_or(RobotError::NoSuchObject),
            Part::Attached(index) => {
                let object = checker.attachments.get(usize::from(index));
                object.map(|object| object.link).ok_or(RobotError::NoSuchObject)
            }
            Part::Collider(_) => Ok(0),
        }
    }

    /// One item for each joint.
    fn by_joint<'b, T: Clone>(&self, buffer: &'b mut [T], zero: T) -> Result<&'b mut [T], Error> {
        let needed = self.checker.robot.joint_count();
        let items = buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        items.fill(zero);
        Ok(items)
    }

    pub fn gradient<'b>(
        &self,
        pair: &Clearance,
        slopes: &'b mut [Wide],
    ) -> Result<&'b [Wide], Error> {
        let links = [self.link_of(pair.parts.0)?, self.link_of(pair.parts.1)?];
        let slopes = self.by_joint(slopes, Wide::ZERO)?;
        self.each_slope(links, pair.points.0, pair.normal, &mut |joint, slope| {
            if let Some(sum) = slopes.get_mut(joint.variable()) {
                *sum += slope * gearing(joint);
            }
        });
        Ok(slopes)
    }

    pub fn jacobian<'b>(
        &self,
        link: u8,
        point: Vec3,
        columns: &'b mut [Twist],
    ) -> Result<&'b [Twist], Error> {
        let link = self.link_of(Part::Link(link))?;
        let columns = self.by_joint(columns, Twist::ZERO)?;
        self.each_joint_between([link, 0], &mut |joint, frame, _| {
            let Some(column) = columns.get_mut(joint.variable()) else { return };
            let linear = velocity(joint, frame, point);
            let angular = exact::widen(if joint.turns() { frame.axis(joint) } else { [0; 3] });
            for axis in 0..3 {
                column.linear[axis] += Wide::from_bits(linear[axis]) * gearing(joint);
                column.angular[axis] +=
                    Wide::from_bits(angular[axis] << (32 - UNIT_BITS)) * gearing(joint);
            }
        });
        Ok(columns)
    }
}
