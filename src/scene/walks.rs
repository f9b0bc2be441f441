//! The broad phases of a scene and of its level, walked as one.
//!
//! The level goes first, since its walls end most casts early. Without one, each walk is just the
//! call to the scene's own broad phase.

use super::slots::LEVEL_SLOTS;
use super::{Scene, Storage};
use crate::small::Trail;
use crate::spatial::broad::STAGES;
use crate::spatial::{Cast, Radius, Reach, Visit};
use crate::{Aabb, Real};

impl<S: Storage> Scene<S> {
    /// Visits at least the slots whose boxes the cast meets.
    #[inline(always)]
    pub(super) fn slots_along(
        &self,
        cast: &Cast,
        mut reach: Reach,
        trail: Trail,
        visit: Visit<Reach>,
    ) {
        if let Some(level) = self.storage.level() {
            let walk =
                |visit: Visit<Reach>| _ = level.index.cast_roughly(cast, reach, (trail, 0), visit);
            let Some(left) = through_level(reach, walk, visit) else { return };
            reach = left;
        }
        self.storage.index().cast_roughly(cast, reach, (trail, STAGES), visit);
    }

    /// Whether the cast touches a slot's box within `reach`.
    #[inline(always)]
    pub(super) fn is_in_reach(&self, slot: u32, cast: &Cast, reach: Reach) -> bool {
        match self.storage.level() {
            Some(level) if slot >= LEVEL_SLOTS => {
                level.index.is_in_reach(slot - LEVEL_SLOTS, cast, reach)
            }
            _ => self.storage.index().is_in_reach(slot, cast, reach),
        }
    }

    /// Visits the slots whose boxes touch `query`.
    #[inline(always)]
    pub(super) fn slots_touching(&self, query: &Aabb, trail: Trail, visit: Visit<()>) {
        if let Some(level) = self.storage.level()
            && level
                .index
                .each_touching(query, (trail, 0), &mut |slot| visit(LEVEL_SLOTS + slot))
                .is_none()
        {
            return;
        }
        self.storage.index().each_touching(query, (trail, STAGES), visit);
    }

    /// Visits the slots whose boxes are within `radius` of `query`.
    #[inline(always)]
    pub(super) fn slots_near(&self, query: &Aabb, mut radius: Radius, visit: Visit<Radius>) {
        if let Some(level) = self.storage.level() {
            let walk = |visit: Visit<Radius>| level.index.nearest_within(query, radius, visit);
            let Some(left) = through_level(radius, walk, visit) else { return };
            radius = left;
        }
        self.storage.index().nearest_within(query, radius, visit);
    }

    /// Visits each pair of slots whose boxes are within `margin` along every axis, unless both are
    /// static. The margin is not negative.
    #[inline(always)]
    pub(super) fn close_slots(&self, margin: Real, mut visit: impl FnMut(u32, u32)) {
        let Some(level) = self.storage.level() else {
            return self.storage.index().pairs(margin, visit);
        };
        self.storage.index().pairs(margin, &mut visit);
        for own in self.listings().iter().map(|listing| listing.slot) {
            if self.slot(own).is_some_and(|(_, collider)| !collider.is_static)
                && let Some(bounds) = self.storage.index().get(own)
            {
                level.index.each_touching(&bounds.grown(margin), (Trail::NONE, 0), &mut |slot| {
                    visit(own, LEVEL_SLOTS + slot);
                    Some(())
                });
            }
        }
    }
}

/// Runs a walk of the level. Returns the limit that is left, or `None` if the visitor stopped it.
#[inline(always)]
fn through_level<L: Copy + Ord>(
    limit: L,
    walk: impl FnOnce(Visit<L>),
    visit: Visit<L>,
) -> Option<L> {
    let mut left = Some(limit);
    walk(&mut |slot| {
        left = left.min(visit(LEVEL_SLOTS + slot));
        left
    });
    left
}
