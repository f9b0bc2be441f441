//! What is around a robot: a scene and loose obstacles, asked as one.

use core::fmt;

use crate::{Aabb, Body, Filter, Id, Placed, Proximity, Real, Scene, Storage};

/// Is given obstacles until it says no.
pub(super) type VisitObstacle<'v> = &'v mut dyn FnMut(Id, &Placed<'_>) -> bool;

/// A scene of any storage. Firmware that never calls `with_scene` links none of it.
pub(super) trait AnyScene {
    fn all_near(&self, bounds: &Aabb, filter: Filter<'_>, visit: VisitObstacle<'_>) -> bool;
    fn closest(&self, body: &Body<'_>, reach: Real, filter: Filter<'_>) -> Option<Proximity>;
}

impl<S: Storage> AnyScene for Scene<S> {
    fn all_near(&self, bounds: &Aabb, filter: Filter<'_>, visit: VisitObstacle<'_>) -> bool {
        self.all_around(bounds, &filter, |id, collider| visit(id, &collider.placed()))
    }

    fn closest(&self, body: &Body<'_>, reach: Real, filter: Filter<'_>) -> Option<Proximity> {
        self.nearest(body, reach, filter)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub scene: Option<&'a dyn AnyScene>,
    pub mask: u32,
    pub obstacles: &'a [(Id, Placed<'a>)],
    pub lists: &'a [&'a [(Id, Placed<'a>)]],
}

impl Surroundings<'_> {
    pub const NONE: Self = Self { scene: None, mask: u32::MAX, obstacles: &[], lists: &[] };

    pub fn is_empty(&self) -> bool {
        self.scene.is_none() && self.obstacles.is_empty() && self.lists.is_empty()
    }

    /// Visits all that may touch `bounds`, in any order. True if the visitor never said no.
    pub fn all_near(&self, bounds: &Aabb, visit: VisitObstacle<'_>) -> bool {
        self.all_loose(visit)
            && self.scene.is_none_or(|scene| scene.all_near(bounds, self.filter(), visit))
    }

    /// The nearest thing within `reach` whose id `counts`. Ties go to the lowest id.
    pub fn closest(
        &self,
        body: &Body<'_>,
        reach: Real,
        counts: &dyn Fn(Id) -> bool,
    ) -> Option<Proximity> {
        let filter = self.filter().with_predicate(counts);
        let mut best = self.scene.and_then(|scene| scene.closest(body, reach, filter));
        self.all_loose(&mut |id, obstacle| {
            if counts(id)
                && let Some(found) = obstacle.nearest(body, reach)
                && best.is_none_or(|best| (found.distance, id) < (best.distance, best.id))
            {
                best = Some(found.with_id(id));
            }
            true
        });
        best
    }

    fn all_loose(&self, visit: VisitObstacle<'_>) -> bool {
        let mut all =
            |list: &[(Id, Placed<'_>)]| list.iter().all(|(id, placed)| visit(*id, placed));
        all(self.obstacles) && self.lists.iter().all(|list| all(list))
    }

    fn filter(&self) -> Filter<'static> {
        Filter::ALL.with_mask(self.mask).skip_sensors()
    }
}

impl fmt::Debug for Surroundings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surroundings")
            .field("has_scene", &self.scene.is_some())
            .field("mask", &self.mask)
            .field("obstacles", &self.obstacles)
            .field("lists", &self.lists)
            .finish()
    }
}
