//! Cutting the caller's memory into arrays, and the handles that live at its start.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::{ptr, slice};

use samehit::Memory;

use crate::arguments::{check_pointer, require, require_room};
use crate::result::*;

/// Memory for a handle, and a builder's buffers, must start at a multiple of this. `malloc` gives
/// that, and so does an array of `uint64_t`.
pub const SAMEHIT_ALIGNMENT: u32 = 8;

/// The caller's memory. With none, it adds up what is asked of it.
pub(crate) struct Arena {
    start: *mut u8,
    size: usize,
    used: usize,
}

impl Arena {
    /// The bytes that `carve` asks for.
    pub(crate) fn measure(carve: impl FnOnce(&mut Self)) -> Outcome<usize> {
        let mut tally = Self { start: ptr::null_mut(), size: 0, used: 0 };
        carve(&mut tally);
        require(tally.used <= isize::MAX as usize, SAMEHIT_ERROR_RANGE, "the memory needed")?;
        Ok(tally.used)
    }

    pub(crate) unsafe fn new(
        memory: *mut c_void,
        size: usize,
        needed: usize,
        name: &'static str,
    ) -> Outcome<Self> {
        if needed > 0 {
            require(!memory.is_null(), SAMEHIT_ERROR_NULL, name)?;
            require(
                memory.addr().is_multiple_of(SAMEHIT_ALIGNMENT as usize),
                SAMEHIT_ERROR_MISALIGNED,
                name,
            )?;
        }
        require_room(size, needed, name)?;
        Ok(Self { start: memory.cast(), size: needed, used: 0 })
    }

    /// Room for `len` values that are yet to be written.
    pub(crate) fn take<T>(&mut self, len: usize) -> Option<*mut T> {
        const { assert!(align_of::<T>() <= SAMEHIT_ALIGNMENT as usize) };
        if len == 0 {
            return Some(ptr::dangling_mut());
        }
        let offset = self.used.checked_next_multiple_of(align_of::<T>()).unwrap_or(usize::MAX);
        self.used = offset.saturating_add(len.saturating_mul(size_of::<T>()));
        (self.used <= self.size).then(|| self.start.wrapping_add(offset).cast())
    }

    /// The converted items of a list.
    pub(crate) fn collect<C, T>(
        &mut self,
        items: &[C],
        mut convert: impl FnMut(&C) -> Outcome<T>,
    ) -> Outcome<&'static mut [T]> {
        let start = self.take::<T>(items.len()).ok_or(SHORT)?;
        // SAFETY: `take` gave room for these, which nothing else has.
        unsafe {
            for (index, item) in items.iter().enumerate() {
                start.add(index).write(convert(item)?);
            }
            Ok(slice::from_raw_parts_mut(start, items.len()))
        }
    }

    /// All that is left, as bytes.
    pub(crate) fn rest(mut self) -> Outcome<&'static mut [u8]> {
        self.lend(self.size.saturating_sub(self.used), 0).ok_or(SHORT)
    }
}

/// What an arena's refusal means, though each is measured first.
pub(crate) const SHORT: Failure = Failure::Argument(SAMEHIT_ERROR_TOO_SMALL, "memory");

impl Memory<'static> for Arena {
    fn lend<T: Copy + 'static>(&mut self, len: usize, blank: T) -> Option<&'static mut [T]> {
        let start = self.take::<T>(len)?;
        // SAFETY: `take` gave room for these, which nothing else has.
        unsafe {
            (0..len).for_each(|index| start.add(index).write(blank));
            Some(slice::from_raw_parts_mut(start, len))
        }
    }
}

/// What a handle points to.
pub(crate) trait Kind {
    const MAGIC: usize;
}

/// A value with a seal of its kind and its address, which blank, foreign or moved memory lacks.
#[repr(C)]
pub(crate) struct Sealed<T> {
    seal: usize,
    value: T,
}

pub(crate) unsafe fn seal<T: Kind>(place: *mut Sealed<T>, value: T) -> *mut T {
    place.write(Sealed { seal: place.addr() ^ T::MAGIC, value });
    place.cast()
}

pub(crate) unsafe fn open<T: Kind>(handle: *const T, name: &'static str) -> Outcome<*mut T> {
    let place = handle.cast::<Sealed<T>>().cast_mut();
    check_pointer(place, name)?;
    require((*place).seal == place.addr() ^ T::MAGIC, SAMEHIT_ERROR_NOT_MADE, name)?;
    Ok(&raw mut (*place).value)
}

/// A library's value in a struct that C copies but does not read: a seal, and then the value.
pub(crate) fn wrap<T: Kind + Copy, const N: usize>(value: T) -> [MaybeUninit<u64>; N] {
    const { assert!(size_of::<T>() <= 8 * (N - 1)) };
    let mut words = [MaybeUninit::new(0); N];
    words[0].write(T::MAGIC as u64);
    // SAFETY: it fits. Only `unwrap` reads these words, and as a `T`.
    unsafe { words[1..].as_mut_ptr().cast::<T>().write_unaligned(value) };
    words
}

pub(crate) unsafe fn unwrap<T: Kind + Copy, const N: usize>(
    words: &[MaybeUninit<u64>; N],
    name: &'static str,
) -> Outcome<T> {
    require(words[0].assume_init() == T::MAGIC as u64, SAMEHIT_ERROR_NOT_MADE, name)?;
    Ok(words[1..].as_ptr().cast::<T>().read_unaligned())
}
