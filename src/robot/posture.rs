//! The checks on one state.

use super::extent::{Extent, boxes_are_apart, spheres_are_apart};
use super::layout::LinkRecord;
use super::surroundings::are_within;
use super::{Checker, LinkFrame, Part};
use crate::math::digest_fields;
use crate::{Body, Error, Id, MAX_ERROR, Pose, Proximity, Real, Status, Vec3, WORLD_RADIUS, Wide};

/// The narrowest gap of a robot, and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Clearance {
    /// The gap less both paddings. When the parts overlap it is negative by their depth.
    pub distance: Real,
    /// The two parts, in order.
    pub parts: (Part, Part),
    /// The closest point of each part, without its padding.
    pub points: (Vec3, Vec3),
    /// [`Status::Marked`] if the distance is only a cautious estimate.
    pub status: Status,
}

digest_fields!(Clearance: distance, parts, points, status);

/// A link that has shapes, or the held object.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub part: Part,
    /// The link that it moves with.
    pub link: u8,
}

/// A member and either a later member or, for `None`, all that surrounds the robot.
pub(super) type Pair = (Member, Option<Member>);

/// A robot in one state, from [`Checker::posture`].
#[derive(Clone, Copy, Debug)]
pub struct Posture<'a> {
    checker: &'a Checker<'a>,
    frames: &'a [LinkFrame],
}

impl<'a> Posture<'a> {
    pub(super) fn new(
        checker: &'a Checker<'a>,
        value: &dyn Fn(LinkRecord<'_>) -> Wide,
        frames: &'a mut [LinkFrame],
    ) -> Result<Self, Error> {
        let frames = checker.robot.place_links(checker.base, value, frames)?;
        let posture = Self { checker, frames };
        let is_in_world = |member: Member| {
            let room = i64::from((WORLD_RADIUS - MAX_ERROR).to_bits());
            let room = room - i64::from(posture.extent(member).reach);
            posture.frame(member).pose().position.is_within(room)
        };
        if posture.members().all(is_in_world) { Ok(posture) } else { Err(Error::OutsideWorld) }
    }

    /// A link's pose in the world.
    pub fn link_pose(&self, link: u8) -> Option<Pose> {
        self.frames.get(usize::from(link)).map(LinkFrame::pose)
    }

    /// Whether any checked pair collides. It stops at the first.
    pub fn collides(&self) -> bool {
        self.colliding().next().is_some()
    }

    /// The colliding pairs, found as the iterator is advanced. The lesser [`Part`] comes first in
    /// each, and they are in order.
    pub fn colliding(&self) -> impl Iterator<Item = (Part, Part)> + use<'a> {
        let (this, mut pairs) = (*self, self.pairs());
        // The member whose colliders are being listed, and the last one given.
        let mut listing = None;
        core::iter::from_fn(move || {
            loop {
                let (a, after) = match listing.take() {
                    Some(resumed) => resumed,
                    None => match pairs.next()? {
                        (a, Some(b)) if this.members_collide(a, b) => {
                            return Some((a.part, b.part));
                        }
                        (_, Some(_)) => continue,
                        (a, None) => (a, None),
                    },
                };
                if let Some(id) = this.next_collider(a, after) {
                    listing = Some((a, Some(id)));
                    return Some((a.part, Part::Collider(id)));
                }
            }
        })
    }

    /// The least distance over all checked pairs, or `None` if no pair is checked. The margin
    /// plays no part in it.
    pub fn clearance(&self) -> Option<Clearance> {
        self.pairs().fold(None, |least: Option<Clearance>, pair| {
            let found = self.closest(pair, least.map_or(Real::MAX, |least| least.distance));
            narrower(least, found)
        })
    }

