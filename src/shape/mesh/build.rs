//! Cooking a mesh, and refitting a cooked one.

use super::layout::{self, MAX_VERTICES, MeshLayout, TREE};
use super::patches::{self, Gathered};
use super::weld::{self, NONE, Numbers};
use super::{Mesh, edges};
use crate::cooked::{self, Kind};
use crate::feature::MeshOn;
use crate::math::exact::{self, I3};
use crate::spatial::tree::{self, BuildSettings, MAX_PRIMITIVES, Prices, Primitives};
use crate::{Aabb, Digest, Error, Heuristic, Key, MeshError, TreeKind, Vec3, WORLD_RADIUS};

/// Cooks vertices and triangles into the bytes of a [`Mesh`], the same on every platform.
///
/// A triangle's front is where its corners run counter-clockwise. Degenerate and duplicate
/// triangles are ordinary input, and vertices need not be welded. No vertex is moved.
///
/// ```
/// use samehit::{MeshBuilder, TreeKind, vec3};
/// let vertices = [vec3!(0, 0, 0), vec3!(0, 0, 4), vec3!(4, 0, 4)];
/// let builder = MeshBuilder::new(&vertices, &[[0, 1, 2]]).tree(TreeKind::BoxTree);
/// let (mut out, mut scratch) = ([0; 256], [0; 128]);
/// assert!(builder.bytes_needed() <= 256 && builder.scratch_needed() <= 128);
/// let mesh = builder.build_into(&mut out, &mut scratch)?;
/// assert_eq!(mesh.bounds().max, vec3!(4, 0, 4));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MeshBuilder<'a> {
    source: Source<'a>,
    materials: Option<&'a [u16]>,
    settings: BuildSettings,
}

#[derive(Clone, Copy, Debug)]
struct Source<'a> {
    vertices: &'a [Vec3],
    triangles: &'a [[u32; 3]],
}

impl Source<'_> {
    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|index| self.vertices[index as usize])
    }
}

impl Primitives for Source<'_> {
    fn count(&self) -> u32 {
        self.triangles.len().min(MAX_PRIMITIVES as usize) as u32
    }

    fn bounds(&self, index: u32) -> Aabb {
        super::bounds_of(&self.corners(index))
    }

    fn each_point(&self, index: u32, visit: &mut dyn FnMut([i32; 3])) {
        self.corners(index).iter().for_each(|corner| visit(corner.to_bits()));
    }

    fn can_share_leaf(&self, indices: &[u32]) -> bool {
        TreeKind::Wide.is_on()
            && Gathered::new(indices.iter().map(|&index| self.corners(index))).is_some()
    }
}

/// What checking the input learns about it.
struct Survey {
    bounds: Aabb,
    reach: u32,
}

impl<'a> MeshBuilder<'a> {
    /// A builder of a mesh with the [`Wide`](TreeKind::Wide) tree. Each triangle is three indices
    /// into `vertices`, and hits name it by its place in `triangles`.
    pub fn new(vertices: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        let settings = BuildSettings { prices: Prices::TOGETHER, ..BuildSettings::default() };
        Self { source: Source { vertices, triangles }, materials: None, settings }
    }

    /// Chooses the kind of tree.
    pub const fn tree(mut self, kind: TreeKind) -> Self {
        self.settings.kind = kind;
        self
    }

    /// Chooses where sets of triangles are split.
    pub const fn heuristic(mut self, heuristic: Heuristic) -> Self {
        self.settings.heuristic = heuristic;
        self
    }

    /// Gives each triangle a material for hits to report. Without this it is 0.
    pub const fn materials(mut self, materials: &'a [u16]) -> Self {
        self.materials = Some(materials);
        self
    }

    /// A length of output that is enough for any mesh with these counts. Most take less.
    pub fn bytes_needed(&self) -> usize {
        self.roomy_layout(self.settings.max_bytes(self.source.count())).length()
    }

    /// The length of scratch that building or refitting needs.
    pub fn scratch_needed(&self) -> usize {
        let (vertices, triangles) = (self.vertex_count() as usize, self.source.count());
        let working =
            weld::scratch_bytes(vertices).max(edges::scratch_bytes(vertices, triangles as usize));
        self.settings.scratch_bytes(triangles, 4 * vertices + triangles as usize + working)
    }

