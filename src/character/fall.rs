//! Landing, and sliding down what is too steep.

use super::ground::Footing;
use super::mover::{Halt, Mover};
use super::planes::{ClipPlanes, remainder};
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
    ) -> (Halt, Option<Hit>) {
        let motion = self.up() * -reach;
        let stop = self.advance(from, motion);
        if let (true, Some(grazed)) = (stop.is_graze, &stop.hit) {
            // It is over a ledge by less than a sweep can tell. Look a little farther in.
            let nudge = self.unlocked(self.level(grazed.normal * MAX_ERROR));
            let mut inner = self.cast(from - nudge, motion, |sweep| sweep);
            inner.position += nudge;
            if let floor @ Some(_) = self.floor(&inner, footing)
                && self.overlap(inner.position).is_none()
            {
                return (inner, floor);
            }
        }
        let floor = self.floor(&stop, footing);
        (stop, floor)
    }

    /// Goes down along steep surfaces until it meets ground, or they hold it between them.
    #[inline(never)]
    pub fn slide_down(&self, from: Vec3, drop: Real, footing: Option<&Footing>) -> Landing {
        let (mut position, mut left) = (from, self.up() * -drop);
        let (mut planes, mut may_wedge) = (ClipPlanes::NONE, true);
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
    fn is_wedge(&self, planes: &ClipPlanes) -> bool {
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
