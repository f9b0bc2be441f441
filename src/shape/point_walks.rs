//! The walks of a set of points: down its index if it has one, and otherwise a scan.

use super::Points;
use super::point_sieve::{PointSieve, Vicinity};
use super::point_tree::PointTree;
use crate::math::exact;
use crate::narrow::Piece;
use crate::small::{IS_SMALL, Sure, Trail};
use crate::spatial::{Cast, Radius, Reach, Visit};
use crate::{Aabb, MAX_ERROR};

/// What a moving piece grows by: the largest error of an answer, and the rounding of its two ends.
const MOVING_MARGIN: i64 = MAX_ERROR.to_bits() as i64 + 16;

impl Points<'_> {
    /// Visits at least the points that `mover`, or else the cast's box, meets, roughly nearer first.
    #[inline(never)]
    pub(super) fn cast(
        &self,
        cast: &Cast,
        mover: Option<&Piece>,
        reach: Reach,
        trail: Trail,
        visit: Visit<Reach>,
    ) {
        let start = Aabb::new(cast.from, cast.from);
        let vicinity = |piece: &Piece, reach: Reach| {
            let share =
                |length: i32| ((i64::from(length) * i64::from(reach.to_bits())) >> 31) as i32;
            let travel = exact::sub(cast.to.to_bits(), cast.from.to_bits()).map(share);
            Vicinity { gap: (piece.radius >> exact::FINE) + MOVING_MARGIN, travel }
        };
        let meets = |bounds: &Aabb, reach| cast.touches(bounds, reach);
        self.walk(
            meets,
            |bounds, _| bounds.gap_squared(&start),
            mover,
            vicinity,
            (reach, trail),
            visit,
        );
    }

    /// Visits at least the points whose box overlaps `query` and that are within `radius` of the
    /// piece's core.
    #[inline(never)]
    pub(super) fn overlap(
        &self,
        query: &Aabb,
        piece: &Piece,
        radius: Radius,
        trail: Trail,
        visit: Visit<()>,
    ) {
        let middle = Aabb::new(query.center(), query.center());
        let vicinity = |_: &Piece, ()| Vicinity { gap: radius.0.into(), travel: [0; 3] };
        let meets = |bounds: &Aabb, ()| query.overlaps(bounds);
        self.walk(
            meets,
            |bounds, _| bounds.gap_squared(&middle),
            Some(piece),
            vicinity,
            ((), trail),
            visit,
        );
    }

    /// Visits each point whose box is within `radius` of `query`, roughly nearer first.
    #[inline(never)]
    pub(super) fn nearest(&self, query: &Aabb, radius: Radius, visit: Visit<Radius>) {
        let meets = |bounds: &Aabb, radius: Radius| radius.spans(query, bounds);
        let vicinity =
            |_: &Piece, radius: Radius| Vicinity { gap: radius.0.into(), travel: [0; 3] };
        self.walk(
            meets,
            |bounds, _| bounds.gap_squared(query),
            None,
            vicinity,
            (radius, Trail::NONE),
            visit,
        );
    }

    /// Visits at least the points whose signed distance from the piece's core is at most `gap + margin`
    /// steps, roughly nearer first. Unlike a [`Radius`], the gap may be a depth, so that a search for
    /// the deepest point passes over most of those in the piece.
    #[inline(never)]
    pub(crate) fn nearest_signed(&self, piece: &Piece, gap: i64, margin: u32, visit: Visit<i64>) {
        let query = piece.core_bounds();
        let middle = Aabb::new(query.center(), query.center());
        let meets =
            |bounds: &Aabb, gap: i64| Radius(gap.max(0) as u32 + margin).spans(&query, bounds);
        let order = |bounds: &Aabb, sieve: Option<&PointSieve>| {
            let by_planes = sieve.and_then(|sieve| sieve.least_gap(bounds));
            let by_box = bounds.gap_squared(&query);
            let square = by_planes.map_or(0, |gap| gap.max(0).unsigned_abs().saturating_pow(2));
            (by_box.max(square), by_planes, bounds.gap_squared(&middle))
        };
        let vicinity =
            |_: &Piece, gap: i64| Vicinity { gap: gap + i64::from(margin), travel: [0; 3] };
        self.walk(meets, order, Some(piece), vicinity, (gap, Trail::NONE), visit);
    }

    /// `meets` tests a box around balls. Of two nodes, that with the lower `order` is entered first.
    /// Given a piece, the index also leaves out the balls that are not in its `vicinity`.
    #[inline(always)]
    fn walk<L: Copy + Ord, O: Ord>(
        &self,
        meets: impl Fn(&Aabb, L) -> bool,
        order: impl Fn(&Aabb, Option<&PointSieve>) -> O,
        piece: Option<&Piece>,
        vicinity: impl Fn(&Piece, L) -> Vicinity,
        (mut limit, trail): (L, Trail),
        visit: Visit<L>,
    ) -> Option<()> {
        let is_met = |centres: &Aabb, limit| meets(&centres.grown(self.radius()), limit);
        let Some(tree) = self.tree().filter(|_| !self.points().is_empty()) else {
            let first = trail.place().map_or(0, |[number, _]| number);
            for (number, &point) in (first..).zip(self.points().tail(first as usize)) {
                if is_met(&Aabb::new(point, point), limit) {
                    trail.mark([number, 0]);
                    limit = visit(number)?.min(limit);
                }
            }
            return Some(());
        };
        // Firmware has no stack for the narrow phase under a walk.
        let mut sieve = if IS_SMALL { None } else { piece.and_then(PointSieve::new) };
        let around = |limit| {
            let Vicinity { gap, travel } = vicinity(piece?, limit);
            Some(Vicinity { gap: gap + i64::from(self.radius().to_bits()), travel })
        };
        // Bit `k` says that the sibling of the node `k` levels up is still to be entered.
        let [mut node, mut pending] = trail.place().unwrap_or([PointTree::ROOT, 0]);
        loop {
            let bounds = tree.bounds(node);
            if is_met(&bounds, limit)
                && (IS_SMALL
                    || !sieve
                        .as_mut()
                        .zip(around(limit))
                        .is_some_and(|(it, near)| it.excludes_node(&bounds, &near)))
            {
                if !tree.is_leaf(node) {
                    let [first, second] =
                        [2 * node, 2 * node + 1].map(|it| order(&tree.bounds(it), sieve.as_ref()));
                    (node, pending) = (2 * node + u32::from(second < first), pending << 1 | 1);
                    continue;
                }
                trail.mark([node, pending]);
                for (number, point) in tree.members(node) {
                    let bounds = Aabb::new(point, point);
                    if is_met(&bounds, limit)
                        && (IS_SMALL
                            || !sieve
                                .as_ref()
                                .zip(around(limit))
                                .is_some_and(|(it, near)| it.excludes(&bounds, &near)))
                    {
                        limit = visit(number)?.min(limit);
                    }
                }
            }
            if pending == 0 {
                return Some(());
            }
            let up = pending.trailing_zeros();
            (node, pending) = (node >> up ^ 1, pending >> up ^ 1);
        }
    }
}
