//! Scenes in lent memory, against fixed ones.

use crate::answers::Question;
use crate::dice::Dice;
use crate::memory::Budget;
use crate::world::{Model, fixed_scene};
use samehit::*;

fn lent(capacity: usize, model: &Model) -> BufferScene<'static, 'static> {
    let mut scene = BufferScene::new_in(capacity, &mut Budget(usize::MAX)).unwrap();
    scene.insert_all(model.iter().copied()).unwrap();
    scene
}

#[test]
fn a_copy_in_lent_memory_answers_and_changes_as_its_source_would() {
    for seed in 0..crate::cases(20) {
        let mut dice = Dice::new(seed);
        let (mut model, other) = (dice.model(50), dice.model(50));
        let capacity = model.len().max(other.len());
        let (mut source, mut copy) = (lent(capacity, &model), lent(capacity, &other));
        source.set_broad_phase(dice.broad_phase());
        copy.copy_from(&source).unwrap();
        source.clear();
        if let Some((id, collider)) = model.last_mut() {
            copy.remove(*id).unwrap();
            *collider = dice.collider();
            copy.insert(*id, *collider).unwrap();
        }
        for _ in 0..8 {
            let question = Question::new(&mut dice);
            assert_eq!(question.ask(&copy), question.ask(&fixed_scene(&model)), "seed {seed}");
        }
    }
}

#[test]
fn a_copy_needs_the_level_of_its_source() {
    let mut dice = Dice::new(3);
    let model = dice.model(50);
    let (fixed, own): (Model, Model) = model.iter().partition(|(_, it)| it.is_static);
    assert!(!fixed.is_empty() && !own.is_empty());
    let [level, nothing] = [&fixed, &Model::new()].map(|it| &*Box::leak(lent(64, it).into()));
    let source = lent(64, &own).with_level(level).unwrap();
    let mut copy = lent(64, &Model::new()).with_level(nothing).unwrap();
    let wrong = SceneError::WrongLevel { checksum: level.checksum() };
    assert_eq!(copy.copy_from(&source), Err(wrong.into()));
    let mut copy = copy.into_parts().0.with_level(level).unwrap();
    copy.copy_from(&source).unwrap();
    assert_eq!((copy.len(), copy.checksum()), (model.len(), fixed_scene(&model).checksum()));
}

#[test]
fn what_does_not_fit_is_refused() {
    let refusal = |capacity, bytes| BufferScene::new_in(capacity, &mut Budget(bytes)).err();
    assert_eq!(refusal(10, 1500), Some(SceneError::OutOfMemory { capacity: 10 }.into()));
    assert_eq!(refusal((1 << 24) + 1, 0), Some(SceneError::CapacityLimit.into()));
    assert_eq!(refusal(0, 0), None);

    let ball = Collider::new(Sphere::POINT);
    let mut scene = lent(1, &vec![(Id(0), ball)]);
    assert_eq!(scene.insert(Id(1), ball), Err(SceneError::Full { capacity: 1 }.into()));
    assert_eq!(scene.copy_from(&lent(2, &Model::new())), Err(SceneError::OtherCapacity.into()));
    assert_eq!(scene.len(), 1);
}
