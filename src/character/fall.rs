//! Falling, landing and sliding down what is too steep.

use super::ground::Footing;
use super::mover::{Mover, Stop};
use super::planes::{Planes, remainder};
use super::walk::Walk;
use super::{Hit, SKIN};
use crate::{Dir, MAX_ERROR, Real, Storage, Unit, Vec3};

/// The most surfaces that one motion slides along. What is left of it after that is dropped.
pub(super) const MAX_SLIDES: usize = 6;

/// The end of a fall.
pub(super) struct Landing {
    pub position: Vec3,
    pub floor: Option<Hit>,
}

impl<S: Storage> Mover<'_, S> {
    /// The most that a character at rest is above its ground.
    pub fn hover(&self) -> Real {
        (SKIN * 2 / self.character.least_flatness.to_real()).max(SKIN * 6)
    }

    /// Goes straight down by at most `reach`. Returns the stop, and the ground there.
    #[inline(never)]
    pub fn descend(
        &self,
        from: Vec3,
        reach: Real,
        footing: Option<&Footing>,
    ) -> (Stop, Option<Hit>) {
        let motion = self.up() * -reach;
        let stop = self.advance(from, motion);
        if let (true, Some(grazed)) = (stop.is_graze, &stop.hit) {
            // It is over a ledge by less than a sweep can tell. Look a little farther in.
            let nudge = self.level(grazed.normal * MAX_ERROR);
            let mut inner = self.cast(from - nudge, motion, |sweep| sweep);
            inner.position += self.unlocked(nudge);
            if let floor @ Some(_) = self.floor(&inner, footing)
                && self.overlap(inner.position).is_none()
            {
                return (inner, floor);
            }
        }
        let floor = self.floor(&stop, footing);
        (stop, floor)
    }

    /// Falls by `drop` at the end of a walk, or farther by up to the snap distance if that had a
    /// footing and this finds ground. With no `stray` it goes straight down. With one it slides
    /// along what is steep, and snaps to ground that is up to that far aside.
    #[inline(never)]
    pub fn fall(&self, walk: &Walk, drop: Real, stray: Option<Real>) -> Landing {
        let (from, footing) = (walk.position, walk.footing.as_ref());
        let snap = footing.map_or(Real::ZERO, |_| self.character.snap_distance + walk.overshoot);
        let (reach, down) = (drop + snap + self.hover(), -self.up());
        let (stop, floor) = self.descend(from, reach, footing);
        if floor.is_some() {
            return Landing { position: stop.position, floor };
        }
        let end = from + self.unlocked(down * drop);
        if stop.position == from + self.unlocked(down * reach) && self.overlap(end).is_none() {
            return Landing { position: end, floor: None };
        }
        if stop.hit.is_some() {
            // Something steep is in the way, but there may be ground at its foot.
            let logged = self.log.len.get();
            let foot = self.slide_down(from, reach, footing);
            if foot.floor.is_some() && foot.position.distance(stop.position) <= self.hover() {
                return Landing { position: stop.position, ..foot };
            } else if foot.floor.is_some()
                && Some(self.level(foot.position - from).length()) <= stray
            {
                return foot;
            }
            self.log.len.set(logged);
        }
        if stray.is_some() {
            return self.slide_down(from, drop, footing);
        }
        let stop = self.advance(from, down * drop);
        stop.hit.inspect(|hit| self.log.add(hit));
        Landing { position: stop.position, floor: None }
    }

    /// Goes down along steep surfaces until it meets ground, or they hold it between them.
    #[inline(never)]
    pub fn slide_down(&self, from: Vec3, drop: Real, footing: Option<&Footing>) -> Landing {
        let (mut position, mut left) = (from, self.up() * -drop);
        let (mut planes, mut may_wedge) = (Planes::NONE, true);
        for _ in 0..MAX_SLIDES {
            let heading = planes.clip(left);
            let stop = self.advance(position, heading);
            left = remainder(left, heading, stop.position - position);
            position = stop.position;
            let Some(hit) = &stop.hit else { break };
            if let floor @ Some(_) = self.floor(&stop, footing) {
                return Landing { position, floor };
            }
            self.log.add(hit);
            planes.add(hit.normal);
            if !self.may_stand_on(hit) {
                if may_wedge && hit.normal.dot(self.up()) > Unit::ratio(7, 8) {
                    left = self.way_off(hit, position) * (left.length() / 2);
                }
                may_wedge = false;
            } else if may_wedge && self.is_wedge(&planes) {
                return Landing { position, floor: Some(Hit { normal: self.up(), ..*hit }) };
            }
        }
        Landing { position, floor: None }
    }

    /// Whether the planes leave no way down that is steeper than ground may be.
    fn is_wedge(&self, planes: &Planes) -> bool {
        let way = planes.clip(self.up() * -Real::ONE);
        planes.normals().len() > 1
            && self.level(way).length() + SKIN >= way.length() * self.character.least_flatness
    }

    /// The level direction in which to leave the top of something that is not ground.
    fn way_off(&self, hit: &Hit, position: Vec3) -> Dir {
        let middle = self.scene.get(hit.id).map_or(hit.point, |it| it.pose.position);
        let downhill = self.level(hit.normal * Real::ONE);
        self.character.away(if downhill.length() > SKIN { downhill } else { position - middle })
    }
}
