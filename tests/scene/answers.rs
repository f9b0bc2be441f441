//! Every scene query against a loop over all colliders, whatever the scene's past and place.

use crate::dice::Dice;
use crate::world::{Model, fixed_scene, scene_with_a_past};
use samehit::*;

const ROOM: usize = 4000;

#[derive(Clone, Copy, Debug)]
pub struct Question {
    pose: Pose,
    shape: Shape<'static>,
    motion: Vec3,
    reach: Real,
    mask: Option<u32>,
    group: u32,
    is_picky: bool,
    /// The length of result buffers.
    room: usize,
}

/// A list of results, and whether there were more.
type Many<T> = (Vec<T>, bool);

#[derive(Debug, PartialEq)]
pub struct Answers {
    pub ray: (Option<RayHit>, bool, Many<RayHit>),
    pub sweep: (Option<SweepHit>, bool, Many<SweepHit>),
    pub overlap: (bool, Many<Id>),
    pub nearest: (Option<Proximity>, Many<Proximity>),
    pub point: (Option<Proximity>, bool, Many<Id>),
    pub impact: Option<Impact>,
    pub contacts: Many<Manifold<Id, ()>>,
}

fn many<T: Clone>(found: Found<T>) -> Many<T> {
    (found.to_vec(), found.overflowed())
}

fn cut<T>(mut all: Vec<T>, room: usize) -> Many<T> {
    let overflowed = all.len() > room;
    all.truncate(room);
    (all, overflowed)
}

impl Question {
    pub fn new(dice: &mut Dice) -> Self {
        let (pose, stretch) = (dice.pose(), dice.pick(&[0, 1, 1, 1, 2, 200]));
        Self {
            pose,
            shape: dice.mover(),
            motion: (dice.pose().position - pose.position) * stretch,
            reach: dice.pick(&[Real::ZERO, real!(1), real!(3), Real::MAX, real!(-0.1)]),
            mask: dice.pick(&[None, None, Some(1), Some(2)]),
            group: dice.pick(&[0, 0, 1]),
            is_picky: dice.one_in(4),
            room: dice.pick(&[0, 1, 3, ROOM, ROOM]),
        }
    }

    /// With no filter, and room for every result.
    pub fn unlimited(dice: &mut Dice) -> Self {
        Self { mask: None, group: 0, is_picky: false, room: ROOM, ..Self::new(dice) }
    }

    pub fn probes(&self) -> (Body<'static>, Ray, Sweep<'static>, Flight<'static>, Real) {
        let (body, from) = (Body::new(self.shape, self.pose).unwrap(), self.pose.position);
        let flight = Flight::new(body, self.motion, Dir::Z, Turns::ratio(1, 5)).unwrap();
        let margin = self.reach.clamp(Real::ZERO, real!(0.5));
        (
            body,
            Ray::between(from, from + self.motion),
            Sweep::new(body, self.motion).unwrap(),
            flight,
            margin,
        )
    }

    pub fn ask<S: Storage>(&self, scene: &Scene<S>) -> Answers {
        let (body, ray, sweep, flight, margin) = self.probes();
        let (point, room, is_odd) = (self.pose.position, self.room, |id: Id| id.0 % 2 == 1);
        let filter = self
            .mask
            .map_or(Filter::ALL, |mask| Filter::ALL.with_mask(mask))
            .with_group(self.group);
        let filter =
            if self.is_picky { filter.skip_sensors().with_predicate(&is_odd) } else { filter };
        let ids = &mut vec![Id(0); room];
        Answers {
            ray: (
                scene.raycast(ray, filter),
                scene.raycast_any(ray, filter),
                many(scene.raycast_all(ray, filter, &mut vec![RayHit::EMPTY; room])),
            ),
            sweep: (
                scene.sweep(sweep, filter),
                scene.sweep_any(sweep, filter),
                many(scene.sweep_all(sweep, filter, &mut vec![SweepHit::EMPTY; room])),
            ),
            overlap: (scene.overlaps(body, filter), many(scene.overlapping(body, filter, ids))),
            nearest: (
                scene.nearest(body, self.reach, filter),
                many(scene.nearest_k(body, self.reach, filter, &mut vec![Proximity::EMPTY; room])),
            ),
            point: (
                scene.project(point, self.reach, filter),
                scene.contains(point, filter),
                many(scene.containing(point, filter, ids)),
            ),
            impact: scene.impact(flight, filter),
            contacts: many(scene.contacts_with(
                body,
                margin,
                filter,
                &mut vec![Manifold::EMPTY; room],
            )),
        }
    }

