//! Building geometry. Each builder has one function that sizes its buffers and one that builds.

use core::ffi::c_void;
use core::{ptr, slice};

use samehit::{
    CompoundBuilder, EditWord, HeightfieldBuilder, HullBuilder, MeshBuilder, Points, Pose, Shape,
    TerrainBuilder, TreeKind, Vec3, VoxelsBuilder,
};

use crate::arguments::{require, require_apart};
use crate::memory::Arena;
use crate::numbers::*;
use crate::result::*;
use crate::shape::*;
use crate::vectors::*;

/// A builder's memory. Its `_sizes` function gives the sizes, and you then set the pointers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitBuffers {
    /// What is built borrows this.
    pub out: *mut c_void,
    /// In bytes.
    pub out_size: usize,
    /// This is free again after the call. It may be null if none is needed.
    pub scratch: *mut c_void,
    /// In bytes.
    pub scratch_size: usize,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How a mesh is organised. It decides size and speed, and never an answer.
pub type SamehitTree = u32;
/// The fastest on a desktop.
pub const SAMEHIT_TREE_WIDE: SamehitTree = 0;
/// Two full boxes a node.
pub const SAMEHIT_TREE_AABB: SamehitTree = 1;
/// The smallest.
pub const SAMEHIT_TREE_COMPRESSED: SamehitTree = 2;
/// The cheapest test of a node.
pub const SAMEHIT_TREE_BOXTREE: SamehitTree = 3;

/// A surface of triangles. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitMeshDesc {
    /// They need not be welded.
    pub vertices: *const SamehitVec3,
    /// How many there are.
    pub vertex_count: usize,
    /// Three for each triangle, counter-clockwise from its front.
    pub indices: *const u32,
    /// A third of the number of indices.
    pub triangle_count: usize,
    /// Null, or one for each triangle, for hits to report.
    pub materials: *const u16,
    /// Its tree.
    pub tree: SamehitTree,
    /// Zero.
    pub reserved: [u32; 4],
}

/// The convex hull of some points. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitHullDesc {
    /// The points.
    pub points: *const SamehitVec3,
    /// How many there are.
    pub count: usize,
    /// Zero, or a budget of 4 or more, to which the hull is simplified outward.
    pub max_vertices: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A grid of heights along Y. Lists go row by row, first along X. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitHeightfieldDesc {
    /// One for each of `columns * rows` samples.
    pub heights: *const SamehitReal,
    /// The samples along X.
    pub columns: usize,
    /// The samples along Z.
    pub rows: usize,
    /// Null, or 0 or 1 for each cell between the samples.
    pub holes: *const u8,
    /// Null, or one for each cell.
    pub materials: *const u16,
    /// The distance between columns.
    pub spacing_x: SamehitReal,
    /// The distance between rows.
    pub spacing_z: SamehitReal,
    /// Zero.
    pub reserved: [u32; 4],
}

