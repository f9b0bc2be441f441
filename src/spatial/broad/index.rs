//! A changing set of boxes, shared out between a tree, a grid and a list.

use super::BroadPhase;
use super::arena::{
    Arena, FixedArena, Home, RecordFields, Regions, RegionsMut, capacity_of, chain,
};
#[cfg(feature = "alloc")]
use super::arena::{HeapArena, MAX_CAPACITY};
use super::grid::Grid;
use super::measure::{EVERYTHING, is_inside_out, padded};
use super::tree::{DynamicTree, MAX_HEIGHT};
use crate::small::{Sure, Trail};
use crate::spatial::{Cast, Radius, Reach, Search, Visit};
use crate::{Aabb, Error, Real, SceneError};

/// An index this small has no room for a tree, and no use for one.
const MAX_LISTED: usize = 8;
/// A tree this small is good enough without rebuilds, so small firmware does not link the builder.
const MAX_UNTENDED: usize = 128;
/// The greatest height of such a tree, whose casts need that much less stack.
const UNTENDED_HEIGHT: usize = 4;

/// The list, the tree and the grid are walked in turn.
pub(crate) const STAGES: u8 = 3;
/// For a walk that is not left and taken up again.
const WHOLE: (Trail, u8) = (Trail::NONE, 0);

/// A broad phase over your own boxes, which may come, move and go. Items are numbered from zero
/// up to the capacity.
///
/// It answers through [`Search`]. The order of a walk depends on the broad phase and on past changes. Sort what it finds if that
/// must repeat, as a [`Scene`](crate::Scene) does.
///
/// ```
/// use samehit::{Aabb, Real, spatial::FixedBoxIndex, vec3};
///
/// let mut index = FixedBoxIndex::<100>::new();
/// index.set(4, Aabb { min: vec3!(0, 0, 0), max: vec3!(1, 1, 1) })?;
/// index.set(9, Aabb { min: vec3!(1, 0, 0), max: vec3!(2, 1, 1) })?;
/// let mut touching = Vec::new();
/// index.pairs(Real::ZERO, |a, b| touching.push((a, b)));
/// assert_eq!(touching, [(4, 9)]);
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Debug)]
pub struct BoxIndex<A> {
    arena: A,
    broad_phase: BroadPhase,
    tree: DynamicTree,
    grid: Option<Grid>,
    /// The head of the chain of [`Home::List`].
    list: i32,
}

/// A [`BoxIndex`] for items below `N`, with no allocator.
pub type FixedBoxIndex<const N: usize> = BoxIndex<FixedArena<N>>;

/// A [`BoxIndex`] that is sized at run time.
#[cfg(feature = "alloc")]
pub type HeapBoxIndex = BoxIndex<HeapArena>;

impl<const N: usize> FixedBoxIndex<N> {
    /// An empty index on [`BroadPhase::TREE`].
    pub const fn new() -> Self {
        Self::over(FixedArena::new())
    }
}

impl<const N: usize> Default for FixedBoxIndex<N> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "alloc")]
impl HeapBoxIndex {
    pub(crate) const EMPTY: Self = Self::over(HeapArena::new());

    /// An empty index on [`BroadPhase::TREE`], for items below `capacity`.
    ///
    /// # Errors
    /// As for [`grow`](Self::grow).
    pub fn with_capacity(capacity: usize) -> Result<Self, Error> {
        let mut index = Self::EMPTY;
        index.grow(capacity)?;
        Ok(index)
    }

    /// Makes room for items below `capacity`, and rebuilds. Nothing else allocates.
    ///
    /// # Errors
    /// If `capacity` is above 2^24, or the allocator refuses.
    pub fn grow(&mut self, capacity: usize) -> Result<(), Error> {
        if capacity > MAX_CAPACITY {
            return Err(SceneError::CapacityLimit.into());
        }
        if capacity > self.capacity() {
            self.arena.grow(capacity)?;
            self.rebuild();
        }
        Ok(())
    }
}

