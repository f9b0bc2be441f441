//! Reading within a size limit, and writing all or nothing.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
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

/// Whether two paths lead to one existing file, through whatever links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    let identity = |path: &Path| fs::metadata(path).map(|file| (file.dev(), file.ino())).ok();
    #[cfg(not(unix))]
    let identity = |path: &Path| path.canonicalize().ok();
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

/// Writes a file so that a failure leaves any earlier one whole. The new file keeps the earlier
/// one's permissions.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    // Through a link the file it names is replaced, not the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = match fs::metadata(&target) {
        // Renaming over a pipe or a device would replace it.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        existing => replace(&target, bytes, existing.ok()),
    };
    written.map_err(|error| Error::new(format_args!("cannot write: {error}")).in_file(path))
}

fn replace(path: &Path, bytes: &[u8], earlier: Option<Metadata>) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.part", std::process::id()));
    let mut file = File::create(&draft)?;
    let written = earlier
        .map_or(Ok(()), |earlier| inherit_access(&file, &earlier))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&draft);
    })
}

fn inherit_access(file: &File, earlier: &Metadata) -> io::Result<()> {
    // Only root may give a file away, and only a member may give it to a group.
    #[cfg(unix)]
    let _ = std::os::unix::fs::fchown(file, Some(earlier.uid()), Some(earlier.gid()))
        .or_else(|_| std::os::unix::fs::fchown(file, None, Some(earlier.gid())));
    // Some file systems give every file one mode, and refuse to be asked for it.
    if file.metadata()?.permissions() != earlier.permissions() {
        file.set_permissions(earlier.permissions())?;
    }
    Ok(())
}
