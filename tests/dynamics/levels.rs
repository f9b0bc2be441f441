//! A thousand bodies of all kinds rain on a level, and none passes through it.

use samehit::{
    Digest, Geometry, HeightfieldBuilder, Id, MeshBuilder, Placed, Pose, Ray, Real, SharedShape,
    Vec3,
};

use crate::dice::Dice;
use crate::lab::*;

/// Drops bodies from up to 6 above what is below them, a fifth of them at up to 100 m/s.
fn rain(level: &SharedShape, count: usize, ticks: u64) {
    let (mut lab, mut dice) = (Lab::default(), Dice::new(16));
    let placed = Placed::new(level.shape(), Pose::IDENTITY).unwrap();
    let samehit::Aabb { min, max } = placed.bounds().unwrap();
    lab.ground(level.clone(), Pose::IDENTITY);
    while lab.scene.len() <= count {
        let sides = (max - min + v(0.0, 6.0, 0.0)).to_array();
        let place = min + Vec3::from(sides.map(|side| dice.length(side)));
        let below = placed.raycast(Ray::between(place, place - v(0.0, 6.0, 0.0)));
        if below.is_none_or(|hit| hit.back_face) {
            continue;
        }
        let shape = prop(lab.scene.len() as u32, dice.pick(&[0.03, 0.15, 0.3, 0.6]), &mut dice);
        let pose = Pose::new(place, any_rotation(&mut dice));
        if lab
            .scene
            .overlaps(samehit::Body::new(shape.shape(), pose).unwrap(), samehit::Filter::ALL)
        {
            continue;
        }
        let velocity =
            dice.point(r(3.0)) - Vec3::Y * dice.length(r(100.0)) * i32::from(dice.one_in(5));
        let body = wood().with_material(material(0.5, dice.pick(&[0.0, 0.0, 0.5])));
        lab.add(
            shape,
            pose,
            body.with_velocity(velocity).with_angular_velocity(dice.point(r(5.0))),
        );
    }
    let centers = |lab: &Lab| (1..=count as u32).map(|id| lab.center(Id(id))).collect::<Vec<_>>();
    let (mut before, mut landed) = (centers(&lab), vec![false; count + 1]);
    for tick in 0..samehit_oracle::cases(ticks) {
        lab.step();
        let after = centers(&lab);
        for (id, (from, to)) in (1..).zip(before.iter().zip(&after)) {
            let crossed = placed.raycast_any(Ray::between(*from, *to));
            assert!(!crossed, "body {id} at tick {tick}, from {from} to {to}");
        }
        lab.diary.events.iter().for_each(|event| landed[event.body.0 as usize] = true);
        before = after;
    }
    assert!(landed.iter().filter(|&&it| it).count() > count * 9 / 10);
}

#[test]
fn on_crags() {
    let noise = |k: u32| Real::from_bits((Digest::of(&k) % 50_000) as i32);
    let heights: Vec<_> = (0..24 * 24).map(noise).collect();
    rain(&cooked(HeightfieldBuilder::from_heights(&heights, 24, [r(0.7); 2]).build()), 100, 150);
}

/// `SAMEHIT_SCALE=10` makes it 15 seconds.
fn on_real_level(name: &str) {
    let Some(data) = samehit_oracle::real_data() else { return };
    let bytes = if name.ends_with(".png") {
        let map = samehit_cook::read_heightmap(data.join(name)).unwrap();
        let builder = HeightfieldBuilder::new(&map.samples, map.columns as _, [Real::ONE; 2]);
        builder.range(Real::ZERO, r(80.0)).build()
    } else {
        let model = samehit_cook::read_model(data.join(name), &Default::default()).unwrap();
        MeshBuilder::new(&model.vertices, &model.triangles).build()
    };
    rain(&cooked(bytes), 1000, 90);
}

#[test]
fn real_levels_dungeon() {
    on_real_level("meshes/dungeon.obj");
}

#[test]
fn real_levels_nav_test() {
    on_real_level("meshes/nav_test.obj");
}

#[test]
fn real_levels_undulating() {
    on_real_level("meshes/undulating.obj");
}

#[test]
fn real_levels_mountain_mesh() {
    on_real_level("meshes/mountain.obj");
}

#[test]
fn real_levels_mountain_heightfield() {
    on_real_level("mountain_heights.png");
}
