//! Every query between two shapes, for every pair of kinds that it takes.

use super::Generator;
use super::arithmetic::digest;
use super::record::{Outcome, Record};
use super::stock::{BODIES, KINDS, MESH, MOVERS, Shelf, any_place, any_size};
use crate::{
    Body, Flight, Manifold, Placed, Pose, Ray, RayHit, Real, Shape, Sweep, SweepHit, Turns, Vec3,
};

/// A target, and the neighbourhood in which a query is about as likely to meet it as not.
struct Neighbourhood<'a> {
    target: Placed<'a>,
    size: Real,
}

impl Neighbourhood<'_> {
    fn point(&self, random: &mut Generator) -> Vec3 {
        self.target.pose().position + random.vec3(self.size)
    }

    /// A start well away from the target and a motion past it, or at times a short one near it.
    fn path(&self, random: &mut Generator) -> (Vec3, Vec3) {
        let limit = if random.one_in(4) { self.size / 4 } else { self.size * 3 };
        let half = random.vec3(limit);
        let middle = self.target.pose().position + random.vec3(self.size / 2);
        (middle - half, half * 2)
    }
}

/// Calls `query` `rounds` times for each kind of target, each time with a new shape and pose.
fn each_target(
    random: &mut Generator,
    rounds: u32,
    query: &mut dyn FnMut(&mut Generator, &Neighbourhood) -> Outcome,
) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    for kind in (0..rounds).flat_map(|_| 0..KINDS) {
        let size = any_size(random);
        let pose = Pose::new(any_place(random), random.rotation());
        let target = Placed::new(shelf.shape(kind, size, random)?, pose)?;
        query(random, &Neighbourhood { target, size })?;
    }
    Ok(())
}

/// Calls `query` for each kind of target with each of the first `kinds` kinds of body, at the
/// start of a [`Neighbourhood::path`] if `is_moving`.
fn each_pair(
    random: &mut Generator,
    kinds: u32,
    is_moving: bool,
    query: &mut dyn FnMut(&mut Generator, &Neighbourhood, Body, Vec3) -> Outcome,
) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    each_target(random, 4, &mut |random, near| {
        for kind in 0..kinds {
            let size = if random.one_in(6) { near.size / 1000 } else { near.size };
            let (start, motion) =
                if is_moving { near.path(random) } else { (near.point(random), Vec3::ZERO) };
            let pose = Pose::new(start, random.rotation());
            let body = Body::new(shelf.shape(kind, size, random)?, pose)?;
            query(random, near, body, motion)?;
        }
        Ok(())
    })
}

pub(super) fn rays(random: &mut Generator, record: &mut Record) -> Outcome {
    each_target(random, 8, &mut |random, near| {
        for _ in 0..6 {
            let (from, motion) = near.path(random);
            let ray = match random.below(4) {
                0 => Ray::new(from, motion.normalize().unwrap_or(random.dir()), Real::MAX),
                1 => Ray::between(from, from + motion).skip_back_faces(),
                _ => Ray::between(from, from + motion),
            };
            let mut hits = [RayHit::EMPTY; 2];
            let all = near.target.raycast_all(ray, &mut hits);
            let (first, any) = (near.target.raycast(ray), near.target.raycast_any(ray));
            record.case(any, &digest!(first, any, all));
        }
        Ok(())
    })
}

/// [`Mesh::raycast`](crate::Mesh::raycast) has a walk of its own.
pub(super) fn mesh_rays(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    for _ in 0..24 {
        let size = any_size(random);
        let Shape::Mesh(mesh) = shelf.shape(MESH, size, random)? else { continue };
        for _ in 0..8 {
            let ray = Ray::between(random.vec3(size * 2), random.vec3(size));
            record.option(mesh.raycast(if random.one_in(3) { ray.skip_back_faces() } else { ray }));
        }
    }
    Ok(())
}

pub(super) fn points(random: &mut Generator, record: &mut Record) -> Outcome {
    each_target(random, 8, &mut |random, near| {
        for shrink in [1, 2, 8, 32] {
            let point = near.target.pose().position + random.vec3(near.size / shrink);
            let is_inside = near.target.contains(point);
            record.case(
                is_inside,
                &digest!(is_inside, near.target.project(point, Real::MAX), near.target.bounds()),
            );
        }
        Ok(())
    })
}

pub(super) fn overlaps(random: &mut Generator, record: &mut Record) -> Outcome {
    each_pair(random, BODIES, false, &mut |_, near, body, _| {
        record.flag(near.target.overlaps(body));
        Ok(())
    })
}

pub(super) fn distances(random: &mut Generator, record: &mut Record) -> Outcome {
    each_pair(random, BODIES, false, &mut |random, near, body, _| {
        record.option(near.target.nearest(body, random.length(near.size / 2)));
        Ok(())
    })
}

pub(super) fn contacts(random: &mut Generator, record: &mut Record) -> Outcome {
    each_pair(random, MOVERS, false, &mut |random, near, body, _| {
        let margin = random.length(near.size / 8);
        record.found(near.target.contacts_with(body, margin, &mut [Manifold::EMPTY; 3]));
        Ok(())
    })
}

pub(super) fn sweeps(random: &mut Generator, record: &mut Record) -> Outcome {
    each_pair(random, MOVERS, true, &mut |random, near, body, motion| {
        let sweep = Sweep::new(body, motion)?;
        let sweep = match random.below(4) {
            0 => sweep.skip_back_faces(),
            1 => sweep.skip_started_inside(),
            _ => sweep,
        };
        let mut hits = [SweepHit::EMPTY; 2];
        let all = near.target.sweep_all(sweep, &mut hits);
        let (first, any) = (near.target.sweep(sweep), near.target.sweep_any(sweep));
        record.case(any, &digest!(first, any, all));
        Ok(())
    })
}

pub(super) fn impacts(random: &mut Generator, record: &mut Record) -> Outcome {
    each_pair(random, MOVERS, true, &mut |random, near, body, travel| {
        let spin = Turns::from_degrees(random.real(Real::from_int(400)));
        let flight = Flight::new(body, travel, random.dir(), spin)?;
        record.option(near.target.impact(flight));
        // A target that can move does, at times.
        let end = Pose::new(near.point(random), random.rotation());
        let moving = Body::try_from(near.target).and_then(|target| Flight::to(target, end));
        if let (Ok(moving), true) = (moving, random.one_in(3)) {
            record.option(moving.impact(flight));
        }
        Ok(())
    })
}
