//! A hull at a scale.
//!
//! Its vertices are fine points and are not rounded, since rounded ones would not be convex.

use super::{Hull, support};
use crate::math::exact::{self, FINE, I3};
use crate::math::{Fine, Scale};
use crate::small::per_axis;
use crate::{Dir, Real};

impl Hull<'_> {
    /// The hull at a further scale, at which it is in the world.
    pub(crate) fn scaled(self, scale: &Scale) -> Self {
        let both = self.scale.and_then(|own| own.then(scale).ok());
        Self { scale: both.or(Some(*scale)), ..self }
    }

    pub(crate) const fn scale(&self) -> Option<&Scale> {
        self.scale.as_ref()
    }

    pub(crate) const fn unscaled(&self) -> Self {
        Self { scale: None, rounding: Real::ZERO, ..*self }
    }

    /// The vertex that is found is within 2^-29 of the hull's size from the farthest.
    pub(super) fn scaled_support(&self, scale: &Scale, direction: I3) -> u32 {
        // Bits: a scaled coordinate is below 2^(30 + shift), so a height is below 2^62.
        let extent = scale.fine(self.unscaled().bounds().far_corner().to_bits());
        let shift = exact::bit_length(extent.0).saturating_sub(30);
        let Fine([x, y, z]) = scale.fine(exact::fit(exact::widen(direction)));
        support::long_support(self.bytes, [x >> shift, y >> shift, z >> shift])
    }

    pub(super) fn scaled_normal(&self, scale: &Scale, face: u32) -> Dir {
        if scale.is_even() {
            let (normal, by) = (self.unscaled_normal(face).to_bits(), scale.bits());
            return Dir::trusted(per_axis(|axis| normal[axis] * by[axis].signum()));
        }
        scale.normal(self.facing(face).normal).unwrap_or(Dir::Y)
    }

    /// The face whose normal is nearest `direction`, with no root taken for each face.
    pub(crate) fn scaled_face_toward(&self, scale: &Scale, direction: I3) -> Option<u32> {
        let weights = exact::fit(scale.cofactors());
        // The best squared cosine so far, as a fraction.
        let (mut best, mut lean_squared, mut length_squared) = (0, 0, 1);
        for face in 0..self.face_count() {
            let own = self.unscaled_normal(face).to_bits();
            let normal = per_axis(|i| (exact::mul(own[i], weights[i]) >> 30) as i32);
            let lean = (exact::dot(normal, direction) >> 30).max(0);
            let length = exact::dot(normal, normal);
            if exact::mul_long(lean * lean, length_squared) > exact::mul_long(lean_squared, length)
            {
                (best, lean_squared, length_squared) = (face, lean * lean, length);
            }
        }
        (self.face_count() > 0).then_some(best)
    }

    /// A width in steps that the hull has at least. It is close unless it is `enough`.
    pub(crate) fn scaled_width(&self, scale: &Scale, enough: u32) -> u32 {
        let shrunk =
            |steps: u32| ((u64::from(steps) * scale.least() as u64) >> FINE).min(128) as u32;
        let mut width = shrunk(self.least_width());
        if width < enough {
            width = width.max(shrunk(self.unscaled().inner_diameter()));
        }
        if width < enough { width.max(self.inner_diameter().min(128)) } else { width }
    }

    /// That of the largest ball in the hull about the mean of its vertices, in steps.
    fn inner_diameter(&self) -> u32 {
        let count = self.vertex_count();
        let sum = (0..count).fold(Fine::ZERO, |sum, vertex| sum + self.fine_vertex(vertex));
        let mean = Fine(sum.0.map(|total| total / i64::from(count.max(1))));
        let depth = |face| {
            self.face_normal(face).measure(self.fine_vertex(self.face_vertex(face, 0)) - mean)
        };
        let least = (0..self.face_count()).map(depth).min().unwrap_or(0);
        (least.max(0) >> (FINE - 1)) as u32
    }
}
