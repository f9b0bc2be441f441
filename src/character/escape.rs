//! Getting out of overlaps.

use super::mover::Mover;
use super::planes::ClipPlanes;
use super::{Hit, SKIN};
use crate::{Aabb, Dir, Id, MAX_ERROR, Ray, Real, Storage, Sweep, Vec3};

/// The most pushes that may be needed to get out of an overlap.
const MAX_PUSHES: usize = 12;

impl<S: Storage> Mover<'_, S> {
    /// Gets the shape out of what it overlaps, and never through anything else. Returns where it
    /// got to, and how deep it still is.
    #[inline(never)]
    pub fn escape(&self, start: Vec3, ground: Option<Id>) -> (Vec3, Real) {
        let overlap = self.overlap(start);
        overlap.inspect(|(hit, _)| self.log.add(hit));
        // Ground that has risen past its head overlaps nothing.
        let buried = ground.and_then(|id| self.depth_under_terrain(start, id));
        let sunk = buried
            .filter(|&depth| depth <= self.character.max_carry)
            .or_else(|| self.depth_in_floor(start, overlap.as_ref()?));
        if overlap.is_none() && sunk.is_none() {
            return (start, Real::ZERO);
        }
        // The shortest way out of one triangle of a floor may be sideways or down, so a floor lifts
        // it. Its rim may have to go higher than its axis.
        let mut lifted = start;
        if let Some(sunk) = sunk {
            let rim = self.level(self.character.rotation * (self.bounds.max - self.bounds.min));
            let room = self.room(start, self.up(), sunk + rim.length());
            if let Some(exit) = self.exit(start, self.up(), sunk, room) {
                return (exit, Real::ZERO);
            }
            lifted += self.unlocked(self.up() * room.min(sunk + SKIN));
        }
        let (pushed, left) = self.push_out(lifted);
        match self.character.lock {
            Some(lock) if left > MAX_ERROR => {
                let exit = overlap.and_then(|(hit, _)| self.exit_within_plane(start, &hit, lock));
                exit.map_or((pushed, left), |exit| (exit, Real::ZERO))
            }
            _ => (pushed, left),
        }
    }

    fn center(&self, position: Vec3) -> Vec3 {
        self.character.pose_at(position).transform_point((self.bounds.min + self.bounds.max) / 2)
    }

    /// How deep its feet are in the collider, if that is a heightfield that its centre is under.
    #[inline(never)]
    fn depth_under_terrain(&self, position: Vec3, id: Id) -> Option<Real> {
        let terrain = self.scene.placed(id).filter(|it| it.shape().is_ground());
        let center = self.center(position);
        let is_solid = self.sees(id) && !self.obstacles.is_one_way(id);
        let hit = terrain.filter(|_| is_solid)?.raycast(Ray::new(center, self.up(), Real::MAX))?;
        hit.back_face.then(|| (hit.point - self.feet(position)).along(self.up()))
    }

    /// How far it is sunk in what it overlaps, if that is a floor: triangles that face up and cut
    /// through its axis, a heightfield, or anything that is flat enough where it is deepest.
    #[inline(never)]
    fn depth_in_floor(&self, position: Vec3, (hit, depth): &(Hit, Real)) -> Option<Real> {
        let (feet, head) = (self.feet(position), position + self.up() * self.bounds.max.y);
        let cut =
            hit.triangle.and_then(|_| self.scene.placed(hit.id)?.raycast(Ray::between(head, feet)));
        cut.filter(|cut| !cut.back_face && self.is_walkable(cut.normal))
            .map(|cut| cut.point.distance(feet))
            .or_else(|| self.depth_under_terrain(position, hit.id))
            .or_else(|| self.is_ramp(hit).then(|| *depth / hit.normal.dot(self.up()).to_real()))
    }

    /// How far it can go along `way`, up to `most`, through nothing but what it is in and the backs
    /// of triangles. Its centre enters not even what the rest of it is in.
    #[inline(never)]
    fn room(&self, from: Vec3, way: Dir, most: Real) -> Real {
        let leaving = |sweep| Sweep::skip_back_faces(sweep).skip_started_inside();
        let room = self.cast(from, way * most, leaving).position.distance(from);
        let path = Ray::new(self.center(from), way, room).skip_back_faces();
        let entry = self.of_solids(|solids| self.scene.raycast(path, solids));
        let entry = entry.filter(|entry| entry.distance > Real::ZERO);
        entry.map_or(room, |entry| (entry.distance - SKIN).max(Real::ZERO))
    }

    /// The first free place along `way` that is from about `least` to `most` away.
    #[inline(never)]
    fn exit(&self, from: Vec3, way: Dir, least: Real, most: Real) -> Option<Vec3> {
        let mut beyond = SKIN;
        loop {
            let distance = (least + beyond).min(most);
            let place = from + self.unlocked(way * distance);
            if self.character.body(place).is_ok() && self.overlap(place).is_none() {
                return Some(self.advance(place, from - place).position);
            } else if distance == most {
                return None;
            }
            beyond *= 2;
        }
    }

    /// The nearest way out that keeps to the plane: in a 2D level the shortest is often across it.
    fn exit_within_plane(&self, from: Vec3, hit: &Hit, lock: Dir) -> Option<Vec3> {
        let size = |bounds: Aabb| bounds.min.distance(bounds.max);
        let solid = self.scene.placed(hit.id)?.bounds().filter(|_| hit.triangle.is_none());
        let reach = size(self.bounds) + solid.map_or(Real::ZERO, size);
        let side = self.character.away(Vec3::ZERO);
        let other = side.cross(lock)?;
        [other, side, -side, -other]
            .into_iter()
            .filter_map(|way| self.exit(from, way, Real::ZERO, self.room(from, way, reach)))
            .min_by_key(|exit| exit.distance(from))
    }

    /// Pushes the shape out of the deepest overlap, again and again.
    #[inline(never)]
    fn push_out(&self, mut position: Vec3) -> (Vec3, Real) {
        let mut planes = ClipPlanes::NONE;
        for push in 0..=MAX_PUSHES {
            let Some((hit, depth)) = self.overlap(position) else { break };
            let (wanted, normal) = (depth + SKIN, self.felt(hit.normal));
            let straight = self.unlocked(normal * wanted);
            if push == MAX_PUSHES || straight.along(hit.normal) * 2 < wanted {
                return (position, depth);
            }
            self.log.add(&Hit { normal, ..hit });
            // Going along the surfaces met so far gets out of a wedge, where pushes straight out
            // of each side would only undo each other.
            let along =
                Some(planes.clip(straight)).filter(|it| it.along(hit.normal) * 100 > wanted);
            let way = along.unwrap_or(straight);
            let motion = way * (wanted / way.along(hit.normal));
            let stop = self.cast(position, motion, Sweep::skip_started_inside);
            planes.add(stop.hit.map_or(normal, |hit| hit.normal));
            position = stop.position;
        }
        (position, Real::ZERO)
    }
}
