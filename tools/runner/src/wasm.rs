//! A WebAssembly module whose host prints bytes for it.

use core::fmt::{self, Arguments, Write};

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn put(byte: u32);
}

struct Host;

impl Write for Host {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| put(byte.into()));
        Ok(())
    }
}

pub fn print_line(line: Arguments) {
    let _ = writeln!(Host, "{line}");
}

#[panic_handler]
fn panic(cause: &core::panic::PanicInfo) -> ! {
    crate::say!("{cause}");
    core::arch::wasm32::unreachable()
}

/// Makes an expression the whole program.
#[macro_export]
macro_rules! program {
    ($body:expr) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn run() {
            $body
        }
    };
}
