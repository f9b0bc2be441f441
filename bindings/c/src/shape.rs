//! Making shapes, and asking what they are.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr;

use samehit::{
    Body, Capsule, Cone, Cuboid, Cylinder, Placed, Plane, Points, Pose, Shape, Sphere, Triangle,
};

use crate::answers::{SamehitFound, fill_from};
use crate::arguments::Input;
use crate::memory::{Kind, unwrap, wrap};
use crate::numbers::*;
use crate::result::*;
use crate::vectors::*;

/// Any shape, in its own frame. Copy it freely, and never free it. The bytes or points that it was
/// made from must stay where they are, unchanged, while it or a collider with it is in use.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitShape {
    /// It holds addresses, so do not store it, send it or compare it.
    pub opaque: [MaybeUninit<u64>; 10],
}

/// A shape at a pose.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitPlaced {
    /// The shape.
    pub shape: SamehitShape,
    /// Where it is.
    pub pose: SamehitPose,
    /// Zero.
    pub reserved: [u32; 4],
}

/// The kinds of shape.
pub type SamehitShapeKind = u32;
/// A ball or a point.
pub const SAMEHIT_SHAPE_SPHERE: SamehitShapeKind = 0;
/// A segment with a radius.
pub const SAMEHIT_SHAPE_CAPSULE: SamehitShapeKind = 1;
/// A box.
pub const SAMEHIT_SHAPE_CUBOID: SamehitShapeKind = 2;
/// One triangle.
pub const SAMEHIT_SHAPE_TRIANGLE: SamehitShapeKind = 3;
/// A cylinder.
pub const SAMEHIT_SHAPE_CYLINDER: SamehitShapeKind = 4;
/// A cone.
pub const SAMEHIT_SHAPE_CONE: SamehitShapeKind = 5;
/// A convex hull.
pub const SAMEHIT_SHAPE_HULL: SamehitShapeKind = 6;
/// A half-space.
pub const SAMEHIT_SHAPE_PLANE: SamehitShapeKind = 7;
/// A surface of triangles.
pub const SAMEHIT_SHAPE_MESH: SamehitShapeKind = 8;
/// A surface of heights on a grid.
pub const SAMEHIT_SHAPE_HEIGHTFIELD: SamehitShapeKind = 9;
/// Several convex parts.
pub const SAMEHIT_SHAPE_COMPOUND: SamehitShapeKind = 10;
/// Balls of one radius.
pub const SAMEHIT_SHAPE_POINTS: SamehitShapeKind = 11;
/// Filled cells of a grid.
pub const SAMEHIT_SHAPE_VOXELS: SamehitShapeKind = 12;
/// A heightfield that can be edited.
pub const SAMEHIT_SHAPE_TERRAIN: SamehitShapeKind = 13;
/// Cooked geometry at a scale.
pub const SAMEHIT_SHAPE_SCALED: SamehitShapeKind = 14;

/// What a shape is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitShapeInfo {
    /// A hash of its geometry, by which snapshots name it. Zero for a shape of a few numbers.
    pub key: u64,
    /// Its kind.
    pub kind: SamehitShapeKind,
    /// The box around it in its own frame. Zeros for a plane.
    pub bounds: SamehitAabb,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How a solid of one density is spread, in its own frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitMassProperties {
    /// The volume.
    pub volume: SamehitWide,
    /// The inertia tensor about the centre, for a mass of one.
    pub unit_inertia: [SamehitWideVec3; 3],
    /// The centre of mass.
    pub center: SamehitVec3,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A line to draw.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitSegment {
    /// One end.
    pub from: SamehitVec3,
    /// The other.
    pub to: SamehitVec3,
}

inputs!(SamehitPlaced);

impl Kind for Shape<'static> {
    const MAGIC: usize = 0x53A9_E001;
}

impl Input for SamehitShape {
    fn check(&self, _: &'static str) -> Outcome {
        Ok(())
    }
}

