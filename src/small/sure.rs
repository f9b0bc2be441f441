//! Indices that the library's own logic keeps in range, used with no path to a panic in firmware.
//!
//! None of them comes from input that has not been checked. Each is asserted in every build but a
//! small processor's release, so tests and fuzzers stop at a bug. There it is held to its range,
//! and [`has_faulted`] tells of it.

use core::ops::{Index, IndexMut};
use core::sync::atomic::{AtomicBool, Ordering};

use super::IS_SMALL;

static HAS_FAULTED: AtomicBool = AtomicBool::new(false);

/// Whether the library has caught one of its own indices out of range, since the program began.
///
/// No input causes that: it takes a bug of ours, a fault of the compiler, or damaged memory. A host
/// or a debug build panics there. A release build for bare metal has no path to a panic, so it goes
/// on and sets this instead. Read it after a control step, and if it is set, trust no answer and
/// stop the machine.
pub fn has_faulted() -> bool {
    HAS_FAULTED.load(Ordering::Relaxed)
}

#[inline(always)]
#[track_caller]
fn expect(holds: bool) {
    if !holds {
        HAS_FAULTED.store(true, Ordering::Relaxed);
    }
    assert!(holds || IS_SMALL && !cfg!(debug_assertions), "samehit broke a rule of its own");
}

/// An index into an array of `len`, which is not zero.
#[inline(always)]
#[track_caller]
pub(crate) fn below(index: usize, len: usize) -> usize {
    expect(index < len);
    if index < len { index } else { len - 1 }
}

/// Something for each axis. Unlike `[0, 1, 2].map`, it lets the compiler see that an axis is below three.
#[inline(always)]
pub(crate) fn per_axis<T>(mut each: impl FnMut(usize) -> T) -> [T; 3] {
    [each(0), each(1), each(2)]
}

/// What is known to be there.
#[inline(always)]
#[track_caller]
pub(crate) fn sure<T>(found: Option<T>) -> Option<T> {
    expect(found.is_some());
    found
}

pub(crate) trait Sure<T> {
    fn sure(&self, index: usize) -> Option<&T>;
    fn sure_mut(&mut self, index: usize) -> Option<&mut T>;
    fn put(&mut self, index: usize, value: T);
    fn exchange(&mut self, a: usize, b: usize);
    /// The first `len` items.
    fn head(&self, len: usize) -> &[T];
    fn head_mut(&mut self, len: usize) -> &mut [T];
    /// The items from `start` on.
    fn tail(&self, start: usize) -> &[T];
    fn tail_mut(&mut self, start: usize) -> &mut [T];
    fn divide_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]);
    /// Copies `items` over its first ones.
    fn start_with(&mut self, items: &[T])
    where
        T: Copy;
    /// Moves the last item to the front, and the others up by one.
    fn rotate_up(&mut self);
    /// Moves the first item to the back, and the others down by one.
    fn rotate_down(&mut self);
}

impl<T> Sure<T> for [T] {
    #[inline(always)]
    fn sure(&self, index: usize) -> Option<&T> {
        sure(self.get(index))
    }

    #[inline(always)]
    fn sure_mut(&mut self, index: usize) -> Option<&mut T> {
        sure(self.get_mut(index))
    }

    #[inline(always)]
    fn put(&mut self, index: usize, value: T) {
        if let Some(place) = self.sure_mut(index) {
            *place = value;
        }
    }

    #[inline(always)]
    fn exchange(&mut self, a: usize, b: usize) {
        if !IS_SMALL {
            self.swap(a, b);
        } else if a != b
            && let Some([a, b]) = sure(self.get_disjoint_mut([a, b]).ok())
        {
            core::mem::swap(a, b);
        }
    }

    #[inline(always)]
    fn head(&self, len: usize) -> &[T] {
        sure(self.get(..len)).unwrap_or(self)
    }

    #[inline(always)]
    fn head_mut(&mut self, len: usize) -> &mut [T] {
        self.divide_mut(len).0
    }

    #[inline(always)]
    fn tail(&self, start: usize) -> &[T] {
        sure(self.get(start..)).unwrap_or_default()
    }

    #[inline(always)]
    fn tail_mut(&mut self, start: usize) -> &mut [T] {
        self.divide_mut(start).1
    }

    #[inline(always)]
    fn divide_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]) {
        self.split_at_mut_checked(at_most(middle, self.len())).unwrap_or_default()
    }

    #[inline]
    fn start_with(&mut self, items: &[T])
    where
        T: Copy,
    {
        self.head_mut(items.len()).iter_mut().zip(items).for_each(|(to, from)| *to = *from);
    }

    #[inline]
    fn rotate_up(&mut self) {
        if !IS_SMALL {
            self.rotate_right(self.len().min(1));
        } else if let Some((first, rest)) = self.split_first_mut() {
            rest.iter_mut().for_each(|item| core::mem::swap(first, item));
        }
    }

    #[inline]
    fn rotate_down(&mut self) {
        if !IS_SMALL {
            self.rotate_left(self.len().min(1));
        } else if let Some((last, rest)) = self.split_last_mut() {
            rest.iter_mut().rev().for_each(|item| core::mem::swap(last, item));
        }
    }
}

#[inline(always)]
fn at_most(len: usize, most: usize) -> usize {
    expect(len <= most);
    if len <= most { len } else { most }
}

/// A slice that is not empty, so that every index has an item to be held to.
pub(crate) struct Occupied<'a, T> {
    rest: &'a mut [T],
    last: &'a mut T,
}

impl<'a, T> Occupied<'a, T> {
    #[inline(always)]
    pub(crate) fn new(items: &'a mut [T]) -> Option<Self> {
        items.split_last_mut().map(|(last, rest)| Self { rest, last })
    }
}

/// `u32` or `usize`.
pub(crate) trait Position: Copy {
    fn get(self) -> usize;
}

impl Position for u32 {
    #[inline(always)]
    fn get(self) -> usize {
        self as usize
    }
}

impl Position for usize {
    #[inline(always)]
    fn get(self) -> usize {
        self
    }
}

impl<T, P: Position> Index<P> for Occupied<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: P) -> &T {
        self.rest.get(index.get()).unwrap_or_else(|| {
            expect(index.get() == self.rest.len());
            self.last
        })
    }
}

impl<T, P: Position> IndexMut<P> for Occupied<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: P) -> &mut T {
        let len = self.rest.len();
        self.rest.get_mut(index.get()).unwrap_or_else(|| {
            expect(index.get() == len);
            self.last
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotations_and_exchanges_are_those_of_a_slice() {
        for len in 0..5 {
            let (mut ours, mut theirs) = ([1, 2, 3, 4], [1, 2, 3, 4]);
            ours.head_mut(len).rotate_up();
            theirs[..len].rotate_right(len.min(1));
            ours.tail_mut(len).rotate_down();
            theirs[len..].rotate_left((4 - len).min(1));
            ours.exchange(len % 4, 2);
            theirs.swap(len % 4, 2);
            assert_eq!(ours, theirs);
        }
    }

    #[test]
    fn an_index_out_of_range_is_not_silent() {
        assert!(!has_faulted());
        let ended = std::panic::catch_unwind(|| Occupied::new(&mut [1, 2]).unwrap()[2_u32] = 3);
        assert!(has_faulted());
        assert_eq!(ended.is_ok(), IS_SMALL && !cfg!(debug_assertions));
    }
}