impl<A: Clone> Clone for BoxIndex<A> {
    fn clone(&self) -> Self {
        Self { arena: self.arena.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.arena.clone_from(&source.arena);
        (self.broad_phase, self.list) = (source.broad_phase, source.list);
        (self.tree, self.grid) = (source.tree, source.grid);
    }
}

impl<A: Arena> BoxIndex<A> {
    pub(crate) const fn over(arena: A) -> Self {
        Self { arena, broad_phase: BroadPhase::TREE, tree: DynamicTree::EMPTY, grid: None, list: 0 }
    }

    /// For an index of the same capacity.
    pub(crate) fn copy_from(&mut self, source: &BoxIndex<impl Arena>) {
        let words = self.arena.words_mut().iter_mut().zip(source.arena.words());
        words.for_each(|(to, from)| *to = *from);
        (self.broad_phase, self.list) = (source.broad_phase, source.list);
        (self.tree, self.grid) = (source.tree, source.grid);
    }

    /// One more than the greatest item there is room for.
    pub fn capacity(&self) -> usize {
        capacity_of(self.arena.words())
    }

    /// The structure in use.
    pub fn broad_phase(&self) -> BroadPhase {
        self.broad_phase
    }

    /// Moves the boxes to another structure.
    pub fn set_broad_phase(&mut self, broad_phase: BroadPhase) {
        self.broad_phase = broad_phase;
        self.rebuild();
    }

    /// The item's box, if it has one.
    pub fn get(&self, item: u32) -> Option<Aabb> {
        let record = self.regions().records.get(item as usize)?;
        (record.home() != Home::Absent).then(|| record.bounds())
    }

    /// Adds an item, or moves it if it is there.
    ///
    /// # Errors
    /// If `item` is not below the capacity, or `bounds` is inside out.
    pub fn set(&mut self, item: u32, bounds: Aabb) -> Result<(), Error> {
        self.check(item as usize, &bounds)?;
        self.put(item, &bounds);
        Ok(())
    }

    /// Gives item `i` the box `boxes[i]`, and leaves later items alone. The tree is refitted, and
    /// rebuilt when that has made it slow. Far quicker than [`set`](Self::set) for each.
    ///
    /// # Errors
    /// If there are more boxes than the capacity, or one is inside out.
    pub fn set_all(&mut self, boxes: &[Aabb]) -> Result<(), Error> {
        boxes.iter().enumerate().try_for_each(|(item, bounds)| self.check(item, bounds))?;
        (0..).zip(boxes).for_each(|(item, bounds)| self.stage(item, bounds));
        self.settle();
        Ok(())
    }

    /// Takes an item out, and returns the box it had.
    pub fn remove(&mut self, item: u32) -> Option<Aabb> {
        let (bounds, has_tree) = (self.get(item)?, self.tree().is_some());
        let home = self.regions().record(item).home();
        let arena = &mut RegionsMut::of(self.arena.words_mut());
        match (home, enabled(self.grid.as_ref())) {
            (Home::Tree, _) if has_tree => self.tree.remove(arena, item),
            (Home::Grid, Some(grid)) => grid.remove(arena, item, &bounds),
            _ => chain::unlink(arena.records, &mut self.list, item),
        }
        arena.change(item, |record| record.set_home(Home::Absent, 0));
        Some(bounds)
    }

    /// Takes all items out.
    pub fn clear(&mut self) {
        RegionsMut::of(self.arena.words_mut()).records.fill([0; _]);
        self.rebuild();
    }

