//! An instance of cooked geometry at a scale.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::store::Store;
use crate::feature::{ScaleOn, WithScale};
use crate::math::Scale;
use crate::{Key, Real, Vec3};

/// A mesh, hull, heightfield, terrain, compound or voxels with a factor for each of its own axes. It
/// shares the geometry and its key. [`Shape::scaled`](crate::Shape::scaled) makes one.
#[derive(Clone, Copy)]
pub struct Scaled<'a>(WithScale<(Store<'a>, Stretch)>);

/// What an instance adds to its geometry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stretch {
    pub(super) scale: Scale,
    /// A hull's, before the scale.
    pub(super) rounding: Real,
    /// At least the steps to the farthest point, and on the same side of each limit as that is.
    pub(super) reach: u32,
}

impl<'a> Scaled<'a> {
    pub(super) const fn trusted(store: Store<'a>, stretch: Stretch, on: ScaleOn) -> Self {
        Self(WithScale::new((store, stretch), on))
    }

    /// The three factors.
    pub const fn scale(&self) -> Vec3 {
        Vec3::from_bits(self.stretch().scale.bits())
    }

    /// That of the geometry.
    pub fn key(&self) -> Key {
        self.store().key()
    }

    pub(super) const fn store(&self) -> Store<'a> {
        self.0.get().0
    }

    pub(super) const fn stretch(&self) -> &Stretch {
        &self.0.get().1
    }
}

impl PartialEq for Scaled<'_> {
    fn eq(&self, other: &Self) -> bool {
        let name = |it: &Self| (it.key(), it.store().kind(), it.scale(), it.stretch().rounding);
        name(self) == name(other)
    }
}

impl Eq for Scaled<'_> {}

impl Hash for Scaled<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.key(), self.scale()).hash(state);
    }
}

impl fmt::Debug for Scaled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scaled").field("key", &self.key()).field("scale", &self.scale()).finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Scaled<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Scaled({}, {})", self.key(), self.scale());
    }
}
