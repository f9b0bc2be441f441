//! The parts of a robot whose links are placed, and the tests on one pair.

use core::ops::Range;

use super::ball_block::{BallBlock, BallList, LANES, each_lane};
use super::checker::{Attachment, Checker, Part};
use super::extent::{Envelope, Extent, OrientedBox, SPARE};
use super::kinematics::LinkFrame;
use super::layout::LinkRecord;
use super::posed::Posed;
use crate::math::basis::Basis;
use crate::{Aabb, Error, MAX_ERROR, Placed, Real, Vec3, WORLD_RADIUS, Wide};

/// A link that has shapes, or an object on a link.
#[derive(Clone, Copy)]
pub(super) struct RigidPart<'a> {
    pub part: Part,
    /// The link that it moves with.
    pub link: u8,
    pub frame: &'a LinkFrame,
    record: LinkRecord<'a>,
    object: Option<&'a Attachment<'a>>,
}

impl<'a> RigidPart<'a> {
    #[inline]
    pub fn extent(&self) -> Extent {
        self.object.map_or_else(|| self.record.extent(), |object| object.extent)
    }

    #[inline]
    pub fn center(&self) -> Vec3 {
        self.object.map_or(self.frame.center, |object| self.frame.locate(object.extent.center))
    }

    #[inline]
    pub fn bounds(&self) -> OrientedBox<'a> {
        let half = self.extent().half_extents.to_bits();
        OrientedBox { center: self.center(), basis: &self.frame.basis, half }
    }

    pub fn shapes(&self) -> Range<u16> {
        if self.object.is_some() { 0..1 } else { self.record.shapes() }
    }
}

/// The second side of a pair: a later part of the robot, or an obstacle.
pub(super) struct Other<'o> {
    pub part: Part,
    pub envelope: Envelope<'o>,
    pub shapes: OtherShapes<'o>,
}

pub(super) enum OtherShapes<'o> {
    Robot(RigidPart<'o>),
    Obstacle(&'o Posed<'o>),
}

impl<'o> Other<'o> {
    #[inline]
    pub fn of(member: RigidPart<'o>) -> Self {
        let envelope = Envelope::Box(member.bounds());
        Self { part: member.part, envelope, shapes: OtherShapes::Robot(member) }
    }

    pub fn member(&self) -> Option<&RigidPart<'o>> {
        match &self.shapes {
            OtherShapes::Robot(member) => Some(member),
            OtherShapes::Obstacle(_) => None,
        }
    }
}

/// A checker and the frames of its links.
///
/// Its *members* are the robot's parts by number: the links, the held object, then the attachments.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Stance<'a> {
    pub checker: &'a Checker<'a>,
    pub frames: &'a [LinkFrame],
}

impl<'a> Stance<'a> {
    /// Places the links, for which `frames` has just enough room, and checks that all lies in the world.
    #[cfg_attr(compact, inline(always))]
    pub fn new(
        checker: &'a Checker<'a>,
        value: &dyn Fn(LinkRecord<'_>) -> Wide,
        frames: &'a mut [LinkFrame],
    ) -> Result<Self, Error> {
        checker.robot.place_links(checker.base, value, frames)?;
        let stance = Self { checker, frames };
        stance.check_in_world()?;
        Ok(stance)
    }

    fn check_in_world(self) -> Result<(), Error> {
        for member in self.members() {
            let room = i64::from((WORLD_RADIUS - MAX_ERROR).to_bits());
            let room = room - i64::from(member.extent().reach);
            let position = member.frame.position;
            if position.length_bound() >> 16 >= room - 2
                && !Vec3::from_fine(position).is_within(room)
            {
                return Err(Error::OutsideWorld);
            }
        }
        Ok(())
    }

    /// One more than the last member's number.
    pub fn end(&self) -> usize {
        self.frames.len() + 1 + self.checker.attachments.len()
    }

    #[inline]
    pub fn member(&self, index: usize) -> Option<RigidPart<'a>> {
        let checker = self.checker;
        let (part, object) = match index.checked_sub(self.frames.len()) {
            None => (Part::Link(index as u8), None),
            Some(0) => (Part::Held, Some(checker.held.as_ref()?)),
            Some(after) => {
                (Part::Attached((after - 1) as u8), Some(checker.attachments.get(after - 1)?))
            }
        };
        let link = object.map_or(index as u8, |object| object.link);
        let (frame, record) = (self.frames.get(usize::from(link))?, checker.robot.record(link));
        let member = RigidPart { part, link, frame, record, object };
        (!member.shapes().is_empty()).then_some(member)
    }

