//! A compound's parts as shapes: listing them, and checking stored ones.

use super::{Compound, MAX_PARTS, PART_LEN, PARTS, RECORD, VERSION};
use crate::cooked::{self, Kind};
use crate::feature::CompoundOn;
use crate::shape::{ConvexPart, record};
use crate::spatial::Tree;
use crate::{CookedError, Error, Hull, Pose, Shape, WORLD_RADIUS};

impl<'a> Compound<'a> {
    /// Checks cooked bytes, at any alignment.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them, and [`Error::FeatureOff`] what they need.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let compound = Self(cooked::open(bytes, Kind::Compound, VERSION)?, CompoundOn::check()?);
        let malformed = Error::from(CookedError::Malformed);
        let inner = |error| if let Error::FeatureOff(_) = error { error } else { malformed };
        let count = compound.len();
        let tree = Tree::from_bytes(compound.tree_bytes()).map_err(inner)?;
        let has_parts = (1..=MAX_PARTS).contains(&(count as usize))
            && PARTS + count as usize * PART_LEN <= compound.0.len();
        if !has_parts
            || tree.len() != count as usize
            || compound.reach() > WORLD_RADIUS.to_bits() as u32
        {
            return Err(malformed);
        }
        for index in 0..count {
            let (entry, hull) = compound.entry(index);
            // Only a hull may be opened here, or a compound inside a compound would recurse.
            let hull =
                record::key(&entry[RECORD..]).map(|_| Hull::from_bytes(hull).map(Shape::Hull));
            let shape =
                hull.transpose().and_then(|hull| record::check_opened(&entry[RECORD..], hull));
            let part = (shape.map_err(inner)?, record::pose_at(entry, 0));
            if part_reach(&part).is_none_or(|reach| reach > compound.reach())
                || matches!(part.0, Shape::Scaled(_)) && !compound.has_scaled_parts()
            {
                return Err(malformed);
            }
        }
        Ok(compound)
    }

    /// The parts, in the order that they were given.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (Shape<'a>, Pose)> + use<'a> {
        let compound = *self;
        (0..self.len()).map(move |index| compound.part(index))
    }

    fn part(&self, index: u32) -> (Shape<'a>, Pose) {
        let (entry, hull) = self.entry(index);
        (record::trusted(&entry[RECORD..], hull), record::pose_at(entry, 0))
    }
}

/// The steps from the compound's origin to the part's farthest point. `None` unless it is convex.
pub(super) fn part_reach(&(shape, pose): &(Shape<'_>, Pose)) -> Option<u32> {
    let part = ConvexPart { convex: shape.convex()?, pose };
    Some(if pose.position.is_in_world() { part.reach() } else { u32::MAX })
}