    /// Builds the structure anew, in `n log n` time. An index with room for more than 128 items
    /// does so by itself after many changes. Calling it after loading gives the fastest walks.
    pub fn rebuild(&mut self) {
        let buckets = self.regions().table.len();
        let choice = enabled(self.broad_phase.0).filter(|_| self.capacity() > MAX_LISTED);
        self.grid = choice.map(|choice| Grid::new(choice, buckets));
        for item in 0..self.capacity() as u32 {
            if let Some(bounds) = self.get(item) {
                self.write(item, &bounds);
            }
        }
        let arena = &mut RegionsMut::of(self.arena.words_mut());
        if arena.records.len() > MAX_LISTED {
            self.tree.rebuild(arena);
        }
        self.list = 0;
        if self.grid.is_some() {
            arena.table.fill(0);
        }
        for item in 0..arena.records.len() as u32 {
            match (
                arena.records.sure(item as usize).map(RecordFields::home),
                enabled(self.grid.as_mut()),
            ) {
                (Some(Home::Grid), Some(grid)) => grid.insert(arena, item),
                (Some(Home::List), _) => {
                    chain::push(arena.records, &mut self.list, item, Home::List)
                }
                _ => {}
            }
        }
    }

    /// [`Search::cast`], but it may also visit boxes that the cast just misses. It takes
    /// [`STAGES`] of the trail, from `stage` on.
    pub(crate) fn cast_roughly(
        &self,
        cast: &Cast,
        mut reach: Reach,
        (trail, stage): (Trail, u8),
        visit: Visit<Reach>,
    ) -> Option<()> {
        let arena = self.regions();
        if trail.enters(stage) {
            for (item, found) in self.listed(trail) {
                if meets(cast, &found, reach) {
                    reach = visit(item)?.min(reach);
                }
            }
        }
        if let Some(tree) = self.tree()
            && trail.enters(stage + 1)
        {
            reach = match self.capacity() {
                ..=MAX_UNTENDED => {
                    tree.cast::<UNTENDED_HEIGHT>(arena.nodes, cast, reach, trail, visit)?
                }
                _ => tree.cast::<MAX_HEIGHT>(arena.nodes, cast, reach, trail, visit)?,
            };
        }
        if let Some(grid) = self.grid()
            && trail.enters(stage + 2)
        {
            grid.cast(arena, cast, reach, trail, visit)?;
        }
        Some(())
    }

    /// Whether the cast touches an item's box within `reach`.
    pub(crate) fn is_in_reach(&self, item: u32, cast: &Cast, reach: Reach) -> bool {
        self.get(item).is_some_and(|bounds| meets(cast, &bounds, reach))
    }

    /// [`Search::overlap`] behind a pointer. `None` if the visitor stopped the walk.
    pub(crate) fn each_touching(
        &self,
        query: &Aabb,
        stages: (Trail, u8),
        visit: Visit<()>,
    ) -> Option<()> {
        self.each_touching_of::<false>(query, stages, visit)
    }

    #[inline(always)]
    fn each_touching_of<const SKIPS_STATIC: bool>(
        &self,
        query: &Aabb,
        (trail, stage): (Trail, u8),
        visit: Visit<()>,
    ) -> Option<()> {
        let arena = self.regions();
        if query.is_empty() {
            return Some(());
        }
        if trail.enters(stage) {
            for (item, found) in self.listed(trail) {
                if found.overlaps(query) && !(SKIPS_STATIC && arena.record(item).is_static()) {
                    visit(item)?;
                }
            }
        }
        if let Some(tree) = self.tree()
            && trail.enters(stage + 1)
        {
            tree.overlap::<SKIPS_STATIC>(arena.nodes, query, trail, visit)?;
        }
        if let Some(grid) = self.grid()
            && trail.enters(stage + 2)
        {
            grid.overlap::<SKIPS_STATIC>(arena, query, trail, visit)?;
        }
        Some(())
    }

