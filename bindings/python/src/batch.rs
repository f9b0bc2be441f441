//! Long work, done without the interpreter's lock.

use std::ops::Range;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use samehit::Found;

use crate::error::Result;

/// How often Ctrl-C is looked for. Taking the lock back from a busy thread takes 5 ms.
const PATIENCE: Duration = Duration::from_millis(100);
/// A range that took less than this is followed by one twice as long.
const BRIEF: Duration = Duration::from_millis(1);

/// Calls `work` with ranges that cover `0..count` in order. It must hold no lock between calls.
pub fn in_ranges(
    py: Python,
    count: usize,
    mut work: impl FnMut(Range<usize>) -> Result + Send,
) -> Result {
    let (mut next, mut stride) = (0, 1);
    while next < count {
        py.detach(|| -> Result {
            let start = Instant::now();
            let mut spent = Duration::ZERO;
            while next < count && spent < PATIENCE {
                let end = count.min(next + stride);
                work(next..end)?;
                let before = std::mem::replace(&mut spent, start.elapsed());
                next = end;
                stride = if spent - before < BRIEF { 2 * stride } else { stride.div_ceil(2) };
            }
            Ok(())
        })?;
        py.check_signals()?;
    }
    Ok(())
}

/// Every result of a query, in a buffer that grows until they fit.
pub fn all<T: Copy, U>(
    empty: T,
    query: impl for<'b> Fn(&'b mut [T]) -> Found<'b, T>,
    convert: impl Fn(T) -> U,
) -> Vec<U> {
    let mut buffer = vec![empty; 32];
    loop {
        let found = query(&mut buffer);
        if !found.overflowed() {
            return found.iter().copied().map(convert).collect();
        }
        buffer.resize(buffer.len() * 8, empty);
    }
}
