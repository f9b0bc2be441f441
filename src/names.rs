//! What colliders and geometry are known by.

use crate::{Digest, Digestible};

/// A collider's name. The caller chooses it, so that it does not depend on the order of insertion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Id(pub u32);

impl Digestible for Id {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.0);
    }
}

/// A hash of the data that geometry was built from, whichever tree it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Key(pub u64);

impl Digestible for Key {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.0);
    }
}
