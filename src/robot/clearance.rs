//! The distances of pairs.

use super::checker::Part;
use super::stance::{Other, RigidPart, Stance};
use crate::math::{exact, root};
use crate::query::{Collector, Ranked};
use crate::{Digest, Digestible, Dir, Found, MAX_ERROR, Proximity, Real, Status, Vec3};

/// The gap between two parts, and where it is.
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
    /// The way that the first part must move to widen the gap.
    pub normal: Dir,
    /// [`Status::Marked`] if the distance is only a cautious estimate.
    pub status: Status,
}

/// The normal is left out, so that the digest is the one that results version 1 had.
impl Digestible for Clearance {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.distance).add(&self.parts).add(&self.points).add(&self.status);
    }
}

impl Clearance {
    /// A blank to fill a buffer with.
    pub const EMPTY: Self = Self {
        distance: Real::ZERO,
        parts: (Part::Held, Part::Held),
        points: (Vec3::ZERO, Vec3::ZERO),
        normal: Dir::Z,
        status: Status::Plain,
    };

    fn of<T>(found: &Proximity<T>, parts: (Part, Part), padding: Real) -> Self {
        let (points, normal) = ((found.query_point, found.point), found.normal);
        Self { distance: found.distance - padding, parts, points, normal, status: found.status }
    }

    /// A distance may be a few steps too long, but must not hide a contact.
    fn may_hide_a_contact(&self) -> bool {
        (Real::STEP..=MAX_ERROR).contains(&self.distance)
    }
}

impl Ranked for Clearance {
    type Rank = (Real, (Part, Part));

    fn rank(&self) -> Self::Rank {
        (self.distance, self.parts)
    }
}

impl Stance<'_> {
    /// A pair's clearance. It may be passed over when it is above both `reach` and zero.
    pub fn measure(&self, a: &RigidPart<'_>, other: &Other<'_>, reach: Real) -> Option<Clearance> {
        let padding = self.paddings(a, other);
        let (reach, mut least) = (reach.max(MAX_ERROR) + padding, None::<Clearance>);
        if other.envelope.is_beyond(&a.bounds(), reach) {
            return None;
        }
        self.all_shape_pairs(a, other, reach, &mut |own, theirs| {
            let reach = least.map_or(reach, |least| least.distance + padding);
            if let Some(found) = &theirs.placed.nearest(own.body(), reach) {
                Clearance::of(found, (a.part, other.part), padding).compete(&mut least);
            }
            true
        });
        let mut least = least?;
        if least.may_hide_a_contact() && self.is_within(a, other, Real::ZERO) {
            least.distance = Real::ZERO;
        }
        Some(least)
    }

    pub fn clearance(&self) -> Option<Clearance> {
        // A near pair culls the rest, so the likeliest goes first. So do the last links.
        let first = self.nearest_balls();
        let mut least = first.and_then(|(a, b)| self.measure(&a, &Other::of(b), Real::MAX));
        let first = first.map(|(a, b)| (a.part, b.part));
        let reach = |least: &Option<Clearance>| least.map_or(Real::MAX, |least| least.distance);
        for index in (0..self.end()).rev() {
            self.each_partner(index, &mut |a, other| {
                if first != Some((a.part, other.part))
                    && let Some(found) = self.measure(a, other, reach(&least))
                {
                    found.compete(&mut least);
                }
            });
            if !self.checker.surroundings.is_empty()
                && let Some(member) = &self.member(index)
            {
                for shape in member.shapes() {
                    if let Some(found) = self.closest_obstacle(member, shape, reach(&least)) {
                        found.compete(&mut least);
                    }
                }
            }
        }
        least
    }

    /// The pair of members whose balls are closest.
    #[cfg_attr(compact, inline(never))]
    fn nearest_balls(&self) -> Option<(RigidPart<'_>, RigidPart<'_>)> {
        let (mut least, mut pair) = (i64::MAX, None);
        for index in 0..self.end() {
            self.each_partner(index, &mut |a, other| {
                let Some(b) = other.member() else { return };
                let between = root::length_bound(exact::widen((a.center() - b.center()).to_bits()));
                let gap = between - i64::from(a.extent().radius) - i64::from(b.extent().radius);
                if gap < least {
                    (least, pair) = (gap, Some((*a, *b)));
                }
            });
        }
        pair
    }

    #[cfg_attr(compact, inline(never))]
    fn closest_obstacle(&self, a: &RigidPart<'_>, shape: u16, reach: Real) -> Option<Clearance> {
        let (padding, body) = (self.padding(a), self.posed(a, shape).body());
        let counts = |id| !self.checker.allows(a.part, Part::Collider(id));
        let found =
            self.checker.surroundings.closest(&body, reach.max(MAX_ERROR) + padding, &counts)?;
        let mut closest = Clearance::of(&found, (a.part, Part::Collider(found.id)), padding);
        if closest.may_hide_a_contact() {
            self.each_obstacle_near(a, Real::ZERO, &mut |other| {
                if self.is_within(a, other, Real::ZERO) {
                    closest.distance = Real::ZERO;
                }
            });
        }
        Some(closest)
    }

    pub fn pairs_within<'b>(
        &self,
        reach: Real,
        pairs: &'b mut [Clearance],
    ) -> Found<'b, Clearance> {
        let mut pairs = Collector::new(pairs);
        let mut add = |a: &RigidPart<'_>, other: &Other<'_>| {
            if let Some(found) = self.measure(a, other, reach).filter(|it| it.distance <= reach) {
                pairs.push(found);
            }
        };
        for index in 0..self.end() {
            self.each_partner(index, &mut add);
            if let Some(a) = &self.member(index) {
                self.each_obstacle_near(a, reach.max(Real::ZERO), &mut |other| add(a, other));
            }
        }
        pairs.finish()
    }
}
