//! Adding many colliders at once, against adding them one by one.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::answers::Question;
use crate::dice::Dice;
use crate::world::{Model, scene_with_a_past, shared};
use samehit::*;

fn candidates(scene: &HeapScene) -> Vec<Pair> {
    scene.candidate_pairs(Real::ZERO, &mut vec![Pair::EMPTY; 20_000]).to_vec()
}

#[test]
fn a_bulk_insert_is_all_of_the_single_ones_or_none() {
    for seed in 0..crate::cases(40) {
        let mut dice = Dice::new(seed);
        let mut model = dice.model(200);
        model.sort_by_cached_key(|_| dice.below(1000));
        let batch = model.split_off(model.len() * dice.pick(&[0, 2, 6, 9]) / 10);
        let batch: Vec<_> = batch.iter().map(|(id, it)| (*id, shared(it))).collect();
        let mut bulk = scene_with_a_past(&mut dice, &model);
        bulk.reserve(batch.len() + 1).unwrap();
        let mut single = bulk.clone();

        let far = shared(&dice.collider()).at(vec3!(17000, 0, 0));
        let taken = model
            .first()
            .map(|(id, it)| (*id, shared(it)))
            .into_iter()
            .chain(batch.first().cloned());
        let faults = taken.map(|(id, it)| ((id, it), SceneError::DuplicateId(id).into()));
        for (fault, error) in faults.chain([((Id(u32::MAX), far), Error::OutsideWorld)]) {
            assert_eq!(bulk.insert_all(batch.iter().cloned().chain([fault])), Err(error));
            // This reads every slot, so it would bring back what was left in one.
            bulk.shift_origin(Vec3::ZERO).unwrap();
            assert!(bulk == single && candidates(&bulk) == candidates(&single), "seed {seed}");
        }

        bulk.insert_all(batch.iter().cloned()).unwrap();
        batch.iter().for_each(|(id, it)| single.insert(*id, it.clone()).unwrap());
        for _ in 0..2 {
            assert!(bulk == single && candidates(&bulk) == candidates(&single), "seed {seed}");
            let question = Question::new(&mut dice);
            assert_eq!(question.ask(&bulk), question.ask(&single), "seed {seed}");
            let newcomer = shared(&dice.collider());
            for scene in [&mut bulk, &mut single] {
                scene.retain(|id, _| id.0 % 3 != 0);
                scene.insert(Id(u32::MAX), newcomer.clone()).unwrap();
            }
        }
    }
}

#[test]
fn a_bulk_insert_stops_at_the_capacity_and_survives_a_panic() {
    let ball = Collider::new(Sphere::new(real!(900)).unwrap());
    let (mut scene, balls) = (FixedScene::<3>::new(), (0..).map(|id| (Id(id), ball)));
    assert_eq!(scene.insert_all(balls.clone()), Err(SceneError::Full { capacity: 3 }.into()));
    let failing = balls.clone().inspect(|(id, _)| assert!(id.0 < 2));
    assert!(catch_unwind(AssertUnwindSafe(|| scene.insert_all(failing))).is_err());
    scene.shift_origin(Vec3::ZERO).unwrap();
    assert!(scene.is_empty() && !scene.contains(Vec3::ZERO, Filter::ALL));

    scene.insert_all(balls.clone().take(3)).and(scene.insert_all([])).unwrap();
    assert_eq!(
        scene.iter().map(|(id, it)| (id, *it)).collect::<Model>(),
        balls.take(3).collect::<Model>()
    );
    assert_eq!(scene.set_poses(&[(Id(1), vec3!(15500, 0, 0).into())]), Err(Error::OutsideWorld));
}
