//! Vectors, directions, rotations and poses. These structs never grow.

use samehit::{Aabb, Angle, Dir, Pose, Rotation, Unit, Vec3};

use crate::numbers::*;
use crate::result::*;

/// A point or a displacement.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitVec3 {
    /// The first component.
    pub x: SamehitReal,
    /// The second component.
    pub y: SamehitReal,
    /// The third component.
    pub z: SamehitReal,
}

/// A direction. The library gives them at unit length, and takes them at any length but zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitDir {
    /// The first component.
    pub x: SamehitUnit,
    /// The second component.
    pub y: SamehitUnit,
    /// The third component.
    pub z: SamehitUnit,
}

/// A quaternion. The library gives them at unit length, and takes them at any. Four zeros are no rotation.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitRotation {
    /// The first component of its vector.
    pub x: SamehitUnit,
    /// The second component of its vector.
    pub y: SamehitUnit,
    /// The third component of its vector.
    pub z: SamehitUnit,
    /// Its scalar.
    pub w: SamehitUnit,
}

/// Where a shape is.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitPose {
    /// Where its origin is.
    pub position: SamehitVec3,
    /// How it is turned about that.
    pub rotation: SamehitRotation,
}

/// A force, a torque, an impulse, or a row of a matrix.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitWideVec3 {
    /// The first component.
    pub x: SamehitWide,
    /// The second component.
    pub y: SamehitWide,
    /// The third component.
    pub z: SamehitWide,
}

/// A box along the axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitAabb {
    /// Its least corner.
    pub min: SamehitVec3,
    /// Its greatest corner.
    pub max: SamehitVec3,
}

impl SamehitVec3 {
    pub(crate) const fn get(self) -> Vec3 {
        Vec3::from_bits([self.x, self.y, self.z])
    }
}

/// A list of points, as the library has them.
pub(crate) fn points(points: &[SamehitVec3]) -> &[Vec3] {
    // SAFETY: both are three `i32`s in C's layout.
    unsafe { core::slice::from_raw_parts(points.as_ptr().cast(), points.len()) }
}

impl SamehitDir {
    pub(crate) fn get(self) -> Outcome<Dir> {
        Ok(Dir::from_bits([self.x, self.y, self.z])?)
    }

    /// Where zero means none.
    pub(crate) fn optional(self) -> Option<Dir> {
        self.get().ok()
    }
}

impl SamehitRotation {
    pub(crate) fn get(self) -> Rotation {
        Rotation::from_bits([self.x, self.y, self.z, self.w]).unwrap_or(Rotation::IDENTITY)
    }
}

impl SamehitPose {
    pub(crate) fn get(self) -> Pose {
        Pose::new(self.position.get(), self.rotation.get())
    }
}

impl SamehitWideVec3 {
    pub(crate) fn get(self) -> [samehit::Wide; 3] {
        [self.x, self.y, self.z].map(wide)
    }
}

impl From<Vec3> for SamehitVec3 {
    fn from(vector: Vec3) -> Self {
        let [x, y, z] = vector.to_bits();
        Self { x, y, z }
    }
}

impl From<Dir> for SamehitDir {
    fn from(direction: Dir) -> Self {
        let [x, y, z] = direction.to_bits();
        Self { x, y, z }
    }
}

impl From<Rotation> for SamehitRotation {
    fn from(rotation: Rotation) -> Self {
        let [x, y, z, w] = rotation.to_bits();
        Self { x, y, z, w }
    }
}

impl From<Pose> for SamehitPose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}

impl From<[samehit::Wide; 3]> for SamehitWideVec3 {
    fn from([x, y, z]: [samehit::Wide; 3]) -> Self {
        Self { x: x.to_bits(), y: y.to_bits(), z: z.to_bits() }
    }
}

impl From<Aabb> for SamehitAabb {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

/// The vector of so many whole units.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_from_ints(x: i32, y: i32, z: i32) -> SamehitVec3 {
    Vec3::from_ints(x, y, z).into()
}

/// `a + b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_add(a: SamehitVec3, b: SamehitVec3) -> SamehitVec3 {
    (a.get() + b.get()).into()
}

/// `a - b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_sub(a: SamehitVec3, b: SamehitVec3) -> SamehitVec3 {
    (a.get() - b.get()).into()
}

/// Each component times `factor`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_mul(vector: SamehitVec3, factor: SamehitReal) -> SamehitVec3 {
    (vector.get() * real(factor)).into()
}

/// Each component over `divisor`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_div(vector: SamehitVec3, divisor: SamehitReal) -> SamehitVec3 {
    (vector.get() / real(divisor)).into()
}

/// The dot product, exactly.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_dot(a: SamehitVec3, b: SamehitVec3) -> SamehitWide {
    a.get().dot(b.get()).to_bits()
}