    pub fn members(self) -> impl Iterator<Item = RigidPart<'a>> {
        (0..self.end()).filter_map(move |index| self.member(index))
    }

    /// Whether two members are a pair. `a` is the earlier.
    #[inline]
    pub fn is_checked(&self, a: &RigidPart<'_>, b: &RigidPart<'_>) -> bool {
        let is_listed = b.object.is_none() && self.checker.robot.is_listed(b.link, a.link);
        !is_listed && a.frame.body != b.frame.body && !self.checker.allows(a.part, b.part)
    }

    /// Of the 16 members from `first`, those that come before member `index` and are not listed with it.
    pub fn partners(&self, index: usize, first: usize) -> u16 {
        let earlier = match index.saturating_sub(first) {
            count @ 0..LANES => (1 << count) - 1,
            _ => u16::MAX,
        };
        let is_link = first < index && index < self.frames.len();
        earlier
            & if is_link { !self.checker.robot.listed_with(index as u8, first as u8) } else { !0 }
    }

    /// Visits each earlier member that makes a pair with member `index`, the nearest in number first.
    pub fn each_partner(&self, index: usize, visit: &mut dyn FnMut(&RigidPart<'a>, &Other<'a>)) {
        let Some(b) = self.member(index) else { return };
        let other = Other::of(b);
        for block in (0..index.div_ceil(LANES)).rev() {
            for lane in each_lane(self.partners(index, block * LANES).reverse_bits()) {
                if let Some(a) = &self.member((block + 1) * LANES - 1 - lane)
                    && self.is_checked(a, &b)
                {
                    visit(a, &other);
                }
            }
        }
    }

    /// The balls around the 16 members from `first`, each grown by its padding and by the steps
    /// that `reach` gives it. One that gets `None` is left out.
    #[inline]
    pub fn block(
        &self,
        first: usize,
        mut reach: impl FnMut(usize, &RigidPart<'a>) -> Option<i64>,
    ) -> Option<BallBlock> {
        let mut balls = BallList::EMPTY;
        for lane in 0..LANES.min(self.end() - first) {
            if let Some(member) = &self.member(first + lane)
                && let Some(reach) = reach(lane, member)
            {
                let padded =
                    i64::from(member.extent().radius) + i64::from(self.padding(member).to_bits());
                balls.put(lane, member.center(), padded + reach);
            }
        }
        balls.pack()
    }

    /// Visits each pair of an obstacle and a member of a block whose ball it may touch, with that
    /// member's lane, until the visitor says no. True if it never did.
    pub fn all_near_block(
        &self,
        first: usize,
        block: &BallBlock,
        visit: &mut dyn FnMut(usize, &RigidPart<'a>, &Other<'_>) -> bool,
    ) -> bool {
        self.all_obstacles(&block.bounds, |other| {
            each_lane(block.near(&other.envelope, Real::ZERO, block.filled)).all(|lane| {
                let member = self.member(first + lane);
                member.is_none_or(|a| {
                    self.checker.allows(a.part, other.part) || visit(lane, &a, other)
                })
            })
        })
    }

    /// Visits each obstacle that makes a pair with a member and may be within `reach` of it.
    pub fn each_obstacle_near(
        &self,
        a: &RigidPart<'_>,
        reach: Real,
        visit: &mut dyn FnMut(&Other<'_>),
    ) {
        let radius = Real::from_bits(a.extent().radius as i32) + Real::from_bits(SPARE as i32);
        let bounds = Aabb::around(a.center(), Vec3::splat(radius + reach + self.padding(a)));
        self.all_obstacles(&bounds, |other| {
            if !self.checker.allows(a.part, other.part) {
                visit(other);
            }
            true
        });
    }

    #[inline]
    fn all_obstacles(&self, bounds: &Aabb, mut visit: impl FnMut(&Other<'_>) -> bool) -> bool {
        self.checker.surroundings.all_near(bounds, &mut |id, placed| {
            let posed = Posed::new(*placed);
            posed.envelope().is_none_or(|envelope| {
                visit(&Other {
                    part: Part::Collider(id),
                    envelope,
                    shapes: OtherShapes::Obstacle(&posed),
                })
            })
        })
    }

    pub fn padding(&self, member: &RigidPart<'_>) -> Real {
        let padding = self.checker.padding.get(usize::from(member.link));
        padding.filter(|_| member.object.is_none()).copied().unwrap_or_default()
    }

    /// Both paddings of a pair.
    pub fn paddings(&self, a: &RigidPart<'_>, other: &Other<'_>) -> Real {
        self.padding(a) + other.member().map_or(Real::ZERO, |b| self.padding(b))
    }

    /// One of a member's shapes in the world, where `new` found it to lie.
    #[inline]
    pub fn posed<'m>(&self, member: &RigidPart<'m>, shape: u16) -> Posed<'m>
    where
        'a: 'm,
    {
        let (shape, own) = match member.object {
            Some(object) => (object.shape, object.pose),
            None => self.checker.robot.shape(shape),
        };
        let pose = member.frame.place(own);
        let basis =
            if own.rotation.is_identity() { member.frame.basis } else { Basis::new(pose.rotation) };
        Posed { placed: Placed::trusted(shape, pose), basis }
    }

    /// Visits the pairs of shapes of a pair, but for some that are more than `reach` apart, until
    /// the visitor says no. True if it never did.
    pub fn all_shape_pairs(
        &self,
        a: &RigidPart<'_>,
        other: &Other<'_>,
        reach: Real,
        visit: &mut dyn FnMut(&Posed<'_>, &Posed<'_>) -> bool,
    ) -> bool {
        // The box of a member's only shape is the member's own, which the caller has tried.
        let is_beyond =
            |own: &Posed<'_>, envelope: Option<Envelope<'_>>| match (own.envelope(), envelope) {
                (Some(Envelope::Box(bounds)), Some(envelope)) => envelope.is_beyond(&bounds, reach),
                _ => true,
            };
        a.shapes().all(|shape| {
            let own = &self.posed(a, shape);
            if a.shapes().len() > 1 && is_beyond(own, Some(other.envelope)) {
                return true;
            }
            match &other.shapes {
                OtherShapes::Obstacle(theirs) => visit(own, theirs),
                OtherShapes::Robot(b) => b.shapes().all(|shape| {
                    let theirs = &self.posed(b, shape);
                    (b.shapes().len() > 1 && is_beyond(own, theirs.envelope()))
                        || visit(own, theirs)
                }),
            }
        })
    }

    /// True whenever a pair's gap, less both paddings, is at most `gap`.
    pub fn is_within(&self, a: &RigidPart<'_>, other: &Other<'_>, gap: Real) -> bool {
        let (bounds, gap) = (a.bounds(), gap + self.paddings(a, other));
        if other.envelope.is_beyond(&bounds, gap) {
            return false;
        }
        let guess = other.envelope.toward(bounds.center);
        !self.all_shape_pairs(a, other, gap, &mut |own, theirs| !own.is_within(theirs, gap, guess))
    }
}