    /// [`Search::nearest`] with a radius, which may pass what a [`Real`] holds.
    pub(crate) fn nearest_within(&self, query: &Aabb, reach: Radius, visit: Visit<Radius>) {
        let arena = self.regions();
        let reach = self.listed(Trail::NONE).try_fold(reach, |reach, (item, found)| {
            Some(if reach.spans(&found, query) { visit(item)?.min(reach) } else { reach })
        });
        let reach = reach.and_then(|reach| {
            self.tree().map_or(Some(reach), |tree| tree.nearest(arena.nodes, query, reach, visit))
        });
        if let Some((grid, reach)) = self.grid().zip(reach) {
            grid.nearest(arena, query, reach, visit);
        }
    }

    /// Visits once each pair of items whose boxes are within `margin` along every axis, the lower
    /// item first. A negative margin counts as zero.
    pub fn pairs(&self, margin: Real, mut visit: impl FnMut(u32, u32)) {
        let (arena, margin) = (self.regions(), margin.to_bits().max(0) as u32);
        let mut visit = |a: u32, b: u32| visit(a.min(b), a.max(b));
        if let Some(tree) = self.tree() {
            tree.pairs(arena.nodes, margin, &mut visit);
        }
        if let Some(grid) = self.grid() {
            grid.pairs(arena, margin, &mut visit);
            for (a, record) in (0..).zip(arena.records).filter(|(_, r)| r.home() == Home::Tree) {
                let walk =
                    if record.is_static() { Grid::overlap::<true> } else { Grid::overlap::<false> };
                walk(grid, arena, &padded(&record.bounds(), margin), Trail::NONE, &mut |b| {
                    visit(a, b);
                    Some(())
                });
            }
        }
        for (a, bounds) in self.listed(Trail::NONE) {
            let is_static = arena.record(a).is_static();
            let walk = if is_static { Self::each_touching_of::<true> } else { Self::each_touching };
            walk(self, &padded(&bounds, margin), WHOLE, &mut |b| {
                // Two listed items find each other, and the lower one reports it.
                if a < b || arena.record(b).home() != Home::List {
                    visit(a, b);
                }
                Some(())
            });
        }
    }

    /// Says whether an item is static: [`pairs`](Self::pairs) never looks at two that are. A change
    /// takes the item out, so give it its box afterwards.
    pub(crate) fn set_static(&mut self, item: u32, is_static: bool) {
        if self.regions().record(item).is_static() != is_static {
            self.remove(item);
            RegionsMut::of(self.arena.words_mut()).change(item, |it| it.set_static(is_static));
        }
    }

    /// [`set`](Self::set), for an item and a box that are known to be valid.
    pub(crate) fn put(&mut self, item: u32, bounds: &Aabb) {
        self.edit(item, bounds);
        if self.capacity() > MAX_UNTENDED && self.tree.is_worn(self.capacity()) {
            self.rebuild();
        }
    }

    fn edit(&mut self, item: u32, bounds: &Aabb) {
        let (home, old) = (self.home_for(bounds), *self.regions().record(item));
        if home != old.home() {
            self.remove(item);
        }
        let arena = &mut RegionsMut::of(self.arena.words_mut());
        arena.change(item, |record| record.set_bounds(bounds));
        match (home, home == old.home(), enabled(self.grid.as_mut())) {
            (Home::Tree, true, _) => {
                self.tree.update(arena, item, arena.records.len() > MAX_UNTENDED)
            }
            (Home::Tree, false, _) => self.tree.insert(arena, item),
            (Home::Grid, true, Some(grid)) => grid.update(arena, item, &old.bounds()),
            (Home::Grid, false, Some(grid)) => grid.insert(arena, item),
            (_, true, _) => {}
            (_, false, _) => chain::push(arena.records, &mut self.list, item, Home::List),
        }
    }

    /// Like [`put`](Self::put), but walks are wrong until [`settle`](Self::settle) is called.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn stage(&mut self, item: u32, bounds: &Aabb) {
        let home = self.home_for(bounds);
        let arena = &mut RegionsMut::of(self.arena.words_mut());
        if let Some(record) = arena.records.sure_mut(item as usize)
            && home == Home::Tree
            && record.home() == Home::Tree
        {
            record.set_bounds(bounds);
            DynamicTree::stage(arena, item);
        } else {
            self.edit(item, bounds);
        }
    }

