//! Level motion: along walls, up ramps and up steps.

use super::fall::Landing;
use super::ground::Footing;
use super::mover::Mover;
use super::planes::{ClipPlanes, LIFT, is_parallel, remainder, within_plane};
use super::{Hit, SKIN};
use crate::{Dir, Id, Real, Storage, Vec3, Wide};

/// The most straight legs in one walk, and the most in a row that may get nowhere. What is left
/// of the wish after that is dropped.
const MAX_LEGS: usize = 256;
const MAX_STALLS: usize = 8;
/// The most legs between going up and coming down on a step.
const MAX_RAISED_LEGS: usize = 4;

/// A level motion under way.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub position: Vec3,
    /// The last ground that it was on. Without one it climbs no steps.
    pub footing: Option<Footing>,
    has_left_footing: bool,
    pub wall: Option<(Id, Dir)>,
    /// What is left of the wish.
    left: Vec3,
    /// All that is too steep, as upright walls.
    walls: ClipPlanes,
    /// The normal of the slope that it is going up.
    ramp: Option<Dir>,
    /// What it rises by besides, to get clear of ground that it keeps grazing.
    hop: Real,
    /// How far its last leg rose, which took it above the ground if the slope ended on the way.
    pub overshoot: Real,
}

/// Why a try at a step failed.
enum Failure {
    /// It could not pass over.
    Blocked,
    /// It passed over, and came down on nothing that it may step to.
    NoLanding,
}

