//! Triangle meshes: cooked bytes, read in place.

mod build;
mod edges;
mod layout;
mod patches;
mod weld;

pub use build::MeshBuilder;
pub(crate) use edges::inner_sides;
use layout::{Corners, Layout};
use patches::Patches;

use crate::cooked::{self, Kind};
use crate::math::exact::I3;
use crate::math::lanes::Lanes;
use crate::spatial::tree::{self, Nodes, Visit};
use crate::spatial::{Cast, Reach, Visits};
use crate::stack::saves_stack;
use crate::{Aabb, Error, Key, Real, TreeKind, Vec3};

/// What a hit needs to know of a triangle besides its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TriangleDetails {
    /// Its number in the input.
    pub source: u32,
    pub material: u16,
    /// Bit `i`: the edge from corner `i` to the next is flat or concave seen from the front, where
    /// the corners run counter-clockwise. Bit `3 + i`: the same seen from the back.
    pub inner: u8,
}

/// One triangle of a mesh or a heightfield, in that shape's own frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Facet {
    /// The number that hits report: for a mesh, its place in the input.
    pub triangle: u32,
    /// Its corners, counter-clockwise seen from the front.
    pub corners: [Vec3; 3],
    /// Its material.
    pub material: u16,
}

impl Facet {
    pub(crate) fn new(corners: [Vec3; 3], (triangle, material): (u32, u16)) -> Self {
        Self { triangle, corners, material }
    }
}

/// The least box around a triangle, with no loop or branch.
#[inline(always)]
pub(crate) fn bounds_of([a, b, c]: &[Vec3; 3]) -> Aabb {
    let (a, b, c) = (a.to_bits(), b.to_bits(), c.to_bits());
    let (min, max) = (|i: usize| a[i].min(b[i]).min(c[i]), |i: usize| a[i].max(b[i]).max(c[i]));
    Aabb::new(Vec3::from_bits([min(0), min(1), min(2)]), Vec3::from_bits([max(0), max(1), max(2)]))
}

/// Visits a triangle if its box is within `reach` steps of `query`, and lowers the reach to what the
/// visitor returns.
#[inline(always)]
pub(crate) fn visit_if_near(
    triangle: ([Vec3; 3], u32),
    query: &Aabb,
    reach: &mut u32,
    visit: &mut impl FnMut(([Vec3; 3], u32)) -> Option<u32>,
) -> Option<()> {
    if bounds_of(&triangle.0).gap_squared(query) <= u64::from(*reach).pow(2) {
        *reach = visit(triangle)?.min(*reach);
    }
    Some(())
}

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
pub struct Mesh<'a>(&'a [u8]);

