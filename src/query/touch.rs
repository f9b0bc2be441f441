//! How one piece of the query lies to each piece of the target that is near it.

use super::cells;
use super::frame::{Frame, Pieces};
use crate::narrow::{self, Obstacle, Piece, Separation, Wanted};
use crate::{Dir, Real};

/// Two pieces that are within a margin, in their working frame.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) gap: Separation,
    /// The normal to report: the gap's, or a face's where the gap's is that of a seam.
    pub(super) normal: Dir,
    /// Whether the ground is level past that seam.
    pub(super) is_level: bool,
    /// Whether another piece rises over the closest point.
    pub(super) is_buried: bool,
    /// No point is reported with less distance than this.
    pub(super) least: i64,
}

pub(super) type VisitTouch<'v> = &'v mut dyn FnMut(&Pieces<'_>, &mut Touch);

impl Touch {
    pub(super) const BLANK: Self = Self {
        gap: Separation::BLANK,
        normal: Dir::Y,
        is_level: false,
        is_buried: false,
        least: i64::MIN,
    };

    /// Whether a face's normal stands in for the gap's.
    pub(super) fn is_at_seam(&self) -> bool {
        self.normal != self.gap.normal
    }

    /// Takes the normal from the gap and from a triangle's [inner edges](crate::shape::Surface::inner_edges).
    pub(super) fn settle(&mut self, pieces: &Pieces, inner: u8) {
        let face = match pieces.target {
            Obstacle::Piece(piece) if inner != 0 => {
                narrow::surface_normal(pieces.query, piece, inner, &self.gap)
            }
            Obstacle::Piece(_) | Obstacle::Plane(_) => None,
        };
        (self.normal, self.is_level) = (face.unwrap_or(self.gap.normal), inner & 7 == inner >> 3);
    }
}

impl Frame<'_, '_> {
    /// Visits the two pieces if their gap is at most `margin`.
    #[inline(never)]
    pub(super) fn with_touch(&self, pieces: &Pieces, margin: Real, visit: VisitTouch) {
        let (mut touch, points) = (Touch::BLANK, pieces.target.touches_at_a_point(pieces.query));
        let wanted = Wanted { reach: (margin + Real::STEP).fine(), points };
        if pieces.target.gap(pieces.query, wanted, &mut touch.gap).is_some()
            && Real::from_fine(touch.gap.distance) <= margin
        {
            touch.settle(pieces, self.inner_edges(pieces));
            // A cell that lies under others is not touched until they are passed.
            if self.settle_on_cell(pieces, &mut touch) == 0 || touch.gap.distance < 0 {
                visit(pieces, &mut touch);
            }
        }
    }

    /// If the target is voxels, takes the normal from the solid. Gives the length of solid that lies
    /// beyond the cell along it.
    #[inline(always)]
    pub(super) fn settle_on_cell(&self, pieces: &Pieces, touch: &mut Touch) -> i64 {
        let Some(cells) = &self.target.shape.cells() else { return 0 };
        let Some(way) = cells::way_out(cells, pieces, touch.gap.normal) else { return 0 };
        (touch.normal, touch.is_level) = (way.normal, touch.gap.distance < 0);
        way.beyond
    }

    /// Visits each piece of the target whose gap to one of the query is at most `margin`.
    #[inline(never)]
    pub(super) fn each_touch(
        &self,
        query: &Piece,
        query_slot: u32,
        margin: Real,
        visit: VisitTouch,
    ) {
        self.all_close_to(query, query_slot, margin, |pieces| {
            self.with_touch(pieces, margin, visit);
            true
        });
    }

    /// Those of the target's piece. Only a surface has any.
    #[cfg_attr(compact, inline(never))]
    pub(super) fn inner_edges(&self, pieces: &Pieces) -> u8 {
        self.target.shape.surface().map_or(0, |surface| surface.inner_edges(pieces.target_slot))
    }
}
