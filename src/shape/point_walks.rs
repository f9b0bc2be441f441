//! The walks of a set of points: down its index if it has one, and otherwise a scan.

use super::Points;
use super::point_tree::PointTree;
use crate::convex::{Convex, Core};
use crate::math::exact;
use crate::narrow::{Obstacle, Piece, Placement};
use crate::small::IS_SMALL;
use crate::spatial::{Cast, Radius, Reach, Visit};
use crate::{Aabb, Real, Vec3};

/// The narrow phase judges no box that is larger than this or farther off, so that the two pieces
/// stay within its bit budget: the world leaves 384 units to 2^30 steps.
const MOST_JUDGED: Real = Real::from_int(128);

impl Points<'_> {
    /// Visits each point whose box the cast meets, roughly nearer first.
    #[inline(never)]
    pub(super) fn cast(&self, cast: &Cast, reach: Reach, visit: Visit<Reach>) {
        let start = Aabb::new(cast.from, cast.from);
        let meets = |bounds: &Aabb, reach| cast.touches(bounds, reach);
        self.walk(meets, |_, _| true, |bounds| bounds.gap_squared(&start), reach, visit);
    }

    /// Visits at least the points whose box overlaps `query` and is within `radius` of the piece's core.
    #[inline(never)]
    pub(super) fn overlap(&self, query: &Aabb, piece: &Piece, radius: Radius, visit: Visit<()>) {
        let matters = |bounds: &Aabb, ()| self.is_near(bounds, piece, radius);
        self.walk(|bounds, ()| query.overlaps(bounds), matters, |_| (), (), visit);
    }

    /// Visits at least the points that are within `radius` of both `query` and `core`, roughly
    /// nearer first.
    #[inline(never)]
    pub(super) fn nearest(
        &self,
        query: &Aabb,
        core: Option<&Piece>,
        radius: Radius,
        visit: Visit<Radius>,
    ) {
        let middle = Aabb::new(query.center(), query.center());
        self.walk(
            |bounds, radius: Radius| radius.spans(query, bounds),
            |bounds, radius| core.is_none_or(|core| self.is_near(bounds, core, radius)),
            |bounds| (bounds.gap_squared(query), bounds.gap_squared(&middle)),
            radius,
            visit,
        );
    }

    /// `meets` tests a box around balls. `matters` is a dearer test, for nodes only, of a box around
    /// centres. Of two nodes, that with the lower `order` is entered first.
    #[inline(always)]
    fn walk<L: Copy + Ord, O: Ord>(
        &self,
        meets: impl Fn(&Aabb, L) -> bool,
        matters: impl Fn(&Aabb, L) -> bool,
        order: impl Fn(&Aabb) -> O,
        mut limit: L,
        visit: Visit<L>,
    ) -> Option<()> {
        let mut offer = |number: u32, point: Vec3, limit: L| {
            let is_met = meets(&Aabb::around(point, Vec3::splat(self.radius())), limit);
            Some(if is_met { visit(number)?.min(limit) } else { limit })
        };
        let Some(tree) = self.tree().filter(|_| !self.points().is_empty()) else {
            for (number, &point) in (0..).zip(self.points()) {
                limit = offer(number, point, limit)?;
            }
            return Some(());
        };
        // Bit `k` says that the sibling of the node `k` levels up is still to be entered.
        let (mut node, mut pending) = (PointTree::ROOT, 0u32);
        loop {
            let bounds = tree.bounds(node);
            if meets(&bounds.grown(self.radius()), limit) && matters(&bounds, limit) {
                if !tree.is_leaf(node) {
                    let [first, second] =
                        [2 * node, 2 * node + 1].map(|it| order(&tree.bounds(it)));
                    (node, pending) = (2 * node + u32::from(second < first), pending << 1 | 1);
                    continue;
                }
                for (number, point) in tree.members(node) {
                    limit = offer(number, point, limit)?;
                }
            }
            if pending == 0 {
                return Some(());
            }
            let up = pending.trailing_zeros();
            (node, pending) = (node >> up ^ 1, pending >> up ^ 1);
        }
    }

    /// False only if every ball with its centre in `bounds` is more than `radius` from the core.
    ///
    /// The box of a turned piece has far more of a dense cloud near it than the piece has. A ball's
    /// box is its core already, and firmware has no stack for this under a walk.
    fn is_near(&self, bounds: &Aabb, core: &Piece, radius: Radius) -> bool {
        if IS_SMALL || core.is_ball() {
            return true;
        }
        let (half, most) = (bounds.half_extents().to_bits(), MOST_JUDGED.to_bits());
        let gap = i64::from(radius.0) + i64::from(self.radius().to_bits());
        if gap > i64::from(most) || half.iter().any(|&half| half > most) {
            return true;
        }
        let node = Convex { core: Core::Cuboid(half), radius: 0 };
        let node = Piece::new(node, Placement::at(bounds.center().fine()));
        Obstacle::Piece(&node).touches(&Piece { radius: gap * exact::STEP, ..*core })
    }
}