/// Convex parts, which are copied. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitCompoundDesc {
    /// Each at its pose in the compound's frame.
    pub parts: *const SamehitPlaced,
    /// From 1 to 65,535.
    pub count: usize,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A large scan, which is copied and indexed. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitPointsDesc {
    /// The points.
    pub centers: *const SamehitVec3,
    /// How many there are.
    pub count: usize,
    /// That of each ball.
    pub radius: SamehitReal,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A cell of voxels. It spans `x` to `x + 1` cell widths, and so on.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitCell {
    /// Along X.
    pub x: i32,
    /// Along Y.
    pub y: i32,
    /// Along Z.
    pub z: i32,
}

/// Voxels that can be edited. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitVoxelsDesc {
    /// The cells to fill.
    pub filled: *const SamehitCell,
    /// How many there are.
    pub count: usize,
    /// Null, or one for each of those cells. Without them an edit cannot give one.
    pub materials: *const u8,
    /// The width of a cell.
    pub cell_size: SamehitReal,
    /// Whether the next two are set. Otherwise the grid just holds the filled cells.
    pub has_bounds: SamehitBool,
    /// The least cell that an edit may name.
    pub least: SamehitCell,
    /// The greatest.
    pub greatest: SamehitCell,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A copy that can be edited, of voxels, a terrain or a heightfield. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitEditableDesc {
    /// What is copied.
    pub shape: SamehitShape,
    /// With `high` above it, the least height that an edit of a heightfield may give.
    pub low: SamehitReal,
    /// The greatest.
    pub high: SamehitReal,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(
    SamehitBuffers,
    SamehitMeshDesc,
    SamehitHullDesc,
    SamehitHeightfieldDesc,
    SamehitCompoundDesc,
    SamehitPointsDesc,
    SamehitVoxelsDesc,
    SamehitEditableDesc
);

impl SamehitBuffers {
    pub(crate) fn of([out_size, scratch_size]: [usize; 2]) -> Self {
        Self {
            out: ptr::null_mut(),
            out_size,
            scratch: ptr::null_mut(),
            scratch_size,
            reserved: [0; _],
        }
    }

    /// Both buffers, if they have these sizes.
    pub(crate) unsafe fn open(self, [out, scratch]: [usize; 2]) -> Outcome<(*mut [u8], Arena)> {
        Arena::new(self.out, self.out_size, out, "buffers.out")?;
        let arena = Arena::new(self.scratch, self.scratch_size, scratch, "buffers.scratch")?;
        let start = if out == 0 { ptr::dangling_mut::<u64>().cast() } else { self.out.cast() };
        let out = ptr::slice_from_raw_parts_mut(start, self.out_size * usize::from(out > 0));
        require_apart(
            out,
            ptr::slice_from_raw_parts(self.scratch.cast::<u8>(), scratch),
            "buffers",
        )?;
        Ok((out, arena))
    }

    /// All of `out`, as words, for geometry that can be edited.
    unsafe fn words(self, needed: usize) -> Outcome<&'static mut [EditWord]> {
        let (out, _) = self.open([needed.saturating_mul(WORD), 0])?;
        Ok(slice::from_raw_parts_mut(out.cast(), out.len() / WORD))
    }
}

/// The bytes of an `EditWord`, which is empty in a build that cannot edit.
const WORD: usize = 4;

/// A list that may be left out.
unsafe fn optional<T>(
    start: *const T,
    count: usize,
    name: &'static str,
) -> Outcome<Option<&'static [T]>> {
    (!start.is_null()).then(|| crate::arguments::list(start, count, name)).transpose()
}

unsafe fn mesh(desc: SamehitMeshDesc) -> Outcome<(MeshBuilder<'static>, [usize; 2])> {
    let tree = match desc.tree {
        SAMEHIT_TREE_WIDE => TreeKind::Wide,
        SAMEHIT_TREE_AABB => TreeKind::Aabb,
        SAMEHIT_TREE_COMPRESSED => TreeKind::Compressed,
        SAMEHIT_TREE_BOXTREE => TreeKind::BoxTree,
        _ => bad_enum!(desc.tree),
    };
    let (vertices, indices) = (list!(desc.vertices, desc.vertex_count), desc.indices.cast());
    let builder =
        MeshBuilder::new(points(vertices), list!(indices, desc.triangle_count)).tree(tree);
    let materials = optional(desc.materials, desc.triangle_count, "desc.materials")?;
    let builder = materials.map_or(builder, |materials| builder.materials(materials));
    Ok((builder, [builder.bytes_needed(), builder.scratch_needed()]))
}

/// The buffers for a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_mesh_sizes(
    desc: *const SamehitMeshDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| out!(buffers).set(SamehitBuffers::of(mesh(get!(desc))?.1)))
}

/// Builds a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_mesh(
    desc: *const SamehitMeshDesc,
    buffers: *const SamehitBuffers,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (shape, (builder, sizes)) = (out!(shape), mesh(get!(desc))?);
        let (out, scratch) = get!(buffers).open(sizes)?;
        shape.set(builder.build_into(&mut *out, scratch.rest()?)?)
    })
}

