//! Contact manifolds between two shapes.

use core::borrow::Borrow;

use super::Found;
use super::found::{Collector, Ranked};
use super::frame::{Frame, Pieces};
use super::hit::Name;
use super::touch::{Touch, VisitTouch};
use crate::math::digest_fields;
use crate::narrow::{self, ManifoldRequest};
use crate::shape::Form;
use crate::small::Sure;
use crate::{Body, Digest, Digestible, Dir, Id, PieceId, Placed, Real, Status, Vec3};

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Contact {
    /// The point on `a`. That on `b` lies `distance` from it along the normal.
    pub point: Vec3,
    /// The gap along the normal here, or minus the depth.
    pub distance: Real,
    /// An id for the corners and edges that meet here. It stays the same from tick to tick while
    /// they do, so a solver can carry its impulses over.
    #[doc(alias = "feature id")]
    pub feature: u32,
}

/// Where one piece of `a` and one of `b` touch: a normal and one to four points.
///
/// Manifolds are ordered by `a`, `b`, and then their pieces. A side that is no collider of a scene
/// has `()` for its id.
///
/// ```
/// use samehit::{Body, Cuboid, Dir, Manifold, Placed, Plane, Vec3, real, vec3};
/// let floor = Placed::new(Plane::new(Dir::Y), Vec3::ZERO)?;
/// let block = Body::new(Cuboid::new(vec3!(1, 1, 1))?, vec3!(0, 0.75, 0))?;
/// let mut buffer = [Manifold::EMPTY; 4];
/// let manifold = floor.contacts_with(block, real!(0.02), &mut buffer)[0];
/// assert_eq!((manifold.normal, manifold.points().len()), (Dir::Y, 4));
/// assert!(manifold.points().iter().all(|contact| contact.distance == real!(-0.25)));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Manifold<A = Id, B = A> {
    /// The first collider.
    pub a: A,
    /// The second collider.
    pub b: B,
    /// The piece of `a`.
    pub piece_a: PieceId,
    /// The piece of `b`.
    pub piece_b: PieceId,
    /// From `a` toward `b`.
    pub normal: Dir,
    /// [`Status::Marked`] if the depth may be too large, and otherwise [`Status::Plain`].
    pub status: Status,
    len: u8,
    points: [Contact; 4],
}

impl<A, B> Manifold<A, B> {
    /// The points, in order of feature.
    pub fn points(&self) -> &[Contact] {
        self.points.head(self.len.into())
    }

    /// Adds a point, if there is room.
    pub(super) fn push(&mut self, contact: Contact) {
        if let Some(free) = self.points.get_mut(usize::from(self.len)) {
            (*free, self.len) = (contact, self.len + 1);
        }
    }

    pub(super) fn clear(&mut self) {
        (self.points, self.len) = Default::default();
    }
}

impl<A: Name, B: Name> Manifold<A, B> {
    /// A blank to fill a buffer with.
    pub const EMPTY: Self = Self {
        a: A::ANY,
        b: B::ANY,
        piece_a: PieceId::WHOLE,
        piece_b: PieceId::WHOLE,
        normal: Dir::Y,
        status: Status::Plain,
        len: 0,
        points: [Contact { point: Vec3::ZERO, distance: Real::ZERO, feature: 0 }; 4],
    };
}

impl Manifold<()> {
    /// The same manifold between the colliders `a` and `b`.
    pub const fn with_ids<A, B>(&self, a: A, b: B) -> Manifold<A, B> {
        let Self { piece_a, piece_b, normal, status, len, points, .. } = *self;
        Manifold { a, b, piece_a, piece_b, normal, status, len, points }
    }
}

impl<A: Copy + Ord, B: Copy + Ord> Ranked for Manifold<A, B> {
    type Rank = (A, B, u64);

    fn rank(&self) -> Self::Rank {
        (self.a, self.b, self.piece_a.rank_with(&self.piece_b))
    }
}

digest_fields!(Contact: point, distance, feature);

impl<A: Digestible, B: Digestible> Digestible for Manifold<A, B> {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.a).add(&self.b).add(&self.piece_a).add(&self.piece_b);
        digest.add(&self.normal).add(&self.status).add(self.points());
    }
}

impl Placed<'_> {
    /// A manifold for each pair of pieces whose gap is at most `margin`. This shape is `a`.
    ///
    /// Where the surface of a mesh, a heightfield or voxels runs on flat or concave past an edge, the normal
    /// is the face's and never the edge's. A triangle that lies behind a deeper contact, as a wall
    /// does under a ledge, has no manifold.
    pub fn contacts_with<'q, 'b>(
        &self,
        body: impl Borrow<Body<'q>>,
        margin: Real,
        manifolds: &'b mut [Manifold<()>],
    ) -> Found<'b, Manifold<()>> {
        let mut manifolds = Collector::new(manifolds);
        self.each_manifold(body.borrow(), margin, &mut |manifold| manifolds.push(*manifold));
        manifolds.finish_many()
    }

    /// Of two shapes, the one with more of this is the target: a plane must be, and a surface or
    /// voxels should be, for their seams to count.
    pub(crate) fn precedence(&self) -> u8 {
        match self.shape.form() {
            Form::Plane(_) => 2,
            Form::Convex(_) | Form::Surface(_) | Form::Parts(_) => self.shape.knows_seams().into(),
        }
    }

    /// The same in any order, for any other shape. Two planes have none.
    pub(crate) fn each_manifold(
        &self,
        other: &Placed<'_>,
        margin: Real,
        visit: &mut dyn FnMut(&Manifold<()>),
    ) {
        if self.precedence().min(other.precedence()) == 2 {
            return;
        }
        let is_flipped = other.precedence() > self.precedence();
        let (target, query) = if is_flipped { (other, self) } else { (self, other) };
        let frame = Frame::new(target, query);
        let visit: VisitTouch =
            &mut |pieces, touch| manifold(&frame, pieces, touch, margin, is_flipped, visit);
        if frame.with_sole_pieces(|pieces| frame.with_touch(pieces, margin, visit)).is_none() {
            frame.all_query_pieces(Some(margin), |query, slot| {
                match target.shape.knows_seams() {
                    true => frame.each_uncovered(query, slot, margin, visit),
                    false => frame.each_touch(query, slot, margin, visit),
                }
                Some(margin)
            });
        }
    }
}

/// Visits the manifold of two pieces. The target is `a`, or `b` if `is_flipped`.
#[inline(never)]
pub(super) fn manifold(
    frame: &Frame,
    pieces: &Pieces,
    touch: &mut Touch,
    margin: Real,
    is_flipped: bool,
    visit: &mut dyn FnMut(&Manifold<()>),
) {
    let (world, Touch { gap, normal, least, .. }) = (frame.world(), touch);
    let (target, query) = (
        frame.target.shape.piece_id(pieces.target_slot),
        frame.query.shape.piece_id(pieces.query_slot),
    );
    let (piece_a, piece_b, outward) = if is_flipped {
        (query, target, -world.dir(*normal))
    } else {
        (target, query, world.dir(*normal))
    };
    let status = Status::marked_if(gap.marked);
    let mut manifold = Manifold { piece_a, piece_b, normal: outward, status, ..Manifold::EMPTY };
    let request = ManifoldRequest { normal: *normal, margin: margin.fine(), is_on_a: is_flipped };
    narrow::each_contact_point(pieces.query, pieces.target, gap, &request, |found| {
        let distance = Real::from_fine(found.distance.max(*least));
        manifold.push(Contact {
            point: world.point(found.point),
            distance,
            feature: found.feature,
        });
    });
    visit(&manifold);
}
