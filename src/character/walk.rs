//! The phases of a step: riding, escaping, rising, walking, climbing and falling.

use super::mover::{LIFT, MAX_SLIDES, Mover, OnGround, Surfaces, remainder};
use super::{CharacterState, Ground, SKIN, Step};
use crate::{Dir, Id, MAX_ERROR, Real, Storage, Vec3};

/// The end of a level motion.
struct Walk {
    position: Vec3,
    wall: Option<(Id, Dir)>,
}

impl<S: Storage> Mover<'_, S> {
    pub fn step(&self, mut state: CharacterState, wish: Vec3) -> Step {
        let up = self.character.up;
        if let Some(ground) = &mut state.ground {
            state.position = self.ride(state.position, ground);
        }
        let mut step = Step { state, wall: None, ceiling: None, is_stuck: false };
        let (start, depth) = self.escape(state.position);
        if depth > MAX_ERROR {
            return Step { state: CharacterState::at(start), is_stuck: true, ..step };
        }
        let mut position = start;
        let (rise, level) = (wish.along(up), wish.reject_from(up));
        // Along a slanted up axis, a level wish may round to a step or two of rise.
        let is_rising = rise > LIFT;
        let footing = state.ground.filter(|_| !is_rising);
        if is_rising {
            let slide = self.slide(position, up * rise, OnGround::Slide);
            (position, step.ceiling) = (slide.position, slide.last_hit);
        }
        let mut walk = self.walk(position, level);
        if let (Some(_), Some(ground)) = (walk.wall, &footing) {
            walk = self.climb(position, level, ground, &walk).unwrap_or(walk);
        }
        step.wall = walk.wall;
        step.state = match (is_rising, footing) {
            (true, _) => CharacterState::at(walk.position),
            (false, None) => self.fall(walk.position, -rise, Real::ZERO),
            (false, Some(_)) => self.fall(walk.position, -rise, self.character.snap_distance),
        };
        // A sweep may graze a few steps into a surface and not count that as a hit.
        match self.escape(step.state.position) {
            (end, left) if left <= depth => step.state.position = end,
            _ => step.state = CharacterState { position: start, ..state },
        }
        step
    }

    /// Moves across, keeping the level speed up ramps and treating all that is steeper as an
    /// upright wall.
    fn walk(&self, from: Vec3, wish: Vec3) -> Walk {
        let up = self.character.up;
        let mut walk = Walk { position: from, wall: None };
        let (mut walls, mut ramp, mut left) = (Surfaces::default(), up, wish);
        for _ in 0..MAX_SLIDES {
            let level = walls.clip(left);
            if level == Vec3::ZERO {
                break;
            }
            let climb = match ramp == up {
                true => Real::ZERO,
                false => (LIFT - level.along(ramp)) / ramp.dot(up).to_real(),
            };
            let stop = self.advance(walk.position, level + up * climb.max(Real::ZERO), false);
            let covered = (stop.position - walk.position).reject_from(up);
            left = if level == left { left - covered } else { remainder(left, level, covered) };
            walk.position = stop.position;
            let Some(hit) = stop.hit else { break };
            if self.is_walkable(hit.normal) {
                ramp = hit.normal;
                continue;
            }
            walk.wall = Some((hit.id, hit.normal));
            // The wall's line on the plane that it was met in, which may be a ramp under a roof.
            let plane = if climb > Real::ZERO { ramp } else { up };
            let line = hit.normal * plane.dot(up).to_real() - plane * hit.normal.dot(up).to_real();
            let Some(upright) = line.reject_from(up).normalize() else { break };
            walls.add(upright);
        }
        walk
    }

    /// Tries a blocked walk again a step higher. It counts if it gets farther and comes down on
    /// ground that is at most a step above `ground`.
    fn climb(&self, from: Vec3, wish: Vec3, ground: &Ground, blocked: &Walk) -> Option<Walk> {
        let (up, height) = (self.character.up, self.character.step_height);
        if height == Real::ZERO {
            return None;
        }
        let raised = self.advance(from, up * (height + SKIN), false).position;
        let across = self.walk(raised, wish);
        if (across.position - blocked.position).along(wish.normalize()?) <= SKIN {
            return None;
        }
        let drop = (across.position - from).along(up) + SKIN * 2;
        let landing = self.advance(across.position, up * -drop, false);
        if let Some(hit) = &landing.hit {
            // The rise of the ground's own slope is no part of the step.
            let offset = self.ground(hit)?.point - ground.point;
            if offset.along(up).min(offset.along(ground.normal)) > height + SKIN {
                return None;
            }
        }
        Some(Walk { position: landing.position, ..across })
    }

    /// Falls by `drop`, or farther by up to `snap` if that finds ground.
    fn fall(&self, from: Vec3, drop: Real, snap: Real) -> CharacterState {
        let down = -self.character.up;
        let drop = drop.max(Real::ZERO);
        // A character at rest on the steepest ground hovers this far above it.
        let hover = SKIN * 2 / self.character.least_flatness.to_real();
        let search = down * (drop + snap + hover);
        let probe = self.advance(from, search, false);
        let Some(hit) = probe.hit else {
            // The search falls short only at the world's edge.
            let is_clear = probe.position == from + search;
            let fall = || self.advance(from, down * drop, false).position;
            return CharacterState::at(if is_clear { from + down * drop } else { fall() });
        };
        if let ground @ Some(_) = self.ground(&hit) {
            return CharacterState { position: probe.position, ground };
        }
        // Something steep is in the way, but there may be ground at its foot.
        let slide = Some(self.slide(from, search, OnGround::Stop)).filter(|it| it.ground.is_some());
        let slide = slide.unwrap_or_else(|| self.slide(from, down * drop, OnGround::Stop));
        CharacterState { position: slide.position, ground: slide.ground }
    }
}
