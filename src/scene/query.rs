//! Queries of one ray, body or point against a whole scene.
//!
//! The broad phase offers colliders in any order, and may offer too many. Each answers for itself,
//! and the canonical order picks among the answers, so nothing of the walk reaches a result.

use core::borrow::Borrow;

use super::{Collider, Filter, Scene, Storage};
use crate::query::{CULL_MARGIN, Collector, Ranked, radius_within};
use crate::small::{self, IS_SMALL, in_own_frame};
use crate::spatial::{Cast, Reach};
use crate::{
    Aabb, Body, Flight, Found, Id, Impact, Manifold, Placed, Proximity, Ray, RayHit, Real, Sphere,
    Sweep, SweepHit, Unit, Vec3,
};

impl<S: Storage> Scene<S> {
    /// The ray's first hit.
    pub fn raycast(&self, ray: impl Borrow<Ray>, filter: Filter) -> Option<RayHit> {
        let (ray, mut best) = (ray.borrow(), None::<RayHit>);
        self.each_along(
            || ray.probe(),
            &filter,
            |id, placed| {
                let limit = best.as_ref().map_or(Real::MAX, |best| best.distance);
                let keep = |hit: RayHit<()>| {
                    hit.with_id(id).compete(&mut best);
                    ray.reach_at(hit.distance)
                };
                placed.raycast_within(ray, limit, keep).or(Some(Reach::ALL))
            },
        );
        best
    }

    /// Whether the ray hits anything. It is quicker than finding what.
    pub fn raycast_any(&self, ray: impl Borrow<Ray>, filter: Filter) -> bool {
        let ray = ray.borrow();
        self.any_along(|| ray.probe(), &filter, |placed| placed.raycast_any(ray))
    }

