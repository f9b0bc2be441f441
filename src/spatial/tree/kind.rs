//! The kinds of tree, and the ways to split one.

use crate::feature::{
    AabbOn, BoxTreeOn, BspOn, CompressedOn, KdOn, KdopOn, ObbOn, SphereOn, WideOn,
};
use crate::{Error, Feature};

/// How a mesh or a [`Tree`](crate::spatial::Tree) is organised. It decides size and speed, and
/// never an answer. Each kind is a Cargo feature of the same [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum TreeKind {
    /// Eight boxes a node, tested at once. The fastest on a desktop.
    Wide,
    /// Two full boxes a node. It can be refitted, and keeps tiny details of a huge mesh apart.
    Aabb,
    /// Two boxes in 11 bytes. The smallest.
    Compressed,
    /// Two planes in 8 bytes. The cheapest node test.
    BoxTree,
    /// Two spheres a node.
    Sphere,
    /// Two oriented boxes a node.
    Obb,
    /// Two 18-sided polytopes a node.
    Kdop,
    /// A partition by axis-aligned planes.
    Kd,
    /// A partition by arbitrary planes.
    Bsp,
}

impl TreeKind {
    /// Every kind, whether or not this build has its feature.
    pub const ALL: &'static [Self] = &[
        Self::Wide,
        Self::Aabb,
        Self::Compressed,
        Self::BoxTree,
        Self::Sphere,
        Self::Obb,
        Self::Kdop,
        Self::Kd,
        Self::Bsp,
    ];

    /// The name in lower case, such as `boxtree`.
    pub const fn name(self) -> &'static str {
        self.feature().0.name()
    }

    /// The kind with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// Whether later releases open its bytes. The other kinds are for use in memory.
    pub const fn has_stored_format(self) -> bool {
        matches!(self, Self::Wide | Self::Aabb | Self::Compressed | Self::BoxTree)
    }

    const fn feature(self) -> (Feature, bool) {
        match self {
            Self::Wide => (Feature::Wide, cfg!(feature = "wide")),
            Self::Aabb => (Feature::Aabb, cfg!(feature = "aabb")),
            Self::Compressed => (Feature::Compressed, cfg!(feature = "compressed")),
            Self::BoxTree => (Feature::BoxTree, cfg!(feature = "boxtree")),
            Self::Sphere => (Feature::Sphere, cfg!(feature = "sphere")),
            Self::Obb => (Feature::Obb, cfg!(feature = "obb")),
            Self::Kdop => (Feature::Kdop, cfg!(feature = "kdop")),
            Self::Kd => (Feature::Kd, cfg!(feature = "kd")),
            Self::Bsp => (Feature::Bsp, cfg!(feature = "bsp")),
        }
    }

    /// Whether this build has the kind.
    #[inline(always)]
    pub(crate) const fn is_on(self) -> bool {
        self.feature().1
    }

    /// The kind with the proof that this build has it, or the error that names the missing feature.
    #[inline(always)]
    pub(super) fn family(self) -> Result<Family, Error> {
        Ok(match self {
            Self::Wide => Family::OnLattice(LatticeKind::Wide(WideOn::check()?)),
            Self::Aabb => Family::Exact(ExactKind::Aabb(AabbOn::check()?)),
            Self::Compressed => Family::OnLattice(LatticeKind::Compressed(CompressedOn::check()?)),
            Self::BoxTree => Family::OnLattice(LatticeKind::BoxTree(BoxTreeOn::check()?)),
            Self::Sphere => Family::Exact(ExactKind::Sphere(SphereOn::check()?)),
            Self::Obb => Family::Exact(ExactKind::Obb(ObbOn::check()?)),
            Self::Kdop => Family::Exact(ExactKind::Kdop(KdopOn::check()?)),
            Self::Kd => Family::Exact(ExactKind::Kd(KdOn::check()?)),
            Self::Bsp => Family::Exact(ExactKind::Bsp(BspOn::check()?)),
        })
    }

    /// The stored number: the place in [`ALL`](Self::ALL).
    pub(super) const fn code(self) -> u8 {
        self as u8
    }

    pub(super) fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code)).copied()
    }
}

/// The kinds of tree that this build has, by the probe that they take.
pub(super) enum Family {
    OnLattice(LatticeKind),
    Exact(ExactKind),
}

/// Those that keep their boxes in 16 bits on a lattice.
pub(super) enum LatticeKind {
    Wide(WideOn),
    Compressed(CompressedOn),
    BoxTree(BoxTreeOn),
}

/// Those that keep their volumes or planes in steps.
pub(super) enum ExactKind {
    Aabb(AabbOn),
    Sphere(SphereOn),
    Obb(ObbOn),
    Kdop(KdopOn),
    Kd(KdOn),
    Bsp(BspOn),
}

impl Default for TreeKind {
    /// [`Wide`](Self::Wide), in every build, so that no feature changes the cooked bytes.
    fn default() -> Self {
        Self::Wide
    }
}

/// Where the builder splits a set of triangles or boxes. One that straddles the split goes to the
/// side that holds its centre. `kd` and `bsp` choose their own planes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Heuristic {
    /// Where the halves' surface areas times their counts are least. The fastest queries.
    #[default]
    SurfaceArea,
    /// Into equal counts along the widest axis. The shallowest tree.
    Median,
    /// At the middle of the widest axis. The fastest build.
    Midpoint,
}
