//! Judging a contact by the others that the same piece of a body has.
//!
//! One triangle cannot tell a ledge from a wall: a box that is sunk in the top also touches the back
//! of the wall below. But a contact whose normal is the true one gives a plane, a *cover*. A body
//! that is pushed out to that plane is also clear of each piece that lies wholly behind it.

use heapless::Vec;

use super::frame::{Frame, Pieces};
use super::touch::{Touch, VisitTouch};
use crate::math::Fine;
use crate::math::exact::STEP;
use crate::narrow::Piece;
use crate::small::IS_SMALL;
use crate::{Dir, Id, Real, Unit};

/// The cosine of one degree. Normals that are nearer than that are the same to a solver.
const AGREEING: Unit = Unit::ratio(99_985, 100_000);
/// By how much one cosine must pass another for its normal to be the better backed.
const CLEARLY: Unit = Unit::ratio(1, 16);
/// How many touches are remembered, to spare finding them a second time.
pub(super) const REMEMBERED: usize = if IS_SMALL { 0 } else { 48 };

#[derive(Clone, Copy)]
struct Cover {
    /// In the world.
    normal: Dir,
    distance: i64,
    /// Deepest first, and then by collider and piece.
    order: (i64, Id, u32),
}

impl Cover {
    /// Its normal to an eighth. Only the deepest of a bearing is kept, so that a floor leaves room for a wall.
    fn bearing(&self) -> [i32; 3] {
        self.normal.to_bits().map(|part| (part + (1 << 26)) >> 27)
    }
}

/// The deepest few covers of one piece of a body. They do not depend on the order of the offers.
pub(super) struct Covers {
    deepest: Vec<Cover, 4, u8>,
    /// How far a piece may rise over a plane and still lie behind it.
    slack: i64,
}

/// A touch, and where it is.
#[derive(Clone, Copy)]
pub(super) struct TouchSite<'s> {
    pub(super) collider: Id,
    pub(super) frame: &'s Frame<'s, 's>,
    pub(super) pieces: &'s Pieces<'s>,
}

fn agree(a: Dir, b: Dir) -> bool {
    a.dot(b) >= AGREEING
}

impl Covers {
    /// For the triangles of one surface, which share their corners exactly.
    pub(super) const OF_A_SURFACE: Self = Self::new(4 * STEP);

    pub(super) const fn new(slack: i64) -> Self {
        Self { deepest: Vec::new(), slack }
    }

    fn cover(&self, site: &TouchSite, touch: &Touch) -> Cover {
        let (normal, distance) = (touch.gap.normal, touch.gap.distance);
        // Of a top and the back of a wall that are equally deep, the top comes first.
        let is_back = site.pieces.target.faces_along(-Fine::of(normal.to_bits()));
        let number = site.frame.target.shape.piece_id(site.pieces.target_slot).number();
        Cover {
            normal: site.frame.world_dir(normal),
            distance,
            order: (distance + i64::from(is_back) * self.slack, site.collider, number.unwrap_or(0)),
        }
    }

    #[inline(never)]
    pub(super) fn offer(&mut self, site: &TouchSite, touch: &Touch) {
        if !agree(touch.normal, touch.gap.normal) {
            return;
        }
        let (new, is_full) = (self.cover(site, touch), self.deepest.is_full());
        let rival = match self.deepest.iter().position(|cover| cover.bearing() == new.bearing()) {
            Some(index) => self.deepest.get_mut(index),
            None => self.deepest.iter_mut().filter(|_| is_full).max_by_key(|cover| cover.order),
        };
        match rival {
            Some(rival) if new.order < rival.order => *rival = new,
            Some(_) => {}
            None => _ = self.deepest.push(new),
        }
    }

    /// Whether a touch is to be reported. If so, it limits the depth that a face's normal may give it.
    #[inline(never)]
    pub(super) fn admit(&self, site: &TouchSite, touch: &mut Touch) -> bool {
        let (normal, distance) = (site.frame.world_dir(touch.normal), touch.gap.distance);
        let is_behind = |cover: &Cover| {
            let direction = site.frame.frame_dir(cover.normal);
            let gap = site.pieces.target.separation(site.pieces.query, direction);
            gap.is_some_and(|gap| gap >= cover.distance - self.slack)
        };
        let is_hidden = if agree(touch.normal, touch.gap.normal) {
            // A true contact gives way only to an earlier one, so the first of all always stays.
            self.deepest.iter().any(|cover| {
                let is_apart =
                    !agree(cover.normal, normal) || cover.distance < distance - self.slack;
                (cover.normal.dot(normal) < Unit::HALF || touch.is_buried && is_apart)
                    && is_behind(cover)
                    && cover.order < self.cover(site, touch).order
            })
        } else {
            // If a cover pushes the way that the gap's own normal does, the face's is the false one.
            let as_deep =
                self.deepest.iter().filter(|cover| cover.distance <= distance + self.slack);
            let backing = |normal| as_deep.clone().map(|cover| cover.normal.dot(normal)).max();
            backing(site.frame.world_dir(touch.gap.normal)) > backing(normal).map(|it| it + CLEARLY)
                || as_deep.clone().any(|cover| !agree(cover.normal, normal) && is_behind(cover))
        };
        let deepest = self.deepest.iter().map(|cover| cover.distance).min().filter(|&it| it < 0);
        // A narrow body in a seam of level ground can leave each piece sideways, but not the ground.
        let has_true_depth = touch.is_level && (touch.is_buried || deepest.is_none());
        if touch.is_at_seam() && !has_true_depth {
            touch.least = deepest.map_or(distance, |deepest| deepest.min(distance));
        }
        !is_hidden
    }

    /// Whether an earlier contact has the same normal as this one.
    pub(super) fn repeat(&self, site: &TouchSite, touch: &Touch) -> bool {
        let (normal, order) = (site.frame.world_dir(touch.normal), self.cover(site, touch).order);
        self.deepest.iter().any(|cover| agree(cover.normal, normal) && cover.order < order)
    }
}

impl Frame<'_, '_> {
    /// The site of two pieces where there is only one collider.
    pub(super) fn site<'s>(&'s self, pieces: &'s Pieces<'s>) -> TouchSite<'s> {
        TouchSite { collider: Id(0), frame: self, pieces }
    }

    /// [`each_touch`](Self::each_touch) on a surface, without those that others cover.
    pub(super) fn each_uncovered(
        &self,
        query: &Piece,
        query_slot: u32,
        margin: Real,
        visit: VisitTouch,
    ) {
        let (mut covers, mut touches) = (Covers::OF_A_SURFACE, Vec::<_, REMEMBERED, u8>::new());
        let mut has_all = !IS_SMALL;
        self.each_touch(query, query_slot, margin, &mut |pieces, touch| {
            covers.offer(&self.site(pieces), touch);
            has_all = has_all && touches.push((pieces.target_slot, *touch)).is_ok();
        });
        let judge: VisitTouch = &mut |pieces, touch| {
            if covers.admit(&self.site(pieces), touch) {
                visit(pieces, touch);
            }
        };
        if IS_SMALL || !has_all {
            return self.each_touch(query, query_slot, margin, judge);
        }
        for &mut (target_slot, ref mut touch) in &mut touches {
            self.with_target(target_slot, None, |target| {
                judge(&Pieces { query, query_slot, target, target_slot }, touch);
            });
        }
    }
}
