//! Straight motions of a character's shape. Each is a sweep or a retreat along one, and ends where
//! the shape overlaps nothing, so it never crosses or enters a surface.

use core::cell::Cell;

use super::planes::{is_parallel, within_plane};
use super::state::hit_of;
use super::{Character, Hit, Obstacles, SKIN, Solidity};
use crate::small::IS_SMALL;
use crate::{
    Aabb, Body, Dir, Error, Filter, Id, MAX_ERROR, Real, Scene, Storage, Sweep, SweepHit, Unit,
    Vec3,
};

/// One-way pieces are looked at this many at a time, in at most this many rounds.
const ONE_WAY_BATCH: usize = 4;
const ONE_WAY_ROUNDS: usize = 16;

pub(super) struct Mover<'m, S> {
    pub character: &'m Character<'m>,
    pub scene: &'m Scene<S>,
    pub obstacles: &'m Obstacles<'m>,
    pub log: &'m Log<'m>,
    /// The shape's box in its own frame, where Y is up.
    pub bounds: Aabb,
    /// The platform that is carrying it, which is no obstacle meanwhile.
    pub carrier: Option<Id>,
    /// The depth that it could not get out of, in a gap that only just fits.
    pub allowed_depth: Real,
}

/// The end of a straight motion.
pub(super) struct Halt {
    pub position: Vec3,
    pub hit: Option<Hit>,
    /// The normal of the face that was hit, which at an edge is not the hit's.
    pub face: Dir,
    /// It would have ended a hair inside `hit`, too little for a sweep to count, and has not moved.
    pub is_graze: bool,
}

impl Halt {
    fn at(position: Vec3) -> Self {
        Self { position, hit: None, face: Dir::Y, is_graze: false }
    }
}

/// The hits of a step, in the caller's buffer.
pub(super) struct Log<'b> {
    hits: &'b [Cell<Hit>],
    /// It counts those that did not fit too. Setting it back takes back a motion that was tried.
    pub len: Cell<usize>,
}

impl<'b> Log<'b> {
    pub fn new(hits: &'b mut [Hit]) -> Self {
        Self { hits: Cell::from_mut(hits).as_slice_of_cells(), len: Cell::new(0) }
    }

    pub fn add(&self, hit: &Hit) {
        let piece = |hit: &Hit| (hit.id, hit.part, hit.triangle);
        let is_same =
            |known: Hit| piece(&known) == piece(hit) && is_parallel(known.normal, hit.normal);
        let len = self.len.get();
        if !self.hits.iter().take(len).any(|known| is_same(known.get())) {
            self.hits.get(len).inspect(|free| free.set(*hit));
            self.len.set(len + 1);
        }
    }
}

impl<'m, S: Storage> Mover<'m, S> {
    #[cfg_attr(compact, inline(always))]
    pub fn new(
        character: &'m Character<'m>,
        scene: &'m Scene<S>,
        obstacles: &'m Obstacles<'m>,
        log: &'m Log<'m>,
        start: Vec3,
    ) -> Result<Self, Error> {
        let bounds = character.check(start)?;
        Ok(Self {
            character,
            scene,
            obstacles,
            log,
            bounds,
            carrier: None,
            allowed_depth: Real::ZERO,
        })
    }

    pub fn up(&self) -> Dir {
        self.character.up
    }

    /// The part of a motion that is at a right angle to up.
    pub fn level(&self, motion: Vec3) -> Vec3 {
        motion.reject_from(self.up())
    }

    /// The part of a motion that the plane lock allows.
    pub fn unlocked(&self, motion: Vec3) -> Vec3 {
        self.character.unlocked(motion)
    }

    /// The point of the shape's axis that is as low as its lowest.
    pub fn feet(&self, position: Vec3) -> Vec3 {
        position + self.up() * self.bounds.min.y
    }

    pub fn is_walkable(&self, normal: Dir) -> bool {
        normal.dot(self.up()) >= self.character.least_flatness
    }

    /// A surface's normal as the character feels it: within its plane, if it is locked to one.
    pub fn felt(&self, normal: Dir) -> Dir {
        self.character.lock.and_then(|lock| within_plane(normal, lock)).unwrap_or(normal)
    }

    pub fn sees(&self, id: Id) -> bool {
        Some(id) != self.carrier
            && self.scene.get(id).is_some_and(|it| self.obstacles.filter.accepts(id, it))
    }

    /// Asks a question of the colliders that block from all sides.
    #[inline]
    pub fn of_solids<T>(&self, ask: impl FnOnce(Filter) -> T) -> T {
        let is_solid = |id| self.sees(id) && !self.obstacles.is_one_way(id);
        // With a choice of two predicates, a bound on the stack could not tell whose data is whose.
        let are_all_solid =
            !IS_SMALL && self.carrier.is_none() && self.obstacles.surfaces.is_none();
        let filter = self.obstacles.filter;
        ask(if are_all_solid { filter } else { filter.with_predicate(&is_solid) })
    }

