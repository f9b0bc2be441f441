//! Queries of a scene against itself.

use super::{Collider, Scene, Storage};
use crate::math::digest_fields;
use crate::query::{CULL_MARGIN, Collector, Ranked};
use crate::small::Sure;
use crate::{Found, Id, Manifold, Placed, Real};

/// Two colliders, the lower id first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Pair {
    /// The lower id.
    pub a: Id,
    /// The higher id.
    pub b: Id,
    /// Whether either is a sensor.
    pub is_sensor: bool,
}

impl Pair {
    /// A blank to fill a buffer with.
    pub const EMPTY: Self = Self::new(Id(0), Id(0), false);

    /// The pair of two ids in either order, for reading a saved state.
    pub const fn new(a: Id, b: Id, is_sensor: bool) -> Self {
        if a.0 <= b.0 { Self { a, b, is_sensor } } else { Self { a: b, b: a, is_sensor } }
    }
}

impl Ranked for Pair {
    type Rank = u64;

    fn rank(&self) -> u64 {
        u64::from(self.a.0) << 32 | u64::from(self.b.0)
    }
}

digest_fields!(Pair: a, b, is_sensor);

impl<S: Storage> Scene<S> {
    /// A manifold for each two pieces of solid colliders whose gap is at most `margin`, by
    /// ascending ids, with `a` the lower.
    ///
    /// Two colliders pair if each one's mask has a layer of the other's, they are not in one group,
    /// and they are not both static. Two planes never touch.
    pub fn contacts<'b>(&self, margin: Real, manifolds: &'b mut [Manifold]) -> Found<'b, Manifold> {
        let mut manifolds = Collector::new(manifolds);
        self.each_contact(margin, |manifold, _| manifolds.push(manifold));
        manifolds.finish_many()
    }

    /// The pairs with a sensor that touch or overlap, by ascending ids.
    pub fn sensor_overlaps<'b>(&self, pairs: &'b mut [Pair]) -> Found<'b, Pair> {
        self.pairs_where(Real::ZERO, pairs, |pair, a, b| {
            pair.is_sensor && a.placed().touches(&b.placed())
        })
    }

    /// Each pair of [`contacts`](Self::contacts) or [`sensor_overlaps`](Self::sensor_overlaps)
    /// once, by ascending ids. The margin is for solid pairs alone.
    pub fn touching<'b>(&self, margin: Real, pairs: &'b mut [Pair]) -> Found<'b, Pair> {
        self.pairs_where(margin, pairs, |pair, a, b| {
            let mut is_touching = pair.is_sensor && a.placed().touches(&b.placed());
            if !pair.is_sensor {
                a.placed().each_manifold(&b.placed(), margin, &mut |_| is_touching = true);
            }
            is_touching
        })
    }

    /// The pairs that may be within `margin`, by ascending ids: those whose
    /// [`bounds`](Placed::bounds) are within it and 24 steps more along every axis. A heightfield's
    /// box reaches down without end. It includes all that are [`touching`](Self::touching).
    pub fn candidate_pairs<'b>(&self, margin: Real, pairs: &'b mut [Pair]) -> Found<'b, Pair> {
        self.pairs_where(margin, pairs, |_, _, _| true)
    }

    /// Visits each manifold of [`contacts`](Self::contacts) with its two shapes, in any order.
    pub(super) fn each_contact(&self, margin: Real, mut visit: impl FnMut(Manifold, [&Placed; 2])) {
        self.each_candidate(margin, |pair, a, b| {
            if !pair.is_sensor {
                let (a, b) = (a.placed(), b.placed());
                a.each_manifold(&b, margin, &mut |it| visit(it.with_ids(pair.a, pair.b), [&a, &b]));
            }
        });
    }

    fn pairs_where<'b>(
        &self,
        margin: Real,
        pairs: &'b mut [Pair],
        is_wanted: impl Fn(Pair, &Collider<S::Geometry>, &Collider<S::Geometry>) -> bool,
    ) -> Found<'b, Pair> {
        let mut pairs = Collector::new(pairs);
        self.each_candidate(margin, |pair, a, b| {
            if is_wanted(pair, a, b) {
                pairs.push(pair);
            }
        });
        pairs.finish_many()
    }

    /// The lower id always comes first, since a narrow phase need not be symmetric to the bit.
    fn each_candidate(
        &self,
        margin: Real,
        mut visit: impl FnMut(Pair, &Collider<S::Geometry>, &Collider<S::Geometry>),
    ) {
        // Reading the colliders of several pairs in one tight loop overlaps their cache misses.
        let mut offer = |batch: &mut [[u32; 2]]| {
            let mut kept = 0;
            for index in 0..batch.len() {
                let Some(&[a, b]) = batch.sure(index) else { break };
                if let (Some(first), Some(second)) = (self.slot(a), self.slot(b)) {
                    let pair = core::hint::select_unpredictable(first.0 < second.0, [a, b], [b, a]);
                    batch.put(kept, pair);
                    kept += usize::from(first.1.pairs_with(second.1));
                }
            }
            for &[a, b] in batch.head(kept) {
                if let (Some((a, lower)), Some((b, higher))) = (self.slot(a), self.slot(b)) {
                    visit(
                        Pair { a, b, is_sensor: lower.is_sensor | higher.is_sensor },
                        lower,
                        higher,
                    );
                }
            }
        };
        let (mut batch, mut len) = ([[0; 2]; 16], 0);
        self.close_slots(margin.max(Real::ZERO) + CULL_MARGIN, |a, b| {
            batch.put(len, [a, b]);
            len = (len + 1) % batch.len();
            if len == 0 {
                offer(&mut batch);
            }
        });
        offer(batch.head_mut(len));
    }
}
