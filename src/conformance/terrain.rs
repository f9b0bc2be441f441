//! A heightfield so long that a short ray marches over its cells and a long one takes the pyramid.

use super::Generator;
use super::record::{Outcome, Record};
use crate::{
    Body, Error, Heightfield, HeightfieldBuilder, Manifold, Placed, Pose, Ray, RayHit, Real, Sweep,
    Vec3, real,
};

/// Cells of one unit, along X and along Z.
const CELLS: [usize; 2] = [44, 6];
const TOP: Real = real!(2);

pub(super) fn queries(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut bytes = [0; 1400];
    for _ in 0..4 {
        let pose = random.pose(real!(1000));
        let ground = Placed::new(hills(random, &mut bytes)?, pose)?;
        for length in [real!(0.25), real!(6), real!(44)].into_iter().cycle().take(36) {
            let from = anywhere(random);
            let span =
                Vec3::new(random.real(length), random.real(TOP * 2), random.real(length / 8));
            let ray = Ray::between(pose.transform_point(from), pose.transform_point(from + span));
            record.option(ground.raycast(ray));
            record.found(ground.raycast_all(ray, &mut [RayHit::EMPTY; 3]));
        }
        for _ in 0..6 {
            let start = pose * Pose::new(anywhere(random), random.rotation());
            let motion = pose.rotation * Vec3 { x: random.real(real!(30)), ..random.vec3(TOP) };
            place(&ground, Body::new(random.convex(Real::ONE), start)?, motion, record)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn hills<'b>(random: &mut Generator, out: &'b mut [u8]) -> Result<Heightfield<'b>, Error> {
    let samples = [(); (CELLS[0] + 1) * (CELLS[1] + 1)].map(|()| random.bits() as u16);
    let holes = [(); CELLS[0] * CELLS[1]].map(|()| random.one_in(16));
    let builder = HeightfieldBuilder::new(&samples, CELLS[0] + 1, [Real::ONE; 2]);
    builder.range(Real::ZERO, TOP).holes(&holes).build_into(out)
}

/// A point over the field, or in its hills.
fn anywhere(random: &mut Generator) -> Vec3 {
    let [x, z] = CELLS.map(|cells| random.length(Real::from_int(cells as i32)));
    Vec3::new(x, random.length(TOP * 2), z)
}

#[inline(never)]
fn place(ground: &Placed, body: Body, motion: Vec3, record: &mut Record) -> Outcome {
    record.flag(ground.overlaps(body));
    record.option(ground.nearest(body, Real::ONE));
    record.found(ground.contacts_with(body, real!(0.1), &mut [Manifold::EMPTY; 2]));
    record.option(ground.sweep(Sweep::new(body, motion)?));
    Ok(())
}
