//! The checks on one state.

use super::ball_block::{LANES, each_lane};
use super::checker::{Checker, Part};
use super::clearance::Clearance;
use super::extent::SPARE;
use super::gradient::Twist;
use super::kinematics::LinkFrame;
use super::model::value;
use super::posed::Posed;
use super::stance::{Other, OtherShapes, RigidPart, Stance};
use crate::math::basis::Basis;
use crate::small::Sure;
use crate::{Aabb, Error, Found, Id, Placed, Pose, Real, Sphere, Vec3, Wide};

/// A robot in one state, from [`Checker::posture`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Posture<'a>(Stance<'a>);

impl Checker<'_> {
    /// Puts the robot in a state, ready for checks. `frames` needs an entry for each link.
    ///
    /// # Errors
    /// As for [`Robot::link_frames`](super::Robot::link_frames).
    #[cfg_attr(compact, inline(always))]
    pub fn posture<'f>(
        &'f self,
        state: &[Wide],
        frames: &'f mut [LinkFrame],
    ) -> Result<Posture<'f>, Error> {
        self.robot.check_state(state)?;
        Stance::new(self, &|link| value(link, state), self.robot.own_frames(frames)?).map(Posture)
    }
}

impl<'a> Posture<'a> {
    /// A link's pose in the world.
    pub fn link_pose(&self, link: u8) -> Option<Pose> {
        self.0.frames.get(usize::from(link)).map(LinkFrame::pose)
    }

    /// Whether any checked pair collides. It stops at the first.
    pub fn collides(&self) -> bool {
        (0..self.0.end().div_ceil(LANES)).any(|block| self.block_collides(block * LANES))
    }

    /// Whether one of the 16 members from `first` collides with a later one or with an obstacle.
    fn block_collides(&self, first: usize) -> bool {
        let (stance, margin) = (&self.0, self.0.checker.margin);
        let Some(block) = &stance.block(first, |_, _| Some(margin.to_bits().into())) else {
            return false;
        };
        for index in (first..stance.end()).rev() {
            let partners = stance.partners(index, first) & block.filled;
            let Some(b) = (partners != 0).then(|| stance.member(index)).flatten() else { continue };
            let other = Other::of(b);
            for lane in each_lane(block.near(&other.envelope, stance.padding(&b), partners)) {
                if let Some(a) = &stance.member(first + lane)
                    && stance.is_checked(a, &b)
                    && stance.is_within(a, &other, margin)
                {
                    return true;
                }
            }
        }
        !stance.checker.surroundings.is_empty()
            && !stance.all_near_block(first, block, &mut |_, a, other| {
                !stance.is_within(a, other, margin)
            })
    }

