//! Several convex parts as one shape.
//!
//! After the envelope come the number of parts, the reach and the offset of the tree, each a `u32`.
//! Then, for each part, its pose, the offset and length of its hull's bytes, and its record. Then
//! the hulls in order of first use, and last a `compressed` [`Tree`] over the parts' boxes.

use core::fmt;

use super::pieces::Part;
use super::{Shape, record};

use crate::cooked::{self, Kind, u32_at};
use crate::feature::CompoundOn;
use crate::math::WORLD_RADIUS;
use crate::narrow::{Piece, Placement};
use crate::spatial::{Tree, TreeBuilder};
use crate::{Aabb, CookedError, Digest, Error, Key, Pose, Real, TreeKind};

const VERSION: u16 = 1;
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
    /// Checks cooked bytes, at any alignment.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them, and [`Error::FeatureOff`] what they need.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let compound = Self(cooked::open(bytes, Kind::Compound, VERSION)?, CompoundOn::check()?);
        let malformed = Error::from(CookedError::Malformed);
        let inner = |error| if let Error::FeatureOff(_) = error { error } else { malformed };
        let count = u32_at(compound.0, COUNT);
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
            // Only a hull may be checked here, or a compound inside a compound would recurse.
            if record::key(&entry[RECORD..]).is_some() && cooked::kind(hull) != Ok(Kind::Hull) {
                return Err(malformed);
            }
            let part =
                (record::check(&entry[RECORD..], hull).map_err(inner)?, record::pose_at(entry, 0));
            if part_reach(&part).is_none_or(|reach| reach > compound.reach()) {
                return Err(malformed);
            }
        }
        Ok(compound)
    }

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

    /// The parts, in the order that they were given.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (Shape<'a>, Pose)> + use<'a> {
        let compound = *self;
        (0..u32_at(self.0, COUNT)).map(move |index| compound.part(index))
    }

    /// A part as a piece.
    #[inline(never)]
    pub(super) fn convex_part(&self, index: u32) -> Part<'a> {
        let (entry, hull) = self.entry(index);
        Part { convex: record::convex(&entry[RECORD..], hull), pose: record::pose_at(entry, 0) }
    }

    fn part(&self, index: u32) -> (Shape<'a>, Pose) {
        let (entry, hull) = self.entry(index);
        (record::trusted(&entry[RECORD..], hull), record::pose_at(entry, 0))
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
        f.debug_struct("Compound")
            .field("parts", &self.parts().len())
            .field("key", &self.key())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Compound<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Compound {{ parts: {}, key: {} }}", self.parts().len(), self.key());
    }
}

/// The steps from the compound's origin to the part's farthest point. `None` unless it is convex.
fn part_reach((shape, pose): &(Shape<'_>, Pose)) -> Option<u32> {
    let convex = shape.convex()?;
    Some(if pose.position.is_in_world() {
        super::placed::farthest(&convex, pose)
    } else {
        u32::MAX
    })
}

fn part_bounds((shape, pose): &(Shape<'_>, Pose)) -> Aabb {
    let placement = Placement::new(pose.position.fine(), pose.rotation);
    let bounds =
        shape.convex().map_or(Aabb::EMPTY, |convex| Piece::new(convex, placement).bounds());
    super::placed::in_world(&bounds).grown(Real::from_bits(if placement.basis.is_some() {
        2
    } else {
        0
    }))
}

/// Cooks a [`Compound`] from 1 to 65,535 convex parts. Hulls are copied in; one that repeats the
/// hull before it is stored once.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct CompoundBuilder<'a> {
    parts: &'a [(Shape<'a>, Pose)],
}

