//! Clouds with an index, and scenes on a level.

use super::Generator;
use super::record::{Outcome, Record};
use crate::spatial::PointGrid;
use crate::{
    Body, Collider, Filter, FixedLevelScene, FixedScene, Id, Manifold, Pair, Placed, Points, Ray,
    Real, Shape, Sweep, Vec3,
};

const ROOM: Real = Real::from_int(4);
/// Enough for an index of three levels.
const POINTS: usize = 48;

pub(super) fn clouds(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut buffer = [Vec3::ZERO; Points::buffer_len(POINTS)];
    for _ in 0..12 {
        let cloud = Placed::new(cloud(random, &mut buffer)?, random.pose(ROOM / 4))?;
        record.option(cloud.shape().key().map(|key| key.0));
        for _ in 0..4 {
            let body = Body::new(random.convex(ROOM / 4), random.pose(ROOM))?;
            record.option(cloud.raycast(Ray::between(random.vec3(ROOM), random.vec3(ROOM))));
            record.flag(cloud.overlaps(body));
            record.option(cloud.nearest(body, Real::HALF));
            record.option(cloud.sweep(Sweep::new(body, random.vec3(ROOM))?));
        }
        nearest_in_a_grid(random, record)?;
    }
    Ok(())
}

#[inline(never)]
fn cloud<'b>(random: &mut Generator, buffer: &'b mut [Vec3]) -> Result<Points<'b>, crate::Error> {
    let points = [(); POINTS].map(|()| random.vec3(ROOM));
    Points::indexed(&points, random.length(Real::HALF), buffer)
}

#[inline(never)]
fn nearest_in_a_grid(random: &mut Generator, record: &mut Record) -> Outcome {
    let (points, mut buffer) =
        ([(); 16].map(|()| random.vec3(ROOM)), [0; PointGrid::buffer_len(16)]);
    let grid = PointGrid::hashed(&points, Real::ONE, &mut buffer)?;
    record.option(grid.nearest(random.vec3(ROOM), ROOM, |index| index.is_multiple_of(3)));
    Ok(())
}

pub(super) fn levels(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut level = FixedScene::<4>::new();
    for _ in 0..12 {
        level.clear();
        level.insert_all(
            [7, 1, 5, 3].into_iter().map(|id| (Id(id), any(random).with_static(true))),
        )?;
        let mut scene = FixedScene::<3>::new().with_level(&level)?;
        scene.insert_all([4, 8, 0].into_iter().map(|id| (Id(id), any(random))))?;
        on_a_level(&scene, random, record)?;
    }
    Ok(())
}

#[inline(never)]
fn any(random: &mut Generator) -> Collider<Shape<'static>> {
    Collider::new(random.convex(ROOM / 2)).at(random.pose(ROOM / 2))
}

#[inline(never)]
fn on_a_level(
    scene: &FixedLevelScene<3, 4>,
    random: &mut Generator,
    record: &mut Record,
) -> Outcome {
    for _ in 0..3 {
        let body = Body::new(random.convex(ROOM / 3), random.pose(ROOM))?;
        record
            .option(scene.raycast(Ray::between(random.vec3(ROOM), random.vec3(ROOM)), Filter::ALL));
        record.found(scene.overlapping(body, Filter::ALL, &mut [Id(0); 3]));
        record.option(scene.nearest(body, Real::ONE, Filter::ALL));
    }
    record.found(scene.touching(Real::ZERO, &mut [Pair::EMPTY; 6]));
    record.found(scene.contacts(Real::ZERO, &mut [Manifold::EMPTY; 2]));
    record.case(
        true,
        &(scene.checksum(), crate::Digest::of(scene.snapshot(&mut [0; 300])?.as_bytes())),
    );
    Ok(())
}
