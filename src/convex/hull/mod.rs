//! Convex hulls: building them from points, and reading the cooked bytes in place.

mod build;
mod check;
mod extremes;
mod layout;
mod outline;
mod predicates;
mod quickhull;
mod scaled;
mod simplify;
mod support;
mod surface;
#[cfg(all(test, feature = "hull", feature = "alloc"))]
mod tests;
mod width;

use core::fmt;
use core::ops::Range;

pub use build::HullBuilder;
use layout::{HullLayout, coordinates, entry, index};
use predicates::{Facing, Point};

use crate::cooked;
use crate::feature::HullOn;
use crate::math::{Fine, Scale};
use crate::small::Sure;
use crate::{Aabb, Digest, Digestible, Dir, Error, Key, Real, Vec3, WORLD_RADIUS};

/// A convex polytope, read in place from the bytes that a [`HullBuilder`] wrote.
///
/// Every vertex is a true corner, and no two faces share a plane. A flat hull has two opposite
/// faces, a segment has one edge and no face, and a point has neither.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hull<'a> {
    bytes: &'a [u8],
    rounding: Real,
    /// Only a hull within a [`Core`](super::Core) has one.
    scale: Option<Scale>,
    on: HullOn,
}

impl<'a> Hull<'a> {
    /// The most vertices that a hull can have.
    pub const MAX_VERTICES: u32 = 10_000;

    /// For bytes and a rounding that were checked before.
    pub(crate) const fn trusted(bytes: &'a [u8], rounding: Real, on: HullOn) -> Self {
        Self { bytes, rounding, scale: None, on }
    }

    /// The cooked bytes, to store. They do not hold the rounding.
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// A hash of the vertices. Any points with the same hull give the same key.
    pub fn key(&self) -> Key {
        cooked::key(self.bytes)
    }

    /// The hull grown by `radius` in every direction, in place of any earlier rounding.
    ///
    /// # Errors
    /// [`Error::NegativeRadius`], or [`Error::ShapeTooLarge`] if it would outgrow the world.
    pub fn rounded(self, radius: Real) -> Result<Self, Error> {
        if radius < Real::ZERO {
            Err(Error::NegativeRadius(radius))
        } else if self.reach() + radius.to_bits() as u32 > WORLD_RADIUS.to_bits() as u32 {
            Err(Error::ShapeTooLarge)
        } else {
            Ok(Self { rounding: radius, ..self })
        }
    }

    /// The radius from [`rounded`](Self::rounded), or zero.
    pub const fn rounding(&self) -> Real {
        self.rounding
    }

    /// How many corners there are: at least one.
    pub fn vertex_count(&self) -> u32 {
        self.layout().counts.vertices as u32
    }

