//! Cooking a compound.

use super::shapes::part_reach;
use super::{COUNT, Compound, HULL, MAX_PARTS, PART_LEN, PARTS, RECORD, VERSION};
use crate::cooked::{self, Kind};
use crate::feature::CompoundOn;
use crate::shape::pieces::in_world;
use crate::shape::{ConvexPart, record};
use crate::spatial::TreeBuilder;
use crate::{Aabb, Digest, Error, Key, Pose, Real, Shape, TreeKind, WORLD_RADIUS};

fn part_bounds(&(shape, pose): &(Shape<'_>, Pose)) -> Aabb {
    let bounds =
        shape.convex().map_or(Aabb::EMPTY, |convex| ConvexPart { convex, pose }.piece().bounds());
    in_world(&bounds).grown(Real::from_bits(if pose.rotation.is_identity() { 0 } else { 2 }))
}

/// Cooks a [`Compound`] from 1 to 65,535 convex parts. Hulls are copied in; one that repeats the
/// hull before it is stored once.
///
/// ```
/// use samehit::{Compound, CompoundBuilder, Cuboid, Pose, Sphere, real, vec3};
/// let handle = (Cuboid::new(vec3!(0.05, 0.5, 0.05))?.into(), Pose::IDENTITY);
/// let head = (Sphere::new(real!(0.2))?.into(), Pose::at(vec3!(0, 0.6, 0)));
/// let bytes = CompoundBuilder::new(&[handle, head]).build()?;
/// assert_eq!(Compound::from_bytes(&bytes)?.parts().len(), 2);
/// # Ok::<(), samehit::Error>(())
/// ```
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
        let has_scaled = self.parts.iter().any(|(shape, _)| matches!(shape, Shape::Scaled(_)));
        cooked::seal(out, Kind::Compound, if has_scaled { VERSION } else { 1 }, Key(key.finish()));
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
