//! The checks on one state.

use core::ops::{Range, RangeInclusive};

use super::extent::{Extent, boxes_are_apart, spheres_are_apart};
use super::layout::LinkRecord;
use super::model::value;
use super::surroundings::{Surroundings, are_within};
use super::{Checker, LinkFrame, Part};
use crate::math::digest_fields;
use crate::{Body, Error, Id, MAX_ERROR, Pose, Real, Status, Vec3, WORLD_RADIUS, Wide};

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
pub(super) struct RigidPart {
    pub part: Part,
    /// The link that it moves with.
    pub link: u8,
}

/// A member and either a later member or, for `None`, all that surrounds the robot.
pub(super) type MemberPair = (RigidPart, Option<RigidPart>);

/// A robot in one state, from [`Checker::posture`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Posture<'a> {
    checker: &'a Checker<'a>,
    frames: &'a [LinkFrame],
}

impl Checker<'_> {
    /// Puts the robot in a state, ready for checks. `frames` needs an entry for each link.
    ///
    /// # Errors
    /// As for [`Robot::link_frames`](super::Robot::link_frames).
    pub fn posture<'f>(
        &'f self,
        state: &[Wide],
        frames: &'f mut [LinkFrame],
    ) -> Result<Posture<'f>, Error> {
        self.robot.check_state(state)?;
        Posture::new(self, &|link| value(link, state), frames)
    }
}

impl<'a> Posture<'a> {
    pub(super) fn new(
        checker: &'a Checker<'a>,
        value: &dyn Fn(LinkRecord<'_>) -> Wide,
        frames: &'a mut [LinkFrame],
    ) -> Result<Self, Error> {
        let frames = checker.robot.place_links(checker.base, value, frames)?;
        let posture = Self { checker, frames };
        for member in (0..=checker.robot.links().end).filter_map(|index| posture.member(index)) {
            let room = i64::from((WORLD_RADIUS - MAX_ERROR).to_bits());
            let room = room - i64::from(posture.extent(member).reach);
            if !posture.frame(member).pose().position.is_within(room) {
                return Err(Error::OutsideWorld);
            }
        }
        Ok(posture)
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
        let mut least: Option<Clearance> = None;
        for pair in self.pairs() {
            self.narrow(pair, least.map_or(Real::MAX, |least| least.distance), &mut least);
        }
        least
    }

    /// The link with this index if it has shapes. The index after the last link's is the held object.
    fn member(&self, index: u8) -> Option<RigidPart> {
        let robot = self.checker.robot;
        if index == robot.links().end {
            return self
                .checker
                .held
                .as_ref()
                .map(|held| RigidPart { part: Part::Held, link: held.link });
        }
        let has_shapes = !robot.record(index).shapes().is_empty();
        has_shapes.then_some(RigidPart { part: Part::Link(index), link: index })
    }

    /// Every pair to check, in order.
    pub(super) fn pairs(&self) -> Pairs<'a> {
        Pairs { posture: *self, firsts: 0..=self.checker.robot.links().end, row: None }
    }

    fn is_checked(&self, a: RigidPart, b: RigidPart) -> bool {
        let robot = self.checker.robot;
        let is_ignored = match b.part {
            Part::Held => robot.rigid_root(a.link) == robot.rigid_root(b.link),
            _ => robot.ignores(a.link, b.link),
        };
        !is_ignored && !self.checker.allows(a.part, b.part)
    }

    fn members_collide(&self, a: RigidPart, b: RigidPart) -> bool {
        let gap = self.checker.margin + self.padding(a) + self.padding(b);
        !self.are_apart(a, b, gap)
            && self.shapes(a).any(|own| {
                let body = self.body(a, own);
                self.shapes(b).any(|other| are_within(&body, &self.body(b, other), gap))
            })
    }

    /// The lowest id above `after` that collides with a member.
    fn next_collider(&self, member: RigidPart, after: Option<Id>) -> Option<Id> {
        let Checker { margin, surroundings, .. } = self.checker;
        let gap = *margin + self.padding(member);
        let counts = |id| Some(id) > after && !self.checker.allows(member.part, Part::Collider(id));
        let first = |shape| surroundings.first_within(&self.body(member, shape), gap, &counts);
        self.shapes(member).filter_map(first).min()
    }