    fn members(&self) -> impl Iterator<Item = Member> + Clone + use<'a> {
        let robot = self.checker.robot;
        let links = robot.links().filter(move |&link| !robot.record(link).shapes().is_empty());
        let held = self.checker.held.as_ref().map(|held| (Part::Held, held.link));
        let parts = links.map(|link| (Part::Link(link), link)).chain(held);
        parts.map(|(part, link)| Member { part, link })
    }

    /// Every pair to check, in order.
    pub(super) fn pairs(&self) -> impl Iterator<Item = Pair> + use<'a> {
        let (checker, robot) = (self.checker, self.checker.robot);
        let is_checked = move |a: Member, b: Member| {
            let is_ignored = match b.part {
                Part::Held => robot.rigid_root(a.link) == robot.rigid_root(b.link),
                _ => robot.ignores(a.link, b.link),
            };
            !is_ignored && !checker.allows(a.part, b.part)
        };
        let mut firsts = self.members();
        let (mut first, mut seconds) = (firsts.next(), firsts.clone());
        core::iter::from_fn(move || {
            loop {
                let a = first?;
                if let Some(b) = seconds.find(|&b| is_checked(a, b)) {
                    return Some((a, Some(b)));
                }
                first = firsts.next();
                seconds = firsts.clone();
                if !checker.surroundings.is_empty() {
                    return Some((a, None));
                }
            }
        })
    }

    pub(super) fn members_collide(&self, a: Member, b: Member) -> bool {
        let gap = self.checker.margin + self.padding(a) + self.padding(b);
        !self.are_apart(a, b, gap)
            && self.bodies(a).any(|a| self.bodies(b).any(|b| are_within(&a, &b, gap)))
    }

    /// The lowest id above `after` that collides with a member.
    fn next_collider(&self, member: Member, after: Option<Id>) -> Option<Id> {
        let Checker { margin, surroundings, .. } = self.checker;
        let gap = *margin + self.padding(member);
        let counts = |id| Some(id) > after && !self.checker.allows(member.part, Part::Collider(id));
        self.bodies(member).filter_map(|body| surroundings.first_within(&body, gap, &counts)).min()
    }

    /// A pair's clearance. It may be left out when it is above both `reach` and zero.
    pub(super) fn closest(&self, (a, b): Pair, reach: Real) -> Option<Clearance> {
        let padding = self.padding(a) + b.map_or(Real::ZERO, |b| self.padding(b));
        let reach = reach.max(MAX_ERROR) + padding;
        if b.is_some_and(|b| self.are_apart(a, b, reach)) {
            return None;
        }
        let mut least = None;
        let mut keep = |found: Proximity, other: Part, touches: &dyn Fn() -> bool| {
            // A distance may be a few steps too long, but must not hide a contact.
            let mut distance = found.distance - padding;
            if distance > Real::ZERO && distance <= MAX_ERROR && touches() {
                distance = Real::ZERO;
            }
            let (parts, points) = ((a.part, other), (found.query_point, found.point));
            least =
                narrower(least, Some(Clearance { distance, parts, points, status: found.status }));
        };
        let surroundings = &self.checker.surroundings;
        for body in self.bodies(a) {
            if let Some(b) = b {
                for other in self.bodies(b) {
                    if let Some(found) = other.proximity(&body, reach) {
                        keep(found.with_id(Id(0)), b.part, &|| are_within(&body, &other, padding));
                    }
                }
            } else {
                let counts = |id| !self.checker.allows(a.part, Part::Collider(id));
                if let Some(found) = surroundings.closest(&body, reach, &counts) {
                    let touches = || surroundings.first_within(&body, padding, &counts).is_some();
                    keep(found, Part::Collider(found.id), &touches);
                }
            }
        }
        least
    }

    fn are_apart(&self, a: Member, b: Member, reach: Real) -> bool {
        let (extent_a, extent_b) = (self.extent(a), self.extent(b));
        let (frame_a, frame_b) = (self.frame(a), self.frame(b));
        // The held object comes last, so it is never `a`.
        let center_b =
            if b.part == Part::Held { frame_b.locate(extent_b.center) } else { frame_b.center };
        let offset = (center_b - frame_a.center).to_bits();
        spheres_are_apart(offset, [extent_a.radius, extent_b.radius], reach)
            || boxes_are_apart(
                offset,
                [&frame_a.basis, &frame_b.basis],
                [extent_a.half_extents.to_bits(), extent_b.half_extents.to_bits()],
                reach,
            )
    }

    fn frame(&self, member: Member) -> &'a LinkFrame {
        self.frames.get(usize::from(member.link)).unwrap_or(&LinkFrame::EMPTY)
    }

    #[inline]
    pub(super) fn extent(&self, member: Member) -> Extent {
        match (&self.checker.held, member.part) {
            (Some(held), Part::Held) => held.extent,
            _ => self.checker.robot.record(member.link).extent(),
        }
    }

    fn padding(&self, member: Member) -> Real {
        let padding = self.checker.padding.get(usize::from(member.link));
        padding.filter(|_| member.part != Part::Held).copied().unwrap_or_default()
    }

    /// A member's shapes in the world, where `new` found them to lie.
    fn bodies(&self, member: Member) -> impl Iterator<Item = Body<'a>> + use<'a> {
        let (robot, frame) = (self.checker.robot, self.frame(member));
        let held = self.checker.held.as_ref().filter(|_| member.part == Part::Held);
        let shapes = if held.is_some() { 0..1 } else { robot.record(member.link).shapes() };
        shapes.map(move |index| {
            let (shape, pose) = held.map_or_else(|| robot.shape(index), |h| (h.shape, h.pose));
            Body::trusted(shape, frame.place(pose))
        })
    }
}

/// The lesser clearance. Ties go to the lesser pair of parts, and then to `first`.
fn narrower(first: Option<Clearance>, second: Option<Clearance>) -> Option<Clearance> {
    first.into_iter().chain(second).min_by_key(|found| (found.distance, found.parts))
}
