//! An arm among an indexed scan and a shared level, against the plain scan and the one scene.

use proptest::prelude::*;
use samehit::robot::{Checker, Robot};
use samehit::{FixedScene, Id, Placed, Points, Pose, Vec3, real};

use crate::{FRAMES, any_state, arm, cases, cell, length, wide};

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    #[cfg(feature = "voxels")]
    fn a_voxel_map_stops_an_arm_where_its_boxes_do(
        ends in [any_state(), any_state()],
        cells in prop::collection::vec([-10..10, -10..10, 6..14], 1..60),
    ) {
        use samehit::robot::Motion;
        use samehit::{Cuboid, MAX_ERROR, Real, Voxels, VoxelsBuilder};

        let (bytes, map) = (arm(), VoxelsBuilder::new(real!(0.125), &cells).build().unwrap());
        let map = [(Id(0), Placed::new(Voxels::from_bytes(&map).unwrap(), Pose::IDENTITY).unwrap())];
        let cube = Cuboid::new(Vec3::splat(real!(0.0625))).unwrap();
        let centres = cells.iter().map(|cell| Vec3::from(cell.map(|at| Real::ratio(2 * at + 1, 16))));
        let boxes: Vec<_> = centres.map(|at| (Id(0), Placed::new(cube, at).unwrap())).collect();
        let [from, to] = ends.map(|state| state.map(wide));
        let [found, expected] = [&map[..], &boxes].map(|obstacles| {
            let checker = Checker::new(Robot::from_bytes(&bytes).unwrap()).with_obstacles(obstacles);
            let (mut frames, mut motion) = (FRAMES, Motion::new(&from, &to));
            checker.advance(&mut motion, u32::MAX, &mut frames).unwrap();
            let posture = checker.posture(&from, &mut frames).unwrap();
            (posture.collides(), posture.clearance().unwrap().distance.max(Real::ZERO), motion.verified())
        });
        prop_assert!(found.0 == expected.0 && (found.1 - expected.1).abs() <= MAX_ERROR);
        prop_assert!((found.2 - expected.2).abs().to_real() < real!(0.001));
    }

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
