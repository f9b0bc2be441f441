//! Instances of cooked geometry at any scale.

use super::Generator;
use super::record::{Outcome, Record};
use super::stock::{BODIES, HULL, Shelf};
use crate::{Body, Manifold, Placed, Ray, Real, Shape, Sweep, Vec3, real};

pub(super) fn instances(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    for kind in (HULL..BODIES).cycle().take(40) {
        let instance = shelf.shape(kind, Real::ONE, random)?.scaled(any_scale(random));
        record.option(instance.ok().and_then(|shape| shape.bounds()));
        if let Ok(shape) = instance {
            ask(shape, random, record)?;
        }
    }
    Ok(())
}

/// Even half of the time, and mirrored on any axes.
pub(super) fn any_scale(random: &mut Generator) -> Vec3 {
    let size = |random: &mut Generator| real!(0.25) + random.length(real!(2));
    let even = random.one_in(2).then(|| size(random));
    let signed = |()| even.unwrap_or_else(|| size(random)) * if random.one_in(3) { -1 } else { 1 };
    Vec3::from([(); 3].map(signed))
}

/// Each kind of query, on a shape that is a few units wide.
#[inline(never)]
pub(super) fn ask(shape: Shape, random: &mut Generator, record: &mut Record) -> Outcome {
    let target = Placed::new(shape, random.pose(Real::HALF))?;
    for _ in 0..3 {
        let body = Body::new(random.convex(Real::HALF), random.pose(real!(2)))?;
        record.option(target.raycast(Ray::between(random.vec3(real!(3)), random.vec3(Real::ONE))));
        record.flag(target.overlaps(body));
        record.option(target.nearest(body, Real::HALF));
        record.found(target.contacts_with(body, real!(0.1), &mut [Manifold::EMPTY; 2]));
        record.option(target.sweep(Sweep::new(body, random.vec3(real!(3)))?));
    }
    Ok(())
}
