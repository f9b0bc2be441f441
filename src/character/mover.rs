//! Moving a character's shape through a scene. Every change of position is a sweep, or a retreat
//! along one, so the shape never crosses a surface.

use super::{Character, Ground, SKIN};
use crate::{Body, Dir, Error, Filter, Id, Real, Scene, Storage, Sweep, SweepHit, Unit, Vec3};

/// The most surfaces that one motion slides along. What is left of it after that is dropped.
pub(super) const MAX_SLIDES: usize = 5;
/// The most pushes that may be needed to get out of an overlap.
const MAX_PUSHES: usize = 12;
/// A slide leaves its surface by this much, so that rounding does not turn it into the surface.
pub(super) const LIFT: Real = Real::from_bits(4);

pub(super) struct Mover<'m, S> {
    pub character: &'m Character<'m>,
    pub scene: &'m Scene<S>,
    pub filter: Filter<'m>,
}

/// The end of a straight motion.
pub(super) struct Stop {
    pub position: Vec3,
    pub hit: Option<SweepHit>,
}

/// The end of a slide.
pub(super) struct Slide {
    pub position: Vec3,
    pub last_hit: Option<(Id, Dir)>,
    pub ground: Option<Ground>,
}

/// What a slide does on meeting ground.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnGround {
    Slide,
    Stop,
}

impl<'m, S: Storage> Mover<'m, S> {
    pub fn new(
        character: &'m Character<'m>,
        scene: &'m Scene<S>,
        filter: Filter<'m>,
        start: Vec3,
    ) -> Result<Self, Error> {
        let mover = Self { character, scene, filter };
        Sweep::new(mover.body(start)?, Vec3::ZERO).map(|_| mover)
    }

    fn body(&self, position: Vec3) -> Result<Body<'m>, Error> {
        Body::new(self.character.shape, self.character.pose_at(position))
    }

    /// Goes straight until a skin short of a surface. What it starts in does not stop it if
    /// `is_escaping`.
    pub fn advance(&self, from: Vec3, motion: Vec3, is_escaping: bool) -> Stop {
        let sweep = self.body(from).and_then(|body| Sweep::new(body, motion));
        let (Ok(sweep), Some(heading)) = (sweep, motion.normalize()) else {
            return Stop { position: from, hit: None };
        };
        let sweep = if is_escaping { sweep.skip_started_inside() } else { sweep };
        let hit = self.scene.sweep(sweep, self.filter);
        let position = hit.map_or(sweep.end(), |hit| {
            // A glancing approach would need a long retreat for a full skin, and gets less.
            let closing = (-heading.dot(hit.normal)).max(Unit::ratio(1, 4));
            let retreat = SKIN / closing.to_real();
            if retreat < hit.distance { hit.position - heading * retreat } else { from }
        });
        Stop { position: if self.body(position).is_ok() { position } else { from }, hit }
    }

    /// Goes along surfaces, and along the crease where two of them meet.
    pub fn slide(&self, from: Vec3, motion: Vec3, on_ground: OnGround) -> Slide {
        let mut slide = Slide { position: from, last_hit: None, ground: None };
        let (mut surfaces, mut left, mut heading) = (Surfaces::default(), motion, motion);
        for _ in 0..MAX_SLIDES {
            let stop = self.advance(slide.position, heading, false);
            left = remainder(left, heading, stop.position - slide.position);
            slide.position = stop.position;
            let Some(hit) = stop.hit else { break };
            slide.last_hit = Some((hit.id, hit.normal));
            surfaces.add(hit.normal);
            heading = surfaces.clip(left);
            if on_ground == OnGround::Stop {
                slide.ground = self.ground(&hit).or_else(|| {
                    let is_wedged = surfaces.len > 1 && self.is_gentle(heading);
                    self.stand(&hit, self.character.up).filter(|_| is_wedged)
                });
                if slide.ground.is_some() {
                    break;
                }
            }
        }
        slide
    }

    /// Follows the ground's motion since the character last stood on it.
    pub fn ride(&self, position: Vec3, ground: &mut Ground) -> Vec3 {
        let now = self.scene.get(ground.id).filter(|it| self.filter.accepts(ground.id, it));
        let Some(now) = now.map(|it| it.pose).filter(|&now| now != ground.pose) else {
            return position;
        };
        // Both ends are rounded alike, so a platform that does not turn carries it exactly.
        let foot = ground.pose.inverse_transform_point(ground.point);
        let motion = now.transform_point(foot) - ground.pose.transform_point(foot);
        let platform = ground.id;
        let others =
            |id| id != platform && self.scene.get(id).is_some_and(|it| self.filter.accepts(id, it));
        let mover = Mover { filter: Filter::ALL.with_predicate(&others), ..*self };
        ground.point += motion;
        mover.slide(position, motion, OnGround::Slide).position
    }

    /// Pushes the shape out of what it overlaps, deepest first, and never through anything else.
    /// Returns where it got to, and how deep it still is.
    pub fn escape(&self, mut position: Vec3) -> (Vec3, Real) {
        let mut surfaces = Surfaces::default();
        for push in 0..=MAX_PUSHES {
            let body =
                self.body(position).ok().filter(|body| self.scene.overlaps(body, self.filter));
            let deepest = body.and_then(|body| self.scene.nearest(body, Real::ZERO, self.filter));
            let Some(deepest) = deepest.filter(|it| it.distance < Real::ZERO) else { break };
            if push == MAX_PUSHES {
                return (position, -deepest.distance);
            }
            // Going along the surfaces met so far gets out of a wedge, where pushes straight out
            // of each side would only undo each other.
            let (wanted, straight) =
                (SKIN - deepest.distance, deepest.normal * (SKIN - deepest.distance));
            let along = surfaces.clip(straight);
            let gain = along.along(deepest.normal);
            let motion = if gain * 100 > wanted { along * (wanted / gain) } else { straight };
            let stop = self.advance(position, motion, true);
            surfaces.add(stop.hit.map_or(deepest.normal, |hit| hit.normal));
            position = stop.position;
        }
        (position, Real::ZERO)
    }

    pub fn is_walkable(&self, normal: Dir) -> bool {
        normal.dot(self.character.up) >= self.character.least_flatness
    }

    /// Whether a line with this heading lies in some walkable plane.
    fn is_gentle(&self, heading: Vec3) -> bool {
        let level = heading.reject_from(self.character.up).length();
        level + LIFT * 4 >= heading.length() * self.character.least_flatness
    }

    /// The ground that a hit has found, if it is any.
    pub fn ground(&self, hit: &SweepHit) -> Option<Ground> {
        let up = self.character.up;
        if self.is_walkable(hit.normal) {
            return self.stand(hit, hit.normal);
        }
        // A round shape on the edge of a step has a steep normal, though the tread is flat. Look
        // at the surface just beyond the point of contact.
        let inward = (hit.normal * -Real::ONE).reject_from(up).normalize()?;
        let beyond = hit.point + inward * SKIN;
        let probe = crate::Ray::between(beyond + up * (SKIN * 2), beyond - up * (SKIN * 2));
        let tread = self.scene.placed(hit.id)?.raycast(probe)?;
        let is_tread = tread.distance > Real::ZERO && self.is_walkable(tread.normal);
        self.stand(hit, tread.normal).filter(|_| is_tread && hit.normal.dot(up) > Unit::ZERO)
    }

    fn stand(&self, hit: &SweepHit, normal: Dir) -> Option<Ground> {
        Some(Ground::new(hit.id, hit.point, normal, self.scene.get(hit.id)?.pose))
    }
}

