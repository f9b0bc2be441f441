//! One manifold for each normal of a pair of colliders.

use core::borrow::Borrow;

use heapless::Vec;

use super::found::Collector;
use super::seam::Colliders;
use super::{Contact, Found, Manifold};
use crate::narrow::{ContactFrame, gives_way, widest};
use crate::small::{Sure, insertion_sort};
use crate::{Body, Digest, Id, Placed, Real, Status, Unit};

/// The cosine of three degrees. Manifolds whose normals are nearer than that become one.
const ALIKE: Unit = Unit::ratio(99_863, 100_000);

/// Gathers manifolds in a caller's buffer, and merges them there, a group at a time.
pub(crate) struct Merger<'b, A, B> {
    buffer: &'b mut [Manifold<A, B>],
    len: usize,
    overflowed: bool,
}

impl<'b, A: Copy + Ord, B: Copy + Ord> Merger<'b, A, B> {
    pub(crate) fn new(buffer: &'b mut [Manifold<A, B>]) -> Self {
        Self { buffer, len: 0, overflowed: false }
    }

    /// Adds what `gather` finds, merged. No other group has a manifold of the same two colliders.
    pub(crate) fn add_group(&mut self, gather: impl FnOnce(&mut Collector<Manifold<A, B>>)) {
        let mut group = Collector::new(self.buffer.tail_mut(self.len));
        gather(&mut group);
        let found = group.finish();
        self.overflowed |= found.overflowed();
        let (mut start, end) = (self.len, self.len + found.len());
        while let Some((merged, used)) = merge_deepest(self.buffer.head_mut(end).tail_mut(start)) {
            self.buffer.put(self.len, merged);
            (self.len, start) = (self.len + 1, start + used);
        }
    }

    pub(crate) fn finish(self) -> Found<'b, Manifold<A, B>> {
        Collector::of(self.buffer, self.len, self.overflowed).finish_many()
    }
}

/// Merges the deepest manifold of the first pair of colliders with those like it. They are moved to
/// the front, and counted. `None` if there are none.
fn merge_deepest<A: Copy + Ord, B: Copy + Ord>(
    manifolds: &mut [Manifold<A, B>],
) -> Option<(Manifold<A, B>, usize)> {
    let first = *manifolds.first()?;
    let len = manifolds.iter().take_while(|it| (it.a, it.b) == (first.a, first.b)).count();
    let distance = |it: &&Manifold<A, B>| it.points().iter().map(|point| point.distance).min();
    let mut merged = *manifolds.head(len).iter().min_by_key(distance).unwrap_or(&first);
    let mut used = 0;
    for index in 0..len {
        if manifolds.sure(index)?.normal.dot(merged.normal) >= ALIKE {
            manifolds.exchange(used, index);
            used += 1;
        }
    }
    if manifolds.head(used).iter().any(|it| it.status.is_marked()) {
        merged.status = Status::Marked;
    }
    reduce(manifolds.head(used), &mut merged);
    Some((merged, used))
}

/// Gives `merged` the deepest of the manifolds' points, and others that span their area.
fn reduce<A: Copy, B: Copy>(manifolds: &[Manifold<A, B>], merged: &mut Manifold<A, B>) {
    // The triangle is no part of a feature, so a corner keeps its own as it slides over a mesh.
    let points = manifolds.iter().flat_map(|it| {
        let parts = [it.piece_a.part, it.piece_b.part].map(|part| part.unwrap_or(0));
        let salt = if parts == [0, 0] { 0 } else { Digest::of(&parts) as u32 };
        it.points().iter().map(move |point| Contact { feature: point.feature ^ salt, ..*point })
    });
    let Some(deepest) = points.clone().min_by_key(|contact| contact.distance) else { return };
    let offset = |contact: Contact| contact.point.fine() - deepest.point.fine();
    let span = points.clone().map(|contact| offset(contact).length_bound()).fold(0, i64::max);
    let frame = ContactFrame::new(merged.normal, span);
    let place = |contact| frame.place(offset(contact));

    let mut kept: Vec<Contact, 4, u8> = widest(points, place);
    if kept.iter().all(|kept| kept.distance > deepest.distance + Real::STEP)
        && kept.push(deepest).is_err()
        && let Some(kept) = kept.first_chunk_mut()
    {
        let corner = gives_way(kept, |&contact| place(contact), [0; 3]);
        *corner = Contact { feature: corner.feature, ..deepest };
    }
    insertion_sort(&mut kept, |contact| (contact.feature >> 2, contact.point.to_bits()));
    merged.clear();
    for (&contact, index) in kept.iter().zip(0..) {
        // Two triangles can give the same feature, so the last two bits tell them apart.
        let twins =
            kept.iter().take(index).filter(|it| it.feature >> 2 == contact.feature >> 2).count();
        merged.push(Contact { feature: contact.feature & !3 | twins as u32, ..contact });
    }
}

impl Placed<'_> {
    /// The manifolds that a solver should get: one for each normal, and none on a face or an edge
    /// that a neighbouring part or triangle covers. This shape is `a`.
    ///
    /// The buffer needs room for those of [`contacts_with`](Self::contacts_with), which are merged in it.
    pub fn merged_contacts_with<'q, 'b>(
        &self,
        body: impl Borrow<Body<'q>>,
        margin: Real,
        manifolds: &'b mut [Manifold<()>],
    ) -> Found<'b, Manifold<()>> {
        let mut merger = Merger::new(manifolds);
        merger.add_group(|group| {
            self.each_exposed_with(body.borrow(), margin, &mut |manifold| group.push(*manifold));
        });
        merger.finish()
    }

    /// Visits the manifolds of two shapes, without the seams of the one that has more claim to be
    /// ground. This shape is `a`.
    pub(crate) fn each_exposed_with(
        &self,
        other: &Placed,
        margin: Real,
        visit: &mut dyn FnMut(&Manifold<()>),
    ) {
        let claim = |placed: &Placed| (placed.precedence(), placed.shape.has_parts());
        let is_flipped = claim(other) > claim(self);
        let (ground, body) = if is_flipped { (other, self) } else { (self, other) };
        if !ground.shape.has_parts() {
            return self.each_manifold(other, margin, visit);
        }
        let ground = Colliders { around: &|_, visit| visit(Id(0), ground) };
        ground.each_exposed(body, margin, &|_| is_flipped, &mut |_, manifold| visit(manifold));
    }
}