impl<'a> CompoundBuilder<'a> {
    /// A builder of these parts, each at its pose in the compound's frame.
    pub const fn new(parts: &'a [(Shape<'a>, Pose)]) -> Self {
        Self { parts }
    }

    /// A length of output that is enough.
    pub fn bytes_needed(&self) -> usize {
        self.tree_offset().saturating_add(self.with_tree(|tree| tree.bytes_needed()))
    }

    /// The length of scratch that building needs.
    pub fn scratch_needed(&self) -> usize {
        self.with_tree(|tree| tree.scratch_needed())
    }

    /// Builds at the start of `out`. An error leaves both buffers as they were.
    ///
    /// # Errors
    /// If a part is not convex, there are too few or too many, the whole is larger than the world,
    /// a buffer is too short, or the feature `compound` is off.
    pub fn build_into<'b>(
        &self,
        out: &'b mut [u8],
        scratch: &mut [u8],
    ) -> Result<Compound<'b>, Error> {
        let on = CompoundOn::check()?;
        let reach = self.checked_reach()?;
        let (needed, tree_offset) = (self.bytes_needed(), self.tree_offset());
        u32::try_from(needed).map_err(|_| Error::OutOfRange)?;
        let out = out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        let tree_len = self.with_tree(|tree| {
            tree.build_into(&mut out[tree_offset..], scratch).map(|tree| tree.as_bytes().len())
        })?;
        let out = &mut out[..tree_offset + tree_len];
        cooked::write_i32s(
            out,
            COUNT,
            &[self.parts.len() as i32, reach as i32, tree_offset as i32],
        );
        let (mut key, mut last_hull) = (Digest::new(), 0);
        let mut end = PARTS + self.parts.len() * PART_LEN;
        for (index, ((shape, pose), fresh)) in self.parts.iter().zip(self.fresh_hulls()).enumerate()
        {
            if !fresh.is_empty() {
                (last_hull, end) = (end, end + fresh.len());
                out[last_hull..end].copy_from_slice(fresh);
            }
            let (at, hull_len) = (PARTS + index * PART_LEN, record::geometry(shape).len());
            record::write_pose(out, at, pose);
            cooked::write_i32s(
                out,
                at + HULL,
                &[if hull_len == 0 { 0 } else { last_hull as i32 }, hull_len as i32],
            );
            cooked::write(out, at + RECORD, record::encode(shape));
            key.add(shape).add(pose);
        }
        cooked::seal(out, Kind::Compound, VERSION, Key(key.finish()));
        Ok(Compound(out, on))
    }

    /// Builds on the heap. [`Compound::from_bytes`] opens the result.
    ///
    /// # Errors
    /// As [`build_into`](Self::build_into).
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        self.checked_reach()?;
        crate::spatial::tree::build_on_heap(
            [self.bytes_needed(), self.scratch_needed()],
            |out, scratch| Ok(self.build_into(out, scratch)?.0.len()),
        )
    }

    fn checked_reach(&self) -> Result<u32, Error> {
        if !(1..=MAX_PARTS).contains(&self.parts.len()) {
            return Err(Error::PartCount(self.parts.len().try_into().unwrap_or(u32::MAX)));
        }
        let mut most = 0;
        for (part, index) in self.parts.iter().zip(0..) {
            most = most.max(part_reach(part).ok_or(Error::PartNotConvex(index))?);
        }
        if most <= WORLD_RADIUS.to_bits() as u32 { Ok(most) } else { Err(Error::ShapeTooLarge) }
    }

    /// For each part, the hull bytes that it adds.
    fn fresh_hulls(&self) -> impl Iterator<Item = &'a [u8]> {
        self.parts.iter().scan(&[][..], |last, (shape, _)| {
            let hull = record::geometry(shape);
            Some(if hull.is_empty() || core::mem::replace(last, hull) == hull {
                &[][..]
            } else {
                hull
            })
        })
    }

    fn tree_offset(&self) -> usize {
        self.fresh_hulls().fold(PARTS, |end, hull| end.saturating_add(PART_LEN + hull.len()))
    }

    fn with_tree<T>(&self, work: impl FnOnce(TreeBuilder<'_>) -> T) -> T {
        let bounds = |index: u32| self.parts.get(index as usize).map_or(Aabb::EMPTY, part_bounds);
        work(
            TreeBuilder::from_fn(self.parts.len().min(MAX_PARTS) as u32, &bounds)
                .tree(TreeKind::Compressed),
        )
    }
}
