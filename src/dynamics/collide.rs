//! Replacing the contacts of the bodies that have moved.

use super::approach::{Encounter, Opponent, PieceBuffer};
use super::blanks;
use super::body::{BodyRecord, find};
use super::buffer::{BufferList, BufferRoom, Capacities};
use super::contact::{ContactRecord, pair_of};
use super::events::{ContactEvent, Hooks};
use super::room::Room;
use super::room::sealed::List;
use super::survey::Standing;
use crate::query::{Collector, Ranked};
use crate::small::{Occupied, Sure, insertion_sort};
use crate::{
    Body, Collider, Filter, Geometry, Id, Manifold, Memory, Phase, Placed, Real, Scene, Storage,
    Vec3, Wide, real,
};

/// Stands for two ids, and for a new contact between them, while those are sorted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PairKey {
    pub(super) pair: u64,
    pub(super) index: u32,
}

impl Ranked for PairKey {
    type Rank = (u64, u32);
    fn rank(&self) -> Self::Rank {
        (self.pair, self.index)
    }
}

/// Fills a list with these pairs in order, each with its place among them.
pub(super) fn sort_pairs(list: &mut impl List<PairKey>, pairs: impl ExactSizeIterator<Item = u64>) {
    list.fit(pairs.len(), PairKey::default());
    // With a place to spare, the collector makes no heap.
    list.add(PairKey::default());
    let mut sorted = Collector::new(list);
    pairs.zip(0..).for_each(|(pair, index)| sorted.push(PairKey { pair, index }));
    let len = sorted.finish_many().len();
    list.cut(len);
}

/// The lists in which contacts are found.
#[derive(Debug)]
pub(super) struct ContactSearch<R: Room> {
    found: R::PerContact<ContactRecord>,
    order: R::PerContact<PairKey>,
    buffer: PieceBuffer<R>,
    /// The bodies that a joint keeps from colliding, the lower id first.
    pub(super) joined: R::PerJoint<PairKey>,
}

impl<'m> ContactSearch<BufferRoom<'m>> {
    pub(super) fn new_in(room: Capacities, memory: &mut impl Memory<'m>) -> Option<Self> {
        let found = BufferList::new_in(room.contacts, blanks::contact(), memory);
        let order = BufferList::new_in(room.contacts, PairKey::default(), memory);
        let buffer = BufferList::new_in(room.pieces, Manifold::EMPTY, memory);
        let joined = BufferList::new_in(room.joints, PairKey::default(), memory);
        Some(Self { found: found?, order: order?, buffer: buffer?, joined: joined? })
    }
}

impl<R: Room> ContactSearch<R> {
    pub(super) const EMPTY: Self =
        Self { found: List::EMPTY, order: List::EMPTY, buffer: List::EMPTY, joined: List::EMPTY };

    pub(super) fn has_room(&self, contacts: usize, joints: usize) -> bool {
        contacts <= self.found.room() && joints <= self.joined.room()
    }

