//! An arm among an indexed scan and a shared level, against the plain scan and the one scene.

use proptest::prelude::*;
use samehit::robot::{Checker, Robot};
use samehit::{FixedScene, Id, Placed, Points, Pose, Vec3, real};

use crate::{FRAMES, any_state, arm, cases, cell, length, wide};

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn an_index_and_a_level_change_no_check(
        state in any_state(),
        points in prop::collection::vec([-1.2..1.2, -1.2..1.2, 0.6..1.6], 0..400),
    ) {
        let (bytes, mut whole, mut frames) = (arm(), cell(), FRAMES);
        let mut level = FixedScene::<2>::new();
        for id in [Id(4), Id(9)] {
            whole.update(id, |it| it.is_static = true).unwrap();
            level.insert(id, *whole.get(id).unwrap()).unwrap();
        }
        let mut own = whole.clone();
        own.retain(|_, it| !it.is_static);
        let apart = own.with_level(&level).unwrap();

        let points: Vec<_> = points.into_iter().map(|point| Vec3::from(point.map(length))).collect();
        let mut buffer = vec![Vec3::ZERO; Points::buffer_len(points.len())];
        let twins = [Points::new(&points, real!(0.01)), Points::indexed(&points, real!(0.01), &mut buffer)];
        let [plain, indexed] = twins.map(|it| [(Id(0), Placed::new(it.unwrap(), Pose::IDENTITY).unwrap())]);

        let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_margin(real!(0.02)).unwrap();
        let checkers = [
            checker.with_scene(&whole).with_obstacles(&plain),
            checker.with_scene(&apart).with_obstacles(&indexed),
        ];
        let [expected, found] = checkers.map(|checker| {
            let posture = checker.posture(&state.map(wide), &mut frames).unwrap();
            (posture.colliding().collect::<Vec<_>>(), posture.clearance())
        });
        prop_assert_eq!(found, expected);
    }
}