    fn is_seen(&self, id: Id, collider: &Collider<Shape>) -> bool {
        collider.is_enabled
            && self.mask.is_none_or(|mask| collider.layers & mask != 0)
            && (self.group == 0 || self.group != collider.group)
            && !(self.is_picky && (collider.is_sensor || id.0.is_multiple_of(2)))
    }

    /// The model is sorted by id and these sorts are stable, so ties go by id.
    fn ask_each(&self, model: &Model) -> Answers {
        let (body, ray, sweep, flight, margin) = self.probes();
        let (mut rays, mut sweeps, mut near, mut feet) = (vec![], vec![], vec![], vec![]);
        let (mut touched, mut holding, mut impacts, mut manifolds) =
            (vec![], vec![], vec![], vec![]);
        for &(id, collider) in model.iter().filter(|(id, it)| self.is_seen(*id, it)) {
            let placed = Placed::new(collider.shape, collider.pose).unwrap();
            rays.extend(
                placed.raycast_all(ray, &mut [RayHit::EMPTY; 64]).iter().map(|hit| hit.with_id(id)),
            );
            sweeps.extend(
                placed
                    .sweep_all(sweep, &mut [SweepHit::EMPTY; 64])
                    .iter()
                    .map(|hit| hit.with_id(id)),
            );
            near.extend(placed.nearest(body, self.reach).map(|it| it.with_id(id)));
            feet.extend(placed.project(self.pose.position, self.reach).map(|it| it.with_id(id)));
            touched.extend(placed.overlaps(body).then_some(id));
            holding.extend(placed.contains(self.pose.position).then_some(id));
            impacts.extend(placed.impact(flight).map(|it| it.with_id(id)));
            if !collider.is_sensor {
                let buffer = &mut [Manifold::EMPTY; 64];
                manifolds.extend(
                    placed.contacts_with(body, margin, buffer).iter().map(|it| it.with_ids(id, ())),
                );
            }
        }
        rays.sort_by_key(|hit| hit.distance);
        sweeps.sort_by_key(|hit| (hit.distance, -hit.depth));
        near.sort_by_key(|it| it.distance);
        Answers {
            ray: (rays.first().copied(), !rays.is_empty(), cut(rays, self.room)),
            sweep: (sweeps.first().copied(), !sweeps.is_empty(), cut(sweeps, self.room)),
            overlap: (!touched.is_empty(), cut(touched, self.room)),
            nearest: (near.first().copied(), cut(near, self.room)),
            point: (
                feet.into_iter().min_by_key(|it| it.distance),
                !holding.is_empty(),
                cut(holding, self.room),
            ),
            impact: impacts.into_iter().min_by_key(|it| (it.fraction, -it.depth)),
            contacts: cut(manifolds, self.room),
        }
    }
}

#[test]
fn queries_match_a_loop_over_the_colliders_after_any_past() {
    let mut hits = [0; 2];
    for seed in 0..crate::cases(60) {
        let mut dice = Dice::new(seed);
        let model = dice.model(50);
        let (plain, worn) = (fixed_scene(&model), scene_with_a_past(&mut dice, &model));
        assert!(
            worn.iter()
                .map(|(id, it)| (id, it.pose))
                .eq(model.iter().map(|(id, it)| (*id, it.pose)))
        );
        assert_eq!(worn.checksum(), plain.checksum());
        for _ in 0..10 {
            let question = Question::new(&mut dice);
            let expected = question.ask_each(&model);
            hits[usize::from(expected.ray.1)] += 1;
            assert_eq!(question.ask(&plain), expected, "seed {seed}: {question:?}");
            assert_eq!(question.ask(&worn), expected, "seed {seed}: {question:?}");
        }
    }
    assert!(hits.iter().all(|&count| count > 60), "{hits:?}");
}