    /// Builds at the start of `out`. An error leaves both buffers as they were.
    pub fn build_into<'b>(&self, out: &'b mut [u8], scratch: &mut [u8]) -> Result<Mesh<'b>, Error> {
        let survey = self.survey()?;
        self.settings
            .check([out.len(), scratch.len()], [self.bytes_needed(), self.scratch_needed()])?;
        let built = self.settings.build(&self.source, &survey.bounds, &mut out[TREE..], scratch);
        self.write(&survey, built.length, &|slot| built.order.index(slot), out, built.spare)
    }

    /// Builds on the heap. [`Mesh::from_bytes`] opens the result.
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        tree::build_on_heap([self.bytes_needed(), self.scratch_needed()], |out, scratch| {
            Ok(self.build_into(out, scratch)?.0.len())
        })
    }

    /// Moves the vertices of a mesh with the [`Aabb`](TreeKind::Aabb) tree to those of this
    /// builder, in place and in linear time.
    ///
    /// The mesh then has the key, edge flags and answers that building it anew would give. Only
    /// the tree keeps its old shape; [`Mesh::slowdown`] tells what that costs. An error leaves both
    /// buffers as they were.
    pub fn refit<'b>(&self, bytes: &'b mut [u8], scratch: &mut [u8]) -> Result<Mesh<'b>, Error> {
        let (mesh, survey) = (Mesh::from_bytes(bytes)?, self.survey()?);
        if mesh.tree() != TreeKind::Aabb {
            return Err(MeshError::NotRefittable.into());
        }
        let old = MeshLayout::read(bytes);
        let builder = self.tree(TreeKind::Aabb);
        let new = builder.roomy_layout(old.tree_length as usize);
        if (MeshLayout { reach: old.reach, ..new }) != old {
            return Err(MeshError::RefitMismatch.into());
        }
        builder.settings.check([0, scratch.len()], [0, self.scratch_needed()])?;
        let spare = &mut &mut *scratch;
        let mut order = Numbers::take(spare, old.triangles as usize);
        (0..old.triangles).for_each(|slot| _ = order.set(slot, mesh.label(slot).0));
        tree::refit(&mut bytes[TREE..], &survey.bounds, &|slot| {
            self.source.bounds(order.get(slot))
        });
        builder.write(&survey, old.tree_length as usize, &|slot| order.get(slot), bytes, spare)
    }

    fn vertex_count(&self) -> u32 {
        self.source.vertices.len().min(MAX_VERTICES as usize) as u32
    }

    /// The layout that has room for every vertex at any position.
    fn roomy_layout(&self, tree_length: usize) -> MeshLayout {
        let tables = MeshLayout {
            triangles: self.source.count(),
            source_vertices: self.vertex_count(),
            stored: self.vertex_count(),
            reach: 0,
            tree_length: tree_length as u32,
            index_width: layout::width_for(self.vertex_count().saturating_sub(1)),
            coordinate_width: 4,
            detail_width: MeshLayout::detail_width_for(self.source.count()),
            material_width: if self.materials.is_some() { 2 } else { 0 },
        };
        match self.settings.kind {
            TreeKind::Wide if TreeKind::Wide.is_on() => {
                MeshLayout { stored: patches::max_bytes(&tables), index_width: 0, ..tables }
            }
            _ => tables,
        }
    }

    fn survey(&self) -> Result<Survey, MeshError> {
        let Source { vertices, triangles } = self.source;
        if triangles.len() > MAX_PRIMITIVES as usize || vertices.len() > MAX_VERTICES as usize {
            return Err(MeshError::TooLarge);
        } else if triangles.is_empty() {
            return Err(MeshError::NoTriangles);
        } else if let Some(materials) = self.materials.filter(|m| m.len() != triangles.len()) {
            let found = u32::try_from(materials.len()).unwrap_or(u32::MAX);
            return Err(MeshError::WrongLength { found, needed: self.source.count() });
        }
        let (mut bounds, mut farthest) = (Aabb::EMPTY, (0, 0));
        for (triangle, indices) in (0..).zip(triangles) {
            for &index in indices {
                let fault =
                    MeshError::IndexOutOfRange { triangle, index, vertices: self.vertex_count() };
                let vertex = *vertices.get(index as usize).ok_or(fault)?;
                bounds = bounds.union(&Aabb::new(vertex, vertex));
                let squared = exact::square(vertex.to_bits());
                farthest = if squared > farthest.0 { (squared, index) } else { farthest };
            }
        }
        let reach = farthest.0.checked_sub(1).map_or(0, |below| below.isqrt() as u32 + 1);
        if reach > WORLD_RADIUS.to_bits() as u32 {
            return Err(MeshError::VertexTooFar {
                vertex: farthest.1,
                units: reach.div_ceil(1 << 16),
            });
        }
        Ok(Survey { bounds, reach })
    }

    fn key(&self) -> Key {
        let pair = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        // Two digests side by side halve the chain of multiplications that each must wait for.
        let mut digests = [Digest::new(); 2];
        let vertices = self.source.vertices.iter().map(|v| v.to_bits().map(i32::cast_unsigned));
        for [x, y, z] in vertices.chain(self.source.triangles.iter().copied()) {
            digests[0].add(&pair(x, y));
            digests[1].add(&z);
        }
        let [mut key, other] = digests;
        // Two that are equal would cancel, and leave nothing of the data.
        if key != other {
            key.add(&other.finish());
        }
        Key(key.add(&self.vertex_count()).add(&self.materials).finish())
    }

    /// Writes all but the tree, which is already there. `order` gives the triangle of each slot.
    fn write<'b>(
        &self,
        survey: &Survey,
        tree_length: usize,
        order: &dyn Fn(u32) -> u32,
        out: &'b mut [u8],
        mut scratch: &mut [u8],
    ) -> Result<Mesh<'b>, Error> {
        let Source { vertices, triangles } = self.source;
        let firsts = weld::weld(vertices, &mut scratch);
        let inner = edges::find_inner(vertices, triangles, &firsts, &mut scratch);
        let label = &|triangle: u32| {
            let material = self.materials.map_or(0, |materials| materials[triangle as usize]);
            [MeshLayout::pack_details(triangle, inner[triangle as usize]), material.into()]
        };
        let mut layout = MeshLayout { reach: survey.reach, ..self.roomy_layout(tree_length) };
        let (front, bytes) = out.split_at_mut(layout.corners_start());
        let mut tables = Tables { bytes, at: 0, order, label, origin: survey.bounds.min.to_bits() };
        // A mesh that can be refitted keeps each vertex apart and at full width, because it may move.
        let is_packed = self.settings.kind != TreeKind::Aabb;
        if is_packed {
            let size = exact::sub(survey.bounds.max.to_bits(), tables.origin);
            layout.coordinate_width = layout::width_for((size[0] | size[1] | size[2]) as u32);
        }
        if layout.has_patches() {
            tables.write_patches(&self.source, &mut layout, &mut front[TREE..]);
        } else {
            tables.write(&self.source, &mut layout, is_packed.then_some(&firsts), scratch);
        }
        let out = &mut out[..layout.length()];
        layout.write(out);
        cooked::seal(out, Kind::Mesh, layout::VERSION, self.key());
        Ok(Mesh::trusted(out, MeshOn::check()?))
    }
}

