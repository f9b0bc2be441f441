//! Checking pointers. A function checks all of its own before it changes anything.

use core::ffi::{CStr, c_char};
use core::slice;

use crate::result::*;

/// A copy of what a pointer to an [`Input`] points to.
macro_rules! get {
    ($pointer:expr) => {
        $crate::arguments::get($pointer, stringify!($pointer))?
    };
}

/// A place for one result.
macro_rules! out {
    ($pointer:expr) => {
        $crate::arguments::Out::new($pointer, stringify!($pointer))?
    };
}

/// A slice. Its pointer may be null if it is empty.
macro_rules! list {
    ($pointer:expr, $count:expr) => {
        $crate::arguments::list($pointer, $count, stringify!($pointer))?
    };
}

/// A slice to write. Its pointer may be null if it is empty.
macro_rules! room {
    ($pointer:expr, $count:expr) => {
        $crate::arguments::room($pointer, $count, stringify!($pointer))?
    };
}

/// The value behind a handle.
macro_rules! handle {
    (mut $pointer:expr) => {
        &mut *$crate::memory::open($pointer.cast_const(), stringify!($pointer))?
    };
    ($pointer:expr) => {
        &*$crate::memory::open($pointer, stringify!($pointer))?
    };
}

/// The error for a constant that does not exist.
macro_rules! bad_enum {
    ($value:expr) => {
        return Err($crate::result::Failure::Argument(
            $crate::result::SAMEHIT_ERROR_BAD_ENUM,
            stringify!($value),
        ))
    };
}

/// Implements [`Input`] for structs that have `reserved`, and for those that also have `mark`.
macro_rules! inputs {
    (marked $($name:ty),+) => {$(
        impl $crate::arguments::Input for $name {
            fn check(&self, name: &'static str) -> Outcome {
                $crate::arguments::require(self.mark == $crate::arguments::MARK, SAMEHIT_ERROR_NOT_MADE, name)?;
                $crate::arguments::require(self.reserved == [0; _], SAMEHIT_ERROR_RESERVED, name)
            }
        }
    )+};
    ($($name:ty),+) => {$(
        impl $crate::arguments::Input for $name {
            fn check(&self, name: &'static str) -> Outcome {
                $crate::arguments::require(self.reserved == [0; _], SAMEHIT_ERROR_RESERVED, name)
            }
        }
    )+};
}

/// Tells a description that began with its defaults from one that began as zeros.
pub(crate) const MARK: u32 = 0x5A3E_0417;

/// A struct that the caller fills.
pub(crate) trait Input: Copy {
    fn check(&self, name: &'static str) -> Outcome;
}

pub(crate) fn require(holds: bool, code: SamehitResult, name: &'static str) -> Outcome {
    if holds { Ok(()) } else { Err(Failure::Argument(code, name)) }
}

pub(crate) fn require_room(size: usize, needed: usize, name: &'static str) -> Outcome {
    if size >= needed { Ok(()) } else { Err(Failure::TooSmall { name, needed }) }
}

pub(crate) fn require_apart<A, B>(a: *const [A], b: *const [B], name: &'static str) -> Outcome {
    let (a_size, b_size) = (a.len() * size_of::<A>(), b.len() * size_of::<B>());
    let is_apart =
        a.addr().wrapping_sub(b.addr()) >= b_size && b.addr().wrapping_sub(a.addr()) >= a_size;
    require(is_apart || a_size == 0 || b_size == 0, SAMEHIT_ERROR_OVERLAP, name)
}

pub(crate) fn check_pointer<T>(pointer: *const T, name: &'static str) -> Outcome {
    require(!pointer.is_null(), SAMEHIT_ERROR_NULL, name)?;
    require(pointer.is_aligned(), SAMEHIT_ERROR_MISALIGNED, name)
}

fn check_list<T>(pointer: *const T, count: usize, name: &'static str) -> Outcome {
    check_pointer(pointer, name)?;
    require(count <= isize::MAX as usize / size_of::<T>(), SAMEHIT_ERROR_RANGE, name)
}

pub(crate) unsafe fn get<T: Input>(pointer: *const T, name: &'static str) -> Outcome<T> {
    check_pointer(pointer, name)?;
    (*pointer).check(name)?;
    Ok(*pointer)
}

pub(crate) unsafe fn list<T>(
    pointer: *const T,
    count: usize,
    name: &'static str,
) -> Outcome<&'static [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_list(pointer, count, name)?;
    Ok(slice::from_raw_parts(pointer, count))
}

#[allow(clippy::mut_from_ref, reason = "the only reference is the name")]
pub(crate) unsafe fn room<T>(
    pointer: *mut T,
    count: usize,
    name: &'static str,
) -> Outcome<&'static mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_list(pointer, count, name)?;
    Ok(slice::from_raw_parts_mut(pointer, count))
}

pub(crate) unsafe fn text(pointer: *const c_char, name: &'static str) -> Outcome<&'static str> {
    check_pointer(pointer, name)?;
    CStr::from_ptr(pointer).to_str().map_err(|_| Failure::Argument(SAMEHIT_ERROR_RANGE, name))
}

/// A checked place for one result. It may be where an input was, since inputs are copied first.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) unsafe fn new(pointer: *mut T, name: &'static str) -> Outcome<Self> {
        check_pointer(pointer, name).map(|()| Self(pointer))
    }

    /// The last thing that most functions do, so it gives their success.
    pub(crate) fn set(self, value: impl Into<T>) -> Outcome {
        // SAFETY: `new` was promised a live `T`.
        unsafe { self.0.write(value.into()) };
        Ok(())
    }
}

/// Lets the library write its own `T`s into the caller's array, and converts the first of them in
/// place. `work` says how many those are.
pub(crate) fn in_place<T: Copy, C: From<T>, R>(
    array: &mut [C],
    blank: T,
    work: impl FnOnce(&mut [T]) -> Outcome<(usize, R)>,
) -> Outcome<R> {
    const { assert!(size_of::<T>() <= size_of::<C>() && align_of::<T>() <= align_of::<C>()) };
    let (len, theirs) = (array.len(), array.as_mut_ptr());
    let ours = theirs.cast::<T>();
    // SAFETY: the `T`s fit, and are written before they are read. Going backward, the `C` at an index
    // covers no `T` before that index.
    unsafe {
        (0..len).for_each(|index| ours.add(index).write(blank));
        let (count, rest) = work(slice::from_raw_parts_mut(ours, len))?;
        for index in (0..count.min(len)).rev() {
            theirs.add(index).write(ours.add(index).read().into());
        }
        Ok(rest)
    }
}
