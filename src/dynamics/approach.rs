//! The manifolds of a body with what it touches, or will strike within the tick.
//!
//! A slow body gets them within a margin that holds its travel. For a fast one that margin would
//! catch corners that it only passes, so a sweep finds where it strikes, and they are taken there.

use super::room::sealed::{List, Lists};
use crate::query::Merger;
use crate::{
    Body, Dir, Filter, Id, Manifold, Placed, Pose, Real, Scene, Storage, Sweep, SweepHit, Vec3,
    real,
};

/// How many pieces along a sweep are looked at. The first ones may be seams of the floor.
const HITS: usize = 6;

/// The manifolds of one body and its opponent, before they are merged and after.
pub(super) type PieceBuffer<R> = <R as Lists>::PerPiece<Manifold<Id, ()>>;

/// What a body may run into.
pub(super) struct Opponent<'o, S> {
    scene: &'o Scene<S>,
    /// It is there for a body too, so that a bound on the stack can follow its predicate.
    filter: Filter<'o>,
    /// `None` for the ground, which is what the filter accepts.
    body: Option<(Id, &'o Placed<'o>)>,
}

/// A body's way in one tick, as its opponent sees it.
pub(super) struct Encounter<'a> {
    pub(super) body: Body<'a>,
    pub(super) travel: Vec3,
    /// What its spin, its fall and its being struck may add.
    pub(super) margin: Real,
    /// The reach of the smaller of the two.
    pub(super) size: Real,
}

/// Takes a manifold whose `b` is the body, and how far ahead the body was put for it.
pub(super) type VisitManifold<'v> = &'v mut dyn FnMut(&Manifold<Id, ()>, Vec3);

impl Encounter<'_> {
    /// False if the buffer has too little room.
    pub(super) fn each_manifold<S: Storage>(
        &self,
        opponent: &Opponent<S>,
        buffer: &mut impl List<Manifold<Id, ()>>,
        visit: VisitManifold,
    ) -> bool {
        let distance = self.travel.length();
        if distance <= (self.size / 2).clamp(real!(0.01), real!(0.1)) {
            let margin = self.margin + distance;
            return opponent.touch(&self.body, margin, buffer, &mut |it| visit(it, Vec3::ZERO));
        }
        // It slides along what it touches now. What lies ahead is left to the sweep.
        let mut travel = self.travel;
        let mut has_room = opponent.touch(&self.body, self.margin, buffer, &mut |manifold| {
            let is_touching = manifold.points().iter().any(|point| point.distance <= real!(0.001));
            if is_touching {
                travel -= manifold.normal * travel.along(manifold.normal).min(Real::ZERO);
            }
            if is_touching || !opposes(manifold.normal, self.travel) {
                visit(manifold, Vec3::ZERO);
            }
        });
        let (start, mut has_struck) = (self.body.pose(), false);
        let sweep = Sweep::new(self.body, travel).ok().map(Sweep::skip_started_inside);
        for position in opponent.strikes(sweep, travel).into_iter().flatten() {
            let Ok(there) = Body::new(self.body.shape(), Pose { position, ..start }) else { break };
            // A blow at one corner swings the others in, as far as the rest of the travel goes.
            let rest = (start.position + travel - position).length().min(self.size);
            has_room &= opponent.touch(&there, self.margin + rest, buffer, &mut |manifold| {
                if opposes(manifold.normal, travel) {
                    has_struck = true;
                    visit(manifold, position - start.position);
                }
            });
            if has_struck {
                break;
            }
        }
        has_room
    }
}

/// Whether the travel goes into a surface by more than a resting body's would.
fn opposes(normal: Dir, travel: Vec3) -> bool {
    travel.along(normal) < real!(-0.004)
}

impl<'o, S: Storage> Opponent<'o, S> {
    pub(super) fn ground(scene: &'o Scene<S>, filter: Filter<'o>) -> Self {
        Self { scene, filter, body: None }
    }

    pub(super) fn body(scene: &'o Scene<S>, id: Id, placed: &'o Placed<'o>) -> Self {
        Self { scene, filter: Filter::ALL, body: Some((id, placed)) }
    }

    #[inline(never)]
    fn touch(
        &self,
        body: &Body,
        margin: Real,
        buffer: &mut impl List<Manifold<Id, ()>>,
        visit: &mut dyn FnMut(&Manifold<Id, ()>),
    ) -> bool {
        with_room(buffer, Manifold::EMPTY, |buffer| {
            let found = match &self.body {
                None => self.scene.merged_contacts_with(body, margin, self.filter, buffer),
                Some((id, other)) if other.shape().has_parts() || body.shape().has_parts() => {
                    let mut merger = Merger::new(buffer);
                    merger.add_group(|group| {
                        other.each_exposed_with(body, margin, &mut |it| {
                            group.push(it.with_ids(*id, ()))
                        });
                    });
                    merger.finish()
                }
                Some((id, other)) => {
                    other.each_manifold(body, margin, &mut |it| visit(&it.with_ids(*id, ())));
                    return Some(());
                }
            };
            (!found.overflowed()).then(|| found.iter().for_each(&mut *visit))
        })
    }

    /// The first positions on its way at which a sweep by `travel` runs into a piece.
    #[inline(never)]
    pub(super) fn strikes(&self, sweep: Option<Sweep>, travel: Vec3) -> [Option<Vec3>; HITS] {
        fn positions<I>(hits: &[SweepHit<I>], travel: Vec3) -> [Option<Vec3>; HITS] {
            let mut hits = hits.iter().filter(|hit| opposes(hit.normal, travel));
            core::array::from_fn(|_| hits.next().map(|hit| hit.position))
        }
        let Some(sweep) = sweep else { return [None; HITS] };
        match &self.body {
            None => positions(
                &self.scene.sweep_all(sweep, self.filter, &mut [SweepHit::EMPTY; HITS]),
                travel,
            ),
            Some((_, other)) => {
                positions(&other.sweep_all(sweep, &mut [SweepHit::EMPTY; HITS]), travel)
            }
        }
    }
}

/// Grows the buffer until `ask` has room in it. False if it cannot.
fn with_room<T: Copy>(
    buffer: &mut impl List<T>,
    blank: T,
    mut ask: impl FnMut(&mut [T]) -> Option<()>,
) -> bool {
    while ask(buffer).is_none() {
        let len = buffer.len();
        buffer.fit((4 * len).max(16), blank);
        if buffer.len() == len {
            return false;
        }
    }
    true
}
