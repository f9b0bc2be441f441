//! A hash that is the same on every platform and in every release.

/// A 64-bit digest for comparing results between machines. It is not cryptographic.
///
/// Unlike [`core::hash::Hash`], it does not depend on byte order, word size or compiler version.
///
/// ```
/// use samehit::{Digest, vec3};
/// let mut digest = Digest::new();
/// digest.add(&vec3!(1, 2, 3)).add(&Some(7u32));
/// assert_ne!(digest.finish(), Digest::of(&vec3!(1, 2, 3)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Digest(u64);

impl Digest {
    /// The digest of nothing.
    pub const fn new() -> Self {
        Self(0)
    }

    /// The digest of one value.
    pub fn of<T: Digestible + ?Sized>(value: &T) -> u64 {
        Self::new().add(value).finish()
    }

    /// Takes in a value. Order matters.
    #[inline]
    pub fn add<T: Digestible + ?Sized>(&mut self, value: &T) -> &mut Self {
        value.digest_into(self);
        self
    }

    /// Takes in a string of bytes and its length, eight bytes at a time.
    pub fn add_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        let (words, rest) = bytes.as_chunks();
        self.word(bytes.len() as u64);
        for &word in words {
            self.word(u64::from_le_bytes(word));
        }
        self.word(rest.iter().rev().fold(0, |word, &byte| (word << 8) | u64::from(byte)));
        self
    }

    /// The digest of all that was taken in so far.
    pub const fn finish(&self) -> u64 {
        self.0
    }

    /// One round of SplitMix64's mixer. It is a bijection, so one changed word always shows.
    const fn word(&mut self, word: u64) {
        let mut state = (self.0 ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        self.0 = state ^ (state >> 31);
    }
}

impl Default for Digest {
    fn default() -> Self {
        Self::new()
    }
}

/// A value that a [`Digest`] can take in. `usize` is left out on purpose.
pub trait Digestible {
    /// Adds every field to `digest`, in a fixed order.
    fn digest_into(&self, digest: &mut Digest);
}

/// Implements [`Digestible`] for a struct, by the listed fields in that order. The list must be complete.
macro_rules! digest_fields {
    ($name:ident$(<$parameter:ident>)?: $($field:ident),+) => {
        impl$(<$parameter: $crate::Digestible>)? $crate::Digestible for $name$(<$parameter>)? {
            fn digest_into(&self, digest: &mut $crate::Digest) {
                let Self { $($field),+ } = self;
                $(digest.add($field);)+
            }
        }
    };
}

pub(crate) use digest_fields;

macro_rules! digest_as_word {
    ($($name:ty),+) => {$(
        impl Digestible for $name {
            #[inline]
            fn digest_into(&self, digest: &mut Digest) {
                digest.word(*self as u64);
            }
        }
    )+};
}

digest_as_word!(bool, u8, u16, u32, u64, i8, i16, i32, i64);

impl Digestible for () {
    fn digest_into(&self, _: &mut Digest) {}
}

impl Digestible for str {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add_bytes(self.as_bytes());
    }
}

impl<T: Digestible + ?Sized> Digestible for &T {
    fn digest_into(&self, digest: &mut Digest) {
        T::digest_into(self, digest);
    }
}

impl<T: Digestible> Digestible for Option<T> {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(self.as_slice());
    }
}

impl<T: Digestible> Digestible for [T] {
    fn digest_into(&self, digest: &mut Digest) {
        digest.word(self.len() as u64);
        for value in self {
            digest.add(value);
        }
    }
}

impl<T: Digestible, const N: usize> Digestible for [T; N] {
    fn digest_into(&self, digest: &mut Digest) {
        for value in self {
            digest.add(value);
        }
    }
}

/// The same as its slice.
#[cfg(feature = "alloc")]
impl<T: Digestible> Digestible for alloc::vec::Vec<T> {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(self.as_slice());
    }
}

macro_rules! digest_tuples {
    ($(($($field:tt: $kind:ident),+)),+) => {$(
        impl<$($kind: Digestible),+> Digestible for ($($kind,)+) {
            fn digest_into(&self, digest: &mut Digest) {
                $(digest.add(&self.$field);)+
            }
        }
    )+};
}

digest_tuples!(
    (0: A, 1: B),
    (0: A, 1: B, 2: C),
    (0: A, 1: B, 2: C, 3: D),
    (0: A, 1: B, 2: C, 3: D, 4: E),
    (0: A, 1: B, 2: C, 3: D, 4: E, 5: F),
    (0: A, 1: B, 2: C, 3: D, 4: E, 5: F, 6: G),
    (0: A, 1: B, 2: C, 3: D, 4: E, 5: F, 6: G, 7: H)
);
