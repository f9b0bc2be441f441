//! Opening a robot, and asking what it is.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use samehit::RobotError;
use samehit::robot::Robot;

use crate::answers::SAMEHIT_NONE;
use crate::arguments::{Input, require, text};
use crate::memory::{Kind, unwrap, wrap};
use crate::numbers::*;
use crate::result::*;

/// A tree of links with their joints and shapes. Copy it freely, and never free it. It borrows its bytes as
/// a shape does. A state of it is one value for each joint, in radians or units.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitRobot {
    /// It holds addresses, so do not store it, send it or compare it.
    pub opaque: [MaybeUninit<u64>; 6],
}

/// What a robot is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitRobotInfo {
    /// A hash of its links, joints, shapes and ignored pairs.
    pub key: u64,
    /// The length of its bytes.
    pub byte_count: usize,
    /// Links are numbered from zero, parents first.
    pub link_count: u32,
    /// The number of values in a state. Fixed joints and mimics take none.
    pub joint_count: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// One link of a robot.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitLinkInfo {
    /// In the robot's bytes, with no final zero.
    pub name: *const c_char,
    /// In bytes.
    pub name_length: usize,
    /// Its parent, or `SAMEHIT_NONE` for the root.
    pub parent: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// One value of a robot's state.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitJointInfo {
    /// Its least value, or `INT64_MIN`.
    pub lower: SamehitWide,
    /// Its greatest, or `INT64_MAX`.
    pub upper: SamehitWide,
    /// In the robot's bytes, with no final zero.
    pub name: *const c_char,
    /// In bytes.
    pub name_length: usize,
    /// Zero.
    pub reserved: [u32; 4],
}

impl Kind for Robot<'static> {
    const MAGIC: usize = 0x40B0_7005;
}

impl Input for SamehitRobot {
    fn check(&self, _: &'static str) -> Outcome {
        Ok(())
    }
}

impl SamehitRobot {
    pub(crate) const NONE: Self = Self { opaque: [MaybeUninit::new(0); _] };

    pub(crate) fn get(&self) -> Outcome<Robot<'static>> {
        // SAFETY: the caller of the exported function has promised that what it borrows is alive.
        unsafe { unwrap(&self.opaque, "robot") }
    }
}

impl From<Robot<'static>> for SamehitRobot {
    fn from(robot: Robot<'static>) -> Self {
        Self { opaque: wrap(robot) }
    }
}

pub(crate) fn link_index(link: u32) -> Outcome<u8> {
    require(u8::try_from(link).is_ok(), SAMEHIT_ERROR_ROBOT, "there is no such link")?;
    Ok(link as u8)
}

/// Checks what `samehit cook` made of a URDF, and borrows it. Any alignment will do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_robot_from_bytes(
    bytes: *const c_void,
    size: usize,
    robot: *mut SamehitRobot,
) -> SamehitResult {
    call(|| {
        let bytes = bytes.cast::<u8>();
        out!(robot).set(Robot::from_bytes(list!(bytes, size))?)
    })
}

/// Its key and its counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_robot_info(
    robot: *const SamehitRobot,
    info: *mut SamehitRobotInfo,
) -> SamehitResult {
    call(|| {
        let robot = get!(robot).get()?;
        out!(info).set(SamehitRobotInfo {
            key: robot.key().0,
            byte_count: robot.as_bytes().len(),
            link_count: robot.link_count() as u32,
            joint_count: robot.joint_count() as u32,
            reserved: [0; _],
        })
    })
}

/// The link with this number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_robot_link(
    robot: *const SamehitRobot,
    link: u32,
    info: *mut SamehitLinkInfo,
) -> SamehitResult {
    call(|| {
        let (robot, link) = (get!(robot).get()?, link_index(link)?);
        let name = robot.link_name(link).ok_or(RobotError::NoSuchLink(link))?;
        let parent = robot.parent(link).map_or(SAMEHIT_NONE, |(parent, _)| parent.into());
        out!(info).set(SamehitLinkInfo {
            name: name.as_ptr().cast(),
            name_length: name.len(),
            parent,
            reserved: [0; _],
        })
    })
}

/// The number of the link with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_robot_find_link(
    robot: *const SamehitRobot,
    name: *const c_char,
    link: *mut u32,
) -> SamehitResult {
    call(|| {
        let found = get!(robot).get()?.find_link(text(name, "name")?);
        out!(link).set(found.ok_or(Failure::Argument(SAMEHIT_ERROR_UNKNOWN_ID, "name"))?)
    })
}

/// The joint at this place of a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_robot_joint(
    robot: *const SamehitRobot,
    index: u32,
    info: *mut SamehitJointInfo,
) -> SamehitResult {
    call(|| {
        let joint = get!(robot).get()?.joints().nth(index as usize);
        let joint =
            joint.ok_or(Failure::Argument(SAMEHIT_ERROR_ROBOT, "there is no such joint"))?;
        let ([lower, upper], name) = (joint.limits().map(|limit| limit.to_bits()), joint.name());
        out!(info).set(SamehitJointInfo {
            lower,
            upper,
            name: name.as_ptr().cast(),
            name_length: name.len(),
            reserved: [0; _],
        })
    })
}

/// Whether a state keeps every joint within its limits. No collision check asks that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_robot_within_limits(
    robot: *const SamehitRobot,
    state: *const SamehitWide,
    count: usize,
    is_within: *mut SamehitBool,
) -> SamehitResult {
    call(|| {
        out!(is_within)
            .set(get!(robot).get()?.beyond_limits(wides(list!(state, count)))?.next().is_none())
    })
}