#[test]
fn a_shift_of_the_origin_moves_points_and_changes_no_other_bit() {
    for seed in 0..crate::cases(40) {
        let mut dice = Dice::new(seed);
        let model = dice.model(40);
        let (here, mut there) = (fixed_scene(&model), scene_with_a_past(&mut dice, &model));
        let origin = dice.point(real!(5000));
        there.shift_origin(origin).unwrap();
        for _ in 0..8 {
            let mut question = Question::new(&mut dice);
            let expected = question.ask(&here);
            question.pose.position -= origin;
            let mut found = question.ask(&there);
            found.ray.0.iter_mut().chain(&mut found.ray.2.0).for_each(|hit| hit.point += origin);
            for hit in found.sweep.0.iter_mut().chain(&mut found.sweep.2.0) {
                (hit.point, hit.position) = (hit.point + origin, hit.position + origin);
            }
            for near in
                found.nearest.0.iter_mut().chain(&mut found.nearest.1.0).chain(&mut found.point.0)
            {
                (near.point, near.query_point) = (near.point + origin, near.query_point + origin);
            }
            assert_eq!(
                (found.ray, found.sweep, found.overlap),
                (expected.ray, expected.sweep, expected.overlap)
            );
            assert_eq!(
                (found.nearest, found.point),
                (expected.nearest, expected.point),
                "seed {seed}"
            );
            let gist = |it: Impact| (it.id, it.fraction, it.normal);
            assert_eq!(found.impact.map(gist), expected.impact.map(gist));
            let points = |list: &[Manifold<Id, ()>], shift| -> Vec<_> {
                let of = |it: &Manifold<Id, ()>| {
                    it.points()
                        .iter()
                        .map(|at| (it.normal, at.point + shift, at.distance))
                        .collect::<Vec<_>>()
                };
                list.iter().flat_map(of).collect()
            };
            assert_eq!(points(&found.contacts.0, origin), points(&expected.contacts.0, Vec3::ZERO));
        }
        there.shift_origin(-origin).unwrap();
        assert_eq!(there.checksum(), here.checksum());
    }
}

#[test]
fn pair_queries_match_a_loop_over_all_pairs() {
    let mut total = 0;
    for seed in 0..crate::cases(60) {
        let mut dice = Dice::new(seed);
        let model = dice.model(50);
        let (scene, margin) =
            (scene_with_a_past(&mut dice, &model), dice.pick(&[Real::ZERO, real!(0.3)]));
        let (mut manifolds, mut touching) = (vec![], vec![]);
        for (index, &(a, first)) in model.iter().enumerate() {
            for &(b, second) in &model[index + 1..] {
                let is_wanted = first.is_enabled
                    && second.is_enabled
                    && first.layers & second.mask != 0
                    && second.layers & first.mask != 0
                    && (first.group == 0 || first.group != second.group)
                    && !(first.is_static && second.is_static);
                if !is_wanted {
                    continue;
                }
                // A scene of the two alone has no broad phase to miss them.
                let mut couple = FixedScene::<2>::new();
                couple.insert(b, second).and(couple.insert(a, first)).unwrap();
                let found = couple.contacts(margin, &mut [Manifold::EMPTY; 64]).to_vec();
                let sensor = first.is_sensor || second.is_sensor;
                let mut is_touching = !found.is_empty();
                if let Ok(body) = Body::new(second.shape, second.pose) {
                    let placed = Placed::new(first.shape, first.pose).unwrap();
                    let direct =
                        placed.contacts_with(body, margin, &mut [Manifold::EMPTY; 64]).to_vec();
                    assert!(
                        found
                            .iter()
                            .copied()
                            .eq(direct.iter().filter(|_| !sensor).map(|it| it.with_ids(a, b)))
                    );
                    is_touching |= sensor && placed.overlaps(body);
                } else if sensor {
                    is_touching = scene
                        .placed(b)
                        .unwrap()
                        .overlaps(Body::new(first.shape, first.pose).unwrap());
                }
                touching.extend(is_touching.then_some((a, b, sensor)));
                manifolds.extend(found);
            }
        }
        total += manifolds.len();
        let room = dice.pick(&[2, 20, ROOM, ROOM]);
        assert_eq!(
            many(scene.contacts(margin, &mut vec![Manifold::EMPTY; room])),
            cut(manifolds, room),
            "seed {seed}"
        );
        let plain = |(pairs, more): Many<Pair>| {
            (pairs.iter().map(|it| (it.a, it.b, it.is_sensor)).collect::<Vec<_>>(), more)
        };
        let sensed = touching.iter().copied().filter(|it| it.2).collect();
        let buffer = &mut vec![Pair::EMPTY; room];
        assert_eq!(plain(many(scene.sensor_overlaps(buffer))), cut(sensed, room), "seed {seed}");
        assert_eq!(
            plain(many(scene.touching(margin, buffer))),
            cut(touching.clone(), room),
            "seed {seed}"
        );
        let candidates = many(scene.candidate_pairs(margin, &mut [Pair::EMPTY; ROOM]));
        assert_eq!(
            candidates,
            many(fixed_scene(&model).candidate_pairs(margin, &mut [Pair::EMPTY; ROOM]))
        );
        assert!(touching.iter().all(|pair| plain(candidates.clone()).0.contains(pair)));
    }
    assert!(total > 300, "{total}");
}