    pub(crate) fn settle(&mut self) {
        if self.tree().is_some() && !self.tree.refit(RegionsMut::of(self.arena.words_mut()).nodes) {
            self.rebuild();
        }
    }

    /// Records a box, and nothing else: the next call must be this one or a rebuild.
    pub(crate) fn write(&mut self, item: u32, bounds: &Aabb) {
        let home = self.home_for(bounds);
        RegionsMut::of(self.arena.words_mut()).change(item, |record| {
            record.set_bounds(bounds);
            record.set_home(home, 0);
        });
    }

    fn check(&self, item: usize, bounds: &Aabb) -> Result<(), SceneError> {
        match self.capacity() {
            capacity if item >= capacity => {
                Err(SceneError::ItemOutOfRange { item: item as u32, capacity: capacity as u32 })
            }
            _ if is_inside_out(bounds) => Err(SceneError::InsideOutBox),
            _ => Ok(()),
        }
    }

    #[cfg_attr(not(compact), inline(always))]
    fn home_for(&self, bounds: &Aabb) -> Home {
        if self.capacity() <= MAX_LISTED || *bounds == EVERYTHING {
            Home::List
        } else if self.grid().is_some_and(|grid| grid.cells.suits(bounds)) {
            Home::Grid
        } else {
            Home::Tree
        }
    }

    fn regions(&self) -> Regions<'_> {
        Regions::of(self.arena.words())
    }

    /// Tells the compiler that a small fixed index never has a tree, so firmware does not link it.
    fn tree(&self) -> Option<&DynamicTree> {
        (self.capacity() > MAX_LISTED).then_some(&self.tree)
    }

    fn grid(&self) -> Option<&Grid> {
        enabled(self.grid.as_ref())
    }

    fn listed(&self, trail: Trail) -> impl Iterator<Item = (u32, Aabb)> {
        let first = trail.place().map_or(self.list, |[item, _]| item as i32 + 1);
        chain::items(self.regions().records, first).map(move |(item, record)| {
            trail.mark([item, 0]);
            (item, record.bounds())
        })
    }
}

#[cfg(feature = "defmt")]
impl<A: Arena> defmt::Format for BoxIndex<A> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "BoxIndex({}, {})", self.capacity(), self.broad_phase);
    }
}

impl<A: Arena> Search for BoxIndex<A> {
    fn cast(&self, cast: &Cast, mut reach: Reach, mut visit: impl FnMut(u32) -> Option<Reach>) {
        let arena = self.regions();
        if !cast.is_empty() {
            self.cast_roughly(cast, reach, WHOLE, &mut |item| {
                if cast.touches(&arena.record(item).bounds(), reach) {
                    reach = reach.min(visit(item)?);
                }
                Some(reach)
            });
        }
    }

    fn overlap(&self, query: &Aabb, mut visit: impl FnMut(u32) -> bool) {
        self.each_touching(query, WHOLE, &mut |item| visit(item).then_some(()));
    }

    fn nearest(&self, query: &Aabb, reach: Real, mut visit: impl FnMut(u32) -> Option<Real>) {
        if let Some(radius) = Radius::of(reach).filter(|_| !query.is_empty()) {
            self.nearest_within(query, radius, &mut |item| Radius::of(visit(item)?));
        }
    }
}

/// Out of line, to keep its temporaries out of the frame that the visitor runs under.
#[inline(never)]
fn meets(cast: &Cast, bounds: &Aabb, reach: Reach) -> bool {
    cast.touches(bounds, reach)
}

/// Lets the compiler drop the grid's code when its feature is off.
fn enabled<T>(grid: Option<T>) -> Option<T> {
    grid.filter(|_| cfg!(feature = "grid"))
}
