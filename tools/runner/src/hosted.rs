//! A process of an operating system.

use core::fmt::Arguments;

pub fn print_line(line: Arguments) {
    println!("{line}");
}

/// A process has no meters, so every reading is zero.
pub mod meter {
    pub fn calibrate() {}

    pub fn depth() -> usize {
        0
    }

    pub fn instructions(work: &mut dyn FnMut()) -> u32 {
        work();
        0
    }

    pub fn stack(_: &mut dyn FnMut()) -> usize {
        0
    }
}

/// Makes an expression the whole program.
#[macro_export]
macro_rules! program {
    ($body:expr) => {
        fn main() {
            $body
        }
    };
}
