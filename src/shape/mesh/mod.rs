//! Triangle meshes: cooked bytes, read in place.

mod build;
mod check;
mod edges;
mod layout;
mod patch;
mod patch_lanes;
#[cfg(test)]
mod patch_tests;
mod patches;
mod tables;
mod walk;
mod weld;

pub use build::MeshBuilder;
pub(crate) use edges::inner_sides;
use layout::MeshLayout;
use tables::Corners;

use super::triangles::{Facet, bounds_of};
use crate::cooked::{self, Kind};
use crate::feature::MeshOn;
use crate::small::Trail;
use crate::spatial::tree::{Nodes, Slots};
use crate::spatial::{Cast, Reach, Visits};
use crate::{Aabb, Error, Key, Real, TreeKind, Vec3};

/// A surface of triangles with a tree over them: a view of bytes that a [`MeshBuilder`] wrote.
///
/// The bytes are never copied, so a mesh in flash costs no RAM.
///
/// ```
/// use samehit::{Mesh, MeshBuilder, TreeKind, vec3};
/// let vertices = [vec3!(0, 0, 0), vec3!(0, 0, 4), vec3!(4, 0, 4), vec3!(4, 0, 0)];
/// let builder = MeshBuilder::new(&vertices, &[[0, 1, 2], [0, 2, 3]]);
/// let bytes = builder.tree(TreeKind::Compressed).build()?;
/// let floor = Mesh::from_bytes(&bytes)?;
/// assert_eq!(floor.triangle_count(), 2);
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mesh<'a>(&'a [u8], MeshOn);

impl<'a> Mesh<'a> {
    /// Checks the bytes once, in linear time. They may lie at any alignment, and be followed by
    /// padding. No query on bytes that pass can panic or loop.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let bytes = cooked::open(bytes, Kind::Mesh, layout::VERSION)?;
        check::check(bytes)?;
        Ok(Self(bytes, MeshOn::check()?))
    }

    /// For bytes that a builder wrote or that passed [`from_bytes`](Self::from_bytes).
    pub(crate) const fn trusted(bytes: &'a [u8], on: MeshOn) -> Self {
        Self(bytes, on)
    }

    /// The bytes to store.
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.0
    }

    /// A hash of the vertices, triangles and materials. The tree does not change it.
    pub fn key(&self) -> Key {
        cooked::key(self.0)
    }

    /// The kind of tree.
    pub fn tree(&self) -> TreeKind {
        self.nodes().kind()
    }

    /// The least box around the triangles, in the mesh's own frame.
    pub fn bounds(&self) -> Aabb {
        self.nodes().bounds()
    }

    /// The number of triangles, degenerate ones included.
    pub fn triangle_count(&self) -> usize {
        MeshLayout::read(self.0).triangles as usize
    }

    /// The number of vertices that it was built from.
    pub fn vertex_count(&self) -> usize {
        MeshLayout::read(self.0).source_vertices as usize
    }

    /// Every triangle, in the order of the tree.
    pub fn triangles(&self) -> impl Iterator<Item = Facet> + use<'a> {
        let (mesh, corners) = (*self, Corners::new(self.0));
        corners
            .each_slot(self.triangle_count() as u32)
            .map(move |slot| Facet::new(corners.of(slot), mesh.label(slot)))
    }

    /// Calls `visit` with the bounds of the triangles under each node `depth` levels below the
    /// root, and under each leaf above that level. For drawing the tree.
    pub fn each_box_at(&self, depth: u32, mut visit: impl FnMut(Aabb)) {
        let corners = Corners::new(self.0);
        let unite = |all: Aabb, slot| all.union(&bounds_of(&corners.of(slot)));
        self.nodes().each_box_at(
            depth,
            &|leaf| corners.slots(leaf).fold(Aabb::EMPTY, unite),
            &mut visit,
        );
    }

    /// The work that the tree does for a whole cast in the mesh's own frame. One that does not move
    /// is an overlap. For comparing trees: unlike an answer, it depends on the tree.
    pub fn visits(&self, cast: &Cast) -> Visits {
        let mut triangles = 0;
        let mut count = |slots: Slots| triangles += slots.len() as u32;
        let nodes = match cast.from == cast.to {
            true => self.nodes().overlap(
                &Aabb::around(cast.from, cast.extent),
                Trail::NONE,
                &mut |leaf| {
                    count(leaf);
                    Some(())
                },
            ),
            false => self.nodes().cast(cast, Reach::ALL, Trail::NONE, &mut |leaf| {
                count(leaf);
                Some(Reach::ALL)
            }),
        };
        Visits { nodes, triangles }
    }

    /// For the [`Aabb`](TreeKind::Aabb) tree, the expected work of a ray now over that when the
    /// mesh was built. It grows as [refits](MeshBuilder::refit) tangle the tree; past about 1.5,
    /// build again. It takes linear time.
    pub fn slowdown(&self) -> Option<Real> {
        self.nodes().slowdown()
    }

    /// The steps from the origin to the farthest vertex, rounded up.
    pub(crate) fn reach(&self) -> u32 {
        MeshLayout::read(self.0).reach
    }

    /// A triangle's number in the input, and its material.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn label(&self, slot: u32) -> (u32, u16) {
        let details = MeshLayout::read(self.0).details(self.0, slot);
        (details.source, details.material)
    }

    pub(crate) fn corners(&self, slot: u32) -> [Vec3; 3] {
        Corners::new(self.0).of(slot)
    }

    /// The slot of the triangle after this one, or of the first.
    pub(crate) fn slot_after(&self, slot: Option<u32>) -> Option<u32> {
        let next = slot.map_or(0, |slot| Corners::new(self.0).next_slot(slot));
        let layout = MeshLayout::read(self.0);
        let end = if layout.has_patches() { layout.stored << 3 } else { layout.triangles };
        (next < end).then_some(next)
    }

    pub(crate) fn inner_edges(&self, slot: u32) -> u8 {
        MeshLayout::read(self.0).details(self.0, slot).inner
    }

    #[cfg_attr(not(compact), inline(always))]
    fn nodes(&self) -> Nodes<'a> {
        Nodes::trusted(self.0.get(layout::TREE..).unwrap_or_default())
    }
}

impl core::fmt::Debug for Mesh<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Mesh")
            .field("triangles", &self.triangle_count())
            .field("tree", &self.tree())
            .field("key", &self.key())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Mesh<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Mesh({}, {}, {})", self.triangle_count(), self.tree(), self.key());
    }
}
