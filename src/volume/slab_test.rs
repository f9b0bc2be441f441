//! The exact slab test: a moving box against one that stands still.

use super::Aabb;
use crate::math::exact::I3;

/// When a moving box first touches a still one.
#[derive(Clone, Copy)]
pub(crate) struct SlabEntry {
    /// The share of the motion, as a fraction.
    pub part: u32,
    pub whole: u32,
    /// The axis of the face that it enters by, unless it starts in or on the box. Y wins a tie, then X.
    pub axis: Option<u8>,
}

impl Aabb {
    /// When a box with these half extents, whose centre moves between two points, first touches this one.
    pub(crate) fn entry(&self, from: &I3, to: &I3, extents: &I3) -> Option<SlabEntry> {
        // Bits: a part is at most its whole, which is below 2^32.
        let is_before = |a: (u32, u32), b: (u32, u32)| {
            u64::from(a.0) * u64::from(b.1) < u64::from(b.0) * u64::from(a.1)
        };
        let (min, max) = (self.min.to_bits(), self.max.to_bits());
        let (mut entry, mut exit, mut entered_by) = ((0, 1), (1, 1), None);
        for turn in 0..3 {
            // Y, X, Z.
            let axis = if turn < 2 { 1 - turn } else { 2 };
            let (start, extent) = (i64::from(from[axis]), i64::from(extents[axis]));
            let low = i64::from(min[axis]) - extent - start;
            let high = i64::from(max[axis]) + extent - start;
            let (near, far) = if to[axis] < from[axis] { (-high, -low) } else { (low, high) };
            let whole = to[axis].abs_diff(from[axis]);
            if near > i64::from(whole) || far < 0 {
                return None;
            }
            let (near, far) = ((near.max(0) as u32, whole), (far.min(whole.into()) as u32, whole));
            if is_before(entry, near) {
                (entry, entered_by) = (near, Some(axis as u8));
            }
            if is_before(far, exit) {
                exit = far;
            }
        }
        let (part, whole) = entry;
        (!is_before(exit, entry)).then_some(SlabEntry { part, whole, axis: entered_by })
    }
}
