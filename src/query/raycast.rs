//! The queries of a ray against one placed shape.

use core::borrow::Borrow;

use super::found::Collector;
use super::local_ray::{Intersection, LocalRay};
use super::{Found, Ray, RayHit};
use crate::convex::Core;
use crate::small::{HAS_NARROW_WORDS, IS_COMPACT, IS_SMALL, in_own_frame};
use crate::spatial::Reach;
use crate::{Placed, Real};

impl Placed<'_> {
    /// The ray's first hit.
    pub fn raycast(&self, ray: impl Borrow<Ray>) -> Option<RayHit<()>> {
        self.first_hit(ray.borrow())
    }

    /// Whether the ray hits at all. It is quicker than finding where.
    #[inline]
    pub fn raycast_any(&self, ray: impl Borrow<Ray>) -> bool {
        // Inlined, so that a ray that is made for this call never has its length worked out.
        LocalRay::new(self, ray.borrow()).is_some_and(|ray| meets_any(&ray))
    }

    /// The ray's first hit on each piece.
    pub fn raycast_all<'b>(
        &self,
        ray: impl Borrow<Ray>,
        hits: &'b mut [RayHit<()>],
    ) -> Found<'b, RayHit<()>> {
        let mut hits = Collector::new(hits);
        self.each_ray_hit(ray.borrow(), &mut |hit| hits.push(hit));
        hits.finish()
    }

    fn first_hit(&self, ray: &Ray) -> Option<RayHit<()>> {
        self.raycast_within(ray, Real::MAX, core::convert::identity)
    }

    /// What `finish` makes of the first hit, if its distance is at most `limit`.
    #[inline]
    pub(crate) fn raycast_within<T>(
        &self,
        ray: &Ray,
        mut limit: Real,
        finish: impl FnOnce(RayHit<()>) -> T,
    ) -> Option<T> {
        if HAS_NARROW_WORDS
            && !IS_COMPACT
            && let Some(convex) = self.shape.convex()
            && !matches!(convex.core, Core::Triangle(_))
        {
            let hit = LocalRay::hit_on_solid(self, convex, ray);
            return hit.filter(|hit| hit.distance <= limit).map(finish);
        }
        let local = &LocalRay::new(self, ray)?;
        let (mut best, mut hit) = (None::<Intersection>, None);
        local.walk(
            ray.reach_at(limit),
            #[inline(always)]
            |found| {
                let distance = ray.path.distance(found.time());
                let is_first = match &best {
                    Some(best) if distance == limit => {
                        self.is_numbered_before(found.slot, best.slot)
                    }
                    _ => distance <= limit,
                };
                if !is_first {
                    return Some(Reach::ALL);
                }
                (best, limit) = (Some(*found), distance);
                // Made at once, a hit's roots and divisions run side by side with the walk. A small
                // processor gains nothing by that, and would need the stack of both.
                if !IS_SMALL {
                    hit = Some(local.hit(&ray.path, found));
                }
                Some(ray.path.reach_past(found.time(), distance))
            },
        );
        if IS_SMALL {
            return in_own_frame(|| Some(finish(local.hit(&ray.path, best.as_ref()?))));
        }
        hit.map(finish)
    }

    /// The first hit on each piece, in any order.
    pub(crate) fn each_ray_hit(&self, ray: &Ray, visit: &mut dyn FnMut(RayHit<()>)) {
        let Some(local) = &LocalRay::new(self, ray) else { return };
        local.walk_any_shape(Reach::ALL, &mut |found| {
            visit(local.hit(&ray.path, found));
            Some(Reach::ALL)
        });
    }

    #[cold]
    #[inline(never)]
    fn is_numbered_before(&self, slot: u32, other: u32) -> bool {
        self.shape.piece_id(slot).number() < self.shape.piece_id(other).number()
    }
}

fn meets_any(ray: &LocalRay) -> bool {
    let mut any = false;
    ray.walk(
        Reach::ALL,
        #[inline(always)]
        |_| {
            any = true;
            None
        },
    );
    any
}
