//! Static trees as bytes read in place: one builder, nine encodings, three walks.
//!
//! A tree knows its primitives only by slot. Its bytes are this header, then the nodes depth first.
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 2 | kind |
//! | 2 | 2 | the lattice's shift |
//! | 4 | 4 | number of nodes |
//! | 8 | 4 | link to the root |
//! | 12 | 4 | `aabb` only: its cost when it was built |
//! | 16 | 24 | bounds |

mod binary;
mod boxtree;
mod collapse;
mod compressed;
mod draft;
pub(crate) mod gauge;
mod kind;
pub(crate) mod lattice;
mod link;
mod outline;
mod partition;
mod planes;
mod probe;
mod recipe;
mod split;
mod standalone;
mod volumes;
mod wide;
mod wide_walk;

pub(crate) use collapse::Prices;
pub(crate) use draft::Primitives;
use gauge::{Gauge, Horizon, Slabs, Vicinity};
pub use kind::{Heuristic, TreeKind};
use lattice::{Insets, Lattice};
use link::Link;
pub(crate) use link::{MAX_LEAF, Slots, Visit};
use partition::PlaneProbe;
use probe::{Around, Moving};
#[cfg(feature = "alloc")]
pub(crate) use recipe::build_on_heap;
pub(crate) use recipe::{Recipe, refit, relink};
pub use standalone::{Tree, TreeBuilder};
use volumes::VolumeProbe;
pub(crate) use wide_walk::{Leaves, Ranker};

use super::{Cast, Reach};
use crate::math::exact::I3;
use crate::math::lanes::Lanes;
use crate::volume::{Aabb, Ball, Dop, Obb, Volume};
use crate::{Vec3, cooked};

/// The most primitives in a tree. Twice as many nodes still fit the 24 bits of an index.
pub(crate) const MAX_PRIMITIVES: u32 = 1 << 23;

/// The most forks between the root and a leaf, and so the length of a walk's stack.
const MAX_DEPTH: usize = 32;

const KIND: usize = 0;
const SHIFT: usize = 2;
const NODE_COUNT: usize = 4;
const ROOT: usize = 8;
const BUILT_COST: usize = 12;
const BOUNDS: usize = 16;
pub(crate) const HEADER: usize = 40;

/// The bytes of a tree. Whatever follows its last node is ignored.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a> {
    header: &'a [u8; HEADER],
    body: &'a [u8],
}

impl<'a> Nodes<'a> {
    /// For bytes that a [`Recipe`] wrote or that passed [`check`](Self::check).
    #[inline(always)]
    pub fn trusted(bytes: &'a [u8]) -> Self {
        let (header, body) = bytes.split_first_chunk().unwrap_or((&[0; HEADER], &[]));
        Self { header, body }
    }

    #[inline(always)]
    pub fn kind(&self) -> TreeKind {
        TreeKind::from_code(self.header[KIND]).unwrap_or_default()
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::read(&self.header[BOUNDS..])
    }

    #[inline(always)]
    fn root(&self) -> Link {
        Link(cooked::u32_at(self.header, ROOT))
    }

    fn node_count(&self) -> u32 {
        cooked::u32_at(self.header, NODE_COUNT)
    }

    #[inline(always)]
    pub fn lattice(&self) -> Lattice {
        let Aabb { min, max } = self.bounds();
        Lattice { min: min.to_bits(), max: max.to_bits(), shift: self.header[SHIFT].into() }
    }

    /// The insets of the bounds, and the lattice's [`sums`](Lattice::sums).
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn outline(&self) -> (Insets, [u16; 3]) {
        let lattice = self.lattice();
        (lattice.whole(), lattice.sums())
    }

    /// Visits the leaves that a cast may meet within `reach`, nearer first. The visitor's limit is
    /// a [`Reach`]. Each walk gives the number of nodes that it visited.
    #[inline(always)]
    pub fn cast(&self, cast: &Cast, reach: Reach, visit: Visit) -> u32 {
        if !self.is(TreeKind::Wide) && !self.is_compact() {
            return self.walk_exact(&|| Moving::new(cast, reach), visit);
        }
        let mut slabs = Slabs::STILL;
        match self.aim(&mut slabs, cast, reach) {
            None => 0,
            Some(()) if self.is(TreeKind::Wide) => wide_walk::cast(self.top(), &mut slabs, visit),
            Some(()) => self.walk_compact(&mut slabs, visit),
        }
    }

    #[inline(never)]
    fn aim(&self, slabs: &mut Slabs, cast: &Cast, reach: Reach) -> Option<()> {
        slabs.aim(&self.lattice(), cast, reach)
    }

    /// Visits the leaves that may overlap a box. The visitor's limit is [`u32::MAX`].
    #[inline(never)]
    pub fn overlap(&self, query: &Aabb, visit: Visit) -> u32 {
        if !self.is(TreeKind::Wide) && !self.is_compact() {
            return self.walk_exact(&|| Around { query: *query, reach: 0 }, visit);
        }
        match &mut Slabs::still(&self.lattice(), query) {
            None => 0,
            Some(slabs) if self.is(TreeKind::Wide) => wide_walk::cast(self.top(), slabs, visit),
            Some(slabs) => self.walk_compact(slabs, visit),
        }
    }

    /// Visits the leaves that may lie within `reach` steps of a box, nearer first. The visitor's
    /// limit is in steps.
    #[inline(never)]
    pub fn nearest(&self, query: &Aabb, reach: u32, visit: Visit) -> u32 {
        let vicinity = &mut Vicinity::new(&self.lattice(), query, reach);
        if self.is(TreeKind::Wide) {
            wide_walk::nearest(self.top(), vicinity, visit)
        } else if self.is_compact() {
            self.walk_compact(vicinity, visit)
        } else {
            self.walk_exact(&|| Around { query: *query, reach }, visit)
        }
    }

