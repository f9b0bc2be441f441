//! Contacts with ground of many pieces, which need not be of one shape.
//!
//! A mesh stores which of its edges are inner ones. Between tiles, parts and chunks that is found
//! when it is needed, from the pieces that lie at a contact's closest point.

use heapless::Vec;

use super::contacts::manifold;
use super::cover::{Covers, REMEMBERED, TouchSite};
use super::frame::{Frame, Pieces};
use super::touch::Touch;
use super::{CULL_MARGIN, Manifold};
use crate::math::Fine;
use crate::narrow::{Obstacle, Piece, Separation, Wanted};
use crate::small::IS_SMALL;
use crate::{Aabb, Dir, Id, MAX_ERROR, Placed, Real, Sphere, Unit, Vec3};

/// Faces whose heights differ by no more than this are flush.
const FLUSH: i64 = MAX_ERROR.fine();
/// Pieces that are no farther apart than this are neighbours.
const NEAR: Real = Real::from_bits(2 * MAX_ERROR.to_bits());

/// Colliders that count as one piece of ground.
#[derive(Clone, Copy)]
pub(crate) struct Colliders<'c> {
    /// Visits at least each one that touches a box.
    pub(crate) around: &'c dyn Fn(&Aabb, VisitCollider),
}

pub(crate) type VisitCollider<'v> = &'v mut dyn FnMut(Id, &Placed);
type VisitSite<'v> = &'v mut dyn FnMut(&TouchSite, &mut Touch);

impl Colliders<'_> {
    /// Visits the manifolds of `body` on what is exposed of the colliders, in any order. The body is
    /// no plane. It is `a` for the colliders that `is_first` accepts.
    pub(crate) fn each_exposed(
        self,
        body: &Placed,
        margin: Real,
        is_first: &dyn Fn(Id) -> bool,
        visit: &mut dyn FnMut(Id, &Manifold<()>),
    ) {
        for slot in body.shape.slots() {
            let (mut covers, mut touches) = (Covers::new(FLUSH), Vec::<_, REMEMBERED, u8>::new());
            let mut has_all = !IS_SMALL;
            self.each_touch(body, slot, margin, &mut |site, touch| {
                covers.offer(site, touch);
                has_all = has_all
                    && touches.push((site.collider, site.pieces.target_slot, *touch)).is_ok();
            });
            let judge: VisitSite = &mut |site, touch| {
                if !covers.admit(site, touch) {
                    return;
                }
                let (id, is_spare) =
                    (site.collider, touch.is_at_seam() && covers.repeat(site, touch));
                manifold(site.frame, site.pieces, touch, margin, is_first(id), &mut |manifold| {
                    // A lone closest point on a seam is not where the body rests.
                    if !(is_spare && manifold.points().iter().all(|point| point.feature == 0)) {
                        visit(id, manifold);
                    }
                });
            };
            if IS_SMALL || !has_all {
                self.each_touch(body, slot, margin, judge);
            } else if !touches.is_empty() {
                self.each_again(body, slot, margin, &mut touches, judge);
            }
        }
    }

    /// Visits the touches that [`each_touch`](Self::each_touch) found, each with its site.
    fn each_again(
        self,
        body: &Placed,
        query_slot: u32,
        margin: Real,
        touches: &mut [(Id, u32, Touch)],
        visit: VisitSite,
    ) {
        let Some(bounds) = body.piece_bounds(query_slot) else { return };
        (self.around)(
            &bounds.grown(margin.max(Real::ZERO) + CULL_MARGIN),
            &mut |collider, placed| {
                let frame = &Frame::new(placed, body);
                let Some(query) = &frame.query_piece(query_slot) else { return };
                for &mut (_, target_slot, ref mut touch) in
                    touches.iter_mut().filter(|it| it.0 == collider)
                {
                    frame.with_target(target_slot, None, |target| {
                        let pieces = &Pieces { query, query_slot, target, target_slot };
                        visit(&TouchSite { collider, frame, pieces }, touch);
                    });
                }
            },
        );
    }

    /// Visits each piece that is within `margin` of the body's piece in `slot`.
    fn each_touch(self, body: &Placed, slot: u32, margin: Real, visit: VisitSite) {
        let Some(bounds) = body.piece_bounds(slot) else { return };
        (self.around)(
            &bounds.grown(margin.max(Real::ZERO) + CULL_MARGIN),
            &mut |collider, placed| {
                let frame = &Frame::new(placed, body);
                let Some(query) = &frame.query_piece(slot) else { return };
                frame.each_touch(query, slot, margin, &mut |pieces, touch| {
                    let site = &TouchSite { collider, frame, pieces };
                    if !touch.is_at_seam() {
                        self.expose(site, touch);
                    }
                    visit(site, touch);
                });
            },
        );
    }

    /// If a neighbour rises over the plane of a touch, says so, and gives it the normal of the face
    /// that the neighbour continues.
    #[inline(never)]
    fn expose(self, site: &TouchSite, touch: &mut Touch) {
        let Pieces { query, target, target_slot, .. } = *site.pieces;
        if !touch.gap.has_points {
            let (normal, distance) = (touch.gap.normal, touch.gap.distance);
            target.gap(query, Wanted::ALL, &mut touch.gap);
            (touch.gap.normal, touch.gap.distance) = (normal, distance);
        }
        let point = site.frame.world().point(touch.gap.on_b);
        let (probe, mut junction) =
            (Placed::trusted(Sphere::POINT.into(), point.into()), Junction::new(site, touch));
        (self.around)(&Aabb::around(point, Vec3::splat(NEAR)), &mut |collider, placed| {
            let frame = &Frame::new(placed, &probe);
            let Some(probe) = &frame.query_piece(0) else { return };
            frame.each_touch(probe, 0, NEAR, &mut |pieces, near| {
                if (collider, pieces.target_slot) != (site.collider, target_slot) {
                    junction.meet(frame, pieces, near.gap.distance);
                }
            });
        });
        touch.is_buried = junction.is_buried;
        if let Some(face) = junction.way_out() {
            (touch.normal, touch.is_level) = (face.own_normal, face.is_flush);
        }
    }
}

