//! A tree over the user's own boxes.
//!
//! After the envelope come the number of boxes, the length of the tree and the tree. Then, by
//! slot, each box and its index.

use super::links::is_storable;
use super::{BuildSettings, Heuristic, MAX_PRIMITIVES, Nodes, Primitives, TreeKind, VisitLeaf};
use crate::cooked::{self, Kind};
use crate::small::Trail;
use crate::spatial::{Cast, Radius, Reach, Search};
use crate::volume::Volume;
use crate::{Aabb, CookedError, Digest, Error, Key, MeshError, Real};

const VERSION: u16 = 1;
const COUNT: usize = cooked::HEADER;
const TREE_LENGTH: usize = COUNT + 4;
const TREE: usize = TREE_LENGTH + 4;
const ENTRY: usize = Aabb::BYTES + 4;

/// A fixed set of boxes, each known by its index: a view of bytes that a [`TreeBuilder`] wrote.
///
/// Its [`Search`] tests each box exactly, so the kind of tree never changes what is found.
///
/// ```
/// use samehit::spatial::{Search, Tree, TreeBuilder};
/// use samehit::{Aabb, vec3};
/// let centers = [vec3!(0, 0, 0), vec3!(4, 0, 0), vec3!(8, 0, 0)];
/// let boxes = centers.map(|center| Aabb::around(center, vec3!(1, 1, 1)));
/// let bytes = TreeBuilder::new(&boxes).build()?;
/// let mut found = Vec::new();
/// Tree::from_bytes(&bytes)?.overlap(&Aabb::new(vec3!(2, 0, 0), vec3!(3, 0, 0)), |index| {
///     found.push(index);
///     true
/// });
/// assert_eq!(found, [1]);
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tree<'a>(&'a [u8]);

impl<'a> Tree<'a> {
    /// Checks the bytes once, in linear time. They may lie at any alignment.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let tree = Self(cooked::open(bytes, Kind::Tree, VERSION)?);
        let count = cooked::u32_at(tree.0, COUNT);
        let (_, length) = Nodes::check(tree.0.get(TREE..).unwrap_or_default(), count, false)?;
        let is_sound = length == cooked::u32_at(tree.0, TREE_LENGTH) as usize
            && tree.0.len() - TREE - length == count as usize * ENTRY
            && (0..count).map(|slot| tree.entry(slot)).all(|(bounds, index)| {
                index < count && !bounds.is_empty() && tree.bounds().contains(&bounds)
            });
        if is_sound { Ok(tree) } else { Err(CookedError::Malformed.into()) }
    }

    /// For bytes that a builder wrote or that passed [`from_bytes`](Self::from_bytes).
    pub(crate) const fn trusted(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// The bytes to store.
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.0
    }

    /// The kind of tree.
    pub fn kind(&self) -> TreeKind {
        self.nodes().kind()
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        cooked::u32_at(self.0, COUNT) as usize
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The least box around all boxes.
    pub fn bounds(&self) -> Aabb {
        if self.is_empty() { Aabb::EMPTY } else { self.nodes().bounds() }
    }

    fn nodes(&self) -> Nodes<'a> {
        Nodes::trusted(self.0.get(TREE..).unwrap_or_default())
    }

    fn entry(&self, slot: u32) -> (Aabb, u32) {
        let start = TREE + cooked::u32_at(self.0, TREE_LENGTH) as usize;
        let entry: [u8; ENTRY] = cooked::read(self.0, start + slot as usize * ENTRY);
        (Aabb::read(&entry), cooked::u32_at(&entry, Aabb::BYTES))
    }

    /// [`Search::cast`] on a trail.
    #[inline(always)]
    pub(crate) fn cast_on(
        &self,
        cast: &Cast,
        mut reach: Reach,
        trail: Trail,
        mut visit: impl FnMut(u32) -> Option<Reach>,
    ) {
        if !cast.is_empty() {
            self.walk_cast(cast, reach, trail, &mut |slots| {
                for (bounds, index) in slots.map(|slot| self.entry(slot)) {
                    if cast.touches(&bounds, reach) {
                        reach = reach.min(visit(index)?);
                    }
                }
                Some(reach)
            });
        }
    }

    /// One copy of the walk, however many visitors a program has.
    fn walk_cast(&self, cast: &Cast, reach: Reach, trail: Trail, visit: VisitLeaf<Reach>) {
        self.nodes().cast(cast, reach, trail, visit);
    }

    /// [`Search::overlap`] on a trail.
    #[inline(always)]
    pub(crate) fn overlap_on(
        &self,
        query: &Aabb,
        trail: Trail,
        mut visit: impl FnMut(u32) -> bool,
    ) {
        if !query.is_empty() {
            self.nodes().overlap(query, trail, &mut |slots| {
                let mut entries = slots.map(|slot| self.entry(slot));
                entries.all(|(bounds, index)| !bounds.overlaps(query) || visit(index)).then_some(())
            });
        }
    }

    /// [`Search::nearest`] with a radius, which may pass what a [`Real`] holds.
    pub(crate) fn nearest_within(
        &self,
        query: &Aabb,
        mut reach: Radius,
        mut visit: impl FnMut(u32) -> Option<Radius>,
    ) {
        self.nodes().nearest(query, reach, &mut |slots| {
            for (bounds, index) in slots.map(|slot| self.entry(slot)) {
                if reach.spans(&bounds, query) {
                    reach = reach.min(visit(index)?);
                }
            }
            Some(reach)
        });
    }
}