/// Writes what follows the tree.
struct Tables<'b> {
    bytes: &'b mut [u8],
    at: usize,
    /// The triangle of a slot, and the detail and material of a triangle.
    order: &'b dyn Fn(u32) -> u32,
    label: &'b dyn Fn(u32) -> [u32; 2],
    origin: I3,
}

impl Tables<'_> {
    /// Writes a patch for each leaf, and points the leaf at it.
    fn write_patches(&mut self, source: &Source, layout: &mut MeshLayout, tree: &mut [u8]) {
        let Self { order, label, origin, .. } = *self;
        tree::relink(tree, &mut |slots| {
            let (offset, triangles) = (self.at as u32, slots.map(order));
            // The builder asked whether they fit.
            let patch =
                Gathered::new(triangles.clone().map(|one| source.corners(one))).unwrap_or_default();
            patch.write(layout, origin, triangles.map(label), |number, width| {
                self.push(number, width)
            });
            offset
        });
        layout.stored = self.at as u32;
    }

    /// With the `firsts` of welded vertices, each position is stored once.
    fn write(
        &mut self,
        &Source { vertices, triangles }: &Source,
        layout: &mut MeshLayout,
        firsts: Option<&Numbers>,
        mut scratch: &mut [u8],
    ) {
        let order = (0..layout.triangles).map(self.order);
        let corners = order.clone().flat_map(|triangle| triangles[triangle as usize]);
        let corners = corners.map(|index| firsts.map_or(index, |firsts| firsts.get(index)));
        // Vertices are numbered as the slots first use them, so a leaf finds its own side by side.
        let mut numbers = Numbers::take(&mut scratch, vertices.len());
        let mut by_number = Numbers::take(&mut scratch, vertices.len());
        let mut used = 0;
        for index in corners.clone() {
            if numbers.get(index) == NONE {
                numbers.set(index, used);
                by_number.set(used, index);
                used += 1;
            }
        }
        if firsts.is_some() {
            (layout.stored, layout.index_width) = (used, layout::width_for(used - 1));
        }
        for index in corners {
            self.push(numbers.get(index), layout.index_width);
        }
        for number in 0..layout.stored {
            let vertex = vertices.get(by_number.get(number) as usize);
            for offset in exact::sub(vertex.map_or(self.origin, |v| v.to_bits()), self.origin) {
                self.push(offset as u32, layout.coordinate_width);
            }
        }
        for (half, width) in [layout.detail_width, layout.material_width].into_iter().enumerate() {
            for triangle in order.clone().take_while(|_| width > 0) {
                self.push((self.label)(triangle)[half], width);
            }
        }
    }

    /// Appends a number. It is written as four bytes, and the next overwrites what it does not need.
    fn push(&mut self, number: u32, width: u8) {
        cooked::write(self.bytes, self.at, number.to_le_bytes());
        self.at += usize::from(width);
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for MeshBuilder<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "MeshBuilder({}, {})", self.source.count(), self.settings.kind);
    }
}
