//! Records as little-endian bytes with no padding. One list of a record's fields gives its bytes,
//! its reader and its comparison.

use super::numbers::Triple;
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
        &self.bytes[..self.len]
    }

    /// The bytes in eights, the last filled with zeros.
    pub(super) fn words(&self) -> impl Iterator<Item = u64> {
        self.bytes.as_chunks().0[..self.len.div_ceil(8)]
            .iter()
            .map(|&word| u64::from_le_bytes(word))
    }
}

pub(super) trait Packed: Sized {
    fn pack(&self, packet: &mut Packet);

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
            #[inline(always)]
            fn pack(&self, packet: &mut $crate::dynamics::packed::Packet) {
                $($crate::dynamics::packed::Packed::pack(&self.$field, packet);)+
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
            #[inline(always)]
            fn pack(&self, packet: &mut Packet) {
                packet.bytes[packet.len..][..size_of::<Self>()].copy_from_slice(&self.to_le_bytes());
                packet.len += size_of::<Self>();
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
            #[inline(always)]
            fn pack(&self, packet: &mut $crate::dynamics::packed::Packet) {
                let to: fn(Self) -> $plain = $to;
                $crate::dynamics::packed::Packed::pack(&to(*self), packet);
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
    #[inline(always)]
    fn pack(&self, packet: &mut Packet) {
        for item in self {
            item.pack(packet);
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
    fn pack(&self, packet: &mut Packet) {
        self.is_some().pack(packet);
        self.iter().for_each(|it| it.pack(packet));
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        if bool::unpack(bytes)? { T::unpack(bytes).map(Some) } else { Some(None) }
    }
}
