//! Error codes and their messages.

use core::ffi::c_char;
use core::fmt::{self, Write};

use samehit::{DynamicsError, Error, SceneError};

use crate::numbers::SamehitBool;

/// What a call came to. Whatever returns an error has changed nothing.
pub type SamehitResult = u32;
/// It succeeded.
pub const SAMEHIT_OK: SamehitResult = 0;
/// A pointer is null.
pub const SAMEHIT_ERROR_NULL: SamehitResult = 1;
/// A pointer is not aligned for its type, or memory not to `SAMEHIT_ALIGNMENT`.
pub const SAMEHIT_ERROR_MISALIGNED: SamehitResult = 2;
/// A buffer is too short.
pub const SAMEHIT_ERROR_TOO_SMALL: SamehitResult = 3;
/// Two buffers overlap.
pub const SAMEHIT_ERROR_OVERLAP: SamehitResult = 4;
/// A value is none of its type's constants.
pub const SAMEHIT_ERROR_BAD_ENUM: SamehitResult = 5;
/// A handle, shape, robot or description was not made by the library, or a handle was moved.
pub const SAMEHIT_ERROR_NOT_MADE: SamehitResult = 6;
/// A reserved field is not zero.
pub const SAMEHIT_ERROR_RESERVED: SamehitResult = 7;
/// A number, a count or a text is not one that the call takes.
pub const SAMEHIT_ERROR_RANGE: SamehitResult = 8;
/// Something lies more than 16,000 units from the origin.
pub const SAMEHIT_ERROR_OUTSIDE_WORLD: SamehitResult = 9;
/// A shape cannot be made, or is of a kind that the call does not take.
pub const SAMEHIT_ERROR_SHAPE: SamehitResult = 10;
/// Stored bytes are damaged, or hold something else.
pub const SAMEHIT_ERROR_BAD_BYTES: SamehitResult = 11;
/// This build leaves out the shape or the tree.
pub const SAMEHIT_ERROR_FEATURE_OFF: SamehitResult = 12;
/// Nothing has the id or the name.
pub const SAMEHIT_ERROR_UNKNOWN_ID: SamehitResult = 13;
/// The id is taken.
pub const SAMEHIT_ERROR_DUPLICATE_ID: SamehitResult = 14;
/// The scene or the dynamics has no room.
pub const SAMEHIT_ERROR_FULL: SamehitResult = 15;
/// The scene refuses the change.
pub const SAMEHIT_ERROR_SCENE: SamehitResult = 16;
/// The edit, the voxels or the terrain is refused.
pub const SAMEHIT_ERROR_EDIT: SamehitResult = 17;
/// The body, the joint or the push is refused.
pub const SAMEHIT_ERROR_DYNAMICS: SamehitResult = 18;
/// The robot or its state is refused.
pub const SAMEHIT_ERROR_ROBOT: SamehitResult = 19;

const MESSAGES: [&str; 20] = [
    "no error",
    "a pointer is null",
    "a pointer is misaligned",
    "a buffer is too short",
    "two buffers overlap",
    "a value is none of its type's constants",
    "a value was not made by the library, or was moved",
    "a reserved field is not zero",
    "a number, a count or a text is out of range",
    "something lies outside the world",
    "the shape is refused",
    "the bytes are damaged, or hold something else",
    "this build leaves out the shape or the tree",
    "nothing has the id or the name",
    "the id is taken",
    "there is no room",
    "the scene refuses the change",
    "the edit is refused",
    "the body, the joint or the push is refused",
    "the robot or its state is refused",
];

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy)]
pub(crate) enum Failure {
    Library(Error),
    /// A code, and the argument or the field that it is about.
    Argument(SamehitResult, &'static str),
    TooSmall {
        name: &'static str,
        needed: usize,
    },
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Library(error.into())
    }
}

