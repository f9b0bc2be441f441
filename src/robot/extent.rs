//! The cheap bounds that spare most pairs of links an exact test.

use crate::math::basis::Basis;
use crate::math::exact::{self, I3, L3, UNIT_BITS};
use crate::{Aabb, Dir, Error, MAX_ERROR, Placed, Pose, Real, Shape, Vec3, WORLD_RADIUS};

/// What culling leaves to spare: a query's own error, and as much again for the rounding of frames.
pub(super) const SPARE: i64 = 2 * MAX_ERROR.to_bits() as i64;

/// A box around a link's shapes, in the link's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Extent {
    pub center: Vec3,
    pub half_extents: Vec3,
    /// The box's half diagonal, in steps.
    pub radius: u32,
    /// How far the shapes reach from the link's origin, in steps.
    pub reach: u32,
}

impl Extent {
    pub fn around(shapes: &[(Shape<'_>, Pose)]) -> Result<Self, Error> {
        if shapes.is_empty() {
            return Ok(Self::default());
        }
        let (mut bounds, mut reach) = (Aabb::EMPTY, 0);
        for &(shape, pose) in shapes {
            bounds = bounds.union(&Placed::new(shape, pose)?.bounds().ok_or(Error::Unbounded)?);
            reach = reach.max(pose.position.reach() + shape.reach());
        }
        let half_extents = bounds.half_extents();
        let radius = half_extents.reach();
        let extent = Self { center: bounds.center(), half_extents, radius, reach };
        if extent.fits_world() { Ok(extent) } else { Err(Error::ShapeTooLarge) }
    }

    /// Whether the sizes keep to the bit budgets below.
    pub fn fits_world(&self) -> bool {
        self.reach <= WORLD_RADIUS.to_bits() as u32
            && self.center.is_in_world()
            && self.half_extents.to_bits().iter().all(|half| (0..1 << 30).contains(half))
    }
}

/// A box in the world.
#[derive(Clone, Copy)]
pub(super) struct OrientedBox<'a> {
    pub center: Vec3,
    pub basis: &'a Basis,
    pub half: I3,
}

impl OrientedBox<'_> {
    /// How far it reaches from its centre along a vector of at most 2^30, times that vector's length.
    pub fn reach_along(&self, vector: I3) -> i64 {
        let [x, y, z] = self.basis.inverse().products(vector);
        let size = |along: i64| (along >> UNIT_BITS).abs() as i32 + 1;
        exact::dot([size(x), size(y), size(z)], self.half)
    }

    /// From the nearest point of the box to `point`.
    fn offset_to(&self, point: Vec3) -> I3 {
        let own = self.basis.inverse().products((point - self.center).to_bits());
        let beyond = |axis: usize| {
            let (along, half) = (own[axis] >> UNIT_BITS, i64::from(self.half[axis]));
            // Halved, so that it is shorter than 2^31.
            ((along - exact::within(along, -half, half)) / 2) as i32
        };
        self.basis.turn([beyond(0), beyond(1), beyond(2)])
    }

    /// Whether the two are surely more than `reach` apart. Each is measured against the other's
    /// bounds in its own frame.
    fn is_beyond(&self, other: &Self, reach: Real) -> bool {
        let offset = (other.center - self.center).to_bits();
        let (own, theirs) = (self.basis.inverse(), other.basis.inverse());
        let slants = |axis: usize| {
            let [x, y, z] = theirs.products(own.rows[axis]);
            let size = |cosine: i64| (cosine >> UNIT_BITS).abs() as i32;
            [size(x), size(y), size(z)]
        };
        let slants = Basis { rows: [slants(0), slants(1), slants(2)] };
        let needed = (i64::from(reach.to_bits()) + SPARE).unsigned_abs().pow(2);
        squared_gap(own.products(offset), self.half, slants.products(other.half)) > needed
            || squared_gap(
                theirs.products(offset),
                other.half,
                slants.inverse().products(self.half),
            ) > needed
    }
}

/// The squared gap between two boxes on the same axes. The offset and the other's size are in Q30.
#[inline]
fn squared_gap(offset: L3, half: I3, other_half: L3) -> u64 {
    // Bits: the offset is below 2^32 steps and half extents below 2^31, so all fits.
    let along = |axis: usize| {
        let gap = ((offset[axis].abs() - other_half[axis]) >> UNIT_BITS) - i64::from(half[axis]);
        u64::from(gap.max(0) as u32).pow(2)
    };
    along(0).saturating_add(along(1)).saturating_add(along(2))
}

/// What holds a shape, for culling.
#[derive(Clone, Copy)]
pub(super) enum Envelope<'a> {
    Box(OrientedBox<'a>),
    /// A point of a plane, and its normal.
    HalfSpace(Vec3, Dir),
}

impl Envelope<'_> {
    /// Whether a box is surely more than `reach` away.
    pub fn is_beyond(&self, other: &OrientedBox<'_>, reach: Real) -> bool {
        match self {
            Self::Box(own) => own.is_beyond(other, reach),
            Self::HalfSpace(_, normal) => {
                self.gap_along(*normal, other) > i64::from(reach.to_bits()) + SPARE
            }
        }
    }

    /// A direction toward `point` that is likely to part it from the envelope. It is not zero.
    pub fn toward(&self, point: Vec3) -> I3 {
        match self {
            Self::HalfSpace(_, normal) => normal.to_bits(),
            Self::Box(own) => match (own.offset_to(point), (point - own.center).to_bits()) {
                ([0, 0, 0], [0, 0, 0]) => Dir::Z.to_bits(),
                ([0, 0, 0], offset) | (offset, _) => offset,
            },
        }
    }

    /// The steps to a box along a direction from [`toward`](Self::toward), rounded down.
    pub fn gap_along(&self, normal: Dir, other: &OrientedBox<'_>) -> i64 {
        let normal = normal.to_bits();
        let (center, reach) = match self {
            Self::Box(own) => (own.center, own.reach_along(normal)),
            Self::HalfSpace(point, _) => (*point, 0),
        };
        let between = exact::dot((other.center - center).to_bits(), normal);
        // Each centre was rounded to a step.
        ((between - reach - other.reach_along(normal)) >> UNIT_BITS) - 2
    }
}
