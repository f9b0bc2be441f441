//! The cheap bounds that spare most pairs of links an exact test.

use crate::math::basis::Basis;
use crate::math::exact::{self, I3, UNIT_BITS};
use crate::{Aabb, Error, MAX_ERROR, Placed, Pose, Real, Shape, Vec3, WORLD_RADIUS};

/// What culling leaves to spare: a query's own error, and as much again for the rounding of frames.
const SPARE: i64 = 2 * MAX_ERROR.to_bits() as i64;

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

/// Whether the spheres around two boxes, whose centres are `offset` apart, are surely more than `reach` apart.
pub(super) fn spheres_are_apart(offset: I3, radii: [u32; 2], reach: Real) -> bool {
    let needed = i64::from(radii[0]) + i64::from(radii[1]) + i64::from(reach.to_bits()) + SPARE;
    let needed = u64::from(u32::try_from(needed).unwrap_or(u32::MAX));
    exact::square(offset) > needed * needed
}

/// Whether two boxes are surely more than `reach` apart. Each is measured against the other's
/// bounds in its own frame.
pub(super) fn boxes_are_apart(
    offset: I3,
    bases: [&Basis; 2],
    halves: [I3; 2],
    reach: Real,
) -> bool {
    let axes = bases.map(|basis| basis.inverse().rows);
    let cosine = |a: I3, b: I3| (exact::dot(a, b) >> UNIT_BITS).abs() as i32;
    let cosines = axes[0].map(|a| axes[1].map(|b| cosine(a, b)));
    let needed = (i64::from(reach.to_bits()) + SPARE).unsigned_abs();
    (0..2).any(|own| {
        let mut squared = 0u64;
        for axis in 0..3 {
            let slants = if own == 0 { cosines[axis] } else { cosines.map(|row| row[axis]) };
            // Bits: the offset is below 2^32 and half extents below 2^31, so both products fit.
            let between = exact::dot(offset, axes[own][axis]).abs();
            let gap = (between - exact::dot(slants, halves[1 - own])) >> UNIT_BITS;
            let gap = (gap - i64::from(halves[own][axis])).max(0) as u32;
            squared = squared.saturating_add(u64::from(gap) * u64::from(gap));
        }
        squared > needed * needed
    })
}