/// A face of the touched piece that the middle of the body lies in front of.
struct Way {
    /// In the piece's working frame, and in the world.
    own_normal: Dir,
    normal: Dir,
    /// From its plane to the body, and from the closest point up to its plane.
    gap: i64,
    height: i64,
    /// A neighbour continues it in its plane, or bends up from it by less than 60 degrees.
    is_flush: bool,
    is_creased: bool,
    /// A bit for each other face that is continued by a neighbour which rises over this one.
    under: u8,
}

/// What the neighbours at a closest point do to the touched piece.
struct Junction {
    /// The touch's true normal, in the world.
    normal: Dir,
    is_buried: bool,
    /// The nearest to the body.
    faces: Vec<Way, 4, u8>,
}

impl Junction {
    fn new(site: &TouchSite, touch: &Touch) -> Self {
        let (Pieces { query, target, .. }, mut faces) = (site.pieces, Vec::<Way, 4, u8>::new());
        if let Obstacle::Piece(piece) = target {
            piece.each_outward_face(&mut |face| {
                let height = piece.interval(face, touch.gap.on_b)[1] + piece.radius;
                let [low, high] = query.interval(face, touch.gap.on_b);
                if low + high < 2 * height {
                    return;
                }
                let way = Way {
                    own_normal: face,
                    normal: site.frame.world_dir(face),
                    gap: low - height,
                    height,
                    is_flush: false,
                    is_creased: false,
                    under: 0,
                };
                if let Err(way) = faces.push(way)
                    && let Some(deepest) = faces.iter_mut().min_by_key(|way| way.gap)
                    && way.gap > deepest.gap
                {
                    *deepest = way;
                }
            });
        }
        Self { normal: site.frame.world_dir(touch.gap.normal), is_buried: false, faces }
    }

    fn mask(&self, is_set: impl Fn(&Way) -> bool) -> u8 {
        self.faces.iter().rev().fold(0, |mask, way| mask << 1 | u8::from(is_set(way)))
    }

    /// The nearest face that a neighbour continues, if the touch is buried. The side of a tile is
    /// not one: it lies under the next tile, which continues the open top.
    fn way_out(&self) -> Option<&Way> {
        let open = self.mask(|way| way.under == 0);
        let is_way_out = |way: &&Way| (way.is_flush || way.is_creased) && way.under & open == 0;
        self.faces.iter().filter(is_way_out).max_by_key(|way| way.gap).filter(|_| self.is_buried)
    }

    /// Takes in a neighbour, whose query is the closest point. Their order does not matter.
    fn meet(&mut self, frame: &Frame, neighbour: &Pieces, distance: i64) {
        let height = |normal| {
            let gap = neighbour.target.separation(neighbour.query, frame.frame_dir(normal));
            gap.map_or(i64::MAX / 2, |gap| -gap)
        };
        // The normal's own error tilts its plane into a large neighbour.
        let lever =
            if let Obstacle::Piece(piece) = neighbour.target { piece.ball().radius } else { 0 };
        let rises = distance < -FLUSH || height(self.normal) > FLUSH + (lever >> 12);
        self.is_buried |= rises;

        let rise = |way: &Way| height(way.normal) - way.height;
        let continued = self.mask(|way| rise(way).abs() <= FLUSH);
        for way in &mut self.faces {
            let rise = rise(way);
            way.is_flush |= rise.abs() <= FLUSH;
            way.under |= if rise > FLUSH { continued } else { 0 };
            way.is_creased |= rises
                && way.height <= NEAR.fine()
                && looks_along(neighbour.query, neighbour.target, frame.frame_dir(way.normal));
        }
    }
}

/// Whether the neighbour's surface beside `point` is within 60 degrees of a face's.
fn looks_along(point: &Piece, neighbour: &Obstacle, face: Dir) -> bool {
    let (above, mut gap) =
        (point.shifted(Fine::stretch(face.to_bits(), 8 * NEAR.fine())), Separation::BLANK);
    neighbour.gap(&above, Wanted::ALL, &mut gap).is_some()
        && gap.distance > 0
        && gap.normal.dot(face) > Unit::HALF
}