impl Search for Tree<'_> {
    fn cast(&self, cast: &Cast, reach: Reach, visit: impl FnMut(u32) -> Option<Reach>) {
        self.cast_on(cast, reach, Trail::NONE, visit);
    }

    fn overlap(&self, query: &Aabb, visit: impl FnMut(u32) -> bool) {
        self.overlap_on(query, Trail::NONE, visit);
    }

    fn nearest(&self, query: &Aabb, reach: Real, mut visit: impl FnMut(u32) -> Option<Real>) {
        if let Some(radius) = Radius::of(reach).filter(|_| !query.is_empty()) {
            self.nearest_within(query, radius, |index| Radius::of(visit(index)?));
        }
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Tree<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Tree({}, {})", self.kind(), self.len());
    }
}

impl core::fmt::Debug for Tree<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Tree").field("kind", &self.kind()).field("len", &self.len()).finish()
    }
}

/// Builds a [`Tree`] over up to 8,388,608 boxes, none empty and each within 16,384 units of the
/// origin on every axis.
///
/// ```
/// use samehit::spatial::TreeBuilder;
/// use samehit::{Aabb, TreeKind, vec3};
/// let boxes = [Aabb::new(vec3!(0, 0, 0), vec3!(1, 1, 1)), Aabb::new(vec3!(4, 0, 0), vec3!(5, 1, 1))];
/// let (mut out, mut scratch) = ([0; 256], [0; 64]);
/// let tree = TreeBuilder::new(&boxes).tree(TreeKind::Compressed).build_into(&mut out, &mut scratch)?;
/// assert_eq!((tree.len(), tree.bounds().max), (2, vec3!(5, 1, 1)));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct TreeBuilder<'a> {
    boxes: Boxes<'a>,
    settings: BuildSettings,
}

/// Boxes by index, which need not lie in memory.
#[derive(Clone, Copy)]
enum Boxes<'a> {
    Listed(&'a [Aabb]),
    Computed(u32, &'a (dyn Fn(u32) -> Aabb + Sync)),
}

impl core::fmt::Debug for Boxes<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{} boxes", self.count())
    }
}

