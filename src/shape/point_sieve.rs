//! Planes that rule out most of the points whose boxes lie near a piece's.
//!
//! A dense cloud has thousands of points in the corners of a turned piece's box, or inside the piece.
//! The signed distance to a point is at least its height over any plane that supports the piece, so
//! each plane is a proof however it was chosen. The narrow phase chooses one for a node, which is
//! tight for all of that node's points and often for its neighbours'.

use core::array::from_fn;

use crate::convex::{Convex, Core};
use crate::math::Fine;
use crate::math::exact::{self, I3, UNIT_BITS};
use crate::narrow::{Obstacle, Piece, Placement, Separation, Wanted};
use crate::{Aabb, Real, Vec3};

/// What a height may be off by: the turning of a support point, and the rounding of three terms.
const HEIGHT_ERROR: i64 = 16;
const KEPT: usize = 2;

/// The latest few planes that support the core of a piece.
pub(super) struct PointSieve<'p> {
    piece: &'p Piece<'p>,
    /// Each has its outward normal, and the core's height along that in steps. The newest is first.
    planes: heapless::Vec<(I3, i64), KEPT>,
    /// A node that reaches farther than this from its middle is too large for a plane of its own to pay.
    widest: Real,
}

/// What matters of the cloud: the centres within `gap` steps of the core, as that moves by `travel`.
/// A negative gap is a depth.
#[derive(Clone, Copy)]
pub(super) struct Vicinity {
    pub gap: i64,
    pub travel: I3,
}

impl<'p> PointSieve<'p> {
    /// `None` for a ball, whose box says as much.
    pub(super) fn new(piece: &'p Piece<'p>) -> Option<Self> {
        (!piece.is_ball()).then(|| Self {
            piece,
            planes: heapless::Vec::new(),
            widest: longest_half(&piece.core.bounds()),
        })
    }

    /// Whether one of the planes at hand shows that no centre in `bounds` matters.
    #[inline]
    pub(super) fn excludes(&self, bounds: &Aabb, vicinity: &Vicinity) -> bool {
        self.planes
            .iter()
            .any(|plane| clearance(plane, bounds, vicinity.travel) > vicinity.gap + HEIGHT_ERROR)
    }

    /// The same for a node, which gets a plane of its own if those at hand do not do.
    pub(super) fn excludes_node(&mut self, bounds: &Aabb, vicinity: &Vicinity) -> bool {
        self.excludes(bounds, vicinity)
            || longest_half(bounds) <= self.widest
                && self.face(bounds.center(), vicinity.travel).is_some()
                && self.excludes(bounds, vicinity)
    }

    /// How far `bounds` is from the core at least, by the planes at hand.
    pub(super) fn least_gap(&self, bounds: &Aabb) -> Option<i64> {
        self.planes.iter().map(|plane| clearance(plane, bounds, [0; 3])).max()
    }

    /// Adds the plane that faces `point` from the core at the end of its travel.
    #[inline(never)]
    fn face(&mut self, point: Vec3, travel: I3) -> Option<()> {
        let piece = self.piece.shifted(Fine::of(travel));
        // The two must be no farther apart than pieces in the world can be.
        if !Vec3::from_fine(point.fine() - piece.placement.origin).is_in_world() {
            return None;
        }
        let ball = Piece::new(Convex { core: Core::Point, radius: 0 }, Placement::at(point.fine()));
        let (mut gap, wanted) = (Separation::BLANK, Wanted { points: false, ..Wanted::ALL });
        Obstacle::Piece(&ball).gap(&piece, wanted, &mut gap)?;
        let normal = (-gap.normal).to_bits();
        let height = self.piece.support(normal).along(normal) >> exact::FINE;
        self.planes.truncate(KEPT - 1);
        self.planes.insert(0, (normal, height)).ok()
    }
}

/// The least height of a box over a plane, as that moves by `travel`.
#[inline]
fn clearance(&(normal, height): &(I3, i64), bounds: &Aabb, travel: I3) -> i64 {
    let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
    let lowest = from_fn(|axis| if normal[axis] < 0 { max[axis] } else { min[axis] });
    // Bits: the normal's length is 2^30, and the other two are shorter than 2^32.
    (exact::dot(normal, lowest) >> UNIT_BITS)
        - (exact::dot(normal, travel).max(0) >> UNIT_BITS)
        - height
}

fn longest_half(bounds: &Aabb) -> Real {
    let half = bounds.half_extents();
    half.x.max(half.y).max(half.z)
}