impl SamehitShape {
    /// No shape, which every call refuses.
    pub(crate) const NONE: Self = Self { opaque: [MaybeUninit::new(0); _] };

    pub(crate) fn get(&self) -> Outcome<Shape<'static>> {
        // SAFETY: the caller of the exported function has promised that what it borrows is alive.
        unsafe { unwrap(&self.opaque, "shape") }
    }
}

impl<T: Into<Shape<'static>>> From<T> for SamehitShape {
    fn from(shape: T) -> Self {
        Self { opaque: wrap(shape.into()) }
    }
}

impl SamehitPlaced {
    pub(crate) fn parts(&self) -> Outcome<(Shape<'static>, Pose)> {
        self.check("a placed shape")?;
        Ok((self.shape.get()?, self.pose.get()))
    }

    pub(crate) fn placed(&self) -> Outcome<Placed<'static>> {
        Ok(Placed::new(self.shape.get()?, self.pose.get())?)
    }

    pub(crate) fn body(&self) -> Outcome<Body<'static>> {
        Ok(Body::new(self.shape.get()?, self.pose.get())?)
    }
}

/// A solid ball. With no radius it is a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_sphere(
    radius: SamehitReal,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Sphere::new(real(radius))?))
}

/// All points within `radius` of the segment from `-half_height` to `half_height` along Y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_capsule(
    half_height: SamehitReal,
    radius: SamehitReal,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Capsule::new(real(half_height), real(radius))?))
}

/// A solid box about its origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_cuboid(
    half_extents: SamehitVec3,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Cuboid::new(half_extents.get())?))
}

/// One triangle. Its front is the side from which the corners run counter-clockwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_triangle(
    a: SamehitVec3,
    b: SamehitVec3,
    c: SamehitVec3,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Triangle::new([a.get(), b.get(), c.get()])?))
}

/// A solid cylinder along Y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_cylinder(
    half_height: SamehitReal,
    radius: SamehitReal,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Cylinder::new(real(half_height), real(radius))?))
}

/// A solid cone with its tip at +Y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_cone(
    half_height: SamehitReal,
    radius: SamehitReal,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Cone::new(real(half_height), real(radius))?))
}

/// All that is behind a plane through the origin. It can only be the target of a query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_plane(
    normal: SamehitDir,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Plane::new(normal.get()?)))
}

/// A ball around each point of a scan, which it borrows. For many, see `samehit_build_points`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_points(
    centers: *const SamehitVec3,
    count: usize,
    radius: SamehitReal,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(shape).set(Points::new(points(list!(centers, count)), real(radius))?))
}

/// Checks what `samehit cook` or `samehit_shape_cook` wrote, and borrows it. Any alignment will do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_shape_from_bytes(
    bytes: *const c_void,
    size: usize,
    shape: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let bytes = bytes.cast::<u8>();
        out!(shape).set(Shape::from_bytes(list!(bytes, size))?)
    })
}

/// A box, triangle, cylinder, cone or hull, grown by a radius.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_shape_rounded(
    shape: *const SamehitShape,
    radius: SamehitReal,
    rounded: *mut SamehitShape,
) -> SamehitResult {
    call(|| {
        let (rounded, radius) = (out!(rounded), real(radius));
        match get!(shape).get()? {
            Shape::Cuboid(sharp) => rounded.set(sharp.rounded(radius)?),
            Shape::Triangle(sharp) => rounded.set(sharp.rounded(radius)?),
            Shape::Cylinder(sharp) => rounded.set(sharp.rounded(radius)?),
            Shape::Cone(sharp) => rounded.set(sharp.rounded(radius)?),
            Shape::Hull(sharp) => rounded.set(sharp.rounded(radius)?),
            _ => Err(Failure::Argument(SAMEHIT_ERROR_SHAPE, "this kind cannot be rounded")),
        }
    })
}

