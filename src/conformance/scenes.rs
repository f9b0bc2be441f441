//! Small scenes as they change. They list their colliders, whichever broad phase is chosen.

use super::Generator;
use super::arithmetic::digest;
use super::builders::{any_box, search};
use super::record::{Outcome, Record};
use super::stock::{KINDS, Shelf};
use crate::spatial::{FixedBoxIndex, PointGrid};
use crate::{
    Aabb, Body, BroadPhase, Collider, Digest, Error, Filter, FixedScene, Flight, Id, Manifold,
    Pair, PlanarContact, Pose, Proximity, Ray, RayHit, Real, Shape, Snapshot, Sweep, SweepHit,
    Touches, Turns, Vec3,
};

type Small<'a> = FixedScene<'a, COLLIDERS>;

const COLLIDERS: usize = 8;
const ROOM: Real = Real::from_int(4);

fn broad_phases() -> Result<[BroadPhase; 3], Error> {
    let middle = Aabb::around(Vec3::ZERO, Vec3::splat(ROOM / 2));
    Ok([BroadPhase::TREE, BroadPhase::grid(middle, Real::ONE)?, BroadPhase::hash(Real::ONE)?])
}

fn dressed<'a>(shape: Shape<'a>, random: &mut Generator) -> Collider<Shape<'a>> {
    Collider::new(shape)
        .at(random.pose(ROOM))
        .with_layers(1 + random.below(3))
        .with_mask(if random.one_in(4) { 1 } else { u32::MAX })
        .with_group(random.below(4))
        .with_static(random.one_in(4))
        .with_sensor(random.one_in(5))
        .with_enabled(!random.one_in(10))
}

/// Fills, moves or empties a few places. At times a collider is copied, so that answers tie.
#[inline(never)]
fn stir(scene: &mut Small, random: &mut Generator) -> Outcome {
    for _ in 0..COLLIDERS {
        let id = Id(1 + random.below(COLLIDERS as u32 - 1));
        let twin = scene.get(Id(id.0 + 1)).copied().filter(|_| random.one_in(3));
        match scene.get(id) {
            None => scene.insert(id, twin.unwrap_or(dressed(random.convex(ROOM / 2), random)))?,
            Some(_) if random.one_in(4) => scene.remove(id).map(drop)?,
            Some(_) => scene.set_pose(id, random.pose(ROOM))?,
        }
    }
    Ok(())
}

/// Calls `ask` on changing scenes that hold a collider of each kind in turn.
fn each_scene(
    random: &mut Generator,
    ask: &mut dyn FnMut(&mut Small, &mut Generator) -> Outcome,
) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    for kind in 0..KINDS {
        let first = dressed(shelf.shape(kind, ROOM, random)?, random);
        let mut scene = Small::new();
        scene.insert(Id(0), first)?;
        for broad_phase in broad_phases()? {
            scene.set_broad_phase(broad_phase);
            stir(&mut scene, random)?;
            ask(&mut scene, random)?;
        }
    }
    Ok(())
}

pub(super) fn queries(random: &mut Generator, record: &mut Record) -> Outcome {
    each_scene(random, &mut |scene, random| {
        let is_even = |id: Id| id.0.is_multiple_of(2);
        let filter = match random.below(6) {
            0 => Filter::ALL.with_mask(2).skip_sensors(),
            1 => Filter::ALL.with_group(1).with_predicate(&is_even),
            _ => Filter::ALL,
        };
        let body = Body::new(random.convex(ROOM / 3), random.pose(ROOM))?;
        at_rest(scene, &body, filter, record);
        in_motion(scene, body, filter, random, record)
    })
}

#[inline(never)]
fn at_rest(scene: &Small, body: &Body, filter: Filter, record: &mut Record) {
    let (point, reach) = (body.pose().position, Real::ONE);
    record.flag(scene.overlaps(body, filter));
    record.found(scene.overlapping(body, filter, &mut [Id(0); 3]));
    record.option(scene.nearest(body, reach, filter));
    record.found(scene.nearest_k(body, reach, filter, &mut [Proximity::EMPTY; 2]));
    record.option(scene.project(point, reach, filter));
    record.flag(scene.contains(point, filter));
    record.found(scene.containing(point, filter, &mut [Id(0); 3]));
    record.found(scene.contacts_with(body, reach / 8, filter, &mut [Manifold::EMPTY; 2]));
}

