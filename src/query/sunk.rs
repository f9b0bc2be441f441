//! A sweep that starts sunk in a surface or in voxels, at a seam of level ground.
//!
//! The shortest way out of one triangle may lead into the next. There the way out is along the
//! face, unless the body's other contacts show that this face is the back of a wall.

use super::cover::Covers;
use super::frame::{Frame, Pieces};
use super::touch::Touch;
use crate::narrow::{self, CastResult, Piece};
use crate::{Dir, Real};

/// Takes where one piece stops another, and gives the distance within which hits still matter.
pub(super) type VisitLanding<'v> = &'v mut dyn FnMut(&Frame, &Pieces, &CastResult) -> Option<Real>;

/// The start of a cast as a touch, in which only flat edges are seams, and the solid that lies beyond a cell.
fn touch(frame: &Frame, pieces: &Pieces, result: &CastResult) -> (Touch, i64) {
    let (inner, mut touch) = (frame.inner_edges(pieces), Touch { gap: result.gap, ..Touch::BLANK });
    let flat = inner & inner >> 3;
    touch.settle(pieces, flat | flat << 3);
    let beyond = frame.settle_on_cell(pieces, &mut touch);
    (touch, beyond)
}

#[cold]
#[inline(never)]
pub(super) fn is_in_seam(frame: &Frame, pieces: &Pieces, result: &CastResult) -> bool {
    touch(frame, pieces, result).0.is_at_seam()
}

/// Visits the hit of each piece that `query` starts in at a seam. `lands` casts one pair. False if
/// the visitor stopped.
#[cold]
#[inline(never)]
pub(super) fn all_in_seams(
    frame: &Frame,
    query: &Piece,
    query_slot: u32,
    lands: &mut dyn FnMut(&Pieces, &mut CastResult) -> bool,
    visit: VisitLanding,
) -> bool {
    let mut covers = Covers::OF_A_SURFACE;
    frame.each_touch(query, query_slot, Real::ZERO, &mut |pieces, touch| {
        covers.offer(&frame.site(pieces), touch);
    });
    frame.all_close_to(query, query_slot, Real::ZERO, |pieces| {
        let mut result = CastResult::BLANK;
        let is_sunk = lands(pieces, &mut result) && result.status.started_inside();
        if !is_sunk || !is_in_seam(frame, pieces, &result) {
            return true;
        }
        if let Some((face, beyond)) = face(frame, pieces, &result, &covers)
            && let Some(depth) = narrow::depth_along(query, pieces.target, face, frame.tolerance())
        {
            result.gap.distance = result.gap.distance.min(-depth - beyond);
            result.gap.normal = face;
        }
        visit(frame, pieces, &result).is_some()
    })
}

/// The face to leave by, if there is one, and the solid beyond it.
#[inline(never)]
fn face(
    frame: &Frame,
    pieces: &Pieces,
    result: &CastResult,
    covers: &Covers,
) -> Option<(Dir, i64)> {
    let (mut touch, beyond) = touch(frame, pieces, result);
    covers.admit(&frame.site(pieces), &mut touch).then_some((touch.normal, beyond))
}