/// What is left of `wish` after covering `covered` of the `heading` that it was turned into.
pub(super) fn remainder(wish: Vec3, heading: Vec3, covered: Vec3) -> Vec3 {
    wish - wish * covered.length().min(heading.length()).fraction_of(heading.length())
}

/// The normals of the last few surfaces that a motion has met.
#[derive(Clone, Copy)]
pub(super) struct Surfaces {
    normals: [Dir; 3],
    len: usize,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self { normals: [Dir::Y; 3], len: 0 }
    }
}

impl Surfaces {
    pub fn add(&mut self, normal: Dir) {
        // Two hits on one surface are no crease.
        let is_same = |known: &Dir| known.dot(normal) > Unit::ratio(4095, 4096);
        let dropped = self.normals[..self.len].iter().position(is_same).unwrap_or_else(|| {
            self.len = (self.len + 1).min(self.normals.len());
            self.len - 1
        });
        self.normals.copy_within(..dropped, 1);
        self.normals[0] = normal;
    }

    /// The motion nearest `wish` that enters none of the surfaces: the wish itself, a slide along
    /// one of them, a slide along the crease of two, or none.
    pub fn clip(&self, wish: Vec3) -> Vec3 {
        let normals = &self.normals[..self.len];
        let is_free = |motion: &Vec3| normals.iter().all(|&n| motion.along(n) >= Real::ZERO);
        if is_free(&wish) {
            return wish;
        }
        let entered = normals.iter().filter(|&&normal| wish.along(normal) < Real::ZERO);
        let faces = entered.map(|&normal| (wish.reject_from(normal), normal));
        let creases =
            (0..normals.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter_map(|(a, b)| {
                let between = (normals[a] * Real::ONE + normals[b] * Real::ONE).normalize()?;
                Some((wish.project_onto(normals[a].cross(normals[b])?), between))
            });
        let lifted = faces
            .chain(creases)
            .filter(|(motion, _)| motion.length() > LIFT)
            .map(|(motion, away)| motion + away * LIFT);
        lifted.filter(is_free).max_by_key(|motion| motion.dot(wish)).unwrap_or(Vec3::ZERO)
    }
}
