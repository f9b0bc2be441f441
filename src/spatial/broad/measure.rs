//! Measures of boxes that steer the broad phases. They hold for any `i32` corners.

use crate::{Aabb, Vec3};
use core::array::from_fn;

/// The box of an item that has no bounds.
pub(crate) const EVERYTHING: Aabb = Aabb { min: Aabb::EMPTY.max, max: Aabb::EMPTY.min };

pub(super) fn size(bounds: &Aabb) -> [u32; 3] {
    let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
    from_fn(|axis| max[axis].wrapping_sub(min[axis]) as u32)
}

/// Proportional to the surface area.
pub(super) fn area(bounds: &Aabb) -> u64 {
    // Bits: sides up to 2^30, so the sum is below 2^62. The extra one ranks boxes on a line.
    let [x, y, z] = size(bounds).map(|side| u64::from(side >> 2) + 1);
    x * (y + z) + y * z
}

/// `bounds` with each face moved out by `steps`, as far as `i32` goes.
pub(crate) fn padded(bounds: &Aabb, steps: u32) -> Aabb {
    let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
    // Clamping first is quicker than saturating, since the limits leave the loops around this.
    let (floor, ceiling) =
        (i32::MIN.wrapping_add_unsigned(steps), i32::MAX.wrapping_sub_unsigned(steps));
    Aabb {
        min: Vec3::from_bits(from_fn(|axis| min[axis].max(floor).wrapping_sub_unsigned(steps))),
        max: Vec3::from_bits(from_fn(|axis| max[axis].min(ceiling).wrapping_add_unsigned(steps))),
    }
}

/// About 256 times the base-2 logarithm of the area. In a mean of these, the few huge nodes above
/// a level's box do not hide the growth of all the others.
pub(super) fn log_area(bounds: &Aabb) -> u32 {
    rough_log(area(bounds)).into()
}

/// About 256 times the base-2 logarithm, and below 2^14. It never decreases as `value` grows.
pub(super) fn rough_log(value: u64) -> u16 {
    let value = value.max(1);
    (value.ilog2() as u16) << 8 | u16::from((value << value.leading_zeros() >> 55) as u8)
}

pub(super) fn squared(steps: u32) -> u64 {
    u64::from(steps) * u64::from(steps)
}

pub(super) const fn is_inside_out(bounds: &Aabb) -> bool {
    let (min, max) = (bounds.min.to_bits(), bounds.max.to_bits());
    min[0] > max[0] || min[1] > max[1] || min[2] > max[2]
}
