//! Where geometry that can be edited keeps its words: in cooked bytes, in a caller's buffer, or in
//! pages on the heap.
//!
//! All three hold the same layout, which starts with the envelope. Only cooked bytes keep its
//! length and checksum.

#[cfg(any(feature = "voxels", feature = "terrain"))]
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[cfg(feature = "alloc")]
use super::pages::Pages;
use crate::Key;
use crate::cooked::{self, Kind};

/// The words of the envelope that hold the kind and the key.
const KIND: u32 = 1;
const KEY: u32 = 4;

/// Four bytes of room for a shape that is edited without an allocator.
///
/// A scene borrows its geometry, so the room is one that can be written while it is shared. See
/// [`Shape::editable_in`](crate::Shape::editable_in).
#[derive(Debug, Default)]
pub struct EditWord(#[cfg(any(feature = "voxels", feature = "terrain"))] AtomicU32);

#[cfg(any(feature = "voxels", feature = "terrain"))]
impl EditWord {
    /// A blank to fill a buffer with: `[const { EditWord::new() }; 1024]`.
    pub const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    #[inline(always)]
    fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    fn set(&self, word: u32) {
        self.0.store(word, Relaxed);
    }
}

/// Nothing can be edited, and some processors have no atomic types.
#[cfg(not(any(feature = "voxels", feature = "terrain")))]
impl EditWord {
    /// A blank to fill a buffer with.
    pub const fn new() -> Self {
        Self()
    }

    fn get(&self) -> u32 {
        0
    }

    fn set(&self, _: u32) {}
}

/// Words to read. Those past the end are zero.
#[derive(Clone, Copy)]
pub(crate) enum Store<'a> {
    Bytes(&'a [u8]),
    Words(&'a [EditWord]),
    #[cfg(feature = "alloc")]
    Pages(&'a Pages),
}

impl<'a> Store<'a> {
    #[inline(always)]
    pub(super) fn word(&self, at: u32) -> u32 {
        match self {
            Self::Bytes(bytes) => {
                bytes.as_chunks().0.get(at as usize).map_or(0, |&word| u32::from_le_bytes(word))
            }
            Self::Words(words) => words.get(at as usize).map_or(0, EditWord::get),
            #[cfg(feature = "alloc")]
            Self::Pages(pages) => pages.word(at),
        }
    }

    /// `N` words in a row.
    #[inline(always)]
    pub(super) fn words<const N: usize>(&self, at: u32) -> [u32; N] {
        match self {
            Self::Bytes(bytes) => {
                let run = bytes.as_chunks().0.get(at as usize..).and_then(<[_]>::first_chunk);
                run.map_or([0; N], |run: &[[u8; 4]; N]| run.map(u32::from_le_bytes))
            }
            _ => core::array::from_fn(|index| self.word(at.wrapping_add(index as u32))),
        }
    }

    /// Two words as one number.
    #[inline(always)]
    pub(super) fn long(&self, at: u32) -> u64 {
        let [low, high] = self.words(at);
        u64::from(high) << 32 | u64::from(low)
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        Kind::numbered(self.word(KIND) as u16)
    }

    pub(super) fn key(&self) -> Key {
        Key(self.long(KEY))
    }

    /// The cooked bytes, if that is where the words are.
    pub(super) fn as_bytes(&self) -> Option<&'a [u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}

/// Words to read and write. A write past the end does nothing.
pub(super) enum StoreMut<'a> {
    Bytes(&'a mut [u8]),
    Words(&'a [EditWord]),
    #[cfg(feature = "alloc")]
    Pages(&'a mut Pages),
}

impl StoreMut<'_> {
    /// More words than this would make cooked bytes longer than their envelope can say.
    const MOST: usize = (u32::MAX / 4) as usize;

    #[inline(always)]
    pub(super) fn view(&self) -> Store<'_> {
        match self {
            Self::Bytes(bytes) => Store::Bytes(bytes),
            Self::Words(words) => Store::Words(words),
            #[cfg(feature = "alloc")]
            Self::Pages(pages) => Store::Pages(pages),
        }
    }

    /// How many words there is room for.
    pub(super) fn room(&self) -> u32 {
        let room = match self {
            Self::Bytes(bytes) => bytes.len() / 4,
            Self::Words(words) => words.len(),
            #[cfg(feature = "alloc")]
            Self::Pages(_) => Self::MOST,
        };
        room.min(Self::MOST) as u32
    }

    pub(super) fn set(&mut self, at: u32, word: u32) {
        match self {
            Self::Bytes(bytes) => {
                cooked::write(bytes, (at as usize).saturating_mul(4), word.to_le_bytes())
            }
            Self::Words(words) => words.get(at as usize).into_iter().for_each(|it| it.set(word)),
            #[cfg(feature = "alloc")]
            Self::Pages(pages) => pages.set(at, word),
        }
    }

    pub(super) fn set_all(&mut self, at: u32, words: impl IntoIterator<Item = u32>) {
        words.into_iter().zip(at..).for_each(|(word, at)| self.set(at, word));
    }

    pub(super) fn set_long(&mut self, at: u32, value: u64) {
        self.set_all(at, [value as u32, (value >> 32) as u32]);
    }

    /// Sets the `bits` that start at a bit of the word `at`.
    pub(super) fn set_bits(&mut self, at: u32, bits: core::ops::Range<u32>, value: u32) {
        let mask = !(u32::MAX << bits.len()) << bits.start;
        self.set(at, self.view().word(at) & !mask | value << bits.start & mask);
    }

    /// Writes an envelope with this kind and key, and no length or checksum.
    pub(super) fn begin(&mut self, kind: Kind, key: u64) {
        self.set_all(0, [0, kind as u32, 0, 0]);
        self.set_long(KEY, key);
    }

    /// Takes one term out of the key, which is a sum, and puts another in.
    pub(super) fn exchange_in_key(&mut self, old: u64, new: u64) {
        self.set_long(KEY, self.view().key().0.wrapping_sub(old).wrapping_add(new));
    }
}

/// Makes cooked bytes of words that were written to `bytes`.
pub(super) fn seal(bytes: &mut [u8], kind: Kind, version: u16) {
    let key = cooked::key(bytes);
    cooked::seal(bytes, kind, version, key);
}
