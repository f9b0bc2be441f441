//! Reading within a size limit, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// The largest file read: 1 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// Reads a whole file of at most [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let too_large = || io::Error::other("the file is over the limit of 1 GiB; split it");
    let read = || {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        // A pipe states no length, so the read has its own limit.
        let mut bytes = Vec::new();
        if file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
        Ok(bytes)
    };
    read().map_err(|error| Error::new(error).in_file(path))
}

/// Writes a file so that a failure leaves any earlier one whole.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    // Through a link the file it names is replaced, not the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = match fs::metadata(&target) {
        // Renaming over a pipe or a device would replace it.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        _ => replace(&target, bytes),
    };
    written.map_err(|error| Error::new(format_args!("cannot write: {error}")).in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.part", std::process::id()));
    let mut file = File::create(&draft)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&draft);
    })
}
