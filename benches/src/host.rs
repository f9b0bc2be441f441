//! The clock, arguments, files and output: the system's, or in WebAssembly those that Node lends.

#[cfg(not(target_family = "wasm"))]
mod native {
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    /// The time that this thread has run.
    pub fn clock() -> Duration {
        cpu_time::ThreadTime::now().as_duration()
    }

    pub fn arguments() -> Vec<String> {
        std::env::args().skip(1).collect()
    }

    pub fn data_folder() -> Option<PathBuf> {
        std::env::var_os("SAMEHIT_DATA").map(PathBuf::from)
    }

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        std::fs::read(path).ok()
    }
}

#[cfg(target_family = "wasm")]
mod native {
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    #[link(wasm_import_module = "node")]
    unsafe extern "C" {
        safe fn seconds() -> f64;
        fn say(text: *const u8, len: usize);
        /// Gives the length of a file, of `$NAME` in the environment or of `$@`, the arguments one
        /// to a line, and copies it if there is room. Negative if there is no such thing.
        fn fetch(name: *const u8, name_len: usize, out: *mut u8, room: usize) -> isize;
    }

    fn fetched(name: &str) -> Option<Vec<u8>> {
        // SAFETY: each pointer comes with its own length.
        let fill = |out: &mut [u8]| unsafe {
            fetch(name.as_ptr(), name.len(), out.as_mut_ptr(), out.len())
        };
        let mut bytes = vec![0; fill(&mut []).try_into().ok()?];
        fill(&mut bytes);
        Some(bytes)
    }

    fn text(name: &str) -> Option<String> {
        String::from_utf8(fetched(name)?).ok()
    }

    pub fn print_line(line: &str) {
        // SAFETY: the pointer comes with its length.
        unsafe { say(line.as_ptr(), line.len()) }
    }

    pub fn clock() -> Duration {
        Duration::from_secs_f64(seconds())
    }

    pub fn arguments() -> Vec<String> {
        text("$@").unwrap_or_default().lines().map(String::from).collect()
    }

    pub fn data_folder() -> Option<PathBuf> {
        text("$SAMEHIT_DATA").map(PathBuf::from)
    }

    pub fn read(path: &Path) -> Option<Vec<u8>> {
        fetched(path.to_str()?)
    }
}

pub use native::*;

#[cfg(target_family = "wasm")]
macro_rules! println {
    ($($line:tt)*) => { $crate::host::print_line(&format!($($line)*)) };
}

#[cfg(target_family = "wasm")]
macro_rules! eprintln {
    ($($line:tt)*) => { println!($($line)*) };
}
