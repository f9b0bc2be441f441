//! Rays.

use super::CULL_MARGIN;
use super::path::Path;
use crate::math::Fine;
use crate::math::exact::{self, L3};
use crate::spatial::{Cast, Reach};
use crate::{Dir, Real, Vec3};

/// A closed segment between two lattice points.
///
/// What lies outside the world is cut off when the ray is made. Distances and fractions still count
/// from the start that was given.
///
/// ```
/// use samehit::{Dir, Placed, Ray, Sphere, real, vec3};
/// let ball = Placed::new(Sphere::new(real!(1))?, vec3!(0, 0, 5))?;
/// let ray = Ray::new(vec3!(0, 0, 0), Dir::Z, real!(100));
/// assert_eq!((ray.end(), ray.length()), (vec3!(0, 0, 100), real!(100)));
/// assert_eq!(ball.raycast(ray).map(|hit| hit.point), Some(vec3!(0, 0, 4)));
/// # Ok::<(), samehit::Error>(())
/// ```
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
    #[cfg_attr(not(compact), inline(always))]
    pub fn between(from: Vec3, to: Vec3) -> Self {
        if from.is_in_world() && to.is_in_world() {
            Self { path: Path::whole(from, to), is_empty: false, skips_back_faces: false }
        } else {
            Self::clipped(exact::widen(from.to_bits()), exact::widen(to.to_bits()))
        }
    }

    /// The ray from `origin` to the lattice point nearest `reach` along `direction`. A negative
    /// reach counts as zero, and [`Real::MAX`] crosses the whole world from any point in it.
    pub fn new(origin: Vec3, direction: Dir, reach: Real) -> Self {
        let span = Fine::stretch(direction.to_bits(), reach.max(Real::ZERO).fine()).to_lattice();
        let to = origin + Vec3::from_bits(span);
        if to.is_in_world() {
            return Self::between(origin, to);
        }
        let from = exact::widen(origin.to_bits());
        Self::clipped(from, exact::add_long(from, exact::widen(span)))
    }

    /// The same ray, passing through triangles that it meets from behind and solids that it starts in.
    #[must_use]
    pub const fn skip_back_faces(mut self) -> Self {
        self.skips_back_faces = true;
        self
    }

    /// Where it starts, or where it enters the world. The origin, if none of it is in the world.
    pub const fn start(&self) -> Vec3 {
        self.path.from
    }

    /// Where it ends, or where it leaves the world. The origin, if none of it is in the world.
    pub const fn end(&self) -> Vec3 {
        self.path.to
    }

    /// The distance from [`start`](Self::start) to [`end`](Self::end).
    pub const fn length(&self) -> Real {
        Real::from_fine(self.path.length)
    }

    /// The way from [`start`](Self::start) to [`end`](Self::end). `None` if they are the same.
    pub fn direction(&self) -> Option<Dir> {
        Dir::from_lattice(self.path.span())
    }

    /// Whether it was made to [skip back faces](Self::skip_back_faces).
    pub const fn skips_back_faces(&self) -> bool {
        self.skips_back_faces
    }

    fn clipped(from: L3, to: L3) -> Self {
        let path = Path::clipped(from, to);
        Self {
            path: path.unwrap_or(Path::whole(Vec3::ZERO, Vec3::ZERO)),
            is_empty: path.is_none(),
            skips_back_faces: false,
        }
    }

    /// A cast in the world that meets the box of anything that the ray hits.
    pub(crate) fn probe(&self) -> Cast {
        Cast { from: self.path.from, to: self.path.to, extent: Vec3::splat(CULL_MARGIN) }
    }

    /// How far along the probe hits of at most this distance can lie.
    #[inline]
    pub(crate) fn reach_at(&self, distance: Real) -> Reach {
        self.path.reach_at(distance)
    }
}
