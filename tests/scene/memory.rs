//! Memory to lend.

use samehit::Memory;

/// Leaks arrays until this many bytes are spent.
pub struct Budget(pub usize);

impl Memory<'static> for Budget {
    fn lend<T: Copy + 'static>(&mut self, len: usize, blank: T) -> Option<&'static mut [T]> {
        self.0 = self.0.checked_sub(len * size_of::<T>())?;
        Some(vec![blank; len].leak())
    }
}
