//! Records as little-endian bytes with no padding. One list of a record's fields gives its bytes,
//! its hash, its reader and its comparison.

use super::numbers::Triple;
use crate::small::{Sure, sure};
use crate::{Dir, Id, Pose, Real, Rotation, Vec3};

/// No record is longer.
const MAX_RECORD: usize = 256;

/// The bytes of one record.
pub(super) struct Packet {
    bytes: [u8; MAX_RECORD],
    len: usize,
}

impl Packet {
    #[inline(always)]
    pub(super) fn of(record: &impl Packed) -> Self {
        let mut packet = Self { bytes: [0; MAX_RECORD], len: 0 };
        record.pack(&mut packet);
        packet
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.bytes.head(self.len)
    }
}

/// Takes the integers of a record in order.
pub(super) trait Sink {
    /// The little-endian bytes of one, at most eight.
    fn put<const N: usize>(&mut self, bytes: [u8; N]);
}

impl Sink for Packet {
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        if let Some(place) = sure(self.bytes.tail_mut(self.len).first_chunk_mut()) {
            *place = bytes;
        }
        self.len += N;
    }
}

/// The hash of one record. Each round is a bijection, so one changed field always shows.
pub(super) struct RecordHash(u64);

impl RecordHash {
    #[inline(always)]
    pub(super) fn of(record: &impl Packed) -> u64 {
        let mut hash = Self(0x9E37_79B9_7F4A_7C15);
        record.pack(&mut hash);
        hash.0
    }
}

impl Sink for RecordHash {
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        let mut word = [0; 8];
        crate::cooked::write(&mut word, 0, bytes);
        self.0 =
            (self.0 ^ u64::from_le_bytes(word)).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(29);
    }
}

pub(super) trait Packed: Sized {
    fn pack(&self, sink: &mut impl Sink);

    /// Takes a value off the front of `bytes`. `None` if they are not what `pack` writes.
    fn unpack(bytes: &mut &[u8]) -> Option<Self>;

    /// The name of the first field that differs, in a record.
    fn first_difference(&self, _other: &Self) -> Option<&'static str> {
        None
    }
}

/// Implements [`Packed`] for a struct, by the listed fields in that order. The list must be complete.
macro_rules! packed_fields {
    ($name:ident: $($field:ident),+) => {
        impl $crate::dynamics::packed::Packed for $name {
            #[cfg_attr(not(compact), inline(always))]
            fn pack(&self, sink: &mut impl $crate::dynamics::packed::Sink) {
                $($crate::dynamics::packed::Packed::pack(&self.$field, sink);)+
            }

            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::dynamics::packed::Packed::unpack(bytes)?),+ })
            }

            fn first_difference(&self, other: &Self) -> Option<&'static str> {
                $(if self.$field != other.$field {
                    return Some(stringify!($field));
                })+
                None
            }
        }
    };
}
pub(super) use packed_fields;

macro_rules! packed_integers {
    ($($name:ty),+) => {$(
        impl Packed for $name {
            #[cfg_attr(not(compact), inline(always))]
            fn pack(&self, sink: &mut impl Sink) {
                sink.put(self.to_le_bytes());
            }

            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                let (first, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*first))
            }
        }
    )+};
}

packed_integers!(u8, u16, u32, i16, i32, i64);

/// Implements [`Packed`] for a type by way of another.
macro_rules! packed_as {
    ($($name:ty: $plain:ty, $to:expr, $from:expr;)+) => {$(
        impl $crate::dynamics::packed::Packed for $name {
            #[cfg_attr(not(compact), inline(always))]
            fn pack(&self, sink: &mut impl $crate::dynamics::packed::Sink) {
                let to: fn(Self) -> $plain = $to;
                $crate::dynamics::packed::Packed::pack(&to(*self), sink);
            }

            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                let from: fn($plain) -> Option<Self> = $from;
                from($crate::dynamics::packed::Packed::unpack(bytes)?)
            }
        }
    )+};
}
pub(super) use packed_as;

packed_as! {
    bool: u8, u8::from, |byte| (byte < 2).then_some(byte == 1);
    Id: u32, |id| id.0, |bits| Some(Id(bits));
    Real: i32, Real::to_bits, |bits| Some(Real::from_bits(bits));
    Vec3: [i32; 3], Vec3::to_bits, |bits| Some(Vec3::from_bits(bits));
    Triple: [i64; 3], |it| it.0, |bits| Some(Triple(bits));
    Dir: [i32; 3], Dir::to_bits, |bits| Dir::from_bits(bits).ok().filter(|it| it.to_bits() == bits);
    Rotation: [i32; 4], Rotation::to_bits,
        |bits| Rotation::from_bits(bits).ok().filter(|it| it.to_bits() == bits);
}

packed_fields!(Pose: position, rotation);

impl<T: Packed + Copy + Default, const N: usize> Packed for [T; N] {
    #[cfg_attr(not(compact), inline(always))]
    fn pack(&self, sink: &mut impl Sink) {
        for item in self {
            item.pack(sink);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::unpack(bytes)?;
        }
        Some(items)
    }
}

impl<T: Packed> Packed for Option<T> {
    fn pack(&self, sink: &mut impl Sink) {
        self.is_some().pack(sink);
        self.iter().for_each(|it| it.pack(sink));
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        if bool::unpack(bytes)? { T::unpack(bytes).map(Some) } else { Some(None) }
    }
}
