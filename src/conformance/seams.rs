//! Bodies that are sunk a little in a floor of tiles and a chunk of terrain, and rays through them.

use super::Generator;
use super::record::{Outcome, Record};
use crate::{
    Body, Collider, Cuboid, Filter, FixedScene, HeightfieldBuilder, Id, Manifold, Pose, Ray, Real,
    Sweep, Vec3, real, vec3,
};

type Floor<'a> = FixedScene<'a, 6>;

pub(super) fn queries(random: &mut Generator, record: &mut Record) -> Outcome {
    let (mut bytes, mut scene) = ([0; 128], Floor::new());
    let chunk = HeightfieldBuilder::new(&[0; 9], 3, [Real::ONE; 2]).build_into(&mut bytes)?;
    scene.insert(Id(0), Collider::new(chunk).at(vec3!(1, 0, -1)).with_static(true))?;
    for id in 1..5 {
        let middle = Vec3::new(Real::from_int(id % 2), Real::ZERO, Real::from_int(id / 3))
            - Vec3::splat(real!(0.5));
        let tile = Collider::new(Cuboid::new(Vec3::splat(real!(0.5)))?).at(middle);
        scene.insert(Id(2 * id as u32), tile.with_static(true))?;
    }
    for _ in 0..60 {
        let (shape, above) = (random.convex(real!(0.5)), random.vec3(real!(1.5)) + vec3!(1, 4, 0));
        let start = Pose::new(above, random.rotation());
        let landing =
            scene.sweep(Sweep::new(Body::new(shape, start)?, vec3!(0, -7, 0))?, Filter::ALL);
        let position =
            landing.map_or(above, |hit| hit.position) - Vec3::Y * random.length(real!(0.03));
        let body = Body::new(shape, Pose { position, ..start })?;
        at_rest(&mut scene, &body, record)?;
        let ray = Ray::between(above, position - Vec3::Y * random.length(real!(3)));
        record.option(scene.raycast(ray, Filter::ALL).and_then(|hit| scene.ray_exit(ray, &hit)));
    }
    Ok(())
}

#[inline(never)]
fn at_rest<'a>(scene: &mut Floor<'a>, body: &Body<'a>, record: &mut Record) -> Outcome {
    let margin = real!(0.02);
    record.option(scene.sweep(Sweep::new(*body, Vec3::X)?, Filter::ALL));
    record.found(scene.merged_contacts_with(body, margin, Filter::ALL, &mut [Manifold::EMPTY; 6]));
    scene.insert(Id(3), Collider::new(body.shape()).at(body.pose()))?;
    record.found(scene.merged_contacts(margin, &mut [Manifold::EMPTY; 6]));
    scene.remove(Id(3)).map(drop)
}