#[inline(never)]
fn in_motion(
    scene: &Small,
    body: Body,
    filter: Filter,
    random: &mut Generator,
    record: &mut Record,
) -> Outcome {
    for _ in 0..4 {
        let ray = Ray::between(random.vec3(ROOM), random.vec3(ROOM));
        record.option(scene.raycast(ray, filter));
        record.flag(scene.raycast_any(ray, filter));
        record.found(scene.raycast_all(ray, filter, &mut [RayHit::EMPTY; 2]));
    }
    let motion = random.vec3(ROOM * 2);
    let sweep = Sweep::new(body, motion)?;
    record.option(scene.sweep(&sweep, filter));
    record.flag(scene.sweep_any(&sweep, filter));
    record.found(scene.sweep_all(&sweep, filter, &mut [SweepHit::EMPTY; 2]));
    record.option(scene.impact(Flight::new(body, motion, random.dir(), Turns::HALF)?, filter));
    Ok(())
}

pub(super) fn pairs(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut before = Touches::<28>::EMPTY;
    each_scene(random, &mut |scene, random| {
        let margin = random.length(Real::HALF);
        events(scene, &mut before, record)?;
        record.found(scene.contacts(margin, &mut [Manifold::EMPTY; 3]));
        record.found(scene.planar_contacts(random.dir(), margin, &mut [PlanarContact::EMPTY; 3]));
        record.found(scene.sensor_overlaps(&mut [Pair::EMPTY; 4]));
        record.found(scene.touching(margin, &mut [Pair::EMPTY; 4]));
        record.found(scene.candidate_pairs(margin, &mut [Pair::EMPTY; 8]));
        Ok(())
    })
}

#[inline(never)]
fn events(scene: &Small, before: &mut Touches<28>, record: &mut Record) -> Outcome {
    let now = Touches::of(scene, Real::ZERO)?;
    let events = now.since(before).fold(Digest::new(), |mut all, event| *all.add(&event));
    record.case(now != *before, &events.finish());
    *before = now;
    Ok(())
}

/// A hit is a change that the difference of two snapshots finds.
pub(super) fn snapshots(random: &mut Generator, record: &mut Record) -> Outcome {
    each_scene(random, &mut |scene, random| {
        let (before, after) = (&mut [0; 800], &mut [0; 800]);
        let before = Snapshot::from_bytes(scene.snapshot(before)?.as_bytes())?;
        match random.below(3) {
            0 => scene.shift_origin(random.vec3(ROOM))?,
            1 => scene.set_poses(&[(Id(0), Pose::IDENTITY)])?,
            _ => {}
        }
        let difference = before.diff(&scene.snapshot(after)?);
        let (changed, geometry) = (scene.checksum(), scene.get(Id(0)).map(|first| first.shape));
        scene.restore(before, |_| geometry)?;
        let bytes = Digest::new().add_bytes(before.as_bytes()).finish();
        record.case(difference.is_some(), &digest!(bytes, difference, changed, scene.checksum()));
        Ok(())
    })
}

/// The broad phases and the point grids on their own.
pub(super) fn indexes(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut index = FixedBoxIndex::<24>::new();
    for broad_phase in broad_phases()? {
        index.set_broad_phase(broad_phase);
        for _ in 0..40 {
            index.set(random.below(24), any_box(ROOM, random))?;
        }
        index.remove(random.below(24));
        search(&index, ROOM, random, record);
    }

    let mut buffer = [0; PointGrid::buffer_len(40)];
    for round in 0..8 {
        let build = [PointGrid::uniform, PointGrid::hashed][round % 2];
        let points = [(); 40].map(|()| random.vec3(ROOM));
        let grid = build(&points, Real::ONE, &mut buffer)?;
        // Sums, as the order of the visits is not promised.
        let (mut pairs, mut near) = (0_u64, 0_u64);
        grid.pairs(Real::ONE, |a, b| pairs = pairs.wrapping_add(Digest::of(&[a.min(b), a.max(b)])));
        grid.neighbors(random.vec3(ROOM), Real::ONE * 2, |point| near += 1 << point);
        [pairs, near].iter().for_each(|sum| record.case(*sum != 0, sum));
    }
    Ok(())
}