    /// [`cast`](Self::cast) in a `wide` tree.
    #[inline(always)]
    pub fn cast_wide(&self, cast: &Cast, reach: Reach, leaves: impl Leaves) {
        let mut slabs = Slabs::STILL;
        if self.aim(&mut slabs, cast, reach).is_some() {
            wide_walk::cast(self.top(), &mut slabs, leaves);
        }
    }

    /// The same for a segment that is shorter than 2^31, from within a job.
    #[inline(always)]
    pub fn pierce_wide(
        &self,
        lanes: impl Lanes,
        ends: [I3; 2],
        reach: Reach,
        leaves: impl Leaves,
    ) -> Option<u32> {
        let Lattice { min, max, shift } = self.lattice();
        let (ramps, mut horizon) = match lanes.aim(ends, [min, max], shift) {
            Some(ramps) => (ramps, Horizon::ALL),
            None => {
                let cast = Cast::segment(Vec3::from_bits(ends[0]), Vec3::from_bits(ends[1]));
                let mut slabs = Slabs::STILL;
                { *self }.aim(&mut slabs, &cast, Reach::ALL)?;
                (lanes.spread(&slabs.ramps()), slabs.horizon)
            }
        };
        horizon.shrink(reach.0)?;
        Some(wide_walk::cast_in(lanes, self.top(), (ramps, horizon), leaves))
    }

    /// [`overlap`](Self::overlap) in a `wide` tree.
    #[inline(always)]
    pub fn overlap_wide(&self, query: &Aabb, leaves: impl Leaves) {
        if let Some(slabs) = &mut Slabs::still(&self.lattice(), query) {
            wide_walk::overlap(self.top(), &mut slabs.starts, leaves);
        }
    }

    /// [`nearest`](Self::nearest) in a `wide` tree.
    #[inline(always)]
    pub fn nearest_wide(&self, query: &Aabb, reach: u32, leaves: impl Leaves) {
        wide_walk::nearest(self.top(), &mut Vicinity::new(&self.lattice(), query, reach), leaves);
    }

    /// The leaves of a checked `wide` tree, in the order in which [`relink`] places them.
    pub fn wide_leaves(&self) -> impl Iterator<Item = Slots> {
        wide::leaves(&self.nodes()[..self.node_count() as usize], self.root())
    }

    #[inline(always)]
    fn top(&self) -> wide_walk::Top<'a> {
        (self.nodes(), self.root())
    }

    #[inline(always)]
    pub fn is(&self, kind: TreeKind) -> bool {
        kind.is_on() && self.header[KIND] == kind.code()
    }

    #[inline(always)]
    fn is_compact(&self) -> bool {
        self.is(TreeKind::Compressed) || self.is(TreeKind::BoxTree)
    }

    #[inline(always)]
    fn nodes<const N: usize>(&self) -> &'a [[u8; N]] {
        self.body.as_chunks().0
    }

    #[inline(always)]
    fn walk_compact<G: Gauge>(&self, gauge: &mut G, visit: Visit) -> u32 {
        if self.is(TreeKind::Compressed) {
            compressed::walk(self, gauge, visit)
        } else if self.is(TreeKind::BoxTree) {
            boxtree::walk(self, gauge, visit)
        } else {
            0
        }
    }

    /// The probe is made only where a tree needs it, so a build with no such tree has no trace of it.
    #[inline]
    fn walk_exact<P: VolumeProbe + PlaneProbe>(&self, probe: &dyn Fn() -> P, visit: Visit) -> u32 {
        use TreeKind as Kind;
        use partition::{BSP_BYTES, KD_BYTES};
        use volumes::{AABB_BYTES, KDOP_BYTES, OBB_BYTES, SPHERE_BYTES};
        const IS_ANY_ON: bool = Kind::Aabb.is_on()
            | Kind::Sphere.is_on()
            | Kind::Obb.is_on()
            | Kind::Kdop.is_on()
            | Kind::Kd.is_on()
            | Kind::Bsp.is_on();
        if !IS_ANY_ON {
            return 0;
        }
        let (root, probe) = (self.root(), &mut probe());
        if self.is(Kind::Aabb) {
            volumes::walk::<Aabb, P, AABB_BYTES>(self.nodes(), root, probe, visit)
        } else if self.is(Kind::Sphere) {
            volumes::walk::<Ball, P, SPHERE_BYTES>(self.nodes(), root, probe, visit)
        } else if self.is(Kind::Obb) {
            volumes::walk::<Obb, P, OBB_BYTES>(self.nodes(), root, probe, visit)
        } else if self.is(Kind::Kdop) {
            volumes::walk::<Dop, P, KDOP_BYTES>(self.nodes(), root, probe, visit)
        } else if self.is(Kind::Kd) {
            partition::walk::<P, KD_BYTES>(self.nodes(), root, probe, visit)
        } else if self.is(Kind::Bsp) {
            partition::walk::<P, BSP_BYTES>(self.nodes(), root, probe, visit)
        } else {
            0
        }
    }
}

/// The bytes in one node.
const fn node_bytes(kind: TreeKind) -> usize {
    match kind {
        TreeKind::Wide => wide::NODE_BYTES,
        TreeKind::Aabb => volumes::AABB_BYTES,
        TreeKind::Compressed => compressed::NODE_BYTES,
        TreeKind::BoxTree => boxtree::NODE_BYTES,
        TreeKind::Sphere => volumes::SPHERE_BYTES,
        TreeKind::Obb => volumes::OBB_BYTES,
        TreeKind::Kdop => volumes::KDOP_BYTES,
        TreeKind::Kd => partition::KD_BYTES,
        TreeKind::Bsp => partition::BSP_BYTES,
    }
}
