//! The phases of a step: riding, escaping, rising, walking and falling.

use super::fall::{Landing, MAX_SLIDES};
use super::ground::Footing;
use super::mover::{Halt, Mover};
use super::planes::{ClipPlanes, LIFT, remainder};
use super::walk::Walk;
use super::{CharacterState, Ground, Step};
use crate::{Dir, Id, MAX_ERROR, Real, Storage, Sweep, Vec3, Wide};

/// A wish in its parts, from a place that overlaps nothing.
struct Course {
    start: Vec3,
    level: Vec3,
    rise: Real,
    footing: Option<Footing>,
}

impl<S: Storage> Mover<'_, S> {
    pub fn step(&mut self, mut state: CharacterState, wish: Vec3) -> Step {
        let ground_velocity = self.ride(&mut state);
        let mut step = Step { ground_velocity, ..Step::at(state) };
        let (start, depth) = self.escape(state.position, state.ground.map(|it| it.id));
        if depth > MAX_ERROR {
            return Step { state: CharacterState::at(start), is_stuck: true, ..step };
        }
        self.allowed_depth = depth;

        let wish = self.unlocked(wish);
        let (rise, mut level) = (wish.along(self.up()), self.level(wish));
        // Along a slanted up axis, each part of a wish may round to a step or two of the other.
        if !self.up().is_axis() && level.length() <= LIFT {
            level = Vec3::ZERO;
        }
        let lift = self.up() * (start - state.position).along(self.up());
        let footing = state.ground.map(|ground| Footing {
            point: ground.point + lift,
            // The ground may have tipped over since, or up may have changed.
            normal: if self.is_walkable(ground.normal) { ground.normal } else { self.up() },
        });
        let course = match rise > LIFT {
            true => Course { start, level, rise, footing: None },
            false => Course { start, level, rise: rise.min(Real::ZERO), footing },
        };
        let landing = self.travel(&course, &mut step);
        let ground = landing.floor.as_ref().and_then(|floor| {
            self.log.add(floor);
            Some(Ground::new(floor.id, floor.point, floor.normal, self.scene.get(floor.id)?.pose))
        });
        Step {
            state: CharacterState { position: landing.position, ground },
            floor: landing.floor,
            ..step
        }
    }

    /// Follows the wish, no faster than it asks and never in circles.
    #[inline(never)]
    fn travel(&self, course: &Course, step: &mut Step) -> Landing {
        let (logged, speed) = (self.log.len.get(), course.level.length());
        let mut landing = self.go(course, course.level, true, step);

        // A slide turns it and adds nothing to its speed, until in the air it far outruns the walk.
        // No one slope turns more than half of a rise or a drop into level motion.
        let slide = if course.footing.is_some() { Real::ZERO } else { course.rise.abs() / 2 };
        let limit = speed.max(slide - speed);
        let rounding = if self.up().is_axis() { Real::ZERO } else { LIFT };
        let moved = self.level(landing.position - course.start);
        if moved.length() > limit + rounding {
            self.log.len.set(logged);
            landing = self.go(course, moved.clamp_length(limit), false, step);
        }

        // Each step from the ground gains along the wish or is not taken, so none repeats for ever.
        let moved = self.level(landing.position - course.start);
        if course.footing.is_some() && moved != Vec3::ZERO && moved.dot(course.level) <= Wide::ZERO
        {
            landing = self.go(course, Vec3::ZERO, false, step);
        }
        landing
    }

    /// Rises and walks by `level`, or walks and falls. Unless it `may_slide`, only the walk moves
    /// it across.
    #[inline(never)]
    fn go(&self, course: &Course, level: Vec3, may_slide: bool, step: &mut Step) -> Landing {
        let (mut start, is_rising) = (course.start, course.rise > Real::ZERO);
        if is_rising {
            let (slides, advance) =
                (if may_slide { MAX_SLIDES } else { 1 }, |from, motion| self.advance(from, motion));
            let (end, ceiling) = self.slide(start, self.up() * course.rise, slides, advance);
            (start, step.ceiling) = (end, ceiling.or(step.ceiling));
        }
        let walk = self.walk(start, level, course.footing);
        step.wall = walk.wall.or(step.wall);
        match is_rising {
            true => Landing { position: walk.position, floor: None },
            false => self.fall(&walk, -course.rise, may_slide.then(|| level.length() / 2)),
        }
    }

    /// Follows the ground's motion since the character last stood on it, and returns that motion.
    #[inline(never)]
    fn ride(&mut self, state: &mut CharacterState) -> Vec3 {
        let Some(ground) = &mut state.ground else { return Vec3::ZERO };
        let now = self.scene.get(ground.id).map(|it| it.pose);
        let Some(now) = now.filter(|&now| now != ground.pose && self.sees(ground.id)) else {
            return Vec3::ZERO;
        };
        // Both ends are rounded alike, so a platform that does not turn carries it exactly.
        let carry = |point| {
            let local = ground.pose.inverse_transform_point(point);
            now.transform_point(local) - ground.pose.transform_point(local)
        };
        // The shape does not turn, so it follows the point under its axis. Following the point of
        // contact, which is at a box's corner, would wind it outward.
        let motion = self.unlocked(carry(self.feet(state.position)));
        if motion.length() > self.character.max_carry {
            return Vec3::ZERO;
        }
        ground.point += carry(ground.point);
        ground.normal = now.rotation * (ground.pose.rotation.inverse() * ground.normal);
        self.carrier = Some(ground.id);
        // Another part of the same vehicle may have moved into it already.
        let is_leaving = self
            .overlap(state.position)
            .is_some_and(|(hit, _)| motion.along(hit.normal) > Real::ZERO);
        let adjust = if is_leaving { Sweep::skip_started_inside } else { |sweep| sweep };
        state.position = self
            .slide(state.position, motion, MAX_SLIDES, |from, motion| {
                self.cast(from, motion, adjust)
            })
            .0;
        self.carrier = None;
        motion
    }

    /// Goes along surfaces, and along the crease where two of them meet.
    fn slide(
        &self,
        mut position: Vec3,
        mut left: Vec3,
        slides: usize,
        go: impl Fn(Vec3, Vec3) -> Halt,
    ) -> (Vec3, Option<(Id, Dir)>) {
        let (mut planes, mut last) = (ClipPlanes::NONE, None);
        for _ in 0..slides {
            let heading = planes.clip(left);
            let stop = go(position, heading);
            left = remainder(left, heading, stop.position - position);
            position = stop.position;
            let Some(hit) = &stop.hit else { break };
            self.log.add(hit);
            planes.add(hit.normal);
            last = Some((hit.id, hit.normal));
        }
        (position, last)
    }

    /// Falls by `drop` at the end of a walk, or farther by up to the snap distance if that had a
    /// footing and this finds ground. With no `stray` it goes straight down. With one it slides
    /// along what is steep, and snaps to ground that is up to that far aside.
    #[inline(never)]
    fn fall(&self, walk: &Walk, drop: Real, stray: Option<Real>) -> Landing {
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
}
