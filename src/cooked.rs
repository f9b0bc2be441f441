//! The envelope around everything that users store, and little-endian access at any alignment.
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 4 | `SMHT` |
//! | 4 | 2 | kind |
//! | 6 | 2 | version of that kind's format |
//! | 8 | 4 | length, this header included |
//! | 12 | 4 | checksum of all other bytes |
//! | 16 | 8 | key |

use crate::{CookedError, Digest, Error, Key};

/// The envelope's length. A kind's own fields start here.
pub(crate) const HEADER: usize = 24;

const MAGIC: [u8; 4] = *b"SMHT";

/// What the bytes hold. The numbers are stored, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Mesh = 1,
    Hull = 2,
    Heightfield = 3,
    Compound = 4,
    Tree = 5,
    Robot = 6,
    Snapshot = 7,
    Voxels = 8,
    Terrain = 9,
}

impl Kind {
    /// In the order of their numbers.
    const ALL: [Self; 9] = [
        Self::Mesh,
        Self::Hull,
        Self::Heightfield,
        Self::Compound,
        Self::Tree,
        Self::Robot,
        Self::Snapshot,
        Self::Voxels,
        Self::Terrain,
    ];

    /// The kind whose number is in an envelope.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        Self::numbered(u16_at(bytes, 4))
    }

    pub(crate) fn numbered(number: u16) -> Option<Self> {
        Self::ALL.get(usize::from(number).wrapping_sub(1)).copied()
    }
}

/// Fills in the envelope of `bytes`, which is the whole stored thing with its body written.
pub(crate) fn seal(bytes: &mut [u8], kind: Kind, version: u16, key: Key) {
    write(bytes, 0, MAGIC);
    write(bytes, 4, (kind as u16).to_le_bytes());
    write(bytes, 6, version.to_le_bytes());
    write(bytes, 8, (bytes.len() as u32).to_le_bytes());
    write(bytes, 16, key.0.to_le_bytes());
    write(bytes, 12, checksum(bytes).to_le_bytes());
}

/// Checks the envelope and returns the stored thing, header included, without any padding after it.
pub(crate) fn open(bytes: &[u8], expected: Kind, newest_version: u16) -> Result<&[u8], Error> {
    let bytes = intact(bytes)?;
    if kind(bytes)? != expected {
        return Err(CookedError::WrongKind.into());
    }
    match version(bytes) {
        0 => Err(CookedError::Malformed.into()),
        version if version > newest_version => Err(CookedError::Newer.into()),
        _ => Ok(bytes),
    }
}

/// What `bytes` claim to hold. Only [`open`] says whether they are whole.
pub(crate) fn kind(bytes: &[u8]) -> Result<Kind, CookedError> {
    match Kind::of(bytes) {
        Some(kind) if bytes.starts_with(&MAGIC) => Ok(kind),
        _ => intact(bytes).and(Err(CookedError::Newer)),
    }
}

pub(crate) fn version(bytes: &[u8]) -> u16 {
    u16_at(bytes, 6)
}

pub(crate) fn key(bytes: &[u8]) -> Key {
    Key(u64_at(bytes, 16))
}

fn intact(bytes: &[u8]) -> Result<&[u8], CookedError> {
    if bytes.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(CookedError::NotCooked);
    }
    let needed = u32_at(bytes, 8).max(HEADER as u32);
    let truncated = CookedError::Truncated { found: bytes.len() as u32, needed };
    let bytes = bytes.get(..needed as usize).ok_or(truncated)?;
    if checksum(bytes) == u32_at(bytes, 12) { Ok(bytes) } else { Err(CookedError::Corrupt) }
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut digest = Digest::new();
    digest.add_bytes(bytes.get(..12).unwrap_or_default());
    digest.add_bytes(bytes.get(16..).unwrap_or_default());
    digest.finish() as u32
}

/// The `N` bytes at offset `at`, or zeros if they run past the end.
pub(crate) fn read<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
}

/// Puts `value` at offset `at`, unless it would run past the end.
pub(crate) fn write<const N: usize>(bytes: &mut [u8], at: usize, value: [u8; N]) {
    if let Some(place) = bytes.get_mut(at..).and_then(<[u8]>::first_chunk_mut) {
        *place = value;
    }
}

pub(crate) fn u8_at(bytes: &[u8], at: usize) -> u8 {
    u8::from_le_bytes(read(bytes, at))
}

pub(crate) fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes(read(bytes, at))
}

pub(crate) fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(read(bytes, at))
}

pub(crate) fn i32_at(bytes: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(read(bytes, at))
}

pub(crate) fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(read(bytes, at))
}

/// Three `i32`s in a row.
pub(crate) fn triple_at(bytes: &[u8], at: usize) -> [i32; 3] {
    let triple: [u8; 12] = read(bytes, at);
    [i32_at(&triple, 0), i32_at(&triple, 4), i32_at(&triple, 8)]
}

/// Puts `i32`s in a row from offset `at`.
pub(crate) fn write_i32s(bytes: &mut [u8], at: usize, values: &[i32]) {
    for (index, value) in values.iter().enumerate() {
        write(bytes, at + 4 * index, value.to_le_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sealed(version: u16) -> [u8; 40] {
        let mut bytes = [9; 40];
        seal(&mut bytes, Kind::Hull, version, Key(77));
        bytes
    }

    #[test]
    fn each_fault_has_its_own_error() {
        let bytes = sealed(1);
        let fault = |bytes: &[u8], kind| open(bytes, kind, 1).unwrap_err();
        assert_eq!(open(&bytes, Kind::Hull, 1).map(key), Ok(Key(77)));
        assert_eq!(fault(&bytes, Kind::Mesh), CookedError::WrongKind.into());
        assert_eq!(fault(&sealed(2), Kind::Hull), CookedError::Newer.into());
        assert_eq!(fault(b"v 1 2 3", Kind::Hull), CookedError::NotCooked.into());
        for length in 0..bytes.len() {
            assert!(matches!(
                fault(&bytes[..length], Kind::Hull),
                Error::Cooked(CookedError::Truncated { .. })
            ));
        }
    }

    #[test]
    fn every_flipped_bit_is_noticed() {
        for bit in 0..40 * 8 {
            let mut bytes = sealed(1);
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(open(&bytes, Kind::Hull, 1).is_err(), "bit {bit}");
        }
    }
}