impl Primitives for Boxes<'_> {
    fn count(&self) -> u32 {
        match *self {
            Self::Listed(boxes) => u32::try_from(boxes.len()).unwrap_or(u32::MAX),
            Self::Computed(count, _) => count,
        }
    }

    fn bounds(&self, index: u32) -> Aabb {
        match *self {
            Self::Listed(boxes) => boxes[index as usize],
            Self::Computed(_, bounds_of) => bounds_of(index),
        }
    }

    fn each_point(&self, index: u32, visit: &mut dyn FnMut([i32; 3])) {
        let bounds = self.bounds(index);
        let ends = [bounds.min.to_bits(), bounds.max.to_bits()];
        (0..8).for_each(|corner| visit([0, 1, 2].map(|axis| ends[corner >> axis & 1][axis])));
    }
}

impl<'a> TreeBuilder<'a> {
    /// A builder of a [`Wide`](TreeKind::Wide) tree.
    pub fn new(boxes: &'a [Aabb]) -> Self {
        Self { boxes: Boxes::Listed(boxes), settings: BuildSettings::default() }
    }

    /// For `count` boxes that are computed when asked for, the same each time.
    pub(crate) fn from_fn(count: u32, bounds_of: &'a (dyn Fn(u32) -> Aabb + Sync)) -> Self {
        Self { boxes: Boxes::Computed(count, bounds_of), settings: BuildSettings::default() }
    }

    /// Chooses the kind of tree.
    pub const fn tree(mut self, kind: TreeKind) -> Self {
        self.settings.kind = kind;
        self
    }

    /// Chooses where sets of boxes are split.
    pub const fn heuristic(mut self, heuristic: Heuristic) -> Self {
        self.settings.heuristic = heuristic;
        self
    }

    /// A length of output that is enough for any boxes of this number.
    pub fn bytes_needed(&self) -> usize {
        let count = self.boxes.count().min(MAX_PRIMITIVES);
        TREE + self.settings.max_bytes(count) + count as usize * ENTRY
    }

    /// The length of scratch that building needs.
    pub fn scratch_needed(&self) -> usize {
        self.settings.scratch_bytes(self.boxes.count().min(MAX_PRIMITIVES), 0)
    }

    /// Builds at the start of `out`. An error leaves both buffers as they were.
    pub fn build_into<'b>(&self, out: &'b mut [u8], scratch: &mut [u8]) -> Result<Tree<'b>, Error> {
        let count = self.boxes.count();
        if count > MAX_PRIMITIVES {
            return Err(MeshError::TooLarge.into());
        }
        let (mut bounds, mut key) = (Aabb::EMPTY, Digest::new());
        for index in 0..count {
            let one = Some(self.boxes.bounds(index)).filter(is_storable);
            bounds = bounds.union(&one.ok_or(MeshError::BadBox(index))?);
            key.add(&self.boxes.bounds(index));
        }
        self.settings
            .check([out.len(), scratch.len()], [self.bytes_needed(), self.scratch_needed()])?;
        let bounds = if count == 0 { Aabb::from_points([crate::Vec3::ZERO]) } else { bounds };
        let built = self.settings.build(&self.boxes, &bounds, &mut out[TREE..], scratch);
        let out = &mut out[..TREE + built.length + count as usize * ENTRY];
        let entries = out[TREE + built.length..].as_chunks_mut::<ENTRY>().0;
        for (entry, index) in entries.iter_mut().zip(built.order.indices()) {
            self.boxes.bounds(index).write(entry);
            cooked::write(entry, Aabb::BYTES, index.to_le_bytes());
        }
        cooked::write(out, COUNT, count.to_le_bytes());
        cooked::write(out, TREE_LENGTH, (built.length as u32).to_le_bytes());
        cooked::seal(out, Kind::Tree, VERSION, Key(key.finish()));
        Ok(Tree::trusted(out))
    }

    /// Builds on the heap. [`Tree::from_bytes`] opens the result.
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        super::build_on_heap([self.bytes_needed(), self.scratch_needed()], |out, scratch| {
            Ok(self.build_into(out, scratch)?.0.len())
        })
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for TreeBuilder<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "TreeBuilder({}, {})", self.boxes.count(), self.settings.kind);
    }
}
