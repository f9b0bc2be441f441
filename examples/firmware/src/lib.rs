//! What the programs share: the log's transport, and the way out of the emulator.

#![no_std]

use cortex_m as _;
use defmt_semihosting as _;
use semihosting::process::exit;

/// Makes a static of a file that `build.rs` cooked. It stays in flash.
#[macro_export]
macro_rules! cooked {
    ($name:ident = $file:literal) => {
        static $name: [u8; include_bytes!(concat!(env!("OUT_DIR"), "/", $file)).len()] =
            *include_bytes!(concat!(env!("OUT_DIR"), "/", $file));
    };
}

/// Ends the emulator, with a status that says how the program went.
pub fn finish(outcome: Result<(), samehit::Error>) -> ! {
    if let Err(error) = outcome {
        defmt::error!("{}", error);
    }
    exit(outcome.is_err().into())
}

/// The same with no error, and so none of the code that logs one.
pub fn succeed() -> ! {
    exit(0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    defmt::error!("panicked");
    exit(2)
}

/// Most likely the stack has outgrown the RAM.
#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    exit(3)
}