    /// The ray's first hit on each piece of each collider, nearest first.
    pub fn raycast_all<'b>(
        &self,
        ray: impl Borrow<Ray>,
        filter: Filter,
        hits: &'b mut [RayHit],
    ) -> Found<'b, RayHit> {
        let (ray, mut hits) = (ray.borrow(), Collector::new(hits));
        self.each_along(
            || ray.probe(),
            &filter,
            |id, placed| {
                placed.each_ray_hit(ray, &mut |hit| hits.push(hit.with_id(id)));
                Some(Reach::ALL)
            },
        );
        hits.finish()
    }

    /// How far along the ray it leaves the solid of one of its hits, as [`Placed::ray_exit`] has it.
    /// `None` too if the hit's collider is gone.
    pub fn ray_exit(&self, ray: impl Borrow<Ray>, hit: &RayHit) -> Option<Real> {
        self.placed(hit.id)?.ray_exit(ray, hit)
    }

    /// Where the sweep first stops.
    pub fn sweep<'q>(&self, sweep: impl Borrow<Sweep<'q>>, filter: Filter) -> Option<SweepHit> {
        let (sweep, mut best, mut limit) = (sweep.borrow(), None, Real::MAX);
        self.each_along(
            || sweep.probe(),
            &filter,
            |id, placed| {
                let Some(hit) = &placed.sweep_within(sweep, limit) else { return Some(Reach::ALL) };
                in_own_frame(|| hit.with_id(id).compete(&mut best));
                limit = hit.distance;
                Some(sweep.reach_at(limit))
            },
        );
        best
    }

    /// Whether the sweep hits anything.
    pub fn sweep_any<'q>(&self, sweep: impl Borrow<Sweep<'q>>, filter: Filter) -> bool {
        let sweep = sweep.borrow();
        self.any_along(|| sweep.probe(), &filter, |placed| placed.sweep_any(sweep))
    }

    /// Where each piece of each collider alone would stop the sweep, nearest first.
    pub fn sweep_all<'q, 'b>(
        &self,
        sweep: impl Borrow<Sweep<'q>>,
        filter: Filter,
        hits: &'b mut [SweepHit],
    ) -> Found<'b, SweepHit> {
        let (sweep, mut hits) = (sweep.borrow(), Collector::new(hits));
        self.each_along(
            || sweep.probe(),
            &filter,
            |id, placed| {
                placed.each_sweep_hit(sweep, &mut |hit| hits.push(hit.with_id(id)));
                Some(Reach::ALL)
            },
        );
        hits.finish()
    }

    /// When a travelling, spinning body first runs into a collider. The colliders stand still.
    pub fn impact<'q>(&self, flight: impl Borrow<Flight<'q>>, filter: Filter) -> Option<Impact> {
        let (flight, mut best, mut limit) = (flight.borrow(), None, Unit::MAX);
        self.each_along(
            || flight.probe(),
            &filter,
            |id, placed| {
                let Some(impact) = &placed.impact_within(flight, limit) else {
                    return Some(Reach::ALL);
                };
                in_own_frame(|| impact.with_id(id).compete(&mut best));
                limit = impact.fraction;
                Some(flight.reach_at(limit))
            },
        );
        best
    }

    /// Whether the body touches or overlaps any collider.
    pub fn overlaps<'q>(&self, body: impl Borrow<Body<'q>>, filter: Filter) -> bool {
        let body = body.borrow();
        !self.all_around(&bounds(body), &filter, |_, collider| !collider.placed().overlaps(body))
    }

    /// The colliders that the body touches or overlaps, by ascending id.
    pub fn overlapping<'q, 'b>(
        &self,
        body: impl Borrow<Body<'q>>,
        filter: Filter,
        ids: &'b mut [Id],
    ) -> Found<'b, Id> {
        let body = body.borrow();
        self.ids_around(&bounds(body), &filter, ids, |placed| placed.overlaps(body))
    }

    /// Whether the point lies in a collider, as [`Placed::contains`] has it.
    pub fn contains(&self, point: Vec3, filter: Filter) -> bool {
        !self.all_around(&Aabb::new(point, point), &filter, |_, collider| {
            !collider.placed().contains(point)
        })
    }

    /// The colliders that the point lies in, by ascending id.
    pub fn containing<'b>(&self, point: Vec3, filter: Filter, ids: &'b mut [Id]) -> Found<'b, Id> {
        self.ids_around(&Aabb::new(point, point), &filter, ids, |placed| placed.contains(point))
    }

    /// The collider with the least signed distance to the body, if that is at most `reach`. Of
    /// those that it overlaps, this is the deepest.
    pub fn nearest<'q>(
        &self,
        body: impl Borrow<Body<'q>>,
        reach: Real,
        filter: Filter,
    ) -> Option<Proximity> {
        let mut best = None;
        self.each_near(body.borrow(), reach, &filter, |near| {
            near.compete(&mut best);
            near.distance
        });
        best
    }

    /// The nearest colliders within `reach`, as many as `nearest` holds, nearest first. Each has
    /// one entry, for its nearest piece.
    pub fn nearest_k<'q, 'b>(
        &self,
        body: impl Borrow<Body<'q>>,
        reach: Real,
        filter: Filter,
        nearest: &'b mut [Proximity],
    ) -> Found<'b, Proximity> {
        let (room, mut seen) = (nearest.len(), 0);
        let mut nearest = Collector::new(nearest);
        self.each_near(body.borrow(), reach, &filter, |near| {
            nearest.push(near);
            seen += 1;
            // The search narrows only once it is known to overflow, or the flag would depend on
            // the order of the walk.
            if seen > room {
                nearest.last_kept().map_or(Real::MIN, |last| last.distance)
            } else {
                reach
            }
        });
        nearest.finish()
    }

    /// The nearest point of any collider's surface within `reach`, with a negative distance from
    /// inside a solid. `None` for a point outside the world.
    pub fn project(&self, point: Vec3, reach: Real, filter: Filter) -> Option<Proximity> {
        self.nearest(Body::new(Sphere::POINT, point).ok()?, reach, filter)
    }

    /// The manifolds between a body and the solid colliders within `margin` of it, by ascending id.
    /// The collider is `a` and the body `b`, so the normals point toward the body.
    pub fn contacts_with<'q, 'b>(
        &self,
        body: impl Borrow<Body<'q>>,
        margin: Real,
        filter: Filter,
        manifolds: &'b mut [Manifold<Id, ()>],
    ) -> Found<'b, Manifold<Id, ()>> {
        let (body, mut manifolds) = (body.borrow(), Collector::new(manifolds));
        let around = bounds(body).grown(margin.max(Real::ZERO));
        self.all_around(&around, &filter.skip_sensors(), |id, collider| {
            collider
                .placed()
                .each_manifold(body, margin, &mut |it| manifolds.push(it.with_ids(id, ())));
            true
        });
        manifolds.finish()
    }

    fn seen(&self, slot: u32, filter: &Filter) -> Option<(Id, &Collider<S::Geometry>)> {
        self.slot(slot).filter(|(id, collider)| filter.accepts(*id, collider))
    }

    /// The visitor gives a reach that holds all that still matters, or `None` to stop. The cast is made
    /// when it is needed, so that it is not on the stack under the visitor.
    fn each_along(
        &self,
        cast: impl Fn() -> Cast,
        filter: &Filter,
        mut visit: impl FnMut(Id, &Placed) -> Option<Reach>,
    ) {
        let mut reach = Reach::ALL;
        small::each_found(
            Reach::ALL,
            |reach, trail, found| self.slots_along(&cast(), reach, trail, found),
            |slot| {
                // A small processor found this slot before the latest hits.
                let is_past = IS_SMALL
                    && reach < Reach::ALL
                    && !in_own_frame(|| self.is_in_reach(slot, &cast(), reach));
                if !is_past && let Some((id, collider)) = self.seen(slot, filter) {
                    reach = reach.min(visit(id, &collider.placed())?);
                }
                Some(reach)
            },
        );
    }

    fn any_along(
        &self,
        cast: impl Fn() -> Cast,
        filter: &Filter,
        is_hit: impl Fn(&Placed) -> bool,
    ) -> bool {
        let mut any = false;
        self.each_along(cast, filter, |_, placed| {
            any = is_hit(placed);
            (!any).then_some(Reach::ALL)
        });
        any
    }

    /// Visits the colliders that may touch `bounds`, until the visitor says no. True if it never did.
    pub(crate) fn all_around(
        &self,
        bounds: &Aabb,
        filter: &Filter,
        mut visit: impl FnMut(Id, &Collider<S::Geometry>) -> bool,
    ) -> bool {
        let mut all = true;
        small::each_found(
            (),
            |(), trail, found| self.slots_touching(&bounds.grown(CULL_MARGIN), trail, found),
            |slot| {
                all = self.seen(slot, filter).is_none_or(|(id, collider)| visit(id, collider));
                all.then_some(())
            },
        );
        all
    }

    fn ids_around<'b>(
        &self,
        bounds: &Aabb,
        filter: &Filter,
        ids: &'b mut [Id],
        is_wanted: impl Fn(&Placed) -> bool,
    ) -> Found<'b, Id> {
        let mut ids = Collector::new(ids);
        self.all_around(bounds, filter, |id, collider| {
            if is_wanted(&collider.placed()) {
                ids.push(id);
            }
            true
        });
        ids.finish()
    }

    /// The visitor gives the reach from then on.
    fn each_near(
        &self,
        body: &Body,
        mut reach: Real,
        filter: &Filter,
        mut visit: impl FnMut(Proximity) -> Real,
    ) {
        self.slots_near(&bounds(body), radius_within(reach), &mut |slot| {
            if let Some((id, collider)) = self.seen(slot, filter)
                && let Some(near) = &collider.placed().nearest(body, reach)
            {
                reach = in_own_frame(|| visit(near.with_id(id)));
            }
            Some(radius_within(reach))
        });
    }
}

#[cfg_attr(compact, inline(never))]
fn bounds(body: &Body) -> Aabb {
    body.bounds().unwrap_or(Aabb::EMPTY)
}
