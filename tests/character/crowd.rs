//! Characters that push each other.

use crate::each_case;
use crate::stage::*;
use samehit::character::{Member, step_together};
use samehit::*;

/// A player, its level wish and its weight.
type Pusher = (Player, Vec3, u16);

/// Moves them in the given order. Their ids count from 100.
fn tick(scene: &HeapScene, pushers: &mut [Pusher], order: &[usize]) {
    let member = |&index: &usize| {
        let (player, wish, weight) = pushers[index];
        Member::new(
            Id(100 + index as u32),
            player.character,
            player.state,
            wish - vec3!(0, 0.05, 0),
        )
        .with_weight(weight)
    };
    let mut members: Vec<_> = order.iter().map(member).collect();
    step_together(scene, &mut members, Filter::ALL).unwrap();
    for member in members {
        assert!(!member.step().is_stuck);
        pushers[member.id().0 as usize - 100].0.state = member.step().state;
    }
}

fn depth(a: &Pusher, b: &Pusher) -> Real {
    a.0.body().nearest(b.0.body(), Real::ZERO).map_or(Real::ZERO, |it| -it.distance)
}

#[test]
fn two_that_meet_give_way_by_their_weights_at_any_speed() {
    for (case, mut dice) in each_case(45) {
        let (build, weights) =
            (Build::any(case, &mut dice), [(); 2].map(|()| 1 + dice.below(4) as u16));
        let speed = dice.magnitude(real!(0.01), real!(2));
        let speeds = [speed, -speed * dice.pick(&[0, 1])];
        let mut pair = [0, 1].map(|i| {
            let feet = Vec3::X * (build.radius * (2 * i as i32 - 1));
            (Player::new(build, feet), Vec3::X * speeds[i], weights[i])
        });
        // Their own colliders lag a tick behind, and are ignored.
        let mut scene = scene_of([ground()]);
        scene.insert(Id(101), Collider::new(build.shape()).at(pair[1].0.state.position)).unwrap();
        (0..20).for_each(|_| tick(&scene, &mut pair, &[0, 1]));
        let [a, b] = weights.map(i32::from);
        let middle = (speeds[0] * a + speeds[1] * b) * 20 / (a + b);
        for (pusher, side) in pair.iter().zip([-1, 1]) {
            let expected = Vec3::X * (middle + build.radius * side);
            assert!(pusher.0.feet().distance(expected) < real!(0.01), "{expected} {pair:?}");
        }
    }
}

#[test]
fn the_order_of_a_crowd_changes_no_bit() {
    let scene = scene_of([ground(), solid(vec3!(0.5, 0, -9), vec3!(0.6, 5, 9), true)]);
    for (case, mut dice) in each_case(6) {
        let mut crowd: Vec<_> = (0..6)
            .map(|index| {
                let feet = Vec3::from_ints(-1 - index % 2 * 2, 0, index / 2 * 2 - 2)
                    + flat(dice.point(real!(0.3)));
                let wish =
                    (vec3!(1, 0, 0) - feet).clamp_length(dice.between(real!(0.03), real!(0.1)));
                (Player::new(Build::any(case + index as u64, &mut dice), feet), wish, 1)
            })
            .collect();
        let (mut shuffled, mut order, mut touches) = (crowd.clone(), [0, 1, 2, 3, 4, 5], 0);
        for _ in 0..80 {
            (0..6).for_each(|index| order.swap(index, dice.below(6) as usize));
            tick(&scene, &mut crowd, &[0, 1, 2, 3, 4, 5]);
            tick(&scene, &mut shuffled, &order);
            for (index, pusher) in crowd.iter().enumerate() {
                assert_eq!(pusher.0.state, shuffled[index].0.state);
                assert!(
                    pusher.0.feet().x < real!(0.5) && !scene.overlaps(pusher.0.body(), Filter::ALL)
                );
                for depth in crowd[..index].iter().map(|other| depth(pusher, other)) {
                    assert!(depth < real!(0.05), "{depth} {pusher:?}");
                    touches += u32::from(depth > Real::ZERO);
                }
            }
        }
        assert!(touches > 0);
    }
}

#[test]
fn those_that_start_in_or_on_each_other_part_and_end_on_the_ground() {
    let scene = scene_of([ground()]);
    for (case, mut dice) in each_case(27) {
        let feet = [Vec3::ZERO, dice.pick(&[Vec3::ZERO, vec3!(0.1, 0, 0.05), vec3!(0, 2.5, 0)])];
        let mut pair = [0, 1].map(|i| {
            (Player::new(Build::any(case / [1, 3][i], &mut dice), feet[i]), Vec3::ZERO, 1)
        });
        (0..70).for_each(|_| tick(&scene, &mut pair, &[1, 0]));
        assert!(depth(&pair[0], &pair[1]) < real!(0.001), "{pair:?}");
        assert!(
            pair.iter().all(|it| it.0.feet().y < real!(0.01) && it.0.feet().length() < real!(1)),
            "{pair:?}"
        );
    }
}

#[test]
fn two_members_with_one_id_are_refused_and_left_as_they_were() {
    let Player { character, state, .. } = Player::new(Build::usual(0), Vec3::ZERO);
    let before = [Member::new(Id(3), character, state, Vec3::X); 2];
    let mut members = before;
    let outcome = step_together(&scene_of([]), &mut members, Filter::ALL);
    assert_eq!((outcome, members), (Err(SceneError::DuplicateId(Id(3)).into()), before));
}
