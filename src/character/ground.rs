//! What counts as ground.
//!
//! A slow character spends many ticks on the edge or the slanted riser of a step, which a fast one
//! passes in one. So that both get up, a steep contact is ground if it is part of a step.

use super::mover::{Halt, Mover};
use super::planes::within_plane;
use super::state::hit_of;
use super::{Hit, SKIN, Solidity};
use crate::{Body, Capsule, Dir, MAX_ERROR, Ray, Real, Storage, Sweep, Unit, Vec3};

/// The ground that a step's height is measured from.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub point: Vec3,
    pub normal: Dir,
}

impl Footing {
    pub fn on(floor: &Hit) -> Self {
        Self { point: floor.point, normal: floor.normal }
    }
}

impl<S: Storage> Mover<'_, S> {
    /// Whether the hit is on something flat enough to walk up.
    pub fn is_ramp(&self, hit: &Hit) -> bool {
        self.is_walkable(hit.normal) && self.may_stand_on(hit)
    }

    pub fn may_stand_on(&self, hit: &Hit) -> bool {
        self.obstacles.surface(hit.id) != Solidity::NotGround
    }

    /// How much higher than `point` the top of a step there may be. The rise of the footing's own
    /// slope is no part of the step.
    pub fn headroom(&self, footing: &Footing, point: Vec3) -> Real {
        let offset = point - footing.point;
        let above_slope = offset.along(footing.normal) / footing.normal.dot(self.up()).to_real();
        self.character.step_height + SKIN - offset.along(self.up()).min(above_slope)
    }

    /// The ground that a downward motion has stopped on, if it is any.
    #[inline(never)]
    pub fn floor(&self, stop: &Halt, footing: Option<&Footing>) -> Option<Hit> {
        let hit = stop.hit.as_ref().filter(|hit| self.may_stand_on(hit) && !stop.is_graze)?;
        if self.is_walkable(hit.normal) {
            if self.is_walkable(stop.face) {
                return Some(Hit { normal: stop.face, ..*hit });
            }
            // It is on the top edge of a riser. The tread may be on either side, and a crest has none.
            return self
                .tread(hit, stop.face)
                .or_else(|| self.tread(hit, -stop.face))
                .or(Some(Hit { normal: self.up(), ..*hit }));
        }
        if hit.normal.dot(self.up()) <= Unit::ZERO {
            return None;
        }
        let floor = self.tread(hit, hit.normal).or_else(|| self.top_of_step(hit, footing?))?;
        footing.is_none_or(|it| self.headroom(it, floor.point) >= Real::ZERO).then_some(floor)
    }

    /// Whether something steep ends within a step of the footing.
    pub fn has_top(&self, hit: &Hit, footing: &Footing) -> bool {
        self.tread(hit, hit.normal).is_some() || self.top_of_step(hit, footing).is_some()
    }

    /// The walkable face that begins at the hit's point, on the side away from `outward`.
    #[inline(never)]
    fn tread(&self, hit: &Hit, outward: Dir) -> Option<Hit> {
        let (beyond, reach) =
            (hit.point - within_plane(outward, self.up())? * SKIN, self.up() * (SKIN * 2));
        let ray = Ray::between(beyond + reach, beyond - reach);
        let tread = self.scene.placed(hit.id)?.raycast(ray)?.with_id(hit.id);
        let normal = self.felt(tread.normal);
        (tread.distance > Real::ZERO && self.is_walkable(normal)).then(|| Hit {
            point: hit.point,
            normal,
            ..hit_of!(tread)
        })
    }

    /// The top of the steep thing that was hit, if that is at most a step up.
    ///
    /// A level rod is lowered onto it from the height of a step. It lands flat on a tread, a crest
    /// or a fence, and with its tip on a slope that goes on rising.
    #[inline(never)]
    pub fn top_of_step(&self, hit: &Hit, footing: &Footing) -> Option<Hit> {
        let (up, height) = (self.up(), self.character.step_height);
        let room = self.headroom(footing, hit.point).min(height + SKIN);
        if height == Real::ZERO || room < Real::ZERO {
            return None;
        }
        let inward = -within_plane(hit.normal, up)?;
        let start = hit.point + up * (room + MAX_ERROR * 2);
        // The run of the gentlest riser that is too steep to walk up.
        let cos = self.character.least_flatness.to_real();
        let run = height * (cos / (Real::ONE - cos * cos).sqrt()).min(Real::from_int(4)) + SKIN;
        // The shortest comes first, since a long one may reach the next riser.
        for length in [run / 9, run / 3, run] {
            // A ray finds most walls, and is far quicker than a sweep that starts in one.
            let axis = Ray::between(start - inward * MAX_ERROR, start + inward * length);
            if self.of_solids(|solids| self.scene.raycast_any(axis, solids)) {
                return None;
            }
            let (rod, pose) = Capsule::between(start, start + inward * length, MAX_ERROR).ok()?;
            let sweep = &Sweep::new(Body::new(rod, pose).ok()?, up * -(room + SKIN)).ok()?;
            let top = self.of_solids(|solids| self.scene.sweep(sweep, solids));
            let top = top.as_ref().filter(|top| !top.status.started_inside())?;
            let face = Some(self.felt(top.surface_normal)).filter(|&face| self.is_walkable(face));
            let top = Hit { normal: self.felt(top.normal), ..hit_of!(top) };
            if self.is_ramp(&top) {
                return Some(Hit { normal: face.unwrap_or(up), ..top });
            }
        }
        None
    }
}