    /// The corners, sorted by `x`, then `y`, then `z`.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone + use<'a> {
        let hull = *self;
        (0..hull.vertex_count()).map(move |vertex| hull.vertex(vertex))
    }

    /// How many faces there are.
    pub fn face_count(&self) -> u32 {
        self.layout().counts.faces as u32
    }

    /// Each face as positions in [`vertices`](Self::vertices), counter-clockwise from outside.
    pub fn faces(
        &self,
    ) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = u32> + use<'a>> + use<'a> {
        let hull = *self;
        let is_mirrored = hull.scale.is_some_and(|scale| scale.is_mirror());
        (0..hull.face_count()).map(move |face| {
            let len = hull.face_len(face);
            (0..len).map(move |k| hull.face_vertex(face, if is_mirrored { len - 1 - k } else { k }))
        })
    }

    /// To the nearest step. The origin if there is no such vertex.
    pub(crate) fn vertex(&self, vertex: u32) -> Vec3 {
        let point = Vec3::from_bits(self.point(vertex));
        self.scale.map_or(point, |scale| scale.point(point))
    }

    /// Exactly.
    #[inline]
    pub(crate) fn fine_vertex(&self, vertex: u32) -> Fine {
        let point = self.point(vertex);
        self.scale.map_or(Fine::of(point), |scale| scale.fine(point))
    }

    /// Steps from the hull's origin to its farthest vertex, rounded up.
    pub(crate) fn reach(&self) -> u32 {
        let reach = cooked::u32_at(self.bytes, layout::REACH);
        self.scale.map_or(reach, |scale| self.bounds().reach_at_scale(reach, &scale))
    }

    /// The box of the vertices.
    pub(crate) fn bounds(&self) -> Aabb {
        let corner = |at| Vec3::from_bits(cooked::triple_at(self.bytes, at));
        let bounds = Aabb::new(corner(layout::BOUNDS), corner(layout::BOUNDS + 12));
        self.scale.map_or(bounds, |scale| bounds.scaled(&scale).grown(Real::STEP))
    }

    /// The thinnest slab that holds the unscaled vertices, in steps, rounded down and at most 128.
    pub(crate) fn least_width(&self) -> u32 {
        cooked::u8_at(self.bytes, layout::LEAST_WIDTH).into()
    }

    /// A vertex that lies farthest along `direction`, exactly.
    #[inline]
    pub(crate) fn support(&self, direction: [i32; 3]) -> u32 {
        match &self.scale {
            None => support::support(self.bytes, direction),
            Some(scale) => self.scaled_support(scale, direction),
        }
    }

    /// The vertices that share an edge with `vertex`.
    pub(crate) fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> + use<'a> {
        let (bytes, layout) = (self.bytes, self.layout());
        self.run(layout.fans(), vertex)
            .map(move |at| index(entry(bytes, layout.neighbours(), layout.index_size(), at)) as u32)
    }

    /// Outward.
    #[inline]
    pub(crate) fn face_normal(&self, face: u32) -> Dir {
        match &self.scale {
            None => self.unscaled_normal(face),
            Some(scale) => self.scaled_normal(scale, face),
        }
    }

    #[inline]
    fn unscaled_normal(&self, face: u32) -> Dir {
        match entry(self.bytes, self.layout().normals(), 12, face as usize) {
            [] => self.derive_normal(face),
            stored => Dir::trusted(coordinates(stored)),
        }
    }

    /// How many corners a face has.
    pub(crate) fn face_len(&self, face: u32) -> u32 {
        self.run(self.layout().loops(), face).len() as u32
    }

    /// The vertex at a face's corner `k`, which is below [`face_len`](Self::face_len).
    #[inline]
    pub(crate) fn face_vertex(&self, face: u32, k: u32) -> u32 {
        let layout = self.layout();
        let corner = self.run(layout.loops(), face).start + k as usize;
        index(entry(self.bytes, layout.corners(), layout.index_size(), corner)) as u32
    }

    pub(crate) fn edge_count(&self) -> u32 {
        self.layout().counts.edges as u32
    }

    /// An edge's vertices and faces. It runs counter-clockwise round the first face. The faces
    /// of a segment's edge do not exist.
    pub(crate) fn edge(&self, edge: u32) -> ([u32; 2], [u32; 2]) {
        let layout = self.layout();
        let pair = |bytes: &[u8]| {
            let (first, second) = (bytes.head(bytes.len() / 2), bytes.tail(bytes.len() / 2));
            [index(first) as u32, index(second) as u32]
        };
        let record = entry(self.bytes, layout.edges(), layout.edge_size(), edge as usize);
        let (vertices, faces) =
            record.split_at_checked(record.len().saturating_sub(4)).unwrap_or_default();
        (pair(vertices), pair(faces))
    }

    fn layout(&self) -> HullLayout {
        HullLayout::read(self.bytes)
    }

    #[inline]
    fn point(&self, vertex: u32) -> Point {
        let layout = self.layout();
        coordinates(entry(self.bytes, layout.vertices(), layout.point_size(), vertex as usize))
    }

    /// Entries `number` and `number + 1` of a table of offsets.
    fn run(&self, offsets: Range<usize>, number: u32) -> Range<usize> {
        let offset = |at| index(entry(self.bytes, offsets.clone(), 2, at));
        offset(number as usize)..offset(number as usize + 1)
    }

    fn facing(&self, face: u32) -> Facing {
        Facing::through([0, 1, 2].map(|k| self.point(self.face_vertex(face, k))))
    }

    fn derive_normal(&self, face: u32) -> Dir {
        Dir::from_long(self.facing(face).normal).unwrap_or(Dir::Y)
    }

    fn derive_reach(&self) -> u32 {
        self.vertices().map(Vec3::reach).max().unwrap_or(0)
    }

    fn derive_key(&self) -> Key {
        let mut digest = Digest::new();
        digest.add("hull");
        for vertex in self.vertices() {
            digest.add(&vertex);
        }
        Key(digest.finish())
    }
}

impl Digestible for Hull<'_> {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&self.key()).add(&self.rounding);
    }
}

impl fmt::Debug for Hull<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hull")
            .field("vertices", &self.vertex_count())
            .field("faces", &self.face_count())
            .field("rounding", &self.rounding)
            .field("key", &self.key())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Hull<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        let (vertices, rounding) = (self.vertex_count(), self.rounding);
        defmt::write!(f, "Hull({} vertices, rounding {}, {})", vertices, rounding, self.key());
    }
}