impl<S: Storage> Mover<'_, S> {
    /// Moves across by at most the length of `wish`, keeping its level speed up ramps and steps.
    #[inline(never)]
    pub fn walk(&self, position: Vec3, wish: Vec3, footing: Option<Footing>) -> Walk {
        let mut walk = Walk {
            position,
            footing,
            has_left_footing: false,
            wall: None,
            left: wish,
            walls: ClipPlanes::NONE,
            ramp: None,
            hop: Real::ZERO,
            overshoot: Real::ZERO,
        };
        let mut stalls = 0;
        for _ in 0..MAX_LEGS {
            let from = walk.position;
            let Some(hit) = self.leg(&mut walk) else { break };
            if !self.is_ramp(&hit) && !self.settle(&mut walk) && !self.climb(&mut walk, &hit) {
                self.add_wall(&mut walk, &hit);
            }
            stalls = if self.level(walk.position - from).length() > SKIN { 0 } else { stalls + 1 };
            if stalls == MAX_STALLS {
                break;
            }
        }
        walk
    }

    /// Goes straight as far as it can. Returns what stopped it.
    #[inline(never)]
    fn leg(&self, walk: &mut Walk) -> Option<Hit> {
        let level = walk.walls.clip(walk.left);
        if level == Vec3::ZERO {
            return None;
        }
        let rise = walk
            .ramp
            .map_or(Real::ZERO, |ramp| (LIFT - level.along(ramp)) / ramp.dot(self.up()).to_real());
        walk.ramp = walk.ramp.filter(|_| rise > Real::ZERO);
        let stop =
            self.advance(walk.position, level + self.up() * (rise.max(Real::ZERO) + walk.hop));
        walk.overshoot += (stop.position - walk.position).along(self.up());
        walk.left = remainder(walk.left, level, self.level(stop.position - walk.position));
        walk.has_left_footing |= walk.position.distance(stop.position) > SKIN;
        walk.position = stop.position;
        let hit = stop.hit?;
        self.log.add(&hit);
        if self.is_ramp(&hit) {
            if stop.is_graze || walk.ramp.is_some_and(|ramp| is_parallel(ramp, hit.normal)) {
                walk.hop = (walk.hop * 2).clamp(LIFT * 2, SKIN);
            }
            (walk.ramp, walk.overshoot) = (Some(hit.normal), Real::ZERO);
        }
        Some(hit)
    }

    /// Finds the ground under a walk that is blocked, for a step to be measured from. If it has
    /// overshot a ramp it comes down, and this is true: the way may be open there.
    #[inline(never)]
    fn settle(&self, walk: &mut Walk) -> bool {
        let Some(footing) = walk.footing.as_ref().filter(|_| walk.has_left_footing) else {
            return false;
        };
        let (stop, floor) =
            self.descend(walk.position, walk.overshoot + self.hover(), Some(footing));
        let Some(floor) = &floor else { return false };
        (walk.footing, walk.has_left_footing) = (Some(Footing::on(floor)), false);
        let has_overshot = walk.position.distance(stop.position) > SKIN;
        if has_overshot {
            (walk.position, walk.ramp, walk.overshoot) = (stop.position, None, Real::ZERO);
        }
        has_overshot
    }

    fn add_wall(&self, walk: &mut Walk, hit: &Hit) {
        walk.wall = Some((hit.id, hit.normal));
        // The wall's line on the plane that it was met in, which may be a ramp under a roof.
        let (up, plane) = (self.up(), walk.ramp.unwrap_or(self.up()));
        match hit.normal.cross(plane).and_then(|line| up.cross(line)) {
            Some(upright) => walk.walls.add(upright),
            None => walk.left = Vec3::ZERO,
        }
    }

    /// Goes on over `riser` if that is a step, and tells whether it did.
    #[inline(never)]
    fn climb(&self, walk: &mut Walk, riser: &Hit) -> bool {
        let (up, height) = (self.up(), self.character.step_height);
        let Some(footing) = walk.footing else { return false };
        let headroom = self.headroom(&footing, riser.point);
        if height == Real::ZERO || headroom < Real::ZERO || !self.may_stand_on(riser) {
            return false;
        }
        let feet = self.feet(walk.position);
        let rise = (riser.point - feet).along(up) + headroom;
        let mut outcome = self.step_over(walk, riser, &footing, rise + SKIN);
        if let Err(Failure::Blocked) = outcome
            && let Some(top) = self.top_of_step(riser, &footing)
        {
            // Under a lintel there may be room to rise by the step's own height, and no more.
            outcome = self.step_over(walk, riser, &footing, (top.point - feet).along(up) + SKIN);
        }
        outcome.is_ok()
    }

    /// Goes up by `rise`, across and down. A long stride may land on the step after this one, so
    /// shorter ones are tried too.
    #[inline(never)]
    fn step_over(
        &self,
        walk: &mut Walk,
        riser: &Hit,
        footing: &Footing,
        rise: Real,
    ) -> Result<(), Failure> {
        let outward = within_plane(riser.normal, self.up()).ok_or(Failure::Blocked)?;
        let raised =
            self.cast(walk.position, self.up() * rise.max(Real::ZERO), |sweep| sweep).position;
        let longest = ((self.bounds.max.x - self.bounds.min.x) / 2).max(SKIN * 8);
        let (mut stride, logged) = (walk.left.clamp_length(longest), self.log.len.get());
        let mut is_first = true;
        loop {
            let mut across = Walk { position: raised, left: stride, ramp: None, ..*walk };
            let outcome = self.cross(&mut across, outward).and_then(|()| {
                let landing = self.land(walk, across.position, footing, outward);
                // A short stride that only closes the gap to the riser is no step.
                let gains_height =
                    |it: &Landing| (it.position - walk.position).along(self.up()) > LIFT;
                landing.filter(|it| is_first || gains_height(it)).ok_or(Failure::NoLanding)
            });
            match outcome {
                Ok(Landing { position, floor }) => {
                    let moved = self.level(position - walk.position).length();
                    let left =
                        (walk.left - stride + across.left).clamp_length(walk.left.length() - moved);
                    let footing = floor.as_ref().map(Footing::on);
                    let (ramp, overshoot, has_left_footing) = (None, Real::ZERO, false);
                    *walk = Walk {
                        position,
                        footing,
                        has_left_footing,
                        left,
                        ramp,
                        overshoot,
                        ..across
                    };
                    return Ok(());
                }
                Err(Failure::NoLanding)
                    if stride.length() > SKIN * 8
                        && (!is_first || self.has_top(riser, footing)) =>
                {
                    self.log.len.set(logged)
                }
                Err(failure) => {
                    self.log.len.set(logged);
                    return Err(if is_first { failure } else { Failure::NoLanding });
                }
            }
            (stride, is_first) = (stride / 4, false);
        }
    }

    /// The raised part of a step, which must get past the riser that faces `outward`.
    fn cross(&self, across: &mut Walk, outward: Dir) -> Result<(), Failure> {
        let from = across.position;
        for _ in 0..MAX_RAISED_LEGS {
            let Some(hit) = self.leg(across) else { break };
            if self.is_ramp(&hit) {
                continue;
            }
            // What stops it beyond the riser may be the next step, for the walk to climb in turn.
            if (from - across.position).along(outward) > SKIN * 2 {
                break;
            }
            if within_plane(hit.normal, self.up()).is_none_or(|it| is_parallel(it, outward)) {
                return Err(Failure::Blocked);
            }
            self.add_wall(across, &hit);
        }
        let is_past = (from - across.position).dot(outward * Real::ONE) > Wide::ZERO;
        if is_past { Ok(()) } else { Err(Failure::Blocked) }
    }

    /// Comes down from `above` onto ground that is at most a step above the footing.
    #[inline(never)]
    fn land(&self, walk: &Walk, above: Vec3, footing: &Footing, outward: Dir) -> Option<Landing> {
        let reach = (above - walk.position).along(self.up()) + self.hover();
        let (stop, floor) = self.descend(above, reach, Some(footing));
        let landing = match (floor, stop.hit) {
            (Some(_), _) => Landing { position: stop.position, floor },
            // It has passed over something narrow, and the ground beyond is lower.
            (None, None) => {
                let level = self.advance(above, self.up() * (self.hover() - reach));
                let floor = Some(Hit { point: footing.point, normal: self.up(), ..Hit::EMPTY });
                Landing { position: level.position, floor }
            }
            // Between two steep banks, the way on is up their crease.
            (None, Some(_)) if !walk.walls.normals().is_empty() => {
                let crease = self.slide_down(above, reach, Some(footing));
                let moved = self.level(crease.position - walk.position);
                let is_progress = -moved.along(outward) > LIFT
                    && moved.dot(walk.left) > Wide::ZERO
                    && moved.length() <= walk.left.length();
                Some(crease).filter(|_| is_progress)?
            }
            (None, Some(_)) => return None,
        };
        (self.headroom(footing, landing.floor?.point) >= Real::ZERO).then_some(landing)
    }
}