unsafe fn hull(desc: SamehitHullDesc) -> Outcome<(HullBuilder<'static>, [usize; 2])> {
    let builder = HullBuilder::new(points(list!(desc.points, desc.count)));
    let builder =
        if desc.max_vertices == 0 { builder } else { builder.max_vertices(desc.max_vertices) };
    Ok((builder, [builder.bytes_needed(), builder.scratch_needed()]))
}

/// The buffers for a hull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_hull_sizes(
    desc: *const SamehitHullDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| out!(buffers).set(SamehitBuffers::of(hull(get!(desc))?.1)))
}

/// Builds a hull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_hull(
    desc: *const SamehitHullDesc,
    buffers: *const SamehitBuffers,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (shape, (builder, sizes)) = (out!(shape), hull(get!(desc))?);
        let (out, scratch) = get!(buffers).open(sizes)?;
        shape.set(builder.build_into(&mut *out, scratch.rest()?)?)
    })
}

unsafe fn heightfield(desc: SamehitHeightfieldDesc) -> Outcome<HeightfieldBuilder<'static>> {
    let heights = reals(list!(desc.heights, desc.columns.saturating_mul(desc.rows)));
    let cells = desc.columns.saturating_sub(1) * desc.rows.saturating_sub(1);
    let spacing = [desc.spacing_x, desc.spacing_z].map(real);
    let mut builder = HeightfieldBuilder::from_heights(heights, desc.columns, spacing);
    if let Some(holes) = optional(desc.holes, cells, "desc.holes")? {
        require(holes.iter().all(|&hole| hole <= 1), SAMEHIT_ERROR_RANGE, "desc.holes")?;
        builder = builder.holes(slice::from_raw_parts(holes.as_ptr().cast(), cells));
    }
    let materials = optional(desc.materials, cells, "desc.materials")?;
    Ok(materials.map_or(builder, |materials| builder.materials(materials)))
}

/// The buffers for a heightfield.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_heightfield_sizes(
    desc: *const SamehitHeightfieldDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| out!(buffers).set(SamehitBuffers::of([heightfield(get!(desc))?.bytes_needed(), 0])))
}

/// Builds a heightfield.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_heightfield(
    desc: *const SamehitHeightfieldDesc,
    buffers: *const SamehitBuffers,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (shape, builder) = (out!(shape), heightfield(get!(desc))?);
        let (out, _) = get!(buffers).open([builder.bytes_needed(), 0])?;
        shape.set(builder.build_into(&mut *out)?)
    })
}

/// A compound's needs can only be asked of its converted parts, for which there is no room yet. Those
/// of each part alone add up to more.
fn compound_sizes(parts: &[SamehitPlaced]) -> Outcome<[usize; 2]> {
    let mut sizes = [0usize, Arena::measure(|arena| _ = arena.take::<(Shape, Pose)>(parts.len()))?];
    for part in parts {
        let twice = [part.parts()?; 2];
        let builder = CompoundBuilder::new(&twice);
        sizes[0] = sizes[0].saturating_add(builder.bytes_needed());
        sizes[1] = sizes[1].saturating_add(builder.scratch_needed());
    }
    Ok(sizes)
}

/// The buffers for a compound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_compound_sizes(
    desc: *const SamehitCompoundDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| {
        let desc = get!(desc);
        out!(buffers).set(SamehitBuffers::of(compound_sizes(list!(desc.parts, desc.count))?))
    })
}

/// Builds a compound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_compound(
    desc: *const SamehitCompoundDesc,
    buffers: *const SamehitBuffers,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (shape, desc) = (out!(shape), get!(desc));
        let parts = list!(desc.parts, desc.count);
        let (out, mut scratch) = get!(buffers).open(compound_sizes(parts)?)?;
        let parts = scratch.collect(parts, SamehitPlaced::parts)?;
        shape.set(CompoundBuilder::new(parts).build_into(&mut *out, scratch.rest()?)?)
    })
}

