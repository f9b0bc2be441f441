//! How two pieces lie to each other.
//!
//! A separation is filled in where it lies, since each copy of one costs firmware stack and flash.

use crate::Dir;
use crate::math::Fine;

/// The signed distance between two pieces, with its direction and closest points.
#[derive(Clone, Copy)]
pub(crate) struct Separation {
    /// The separation along `normal`. It is minus the depth when they overlap.
    pub(crate) distance: i64,
    /// From `b` toward `a`.
    pub(crate) normal: Dir,
    pub(crate) on_a: Fine,
    pub(crate) on_b: Fine,
    /// Whether those two are known. They are if they were wanted.
    pub(crate) has_points: bool,
    /// `b` is a triangle, and the normal is known to be its own.
    pub(super) is_on_face: bool,
    /// A search reached its cap, so the true distance may be larger.
    pub(crate) marked: bool,
}

impl Separation {
    pub(crate) const BLANK: Self = Self {
        distance: 0,
        normal: Dir::Y,
        on_a: Fine::ZERO,
        on_b: Fine::ZERO,
        has_points: false,
        is_on_face: false,
        marked: false,
    };

    /// Sets all but the points, which are then not known.
    #[inline(always)]
    pub(super) fn set(&mut self, normal: Dir, distance: i64) {
        (self.normal, self.distance) = (normal, distance);
        (self.has_points, self.is_on_face, self.marked) = (false, false, false);
    }

    /// From the gap between two cores to that between their pieces.
    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    pub(super) fn add_radii(&mut self, a: i64, b: i64) {
        self.distance -= a + b;
        if a != 0 && self.has_points {
            self.on_a = self.on_a - Fine::stretch(self.normal.to_bits(), a);
        }
        if b != 0 && self.has_points {
            self.on_b += Fine::stretch(self.normal.to_bits(), b);
        }
    }
}

/// What a caller needs of a gap.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// A gap of more than this may be left out. Any other is the same whatever this is.
    pub(crate) reach: i64,
    /// Whether the closest points are needed even where they take a second search.
    pub(crate) points: bool,
}

impl Wanted {
    pub(crate) const ALL: Self = Self { reach: i64::MAX / 2, points: true };
}
