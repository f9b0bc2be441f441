//! Several convex parts as one shape.
//!
//! After the envelope come the number of parts, the reach and the offset of the tree, each a `u32`.
//! Then, for each part, its pose, the offset and length of its hull's bytes, and its record. Then
//! the hulls in order of first use, and last a `compressed` [`Tree`] over the parts' boxes.

mod build;
mod shapes;

use core::fmt;

pub use build::CompoundBuilder;

use super::{ConvexPart, record};
use crate::cooked::{self, u32_at};
use crate::feature::CompoundOn;
use crate::spatial::Tree;
use crate::{Aabb, Key};

/// Version 2 may have scaled hulls. A compound without any is written as version 1.
const VERSION: u16 = 2;
const COUNT: usize = cooked::HEADER;
const REACH: usize = COUNT + 4;
const TREE: usize = REACH + 4;
const PARTS: usize = TREE + 4;

const HULL: usize = record::POSE_LEN;
const RECORD: usize = HULL + 8;
const PART_LEN: usize = RECORD + record::LEN;
const MAX_PARTS: usize = 65_535;

/// Convex parts, each at its own pose, as cooked bytes read in place. A hit's `part` is the index
/// that the part was given at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Compound<'a>(&'a [u8], CompoundOn);

impl<'a> Compound<'a> {
    pub(super) const fn trusted(bytes: &'a [u8], on: CompoundOn) -> Self {
        Self(bytes, on)
    }

    /// The bytes to store.
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.0
    }

    /// A hash of the parts and their poses.
    pub fn key(&self) -> Key {
        cooked::key(self.0)
    }

    /// A part as a piece.
    #[inline(never)]
    pub(super) fn convex_part(&self, index: u32) -> ConvexPart<'a> {
        let (entry, hull) = self.entry(index);
        ConvexPart {
            convex: record::convex(&entry[RECORD..], hull),
            pose: record::pose_at(entry, 0),
        }
    }

    pub(super) fn has_scaled_parts(&self) -> bool {
        cooked::version(self.0) >= VERSION
    }

    pub(super) fn len(&self) -> u32 {
        u32_at(self.0, COUNT)
    }

    pub(super) fn reach(&self) -> u32 {
        u32_at(self.0, REACH)
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.tree().bounds()
    }

    pub(super) fn tree(&self) -> Tree<'a> {
        Tree::trusted(self.tree_bytes())
    }

    fn tree_bytes(&self) -> &'a [u8] {
        self.0.get(u32_at(self.0, TREE) as usize..).unwrap_or_default()
    }

    fn entry(&self, index: u32) -> (&'a [u8; PART_LEN], &'a [u8]) {
        let entry = self
            .0
            .get(PARTS + index as usize * PART_LEN..)
            .and_then(<[u8]>::first_chunk)
            .unwrap_or(&[0; PART_LEN]);
        let hull = self
            .0
            .get(u32_at(entry, HULL) as usize..)
            .and_then(|rest| rest.get(..u32_at(entry, HULL + 4) as usize));
        (entry, hull.unwrap_or_default())
    }
}

impl fmt::Debug for Compound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compound").field("parts", &self.len()).field("key", &self.key()).finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Compound<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Compound {{ parts: {}, key: {} }}", self.len(), self.key());
    }
}