    /// Brings `contacts` up to date, and holds the bodies of those that find no room.
    #[inline(never)]
    pub(super) fn renew<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        bodies: &mut [BodyRecord],
        standings: &mut [Standing],
        contacts: &mut R::PerContact<ContactRecord>,
        hooks: &mut dyn Hooks,
    ) {
        let lasting = contacts.iter().filter(|it| holds(it, bodies, standings)).count();
        if lasting == contacts.len() && !standings.iter().any(|it| it.is_stale) {
            return;
        }
        self.search(scene, bodies, standings, contacts.room() - lasting);
        sort_pairs(&mut self.order, self.found.iter().map(ContactRecord::pair));

        let (mut next, mut last) = (0, None);
        contacts.keep(|old| {
            if holds(old, bodies, standings) {
                return true;
            }
            // What it rested on may be gone.
            for index in [old.body, old.other].map(|id| find(bodies, id)).into_iter().flatten() {
                if let Some(body) = bodies.sure_mut(index) {
                    body.wake();
                }
            }
            next += self.order.tail(next).iter().take_while(|it| it.pair < old.pair()).count();
            let heirs = self.order.tail(next).iter().take_while(|it| it.pair == old.pair());
            // One body finds all contacts of a pair, and leaves them side by side.
            let (first, count) =
                (heirs.clone().next().map_or(0, |it| it.index as usize), heirs.count());
            old.bequeath(self.found.tail_mut(first).head_mut(count));
            if count == 0 && old.is_touching && last.replace(old.pair()) != Some(old.pair()) {
                hooks.contact(&parting(old));
            }
            false
        });

        // Both lists are in order, so they merge from the back.
        let (mut old, mut end) = (contacts.len(), contacts.len() + self.found.len());
        let Some(&blank) = self.found.first() else { return };
        contacts.fit(end, blank);
        let (Some(mut contacts), Some(found)) =
            (Occupied::new(contacts), Occupied::new(&mut self.found))
        else {
            return;
        };
        for key in self.order.iter().rev() {
            while old > 0 && contacts[old - 1].pair() > key.pair {
                (old, end) = (old - 1, end - 1);
                contacts[end] = contacts[old];
            }
            end -= 1;
            contacts[end] = found[key.index];
        }
    }

    /// Finds at most `room` contacts. A body gets all that it looks for or none, so that the order of
    /// the broad phase does not matter.
    fn search<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        bodies: &mut [BodyRecord],
        standings: &mut [Standing],
        room: usize,
    ) {
        self.found.cut(0);
        let calm = standings.iter().filter(|it| !it.is_stale).map(Standing::extent).max();
        let calm_extent = calm.unwrap_or(Real::ZERO);
        let standings = core::cell::Cell::from_mut(standings).as_slice_of_cells();
        for index in (0..bodies.len())
            .filter(|&index| standings.sure(index).is_some_and(|it| it.get().is_stale))
        {
            let seeker =
                Seeker { scene, bodies, standings, joined: &self.joined, calm_extent, index };
            let (start, mut fits) = (self.found.len(), true);
            let has_pieces = seeker.each_contact::<R>(&mut self.buffer, &mut |contact| {
                fits &= contact
                    .is_ok_and(|contact| self.found.len() < room && self.found.add(*contact));
            });
            if fits && has_pieces {
                group_ground(self.found.tail_mut(start));
                continue;
            }
            self.found.cut(start);
            let hold = |index: usize| {
                standings.sure(index).inspect(|it| it.set(Standing { is_held: true, ..it.get() }));
            };
            hold(index);
            seeker.each_contact::<R>(&mut self.buffer, &mut |contact| {
                let ids = contact.map_or_else(|ids| ids, |it| [it.body, it.other]);
                ids.into_iter().filter_map(|id| find(bodies, id)).for_each(hold);
            });
            if let Some(body) = bodies.sure_mut(index) {
                body.surroundings = 0;
            }
        }
    }
}

/// A sweep adds contacts with one piece of ground after those with another. This puts each one's together.
fn group_ground(found: &mut [ContactRecord]) {
    let ground = found.iter().take_while(|it| it.is_ground).count();
    insertion_sort(found.head_mut(ground), |it| it.other);
}

/// Whether a contact is kept as it is.
fn holds(contact: &ContactRecord, bodies: &[BodyRecord], standings: &[Standing]) -> bool {
    let is_calm =
        |id| find(bodies, id).and_then(|index| standings.sure(index)).map(|it| !it.is_stale);
    is_calm(contact.body) == Some(true)
        && is_calm(contact.other) == (!contact.is_ground).then_some(true)
}

pub(super) fn parting(contact: &ContactRecord) -> ContactEvent {
    let ContactRecord { body, other, normal, materials: [_, material], .. } = *contact;
    ContactEvent {
        body,
        other,
        phase: Phase::Ended,
        point: Vec3::ZERO,
        normal,
        impulse: Wide::ZERO,
        material,
    }
}

/// Calls `ask` with the filter that sees the ground of a body with this collider.
pub(super) fn with_ground<S: Storage, T>(
    scene: &Scene<S>,
    own: &Collider<S::Geometry>,
    is_ground: impl Fn(Id) -> bool,
    ask: impl FnOnce(Filter) -> T,
) -> T {
    let sees = |id| is_ground(id) && scene.get(id).is_some_and(|other| own.pairs_with(other));
    ask(Filter::ALL.skip_sensors().with_predicate(&sees))
}