fn index_size(centers: &[SamehitVec3]) -> usize {
    Points::buffer_len(centers.len()).saturating_mul(size_of::<Vec3>())
}

/// The buffers for an indexed scan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_points_sizes(
    desc: *const SamehitPointsDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| {
        let desc = get!(desc);
        out!(buffers).set(SamehitBuffers::of([index_size(list!(desc.centers, desc.count)), 0]))
    })
}

/// Builds an indexed scan. It has the answers of `samehit_points`, and looks only at the points nearby.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_points(
    desc: *const SamehitPointsDesc,
    buffers: *const SamehitBuffers,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (shape, desc) = (out!(shape), get!(desc));
        let centers = list!(desc.centers, desc.count);
        let (out, _) = get!(buffers).open([index_size(centers), 0])?;
        require_apart(out, centers, "buffers.out")?;
        let index = slice::from_raw_parts_mut(out.cast(), Points::buffer_len(centers.len()));
        shape.set(Points::indexed(points(centers), real(desc.radius), index)?)
    })
}

impl SamehitCell {
    pub(crate) const fn get(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }
}

unsafe fn voxels(desc: SamehitVoxelsDesc) -> Outcome<VoxelsBuilder<'static>> {
    let filled = desc.filled.cast();
    let mut builder = VoxelsBuilder::new(real(desc.cell_size), list!(filled, desc.count));
    if desc.has_bounds != 0 {
        builder = builder.bounds(desc.least.get(), desc.greatest.get());
    }
    let materials = optional(desc.materials, desc.count, "desc.materials")?;
    Ok(materials.map_or(builder, |materials| builder.materials(materials)))
}

/// The buffers for voxels. Make `out` larger to leave room for cells that edits fill.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_voxels_sizes(
    desc: *const SamehitVoxelsDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| {
        out!(buffers)
            .set(SamehitBuffers::of([voxels(get!(desc))?.words_needed().saturating_mul(WORD), 0]))
    })
}

/// Builds voxels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_voxels(
    desc: *const SamehitVoxelsDesc,
    buffers: *const SamehitBuffers,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (shape, builder) = (out!(shape), voxels(get!(desc))?);
        shape.set(builder.build_in(get!(buffers).words(builder.words_needed())?)?)
    })
}

/// The builder for a heightfield that is given a range.
fn terrain(desc: &SamehitEditableDesc) -> Outcome<Option<TerrainBuilder<'static>>> {
    match desc.shape.get()? {
        _ if (desc.low, desc.high) == (0, 0) => Ok(None),
        Shape::Heightfield(field) => {
            Ok(Some(TerrainBuilder::new(field).range(real(desc.low), real(desc.high))))
        }
        _ => Err(Failure::Argument(SAMEHIT_ERROR_SHAPE, "only a heightfield takes a range")),
    }
}

/// The buffers for a copy that can be edited. For voxels, make `out` larger to leave room for new cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_editable_sizes(
    desc: *const SamehitEditableDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| {
        let desc = get!(desc);
        let words =
            terrain(&desc)?.map_or(desc.shape.get()?.words_needed(), |it| it.words_needed());
        out!(buffers).set(SamehitBuffers::of([words.saturating_mul(WORD), 0]))
    })
}

/// Builds a copy that can be edited. A heightfield becomes a terrain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_editable(
    desc: *const SamehitEditableDesc,
    buffers: *const SamehitBuffers,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (shape, desc, buffers) = (out!(shape), get!(desc), get!(buffers));
        let source = desc.shape.get()?;
        match terrain(&desc)? {
            Some(builder) => shape.set(builder.build_in(buffers.words(builder.words_needed())?)?),
            None => shape.set(source.editable_in(buffers.words(source.words_needed())?)?),
        }
    })
}
