//! A bare board that prints and exits through semihosting.

use core::fmt::Arguments;

#[cfg(target_arch = "arm")]
pub use cortex_m_rt::entry;
#[cfg(target_arch = "riscv32")]
pub use riscv_rt::entry;
pub use semihosting::process::exit;

pub fn print_line(line: Arguments) {
    semihosting::println!("{line}");
}

/// A stack that outgrows the RAM leaves no room for this handler either. The core then locks
/// up, which also ends QEMU with an error.
#[cfg(target_arch = "arm")]
#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    panic!("hard fault")
}

/// Makes an expression the whole program.
#[macro_export]
macro_rules! program {
    ($body:expr) => {
        #[$crate::entry]
        fn main() -> ! {
            $body;
            $crate::exit(0)
        }
    };
}
