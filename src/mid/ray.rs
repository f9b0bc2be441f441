//! Rays.

use super::CULL_MARGIN;
use super::path::Path;
use crate::math::exact::{self, L3};
use crate::spatial::{Cast, Reach};
use crate::{Dir, Real, Vec3};

/// A closed segment between two lattice points.
///
/// What lies outside the world is cut off when the ray is made. Distances and fractions still count
/// from the start that was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Ray {
    pub(super) path: Path,
    /// None of it is in the world.
    pub(super) is_empty: bool,
    pub(super) skips_back_faces: bool,
}

impl Ray {
    /// The ray from one point to another. They may be the same.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn between(from: Vec3, to: Vec3) -> Self {
        if from.is_in_world() && to.is_in_world() {
            Self { path: Path::whole(from, to), is_empty: false, skips_back_faces: false }
        } else {
            Self::clipped(exact::widen(from.to_bits()), exact::widen(to.to_bits()))
        }
    }

    /// The ray from `origin` to the lattice point nearest `reach` along `direction`. A negative
    /// reach counts as zero, and [`Real::MAX`] crosses the whole world from any point in it.
    #[inline]
    pub fn new(origin: Vec3, direction: Dir, reach: Real) -> Self {
        let span =
            exact::to_lattice(exact::stretch(direction.to_bits(), reach.max(Real::ZERO).fine()));
        let to = origin + Vec3::from_bits(span);
        if to.is_in_world() {
            return Self::between(origin, to);
        }
        let from = exact::widen(origin.to_bits());
        Self::clipped(from, exact::add_long(from, exact::widen(span)))
    }

    /// The same ray, passing through triangles that it meets from behind and solids that it starts in.
    #[inline]
    #[must_use]
    pub const fn skip_back_faces(mut self) -> Self {
        self.skips_back_faces = true;
        self
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn clipped(from: L3, to: L3) -> Self {
        let path = Path::clipped(from, to);
        Self {
            path: path.unwrap_or(Path::whole(Vec3::ZERO, Vec3::ZERO)),
            is_empty: path.is_none(),
            skips_back_faces: false,
        }
    }

    /// A cast in the world that meets the box of anything that the ray hits.
    #[inline]
    pub(crate) fn probe(&self) -> Cast {
        Cast { from: self.path.from, to: self.path.to, extent: Vec3::splat(CULL_MARGIN) }
    }

    /// How far along the probe hits of at most this distance can lie.
    #[inline]
    pub(crate) fn reach_at(&self, distance: Real) -> Reach {
        self.path.reach_at(distance)
    }
}