impl<'a> Mesh<'a> {
    /// Checks the bytes once, in linear time. They may lie at any alignment, and be followed by
    /// padding. No query on bytes that pass can panic or loop.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let bytes = cooked::open(bytes, Kind::Mesh, layout::VERSION)?;
        layout::check(bytes)?;
        Ok(Self(bytes))
    }

    /// For bytes that a builder wrote or that passed [`from_bytes`](Self::from_bytes).
    #[inline]
    pub(crate) const fn trusted(bytes: &'a [u8]) -> Self {
        Self(bytes)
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
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.nodes().bounds()
    }

    /// The number of triangles, degenerate ones included.
    pub fn triangle_count(&self) -> usize {
        Layout::read(self.0).triangles as usize
    }

    /// The number of vertices that it was built from.
    pub fn vertex_count(&self) -> usize {
        Layout::read(self.0).source_vertices as usize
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
        let count: Visit = &mut |slots| {
            triangles += slots.len() as u32;
            Some(u32::MAX)
        };
        let nodes = match cast.from == cast.to {
            true => self.nodes().overlap(&Aabb::around(cast.from, cast.extent), count),
            false => self.nodes().cast(cast, Reach::ALL, count),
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
    #[inline]
    pub(crate) fn reach(&self) -> u32 {
        Layout::read(self.0).reach
    }

    /// A triangle's number in the input, and its material.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn label(&self, slot: u32) -> (u32, u16) {
        let details = Layout::read(self.0).details(self.0, slot);
        (details.source, details.material)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn corners(&self, slot: u32) -> [Vec3; 3] {
        Corners::new(self.0).of(slot)
    }

    /// The slot after this one. The first is 0.
    #[inline(never)]
    pub(crate) fn next_slot(&self, slot: u32) -> u32 {
        Corners::new(self.0).next_slot(slot)
    }

    #[inline]
    pub(crate) fn details(&self, slot: u32) -> TriangleDetails {
        Layout::read(self.0).details(self.0, slot)
    }

    #[inline(always)]
    fn nodes(&self) -> Nodes<'a> {
        Nodes::trusted(self.0.get(layout::TREE..).unwrap_or_default())
    }

    /// Whether walks cull the triangles of a patch together. Firmware takes them one by one.
    #[inline(always)]
    pub(crate) fn culls_patches(&self) -> bool {
        !saves_stack() && self.nodes().is(TreeKind::Wide)
    }

    #[inline(always)]
    fn patches(&self) -> Patches<'a> {
        Patches::new(self.0, &Layout::read(self.0))
    }

    /// Visits the corners and slot of each triangle that the cast may meet, nearer first.
    #[inline]
    pub(crate) fn cast(
        &self,
        cast: &Cast,
        mut reach: Reach,
        mut visit: impl FnMut(([Vec3; 3], u32)) -> Option<Reach>,
    ) {
        let nodes = self.nodes();
        if self.culls_patches() {
            let visit = &mut |corners: &_, slot| Some(visit((*corners, slot))?.0);
            return nodes.cast_wide(cast, reach, self.patches().ranked(&nodes.lattice(), visit));
        }
        let corners = Corners::new(self.0);
        nodes.cast(cast, reach, &mut |leaf| {
            for slot in corners.slots(leaf) {
                reach = reach.min(visit((corners.of(slot), slot))?);
            }
            Some(reach.0)
        });
    }

    /// [`cast`](Self::cast) of a segment that is shorter than 2^31, if the mesh
    /// [`culls_patches`](Self::culls_patches). Nearly every triangle that is visited is on its line.
    #[inline(always)]
    pub(crate) fn pierce(
        &self,
        lanes: impl Lanes,
        ends: [I3; 2],
        reach: Reach,
        visit: impl FnMut(([Vec3; 3], u32)) -> Option<Reach>,
    ) {
        // This always holds, and spares each read of the headers a check of its own.
        if self.0.len() >= layout::TREE + tree::HEADER {
            self.nodes().pierce_wide(
                lanes,
                ends,
                reach,
                self.patches().pierced(lanes, ends, visit),
            );
        }
    }

    /// Visits at least each triangle whose box overlaps `query`, while the visitor returns `true`.
    #[inline]
    pub(crate) fn overlap(&self, query: &Aabb, mut visit: impl FnMut(([Vec3; 3], u32)) -> bool) {
        let nodes = self.nodes();
        if self.culls_patches() {
            let offer =
                &mut |corners: &[Vec3; 3], slot| visit((*corners, slot)).then_some(u32::MAX);
            return nodes.overlap_wide(query, self.patches().ranked(&nodes.lattice(), offer));
        }
        let mut offer = |triangle: &[Vec3; 3], slot| {
            (!bounds_of(triangle).overlaps(query) || visit((*triangle, slot))).then_some(u32::MAX)
        };
        let corners = Corners::new(self.0);
        nodes.overlap(query, &mut |leaf| {
            for slot in corners.slots(leaf) {
                offer(&corners.of(slot), slot)?;
            }
            Some(u32::MAX)
        });
    }

    /// Visits at least each triangle whose box is within `reach` steps of `query`, nearer first.
    #[inline]
    pub(crate) fn nearest(
        &self,
        query: &Aabb,
        mut reach: u32,
        mut visit: impl FnMut(([Vec3; 3], u32)) -> Option<u32>,
    ) {
        let (nodes, start) = (self.nodes(), reach);
        if self.culls_patches() {
            let offer = &mut |triangle: &[Vec3; 3], slot| {
                reach = reach.min(visit((*triangle, slot))?);
                Some(reach)
            };
            return nodes.nearest_wide(
                query,
                start,
                self.patches().ranked(&nodes.lattice(), offer),
            );
        }
        let corners = Corners::new(self.0);
        nodes.nearest(query, start, &mut |leaf| {
            for slot in corners.slots(leaf) {
                visit_if_near((corners.of(slot), slot), query, &mut reach, &mut visit)?;
            }
            Some(reach)
        });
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