    /// The deepest overlap of the shape at `position`, and its depth.
    #[inline(never)]
    pub fn overlap(&self, position: Vec3) -> Option<(Hit, Real)> {
        let body = &self.character.body(position).ok()?;
        let deepest = self.of_solids(|solids| {
            self.scene.overlaps(body, solids).then(|| self.scene.nearest(body, Real::ZERO, solids))
        })??;
        (-deepest.distance > self.allowed_depth).then(|| (hit_of!(deepest), -deepest.distance))
    }

    /// Goes straight until a skin short of a surface.
    pub fn advance(&self, from: Vec3, motion: Vec3) -> Halt {
        let stop = self.cast(from, motion, |sweep| sweep);
        if stop.position == from {
            return stop;
        }
        let Some((hit, _)) = self.overlap(stop.position) else { return stop };
        let hit = Some(Hit { normal: self.felt(hit.normal), ..hit });
        Halt { position: from, hit, face: -self.up(), is_graze: true }
    }

    /// The same with a sweep that `adjust` has changed, and no care for where it ends.
    #[inline(never)]
    pub fn cast(&self, from: Vec3, motion: Vec3, adjust: fn(Sweep<'m>) -> Sweep<'m>) -> Halt {
        let motion = self.unlocked(motion);
        let sweep = self.character.body(from).and_then(|body| Sweep::new(body, motion));
        let (Ok(sweep), Some(heading)) = (&sweep.map(adjust), motion.normalize()) else {
            return Halt::at(from);
        };
        let mut first = self.of_solids(|solids| self.scene.sweep(sweep, solids));
        if self.obstacles.surfaces.is_some() {
            self.meet_one_way(sweep, heading, &mut first);
        }
        let Some(hit) = &first else { return Halt::at(sweep.end()) };
        // A glancing approach would need a long retreat for a full skin, and gets less.
        let retreat = SKIN / (-heading.dot(hit.normal)).max(Unit::ratio(1, 4)).to_real();
        // A distance is rounded, and a character at rest must not creep by that.
        let is_far = hit.distance > retreat + Real::STEP * 2;
        let position = from + self.unlocked(hit.position - heading * retreat - from);
        Halt {
            position: if is_far && self.character.body(position).is_ok() { position } else { from },
            hit: Some(Hit { normal: self.felt(hit.normal), ..hit_of!(hit) }),
            face: self.felt(hit.surface_normal),
            is_graze: false,
        }
    }

    /// Replaces `first` if the blocking side of a one-way collider comes before it.
    #[inline(never)]
    fn meet_one_way(&self, sweep: &Sweep, heading: Dir, first: &mut Option<SweepHit>) {
        let is_one_way = |id| self.obstacles.is_one_way(id) && self.sees(id);
        let (from, mut buffer) = (sweep.body().pose().position, [SweepHit::EMPTY; ONE_WAY_BATCH]);
        // From a little way back, a piece that it has grazed is not one that it starts in.
        let mut passed = -MAX_ERROR;
        for _ in 0..ONE_WAY_ROUNDS {
            let start = from + heading * passed;
            let rest =
                self.character.body(start).and_then(|it| Sweep::new(it, sweep.end() - start));
            let Ok(rest) = rest.map(|rest| rest.skip_started_inside().skip_back_faces()) else {
                return;
            };
            let filter = Filter::ALL.with_predicate(&is_one_way);
            let hits = self.scene.sweep_all(rest, filter, &mut buffer);
            if let Some(hit) = hits.iter().find(|hit| self.is_blocking_side(sweep.body(), hit)) {
                let distance = hit.distance + passed;
                if first.as_ref().is_none_or(|first| distance < first.distance) {
                    *first = Some(SweepHit { distance, ..*hit });
                }
                return;
            }
            let Some(last) = hits.last().filter(|_| hits.overflowed()) else { return };
            passed += last.distance.max(MAX_ERROR);
            if passed >= from.distance(sweep.end()) {
                return;
            }
        }
    }

    fn is_blocking_side(&self, body: &Body, hit: &SweepHit) -> bool {
        let (Solidity::OneWay(side), Some(placed)) =
            (self.obstacles.surface(hit.id), self.scene.placed(hit.id))
        else {
            return false;
        };
        // A round shape that is partway through one triangle would catch on the edge of the next.
        let is_inner_edge = || {
            !is_parallel(hit.normal, hit.surface_normal)
                && placed.nearest(body, -MAX_ERROR).is_some()
        };
        hit.normal.dot(placed.pose().rotation * side) >= Unit::HALF && !is_inner_edge()
    }
}