    /// The colliding pairs, found as the iterator is advanced. The lesser [`Part`] comes first in
    /// each, and they are in order.
    pub fn colliding(&self) -> impl Iterator<Item = (Part, Part)> + use<'a> {
        let (this, stance) = (*self, self.0);
        // The first member, the next member to try with it, and the last collider given with it.
        let (mut first, mut second, mut after) = (0, 1, None);
        core::iter::from_fn(move || {
            while first < stance.end() {
                if let Some(a) = &stance.member(first) {
                    while second < stance.end() {
                        second += 1;
                        if let Some(b) = stance.member(second - 1)
                            && stance.is_checked(a, &b)
                            && stance.is_within(a, &Other::of(b), stance.checker.margin)
                        {
                            return Some((a.part, b.part));
                        }
                    }
                    after = this.next_collider(a, after);
                    if let Some(id) = after {
                        return Some((a.part, Part::Collider(id)));
                    }
                }
                (first, second) = (first + 1, first + 2);
            }
            None
        })
    }

    /// The lowest id above `after` that collides with a member.
    fn next_collider(&self, a: &RigidPart<'_>, after: Option<Id>) -> Option<Id> {
        let (margin, mut next) = (self.0.checker.margin, None);
        self.0.each_obstacle_near(a, margin, &mut |other| {
            if let Part::Collider(id) = other.part
                && Some(id) > after
                && next.is_none_or(|next| id < next)
                && self.0.is_within(a, other, margin)
            {
                next = Some(id);
            }
        });
        next
    }

    /// The least distance over all checked pairs, or `None` if no pair is checked. The margin
    /// plays no part in it.
    pub fn clearance(&self) -> Option<Clearance> {
        self.0.clearance()
    }

    /// The clearance of each checked pair for which it is at most `distance`, the least first. If
    /// `pairs` is too short, it keeps the least.
    pub fn pairs_within<'b>(
        &self,
        distance: Real,
        pairs: &'b mut [Clearance],
    ) -> Found<'b, Clearance> {
        self.0.pairs_within(distance, pairs)
    }

    /// How fast a pair's distance grows with each of the robot's [`joints`](super::Robot::joints),
    /// for each radian or unit. A mimic counts toward the joint that it follows.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] for fewer slopes than joints, or [`Error::Robot`] for a pair that
    /// is not this check's.
    pub fn gradient<'b>(
        &self,
        pair: &Clearance,
        slopes: &'b mut [Wide],
    ) -> Result<&'b [Wide], Error> {
        self.0.gradient(pair, slopes)
    }

    /// The Jacobian of the point of a link that is now at `point` in the world, with a column for
    /// each of the robot's [`joints`](super::Robot::joints). A mimic counts toward the joint that it follows.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] for fewer columns than joints, or [`Error::Robot`] for no such link.
    pub fn jacobian<'b>(
        &self,
        link: u8,
        point: Vec3,
        columns: &'b mut [Twist],
    ) -> Result<&'b [Twist], Error> {
        self.0.jacobian(link, point, columns)
    }

    /// Drops from a scan the points that lie in the robot or in what it holds, or within `distance`
    /// of that and its padding. The points are in the frame of `sensor`.
    ///
    /// It returns the others, which are at the front of `points` in their old order. The dropped
    /// ones come after them.
    pub fn without_own_points<'p>(
        &self,
        points: &'p mut [Vec3],
        sensor: Pose,
        distance: Real,
    ) -> &'p mut [Vec3] {
        let (stance, distance) = (self.0, distance.max(Real::ZERO));
        let bounds = (stance.members())
            .fold(Aabb::EMPTY, |bounds, member| bounds.union(&self.cube_around(&member, distance)));
        let (basis, mut kept) = (Basis::new(sensor.rotation), 0);
        for index in 0..points.len() {
            let point =
                sensor.position + Vec3::from_fine(basis.turn_to_fine(points[index].to_bits()));
            let is_own = bounds.contains_point(point)
                && point.is_in_world()
                && stance.members().any(|member| self.covers(&member, point, distance));
            if !is_own {
                points.exchange(kept, index);
                kept += 1;
            }
        }
        points.head_mut(kept)
    }

    fn cube_around(&self, member: &RigidPart<'_>, distance: Real) -> Aabb {
        let radius = Real::from_bits(member.extent().radius as i32) + Real::from_bits(SPARE as i32);
        Aabb::around(member.center(), Vec3::splat(radius + distance + self.0.padding(member)))
    }

    fn covers(&self, member: &RigidPart<'_>, point: Vec3, distance: Real) -> bool {
        if !self.cube_around(member, distance).contains_point(point) {
            return false;
        }
        let posed = Posed::new(Placed::trusted(Sphere::POINT.into(), Pose::at(point)));
        posed.envelope().is_some_and(|envelope| {
            let other = Other {
                part: Part::Collider(Id(0)),
                envelope,
                shapes: OtherShapes::Obstacle(&posed),
            };
            // A mesh is only a surface to a distance, but a point inside a link is the link's own.
            let is_outside = |own: &Posed<'_>| own.piece().is_some() || !own.placed.contains(point);
            self.0.is_within(member, &other, distance)
                || !self
                    .0
                    .all_shape_pairs(member, &other, Real::ZERO, &mut |own, _| is_outside(own))
        })
    }
}