    /// Replaces `least` by a pair's clearance if that is less. Ties go to the lesser parts. The pair
    /// may be passed over when its clearance is above both `reach` and zero.
    pub(super) fn narrow(&self, (a, b): MemberPair, reach: Real, least: &mut Option<Clearance>) {
        let padding = self.padding(a) + b.map_or(Real::ZERO, |b| self.padding(b));
        let reach = reach.max(MAX_ERROR) + padding;
        if b.is_some_and(|b| self.are_apart(a, b, reach)) {
            return;
        }
        let counts = |id| b.is_some() || !self.checker.allows(a.part, Part::Collider(id));
        for own in self.shapes(a) {
            let body = self.body(a, own);
            for shape in b.map_or(0..1, |b| self.shapes(b)) {
                // Another member's shape is asked as if it were the only obstacle.
                let obstacle = b.map(|b| (Id(0), *self.body(b, shape)));
                let only = Surroundings { obstacles: obstacle.as_slice(), ..Surroundings::NONE };
                let others = if b.is_some() { &only } else { &self.checker.surroundings };
                let Some(found) = others.closest(&body, reach, &counts) else { continue };

                // A distance may be a few steps too long, but must not hide a contact.
                let mut distance = found.distance - padding;
                if (Real::STEP..=MAX_ERROR).contains(&distance)
                    && others.first_within(&body, padding, &counts).is_some()
                {
                    distance = Real::ZERO;
                }
                let parts = (a.part, b.map_or(Part::Collider(found.id), |b| b.part));
                if least.is_none_or(|least| (distance, parts) < (least.distance, least.parts)) {
                    let points = (found.query_point, found.point);
                    *least = Some(Clearance { distance, parts, points, status: found.status });
                }
            }
        }
    }

    fn are_apart(&self, a: RigidPart, b: RigidPart, reach: Real) -> bool {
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

    fn frame(&self, member: RigidPart) -> &'a LinkFrame {
        self.frames.get(usize::from(member.link)).unwrap_or(&LinkFrame::EMPTY)
    }

    pub(super) fn extent(&self, member: RigidPart) -> Extent {
        match (&self.checker.held, member.part) {
            (Some(held), Part::Held) => held.extent,
            _ => self.checker.robot.record(member.link).extent(),
        }
    }

    fn padding(&self, member: RigidPart) -> Real {
        let padding = self.checker.padding.get(usize::from(member.link));
        padding.filter(|_| member.part != Part::Held).copied().unwrap_or_default()
    }

    fn shapes(&self, member: RigidPart) -> Range<u16> {
        if member.part == Part::Held {
            0..1
        } else {
            self.checker.robot.record(member.link).shapes()
        }
    }

    /// One of a member's shapes in the world, where `new` found it to lie.
    fn body(&self, member: RigidPart, shape: u16) -> Body<'a> {
        let (shape, pose) = match (&self.checker.held, member.part) {
            (Some(held), Part::Held) => (held.shape, held.pose),
            _ => self.checker.robot.shape(shape),
        };
        Body::trusted(shape, self.frame(member).place(pose))
    }
}

/// For each member, its pairs with the later ones and then with the surroundings.
pub(super) struct Pairs<'a> {
    posture: Posture<'a>,
    firsts: RangeInclusive<u8>,
    /// The present first member, and the indices that it has yet to meet.
    row: Option<(RigidPart, RangeInclusive<u8>)>,
}

impl Iterator for Pairs<'_> {
    type Item = MemberPair;

    fn next(&mut self) -> Option<MemberPair> {
        let Self { posture, firsts, row } = self;
        loop {
            if let Some((a, seconds)) = row {
                let a = *a;
                for index in seconds {
                    if let Some(b) = posture.member(index).filter(|&b| posture.is_checked(a, b)) {
                        return Some((a, Some(b)));
                    }
                }
                *row = None;
                if !posture.checker.surroundings.is_empty() {
                    return Some((a, None));
                }
            }
            *row = posture.member(firsts.next()?).map(|a| (a, firsts.clone()));
        }
    }
}