/// The shape with each of its axes multiplied by a factor. It shares the geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_shape_scaled(
    shape: *const SamehitShape,
    factors: SamehitVec3,
    scaled: *mut SamehitShape,
) -> SamehitResult {
    call(|| out!(scaled).set(get!(shape).get()?.scaled(factors.get())?))
}

/// Its kind, key and box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_shape_info(
    shape: *const SamehitShape,
    info: *mut SamehitShapeInfo,
) -> SamehitResult {
    call(|| {
        let shape = get!(shape).get()?;
        let kind = match shape {
            Shape::Sphere(_) => SAMEHIT_SHAPE_SPHERE,
            Shape::Capsule(_) => SAMEHIT_SHAPE_CAPSULE,
            Shape::Cuboid(_) => SAMEHIT_SHAPE_CUBOID,
            Shape::Triangle(_) => SAMEHIT_SHAPE_TRIANGLE,
            Shape::Cylinder(_) => SAMEHIT_SHAPE_CYLINDER,
            Shape::Cone(_) => SAMEHIT_SHAPE_CONE,
            Shape::Hull(_) => SAMEHIT_SHAPE_HULL,
            Shape::Plane(_) => SAMEHIT_SHAPE_PLANE,
            Shape::Mesh(_) => SAMEHIT_SHAPE_MESH,
            Shape::Heightfield(_) => SAMEHIT_SHAPE_HEIGHTFIELD,
            Shape::Compound(_) => SAMEHIT_SHAPE_COMPOUND,
            Shape::Points(_) => SAMEHIT_SHAPE_POINTS,
            Shape::Voxels(_) => SAMEHIT_SHAPE_VOXELS,
            Shape::Terrain(_) => SAMEHIT_SHAPE_TERRAIN,
            Shape::Scaled(_) => SAMEHIT_SHAPE_SCALED,
            _ => return Err(Failure::Argument(SAMEHIT_ERROR_SHAPE, "its kind has no constant")),
        };
        let (key, bounds) = (shape.key().map_or(0, |key| key.0), shape.bounds().map(Into::into));
        out!(info).set(SamehitShapeInfo {
            key,
            kind,
            bounds: bounds.unwrap_or_default(),
            reserved: [0; _],
        })
    })
}

/// The volume, centre of mass and inertia of a solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_shape_mass_properties(
    shape: *const SamehitShape,
    properties: *mut SamehitMassProperties,
) -> SamehitResult {
    call(|| {
        let mass = get!(shape).get()?.mass_properties()?;
        out!(properties).set(SamehitMassProperties {
            volume: mass.volume.to_bits(),
            unit_inertia: mass.unit_inertia.map(Into::into),
            center: mass.center.into(),
            reserved: [0; _],
        })
    })
}

/// The lines that show a shape in the world, for debug drawing. A circle gets `sides` of them, such as 24.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_placed_outline(
    placed: *const SamehitPlaced,
    sides: u32,
    segments: *mut SamehitSegment,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let placed = get!(placed).placed()?;
        out!(found).set(fill_from(room!(segments, capacity), |add| {
            placed.outline(sides, |[from, to]| {
                add(SamehitSegment { from: from.into(), to: to.into() })
            });
        }))
    })
}

/// The bytes that `samehit_shape_cook` writes, or zero for a shape that has no cooked form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_shape_cooked_size(
    shape: *const SamehitShape,
    size: *mut usize,
) -> SamehitResult {
    call(|| out!(size).set(get!(shape).get()?.cooked_len()))
}

/// Writes built or edited geometry as bytes that are the same on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_shape_cook(
    shape: *const SamehitShape,
    bytes: *mut c_void,
    size: usize,
) -> SamehitResult {
    call(|| {
        let (shape, bytes) = (get!(shape).get()?, bytes.cast::<u8>());
        let (own, bytes) = (shape.as_bytes().unwrap_or_default(), room!(bytes, size));
        crate::arguments::require_apart(own, ptr::from_mut(bytes), "bytes")?;
        Ok(shape.cook_into(bytes).map(drop)?)
    })
}