impl Failure {
    fn code(self) -> SamehitResult {
        use {DynamicsError as Bodies, Error::*, SceneError as Colliders};
        let error = match self {
            Self::Argument(code, _) => return code,
            Self::TooSmall { .. } => return SAMEHIT_ERROR_TOO_SMALL,
            Self::Library(error) => error,
        };
        match error {
            BufferTooSmall { .. } | ScratchTooSmall { .. } => SAMEHIT_ERROR_TOO_SMALL,
            OutsideWorld | Scene(Colliders::LeavesWorld(_)) => SAMEHIT_ERROR_OUTSIDE_WORLD,
            NegativeRadius(_) | NegativeExtent(_) | ShapeTooLarge | Unbounded | NotAMover => {
                SAMEHIT_ERROR_SHAPE
            }
            PartNotConvex(_) | PartCount(_) | Mesh(_) | Hull(_) | Scale(_) => SAMEHIT_ERROR_SHAPE,
            Cooked(_) => SAMEHIT_ERROR_BAD_BYTES,
            FeatureOff(_) => SAMEHIT_ERROR_FEATURE_OFF,
            Scene(Colliders::UnknownId(_))
            | Dynamics(Bodies::UnknownBody(_) | Bodies::UnknownJoint(_)) => {
                SAMEHIT_ERROR_UNKNOWN_ID
            }
            Scene(Colliders::DuplicateId(_))
            | Dynamics(Bodies::DuplicateBody(_) | Bodies::DuplicateJoint(_)) => {
                SAMEHIT_ERROR_DUPLICATE_ID
            }
            Scene(Colliders::Full { .. } | Colliders::TooManyColliders { .. })
            | Dynamics(Bodies::Full) => SAMEHIT_ERROR_FULL,
            Scene(_) => SAMEHIT_ERROR_SCENE,
            Edit(_) => SAMEHIT_ERROR_EDIT,
            Dynamics(_) => SAMEHIT_ERROR_DYNAMICS,
            Robot(_) => SAMEHIT_ERROR_ROBOT,
            _ => SAMEHIT_ERROR_RANGE,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Library(error) => error.fmt(f),
            Self::Argument(code, name) => write!(f, "{}: {name}", general_message(code)),
            Self::TooSmall { name, needed } => write!(f, "{name} is too short; it needs {needed}"),
        }
    }
}

#[cfg(not(target_os = "none"))]
thread_local!(static LATEST: std::cell::Cell<Option<Failure>> = const { std::cell::Cell::new(None) });

/// Runs the body of an exported function.
#[inline(always)]
pub(crate) fn call(body: impl FnOnce() -> Outcome) -> SamehitResult {
    body().map_or_else(record, |()| SAMEHIT_OK)
}

#[cold]
fn record(failure: Failure) -> SamehitResult {
    #[cfg(not(target_os = "none"))]
    LATEST.set(Some(failure));
    failure.code()
}

fn general_message(result: SamehitResult) -> &'static str {
    MESSAGES.get(result as usize).copied().unwrap_or("an unknown result")
}

/// Writes what a result means, as `snprintf` does: cut to `capacity`, and with the whole length as the
/// value. If it is this thread's latest error, the text names the argument, the id or the limit. Bare
/// metal has no threads to keep that in, and gets the general text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_message(
    result: SamehitResult,
    text: *mut c_char,
    capacity: usize,
) -> usize {
    #[cfg(not(target_os = "none"))]
    if let Some(failure) = LATEST.get().filter(|failure| failure.code() == result) {
        return print(text, capacity, |text| write!(text, "{failure}"));
    }
    print(text, capacity, |text| text.write_str(general_message(result)))
}

/// Takes text, and keeps what fits before a final zero.
pub(crate) struct Text {
    start: *mut u8,
    room: usize,
    len: usize,
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kept = text.len().min(self.room.saturating_sub(self.len));
        if kept > 0 {
            // SAFETY: `print` was promised `room` bytes.
            unsafe { self.start.add(self.len).copy_from(text.as_ptr(), kept) };
        }
        self.len += text.len();
        Ok(())
    }
}

/// `snprintf`.
pub(crate) unsafe fn print(
    start: *mut c_char,
    capacity: usize,
    write: impl FnOnce(&mut Text) -> fmt::Result,
) -> usize {
    let capacity = if start.is_null() { 0 } else { capacity };
    let mut text = Text { start: start.cast(), room: capacity.saturating_sub(1), len: 0 };
    _ = write(&mut text);
    if capacity > 0 {
        start.add(text.len.min(text.room)).write(0);
    }
    text.len
}

/// Names the answers that this library gives. Peers with the same number can play together.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_results_version() -> u32 {
    samehit::RESULTS_VERSION
}

/// Whether the library has caught one of its own indices out of range, which no input causes. A
/// build for bare metal goes on after that, and none of its answers can be trusted. Others abort.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_has_faulted() -> SamehitBool {
    samehit::has_faulted().into()
}