/// The cross product.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_cross(a: SamehitVec3, b: SamehitVec3) -> SamehitVec3 {
    a.get().cross(b.get()).into()
}

/// The length, rounded down.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_length(vector: SamehitVec3) -> SamehitReal {
    vector.get().length().to_bits()
}

/// The vector, or a shorter one in its direction if it is longer than `limit`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_clamp_length(
    vector: SamehitVec3,
    limit: SamehitReal,
) -> SamehitVec3 {
    vector.get().clamp_length(real(limit)).into()
}

/// The point a fraction of the way from `a` to `b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_vec3_lerp(
    a: SamehitVec3,
    b: SamehitVec3,
    fraction: SamehitUnit,
) -> SamehitVec3 {
    a.get().lerp(b.get(), Unit::from_bits(fraction)).into()
}

/// The direction of a vector that is not zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_vec3_normalize(
    vector: SamehitVec3,
    result: *mut SamehitDir,
) -> SamehitResult {
    call(|| out!(result).set(Dir::new(vector.get())?))
}

/// What is left of a vector to slide along a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_vec3_reject(
    vector: SamehitVec3,
    normal: SamehitDir,
    result: *mut SamehitVec3,
) -> SamehitResult {
    call(|| out!(result).set(vector.get().reject_from(normal.get()?)))
}

/// The vector after a bounce off a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_vec3_reflect(
    vector: SamehitVec3,
    normal: SamehitDir,
    result: *mut SamehitVec3,
) -> SamehitResult {
    call(|| out!(result).set(vector.get().reflect(normal.get()?)))
}

/// The vector of this length along a direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_dir_mul(
    direction: SamehitDir,
    length: SamehitReal,
    result: *mut SamehitVec3,
) -> SamehitResult {
    call(|| out!(result).set(direction.get()? * real(length)))
}

/// The right-handed rotation about an axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_rotation_from_axis_angle(
    axis: SamehitDir,
    angle: SamehitAngle,
    result: *mut SamehitRotation,
) -> SamehitResult {
    call(|| out!(result).set(Rotation::from_axis_angle(axis.get()?, Angle::from_bits(angle))))
}

/// The shortest rotation that takes one direction to another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_rotation_between(
    from: SamehitDir,
    to: SamehitDir,
    result: *mut SamehitRotation,
) -> SamehitResult {
    call(|| out!(result).set(Rotation::between(from.get()?, to.get()?)))
}

/// The rotation that takes -Z to `forward`, and +Y as near to `up` as that allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_rotation_look_at(
    forward: SamehitDir,
    up: SamehitDir,
    result: *mut SamehitRotation,
) -> SamehitResult {
    call(|| out!(result).set(Rotation::look_at(forward.get()?, up.get()?)))
}

/// The rotation of a quaternion of any length but zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_rotation_from_doubles(
    x: f64,
    y: f64,
    z: f64,
    w: f64,
    result: *mut SamehitRotation,
) -> SamehitResult {
    call(|| out!(result).set(Rotation::from_f64([x, y, z, w])?))
}

/// The rotation by `b` and then by `a`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_rotation_mul(a: SamehitRotation, b: SamehitRotation) -> SamehitRotation {
    (a.get() * b.get()).into()
}

/// The rotation that undoes this one.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_rotation_inverse(rotation: SamehitRotation) -> SamehitRotation {
    rotation.get().inverse().into()
}

/// The rotation a fraction of the shorter way from `a` to `b`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_rotation_slerp(
    a: SamehitRotation,
    b: SamehitRotation,
    fraction: SamehitUnit,
) -> SamehitRotation {
    a.get().slerp(b.get(), Unit::from_bits(fraction)).into()
}

/// The turned vector.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_rotation_apply(
    rotation: SamehitRotation,
    vector: SamehitVec3,
) -> SamehitVec3 {
    (rotation.get() * vector.get()).into()
}

/// The turned direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_rotation_apply_dir(
    rotation: SamehitRotation,
    direction: SamehitDir,
    result: *mut SamehitDir,
) -> SamehitResult {
    call(|| out!(result).set(rotation.get() * direction.get()?))
}

/// Where `b` is, if it is given in the frame of `a`.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_pose_mul(a: SamehitPose, b: SamehitPose) -> SamehitPose {
    (a.get() * b.get()).into()
}

/// The pose that undoes this one.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_pose_inverse(pose: SamehitPose) -> SamehitPose {
    pose.get().inverse().into()
}

/// Where a point of a pose's frame lies outside it.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_pose_apply(pose: SamehitPose, point: SamehitVec3) -> SamehitVec3 {
    pose.get().transform_point(point.get()).into()
}