/// Takes a contact, or the two bodies whose manifolds did not fit the buffer.
type VisitContact<'v> = &'v mut dyn FnMut(Result<&ContactRecord, [Id; 2]>);

/// One body that looks for its contacts.
struct Seeker<'s, S> {
    scene: &'s Scene<S>,
    bodies: &'s [BodyRecord],
    standings: &'s [core::cell::Cell<Standing>],
    joined: &'s [PairKey],
    /// The greatest extent of a body that does not look.
    calm_extent: Real,
    index: usize,
}

impl<S: Storage> Seeker<'_, S> {
    #[inline(always)]
    fn body(&self, index: usize) -> Option<(&BodyRecord, Standing)> {
        Some((self.bodies.sure(index)?, self.standings.sure(index)?.get()))
    }

    /// Those with the ground come first. False if they did not fit the buffer.
    fn each_contact<R: Room>(&self, buffer: &mut PieceBuffer<R>, visit: VisitContact) -> bool {
        let Some((body, standing)) = self.body(self.index) else { return true };
        let Some(own) = self.scene.get(body.id).filter(|it| it.is_enabled && !it.is_sensor) else {
            return true;
        };
        let has_room = !standing.may_touch_ground || {
            let approach = Encounter {
                body: Body::trusted(own.shape.shape(), body.contact_pose),
                travel: standing.travel,
                margin: standing.margin + standing.swing,
                size: body.reach,
            };
            with_ground(
                self.scene,
                own,
                |id| find(self.bodies, id).is_none(),
                |filter| {
                    approach.each_manifold(
                        &Opponent::ground(self.scene, filter),
                        buffer,
                        &mut |it, lead| {
                            visit(Ok(&ContactRecord::new(
                                [body.id, it.a],
                                true,
                                it,
                                standing.center + lead,
                                lead,
                            )));
                        },
                    )
                },
            )
        };

        // Of two that both look, the one that goes farther finds the pair.
        let extent = standing.extent();
        let around = standing.bounds.grown(extent + extent.max(self.calm_extent) + real!(0.01));
        self.scene.all_around(&around, &Filter::ALL.skip_sensors(), |id, collider| {
            if let Some(index) = find(self.bodies, id).filter(|&index| index != self.index)
                && let Some((_, other)) = self.body(index)
                && (!other.is_stale || (other.extent(), index) < (extent, self.index))
                && own.pairs_with(collider)
            {
                self.meet::<R>([(self.index, own), (index, collider)], buffer, visit);
            }
            true
        });
        has_room
    }

    #[inline(never)]
    fn meet<R: Room>(
        &self,
        mut pair: [(usize, &Collider<S::Geometry>); 2],
        buffer: &mut PieceBuffer<R>,
        visit: VisitContact,
    ) {
        let precedence = |(index, _): (usize, _)| {
            (!self.bodies.sure(index).is_some_and(BodyRecord::is_dynamic), index)
        };
        if precedence(pair[1]) < precedence(pair[0]) {
            pair.swap(0, 1);
        }
        let Some((body, near)) = self.body(pair[0].0) else { return };
        let Some((other, far)) = self.body(pair[1].0) else { return };
        let (travel, margin) =
            (near.travel - far.travel, near.margin.max(far.margin) + near.swing + far.swing);
        let key = pair_of(body.id.min(other.id), body.id.max(other.id));
        if !body.is_dynamic()
            || !near.bounds.union(&near.bounds.shifted(travel)).grown(margin).overlaps(&far.bounds)
            || self.joined.binary_search_by_key(&key, |it| it.pair).is_ok()
        {
            return;
        }
        let approach = Encounter {
            body: Body::trusted(pair[0].1.shape.shape(), body.contact_pose),
            travel,
            margin,
            size: body.reach.min(other.reach),
        };
        let (ids, placed) =
            ([body.id, other.id], Placed::trusted(pair[1].1.shape.shape(), other.contact_pose));
        let has_room = approach.each_manifold(
            &Opponent::body(self.scene, other.id, &placed),
            buffer,
            &mut |it, lead| {
                visit(Ok(&ContactRecord::new(ids, false, it, near.center + lead, lead)));
            },
        );
        if !has_room {
            visit(Err(ids));
        }
    }
}
